package analysis

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/engine/simulate"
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
	answer := s.CheckBriefly(ctx, e.Holds)
	if answer.Reason != nil {
		for _, d := range e.Directions() {
			if run := q.simulateAgainst(d); run != nil {
				return decide.Outcome{}, run
			}
		}
		answer = s.Check(ctx, e.Holds)
	}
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

// simulateAgainst looks for a run whose last step only the conclusion counts as a violation, or after which only it asks for a step.
func (q *inquiry) simulateAgainst(e *conduct.Entailment) *trace.Run {
	tries := 50 // each replays the run
	sides := []conduct.Side{e.Ours, e.Theirs}
	return simulate.Search(q.ctx, seeking(func(ends []*trace.Replayed) simulate.Progress {
		run := ends[0].Run()
		states := run.States()
		if len(states) == 1 || states[len(states)-1].Tick {
			return simulate.Open
		}
		var violated, offers [2]bool
		for i, side := range sides {
			for at := len(states) - 1; at == len(states)-1 || states[at].Tick; at-- {
				violated[i] = violated[i] || among(ends[i].Violated(at), side) != nil
			}
			offers[i] = slices.ContainsFunc(instancesOf(ends[i], side), func(i trace.Instance) bool { return i.Node.Options != nil })
		}
		if alone := [2]bool{false, true}; tries > 0 && (violated == alone || offers == alone) {
			if _, err := e.Counterrun(q.ctx, run.Saved()); err == nil {
				return simulate.Reached
			}
			tries--
		}
		return simulate.Open
	}, e.Theirs, sides...))
}
