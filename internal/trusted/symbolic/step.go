package symbolic

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// Elapsed is the time that a step takes.
var Elapsed = &logic.Symbol{Name: "elapsed", Kind: logic.Variable, Sort: logic.Real}

// Step executes the statements of an event, whose arguments the store may give, ending at the given time.
func Step(event *logic.Expr, before logic.Store, time *logic.Expr) *logic.Execution {
	elapsed := logic.New(logic.OpSub, time, before.At(logic.Now))
	return logic.Execute(before.With(logic.Term(Elapsed, elapsed), logic.Term(logic.Now, time)), event)
}

// Event returns the statements of an event, which assume that it is enabled. First timers run,
// then the machines move, then the automata, and then each signal that was sent is delivered.
func (c *Compiler) Event(system *spec.System, event *spec.Event) *logic.Expr {
	f, sent, running := &Frame{}, map[*spec.Event]*logic.Expr{}, logic.Skip
	for _, v := range system.Vars() {
		if v.Shape == spec.Timer {
			running = logic.Parallel(running, logic.AssignAll(v.Value, nil, func(args []*logic.Expr) *logic.Expr {
				return logic.New(logic.OpAdd, logic.Ref(v.Value, args...), logic.Ref(Elapsed))
			}))
		}
	}
	for _, signal := range system.Signals {
		sent[signal] = local(signal.Action.Name, logic.Bool)
		running = logic.Parallel(running, assign(sent[signal], logic.False))
	}
	// phase returns what must be done before the machines or the automata move, and how they move.
	phase := func(e *spec.Event, watchers bool) (before, moves *logic.Expr) {
		before, moves = logic.Skip, logic.Skip
		for _, m := range system.Machines {
			if on := transitionsOn(m, e); m.Watches == watchers {
				c.stating = m.Hidden
				before, moves = logic.Sequence(before, c.trying(f, m, on, sent)), logic.Parallel(moves, c.move(f, m, on))
			}
		}
		c.stating = false
		return before, moves
	}
	return f.remembering(system.Vars(), func() *logic.Expr {
		if event == spec.Tick {
			return logic.Sequence(assume(logic.Equal(logic.Ref(Elapsed), logic.Integer(0))), logic.Sequence(phase(event, true)))
		}
		timeouts := logic.Sequence(phase(spec.Timeout, true))
		guarded, moves := phase(event, false)
		all := []*logic.Expr{guarded, assume(Enabled(system, nil, event)), running, timeouts, moves, logic.Sequence(phase(event, true))}
		for _, signal := range system.Signals {
			all = append(all, logic.Conditional(sent[signal], logic.Sequence(phase(signal, true)), logic.Skip))
		}
		return logic.Sequence(append(all, summing(f, system, event))...)
	})
}

func transitionsOn(m *spec.Machine, event *spec.Event) []*spec.Transition {
	return slices.DeleteFunc(slices.Clone(m.Transitions), func(t *spec.Transition) bool { return t.Event != event })
}

// Enabled says that every instance which an event concerns has a transition for
// it. It concerns a single machine that has any transition on it, and of many
// instances those that it names where some transition has `this`.
func Enabled(system *spec.System, store logic.Store, event *spec.Event) *logic.Expr {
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
			enabled = logic.And(enabled, logic.Put(some, []*logic.Symbol{m.This}, logic.Refs(event.Args[i:i+1])))
		}
	}
	return View{Now: store, Before: store}.Read(enabled)
}

// Stuck says that no event is enabled. No guard reads the time, so that lasts.
func Stuck(system *spec.System) *logic.Expr {
	stuck := logic.True
	for _, event := range system.Events {
		if event != spec.Tick {
			stuck = logic.And(stuck, logic.Forall(event.Args, logic.Not(Enabled(system, nil, event))))
		}
	}
	return Core(stuck)
}

// trying asserts that the guards of some transitions have values, and raises the flags of the signals that they will send.
func (c *Compiler) trying(f *Frame, m *spec.Machine, transitions []*spec.Transition, sent map[*spec.Event]*logic.Expr) *logic.Expr {
	d := c.checklist()
	var sending []*logic.Expr
	for _, t := range transitions {
		d.defined(f, t.Span, t.Guard)
		for _, signal := range t.Sends {
			sending = append(sending, assign(sent[signal], logic.Or(sent[signal], logic.Exists([]*logic.Symbol{m.This}, f.Read(t.Guard)))))
		}
	}
	return logic.Sequence(eachInstance(m, d.asserted()), logic.Sequence(sending...))
}

// move has each instance of a machine take the one of the transitions that it can, if any.
func (c *Compiler) move(f *Frame, m *spec.Machine, transitions []*spec.Transition) *logic.Expr {
	c.This = m.This
	clear(c.slots) // machines move in parallel, so they share none
	d, guards, bodies := c.checklist(), make([]*logic.Expr, len(transitions)), make([]*logic.Expr, len(transitions))
	for i, t := range transitions {
		guards[i], bodies[i] = f.Read(t.Guard), c.Block(f, t.Body)
		for j, other := range transitions[:i] {
			if !apart(guards[i], guards[j]) {
				d.add(spec.OneTransition, t.Span, logic.Implies(logic.And(guards[i], guards[j]), m.Agree(t, other)))
			}
		}
	}
	c.This = nil
	taking := logic.Skip
	for i, guard := range slices.Backward(guards) {
		taking = logic.Conditional(guard, bodies[i], taking)
	}
	return eachInstance(m, logic.Sequence(d.asserted(), taking))
}

// eachInstance runs statements for all the instances of a machine. None sees what another writes.
func eachInstance(m *spec.Machine, statements *logic.Expr) *logic.Expr {
	if m.This == nil {
		return statements
	}
	return logic.Each(m.This, 0, statements)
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
func Initial(system *spec.System) *logic.Expr {
	all := logic.True
	for _, m := range system.Machines {
		for _, v := range m.Vars {
			has := func(symbol *logic.Symbol, value *logic.Expr) *logic.Expr {
				return Everywhere(symbol, func(args []*logic.Expr) *logic.Expr {
					return logic.Equal(logic.Ref(symbol, args...), Core(value))
				})
			}
			all = logic.And(all, Sized(v), bounded(v))
			if v.Initial != nil {
				all = logic.And(all, has(v.Value, v.Initial))
			}
			if v.Shape == spec.Set {
				all = logic.And(all, has(v.Size, logic.Integer(0)))
			}
		}
		for _, c := range m.Initially {
			all = logic.And(all, logic.Forall([]*logic.Symbol{m.This}, Core(c.Formula)))
		}
	}
	return all
}

// Exactly says that the step into this state was the event, with its own constants for arguments.
func Exactly(event *spec.Event) *logic.Expr {
	return logic.New(logic.OpExactly, event.Acts()...)
}

// Alone returns the step that is the event, with its own constants for arguments.
func Alone(event *spec.Event) []Occurrence {
	return []Occurrence{{logic.True, event.Action, logic.Refs(event.Args)}}
}
