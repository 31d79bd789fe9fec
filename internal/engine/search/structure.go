package search

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/logic"
)

// reachable lists the states that root leads to, breadth first, and their successors by position.
func reachable(root *state) (states []*state, next [][]int) {
	states = []*state{root}
	root.number = 1
	for i := 0; i < len(states); i++ {
		for _, st := range states[i].next {
			if st.number == 0 {
				st.number = len(states) + 1
				states = append(states, st)
			}
		}
	}
	next = make([][]int, len(states))
	for i, from := range states {
		next[i] = make([]int, len(from.next))
		for j, st := range from.next {
			next[i][j] = st.number - 1
		}
	}
	for _, st := range states {
		st.number = 0
	}
	return states, next
}

// structure reads a model off the atoms of the states, for a goal without data.
func (s *search) structure(root *state) *model.Structure {
	states, next := reachable(root)
	m := &model.Structure{States: make([]model.State, len(states))}
	for i, st := range states {
		m.States[i] = s.described(st)
		m.States[i].Next = next[i]
	}
	return m
}

func (s *search) described(st *state) model.State {
	out := model.State{Values: make(model.Valuation, 0, len(st.atoms))}
	var exactly *logic.Expr
	var excluded []*logic.Expr
	for _, l := range st.atoms {
		switch n := &s.nodes[l]; {
		case n.negated:
			excluded = append(excluded, n.expr)
		case n.expr.Op() == logic.OpExactly:
			exactly = n.expr
		case n.expr.Op() == logic.OpContains:
			actions := n.expr.Args() // all the same
			have := 0
			for _, a := range out.Done {
				if a == actions[0] {
					have++
				}
			}
			out.Done = append(out.Done, actions[min(have, len(actions)):]...)
		case n.expr != logic.True:
			out.Values = append(out.Values, logic.Assignment{Target: n.expr, Value: logic.True})
		}
	}
	if exactly != nil {
		out.Done = slices.Clone(exactly.Args())
	} else {
		out.Other = slices.ContainsFunc(excluded, func(e *logic.Expr) bool { return len(e.Args()) == len(out.Done) })
	}
	return out
}
