package reach

import (
	"cmp"
	"math/big"
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/logic"
)

// A valuation gives a number to each symbol at each list of arguments, and 0 to what it leaves
// out. A truth value, a member of an enum and a text each count as a number; see [arithmetic.number].
type valuation struct {
	*arithmetic
	numbers map[entry]*big.Rat
}

type entry struct {
	symbol *logic.Symbol
	args   string
}

func (v *valuation) entry(application *logic.Expr) entry {
	if len(application.Symbol().Params) == 0 {
		return entry{symbol: application.Symbol()}
	}
	var args strings.Builder
	for _, arg := range application.Args() {
		args.WriteString(v.value(arg).RatString() + " ")
	}
	return entry{application.Symbol(), args.String()}
}

func (v *valuation) holds(formula *logic.Expr) bool { return v.value(formula).Sign() != 0 }

// value evaluates a term, or a formula without quantifiers, in the model.
func (v *valuation) value(e *logic.Expr) *big.Rat {
	switch {
	case e.IsLiteral():
		return v.number(e)
	case unknown(e.Symbol()):
		return cmp.Or(v.numbers[v.entry(e)], zero)
	}
	args := make([]*big.Rat, 0, 3)
	for _, arg := range e.Args() {
		args = append(args, v.value(arg))
	}
	return cmp.Or(apply(e, args), zero)
}

func truthValue(holds bool) *big.Rat {
	if holds {
		return one
	}
	return zero
}

// apply returns the value of an operator at some numbers, or nil if it has none that is known.
func apply(e *logic.Expr, args []*big.Rat) *big.Rat {
	var x, y *big.Rat
	if len(args) > 0 {
		x, y = args[0], args[len(args)-1]
	}
	switch op, f := e.Op(), e.Symbol(); {
	case f != nil && f.Calendar != nil:
		if n, err := f.Calendar.Dates.Compute(f.Function, slices.Clone(args)...); err == nil {
			return n
		}
	case op == logic.OpAdd:
		return add(x, y)
	case op == logic.OpSub:
		return new(big.Rat).Sub(x, y)
	case op == logic.OpMul:
		return multiply(x, y)
	case op == logic.OpNegate:
		return new(big.Rat).Neg(x)
	case op == logic.OpFloor:
		return floor(x)
	case op == logic.OpDivide || op == logic.OpDiv || op == logic.OpMod || op == logic.OpRound:
		if n, err := model.Compute(op, logic.Number(x), logic.Number(y)); err == nil {
			return n.Number()
		}
	case op == logic.OpIte:
		return args[2-x.Sign()]
	case op == logic.OpTrue:
		return one
	case op == logic.OpNot:
		return truthValue(x.Sign() == 0)
	case op == logic.OpAnd:
		return multiply(x, y)
	case op == logic.OpEqual:
		return truthValue(x.Cmp(y) == 0)
	case op == logic.OpLess:
		return truthValue(x.Cmp(y) < 0)
	}
	return nil
}

// compute tries to settle comparisons without Z3. It changes the model to make them true, or returns some that cannot hold.
func (v *valuation) compute(literals []*logic.Expr) (core []*logic.Expr, err error) {
	const mostCases = 48
	defer bailout.Catch(&err)
	rows, columns := v.rowsOf(literals)
	tried := 0
	var search func(rows []*row) bool
	search = func(rows []*row) bool {
		if tried++; tried > mostCases {
			bailout.With(errTooHard)
		}
		v.effort += 4 * len(rows)
		e := eliminate(rows)
		if e.refuted != nil {
			core = e.refuted.literals(core)
			return false
		}
		var cases [][]*row
		switch values, obstacle := e.values(); {
		case values != nil:
			cases = v.adopt(columns, values)
		case obstacle != nil:
			core, cases = obstacle.literals(core), v.trichotomy([]linear{obstacle.constraint().linear}, nil, false)[1:]
		default:
			bailout.With(errTooHard)
		}
		return cases == nil || slices.ContainsFunc(cases, func(more []*row) bool { return search(slices.Concat(rows, more)) })
	}
	switch {
	case !search(rows):
		return core, nil
	case slices.ContainsFunc(literals, func(l *logic.Expr) bool { return !v.holds(l) }):
		return nil, errTooHard
	}
	return nil, nil
}

// trichotomy lists the cases: all the differences are zero, and then so is the result; or one is the first that is below or above it.
// A result that rises with the only difference has its sign.
func (v *valuation) trichotomy(differences []linear, result *linear, rises bool) [][]*row {
	cases := [][]*row{nil}
	differences = slices.DeleteFunc(differences, func(d linear) bool { return d.monomials == nil && d.constant.Sign() == 0 })
	for _, d := range differences {
		for _, sign := range []*big.Rat{one, minusOne} {
			rows := append(slices.Clip(cases[0]), v.row(d.times(sign), logic.OpLess))
			if len(differences) == 1 && rises {
				rows = append(rows, v.row(result.times(sign), logic.OpAtMost))
			}
			cases = append(cases, rows)
		}
		cases[0] = append(cases[0], v.row(d, logic.OpEqual))
	}
	if result != nil {
		cases[0] = append(cases[0], v.row(*result, logic.OpEqual))
	}
	return cases
}

// adopt puts the values of columns in the model. If they are not what their functions can give, it returns cases in none of which they are possible.
func (v *valuation) adopt(columns []*column, values map[*column]*big.Rat) [][]*row {
	var wrong *column
	columns = slices.DeleteFunc(slices.Clone(columns), func(c *column) bool { return values[c] == nil })
	for i, c := range columns {
		f := c.term.Symbol()
		if unknown(f) {
			v.numbers[v.entry(c.term)] = values[c]
		} else if v.value(c.term).Cmp(values[c]) != 0 && (wrong == nil || f != nil && wrong.term.Symbol() != nil && v.day(c.term).Cmp(v.day(wrong.term)) < 0) {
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
					d := v.counted(arg).plus(minusOne, v.counted(other.term.Arg(k)))
					value := d.constant
					for _, m := range d.monomials {
						value = add(value, multiply(m.factor, cmp.Or(values[v.column(m.term)], v.value(m.term))))
					}
					differences, order = append(differences, d), cmp.Or(order, value.Sign())
				}
			}
			if rises := f.Calendar != nil && len(differences) == 1; order == 0 || rises && order != values[c].Cmp(values[other]) {
				return v.trichotomy(differences, new(linearOf(c.term).plus(minusOne, linearOf(other.term))), rises)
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
		args = append(args, v.value(arg))
		differences = append(differences, linearOf(arg).plus(minusOne, constant(v.value(arg))))
	}
	value := apply(wrong.term, args)
	if value == nil || wrong.term.Op() == logic.OpIte {
		bailout.With(errTooHard)
	}
	return v.trichotomy(differences, new(linearOf(wrong.term).plus(minusOne, constant(value))), wrong.term.Symbol() != nil)
}

// day says roughly when the innermost calendar function of a term applies.
func (v *valuation) day(term *logic.Expr) *big.Rat {
	inner := term
	walk(term, func(e *logic.Expr) bool {
		if f := e.Symbol(); f != nil && f.Calendar != nil {
			inner = e
		}
		return true
	})
	if inner.Arg(0).Sort() == logic.Real {
		return multiply(big.NewRat(1, calendar.Day), v.value(inner.Arg(0)))
	}
	return v.value(inner.Arg(0))
}

// substitute is [valuation.compute] after each symbol that an equation gives has been replaced. Nested functions of equal arguments are then one term.
func (v *valuation) substitute(formulas []*logic.Expr) (core []*logic.Expr, err error) {
	var given []binding
	rest, uses := slices.Clone(formulas), make([][]*logic.Expr, len(formulas))
	for i := range rest {
		e := rest[i]
		for side := 0; side < 2 && e.Op() == logic.OpEqual && rest[i] == e; side++ {
			x, value := e.Arg(side), e.Arg(1-side)
			if !unknown(x.Symbol()) || len(x.Args()) > 0 || !x.Sort().Accepts(value.Sort()) || contains(value, x) {
				continue
			}
			given, rest[i] = append(given, binding{x.Symbol(), value}), logic.True
			for j := range rest {
				if contains(rest[j], x) {
					rest[j], uses[j] = replace(rest[j], x, value), slices.Concat(uses[j], uses[i], formulas[i:i+1])
				}
			}
		}
	}
	needed := []*logic.Expr{logic.Never}
	if !slices.Contains(rest, logic.Never) {
		needed, err = v.compute(slices.DeleteFunc(slices.Clone(rest), func(e *logic.Expr) bool { return e == logic.True }))
	}
	for _, e := range needed {
		i := slices.Index(rest, e)
		for _, f := range append(uses[i], formulas[i]) {
			core = with(core, f)
		}
	}
	for _, b := range slices.Backward(given) {
		v.numbers[entry{symbol: b.variable}] = v.value(b.term)
	}
	return core, err
}
