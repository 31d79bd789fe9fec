package monitor

import (
	"math/big"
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
	if v.den != 1 {
		r := v.Rat()
		whole, rest := new(big.Int).DivMod(r.Num(), r.Denom(), new(big.Int))
		seconds, nanoseconds = whole.Int64(), rest.Div(rest.Mul(rest, big.NewInt(int64(time.Second))), r.Denom()).Int64()
	}
	return time.Unix(seconds, nanoseconds).UTC().AppendFormat(text, time.RFC3339Nano)
}
