package search

import (
	"math/rand/v2"
	"slices"

	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/sequent"
)

// The search starts again from time to time. It keeps its lemmas and its final states, and loses little.
const (
	// A successor may have a huge model while its sibling has none. So once this
	// many states are final, it takes successors in another order.
	firstFinals = 128
	// A model may grow wide: its states have many successors each, and do not close their cycles. Once
	// they have this many, every other round has one successor serve as many diamonds as it can.
	firstFanout, fanoutGrowth = 512, 3
	// What grows wide often has a model of a few states too. The fallback looks for one, with one part in so many of the work.
	fallbackShare = 2
)

// restarts holds the limits of the present round. The zero value has none.
type restarts struct {
	finals    int // states made final so far
	maxFinals int
	maxSprawl int
	sharing   bool // diamonds share their successors
	shuffle   *rand.Rand
}

var noRestarts restarts

func (r *restarts) allowed() bool { return r.maxFinals != 0 }

// A restart unwinds the search.
type restart uint8

const (
	manyFinals restart = iota
	wideFanout
	newLemma
)

// start searches for a model of the root, with all that has been learnt but none
// of the states. The search for small models, unless it is nil, gets its share of the work.
func (s *search) start(root sat.Lit, small *sideSearch) (*state, sequent.Proof) {
	s.cache.reset()
	s.restarts = restarts{maxFinals: firstFinals, maxSprawl: firstFanout}
	defer func() { s.restarts = noRestarts }()
	for r := &s.restarts; ; {
		st, f, why := s.untilRestart(root)
		switch {
		case f != nil:
			return nil, s.proof(s.erase(f.clause))
		case st != nil:
			return st, nil
		case why == manyFinals:
			r.maxFinals = 2 * r.finals
		case why == wideFanout:
			if small != nil && r.maxSprawl > firstFanout {
				small.goOn(s.work() / fallbackShare)
			}
			r.sharing, r.maxSprawl = !r.sharing, fanoutGrowth*r.maxSprawl
		}
		if r.shuffle == nil {
			r.shuffle = rand.New(rand.NewPCG(0, 0))
		}
		s.cutPath(0)
		s.siblings, s.depth, s.segment = nil, 0, segment{}
	}
}

// cutPath gives up the states that are not final, from a height on.
func (s *search) cutPath(height int) {
	for _, st := range slices.Backward(s.unsettled[height:]) {
		s.cache.retract(st)
	}
	s.unsettled = s.unsettled[:height]
}

func (s *search) untilRestart(root sat.Lit) (st *state, f *failure, why restart) {
	defer bailout.CatchValue(&why)
	st, f = s.successor([]sat.Lit{root})
	return st, f, why
}

// inTurn puts the diamonds of the newest state in this round's order, or ends the round.
func (s *search) inTurn(st *state, diamonds []sat.Lit) {
	st.fanout = int32(max(len(diamonds)-2, 0))
	if st.height > 0 {
		st.fanout += s.unsettled[st.height-1].fanout
	}
	switch r := &s.restarts; {
	case len(diamonds) < 2 || !r.allowed():
	case r.finals > r.maxFinals+len(s.unsettled):
		panic(manyFinals)
	case int(st.fanout) > r.maxSprawl:
		panic(wideFanout)
	case r.shuffle != nil:
		r.shuffle.Shuffle(len(diamonds), func(i, j int) { diamonds[i], diamonds[j] = diamonds[j], diamonds[i] })
	}
}
