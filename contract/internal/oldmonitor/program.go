package oldmonitor

import (
	"fmt"
	"slices"

	"github.com/clprove/clprove/contract"
	"github.com/clprove/clprove/logic"
)

// A class is the nodes of a clause that have the same variables. Their instances
// with equal values share a cell, so that a loop among them, such as an `always`
// and the norm that it renews, is seen to change nothing.
type class struct {
	id        uint64
	slots     []*Value
	deadlines []int // positions among the variables
	watches   []watch
	keys      []func() []Value // the arguments of each watch
	spare     []*cell
}

// A node is a [contract.Node], compiled.
type node struct {
	*contract.Node
	contract string
	kind     contract.Kind // as it is told
	order    int           // that of its clause, among all that are monitored
	class    *class
	watches  []int // positions in the class

	violations search // reports to Monitor.violated
	match      []*Value
	edges      []*edge
	repairs    []*edge
	cancelled  test // an `ends on` takes a duty away before it is met
	binding    bool // something can be owed from here on

	overrides []*override // of this node
	wins      []*override // by this node
	paused    *node

	inForce, violated *sheet // made when the node is first reported
	place             int    // where it was last put in a list of members
}

// An edge is a [contract.Edge], compiled.
type edge struct {
	to     *node
	cause  contract.Cause
	within bool // it stays in the cell
	guard  test // of an edge that matches nothing
	take   search
}

func (m *Monitor) compile(network *contract.Network) {
	nodes := make([]*node, len(network.Nodes))
	classes := map[string]*class{}
	for i, n := range network.Nodes {
		key := fmt.Append(nil, n.Clause.Index)
		for _, x := range n.Vars {
			key = fmt.Appendf(key, " %p", x)
		}
		if classes[string(key)] == nil {
			classes[string(key)] = m.newClass(n)
		}
		nodes[i] = &node{Node: n, contract: network.Contract.Name, kind: kindOf(n), class: classes[string(key)]}
	}
	for _, clause := range network.Clauses {
		m.within(clause.Span, clause.Name, func() {
			m.order[clause] = len(m.order)
			for _, e := range clause.Start {
				m.starts = append(m.starts, m.edge(e, nil, nodes, 0))
			}
			for _, n := range clause.Nodes {
				nodes[n.ID].order = m.order[clause]
				m.compileNode(nodes[n.ID], nodes)
				m.compileOverrides(nodes[n.ID], nodes)
			}
		})
	}
	markBinding(nodes)
}

func (m *Monitor) newClass(n *contract.Node) *class {
	c := &class{id: m.newSource().id, slots: m.slotsOf(n.Vars)}
	for _, deadline := range n.Deadlines {
		c.deadlines = append(c.deadlines, slices.Index(n.Vars, deadline))
	}
	return c
}

func (m *Monitor) compileNode(n *node, nodes []*node) {
	guards := []*logic.Expr{n.Violation}
	if n.Violation != logic.Never {
		n.match = m.slotsOf(n.Match)
		n.violations = m.matches(n.Match, n.Violation, m.violated)
	}
	for _, e := range n.Edges {
		guards = append(guards, e.Guard)
		if e.Role == contract.Repairs {
			n.repairs = append(n.repairs, m.edge(e, n, nodes, len(n.Match)))
		} else {
			n.edges = append(n.edges, m.edge(e, n, nodes, 0))
		}
	}
	if n.Ended != logic.Never && n.Kind == contract.Obligation {
		met := logic.Or(slices.Concat(n.Offers...)...)
		if n.Met != nil {
			met = n.Met
		}
		guards = append(guards, logic.And(n.Ended, logic.Not(met)))
		n.cancelled = m.condition(guards[len(guards)-1])
	}
	if n.Paused != nil {
		n.paused = &node{Node: n.Paused, contract: n.contract, class: n.class}
		m.compileNode(n.paused, nodes)
	}
	if !slices.Contains(n.Vars, contract.Held) { // a pause reads no more of the step than its node does
		m.watchAll(n, guards...)
	}
}

func (m *Monitor) watchAll(n *node, formulas ...*logic.Expr) {
	known := map[*logic.Expr]cover{}
	for _, e := range formulas {
		for _, w := range m.cover(e, n.Node, known).watches {
			m.watch(n, w)
		}
	}
}

// watch has the instances of n wait for w.
func (m *Monitor) watch(n *node, w watch) {
	c := n.class
	i := slices.IndexFunc(c.watches, w.equal)
	if i < 0 {
		i, c.watches, c.keys = len(c.watches), append(c.watches, w), append(c.keys, m.terms(w.args))
	}
	if !slices.Contains(n.watches, i) {
		n.watches = append(n.watches, i)
	}
	if !slices.Contains(w.source.masks, w.mask) {
		w.source.masks = append(w.source.masks, w.mask)
	}
}

// edge compiles an edge, of whose Match the first few already have values when it is taken.
func (m *Monitor) edge(e contract.Edge, from *node, nodes []*node, given int) *edge {
	compiled := &edge{to: nodes[e.To.ID], cause: e.Cause}
	if len(e.Match) == 0 {
		compiled.guard = m.condition(e.Guard)
	}
	if from != nil && from.class == compiled.to.class && len(e.Match) == 0 && slices.Equal(e.Args, logic.Refs(e.To.Vars)) {
		compiled.within = true
		return compiled
	}
	args := m.terms(e.Args)
	compiled.take = m.matches(e.Match[given:], e.Guard, func() bool {
		m.spawn(compiled, args())
		return true
	})
	return compiled
}

// markBinding finds the nodes from which a duty or a prohibition can be reached.
func markBinding(nodes []*node) {
	sources := map[*node][]*node{}
	var found []*node
	for _, n := range nodes {
		for _, e := range n.edges {
			sources[e.to] = append(sources[e.to], n)
		}
		n.binding = n.violations != nil || n.Met != nil
		if n.binding {
			found = append(found, n)
		}
	}
	for i := 0; i < len(found); i++ {
		for _, source := range sources[found[i]] {
			if !source.binding {
				source.binding = true
				found = append(found, source)
			}
		}
	}
}
