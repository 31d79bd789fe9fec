package symbolic

import (
	"slices"

	"github.com/clprove/clprove/contract"
	"github.com/clprove/clprove/contract/internal/reach"
	"github.com/clprove/clprove/logic"
)

// maxUpdating bounds the dishes that update one kept number, since each subset of them is written out.
const maxUpdating = 4

// An update is what one dish does to a kept variable, if it is served.
type update struct {
	served  reach.Lit
	action  occurrence
	effect  int
	matches *logic.Expr
	value   *logic.Expr // over the variable as the updates before it left it
}

// withUpdates grounds an atom that reads a kept variable after the step, by what
// the dishes served make of that variable. It fails where that cannot be written out.
func (u *menu) withUpdates(atom *logic.Expr) (l reach.Lit, ok bool) {
	for target := range logic.Subexprs(atom) {
		if target.Op() != logic.OpRef || !u.kept[target.Symbol()] || !target.Closed() {
			continue
		}
		updates, plain := u.updatesOf(target)
		before := must(logic.Make(logic.Head{Op: logic.OpOld, Symbol: target.Symbol()}, target.Args()...))
		switch {
		case !plain:
		case target == atom && !slices.ContainsFunc(updates, func(d update) bool { return d.value != logic.True && d.value != logic.Never }):
			return u.switched(u.ground(before, false), updates), true
		case len(updates) <= maxUpdating && !slices.ContainsFunc(updates, func(d update) bool { return u.copyIn(d.action) > 0 }):
			return u.eachSubset(atom, target, before, nil, updates), true
		}
		break
	}
	return reach.False, false
}

// updatesOf lists the updates that dishes may make, in the order in which they apply.
func (u *menu) updatesOf(target *logic.Expr) (updates []update, plain bool) {
	kept := u.Module.Kept[slices.IndexFunc(u.Module.Kept, func(k *logic.Kept) bool { return k.Variable == target.Symbol() })]
	for i, effect := range kept.Effects() {
		if effect.Action == nil || effect.Guard.Has(logic.ReadsState|logic.ReadsStep) {
			return nil, false
		}
		pattern := occurrenceOf(effect.Action)
		for _, d := range u.dishes[effect.Action.Symbol()] {
			σ, action := logic.Substitution{}, d.actions[0]
			for j, param := range kept.Params {
				σ[param] = target.Arg(j)
			}
			for j, arg := range pattern {
				if slices.Contains(effect.Match, arg.Symbol()) {
					σ[arg.Symbol()] = action[j]
				}
			}
			if _, misfit := σ.Apply(logic.True); misfit != nil || len(d.actions) > 1 {
				return nil, false
			}
			matches := effect.Guard
			for j, arg := range pattern {
				matches = logic.And(matches, logic.Equal(arg, action[j]))
			}
			updates = append(updates, update{d.served, action, i, substitute(σ, matches), u.Simplify(substitute(σ, effect.Value))})
		}
	}
	return updates, true
}

// switched returns a fact after updates that each only set it or clear it.
func (u *menu) switched(holds reach.Lit, updates []update) reach.Lit {
	for _, d := range updates {
		if applies := u.And(d.served, u.ground(u.Simplify(d.matches), false)); d.value == logic.True {
			holds = u.Or(holds, applies)
		} else {
			holds = u.And(holds, applies.Not())
		}
	}
	return holds
}

// eachSubset grounds an atom for each choice among the updates that are left. Equal actions are one occurrence.
func (u *menu) eachSubset(atom, target, value *logic.Expr, applied, left []update) reach.Lit {
	if len(left) == 0 {
		return u.ground(u.Simplify(contract.Replace(atom, target, value)), false)
	}
	d, matches := left[0], left[0].matches
	for _, earlier := range applied {
		if earlier.effect == d.effect {
			matches = logic.And(matches, logic.Not(logic.AllEqual(d.action, earlier.action)))
		}
	}
	next := logic.New(logic.OpIte, matches, contract.Replace(d.value, target, value), value)
	return u.Or(
		u.And(d.served, u.eachSubset(atom, target, next, append(slices.Clip(applied), d), left[1:])),
		u.And(d.served.Not(), u.eachSubset(atom, target, value, applied, left[1:])))
}
