package analysis

import (
	"github.com/clprove/clprove/internal/trusted/conduct"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// occupancy guesses, for each node, the states of a large model in which it can be in force. IC3 would find them one by one.
func occupancy(c *conduct.Compliance, finite *spec.FiniteModel) (guesses []*logic.Expr) {
	const fewStates = 64
	if len(finite.States) <= fewStates {
		return nil
	}
	type place struct {
		node  *network.Node
		state int
	}
	exits := make([][]spec.ModelTransition, len(finite.States))
	for _, t := range finite.Transitions {
		exits[t.From] = append(exits[t.From], t)
	}
	var queue []place
	reached := map[place]bool{}
	follow := func(edges []network.Edge, done []*logic.Expr, to int) {
		for _, edge := range edges {
			if at := (place{edge.To, to}); !reached[at] && (done == nil || after(edge.Guard, done) != logic.Never) {
				reached[at], queue = true, append(queue, at)
			}
		}
	}
	for _, clause := range c.Theirs.Network.Clauses {
		follow(clause.Start, nil, 0)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		follow(at.node.OnTick.Edges, nil, at.state)
		for _, t := range exits[at.state] {
			follow(at.node.OnStep.Edges, append([]*logic.Expr{}, t.Done...), t.To)
		}
	}
	for _, n := range c.Theirs.Nodes() {
		var among func(bits, first int) *logic.Expr
		among = func(bits, first int) *logic.Expr {
			if bits == 0 {
				return logic.Truth(reached[place{n, first}])
			}
			return logic.Ite(c.Bits[bits-1], among(bits-1, first|1<<(bits-1)), among(bits-1, first))
		}
		guesses = append(guesses, logic.Forall(n.Vars, logic.Implies(n.InForce(), among(len(c.Bits), 0))))
	}
	return guesses
}

// after returns what is left of a guard once the step is known.
func after(guard *logic.Expr, done []*logic.Expr) *logic.Expr {
	return network.Rewrite(guard, func(e *logic.Expr) *logic.Expr {
		if e.Op() == logic.OpContains || e.Op() == logic.OpExactly {
			return spec.Matches(e.Op(), e.Args(), done)
		}
		return nil
	})
}
