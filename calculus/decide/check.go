package decide

import (
	"context"

	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// Check has the kernel check a proof that was put together from several searches.
func (d *Decider) Check(ctx context.Context, goal *logic.Expr, proof sequent.Proof) Outcome {
	return d.checked(ctx, goal, proof, nil)
}
