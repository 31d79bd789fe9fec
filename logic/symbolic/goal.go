package symbolic

import (
	"slices"

	"github.com/clprove/clprove/logic"
)

// Goal returns the core formula that is valid only if the claim holds, and
// records its parts in the claim. It is
//
//	checks and (start and always next step => always safe)
//	       and (start and always (next step and offers) => property)
//
// where the checks are those of the procedures that the claim names or relies
// on, and safe is the checks of the transitions. The system without the steps that
// fail a check is a model of the first premise, so there is no such step. Then
// every enabled event can happen, and the system is a model of the second.
func Goal(c *logic.SystemClaim) *logic.Expr {
	used := map[string]int{}
	pending, goal := slices.Clone(c.Procedures), logic.True
	c.Checks, c.Steps, c.Offers = nil, nil, nil
	collect := func(x *Executor, args []*logic.Symbol) *logic.Expr {
		all := logic.True
		for _, check := range x.Checks {
			check.Formula = Forall(args, check.Formula)
			all = logic.And(all, check.Formula)
			c.Checks = append(c.Checks, check)
		}
		for _, p := range x.Relied {
			if !slices.Contains(pending, p) {
				pending = append(pending, p)
			}
		}
		return all
	}
	if c.Property != nil {
		start, safe := logic.And(Initial(c.System), logic.Ok, logic.New(logic.OpExactly)), logic.True
		for _, h := range c.History {
			start = logic.And(start, history(h, h.First))
		}
		for _, event := range c.System.Events {
			// Free constants stand for all values, as the checks need.
			x, later := NewExecutor(logic.Constant, used), &logic.Symbol{Name: "later", Kind: logic.Constant, Sort: logic.Real}
			x.Offering = hasDiamond(Core(c.Property))
			if Timed(c) {
				x.Facts = append(x.Facts, AtMost(logic.Ref(logic.Now), logic.Ref(later)))
			}
			enabled := x.Step(c.System, nil, event, logic.Ref(later)).Enabled
			safe = logic.And(safe, collect(x, append(slices.Clip(event.Args), later)))
			c.Steps = append(c.Steps, step(c, event, used))
			if x.Offering {
				c.Offers = append(c.Offers, Forall(event.Args, logic.Implies(enabled, logic.Possibly(Exactly(event)))))
			}
		}
		c.OfSteps = len(c.Checks)
		next := logic.Next(logic.Or(c.Steps...))
		c.Start, c.Moves, c.Runs = start, logic.Always(next), logic.Always(logic.And(next, logic.And(c.Offers...)))
		goal = logic.Implies(logic.And(start, c.Runs), Core(c.Property))
		if safe != logic.True {
			goal = logic.And(logic.Implies(logic.And(start, c.Moves), logic.Always(safe)), goal)
		}
	}
	for i := 0; i < len(pending); i++ {
		x := NewExecutor(logic.Constant, used)
		x.Offering = c.Offers != nil
		x.Verify(nil, pending[i])
		goal = logic.And(goal, collect(x, nil))
	}
	return Core(goal)
}

func history(h logic.History, value *logic.Expr) *logic.Expr {
	return Forall(h.Params, logic.Iff(logic.Ref(h.Symbol, logic.Refs(h.Params)...), value))
}

// step says that the event led to this state.
func step(c *logic.SystemClaim, event *logic.Event, used map[string]int) *logic.Expr {
	symbols, before := StateSymbols(c.System), Store{}
	for _, symbol := range append(symbols, logic.Now) {
		before[symbol] = NewValue(symbol, func(args []*logic.Expr) *logic.Expr {
			old, _ := logic.Make(logic.Head{Op: logic.OpOld, Symbol: symbol}, args...)
			return old
		})
	}
	x := NewExecutor(logic.Variable, used)
	effect := x.Step(c.System, before, event, logic.Ref(logic.Now))
	all := logic.And(Exactly(event), logic.Ok, effect.Enabled, logic.And(x.Facts...))
	if Timed(c) {
		all = logic.And(all, AtMost(before.At(logic.Now), logic.Ref(logic.Now)))
	}
	for _, symbol := range symbols {
		all = logic.And(all, Everywhere(symbol, func(args []*logic.Expr) *logic.Expr {
			return logic.Equal(logic.Ref(symbol, args...), effect.After.At(symbol, args...))
		}))
	}
	for _, h := range c.History {
		all = logic.And(all, history(h, h.Then))
	}
	return Exists(event.Args, all)
}

// StateSymbols returns the symbols of all the variables of a system.
func StateSymbols(system *logic.System) (symbols []*logic.Symbol) {
	for _, v := range system.Vars() {
		symbols = append(symbols, v.Symbols()...)
	}
	return symbols
}

// Timed reports whether the time matters to a claim about runs.
func Timed(c *logic.SystemClaim) bool {
	formulas := []*logic.Expr{Core(c.Property)}
	for _, h := range c.History {
		formulas = append(formulas, h.First, h.Then)
	}
	return slices.Contains(c.System.Events, logic.Idle) || slices.Contains(logic.Symbols(formulas...), logic.Now)
}

// hasDiamond reports whether a core formula may ask for a step to be possible.
func hasDiamond(formula *logic.Expr) bool {
	type visit struct {
		expr     *logic.Expr
		positive bool
	}
	seen := map[visit]bool{}
	var has func(e *logic.Expr, positive bool) bool
	has = func(e *logic.Expr, positive bool) bool {
		if !e.Has(logic.Modal) || seen[visit{e, positive}] {
			return false
		}
		seen[visit{e, positive}] = true
		return e.Op() == logic.OpNext && !positive ||
			slices.ContainsFunc(e.Args(), func(arg *logic.Expr) bool { return has(arg, positive != (e.Op() == logic.OpNot)) })
	}
	return has(formula, true)
}

// Service returns the claim that a service which transitions carry out meets its contract:
//
//	always (requires and saved => [entry][(!exit)*][exit] ensures)
//
// Free constants stand for its arguments, its result and the state that old(…) reads.
func Service(system *logic.System, p *logic.Procedure) *logic.SystemClaim {
	constant := func(s *logic.Symbol, name string) *Value {
		k := &logic.Symbol{Name: name, Kind: logic.Constant, Sort: s.Sort, Params: s.Params}
		return NewValue(s, func(args []*logic.Expr) *logic.Expr { return logic.Ref(k, args...) })
	}
	var given Store
	for _, v := range append(slices.Clip(p.Params), p.Result) {
		if v != nil {
			given = given.With(constant(v.Value, v.Name))
		}
	}
	view, called := View{Now: given, Before: given.With()}, logic.True
	for _, c := range slices.Concat(p.Ensures, p.Keeping) {
		for e := range logic.Subexprs(c.Formula) {
			if s := e.Symbol(); e.Op() == logic.OpOld && view.Before[s] == nil {
				view.Before[s] = constant(s, s.Name+"'0")
				called = logic.And(called, Everywhere(s, func(args []*logic.Expr) *logic.Expr {
					return logic.Equal(logic.Ref(s, args...), view.Before.At(s, args...))
				}))
			}
		}
	}
	all := func(conditions []logic.Condition) *logic.Expr {
		conjunction := logic.True
		for _, c := range conditions {
			conjunction = logic.And(conjunction, view.Read(c.Formula))
		}
		return conjunction
	}
	entry, exit := logic.New(logic.OpContains, p.Entry.Map(view.Read)), logic.New(logic.OpContains, p.Exit.Map(view.Read))
	ended := logic.Not(Everywhere(p.Exit.Symbol(), func(args []*logic.Expr) *logic.Expr {
		return logic.Not(logic.New(logic.OpContains, p.Exit.With(args...)))
	}))
	running := Core(logic.New(logic.OpNu, logic.Next(logic.And(logic.Implies(exit, all(p.Ensures)), logic.Or(ended, logic.Recur(0))))))
	property := logic.Always(logic.Implies(logic.And(all(p.Requires), called), logic.Next(logic.Implies(entry, running))))
	return &logic.SystemClaim{
		System: system, Service: p, Property: property,
		Hints: map[*logic.Expr]*logic.Expr{running: all(p.Keeping)},
	}
}

// Triple returns the formula for a triple: always (pre => [event] post), for all instances and arguments.
func Triple(t *logic.Triple) *logic.Expr {
	done := logic.New(logic.OpContains, logic.Ref(t.Event.Action, logic.Refs(t.Event.Args)...))
	holds := logic.Implies(Core(t.Pre), logic.Next(logic.Implies(done, Core(t.Post))))
	return logic.Always(Forall(append([]*logic.Symbol{t.Owner.This}, t.Event.Args...), holds))
}

// Bad says that some instance is in a bad state.
func Bad(system *logic.System) *logic.Expr {
	bad := logic.Never
	for _, m := range system.Machines {
		for _, state := range m.Bad {
			bad = logic.Or(bad, Exists([]*logic.Symbol{m.This}, logic.Equal(logic.Ref(m.Control.Value, m.Control.Own()...), logic.Ref(state))))
		}
	}
	return bad
}

// Remember returns the present store of a view, with the values that the claim's history has there.
func Remember(c *logic.SystemClaim, v View, first bool) Store {
	var values []*Value
	for _, h := range c.History {
		value := h.Then
		if first {
			value = h.First
		}
		value = v.Read(value)
		values = append(values, NewValue(h.Symbol, func(args []*logic.Expr) *logic.Expr { return Put(value, h.Params, args) }))
	}
	return v.Now.With(values...)
}
