package monitor

import (
	"container/heap"
	"slices"
)

// Thresholds are the values that readers wait for one rising number to reach.
type thresholds struct {
	key     uint64
	rising  queue[Value] // those that came in order, as most deadlines do
	others  valueHeap
	counted int // how many were left when those that nobody waits for were last dropped
}

// A queue is a slice that loses items at its front without moving the others each time.
type queue[T any] struct {
	all   []T
	first int
}

func (q *queue[T]) items() []T  { return q.all[q.first:] }
func (q *queue[T]) push(item T) { q.all = append(q.all, item) }

func (q *queue[T]) pop() {
	if q.first++; q.first > len(q.all)/2 {
		q.all, q.first = slices.Delete(q.all, 0, q.first), 0
	}
}

// A valueHeap has its lowest number first.
type valueHeap []Value

func (h valueHeap) Len() int           { return len(h) }
func (h valueHeap) Less(i, j int) bool { return h[i].Compare(h[j]) < 0 }
func (h valueHeap) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *valueHeap) Push(v any)        { *h = append(*h, v.(Value)) }

func (h *valueHeap) Pop() any {
	*h = (*h)[:len(*h)-1]
	return nil
}

func (t *thresholds) size() int { return len(t.rising.items()) + len(t.others) }

// await records that the result depends on the number staying short of a value.
func (t *thresholds) await(x *index, value Value) {
	key := x.with(t.key, value)
	switch rising := t.rising.items(); {
	case x.waiting.get(key) != nil:
	case len(rising) == 0 || rising[len(rising)-1].Compare(value) <= 0:
		t.rising.push(value)
	default:
		t.others = append(t.others, value) // as Push does, without putting it in an interface
		heap.Fix(&t.others, len(t.others)-1)
	}
	x.read(key)
}

// first returns the lowest value, of which there must be one, and whether that is in the heap.
func (t *thresholds) first() (_ Value, inHeap bool) {
	if rising := t.rising.items(); len(t.others) == 0 || len(rising) > 0 && rising[0].Compare(t.others[0]) <= 0 {
		return rising[0], false
	}
	return t.others[0], true
}

func (t *thresholds) pop(fromHeap bool) {
	if fromHeap {
		heap.Pop(&t.others)
	} else {
		t.rising.pop()
	}
}

// lowest returns the lowest value, up to a limit, that a reader waits for.
func (t *thresholds) lowest(x *index, limit Value) (Value, bool) {
	for t.size() > 0 {
		value, inHeap := t.first()
		if value.Compare(limit) > 0 {
			break
		}
		if x.waiting.get(x.with(t.key, value)) != nil {
			return value, true
		}
		t.pop(inHeap)
	}
	return Value{}, false
}

// pass wakes the readers of the values below a number, and with inclusive those of the number itself.
// No evaluation may be under way.
func (t *thresholds) pass(x *index, number Value, inclusive bool) {
	for t.size() > 0 {
		value, inHeap := t.first()
		if order := value.Compare(number); order > 0 || order == 0 && !inclusive {
			break
		}
		t.pop(inHeap)
		key := x.with(t.key, value)
		for l := x.waiting.get(key); l != nil; l = x.waiting.get(key) {
			l.reader.rouse()
			x.unlink(l) // so that whoever awaits this value again puts it back
		}
	}
	const slack = 1024
	if t.size() > 2*t.counted+slack {
		all := slices.DeleteFunc(append(t.rising.items(), t.others...), func(v Value) bool { return x.waiting.get(x.with(t.key, v)) == nil })
		if len(t.others) > 0 {
			slices.SortFunc(all, Value.Compare)
		}
		t.rising, t.others = queue[Value]{all: slices.Compact(all)}, t.others[:0]
		t.counted = t.size()
	}
}
