package search

import (
	"context"
	"slices"

	"github.com/clprove/clprove/internal/base/await"
	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/internal/trusted/bailout"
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
	draft   *Draft // where its proof stays, or nil if that needs room of its own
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
	timer     timer // for speculation, or for a budget
	turn      timer // for the other search on the same goal
	incidental
	copying

	held     [][]sat.Lit // by depth: the modalities of the state on the path, and then the demand on its successor
	siblings []sat.Lit   // diamonds whose bodies the next new state makes true too, if it can
	noExtras extras

	rows        []int32
	scratch     [3][]sat.Lit
	assumptions []sat.Lit
}

// A timer interrupts the search between two states, once it has done so much work.
type timer struct {
	at   int
	fire func()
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
		if counterpart := s.nodes[l].counterpart; counterpart != sat.None {
			demand[i] = counterpart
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
	st, _ = await.Result(context.Background(), func() (found *state, _ error) {
		found, f = s.attempt(demand, ending)
		return found, nil
	})
	return st, f
}

// attempt tries one solution of the demand after another, learning from each that fails.
func (s *search) attempt(demand []sat.Lit, ending bool) (*state, *failure) {
	extra := &s.noExtras
	if s.data != nil {
		extra = &extras{}
	}
	preferred := s.preferred()
	for {
		s.walk.preferred = preferred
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
		preferred = preferred[:len(preferred)/2] // they may be why it failed
	}
}

// solve finds what one state needs for the demand, and leaves it in the walk.
func (s *search) solve(demand []sat.Lit, extra *extras, ending bool) *failure {
	if s.timer.fire != nil && s.work() > s.timer.at {
		s.timer.fire()
	}
	s.assumptions = append(s.assumptions[:0], demand...)
	if ending {
		s.assumptions = append(s.assumptions, s.ending)
	}
	switched := s.segment.switched
	if switched != 0 {
		s.assumptions = append(s.assumptions, switched)
	}
	core := s.satisfy(demand, extra)
	if core == 0 {
		return nil
	}
	return &failure{core, switched != 0 && slices.Contains(s.solver.Log.Lits(core), switched.Not())}
}

// satisfy solves under the assumptions. It returns a clause against them, or 0 if the walk holds a state for the demand.
func (s *search) satisfy(demand []sat.Lit, extra *extras) sat.ID {
	s.solves++
	if s.turn.fire != nil && s.work() > s.turn.at {
		s.turn.fire()
	}
	for {
		s.walk.begin(demand, s.laws, extra)
		solved, core, err := s.solver.Solve(s.ctx, s.assumptions, &s.walk)
		s.checkpoint()
		switch {
		case err != nil:
			bailout.With(err)
		case !solved:
			return core
		case s.walk.loop != 0:
			s.solver.Add(s.walk.loop)
			continue
		}
		clashes := s.clashes(s.walk.needed)
		if clashes == nil {
			return 0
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
		bailout.With(err)
	}
}
