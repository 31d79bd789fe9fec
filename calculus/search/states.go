package search

import (
	"context"
	"math"
	"slices"

	"github.com/clprove/clprove/internal/sat"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// The path of the search is on the stack, and moves to a new goroutine's after this many states, far below Go's limit.
const statesPerStack = 1 << 13

// A search builds a model depth first, one state at a time. Each function that
// is given a demand, a set of literals, returns a state that makes them true, or
// else why there is none.
type search struct {
	*closure
	ctx     context.Context
	laws    []sat.Lit
	walk    walk
	cache   cache
	segment segment
	data    *data // nil for a goal without data

	unsettled []*state // the states that are not final, oldest first
	low       int      // the least height that the newest open state has led back to
	depth     int
	restarts  restarts
	solves    int
	alarm     alarm
	windfall

	held     [][]sat.Lit // by depth: the modalities of the state on the path, and then the demand on its successor
	siblings []sat.Lit   // diamonds whose bodies the next new state makes true too, if it can
	noExtras extras

	rows        []int32
	scratch     [3][]sat.Lit
	assumptions []sat.Lit
}

// A stop carries the reason for giving up out of the recursion.
type stop struct{ reason error }

// catch, when deferred, turns a stop back into an error.
func catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case stop:
		*err = r.reason
	default:
		panic(r)
	}
}

// An alarm interrupts the search between two states, once it has done so much work.
type alarm struct {
	at   int
	ring func()
}

func newSearch(ctx context.Context) *search {
	s := &search{closure: newClosure(), ctx: ctx}
	s.walk.closure = s.closure
	return s
}

// work is a measure of time that is the same on every machine.
func (s *search) work() int { return s.solver.Work() + stateWork*s.solves }

// successor meets the demand on a state that a step reaches.
func (s *search) successor(demand []sat.Lit) (*state, *failure) {
	if s.anyFocused(demand) {
		if st := s.reuse(demand, finished); st != nil {
			return st, nil
		}
		if f := s.byHypothesis(demand); f != nil {
			return nil, f
		}
		return s.explore(demand)
	}

	// At a breakpoint all that was put off is done, so the model may loop back
	// from here. What is being put off now takes the focus.
	for i, l := range demand {
		if twin := s.nodes[l].twin; twin != sat.None {
			demand[i] = twin
		}
	}
	if st := s.reuse(demand, open); st != nil {
		return st, nil
	}
	outer := s.segment
	s.segment = segment{}
	st, f := s.explore(demand)
	s.segment = outer
	return st, f
}

// reuse returns a known state that meets the demand, or nil.
func (s *search) reuse(demand []sat.Lit, least status) *state {
	st := s.find(demand, least)
	if st != nil && st.status != final {
		s.low = min(s.low, st.height)
	}
	return st
}

func (s *search) find(demand []sat.Lit, least status) *state {
	s.rows = s.rows[:0]
	for _, l := range demand {
		s.rows = append(s.rows, s.nodes[l].posting)
	}
	if st := s.cache.find(s.rows, least); st != nil || !s.anyFocused(demand) {
		return st
	}
	for i, l := range demand { // in a final state, focus makes no difference
		s.rows[i] = s.nodes[s.plain(l)].posting
	}
	return s.cache.find(s.rows, final)
}

// explore builds a new state for the demand.
func (s *search) explore(demand []sat.Lit) (st *state, f *failure) {
	s.depth++
	focused := s.anyFocused(demand)
	if focused {
		s.segment.hypotheses = append(s.segment.hypotheses, &hypothesis{demand: demand, missing: demand[0]})
	}
	if s.depth%statesPerStack == 0 {
		st, f = s.attemptOnNewStack(demand, focused)
	} else {
		st, f = s.attempt(demand, focused)
	}
	if focused {
		s.leave(f)
	}
	s.depth--
	return st, f
}

func (s *search) attemptOnNewStack(demand []sat.Lit, ending bool) (st *state, f *failure) {
	unwound := make(chan any)
	go func() {
		defer func() { unwound <- recover() }()
		st, f = s.attempt(demand, ending)
	}()
	if r := <-unwound; r != nil {
		panic(r)
	}
	return st, f
}

// attempt tries one solution of the demand after another, learning from each that fails.
func (s *search) attempt(demand []sat.Lit, ending bool) (*state, *failure) {
	extra := &s.noExtras
	if s.data != nil {
		extra = &extras{}
	}
	wishes := s.wishes()
	for {
		s.walk.wishes = wishes
		switch f := s.solve(demand, extra, ending); {
		case f != nil && ending && slices.Contains(s.solver.Log.Lits(f.clause), s.ending.Not()):
			// The focus cannot end here. The reason is a smaller demand, and
			// the smaller a hypothesis is, the sooner it closes a cycle.
			ending = false
			if core := s.core(f.clause); len(core) < len(demand) && s.find(core, open) == nil {
				if _, f := s.explore(core); f != nil {
					return nil, f
				}
				if st := s.reuse(demand, finished); st != nil {
					return st, nil
				}
			}
			continue
		case f != nil:
			return nil, f
		}
		if s.data != nil {
			if !s.data.consistent() {
				continue
			}
			if w := s.data.unwitnessed(demand, extra); w != nil {
				if st, f := s.data.introduce(w, demand); st != nil || f != nil {
					return st, f
				}
				continue
			}
			if s.data.extend(extra) {
				continue
			}
		}
		if st := s.branch(); st != nil {
			return st, nil
		}
		wishes = wishes[:len(wishes)/2] // they may be why it failed
	}
}

// wishes returns the bodies of the diamonds that wait beside the one being served.
func (s *search) wishes() (bodies []sat.Lit) {
	for _, d := range s.siblings {
		if n := &s.nodes[d]; n.label() == nil {
			bodies = append(bodies, n.children[0])
		}
	}
	s.siblings = nil
	return bodies
}

// solve finds what one state needs for the demand, and leaves it in the walk.
func (s *search) solve(demand []sat.Lit, extra *extras, ending bool) *failure {
	s.solves++
	if s.alarm.ring != nil && s.work() > s.alarm.at {
		s.alarm.ring()
	}
	s.assumptions = append(s.assumptions[:0], demand...)
	if ending {
		s.assumptions = append(s.assumptions, s.ending)
	}
	switched := s.segment.switched
	if switched != 0 {
		s.assumptions = append(s.assumptions, switched)
	}
	for {
		s.walk.begin(demand, s.laws, extra)
		solved, core, err := s.solver.Solve(s.ctx, s.assumptions, &s.walk)
		s.checkpoint()
		switch {
		case err != nil:
			panic(stop{err})
		case !solved:
			return &failure{core, switched != 0 && slices.Contains(s.solver.Log.Lits(core), switched.Not())}
		case s.walk.loop != 0:
			s.solver.Add(s.walk.loop)
			continue
		}
		clashes := s.clashes(s.walk.needed)
		if clashes == nil {
			return nil
		}
		for _, clause := range clashes {
			s.solver.Add(clause)
		}
	}
}

// clashes derives a clause against each two of the literals that no step or marks can satisfy together.
func (c *closure) clashes(lits []sat.Lit) (clauses []sat.ID) {
	if !c.hasMarks && !c.countsActions {
		return nil
	}
	var asserted, all []sat.Lit
	for _, l := range lits {
		if n := &c.nodes[l]; n.ofStep {
			all = append(all, l)
			if !n.negated && (n.expr.Op() == logic.OpMarkO || countsActions(n.expr)) {
				asserted = append(asserted, l)
			}
		}
	}
	for _, a := range asserted {
		for _, b := range all {
			if n := &c.nodes[b]; (!n.negated || countsActions(c.nodes[a].expr)) && sequent.Clash(c.nodes[a].expr, n.formula()) {
				clauses = append(clauses, c.record(sequent.Actions, []sat.Lit{a.Not(), b.Not()}))
			}
		}
	}
	return clauses
}

// checkpoint gives up if the time is over.
func (s *search) checkpoint() {
	if err := s.ctx.Err(); err != nil {
		panic(stop{err})
	}
}

// branch makes a state of the walk, and finds its successors. If one has no
// model, it learns a lemma that rules this state out, and returns nil.
func (s *search) branch() *state {
	st, boxes, diamonds := s.enter()
	for len(s.held) <= s.depth {
		s.held = append(s.held, nil)
	}
	held := slices.Grow(s.held[s.depth][:0], 2*len(boxes)+len(diamonds)+1)
	s.held[s.depth] = append(append(held, boxes...), diamonds...)
	boxes, diamonds, room := held[:len(boxes)], s.held[s.depth][len(boxes):], s.held[s.depth][len(boxes)+len(diamonds):]
	s.inTurn(st, diamonds)
	outerLow := s.low
	s.low = math.MaxInt
	for i, d := range diamonds {
		if s.restarts.sharing {
			s.siblings = diamonds[i+1:]
		}
		next, f := s.successor(s.demandOf(d, boxes, room))
		s.siblings = nil
		if f != nil {
			s.cache.retract(st)
			s.learn(s.modalLemma(f, d, boxes), f.tentative)
			break
		}
		if !slices.Contains(st.next, next) {
			st.next = append(st.next, next)
		}
		if next.status != final {
			next.parents = append(next.parents, st)
		}
	}
	if st.status == open {
		s.cache.promote(st)
	}
	if s.low >= st.height { // nothing since st leads back to an older state
		for _, newer := range s.unsettled[st.height:] {
			if newer.status == finished {
				s.cache.promote(newer)
				s.restarts.finals++
			}
		}
		s.unsettled, s.low = s.unsettled[:st.height], math.MaxInt
	}
	s.low = min(s.low, outerLow)
	if st.status == retracted {
		return nil
	}
	return st
}

// enter puts the state that the walk describes in the cache, and returns its modalities, which are good until the next.
func (s *search) enter() (st *state, boxes, diamonds []sat.Lit) {
	st = &state{height: len(s.unsettled)}
	s.rows, boxes, diamonds = s.rows[:0], s.scratch[0][:0], s.scratch[1][:0]
	atoms := s.scratch[2][:0]
	for _, l := range s.walk.needed {
		if s.walk.outranked(l) {
			continue
		}
		n := &s.nodes[l]
		if n.posting != 0 {
			s.rows = append(s.rows, n.posting)
			if n.focused {
				s.rows = append(s.rows, s.nodes[n.twin].posting)
			}
		}
		switch {
		case n.kind == box:
			boxes = append(boxes, l)
		case n.kind == diamond:
			diamonds = append(diamonds, l)
		case n.kind == atom && (!n.negated || s.data != nil || n.expr.Op() == logic.OpExactly):
			atoms = append(atoms, l)
		}
	}
	s.scratch = [3][]sat.Lit{boxes, diamonds, atoms}
	st.atoms, st.next = slices.Clone(atoms), make([]*state, 0, len(diamonds))
	if s.data != nil {
		s.data.known[st] = s.data.witnessesOf(s.walk.needed)
	}
	s.rows = s.unneededRows(s.rows)
	s.cache.insert(st, s.rows)
	s.unsettled = append(s.unsettled, st)

	// Any successor will do for <any>true.
	if len(diamonds) > 1 && !slices.ContainsFunc(diamonds, func(d sat.Lit) bool { return s.nodes[d].label() != nil }) {
		diamonds = slices.DeleteFunc(diamonds, func(d sat.Lit) bool { return s.nodes[d].children[0] == s.truth })
	}
	return st, boxes, diamonds
}

// demandOf writes, into an empty slice, the demand on the successor that a diamond asks for.
func (s *search) demandOf(d sat.Lit, boxes, demand []sat.Lit) []sat.Lit {
	if body := s.nodes[d].children[0]; body != s.truth {
		demand = append(demand, body)
	}
	label := s.nodes[d].label()
	for _, b := range boxes {
		if n := &s.nodes[b]; n.label() == label && n.children[0] != s.nodes[d].children[0] {
			demand = append(demand, n.children[0])
		}
	}
	if !s.anyFocused(demand) {
		return demand
	}
	s.marked.only(demand)
	return slices.DeleteFunc(demand, func(l sat.Lit) bool {
		n := &s.nodes[l]
		return !n.focused && n.twin != sat.None && s.marked.has(n.twin)
	})
}

// modalLemma derives that the diamond cannot hold with those boxes that its successor failed on.
func (s *search) modalLemma(f *failure, d sat.Lit, boxes []sat.Lit) sat.ID {
	premise := f.clause
	if !f.tentative {
		premise = s.erase(premise)
	}
	s.marked.only(nil)
	for _, l := range s.solver.Log.Lits(premise) {
		s.marked.add(l.Not())
	}
	lemma := s.clause[:0]
	blame := func(modality sat.Lit) bool {
		for _, l := range [2]sat.Lit{modality, s.plain(modality)} {
			if body := s.nodes[l].children[0]; s.marked.has(body) {
				s.marked.stamps[body], lemma = 0, append(lemma, l.Not())
				return true
			}
		}
		return false
	}
	if !blame(d) {
		lemma = append(lemma, s.plain(d).Not())
	}
	for _, b := range boxes {
		if s.nodes[b].label() == s.nodes[d].label() {
			blame(b)
		}
	}
	s.clause = lemma
	return s.record(sequent.Modal, lemma, premise)
}
