package clprove

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/clprove/clprove/calculus/decide"
	"github.com/clprove/clprove/internal/memory"
	"github.com/clprove/clprove/internal/prooffile"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// stopGrace is how long work has to notice that its time is up. Its claim is
// then given up without it, so that an answer always comes within a second.
const stopGrace = 300 * time.Millisecond

// A run settles the claims of some files, each once, on several workers.
type run struct {
	Options
	ctx     context.Context
	method  func(*task, context.Context, *worker) outcome
	files   []*File
	tasks   map[*logic.Claim]*task // of the files and of all that they import
	units   map[*logic.Module]*unit
	queue   []*task // those to report, in order
	next    atomic.Int64
	workers workerPool
	folders folders

	waiting sync.Mutex // guards each task's waitsFor
}

// A task is the settling of one claim.
type task struct {
	*run
	unit  *unit
	claim *logic.Claim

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

func newRun(ctx context.Context, files []*File, options Options, method func(*task, context.Context, *worker) outcome) *run {
	r := &run{
		Options: options, ctx: ctx, method: method, files: files,
		tasks: map[*logic.Claim]*task{}, units: map[*logic.Module]*unit{}, workers: workerPool{config: options.Solver},
	}
	r.Timeout = cmp.Or(r.Timeout, DefaultTimeout)
	for _, file := range files {
		r.add(file)
	}
	for _, file := range files {
		for _, claim := range r.Shard.Claims(file) {
			r.queue = append(r.queue, r.tasks[claim])
		}
	}
	return r
}

func (r *run) add(file *File) {
	if r.units[file.Module] != nil {
		return
	}
	u := newUnit(file, &r.folders)
	r.units[file.Module] = u
	for _, claim := range file.Module.Claims {
		r.tasks[claim] = &task{run: r, unit: u, claim: claim, done: make(chan struct{})}
	}
	for _, imported := range file.Module.Imports {
		r.add(&File{Path: imported.Source.Name, Module: imported, ProofPath: proofPath(imported)})
	}
}

// results waits for each claim in turn, and saves each file once its claims are in.
func (r *run) results() ([]Result, error) {
	defer r.workers.close()
	for range min(len(r.queue), cmp.Or(max(r.Workers, 0), runtime.GOMAXPROCS(0))) {
		go r.work()
	}
	results := make([]Result, 0, len(r.queue))
	var errs []error
	for _, file := range r.files {
		claims := r.Shard.Claims(file)
		entries := map[string]*prooffile.Entry{}
		for _, claim := range claims {
			t := r.tasks[claim]
			<-t.done
			results = append(results, t.outcome.Result)
			errs = append(errs, t.outcome.unsaved)
			entries[claim.Name], t.outcome.entry = t.outcome.entry, nil
			if r.OnResult != nil {
				r.OnResult(t.outcome.Result)
			}
		}
		if r.Save && file.ProofPath != "" {
			errs = append(errs, r.units[file.Module].save(claims, entries, r.Shard))
		}
	}
	return results, errors.Join(errs...)
}

func (r *run) work() {
	for i := r.next.Add(1); i <= int64(len(r.queue)); i = r.next.Add(1) {
		r.queue[i-1].start()
	}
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
	if o.Verdict == Unknown && o.Status != Fails && ctx.Err() != nil {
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
	defer func() {
		if fault := recover(); fault != nil {
			w.solver.Close()
			o = *cmp.Or(t.settled.Load(), new(t.unknown(internalError(fault))))
		} else {
			t.workers.put(w)
		}
	}()
	return t.method(t, ctx, w)
}

func internalError(fault any) string {
	return fmt.Sprintf("internal error, please report it: %v", fault)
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
		o.evidence = nil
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

// An unsettledLemma is the error for a cited claim that has no theorem.
type unsettledLemma struct {
	name   string
	status Status
}

func (u *unsettledLemma) Error() string {
	return fmt.Sprintf("it cites %s, which is not proved", u.name)
}

// lemma returns the theorem of a claim that t cites, and settles it first if need be.
func (t *task) lemma(ctx context.Context, claim *logic.Claim) (*sequent.Theorem, error) {
	cited := t.tasks[claim]
	switch {
	case cited == nil || !aboutValidity(claim) || claim.Kind != logic.Theorem && claim.Kind != logic.Axiom:
		return nil, fmt.Errorf("it cites %s, which is not a theorem about all models", claim.Name)
	case claim.Kind == logic.Axiom:
		return sequent.Axiom(claim.Name, claim.Formula)
	case !t.await(cited):
		return nil, fmt.Errorf("it cites %s, whose proof needs this very theorem", claim.Name)
	}
	defer t.await(nil)
	cited.start()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-cited.done:
	}
	if cited.outcome.Theorem == nil {
		return nil, &unsettledLemma{claim.Name, cited.outcome.Status}
	}
	return cited.outcome.Theorem, nil
}

// await records that t waits for another task, unless that would close a circle.
func (t *task) await(other *task) bool {
	t.waiting.Lock()
	defer t.waiting.Unlock()
	for link := other; link != nil; link = link.waitsFor {
		if link == t {
			return false
		}
	}
	t.waitsFor = other
	return true
}
