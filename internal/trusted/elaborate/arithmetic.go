package elaborate

import (
	"math/big"
	"slices"
	"strings"

	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// A termReader elaborates arithmetic, of numbers and of dates.
type termReader struct{ *reader }

// MaxExponent bounds the n of x ^ n, which is a product of n factors.
const MaxExponent = 1000

func number(e *syntax.Expr) *big.Rat {
	if len(e.Text) > MaxDigits {
		fail(e.Span, "this number has more than the limit of %d digits", MaxDigits)
	}
	whole, fraction, _ := strings.Cut(e.Text, ".")
	numerator, _ := new(big.Int).SetString(whole+fraction, 10)
	return new(big.Rat).SetFrac(numerator, new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(len(fraction))), nil))
}

// arithmetic reads -4 and 1/3 as numbers, which is how numbers are printed.
func arithmetic(e *syntax.Expr, op logic.Op, args []*logic.Expr) *logic.Expr {
	if !slices.ContainsFunc(args, func(arg *logic.Expr) bool { return arg.Op() != logic.OpNumber }) {
		switch {
		case op == logic.OpNegate:
			return logic.Number(new(big.Rat).Neg(args[0].Number()))
		case op == logic.OpDivide && args[1].Number().Sign() != 0:
			if fraction := new(big.Rat).Quo(args[0].Number(), args[1].Number()); !fraction.IsInt() {
				return logic.Number(fraction)
			}
		}
	}
	return apply(e, op, args...)
}

// power returns x ^ n.
func power(e *syntax.Expr, x, exponent *logic.Expr) *logic.Expr {
	core, err := logic.Translate(exponent)
	check(e.Args[1].Span, err)
	n, ok := core.SmallInt(-MaxExponent, MaxExponent)
	if !ok {
		fail(e.Args[1].Span, "an exponent is a whole number up to %d, written out or given by a const", MaxExponent)
	}
	if base, _ := logic.Translate(x); base != nil && base.Op() == logic.OpNumber && n >= 0 && len(base.Head().Text)*n <= MaxDigits {
		raised := func(part *big.Int) *big.Int { return new(big.Int).Exp(part, big.NewInt(int64(n)), nil) }
		return form(e, "^", nil, logic.Number(new(big.Rat).SetFrac(raised(base.Number().Num()), raised(base.Number().Denom()))), x, exponent)
	}
	var product func(n int) *logic.Expr
	product = func(n int) *logic.Expr {
		switch {
		case n < 0:
			return apply(e, logic.OpDivide, logic.Integer(1), product(-n))
		case n == 0:
			return logic.Integer(1)
		case n == 1:
			return x
		}
		return apply(e, logic.OpMul, product(n-n/2), product(n/2))
	}
	return form(e, "^", nil, product(n), x, exponent)
}

// function elaborates round, floor, ceil, abs, min or max, or returns nil.
func (r termReader) function(e *syntax.Expr) *logic.Expr {
	negated := func(x *logic.Expr) *logic.Expr { return arithmetic(e, logic.OpNegate, []*logic.Expr{x}) }
	operand := func() *logic.Expr {
		wantArgs(e, 1, e.Text+"(x)")
		return r.ofSort(e.Args[0], logic.Real)
	}
	switch e.Text {
	case "round":
		wantArgs(e, 2, "round(x, digits)")
		return apply(e, logic.OpRound, r.ofSort(e.Args[0], logic.Real), r.ofSort(e.Args[1], logic.Int))
	case "floor":
		return apply(e, logic.OpFloor, operand())
	case "ceil":
		x := operand()
		return form(e, e.Text, nil, negated(apply(e, logic.OpFloor, negated(x))), x)
	case "abs":
		x := operand()
		return form(e, e.Text, nil, apply(e, logic.OpIte, apply(e, logic.OpLess, x, logic.Integer(0)), negated(x), x), x)
	case "sum":
		if !r.open {
			fail(e.Span, "a sum needs its term and its step; write sum(x for pay(?x))")
		}
	case "min", "max":
		return r.extreme(e)
	}
	return nil
}

// extreme elaborates min or max of two or more numbers, or of dates.
func (r termReader) extreme(e *syntax.Expr) *logic.Expr {
	if len(e.Args) < 2 {
		fail(e.Span, "write %s(x, y) for two values, or %[1]s(x for pay(?x)) for those of a history", e.Text)
	}
	first, second := r.both(e.Args[0], e.Args[1], logic.Real)
	if first.Sort() != logic.Date {
		wantSort(e.Args[0], first, logic.Real)
	}
	operands, result := []*logic.Expr{first}, untyped(first)
	for i, arg := range e.Args[1:] {
		if i > 0 {
			second = r.value(arg, widen(first.Sort()))
		}
		wantAlike(arg, first, second)
		refuseBareDays(e, result, second)
		operands, result = append(operands, second), withinLimits(e, logic.Extreme(logic.Aggregate(e.Text), result, untyped(second)))
	}
	written := writtenSortOf(first)
	if written.Numeric() {
		written = result.Sort()
	}
	return form(e, e.Text, written, result, operands...)
}
