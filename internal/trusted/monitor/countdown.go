package monitor

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/logic"
)

// `within n steps` is a chain of nodes, along which every step would move every instance. Where
// the nodes react alike, an instance sleeps instead, and is moved when it is next looked at.

// linkCountdowns finds the chains of a clause.
func linkCountdowns(c *clause, nodes map[*network.Node]*node) {
	counting := slices.DeleteFunc(slices.Clone(c.nodes), func(n *node) bool { return n.StepsLeft < 2 || n.due != nil || n.projections != nil })
	slices.SortStableFunc(counting, func(a, b *node) int { return a.StepsLeft - b.StepsLeft })
	for _, n := range counting {
		i := slices.IndexFunc(n.OnStep.Edges, func(e network.Edge) bool { return countsDown(n.Node, e) })
		if i < 0 {
			continue
		}
		switch next := nodes[n.OnStep.Edges[i].To]; {
		case next.projections != nil || next.due != nil:
		case next.chain != nil && reactAlike(n.Node, next.Node):
			n.chain, next.chain = append(next.chain, n), slices.Clip(next.chain)
		default:
			n.chain = []*node{next, n}
		}
	}
}

func countsDown(n *network.Node, e network.Edge) bool {
	return e.To.StepsLeft == n.StepsLeft-1 && e.Role == network.Continues && e.Cause == network.Inherited &&
		slices.Equal(e.To.Vars, n.Vars) && slices.Equal(e.Args, logic.Refs(n.Vars))
}

func reactAlike(a, b *network.Node) bool {
	return a.OnStep.Violation == b.OnStep.Violation && a.OnStep.Fulfilled == b.OnStep.Fulfilled &&
		slices.EqualFunc(a.OnStep.Edges, b.OnStep.Edges, func(e, f network.Edge) bool {
			return e.Guard == f.Guard && slices.Equal(e.Args, f.Args) && (e.To == f.To || countsDown(a, e) && countsDown(b, f))
		})
}

// countsFor returns for how many steps, this one included, a cell would go on as it does in this
// one: with some members moving down their chains and the others staying. It is 0 if it does not do that.
func countsFor(members, next []member) (steps int) {
	if len(members) != len(next) {
		return 0
	}
	for i, m := range members {
		if left := len(m.node.chain) - 1; left > 0 {
			if m.node = m.node.chain[left-1]; steps == 0 || left < steps {
				steps = left
			}
		}
		if m != next[i] {
			return 0
		}
	}
	return steps
}

// catchUp moves the members of a cell that is waking by the steps through which it has slept.
func (c *cell) catchUp() {
	for i, m := range c.members {
		if chain := m.node.chain; chain != nil {
			c.members[i].node = chain[len(chain)-1-(c.clause.in.taken+1-c.countsFrom)]
		}
	}
	c.countsFrom, c.current = 0, false
}
