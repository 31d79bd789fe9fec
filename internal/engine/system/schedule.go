package system

import (
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/clprove/clprove/internal/engine/inputs"
	"github.com/clprove/clprove/internal/trusted/concrete"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/sequent"
	"github.com/clprove/clprove/smt"
)

// A stage is one search for a proof or a run.
type stage struct {
	search func(context.Context)
	mends  bool // it can help only if a side goal has failed
	proves bool // it is worth another try with more invariants

	finished bool
	known    int // how many invariants it had
}

// stages lists the searches for a claim about runs, the cheapest and likeliest first.
func (q *inquiry) stages() []*stage {
	c := q.claim.System
	usual, live := effortFor(c), concrete.Live(c)
	walk, runs := &stage{search: q.walk}, &stage{search: q.runs(inputs.Plan{})}
	short, random := &stage{search: q.runs(inputs.Plan{Short: true})}, &stage{search: q.randomRuns}
	proof := func(search func(context.Context)) *stage { return &stage{search: search, mends: true, proves: true} }
	var all []*stage
	add := func(when bool, stages ...*stage) {
		for _, s := range stages {
			if when && !slices.Contains(all, s) {
				all = append(all, s)
			}
		}
	}
	refutes, wide := q.claim.Kind == spec.Refute, len(c.System.Events) > fewEvents // so that even a short run is dear to look for
	add(refutes && wide, walk)
	add(refutes && !wide, short)
	add(refutes, random, runs)
	fair := live && len(c.System.Fair) > 0 // a search for a measure then costs more than the guesses
	add(fair, &stage{search: q.guess})
	add(!fair, &stage{search: q.usually})
	add(wide, walk)
	add(!wide, short)
	add(true, walk)
	add(!fair, &stage{search: q.guess, mends: true})
	add(live, proof(q.again(byData, usual, usual)))
	add(true, &stage{search: q.explore, mends: true}, random, runs)
	add(live, proof(q.again(nesting, usual, usual)))
	add(true, proof(q.again(nesting, usual, unfoldingAlways)))
	add(live, proof(q.claimAll))
	return all
}

const firstWork, growth = 300, 4

// schedule gives the stages turns, with four times the work in each round, so that the load on the machine
// decides nothing. The time that the user allows says only how many rounds there are, and when all must stop.
func (q *inquiry) schedule(ctx context.Context, stages []*stage) {
	most := smt.Work(math.MaxInt32 / 2000)
	if deadline, ok := ctx.Deadline(); ok {
		allowed := time.Until(deadline)
		var cancel func()
		ctx, cancel = context.WithTimeout(ctx, allowed-min(allowed/5, 2*time.Second)) // the rest is for saying what is missing
		defer cancel()
		if q.claim.Kind != spec.Refute {
			most = min(most, smt.Work(allowed.Round(time.Second).Milliseconds()/growth))
		}
	}
	for q.work = firstWork; ; q.work *= growth {
		q.stopped = false
		for _, s := range stages {
			q.turn(ctx, s)
		}
		if q.stopped = q.stopped || ctx.Err() != nil; !q.stopped || q.settled() || ctx.Err() != nil || q.work*growth > most {
			break
		}
		maps.DeleteFunc(q.rankers, func(_ level, r *ranker) bool { return r.cut || r.claimsAll })
	}
	if errors.Is(q.proved.Reason, smt.ErrWork) && !q.settled() { // one hard side goal may have all the time that is left
		q.anew(ctx)
	}
}

func (q *inquiry) turn(ctx context.Context, s *stage) {
	failure, _ := errors.AsType[*smt.Undecided](q.proved.Reason)
	mendable := errors.Is(q.proved.Reason, sequent.ErrSideGoal) || failure != nil && failure.Cause == smt.GaveUp
	if q.settled() || ctx.Err() != nil || s.mends && !mendable || s.finished && (!s.proves || s.known == len(q.invariants)) {
		return
	}
	q.cut = false
	s.search(smt.Allowing(ctx, q.work))
	s.finished, s.known, q.stopped = !q.cut, len(q.invariants), q.stopped || q.cut
}

// runs returns a search for a run within bounds.
func (q *inquiry) runs(plan inputs.Plan) func(context.Context) {
	return func(ctx context.Context) {
		work := 2 * q.work // Z3 counts faster where there is no quantifier
		if q.claim.Kind == spec.Refute {
			work *= 4
		}
		found := inputs.Runs(smt.Allowing(ctx, work), q.module, q.claim, q.decider.Solver(), plan)
		if q.cut = q.cut || found.Cut; found.Run != nil || plan.Events == nil && found.Reached != "" && (ctx.Err() == nil || q.found.Reached == "") {
			q.found = found
		}
	}
}

// randomRuns looks for a run that is too long for the other searches. It stops growing before it would take seconds.
func (q *inquiry) randomRuns(ctx context.Context) {
	const attemptsPerWork, mostAttempts = 4, 80_000
	attempts := attemptsPerWork * int(q.work)
	if found := inputs.RandomRuns(ctx, q.module, q.claim, q.decider.Solver(), attempts); found.Run != nil {
		q.found = found
	}
	q.cut = attempts*growth <= mostAttempts
}
