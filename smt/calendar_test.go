package smt

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/logic"
)

func calendars(t *testing.T) map[string]*logic.Calendar {
	all, everyDay := map[string]*logic.Calendar{}, []time.Weekday{0, 1, 2, 3, 4, 5, 6}
	for zone, spec := range map[string]calendar.Spec{
		"UTC":                 {},
		"Asia/Kolkata":        {Opens: 9 * 3600, Closes: 17 * 3600, Holidays: []int64{calendar.UsualDay + 22, calendar.UsualDay + 80, calendar.UsualDay + 81}},
		"Europe/Oslo":         {Opens: 9 * 3600, Closes: 17 * 3600, Countries: []string{"NO"}},
		"America/New_York":    {Opens: 9 * 3600, Closes: 17 * 3600},
		"America/Santiago":    {Workdays: everyDay},
		"Australia/Lord_Howe": {Workdays: []time.Weekday{0, 3}, Opens: 3600, Closes: 3 * 3600, Countries: []string{"AU-NSW"}},
		"Pacific/Apia":        {Workdays: everyDay[:6], Opens: 8 * 3600, Closes: calendar.Day},
	} {
		var err error
		if spec.Zone, err = calendar.LoadZone(zone); err != nil {
			t.Fatal(err)
		}
		c, err := calendar.New(spec)
		if err != nil {
			t.Fatal(err)
		}
		all[zone] = logic.NewCalendar(c, false)
	}
	return all
}

func unknownOf(sort *logic.Sort) *logic.Expr {
	return logic.Ref(&logic.Symbol{Name: "x", Kind: logic.Witness, Sort: sort})
}

// compute evaluates a term of sums and calendar functions.
func compute(t *testing.T, e *logic.Expr, values map[*logic.Expr]*big.Rat) *big.Rat {
	var args []*big.Rat
	for _, arg := range e.Args() {
		args = append(args, compute(t, arg, values))
	}
	switch {
	case e.Op() == logic.OpNumber:
		return e.Number()
	case e.Op() == logic.OpAdd:
		return new(big.Rat).Add(args[0], args[1])
	case values[e] != nil:
		return values[e]
	}
	value, err := e.Symbol().Calendar.Dates.Compute(e.Symbol().Function, args...)
	if err != nil {
		t.Fatal(err)
	}
	return value
}

// randomTerms returns terms of each function over an instant and a number.
func randomTerms(r *rand.Rand, c *logic.Calendar, instant, number *logic.Expr) []*logic.Expr {
	instants, days := []*logic.Expr{instant}, []*logic.Expr{c.Apply(logic.DayOf, instant)}
	for range 4 {
		at, day, n := instants[r.IntN(len(instants))], days[r.IntN(len(days))], int64(r.IntN(9)-2)
		switch r.IntN(7) {
		case 0:
			days = append(days, c.Apply(logic.DayOf, plus(at, n*7*3600)))
		case 1:
			instants = append(instants, c.Apply(logic.Midnight, plus(day, n)))
		case 2:
			days = append(days, c.Apply(logic.AddMonths, day, logic.Integer(n)))
		case 3:
			days = append(days, c.Apply(logic.AddMonths, day, number))
		case 4:
			days = append(days, c.Apply(logic.MonthStart, plus(c.Apply(logic.MonthOf, day), n)))
		case 5:
			days = append(days, c.Apply(logic.Workday, plus(c.Apply(logic.Workdays, day), n)))
		default:
			instants = append(instants, c.Apply(logic.OpenFor, plus(c.Apply(logic.Opening, at), n*2*3600)))
		}
	}
	return append(instants[1:], days...)
}

// The real values must never contradict what Z3 is told, and in a window no others may fit.
func TestZ3IsToldTheTruthOfTheCalendar(t *testing.T) {
	s := session(t, Config{})
	asked, open := 0, 0
	hard := []int64{calendar.Date(2011, 12, 30), calendar.Date(2028, 2, 29), calendar.Date(2027, 1, 31), 0, calendar.Date(2199, 12, 31)}
	for zone, c := range calendars(t) {
		r, clocks := rand.New(rand.NewPCG(1, uint64(len(zone)))), calendar.Of(c)
		for range 8 {
			changes := clocks.Table([]calendar.Quantity{calendar.Ahead, calendar.HolidaysToDay}[r.IntN(2)], 0).Steps
			day := []int64{changes[r.IntN(len(changes))].From, hard[r.IntN(len(hard))]}[r.IntN(3)/2]
			instant, number := unknownOf(logic.Real), unknownOf(logic.Int)
			values := map[*logic.Expr]*big.Rat{
				instant: big.NewRat(2*(clocks.Midnight(day)+int64(r.IntN(96)-72)*3600)-int64(r.IntN(2)), 2), number: big.NewRat(int64(r.IntN(5)-1), 1),
			}
			given := logic.And(logic.Equal(instant, logic.Number(values[instant])), logic.Equal(number, logic.Number(values[number])))
			truth := logic.True
			for _, term := range randomTerms(r, c, instant, number) {
				truth = logic.And(truth, logic.Equal(term, logic.Number(compute(t, term, values))))
			}
			near := window{days: [][2]int64{{day - 300, day + 900}}}
			expect := func(want bool, w window, formulas ...*logic.Expr) {
				q, err := s.prepare([]State{{Formulas: formulas}}, wantVerdict, anyModel, nil, w, 0)
				if err != nil {
					t.Fatal(err)
				}
				q.way = plainly
				sat, err := s.attempt(t.Context(), 0, q.text, q, 1000)
				if asked++; gaveUp(err) {
					open++
				} else if err != nil || sat != want {
					t.Fatalf("%s, window %v: %v: sat is %v, %v", zone, w, formulas, sat, err)
				}
			}
			expect(true, window{}, given, truth)
			expect(true, window{}, logic.Forall([]*logic.Symbol{instant.Symbol()}, logic.Implies(given, truth)), given)
			if zone == "UTC" {
				expect(true, window{whole: true}, given, truth)
				expect(false, window{whole: true}, given, logic.Not(truth))
			}
			if day+2*year < calendar.TableEnd {
				expect(true, near, given, truth)
				expect(false, near, given, logic.Not(truth))
			}
		}
	}
	if open > asked/4 {
		t.Errorf("Z3 left %d of %d queries open", open, asked)
	}
}

func TestPeriodsAreComparedInEveryCalendar(t *testing.T) {
	s, now := session(t, Config{}), logic.Ref(logic.Now)
	type period struct {
		n    int64
		unit logic.Unit
	}
	const hour = 3600
	all := calendars(t)
	for _, test := range []struct {
		short, long period
		zones       string // all if empty
		holds       bool
	}{
		{period{28, logic.Days}, period{1, logic.Months}, "", true},
		{period{29, logic.Days}, period{1, logic.Months}, "", false},
		{period{1, logic.Months}, period{31, logic.Days}, "", true},
		{period{12, logic.Months}, period{365, logic.Days}, "", false},
		{period{120, logic.Months}, period{3652, logic.Days}, "", false},
		{period{24 * hour, logic.Seconds}, period{2, logic.Days}, "UTC Europe/Oslo America/Santiago", true},
		{period{24 * hour, logic.Seconds}, period{1, logic.Days}, "UTC", true},
		{period{24 * hour, logic.Seconds}, period{1, logic.Days}, "Europe/Oslo Australia/Lord_Howe", false},
		{period{23 * hour, logic.Seconds}, period{1, logic.Days}, "Europe/Oslo Australia/Lord_Howe Asia/Kolkata", true},
		{period{5, logic.Days}, period{5, logic.BusinessDays}, "", true},
		{period{5, logic.BusinessDays}, period{7, logic.Days}, "UTC America/New_York", true},
		{period{5, logic.BusinessDays}, period{7, logic.Days}, "Europe/Oslo Asia/Kolkata", false},
		{period{3, logic.BusinessDays}, period{4, logic.BusinessDays}, "", true},
		{period{4, logic.BusinessDays}, period{3, logic.BusinessDays}, "", false},
		{period{10, logic.BusinessDays}, period{1, logic.Months}, "UTC Europe/Oslo", true},
		{period{8 * hour, logic.Seconds}, period{8 * hour, logic.BusinessSeconds}, "", true},
		{period{8 * hour, logic.BusinessSeconds}, period{9 * hour, logic.BusinessSeconds}, "", true},
		{period{9 * hour, logic.BusinessSeconds}, period{8 * hour, logic.BusinessSeconds}, "", false},
		{period{8 * hour, logic.BusinessSeconds}, period{1, logic.BusinessDays}, "Europe/Oslo America/New_York Asia/Kolkata", true},
		{period{9 * hour, logic.BusinessSeconds}, period{1, logic.BusinessDays}, "Europe/Oslo America/New_York", false},
		{period{8 * hour, logic.BusinessSeconds}, period{72 * hour, logic.Seconds}, "America/New_York", false},
		{period{8 * hour, logic.BusinessSeconds}, period{73 * hour, logic.Seconds}, "America/New_York", true},
	} {
		for zone, c := range all {
			if test.zones != "" && !strings.Contains(test.zones, zone) {
				continue
			}
			end := func(of period) *logic.Expr {
				p := logic.Period{Calendar: c, Unit: of.unit, Length: logic.Integer(of.n)}
				return p.End(p.Start(c.At(now))).Instant
			}
			solution, err := s.Solve(t.Context(), []State{{Formulas: []*logic.Expr{logic.New(logic.OpLess, end(test.long), end(test.short))}}})
			name := fmt.Sprint(zone, test.short, test.long)
			if err != nil || solution.Unsat != test.holds {
				t.Errorf("%s: unsat is %v, %v", name, solution.Unsat, err)
			} else if !test.holds {
				values := map[*logic.Expr]*big.Rat{now: solution.States[0].Values[0].Value.Number()}
				at := calendar.Of(c).FormatInstant(values[now])
				if compute(t, end(test.long), values).Cmp(compute(t, end(test.short), values)) >= 0 || !strings.HasPrefix(at, "202") {
					t.Errorf("%s: %s is no good counterexample", name, at)
				}
			}
		}
	}
}

// Z3's usual arithmetic does not end on these comparisons.
func TestNoMidnightLiesJustBeforeAnother(t *testing.T) {
	c, now, before := calendars(t)["UTC"], unknownOf(logic.Real), unknownOf(logic.Real)
	a, b := unknownOf(logic.Int), unknownOf(logic.Int)
	early, late := c.Apply(logic.Midnight, plus(a, 369)), c.Apply(logic.Midnight, plus(b, 21))
	less := func(x, y *logic.Expr) *logic.Expr { return logic.New(logic.OpLess, x, y) }
	formulas := []*logic.Expr{
		logic.Not(less(plus(now, 1), late)), less(now, late), less(early, late), less(now, early), logic.Not(less(now, before)),
		less(plus(before, 1), late), less(before, early), logic.Not(less(early, now)), logic.Not(less(late, now)), less(before, late),
	}
	if answer, err := session(t, Config{}).Check(t.Context(), formulas); err != nil || !answer.Unsat {
		t.Error(answer, err)
	}
}

func TestTheDayOfABoundInstantIsComparedRightly(t *testing.T) {
	s, c, instant := session(t, Config{}), calendars(t)["Asia/Kolkata"], unknownOf(logic.Real)
	midnight := calendar.Of(c).Midnight(calendar.UsualDay)
	for _, at := range []int64{midnight - 1, midnight, midnight + calendar.Day - 1, midnight + calendar.Day} {
		day, usual, sign := plus(c.Apply(logic.DayOf, instant), 2), logic.Integer(calendar.UsualDay+2), calendar.Of(c).DayOf(at)-calendar.UsualDay
		for comparison, holds := range map[*logic.Expr]bool{
			logic.New(logic.OpLess, day, usual): sign < 0, logic.Equal(day, usual): sign == 0, logic.New(logic.OpLess, usual, day): sign > 0,
		} {
			claim := logic.Forall([]*logic.Symbol{instant.Symbol()}, logic.Implies(logic.Equal(instant, logic.Integer(at)), comparison))
			if unsat, err := s.Contradictory(t.Context(), []*logic.Expr{claim}); err != nil || unsat == holds {
				t.Errorf("%d seconds after midnight: unsat is %v, %v, where the comparison is %v", at-midnight, unsat, err, holds)
			}
		}
	}
}
