package model

import (
	"math/bits"
	"strconv"

	"github.com/clprove/clprove/logic"
)

// A Graph is a finite model in the form that people write: the steps are on the
// transitions. Its states are the numbers below States.
type Graph struct {
	States      int
	Names       []string    // of the states; nil if they have only numbers
	Values      []Valuation // of the states; nil if they have none. Ok is read from the step
	Steps       []Step
	Transitions []Transition
	Hidden      string // what the file that it was read from calls the empty step, or ""

	// A formula is judged in state Initial, as if Steps[0] had led there from a state with the values Before.
	Initial int32
	Before  Valuation

	Constants Valuation
	// OpenConstants makes a constant that is left out undefined, so that a verdict holds whatever
	// its value. A law then counts as broken only where it is certainly false.
	OpenConstants bool
	// AllTexts makes every text a value of each opaque sort, and the empty one its default.
	// Otherwise a sort depends on which texts a formula quotes, so a graph suits only one.
	AllTexts bool
	Domain   []*logic.Expr // as in a Structure
}

// A Transition leads from one state to another by one of the graph's Steps.
type Transition struct{ From, To, Step int32 }

// A Step is what happens in a transition.
type Step struct {
	Done      []*logic.Expr // the multiset of basic actions, with values for arguments
	Other     bool          // it also holds an action that has no name here
	Violation bool          // ok is false after it
}

// Name returns what a state is called.
func (g *Graph) Name(state int32) string {
	if g.Names == nil {
		return strconv.Itoa(int(state))
	}
	return g.Names[state]
}

// ValuesOf returns the valuation of a state.
func (g *Graph) ValuesOf(state int32) Valuation {
	if g.Values == nil {
		return nil
	}
	return g.Values[state]
}

// An adjacency holds a list for each state, in one array.
type adjacency struct{ first, members []int32 }

// groupBy sorts transitions by one of their ends, which is below states.
func groupBy(transitions []Transition, states int, end func(Transition) int32) adjacency {
	first := make([]int32, states+2)
	for _, t := range transitions {
		first[end(t)+2]++
	}
	for s := 2; s < len(first); s++ {
		first[s] += first[s-1]
	}
	sorted := make([]int32, len(transitions))
	for i, t := range transitions {
		next := &first[end(t)+1]
		sorted[*next] = int32(i)
		*next++
	}
	return adjacency{first, sorted}
}

func (a adjacency) at(state int32) []int32 { return a.members[a.first[state]:a.first[state+1]] }

// A bitset is a set of transitions or of states. Bits past the last member mean nothing.
type bitset []uint64

func newBitset(size int) bitset { return make(bitset, (size+63)/64) }

func (b bitset) has(i int32) bool { return b[i>>6]>>(i&63)&1 != 0 }

func (b bitset) put(i int32, member bool) {
	b[i>>6] = b[i>>6]&^(1<<(i&63)) | bit(member)<<(i&63)
}

// hasAll reports whether b has every number below size.
func (b bitset) hasAll(size int) bool {
	for i, word := range b {
		if word != ^uint64(0) {
			return 64*i+bits.TrailingZeros64(^word) >= size
		}
	}
	return true
}

func (b bitset) complement() {
	for i := range b {
		b[i] = ^b[i]
	}
}

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}
