package reach

import (
	"math/big"
	"slices"

	"github.com/clprove/clprove/logic"
)

var zero, one, minusOne = new(big.Rat), big.NewRat(1, 1), big.NewRat(-1, 1)

// A linear is a number plus multiples of terms that are not sums. Its numbers are shared, and never changed.
type linear struct {
	monomials []monomial
	constant  *big.Rat
}

type monomial struct {
	term   *logic.Expr
	factor *big.Rat
}

func constant(n *big.Rat) linear { return linear{constant: n} }

func linearOf(e *logic.Expr) linear {
	switch e.Op() {
	case logic.OpNumber:
		return constant(e.Number())
	case logic.OpAdd:
		return linearOf(e.Arg(0)).plus(one, linearOf(e.Arg(1)))
	case logic.OpSub:
		return linearOf(e.Arg(0)).plus(minusOne, linearOf(e.Arg(1)))
	case logic.OpNegate:
		return linearOf(e.Arg(0)).times(minusOne)
	case logic.OpMul, logic.OpDivide:
		switch a, b := linearOf(e.Arg(0)), linearOf(e.Arg(1)); {
		case e.Op() == logic.OpMul && a.monomials == nil:
			return b.times(a.constant)
		case e.Op() == logic.OpMul && b.monomials == nil:
			return a.times(b.constant)
		case b.monomials == nil && b.constant.Sign() != 0:
			return a.times(new(big.Rat).Inv(b.constant))
		}
	}
	e = e.Map(normal)
	if args := e.Args(); len(args) > 0 && !unknown(e.Symbol()) && !slices.ContainsFunc(args, func(arg *logic.Expr) bool { return arg.Op() != logic.OpNumber }) {
		if value := apply(e, []*big.Rat{args[0].Number(), args[len(args)-1].Number()}[:len(args)]); value != nil {
			return constant(value)
		}
	}
	if is(e, logic.DayOf) && is(e.Arg(0), logic.Midnight) && e.Arg(0).Symbol().Calendar == e.Symbol().Calendar {
		return linearOf(e.Arg(0).Arg(0))
	}
	return linear{[]monomial{{e, one}}, zero}
}

// is reports whether a term applies a function of a calendar.
func is(term *logic.Expr, f logic.CalendarFunction) bool {
	return term.Symbol() != nil && term.Symbol().Calendar != nil && term.Symbol().Function == f
}

// normal returns a term or a literal with its sums worked out.
func normal(e *logic.Expr) *logic.Expr {
	if e.Sort().Numeric() {
		return linearOf(e).term()
	}
	if c, ok := constraintOf(e); ok {
		if m := c.monomials; len(m) == 2 && c.constant.Sign() == 0 && is(m[0].term, logic.Midnight) && m[1].term.Symbol() == m[0].term.Symbol() && add(m[0].factor, m[1].factor).Sign() == 0 {
			c = constraint{linearOf(m[0].term.Arg(0)).plus(minusOne, linearOf(m[1].term.Arg(0))).times(m[0].factor), c.relation}.tightened()
		}
		return c.formula()
	}
	args := e.Args()
	for i, arg := range args {
		if !arg.Has(logic.Quantifies) {
			args[i] = normal(arg)
		}
	}
	if e.Op() == logic.OpEqual && args[0].IsLiteral() {
		slices.Reverse(args)
	}
	return logic.Rebuild(e, args)
}

// plus returns a + k·b.
func (a linear) plus(k *big.Rat, b linear) linear {
	sum := linear{slices.Clone(a.monomials), add(a.constant, multiply(k, b.constant))}
	for _, m := range b.monomials {
		if i := slices.IndexFunc(sum.monomials, func(n monomial) bool { return n.term == m.term }); i >= 0 {
			sum.monomials[i].factor = add(sum.monomials[i].factor, multiply(k, m.factor))
		} else {
			sum.monomials = append(sum.monomials, monomial{m.term, multiply(k, m.factor)})
		}
	}
	if sum.monomials = slices.DeleteFunc(sum.monomials, func(m monomial) bool { return m.factor.Sign() == 0 }); len(sum.monomials) == 0 {
		sum.monomials = nil
	}
	return sum
}

func (a linear) times(k *big.Rat) linear { return constant(zero).plus(k, a) }

func add(a, b *big.Rat) *big.Rat {
	switch {
	case a.Sign() == 0:
		return b
	case b.Sign() == 0:
		return a
	}
	return new(big.Rat).Add(a, b)
}

func multiply(a, b *big.Rat) *big.Rat {
	switch {
	case a == one || b.Sign() == 0:
		return b
	case b == one:
		return a
	}
	return new(big.Rat).Mul(a, b)
}

func floor(n *big.Rat) *big.Rat { return new(big.Rat).SetInt(new(big.Int).Div(n.Num(), n.Denom())) }

func (a linear) factor(x *logic.Expr) *big.Rat {
	for _, m := range a.monomials {
		if m.term == x {
			return m.factor
		}
	}
	return zero
}

// solve returns the value of x that makes a zero. It fails unless x is a monomial, and in no other.
func (a linear) solve(x *logic.Expr) (value linear, ok bool) {
	k := a.factor(x)
	if k.Sign() == 0 || slices.ContainsFunc(a.monomials, func(m monomial) bool { return m.term != x && contains(m.term, x) }) {
		return value, false
	}
	return linear{[]monomial{{x, one}}, zero}.plus(new(big.Rat).Quo(minusOne, k), a), true
}

func (a linear) term() (sum *logic.Expr) {
	include := func(term *logic.Expr, factor *big.Rat) {
		op := logic.OpAdd
		if sum != nil && factor.Sign() < 0 {
			op, factor = logic.OpSub, new(big.Rat).Neg(factor)
		}
		if term == nil {
			term = logic.Number(factor)
		} else if factor.Cmp(one) != 0 {
			term = logic.New(logic.OpMul, logic.Number(factor), term)
		}
		if sum != nil {
			term = logic.New(op, sum, term)
		}
		sum = term
	}
	for _, m := range a.monomials {
		include(m.term, m.factor)
	}
	if sum == nil || a.constant.Sign() != 0 {
		include(nil, a.constant)
	}
	return sum
}

// A constraint compares a linear with zero.
type constraint struct {
	linear
	relation logic.Op // OpEqual, OpNotEqual, OpLess or OpAtMost
}

// constraintOf reads a comparison of numbers, or its negation.
func constraintOf(literal *logic.Expr) (c constraint, ok bool) {
	e, denied := literal, literal.Op() == logic.OpNot
	if denied {
		e = e.Arg(0)
	}
	if e.Op() != logic.OpEqual && e.Op() != logic.OpLess || !e.Arg(0).Sort().Numeric() {
		return c, false
	}
	c = constraint{linearOf(e.Arg(0)).plus(minusOne, linearOf(e.Arg(1))), e.Op()}
	if denied && e.Op() == logic.OpEqual {
		c.relation = logic.OpNotEqual
	} else if denied {
		c = constraint{c.times(minusOne), logic.OpAtMost}
	}
	return c.tightened(), true
}

// tightened scales a constraint so that its factors are whole and coprime. If its terms are whole too, it is then no longer strict.
func (c constraint) tightened() constraint {
	numerator, denominator, whole := new(big.Int), big.NewInt(1), true
	for _, m := range c.monomials {
		numerator.GCD(nil, nil, numerator, m.factor.Num())
		if !m.factor.IsInt() {
			denominator.Mul(denominator, new(big.Int).Quo(m.factor.Denom(), new(big.Int).GCD(nil, nil, denominator, m.factor.Denom())))
		}
		whole = whole && m.term.Sort() == logic.Int
	}
	if c.monomials != nil && numerator.Cmp(denominator) != 0 {
		c.linear = c.times(new(big.Rat).SetFrac(denominator, numerator))
	}
	if whole && (c.relation == logic.OpLess || c.relation == logic.OpAtMost && !c.constant.IsInt()) {
		c.constant, c.relation = add(floor(c.constant), one), logic.OpAtMost
	}
	return c
}

func (c constraint) holdsOf(value *big.Rat) bool {
	switch sign := value.Sign(); c.relation {
	case logic.OpEqual:
		return sign == 0
	case logic.OpNotEqual:
		return sign != 0
	default:
		return sign < 0 || sign == 0 && c.relation == logic.OpAtMost
	}
}

// formula writes the constraint with a positive factor for each term.
func (c constraint) formula() *logic.Expr {
	if c.monomials == nil {
		return logic.Truth(c.holdsOf(c.constant))
	}
	left := linear{slices.DeleteFunc(slices.Clone(c.monomials), func(m monomial) bool { return m.factor.Sign() < 0 }), zero}
	if len(left.monomials) == 0 || len(left.monomials) < len(c.monomials) && c.constant.Sign() > 0 {
		left.constant = c.constant
	}
	a, b := left.term(), left.plus(minusOne, c.linear).term()
	switch c.relation {
	case logic.OpNotEqual:
		return logic.Not(logic.Equal(a, b))
	case logic.OpAtMost:
		return logic.Not(logic.New(logic.OpLess, b, a))
	}
	return logic.New(c.relation, a, b)
}

// boundaries returns the values of x at which comparisons may change their truth.
func boundaries(x *logic.Expr, comparisons []*logic.Expr) (bounds []*logic.Expr) {
	for _, e := range comparisons {
		c, ok := constraintOf(e)
		if !ok {
			continue
		}
		if value, ok := c.solve(x); ok {
			bounds = with(bounds, value.term())
		}
		for _, m := range c.monomials {
			f := m.term.Symbol()
			if !is(m.term, logic.DayOf) && !is(m.term, logic.Midnight) {
				continue
			}
			value, ok := c.solve(m.term)
			if !ok || !f.Sort.Accepts(value.term().Sort()) || contains(value.term(), x) {
				continue
			}
			at := []*logic.Expr{f.Calendar.Apply(logic.DayOf, value.term())}
			if f.Function == logic.DayOf {
				at = []*logic.Expr{f.Calendar.Apply(logic.Midnight, value.term()), f.Calendar.Apply(logic.Midnight, value.plus(one, constant(one)).term())}
			}
			for _, arg := range at {
				if value, ok := linearOf(m.term.Arg(0)).plus(minusOne, linearOf(arg)).solve(x); ok {
					bounds = with(bounds, value.term())
				}
			}
		}
	}
	return bounds
}
