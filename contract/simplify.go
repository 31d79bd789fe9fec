package contract

import (
	"math/big"

	"github.com/clprove/clprove/logic"
)

// Rewrite rebuilds a core formula or a term, and works out what has become
// constant. Where visit returns an expression, that replaces the part.
func Rewrite(e *logic.Expr, visit func(*logic.Expr) *logic.Expr) *logic.Expr {
	memo := map[*logic.Expr]*logic.Expr{}
	var walk func(e *logic.Expr) *logic.Expr
	walk = func(e *logic.Expr) *logic.Expr {
		result := memo[e]
		if result == nil {
			result = visit(e)
			if result == nil {
				result = fold(e.Map(walk))
			}
			memo[e] = result
		}
		return result
	}
	return walk(e)
}

// Replace is [Rewrite] with by in place of part.
func Replace(e, part, by *logic.Expr) *logic.Expr {
	return Rewrite(e, func(e *logic.Expr) *logic.Expr {
		if e == part {
			return by
		}
		return nil
	})
}

// fold simplifies the outermost operator of e.
func fold(e *logic.Expr) *logic.Expr {
	if e.Op() == logic.OpNot {
		return logic.Not(e.Arg(0))
	}
	if len(e.Args()) != 2 {
		return e
	}
	a, b := e.Arg(0), e.Arg(1)
	switch op := e.Op(); {
	case op == logic.OpAnd && a == b:
		return a
	case op == logic.OpAnd:
		return logic.And(a, b)
	case op == logic.OpEqual && (a == b || a.IsLiteral() && b.IsLiteral()):
		return logic.Truth(a == b)
	case op == logic.OpLess && a == b:
		return logic.Never
	case a.Op() != logic.OpNumber || b.Op() != logic.OpNumber:
	case op == logic.OpLess:
		return logic.Truth(a.Number().Cmp(b.Number()) < 0)
	case op == logic.OpAdd:
		return logic.Number(new(big.Rat).Add(a.Number(), b.Number()))
	case op == logic.OpSub:
		return logic.Number(new(big.Rat).Sub(a.Number(), b.Number()))
	case op == logic.OpDivide && b.Number().Sign() != 0:
		return logic.Number(new(big.Rat).Quo(a.Number(), b.Number()))
	}
	return e
}

// simplest returns true or false for a formula that propositional logic settles, and otherwise tidies it.
func simplest(e *logic.Expr) *logic.Expr {
	switch {
	case !consistent(e):
		return logic.Never
	case !consistent(logic.Not(e)):
		return logic.True
	}
	return Rewrite(e, func(*logic.Expr) *logic.Expr { return nil })
}
