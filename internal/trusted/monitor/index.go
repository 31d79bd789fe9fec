package monitor

import (
	"hash/maphash"
	"slices"
)

// An index knows what depends on what. Each evaluation records a key for every
// thing whose change could alter its result, and its reader then sleeps under
// those keys until one is fired. Keys are hashes: two that collide wake a reader for nothing.
type index struct {
	seed    maphash.Seed
	sources uint64
	reads   []uint64    // a stack, on which each evaluation under way has a part
	waiting table[link] // the first of each list
}

// transient is the key of a read that holds for the present transition only, such as that an action is done.
const transient uint64 = 0

// A reader is something that is computed again only when what it read has changed.
type reader struct {
	owner   interface{ wake() } // queues the computation
	links   []link
	awake   bool // it is queued
	current bool // since it went to sleep, nothing has changed that outlasts a transition
}

func (r *reader) rouse() {
	r.current = false
	r.enqueue()
}

func (r *reader) enqueue() {
	if !r.awake {
		r.awake = true
		r.owner.wake()
	}
}

// A link puts a reader in the list of those that wait under one key.
type link struct {
	reader     *reader // nil while the link is in no list
	prev, next *link
	key        uint64
}

// newKey returns a key that nothing else has.
func (x *index) newKey() uint64 {
	x.sources++
	return maphash.Comparable(x.seed, x.sources)
}

func mix(hash, with uint64) uint64 {
	hash = (hash ^ with) * 0x9e3779b97f4a7c15
	return hash ^ hash>>32
}

// with extends a key by a value.
func (x *index) with(key uint64, v Value) uint64 {
	if v.den == 0 {
		return mix(key, maphash.String(x.seed, v.text))
	}
	return mix(mix(key, uint64(v.num)), uint64(v.den))
}

func (x *index) withAll(key uint64, values []Value) uint64 {
	for _, v := range values {
		key = x.with(key, v)
	}
	return key
}

func (x *index) read(key uint64) { x.reads = append(x.reads, key) }

// discard drops the reads between two heights of the stack, on which a result has turned out not to depend.
func (x *index) discard(from, to int) {
	if from < to {
		x.reads = append(x.reads[:from], x.reads[to:]...)
	}
}

// sleep has a reader wait for the reads above a height of the stack, and pops them.
func (x *index) sleep(r *reader, from int) {
	x.subscribe(r, x.reads[from:])
	x.reads, r.awake, r.current = x.reads[:from], false, true
}

// subscribe has a reader wait under these keys, which it reorders, and no others.
func (x *index) subscribe(r *reader, keys []uint64) {
	if len(keys) > 1 {
		slices.Sort(keys)
		keys = slices.Compact(keys)
	}
	if len(keys) > cap(r.links) {
		x.subscribe(r, nil)
		r.links = make([]link, len(keys))
	}
	for i := len(keys); i < len(r.links); i++ {
		x.unlink(&r.links[i])
	}
	r.links = r.links[:len(keys)]
	for i, key := range keys {
		if l := &r.links[i]; l.reader == nil || l.key != key {
			x.unlink(l)
			first := x.waiting.find(key, nil)
			*l = link{reader: r, next: first.item, key: key}
			if l.next != nil {
				l.next.prev = l
			}
			x.waiting.put(first, key, l)
		}
	}
}

func (x *index) unlink(l *link) {
	switch {
	case l.reader == nil:
		return
	case l.prev != nil:
		l.prev.next = l.next
	case l.next != nil:
		x.waiting.find(l.key, nil).item = l.next
	default:
		x.waiting.remove(l.key, l)
	}
	if l.next != nil {
		l.next.prev = l.prev
	}
	*l = link{}
}

// fire wakes the readers that wait under a key, because something has changed.
func (x *index) fire(key uint64) {
	for l := x.waiting.get(key); l != nil; l = l.next {
		l.reader.rouse()
	}
}

// signal is fire for an event, which is over with its transition.
func (x *index) signal(key uint64) {
	for l := x.waiting.get(key); l != nil; l = l.next {
		l.reader.enqueue()
	}
}

// A projection is some of the argument positions of an action or a relation, by which tuples are looked up.
type projection struct {
	key       uint64
	positions []int
}

// projections are those that are in use for one action or relation.
type projections []projection

func (p *projections) on(x *index, positions []int) projection {
	i := slices.IndexFunc(*p, func(q projection) bool { return slices.Equal(q.positions, positions) })
	if i < 0 {
		i, *p = len(*p), append(*p, projection{x.newKey(), positions})
	}
	return (*p)[i]
}

func (p projection) of(x *index, tuple []Value) uint64 {
	key := p.key
	for _, i := range p.positions {
		key = x.with(key, tuple[i])
	}
	return key
}

// selects reports whether a tuple has the wanted values at the positions.
func (p projection) selects(tuple, wanted []Value) bool {
	for j, i := range p.positions {
		if tuple[i] != wanted[j] {
			return false
		}
	}
	return true
}
