package logic

import "math/big"

// A CalendarFunction is one of the functions on which all dates and periods
// rest. A day is an Int that counts from 1970-01-01, and an instant is a Real
// of seconds since that day began in UTC. None falls when an argument rises.
type CalendarFunction uint8

// The functions of a calendar.
const (
	DayOf      CalendarFunction = iota // of an instant: its day
	Midnight                           // of a day: its first instant
	MonthOf                            // of a day: how many months lie between January 1970 and its own
	MonthStart                         // of such a month: its first day
	AddMonths                          // of a day and n: the day with its number n months later, or that month's last
	Workdays                           // of a day: how many workdays came before it, from some fixed day
	Workday                            // of such a count: the workday that has so many before it
	Opening                            // of an instant: how many seconds of business hours came before it, from some fixed instant
	OpenFor                            // of such a number: the first instant at which Opening reaches it
	calendarFunctions
)

// Dates is what a calendar says of particular days and instants.
type Dates interface {
	// Compute returns the value of a function. It fails outside the years that the calendar covers.
	Compute(f CalendarFunction, args ...*big.Rat) (*big.Rat, error)
}

// A Calendar has a symbol for each [CalendarFunction], whose values are those of its Dates.
type Calendar struct {
	Dates Dates
	Rolls bool // a duty whose last day is no workday is due on the next one

	symbols [calendarFunctions]*Symbol
}

// NewCalendar returns a calendar with symbols of its own.
func NewCalendar(dates Dates, rolls bool) *Calendar {
	c := &Calendar{Dates: dates, Rolls: rolls}
	declare := func(f CalendarFunction, name string, result *Sort, params ...*Sort) {
		c.symbols[f] = NewParam(name, result).Symbol(Constant)
		c.symbols[f].Calendar, c.symbols[f].Function, c.symbols[f].ShownIn = c, f, c
		for _, sort := range params {
			c.symbols[f].Params = append(c.symbols[f].Params, NewParam("x", sort))
		}
	}
	declare(DayOf, "day_of", Date, Time)
	declare(Midnight, "midnight_of", Time, Date)
	declare(MonthOf, "month_of", Int, Date)
	declare(MonthStart, "first_day_of", Date, Int)
	declare(AddMonths, "add_months", Date, Date, Int)
	declare(Workdays, "workdays_before", Int, Date)
	declare(Workday, "workday_number", Date, Int)
	declare(Opening, "business_seconds_before", Real, Time)
	declare(OpenFor, "business_second_number", Time, Real)
	return c
}

// Symbols returns the symbols of the functions, in their order.
func (c *Calendar) Symbols() []*Symbol { return append([]*Symbol(nil), c.symbols[:]...) }

// Apply returns the term for a function of the calendar.
func (c *Calendar) Apply(f CalendarFunction, args ...*Expr) *Expr { return Ref(c.symbols[f], args...) }
