package search

import (
	"slices"

	"github.com/clprove/clprove/internal/base/sat"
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
		d.narrowings[l] = l
		if result.formula != all {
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
		return n.both(n.narrow(n.then(c, sequent.AndLeft, e.Arg(0)), open), n.narrow(n.then(c, sequent.AndLeft, e.Arg(1)), open))
	case op == logic.OpNext:
		for _, w := range slices.Backward(open) {
			inside := logic.Next(logic.Bind(logic.OpForall, w.Symbol(), c.formula.Arg(0)))
			c = n.then(n.generalise(c, w), sequent.Barcan, inside)
		}
		return c
	case op == logic.OpNot && e.Arg(0).Op() == logic.OpAnd:
		for i, condition := range e.Arg(0).Args() {
			rest := logic.Not(e.Arg(0).Arg(1 - i))
			if len(n.occurring(open, condition)) == 0 {
				return n.under(c, condition, rest, func(inner consequence) consequence { return n.narrow(inner, open) })
			}
			if narrow, moved := n.pushCondition(c, condition, rest, open); moved {
				return narrow
			}
		}
	}
	for _, w := range slices.Backward(open) {
		c = n.generalise(c, w)
	}
	return c
}

func (n narrower) both(a, b consequence) consequence {
	both := logic.And(a.formula, b.formula)
	join := n.derive(sequent.AndRight, these(a.formula, b.formula), these(both))
	return consequence{a.given, both, n.derive(sequent.Propagate, a.given, these(both), a.step, b.step, join)}
}

// pushCondition narrows `condition => rest`, where the condition has an open
// witness, by moving the condition towards a box.
func (n narrower) pushCondition(c consequence, condition, rest *logic.Expr, open []*logic.Expr) (_ consequence, moved bool) {
	part := func(rule sequent.Rule, part *logic.Expr) consequence {
		return n.narrow(n.under(c, condition, rest, func(inner consequence) consequence { return n.then(inner, rule, part) }), open)
	}
	switch op := rest.Op(); {
	case !condition.Present():
	case op == logic.OpAnd:
		return n.both(part(sequent.AndLeft, rest.Arg(0)), part(sequent.AndLeft, rest.Arg(1))), true
	case op == logic.OpNu && condition.Rigid() && !n.unfolded[rest]:
		n.unfolded[rest] = true
		return part(sequent.UnfoldLeft, logic.Unfold(rest)), true
	case op == logic.OpNext && rest.Arg(0) != logic.Never:
		return n.narrow(n.intoBox(c, condition, rest), open), true
	case op == logic.OpNot && rest.Arg(0).Op() == logic.OpAnd && rest.Arg(0).Arg(0).Present():
		return n.narrow(n.curried(c, condition, rest), open), true
	}
	return c, false
}

// intoBox goes from `condition => [any]A` to `[any](old(condition) => A)`.
func (n narrower) intoBox(c consequence, condition, box *logic.Expr) consequence {
	old, _ := logic.Old(condition) // it is Present
	n.notePast(old)
	body, unmet := logic.Implies(old, box.Arg(0)), logic.Next(logic.Not(old))
	goal := these(logic.Next(body))
	return consequence{c.given, goal[0], n.derive(sequent.Propagate, c.given, goal, c.step,
		n.derive(sequent.Modal, these(box), goal, n.derive(sequent.AndLeft, box.Args(), these(body))),
		n.derive(sequent.Modal, these(unmet), goal, n.derive(sequent.AndLeft, nil, these(body, old))),
		n.derive(sequent.Carry, nil, these(condition, unmet)),
		n.derive(sequent.AndRight, these(c.formula, condition), these(box)))}
}

// curried goes from `first => (second => A)` to `first and second => A`.
func (n narrower) curried(c consequence, first, rest *logic.Expr) consequence {
	second, a := rest.Arg(0).Arg(0), logic.Not(rest.Arg(0).Arg(1))
	both := logic.And(first, second)
	goal := logic.Implies(both, a)
	return consequence{c.given, goal, n.derive(sequent.Propagate, c.given, these(goal), c.step,
		n.derive(sequent.AndLeft, nil, these(goal, both)),
		n.derive(sequent.AndLeft, these(a), these(goal)),
		n.derive(sequent.AndLeft, these(both), these(first)),
		n.derive(sequent.AndLeft, these(both), these(second)),
		n.derive(sequent.AndRight, these(c.formula, first), these(rest)),
		n.derive(sequent.AndRight, these(rest, second), these(a)))}
}

// under goes from `condition => rest` to `condition => A`, where step goes from rest to A.
func (n narrower) under(c consequence, condition, rest *logic.Expr, step func(consequence) consequence) consequence {
	given := append(slices.Clip(c.given), condition)
	apply := n.derive(sequent.AndRight, these(c.formula, condition), these(rest))
	inner := step(consequence{given, rest, n.derive(sequent.Propagate, given, these(rest), c.step, apply)})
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
	return slices.DeleteFunc(slices.Clone(witnesses), func(w *logic.Expr) bool {
		return !slices.Contains(n.witnessesIn(e), w.Symbol())
	})
}
