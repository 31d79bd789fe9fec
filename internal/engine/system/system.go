// Package system settles claims about systems and procedures. It searches, and
// is not trusted but for [Prepare]: a proof is of the claim's formula and goes to
// the kernel, and a run goes to package concrete.
package system

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/clprove/clprove/internal/engine/bounded"
	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/trusted/concrete"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
	"github.com/clprove/clprove/smt"
)

// An Outcome is a verdict with its theorem, its replayed run or its reason. It never has a Countermodel.
type Outcome struct {
	decide.Outcome
	Run   *concrete.Run
	Story *concrete.Story
}

// longAttempt bounds the harder proofs, and the search for values that explain a gap. Z3 may never answer about either.
const longAttempt = 10 * time.Second

// shortAttempt is how long the harder proofs are tried before the search for a run, since they either succeed soon or are slow to fail.
const shortAttempt = 500 * time.Millisecond

// Settle proves or refutes a claim whose System is set. It first tries what the claim expects.
func Settle(ctx context.Context, decider *decide.Decider, module *spec.Module, claim *spec.Claim) Outcome {
	solver, usual := decider.Solver(), effortFor(claim.System)
	var found bounded.Result
	var proved decide.Outcome
	var gap *gap
	try := func(limit time.Duration, search func(context.Context)) {
		if found.Run == nil && proved.Theorem == nil {
			within(ctx, limit, search)
		}
	}
	live, laws := concrete.Live(claim.System), Usable(decider.Laws())
	rankers := [...]*ranker{newRanker(solver, laws, byControl), newRanker(solver, laws, byData), newRanker(solver, laws, nesting)}
	usually := func(ctx context.Context) {
		proved, gap = prove(ctx, decider, claim, rankers[byControl], byInvariants, usual)
	}
	refute := func(ctx context.Context) { found = bounded.Search(ctx, module, claim, solver) }
	retry := func(level level, least, most effort) func(context.Context) {
		return func(ctx context.Context) {
			if claim.System.Property != nil && errors.Is(proved.Reason, sequent.ErrSideGoal) {
				if again, _ := prove(ctx, decider, claim, rankers[level], least, most); again.Theorem != nil {
					proved = again
				}
			}
		}
	}
	harder := retry(nesting, usual+1, unfoldingAlways)
	switch {
	case claim.Kind == spec.Refute:
		try(0, refute)
		try(0, usually)
	case live:
		try(0, usually)
		try(shortAttempt, refute)
		try(longAttempt, retry(byData, usual, usual))
		try(shortAttempt, retry(nesting, usual, usual))
		try(0, refute)
	default:
		try(0, usually)
		try(shortAttempt, harder)
		try(0, refute)
	}
	if live {
		try(longAttempt, retry(nesting, usual, usual))
	}
	try(longAttempt, harder)
	if live && errors.Is(proved.Reason, sequent.ErrSideGoal) {
		try(longAttempt, func(ctx context.Context) {
			rankers[nesting].claimsAll = true
			if again, step := prove(ctx, decider, claim, rankers[nesting], usual, usual); again.Theorem != nil || errors.Is(again.Reason, sequent.ErrSideGoal) {
				proved, gap = again, step
			}
		})
		// What holds for no reason that a measure gives may yet yield to the general search.
		try(longAttempt, func(ctx context.Context) {
			if general := decider.Prove(ctx, claim.Formula, generalLimit); general.Theorem != nil {
				proved = general
			}
		})
	}
	switch undecided, _ := errors.AsType[*smt.Undecided](proved.Reason); {
	case found.Run != nil:
		return Outcome{decide.Outcome{Verdict: decide.Refuted}, found.Run, found.Story}
	case proved.Theorem != nil || undecided != nil && (undecided.Cause == smt.Missing || undecided.Cause == smt.Broken):
		return Outcome{Outcome: proved}
	}
	lines := []string{proved.Reason.Error()}
	if gap != nil {
		within(ctx, longAttempt, func(ctx context.Context) { lines = gap.explain(ctx, solver, claim, proved.Reason) })
	}
	if found.Reached != "" {
		lines = append(lines, "no run "+found.Reached+" breaks the claim")
	}
	return Outcome{Outcome: decide.Outcome{Reason: errors.New(strings.Join(lines, "\n"))}}
}

// ProveQuickly makes the first of the attempts at a proof that [Settle] makes, and looks for no run.
func ProveQuickly(ctx context.Context, decider *decide.Decider, claim *spec.Claim) decide.Outcome {
	ranker := newRanker(decider.Solver(), Usable(decider.Laws()), byControl)
	proved, _ := prove(ctx, decider, claim, ranker, byInvariants, effortFor(claim.System))
	return proved
}

// Refute looks for a run against a claim that is expected to hold.
func Refute(ctx context.Context, decider *decide.Decider, module *spec.Module, claim *spec.Claim) (found bounded.Result) {
	within(ctx, 0, func(ctx context.Context) { found = bounded.Search(ctx, module, claim, decider.Solver()) })
	return found
}

// within gives a task two thirds of the time that is left, and no more than the limit unless that is 0.
func within(ctx context.Context, limit time.Duration, task func(context.Context)) {
	if deadline, ok := ctx.Deadline(); ok {
		if share := time.Until(deadline) * 2 / 3; limit == 0 || share < limit {
			limit = max(share, 1)
		}
	}
	if limit > 0 {
		var cancel func()
		ctx, cancel = context.WithTimeout(ctx, limit)
		defer cancel()
	}
	task(ctx)
}

// prove returns a proof, or the first thing that stood in its way.
func prove(ctx context.Context, decider *decide.Decider, claim *spec.Claim, ranker *ranker, least, most effort) (_ decide.Outcome, first *gap) {
	invariants, first, err := infer(ctx, ranker.solver, claim.System, ranker.laws)
	if err != nil {
		return decide.Outcome{Reason: err}, nil
	}
	var reason error
	for effort := least; effort <= most; effort++ {
		p := newProver(ctx, claim.System, ranker, invariants, effort)
		if err := p.claim(claim.Formula); err != nil {
			// What is not a matter of invariants may yet yield to the general search.
			if general := decider.Prove(ctx, claim.Formula, generalLimit); general.Theorem != nil {
				return general, nil
			}
			return decide.Outcome{Reason: err}, nil
		}
		theorem, err := decider.Kernel().Check(ctx, claim.Formula, p.Proof)
		if err == nil {
			return decide.Outcome{Verdict: decide.Proved, Theorem: theorem, Proof: p.Proof}, nil
		}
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

// Usable returns the laws that hold of every state alike, as core formulas.
func Usable(laws []logic.Law) (formulas []*logic.Expr) {
	for _, law := range laws {
		if core := symbolic.Core(law.Formula); law.Kind == logic.Assumption && core.Present() {
			formulas = append(formulas, core)
		}
	}
	return formulas
}
