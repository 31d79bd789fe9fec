package sequent

import (
	"errors"
	"slices"

	"github.com/clprove/clprove/logic"
)

// modal, where each formula on the left may keep its focus or its ranks:
//
//	      Γ, A ⊢                     Γ, A ⊢
//	──────────────────      ───────────────
//	 [any]Γ, <any>A ⊢          [α]Γ, <α>A ⊢
//
// The step lowers the rank. So a premise with focus may be cited before it is
// proved: that is the induction hypothesis.
func (c *checker) modal(step *Line) error {
	if err := arity(step, 1, 0); err != nil {
		return err
	}
	inSuccessor := c.scratch[:0]
	var label *logic.Expr
	diamonds := 0
	for i, l := range c.conclusion {
		f := c.formula(l)
		α, body, diamond := modality(f.Expr)
		if body == nil || i > 0 && α != label {
			return errShape
		}
		label = α
		if diamond {
			diamonds++
		}
		inSuccessor = append(inSuccessor, c.literal(Formula{Expr: body}))
		if !f.plain() {
			inSuccessor = append(inSuccessor, c.literal(Formula{body, f.Focused, f.Ranks}))
		}
	}
	c.scratch = inSuccessor
	premise := step.Premises[0]
	focused := func(l Literal) bool { return c.formula(l).Focused }
	switch {
	case diamonds != 1:
		return errors.New("it needs exactly one diamond on the left, or box on the right")
	case !c.within(premise, inSuccessor...):
		return errPremise
	case premise >= c.position && !slices.ContainsFunc(c.Lines[premise].Literals, focused):
		return errors.New("it assumes a later step that has no focus, so nothing gets smaller around the cycle")
	case premise >= c.position:
		c.promised[focusLevel] = max(c.promised[focusLevel], premise)
	}
	return nil
}

// focusLevel stands for focus among the levels of rank.
const focusLevel = -1

// modality takes apart [α]body or <α>body. α is nil for any step; body is nil if e is neither.
func modality(e *logic.Expr) (α, body *logic.Expr, diamond bool) {
	diamond = e.Op() == logic.OpNot
	if diamond {
		e = e.Arg(0)
	}
	switch e.Op() {
	case logic.OpNext:
		body = e.Arg(0)
	case logic.OpBox:
		α, body = e.Arg(0), e.Arg(1)
	default:
		return nil, nil, false
	}
	if diamond {
		body = logic.Not(body)
	}
	return α, body, diamond
}

// reach: what every step keeps, every action keeps.
//
//	 A ⊢ [any]A
//	────────────
//	  A ⊢ [α]A
func (c *checker) reach(step *Line) error {
	if err := arity(step, 1, 0); err != nil {
		return err
	}
	return c.principal(func(f Formula) bool {
		box := f.Expr.Negated(logic.OpBox)
		return box != nil && c.asserts(box.Arg(1)) && c.proves(step.Premises[0], box.Args()[1:], logic.Next(box.Arg(1)))
	})
}

// carry, where A reads only constants and the variables of this state. For a
// rigid A, old(A) is A.
//
//	──────────────────
//	 A ⊢ [any]old(A)
func (c *checker) carry(*Line) error {
	return c.principal(func(f Formula) bool {
		old, err := logic.Old(f.Expr)
		return err == nil && c.denies(logic.Next(old))
	})
}
