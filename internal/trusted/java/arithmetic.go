package java

import (
	"math/big"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

var zero, one = integer(0), integer(1)

func integer(n int) *logic.Expr { return logic.Integer(int64(n)) }

func number(n *big.Int) *logic.Expr { return logic.Number(new(big.Rat).SetInt(n)) }

func power(exponent int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(exponent)) }

// constant returns the value of a number, and nil for any other term.
func constant(e *logic.Expr) *big.Int {
	if n := e.Number(); n != nil {
		return n.Num()
	}
	return nil
}

// compute applies an operator of the logic, and works it out on numbers.
func compute(op logic.Op, a, b *logic.Expr) *logic.Expr {
	switch x, y := constant(a), constant(b); {
	case b == zero && (op == logic.OpAdd || op == logic.OpSub), b == one && (op == logic.OpMul || op == logic.OpDiv):
		return a
	case a == zero && op == logic.OpAdd:
		return b
	case x == nil || y == nil || b == zero && (op == logic.OpDiv || op == logic.OpMod):
		return logic.New(op, a, b)
	case op == logic.OpLess:
		return logic.Truth(x.Cmp(y) < 0)
	default:
		work := map[logic.Op]func(x, y *big.Int) *big.Int{logic.OpAdd: x.Add, logic.OpSub: x.Sub, logic.OpMul: x.Mul, logic.OpDiv: x.Div, logic.OpMod: x.Mod}
		return number(work[op](x, y))
	}
}

func plus(a, b *logic.Expr) *logic.Expr   { return compute(logic.OpAdd, a, b) }
func minus(a, b *logic.Expr) *logic.Expr  { return compute(logic.OpSub, a, b) }
func less(a, b *logic.Expr) *logic.Expr   { return compute(logic.OpLess, a, b) }
func atMost(a, b *logic.Expr) *logic.Expr { return logic.Not(less(b, a)) }

// between says that from <= n < to.
func between(from, n, to *logic.Expr) *logic.Expr { return logic.And(atMost(from, n), less(n, to)) }

func negate(a *logic.Expr) *logic.Expr {
	if constant(a) != nil {
		return minus(zero, a)
	}
	return logic.New(logic.OpNegate, a)
}

// scale multiplies, divides or reduces a by a power of two.
func scale(op logic.Op, a *logic.Expr, exponent int) *logic.Expr {
	return compute(op, a, number(power(exponent)))
}

// wrap returns the value of a type that has the same low bits as n.
func wrap(n *logic.Expr, t *typ) *logic.Expr {
	if t.min == nil {
		return n
	}
	return logic.Ite(t.inRange(n), n, plus(scale(logic.OpMod, minus(n, number(t.min)), t.Bits), number(t.min)))
}

// truncated is Java's / or %, which round towards zero where the logic's round down.
func truncated(op logic.Op, a, b *logic.Expr) *logic.Expr {
	return logic.Ite(less(a, zero), negate(compute(op, negate(a), b)), compute(op, a, b))
}

// bitAnd is a & b on numbers of so many bits. With a constant it takes whole runs of bits at once.
func bitAnd(a, b *logic.Expr, bits int) *logic.Expr {
	if constant(a) != nil {
		a, b = b, a
	}
	sum := zero
	switch mask := constant(b); {
	case a == b:
		return a
	case mask == nil:
		for k := range bits - 1 {
			set := func(n *logic.Expr) *logic.Expr {
				return logic.Equal(scale(logic.OpMod, scale(logic.OpDiv, n, k), 1), one)
			}
			sum = plus(sum, logic.Ite(logic.And(set(a), set(b)), number(power(k)), zero))
		}
		return minus(sum, logic.Ite(logic.And(less(a, zero), less(b, zero)), number(power(bits-1)), zero))
	case mask.Sign() < 0:
		return minus(a, bitAnd(a, number(mask.Not(mask)), bits))
	default:
		for low, k := 0, 0; k < mask.BitLen(); k++ {
			if mask.Bit(k) == 0 {
				low = k + 1
			} else if mask.Bit(k+1) == 0 {
				sum = plus(sum, scale(logic.OpMul, scale(logic.OpMod, scale(logic.OpDiv, a, low), k+1-low), low))
			}
		}
		return sum
	}
}

// shift moves the bits of a. Only the low bits of the distance count.
func shift(op string, a, distance *logic.Expr, t *typ) *logic.Expr {
	by, operand := logic.OpDiv, a
	if op == "<<" {
		by = logic.OpMul
	} else if op == ">>>" {
		operand = logic.Ite(less(a, zero), plus(a, number(power(t.Bits))), a)
	}
	shifted := a
	for k := 1; k < t.Bits; k++ {
		shifted = logic.Ite(logic.Equal(compute(logic.OpMod, distance, integer(t.Bits)), integer(k)), scale(by, operand, k), shifted)
	}
	if op == "<<" {
		return wrap(shifted, t)
	}
	return shifted
}

// promote returns the type in which an operator works on numbers of two types.
func promote(a, b *typ) *typ {
	switch {
	case a.min == nil || b.min == nil:
		return bigintType
	case a == longType || b == longType:
		return longType
	}
	return intType
}

// fit makes the exact result of an operator a value of its type.
func (t *translator) fit(n *logic.Expr, to *typ, at syntax.Span) value {
	switch {
	case t.integers == Checked:
		t.check(spec.NoOverflow, to.inRange(n), at)
	case t.integers == Wrap, t.wraps && t.Integers != Math:
		n = wrap(n, to)
	}
	return value{term: n, typ: to}
}

// bits returns a number as the machine would hold it.
func (t *translator) bits(n value, as *typ, at syntax.Span) *logic.Expr {
	if as.min == nil {
		refuse(at, "an operator on bits needs an int or a long; cast this")
	}
	if t.integers == Math && (t.Integers == Math || n.term.Op() != logic.OpRef && n.term.Op() != logic.OpOld) {
		return wrap(n.term, as)
	}
	return n.term
}

func (t *translator) arithmetic(op string, a, b value, at syntax.Span) value {
	if !a.typ.numeric() || !b.typ.numeric() {
		refuse(at, "`%s` cannot take %s and %s", op, a.typ.Name, b.typ.Name)
	}
	x, y, as := a.term, b.term, promote(a.typ, b.typ)
	switch op {
	case "<":
		return truth(less(x, y))
	case "<=":
		return truth(atMost(x, y))
	case ">":
		return truth(less(y, x))
	case ">=":
		return truth(atMost(y, x))
	case "+":
		return t.fit(plus(x, y), as, at)
	case "-":
		return t.fit(minus(x, y), as, at)
	case "*":
		return t.fit(compute(logic.OpMul, x, y), as, at)
	case "/", "%":
		t.fault(arithmeticException, logic.Not(logic.Equal(y, zero)), at)
		if op == "%" {
			return value{term: truncated(logic.OpMod, x, y), typ: as}
		} else if constant(y) != nil && y != integer(-1) {
			return value{term: truncated(logic.OpDiv, x, y), typ: as}
		}
		return t.fit(truncated(logic.OpDiv, x, y), as, at)
	case "<<", ">>", ">>>":
		as = promote(a.typ, a.typ)
		return value{term: shift(op, t.bits(a, as, at), y, as), typ: as}
	}
	x, y = t.bits(a, as, at), t.bits(b, as, at)
	both := bitAnd(x, y, as.Bits)
	switch op {
	case "|":
		both = minus(plus(x, y), both)
	case "^":
		both = minus(plus(x, y), scale(logic.OpMul, both, 1))
	}
	return value{term: both, typ: as}
}
