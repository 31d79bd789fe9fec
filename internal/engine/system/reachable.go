package system

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/logic"
)

const (
	maxInInvariant = 400       // the states that an invariant lists
	maxDigits      = 20        // of a number that a listing follows
	maxListed      = 2000      // those that are listed in search of a run
	maxTried       = 2_000_000 // and the events that are tried in them
)

// A control is a value for each symbol of a listing, with the history that may hold there, and that which must.
type control struct {
	states    formulas
	may, must []bool
	before    *control // from which it was first reached, by the event
	event     *spec.Event
}

// A listing is the control states that the single machines can be in together, with the values of
// some variables, as far as that is plain without the other data. The nearest to the start come first.
type listing struct {
	*spec.SystemClaim
	machines []*spec.Machine
	symbols  []*logic.Symbol // those of the machines, and then of the variables
	all      []*control
	known    map[*logic.Expr]*control
	pending  []*control
}

// followed returns the variables that a listing can start to follow.
func followed(system *spec.System) []*spec.Var {
	return slices.DeleteFunc(system.Vars(), func(v *spec.Var) bool {
		return v.Owner.This != nil || v.Shape != spec.Scalar || v == v.Owner.Control || v.Initial == nil || !model.IsValue(v.Initial)
	})
}

// list goes on until it has all the states or more than a limit. It gives up each variable that takes a value which is not plain.
func list(c *spec.SystemClaim, data []*spec.Var, limit int) *listing {
	l := &listing{SystemClaim: c, known: map[*logic.Expr]*control{}}
	var initial, enabled formulas
	for _, m := range c.System.Machines {
		if m.Control != nil && m.This == nil {
			l.machines, l.symbols, initial = append(l.machines, m), append(l.symbols, m.Control.Value), append(initial, m.Control.Initial)
		}
	}
	for _, v := range data {
		l.symbols, initial = append(l.symbols, v.Value), append(initial, symbolic.Core(v.Initial))
	}
	for _, event := range c.System.Events {
		enabled = append(enabled, symbolic.Enabled(c.System, nil, event))
	}
	l.reach(control{states: initial}, symbolic.Remember(c, symbolic.View{Step: symbolic.Alone(spec.Idle)}, true))
	later := logic.Ref(&logic.Symbol{Name: "later", Kind: logic.Constant, Sort: logic.Real})
	for ; len(l.pending) > 0 && len(l.all) <= limit; l.pending = l.pending[1:] {
		before := l.store(l.pending[0])
		for i, event := range c.System.Events {
			if computed(symbolic.View{Now: before, Before: before}.Read(enabled[i])) == logic.Never {
				continue
			}
			after := symbolic.Step(c.Programs[i], before, later).After
			tuples := []formulas{nil}
			for k, s := range l.symbols {
				values := outcomes(computed(after.At(s)))
				if k < len(l.machines) {
					values = targets(l.machines[k], event, before, after)
				} else if slices.ContainsFunc(values, func(e *logic.Expr) bool { return e != logic.Never && !model.IsValue(e) }) {
					return list(c, slices.DeleteFunc(slices.Clone(data), func(v *spec.Var) bool { return v.Value == s }), limit)
				}
				var longer []formulas
				for _, tuple := range tuples[:min(len(tuples), limit+1)] {
					for _, value := range values {
						longer = append(longer, with(tuple, value))
					}
				}
				tuples = longer
			}
			history := symbolic.Remember(c, symbolic.View{Now: after, Before: before, Step: symbolic.Alone(event)}, false)
			for _, states := range tuples {
				l.reach(control{states: states, before: l.pending[0], event: event}, history)
			}
		}
	}
	return l
}

func (l *listing) formula(c *control) *logic.Expr {
	return logic.AllEqual(logic.Refs(l.symbols), c.states)
}

func (l *listing) reach(fresh control, history logic.Store) {
	c := l.known[l.formula(&fresh)]
	grew := c == nil
	if grew {
		c, fresh.may, fresh.must = &fresh, make([]bool, len(l.History)), slices.Repeat([]bool{true}, len(l.History))
		l.all, l.known[l.formula(c)] = append(l.all, c), c
	}
	for j, h := range l.History {
		value := history.At(h.Symbol, logic.Refs(h.Params)...)
		if !c.may[j] && value != logic.Never {
			c.may[j], grew = true, true
		}
		if c.must[j] && value != logic.True {
			c.must[j], grew = false, true
		}
	}
	if grew {
		l.pending = append(l.pending, c)
	}
}

// store returns what is known in a state.
func (l *listing) store(c *control) logic.Store {
	var values []*logic.Value
	for i, s := range l.symbols {
		values = append(values, logic.Term(s, c.states[i]))
	}
	for j, h := range l.History {
		if h.Symbol.Sort == logic.Bool && (!c.may[j] || c.must[j]) {
			values = append(values, logic.Term(h.Symbol, logic.Truth(c.may[j])))
		}
	}
	return logic.Store{}.With(values...)
}

// breaking returns the events that lead to the nearest state in which a condition is plainly false, or nil.
func (l *listing) breaking(condition *logic.Expr) (events []*spec.Event) {
	i := slices.IndexFunc(l.all, func(c *control) bool { return computed(symbolic.View{Now: l.store(c)}.Read(condition)) == logic.Never })
	if i < 0 {
		return nil
	}
	for c := l.all[i]; c.before != nil; c = c.before {
		events = append(events, c.event)
	}
	slices.Reverse(events)
	return events
}

// reachable says that the state is one of a listing, and where each history variable can or
// must hold. It follows those of the variables that do not make the states too many.
func reachable(c *spec.SystemClaim, data []*spec.Var) *logic.Expr {
	l := list(c, data, maxInInvariant)
	switch {
	case len(l.all) > maxInInvariant && len(l.symbols) > len(l.machines):
		gone := l.symbols[len(l.machines)+widest(l.all, len(l.machines))]
		return reachable(c, slices.DeleteFunc(slices.Clone(data), func(v *spec.Var) bool { return v.Value == gone }))
	case len(l.all) > maxInInvariant:
		return logic.True
	}
	among := func(fits func(*control) bool) *logic.Expr {
		some := logic.Never
		for _, known := range l.all {
			if fits(known) {
				some = logic.Or(some, l.formula(known))
			}
		}
		return some
	}
	result := among(func(*control) bool { return true })
	if len(l.symbols) == 1 && len(l.all) == len(l.symbols[0].Sort.Members) {
		result = logic.True // it would only list every state
	}
	for j, h := range c.History {
		if h.Symbol.Sort != logic.Bool {
			continue
		}
		inForce := logic.Ref(h.Symbol, logic.Refs(h.Params)...)
		result = logic.And(result, logic.Forall(h.Params, logic.Implies(inForce, among(func(known *control) bool { return known.may[j] }))))
		result = logic.And(result, logic.Forall(h.Params, logic.Implies(among(func(known *control) bool { return known.must[j] }), inForce)))
	}
	return result
}

// computed does the arithmetic on numbers in a core expression.
func computed(e *logic.Expr) *logic.Expr {
	if !e.Has(logic.Data) {
		return e
	}
	return logic.Replace(e, func(e *logic.Expr, args []*logic.Expr) *logic.Expr {
		switch op := e.Op(); op {
		case logic.OpAdd, logic.OpSub, logic.OpMul, logic.OpDiv, logic.OpMod, logic.OpNegate, logic.OpLess:
			if x, y := args[0], args[len(args)-1]; x.Op() == logic.OpNumber && y.Op() == logic.OpNumber {
				if value, err := model.Compute(op, x, y); err == nil && len(value.Head().Text) < maxDigits {
					return symbolic.Core(value)
				}
			}
		}
		return logic.Rebuild(e, args)
	})
}

// widest returns which of the variables, which start at a position in the states, has the most values.
func widest(all []*control, first int) (widest int) {
	most := 0
	for i := range all[0].states[first:] {
		values := map[*logic.Expr]bool{}
		for _, c := range all {
			values[c.states[first+i]] = true
		}
		if len(values) > most {
			widest, most = i, len(values)
		}
	}
	return widest
}

// targets returns the states in which a single machine may be after an event that is enabled.
func targets(m *spec.Machine, event *spec.Event, before, after logic.Store) (states formulas) {
	for _, t := range m.Transitions {
		if m.Watches || t.Event != event || computed(symbolic.View{Now: before}.Read(t.Guard)) == logic.Never {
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
