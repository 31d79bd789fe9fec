package monitor

// A table holds items under keys that are hashes already, and several under one key if they collide.
// It probes linearly. A map would hash the keys again, and doubles the time of a step.
type table[T any] struct {
	slots []tableSlot[T] // a power of two of them, at most three quarters full
	count int
}

type tableSlot[T any] struct {
	key  uint64
	item *T
}

// find returns the slot of the first item with this key that is wanted, or else an empty slot in which to put one.
// With no test, any item is wanted.
func (t *table[T]) find(key uint64, wanted func(*T) bool) *tableSlot[T] {
	if 4*t.count >= 3*len(t.slots) {
		t.resize(max(2*len(t.slots), 16))
	}
	for i := key; ; i++ {
		if s := &t.slots[i&uint64(len(t.slots)-1)]; s.item == nil || s.key == key && (wanted == nil || wanted(s.item)) {
			return s
		}
	}
}

// get returns the first item with this key, or nil.
func (t *table[T]) get(key uint64) *T {
	for i := key; t.count > 0; i++ {
		if s := &t.slots[i&uint64(len(t.slots)-1)]; s.item == nil || s.key == key {
			return s.item
		}
	}
	return nil
}

// put fills a slot that find has just returned.
func (t *table[T]) put(s *tableSlot[T], key uint64, item *T) {
	if s.item == nil {
		t.count++
	}
	*s = tableSlot[T]{key, item}
}

// remove takes out an item that is there, and moves back those that had to probe past it.
func (t *table[T]) remove(key uint64, item *T) {
	mask, gap := uint64(len(t.slots)-1), key
	for t.slots[gap&mask].item != item {
		gap++
	}
	for i := gap + 1; t.slots[i&mask].item != nil; i++ {
		if s := t.slots[i&mask]; (i-s.key)&mask >= i-gap {
			t.slots[gap&mask], gap = s, i
		}
	}
	t.slots[gap&mask] = tableSlot[T]{}
	if t.count--; len(t.slots) > 1024 && t.count < len(t.slots)/16 {
		t.resize(len(t.slots) / 4)
	}
}

func (t *table[T]) resize(size int) {
	old := t.slots
	t.slots = make([]tableSlot[T], size)
	for _, s := range old {
		if s.item != nil {
			*t.find(s.key, func(*T) bool { return false }) = s
		}
	}
}

// all yields the items. None may be added or removed meanwhile.
func (t *table[T]) all(yield func(*T) bool) {
	for _, s := range t.slots {
		if s.item != nil && !yield(s.item) {
			return
		}
	}
}
