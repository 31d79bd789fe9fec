package smt

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/logic"
)

// The definitions in definitions.go leave much open outside the window. This
// file tells Z3 more of each application. All of it is true of the real calendar.

const (
	maxRelated = 32      // how many earlier applications a new one is compared with
	maxLinear  = 256     // the size of a term that is searched for numbers to add up
	maxSpanned = 100_000 // the most months or workdays whose length in days is worked out
)

// A call is a calendar function at the text of a closed term.
type call struct {
	unary
	arg string
}

// An application is a call, and a short text for it.
type application struct {
	call
	value string
}

// dated writes an application of a calendar function.
func (c *encoder) dated(r reading) string {
	e, d := r.expr, c.calendarOf(r.expr.Symbol().Calendar)
	f := unary{function: e.Symbol().Function}
	if f.function == logic.AddMonths {
		base, n, small := stepsFrom(e.Arg(1))
		if f.months = n; base != nil || !small {
			return c.read(reading{d.addMonths(e.Arg(0), e.Arg(1)), r.frame})
		}
	}
	arg := c.arguments(r)[0]
	if base, value := linear(e); base == nil {
		_, number := linear(e.Arg(0))
		d.notice(f.function, number)
		d.assert("=", d.relate(call{f, arg}), numeral(value, e.Sort()))
		return numeral(value, e.Sort())
	}
	least, most := d.span(e)
	if e.Closed() {
		text := d.apply(call{f, arg})
		if least != nil {
			d.assert("<=", c.as(e.Sort(), r, least), text, c.as(e.Sort(), r, most))
		}
		return text
	}
	text := d.body(f).at(arg)
	if d.rises(f); least != nil {
		return clamp(c.as(e.Sort(), r, least), text, c.as(e.Sort(), r, most))
	}
	return text
}

// ofInstants restates a comparison of a closed number with the day of a bound variable as one with
// midnights, or returns nil. Z3 finds no instances for a variable that is rounded.
func ofInstants(comparison *logic.Expr) *logic.Expr {
	for i := range 2 {
		day, other := comparison.Arg(i), comparison.Arg(1-i)
		if day.Closed() || !other.Closed() || day.Sort() != logic.Int || other.Sort() != logic.Int {
			continue
		}
		day, n, small := stepsFrom(day)
		if !small || day.Op() != logic.OpRef || day.Symbol().Calendar == nil || day.Symbol().Function != logic.DayOf {
			continue
		}
		before := func(days int64) *logic.Expr {
			return logic.New(logic.OpLess, day.Arg(0), day.Symbol().Calendar.Apply(logic.Midnight, plus(other, days-n)))
		}
		switch {
		case comparison.Op() == logic.OpEqual:
			return logic.And(logic.Not(before(0)), before(1))
		case i == 0:
			return before(0)
		}
		return logic.Not(before(1))
	}
	return nil
}

// addMonths is AddMonths for a number of months that is not known.
func (d *dates) addMonths(day, n *logic.Expr) *logic.Expr {
	own := d.Apply(logic.MonthOf, day)
	month := logic.New(logic.OpAdd, own, n)
	same := logic.New(logic.OpAdd, d.Apply(logic.MonthStart, month), logic.New(logic.OpSub, day, d.Apply(logic.MonthStart, own)))
	last := plus(d.Apply(logic.MonthStart, plus(month, 1)), -1)
	return logic.Ite(logic.New(logic.OpLess, last, same), last, same)
}

// span returns bounds for a term that counts months, workdays or business
// seconds, a known number of them on from some day or instant. For another it returns nil.
func (d *dates) span(e *logic.Expr) (least, most *logic.Expr) {
	from, offset := linear(e.Arg(0))
	if from == nil || from.Op() != logic.OpRef || from.Symbol().Calendar != d.Calendar {
		return nil, nil
	}
	_, n, small := stepsFrom(e.Arg(0))
	switch start := from.Arg(0); [2]logic.CalendarFunction{e.Symbol().Function, from.Symbol().Function} {
	case [2]logic.CalendarFunction{logic.MonthStart, logic.MonthOf}:
		if small {
			return plus(start, d.real.Table(calendar.MonthsLength, n-1).Least+1), plus(start, d.real.Table(calendar.MonthsLength, n).Most)
		}
	case [2]logic.CalendarFunction{logic.Workday, logic.Workdays}:
		if small {
			shortest, _ := d.real.WorkdaysLength(n)
			_, longest := d.real.WorkdaysLength(n + 1)
			return plus(start, shortest), plus(start, longest-1)
		}
	case [2]logic.CalendarFunction{logic.OpenFor, logic.Opening}:
		if seconds := offset.Num().Int64(); offset.IsInt() && offset.Sign() > 0 && offset.Num().BitLen() < 40 {
			drift := d.real.Table(calendar.Drift, 0)
			workdays := (seconds + drift.Most - drift.Least - 1) / d.real.BusinessDay()
			last := d.Apply(logic.Workday, plus(d.Apply(logic.Workdays, plus(d.Apply(logic.DayOf, start), 1)), workdays))
			return plus(start, seconds), d.Apply(logic.Midnight, plus(last, 1))
		}
	}
	return nil, nil
}

// apply returns a text for a call, and tells Z3 of the calls that define it.
func (d *dates) apply(at call) string {
	if value := d.values[at]; value != "" {
		return value
	}
	value, arg := d.relate(at), at.arg
	d.confine(at)
	switch at.function {
	case logic.MonthOf:
		d.assert("<=", d.of(logic.MonthStart, value), arg, sum(d.of(logic.MonthStart, sum(value, 1)), -1))
	case logic.Opening:
		day := d.of(logic.DayOf, arg)
		d.of(logic.Workdays, day)
		d.of(logic.Workdays, sum(day, 1))
	case logic.OpenFor:
		count := d.c.shorten(d.c.scopes[0], d.openCount().at(arg))
		d.assert("<", d.openBefore().at(count), arg)
		d.assert("<=", arg, d.openBefore().at(sum(count, 1)))
		d.of(logic.Midnight, d.of(logic.Workday, count))
	}
	return value
}

func (d *dates) of(f logic.CalendarFunction, arg string) string {
	return d.apply(call{unary{function: f}, arg})
}

// relate returns a text for a call, and compares it with the latest before it.
func (d *dates) relate(at call) string {
	a := application{at, d.c.shorten(d.c.scopes[0], d.body(at.unary).at(at.arg))}
	d.values[at] = a.value
	ahead := d.real.Table(calendar.Ahead, 0)
	if a.function == logic.DayOf || a.function == logic.Midnight && ahead.Most-ahead.Least < calendar.Day {
		return a.value // its definition says enough
	}
	earlier := slices.Clone(d.recent)
	d.recent = append(d.recent[max(0, len(d.recent)-maxRelated+1):], a)
	for _, b := range earlier {
		d.compare(a, b)
		d.compare(b, a)
	}
	return a.value
}

// slopes are the least and the most by which a function rises when its argument rises by 1; 0 is no most.
var slopes = map[logic.CalendarFunction][2]int64{
	logic.MonthOf: {0, 1}, logic.MonthStart: {28, 31}, logic.AddMonths: {0, 4}, logic.Workdays: {0, 1}, logic.Workday: {1, 0},
	logic.Opening: {0, 1}, logic.OpenFor: {1, 0}, logic.Midnight: {0, 0},
}

func (d *dates) compare(a, b application) {
	switch f, g := a.function, b.function; {
	case a.unary == b.unary:
		run, rise, slope := apply("-", b.arg, a.arg), apply("-", b.value, a.value), slopes[f]
		bounds := []string{"<=", apply("*", integer(slope[0]), run), rise}
		if slope[1] > 0 {
			bounds = append(bounds, apply("*", integer(slope[1]), run))
		}
		d.assert("=>", apply("<=", a.arg, b.arg), apply(bounds[0], bounds[1:]...))
		if f == logic.MonthStart {
			for _, unit := range []struct{ months, least, most int64 }{{3, 89, 92}, {12, 365, 366}} {
				d.assert("=>", apply("<=", run, integer(unit.months)), apply("<=", rise, integer(unit.most)))
				d.assert("=>", apply(">=", run, integer(unit.months)), apply(">=", rise, integer(unit.least)))
			}
		}
	case f == logic.MonthStart && g == logic.MonthOf:
		d.assert("=", apply("<=", a.value, b.arg), apply("<=", a.arg, b.value))
	case f == logic.Workdays && g == logic.Workday, f == logic.OpenFor && g == logic.Opening:
		d.assert("=", apply("<=", a.value, b.arg), apply("<=", a.arg, b.value))
		if f == logic.Workdays {
			d.assert("=>", apply("<=", b.value, a.arg), apply("<=", b.arg, a.value))
		}
	case f == logic.AddMonths && g == logic.MonthOf && !d.said[a.call]:
		d.said[a.call] = true
		d.assert("=", d.of(g, a.value), sum(d.of(g, a.arg), a.months))
	}
}

// rises says of all arguments that a function does not fall, if its definition leaves that open.
func (d *dates) rises(f unary) {
	switch {
	case f.function == logic.Opening:
		d.rises(unary{function: logic.Workdays})
	case f.function == logic.OpenFor:
		d.rises(unary{function: logic.Workday})
	case d.unknown[f] != "" && !d.said[f]:
		d.said[f] = true
		x, binding := d.c.variables(logic.Int, logic.Int)
		a, b := apply(d.unknown[f], x[0]), apply(d.unknown[f], x[1])
		d.assert("forall", binding, apply("!", apply("=>", apply("<=", x...), apply("<=", a, b)), ":pattern", "("+a+" "+b+")"))
	}
}

func (d *dates) assert(head string, args ...string) {
	d.c.facts = append(d.c.facts, apply(head, args...))
}

// linear splits a term into a base and a number that is added to it. The base is nil if the term is known.
func linear(e *logic.Expr) (base *logic.Expr, offset *big.Rat) {
	size, _ := e.Extent()
	switch op := e.Op(); {
	case op == logic.OpNumber:
		return nil, e.Number()
	case size > maxLinear:
	case op == logic.OpRef && e.Symbol().Calendar != nil:
		args := make([]*big.Rat, len(e.Args()))
		for i, arg := range e.Args() {
			if base, args[i] = linear(arg); base != nil {
				return e, new(big.Rat)
			}
		}
		if value, err := e.Symbol().Calendar.Dates.Compute(e.Symbol().Function, args...); err == nil {
			return nil, value
		}
	case op == logic.OpNegate:
		if x, n := linear(e.Arg(0)); x == nil {
			return nil, new(big.Rat).Neg(n)
		}
	case op == logic.OpAdd, op == logic.OpSub, op == logic.OpMul:
		y, m := linear(e.Arg(1))
		switch x, n := linear(e.Arg(0)); {
		case op == logic.OpAdd && (x == nil || y == nil):
			return cmp.Or(x, y), new(big.Rat).Add(n, m)
		case op == logic.OpSub && y == nil:
			return x, new(big.Rat).Sub(n, m)
		case op == logic.OpMul && x == nil && y == nil:
			return nil, new(big.Rat).Mul(n, m)
		}
	}
	return e, new(big.Rat)
}

// stepsFrom is linear, and reports whether the number is whole and at most maxSpanned in size.
func stepsFrom(e *logic.Expr) (base *logic.Expr, n int64, small bool) {
	base, offset := linear(e)
	return base, offset.Num().Int64(), offset.IsInt() && offset.Num().CmpAbs(big.NewInt(maxSpanned)) <= 0
}

func plus(term *logic.Expr, n int64) *logic.Expr {
	return logic.New(logic.OpAdd, term, logic.Integer(n))
}

func sum(term string, n int64) string { return apply("+", term, integer(n)) }

func integer(n int64) string { return numeral(big.NewRat(n, 1), logic.Int) }
