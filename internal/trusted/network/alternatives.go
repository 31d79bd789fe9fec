package network

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/clprove/clprove/logic"
)

// either enters A or B. The alternatives that are left, each a set of nodes,
// become one node, so that nothing else need know how they depend on each other.
func (c *compiler) either(e *logic.Expr, s scope) []Edge {
	var conditions, norms []*logic.Expr
	for _, part := range logic.Operands(logic.OpOr, e) {
		if part.Has(logic.Modal) {
			norms = append(norms, part)
		} else {
			conditions = append(conditions, part)
		}
	}
	if conditions != nil {
		unmet := logic.Not(logic.Chain(logic.OpOr, conditions))
		return c.when(unmet, s, func(s scope) []Edge { return c.enter(logic.Chain(logic.OpOr, norms), s) })
	}
	deadlines := !slices.ContainsFunc(norms, func(n *logic.Expr) bool { return n.Op() != logic.OpWithinTime && n.Op() != logic.OpBy })
	if deadlines && s.given != logic.True {
		return c.atOnce(e, s, c.either)
	}
	if !deadlines && s.holds != nil && e.Has(logic.Periodic) && lasts(e) {
		refuse("each step, related or not, would start the periods of `%s` again; start them with a step, as in always [a](A or B)", c.quote(e))
	}
	if lasts(e) {
		c.refuseAnyRow(e, s)
	}
	c.needValues(s, e)
	inner, vars := c.narrow(s, e)
	inner.inOr = true
	key := nodeKey{e, inner}
	if c.choices[key] == nil {
		c.choices[key] = &choice{compiler: c, written: e, scope: inner, vars: vars, number: map[*Node]int{}, products: map[string]*Node{}}
	}
	inner.at = s.at
	starts := make([][]Edge, len(norms))
	var guards []*logic.Expr
	for i, norm := range norms {
		starts[i] = c.enter(norm, inner)
		guards = append(guards, guardsOf(starts[i])...)
	}
	var edges []Edge
	for _, outcome := range cases(logic.True, guards) {
		holds := truths(guards, outcome)
		left := make([][]Edge, len(starts))
		for i, start := range starts {
			left[i] = slices.DeleteFunc(slices.Clone(start), func(e Edge) bool { return !holds[e.Guard] })
		}
		edges = append(edges, only(outcome.guard, ByCondition, c.choices[key].among(left))...)
	}
	if deadlines { // in a renewal they are like one duty
		goal := logic.Never
		for _, norm := range norms {
			goal = logic.Or(goal, c.normStep(norm.Arg(0).Arg(0)))
		}
		edges = only(c.anew(s, goal), ByCondition, edges)
	}
	return edges
}

// lasts reports whether a formula is made only of norms that are not about the next step.
func lasts(e *logic.Expr) bool {
	if op := e.Op(); op != logic.OpAnd && op != logic.OpOr {
		return op == logic.OpWithinTime || op == logic.OpBy || op == logic.OpFor || op == logic.OpSometime
	}
	return lasts(e.Arg(0)) && lasts(e.Arg(1))
}

// A choice is one `or` of a clause.
type choice struct {
	*compiler
	written  *logic.Expr
	scope    scope
	vars     []*logic.Symbol
	number   map[*Node]int
	products map[string]*Node // by the numbers of their members
}

func guardsOf(edges []Edge) []*logic.Expr {
	guards := make([]*logic.Expr, len(edges))
	for i, edge := range edges {
		guards[i] = edge.Guard
	}
	return guards
}

func truths(conditions []*logic.Expr, o outcome) map[*logic.Expr]bool {
	holds := map[*logic.Expr]bool{}
	for i, condition := range conditions {
		holds[condition] = o.holds[i]
	}
	return holds
}

// among returns the edge into the node for these alternatives, each given by
// the edges that it takes. There is none if an alternative has nothing left to ask.
func (c *choice) among(taken [][]Edge) []Edge {
	if len(taken) == 0 || slices.ContainsFunc(taken, func(edges []Edge) bool { return len(edges) == 0 }) {
		return nil
	}
	byNumber := func(a, b *Node) int { return c.number[a] - c.number[b] }
	values := logic.Substitution{}
	var alternatives [][]*Node
	for _, edges := range taken {
		var members []*Node
		for _, edge := range edges {
			c.admit(edge, values)
			members = append(members, edge.To)
		}
		slices.SortFunc(members, byNumber)
		alternatives = append(alternatives, slices.Compact(members))
	}
	slices.SortFunc(alternatives, func(a, b []*Node) int { return slices.CompareFunc(a, b, byNumber) })
	return giving(values, into(c.product(slices.CompactFunc(alternatives, slices.Equal))))
}

// admit records the values that an edge gives, and refuses a second instance of a node.
func (c *choice) admit(edge Edge, values logic.Substitution) {
	single := len(edge.Match) == 0
	for i, v := range edge.To.Vars {
		single = single && (values[v] == nil || values[v] == edge.Args[i])
		values[v] = edge.Args[i]
	}
	if !single {
		refuse("an alternative of `%s` can start any number of instances, by a ?x or a repeated deadline; put the step that starts them outside, as in always [a(?x)](A or B)",
			c.quote(c.written))
	}
	if c.number[edge.To] == 0 {
		c.number[edge.To] = len(c.number) + 1
	}
}

func (c *choice) product(alternatives [][]*Node) *Node {
	var key []byte
	vars := c.vars
	for _, members := range alternatives {
		key = append(key, ';')
		for _, member := range members {
			key, vars = fmt.Append(key, " ", c.number[member]), union(vars, member.Vars)
		}
	}
	if c.products[string(key)] == nil {
		c.products[string(key)] = c.newNode(Alternatives, vars, c.scope.ended, func(n *Node) { c.build(n, alternatives) })
	}
	return c.products[string(key)]
}

func (c *choice) build(n *Node, alternatives [][]*Node) {
	d := c.details[n]
	d.violation = logic.True
	for _, members := range alternatives {
		broken := logic.Never
		for _, member := range members {
			own := c.details[c.built(member)]
			broken, d.grants = logic.Or(broken, Exists(member.OnStep.Match, own.violation)), union(d.grants, own.grants)
			n.Timers, n.Urgent = union(n.Timers, member.Timers), logic.Or(n.Urgent, member.Urgent)
		}
		d.violation = logic.And(d.violation, broken)
		n.Options = append(n.Options, options(members)...)
	}
	if slices.ContainsFunc(n.Options, func(o Option) bool { return o.Offers == nil && o.Duties == nil }) {
		n.Options = nil
	}
	c.describe(n, alternatives)

	overridden := c.overridden
	if n.Due() != logic.Never {
		n.OnTick = c.react(alternatives, n.Due(), func(member *Node) Reaction {
			due, r := member.Due(), member.OnTick
			r.Edges = append(only(due, Inherited, r.Edges), only(logic.Not(due), Inherited, into(member))...)
			return r
		})
	}
	n.OnStep = c.react(alternatives, logic.Not(overridden), func(member *Node) Reaction { return member.OnStep })
	// While it is overridden, no step drops an alternative.
	n.OnStep.Edges = append(n.OnStep.Edges, c.react(alternatives, overridden, func(member *Node) Reaction {
		return Reaction{Violation: logic.Never, Edges: slices.DeleteFunc(slices.Clone(member.OnStep.Edges), func(e Edge) bool { return e.Role == Repairs })}
	}).Edges...)
}

// react combines the reactions of the members to a transition of which base holds.
func (c *choice) react(alternatives [][]*Node, base *logic.Expr, of func(*Node) Reaction) (r Reaction) {
	broken, edges := make([]*logic.Expr, len(alternatives)), make([][]Edge, len(alternatives))
	fulfilled := logic.Never
	for i, members := range alternatives {
		goesOn, meets := logic.Never, logic.Never
		broken[i] = logic.Never
		for _, member := range members {
			own := of(member)
			broken[i], edges[i] = logic.Or(broken[i], own.Breach()), append(edges[i], own.Edges...)
			for _, edge := range own.Edges {
				goesOn = logic.Or(goesOn, Exists(edge.Match, edge.Guard))
			}
			if own.Fulfilled != nil {
				meets = logic.Or(meets, own.Fulfilled)
			}
		}
		// Once one alternative has been followed to its end, the others do not matter.
		unfinished := logic.Or(broken[i], goesOn)
		base, fulfilled = logic.And(base, unfinished), logic.Or(fulfilled, logic.And(meets, logic.Not(unfinished)))
	}
	if r.Violation = logic.And(broken...); fulfilled != logic.Never {
		r.Fulfilled = fulfilled
	}
	conditions := slices.Concat(broken, guardsOf(slices.Concat(edges...)))
	for _, outcome := range cases(base, conditions) {
		holds := truths(conditions, outcome)
		// Once none is left, the reparations of the last ones are the alternatives.
		role, cause := Continues, Inherited
		if !slices.Contains(outcome.holds[:len(broken)], false) {
			role, cause = Repairs, ByStep
		}
		var left [][]Edge
		for i := range alternatives {
			if role == Repairs || !outcome.holds[i] {
				left = append(left, slices.DeleteFunc(slices.Clone(edges[i]), func(e Edge) bool {
					return !holds[e.Guard] || (e.Role == Repairs) != (role == Repairs)
				}))
			}
		}
		for _, edge := range only(outcome.guard, cause, c.among(left)) {
			edge.Role = role
			r.Edges = append(r.Edges, edge)
		}
	}
	return r
}

// options returns the ways to follow all the members of one alternative, by steps that do not drop it.
func options(members []*Node) []Option {
	all, kept := []Option{{}}, logic.True
	for _, member := range members {
		kept = logic.And(kept, logic.Not(member.OnStep.Breach()))
		if member.Options == nil {
			continue
		}
		if len(all)*len(member.Options) > maxCases {
			refuse("the alternatives can be combined in more than the limit of %d ways; split the clause", maxCases)
		}
		var both []Option
		for _, a := range all {
			for _, b := range member.Options {
				both = append(both, Option{Offers: slices.Concat(a.Offers, b.Offers), Anything: either(a.Anything, b.Anything), Duties: slices.Concat(a.Duties, b.Duties)})
			}
		}
		all = both
	}
	for i := range all {
		o := &all[i]
		if o.Offers == nil && kept != logic.True {
			o.Offers = []*logic.Expr{logic.True}
		}
		for j := range o.Offers {
			o.Offers[j] = logic.And(o.Offers[j], kept)
		}
		for j := range o.Duties {
			o.Duties[j].Keeps = logic.And(cmp.Or(o.Duties[j].Keeps, logic.True), kept)
		}
	}
	return all
}

// describe says how the alternatives read.
func (c *choice) describe(n *Node, alternatives [][]*Node) {
	join := func(part func(*Node) *logic.Expr) *logic.Expr {
		var readings []*logic.Expr
		for _, members := range alternatives {
			var parts []*logic.Expr
			for _, member := range members {
				if part(member) != nil {
					parts = append(parts, part(member))
				}
			}
			if parts == nil {
				return nil
			}
			readings = append(readings, logic.Chain(logic.OpAnd, parts))
		}
		return logic.Chain(logic.OpOr, readings)
	}
	if n.Norm, n.Else = join(func(m *Node) *logic.Expr { return m.Norm }), join(func(m *Node) *logic.Expr { return m.Else }); n.Norm == nil {
		n.Norm = c.written
	}
}
