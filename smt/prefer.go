package smt

import (
	"context"
	"math/big"
	"slices"

	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/logic"
)

// Polishing only chooses among models, so it may stop at any point.
const (
	maxPreferences = 48  // queries for one model: enough for the dozen values that a reader looks at
	preferenceWork = 250 // for each of them
	maxMembers     = 3   // of an enum, that are tried in their order
	maxLandmarks   = 16  // numbers of the formulas that are tried as values
)

// A preference is a condition that would make a model easier to read.
type preference struct {
	text string
	met  func(valuation) bool
}

// An unknown is a term whose value a model shows.
type unknown struct {
	term string
	sort *logic.Sort
}

// prefer returns a model of q, which is in force, that is at least as easy to
// read as the given one. It keeps each preference that can be met with those before it.
func (s *Session) prefer(ctx context.Context, q *query, model valuation) valuation {
	terms, kept, asked := q.terms(), "", 0
	for _, choices := range q.preferences() {
		for _, w := range choices {
			assertion := "(assert " + w.text + ")\n"
			if !w.met(model) {
				asked++
				if asked > maxPreferences {
					return model
				}
				sat, err := s.attempt(ctx, 1, kept+assertion, q, preferenceWork)
				if err != nil {
					return model
				}
				if !sat {
					continue
				}
				better, err := s.values(ctx, terms)
				if err != nil {
					return model
				}
				model = better
			}
			kept += assertion
			break
		}
	}
	return model
}

// preferences lists groups of preferences, the most important first. In a group each is
// the next best to the one before: whole numbers, then few actions, then early members and small values.
func (q *query) preferences() [][]preference {
	var steps [][]preference
	var constants, variables, witnesses, times []unknown
	for _, f := range q.functions {
		for _, key := range f.keys {
			u := unknown{f.at(key), f.sort}
			switch {
			case f.role == otherAction:
				steps = append(steps, []preference{u.is("false")})
			case f.role == count:
				steps = append(steps, []preference{u.between(0, 0, 1), u.between(0, 1, 1), u.between(0, 3, 1)})
			case f.role == value && f.symbol.As != nil:
				times = append(times, u)
			case f.role == value && f.symbol.Kind == logic.Witness:
				witnesses = append(witnesses, u)
			case f.role == value && f.frame == rigid:
				constants = append(constants, u)
			case f.role == value:
				variables = append(variables, u)
			}
			for i, term := range key {
				if f.symbol.Params[i].As != nil {
					times = append(times, unknown{term, f.params[i]})
				} else {
					variables = append(variables, unknown{term, f.params[i]})
				}
			}
		}
	}
	unknowns := slices.Concat(constants, variables, witnesses)
	for _, u := range unknowns {
		var members []preference
		for i := range min(len(u.sort.Members), maxMembers) {
			members = append(members, u.is(member(u.sort, i)))
		}
		steps = append(steps, members)
	}
	unknowns = slices.DeleteFunc(unknowns, func(u unknown) bool { return !u.sort.Numeric() })
	groups := append([][]preference{{allMultiples(unknowns, 1), allMultiples(unknowns, 100)}}, steps...)
	groups = append(groups, q.timePreferences(times)...)
	for _, u := range unknowns {
		groups = append(groups, []preference{
			u.between(0, 0, 1), u.between(1, 1, 1), u.between(-1, 3, 1), u.between(-10, 10, 1),
			u.near(q.numbers, 0), u.near(q.numbers, 1), u.between(-1000, 1000, 1), u.between(-10, 10, 2), u.between(-1000, 1000, 100),
		})
	}
	return groups
}

// timePreferences wants days and instants soon after a morning before the dates that the query names, and on the hour.
func (q *query) timePreferences(times []unknown) (groups [][]preference) {
	if len(times) == 0 {
		return nil
	}
	clocks, day := calendar.UTC, calendar.UsualDay
	for _, f := range q.functions {
		if f.symbol != nil && f.symbol.ShownIn != nil {
			clocks = calendar.Of(f.symbol.ShownIn)
		}
	}
	if len(q.calendars) > 0 {
		clocks = q.calendars[0].real
	}
	if len(q.dates) > 0 {
		day = slices.Min(q.dates) - 1
	}
	// Each is so many days from that morning, and an instant is a whole number of units from it.
	each := func(before, after, unit int64) preference {
		preferences := make([]preference, len(times))
		for i, u := range times {
			preferences[i] = u.spaced(day-before, day+after, day, 1)
			if u.sort == logic.Real {
				at := func(day int64) int64 { return clocks.Instant(day, 9*3600) }
				preferences[i] = u.spaced(at(day-before), at(day+after), at(day), unit)
			}
		}
		return all(preferences...)
	}
	var stretches, units []preference
	for _, days := range [][2]int64{{0, 0}, {0, 4}, {0, 14}, {0, 45}, {45, 45}, {0, year + 90}, {2 * year, 2 * year}, {30 * year, 30 * year}} {
		stretches = append(stretches, each(days[0], days[1], 0))
	}
	for _, unit := range []int64{calendar.Day, 3600, 60, 1} {
		units = append(units, each(300*year, 9000*year, unit))
	}
	return [][]preference{stretches, units}
}

// spaced prefers u to lie between two numbers and, unless the unit is 0, a whole number of units from a third.
func (u unknown) spaced(least, most, origin, unit int64) preference {
	number := func(n int64) string { return numeral(big.NewRat(n, 1), u.sort) }
	text := apply("<=", number(least), u.term, number(most))
	if unit > 0 && u.sort == logic.Real {
		text = and(text, apply("is_int", apply("/", apply("-", u.term, number(origin)), number(unit))))
	}
	return u.such(text, func(n *big.Rat) bool {
		return n.Cmp(big.NewRat(least, 1)) >= 0 && n.Cmp(big.NewRat(most, 1)) <= 0 &&
			(unit == 0 || n.IsInt() && (n.Num().Int64()-origin)%unit == 0)
	})
}

func (u unknown) is(value string) preference {
	return preference{apply("=", u.term, value), func(v valuation) bool { return v[u.term].atom == value }}
}

func (u unknown) such(text string, test func(*big.Rat) bool) preference {
	return preference{text, func(v valuation) bool {
		n := v[u.term].number()
		return n != nil && test(n)
	}}
}

// multiple prefers u to be a whole number of parts of 1.
func (u unknown) multiple(parts int64) preference {
	scale, text := big.NewRat(parts, 1), "true"
	if u.sort == logic.Real {
		text = apply("is_int", apply("*", numeral(scale, u.sort), u.term))
	}
	return u.such(text, func(n *big.Rat) bool { return n.Mul(n, scale).IsInt() })
}

func allMultiples(unknowns []unknown, parts int64) preference {
	each := make([]preference, len(unknowns))
	for i, u := range unknowns {
		each[i] = u.multiple(parts)
	}
	return all(each...)
}

func all(preferences ...preference) preference {
	texts := make([]string, len(preferences))
	for i, w := range preferences {
		texts[i] = w.text
	}
	return preference{and(texts...), func(v valuation) bool {
		return !slices.ContainsFunc(preferences, func(w preference) bool { return !w.met(v) })
	}}
}

func (u unknown) between(least, most, parts int64) preference {
	low, high := big.NewRat(least, 1), big.NewRat(most, 1)
	bounds := u.such(apply("<=", numeral(low, u.sort), u.term, numeral(high, u.sort)),
		func(n *big.Rat) bool { return low.Cmp(n) <= 0 && n.Cmp(high) <= 0 })
	if least == most {
		return bounds
	}
	return all(bounds, u.multiple(parts))
}

// near prefers u to lie at the given distance from one of the numbers.
func (u unknown) near(numbers []*logic.Expr, distance int64) preference {
	var targets []*big.Rat
	var cases []string
	for _, number := range numbers[:min(len(numbers), maxLandmarks)] {
		for _, offset := range slices.Compact([]int64{distance, -distance}) {
			if u.sort.Accepts(number.Sort()) {
				target := new(big.Rat).Add(number.Number(), big.NewRat(offset, 1))
				targets, cases = append(targets, target), append(cases, apply("=", u.term, numeral(target, u.sort)))
			}
		}
	}
	return u.such(join("or", "false", cases), func(n *big.Rat) bool {
		return slices.ContainsFunc(targets, func(target *big.Rat) bool { return target.Cmp(n) == 0 })
	})
}
