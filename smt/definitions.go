package smt

import (
	"fmt"
	"slices"
	"sort"

	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/logic"
)

// maxShort is the number of steps up to which a table is always given whole.
const maxShort = 16

// dates defines the functions of one calendar in a query. Each is arithmetic
// over the calendar's tables. A long table is given only in the query's window,
// and elsewhere an unknown function stands for it. So the real calendar is one
// of those that Z3 considers, and the only one for arguments in the window.
type dates struct {
	*logic.Calendar
	real    *calendar.Calendar
	c       *encoder
	bodies  map[any]body
	unknown map[unary]string // what stands for a rising function outside the window
	values  map[call]string  // the names of closed applications
	said    map[any]bool     // for what a fact has been given that is needed only once
	recent  []application
}

// A unary is a calendar function of one argument. AddMonths makes one for each number of months.
type unary struct {
	function logic.CalendarFunction
	months   int64
}

// A body is a term over x. It is written out at each use: Z3 never forgets a
// define-fun, and takes longer over every later model.
type body string

func (b body) at(arg string) string { return "(let ((x " + arg + ")) " + string(b) + ")" }

func (c *encoder) calendarOf(symbols *logic.Calendar) *dates {
	i := slices.IndexFunc(c.calendars, func(d *dates) bool { return d.Calendar == symbols })
	if i >= 0 {
		return c.calendars[i]
	}
	d := &dates{symbols, calendar.Of(symbols), c, map[any]body{}, map[unary]string{}, map[call]string{}, map[any]bool{}, nil}
	c.calendars, c.hard = append(c.calendars, d), true
	return d
}

// once writes a body only once, so that all its uses share its unknown functions.
func (d *dates) once(key any, write func() string) body {
	if d.bodies[key] == "" {
		d.bodies[key] = body(write())
	}
	return d.bodies[key]
}

func clamp(least, x, most string) string {
	return fmt.Sprintf("(let ((a %s) (x %s) (b %s)) (ite (< x a) a (ite (< b x) b x)))", least, x, most)
}

func (d *dates) body(f unary) body { return d.once(f, func() string { return d.define(f) }) }

func (d *dates) define(f unary) string {
	at := func(f logic.CalendarFunction, arg string) string { return d.body(unary{function: f}).at(arg) }
	week, same := d.real.Week(), func(value string) string { return value }
	unknown := func() string {
		d.unknown[f] = d.undefined("Int")
		return apply(d.unknown[f], "x")
	}
	if d.c.window.whole && monthly(f.function) {
		return d.gregorian(f)
	}
	switch f.function {
	case logic.Midnight:
		return fmt.Sprintf("(to_real (- (* %d x) %s))", calendar.Day, d.quantity(calendar.Ahead))
	case logic.DayOf: // the latest that it can be, less the days up to that which have not begun
		ahead, terms := d.real.Table(calendar.Ahead, 0), []string{"latest"}
		for back := int64(0); back*calendar.Day < ahead.Most-ahead.Least; back++ {
			terms = append(terms, fmt.Sprintf("(ite (< x %s) 1 0)", at(logic.Midnight, sum("latest", -back))))
		}
		return fmt.Sprintf("(let ((latest (to_int (/ (+ x (to_real %s)) %d.0)))) %s)", integer(ahead.Most), calendar.Day, join("-", "", terms))
	case logic.MonthOf:
		return d.tabled(calendar.MonthNumber, 0, same, unknown)
	case logic.MonthStart:
		return d.tabled(calendar.MonthFirst, 0, same, unknown)
	case logic.AddMonths:
		t := d.real.Table(calendar.MonthsLength, f.months)
		value := d.tabled(calendar.MonthsLength, f.months, func(length string) string { return apply("+", "x", length) }, unknown)
		return clamp(sum("x", t.Least), value, sum("x", t.Most))
	case logic.Workdays:
		steps := []calendar.Step{{}}
		for i, day := range week {
			steps = append(steps, calendar.Step{From: day + 1, Value: int64(i) + 1})
		}
		return d.tabled(calendar.HolidaysToDay, 0, func(holidays string) string {
			return fmt.Sprintf("(- (+ (* %d (div x 7)) %s) %s)", len(week), lookUp(steps).at("(mod x 7)"), holidays)
		}, unknown)
	case logic.Workday:
		var steps []calendar.Step
		for i, day := range week {
			steps = append(steps, calendar.Step{From: int64(i), Value: day})
		}
		weekly := body(fmt.Sprintf("(+ (* 7 (div x %d)) %s)", len(week), lookUp(steps).at(fmt.Sprintf("(mod x %d)", len(week)))))
		return d.tabled(calendar.HolidaysToCount, 0, func(holidays string) string { return weekly.at(apply("+", "x", holidays)) }, unknown)
	}
	before := d.openBefore().at("count")
	opens := apply("+", at(logic.Midnight, "day"), apply("to_real", d.quantity(calendar.Delay).at("count")))
	if f.function == logic.Opening {
		return fmt.Sprintf("(let ((day %s)) (let ((count %s)) %s))", at(logic.DayOf, "x"), at(logic.Workdays, "day"),
			clamp(before, apply("+", before, apply("-", "x", opens)), d.openBefore().at(at(logic.Workdays, "(+ day 1)"))))
	}
	return fmt.Sprintf("(let ((count %s)) (let ((day %s)) (+ %s (- x %s))))", d.openCount(), at(logic.Workday, "count"), opens, before)
}

func monthly(f logic.CalendarFunction) bool {
	return f == logic.MonthOf || f == logic.MonthStart || f == logic.AddMonths
}

// gregorian defines a function of months for all arguments, which Z3 is slower with than with a table.
func (d *dates) gregorian(f unary) string {
	start := func(month string) string { return d.body(unary{function: logic.MonthStart}).at(month) }
	switch f.function {
	case logic.MonthStart: // years are counted from March of the year 0, so that a leap day comes last
		return `(let ((y (div (+ x 23638) 12)) (m (mod (+ x 23638) 12)))
			(+ (* 365 y) (div y 4) (- (div y 100)) (div y 400) (div (+ (* 153 m) 2) 5) (- 719468)))`
	case logic.MonthOf: // 4800 months are 146097 days, and none starts as much as 15 days from its share
		return fmt.Sprintf("(let ((latest (div (* 4800 (+ x 15)) 146097))) (ite (< x %s) (- latest 1) latest))", start("latest"))
	}
	return fmt.Sprintf("(let ((own %s)) (let ((same (+ %s (- x %s))) (last (- %s 1))) (ite (< last same) last same)))",
		d.body(unary{function: logic.MonthOf}).at("x"), start(sum("own", f.months)), start("own"), start(sum("own", f.months+1)))
}

// openBefore takes a workday's count to the business seconds before it.
func (d *dates) openBefore() body {
	return body(fmt.Sprintf("(to_real (+ (* %d x) %s))", d.real.BusinessDay(), d.quantity(calendar.Drift)))
}

// openCount takes business seconds to the count of the workday on which they are reached.
func (d *dates) openCount() body {
	return d.once("count", func() string {
		after := func(drift int64) string {
			return fmt.Sprintf("(- (- 1) (to_int (/ (- (to_real %s) x) %d.0)))", integer(drift), d.real.BusinessDay())
		}
		drift := d.real.Table(calendar.Drift, 0)
		if drift.Least == drift.Most {
			return after(drift.Least)
		}
		return clamp(after(drift.Most), apply(d.undefined("Real"), "x"), after(drift.Least))
	})
}

// quantity is a table, of which only the least and the most are known outside the window.
func (d *dates) quantity(q calendar.Quantity) body {
	return d.once(q, func() string {
		t := d.real.Table(q, 0)
		return d.tabled(q, 0, func(value string) string { return value }, func() string {
			return clamp(integer(t.Least), apply(d.undefined("Int"), "x"), integer(t.Most))
		})
	})
}

// undefined declares a function to Int of which nothing is said.
func (d *dates) undefined(from string) string {
	name := d.c.fresh("u")
	d.c.declarations.WriteString("(declare-fun " + name + " (" + from + ") Int)\n")
	d.c.approximate = true
	return name
}

// tabled writes a term over x: inside, of a table's value, where that is given, and elsewhere outside.
func (d *dates) tabled(q calendar.Quantity, n int64, inside func(value string) string, outside func() string) string {
	steps := d.real.Table(q, n).Steps
	if !q.Monthly() && (len(steps) <= maxShort || d.c.window.whole) {
		return inside(string(lookUp(steps)))
	}
	text := outside()
	for _, days := range d.c.window.days {
		from, to := d.real.Argument(q, days[0])-margin, d.real.Argument(q, days[1])+margin
		upTo := func(x int64) int {
			return max(1, sort.Search(len(steps), func(i int) bool { return steps[i].From > x }))
		}
		text = apply("ite", apply("<=", integer(from), "x", integer(to)), inside(string(lookUp(steps[upTo(from)-1:upTo(to)]))), text)
	}
	return text
}

func lookUp(steps []calendar.Step) body {
	if half := len(steps) / 2; half > 0 {
		return body(fmt.Sprintf("(ite (< x %s) %s %s)", integer(steps[half].From), lookUp(steps[:half]), lookUp(steps[half:])))
	}
	return body(integer(steps[0].Value))
}
