package smt

import "github.com/clprove/clprove/logic"

// A signed is a part of a formula, and whether an even number of negations stands above it.
type signed struct {
	formula  *logic.Expr
	positive bool
}

// witnessed gives each existential quantifier that is under no other quantifier
// a constant of its own. That changes no verdict, and most queries about
// patterns are then without quantifiers. A constant serves only one state.
func (c *encoder) witnessed(at signed, done map[signed]*logic.Expr) *logic.Expr {
	e := at.formula
	if !e.Has(logic.Quantifies) {
		return e
	}
	if done[at] == nil {
		switch op := e.Op(); {
		case op == logic.OpNot:
			e = logic.Not(c.witnessed(signed{e.Arg(0), !at.positive}, done))
		case op == logic.OpAnd:
			e = e.Map(func(part *logic.Expr) *logic.Expr { return c.witnessed(signed{part, at.positive}, done) })
		case op == logic.OpForall && logic.Rebuild(e, e.Args()) == logic.Never:
			e = logic.Never // that a term has a value, which Z3 is slow to see of a calendar's
		case op == logic.OpForall && !at.positive:
			w := &logic.Symbol{Name: "x", Kind: logic.Witness, Sort: e.Head().Sort}
			c.hidden = append(c.hidden, w)
			e = c.witnessed(signed{logic.Open(e, logic.Ref(w)), false}, done)
		}
		done[at] = e
	}
	return done[at]
}
