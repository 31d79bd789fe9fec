package oldmonitor

import (
	"hash/maphash"
	"slices"

	"github.com/clprove/clprove/contract"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/logic"
)

// A cell is judged only on a step that concerns it. Its guards name the actions
// and variables that they read, and the cell waits for those under its own
// values. A step that brings none of them looks to the cell like every other
// such step. So once one of those has left it as it was, it can sleep through
// the rest.

// A source is something that happens, with arguments: an action, or the change of a variable.
type source struct {
	id    uint64
	masks []uint64 // the sets of argument positions by which some cell waits for it
}

func (m *Monitor) newSource() source {
	m.sources++
	return source{id: m.sources}
}

// maskWidth is how many argument positions a mask has room for. Later ones are not indexed.
const maskWidth = 64

// A watch is a source, with the arguments that it must have to concern a cell.
type watch struct {
	source *source
	mask   uint64
	args   []*logic.Expr
}

func (w watch) equal(v watch) bool {
	return w.source == v.source && w.mask == v.mask && slices.Equal(w.args, v.args)
}

// keyed returns the watch for a source with these arguments. It indexes those
// that are values, or variables of the node.
func keyed(s *source, args []*logic.Expr, n *contract.Node) watch {
	w := watch{source: s}
	for i, arg := range args[:min(len(args), maskWidth)] {
		if model.IsValue(arg) || arg.Op() == logic.OpRef && slices.Contains(n.Vars, arg.Symbol()) {
			w.mask = w.mask | 1<<i
			w.args = append(w.args, arg)
		}
	}
	return w
}

// A cover lists watches such that a formula keeps its value while none fires.
// If it is settled, that value is known beforehand.
type cover struct {
	watches        []watch
	settled, value bool
}

// breadth estimates how often a cover wakes a cell for nothing.
func (c cover) breadth() (breadth int) {
	for _, w := range c.watches {
		breadth++
		if w.mask == 0 {
			breadth += maskWidth
		}
	}
	return breadth
}

func (m *Monitor) cover(e *logic.Expr, n *contract.Node, known map[*logic.Expr]cover) cover {
	c, found := known[e]
	if found {
		return c
	}
	switch e.Op() {
	case logic.OpTrue:
		c = cover{nil, true, true}
	case logic.OpOk:
		c, m.readsOk = cover{[]watch{{source: &m.breach}}, true, true}, true
	case logic.OpNot:
		c = m.cover(e.Arg(0), n, known)
		c.value = !c.value
	case logic.OpForall:
		c = m.cover(e.Arg(0), n, known)
	case logic.OpAnd:
		c = both(m.cover(e.Arg(0), n, known), m.cover(e.Arg(1), n, known))
	case logic.OpContains, logic.OpExactly:
		c = cover{[]watch{{source: &m.anything}}, true, true}
		for _, a := range e.Args() {
			c = both(c, cover{[]watch{keyed(&m.action(a.Symbol()).source, a.Args(), n)}, true, false})
		}
	default:
		if slices.ContainsFunc(n.Deadlines, func(d *logic.Symbol) bool { return e == contract.Passed(d) }) {
			c = cover{nil, true, false} // the cell's timer sees to it
			break
		}
		if e.Symbol() != nil && e.Symbol().Kind == logic.Variable {
			c.watches = []watch{keyed(&m.variable(e.Symbol()).source, e.Args(), n)}
		}
		for _, arg := range e.Args() {
			c.watches = joined(c.watches, m.cover(arg, n, known).watches)
		}
	}
	known[e] = c
	return c
}

// both covers a conjunction. One conjunct that stays false is enough.
func both(a, b cover) cover {
	aFalse, bFalse := a.settled && !a.value, b.settled && !b.value
	switch {
	case aFalse && (!bFalse || a.breadth() <= b.breadth()):
		return a
	case bFalse:
		return b
	}
	return cover{joined(a.watches, b.watches), a.settled && b.settled, true}
}

func joined(watches, more []watch) []watch {
	watches = slices.Clip(watches)
	for _, w := range more {
		if !slices.ContainsFunc(watches, w.equal) {
			watches = append(watches, w)
		}
	}
	return watches
}

// A link puts a cell in the list of those that wait under one key. Keys are
// hashes, and two that collide only wake a cell for nothing.
type link struct {
	cell       *cell // nil while the link is in no list
	prev, next *link
	key        uint64
}

func mix(hash, with uint64) uint64 {
	hash = (hash ^ with) * 0x9e3779b97f4a7c15
	return hash ^ hash>>32
}

func (m *Monitor) hash(hash uint64, v Value) uint64 {
	if v.den == 0 {
		return mix(hash, maphash.String(m.seed, v.text))
	}
	return mix(mix(hash, uint64(v.num)), uint64(v.den))
}

func (m *Monitor) key(s *source, mask uint64, args []Value) uint64 {
	key := mix(mix(0, s.id), mask)
	for _, arg := range args {
		key = m.hash(key, arg)
	}
	return key
}

func (m *Monitor) subscribe(l *link, c *cell, key uint64) {
	*l = link{cell: c, next: m.waiting[key], key: key}
	if l.next != nil {
		l.next.prev = l
	}
	m.waiting[key] = l
}

func (m *Monitor) unsubscribe(l *link) {
	switch {
	case l.prev != nil:
		l.prev.next = l.next
	case l.next != nil:
		m.waiting[l.key] = l.next
	default:
		delete(m.waiting, l.key)
	}
	if l.next != nil {
		l.next.prev = l.prev
	}
	*l = link{}
}

// fire wakes the cells that wait for a source with these arguments.
func (m *Monitor) fire(s *source, args []Value) {
	for _, mask := range s.masks {
		key := m.key(s, mask, nil)
		for i, arg := range args[:min(len(args), maskWidth)] {
			if mask&(1<<i) != 0 {
				key = m.hash(key, arg)
			}
		}
		for l := m.waiting[key]; l != nil; l = l.next {
			m.touch(l.cell)
		}
	}
}

// touch has a cell judged on the present step, as one that the step concerns.
func (m *Monitor) touch(c *cell) {
	c.touched = true
	if !c.awake {
		c.awake, m.awake = true, append(m.awake, c)
	}
}

func (m *Monitor) wakeAll() {
	for c := range m.allCells {
		m.touch(c)
	}
}
