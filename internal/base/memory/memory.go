// Package memory stops work that is about to exhaust memory, so that the answer
// is "unknown" and the process is not killed. It also paces the collector.
package memory

import (
	"context"
	"errors"
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// ErrExhausted is the cause of a context that [Guard] has ended.
var ErrExhausted = errors.New("out of memory")

const (
	// period is how often memory is looked at. Little can be filled in that
	// time, and a short run ends before the first look.
	period = 10 * time.Millisecond
	// windDown is how long stopped work has to let go of its memory.
	windDown = 300 * time.Millisecond

	// Shares of the limit. Work is stopped early because a growing slice or map
	// briefly needs its old size and its new one.
	stopShare    = 0.5
	collectShare = 0.7

	// The heap may grow by headroom between collections, within these shares of
	// itself. The larger spares most runs from collecting at all. The smaller is for
	// a huge heap, such as a monitor's with a million open duties.
	headroom                  = 192 << 20
	mostPercent, leastPercent = 400, 33
	// firstPercent puts the first collection at 64 MiB, and not 16.
	firstPercent = 1600
	// streamPercent is for a heap that stays small and makes little garbage.
	streamPercent = 150
)

type watch struct {
	mutex   sync.Mutex
	guarded []*context.CancelCauseFunc // oldest first
	streams atomic.Bool
}

type watchKey struct{}

// Watch starts to watch the memory of the whole process until ctx ends. A limit
// of 0 is what the machine, the container and ulimit allow. Whenever memory runs
// short it calls short, and tells it whether there was any guarded work to stop.
func Watch(ctx context.Context, limit uint64, short func(stopped bool)) context.Context {
	w := &watch{}
	debug.SetGCPercent(mostPercent)
	time.AfterFunc(period, func() {
		if limit == 0 {
			limit = available()
		}
		debug.SetMemoryLimit(int64(collectShare * float64(limit)))
		w.run(ctx, uint64(stopShare*float64(limit)), short)
	})
	return context.WithValue(ctx, watchKey{}, w)
}

// Postpone puts off the first collection under [Watch]. It is for work that starts
// by building much that it keeps, such as the formulas of a file.
func Postpone() { debug.SetGCPercent(firstPercent) }

// Stream has the heap grow less between collections under [Watch]. It is for work that runs long on little memory, as a monitor does.
func Stream(ctx context.Context) {
	if w, watched := ctx.Value(watchKey{}).(*watch); watched {
		w.streams.Store(true)
		debug.SetGCPercent(streamPercent)
	}
}

func (w *watch) run(ctx context.Context, most uint64, short func(stopped bool)) {
	percent := 0
	for ; ctx.Err() == nil; time.Sleep(period) {
		live, stacks := inUse()
		used := live + stacks
		due := int(min(max(100*headroom/(used+1), leastPercent), mostPercent))
		if w.streams.Load() {
			due = min(due, streamPercent)
		}
		if live > 0 && due/10 != percent/10 {
			percent = due
			debug.SetGCPercent(percent) // this stops the world, so not for every small change
		}
		if used <= most {
			continue
		}
		short(w.stopOldest())
		time.Sleep(windDown)
		runtime.GC()
	}
}

// stopOldest ends the work that has had longest to fill memory.
func (w *watch) stopOldest() bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if len(w.guarded) == 0 {
		return false
	}
	(*w.guarded[0])(ErrExhausted)
	w.guarded = w.guarded[1:]
	return true
}

// Guard returns a context for one piece of work. If ctx comes from [Watch], it
// ends with the cause [ErrExhausted] when memory runs short.
func Guard(ctx context.Context) (context.Context, context.CancelFunc) {
	w, watched := ctx.Value(watchKey{}).(*watch)
	if !watched {
		return ctx, func() {}
	}
	ctx, cancel := context.WithCancelCause(ctx)
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.guarded = append(w.guarded, &cancel)
	return ctx, func() {
		cancel(nil)
		w.mutex.Lock()
		defer w.mutex.Unlock()
		w.guarded = slices.DeleteFunc(w.guarded, func(other *context.CancelCauseFunc) bool { return other == &cancel })
	}
}

// inUse returns the bytes that the last collection could not free, if there has been one, and those of stacks.
func inUse() (live, stacks uint64) {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64(), samples[1].Value.Uint64()
}

func available() uint64 {
	least := uint64(math.MaxInt64)
	for _, source := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup, addressSpace} {
		if limit, err := source(); err == nil {
			least = min(least, limit)
		}
	}
	return least
}
