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
		case !mentions(conjunct, s):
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
		for i, conjunct := range conjuncts {
			if cases := logic.Operands(logic.OpAnd, logic.Not(conjunct)); len(cases) > 1 && !slices.ContainsFunc(cases, func(denied *logic.Expr) bool { return !equates(logic.Not(denied), s) }) {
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

func mentions(e *logic.Expr, s *logic.Symbol) bool { return slices.Contains(logic.Symbols(e), s) }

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
	split := func(e *logic.Expr) (with, without *logic.Expr, first bool) {
		if mentions(e.Arg(0), s) {
			return e.Arg(0), e.Arg(1), true
		}
		return e.Arg(1), e.Arg(0), false
	}
	side, term, below := split(relation)
	for side.Op() == logic.OpAdd || side.Op() == logic.OpSub || side.Op() == logic.OpNegate {
		if side.Op() == logic.OpNegate {
			side, term, below = side.Arg(0), logic.New(logic.OpNegate, term), !below
			continue
		}
		with, without, first := split(side)
		switch {
		case side.Op() == logic.OpAdd:
			term = logic.New(logic.OpSub, term, without)
		case first:
			term = logic.New(logic.OpAdd, term, without)
		default:
			term, below = logic.New(logic.OpSub, without, term), !below
		}
		side = with
	}
	if side != logic.Ref(s) || mentions(term, s) {
		return nil, false
	}
	return term, below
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
