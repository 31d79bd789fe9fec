package system

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/clprove/clprove/internal/trusted/concrete"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

// An invariant is a core condition on one state that may hold in all.
type invariant struct {
	formula *logic.Expr
	name    string      // "" for a guess that the user need not hear of
	check   *spec.Check // if it says that a transition has no fault
}

// infer returns the largest set of the candidates that hold at the start and that
// every step keeps together. The gap is why the first that has a name is not among them.
func infer(ctx context.Context, solver *smt.Session, c *spec.SystemClaim, laws formulas) (kept []invariant, first *gap, err error) {
	if c.Property == nil {
		return nil, nil, nil
	}
	kept = candidates(c)
	// sift drops the candidates that do not follow, and reports whether there were any.
	sift := func(given formulas, g gap) (dropped bool) {
		follows := func(goal *logic.Expr) bool {
			holds, failure := solver.Contradictory(ctx, with(with(laws, given...), logic.Not(goal)))
			if u, ok := errors.AsType[*smt.Undecided](failure); failure != nil && (!ok || u.Cause != smt.GaveUp) {
				err = failure
			}
			return holds
		}
		if len(kept) == 0 || follows(conjunction(kept)) {
			return false
		}
		kept = slices.DeleteFunc(kept, func(i invariant) bool {
			if err != nil || follows(i.formula) {
				return false
			}
			dropped = true
			if first == nil && (i.name != "" || i.check != nil) {
				g.given, g.goal, g.name, g.check = with(laws, given...), i.formula, i.name, i.check
				first = new(g)
			}
			return true
		})
		return dropped
	}
	sift(formulas{c.Start}, gap{atStart: true})
	for i, unchanged := 0, 0; unchanged < len(c.Steps) && err == nil; i = (i + 1) % len(c.Steps) {
		before, _ := logic.Old(conjunction(kept))
		unchanged++
		if sift(formulas{before, c.Steps[i]}, gap{event: c.System.Events[i]}) {
			unchanged = 0
		}
	}
	return kept, first, err
}

func conjunction(invariants []invariant) *logic.Expr {
	all := logic.True
	for _, i := range invariants {
		all = logic.And(all, i.formula)
	}
	return all
}

// candidates lists the system's own invariants, what the claim says always holds, that there is no fault, and some guesses.
func candidates(c *spec.SystemClaim) (all []invariant) {
	add := func(name string, formula *logic.Expr) {
		for _, part := range logic.Operands(logic.OpAnd, symbolic.Core(formula)) {
			if part != logic.True && part.Present() &&
				!slices.ContainsFunc(all, func(i invariant) bool { return i.formula == part }) {
				all = append(all, invariant{formula: part, name: name})
			}
		}
	}
	for _, i := range c.System.Invariants {
		add(fmt.Sprintf("%s: the invariant `%s`", i.Span.Location(), concrete.Excerpt(i.Span)), i.Formula)
	}
	for _, part := range logic.Operands(logic.OpAnd, symbolic.Core(c.Property)) {
		if part.Op() == logic.OpNu {
			add("the claim, as an invariant,", logic.Unfold(part))
		}
	}
	for i, check := range c.Checks[:c.OfSteps] {
		all = append(all, invariant{formula: check.Formula, check: &c.Checks[i]})
	}
	for _, v := range c.System.Vars() {
		add("", symbolic.Sized(v))
		if v.Shape == spec.Timer {
			add("", symbolic.Everywhere(v.Value, func(args formulas) *logic.Expr {
				return symbolic.AtMost(logic.Integer(0), logic.Ref(v.Value, args...))
			}))
		}
		// A norm about a value is often about one that the system has noted.
		for _, h := range c.History {
			for _, param := range h.Params {
				if len(v.Value.Params) == 0 && v.Value.Sort == param.Sort {
					inForce := logic.Ref(h.Symbol, logic.Refs(h.Params)...)
					add("", logic.Forall(h.Params, logic.Implies(inForce, logic.Equal(logic.Ref(param), logic.Ref(v.Value)))))
				}
			}
		}
	}
	if concrete.Live(c) {
		for _, m := range c.System.Machines {
			add("", logic.And(floors(c.System, m)...))
		}
	}
	add("", reachable(c))
	return all
}

// maxControl bounds the combinations of control states that an invariant lists.
const maxControl = 400

// A control is a state for each single machine, with the history that may hold there, and that which must.
type control struct {
	states    formulas
	may, must []bool
}

// reachable says which control states the single machines can be in together,
// and where each history variable can or must hold, as far as that is plain without their data.
func reachable(c *spec.SystemClaim) *logic.Expr {
	var machines []*spec.Machine
	var symbols []*logic.Symbol
	var initial formulas
	for _, m := range c.System.Machines {
		if m.Control != nil && m.This == nil {
			machines = append(machines, m)
			symbols = append(symbols, m.Control.Value)
			initial = append(initial, m.Control.Initial)
		}
	}
	var all, pending []*control
	reach := func(states formulas, store logic.Store) {
		i := slices.IndexFunc(all, func(known *control) bool { return slices.Equal(known.states, states) })
		grew := i < 0
		if grew {
			i, all = len(all), append(all, &control{states, make([]bool, len(c.History)), slices.Repeat([]bool{true}, len(c.History))})
		}
		for j, h := range c.History {
			value := store.At(h.Symbol, logic.Refs(h.Params)...)
			if !all[i].may[j] && value != logic.Never {
				all[i].may[j], grew = true, true
			}
			if all[i].must[j] && value != logic.True {
				all[i].must[j], grew = false, true
			}
		}
		if grew {
			pending = append(pending, all[i])
		}
	}
	reach(initial, symbolic.Remember(c, symbolic.View{Step: symbolic.Alone(spec.Idle)}, true))
	for ; len(pending) > 0; pending = pending[1:] {
		if len(all) > maxControl {
			return logic.True
		}
		var before logic.Store
		for i, s := range symbols {
			before = before.With(logic.Term(s, pending[0].states[i]))
		}
		for j, h := range c.History {
			if may := pending[0].may[j]; !may || pending[0].must[j] {
				before = before.With(logic.Term(h.Symbol, logic.Truth(may)))
			}
		}
		for i, event := range c.System.Events {
			if symbolic.Enabled(c.System, before, event) == logic.Never {
				continue
			}
			later := logic.Ref(&logic.Symbol{Name: "later", Kind: logic.Constant, Sort: logic.Real})
			after := symbolic.Step(c.Programs[i], before, later).After
			history := symbolic.Remember(c, symbolic.View{Now: after, Before: before, Step: symbolic.Alone(event)}, false)
			params := make([]logic.Param, len(symbols))
			for i, s := range symbols {
				params[i].Sort = s.Sort
			}
			for _, states := range concrete.Tuples(params, func(sort *logic.Sort) formulas {
				return targets(machines[slices.IndexFunc(symbols, func(s *logic.Symbol) bool { return s.Sort == sort })], event, before, after)
			}) {
				reach(states, history)
			}
		}
	}
	among := func(fits func(*control) bool) *logic.Expr {
		some := logic.Never
		for _, known := range all {
			if fits(known) {
				some = logic.Or(some, logic.AllEqual(logic.Refs(symbols), known.states))
			}
		}
		return some
	}
	result := among(func(*control) bool { return true })
	for j, h := range c.History {
		inForce := logic.Ref(h.Symbol, logic.Refs(h.Params)...)
		result = logic.And(result, logic.Forall(h.Params, logic.Implies(inForce, among(func(known *control) bool { return known.may[j] }))))
		result = logic.And(result, logic.Forall(h.Params, logic.Implies(among(func(known *control) bool { return known.must[j] }), inForce)))
	}
	return result
}

// targets returns the states in which a single machine may be after an event that is enabled.
func targets(m *spec.Machine, event *spec.Event, before, after logic.Store) (states formulas) {
	for _, t := range m.Transitions {
		if m.Watches || t.Event != event || (symbolic.View{Now: before}).Read(t.Guard) == logic.Never {
			continue
		}
		states = append(states, before.At(m.Control.Value))
		if t.To != nil {
			states[len(states)-1] = logic.Ref(t.To)
		}
	}
	if states == nil {
		return outcomes(after.At(m.Control.Value))
	}
	return states
}

// outcomes returns the values that a choice among values may have.
func outcomes(e *logic.Expr) formulas {
	if e.Op() != logic.OpIte {
		return formulas{e}
	}
	values := outcomes(e.Arg(1))
	for _, value := range outcomes(e.Arg(2)) {
		if !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values
}
