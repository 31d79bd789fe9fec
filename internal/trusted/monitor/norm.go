package monitor

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// A Norm is an instance of a norm, as it is told to people.
type Norm struct {
	Contract string
	Clause   *network.Clause
	Node     *network.Node
	Kind     network.Kind // Obligation, Permission or Prohibition
	Text     string       // such as O(pay("INV-7", 20))
	Else     string       // what follows a violation, or ""
	Parties  []string     // who answers for its actions
	Bindings []Binding
	Trigger  *Origin

	Due       Value // when it falls due, or is over
	HasDue    bool
	EndsDay   bool // Due is the midnight after its last day
	DueStep   int  // the last step at which it can be met, if it has one
	Suspended bool // it is overridden for now
	Paused    bool // its `while` does not hold

	order int // of its clause
}

// A Binding is the value of a ?x.
type Binding struct {
	Name  string
	Sort  *logic.Sort // as it is written
	Value Value
}

// InForce yields the norms that are in force for a step at the present instant and are of the
// given kinds: by clause, and then oldest first.
func (m *Monitor) InForce(kinds ...network.Kind) iter.Seq[Norm] {
	return func(yield func(Norm) bool) {
		for c, member := range m.sorted(func(n *node) bool { return slices.Contains(kinds, n.kind) }) {
			if !m.shard.hasInstance(member.node, c.values) {
				continue
			}
			norm := m.describe(member, inForce)
			norm.Suspended = member.node.isSuspended()
			dormant := false
			if test := member.node.descriptions[inForce].dormant; test != nil {
				_ = attempt(func() { dormant = test() })
			}
			if m.reads = m.reads[:0]; !dormant && !yield(norm) {
				return
			}
		}
	}
}

// isSuspended reports whether the instance whose values are loaded is overridden for the next step.
func (n *node) isSuspended() (suspended bool) {
	if n.suspended != nil {
		// An override that needs a value the log never gave is not known to hold.
		_ = attempt(func() { suspended = n.suspended() })
	}
	return suspended
}

// sorted yields the instances of the wanted nodes, each with its values loaded.
func (g *configuration) sorted(wanted func(*node) bool) iter.Seq2[*cell, member] {
	type instance struct {
		order, step int
		cell        *cell
		member      *member
	}
	all := make([]instance, 0, g.cells.count)
	for c := range g.allCells {
		for i, member := range c.members {
			if wanted(member.node) {
				all = append(all, instance{c.clause.order, member.origin.Step, c, &c.members[i]})
			}
		}
	}
	slices.SortFunc(all, func(a, b instance) int {
		if a.order != b.order {
			return a.order - b.order
		} else if a.step != b.step {
			return a.step - b.step
		}
		return cmp.Or(a.member.origin.compare(b.member.origin), slices.CompareFunc(a.cell.values, b.cell.values, order), a.member.node.ID-b.member.node.ID)
	})
	return func(yield func(*cell, member) bool) {
		for _, i := range all {
			load(i.member.node.slots, i.cell.values)
			if !yield(i.cell, *i.member) {
				return
			}
		}
	}
}

// kindOf tells alternatives as the most demanding kind of norm among them.
func kindOf(n *network.Node) network.Kind {
	if n.Kind != network.Alternatives {
		return n.Kind
	}
	kind := network.Permission
	for part := range logic.Subexprs(n.Norm) {
		switch part.Op() {
		case logic.OpObliged, logic.OpUntil:
			return network.Obligation
		case logic.OpForbidden:
			kind = network.Prohibition
		}
	}
	return kind
}

// order is some total order on values, whatever their sort.
func order(v, w Value) int {
	if v.den != 0 && w.den != 0 {
		return v.Compare(w)
	}
	return strings.Compare(v.text, w.text)
}

// A reporter tells instances to people.
type reporter struct {
	module   *spec.Module
	dates    *calendar.Calendar
	compiler *compiler
	steps    int
	timed    bool // some time has been given
}

// An occasion is why an instance is told: a kind of transition has violated it, or else it awaits the next.
type occasion uint8

const inForce = occasion(onTick + 1)

// outline tells what all instances of a node have in common.
func (r *reporter) outline(n *node, why occasion) Norm {
	if n.descriptions[why] == nil {
		n.descriptions[why] = r.newDescription(n, why)
	}
	return Norm{
		Contract: n.clause.contract, Clause: n.Clause, Node: n.Node, Kind: n.kind, Paused: n.Waits == network.ByWhile,
		Bindings: slices.Clone(n.descriptions[why].bindings), order: n.clause.order,
	}
}

// describe tells an instance whose values are loaded, with those of its Match if it is violated.
func (r *reporter) describe(instance member, why occasion) Norm {
	n := instance.node
	norm := r.outline(n, why)
	d := n.descriptions[why]
	norm.Text, norm.Else, norm.Trigger = d.norm.fill(), d.reparation.fill(), instance.origin
	for _, party := range d.parties {
		if name, known := party.text(); known && !slices.Contains(norm.Parties, name) {
			norm.Parties = append(norm.Parties, name)
		}
	}
	for i, slot := range d.slots {
		norm.Bindings[i].Value = *slot
	}
	for i, end := range d.ends {
		if due := end(); !norm.HasDue || norm.Due.Compare(due) < 0 {
			norm.Due, norm.HasDue, norm.EndsDay = due, true, n.Timers[i].LastDay != nil
		}
	}
	if why == inForce && n.Kind == network.Obligation && n.Waits == network.Running && (n.StepsLeft > 0 || !n.Owed()) {
		norm.DueStep = r.steps + max(n.StepsLeft, 1)
	}
	return norm
}

// A description is what the reports on all instances of a node have in common.
type description struct {
	norm, reparation template
	parties          []hole
	bindings         []Binding
	slots            []*Value
	ends             []reading
	dormant          test // the norm has a condition on the time of the next step, which is false at present; may be nil
}

func (r *reporter) newDescription(n *node, why occasion) *description {
	w, subject := templateWriter{reporter: r, known: n.Vars, past: why == occasion(onStep)}, n.Norm
	if w.past && len(n.OnStep.Match) > 0 {
		w.known, subject = slices.Concat(n.Vars, n.OnStep.Match), n.OnStep.Violation // where each ?x has a value
	}
	d := &description{norm: w.template(n.Norm, true)}
	if n.Else != nil {
		d.reparation = w.template(n.Else, false)
	}
	if why == inForce && n.Norm.Op() == logic.OpImplies {
		_ = attempt(func() {
			given := bailout.Must(logic.Translate(n.Norm.Arg(0)))
			if !given.MentionsFunc(func(s *logic.Symbol) bool { return s.Kind == logic.Witness && !slices.Contains(n.Vars, s) }) {
				d.dormant = r.compiler.condition(logic.Not(given))
			}
		})
	}
	for _, timer := range n.Timers {
		d.ends = append(d.ends, r.compiler.term(timer.End))
	}
	for _, x := range w.known {
		if network.Named(x) {
			// An inner ?x hides an outer one of the same name.
			if i := slices.IndexFunc(d.bindings, func(b Binding) bool { return b.Name == x.Name }); i >= 0 {
				d.bindings, d.slots = slices.Delete(d.bindings, i, i+1), slices.Delete(d.slots, i, i+1)
			}
			d.bindings, d.slots = append(d.bindings, Binding{Name: x.Name, Sort: x.Written()}), append(d.slots, r.compiler.slot(x))
		}
	}
	for _, a := range actionsOf(subject) {
		i := slices.IndexFunc(r.module.Symbols, func(d spec.Declared) bool { return d.Symbol == a.Symbol() })
		if i < 0 {
			continue
		}
		if declared := r.module.Symbols[i]; declared.By != nil {
			d.parties = append(d.parties, w.hole(logic.Ref(declared.By), declared.By.Sort))
		} else if party := declared.ByParam - 1; party >= 0 && w.readable(a.Arg(party)) {
			d.parties = append(d.parties, w.hole(a.Arg(party), a.Arg(party).Sort()))
		}
	}
	for i := range d.parties {
		d.parties[i].plain = true
	}
	return d
}

// actionsOf lists the actions that a norm is about: not those of its
// conditions, and not those beneath a ! unless there are no others.
func actionsOf(norm *logic.Expr) []*logic.Expr {
	var named, negated []*logic.Expr
	var visit func(e *logic.Expr, positive bool)
	visit = func(e *logic.Expr, positive bool) {
		args := e.Args()
		switch op := e.Op(); {
		case op == logic.OpRef && e.Sort() == logic.Action && positive:
			named = append(named, e)
		case op == logic.OpRef && e.Sort() == logic.Action:
			negated = append(negated, e)
		case op == logic.OpLeave || op == logic.OpNot:
			positive = !positive
		case op == logic.OpTest:
			args = nil
		case op == logic.OpWhere:
			args = args[:1]
		case op == logic.OpImplies:
			args = args[1:]
		}
		for _, arg := range args {
			visit(arg, positive)
		}
	}
	visit(norm, true)
	if named == nil {
		return negated
	}
	return named
}
