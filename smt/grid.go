package smt

import (
	"math/big"

	"github.com/clprove/clprove/logic"
)

// unit returns 10 to the power of minus the digits of a Round.
func unit(round *logic.Expr) *big.Rat {
	digits := round.Arg(1).Number().Num()
	power := new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), new(big.Int).Abs(digits), nil))
	if digits.Sign() > 0 {
		power.Inv(power)
	}
	return power
}

// round rounds halves away from zero. SMT-LIB's to_int rounds down.
func (c *encoder) round(r reading) string {
	if c.denominators == nil {
		c.denominators, c.hard = map[*logic.Expr]*big.Int{}, true
	}
	step := numeral(unit(r.expr), logic.Real)
	x := apply("/", c.as(logic.Real, r, r.expr.Arg(0)), step)
	whole := apply("ite", apply("<=", "0.0", x), apply("to_int", apply("+", "0.5", x)), apply("-", apply("to_int", apply("-", "0.5", x))))
	return apply("*", step, apply("to_real", whole))
}

// separate tells Z3 that two rounded amounts which differ do so by a whole
// unit. That is always true, but Z3 does not find it, and branches for ever.
func (c *encoder) separate(comparison *logic.Expr, x, y string) {
	if c.denominators == nil || !comparison.Closed() {
		return
	}
	if d := c.commonDenominator(comparison.Args()); d != nil {
		gap := numeral(new(big.Rat).SetFrac(big.NewInt(1), d), logic.Real)
		c.facts = append(c.facts, apply("or", apply("=", x, y), apply("<=", gap, apply("-", x, y)), apply("<=", gap, apply("-", y, x))))
	}
}

// commonDenominator returns a number whose product with each term is always whole, or nil.
func (c *encoder) commonDenominator(terms []*logic.Expr) *big.Int {
	common := big.NewInt(1)
	for _, term := range terms {
		d, known := c.denominators[term]
		if !known {
			d = c.denominator(term)
			c.denominators[term] = d
		}
		if d == nil {
			return nil
		}
		common.Mul(common, new(big.Int).Quo(d, new(big.Int).GCD(nil, nil, common, d)))
	}
	return common
}

func (c *encoder) denominator(e *logic.Expr) *big.Int {
	switch op := e.Op(); {
	case e.Sort() == logic.Int:
		return big.NewInt(1)
	case op == logic.OpNumber:
		return e.Number().Denom()
	case op == logic.OpRound:
		return unit(e).Denom()
	case op == logic.OpAdd, op == logic.OpSub, op == logic.OpNegate:
		return c.commonDenominator(e.Args())
	case op == logic.OpIte:
		return c.commonDenominator(e.Args()[1:])
	case op == logic.OpMul && e.Arg(0).Sort() == logic.Int, op == logic.OpMul && e.Arg(1).Sort() == logic.Int:
		return c.commonDenominator(e.Args())
	}
	return nil
}
