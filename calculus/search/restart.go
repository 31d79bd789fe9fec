package search

import (
	"math/rand/v2"

	"github.com/clprove/clprove/internal/sat"
	"github.com/clprove/clprove/sequent"
)

// A successor may have a huge model while its sibling has none. So once many
// states are final, the search starts again and takes successors in another
// order. It keeps its lemmas and its final states, and loses little.
const firstRestart = 128

type restarts struct {
	finals   int // states made final so far
	deadline int // how many of them bring the next restart; 0 for never
	shuffle  *rand.Rand
}

// restart unwinds the search.
type restart struct{}

// start searches for a model of the root, with all that has been learnt but none of the states.
func (s *search) start(root sat.Lit) (*state, sequent.Proof) {
	s.cache, s.restarts = cache{}, restarts{deadline: firstRestart}
	defer func() { s.restarts = restarts{} }()
	for {
		switch st, f := s.untilRestart(root); {
		case f != nil:
			return nil, s.proof(s.erase(f.clause))
		case st != nil:
			return st, nil
		}
		for _, st := range s.unsettled {
			s.cache.retract(st)
		}
		s.unsettled, s.held, s.depth = nil, s.held[:0], 0
		s.restarts.deadline = max(2*s.restarts.finals, firstRestart)
		s.restarts.shuffle = rand.New(rand.NewPCG(uint64(s.restarts.finals), 0))
	}
}

func (s *search) untilRestart(root sat.Lit) (*state, *failure) {
	defer func() {
		if r := recover(); r != nil && r != (restart{}) {
			panic(r)
		}
	}()
	return s.successor([]sat.Lit{root})
}

// inTurn puts a state's diamonds in this round's order, or ends the round.
func (s *search) inTurn(diamonds []sat.Lit) {
	r := &s.restarts
	if len(diamonds) < 2 {
		return
	}
	if r.deadline != 0 && r.finals > r.deadline+len(s.unsettled) {
		panic(restart{})
	}
	if r.shuffle != nil {
		r.shuffle.Shuffle(len(diamonds), func(i, j int) { diamonds[i], diamonds[j] = diamonds[j], diamonds[i] })
	}
}
