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
	leaves []*logic.Expr // its largest parts that do not depend on the choice, each negated where it helps the body to be false
}

// offer needs the instances that have been found so far, and a value for each leaf.
func (s *solver) offer(p partial) {
	n, path := *s.node(p.lit), s.path(int32(p.lit), p.terms...)
	if s.narrowing {
		for _, l := range s.reasons[path] {
			s.need(l)
		}
		return
	}
	for _, terms := range s.tried[path] {
		s.instantiateAt(p.lit, terms)
	}
	c, seen := choice{partial: p, body: s.expand(s.opening(n.expr, p.terms), n.frame)}, map[*logic.Expr]bool{}
	var collect func(e *logic.Expr)
	collect = func(e *logic.Expr) {
		if seen[e] {
			return
		}
		switch seen[e] = true; {
		case !s.open(e):
			c.leaves = append(c.leaves, e)
		case e.Op() == logic.OpAnd:
			collect(e.Arg(0))
			collect(e.Arg(1))
		case e.Negated(logic.OpAnd) != nil:
			collect(logic.Not(e.Arg(0).Arg(0)))
			collect(logic.Not(e.Arg(0).Arg(1)))
		}
	}
	collect(c.body)
	for _, e := range c.leaves {
		switch l := s.derived(s.path(int32(p.lit), nil, e), n.generation+1, func() sat.Lit { return s.lit(e, n.frame) }); {
		case l == sat.None:
		case s.sat.True(l):
			s.need(l)
		case s.sat.False(l):
			s.need(l.Not())
		default:
			s.undecided = append(s.undecided, s.cheaper(l.Not(), l))
		}
	}
	s.choices = append(s.choices, c)
}

// noChoiceLeft reports whether the solution makes each such quantifier true. If not, it adds
// an instance that is false, and that would stay so if as many leaves as can be were true.
func (s *solver) noChoiceLeft() bool {
	for _, c := range s.choices {
		if s.chooser == nil {
			s.chooser = s.newSolver()
			s.chooser.choosing = true
		}
		n, path, other := s.node(c.lit), s.path(int32(c.lit), c.terms...), s.chooser
		given, wished, ours := []sat.Lit{other.lit(c.body, n.frame).Not()}, []sat.Lit{}, map[sat.Lit]sat.Lit{}
		for _, e := range c.leaves {
			if l, theirs := s.consequences[s.path(int32(c.lit), nil, e)], other.lit(e, n.frame); s.sat.True(l) {
				given, ours[theirs] = append(given, theirs), l
			} else {
				wished = append(wished, theirs)
			}
		}
		if !other.solve(given...) {
			s.reasons[path] = nil
			for _, l := range slices.DeleteFunc(given[1:], func(l sat.Lit) bool { return !other.blames(l) }) {
				s.reasons[path] = append(s.reasons[path], ours[l])
			}
			continue
		}
		for !other.solve(slices.Concat(given, wished)...) {
			i := slices.IndexFunc(wished, other.blames)
			wished = slices.Delete(wished, i, i+1)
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
