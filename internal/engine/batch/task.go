package batch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/clprove/clprove/internal/base/memory"
	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/format/prooffile"
	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/verdict"
)

// stopGrace is how long work has to notice that its time is up. Its claim is
// then given up without it, so that an answer always comes within a second.
const stopGrace = 300 * time.Millisecond

// A task is the settling of one claim.
type task struct {
	*run
	unit  *unit
	claim *spec.Claim

	started  atomic.Bool
	waitsFor *task
	settled  atomic.Pointer[outcome] // what is known while only the test for vacuity goes on

	once    sync.Once
	done    chan struct{}
	outcome outcome
}

// An outcome is a result with what can be saved of it.
type outcome struct {
	Result
	evidence *prooffile.Evidence
	entry    *prooffile.Entry
	unsaved  error
}

// start settles the claim in the calling goroutine, unless another has begun to.
func (t *task) start() {
	if t.started.Swap(true) {
		return
	}
	if t.ctx.Err() != nil {
		skipped := t.unknown(t.whyStopped(t.ctx))
		skipped.Skipped = true
		t.finish(skipped)
		return
	}
	began := time.Now()
	ctx, release := memory.Guard(t.ctx)
	defer release()
	ctx, cancel := context.WithTimeoutCause(ctx, t.Timeout, errTimeout)
	defer cancel()
	disarm := context.AfterFunc(ctx, func() { t.giveUp(ctx, began) })

	o := t.attempt(ctx)
	disarm()
	if !o.decided() && o.Sealed.Status() != verdict.Fails && ctx.Err() != nil {
		o.Reason = t.whyStopped(ctx)
	}
	o.Reason = strings.Replace(o.Reason, decide.ErrOutOfTime.Error(), t.outOfTime(), 1)
	o.Elapsed = time.Since(began)
	if t.Save && o.entry == nil && o.evidence != nil {
		t.encode(&o)
	}
	t.finish(o)
}

// attempt runs the method on a worker. A fault in an engine leaves this claim unknown, and the others unharmed.
func (t *task) attempt(ctx context.Context) (o outcome) {
	w := t.workers.take()
	defer bailout.Contain(func(fault error) {
		w.solver.Close()
		o = *cmp.Or(t.settled.Load(), new(t.unknown(fault.Error())))
	})
	if t.claim.Refusal != "" {
		o = t.unknown(t.claim.Refusal)
	} else if mistake := t.unit.gate.Admit(ctx, t.claim, w.solver); mistake != nil {
		o = t.unknown(mistake.Message)
		o.Mistake = mistake
	} else {
		o = t.method(t, ctx, w)
	}
	t.workers.put(w)
	return o
}

// giveUp answers for work that has not stopped when told to, and replaces its worker.
func (t *task) giveUp(ctx context.Context, began time.Time) {
	select {
	case <-t.done:
	case <-time.After(stopGrace):
		o := *cmp.Or(t.settled.Load(), new(t.unknown(t.whyStopped(ctx))))
		o.Elapsed = time.Since(began)
		t.finish(o)
		t.work()
	}
}

func (t *task) finish(o outcome) {
	t.once.Do(func() {
		if o.evidence = nil; o.decided() && o.Sealed.Claim() != t.claim {
			o = t.unknown(bailout.Internal("the verdict is for another claim").Error())
		}
		if !t.KeepProofs {
			o.Proof, o.Tree = nil, nil
		}
		t.outcome = o
		t.settled.Store(nil)
		close(t.done)
	})
}

func (t *task) unknown(reason string) outcome {
	return outcome{Result: Result{File: t.unit.File, Claim: t.claim, Reason: reason}}
}

var errTimeout = errors.New("out of time")

func (t *task) outOfTime() string {
	return fmt.Sprintf("out of time after %v; allow more with --timeout", t.Timeout)
}

func (t *task) whyStopped(ctx context.Context) string {
	switch cause := context.Cause(ctx); {
	case cause == errTimeout:
		return t.outOfTime()
	case cause == memory.ErrExhausted:
		return "out of memory"
	case cause == context.DeadlineExceeded:
		return "out of time"
	}
	return "interrupted"
}
