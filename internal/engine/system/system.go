// Package system settles claims about the runs of systems. It writes proofs and looks for
// measures; invariants come from package reach. It is not trusted: a proof is of the claim's
// formula and goes to the kernel, and a run goes to package concrete.
package system

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/engine/inputs"
	"github.com/clprove/clprove/internal/engine/program"
	"github.com/clprove/clprove/internal/engine/reach"
	"github.com/clprove/clprove/internal/trusted/concrete"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
	"github.com/clprove/clprove/smt"
)

// An inquiry is the search for the verdict on one claim.
type inquiry struct {
	decider *decide.Decider
	module  *spec.Module
	claim   *spec.Claim
	laws    formulas

	engine     *reach.System // nil in a script about procedures
	candidates []candidate
	invariants formulas // those that proofs use
	rankers    map[level]*ranker

	proved decide.Outcome
	gap    *gap // what stands in the way of a proof
	found  inputs.Result

	work    smt.Work // of this round
	cut     bool     // the stage at hand has run out of it
	stopped bool     // a search that might have settled the claim has not come to its end
}

func newInquiry(decider *decide.Decider, module *spec.Module, claim *spec.Claim) *inquiry {
	q := &inquiry{decider: decider, module: module, claim: claim, laws: program.Usable(decider.Laws()), rankers: map[level]*ranker{}}
	if c := claim.System; c.Property != nil {
		var laws []logic.Law
		for _, law := range q.laws {
			laws = append(laws, logic.Law{Kind: logic.Assumption, Formula: law})
		}
		q.engine, q.candidates = reach.OfCommands(commands(c), laws, decider.Solver()), candidates(c)
	}
	return q
}

func (q *inquiry) settled() bool { return q.found.Run != nil || q.proved.Theorem != nil }

// Settle proves or refutes a claim about the runs of a system. It first tries what the claim expects.
// A proof comes with those of its invariants that the user has not stated.
func Settle(ctx context.Context, decider *decide.Decider, module *spec.Module, claim *spec.Claim) (_ decide.Outcome, _ *concrete.Run, found []*logic.Expr) {
	q := newInquiry(decider, module, claim)
	switch q.schedule(ctx, q.stages()); {
	case q.found.Run != nil:
		return decide.Outcome{}, q.found.Run, nil
	case q.proved.Theorem != nil:
		return q.proved, nil, q.unstated()
	}
	return decide.Outcome{Reason: q.whyUnknown(ctx)}, nil, nil
}

func (q *inquiry) whyUnknown(ctx context.Context) error {
	if u, ok := errors.AsType[*smt.Undecided](q.proved.Reason); ok && (u.Cause == smt.Missing || u.Cause == smt.Broken) {
		return q.proved.Reason
	}
	lines := []string{"time ran out before a proof or a run was found; allow more with --timeout"}
	if reason := q.proved.Reason; reason != nil && !errors.Is(reason, context.DeadlineExceeded) && reason != reach.ErrTime {
		ctx := smt.Allowing(ctx, explaining)
		lines = []string{reason.Error()}
		if g := q.dropped(ctx); g != nil && (q.gap != nil || errors.Is(reason, sequent.ErrSideGoal)) {
			q.gap = g
		}
		if q.gap != nil {
			lines = q.gap.explain(ctx, q.decider.Solver(), q.module, q.claim)
		}
		if q.stopped {
			lines = append(lines, "the search for a proof or a run has had its share of the time; --timeout allows more")
		}
	}
	if q.found.Reached != "" {
		lines = append(lines, "no run "+q.found.Reached+" breaks the claim")
	}
	return errors.New(strings.Join(lines, "\n"))
}

// explaining bounds the search for values that explain a gap.
const explaining = 1000

// ProveQuickly makes the first of the attempts at a proof that [Settle] makes, and looks for no run.
func ProveQuickly(ctx context.Context, decider *decide.Decider, claim *spec.Claim) decide.Outcome {
	q := newInquiry(decider, nil, claim)
	q.usually(ctx)
	return q.proved
}

// Refute looks for a run against a claim that is expected to hold.
func Refute(ctx context.Context, decider *decide.Decider, module *spec.Module, claim *spec.Claim) *concrete.Run {
	if claim.System.Property == nil {
		return inputs.Search(ctx, module, claim, decider.Solver()).Run
	}
	q := newInquiry(decider, module, claim)
	q.schedule(ctx, []*stage{{search: q.runs(inputs.Plan{})}, {search: q.walk}})
	return q.found.Run
}

// usually looks for a proof by the stated invariants and those that are known, with the least effort that can serve.
func (q *inquiry) usually(ctx context.Context) {
	switch err := q.sift(ctx, nil, nil); {
	case err != nil:
		q.proved.Reason = err
	case q.engine != nil && len(q.claim.System.System.Events) > fewEvents && q.claimed() != logic.True:
		q.proved.Reason = sequent.ErrSideGoal // which would take a query for each event to find out
	default:
		q.sparingly(ctx)
	}
}

// anew looks for a proof with the usual effort. What stands in its way is a better reason than any before.
func (q *inquiry) anew(ctx context.Context) {
	again, gap := q.prove(ctx, byControl, byInvariants, effortFor(q.claim.System))
	if again.Theorem != nil || q.proved.Reason == nil || ctx.Err() == nil {
		q.proved, q.gap = again, gap
	}
}

// again returns a search for a proof that keeps the earlier reason for having none.
func (q *inquiry) again(level level, least, most effort) func(context.Context) {
	return func(ctx context.Context) {
		if again, _ := q.prove(ctx, level, least, most); again.Theorem != nil {
			q.proved = again
		}
	}
}

// claimAll claims a measure for all states, so that the proof fails at a step from one that has none.
// What holds for no reason that a measure gives may yet yield to the general search.
func (q *inquiry) claimAll(ctx context.Context) {
	usual := effortFor(q.claim.System)
	q.ranker(nesting).claimsAll = true
	if again, step := q.prove(ctx, nesting, usual, usual); again.Theorem != nil || errors.Is(again.Reason, sequent.ErrSideGoal) {
		q.proved, q.gap = again, step
	}
	if !q.settled() {
		if general := q.decider.Prove(ctx, q.claim.Formula, generalLimit); general.Theorem != nil {
			q.proved, q.invariants = general, nil
		}
	}
}

func (q *inquiry) ranker(level level) *ranker {
	if q.rankers[level] == nil {
		q.rankers[level] = newRanker(q.decider.Solver(), q.laws, level)
	}
	return q.rankers[level]
}

// prove returns a proof, or the first thing that stood in its way.
func (q *inquiry) prove(ctx context.Context, level level, least, most effort) (_ decide.Outcome, first *gap) {
	decider, claim := q.decider, q.claim
	var reason error
	defer func() { q.cut = q.cut || q.ranker(level).cut }()
	for effort := least; effort <= most; effort++ {
		p := newProver(ctx, claim.System, q.ranker(level), q.invariants, effort)
		if err := p.claim(claim.Formula); err != nil {
			// What is not a matter of invariants may yet yield to the general search.
			if general := decider.Prove(ctx, claim.Formula, generalLimit); general.Theorem != nil {
				return general, nil
			}
			return decide.Outcome{Reason: err}, nil
		}
		theorem, err := decider.Kernel().Check(ctx, claim.Formula, p.Proof)
		if err == nil {
			return decide.Outcome{Theorem: theorem, Proof: p.Proof}, nil
		}
		q.cut = q.cut || errors.Is(err, smt.ErrWork)
		wrong, _ := errors.AsType[*sequent.StepError](err)
		if wrong == nil {
			return decide.Outcome{Reason: err}, first
		}
		open := p.sides[wrong.Step]
		if _, unanswered := errors.AsType[*smt.Undecided](err); open == nil && unanswered {
			return decide.Outcome{Reason: wrong.Reason}, first
		}
		if open == nil {
			return decide.Outcome{Reason: fmt.Errorf("the kernel rejected the proof, which is a fault in clprove: %w", err)}, nil
		}
		reason = wrong.Reason
		if first == nil && (effort == most || !errors.Is(err, sequent.ErrSideGoal)) {
			first = open
		}
		if !errors.Is(err, sequent.ErrSideGoal) {
			break
		}
	}
	return decide.Outcome{Reason: reason}, first
}

// generalLimit bounds the states and conflicts of the general search, which here asks Z3 about each.
const generalLimit = 300
