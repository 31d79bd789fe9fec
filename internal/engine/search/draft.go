package search

import (
	"slices"
	"sync"

	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/internal/trusted/scc"
	"github.com/clprove/clprove/sequent"
)

// A Draft is room to write one proof after another in, for a caller that keeps
// none of them. The zero Draft is ready for use.
type Draft struct {
	written   sequent.Proof
	formulas  room[sequent.Formula]
	cited     room[int]
	branches  room[branch]
	positions room[int32]
	order     scc.Finder[sat.ID]
}

// Past these sizes, a few megabytes each, room is not worth keeping.
const longestDraft, largestRoom = 1 << 14, 1 << 17

func (d *Draft) reset() {
	d.formulas.reset()
	d.cited.reset()
	d.branches.reset()
	d.positions.reset()
	d.order.Reset()
}

// idleSteps holds room for the steps of a proof that is kept. They are large, and
// a proof that grew in place would leave twice its size in garbage.
var idleSteps = sync.Pool{New: func() any { return new(sequent.Proof) }}

// proof returns the derivation of a clause.
func (s *search) proof(goal sat.ID) sequent.Proof {
	if s.draft != nil {
		return s.draft.write(s.closure, goal)
	}
	steps := idleSteps.Get().(*sequent.Proof)
	d := Draft{written: *steps}
	proof := d.write(s.closure, goal)
	if d.written == nil { // it is too long to keep, and so needs no copy
		return proof
	}
	proof = slices.Clone(proof)
	clear(d.written)
	*steps = d.written
	idleSteps.Put(steps)
	return proof
}

func (d *Draft) write(c *closure, goal sat.ID) sequent.Proof {
	w := c.newWriter(d)
	w.step(goal)
	d.written, d.order.Successors, d.order.Found = w.Proof, nil, nil // these would keep the search in memory
	if len(w.Proof) > longestDraft {
		*d = Draft{}
	}
	return w.Proof
}

// A room hands out parts of one slice, and new slices once that is used up.
type room[T any] struct {
	items []T
	taken int
}

func (r *room[T]) take(n int) []T {
	start := r.taken
	if r.taken += n; r.taken >= len(r.items) {
		return make([]T, n)
	}
	return r.items[start:r.taken:r.taken]
}

// reset takes all back, and grows so that as much would fit next time.
func (r *room[T]) reset() {
	if r.taken >= len(r.items) && len(r.items) < largestRoom {
		r.items = make([]T, min(2*r.taken, largestRoom))
	}
	clear(r.items[:min(r.taken, len(r.items))])
	r.taken = 0
}
