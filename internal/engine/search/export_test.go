package search

import (
	"context"

	"github.com/clprove/clprove/logic"
)

// ByLasso runs the lasso search alone, which otherwise starts only on a goal that takes long.
func (p *Prover) ByLasso(ctx context.Context, goal *logic.Expr) (Finding, error) {
	t := task{Prover: p, goal: goal, formula: core(goal), refute: true}
	return t.byLasso(ctx, p.lawIndex.about(t.formula, true), func(int) bool { return true })
}
