package search

import (
	"math/bits"

	"github.com/clprove/clprove/internal/sat"
)

// A status is how far a state is known to be part of a model.
type status uint8

const (
	open      status = iota // its successors are being searched
	finished                // it has its successors, but they lead back to an open state
	final                   // all that it holds is true of it
	retracted               // it was given up, or leads to a state that was
)

// A state is a state of the model being built.
type state struct {
	atoms   []sat.Lit // the needed ones, less those that are false by default
	next    []*state
	status  status
	number  int      // from 1, while a model is read off
	slot    int      // its column in the cache
	height  int      // its place among the states that are not final
	rows    []int32  // until it is final: the rows of the cache that hold it,
	parents []*state // and the states that lead to it
}

// A cache finds a state that holds all of a demand. It is a matrix of bits,
// with a row for each literal and a column for each state.
type cache struct {
	rows   []bitset
	slots  []*state
	vacant []int
	// atLeast[s] is the states whose status is s or better.
	atLeast [retracted]bitset
}

type bitset []uint64

func (b *bitset) set(i int) {
	if grow := i/64 + 1 - len(*b); grow > 0 {
		*b = append(*b, make([]uint64, grow)...)
	}
	(*b)[i/64] |= 1 << (i % 64)
}

func (b bitset) clear(i int) {
	if i/64 < len(b) {
		b[i/64] &^= 1 << (i % 64)
	}
}

// insert adds an open state.
func (c *cache) insert(st *state) {
	if last := len(c.vacant) - 1; last >= 0 {
		st.slot, c.vacant = c.vacant[last], c.vacant[:last]
		c.slots[st.slot] = st
	} else {
		st.slot = len(c.slots)
		c.slots = append(c.slots, st)
	}
	for _, row := range st.rows {
		if grow := int(row) + 1 - len(c.rows); grow > 0 {
			c.rows = append(c.rows, make([]bitset, grow)...)
		}
		c.rows[row].set(st.slot)
	}
	c.atLeast[open].set(st.slot)
}

// promote gives a state the next better status.
func (c *cache) promote(st *state) {
	st.status++
	c.atLeast[st.status].set(st.slot)
	if st.status == final {
		st.rows, st.parents = nil, nil
	}
}

// retract drops a state that is not final, and all that lead to it.
func (c *cache) retract(st *state) {
	if st.status == retracted {
		return
	}
	st.status = retracted
	c.atLeast[open].clear(st.slot)
	c.atLeast[finished].clear(st.slot)
	for _, row := range st.rows {
		c.rows[row].clear(st.slot)
	}
	c.vacant = append(c.vacant, st.slot)
	for _, parent := range st.parents {
		c.retract(parent)
	}
	st.next, st.rows, st.parents = nil, nil, nil
}

// find returns a state of that status or better that is in all the rows, or nil. It reorders them.
func (c *cache) find(rows []int32, least status) *state {
	words := len(c.atLeast[least])
	for _, row := range rows {
		if int(row) >= len(c.rows) {
			return nil
		}
		words = min(words, len(c.rows[row]))
	}
	for w, candidates := range c.atLeast[least][:words] {
		for i := 0; i < len(rows) && candidates != 0; i++ {
			candidates &= c.rows[rows[i]][w]
			if candidates == 0 && i > 0 {
				// Neighbouring states are alike, so this row will rule out the next ones too.
				killer := rows[i]
				copy(rows[1:], rows[:i])
				rows[0] = killer
			}
		}
		if candidates != 0 {
			return c.slots[64*w+bits.TrailingZeros64(candidates)]
		}
	}
	return nil
}
