// Package sat is an incremental SAT solver that learns clauses and logs how.
// Its caller guides its decisions and says when enough is assigned, so that a
// solution costs only as much as the part of the problem that matters to it.
// It is not trusted.
package sat

import (
	"context"
	"errors"
	"slices"
)

// ErrLimit says that a solver has done all the work that it was allowed.
var ErrLimit = errors.New("the search reached its limit")

// A Lit is a variable, if it is even, or its negation.
type Lit int32

// None is no literal.
const None Lit = -1

// Not returns the opposite literal.
func (l Lit) Not() Lit { return l ^ 1 }

func (l Lit) variable() int32 { return int32(l >> 1) }

// A Guide makes the solver's decisions.
type Guide interface {
	// Next returns an unassigned literal to make true, or None if the
	// assignment is a solution. level counts the decisions in force.
	Next(level int) Lit
	// Undo says that all that was assigned above level has been taken back.
	Undo(level int)
}

// A Solver holds a growing set of clauses. The zero Solver holds none.
type Solver struct {
	Log Log
	// Limit, unless it is 0, bounds the solves and conflicts together. Past it Solve gives ErrLimit.
	Limit int

	values  []int8 // by literal: 1 true, -1 false
	watches [][]watch
	spare   []watch // room for the first watches of a literal
	vars    []assignment
	arena   []Lit
	learnts []clauseRef

	trail   []Lit
	levels  []int // where each level starts in the trail
	assumed int   // how many assumptions this solve has
	fixed   int   // the first literal of the trail that has no unit clause
	head    int   // the first literal of the trail not yet propagated

	contradiction ID // the empty clause, if inconsistent
	inconsistent  bool

	analysis
	activity
	archive
	solves, conflicts, nextReduce int
	work, nextPurge               int
	retired                       bool // some literal, since the last purge
}

type assignment struct {
	reason   clauseRef
	level    int32
	position int32 // in the trail
	unit     ID    // at level 0, the clause that is this literal alone
}

// Reset makes s like the zero Solver, but keeps its room. What its log has returned is no longer good.
func (s *Solver) Reset() {
	for l, watches := range s.watches {
		s.watches[l] = watches[:0]
	}
	*s = Solver{
		Log:    Log{s.Log.entries[:0], s.Log.lits[:0], s.Log.premises[:0]},
		values: s.values[:0], watches: s.watches[:0], spare: s.spare, vars: s.vars[:0], arena: s.arena[:0],
		trail: s.trail[:0], levels: s.levels[:0],
		analysis: analysis{
			seen: s.seen[:0], touched: s.touched[:0], clause: s.clause[:0], resolved: s.resolved[:0], premises: s.premises[:0],
		},
	}
}

// NewVar returns the positive literal of a new variable.
func (s *Solver) NewVar() Lit {
	s.values = append(s.values, 0, 0)
	s.watches = slices.Grow(s.watches, 2)[:len(s.values)] // with the empty lists that Reset has left
	s.vars = append(s.vars, assignment{})
	s.seen = append(s.seen, unseen)
	return Lit(len(s.values) - 2)
}

// Grow makes room for n more variables, and for about two short clauses on each.
func (s *Solver) Grow(n int) {
	s.values, s.watches = slices.Grow(s.values, 2*n), slices.Grow(s.watches, 2*n)
	s.vars, s.seen, s.trail = slices.Grow(s.vars, n), slices.Grow(s.seen, n), slices.Grow(s.trail, n)
	s.Log.entries = slices.Grow(s.Log.entries, 2*n)
}

// Work returns how many literals and clauses propagation has looked at.
func (s *Solver) Work() int { return s.work }

// True reports whether l is assigned true.
func (s *Solver) True(l Lit) bool { return s.values[l] > 0 }

// False reports whether l is assigned false.
func (s *Solver) False(l Lit) bool { return s.values[l] < 0 }

// Add adds a clause of the log for good. It takes back the last solution.
func (s *Solver) Add(id ID) {
	s.cancel(0)
	lits := s.clause[:0]
	satisfied := false
	for _, l := range s.Log.Lits(id) {
		mark := seen + uint8(l&1)
		satisfied = satisfied || s.True(l) || s.seen[l.variable()] != unseen && s.seen[l.variable()] != mark
		if s.seen[l.variable()] == unseen {
			s.seen[l.variable()], lits = mark, append(lits, l)
		}
	}
	open := 0
	for i, l := range lits {
		s.seen[l.variable()] = unseen
		if !s.False(l) {
			lits[open], lits[i] = l, lits[open]
			open++
		}
	}
	s.clause = lits
	if satisfied || s.inconsistent {
		return
	}
	switch c := s.store(lits, id, 0); open {
	case 0:
		s.refute(c)
	case 1:
		s.assign(lits[0], c)
	default:
		s.attach(c, open)
	}
}

// refute records that c is false without any assumption.
func (s *Solver) refute(c clauseRef) {
	s.fix()
	s.contradiction, s.inconsistent = s.withoutFixed(c, None), true
}

// withoutFixed derives the clause that is left of c without its false literals: keep, or nothing.
func (s *Solver) withoutFixed(c clauseRef, keep Lit) ID {
	var lits []Lit
	var premises []ID
	for _, l := range s.lits(c) {
		if l == keep {
			lits = append(lits, l)
		} else {
			premises = append(premises, s.vars[l.variable()].unit)
		}
	}
	if premises == nil {
		return s.id(c)
	}
	return s.Log.Record(lits, append(premises, s.id(c))...)
}

func (s *Solver) assign(l Lit, reason clauseRef) {
	s.values[l], s.values[l^1] = 1, -1
	s.vars[l>>1] = assignment{reason, int32(len(s.levels)), int32(len(s.trail)), 0}
	s.trail = append(s.trail, l)
}

// fix derives a unit clause for each literal that level 0 has gained.
func (s *Solver) fix() {
	for _, l := range s.trail[s.fixed:] {
		v := &s.vars[l.variable()]
		v.unit = s.withoutFixed(v.reason, l)
	}
	s.fixed = len(s.trail)
}

func (s *Solver) cancel(level int) {
	if len(s.levels) <= level {
		return
	}
	undone := s.trail[s.levels[level]:]
	for _, l := range undone {
		s.values[l], s.values[l.Not()] = 0, 0
	}
	s.requeue(undone)
	s.trail, s.head, s.levels = s.trail[:s.levels[level]], s.levels[level], s.levels[:level]
}

// Solve looks for a solution in which the assumptions are true, and leaves it
// assigned. If there is none, core is a clause of negated assumptions.
func (s *Solver) Solve(ctx context.Context, assumptions []Lit, guide Guide) (solved bool, core ID, err error) {
	s.cancel(0)
	s.beginSolve()
	s.solves, s.assumed = s.solves+1, len(assumptions)
	for !s.inconsistent {
		if s.Limit > 0 && s.solves+s.conflicts > s.Limit {
			return false, 0, ErrLimit
		}
		conflict := s.propagate()
		switch level := len(s.levels); {
		case conflict != noClause && level == 0:
			s.refute(conflict)
		case conflict != noClause && level == 1:
			return false, s.explain(s.lits(conflict), None, s.id(conflict)), nil
		case conflict != noClause:
			s.learn(conflict)
			if s.restartDue() {
				s.cancel(min(1, len(s.levels)))
			}
			guide.Undo(len(s.levels))
			if s.conflicts%256 == 0 && ctx.Err() != nil {
				return false, 0, ctx.Err()
			}
		case level == 0:
			s.fix()
			s.purgeIfDue()
			// All assumptions share level 1, so that none costs a propagation of its own.
			s.levels = append(s.levels, len(s.trail))
			for _, l := range assumptions {
				if s.False(l) {
					return false, s.explain([]Lit{l}, l.Not()), nil
				} else if !s.True(l) {
					s.assign(l, noClause)
				}
			}
		default:
			s.reduceIfDue()
			decision := s.mostActive()
			if decision == None {
				decision = guide.Next(level)
			}
			if decision == None && s.recall() {
				guide.Undo(0)
				continue
			}
			if decision == None {
				return true, 0, nil
			}
			s.levels = append(s.levels, len(s.trail))
			s.assign(decision, noClause)
		}
	}
	return false, s.contradiction, nil
}
