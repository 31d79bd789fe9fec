package sequent

import (
	"errors"
	"slices"

	"github.com/clprove/clprove/logic"
)

// descent, with Args forall x: Int. A(x) and w, is induction on the integers:
//
//	 Γ, forall x. 0 <= w and x < w => A(x) ⊢ A(w), Δ
//	───────────────────────────────────────────────── w is a witness that does not occur below
//	             Γ ⊢ forall x. A(x), Δ
func (c *checker) descent(step *Line) error {
	if err := arity(step, 1, 2); err != nil {
		return err
	}
	all, w := step.Args[0], step.Args[1]
	if all.Op() != logic.OpForall || all.Head().Sort != logic.Int || !c.denies(all) {
		return errShape
	}
	if !isSymbol(w, logic.Witness, logic.Int) || c.mentions(w.Symbol(), logic.Witnessed) {
		return errors.New("it needs a new witness of sort Int")
	}
	instance, err := coreOf(logic.Open(all, w))
	if err != nil || !c.within(step.Premises[0], append(slices.Clip(c.conclusion), c.literal(Formula{Expr: Below(all, w)}), c.literal(Formula{Expr: instance})^1)...) {
		return errPremise
	}
	return nil
}

// Below returns the hypothesis of [Descent], for a core formula forall x: Int. A(x) and a closed term w.
func Below(all, w *logic.Expr) *logic.Expr {
	smaller := logic.And(logic.Not(logic.New(logic.OpLess, w, logic.Integer(0))), logic.New(logic.OpLess, logic.Bound(0, logic.Int), w))
	return all.With(logic.Implies(smaller, all.Arg(0)))
}
