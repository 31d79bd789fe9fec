package contract

import (
	"slices"

	"github.com/clprove/clprove/logic"
)

// possible returns the condition, on the present state and the variables of a
// guard, for there to be a step that makes the guard true, takes no time and
// obeys the `conflict` declarations. It needs no solver, so that a monitor can
// tell which instances clash.
//
// If any step will do, so will one that holds only actions that the guard asks
// for. Each of those may be present or not, and these unknowns are eliminated.
func possible(guard *logic.Expr, laws []logic.Law) *logic.Expr {
	var s sketch
	s.propose(guard, true)
	s.other = s.unknown(logic.Bool)
	for _, law := range laws {
		if law.Kind == logic.Conflict && s.touches(law.Formula) {
			guard = logic.And(guard, core(law.Formula))
		}
	}
	guard = s.freeNextState(s.evaluate(guard))
	for _, x := range slices.Backward(s.unknowns) {
		guard = eliminate(x, guard)
	}
	return Rewrite(guard, func(e *logic.Expr) *logic.Expr {
		if e.Op() == logic.OpOld {
			return logic.Present(e)
		}
		return nil
	})
}

// A sketch is a step whose actions are known, but not whether each is there.
type sketch struct {
	actions  []candidate
	other    *logic.Expr // some further action is there
	unknowns []*logic.Expr
}

type candidate struct {
	name  *logic.Symbol
	args  []*logic.Expr
	there *logic.Expr
}

func (s *sketch) unknown(sort *logic.Sort) *logic.Expr {
	x := logic.Ref(&logic.Symbol{Name: anonymous, Kind: logic.Witness, Sort: sort})
	s.unknowns = append(s.unknowns, x)
	return x
}

// propose adds the actions that can help e to be true, or to be false.
func (s *sketch) propose(e *logic.Expr, holds bool) {
	switch op := e.Op(); {
	case op == logic.OpNot:
		s.propose(e.Arg(0), !holds)
	case op == logic.OpAnd:
		for _, part := range logic.Operands(logic.OpAnd, e) {
			s.propose(part, holds)
		}
	case op == logic.OpForall && !holds:
		s.propose(logic.Open(e, s.unknown(e.Head().Sort)), holds)
	case op == logic.OpContains && holds, op == logic.OpExactly && holds:
		for _, a := range e.Args() {
			s.actions = append(s.actions, candidate{a.Symbol(), arguments(a), s.unknown(logic.Bool)})
		}
	}
}

func arguments(action *logic.Expr) []*logic.Expr {
	args := make([]*logic.Expr, len(action.Args()))
	for i, arg := range action.Args() {
		args[i] = must(logic.Old(arg))
	}
	return args
}

// touches reports whether the step may hold each action that a law names.
func (s *sketch) touches(law *logic.Expr) bool {
	return !law.MentionsFunc(func(name *logic.Symbol) bool {
		return name.Kind == logic.ActionName && !slices.ContainsFunc(s.actions, func(c candidate) bool { return c.name == name })
	})
}

// evaluate replaces what e says of the step by conditions on the unknowns.
func (s *sketch) evaluate(e *logic.Expr) *logic.Expr {
	return Rewrite(e, func(e *logic.Expr) *logic.Expr {
		switch e.Op() {
		case logic.OpOk:
			return logic.True
		case logic.OpContains, logic.OpExactly:
			return s.covers(e.Args(), s.actions, e.Op() == logic.OpExactly)
		case logic.OpForall:
			if sort := e.Head().Sort; Pins(logic.Not(e.Arg(0)), logic.Bound(0, sort)) {
				return s.forEachArgument(e, sort)
			}
			refuse("a quantifier in a `where` cannot take part in `overrides`; put it in a condition, as in B => F(a)")
		}
		return nil
	})
}

func (s *sketch) forEachArgument(forall *logic.Expr, sort *logic.Sort) *logic.Expr {
	all := logic.True
	for _, c := range s.actions {
		for _, arg := range c.args {
			if sort.Accepts(arg.Sort()) {
				// A name stands for the argument, which an action could not hold once it reads the past.
				x := logic.Ref(&logic.Symbol{Name: anonymous, Kind: logic.Witness, Sort: sort})
				all = logic.And(all, Replace(s.evaluate(logic.Open(forall, x)), x, arg))
			}
		}
	}
	return all
}

// covers says that each wanted action is a different one of the candidates.
func (s *sketch) covers(wanted []*logic.Expr, from []candidate, exactly bool) *logic.Expr {
	if len(wanted) == 0 {
		rest := logic.Never
		if exactly {
			rest = s.other
			for _, c := range from {
				rest = logic.Or(rest, c.there)
			}
		}
		return logic.Not(rest)
	}
	some := logic.Never
	for i, c := range from {
		if c.name == wanted[0].Symbol() {
			same := c.there
			for j, arg := range arguments(wanted[0]) {
				same = logic.And(same, core(logic.New(logic.OpEqual, arg, c.args[j])))
			}
			some = logic.Or(some, logic.And(same, s.covers(wanted[1:], slices.Concat(from[:i], from[i+1:]), exactly)))
		}
	}
	return some
}

// freeNextState makes an unknown of each variable of the state that the step reaches.
func (s *sketch) freeNextState(e *logic.Expr) *logic.Expr {
	return Rewrite(e, func(e *logic.Expr) *logic.Expr {
		switch {
		case e.Op() != logic.OpRef || e.Symbol().Kind != logic.Variable:
			return nil
		case e.Symbol() == logic.Now:
			return must(logic.Old(e))
		}
		return s.unknown(e.Sort())
	})
}

// eliminate returns the condition for some value of x to make e true, by trying
// one value from each stretch on which the comparisons in e agree.
func eliminate(x, e *logic.Expr) *logic.Expr {
	some := logic.Never
	for _, value := range samples(x, e) {
		some = logic.Or(some, Replace(e, x, value))
	}
	if x.Sort().Kind == logic.Opaque {
		some = logic.Or(some, Rewrite(e, func(e *logic.Expr) *logic.Expr {
			if e.Op() == logic.OpEqual && slices.Contains(e.Args(), x) {
				return logic.Truth(e.Arg(0) == e.Arg(1))
			}
			return nil
		}))
	}
	return simplest(some)
}

func samples(x, e *logic.Expr) []*logic.Expr {
	sort := x.Sort()
	if sort.Finite() {
		return Members(sort)
	}
	var bounds []*logic.Expr
	for part := range logic.Subexprs(e) {
		i := slices.Index(part.Args(), x)
		if i < 0 {
			continue
		}
		if part.Op() != logic.OpEqual && part.Op() != logic.OpLess || !sort.Accepts(part.Arg(1-i).Sort()) {
			refuse("`overrides` cannot tell when these norms clash; compare each ?x in them directly with a value of its sort, as in pay(?x) where (x > limit)")
		}
		if part.Arg(1-i) != x {
			bounds = union(bounds, part.Args()[1-i:2-i])
		}
	}
	if !sort.Numeric() {
		return bounds
	}
	values, one := []*logic.Expr{logic.Integer(0)}, logic.Integer(1)
	for i, bound := range bounds {
		values = append(values, bound, fold(logic.New(logic.OpSub, bound, one)), fold(logic.New(logic.OpAdd, bound, one)))
		for _, earlier := range bounds[:i] {
			if sort == logic.Real {
				values = append(values, fold(logic.New(logic.OpDivide, fold(logic.New(logic.OpAdd, bound, earlier)), logic.Integer(2))))
			}
		}
	}
	return values
}

// Members lists the values of a finite sort, as core expressions.
func Members(sort *logic.Sort) []*logic.Expr {
	if sort == logic.Bool {
		return []*logic.Expr{logic.Never, logic.True}
	}
	return sort.Values()
}
