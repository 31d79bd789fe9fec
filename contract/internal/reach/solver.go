package reach

import (
	"context"
	"slices"

	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/logic"
)

// A timed is a wire in one state of a run. An Input or an After belongs to the step that leaves that state.
type timed struct {
	lit Lit
	at  int32
}

// A solver unrolls a cone into SAT, as far as it is asked to.
type solver struct {
	*cone
	ctx   context.Context
	sat   clauses
	yes   sat.Lit
	vars  map[timed]sat.Lit
	fixed map[Lit]bool // the state wires that are constants in state 0

	required []timed
	blind    bool    // Z3 is not asked, so a solution may be none
	wide     bool    // a solution also gives the data atoms of state 0 that bear on what it needs
	needed   []timed // the leaves on which the last solution rests, with the sign that they have in it
}

func (c *cone) solver(ctx context.Context) *solver {
	s := &solver{cone: c, ctx: ctx, vars: map[timed]sat.Lit{}}
	s.yes = s.sat.NewVar()
	s.sat.clause(s.yes)
	return s
}

// resolve follows a wire of a later state back to what gave it its value.
func (s *solver) resolve(t timed) timed {
	for t.at > 0 {
		w := s.wire(t.lit)
		if w.kind != Latch && w.kind != Before {
			break
		}
		t = timed{w.a.Is(!t.lit.Negated()), t.at - 1}
	}
	return t
}

func (s *solver) encode(t timed) sat.Lit {
	key := timed{t.lit.Wire(), t.at}
	m, known := s.vars[key]
	if !known {
		m = s.define(key)
		s.vars[key] = m
	}
	if t.lit.Negated() {
		return m.Not()
	}
	return m
}

func (s *solver) define(t timed) sat.Lit {
	if earlier := s.resolve(t); earlier != t {
		return s.encode(earlier)
	}
	w := s.wire(t.lit)
	value, isFixed := s.fixed[t.lit]
	switch {
	case w.kind == Constant || isFixed && value:
		return s.yes
	case isFixed:
		return s.yes.Not()
	case w.kind != Gate:
		return s.sat.variable()
	}
	a := s.encode(timed{w.a, t.at})
	if a == s.yes.Not() {
		return a
	}
	b := s.encode(timed{w.b, t.at})
	switch {
	case a == s.yes || a == b || b == s.yes.Not():
		return b
	case b == s.yes:
		return a
	case a == b.Not():
		return s.yes.Not()
	}
	gate := s.sat.NewVar()
	s.sat.clause(gate.Not(), a)
	s.sat.clause(gate.Not(), b)
	s.sat.clause(gate, a.Not(), b.Not())
	return gate
}

// require makes the lits hold in a state, for good.
func (s *solver) require(at int, lits ...Lit) {
	for _, l := range lits {
		t := timed{l, int32(at)}
		s.sat.clause(s.encode(t))
		s.required = append(s.required, t)
	}
}

// solve looks for a solution in which the goals hold, with some SAT literals switched on.
func (s *solver) solve(goals []timed, switches ...sat.Lit) (bool, error) {
	assumed := slices.Clone(switches)
	for _, goal := range goals {
		assumed = append(assumed, s.encode(goal))
	}
	for {
		if solved, err := s.sat.satisfiable(s.ctx, assumed...); !solved {
			return false, err
		}
		s.justify(goals)
		impossible, err := s.contradictions()
		if err != nil || len(impossible) == 0 {
			return err == nil, err
		}
		for _, together := range impossible {
			lemma := make([]sat.Lit, len(together))
			for i, t := range together {
				lemma[i] = s.encode(t).Not()
			}
			s.sat.clause(lemma...)
		}
	}
}

// value reads the last solution. A wire that was never encoded has none.
func (s *solver) value(t timed) (value, known bool) {
	m, known := s.vars[timed{t.lit.Wire(), t.at}]
	return known && s.sat.True(m) != t.lit.Negated(), known
}

// justify finds leaves whose values are enough to make the goals and the laws hold.
func (s *solver) justify(goals []timed) {
	s.needed = s.needed[:0]
	seen := map[timed]bool{}
	var visit func(t timed)
	visit = func(t timed) {
		t = s.resolve(t)
		if seen[t] || t.lit == True {
			return
		}
		seen[t] = true
		w := s.wire(t.lit)
		a, b := timed{w.a, t.at}, timed{w.b, t.at}
		switch {
		case w.kind != Gate:
			s.needed = append(s.needed, t)
		case !t.lit.Negated():
			visit(a)
			visit(b)
		default:
			a.lit, b.lit = a.lit.Not(), b.lit.Not()
			byA, _ := s.value(a)
			byB, _ := s.value(b)
			if !byA || byB && !seen[a] && (seen[b] || s.cheaper(b.lit, a.lit)) {
				a = b
			}
			visit(a)
		}
	}
	for _, t := range slices.Concat(goals, s.required) {
		visit(t)
	}
	if s.wide {
		s.widen(visit)
	}
}

// cheaper prefers a reason that needs no Z3, and then one that needs nothing to happen.
func (s *solver) cheaper(l, other Lit) bool {
	cost := func(l Lit) int {
		switch {
		case s.hasData(l):
			return 3
		case s.Kind(l) == Gate:
			return 1
		case l.Negated():
			return 0
		}
		return 2
	}
	return cost(l) < cost(other)
}

// widen adds the atoms of state 0 that share a symbol with a needed atom. They
// may be why that atom can hold, though no gate connects them.
func (s *solver) widen(visit func(timed)) {
	symbols := map[*logic.Symbol]bool{}
	for _, t := range s.needed {
		if s.hasData(t.lit) {
			for _, symbol := range s.wire(t.lit).atom.symbols {
				symbols[symbol] = true
			}
		}
	}
	if len(symbols) == 0 {
		return
	}
	for _, l := range s.state {
		if s.hasData(l) && slices.ContainsFunc(s.wire(l).atom.symbols, func(symbol *logic.Symbol) bool { return symbols[symbol] }) {
			if value, known := s.value(timed{l, 0}); known {
				visit(timed{l.Is(value), 0})
			}
		}
	}
}

// blamed returns the goals that the last failure to solve needed.
func (s *solver) blamed(goals []timed) []timed {
	core := map[sat.Lit]bool{}
	for _, m := range s.sat.Log.Lits(s.sat.core) {
		core[m.Not()] = true
	}
	return slices.DeleteFunc(slices.Clone(goals), func(t timed) bool { return !core[s.encode(t)] })
}

func at(state int, lits ...Lit) []timed {
	all := make([]timed, len(lits))
	for i, l := range lits {
		all[i] = timed{l, int32(state)}
	}
	return all
}

// Satisfy looks for a state and a step, reachable or not, in which the goal and
// the laws hold. It returns the leaves that are enough for that.
func (s *System) Satisfy(ctx context.Context, goal Lit) (leaves []Lit, found bool, err error) {
	if goal == False {
		return nil, false, nil
	}
	solver := s.cone(goal).solver(ctx)
	solver.require(0, solver.stateLaws...)
	solver.require(0, solver.stepLaws...)
	if found, err = solver.solve(at(0, goal)); found {
		for _, t := range solver.needed {
			leaves = append(leaves, t.lit)
		}
	}
	return leaves, found, err
}

// Contradicts reports whether no goal can hold together with the premise, whatever the leaves mean.
func (s *System) Contradicts(ctx context.Context, premise Lit, goals []Lit) (bool, error) {
	solver := (&cone{System: s}).solver(ctx)
	solver.sat.clause(solver.encode(timed{premise, 0}))
	for _, goal := range goals {
		if goal == False {
			continue
		}
		m := solver.encode(timed{goal, 0})
		solver.sat.findUrgent = func() (leaves []sat.Lit) {
			for leaf := range s.Leaves(goal) {
				if m, known := solver.vars[timed{leaf, 0}]; known {
					leaves = append(leaves, m)
				}
			}
			return leaves
		}
		if solved, err := solver.sat.satisfiable(ctx, m); solved || err != nil {
			return false, err
		}
	}
	return true, nil
}
