package model

import (
	"math/big"

	"github.com/clprove/clprove/internal/trusted/values"
	"github.com/clprove/clprove/logic"
)

// maxBits bounds a computed number. A few dozen nested squares would fill any memory,
// and the time to write a number and read it back grows with the square of its length.
const maxBits = 1 << 19

// IsValue reports whether e is a Number, a Text, a member of an enum, true, false, or a written sequence or map.
func IsValue(e *logic.Expr) bool {
	return e == logic.True || e == logic.False || e.IsLiteral() || e.Sort().Key != nil && isCompoundValue(e)
}

// Default returns false, 0, the first member of an enum, the empty text or sequence, or a map to such.
// It returns nil for an enum without members.
func Default(sort *logic.Sort) *logic.Expr {
	switch {
	case sort == logic.Bool:
		return logic.False
	case sort.Numeric():
		return logic.Integer(0)
	case sort.Kind == logic.Opaque:
		return logic.Text(sort, "")
	case sort.Kind == logic.Seqs:
		return values.Seq(sort.Element)
	case values.IsSet(sort):
		return values.Set(sort.Key)
	case sort.Kind == logic.Maps && Default(sort.Element) != nil:
		return values.Lambda(sort, func(*logic.Expr) *logic.Expr { return Default(sort.Element) })
	case len(sort.Members) > 0:
		return logic.Ref(sort.Members[0])
	}
	return nil
}

// Undefined is the error for what has no value, or none that can be found.
type Undefined struct{ Reason string }

func (u *Undefined) Error() string { return u.Reason }

// A value is what a term or a condition comes to. A number that was computed
// has no expression until one is asked for, since making one is slow.
type value struct {
	written *logic.Expr
	number  *big.Rat
}

func valueOf(e *logic.Expr) value { return value{e, e.Number()} }

func truth(holds bool) value {
	if holds {
		return value{written: logic.True}
	}
	return value{written: logic.False}
}

func (v value) isTrue() bool { return v.written == logic.True }

func (v value) expr() *logic.Expr {
	if v.written == nil {
		return logic.Number(v.number)
	}
	return v.written
}

// Compute applies an arithmetic operator, or Less, to two Numbers. Negate and Floor ignore y.
func Compute(op logic.Op, x, y *logic.Expr) (*logic.Expr, error) {
	v, err := compute(op, x.Number(), y.Number())
	if err != nil {
		return nil, err
	}
	return v.expr(), nil
}

func compute(op logic.Op, x, y *big.Rat) (value, error) {
	if op == logic.OpLess {
		return truth(compare(x, y) < 0), nil
	}
	if y.Sign() == 0 && (op == logic.OpDivide || op == logic.OpDiv || op == logic.OpMod) {
		return value{}, &Undefined{"a divisor is zero"}
	}
	z := new(big.Rat)
	switch whole := x.IsInt() && y.IsInt(); { // z.Num() is a part of z, and whole numbers are far faster
	case op == logic.OpAdd && whole:
		z.Num().Add(x.Num(), y.Num())
	case op == logic.OpAdd:
		z.Add(x, y)
	case op == logic.OpSub && whole:
		z.Num().Sub(x.Num(), y.Num())
	case op == logic.OpSub:
		z.Sub(x, y)
	case op == logic.OpMul:
		z.Mul(x, y)
	case op == logic.OpDivide:
		z.Quo(x, y)
	case op == logic.OpDiv: // Euclidean, as in SMT-LIB
		z.Num().Div(x.Num(), y.Num())
	case op == logic.OpMod:
		z.Num().Mod(x.Num(), y.Num())
	case op == logic.OpNegate:
		z.Neg(x)
	case op == logic.OpFloor:
		z.Num().Div(x.Num(), x.Denom())
	case op == logic.OpRound:
		z = round(x, y.Num())
	}
	if z.Num().BitLen() > maxBits || !z.IsInt() && z.Denom().BitLen() > maxBits {
		return value{}, &Undefined{"a number has more than the limit of 150,000 digits"}
	}
	return value{number: z}, nil
}

// dated applies a function of the calendar. No model has a say in its value.
func dated(function *logic.Symbol, values []value) (value, error) {
	args := make([]*big.Rat, len(values))
	for i, v := range values {
		if args[i] = v.number; v.number == nil {
			return value{}, errUnguarded
		}
	}
	number, err := function.Calendar.Dates.Compute(function.Function, args...)
	if err != nil {
		return value{}, &Undefined{err.Error()}
	}
	return value{number: number}, nil
}

// compare is Cmp, without its allocations where both numbers are whole.
func compare(x, y *big.Rat) int {
	if x.IsInt() && y.IsInt() {
		return x.Num().Cmp(y.Num())
	}
	return x.Cmp(y)
}

// round rounds x to so many digits after the point, and halves away from zero.
func round(x *big.Rat, digits *big.Int) *big.Rat {
	scale := new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), new(big.Int).Abs(digits), nil))
	if digits.Sign() < 0 {
		scale.Inv(scale)
	}
	z := new(big.Rat).Mul(x, scale)
	z.Add(z, big.NewRat(int64(x.Sign()), 2))
	z.SetInt(new(big.Int).Quo(z.Num(), z.Denom())) // Quo cuts toward zero
	return z.Quo(z, scale)
}
