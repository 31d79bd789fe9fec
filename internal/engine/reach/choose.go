package reach

import (
	"slices"

	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/logic"
)

// A quantifier over many truth values, such as "no choice of actions complies", has too
// many instances to list. So a second solver looks for one that the solution makes false.

// A choice is such a quantifier, with values for its other variables.
type choice struct {
	partial
	body   *logic.Expr   // expanded
	leaves []*logic.Expr // the largest parts of the body that do not depend on the choice
}

// offer needs the instances that have been found so far, and a value for each leaf.
func (s *solver) offer(p partial) {
	n, path := s.node(p.lit), s.path(int32(p.lit), p.terms...)
	if s.narrowing {
		for _, l := range s.reasons[path] {
			s.need(l)
		}
		return
	}
	for _, terms := range s.tried[path] {
		s.instantiateAt(p.lit, terms)
	}
	c, frame := choice{partial: p, body: s.expand(s.opening(n.expr, p.terms), n.frame)}, n.frame
	walk(c.body, func(e *logic.Expr) bool {
		if !s.open(e) {
			c.leaves = append(c.leaves, e)
		}
		return s.open(e) && (e.Op() == logic.OpAnd || e.Op() == logic.OpNot)
	})
	for _, e := range c.leaves {
		if at := s.path(int32(p.lit), nil, e); s.leafLits[at] == 0 {
			s.later(n.generation+1, func() { s.leafLits[at] = 1 + s.lit(e, frame) })
		} else if l := s.leafLits[at] - 1; s.sat.True(l) {
			s.need(l)
		} else if s.sat.False(l) {
			s.need(l.Not())
		} else {
			s.undecided = append(s.undecided, s.cheaper(l.Not(), l))
		}
	}
	s.choices = append(s.choices, c)
}

// noChoiceLeft reports whether the solution makes each such quantifier true. If not, it adds an instance that is false.
func (s *solver) noChoiceLeft() bool {
	for _, c := range s.choices {
		if s.chooser == nil {
			s.chooser = s.newSolver()
			s.chooser.choosing = true
		}
		n, path, other := s.node(c.lit), s.path(int32(c.lit), c.terms...), s.chooser
		goals, given := []sat.Lit{other.lit(c.body, n.frame).Not()}, []sat.Lit{}
		for _, e := range c.leaves {
			ours, theirs := s.leafLits[s.path(int32(c.lit), nil, e)]-1, other.lit(e, n.frame)
			if s.sat.False(ours) {
				ours, theirs = ours.Not(), theirs.Not()
			}
			goals, given = append(goals, theirs), append(given, ours)
		}
		if !other.solve(goals...) {
			s.reasons[path] = nil
			for i, l := range given {
				if other.blames(goals[1+i]) {
					s.reasons[path] = append(s.reasons[path], l)
				}
			}
			continue
		}
		terms := slices.Clone(c.terms)
		for i, x := range s.block(n.expr).variables {
			if terms[i] == nil {
				l, known := other.lits[placed{logic.Ref(x), 0}]
				terms[i] = logic.Truth(known && !other.sat.False(l))
			}
		}
		if !slices.ContainsFunc(s.tried[path], func(old []*logic.Expr) bool { return slices.Equal(old, terms) }) {
			s.tried[path] = append(s.tried[path], terms)
			s.instantiateAt(c.lit, terms)
		}
	}
	return len(s.pending) == 0
}
