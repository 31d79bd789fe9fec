package search

import (
	"context"
	"sync"
)

// Most of what a small search allocates is room that the next can use again. Fresh pages are
// dear, and more so when several cores ask the system for them at once.
// Each reset names only the room that it keeps, so any other field starts from zero.
var idleSearches = sync.Pool{New: func() any {
	c := newClosure()
	return &search{closure: c, walk: walk{closure: c}}
}}

// largestRecycled bounds the literals, clauses and solves of a search whose room is kept: a few megabytes.
const largestRecycled = 1 << 14

func newSearch(ctx context.Context) *search {
	s := idleSearches.Get().(*search)
	s.ctx = ctx
	s.begin()
	return s
}

// recycle ends a search, at whatever point it has stopped. What is kept holds no formula.
func (s *search) recycle() {
	if len(s.nodes)+s.solver.Log.Len()+s.solves > largestRecycled {
		return
	}
	s.closure.reset()
	s.walk.reset()
	s.cache.reset()
	*s = search{
		closure: s.closure, walk: s.walk, cache: s.cache,
		held: s.held, rows: s.rows, scratch: s.scratch, assumptions: s.assumptions,
	}
	idleSearches.Put(s)
}

func (c *closure) reset() {
	c.solver.Reset()
	c.parts.Reset()
	c.cycles.Reset()
	clear(c.nodes)
	clear(c.uses)
	clear(c.origins)
	*c = closure{
		solver: c.solver, nodes: c.nodes[:0], uses: c.uses, origins: c.origins, parts: c.parts, cycles: c.cycles,
		fresh: c.fresh[:0], clause: c.clause, marked: litSet{stamps: c.marked.stamps[:0]}, posted: c.posted[:0],
	}
}

func (w *walk) reset() {
	*w = walk{closure: w.closure, owed: w.owed, needed: w.needed[:0], isNeeded: w.isNeeded[:0], choices: w.choices[:0], marks: w.marks[:0]}
}

func (c *cache) reset() {
	for i := range c.rows {
		c.rows[i].reset()
	}
	for i := range c.atLeast {
		c.atLeast[i].reset()
	}
	clear(c.slots)
	*c = cache{rows: c.rows[:0], slots: c.slots[:0], vacant: c.vacant[:0], spareRows: c.spareRows, atLeast: c.atLeast}
}

func (b *bitset) reset() {
	for layer, words := range b {
		b[layer] = words[:0]
	}
}
