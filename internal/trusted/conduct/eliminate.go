package conduct

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/logic"
)

// A requirement is a condition on a step, for all values of some variables.
type requirement struct {
	each []*logic.Symbol
	body *logic.Expr
}

// eliminate takes actions with arguments out of the conditions on a step, by Ackermann's lemma: if each
// condition that an action can hinder names just one occurrence, the step may as well hold every occurrence that none bars.
// Some step meets the results if and only if one meets the conditions. Unlike a sketch, this lets each instance choose for itself.
func (d *Demands) eliminate(conditions []*logic.Expr, sketch *network.Sketch) []*logic.Expr {
	var actions, updating []*logic.Symbol
	for e := range logic.Subexprs(conditions...) {
		if name := e.Symbol(); e.Op() == logic.OpExactly {
			return conditions
		} else if e.Op() == logic.OpRef && name.Kind == logic.ActionName && len(name.Params) > 0 && !slices.Contains(actions, name) {
			actions = append(actions, name)
		} else if e.Op() == logic.OpRef && d.kept[name] != nil {
			updating = append(updating, d.usageOf(e).names...)
		}
	}
	if actions = slices.DeleteFunc(actions, func(a *logic.Symbol) bool { return slices.Contains(updating, a) }); len(actions) == 0 {
		return conditions
	}
	var all []requirement
	for _, condition := range conditions {
		all = split(all, nil, logic.True, condition)
	}
	for _, action := range actions {
		if rest, done := d.without(action, all, sketch); done {
			all = rest
		}
	}
	return mapped(all, func(r requirement) *logic.Expr { return logic.Not(network.Exists(r.each, logic.Not(r.body))) })
}

// split adds the parts of `given => e`, for all values of each.
func split(all []requirement, each []*logic.Symbol, given, e *logic.Expr) []requirement {
	switch denied := e.Negated(logic.OpAnd); {
	case !e.Has(logic.ReadsStep):
	case e.Op() == logic.OpAnd:
		return split(split(all, each, given, e.Arg(0)), each, given, e.Arg(1))
	case e.Op() == logic.OpForall:
		x := e.Variable()
		return split(all, append(slices.Clip(each), x), given, logic.Open(e, logic.Ref(x)))
	case denied != nil:
		// Only one side is split, so that the parts do not multiply.
		if first, second := denied.Arg(0), denied.Arg(1); !second.Has(logic.ReadsStep) || first.Negated(logic.OpForall) != nil {
			return split(all, each, logic.And(given, second), logic.Not(first))
		} else if !first.Has(logic.ReadsStep) || second.Negated(logic.OpForall) != nil {
			return split(all, each, logic.And(given, first), logic.Not(second))
		}
	}
	for _, part := range logic.Operands(logic.OpAnd, given) {
		if some := part.Negated(logic.OpForall); some != nil && part.Has(logic.ReadsStep) {
			x := some.Variable()
			return split(all, append(slices.Clip(each), x), network.Replace(given, part, logic.Not(logic.Open(some, logic.Ref(x)))), e)
		}
	}
	return append(all, requirement{each, logic.Implies(given, e)})
}

// without eliminates one action, if the lemma applies.
func (d *Demands) without(action *logic.Symbol, all []requirement, sketch *network.Sketch) (rest []requirement, done bool) {
	params := arguments(action)
	var bars []*logic.Expr
	for _, r := range all {
		var atoms []*logic.Expr
		absent := r.body
		for e := range logic.Subexprs(r.body) {
			if e.Op() == logic.OpContains && e.Arg(0).Symbol() == action {
				atoms, absent = append(atoms, e), network.Replace(absent, e, logic.Never)
			}
		}
		usage := d.usageOf(r.body)
		// A step is finite, so only finitely many values may need the action.
		if usage.wanted[action] && slices.ContainsFunc(r.each, func(x *logic.Symbol) bool { return !sketch.Few(logic.Not(absent), x) }) {
			return nil, false
		}
		if usage.barred[action] {
			if len(atoms) != 1 || !atoms[0].Closed() || len(atoms[0].Args()) != 1 {
				return nil, false
			}
			same := logic.AllEqual(logic.Refs(params), mapped(atoms[0].Arg(0).Args(), old))
			bars = append(bars, network.Exists(r.each, logic.And(same, logic.Not(network.Replace(r.body, atoms[0], logic.True)))))
			if r.body = absent; usage.wanted[action] {
				r.body = logic.Or(absent, atoms[0])
			}
		}
		rest = append(rest, r)
	}
	allowed := logic.Not(some(bars))
	var replace func(e *logic.Expr) *logic.Expr
	replace = func(e *logic.Expr) *logic.Expr {
		switch {
		case !e.Has(logic.ReadsStep):
			return e
		case e.Op() == logic.OpForall && e.Mentions(action):
			x := e.Variable()
			return logic.Not(sketch.Exists(x, logic.Not(network.Rewrite(logic.Open(e, logic.Ref(x)), replace))))
		case e.Op() == logic.OpContains && e.Arg(0).Symbol() == action:
			return logic.And(mapped(e.Args(), func(a *logic.Expr) *logic.Expr {
				return network.Exists(params, logic.And(logic.AllEqual(logic.Refs(params), mapped(a.Args(), old)), allowed))
			})...)
		}
		return nil
	}
	all = nil
	for _, r := range rest {
		all = split(all, nil, logic.True, logic.Forall(r.each, network.Rewrite(r.body, replace)))
	}
	return all, true
}
