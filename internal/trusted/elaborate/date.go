package elaborate

import (
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// While a term is being read, one that is a date has the sort Date: it is an OpDate around the number of its day.

func asDate(day *logic.Expr) *logic.Expr { return logic.New(logic.OpDate, day) }

// typed marks a term that is of a sort as written.
func typed(term *logic.Expr, written *logic.Sort) *logic.Expr {
	if written == logic.Date {
		return asDate(term)
	}
	if isReference(written) {
		return asReference(term, written)
	}
	return term
}

// writtenSortOf returns the sort of a term, which is Time if its form shows that.
func writtenSortOf(term *logic.Expr) *logic.Sort {
	if logic.As(term, nil) == logic.Time {
		return logic.Time
	}
	return term.Sort()
}

// untyped is the inverse of typed.
func untyped(term *logic.Expr) *logic.Expr {
	if term.Op() == logic.OpDate || isReference(term.Sort()) {
		return term.Arg(0)
	}
	return term
}

// form returns a term or a formula that has a meaning, and is printed as a name or an operator with operands.
func form(at *syntax.Expr, text string, written *logic.Sort, meaning *logic.Expr, operands ...*logic.Expr) *logic.Expr {
	if written == nil {
		written = meaning.Sort()
	}
	head := logic.Head{Op: logic.OpForm, Text: text, Sort: written}
	return typed(withinLimits(at, build(at, head, append([]*logic.Expr{meaning}, operands...)...)), written)
}

// dateLiteral elaborates 2027-03-31, or 2027-03-31T14:30, which is read in the calendar's zone unless it names an offset.
func dateLiteral(e *syntax.Expr, in *logic.Calendar) *logic.Expr {
	date, clock, isTime := strings.Cut(e.Text, "T")
	day := dayNamed(syntax.Ident{Text: date, Span: e.Span})
	if !isTime {
		return asDate(logic.Integer(day))
	}
	layout, hasOffset := "15:04", strings.ContainsAny(clock, "Z+-")
	if strings.HasPrefix(clock[len(layout):], ":") {
		layout += ":05"
	}
	if hasOffset {
		layout += "Z07:00"
	}
	at, err := time.Parse(time.DateOnly+"T"+layout, e.Text)
	if err != nil {
		fail(e.Span, "there is no time of day %s; write one from 00:00 to 23:59:59", clock)
	}
	seconds := at.Unix()
	if !hasOffset {
		seconds = calendar.Of(in).Instant(day, seconds-day*calendar.Day)
	}
	instant := big.NewRat(int64(at.Nanosecond()), int64(time.Second))
	return form(e, e.Text, logic.Time, logic.Number(instant.Add(instant, big.NewRat(seconds, 1))))
}

var threeNumbers = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\d{1,4}) *[-/] *(\d\d?) *[-/] *(\d{1,4})$`) })

// refuseMiswrittenDate refuses 31/12/2027 and 2027-3-31. With spaces or a short year, they may be arithmetic unless a time is beside them.
func refuseMiswrittenDate(e *syntax.Expr, besideTime bool) {
	if e.Op != syntax.Sub && e.Op != syntax.Quo || e.Args[0].Op != e.Op || e.Args[1].Op != syntax.Number || e.Args[0].Args[0].Op != syntax.Number {
		return
	}
	parts := threeNumbers().FindStringSubmatch(e.Span.Excerpt())
	if parts == nil {
		return
	}
	year, month, day := parts[3], parts[2], parts[1]
	if len(day) == 4 {
		year, day = day, year
	}
	short := len(year) == 2
	if short {
		year = "20" + year
	}
	for range 2 {
		date, err := time.Parse("2006-1-2", year+"-"+month+"-"+day)
		if err == nil && 1900 <= date.Year() && date.Year() < 2200 && (besideTime || !short && !strings.Contains(parts[0], " ")) {
			fail(e.Span, "this would be arithmetic; write a date as year-month-day with no spaces, as in %s", date.Format(time.DateOnly))
		}
		month, day = day, month
	}
}

// refuseBareDays refuses a number that meets the time between two dates as if it counted days, as in today - due > 30.
func refuseBareDays(e *syntax.Expr, a, b *logic.Expr) {
	for range 2 {
		if s := b.Symbol(); s != nil && s.Value != nil {
			b = s.Value
		}
		if b.Op() == logic.OpNumber && isBetweenDates(a, 4) && !new(big.Rat).Quo(b.Number(), big.NewRat(60*60, 1)).IsInt() {
			fail(e.Span, "one date less another is a duration, so %s would count seconds; write %[1]s days", b.Head().Text)
		}
		a, b = b, a
	}
}

// isBetweenDates reports whether a term is the time between two dates, beneath at most so many bounds and additions.
func isBetweenDates(e *logic.Expr, depth int) bool {
	if e.Op() == logic.OpForm && e.Head().Text == "-" {
		return e.Sort() == logic.Int
	}
	keepsUnit := slices.Contains([]logic.Op{logic.OpAdd, logic.OpSub, logic.OpNegate, logic.OpIte}, e.Op()) ||
		e.Op() == logic.OpForm && slices.Contains([]string{"min", "max", "abs"}, e.Head().Text)
	return keepsUnit && depth > 0 && slices.ContainsFunc(e.Args(), func(arg *logic.Expr) bool { return isBetweenDates(arg, depth-1) })
}

func isTemporal(term *logic.Expr) bool { return logic.As(term, nil) != nil }

// comparison compares two terms. Beside a time, a date is its whole day.
func (r termReader) comparison(e *syntax.Expr, op logic.Op) *logic.Expr {
	ordered := op != logic.OpEqual && op != logic.OpNotEqual
	var expected *logic.Sort
	if ordered {
		expected = logic.Real
	}
	left, right := r.both(e.Args[0], e.Args[1], expected)
	refuseMiswrittenDate(e.Args[0], isTemporal(right))
	refuseMiswrittenDate(e.Args[1], isTemporal(left))
	switch {
	case left.Sort() == logic.Date && right.Sort() == logic.Date:
		return apply(e, op, untyped(left), untyped(right))
	case !ordered && isReference(left.Sort()):
		wantAlike(e.Args[1], left, right)
		return apply(e, op, untyped(left), untyped(right))
	case left.Sort() == logic.Date && isInstant(right):
		return form(e, e.Op.Text(), nil, r.onDay(mirrored[op], right, untyped(left)), left, right)
	case right.Sort() == logic.Date && isInstant(left):
		return form(e, e.Op.Text(), nil, r.onDay(op, left, untyped(right)), left, right)
	case ordered && left.Sort() != logic.Date:
		wantSort(e.Args[0], left, logic.Real)
	}
	wantAlike(e.Args[1], left, right)
	refuseBareDays(e, left, right)
	return r.suspect(e, apply(e, op, left, right))
}

func isInstant(term *logic.Expr) bool {
	return term.Sort() == logic.Real || logic.As(term, nil) == logic.Time
}

var mirrored = map[logic.Op]logic.Op{
	logic.OpLess: logic.OpGreater, logic.OpGreater: logic.OpLess, logic.OpAtMost: logic.OpAtLeast, logic.OpAtLeast: logic.OpAtMost,
	logic.OpEqual: logic.OpEqual, logic.OpNotEqual: logic.OpNotEqual,
}

// onDay compares an instant with the whole of a day.
func (r termReader) onDay(op logic.Op, instant, day *logic.Expr) *logic.Expr {
	before := logic.New(logic.OpLess, instant, r.module.Calendar.Apply(logic.Midnight, day))
	notAfter := logic.New(logic.OpLess, instant, r.module.Calendar.Apply(logic.Midnight, plus(day, 1)))
	switch op {
	case logic.OpLess:
		return before
	case logic.OpAtLeast:
		return logic.Not(before)
	case logic.OpAtMost:
		return notAfter
	case logic.OpGreater:
		return logic.Not(notAfter)
	case logic.OpEqual:
		return logic.And(logic.Not(before), notAfter)
	}
	return logic.Or(before, logic.Not(notAfter))
}

// startOf returns the first instant of a day, as a number if it can.
func (r termReader) startOf(day *logic.Expr) *logic.Expr {
	if day.Op() == logic.OpNumber {
		if instant, err := r.module.Calendar.Dates.Compute(logic.Midnight, day.Number()); err == nil {
			return logic.Number(instant)
		}
	}
	return r.module.Calendar.Apply(logic.Midnight, day)
}

func plus(term *logic.Expr, n int64) *logic.Expr {
	if term.Op() == logic.OpNumber {
		return logic.Number(new(big.Rat).Add(term.Number(), big.NewRat(n, 1)))
	}
	return logic.New(logic.OpAdd, term, logic.Integer(n))
}

func times(term *logic.Expr, n int64) *logic.Expr {
	switch {
	case term.Op() == logic.OpNumber:
		return logic.Number(new(big.Rat).Mul(term.Number(), big.NewRat(n, 1)))
	case n == 1:
		return term
	}
	return logic.New(logic.OpMul, term, logic.Integer(n))
}

// sum elaborates + and -, of numbers or with a date on the left.
func (r termReader) sum(e *syntax.Expr, op logic.Op) *logic.Expr {
	expected := logic.Real
	if e.Args[1].Op == syntax.Duration && syntax.UnitSeconds(e.Args[1].Text) == 0 {
		expected = logic.Date
	}
	left := r.value(e.Args[0], expected)
	if left.Sort() != logic.Date {
		left, right := wantSort(e.Args[0], left, logic.Real), r.ofSort(e.Args[1], logic.Real)
		refuseBareDays(e, left, right)
		return apply(e, op, left, right)
	}
	if e.Args[1].Op == syntax.Duration {
		return r.dateAfter(e, op, left)
	}
	right := r.value(e.Args[1], logic.Date)
	if op == logic.OpSub && right.Sort() == logic.Date {
		return form(e, "-", nil, times(apply(e, op, untyped(left), untyped(right)), calendar.Day), left, right)
	}
	days := wholeDays(right)
	if days == nil {
		fail(e.Args[1].Span, "a date moves by whole days; write a unit, as in `%s %s 3 days`", e.Args[0], e.Op.Text())
	}
	return asDate(apply(e, op, untyped(left), days))
}

// wholeDays returns the n of a term that is plainly n days, such as a constant whose value is written so, or nil.
func wholeDays(seconds *logic.Expr) *logic.Expr {
	switch core, err := logic.Translate(seconds); {
	case err != nil || seconds.Sort() == logic.Date:
	case core.Op() == logic.OpMul && core.Arg(1) == logic.Integer(calendar.Day) && core.Sort() == logic.Int:
		return core.Arg(0)
	case core.Op() == logic.OpNumber:
		if days := new(big.Rat).Quo(core.Number(), big.NewRat(calendar.Day, 1)); days.IsInt() {
			return logic.Number(days)
		}
	}
	return nil
}

// dateAfter elaborates `date + n unit`, and the same with -.
func (r termReader) dateAfter(e *syntax.Expr, op logic.Op, date *logic.Expr) *logic.Expr {
	unit, length := r.length(e.Args[1])
	in, day := r.module.Calendar, untyped(date)
	var moved *logic.Expr
	switch unit {
	case logic.Days:
		return asDate(apply(e, op, day, length.Arg(0)))
	case logic.Months:
		months := length.Arg(0)
		if op == logic.OpSub {
			months = arithmetic(e, logic.OpNegate, []*logic.Expr{months})
		}
		moved = in.Apply(logic.AddMonths, day, months)
	case logic.BusinessDays:
		n := length.Arg(0)
		if op == logic.OpSub {
			n = arithmetic(e, logic.OpNegate, []*logic.Expr{n})
		}
		forth := in.Apply(logic.Workday, apply(e, logic.OpAdd, in.Apply(logic.Workdays, plus(day, 1)), plus(n, -1)))
		back := in.Apply(logic.Workday, apply(e, logic.OpAdd, in.Apply(logic.Workdays, day), n))
		moved = bySign(n, back, day, forth)
	default:
		fail(e.Args[1].Span, "a date moves by a whole number of days, weeks, months, years or business days; for an instant, write %s",
			fmt.Sprintf("midnight_of(%s) %s %s", e.Args[0], e.Op.Text(), e.Args[1]))
	}
	return form(e, e.Op.Text(), logic.Date, moved, date, length)
}

func bySign(n, negative, zero, positive *logic.Expr) *logic.Expr {
	if n.Op() == logic.OpNumber {
		return [...]*logic.Expr{negative, zero, positive}[n.Number().Sign()+1]
	}
	none := logic.Integer(0)
	return logic.Ite(logic.New(logic.OpLess, none, n), positive, logic.Ite(logic.New(logic.OpLess, n, none), negative, zero))
}

// ofCalendar elaborates `today`, start_of_month(d) and its like, and the functions of the calendar, or returns nil.
func (r termReader) ofCalendar(e *syntax.Expr) *logic.Expr {
	in := r.module.Calendar
	if e.Text == "today" && len(e.Args) == 0 {
		r.usesTime()
		return asDate(in.Today())
	}
	if len(e.Args) == 0 {
		return nil
	}
	for _, function := range in.Symbols() {
		if function.Name == e.Text {
			return r.call(e, function)
		}
	}
	end, name, _ := strings.Cut(e.Text, "_of_")
	switch unit := logic.CalendarUnit(name); {
	case e.Text == logic.Date.Name && e.Args[0].Op != syntax.String:
		wantArgs(e, 1, "Date(n), for the day n days after 1970-01-01")
		return asDate(r.ofSort(e.Args[0], logic.Int))
	case e.Text == logic.Int.Name && e.Args[0].Op != syntax.String:
		wantArgs(e, 1, "Int(date), for the days since 1970-01-01")
		return r.ofSort(e.Args[0], logic.Date)
	case end != "start" && end != "end":
	case unit == logic.Week || unit == logic.Month || unit == logic.Quarter || unit == logic.Year:
		wantArgs(e, 1, e.Text+"(date)")
		day := r.ofSort(e.Args[0], logic.Date)
		meaning := in.FirstDay(unit, in.Number(unit, day))
		if end == "end" {
			meaning = plus(in.FirstDay(unit, plus(in.Number(unit, day), 1)), -1)
		}
		return form(e, e.Text, logic.Date, meaning, asDate(day))
	}
	return nil
}
