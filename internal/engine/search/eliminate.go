package search

import (
	"slices"

	"github.com/clprove/clprove/logic"
)

// exists returns a core formula for `exists s. condition`. It has no quantifier
// if the condition only equates s with a term or bounds it, since Z3 is then much faster.
func exists(s *logic.Symbol, condition *logic.Expr) *logic.Expr {
	rest, simple := logic.True, true
	var lower, upper []bound
	conjuncts := logic.Operands(logic.OpAnd, condition)
	for i, conjunct := range conjuncts {
		relation, denied := conjunct, conjunct.Op() == logic.OpNot
		if denied {
			relation = conjunct.Arg(0)
		}
		switch term, below := isolate(s, relation); {
		case !conjunct.Mentions(s):
			rest = logic.And(rest, conjunct)
		case term == nil || !s.Sort.Accepts(term.Sort()) || relation.Op() == logic.OpEqual && denied:
			simple = false
		case relation.Op() == logic.OpEqual:
			instance, _ := logic.Substitution{s: term}.Apply(logic.And(slices.Delete(conjuncts, i, i+1)...)) // the sort fits
			return core(instance)
		case below == denied:
			lower = append(lower, bound{term, !denied})
		default:
			upper = append(upper, bound{term, !denied})
		}
	}
	if !simple {
		leavesOpen := func(denied *logic.Expr) bool { return !equates(logic.Not(denied), s) }
		for i, conjunct := range conjuncts {
			cases := logic.Operands(logic.OpAnd, logic.Not(conjunct))
			if len(cases) > 1 && !slices.ContainsFunc(cases, leavesOpen) {
				others := logic.And(slices.Delete(conjuncts, i, i+1)...)
				for j, denied := range cases {
					cases[j] = exists(s, logic.And(logic.Not(denied), others))
				}
				return logic.Or(cases...)
			}
		}
		return core(logic.Bind(logic.OpExists, s, condition))
	}
	for _, low := range lower {
		for _, high := range upper {
			rest = logic.And(rest, between(low, high, s.Sort))
		}
	}
	return rest
}

// equates reports whether a conjunct of e says what s is.
func equates(e *logic.Expr, s *logic.Symbol) bool {
	return slices.ContainsFunc(logic.Operands(logic.OpAnd, e), func(conjunct *logic.Expr) bool {
		term, _ := isolate(s, conjunct)
		return term != nil && conjunct.Op() == logic.OpEqual
	})
}

// isolate restates a comparison in which s occurs once, in a sum, as s = term,
// s < term if below is set, or else term < s. For any other formula term is nil.
func isolate(s *logic.Symbol, relation *logic.Expr) (term *logic.Expr, below bool) {
	if op := relation.Op(); op != logic.OpEqual && op != logic.OpLess {
		return nil, false
	}
	side, term, below := split(s, relation)
	side, term, reversed := undoSums(s, side, term)
	if side != logic.Ref(s) || term.Mentions(s) {
		return nil, false
	}
	return term, below != reversed
}

// split returns the operand of e that mentions s, the other, and whether that is their order.
func split(s *logic.Symbol, e *logic.Expr) (with, without *logic.Expr, first bool) {
	if e.Arg(0).Mentions(s) {
		return e.Arg(0), e.Arg(1), true
	}
	return e.Arg(1), e.Arg(0), false
}

// undoSums moves what is added to s from one side of a comparison to the other, which may reverse it.
func undoSums(s *logic.Symbol, side, term *logic.Expr) (_, _ *logic.Expr, reversed bool) {
	for op := side.Op(); op == logic.OpAdd || op == logic.OpSub || op == logic.OpNegate; op = side.Op() {
		if op == logic.OpNegate {
			side, term, reversed = side.Arg(0), logic.New(logic.OpNegate, term), !reversed
			continue
		}
		with, without, first := split(s, side)
		side = with
		switch {
		case op == logic.OpAdd:
			term = logic.New(logic.OpSub, term, without)
		case first:
			term = logic.New(logic.OpAdd, term, without)
		default:
			term, reversed = logic.New(logic.OpSub, without, term), !reversed
		}
	}
	return side, term, reversed
}

// solve guesses the value of s that makes a linear pattern equal to a term, or returns nil.
func solve(s *logic.Symbol, pattern, term *logic.Expr) *logic.Expr {
	for pattern, term, _ = undoSums(s, pattern, term); pattern.Op() == logic.OpMul; pattern, term, _ = undoSums(s, pattern, term) {
		with, factor, _ := split(s, pattern)
		if factor.Op() != logic.OpNumber || factor.Number().Sign() == 0 {
			return nil
		}
		division := logic.OpDivide
		if s.Sort == logic.Int && term.Sort() == logic.Int && factor.Sort() == logic.Int {
			division = logic.OpDiv
		}
		pattern, term = with, logic.New(division, term, factor)
	}
	if pattern != logic.Ref(s) || term.Mentions(s) || !term.Closed() {
		return nil
	}
	return term
}

type bound struct {
	term   *logic.Expr
	strict bool
}

// between says that some value of the sort lies within the bounds.
func between(low, high bound, sort *logic.Sort) *logic.Expr {
	if low.strict && high.strict && sort == logic.Int {
		low.term = logic.New(logic.OpAdd, low.term, logic.Integer(1))
	}
	if low.strict || high.strict {
		return logic.New(logic.OpLess, low.term, high.term)
	}
	return logic.Not(logic.New(logic.OpLess, high.term, low.term))
}
