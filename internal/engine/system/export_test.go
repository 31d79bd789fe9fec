package system

import (
	"context"

	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/smt"
)

// Prove looks only for a proof, with the usual effort.
func Prove(ctx context.Context, decider *decide.Decider, claim *spec.Claim) decide.Outcome {
	q := newInquiry(decider, nil, claim)
	if err := q.sift(ctx, nil, nil); err != nil {
		return decide.Outcome{Reason: err}
	}
	found, _ := q.prove(ctx, byData, byInvariants, effortFor(claim.System))
	return found
}

// ProveMisled is [Prove] with another solver for the search, whose word it takes on invariants and measures.
func ProveMisled(ctx context.Context, decider *decide.Decider, claim *spec.Claim, solver *smt.Session) decide.Outcome {
	misled, _ := decide.New(nil, solver)
	q := newInquiry(misled, nil, claim)
	if err := q.sift(ctx, nil, nil); err != nil {
		return decide.Outcome{Reason: err}
	}
	q.ranker(byData)
	q.decider = decider
	found, _ := q.prove(ctx, byData, byInvariants, effortFor(claim.System))
	return found
}
