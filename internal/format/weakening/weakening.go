// Package weakening finds the steps from a conjunction to some of its conjuncts. A saved proof leaves them out,
// so the search that writes them and the reader that puts them back must agree on them.
package weakening

import (
	"slices"

	"github.com/clprove/clprove/logic"
)

// Projections lists the ways from a conjunction down to some of its conjuncts, from the top: each is a conjunction
// and one of its sides. It also reports whether it has reached them all.
func Projections(whole *logic.Expr, conjuncts []*logic.Expr) (projections [][2]*logic.Expr, complete bool) {
	missing, seen := map[*logic.Expr]bool{}, map[*logic.Expr]bool{}
	for _, e := range conjuncts {
		missing[e] = true
	}
	var leads func(e *logic.Expr) bool
	leads = func(e *logic.Expr) bool {
		found := missing[e]
		delete(missing, e)
		if e.Op() != logic.OpAnd || seen[e] {
			return found
		}
		seen[e] = true
		for side := 1; side >= 0 && len(missing) > 0; side-- { // a chain is deep on its left
			if leads(e.Arg(side)) {
				projections, found = append(projections, [2]*logic.Expr{e, e.Arg(side)}), true
			}
		}
		return found
	}
	leads(whole)
	slices.Reverse(projections)
	return projections, len(missing) == 0
}
