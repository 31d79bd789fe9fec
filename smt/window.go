package smt

import (
	"context"
	"math/big"
	"slices"

	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/logic"
)

// A window is the days for which a query holds the calendar's tables. The zero window has none.
type window struct {
	days     [][2]int64 // stretches, each from its first day to its last
	whole    bool       // it is all days
	confined bool       // only models count whose dates lie in it; so having none means nothing
	present  [2]int64   // the days in which `now` then lies
}

// margin is how far a table reaches beyond a stretch, since definitions look at the arguments beside their own.
const margin = 3

const year = 366

// windows returns ever wider windows around the dates that a query names.
func (q *query) windows() []window {
	around := func(before, after int64, more ...[2]int64) (w window) {
		for _, day := range q.landmarks() {
			more = append(more, [2]int64{day - before, day + after})
		}
		slices.SortFunc(more, func(a, b [2]int64) int { return int(a[0] - b[0]) })
		for _, days := range more {
			days = [2]int64{max(days[0], calendar.TableStart+year), min(days[1], calendar.TableEnd-year)}
			if last := len(w.days) - 1; last >= 0 && days[0] <= w.days[last][1] {
				w.days[last][1] = max(w.days[last][1], days[1])
			} else {
				w.days = append(w.days, days)
			}
		}
		w.present = [2]int64{slices.Min(q.landmarks()) - before, slices.Max(q.landmarks()) + after}
		return w
	}
	zero := [2]int64{-7, 2 * year} // a variable that is not in use is often 0
	near, wide := around(60, year+90), around(3*year, 8*year, zero)
	if len(q.dates) == 0 {
		near, wide = around(3, year+90), around(3, 12*year, zero)
	}
	return []window{near.confining(), near, wide.confining(), wide, {whole: true}}
}

func (w window) confining() window {
	w.confined = true
	return w
}

// landmarks returns the days that a query names, or else the usual one.
func (q *query) landmarks() []int64 {
	if len(q.dates) == 0 {
		return []int64{calendar.UsualDay}
	}
	return q.dates
}

// name notes a number of a formula that stands for a day, or for an instant. One that is far from today is no help.
func (q *query) name(number *big.Rat, instant bool) {
	day, _ := number.Float64()
	if instant {
		day /= calendar.Day
	}
	if day >= 10*year && day < float64(calendar.TableEnd-2*year) && !slices.Contains(q.dates, int64(day)) {
		q.dates = append(q.dates, int64(day))
	}
}

// notice is name for the argument of a calendar function.
func (d *dates) notice(f logic.CalendarFunction, arg *big.Rat) {
	if f != logic.MonthStart && f != logic.Workday && f != logic.OpenFor {
		d.c.name(arg, f == logic.DayOf || f == logic.Opening)
	}
}

// compared is name for a number that a day or an instant is compared with.
func (q *query) compared(comparison *logic.Expr) {
	for i := range 2 {
		if comparison.Arg(i).Op() != logic.OpNumber {
			continue
		}
		if as := logic.As(comparison.Arg(1-i), nil); as != nil {
			q.name(comparison.Arg(i).Number(), as == logic.Time)
		}
	}
}

// confine keeps a closed argument of a calendar function in the window, if the query is confined.
func (d *dates) confine(of call) {
	w, f, at := d.c.window, of.function, func(day int64) int64 { return day }
	switch {
	case !w.confined, f == logic.Opening, f == logic.OpenFor:
		return
	case f == logic.DayOf:
		at = d.real.Midnight
	case f == logic.MonthStart:
		at = calendar.MonthOf
	case f == logic.Workday:
		at = d.real.Workdays
	}
	var cases []string
	for _, days := range w.days {
		cases = append(cases, apply("<=", integer(at(days[0])), of.arg, integer(at(days[1]))))
	}
	d.c.facts = append(d.c.facts, join("or", "false", cases))
}

// confineNow does the same for each `now`.
func (c *encoder) confineNow(f *function) {
	if w := c.window; w.confined && f.symbol == logic.Now {
		c.facts = append(c.facts, apply("<=", integer(w.present[0]*calendar.Day), f.name, integer(w.present[1]*calendar.Day)))
	}
}

var errNoDates = undecided(GaveUp, "Z3 found neither a contradiction nor real dates for which the formulas hold")

// answer settles a query. If Z3 satisfies it with a calendar that it has partly
// made up, it is given more and more of the real one.
func (s *Session) answer(ctx context.Context, states []State, want want, limits []Work) (Solution, error) {
	if slices.ContainsFunc(states, aboutValues) {
		return s.refute(ctx, states, want, limits)
	}
	q, err := s.prepare(states, want, anyModel, nil, window{}, 0)
	if err != nil {
		return Solution{}, err
	}
	solution, err := s.pursue(ctx, states, q, limits)
	if !q.approximate || err != nil || solution.Unsat {
		return solution, err
	}
	for _, w := range q.windows() {
		if q, err = s.prepare(states, want, anyModel, nil, w, 0); err != nil {
			return Solution{}, err
		}
		if w.whole { // too large to be quick
			limits = limits[len(limits)-1:]
		}
		solution, err = s.pursue(ctx, states, q, limits)
		if gaveUp(err) {
			break
		}
		if err != nil || w.whole || solution.Unsat != w.confined {
			return solution, err
		}
	}
	if want == wantModel {
		return Solution{}, errNoDates
	}
	return Solution{}, nil
}
