package reach

import (
	"math/big"
	"slices"

	"github.com/clprove/clprove/logic"
)

// A cube is a set of states: those in which its literals hold for some values of its witnesses.
type cube []*logic.Expr

func (c cube) variables() []*logic.Symbol {
	if !c.holdsData() {
		return nil
	}
	return slices.DeleteFunc(logic.Symbols(c...), func(s *logic.Symbol) bool { return s.Kind != logic.Witness })
}

func (c cube) holdsData() bool {
	return slices.ContainsFunc(c, func(l *logic.Expr) bool { return l.Has(logic.Data) })
}

// denial says that a state is not in the cube.
func (c cube) denial() *logic.Expr { return logic.Forall(c.variables(), logic.Not(logic.And(c...))) }

// put replaces a term, and tidies the literals that hold it. For nil it tidies them all.
func (c cube) put(x, value *logic.Expr) (result cube) {
	for _, l := range c {
		if x == nil {
			l = normal(l)
		} else if contains(l, x) {
			l = normal(replace(l, x, value))
		}
		if l != logic.True {
			result = with(result, l)
		}
	}
	return result
}

// anchors reports whether x is an argument of a relation that holds, or of a function of the state.
func anchors(literal, x *logic.Expr) (found bool) {
	walk(literal, func(e *logic.Expr) bool {
		counts := e == literal || e.Sort() != logic.Bool || !x.Sort().Numeric()
		found = found || counts && unknown(e.Symbol()) && slices.Contains(e.Args(), x)
		return !found
	})
	return found
}

func (c cube) anchors(x *logic.Expr) bool {
	return slices.ContainsFunc(c, func(l *logic.Expr) bool { return anchors(l, x) })
}

// solve returns a term that an equation gives for x, or nil. An argument of a relation stays a witness.
func (c cube) solve(x *logic.Expr) *logic.Expr {
	anchored := slices.ContainsFunc(c, func(l *logic.Expr) bool { return l.Op() == logic.OpRef && slices.Contains(l.Args(), x) })
	for _, l := range c {
		if l.Op() != logic.OpEqual || !contains(l, x) {
			continue
		}
		value := l.Arg(0)
		if equation, numeric := constraintOf(l); numeric {
			solution, ok := equation.solve(x)
			if !ok {
				continue
			}
			value = solution.term()
		} else if value == x {
			value = l.Arg(1)
		} else if l.Arg(1) != x {
			continue
		}
		bare := value.Op() == logic.OpRef && value.Symbol().Kind == logic.Witness && value.Sort() == x.Sort()
		if x.Sort().Accepts(value.Sort()) && !contains(value, x) && (bare || !anchored) {
			return value
		}
	}
	return nil
}

// without drops a literal, and those about the witnesses that it alone anchors.
func (c cube) without(literal *logic.Expr) cube {
	rest := slices.DeleteFunc(slices.Clone(c), func(l *logic.Expr) bool { return l == literal })
	for _, x := range logic.Refs(cube{literal}.variables()) {
		if anchors(literal, x) && !rest.anchors(x) {
			rest = slices.DeleteFunc(rest, func(l *logic.Expr) bool { return contains(l, x) })
		}
	}
	return rest
}

// numbers lists the numeric variables of the state in a cube.
func (c cube) numbers() []*logic.Expr {
	return logic.Refs(slices.DeleteFunc(logic.Symbols(c...), func(s *logic.Symbol) bool { return s.Kind != logic.Variable || !s.Sort.Numeric() || len(s.Params) > 0 }))
}

// forget returns what a cube says of all but a number, or nil if that is not linear, or no more than dropping its literals gives.
func (c cube) forget(x *logic.Expr) (rest cube) {
	var bounds []constraint
	for _, l := range c {
		if bound, numeric := constraintOf(l); !contains(l, x) {
			rest = append(rest, l)
		} else if _, linear := bound.solve(x); numeric && linear && bound.relation != logic.OpNotEqual {
			bounds = append(bounds, bound)
		} else {
			return nil
		}
	}
	known := len(rest)
	for i, a := range bounds {
		for _, b := range bounds[:i] {
			a := a
			if a.relation == logic.OpEqual {
				a, b = b, a
			}
			k := new(big.Rat).Quo(a.factor(x), b.factor(x))
			if b.relation == logic.OpLess {
				a.relation = logic.OpLess
			}
			if b.relation == logic.OpEqual || k.Sign() < 0 {
				rest = append(rest, constraint{a.plus(k.Neg(k), b.linear), a.relation}.formula())
			}
		}
	}
	if len(rest) == known {
		return nil
	}
	return rest.put(nil, nil)
}
