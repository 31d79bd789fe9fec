package sequent

import (
	"errors"
	"fmt"

	"github.com/clprove/clprove/logic"
)

// unfoldLeft, where N is nu Z. A(Z):
//
//	──────────
//	 N ⊢ A(N)
func (c *checker) unfoldLeft(*Line) error {
	return c.principal(func(f Formula) bool {
		return f.Expr.Op() == logic.OpNu && c.unfoldsTo(f, f.Expr, logic.Unfold(f.Expr))
	})
}

// unfoldRight, where N is nu Z. A(Z), so that !N is a least fixpoint:
//
//	──────────      ────────────────
//	 A(N) ⊢ N        ⟦!N⟧ ⊢ ⟦!A(N)⟧
func (c *checker) unfoldRight(*Line) error {
	return c.principal(func(f Formula) bool {
		nu := f.Expr.Negated(logic.OpNu)
		if nu == nil {
			return false
		}
		unfolding := logic.Not(logic.Unfold(nu))
		return c.unfoldsTo(f, nu, unfolding) || f.Focused && c.follows(f, unfolding)
	})
}

// invariant, with Args I and nu Z. A(Z):
//
//	    I ⊢ A(I)
//	────────────────
//	 I ⊢ nu Z. A(Z)
func (c *checker) invariant(step *Line) error {
	if err := arity(step, 1, 2); err != nil {
		return err
	}
	invariant, nu := step.Args[0], step.Args[1]
	if nu.Op() != logic.OpNu || !c.asserts(invariant) || !c.denies(nu) {
		return errShape
	}
	kept, err := coreOf(logic.Open(nu, invariant))
	if err != nil || !c.proves(step.Premises[0], step.Args[:1], kept) {
		return errPremise
	}
	return nil
}

// unfounded: a least fixpoint is not true on its own account. The Args are a
// loop: conjunctions that each have a conjunct in it, and disjunctions and
// least fixpoints whose parts are each in it or in Δ.
//
//	───────      ─────────── A is in the loop
//	 A ⊢ Δ        ⟦A⟧ ⊢ ⟦Δ⟧
func (c *checker) unfounded(step *Line) error {
	loop := map[*logic.Expr]bool{}
	for _, e := range step.Args {
		if !isCore(e) {
			return errShape
		}
		loop[e] = true
	}
	return c.principal(func(f Formula) bool {
		covered := func(part *logic.Expr) bool { return loop[part] || c.follows(f, part) }
		fits := loop[f.Expr] && f.Ranks == nil
		for i := 0; fits && i < len(step.Args); i++ {
			e := step.Args[i]
			switch and, nu := e.Negated(logic.OpAnd), e.Negated(logic.OpNu); {
			case and != nil:
				fits = covered(logic.Not(and.Arg(0))) && covered(logic.Not(and.Arg(1)))
			case nu != nil:
				fits = covered(logic.Not(logic.Unfold(nu)))
			default:
				fits = e.Op() == logic.OpAnd && (loop[e.Arg(0)] || loop[e.Arg(1)])
			}
		}
		return fits
	})
}

// unfocus, and likewise for ranks:
//
//	─────────
//	 ⟦A⟧ ⊢ A
func (c *checker) unfocus(*Line) error {
	return c.principal(func(f Formula) bool { return !f.plain() && c.denies(f.Expr) })
}

// erase drops all focus, once no step is still owed its proof:
//
//	 ⟦Γ⟧, Π ⊢ ⟦Δ⟧, Λ
//	─────────────────
//	   Γ, Π ⊢ Δ, Λ
func (c *checker) erase(step *Line) error {
	if err := arity(step, 1, 0); err != nil {
		return err
	}
	for _, owed := range c.promised {
		if owed >= c.position {
			return fmt.Errorf("focus cannot be erased while step %d is assumed and not yet proved", owed+1)
		}
	}
	for _, l := range c.Lines[step.Premises[0]].Literals {
		if plain := c.literal(Formula{Expr: c.Subject(l).Expr}) ^ l%2; !c.holds[plain] {
			return errors.New("it is not its premise without the focus")
		}
	}
	return nil
}
