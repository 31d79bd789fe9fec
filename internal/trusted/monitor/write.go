package monitor

import (
	"bytes"
	"strconv"
	"time"

	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/logic"
)

// Plain writes a value of the given sort without quotes: a number as a decimal if it has one, and else as a fraction.
func (v Value) Plain(sort *logic.Sort) string {
	switch {
	case sort == logic.Bool:
		return strconv.FormatBool(v.num != 0)
	case sort == logic.Date || sort == logic.Time:
		return v.Shown(sort, calendar.UTC)
	case !sort.Numeric():
		return v.text
	case v.den == 1:
		return strconv.FormatInt(v.num, 10)
	}
	// Most fractions are sums of money, which need no big arithmetic.
	for scale, digits := int64(10), 1; v.den != 0 && digits <= smallDigits; scale, digits = scale*10, digits+1 {
		if scale%v.den == 0 {
			size := max(v.num, -v.num)
			text := strconv.FormatInt(size/v.den, 10) + "." + strconv.FormatInt(scale+size%v.den*(scale/v.den), 10)[1:]
			if v.num < 0 {
				return "-" + text
			}
			return text
		}
	}
	r := v.Rat()
	if digits, exact := r.FloatPrec(); exact {
		return r.FloatString(digits)
	}
	return r.RatString()
}

// smallDigits is how many decimals leave room in an int64 for a leading 1.
const smallDigits = 18

// Written writes a value of the given sort as a contract would. Times are in UTC.
func (v Value) Written(sort *logic.Sort) string { return v.Shown(sort, calendar.UTC) }

// Shown is [Value.Written] with times in a calendar's zone.
func (v Value) Shown(sort *logic.Sort, dates *calendar.Calendar) string {
	return string(v.appendShown(nil, sort, dates))
}

func (v Value) appendShown(text []byte, sort *logic.Sort, dates *calendar.Calendar) []byte {
	switch {
	case sort == logic.Date && v.den == 1 && FirstSecond/calendar.Day < v.num && v.num < LastSecond/calendar.Day:
		return append(text, calendar.FormatDay(v.num)...)
	case sort == logic.Date || sort == logic.Time:
		if seconds, nanoseconds, is := v.Unix(); is && sort == logic.Time {
			return append(text, bytes.Replace(dates.AppendInstant(nil, seconds, nanoseconds), []byte(" "), []byte("T"), 1)...)
		}
		sort = logic.Real
	case sort.Kind == logic.Opaque:
		return appendQuoted(text, v.text)
	case v.den == 1 && sort != logic.Bool:
		return strconv.AppendInt(text, v.num, 10)
	}
	return append(text, v.Plain(sort)...)
}

// The seconds that the years 1 to 9999 span, which is what ISO 8601 can write.
const (
	FirstSecond = -62_135_596_800
	LastSecond  = 253_402_300_799
)

// Unix returns a time to the nanosecond below, if it lies in the years that can be written.
func (v Value) Unix() (seconds, nanoseconds int64, is bool) {
	whole := v.floor()
	if whole.den != 1 || whole.num < FirstSecond || whole.num > LastSecond {
		return 0, 0, false
	}
	if v != whole {
		nanoseconds = v.plus(whole.negated()).times(Integer(int64(time.Second))).floor().num
	}
	return whole.num, nanoseconds, true
}

// String writes an action as a contract would.
func (a Action) String() string { return string(appendCall(nil, a.Name, a.Args)) }

func appendCall(text []byte, name *logic.Symbol, args []Value) []byte {
	text = append(text, name.Name...)
	separator, dates := "(", calendar.Of(name.ShownIn)
	for i, arg := range args {
		text, separator = arg.appendShown(append(text, separator...), name.Params[i].Written(), dates), ", "
	}
	if len(args) > 0 {
		text = append(text, ')')
	}
	return text
}

// appendQuoted is [strconv.AppendQuote], which is slow, with a short cut for plain ASCII.
func appendQuoted(to []byte, text string) []byte {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			return strconv.AppendQuote(to, text)
		}
	}
	return append(append(append(to, '"'), text...), '"')
}

// AppendTime writes a time in ISO 8601, with the offset of a calendar's zone, or as a number if it is out of range.
func (v Value) AppendTime(text []byte, dates *calendar.Calendar) []byte {
	seconds, nanoseconds, is := v.Unix()
	if !is {
		return append(text, v.Plain(logic.Real)...)
	}
	at := dates.Time(seconds, nanoseconds)
	if _, offset := at.Zone(); offset%60 != 0 { // the mean time of some town, which the format cannot write
		at = at.UTC()
	}
	return at.AppendFormat(text, time.RFC3339Nano)
}
