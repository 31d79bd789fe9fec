package calendar

import (
	"math/big"
	"strings"
	"time"
)

// FormatDay writes a day as 2027-03-31.
func FormatDay(day int64) string { return civil(day).Format(time.DateOnly) }

// Time returns an instant with the offset that the calendar's clocks then have.
func (c *Calendar) Time(seconds, nanoseconds int64) time.Time {
	at := time.Unix(seconds, nanoseconds).In(c.zone)
	if _, offset := at.Zone(); int64(offset) != c.Offset(at.Unix()) {
		return at.In(time.FixedZone("", int(c.Offset(at.Unix()))))
	}
	return at
}

// AppendInstant writes an instant for people, as 2027-03-31 14:30. It adds
// seconds if there are any, and the offset if the clocks show that time twice.
func (c *Calendar) AppendInstant(text []byte, seconds, nanoseconds int64) []byte {
	at, layout := c.Time(seconds, nanoseconds), "2006-01-02 15:04"
	if at.Second() != 0 || at.Nanosecond() != 0 {
		layout += ":05.999999999"
	}
	offset := c.Offset(seconds)
	for _, other := range [...]int64{c.Offset(seconds - Day), c.Offset(seconds + Day)} {
		if other != offset && c.Offset(seconds+offset-other) == other {
			return at.AppendFormat(text, layout+"Z07:00")
		}
	}
	return at.AppendFormat(text, layout)
}

// FormatInstant is [Calendar.AppendInstant] for any number. One that is no date is written as seconds.
func (c *Calendar) FormatInstant(instant *big.Rat) string {
	seconds, rest := new(big.Int).DivMod(instant.Num(), instant.Denom(), new(big.Int))
	if seconds.CmpAbs(big.NewInt(Limit)) > 0 {
		return strings.TrimSuffix(instant.String(), "/1") + " seconds"
	}
	rest.Div(rest.Mul(rest, big.NewInt(1e9)), instant.Denom())
	return string(c.AppendInstant(nil, seconds.Int64(), rest.Int64()))
}
