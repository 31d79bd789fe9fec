package sequent

import (
	"errors"

	"github.com/clprove/clprove/logic"
)

// truth:
//
//	────────
//	 ⊢ true
func (c *checker) truth(*Line) error {
	if !c.denies(logic.True) {
		return errShape
	}
	return nil
}

// andLeft, and likewise for B:
//
//	─────────────      ─────────────────
//	 A and B ⊢ A        ⟦A and B⟧ ⊢ ⟦A⟧
func (c *checker) andLeft(*Line) error {
	return c.principal(func(f Formula) bool {
		return f.Expr.Op() == logic.OpAnd && (c.follows(f, f.Expr.Arg(0)) || c.follows(f, f.Expr.Arg(1)))
	})
}

// andRight:
//
//	────────────────      ───────────────────────────
//	 A, B ⊢ A and B        ⟦!(A and B)⟧ ⊢ ⟦!A⟧, ⟦!B⟧
func (c *checker) andRight(*Line) error {
	return c.principal(func(f Formula) bool {
		and := f.Expr.Negated(logic.OpAnd)
		return and != nil && c.follows(f, logic.Not(and.Arg(0))) && c.follows(f, logic.Not(and.Arg(1)))
	})
}

// follows reports whether a part of whole is on the right. The part may keep
// the focus or the ranks of the whole, or lose them.
func (c *checker) follows(whole Formula, part *logic.Expr) bool {
	return c.denies(part) || c.excludes(Formula{part, whole.Focused, whole.Ranks})
}

// propagate is identity, weakening and a chain of cuts:
//
//	 S₁  …  Sₙ
//	───────────
//	   Γ ⊢ Δ
//
// Suppose that Γ is true and Δ false. Each premise in turn that has only one
// formula left undecided decides it. That must end in a contradiction.
func (c *checker) propagate(step *Line) error {
	for _, l := range c.conclusion {
		if c.holds[l^1] {
			return nil
		}
	}
premises:
	for _, p := range step.Premises {
		const none = Literal(-1)
		open := none
		for _, l := range c.Lines[p].Literals {
			if !c.holds[l] && l != open {
				if open != none {
					continue premises
				}
				open = l
			}
		}
		if open == none {
			return nil
		}
		c.holds[open^1] = true
		c.derived = append(c.derived, open^1)
	}
	return errors.New("it does not follow from its premises by unit propagation")
}
