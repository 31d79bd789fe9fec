package symbolic

import (
	"cmp"
	"slices"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// Goal returns the formula that is valid only if the claim holds, and
// records its parts in the claim. It is
//
//	checks and (start and always next step => always safe)
//	       and (start and always (next step and offers) => property)
//
// where the checks are those of the procedures that the claim names or relies
// on, and safe is the checks of the transitions. The system without the steps that
// fail a check is a model of the first premise, so there is no such step. Then
// every enabled event can happen, and the system is a model of the second.
func Goal(c *spec.SystemClaim) *logic.Expr {
	used := map[string]int{}
	pending, goal := slices.Clone(c.Procedures), logic.True
	c.Checks, c.Ends, c.Relied, c.Programs, c.Steps, c.Offers = nil, nil, nil, nil, nil, nil
	rely := func(k *Compiler) {
		for _, p := range k.Relied {
			if c.Modular {
				c.Relied = append(c.Relied, p)
			} else if !slices.Contains(pending, p) {
				pending = append(pending, p)
			}
		}
	}
	if c.Property != nil {
		start, safe := logic.And(Initial(c.System), logic.Ok, logic.New(logic.OpExactly)), logic.True
		for _, h := range c.History {
			start = logic.And(start, history(h, h.First))
		}
		for _, event := range c.System.Events {
			// Free constants stand for all values, as the checks need.
			k, later := NewCompiler(logic.Constant, used), &logic.Symbol{Name: "later", Kind: logic.Constant, Sort: logic.Real}
			statements := k.Event(c.System, event)
			if Timed(c) {
				statements = logic.Sequence(assume(AtMost(logic.Integer(0), logic.Ref(Elapsed))), statements)
			}
			for _, check := range k.Checks(Step(statements, nil, logic.Ref(later))) {
				check.Formula = logic.Forall(append(slices.Clip(event.Args), later), check.Formula)
				safe, c.Checks = logic.And(safe, check.Formula), append(c.Checks, check)
			}
			rely(k)
			statements = NewCompiler(logic.Variable, used).Event(c.System, event)
			c.Programs, c.Steps = append(c.Programs, statements), append(c.Steps, step(c, event, statements))
			if Denies(Core(c.Property), logic.OpNext) {
				c.Offers = append(c.Offers, logic.Forall(event.Args, logic.Implies(Enabled(c.System, nil, event), logic.Possibly(Exactly(event)))))
			}
		}
		c.OfSteps = len(c.Checks)
		next := logic.Next(logic.Or(c.Steps...))
		c.Start, c.Moves, c.Runs = start, logic.Always(next), logic.Always(logic.And(next, logic.And(c.Offers...)))
		c.Claimed, _ = Fairly(c.System, Core(c.Property))
		supply(c)
		goal = logic.Implies(logic.And(start, c.Runs), c.Claimed)
		if safe != logic.True {
			goal = logic.And(logic.Implies(logic.And(start, c.Moves), logic.Always(safe)), goal)
		}
	}
	for i := 0; i < len(pending); i++ {
		k := NewCompiler(logic.Constant, used)
		correct := k.Verify(pending[i])
		c.Counts = c.Counts || c.Property != nil && overUnborn(c.System, correct)
		x := logic.Execute(nil, Asserting(correct))
		goal, c.Checks, c.Ends = logic.And(goal, correct), append(c.Checks, k.Checks(x)...), append(c.Ends, x.Known)
		rely(k)
	}
	return goal
}

func history(h spec.History, value *logic.Expr) *logic.Expr {
	return logic.Forall(h.Params, logic.Equal(logic.Ref(h.Symbol, logic.Refs(h.Params)...), value))
}

// step says that the event led to this state.
func step(c *spec.SystemClaim, event *spec.Event, statements *logic.Expr) *logic.Expr {
	symbols, before := StateSymbols(c.System), logic.Store{}
	for _, symbol := range append(symbols, logic.Now) {
		before[symbol] = logic.NewValue(symbol, func(args []*logic.Expr) *logic.Expr {
			old, _ := logic.Make(logic.Head{Op: logic.OpOld, Symbol: symbol}, args...)
			return old
		})
	}
	effect := Step(statements, before, logic.Ref(logic.Now))
	all := logic.And(Exactly(event), logic.Ok, effect.Known)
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
	all = logic.And(all, cmp.Or(c.Obeys, logic.True))
	return logic.Exists(event.Args, all)
}

// StateSymbols returns the symbols of all the variables of a system.
func StateSymbols(system *spec.System) (symbols []*logic.Symbol) {
	for _, v := range system.Vars() {
		symbols = append(symbols, v.Symbols()...)
	}
	return symbols
}

// Timed reports whether the time matters to a claim about runs.
func Timed(c *spec.SystemClaim) bool {
	return c.Written != nil || slices.Contains(c.System.Events, spec.Idle) || Core(c.Property).Mentions(logic.Now)
}

// Denies reports whether a core formula has a modal operator under an odd number of negations.
// For Next it may then ask for a step to be possible, and for Nu that something comes about.
func Denies(formula *logic.Expr, op logic.Op) bool {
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
		return e.Op() == op && !positive ||
			slices.ContainsFunc(e.Args(), func(arg *logic.Expr) bool { return has(arg, positive != (e.Op() == logic.OpNot)) })
	}
	return has(formula, true)
}

// Service returns the claim that a service which transitions carry out meets its contract:
//
//	always (requires and saved => [entry][(!exit)*][exit] ensures)
//
// Free constants stand for its arguments, its result and the state that old(…) reads.
func Service(system *spec.System, p *spec.Procedure) *spec.SystemClaim {
	constant := func(s *logic.Symbol, name string) *logic.Value {
		k := &logic.Symbol{Name: name, Kind: logic.Constant, Sort: s.Sort, Params: s.Params}
		return logic.NewValue(s, func(args []*logic.Expr) *logic.Expr { return logic.Ref(k, args...) })
	}
	var given logic.Store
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
	all := func(conditions []spec.Condition) *logic.Expr {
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
	return &spec.SystemClaim{
		System: system, Service: p, Property: property,
		Hints: map[*logic.Expr]*logic.Expr{running: all(p.Keeping)},
	}
}

// Triple returns the formula for a triple: always (pre => [event] post), for all instances and arguments.
func Triple(t *spec.Triple) *logic.Expr {
	done := logic.New(logic.OpContains, logic.Ref(t.Event.Action, logic.Refs(t.Event.Args)...))
	holds := logic.Implies(Core(t.Pre), logic.Next(logic.Implies(done, Core(t.Post))))
	return logic.Always(logic.Forall(append([]*logic.Symbol{t.Owner.This}, t.Event.Args...), holds))
}

// Bad says that some instance is in a bad state.
func Bad(system *spec.System) *logic.Expr {
	bad := logic.Never
	for _, m := range system.Machines {
		for _, state := range m.Bad {
			bad = logic.Or(bad, logic.Exists([]*logic.Symbol{m.This}, logic.Equal(logic.Ref(m.Control.Value, m.Control.Own()...), logic.Ref(state))))
		}
	}
	return bad
}

// Remember returns the present store of a view, with the values that the claim's history has there.
func Remember(c *spec.SystemClaim, v View, first bool) logic.Store {
	for _, h := range c.History {
		value := h.Then
		if first {
			value = h.First
		}
		value = v.Read(value)
		v.Now = v.Now.With(logic.NewValue(h.Symbol, func(args []*logic.Expr) *logic.Expr { return logic.Put(value, h.Params, args) }))
	}
	return v.Now
}
