package conduct

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/safety"
	"github.com/clprove/clprove/logic"
)

// Demands is all that a compliant step must do under one network.
//
// Demands that share no action and no variable are met by separate parts of a step. So a question
// about one step heeds only those that are linked to it, and takes it that the others can be met.
// That is the claim of [Demands.Groups].
type Demands struct {
	m       *Machine
	heeds   func(*network.Node) *logic.Expr
	all     []*demand
	naming  map[*logic.Symbol][]*demand
	overall usage
	kept    map[*logic.Symbol]*logic.Kept
	nodes   map[*logic.Symbol]*network.Node // by their relations
	known   map[*logic.Expr]Condition       // for each wish so far

	asked     map[*logic.Symbol]bool // the actions that some norm may call for
	deadlines bool                   // some duty has one
	restless  bool                   // a run that complies may never come to where it can just wait
}

// A demand is a condition on a step: that of a node, a power or a law.
type demand struct {
	formula *logic.Expr
	node    *network.Node // or nil
	law     *logic.Law    // or nil
	usage
}

// A usage is how a condition depends on the actions of a step, and on the variables after it.
type usage struct {
	names  []*logic.Symbol
	wanted map[*logic.Symbol]bool // doing it, or changing it, may help
	barred map[*logic.Symbol]bool // that may hinder
	whole  bool                   // it speaks of the whole step
}

func newUsage() usage {
	return usage{wanted: map[*logic.Symbol]bool{}, barred: map[*logic.Symbol]bool{}}
}

// Demands returns those of a network. If heeds is not nil, a node's demand counts only where that condition of it holds.
func (m *Machine) Demands(net *network.Network, heeds func(*network.Node) *logic.Expr) *Demands {
	if heeds == nil {
		heeds = func(*network.Node) *logic.Expr { return logic.True }
	}
	d := &Demands{m: m, heeds: heeds, naming: map[*logic.Symbol][]*demand{}, overall: newUsage(), kept: map[*logic.Symbol]*logic.Kept{}}
	for _, k := range m.Module.Kept {
		d.kept[k.Variable] = k
	}
	d.nodes, d.asked, d.known = map[*logic.Symbol]*network.Node{}, map[*logic.Symbol]bool{}, map[*logic.Expr]Condition{}
	for _, n := range net.Nodes {
		d.nodes[n.Relation] = n
		for _, o := range n.Options {
			for _, duty := range o.Duties {
				d.deadlines = d.deadlines || duty.Timer != nil
				for _, name := range logic.Symbols(duty.Met) {
					d.asked[name] = name.Kind != logic.Witness
				}
			}
		}
		if r := n.OnStep; r.Violation != logic.Never {
			broken := network.Exists(slices.Concat(n.Vars, r.Match), logic.And(heeds(n), old(n.InForce()), r.Violation))
			d.add(&demand{formula: logic.Not(broken), node: n, usage: d.usageOf(logic.Not(r.Violation))})
		}
	}
	for _, p := range net.Powers {
		effective := logic.Not(voidAct(p))
		d.add(&demand{formula: effective, usage: d.usageOf(effective)})
	}
	for i, law := range m.Module.Laws {
		if formula := core(law.Formula); law.Kind != logic.Evolution {
			d.add(&demand{formula: formula, law: &m.Module.Laws[i], usage: d.usageOf(formula)})
		}
	}
	d.restless = slices.ContainsFunc(net.Nodes, func(n *network.Node) bool {
		return n.Clause.Recurs || n.OnTick.Violation != logic.Never && d.restarts(n.Clause)
	})
	return d
}

func (d *Demands) add(new *demand) {
	d.all, d.overall.whole = append(d.all, new), d.overall.whole || new.whole
	for _, name := range new.names {
		d.naming[name] = append(d.naming[name], new)
		d.overall.wanted[name] = d.overall.wanted[name] || new.wanted[name]
		d.overall.barred[name] = d.overall.barred[name] || new.barred[name]
		d.asked[name] = d.asked[name] || new.wanted[name]
	}
}

func (d *Demands) usageOf(condition *logic.Expr) usage {
	type visit struct {
		e                         *logic.Expr
		wanted, barred, universal bool
	}
	u, seen := newUsage(), map[visit]bool{}
	note := func(name *logic.Symbol, wanted, barred bool) {
		if _, known := u.wanted[name]; !known {
			u.names = append(u.names, name)
		}
		u.wanted[name], u.barred[name] = u.wanted[name] || wanted, u.barred[name] || barred
	}
	var walk func(v visit)
	walk = func(v visit) {
		e := v.e
		if seen[v] || !e.Has(logic.ReadsStep|logic.ReadsState) {
			return
		}
		seen[v] = true
		switch name := e.Symbol(); {
		case e.Op() == logic.OpContains || e.Op() == logic.OpExactly:
			u.whole = u.whole || e.Op() == logic.OpExactly
			for _, a := range e.Args() {
				// A step is finite, so it cannot hold an action for all values at will.
				note(a.Symbol(), v.wanted || e.Op() == logic.OpExactly, v.barred || v.universal && !a.Closed())
			}
			return
		case e.Op() == logic.OpNot:
			v.wanted, v.barred = v.barred, v.wanted
		case e.Op() == logic.OpForall:
			v.universal = v.universal || v.wanted
		case e.Op() == logic.OpRef && d.kept[name] != nil:
			for _, effect := range d.kept[name].Effects() {
				if effect.Action != nil {
					note(effect.Action.Symbol(), true, true)
				}
				walk(visit{e: effect.Guard, wanted: true, barred: true})
			}
			v.wanted, v.barred = true, true
		case e.Op() == logic.OpRef && name.Kind == logic.Variable && name != logic.Now:
			note(name, true, true)
			fallthrough
		case e.Op() != logic.OpAnd:
			v.wanted, v.barred = true, true
		}
		for _, v.e = range e.Args() {
			walk(v)
		}
	}
	walk(visit{e: condition, wanted: true})
	return u
}

// linked returns the demands that a step must heed, if it is to meet the first ones and to do what a condition asks.
func (d *Demands) linked(own usage, first ...*demand) (heeded []*demand, atWill func(*logic.Symbol) bool) {
	if own.whole || d.overall.whole {
		return d.all, nil
	}
	// A step holds an action at will if that hinders nothing, and leaves it out if it helps nothing.
	atWill = func(name *logic.Symbol) bool {
		return name.Kind == logic.ActionName && !own.barred[name] && !d.overall.barred[name]
	}
	absent := func(name *logic.Symbol) bool { return !own.wanted[name] && !d.overall.wanted[name] }
	reached, taken := map[*logic.Symbol]bool{}, map[*demand]bool{}
	reach := func(names []*logic.Symbol) {
		for _, name := range names {
			if reached[name] || atWill(name) || absent(name) {
				continue
			}
			reached[name] = true
			for _, other := range d.naming[name] {
				if !taken[other] && (other.law == nil || other.law.Kind != logic.Conflict || !slices.ContainsFunc(other.names, absent)) {
					taken[other], heeded = true, append(heeded, other)
				}
			}
		}
	}
	for _, demand := range first {
		taken[demand], heeded = true, append(heeded, demand)
	}
	reach(own.names)
	for i := 0; i < len(heeded); i++ {
		reach(heeded[i].names)
	}
	return heeded, atWill
}

// Possible returns a condition on the present state under which some compliant step makes wish true at
// once, and the nodes whose demands it heeds. With many instances, such a step may exist although it is false.
func (d *Demands) Possible(wish *logic.Expr) (*logic.Expr, []*network.Node) {
	c, known := d.known[wish]
	if !known {
		heeded, atWill := d.linked(d.usageOf(wish))
		c.Formula, c.Heeds = d.possible(wish, heeded, atWill)
		d.known[wish] = c
	}
	return c.Formula, slices.Clip(c.Heeds)
}

func (d *Demands) possible(wish *logic.Expr, heeded []*demand, atWill func(*logic.Symbol) bool) (_ *logic.Expr, nodes []*network.Node) {
	formulas := []*logic.Expr{wish}
	for _, demand := range heeded {
		if formulas = append(formulas, demand.formula); demand.node != nil {
			nodes = append(nodes, demand.node)
		}
	}
	sketch := network.Sketch{Laws: d.m.Module.Laws, Kept: d.kept, Relations: d.m.relations, AtWill: atWill}
	guard := safety.All(d.eliminate(formulas, &sketch))
	sketch.Propose(guard)
	return sketch.Possible(guard), nodes
}

// Groups returns a condition for each set of linked demands, which says that some step meets them all.
func (d *Demands) Groups() (conditions []Condition) {
	covered := map[*demand]bool{}
	isKept := func(s *logic.Symbol) bool { return d.kept[s] != nil }
	for _, demand := range d.all {
		// A law stays true in a step that does nothing, unless that updates a variable.
		if covered[demand] || demand.node == nil && (demand.law == nil || !demand.formula.MentionsFunc(isKept)) {
			continue
		}
		heeded, atWill := d.linked(newUsage(), demand)
		for _, other := range heeded {
			covered[other] = true
		}
		if formula, nodes := d.possible(logic.True, heeded, atWill); formula != logic.True {
			conditions = append(conditions, Condition{d.whenStable(formula), nodes})
		}
	}
	return conditions
}

// Group returns the condition for the demands that are linked to that of a node.
func (d *Demands) Group(n *network.Node) *logic.Expr {
	heeded, atWill := d.linked(newUsage(), d.all[slices.IndexFunc(d.all, func(own *demand) bool { return own.node == n })])
	formula, _ := d.possible(logic.True, heeded, atWill)
	return d.whenStable(formula)
}
