package batch

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/clprove/clprove/internal/engine/load"
	"github.com/clprove/clprove/internal/format/prooffile"
	"github.com/clprove/clprove/internal/trusted/spec"
)

// A run settles the claims of some files, each once, on several workers.
type run struct {
	Options
	ctx     context.Context
	method  func(*task, context.Context, *worker) outcome
	files   []*load.File
	tasks   map[*spec.Claim]*task // of the files and of all that they import
	units   map[*spec.Module]*unit
	queue   []*task // those to report, in order
	next    atomic.Int64
	workers workerPool
	folders folders

	waiting sync.Mutex // guards each task's waitsFor
}

func newRun(ctx context.Context, files []*load.File, options Options, method func(*task, context.Context, *worker) outcome) *run {
	r := &run{
		Options: options, ctx: ctx, method: method, files: files,
		tasks: map[*spec.Claim]*task{}, units: map[*spec.Module]*unit{}, workers: workerPool{config: options.Solver},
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

func (r *run) add(file *load.File) {
	if r.units[file.Module] != nil {
		return
	}
	u := newUnit(file, &r.folders)
	r.units[file.Module] = u
	for _, claim := range file.Module.Claims {
		r.tasks[claim] = &task{run: r, unit: u, claim: claim, done: make(chan struct{})}
	}
	for _, imported := range file.Module.Imports {
		r.add(load.Imported(imported))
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
		entries, due := map[string]*prooffile.Entry{}, time.After(saveEvery)
		for _, claim := range claims {
			t := r.tasks[claim]
			for !t.finished() {
				select {
				case <-t.done:
				case <-due:
					due = time.After(r.saveSoFar(file, claims, entries))
				}
			}
			results = append(results, t.outcome.Result)
			errs = append(errs, t.outcome.unsaved)
			t.handOver(entries)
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

// saveEvery is how much work a kill may cost, unless saving is slow.
const saveEvery = 2 * time.Second

// saveSoFar saves what has been settled of a file, and returns how long to wait before doing so again.
// A failure is left for the last save to report.
func (r *run) saveSoFar(file *load.File, claims []*spec.Claim, entries map[string]*prooffile.Entry) time.Duration {
	began := time.Now()
	for _, claim := range claims {
		if t := r.tasks[claim]; t.finished() {
			t.handOver(entries)
		}
	}
	if r.Save && file.ProofPath != "" && len(entries) > 0 {
		_ = r.units[file.Module].write(claims, entries, r.Shard)
	}
	return max(saveEvery, 10*time.Since(began))
}

func (t *task) finished() bool {
	select {
	case <-t.done:
		return true
	default:
		return false
	}
}

// handOver moves the entry of a finished task, if it has one, to those of its file.
func (t *task) handOver(entries map[string]*prooffile.Entry) {
	if t.outcome.entry != nil {
		entries[t.claim.Name], t.outcome.entry = t.outcome.entry, nil
	}
}

func (r *run) work() {
	for i := r.next.Add(1); i <= int64(len(r.queue)); i = r.next.Add(1) {
		r.queue[i-1].start()
	}
}
