package contract

import (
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
	c.needValues(s, e)
	s, vars := c.narrow(s, e)
	s.inOr = true
	choice := &choice{compiler: c, written: e, scope: s, vars: vars, number: map[*Node]int{}}
	if known := c.choices[nodeKey{e, s}]; known != nil {
		choice = known
	}
	c.choices[nodeKey{e, s}] = choice

	starts := make([][]Edge, len(norms))
	var guards []*logic.Expr
	for i, norm := range norms {
		starts[i] = c.enter(norm, s)
		guards = append(guards, guardsOf(starts[i])...)
	}
	var edges []Edge
	for _, outcome := range cases(logic.True, guards) {
		holds := truths(guards, outcome)
		left := make([][]Edge, len(starts))
		for i, start := range starts {
			left[i] = slices.DeleteFunc(slices.Clone(start), func(e Edge) bool { return !holds[e.Guard] })
		}
		edges = append(edges, only(outcome.guard, ByCondition, choice.among(left))...)
	}
	return edges
}

// A choice is one `or` of a clause.
type choice struct {
	*compiler
	written *logic.Expr
	scope   scope
	vars    []*logic.Symbol
	number  map[*Node]int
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
	values := map[*logic.Symbol]*logic.Expr{}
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
	alternatives = slices.CompactFunc(alternatives, slices.Equal)

	edges := into(c.product(alternatives))
	for i, v := range edges[0].To.Vars {
		if values[v] != nil {
			edges[0].Args[i] = values[v]
		}
	}
	return edges
}

// admit records the values that an edge gives, and refuses a second instance of a node.
func (c *choice) admit(edge Edge, values map[*logic.Symbol]*logic.Expr) {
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
	key := fmt.Appendf(nil, "%p", c)
	vars := slices.Clone(c.vars)
	var deadlines []*logic.Symbol
	for _, members := range alternatives {
		key = append(key, ';')
		for _, member := range members {
			key = fmt.Append(key, " ", c.number[member])
			vars, deadlines = union(vars, member.Vars), union(deadlines, member.Deadlines)
		}
	}
	if c.products[string(key)] == nil {
		n := c.newNode(Alternatives, vars, c.scope.ended, func(n *Node) { c.build(n, alternatives) })
		n.Deadlines, c.products[string(key)] = deadlines, n
	}
	return c.products[string(key)]
}

func union[T comparable](set, more []T) []T {
	for _, item := range more {
		if !slices.Contains(set, item) {
			set = append(set, item)
		}
	}
	return set
}

func (c *choice) build(n *Node, alternatives [][]*Node) {
	broken := make([]*logic.Expr, len(alternatives))
	var guards []*logic.Expr
	unfinished := logic.True // once one alternative has been followed to its end, the others do not matter
	for i, members := range alternatives {
		broken[i] = logic.Never
		var own []*logic.Expr
		for _, member := range members {
			broken[i] = logic.Or(broken[i], c.built(member).Breach())
			for _, edge := range member.Edges {
				own = append(own, exists(edge.Match, edge.Guard))
			}
			guards = append(guards, guardsOf(member.Edges)...)
		}
		unfinished = logic.And(unfinished, logic.Or(broken[i], logic.Or(own...)))
	}
	n.Violation = logic.And(broken...)
	c.summarize(n, alternatives, broken)

	conditions := slices.Concat(broken, guards)
	for _, outcome := range cases(unfinished, conditions) {
		holds := truths(conditions, outcome)
		// Once none is left, the reparations of the last ones are the alternatives.
		role, cause := Continues, Inherited
		if !slices.Contains(outcome.holds[:len(broken)], false) {
			role, cause = Repairs, ByStep
		}
		var left [][]Edge
		for i, members := range alternatives {
			var taken []Edge
			for _, member := range members {
				for _, edge := range member.Edges {
					if holds[edge.Guard] && (edge.Role == Repairs) == (role == Repairs) {
						taken = append(taken, edge)
					}
				}
			}
			if role == Repairs || !outcome.holds[i] {
				left = append(left, taken)
			}
		}
		for _, edge := range only(outcome.guard, cause, c.among(left)) {
			edge.Role = role
			n.Edges = append(n.Edges, edge)
		}
	}
}

// summarize says what the alternatives offer, what they wait for, and how they read.
func (c *choice) summarize(n *Node, alternatives [][]*Node, broken []*logic.Expr) {
	var readings, reparations []*logic.Expr
	met, pending := logic.Never, true
	for i, members := range alternatives {
		offers, allMet, waits := [][]*logic.Expr{nil}, logic.Not(broken[i]), false
		var norms, repairs []*logic.Expr
		for _, member := range members {
			offers = combine(offers, member.Offers)
			if member.Met != nil {
				allMet, waits = logic.And(allMet, member.Met), true
			}
			if member.Norm != nil {
				norms = append(norms, member.Norm)
			}
			if member.Else != nil {
				repairs = append(repairs, member.Else)
			}
		}
		n.Offers, met, pending = append(n.Offers, offers...), logic.Or(met, allMet), pending && waits
		if norms != nil {
			readings = append(readings, logic.Chain(logic.OpAnd, norms))
		}
		if repairs != nil {
			reparations = append(reparations, logic.Chain(logic.OpAnd, repairs))
		}
	}
	if pending {
		n.Met = met
	}
	if slices.ContainsFunc(n.Offers, func(steps []*logic.Expr) bool { return len(steps) == 0 }) {
		n.Offers = nil
	}
	n.Norm = c.written
	if len(readings) == len(alternatives) {
		n.Norm = logic.Chain(logic.OpOr, readings)
	}
	if len(reparations) == len(alternatives) {
		n.Else = logic.Chain(logic.OpOr, reparations)
	}
}

// combine returns the ways to offer one list of each.
func combine(these, those [][]*logic.Expr) [][]*logic.Expr {
	if those == nil {
		return these
	}
	if len(these)*len(those) > maxCases {
		refuse("the alternatives can be combined in more than the limit of %d ways; split the clause", maxCases)
	}
	var both [][]*logic.Expr
	for _, a := range these {
		for _, b := range those {
			both = append(both, slices.Concat(a, b))
		}
	}
	return both
}
