package sequent

import (
	"slices"

	"github.com/clprove/clprove/logic"
)

// actions closes a sequent of two formulas about the step into this state.
func (c *checker) actions(*Line) error {
	if len(c.conclusion) == 2 {
		a, b := c.formula(c.conclusion[0]).Expr, c.formula(c.conclusion[1]).Expr
		if Clash(a, b) || Clash(b, a) {
			return nil
		}
	}
	return errShape
}

// multiply, with Args A, and where A′ is [logic.Multiplied] of it:
//
//	⊢ A′
//	────
//	⊢ A
func (c *checker) multiply(step *Line) error {
	if arity(step, 1, 1) != nil || !isCore(step.Args[0]) || !c.denies(step.Args[0]) {
		return errShape
	}
	if same, err := logic.Multiplied(step.Args[0]); err != nil || !c.proves(step.Premises[0], nil, same) {
		return errPremise
	}
	return nil
}

// Clash reports whether a, b ⊢ by one of these, for multisets M and N:
//
//	done(M) ⊢ done(N)          N is part of M
//	done({M}) ⊢ done(N)        N is part of M
//	done({M}), done(N) ⊢       N has more actions of some name than M
//	done({M}), done({N}) ⊢     likewise
//	O_a, F_a ⊢
//
// A parameter in {M}, or beside it, might stand for a negation, so only the first admits them.
func Clash(a, b *logic.Expr) bool {
	exact := a.Op() == logic.OpExactly && basic(a.Args())
	switch denied := b.Negated(logic.OpContains); {
	case denied != nil:
		return (a.Op() == logic.OpContains || exact) && !exceeds(denied.Args(), a.Args(), identical)
	case b.Op() == logic.OpContains || b.Op() == logic.OpExactly:
		return exact && basic(b.Args()) && exceeds(b.Args(), a.Args(), sameName)
	}
	return a.Op() == logic.OpMarkO && b.Op() == logic.OpMarkF && a.Arg(0) == b.Arg(0)
}

// basic reports whether none of the actions is a parameter.
func basic(actions []*logic.Expr) bool {
	return !slices.ContainsFunc(actions, func(a *logic.Expr) bool { return a.Symbol().Kind != logic.ActionName })
}

func identical(a, b *logic.Expr) bool { return a == b }
func sameName(a, b *logic.Expr) bool  { return a.Symbol() == b.Symbol() }

// exceeds reports whether n has more actions of some kind than m.
func exceeds(n, m []*logic.Expr, alike func(a, b *logic.Expr) bool) bool {
	unused := slices.Clone(m)
	for _, a := range n {
		i := slices.IndexFunc(unused, func(b *logic.Expr) bool { return alike(a, b) })
		if i < 0 {
			return true
		}
		unused = slices.Delete(unused, i, i+1)
	}
	return false
}
