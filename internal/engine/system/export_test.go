package system

import (
	"context"

	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/trusted/spec"
)

// Prove looks only for a proof, with the usual effort.
func Prove(ctx context.Context, decider *decide.Decider, claim *spec.Claim) decide.Outcome {
	found, _ := prove(ctx, decider, claim, newRanker(decider.Solver(), Usable(decider.Laws()), byData), byInvariants, effortFor(claim.System))
	return found
}
