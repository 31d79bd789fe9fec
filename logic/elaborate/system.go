package elaborate

import (
	"slices"

	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/logic/symbolic"
	"github.com/clprove/clprove/syntax"
)

// The control states that need no declaration. An instance in one of them does not exist.
const startState, endState = "start", "end"

func (u *unit) declareSystem(d *syntax.SystemDecl) {
	system := &logic.System{Name: d.Name.Text}
	u.add(models, d.Name, &entity{system: system, finish: func(c *context) {
		if system.Decl, c.system = d, system; d.Base.Text != "" {
			system.Decl = extended(c.namedSystem(d.Base).Decl, d)
		}
		c.systemBody(system.Decl)
	}}, func(m *logic.Module) { m.Systems = append(m.Systems, system) })
}

func (c *context) namedSystem(name syntax.Ident) *logic.System {
	found := c.lookup(key{models, name.Text}, name.Span)
	if found == nil || found.system == nil {
		panic(c.unknown(models, name.Text, name.Span, "system", "declare it with `system "+name.Text+" { … }`"))
	}
	return found.system
}

// extended returns a system with the members of its base. Each of its own
// replaces those of the same name, and its transitions on an event replace all
// that their machine had on that event.
func extended(base, d *syntax.SystemDecl) *syntax.SystemDecl {
	whole := *d
	whole.Signals = replaced(base.Signals, d.Signals, func(s syntax.Ident) string { return s.Text })
	whole.Defines = replaced(base.Defines, d.Defines, func(d *syntax.DefineDecl) string { return d.Name.Text })
	whole.Links = replaced(base.Links, d.Links, func(l *syntax.Link) string { return l.Name.Text })
	whole.Machines = slices.Clone(base.Machines)
	for _, m := range d.Machines {
		i := slices.IndexFunc(base.Machines, func(old *syntax.Machine) bool { return old.Name.Text == m.Name.Text })
		if i < 0 {
			whole.Machines = append(whole.Machines, m)
			continue
		}
		both := *whole.Machines[i]
		if (m.Keyword == "automaton") != (both.Keyword == "automaton") || m.Each.Text != "" && m.Each.Text != both.Each.Text {
			fail(m.Name.Span, "`%s` is of another kind in `%s`; start it as it starts at %s", m.Name.Text, base.Name.Text, both.Name.Span.Location())
		}
		both.States = replaced(both.States, m.States, func(s syntax.ControlState) string { return s.Name.Text })
		both.Vars = replaced(both.Vars, m.Vars, func(v *syntax.Variable) string { return v.Name.Text })
		both.Initially = slices.Concat(both.Initially, m.Initially)
		both.Invariants = replaced(both.Invariants, m.Invariants, func(a syntax.Assertion) string { return a.Name.Text })
		both.Triples = replaced(both.Triples, m.Triples, func(t *syntax.Triple) string { return t.Name.Text })
		both.Procedures = replaced(both.Procedures, m.Procedures, func(p *syntax.ProcedureDecl) string { return p.Name.Text })
		both.Transitions = replaced(both.Transitions, m.Transitions, func(t *syntax.Transition) string { return eventsOf(t.Event)[0].Text })
		whole.Machines[i] = &both
	}
	return &whole
}

// replaced puts the new members where the first old one of their name stood, or else last.
func replaced[T any](old, fresh []T, name func(T) string) (all []T) {
	fresh, taken := slices.Clone(fresh), map[string]bool{}
	for _, member := range old {
		fresh = slices.DeleteFunc(fresh, func(other T) bool {
			same := name(other) == name(member) && name(member) != ""
			if same {
				all, taken[name(member)] = append(all, other), true
			}
			return same
		})
		if !taken[name(member)] {
			all = append(all, member)
		}
	}
	return append(all, fresh...)
}

func eventsOf(label *syntax.Expr) []*syntax.Expr {
	if label.Op == syntax.Either {
		return label.Args
	}
	return []*syntax.Expr{label}
}

// A nameSet refuses a second declaration of a name.
type nameSet map[string]syntax.Span

func (s nameSet) add(name syntax.Ident) {
	if first, taken := s[name.Text]; taken {
		fail(name.Span, "`%s` is already declared, at %s; choose another name", name.Text, first.Location())
	}
	s[name.Text] = name.Span
}

func (c *context) systemBody(d *syntax.SystemDecl) {
	s, names := c.system, nameSet{}
	for _, name := range d.Signals {
		names.add(name)
		s.Signals = append(s.Signals, &logic.Event{Action: &logic.Symbol{Name: name.Text, Kind: logic.ActionName, Sort: logic.Action}})
	}
	for _, m := range d.Machines {
		names.add(m.Name)
		s.Machines = append(s.Machines, c.declareMachine(m))
	}
	for _, v := range d.Machines[0].Vars {
		names.add(v.Name)
	}
	for _, written := range d.Defines {
		names.add(written.Name)
		define, inScope := &logic.Define{Name: written.Name.Text, Span: written.Name.Span}, len(c.locals)
		c.defineBody(written, define)
		s.Defines, c.locals = append(s.Defines, define), c.locals[:inScope]
	}
	for i, m := range d.Machines {
		c.machine = s.Machines[i]
		c.machineBody(m, names)
	}
	c.machine = nil
	for _, l := range d.Links {
		names.add(l.Name)
		s.Links = append(s.Links, c.link(l))
	}
	for _, l := range d.Links {
		c.checkNeeds(l, d.Links)
	}
	if slices.ContainsFunc(s.Vars(), func(v *logic.Var) bool { return v.Shape == logic.Timer }) {
		s.Events = append(s.Events, logic.Idle)
	}
}

// declareMachine makes the states and the variables of a machine.
func (c *context) declareMachine(d *syntax.Machine) *logic.Machine {
	m, names := &logic.Machine{Name: d.Name.Text, Watches: d.Keyword == "automaton"}, nameSet{}
	if d.Each.Text != "" {
		m.This = &logic.Symbol{Name: "this", Kind: logic.Constant, Sort: c.sort(d.Each)}
		if m.This.Sort.Kind == logic.BuiltIn {
			fail(d.Each.Span, "instances are the values of a `sort` or an `enum`; declare one for them")
		}
	}
	states := d.States
	mentions := func(name string) bool {
		return !slices.ContainsFunc(states, func(s syntax.ControlState) bool { return s.Name.Text == name }) &&
			slices.ContainsFunc(d.Transitions, func(t *syntax.Transition) bool {
				return t.To.Text == name || slices.ContainsFunc(t.From, func(from syntax.Ident) bool { return from.Text == name })
			})
	}
	if mentions(startState) {
		states = slices.Concat([]syntax.ControlState{{Name: syntax.Ident{Text: startState}}}, states)
	}
	if mentions(endState) {
		states = append(slices.Clip(states), syntax.ControlState{Name: syntax.Ident{Text: endState}})
	}
	if len(states) > 0 {
		sort, stateNames := &logic.Sort{Name: qualify(m, "State"), Kind: logic.Enumerated}, nameSet{}
		for _, state := range states {
			stateNames.add(state.Name)
			member := &logic.Symbol{Name: state.Name.Text, Kind: logic.Member, Sort: sort}
			if sort.Members = append(sort.Members, member); state.Bad {
				m.Bad = append(m.Bad, member)
			}
		}
		m.Control = newVar("state", logic.Scalar, m, nil, sort)
		m.Control.Initial, m.Vars = logic.Ref(sort.Members[0]), []*logic.Var{m.Control}
	}
	for _, written := range d.Vars {
		if names.add(written.Name); written.Name.Text == "state" {
			fail(written.Name.Span, "`state` is the machine's control state; choose another name")
		}
		v := c.variable(written, m)
		switch m.Vars = append(m.Vars, v); {
		case v.Shape == logic.Timer && !m.Watches:
			fail(written.Name.Span, "only an automaton has timers; let an event such as `timeout` stand for the time here")
		case v.Shape == logic.Timer:
			v.Initial = logic.Integer(0)
		case v.Shape == logic.Set && written.Value != nil:
			fail(written.Value.Span, "a set starts empty, and takes no value")
		case v.Shape == logic.Set:
			v.Initial = logic.False
		case written.Value != nil:
			if v.Initial = c.translatable(c.ofSort(written.Value, v.Value.Sort), written.Value.Span); !v.Initial.Rigid() {
				fail(written.Value.Span, "a first value can hold only constants; write `initially` and a condition for more")
			}
		}
	}
	return m
}

func qualify(m *logic.Machine, name string) string {
	if m == nil || m.Name == "" {
		return name
	}
	return m.Name + "." + name
}

var shapes = map[string]logic.Shape{"timer": logic.Timer, "array": logic.Array, "map": logic.Map, "set": logic.Set}

// variable makes the symbols of a variable. One outside the machines of a
// system is the file's variable of that name, if there is one, so that contracts can read it.
func (c *context) variable(d *syntax.Variable, owner *logic.Machine) *logic.Var {
	shape, sort := shapes[d.Type.Shape], logic.Real
	var keys *logic.Sort
	if shape != logic.Timer {
		sort = c.sort(d.Type.Sort)
	}
	if d.Type.Key.Text != "" {
		keys = c.sort(d.Type.Key)
	}
	v := newVar(d.Name.Text, shape, owner, keys, sort)
	if found := c.names[key{values, v.Name}]; found != nil && owner != nil && owner.Name == "" {
		global := c.lookup(key{values, v.Name}, d.Name.Span).symbol
		if global == nil || global.Kind != logic.Variable || shape != logic.Scalar || global.Sort != sort || len(global.Params) > 0 {
			fail(d.Name.Span, "`%s` is declared as something else at %s; choose another name", v.Name, found.span.Location())
		}
		v.Value = global
	}
	return v
}

func newVar(name string, shape logic.Shape, owner *logic.Machine, keys, sort *logic.Sort) *logic.Var {
	v := &logic.Var{Name: name, Shape: shape, Owner: owner}
	symbol := func(suffix string, argument, result *logic.Sort) *logic.Symbol {
		s := &logic.Symbol{Name: qualify(owner, name) + suffix, Kind: logic.Variable, Sort: result, Var: v}
		if owner != nil && owner.This != nil {
			s.Params = []logic.Param{{Name: "x", Sort: owner.This.Sort}}
		}
		if argument != nil {
			s.Params = append(s.Params, logic.Param{Name: "k", Sort: argument})
		}
		return s
	}
	switch v.Value = symbol("", keys, sort); shape {
	case logic.Array:
		v.Size, v.Count = symbol(".length", nil, logic.Int), symbol(".count", sort, logic.Int)
	case logic.Set:
		v.Size = symbol(".size", nil, logic.Int)
	}
	return v
}

func (c *context) machineBody(d *syntax.Machine, names nameSet) {
	s, m, procedures := c.system, c.machine, nameSet{}
	name := func(at syntax.Ident, body *logic.Expr) {
		if at.Text != "" {
			names.add(at)
			s.Defines = append(s.Defines, &logic.Define{Name: at.Text, Span: at.Span, Body: body})
		}
	}
	for _, e := range d.Initially {
		m.Initially = append(m.Initially, c.condition(e, false))
	}
	for _, a := range d.Invariants {
		invariant := c.condition(a.Body, false)
		m.Invariants = append(m.Invariants, invariant)
		invariant.Formula = symbolic.Forall([]*logic.Symbol{m.This}, invariant.Formula)
		s.Invariants = append(s.Invariants, invariant)
		name(a.Name, invariant.Formula)
	}
	for _, p := range d.Procedures {
		procedures.add(p.Name)
		m.Procedures = append(m.Procedures, &logic.Procedure{Name: p.Name.Text, Decl: p, Owner: m})
	}
	for _, p := range m.Procedures {
		c.finishProcedure(p, p.Decl.Name.Span)
	}
	for _, t := range d.Transitions {
		for _, event := range eventsOf(t.Event) {
			c.scoped(func() { m.Transitions = append(m.Transitions, c.transition(t, event)) })
		}
	}
	for _, t := range d.Triples {
		c.scoped(func() {
			triple := c.triple(t)
			s.Triples = append(s.Triples, triple)
			name(t.Name, symbolic.Triple(triple))
		})
	}
}

func (c *context) scoped(read func()) {
	inScope := len(c.locals)
	read()
	c.locals = c.locals[:inScope]
}

func (c *context) transition(d *syntax.Transition, label *syntax.Expr) *logic.Transition {
	m := c.machine
	t := &logic.Transition{Span: d.Span, Plain: len(d.Body) == 0 && len(d.Sends) == 0}
	var matches *logic.Expr
	if d.Limit == nil {
		t.Event, t.Names, matches = c.event(label)
	} else if timer, _ := c.place(label); timer != nil && timer.Shape == logic.Timer && timer.Owner == m {
		t.Event, matches = logic.Timeout, logic.New(logic.OpAtLeast, logic.Ref(timer.Value, timer.Own()...), c.code(d.Limit, logic.Real))
	} else {
		fail(label.Span, "a timer of this automaton must stand before `reaches`; declare it with `timer %s`", label)
	}
	if t.Guard = logic.And(c.inStates(d.From), matches); d.Guard != nil {
		t.Guard = logic.And(t.Guard, c.code(d.Guard, logic.Bool))
	}
	for _, name := range d.Sends {
		switch signal := c.signal(name.Text); {
		case signal < 0:
			fail(name.Span, "unknown signal `%s`; declare it with `signal %[1]s`", name.Text)
		case !m.Watches:
			fail(name.Span, "only automata send signals; machines move together on the events that they share")
		case signal <= slices.Index(c.system.Signals, t.Event):
			fail(name.Span, "signals are delivered in the order of their declarations; declare `%s` after `%s`", name.Text, label)
		default:
			t.Sends = append(t.Sends, c.system.Signals[signal])
		}
	}
	if t.Body = c.statements(d.Body); d.To.Text != "" {
		t.To = c.controlState(m, d.To)
		t.Body = append(t.Body, &logic.Statement{Kind: logic.Assign, Span: d.Span, Target: logic.Location{Var: m.Control}, Value: logic.Ref(t.To)})
	}
	return t
}

func (c *context) signal(name string) int {
	return slices.IndexFunc(c.system.Signals, func(e *logic.Event) bool { return e.Action.Name == name })
}

// event reads the label of a transition or a triple, and brings its ?x into
// scope. It returns where `this` stands in it, and what its arguments must be.
func (c *context) event(label *syntax.Expr) (event *logic.Event, names []int, matches *logic.Expr) {
	if label.Op != syntax.Name {
		fail(label.Span, "one event must stand here, such as pay(this, ?x); write a | b for either of two, and `when` for a condition")
	}
	if i := c.signal(label.Text); i >= 0 {
		if wantArgs(label, 0, label.Text); !c.machine.Watches {
			fail(label.Span, "only automata receive signals; declare an action for machines to share")
		}
		return c.system.Signals[i], nil, logic.True
	}
	event, matches = c.eventNamed(label), logic.True
	var usual []string
	for _, param := range event.Action.Params {
		usual = append(usual, "?"+param.Name)
	}
	wantArgs(label, len(usual), usage(label.Text, usual))
	for i, arg := range label.Args {
		switch symbol := event.Args[i]; {
		case arg.Op == syntax.Wildcard:
		case arg.Op == syntax.Bind && c.local(arg.Text) == nil:
			if field(c.machine, arg.Text) != nil {
				fail(arg.Span, "`%s` would hide the variable; write %s to match its value, or choose another name and assign it", arg, arg.Text)
			}
			c.locals = append(c.locals, local{name: arg.Text, symbol: symbol})
		default:
			if arg.Op == syntax.Bind {
				arg = &syntax.Expr{Op: syntax.Name, Text: arg.Text, Span: arg.Span}
			}
			value := c.code(arg, symbol.Sort)
			if matches = logic.And(matches, logic.New(logic.OpEqual, logic.Ref(symbol), value)); c.machine.This != nil && value == logic.Ref(c.machine.This) {
				names = append(names, i)
			}
		}
	}
	return event, names, matches
}

func (c *context) eventNamed(label *syntax.Expr) *logic.Event {
	found := c.lookup(key{actions, label.Text}, label.Span)
	if found == nil {
		panic(c.unknown(actions, label.Text, label.Span, "action", "declare it with `action "+label.Text+"`"))
	}
	s := c.system
	if i := slices.IndexFunc(s.Events, func(e *logic.Event) bool { return e.Action == found.symbol }); i >= 0 {
		return s.Events[i]
	}
	event := &logic.Event{Action: found.symbol}
	for _, param := range found.symbol.Params {
		event.Args = append(event.Args, &logic.Symbol{Name: param.Name, Kind: logic.Constant, Sort: param.Sort})
	}
	s.Events = append(s.Events, event)
	return event
}

// inStates says that the running instance is in one of the states, or in any if none is named.
func (c *context) inStates(states []syntax.Ident) *logic.Expr {
	if len(states) == 0 {
		return logic.True
	}
	var each []*logic.Expr
	for _, name := range states {
		state := c.controlState(c.machine, name)
		each = append(each, inState(c.machine, c.machine.Control.Own(), state))
	}
	return logic.Or(each...)
}

func inState(m *logic.Machine, instance []*logic.Expr, state *logic.Symbol) *logic.Expr {
	return logic.New(logic.OpEqual, logic.Ref(m.Control.Value, instance...), logic.Ref(state))
}

func states(m *logic.Machine) []*logic.Symbol {
	if m.Control == nil {
		return nil
	}
	return m.Control.Value.Sort.Members
}

func (c *context) controlState(m *logic.Machine, name syntax.Ident) *logic.Symbol {
	var known []string
	for _, state := range states(m) {
		if known = append(known, state.Name); state.Name == name.Text {
			return state
		}
	}
	fail(name.Span, "unknown state `%s`; %s", name.Text, Suggest(name.Text, known, "declare it with `state "+name.Text+"`"))
	return nil
}

func (c *context) triple(d *syntax.Triple) *logic.Triple {
	if !c.machine.Watches {
		fail(d.Name.Span, "a triple stands in an automaton; write `requires` and `ensures` on a procedure here")
	}
	t := &logic.Triple{Name: d.Name.Text, Span: d.Span, Owner: c.machine}
	var matches *logic.Expr
	if t.Event, t.Names, matches = c.event(d.Event); slices.Contains(c.system.Signals, t.Event) {
		fail(d.Event.Span, "a triple is about an action, and `%s` is a signal", d.Event)
	}
	t.Pre, t.Post = logic.And(c.inStates(d.States), matches, c.condition(d.Pre, false).Formula), c.condition(d.Post, true).Formula
	if t.Pre.Has(logic.ReadsPast) {
		fail(d.Event.Span, "the arguments here are read before the event, so they need no `old`")
	}
	return t
}
