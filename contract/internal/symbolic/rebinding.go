package symbolic

import (
	"slices"

	"github.com/clprove/clprove/contract"
	"github.com/clprove/clprove/logic"
)

// findRebinding finds the variables that can get a second value on the way to
// one instance: a deadline that starts afresh, or a ?x inside a repetition.
func (cl *clause) findRebinding() {
	if !slices.ContainsFunc(cl.Nodes, func(n *contract.Node) bool { return len(n.Vars) > 0 }) {
		return
	}
	sources := map[*contract.Node][]*contract.Node{}
	for _, n := range cl.Nodes {
		for _, edge := range allEdges(n) {
			sources[edge.To] = append(sources[edge.To], n)
		}
	}
	var markAncestors func(n *contract.Node, marked map[*contract.Node]bool)
	markAncestors = func(n *contract.Node, marked map[*contract.Node]bool) {
		if !marked[n] {
			marked[n] = true
			for _, source := range sources[n] {
				markAncestors(source, marked)
			}
		}
	}
	cl.rebound, cl.rebinds = map[*logic.Symbol]*logic.Expr{}, map[*contract.Node]bool{}
	for _, n := range cl.Nodes {
		var ancestors map[*contract.Node]bool
		for _, edge := range allEdges(n) {
			for i, v := range edge.To.Vars {
				if v.Sort.Finite() || !binds(n, edge, i) {
					continue
				}
				if ancestors == nil {
					ancestors = map[*contract.Node]bool{}
					markAncestors(n, ancestors)
				}
				if !ancestors[edge.To] && !slices.Contains(n.Vars, v) {
					continue
				}
				markAncestors(n, cl.rebinds)
				if cl.rebound[v] == nil {
					cl.rebound[v] = logic.Ref(&logic.Symbol{Name: v.Name, Kind: logic.Variable, Sort: v.Sort})
				}
			}
		}
	}
}

func allEdges(n *contract.Node) []contract.Edge { return slices.Concat(n.Edges, edgesWhilePaused(n)) }

// binds reports whether an edge gives variable i of its target a value that its source did not have for it.
func binds(source *contract.Node, edge contract.Edge, i int) bool {
	v := edge.To.Vars[i]
	return edge.Args[i] != logic.Ref(v) || !slices.Contains(source.Vars, v)
}

// rebindsAny reports whether an edge gives a new value to a variable that ghosts forget.
func (cl *clause) rebindsAny(source *contract.Node, edge contract.Edge) bool {
	for i, v := range edge.To.Vars {
		if cl.rebound[v] != nil && binds(source, edge, i) {
			return true
		}
	}
	return false
}
