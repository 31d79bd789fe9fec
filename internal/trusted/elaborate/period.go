package elaborate

import (
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// seconds elaborates a duration in a term.
func (r termReader) seconds(e *syntax.Expr) *logic.Expr {
	unit := syntax.UnitSeconds(e.Text)
	if syntax.UnitNamed(e.Text).Steps > 0 {
		failSteps(e)
	} else if unit == 0 {
		fail(e.Span, "%s vary in length, so this stands only after `within`, `for`, `after` or a date, as in `today + %s` or `day_of(t) + %[2]s`",
			plural(e.Text), e)
	}
	return times(r.ofSort(e.Args[0], logic.Real), unit)
}

func failSteps(e *syntax.Expr) {
	fail(e.Span, "steps are counted only in O(a) within n steps; write a time here, such as 3 days")
}

func plural(unit string) string {
	if unit[len(unit)-1] == 's' {
		return unit
	}
	return unit + "s"
}

// length elaborates a duration that the calendar counts. It returns a Form, whose meaning is in the unit.
func (r termReader) length(e *syntax.Expr) (logic.Unit, *logic.Expr) {
	written, expected := syntax.UnitNamed(e.Text), logic.Int
	if written.Steps > 0 {
		failSteps(e)
	} else if written.Seconds > 0 {
		expected = logic.Real
	}
	amount := wantSort(e.Args[0], r.value(e.Args[0], expected), logic.Real)
	value := amount
	if core, err := logic.Translate(amount); err == nil && core.Op() == logic.OpNumber {
		value = core
	}
	unit, factor := logic.Seconds, syntax.UnitSeconds(e.Text)
	switch whole := value.Sort() == logic.Int; {
	case written.Seconds > 0 && written.Business:
		unit, factor = logic.BusinessSeconds, written.Seconds
	case written.Seconds > 0:
	case !whole && factor == 0:
		fail(e.Args[0].Span, "%s are counted whole; write a whole number, or an Int", plural(e.Text))
	case !whole && value.Op() != logic.OpNumber:
		r.warn(e.Args[0].Span, "this is a Real, so each day is 24 hours here; make it an Int to count days through the end of the last")
	case !whole:
	case written.Months > 0:
		unit, factor = logic.Months, written.Months
	case written.Business:
		unit, factor = logic.BusinessDays, 1
	default:
		unit, factor = logic.Days, written.Days
	}
	return unit, form(e, e.Text, nil, times(value, factor), amount)
}

// period elaborates what follows `within`, `for` or `after`.
func (r normReader) period(e *syntax.Expr, separately bool) *logic.Expr {
	r.usesTime()
	duration, while := e, logic.True
	if e.Op == syntax.Pausing {
		duration, while = e.Args[0], r.formula(e.Args[1])
		if !while.Present() {
			fail(e.Args[1].Span, "`while` takes a condition on one state, with no norm, `done`, `old` or `ok`; keep what it needs in a var")
		}
	}
	unit, length := termReader(r).length(duration)
	switch n := length.Arg(0); {
	case n.Op() == logic.OpNumber && n.Number().Sign() < 0:
		fail(duration.Span, "a duration cannot be negative")
	case unit == logic.Months && e.Op == syntax.Pausing:
		fail(e.Span, "months and years cannot pause; write the period in days")
	}
	return build(e, r.module.Calendar.PeriodHead(unit, separately), length, while)
}

// pointInTime elaborates what follows `by` or `at`: a date, or else an instant.
func (r normReader) pointInTime(e *syntax.Expr, keyword, instead string) *logic.Expr {
	if e.Op == syntax.Duration {
		fail(e.Span, "`%s` takes a point in time; write `%s %s`, or `%[1]s start + %[3]s`", keyword, instead, e)
	}
	r.usesTime()
	refuseMiswrittenDate(e, true)
	point := r.value(e, logic.Real)
	if point.Sort() == logic.Date {
		return point
	}
	return wantSort(e, point, logic.Real)
}

func (r normReader) deadline(e *syntax.Expr, norm, reparation *logic.Expr) *logic.Expr {
	if e.Op == syntax.Sometime {
		return apply(e, logic.OpSometime, norm)
	}
	limit, separately := e.Args[1], e.Text != ""
	switch {
	case e.Op == syntax.By:
		unit, end := logic.UpToInstant, r.pointInTime(limit, "by", "within")
		if end.Sort() == logic.Date {
			unit = logic.UpToDay
		}
		return apply(e, logic.OpBy, norm, build(e, r.module.Calendar.PeriodHead(unit, separately), untyped(end), logic.True), reparation)
	case e.Op == syntax.For:
		return apply(e, logic.OpFor, norm, r.period(limit, false), reparation)
	case syntax.UnitNamed(limit.Text).Steps == 0:
		return apply(e, logic.OpWithinTime, norm, r.period(limit, separately), reparation)
	case separately:
		fail(e.Span, "`separately` goes with a deadline in time, such as `within 30 days`")
	}
	return apply(e, logic.OpWithinSteps, norm, r.ofSort(limit.Args[0], logic.Int), reparation)
}

// trigger elaborates [at T]A, [after D]A and [every D from d to e]A.
func (r normReader) trigger(e *syntax.Expr, op logic.Op) *logic.Expr {
	in, when := r.module.Calendar, e.Args[1]
	if op == logic.OpAt {
		instant := r.pointInTime(when, "at", "after")
		if instant.Sort() == logic.Date {
			instant = in.Apply(logic.Midnight, untyped(instant))
		}
		return apply(e, op, r.formula(e.Args[0]), build(e, in.PeriodHead(logic.UpToInstant, false), instant, logic.True))
	}
	period := r.period(when, false)
	if op == logic.OpEvery {
		unit, step := logic.Unit(period.Head().Index), period.Arg(0).Arg(0)
		if unit != logic.Days && unit != logic.Months || step.Op() != logic.OpNumber || step.Number().Sign() == 0 {
			fail(when.Span, "`every` takes a fixed number of days, weeks, months, quarters or years, as in `every month` or `every 2 weeks`")
		}
	}
	args := []*logic.Expr{nil, period}
	for _, date := range e.Args[2:] {
		args = append(args, r.ofSort(date, logic.Date))
	}
	if len(args) == 4 && args[2].IsLiteral() && args[3].IsLiteral() && args[2].Number().Cmp(args[3].Number()) > 0 {
		fail(e.Args[3].Span, "this is before the first date, so nothing would come into force")
	}
	args[0] = r.formula(e.Args[0])
	return apply(e, op, args...)
}
