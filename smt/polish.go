package smt

import (
	"context"
	"math/big"
	"slices"
	"time"

	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/logic"
)

// Polishing only chooses among models, so it may stop at any point.
const (
	maxWishes    = 48                     // queries for one model: enough for the dozen values that a reader looks at
	wishTime     = 250 * time.Millisecond // for each of them
	maxMembers   = 3                      // of an enum, that are tried in their order
	maxLandmarks = 16                     // numbers of the formulas that are tried as values
)

// A wish is a condition that would make a model easier to read.
type wish struct {
	text    string
	granted func(valuation) bool
}

// An unknown is a term whose value a model shows.
type unknown struct {
	term string
	sort *logic.Sort
}

// polish returns a model of q, which is in force, that is at least as easy to
// read as the given one. It keeps each wish that can be granted with those before it.
func (s *Session) polish(ctx context.Context, q *query, model valuation) valuation {
	terms, kept, asked := q.terms(), "", 0
	for _, choices := range q.wishes() {
		for _, w := range choices {
			assertion := "(assert " + w.text + ")\n"
			if !w.granted(model) {
				asked++
				if asked > maxWishes {
					return model
				}
				sat, err := s.attempt(ctx, 1, kept+assertion, q.way, wishTime)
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

// wishes lists groups of wishes, the most important first. In a group each is
// the next best to the one before: whole numbers, then few actions, then early members and small values.
func (q *query) wishes() [][]wish {
	var steps [][]wish
	var constants, variables, witnesses, times []unknown
	for _, f := range q.functions {
		for _, key := range f.keys {
			u := unknown{f.at(key), f.sort}
			switch {
			case f.role == stranger:
				steps = append(steps, []wish{u.is("false")})
			case f.role == count:
				steps = append(steps, []wish{u.between(0, 0, 1), u.between(0, 1, 1), u.between(0, 3, 1)})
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
		var members []wish
		for i := range min(len(u.sort.Members), maxMembers) {
			members = append(members, u.is(member(u.sort, i)))
		}
		steps = append(steps, members)
	}
	unknowns = slices.DeleteFunc(unknowns, func(u unknown) bool { return !u.sort.Numeric() })
	groups := append([][]wish{{allMultiples(unknowns, 1), allMultiples(unknowns, 100)}}, steps...)
	groups = append(groups, q.timeWishes(times)...)
	for _, u := range unknowns {
		groups = append(groups, []wish{
			u.between(0, 0, 1), u.between(1, 1, 1), u.between(-1, 3, 1), u.between(-10, 10, 1),
			u.near(q.numbers, 0), u.near(q.numbers, 1), u.between(-1000, 1000, 1), u.between(-10, 10, 2), u.between(-1000, 1000, 100),
		})
	}
	return groups
}

// timeWishes wants days and instants soon after a morning before the dates that the query names, and on the hour.
func (q *query) timeWishes(times []unknown) (groups [][]wish) {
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
	each := func(before, after, unit int64) wish {
		wishes := make([]wish, len(times))
		for i, u := range times {
			wishes[i] = u.spaced(day-before, day+after, day, 1)
			if u.sort == logic.Real {
				at := func(day int64) int64 { return clocks.Instant(day, 9*3600) }
				wishes[i] = u.spaced(at(day-before), at(day+after), at(day), unit)
			}
		}
		return all(wishes...)
	}
	var stretches, units []wish
	for _, days := range [][2]int64{{0, 0}, {0, 4}, {0, 14}, {0, 45}, {45, 45}, {0, year + 90}, {2 * year, 2 * year}, {30 * year, 30 * year}} {
		stretches = append(stretches, each(days[0], days[1], 0))
	}
	for _, unit := range []int64{calendar.Day, 3600, 60, 1} {
		units = append(units, each(300*year, 9000*year, unit))
	}
	return [][]wish{stretches, units}
}

// spaced wishes u to lie between two numbers and, unless the unit is 0, a whole number of units from a third.
func (u unknown) spaced(least, most, origin, unit int64) wish {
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

func (u unknown) is(value string) wish {
	return wish{apply("=", u.term, value), func(v valuation) bool { return v[u.term].atom == value }}
}

func (u unknown) such(text string, test func(*big.Rat) bool) wish {
	return wish{text, func(v valuation) bool {
		n := v[u.term].number()
		return n != nil && test(n)
	}}
}

// multiple wishes u to be a whole number of parts of 1.
func (u unknown) multiple(parts int64) wish {
	scale, text := big.NewRat(parts, 1), "true"
	if u.sort == logic.Real {
		text = apply("is_int", apply("*", numeral(scale, u.sort), u.term))
	}
	return u.such(text, func(n *big.Rat) bool { return n.Mul(n, scale).IsInt() })
}

func allMultiples(unknowns []unknown, parts int64) wish {
	each := make([]wish, len(unknowns))
	for i, u := range unknowns {
		each[i] = u.multiple(parts)
	}
	return all(each...)
}

func all(wishes ...wish) wish {
	texts := make([]string, len(wishes))
	for i, w := range wishes {
		texts[i] = w.text
	}
	return wish{and(texts...), func(v valuation) bool {
		return !slices.ContainsFunc(wishes, func(w wish) bool { return !w.granted(v) })
	}}
}

func (u unknown) between(least, most, parts int64) wish {
	low, high := big.NewRat(least, 1), big.NewRat(most, 1)
	bounds := u.such(apply("<=", numeral(low, u.sort), u.term, numeral(high, u.sort)),
		func(n *big.Rat) bool { return low.Cmp(n) <= 0 && n.Cmp(high) <= 0 })
	if least == most {
		return bounds
	}
	return all(bounds, u.multiple(parts))
}

// near wishes u to lie at the given distance from one of the numbers.
func (u unknown) near(numbers []*logic.Expr, distance int64) wish {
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
