package elaborate

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// A trigger is what the label of a transition says.
type trigger struct {
	event   *spec.Event
	names   []int       // where `this` stands among its arguments
	matches *logic.Expr // what they must be
	accepts *logic.Expr // in a protocol: what the service requires of them
	first   []*spec.Statement
}

func (r systemReader) trigger(d *syntax.Transition) (on trigger) {
	switch timer, _ := r.place(d.Event); {
	case d.Limit == nil && r.component != nil:
		return r.invocation(d.Event)
	case d.Limit == nil:
		return r.event(d.Event)
	case timer != nil && timer.Shape == spec.Timer && timer.Owner == r.machine:
		return trigger{event: spec.Timeout, matches: logic.New(logic.OpAtLeast, logic.Ref(timer.Value, timer.Own()...), r.code(d.Limit, logic.Real))}
	}
	fail(d.Event.Span, "a timer of this automaton must stand before `reaches`; declare it with `timer %s`", d.Event)
	return on
}

func (r systemReader) transition(d *syntax.Transition, on trigger) *spec.Transition {
	m, label := r.machine, d.Event
	t := &spec.Transition{Span: d.Span, Event: on.event, Names: on.names, Plain: len(d.Body) == 0 && len(d.Sends) == 0}
	t.Guard = logic.And(r.inStates(d.From), on.matches)
	if d.Guard != nil {
		t.Guard = logic.And(t.Guard, r.code(d.Guard, logic.Bool))
		if on.first != nil && on.first[0].Target.Var != nil && t.Guard.Mentions(on.first[0].Target.Var.Value) {
			fail(d.Guard.Span, "a guard is read before the call; keep its result in a variable, as in { granted := result }, and test that")
		}
	}
	if on.accepts != nil { // the client takes arguments that the service accepts, if the transition allows any
		fails := logic.Never
		if t.Guard.Mentions(on.event.Args...) || !on.accepts.Rigid() {
			fails = logic.Not(logic.Exists(on.event.Args, logic.And(t.Guard, on.accepts)))
		}
		t.Guard = logic.And(t.Guard, logic.Or(on.accepts, fails))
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
	t.Body = append(on.first, r.statements(d.Body)...)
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

// event reads the label of a transition or a triple, and brings its ?x into scope.
func (r systemReader) event(label *syntax.Expr) trigger {
	if label.Op != syntax.Name {
		fail(label.Span, "one event must stand here, such as pay(this, ?x); write a | b for either of two, and `when` for a condition")
	}
	if i := r.signal(label.Text); i >= 0 {
		wantArgs(label, 0, label.Text)
		if !r.machine.Watches {
			fail(label.Span, "only automata receive signals; declare an action for machines to share")
		}
		return trigger{event: r.system.Signals[i], matches: logic.True}
	}
	on := trigger{event: r.eventNamed(label), matches: logic.True}
	r.match(&on, label, on.event.Action, 0)
	return on
}

// match reads the arguments of an action, which are those of the event from an offset on.
func (r systemReader) match(on *trigger, label *syntax.Expr, action *logic.Symbol, offset int) {
	var usual []string
	for _, param := range action.Params {
		usual = append(usual, "?"+param.Name)
	}
	wantArgs(label, len(usual), usage(label.Text, usual))
	for i, arg := range label.Args {
		switch symbol := on.event.Args[offset+i]; {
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
			on.matches = logic.And(on.matches, logic.New(logic.OpEqual, logic.Ref(symbol), value))
			if r.machine.This != nil && value == logic.Ref(r.machine.This) {
				on.names = append(on.names, offset+i)
			}
		}
	}
}

func (r *codeReader) actionNamed(label *syntax.Expr) *logic.Symbol {
	found := r.lookup(key{actions, label.Text}, label.Span)
	if found == nil {
		panic(r.unknown(actions, label.Text, label.Span, "action", "declare it with `action "+label.Text+"`"))
	}
	return found.symbol
}

func (r *codeReader) eventNamed(label *syntax.Expr) *spec.Event {
	action := r.actionNamed(label)
	return eventOf(r.system, action.Name, func() *logic.Symbol { return action })
}

// eventOf returns the system's event of that name. If it has none yet, it gets one of the action.
func eventOf(s *spec.System, name string, action func() *logic.Symbol) *spec.Event {
	if i := slices.IndexFunc(s.Events, func(e *spec.Event) bool { return e.Action.Name == name }); i >= 0 {
		return s.Events[i]
	}
	event := &spec.Event{Action: action()}
	for _, param := range event.Action.Params {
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
