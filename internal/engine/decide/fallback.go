package decide

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/clprove/clprove/internal/engine/fallback"
	"github.com/clprove/clprove/internal/engine/shrink"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/logic"
)

// The search leaves one part in fallbackShare of its time to the fallback, up to maxFallbackTime.
const (
	fallbackShare   = 8
	maxFallbackTime = 5 * time.Second
)

// nonlinearHeadStart is how long the search has a nonlinear goal to itself. Z3 settles most in far less, or never.
const nonlinearHeadStart = time.Second

// ErrOutOfTime says that the search used up its share of the time.
var ErrOutOfTime = errors.New("out of time; allow more with --timeout")

// Decide is [Decider.Settle], with the countermodel shrunk for people to read.
func (d *Decider) Decide(ctx context.Context, goal *logic.Expr) Outcome {
	o := d.Settle(ctx, goal)
	if o.Verdict() == Refuted && d.aboutValues(goal) == nil {
		o.Countermodel = shrink.Countermodel(ctx, o.Countermodel, d.z3)
	}
	return o
}

// Settle proves or refutes a goal, or says why it cannot. Where the search or Z3
// has no answer, it looks for a small countermodel in the time that is left.
// A goal with parameters is never refuted; see package schema.
func (d *Decider) Settle(ctx context.Context, goal *logic.Expr) Outcome {
	if g := d.aboutValues(goal); g != nil {
		return g.settle(ctx, !goal.Has(logic.Schematic), true)
	}
	if goal.Has(logic.Schematic) {
		return d.search(ctx, goal)
	}
	if goal.Has(logic.Compound) { // which the fallback does not know
		return d.search(ctx, goal)
	}
	o := d.searchBesideFallback(ctx, goal)
	if o.Verdict() != Unknown || ctx.Err() != nil || errors.Is(o.Reason, errDivisor) {
		return o
	}
	return d.fallBack(ctx, goal, o.Reason)
}

// searchBesideFallback starts the fallback early for a nonlinear goal, on which Z3 may work until the time is up.
func (d *Decider) searchBesideFallback(ctx context.Context, goal *logic.Expr) Outcome {
	if !isNonlinear(goal) {
		return d.searchInShare(ctx, goal)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	found := make(chan *model.Countermodel, 1)
	early := time.AfterFunc(nonlinearHeadStart, func() {
		if c := fallback.Search(ctx, goal, d.laws, nil).Countermodel; c != nil {
			found <- c
			cancel()
		}
	})
	defer early.Stop()
	o := d.searchInShare(ctx, goal)
	if o.Verdict() == Unknown && len(found) > 0 {
		return Outcome{Countermodel: <-found}
	}
	return o
}

func isNonlinear(goal *logic.Expr) bool {
	core, err := logic.Translate(goal)
	if err != nil || !core.Has(logic.Data) {
		return false
	}
	for e := range logic.Subexprs(core) {
		if e.Op() == logic.OpMul && e.Arg(0).Op() != logic.OpNumber && e.Arg(1).Op() != logic.OpNumber {
			return true
		}
	}
	return false
}

func (d *Decider) searchInShare(ctx context.Context, goal *logic.Expr) Outcome {
	deadline, limited := ctx.Deadline()
	if !limited {
		return d.search(ctx, goal)
	}
	share, cancel := context.WithDeadline(ctx, deadline.Add(-min(time.Until(deadline)/fallbackShare, maxFallbackTime)))
	defer cancel()
	o := d.search(share, goal)
	if o.Verdict() == Unknown && share.Err() != nil && ctx.Err() == nil {
		o.Reason = ErrOutOfTime
	}
	return o
}

// fallBack ends a little before the context does, so that what it found can still be told.
func (d *Decider) fallBack(ctx context.Context, goal *logic.Expr, reason error) Outcome {
	if deadline, limited := ctx.Deadline(); limited {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, min(time.Until(deadline)*3/4, maxFallbackTime))
		defer cancel()
	}
	found := fallback.Search(ctx, goal, d.laws, d.z3)
	switch {
	case found.Countermodel != nil:
		return Outcome{Countermodel: found.Countermodel}
	case found.Reached != "":
		reason = fmt.Errorf("%w\nthere is no countermodel with %s", reason, found.Reached)
	}
	return Outcome{Reason: reason}
}
