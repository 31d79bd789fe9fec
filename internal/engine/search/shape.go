package search

import (
	"cmp"
	"maps"
	"slices"

	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/internal/trusted/scc"
	"github.com/clprove/clprove/logic"
)

// A shape is a formula as the game sees it: one connective at a time, and on its cycle through the fixpoints.
type shape struct {
	kind       kind
	parts      []sat.Lit
	cycle      int  // formulas that lead to each other have the same
	priority   int  // of a fixpoint, from 1; the outermost on a cycle has the least
	alternates bool // it leads to a least fixpoint with a greatest one inside that depends on it
}

type shapes struct {
	of        map[sat.Lit]*shape
	fixpoints []sat.Lit // by priority - 1
}

// shapesOf takes apart all that the roots lead to.
func (c *closure) shapesOf(roots ...sat.Lit) shapes {
	ss := shapes{of: map[sat.Lit]*shape{}}
	depth := func(l sat.Lit) int {
		_, depth := c.nodes[l].expr.Extent()
		return depth
	}
	cycles := 0
	finder := scc.Finder[sat.Lit]{
		Successors: func(l sat.Lit) []sat.Lit {
			n, sh := c.nodes[l], &shape{}
			for _, part := range parts(n.expr) {
				sh.parts = append(sh.parts, c.lit(part)^l&1)
			}
			sh.kind, ss.of[l] = kindOf(&n), sh
			return sh.parts
		},
		Found: func(cycle []sat.Lit) {
			cycles++
			fixpoints := slices.DeleteFunc(slices.Clone(cycle), func(l sat.Lit) bool { return c.nodes[l].expr.Op() != logic.OpNu })
			slices.SortFunc(fixpoints, func(a, b sat.Lit) int { return cmp.Or(cmp.Compare(depth(a), depth(b)), cmp.Compare(a, b)) })
			alternates, least := false, false
			for _, l := range fixpoints {
				ss.fixpoints = append(ss.fixpoints, l)
				ss.of[l].priority = len(ss.fixpoints)
				least = least || c.nodes[l].negated
				alternates = alternates || least && !c.nodes[l].negated
			}
			for _, l := range cycle {
				alternates = alternates || slices.ContainsFunc(ss.of[l].parts, ss.alternates)
			}
			for _, l := range cycle {
				ss.of[l].cycle, ss.of[l].alternates = cycles, alternates
			}
		},
	}
	for _, root := range roots {
		finder.Walk(root)
	}
	return ss
}

func (ss shapes) alternates(l sat.Lit) bool { return ss.of[l].alternates }

// inOrder lists the connectives within a state, each after its parts. The formulas must be guarded.
func (ss shapes) inOrder() []sat.Lit {
	var order []sat.Lit
	finder := scc.Finder[sat.Lit]{
		Successors: func(l sat.Lit) []sat.Lit {
			if ss.connective(l) {
				return ss.of[l].parts
			}
			return nil
		},
		Found: func(single []sat.Lit) { order = append(order, single...) },
	}
	for _, l := range slices.Sorted(maps.Keys(ss.of)) {
		finder.Walk(l)
	}
	return slices.DeleteFunc(order, func(l sat.Lit) bool { return !ss.connective(l) })
}

func (ss shapes) connective(l sat.Lit) bool {
	return ss.of[l].kind == conjunction || ss.of[l].kind == disjunction
}
