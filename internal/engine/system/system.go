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
	"github.com/clprove/clprove/internal/engine/inputs"
	"github.com/clprove/clprove/internal/engine/reach"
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

// Verdict returns what the evidence shows.
func (o Outcome) Verdict() decide.Verdict {
	if o.Run != nil {
		return decide.Refuted
	}
	return o.Outcome.Verdict()
}

// longAttempt bounds the harder proofs, and the search for values that explain a gap. Z3 may never answer about either.
const longAttempt = 10 * time.Second

// shortAttempt is how long the harder proofs are tried before the search for a run, since they either succeed soon or are slow to fail.
const shortAttempt = 500 * time.Millisecond

// An inquiry is the search for the verdict on one claim.
type inquiry struct {
	decider *decide.Decider
	module  *spec.Module
	claim   *spec.Claim
	laws    formulas

	invariants []invariant // those found so far
	dropped    *gap        // why the first candidate with a name is not among them
	rankers    map[level]*ranker
	explorer   *reach.Engine

	proved     decide.Outcome
	gap        *gap // what stands in the way of a proof
	found      bounded.Result
	hasGuessed bool
	stopped    bool // a search that might have settled the claim ran out of time
}

func newInquiry(decider *decide.Decider, module *spec.Module, claim *spec.Claim) *inquiry {
	return &inquiry{decider: decider, module: module, claim: claim, laws: Usable(decider.Laws())}
}

// Settle proves or refutes a claim whose System is set. It first tries what the claim expects.
func Settle(ctx context.Context, decider *decide.Decider, module *spec.Module, claim *spec.Claim) Outcome {
	q, usual, live := newInquiry(decider, module, claim), effortFor(claim.System), concrete.Live(claim.System)
	try := func(limit time.Duration, search func(context.Context)) {
		if q.found.Run == nil && q.proved.Theorem == nil {
			within(ctx, limit, search)
		}
	}
	// more is try for what can help only if a side goal of a claim about runs has failed.
	more := func(limit time.Duration, search func(context.Context)) {
		if claim.System.Property != nil && errors.Is(q.proved.Reason, sequent.ErrSideGoal) {
			try(limit, search)
		}
	}
	retry := func(level level, least, most effort) func(context.Context) {
		return func(ctx context.Context) { q.again(ctx, level, least, most) }
	}
	refute := func(ctx context.Context) { q.refute(ctx, bounded.Plan{}) }
	harder := retry(nesting, usual+1, unfoldingAlways)
	// The states are listed first if a step has so many events that even a short run is dear to look for.
	listsFirst := claim.System.Property != nil && len(claim.System.System.Events) > fewEvents
	if listsFirst && claim.Kind == spec.Refute {
		try(0, q.walk)
	}
	if claim.Kind == spec.Refute {
		try(0, refute)
	}
	if live && len(claim.System.System.Fair) > 0 { // a search for a measure costs more than these
		try(0, func(ctx context.Context) { q.guessed(ctx) })
	}
	try(0, q.usually)
	if listsFirst && claim.Kind != spec.Refute {
		more(0, q.walk)
	}
	if claim.Kind != spec.Refute {
		more(longAttempt, func(ctx context.Context) { q.refute(ctx, bounded.Plan{Short: true}) })
	}
	if !listsFirst {
		more(0, q.walk)
	}
	if live {
		more(0, q.guess)
		more(0, retry(byData, usual, usual))
		more(shortAttempt, retry(nesting, usual, usual))
	} else {
		more(shortAttempt, harder)
		more(0, q.guess)
	}
	more(longAttempt/4, q.explore)
	if claim.Kind != spec.Refute {
		try(0, refute)
	}
	if live {
		more(longAttempt, retry(nesting, usual, usual))
	}
	more(longAttempt, harder)
	if live {
		more(longAttempt, q.claimAll)
		// What holds for no reason that a measure gives may yet yield to the general search.
		more(longAttempt, func(ctx context.Context) {
			if general := decider.Prove(ctx, claim.Formula, generalLimit); general.Theorem != nil {
				q.proved = general
			}
		})
	}
	if deadline, ok := ctx.Deadline(); q.stopped && ok {
		more(max(time.Until(deadline)/5, 1), q.explore)
	}
	return q.outcome(ctx)
}

func (q *inquiry) outcome(ctx context.Context) Outcome {
	undecided, _ := errors.AsType[*smt.Undecided](q.proved.Reason)
	switch {
	case q.found.Run != nil:
		return Outcome{Run: q.found.Run, Story: q.found.Story}
	case q.proved.Theorem != nil || undecided != nil && (undecided.Cause == smt.Missing || undecided.Cause == smt.Broken):
		return Outcome{Outcome: q.proved}
	}
	lines := []string{q.proved.Reason.Error()}
	switch {
	case errors.Is(q.proved.Reason, context.DeadlineExceeded):
		lines[0] = "time ran out before a proof or a run was found; allow more with --timeout"
	case q.gap != nil:
		within(ctx, longAttempt, func(ctx context.Context) {
			lines = q.gap.explain(ctx, q.decider.Solver(), q.module, q.claim, q.proved.Reason)
		})
		if q.stopped {
			lines = append(lines, "time ran out while a stronger invariant was looked for; --timeout allows more")
		}
	}
	if q.found.Reached != "" {
		lines = append(lines, "no run "+q.found.Reached+" breaks the claim")
	}
	return Outcome{Outcome: decide.Outcome{Reason: errors.New(strings.Join(lines, "\n"))}}
}

// ProveQuickly makes the first of the attempts at a proof that [Settle] makes, and looks for no run.
func ProveQuickly(ctx context.Context, decider *decide.Decider, claim *spec.Claim) decide.Outcome {
	q := newInquiry(decider, nil, claim)
	q.usually(ctx)
	return q.proved
}

// Refute looks for a run against a claim that is expected to hold.
func Refute(ctx context.Context, decider *decide.Decider, module *spec.Module, claim *spec.Claim) (found bounded.Result) {
	within(ctx, 0, func(ctx context.Context) {
		if claim.System.Property == nil {
			call := inputs.Search(ctx, module, claim, decider.Solver())
			found.Run, found.Story = call.Run, call.Story
		} else {
			found = bounded.Search(ctx, module, claim, decider.Solver(), bounded.Plan{})
		}
	})
	return found
}

func (q *inquiry) refute(ctx context.Context, plan bounded.Plan) {
	if found := bounded.Search(ctx, q.module, q.claim, q.decider.Solver(), plan); found.Run != nil || plan.Events == nil {
		q.found = found
	}
}

// usually looks for a proof by the plainest invariants, with the least effort that can serve.
func (q *inquiry) usually(ctx context.Context) {
	if _, err := q.strengthen(ctx, nil); err != nil {
		q.proved.Reason = err
		return
	}
	q.proved, q.gap = q.prove(ctx, byControl, byInvariants, effortFor(q.claim.System))
}

// again looks for a proof once more, and keeps the first reason for having none.
func (q *inquiry) again(ctx context.Context, level level, least, most effort) {
	if again, _ := q.prove(ctx, level, least, most); again.Theorem != nil {
		q.proved = again
	}
}

// claimAll claims a measure for all states, so that the proof fails at a step from one that has none.
func (q *inquiry) claimAll(ctx context.Context) {
	usual := effortFor(q.claim.System)
	q.ranker(nesting).claimsAll = true
	if again, step := q.prove(ctx, nesting, usual, usual); again.Theorem != nil || errors.Is(again.Reason, sequent.ErrSideGoal) {
		q.proved, q.gap = again, step
	}
}

func (q *inquiry) ranker(level level) *ranker {
	if q.rankers[level] == nil {
		q.rankers[level] = newRanker(q.decider.Solver(), q.laws, level)
	}
	return q.rankers[level]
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
func (q *inquiry) prove(ctx context.Context, level level, least, most effort) (_ decide.Outcome, first *gap) {
	decider, claim, first := q.decider, q.claim, q.dropped
	var reason error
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
