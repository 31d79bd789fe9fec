package reach

import (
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
	model    model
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

// An agenda lists the literals that a solution needs.
type agenda struct {
	needed      []sat.Lit
	head        int     // the first whose own needs have not been listed
	marks       []uint8 // by literal
	checkpoints [][2]int
	undecided   []sat.Lit // to be tried before the next survey
	narrowing   bool

	pass       int
	epoch      int // changes whenever the matches of a pattern may
	touched    []*cell
	consulting bool // a cell that is matched counts as read
}

const (
	isNeeded uint8 = 1 << iota
	wasNeeded
)

// usualDepth is the deepest of a solver. Invariants that speak of `some` instance could go on for ever.
const usualDepth = 3

func (e *Engine) newSolver(layers ...*layer) *solver {
	s := &solver{
		lits: map[placed]sat.Lit{}, members: map[placed][]sat.Lit{}, cells: map[slot]*cell{}, taken: map[occurrence]sat.Lit{},
		instantiation: newInstantiation(), model: model{},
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

func (s *solver) need(l sat.Lit) {
	if l != sat.None && s.marks[l]&isNeeded == 0 && (!s.narrowing || s.marks[l]&wasNeeded != 0) {
		s.marks[l] |= isNeeded
		s.needed = append(s.needed, l)
	}
}

// later puts off a change to the clauses, which would take back the assignment.
func (s *solver) later(generation uint8, encode func()) {
	if !s.narrowing {
		s.pending = append(s.pending, func() {
			s.generation = generation
			encode()
		})
	}
}

func (s *solver) truncate(length, head int) {
	for _, l := range s.needed[length:] {
		s.marks[l] &^= isNeeded
	}
	s.needed, s.head, s.undecided = s.needed[:length], head, nil
}

// Undo is for [sat.Guide].
func (s *solver) Undo(level int) {
	if level < len(s.checkpoints) {
		s.truncate(s.checkpoints[level][0], s.checkpoints[level][1])
		s.checkpoints = s.checkpoints[:level]
	}
}

// Next is for [sat.Guide].
func (s *solver) Next(level int) sat.Lit {
	for len(s.checkpoints) < level {
		s.checkpoints = append(s.checkpoints, [2]int{len(s.needed), s.head})
	}
	decision := s.saturate()
	if decision != sat.None {
		s.checkpoints = append(s.checkpoints, [2]int{len(s.needed), s.head})
	}
	return decision
}

// saturate lists what the needed literals need in turn, up to the next decision.
func (s *solver) saturate() sat.Lit {
	for {
		for ; len(s.undecided) > 0; s.undecided = s.undecided[1:] {
			if l := s.undecided[0]; !s.sat.False(l) && !s.sat.True(l) {
				return l
			}
		}
		for ; s.head < len(s.needed); s.head++ {
			if decision := s.justify(s.needed[s.head]); decision != sat.None {
				return decision
			}
		}
		if s.choosing {
			return sat.None
		}
		if s.survey(); len(s.pending) > 0 || s.head == len(s.needed) && len(s.undecided) == 0 {
			return sat.None
		}
	}
}

func (s *solver) cheaper(a, b sat.Lit) sat.Lit {
	if s.cost(b) < s.cost(a) {
		return b
	}
	return a
}

// justify lists what one literal needs, or returns a decision on which that depends.
func (s *solver) justify(l sat.Lit) sat.Lit {
	switch n, denied := s.node(l), l&1 == 1; {
	case n.kind == alias:
		s.need(n.a ^ l&1)
	case n.kind == flag && !denied && n.a != sat.None:
		s.need(n.a)
	case n.kind == conjunction && !denied:
		s.need(n.a)
		s.need(n.b)
	case !denied || n.kind == flag || n.kind == comparison || n.kind == leaf:
	case n.kind == quantifier && s.reuses(n): // see [solver.exemplify]
	case n.a == sat.None && n.kind == wide:
		s.later(n.generation, func() {
			if s.node(l).a == sat.None {
				s.gate(l.Not())
			}
		})
	case n.a == sat.None:
		s.later(n.generation, func() { s.skolemize(l.Not(), nil) })
	case n.kind == quantifier:
		s.need(n.a.Not())
	default:
		return s.either(n.a.Not(), n.b.Not())
	}
	return sat.None
}

func (s *solver) either(a, b sat.Lit) sat.Lit {
	holdsA, holdsB := s.sat.True(a), s.sat.True(b)
	if s.narrowing {
		holdsA, holdsB = s.marks[a] != 0, s.marks[b] != 0
	}
	switch best := s.cheaper(a, b); {
	case (s.marks[a]|s.marks[b])&isNeeded != 0:
	case holdsA && holdsB:
		s.need(best)
	case !s.narrowing && !s.sat.True(best) && !s.sat.False(best) && (!holdsA && !holdsB || s.cost(a) != s.cost(b)):
		return best
	case holdsA:
		s.need(a)
	default:
		s.need(b)
	}
	return sat.None
}

// narrow cuts the needs of the last solution down to those of some literals and of the step.
func (s *solver) narrow(goals ...sat.Lit) {
	before := slices.Clone(s.needed)
	for _, l := range before {
		s.marks[l] |= wasNeeded
	}
	defer func() {
		for _, l := range before {
			s.marks[l] &^= wasNeeded
		}
		s.narrowing = false
	}()
	s.truncate(0, 0)
	s.narrowing = true
	for _, l := range goals {
		s.need(l)
	}
	s.saturate()
}

// survey sorts the needed atoms into their cells, and takes up the instances and the facts on which they bear.
func (s *solver) survey() {
	s.pass, s.touched, s.unguarded, s.choices = s.pass+1, s.touched[:0], s.unguarded[:0], s.choices[:0]
	if s.effort += len(s.needed); s.shape == nil {
		s.epochs++
		s.epoch = s.epochs
	}
	count := len(s.needed)
	for _, l := range s.needed {
		n := s.node(l)
		for _, c := range n.reads {
			s.touch(c)
		}
		if c := n.cell; c != nil && l&1 == 0 {
			c.held = append(s.touch(c).held, l)
		} else if c != nil {
			c.denied = append(s.touch(c).denied, l)
		}
	}
	for _, symbol := range s.tracked {
		s.touch(s.cell(key{symbol: symbol}, 0, 1))
		s.touch(s.cell(key{symbol: symbol}, 1, 1))
	}
	s.consulting = true
	for _, l := range s.needed[:count] {
		if n := s.node(l); l&1 == 0 && n.kind == quantifier {
			s.instantiate(l)
		}
	}
	s.consulting = false
	for _, l := range s.needed[:count] {
		if n := s.node(l); l&1 == 0 && n.kind == wide {
			s.bearing(s.wide[n.expr], n.frame, func(f *fact) { s.takeConjunct(l, f) })
		}
	}
	for _, in := range s.layers {
		if !in.off && (in.ofSteps || !s.narrowing) {
			s.bearing(in.index, in.frame, func(f *fact) { s.take(in, f) })
		}
	}
	for _, c := range s.touched {
		s.distinguish(c)
	}
	for _, l := range s.needed[:count] {
		if n := s.node(l); l&1 == 1 && n.kind == quantifier && s.reuses(n) && s.exemplify(l.Not()) {
			break
		}
	}
	if s.head == len(s.needed) && len(s.pending) == 0 && len(s.undecided) == 0 {
		s.instantiateUnguarded()
	}
}

func (s *solver) touch(c *cell) *cell {
	if c.touched != s.pass {
		c.touched, c.held, c.denied, s.touched = s.pass, c.held[:0], c.denied[:0], append(s.touched, c)
	}
	return c
}

// bearing calls take for the facts of an index that the needed atoms might break.
func (s *solver) bearing(x *index, frame int, take func(*fact)) {
	if len(x.all) == 0 {
		return
	}
	try := func(facts []*fact) {
		for _, f := range facts {
			if f.level >= s.level && (s.shape == nil || f.defines) && s.possible(f.breach, frame, nil) {
				take(f)
			}
		}
	}
	if try(x.constant); s.thorough {
		try(x.all)
	}
	for _, c := range s.touched {
		k := key{c.symbol, c.frame == frame-1}
		if c.frame != frame && c.frame != everywhere && !k.old {
			continue
		}
		try(x.byUse[k])
		if c.symbol.Kind == logic.ActionName && len(c.held) > 0 { // a whole step says of every action whether it is done
			try(x.byUse[key{symbol: exactSymbol}])
		}
		if s.shape == nil && (len(c.held) > 0 || c.definition != nil && slices.Contains(s.tracked, c.symbol)) {
			try(x.byTruth[k])
		}
	}
}

// take assumes a fact from now on. The solution needs it only while it might be broken.
func (s *solver) take(in *layer, f *fact) {
	at := occurrence{f, in.frame}
	if l, known := s.taken[at]; known {
		s.need(l)
		return
	}
	s.later(0, func() {
		if _, known := s.taken[at]; !known {
			s.taken[at] = s.lit(f.formula, in.frame)
			s.premises = append(s.premises, premise{f, in, s.taken[at]})
		}
	})
}

type occurrence struct {
	*fact
	frame int
}

func (s *solver) takeConjunct(whole sat.Lit, f *fact) {
	n := s.node(whole)
	frame := n.frame
	s.need(s.derived(s.path(int32(whole), f.formula), n.generation, func() sat.Lit {
		part := s.lit(f.formula, frame)
		s.clause(byConjunct, whole.Not(), part)
		return part
	}))
}

// distinguish sees to it that a relation is not both true and false of the same values, and that a witness is what it names.
func (s *solver) distinguish(c *cell) {
	if _, names := s.terms[c.symbol]; names && c.names == sat.None {
		s.later(0, func() { s.naming(c.symbol) })
	} else if names {
		s.need(c.names)
	}
	if c.definition != nil {
		return
	}
	for _, held := range c.held {
		for _, denied := range c.denied {
			s.need(s.derived(s.path(int32(held), s.node(denied).expr), 0, func() sat.Lit {
				same := s.node(denied).a // of a whole step
				if c.symbol != exactSymbol {
					same = s.lit(logic.AllEqual(s.node(held).args, s.node(denied).args), 0)
				}
				s.clause(byTheory, held.Not(), denied.Not(), same.Not())
				return same.Not()
			}))
		}
	}
}
