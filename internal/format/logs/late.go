package logs

import (
	"cmp"
	"container/heap"
	"context"
	"math/big"
	"time"

	"github.com/clprove/clprove/internal/trusted/monitor"
)

// A window puts a stream in order. It holds each entry back until one has come
// that is later by the lateness, or until it has waited for that long.
type window struct {
	log   Log
	yield func(*Entry, error) bool

	held     lateEntries
	arrivals []*lateEntry // in the order in which they came, from the first that is held
	count    int
	latest   monitor.Value
	due      monitor.Value // what is no later than this can go
	gone     monitor.Value // the time of the last entry that went
	doubts   note
}

type lateEntry struct {
	Entry
	number int
	came   time.Time
	gone   bool
}

func (log Log) readLate(ctx context.Context, yield func(*Entry, error) bool) {
	w, going := &window{log: log, yield: yield, doubts: note{listener: log.Doubt}}, true
	log.Idle = func(quiet time.Duration) (again time.Duration, err error) {
		for ; len(w.arrivals) > 0 && going; going = w.release() {
			if again = w.log.Lateness - time.Since(w.arrivals[0].came); again > 0 {
				break
			}
			w.due, again = w.arrivals[0].Time, 0
		}
		if !going {
			return 0, context.Canceled
		} else if w.log.Idle == nil {
			return again, nil
		}
		other, err := w.log.Idle(quiet)
		return min(cmp.Or(again, other), cmp.Or(other, again)), err
	}
	log.readAhead(ctx, func(entry *Entry, err error) bool {
		if going && err != nil {
			yield(nil, err)
		}
		going = going && err == nil && w.add(entry)
		return going
	})
	if w.due = w.latest; going {
		w.release()
	}
}

// add takes an entry, and reports whether to go on.
func (w *window) add(entry *Entry) bool {
	if compareTimes(entry.Time, w.gone) < 0 {
		if entry.Timed {
			w.doubts.tell("", "line %d of %s came later than --lateness allows, so it is left out, as any other such line is", entry.Line, cmp.Or(entry.File, "the log"))
			return true
		}
		entry.Time = w.gone
	}
	if compareTimes(entry.Time, w.latest) > 0 {
		lateness := big.NewRat(int64(w.log.Lateness), int64(time.Second))
		w.latest, w.due = entry.Time, monitor.Number(lateness.Sub(entry.Time.Rat(), lateness))
	}
	var own batch
	own.add(entry)
	w.count++
	late := &lateEntry{Entry: own.entries[0], number: w.count, came: time.Now()}
	heap.Push(&w.held, late)
	w.arrivals = append(w.arrivals, late)
	return w.release()
}

// release yields what is due, and reports whether to go on.
func (w *window) release() bool {
	for len(w.held) > 0 && compareTimes(w.held[0].Time, w.due) <= 0 {
		first := heap.Pop(&w.held).(*lateEntry)
		if w.gone, first.gone = first.Time, true; !w.yield(&first.Entry, nil) {
			return false
		}
	}
	for len(w.arrivals) > 0 && w.arrivals[0].gone {
		w.arrivals = w.arrivals[1:]
	}
	return true
}

type lateEntries []*lateEntry

func (h lateEntries) Len() int      { return len(h) }
func (h lateEntries) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *lateEntries) Push(x any)   { *h = append(*h, x.(*lateEntry)) }

func (h lateEntries) Less(i, j int) bool {
	return cmp.Or(compareTimes(h[i].Time, h[j].Time), h[i].number-h[j].number) < 0
}

func (h *lateEntries) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
