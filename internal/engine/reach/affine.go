package reach

import (
	"context"
	"math/big"
	"slices"

	"github.com/clprove/clprove/logic"
)

// Equate establishes the linear equations between some numbers that hold in every state, such as x = 2 * y.
// It starts with all equations, and keeps the combinations that each state which it finds outside them obeys.
func (e *Engine) Equate(ctx context.Context, numbers []*logic.Expr, work int) error {
	sums := []linear{constant(one)}
	for _, x := range numbers {
		sums = append(sums, linearOf(x))
	}
	return e.attempt(ctx, work, func() {
		for frame := 0; frame < 2 && len(sums) > 0; {
			s, all := e.firstState(), logic.True
			for _, sum := range sums {
				all = logic.And(all, constraint{sum, logic.OpEqual}.tightened().formula())
			}
			var goals []placed
			if frame == 1 {
				s, goals = e.anyStep(e.scopes[0], new(index)), []placed{{all, 0}}
			}
			goals = append(goals, placed{logic.Not(all), frame})
			for _, x := range numbers { // so that each has a value
				goals = append(goals, placed{logic.Equal(s.fresh(x.Sort(), 0), x), frame})
			}
			known := len(sums)
			switch {
			case s.solve(s.each(goals)...):
				if sums = s.obeyed(sums, frame); len(sums) == known {
					return
				}
			case frame == 1:
				e.establish(e.scopes[0], all)
				fallthrough
			default:
				frame++
			}
			s.release()
		}
	})
}

// obeyed returns a basis of the combinations of the sums that are 0 in a frame of the last solution.
func (s *solver) obeyed(sums []linear, frame int) (kept []linear) {
	miss := func(sum linear) *big.Rat { return s.model.value(s.copied(sum.term(), frame)) }
	pivot := slices.IndexFunc(sums, func(sum linear) bool { return miss(sum).Sign() != 0 })
	if pivot < 0 {
		return sums
	}
	for i, sum := range sums {
		if k := new(big.Rat).Quo(miss(sum), miss(sums[pivot])); i != pivot {
			kept = append(kept, sum.plus(k.Neg(k), sums[pivot]))
		}
	}
	return kept
}
