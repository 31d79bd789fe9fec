package oldmonitor

import (
	"math/big"
	"math/bits"
	"time"

	"github.com/clprove/clprove/logic"
)

// Instant returns a time as the value of `now`: seconds since 1970 began in UTC.
func Instant(t time.Time) Value {
	if t.Nanosecond() == 0 {
		return Integer(t.Unix())
	}
	return Integer(t.Unix()).plus(Fraction(int64(t.Nanosecond()), int64(time.Second)))
}

// microseconds returns a time in microseconds, rounded down and kept within the
// years that can be written, and whether that changed nothing.
func (v Value) microseconds() (count int64, exact bool) {
	const perSecond = int64(time.Second / time.Microsecond)
	switch {
	case v.Compare(Integer(FirstSecond)) < 0:
		return FirstSecond * perSecond, false
	case v.Compare(Integer(LastSecond)) > 0:
		return LastSecond * perSecond, false
	case v.den != 0 && perSecond%v.den == 0:
		return v.num * (perSecond / v.den), true
	case v.den != 0 && v.num > 0:
		high, low := bits.Mul64(uint64(v.num), uint64(perSecond))
		quotient, _ := bits.Div64(high, low, uint64(v.den))
		return int64(quotient), false
	}
	return v.floor(perSecond).Int64(), false
}

// floor returns the whole number of parts of 1/parts in v.
func (v Value) floor(parts int64) *big.Int {
	r, scaled := v.Rat(), big.NewInt(parts)
	return scaled.Div(scaled.Mul(scaled, r.Num()), r.Denom())
}

// The seconds that the years 1 to 9999 span, which is what ISO 8601 can write.
const (
	FirstSecond = -62_135_596_800
	LastSecond  = 253_402_300_799
)

// AppendTime writes a time in ISO 8601, in UTC and to the nanosecond, or as a number if it is out of range.
func (v Value) AppendTime(text []byte) []byte {
	if v.Compare(Integer(FirstSecond)) < 0 || v.Compare(Integer(LastSecond)) > 0 {
		return append(text, v.Plain(logic.Real)...)
	}
	seconds, nanoseconds := v.num, int64(0)
	if perSecond := int64(time.Second); v.den > 1 && perSecond%v.den == 0 {
		seconds, nanoseconds = v.num/v.den, v.num%v.den*(perSecond/v.den)
	} else if v.den != 1 {
		whole, rest := new(big.Int).DivMod(v.floor(perSecond), big.NewInt(perSecond), new(big.Int))
		seconds, nanoseconds = whole.Int64(), rest.Int64()
	}
	return time.Unix(seconds, nanoseconds).UTC().AppendFormat(text, time.RFC3339Nano)
}
