package elaborate

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

func (r systemReader) transition(d *syntax.Transition) *spec.Transition {
	m, label := r.machine, d.Event
	t := &spec.Transition{Span: d.Span, Plain: len(d.Body) == 0 && len(d.Sends) == 0}
	var matches *logic.Expr
	if d.Limit == nil {
		t.Event, t.Names, matches = r.event(label)
	} else if timer, _ := r.place(label); timer != nil && timer.Shape == spec.Timer && timer.Owner == m {
		t.Event, matches = spec.Timeout, logic.New(logic.OpAtLeast, logic.Ref(timer.Value, timer.Own()...), r.code(d.Limit, logic.Real))
	} else {
		fail(label.Span, "a timer of this automaton must stand before `reaches`; declare it with `timer %s`", label)
	}
	t.Guard = logic.And(r.inStates(d.From), matches)
	if d.Guard != nil {
		t.Guard = logic.And(t.Guard, r.code(d.Guard, logic.Bool))
	}
	for _, name := range d.Sends {
		switch signal := r.signal(name.Text); {
		case signal < 0:
			fail(name.Span, "unknown signal `%s`; declare it with `signal %[1]s`", name.Text)
		case !m.Watches:
			fail(name.Span, "only automata send signals; machines move together on the events that they share")
		case signal <= slices.Index(r.system.Signals, t.Event):
			fail(name.Span, "signals are delivered in the order of their declarations; declare `%s` after `%s`", name.Text, label)
		default:
			t.Sends = append(t.Sends, r.system.Signals[signal])
		}
	}
	t.Body = r.statements(d.Body)
	if d.To.Text != "" {
		t.To = r.controlState(m, d.To)
		t.Body = append(t.Body, &spec.Statement{
			Kind: spec.Assign, Span: d.Span, Target: spec.Location{Var: m.Control}, Value: logic.Ref(t.To),
		})
	}
	return t
}

func (r systemReader) signal(name string) int {
	return slices.IndexFunc(r.system.Signals, func(e *spec.Event) bool { return e.Action.Name == name })
}

// event reads the label of a transition or a triple, and brings its ?x into
// scope. It returns where `this` stands in it, and what its arguments must be.
func (r systemReader) event(label *syntax.Expr) (event *spec.Event, names []int, matches *logic.Expr) {
	if label.Op != syntax.Name {
		fail(label.Span, "one event must stand here, such as pay(this, ?x); write a | b for either of two, and `when` for a condition")
	}
	if i := r.signal(label.Text); i >= 0 {
		wantArgs(label, 0, label.Text)
		if !r.machine.Watches {
			fail(label.Span, "only automata receive signals; declare an action for machines to share")
		}
		return r.system.Signals[i], nil, logic.True
	}
	event, matches = r.eventNamed(label), logic.True
	var usual []string
	for _, param := range event.Action.Params {
		usual = append(usual, "?"+param.Name)
	}
	wantArgs(label, len(usual), usage(label.Text, usual))
	for i, arg := range label.Args {
		switch symbol := event.Args[i]; {
		case arg.Op == syntax.Wildcard:
		case arg.Op == syntax.Bind && r.local(arg.Text) == nil:
			if field(r.machine, arg.Text) != nil {
				fail(arg.Span, "`%s` would hide the variable; write %s to match its value, or choose another name and assign it", arg, arg.Text)
			}
			r.locals = append(r.locals, local{name: arg.Text, symbol: symbol})
		default:
			if arg.Op == syntax.Bind {
				arg = &syntax.Expr{Op: syntax.Name, Text: arg.Text, Span: arg.Span}
			}
			value := r.code(arg, symbol.Sort)
			matches = logic.And(matches, logic.New(logic.OpEqual, logic.Ref(symbol), value))
			if r.machine.This != nil && value == logic.Ref(r.machine.This) {
				names = append(names, i)
			}
		}
	}
	return event, names, matches
}

func (r *codeReader) eventNamed(label *syntax.Expr) *spec.Event {
	found := r.lookup(key{actions, label.Text}, label.Span)
	if found == nil {
		panic(r.unknown(actions, label.Text, label.Span, "action", "declare it with `action "+label.Text+"`"))
	}
	s := r.system
	if i := slices.IndexFunc(s.Events, func(e *spec.Event) bool { return e.Action == found.symbol }); i >= 0 {
		return s.Events[i]
	}
	event := &spec.Event{Action: found.symbol}
	for _, param := range found.symbol.Params {
		event.Args = append(event.Args, &logic.Symbol{Name: param.Name, Kind: logic.Constant, Sort: param.Sort})
	}
	s.Events = append(s.Events, event)
	return event
}

// inStates says that the running instance is in one of the states, or in any if none is named.
func (r systemReader) inStates(states []syntax.Ident) *logic.Expr {
	if len(states) == 0 {
		return logic.True
	}
	var each []*logic.Expr
	for _, name := range states {
		state := r.controlState(r.machine, name)
		each = append(each, inState(r.machine, r.machine.Control.Own(), state))
	}
	return logic.Or(each...)
}

func inState(m *spec.Machine, instance []*logic.Expr, state *logic.Symbol) *logic.Expr {
	return logic.New(logic.OpEqual, logic.Ref(m.Control.Value, instance...), logic.Ref(state))
}

func states(m *spec.Machine) []*logic.Symbol {
	if m.Control == nil {
		return nil
	}
	return m.Control.Value.Sort.Members
}

func (r memberReader) controlState(m *spec.Machine, name syntax.Ident) *logic.Symbol {
	var known []string
	for _, state := range states(m) {
		known = append(known, state.Name)
		if state.Name == name.Text {
			return state
		}
	}
	fail(name.Span, "unknown state `%s`; %s", name.Text, Suggest(name.Text, known, "declare it with `state "+name.Text+"`"))
	return nil
}

func (r systemReader) triple(d *syntax.Triple) *spec.Triple {
	if !r.machine.Watches {
		fail(d.Name.Span, "a triple stands in an automaton; write `requires` and `ensures` on a procedure here")
	}
	t := &spec.Triple{Name: d.Name.Text, Span: d.Span, Owner: r.machine}
	var matches *logic.Expr
	t.Event, t.Names, matches = r.event(d.Event)
	if slices.Contains(r.system.Signals, t.Event) {
		fail(d.Event.Span, "a triple is about an action, and `%s` is a signal", d.Event)
	}
	t.Pre, t.Post = logic.And(r.inStates(d.States), matches, r.condition(d.Pre, false).Formula), r.condition(d.Post, true).Formula
	if t.Pre.Has(logic.ReadsPast) {
		fail(d.Event.Span, "the arguments here are read before the event, so they need no `old`")
	}
	return t
}
