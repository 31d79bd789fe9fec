package analysis

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/trusted/conduct"
	"github.com/clprove/clprove/internal/trusted/trace"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

var errUncoveredOffer = errors.New("the conclusion may ask for a step to be possible that the premise does not offer in the same words")

// Entail looks for a proof of a claim that is read by the norms in force, or else for a run against it, which is yet to be replayed.
func Entail(ctx context.Context, e *conduct.Entailment, solver *smt.Session) (decide.Outcome, *trace.Run) {
	q, err := newInquiry(ctx, e.Module(), solver)
	if err = cmp.Or(err, e.Unsupported()); err != nil {
		return decide.Outcome{Reason: err}, nil
	}
	s := q.search(e.Problem, pairings(e.Comparison))
	answer := s.Check(ctx, e.Holds)
	if answer.Run != nil {
		answer.Reason = errors.New("the claim fails only on runs that start with other values than the first ones")
	} else if answer.Reason == nil {
		if answer = s.Check(ctx, e.Covered); answer.Run != nil {
			answer.Reason = errUncoveredOffer
		}
	}
	if answer.Reason == nil {
		theorem, proof, err := q.prove(s, e, e.Problem)
		if err != nil {
			return decide.Outcome{Reason: err}, nil
		}
		return decide.Outcome{Theorem: theorem, Proof: proof.Steps()}, nil
	}
	for _, d := range e.Directions() {
		if answer.Run == nil {
			break
		}
		p := d.With(logic.And(d.Holds, logic.Not(d.Unoffered)))
		p.Start = slices.Concat(p.Start, d.Initial)
		if found := q.search(p, pairings(d.Comparison)).Check(ctx, p.Safe[len(p.Safe)-1]); found.Run != nil {
			return decide.Outcome{}, runOf(d.Module(), found.Run)
		}
	}
	return decide.Outcome{Reason: answer.Reason}, nil
}
