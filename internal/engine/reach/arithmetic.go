package reach

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/logic"
)

// rowOf returns the row for a comparison or its negation.
func (e *Engine) rowOf(literal *logic.Expr) *row {
	if e.rows[literal] == nil {
		c, numeric := constraintOf(literal)
		if same := cmp.Or(literal.Negated(logic.OpEqual), literal); !numeric {
			c = constraint{e.counted(same.Arg(0)).plus(minusOne, e.counted(same.Arg(1))), logic.OpEqual}
			if same != literal {
				c.relation = logic.OpNotEqual
			}
		}
		r := e.row(c.linear, c.relation)
		r.literal, e.rows[literal] = literal, r
	}
	return e.rows[literal]
}

// counted is linearOf for a term of any sort.
func (e *Engine) counted(term *logic.Expr) linear {
	if term.IsLiteral() {
		return constant(e.number(term))
	}
	return linearOf(term)
}

func (e *Engine) row(sum linear, relation logic.Op) *row {
	for _, m := range sum.monomials {
		if is(m.term, logic.Midnight) {
			if least, most := midnights(m.term); least.constant.Cmp(most.constant) == 0 {
				return e.row(sum.plus(m.factor, least.plus(minusOne, linearOf(m.term))), relation)
			}
		}
	}
	scale := new(big.Rat).SetInt(sum.constant.Denom())
	for _, m := range sum.monomials {
		scale = multiply(scale, new(big.Rat).SetInt(multiply(scale, m.factor).Denom()))
	}
	small := func(n *big.Rat) int64 {
		if n = multiply(scale, n); n.Num().BitLen() > 60 {
			bailout.With(errTooHard)
		}
		return n.Num().Int64()
	}
	r := &row{constant: small(sum.constant), relation: relation}
	for _, m := range sum.monomials {
		r.terms = append(r.terms, multiple{e.column(m.term), small(m.factor)})
	}
	slices.SortFunc(r.terms, func(a, b multiple) int { return a.id - b.id })
	return r.reduced()
}

// midnights returns the earliest and the latest that the first instant of a day can be.
func midnights(midnight *logic.Expr) (least, most linear) {
	ahead := calendar.Of(midnight.Symbol().Calendar).Table(calendar.Ahead, 0)
	utc := linearOf(midnight.Arg(0)).times(big.NewRat(calendar.Day, 1))
	return utc.plus(minusOne, constant(big.NewRat(ahead.Most, 1))), utc.plus(minusOne, constant(big.NewRat(ahead.Least, 1)))
}

func (e *Engine) column(term *logic.Expr) *column {
	if c := e.columns[term]; c != nil {
		return c
	}
	c := &column{id: len(e.columns), term: term, whole: term.Sort() != logic.Real}
	e.columns[term] = c
	for _, arg := range term.Args() {
		for _, m := range e.counted(arg).monomials {
			c.args = append(c.args, e.column(m.term))
		}
	}
	self, after := linear{[]monomial{{term, one}}, zero}, linear{[]monomial{{term, one}}, one}
	between := func(least, value, most linear, upper logic.Op) {
		c.axioms = []*row{e.row(least.plus(minusOne, value), logic.OpAtMost), e.row(value.plus(minusOne, most), upper)}
	}
	switch f := term.Symbol(); {
	case term.Sort().Finite():
		between(constant(zero), self, constant(big.NewRat(int64(len(term.Sort().Values())), 1)), logic.OpLess)
	case !term.Sort().Numeric():
		c.axioms = []*row{e.row(self.times(minusOne), logic.OpAtMost)}
	case term.Op() == logic.OpFloor:
		between(self, linearOf(term.Arg(0)), after, logic.OpLess)
	case f == nil || f.Calendar == nil:
	case f.Function == logic.DayOf:
		between(linearOf(f.Calendar.Apply(logic.Midnight, term)), linearOf(term.Arg(0)), linearOf(f.Calendar.Apply(logic.Midnight, after.term())), logic.OpLess)
	case f.Function == logic.Midnight:
		least, most := midnights(term)
		between(least, self, most, logic.OpAtMost)
	case f.Function == logic.AddMonths:
		if n, small := term.Arg(1).SmallInt(-1200, 1200); small {
			days, from := calendar.Of(f.Calendar).Table(calendar.MonthsLength, int64(n)), linearOf(term.Arg(0))
			between(from.plus(one, constant(big.NewRat(days.Least, 1))), self, from.plus(one, constant(big.NewRat(days.Most, 1))), logic.OpAtMost)
		}
	}
	return c
}

// rowsOf returns the rows for some literals and the axioms of their columns, and those columns, each after those in its arguments.
func (e *Engine) rowsOf(literals []*logic.Expr) (rows []*row, columns []*column) {
	seen := map[*column]bool{}
	var include func(r *row)
	var visit func(c *column)
	visit = func(c *column) {
		if !seen[c] {
			seen[c] = true
			for _, arg := range c.args {
				visit(arg)
			}
			columns = append(columns, c)
			for _, axiom := range c.axioms {
				include(axiom)
			}
		}
	}
	include = func(r *row) {
		rows = append(rows, r)
		for _, t := range r.terms {
			visit(t.column)
		}
	}
	for _, literal := range literals {
		include(e.rowOf(literal))
	}
	return rows, columns
}

// compute tries to settle comparisons without Z3. It changes the model to make them true, or returns some that cannot hold.
func (s *solver) compute(literals []*logic.Expr) (core []*logic.Expr, err error) {
	const mostCases = 48
	defer bailout.Catch(&err)
	rows, columns := s.rowsOf(literals)
	tried := 0
	var search func(rows []*row) bool
	search = func(rows []*row) bool {
		if tried++; tried > mostCases {
			bailout.With(errTooHard)
		}
		s.effort += 4 * len(rows)
		e := eliminate(rows)
		if e.refuted != nil {
			core = e.refuted.literals(core)
			return false
		}
		var cases [][]*row
		switch values, obstacle := e.values(); {
		case values != nil:
			cases = s.adopt(columns, values)
		case obstacle != nil:
			core, cases = obstacle.literals(core), s.trichotomy([]linear{obstacle.constraint().linear}, nil, false)[1:]
		default:
			bailout.With(errTooHard)
		}
		return cases == nil || slices.ContainsFunc(cases, func(more []*row) bool { return search(slices.Concat(rows, more)) })
	}
	switch {
	case !search(rows):
		return core, nil
	case slices.ContainsFunc(literals, func(l *logic.Expr) bool { return !s.holds(l) }):
		return nil, errTooHard
	}
	return nil, nil
}

// trichotomy lists the cases: all the differences are zero, and then so is the result; or one is the first that is below or above it.
// A result that rises with the only difference has its sign.
func (s *solver) trichotomy(differences []linear, result *linear, rises bool) [][]*row {
	cases := [][]*row{nil}
	differences = slices.DeleteFunc(differences, func(d linear) bool { return d.monomials == nil && d.constant.Sign() == 0 })
	for _, d := range differences {
		for _, sign := range []*big.Rat{one, minusOne} {
			rows := append(slices.Clip(cases[0]), s.row(d.times(sign), logic.OpLess))
			if len(differences) == 1 && rises {
				rows = append(rows, s.row(result.times(sign), logic.OpAtMost))
			}
			cases = append(cases, rows)
		}
		cases[0] = append(cases[0], s.row(d, logic.OpEqual))
	}
	if result != nil {
		cases[0] = append(cases[0], s.row(*result, logic.OpEqual))
	}
	return cases
}

// adopt puts the values of columns in the model. If they are not what their functions can give, it returns cases in none of which they are possible.
func (s *solver) adopt(columns []*column, values map[*column]*big.Rat) [][]*row {
	var wrong *column
	columns = slices.DeleteFunc(slices.Clone(columns), func(c *column) bool { return values[c] == nil })
	for i, c := range columns {
		f := c.term.Symbol()
		if unknown(f) {
			s.model[s.entry(c.term)] = values[c]
		} else if s.value(c.term).Cmp(values[c]) != 0 && (wrong == nil || f != nil && wrong.term.Symbol() != nil && s.day(c.term).Cmp(s.day(wrong.term)) < 0) {
			wrong = c
		}
		for _, other := range columns[:i] {
			if f == nil || other.term.Symbol() != f || values[c].Cmp(values[other]) == 0 {
				continue
			}
			var differences []linear
			order := 0
			for k, arg := range c.term.Args() {
				if arg != other.term.Arg(k) {
					d := s.counted(arg).plus(minusOne, s.counted(other.term.Arg(k)))
					value := d.constant
					for _, m := range d.monomials {
						value = add(value, multiply(m.factor, cmp.Or(values[s.column(m.term)], s.value(m.term))))
					}
					differences, order = append(differences, d), cmp.Or(order, value.Sign())
				}
			}
			if rises := f.Calendar != nil && len(differences) == 1; order == 0 || rises && order != values[c].Cmp(values[other]) {
				return s.trichotomy(differences, new(linearOf(c.term).plus(minusOne, linearOf(other.term))), rises)
			}
		}
	}
	if wrong == nil {
		return nil
	}
	// Give the earliest its real value at the arguments that it has.
	var differences []linear
	var args []*big.Rat
	for _, arg := range wrong.term.Args() {
		args = append(args, s.value(arg))
		differences = append(differences, linearOf(arg).plus(minusOne, constant(s.value(arg))))
	}
	value := apply(wrong.term, args)
	if value == nil || wrong.term.Op() == logic.OpIte {
		bailout.With(errTooHard)
	}
	return s.trichotomy(differences, new(linearOf(wrong.term).plus(minusOne, constant(value))), wrong.term.Symbol() != nil)
}

// refutes reports whether elimination alone shows that some comparisons cannot hold.
func (e *Engine) refutes(literals []*logic.Expr) bool {
	defer bailout.Catch(new(error))
	rows, _ := e.rowsOf(literals)
	e.effort += 4 * len(rows)
	return eliminate(rows).refuted != nil
}

// day says roughly when the innermost calendar function of a term applies.
func (s *solver) day(term *logic.Expr) *big.Rat {
	inner := term
	walk(term, func(e *logic.Expr) bool {
		if f := e.Symbol(); f != nil && f.Calendar != nil {
			inner = e
		}
		return true
	})
	if inner.Arg(0).Sort() == logic.Real {
		return multiply(big.NewRat(1, calendar.Day), s.value(inner.Arg(0)))
	}
	return s.value(inner.Arg(0))
}

// literals adds to a list those from which a row comes.
func (r *row) literals(list []*logic.Expr) []*logic.Expr {
	r.ancestors(map[*row]bool{}, func(r *row) bool {
		if r.literal != nil {
			list = with(list, r.literal)
		}
		return true
	})
	return list
}

// ancestors visits a row and, wherever visit returns true, those from which it comes.
func (r *row) ancestors(seen map[*row]bool, visit func(*row) bool) {
	if !seen[r] {
		if seen[r] = true; visit(r) {
			for _, parent := range r.from {
				parent.ancestors(seen, visit)
			}
		}
	}
}

// sideGoals splits the refutation of some comparisons at each place where it rounds a bound. Z3
// then needs no search over whole numbers. Each list cannot hold, and all but the last end in the denial of a bound.
func (e *Engine) sideGoals(literals []*logic.Expr) (goals [][]*logic.Expr, err error) {
	defer bailout.Catch(&err)
	rows, columns := e.rowsOf(literals)
	mixed := slices.ContainsFunc(columns, func(c *column) bool { return c.term.Sort() == logic.Int }) && slices.ContainsFunc(literals, func(l *logic.Expr) bool {
		return slices.ContainsFunc(cmp.Or(l.Negated(logic.OpLess), l.Negated(logic.OpEqual), l).Args(), func(arg *logic.Expr) bool { return arg.Sort() == logic.Real })
	})
	refuted := eliminate(rows).refuted
	if !mixed || refuted == nil {
		return nil, errTooHard
	}
	isBound := func(r *row) bool {
		return r.cut && r.terms != nil && !slices.ContainsFunc(r.terms, func(t multiple) bool { return !t.term.Sort().Numeric() })
	}
	done := map[*row]bool{}
	var prove func(goal *row)
	prove = func(goal *row) {
		var given []*logic.Expr
		goal.ancestors(map[*row]bool{}, func(r *row) bool {
			if r != goal && isBound(r) {
				if !done[r] {
					done[r] = true
					prove(r)
				}
				given = with(given, r.constraint().formula())
				return false
			}
			if r.literal != nil {
				given = with(given, r.literal)
			}
			return true
		})
		if goal != refuted {
			given = append(given, logic.Not(goal.constraint().formula()))
		}
		goals = append(goals, given)
	}
	prove(refuted)
	return goals, nil
}
