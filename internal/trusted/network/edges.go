package network

import (
	"slices"

	"github.com/clprove/clprove/logic"
)

// into is the edge that always enters n, and keeps the values of its variables.
func into(n *Node) []Edge { return []Edge{{Guard: logic.True, To: n, Args: logic.Refs(n.Vars)}} }

// only returns the edges as they are when they also need a condition.
func only(condition *logic.Expr, cause Cause, edges []Edge) []Edge {
	var kept []Edge
	for _, edge := range edges {
		edge.Guard = logic.And(condition, edge.Guard)
		if edge.Guard != logic.Never {
			if condition != logic.True || cause == ByStep {
				edge.Cause = max(edge.Cause, cause)
			}
			kept = append(kept, edge)
		}
	}
	return kept
}

// giving returns the edges with terms, which are read in the state reached, in place of variables.
func giving(σ logic.Substitution, edges []Edge) []Edge {
	return rewritten(edges, func(e *logic.Expr) *logic.Expr { return substitute(e, σ) })
}

// rewritten applies f to the guards and arguments, and drops the edges that can no longer be taken.
func rewritten(edges []Edge, f func(*logic.Expr) *logic.Expr) (kept []Edge) {
	for _, edge := range edges {
		edge.Guard, edge.Args = f(edge.Guard), slices.Clone(edge.Args)
		for i, arg := range edge.Args {
			edge.Args[i] = f(arg)
		}
		if edge.Guard != logic.Never {
			kept = append(kept, edge)
		}
	}
	return kept
}

// on adds the edges that n takes on a step that makes guard true, which also matches the open variables in it.
func (c *compiler) on(n *Node, s scope, guard *logic.Expr, role Role, cause Cause, then func(scope) []Edge) {
	match, guard, after := c.match(s, guard)
	for _, edge := range only(guard, cause, then(after)) {
		edge.Match, edge.Role = slices.Concat(match, edge.Match), role
		n.OnStep.Edges = append(n.OnStep.Edges, edge)
	}
}

// stay keeps n in force on a step that makes guard true.
func (c *compiler) stay(n *Node, s scope, guard *logic.Expr) {
	c.on(n, s, guard, Continues, Inherited, func(scope) []Edge { return into(n) })
}

// onTick adds the edges that n takes on a tick that finds it due and makes guard true.
func onTick(n *Node, guard *logic.Expr, role Role, cause Cause, edges []Edge) {
	for _, edge := range rewritten(only(guard, cause, edges), logic.Idle) {
		edge.Role = role
		n.OnTick.Edges = append(n.OnTick.Edges, edge)
	}
}

// Breach says that a transition violates the instance, for some value of the Match.
func (r *Reaction) Breach() *logic.Expr { return Exists(r.Match, r.Violation) }
