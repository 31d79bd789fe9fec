package symbolic

import (
	"slices"

	"github.com/clprove/clprove/logic"
)

// An Effect is what an event does to a system.
type Effect struct {
	Enabled *logic.Expr
	After   Store
}

// Step executes one event, whose arguments the store gives, ending at the given
// time. First timers run, then the machines move, then the automata, and then
// each signal that was sent is delivered.
func (x *Executor) Step(system *logic.System, before Store, event *logic.Event, time *logic.Expr) Effect {
	elapsed := logic.New(logic.OpSub, time, before.At(logic.Now))
	store := before.With(Term(logic.Now, time))
	for _, v := range system.Vars() {
		if v.Shape == logic.Timer {
			store = store.With(NewValue(v.Value, func(args []*logic.Expr) *logic.Expr {
				return logic.New(logic.OpAdd, before.At(v.Value, args...), elapsed)
			}))
		}
	}
	sent := map[*logic.Event]*logic.Expr{}
	for _, signal := range system.Signals {
		sent[signal] = logic.Never
	}
	phase := func(e *logic.Event, watchers bool, tried, happens *logic.Expr) {
		start := store
		for _, m := range system.Machines {
			if m.Watches == watchers {
				store = store.With(x.move(m, e, &Frame{Entry: before}, State{tried, start}, happens, sent)...)
			}
		}
	}
	enabled := Enabled(system, before, event)
	phase(logic.Timeout, true, enabled, enabled)
	phase(event, false, logic.True, enabled)
	phase(event, true, enabled, enabled)
	for _, signal := range system.Signals {
		phase(signal, true, sent[signal], sent[signal])
	}
	return Effect{enabled, store}
}

// Enabled says that every instance which an event concerns has a transition for
// it. It concerns a single machine that has any transition on it, and of many
// instances those that it names where some transition has `this`.
func Enabled(system *logic.System, store Store, event *logic.Event) *logic.Expr {
	enabled := logic.True
	for _, m := range system.Machines {
		some, named, concerned := logic.Never, []int(nil), false
		for _, t := range m.Transitions {
			if t.Event == event && !m.Watches {
				some = logic.Or(some, Core(t.Guard))
				named = append(named, t.Names...)
				concerned = true
			}
		}
		if concerned && m.This == nil {
			enabled = logic.And(enabled, some)
		}
		slices.Sort(named)
		for _, i := range slices.Compact(named) {
			enabled = logic.And(enabled, Put(some, []*logic.Symbol{m.This}, logic.Refs(event.Args[i:i+1])))
		}
	}
	return View{Now: store, Before: store}.Read(enabled)
}

// move returns the variables of a machine after each of its instances has taken
// the transition that it can, if any. No instance sees what another writes.
func (x *Executor) move(m *logic.Machine, event *logic.Event, f *Frame, s State, happens *logic.Expr, sent map[*logic.Event]*logic.Expr) (moved []*Value) {
	instance, facts, checks := []*logic.Symbol{m.This}, len(x.Facts), len(x.Checks)
	x.This = m.This
	after, guards := s.Store, make([]*logic.Expr, len(m.Transitions))
	for i, t := range m.Transitions {
		if t.Event != event {
			continue
		}
		guards[i] = x.Evaluate(f, s, t.Guard, t.Span)
		taken := State{logic.And(happens, guards[i]), s.Store}
		for j, other := range m.Transitions[:i] {
			if guards[j] != nil && !t.Agrees(other) && !apart(guards[i], guards[j]) {
				x.check(taken, logic.OneTransition, t.Span, logic.Not(guards[j]))
			}
		}
		for _, signal := range t.Sends {
			sent[signal] = logic.Or(sent[signal], Exists(instance, taken.Live))
		}
		fires := guards[i] // what follows a step that is not enabled does not matter
		if _, signal := sent[event]; signal {
			fires = taken.Live
		}
		after = Merge(fires, x.Run(f, taken, t.Body).Store, after)
	}
	x.This = nil
	for i := facts; i < len(x.Facts); i++ {
		x.Facts[i] = Forall(instance, x.Facts[i])
	}
	for i := checks; i < len(x.Checks); i++ {
		x.Checks[i].Formula = Forall(instance, x.Checks[i].Formula)
	}
	for _, v := range m.Vars {
		for _, symbol := range v.Symbols() {
			if after[symbol] != s.Store[symbol] {
				moved = append(moved, eachInstance(m.This, after[symbol]))
			}
		}
	}
	return moved
}

// eachInstance returns the value that each instance has, given what `this` makes of its own.
func eachInstance(this *logic.Symbol, v *Value) *Value {
	if this == nil {
		return v
	}
	// The other arguments may speak of `this` too, and must not be caught.
	variables := []*logic.Symbol{this}
	for _, param := range v.symbol.Params[1:] {
		variables = append(variables, &logic.Symbol{Name: param.Name, Kind: logic.Constant, Sort: param.Sort})
	}
	return NewValue(v.symbol, func(args []*logic.Expr) *logic.Expr { return Put(v.At(logic.Refs(variables)...), variables, args) })
}

// apart reports whether two conditions plainly give one term different values, as those of different control states do.
func apart(a, b *logic.Expr) bool {
	for _, x := range logic.Operands(logic.OpAnd, a) {
		for _, y := range logic.Operands(logic.OpAnd, b) {
			if x.Op() == logic.OpEqual && y.Op() == logic.OpEqual && x.Arg(0) == y.Arg(0) &&
				logic.Equal(x.Arg(1), y.Arg(1)) == logic.Never {
				return true
			}
		}
	}
	return false
}

// Initial says that the variables of a system have their first values.
func Initial(system *logic.System) *logic.Expr {
	all := logic.True
	for _, m := range system.Machines {
		for _, v := range m.Vars {
			has := func(symbol *logic.Symbol, value *logic.Expr) *logic.Expr {
				return Everywhere(symbol, func(args []*logic.Expr) *logic.Expr {
					return logic.Equal(logic.Ref(symbol, args...), Core(value))
				})
			}
			all = logic.And(all, Sized(v))
			if v.Initial != nil {
				all = logic.And(all, has(v.Value, v.Initial))
			}
			if v.Shape == logic.Set {
				all = logic.And(all, has(v.Size, logic.Integer(0)))
			}
		}
		for _, c := range m.Initially {
			all = logic.And(all, Forall([]*logic.Symbol{m.This}, Core(c.Formula)))
		}
	}
	return all
}

// Exactly says that the step into this state was the event, with its own constants for arguments.
func Exactly(event *logic.Event) *logic.Expr {
	if event.Action == nil {
		return logic.New(logic.OpExactly)
	}
	return logic.New(logic.OpExactly, logic.Ref(event.Action, logic.Refs(event.Args)...))
}

// Alone returns the step that is the event, with its own constants for arguments.
func Alone(event *logic.Event) []Occurrence {
	return []Occurrence{{logic.True, event.Action, logic.Refs(event.Args)}}
}
