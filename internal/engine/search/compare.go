package search

import (
	"slices"

	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// maxComparisons bounds the pairs of fixpoints that are compared, since their number can grow with each level of nesting.
const maxComparisons = 200

// A comparison learns that one fixpoint implies another because its body implies
// the other's. A formula that is only written in two ways then needs no game.
type comparison struct {
	*search
	left int
}

// refute tries to derive that the formulas cannot all hold, after comparing
// each greatest fixpoint that they assert with each that they deny.
func (c *comparison) refute(formulas ...*logic.Expr) (clause sat.ID, ok bool) {
	var asserted, denied []*logic.Expr
	seen := map[sat.Lit]bool{}
	var collect func(l sat.Lit)
	collect = func(l sat.Lit) {
		n := c.nodes[l]
		switch {
		case seen[l]:
		case n.expr.Op() == logic.OpNu && n.negated:
			denied = append(denied, n.expr)
		case n.expr.Op() == logic.OpNu:
			asserted = append(asserted, n.expr)
		default:
			for _, child := range n.children {
				collect(child)
			}
		}
		seen[l] = true
	}
	for _, e := range formulas {
		collect(c.add(e))
	}
	for _, from := range asserted {
		for _, to := range denied {
			if c.left > 0 && !slices.Contains(asserted, to) {
				c.left--
				z := newVariable()
				if lemma, ok := c.refute(logic.Open(from, z), logic.Not(logic.Open(to, z))); ok {
					c.keeps(from, to, z, lemma)
				}
			}
		}
	}
	return c.contradict(formulas...)
}

// newVariable returns a parameter that stands for the variable of an opened fixpoint.
func newVariable() *logic.Expr { return newParameter("Z") }

func newParameter(name string) *logic.Expr {
	return logic.Ref(&logic.Symbol{Name: name, Kind: logic.Parameter, Sort: logic.Bool})
}

// keeps learns from ⊢ to, with from as the invariant. The lemma takes the body of one to that of the other.
func (s *search) keeps(from, to, z *logic.Expr, lemma sat.ID) {
	kept := core(logic.Open(to, from))
	instance := s.derive(sequent.Instance, these(from, logic.Unfold(from)), these(kept), lemma)
	s.origins[instance].instances = []logic.Substitution{{z.Symbol(): from}}
	unfolded := s.derive(sequent.UnfoldLeft, these(from), these(logic.Unfold(from)))
	step := s.derive(sequent.Propagate, these(from), these(kept), unfolded, instance)
	s.solver.Add(s.with(s.derive(sequent.Invariant, these(from), these(to), step), from, to))
}

// contradict tries to derive, by the plain search, that the formulas cannot all hold.
func (s *search) contradict(formulas ...*logic.Expr) (clause sat.ID, ok bool) {
	demand := make([]sat.Lit, len(formulas))
	for i, e := range formulas {
		demand[i] = s.add(e)
		s.post(demand[i])
	}
	s.cache = cache{} // its states know nothing of the newest lemmas
	if _, f := s.successor(demand); f != nil {
		return s.erase(f.clause), true
	}
	return 0, false
}
