package sequent

import (
	"errors"
	"slices"

	"github.com/clprove/clprove/logic"
)

// forallLeft, with Args forall x. A(x) and t. The term t must be rigid, since x
// keeps its value beneath a modality.
//
//	────────────────────────
//	 forall x. A(x) ⊢ A(t)
func (c *checker) forallLeft(step *Line) error {
	if err := arity(step, 0, 2); err != nil {
		return err
	}
	all, term := step.Args[0], step.Args[1]
	if all.Op() != logic.OpForall || !c.asserts(all) {
		return errShape
	}
	if !term.Rigid() || !all.Head().Sort.Accepts(term.Sort()) {
		return errors.New("the term must be of the variable's sort, and the same in every state")
	}
	if instance, err := coreOf(logic.Open(all, term)); err != nil || !c.denies(instance) {
		return errShape
	}
	return nil
}

// forallRight, with Args forall x. A(x) and w:
//
//	      Γ ⊢ A(w), Δ
//	───────────────────────── w is a witness that does not occur below
//	 Γ ⊢ forall x. A(x), Δ
func (c *checker) forallRight(step *Line) error {
	if err := arity(step, 1, 2); err != nil {
		return err
	}
	all, w := step.Args[0], step.Args[1]
	if all.Op() != logic.OpForall || !c.denies(all) {
		return errShape
	}
	if !isSymbol(w, logic.Witness, all.Head().Sort) || c.mentions(w.Symbol(), logic.Witnessed) {
		return errors.New("it needs a new witness of the variable's sort")
	}
	instance, err := coreOf(logic.Open(all, w))
	if err != nil || !c.within(step.Premises[0], append(slices.Clip(c.conclusion), c.literal(Formula{Expr: instance})^1)...) {
		return errPremise
	}
	return nil
}

// barcan: a sort has the same values in every state.
//
//	───────────────────────────────────────────
//	 forall x. [any]A(x) ⊢ [any]forall x. A(x)
func (c *checker) barcan(*Line) error {
	return c.principal(func(f Formula) bool {
		all := f.Expr
		return all.Op() == logic.OpForall && all.Arg(0).Op() == logic.OpNext &&
			c.denies(logic.Next(all.With(all.Arg(0).Arg(0))))
	})
}

// isSymbol reports whether e is a bare symbol of this kind and sort.
func isSymbol(e *logic.Expr, kind logic.SymbolKind, sort *logic.Sort) bool {
	bare := e.Op() == logic.OpRef && len(e.Args()) == 0
	return bare && e.Symbol().Kind == kind && e.Sort() == sort && e.Symbol().Value == nil
}

// mentions reports whether the conclusion holds s, which leaves the given trait wherever it occurs.
func (c *checker) mentions(s *logic.Symbol, trait logic.Traits) bool {
	var suspects []*logic.Expr
	for _, l := range c.conclusion {
		if e := c.Subject(l).Expr; e.Has(trait) {
			suspects = append(suspects, e)
		}
	}
	return slices.Contains(logic.Symbols(suspects...), s)
}
