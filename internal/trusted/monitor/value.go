package monitor

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
	"strings"
	"time"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/logic"
)

// A Value is an exact number, a truth value, a text or the name of a member.
// Only its sort says which. Equal values of one sort are ==.
type Value struct {
	// A number is num/den in lowest terms. If that does not fit, den is zero and
	// text holds the fraction.
	num, den int64
	text     string
}

// Integer returns a whole number.
func Integer(n int64) Value {
	if n == math.MinInt64 {
		return Number(new(big.Rat).SetInt64(n))
	}
	return Value{num: n, den: 1}
}

// Fraction returns num/den, where den is positive.
func Fraction(num, den int64) Value {
	if den == 1 || num == math.MinInt64 {
		return Integer(num).times(Value{num: 1, den: den})
	}
	common := gcd(max(num, -num), den)
	return Value{num: num / common, den: den / common}
}

// Number returns any rational number.
func Number(r *big.Rat) Value {
	if r.Num().BitLen() < 64 && r.Denom().BitLen() < 64 {
		return Value{num: r.Num().Int64(), den: r.Denom().Int64()}
	}
	return Value{text: r.RatString()}
}

// Truth returns true or false.
func Truth(holds bool) Value {
	if holds {
		return Value{num: 1, den: 1}
	}
	return Value{den: 1}
}

// Text returns a value of an opaque sort, or the member of an enum that has this name.
func Text(text string) Value { return Value{text: text} }

// Instant returns a time as the value of `now`: seconds since 1970 began in UTC.
func Instant(t time.Time) Value {
	return Integer(t.Unix()).plus(Fraction(int64(t.Nanosecond()), int64(time.Second)))
}

// valueOf converts what [model.IsValue] accepts.
func valueOf(e *logic.Expr) Value {
	switch e.Op() {
	case logic.OpNumber:
		return Number(e.Number())
	case logic.OpText:
		return Text(e.Head().Text)
	case logic.OpRef:
		return Text(e.Symbol().Name)
	}
	return Truth(e == logic.True)
}

// Rat returns a number.
func (v Value) Rat() *big.Rat {
	if v.den != 0 {
		return big.NewRat(v.num, v.den)
	}
	r, _ := new(big.Rat).SetString(v.text)
	return r
}

// IsWhole reports whether a number is an integer.
func (v Value) IsWhole() bool { return v.den == 1 || v.den == 0 && !strings.Contains(v.text, "/") }

// Compare orders two numbers.
func (v Value) Compare(w Value) int {
	if v.den == 1 && w.den == 1 {
		return cmp.Compare(v.num, w.num)
	}
	switch {
	case v.den == 0 || w.den == 0:
		return v.Rat().Cmp(w.Rat())
	case v.den == w.den || v.num < 0 != (w.num < 0):
		return cmp.Compare(v.num, w.num)
	case v.num < 0:
		v, w = Value{num: -w.num, den: w.den}, Value{num: -v.num, den: v.den}
	}
	leftHigh, leftLow := bits.Mul64(uint64(v.num), uint64(w.den))
	rightHigh, rightLow := bits.Mul64(uint64(w.num), uint64(v.den))
	return cmp.Or(cmp.Compare(leftHigh, rightHigh), cmp.Compare(leftLow, rightLow))
}

func (v Value) plus(w Value) Value {
	if sum := v.num + w.num; v.den == 1 && w.den == 1 && sum > v.num == (w.num > 0) {
		return Integer(sum)
	}
	if v.den != 0 && w.den != 0 {
		common := gcd(v.den, w.den)
		left, right, den := product(v.num, w.den/common), product(w.num, v.den/common), product(v.den, w.den/common)
		if sum := left + right; left != overflow && right != overflow && den != overflow && sum > left == (right > 0) {
			return Fraction(sum, den)
		}
	}
	return compute(logic.OpAdd, v, w)
}

func (v Value) negated() Value {
	if v.den != 0 {
		return Value{num: -v.num, den: v.den}
	}
	return compute(logic.OpNegate, v, v)
}

// floor returns the greatest integer that is not above a number.
func (v Value) floor() Value {
	if v.den == 0 {
		r := v.Rat()
		return Number(new(big.Rat).SetInt(new(big.Int).Div(r.Num(), r.Denom())))
	}
	if v.num%v.den < 0 {
		return Integer(v.num/v.den - 1)
	}
	return Integer(v.num / v.den)
}

func (v Value) times(w Value) Value {
	if w == Integer(1) {
		return v
	}
	if num, den := product(v.num, w.num), product(v.den, w.den); den > 0 && num != overflow {
		return Fraction(num, den)
	}
	return compute(logic.OpMul, v, w)
}

// compute is the evaluator's own arithmetic, for all that is not common and small.
func compute(op logic.Op, v, w Value) Value {
	result, err := model.Compute(op, logic.Number(v.Rat()), logic.Number(w.Rat()))
	if err != nil {
		bailout.With(err)
	}
	return valueOf(result)
}

// overflow is what product gives for a result that does not fit. No small number has it for a part.
const overflow = math.MinInt64

func product(a, b int64) int64 {
	high, low := bits.Mul64(uint64(max(a, -a)), uint64(max(b, -b)))
	if high != 0 || low > math.MaxInt64 {
		return overflow
	}
	return a * b
}

func gcd(a, b int64) int64 {
	for b > 1 {
		a, b = b, a%b
	}
	if b == 1 {
		return 1
	}
	return a
}
