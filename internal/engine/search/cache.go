package search

import (
	"math/bits"
	"slices"

	"github.com/clprove/clprove/internal/base/sat"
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
	fanout  int32    // the diamonds, past two each, of it and the older states that are not final
	number  int      // from 1, while a model is read off
	slot    int      // its column in the cache
	height  int      // its place among the states that are not final
	rows    []int32  // until it is final: the rows of the cache that hold it,
	parents []*state // and the states that lead to it
}

// A cache finds a state that holds all of a demand. It is a matrix of bits,
// with a row for each literal and a column for each state.
type cache struct {
	rows      []bitset
	slots     []*state
	vacant    []int
	spareRows [][]int32 // those of states that need them no more
	// atLeast[s] is the states whose status is s or better.
	atLeast [retracted]bitset
}

// A bitset has a bit for each state in layer 0. Each bit of a later layer says that a word of the one before is not 0.
type bitset [3][]uint64

func (b *bitset) set(i int) {
	for layer := range b {
		words := &b[layer]
		if grow := i>>6 + 1 - len(*words); grow > 0 {
			*words = append(*words, make([]uint64, grow)...)
		}
		before := (*words)[i>>6]
		(*words)[i>>6] |= 1 << (i & 63)
		if before != 0 {
			return
		}
		i >>= 6
	}
}

func (b *bitset) clear(i int) {
	for _, words := range b {
		if i>>6 >= len(words) {
			return
		}
		words[i>>6] &^= 1 << (i & 63)
		if i >>= 6; words[i] != 0 {
			return
		}
	}
}

// insert adds an open state to some rows.
func (c *cache) insert(st *state, rows []int32) {
	if last := len(c.spareRows) - 1; last >= 0 {
		st.rows, c.spareRows = c.spareRows[last], c.spareRows[:last]
	}
	st.rows = append(st.rows[:0], rows...)
	if last := len(c.vacant) - 1; last >= 0 {
		st.slot, c.vacant = c.vacant[last], c.vacant[:last]
		c.slots[st.slot] = st
	} else {
		st.slot = len(c.slots)
		c.slots = append(c.slots, st)
	}
	for _, row := range st.rows {
		if grow := int(row) + 1 - len(c.rows); grow > 0 {
			c.rows = slices.Grow(c.rows, grow)[:row+1] // with the empty rows that reset has left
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
		c.spareRows = append(c.spareRows, st.rows)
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
	c.vacant, c.spareRows = append(c.vacant, st.slot), append(c.spareRows, st.rows)
	for _, parent := range st.parents {
		c.retract(parent)
	}
	st.next, st.rows, st.parents = nil, nil, nil
}

// find returns a state of that status or better that is in all the rows, or nil. It reorders them.
func (c *cache) find(rows []int32, least status) *state {
	for _, row := range rows {
		if int(row) >= len(c.rows) {
			return nil
		}
	}
	among := &c.atLeast[least]
	top := len(among) - 1
	for top > 0 && len(among[top-1]) <= 1 {
		top--
	}
	for w := range among[top] {
		if st := c.findBelow(rows, among, top, w); st != nil {
			return st
		}
	}
	return nil
}

// findBelow looks among the states that one word of a layer stands for.
func (c *cache) findBelow(rows []int32, among *bitset, layer, w int) *state {
	candidates := among[layer][w]
	for i, row := range rows {
		if words := c.rows[row][layer]; w < len(words) {
			candidates &= words[w]
		} else {
			candidates = 0
		}
		if candidates == 0 {
			// Neighbouring states are alike, so this row will rule out the next ones too.
			copy(rows[1:], rows[:i])
			rows[0] = row
			return nil
		}
	}
	for ; candidates != 0; candidates &= candidates - 1 {
		below := w<<6 + bits.TrailingZeros64(candidates)
		if layer == 0 {
			return c.slots[below]
		}
		if st := c.findBelow(rows, among, layer-1, below); st != nil {
			return st
		}
	}
	return nil
}
