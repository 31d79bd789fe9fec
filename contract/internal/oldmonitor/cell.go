package oldmonitor

import (
	"container/heap"
	"slices"
)

// A cell holds the instances of one class that have the same values.
type cell struct {
	class   *class
	values  []Value
	members []member // empty once the cell is removed
	links   []link   // one for each watch of the class

	hash uint64
	twin *cell // another cell with the same hash

	awake   bool   // it is judged on the next step, or is being judged on this one
	touched bool   // something that it waits for has happened
	changed bool   // its members are not those that it waits for
	life    uint32 // how often it has been removed, and kept for other values
}

// A member is an instance of a node.
type member struct {
	node   *node
	origin *Origin
	debt   *debt // the violations that it is part of the reparation for
}

// cellFor returns the cell with these values, which it makes if there is none.
func (m *Monitor) cellFor(class *class, values []Value) *cell {
	hash := mix(0, class.id)
	for _, v := range values {
		hash = m.hash(hash, v)
	}
	first := m.cells[hash]
	for c := first; c != nil; c = c.twin {
		if c.class == class && slices.Equal(c.values, values) {
			return c
		}
	}
	c := class.newCell()
	c.hash, c.twin, m.cells[hash] = hash, first, c
	copy(c.values, values)
	for _, i := range class.deadlines {
		m.timers.add(timerFor(c, i))
	}
	return c
}

// maxSpare is how many removed cells a class keeps. Instances mostly come as
// fast as they go, and each collection must look at all that are open.
const maxSpare = 1024

func (k *class) newCell() *cell {
	if len(k.spare) == 0 {
		return &cell{class: k, values: make([]Value, len(k.slots)), links: make([]link, len(k.watches))}
	}
	c := k.spare[len(k.spare)-1]
	k.spare = k.spare[:len(k.spare)-1]
	return c
}

func (m *Monitor) remove(c *cell) {
	switch first := m.cells[c.hash]; {
	case first != c:
		for first.twin != c {
			first = first.twin
		}
		first.twin = c.twin
	case c.twin != nil:
		m.cells[c.hash] = c.twin
	default:
		delete(m.cells, c.hash)
	}
	m.timers.cancelled += len(c.class.deadlines)
	c.life, c.awake, c.twin = c.life+1, false, nil
	if len(c.class.spare) < maxSpare {
		c.class.spare = append(c.class.spare, c)
	} else {
		*c = cell{life: c.life} // a timer may still point to it
	}
}

func (m *Monitor) allCells(yield func(*cell) bool) {
	for _, c := range m.cells {
		for ; c != nil; c = c.twin {
			if !yield(c) {
				return
			}
		}
	}
}

// resubscribe makes a cell wait for just what its members do.
func (m *Monitor) resubscribe(c *cell) {
	c.changed = false
	m.wanted = append(m.wanted[:0], make([]bool, len(c.links))...)
	for _, member := range c.members {
		for _, i := range member.node.watches {
			m.wanted[i] = true
		}
	}
	load(c.class.slots, c.values)
	for i, wanted := range m.wanted {
		if l, w := &c.links[i], &c.class.watches[i]; wanted && l.cell == nil {
			m.subscribe(l, c, m.key(w.source, w.mask, c.class.keys[i]()))
		} else if !wanted && l.cell != nil {
			m.unsubscribe(l)
		}
	}
}

// A timer is small, since there can be millions: it has its deadline only to the microsecond below.
type timer struct {
	due  int64
	cell *cell
	life uint32
}

func (t timer) cancelled() bool { return t.life != t.cell.life }

// timers is a heap, earliest first. The timers of cells that are gone stay in it
// until they are half of it, which is cheaper than taking each out.
type timers struct {
	all       []timer
	cancelled int // at most this many
}

func (t *timers) Len() int           { return len(t.all) }
func (t *timers) Less(i, j int) bool { return t.all[i].due < t.all[j].due }
func (t *timers) Swap(i, j int)      { t.all[i], t.all[j] = t.all[j], t.all[i] }
func (t *timers) Push(x any)         { t.all = append(t.all, x.(timer)) }

func (t *timers) Pop() any {
	last := len(t.all) - 1
	c := t.all[last].cell
	t.all[last], t.all = timer{}, t.all[:last]
	return c
}

func (t *timers) add(new timer) {
	if t.cancelled > len(t.all)/2 {
		t.all, t.cancelled = slices.DeleteFunc(t.all, timer.cancelled), 0
		heap.Init(t)
	}
	t.all = append(t.all, new) // as Push does, without putting it in an interface
	heap.Fix(t, len(t.all)-1)
}

func timerFor(c *cell, deadline int) timer {
	due, _ := c.values[deadline].microseconds()
	return timer{due, c, c.life}
}

// ring wakes the cells whose deadlines have passed.
func (m *Monitor) ring() {
	if len(m.timers.all) == 0 {
		return
	}
	now, exact := m.now.value.microseconds()
	var early []timer
	for len(m.timers.all) > 0 && (m.timers.all[0].due < now || m.timers.all[0].due == now && !exact) {
		first := m.timers.all[0]
		heap.Pop(&m.timers)
		if first.cancelled() {
			continue
		}
		m.touch(first.cell)
		if first.due == now {
			early = append(early, first) // its deadline may lie later in this microsecond
		}
	}
	for _, t := range early {
		m.timers.add(t)
	}
}
