// Package calendar computes the functions of a [logic.Calendar] for a zone, a
// working week and holidays, and writes days and instants for people.
//
// A day counts from 1970-01-01, and an instant is seconds since that day began
// in UTC. Changes of the clocks and countries' holidays are those of the years
// [FirstYear] to [LastYear]. Before and after them the clocks stay as they
// are, and only listed dates are holidays. So each function has a value everywhere.
package calendar

import (
	"errors"
	"math/big"
	"slices"
	"sync"
	"time"

	"github.com/clprove/clprove/logic"
)

// The years for which the rules of zones and countries are followed.
const FirstYear, LastYear = 1970, 2199

// Day is the seconds of a day on which the clocks do not change.
const Day = 86400

// UsualDay is where an example lies if nothing names a date: a Monday.
var UsualDay = Date(2027, time.January, 4)

// Limit bounds the size of every argument, so that no result overflows.
const Limit = 1 << 40

// ErrRange is the error for an argument beyond [Limit].
var ErrRange = errors.New("a date is too far from today for the calendar")

// A Spec describes a calendar. Its zero value is the default one.
type Spec struct {
	Zone          *time.Location // nil is UTC
	Workdays      []time.Weekday // none is Monday to Friday
	Opens, Closes int64          // seconds of the clock since 00:00; if both are 0, the whole day
	Holidays      []int64        // days
	Countries     []string       // codes such as NO and DE-BY
}

// A Calendar never changes, so goroutines may share it. Its methods on int64
// take time logarithmic in the number of its holidays and changes of the clocks.
type Calendar struct {
	zone *time.Location
	clocks
	week
	hours
	tables sync.Map // of the [Table]s that have been asked for
}

// New returns the calendar that a spec describes.
func New(spec Spec) (*Calendar, error) {
	c := &Calendar{zone: spec.Zone}
	if c.zone == nil {
		c.zone = time.UTC
	}
	if c.opens, c.closes = spec.Opens, spec.Closes; c.opens == 0 && c.closes == 0 {
		c.closes = Day
	}
	if c.opens < 0 || c.opens >= c.closes || c.closes > Day {
		return nil, errors.New("business hours must end after they begin, and on the same day")
	}
	holidays := slices.Clone(spec.Holidays)
	for _, code := range spec.Countries {
		days, err := holidaysOf(code)
		if err != nil {
			return nil, err
		}
		holidays = append(holidays, days...)
	}
	c.clocks = clocksOf(c.zone)
	changed := c.daysOfChange()
	for _, day := range changed {
		if c.Midnight(day) == c.Midnight(day+1) { // the zone skipped it
			holidays = append(holidays, day)
		}
	}
	c.week = weekOf(spec.Workdays, holidays)
	c.findOddHours(changed)
	return c, nil
}

// UTC is the default calendar.
var UTC, _ = New(Spec{})

// Of returns the calendar behind the symbols, which is [UTC] if there are none.
func Of(symbols *logic.Calendar) *Calendar {
	if symbols == nil {
		return UTC
	}
	return symbols.Dates.(*Calendar)
}

// Zone returns the calendar's zone.
func (c *Calendar) Zone() *time.Location { return c.zone }

// Whole returns the value of a function at whole arguments. Only AddMonths reads y.
func (c *Calendar) Whole(f logic.CalendarFunction, x, y int64) (int64, error) {
	if min(x, y) < -Limit || max(x, y) > Limit || (f == logic.MonthStart && max(x, -x) > Limit>>8) || max(y, -y) > Limit>>8 {
		return 0, ErrRange
	}
	switch f {
	case logic.DayOf:
		return c.DayOf(x), nil
	case logic.Midnight:
		return c.Midnight(x), nil
	case logic.MonthOf:
		return MonthOf(x), nil
	case logic.MonthStart:
		return MonthStart(x), nil
	case logic.AddMonths:
		return AddMonths(x, y), nil
	case logic.Workdays:
		return c.Workdays(x), nil
	case logic.Workday:
		return c.Workday(x), nil
	case logic.Opening:
		return c.Opening(x), nil
	}
	if max(x, -x)/c.BusinessDay() > Limit>>8 {
		return 0, ErrRange
	}
	return c.OpenFor(x), nil
}

// Compute is [Calendar.Whole] for arguments that may hold a part of a second.
func (c *Calendar) Compute(f logic.CalendarFunction, args ...*big.Rat) (*big.Rat, error) {
	var whole [2]int64
	for i, arg := range args {
		n := new(big.Int).Div(arg.Num(), arg.Denom())
		if !n.IsInt64() {
			return nil, ErrRange
		}
		whole[i] = n.Int64()
	}
	x := whole[0]
	value, err := c.Whole(f, x, whole[1])
	if err != nil {
		return nil, err
	}
	result := new(big.Rat)
	switch {
	case args[0].IsInt():
	case f == logic.Opening && c.Opening(x+1) > value:
		result.Sub(args[0], big.NewRat(x, 1))
	case f == logic.OpenFor:
		value = c.OpenFor(x + 1)
		result.Sub(args[0], big.NewRat(x+1, 1))
	}
	return result.Add(result, big.NewRat(value, 1)), nil
}

// Date returns the day with a date. A month or a number that is too large carries over.
func Date(year int, month time.Month, day int) int64 {
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix() / Day
}

func civil(day int64) time.Time { return time.Unix(day*Day, 0).UTC() }

// MonthOf returns how many months lie between January 1970 and a day's own.
func MonthOf(day int64) int64 {
	year, month, _ := civil(day).Date()
	return (int64(year)-1970)*12 + int64(month) - 1
}

// MonthStart returns the first day of a month.
func MonthStart(month int64) int64 {
	return Date(1970+int(month/12), time.Month(1+month%12), 1)
}

// AddMonths returns the day with the same number n months later, or the last of that month.
func AddMonths(day, n int64) int64 {
	month := MonthOf(day)
	return min(MonthStart(month+n)+day-MonthStart(month), MonthStart(month+n+1)-1)
}

// floor divides by a positive number, and rounds down.
func floor(x, by int64) int64 {
	if x < 0 {
		x -= by - 1
	}
	return x / by
}

// below returns how many of the sorted numbers are less than x.
func below(sorted []int64, x int64) int {
	n, _ := slices.BinarySearch(sorted, x)
	return n
}
