package reach

import (
	"cmp"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/logic"
)

// An arithmetic writes comparisons of any sort as rows over numbers, and remembers them.
type arithmetic struct {
	codes    map[*logic.Expr]*big.Rat // of the literals that are no numbers
	literals map[*logic.Sort][]*logic.Expr
	rows     map[*logic.Expr]*row
	columns  map[*logic.Expr]*column
	effort   int // in pieces too small to count as work one by one
}

func newArithmetic() arithmetic {
	return arithmetic{codes: map[*logic.Expr]*big.Rat{}, literals: map[*logic.Sort][]*logic.Expr{}, rows: map[*logic.Expr]*row{}, columns: map[*logic.Expr]*column{}}
}

// number returns the number for a literal. Those of a sort without numbers count from 0.
func (a *arithmetic) number(literal *logic.Expr) *big.Rat {
	if literal.Op() == logic.OpNumber {
		return literal.Number()
	}
	if a.codes[literal] == nil {
		sort := literal.Sort()
		if a.literal(sort, zero); !slices.Contains(a.literals[sort], literal) {
			a.literals[sort] = append(a.literals[sort], literal)
		}
		a.codes[literal] = big.NewRat(int64(slices.Index(a.literals[sort], literal)), 1)
	}
	return a.codes[literal]
}

// literal is the inverse of [arithmetic.number]. It makes up a text for a number that has none.
func (a *arithmetic) literal(sort *logic.Sort, n *big.Rat) *logic.Expr {
	if sort.Numeric() {
		return logic.Number(n)
	}
	if a.literals[sort] == nil && sort.Finite() {
		a.literals[sort] = sort.Values()
	}
	i := int(n.Num().Int64())
	for suffix := 1; len(a.literals[sort]) <= i; suffix++ {
		a.literals[sort] = with(a.literals[sort], logic.Text(sort, strings.ToLower(sort.Name)+strconv.Itoa(suffix)))
	}
	return a.literals[sort][i]
}

// rowOf returns the row for a comparison or its negation.
func (a *arithmetic) rowOf(literal *logic.Expr) *row {
	if a.rows[literal] == nil {
		c, numeric := constraintOf(literal)
		if same := cmp.Or(literal.Negated(logic.OpEqual), literal); !numeric {
			c = constraint{a.counted(same.Arg(0)).plus(minusOne, a.counted(same.Arg(1))), logic.OpEqual}
			if same != literal {
				c.relation = logic.OpNotEqual
			}
		}
		r := a.row(c.linear, c.relation)
		r.literal, a.rows[literal] = literal, r
	}
	return a.rows[literal]
}

// counted is linearOf for a term of any sort.
func (a *arithmetic) counted(term *logic.Expr) linear {
	if term.IsLiteral() {
		return constant(a.number(term))
	}
	return linearOf(term)
}

func (a *arithmetic) row(sum linear, relation logic.Op) *row {
	for _, m := range sum.monomials {
		if is(m.term, logic.Midnight) {
			if least, most := midnights(m.term); least.constant.Cmp(most.constant) == 0 {
				return a.row(sum.plus(m.factor, least.plus(minusOne, linearOf(m.term))), relation)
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
		r.terms = append(r.terms, multiple{a.column(m.term), small(m.factor)})
	}
	slices.SortFunc(r.terms, func(x, y multiple) int { return x.id - y.id })
	return r.reduced()
}

// midnights returns the earliest and the latest that the first instant of a day can be.
func midnights(midnight *logic.Expr) (least, most linear) {
	ahead := calendar.Of(midnight.Symbol().Calendar).Table(calendar.Ahead, 0)
	utc := linearOf(midnight.Arg(0)).times(big.NewRat(calendar.Day, 1))
	return utc.plus(minusOne, constant(big.NewRat(ahead.Most, 1))), utc.plus(minusOne, constant(big.NewRat(ahead.Least, 1)))
}

func (a *arithmetic) column(term *logic.Expr) *column {
	if c := a.columns[term]; c != nil {
		return c
	}
	c := &column{id: len(a.columns), term: term, whole: term.Sort() != logic.Real}
	a.columns[term] = c
	for _, arg := range term.Args() {
		for _, m := range a.counted(arg).monomials {
			c.args = append(c.args, a.column(m.term))
		}
	}
	self, after := linear{[]monomial{{term, one}}, zero}, linear{[]monomial{{term, one}}, one}
	between := func(least, value, most linear, upper logic.Op) {
		c.axioms = []*row{a.row(least.plus(minusOne, value), logic.OpAtMost), a.row(value.plus(minusOne, most), upper)}
	}
	switch f := term.Symbol(); {
	case term.Sort().Finite():
		between(constant(zero), self, constant(big.NewRat(int64(len(term.Sort().Values())), 1)), logic.OpLess)
	case !term.Sort().Numeric():
		c.axioms = []*row{a.row(self.times(minusOne), logic.OpAtMost)}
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
func (a *arithmetic) rowsOf(literals []*logic.Expr) (rows []*row, columns []*column) {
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
		include(a.rowOf(literal))
	}
	return rows, columns
}

// refutes reports whether elimination alone shows that some comparisons cannot hold.
func (a *arithmetic) refutes(literals []*logic.Expr) bool {
	defer bailout.Catch(new(error))
	rows, _ := a.rowsOf(literals)
	a.effort += 4 * len(rows)
	return eliminate(rows).refuted != nil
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
func (a *arithmetic) sideGoals(literals []*logic.Expr) (goals [][]*logic.Expr, err error) {
	defer bailout.Catch(&err)
	rows, columns := a.rowsOf(literals)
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
