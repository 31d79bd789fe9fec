package search

import (
	"slices"

	"github.com/clprove/clprove/calculus/sat"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// narrowed returns a literal that the universal l implies and that means the
// same, with the quantifier as far in as it will go. In `forall x. [pay(x)]A`
// only the successor knows which values matter.
func (d *data) narrowed(l sat.Lit) sat.Lit {
	if _, known := d.narrowings[l]; !known {
		all := d.nodes[l].expr
		n := narrower{d, map[*logic.Expr]bool{}}
		result := n.narrow(consequence{these(all), all, d.derive(sequent.Propagate, these(all), these(all))}, nil)
		if d.narrowings[l] = l; result.formula != all {
			d.narrowings[l] = d.add(result.formula)
			d.solver.Add(result.step)
		}
	}
	return d.narrowings[l]
}

// A consequence is a logged step: given ⊢ formula.
type consequence struct {
	given   []*logic.Expr
	formula *logic.Expr
	step    sat.ID
}

type narrower struct {
	*data
	unfolded map[*logic.Expr]bool
}

// then goes on from c by a rule that gives formula from c's.
func (n narrower) then(c consequence, rule sequent.Rule, formula *logic.Expr, args ...*logic.Expr) consequence {
	link := n.with(n.derive(rule, these(c.formula), these(formula)), args...)
	return consequence{c.given, formula, n.derive(sequent.Propagate, c.given, these(formula), c.step, link)}
}

// narrow binds again the witnesses that stand for the variables of opened quantifiers.
func (n narrower) narrow(c consequence, open []*logic.Expr) consequence {
	e := c.formula
	open = n.occurring(open, e)
	switch op := e.Op(); {
	case !e.Has(logic.Modal) || len(open) == 0 && op != logic.OpForall:
	case op == logic.OpForall:
		w := n.newSymbol(e.Hint(), e.Head().Sort)
		w.Symbol().Name = e.Hint()
		return n.narrow(n.then(c, sequent.ForallLeft, core(logic.Open(e, w)), e, w), append(open, w))
	case op == logic.OpNu && !n.unfolded[e]:
		n.unfolded[e] = true
		return n.narrow(n.then(c, sequent.UnfoldLeft, logic.Unfold(e)), open)
	case op == logic.OpAnd:
		a := n.narrow(n.then(c, sequent.AndLeft, e.Arg(0)), open)
		b := n.narrow(n.then(c, sequent.AndLeft, e.Arg(1)), open)
		both := logic.And(a.formula, b.formula)
		join := n.derive(sequent.AndRight, these(a.formula, b.formula), these(both))
		return consequence{c.given, both, n.derive(sequent.Propagate, c.given, these(both), a.step, b.step, join)}
	case op == logic.OpNext:
		for _, w := range slices.Backward(open) {
			inside := logic.Next(logic.Bind(logic.OpForall, w.Symbol(), c.formula.Arg(0)))
			c = n.then(n.generalise(c, w), sequent.Barcan, inside)
		}
		return c
	case op == logic.OpNot && e.Arg(0).Op() == logic.OpAnd:
		for i, condition := range e.Arg(0).Args() {
			if len(n.occurring(open, condition)) == 0 {
				return n.narrowUnder(c, condition, logic.Not(e.Arg(0).Arg(1-i)), open)
			}
		}
	}
	for _, w := range slices.Backward(open) {
		c = n.generalise(c, w)
	}
	return c
}

// narrowUnder narrows `condition => rest`, where the condition has none of the open witnesses.
func (n narrower) narrowUnder(c consequence, condition, rest *logic.Expr, open []*logic.Expr) consequence {
	given := append(slices.Clip(c.given), condition)
	apply := n.derive(sequent.AndRight, these(c.formula, condition), these(rest))
	inner := n.narrow(consequence{given, rest, n.derive(sequent.Propagate, given, these(rest), c.step, apply)}, open)
	whole := logic.Implies(condition, inner.formula)
	return consequence{c.given, whole, n.derive(sequent.Propagate, c.given, these(whole),
		n.derive(sequent.AndLeft, nil, these(whole, condition)),
		n.derive(sequent.AndLeft, these(inner.formula), these(whole)), inner.step)}
}

func (n narrower) generalise(c consequence, w *logic.Expr) consequence {
	all := logic.Bind(logic.OpForall, w.Symbol(), c.formula)
	return consequence{c.given, all, n.with(n.derive(sequent.ForallRight, c.given, these(all), c.step), all, w)}
}

func (n narrower) occurring(witnesses []*logic.Expr, e *logic.Expr) []*logic.Expr {
	return slices.DeleteFunc(slices.Clone(witnesses), func(w *logic.Expr) bool { return !slices.Contains(n.witnessesIn(e), w.Symbol()) })
}
