package reach

import (
	"math/big"
	"slices"

	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/logic"
)

// A solver decides formulas about a few successive states, which are its frames.
//
// It guides a SAT solver to assign only what the goals need. An atom that is not
// needed is false, so a quantifier is instantiated only at the needed atoms that
// match it, and a fact is taken up only when such atoms could break it. The
// comparisons that are needed then go to the theory. So the cost of a question
// does not depend on the rest of the system, a solution is a finite model, and a
// refutation is a ground one, which the kernel can follow.
type solver struct {
	*Engine
	started  bool       // frame 0 is the first state
	shape    *unrolling // if it looks for a run
	choosing bool       // it only chooses truth values for the variables of blocks; see choose.go
	thorough bool       // it tries every fact, and not only those on which the needed atoms bear
	sparing  bool       // it reuses atoms wherever it can
	layers   []*layer
	level    int             // facts of a lower level do not count
	tracked  []*logic.Symbol // relations that always bear on the question
	deepest  uint8           // the generation at which witnesses no longer serve for instances

	sat        sat.Solver
	nodes      []node
	lits       map[placed]sat.Lit
	members    map[placed][]sat.Lit // that a term is this or that member of its enum
	cells      map[slot]*cell
	origins    []origin // by clause
	generation uint8    // of the nodes being made
	instantiation
	model    valuation
	standIns int

	premises []premise // the facts that have been taken up
	taken    map[occurrence]sat.Lit
	pending  []func() // what must be encoded before the search can go on
	core     sat.ID   // after a refutation
	scratch  []sat.Lit

	agenda
}

// A layer is an index of facts that hold in a frame.
type layer struct {
	*index
	frame   int
	ofSteps bool // it says how the frame is reached, and not what is known of runs
	off     bool
}

type premise struct {
	*fact
	layer *layer
	lit   sat.Lit
}

// usualDepth is the deepest of a solver. Invariants that speak of `some` instance could go on for ever.
const usualDepth = 3

func (e *Engine) newSolver(layers ...*layer) *solver {
	s := &solver{
		lits: map[placed]sat.Lit{}, members: map[placed][]sat.Lit{}, cells: map[slot]*cell{}, taken: map[occurrence]sat.Lit{},
		instantiation: newInstantiation(), model: valuation{&e.arithmetic, map[entry]*big.Rat{}},
	}
	if n := len(e.spare); n > 0 {
		old := e.spare[n-1]
		old.sat.Reset()
		e.spare, s.sat, s.nodes, s.origins, s.marks, s.needed = e.spare[:n-1], old.sat, old.nodes[:0], old.origins[:0], old.marks[:0], old.needed[:0]
	}
	e.epochs++
	s.Engine, s.layers, s.deepest, s.epoch = e, layers, usualDepth, e.epochs
	return s
}

// release lets another solver use the room of s.
func (s *solver) release() {
	if s != nil {
		s.spare = append(s.spare, s)
	}
}

// firstState returns a solver whose frame 0 is the first state.
func (e *Engine) firstState() *solver {
	s := e.newSolver(&layer{index: &e.start}, &layer{index: &e.laws})
	s.started = true
	return s
}

// anyStep returns a solver whose frame 0 is any state that obeys the invariants and lemmas, and whose frame 1 follows it.
func (e *Engine) anyStep(within *scope, lemmas *index) *solver {
	s := e.newSolver(&layer{index: lemmas})
	for in := within; in != nil; in = in.outer {
		s.layers = append(s.layers, &layer{index: &in.invariants})
	}
	s.addStep(within, 1)
	return s
}

func (s *solver) addStep(within *scope, frame int) {
	s.layers = append(s.layers, &layer{index: &s.laws, frame: frame, ofSteps: true})
	for in := within; in != nil; in = in.outer {
		s.layers = append(s.layers, &layer{index: &in.step, frame: frame, ofSteps: true})
	}
}

// stepping says whether frame 0 must have a successor.
func (s *solver) stepping(on bool) {
	for _, l := range s.layers {
		l.off = l.ofSteps && !on
	}
}

// solve reports whether the goals can hold together. If not, core says why.
func (s *solver) solve(goals ...sat.Lit) bool {
	for {
		for len(s.pending) > 0 {
			next := s.pending[0]
			s.pending = s.pending[1:]
			next()
		}
		s.generation = 0
		s.spend(1)
		s.truncate(0, 0)
		s.checkpoints = s.checkpoints[:0]
		assumptions := append(s.scratch[:0], goals...)
		for _, l := range goals {
			s.need(l)
		}
		for _, p := range s.premises {
			if p.level >= s.level && !p.layer.off {
				assumptions = append(assumptions, p.lit)
			}
		}
		s.scratch = assumptions
		solved, core, err := s.sat.Solve(s.ctx, assumptions, s)
		switch {
		case err != nil:
			bailout.With(ErrTime)
		case !solved:
			s.core = core
			return false
		case len(s.pending) == 0 && s.noChoiceLeft() && s.consistent():
			return true
		}
	}
}

func (s *solver) each(goals []placed) (lits []sat.Lit) {
	for _, goal := range goals {
		lits = append(lits, s.lit(goal.expr, goal.frame))
	}
	return lits
}

// blames reports whether the last refutation rests on an assumption.
func (s *solver) blames(l sat.Lit) bool { return slices.Contains(s.sat.Log.Lits(s.core), l.Not()) }

// blamed returns the facts on which the last refutation rests.
func (s *solver) blamed() (used []premise) {
	for _, l := range s.sat.Log.Lits(s.core) {
		s.marks[l.Not()] |= wasNeeded
	}
	for _, p := range slices.Backward(s.premises) {
		if s.marks[p.lit]&wasNeeded != 0 && p.level >= s.level && !p.layer.off {
			used = append(used, p)
		}
	}
	for _, l := range s.sat.Log.Lits(s.core) {
		s.marks[l.Not()] &^= wasNeeded
	}
	return used
}
