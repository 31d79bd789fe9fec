package elaborate

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// A systemReader elaborates a system: its machines, their transitions, and its links.
type systemReader struct {
	*codeReader
	component *spec.Machine // whose protocol this is, or nil
}

// The control states that need no declaration. An instance in one of them does not exist.
const startState, endState = "start", "end"

func (u *unit) declareSystem(d *syntax.SystemDecl) {
	system := &spec.System{Name: d.Name.Text}
	u.add(models, d.Name, &entity{system: system, finish: func(r *reader) {
		system.Decl, r.system = d, system
		if d.Base.Text != "" {
			system.Decl = extended(r.namedSystem(d.Base).Decl, d)
		}
		systemReader{codeReader: newCodeReader(r)}.systemBody(system.Decl)
	}}, func(m *spec.Module) { m.Systems = append(m.Systems, system) })
}

// byEvent gives a transition on a | b once for each event.
func byEvent(transitions []*syntax.Transition) (all []*syntax.Transition) {
	for _, t := range transitions {
		events := []*syntax.Expr{t.Event}
		if t.Event.Op == syntax.Either {
			events = t.Event.Args
		}
		for _, event := range events {
			one := *t
			one.Event = event
			all = append(all, &one)
		}
	}
	return all
}

// A nameSet refuses a second declaration of a name.
type nameSet map[string]syntax.Span

func (s nameSet) add(name syntax.Ident) {
	if first, taken := s[name.Text]; taken {
		fail(name.Span, "`%s` is already declared, at %s; choose another name", name.Text, first.Location())
	}
	s[name.Text] = name.Span
}

func (r systemReader) systemBody(d *syntax.SystemDecl) {
	s, names := r.system, nameSet{}
	for _, name := range d.Signals {
		names.add(name)
		s.Signals = append(s.Signals, &spec.Event{Action: &logic.Symbol{
			Name: name.Text, Kind: logic.ActionName, Sort: logic.Action,
		}})
	}
	for _, m := range d.Machines {
		names.add(m.Name)
		s.Machines = append(s.Machines, r.declareMachine(m))
	}
	partsFirst := r.encapsulate(d)
	for _, v := range d.Machines[0].Vars {
		names.add(v.Name)
	}
	for _, written := range d.Defines {
		names.add(written.Name)
		define, inScope := &spec.Define{Name: written.Name.Text, Span: written.Name.Span}, len(r.locals)
		r.defineBody(written, define)
		s.Defines = append(s.Defines, define)
		r.locals = r.locals[:inScope]
	}
	for i, m := range d.Machines {
		r.machine = s.Machines[i]
		r.machineBody(m, names)
	}
	r.joinEvents(d)
	for _, i := range partsFirst {
		r.machine = s.Machines[i]
		r.promoteServices(d.Machines[i])
	}
	for _, l := range d.Links {
		names.add(l.Name)
		s.Links = append(s.Links, r.link(l))
	}
	for _, l := range d.Links {
		r.checkNeeds(l)
	}
	for i, m := range d.Machines {
		r.supply(s.Machines[i], m)
	}
	checkSums(s)
	for _, fair := range d.Fair {
		i := slices.IndexFunc(s.Events, func(e *spec.Event) bool { return e.Action.Name == fair.Event.Text })
		if i < 0 {
			fail(fair.Event.Span, "no transition of `%s` is on an action `%s`; only its events can be fair", s.Name, fair.Event.Text)
		}
		s.Fair = append(s.Fair, spec.Fairness{Event: s.Events[i], Strong: fair.Strong})
	}
	if slices.ContainsFunc(s.Vars(), func(v *spec.Var) bool { return v.Shape == spec.Timer }) {
		s.Events = append(s.Events, spec.Idle)
	}
	for i, m := range d.Machines {
		for _, protocol := range m.Protocols {
			s.Protocols = append(s.Protocols, r.protocol(s.Machines[i], protocol))
		}
	}
}

// declareMachine makes the states and the variables of a machine.
func (r systemReader) declareMachine(d *syntax.Machine) *spec.Machine {
	m, names := &spec.Machine{Name: d.Name.Text, Watches: d.Keyword == syntax.Automaton}, nameSet{}
	if d.Each.Text != "" {
		m.This = &logic.Symbol{Name: "this", Kind: logic.Constant, Sort: r.sort(d.Each)}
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
		if first := states[0]; first.Bad {
			fail(first.Name.Span, "a machine starts in its first state, and `%s` is bad; declare the state that it starts in before this one",
				first.Name.Text)
		}
		sort, stateNames := &logic.Sort{Name: qualify(m, "State"), Kind: logic.Enumerated}, nameSet{}
		for _, state := range states {
			stateNames.add(state.Name)
			member := &logic.Symbol{Name: state.Name.Text, Kind: logic.Member, Sort: sort}
			sort.Members = append(sort.Members, member)
			if state.Bad {
				m.Bad = append(m.Bad, member)
			}
		}
		m.Control = newVar("state", spec.Scalar, m, nil, sort)
		m.Control.Initial, m.Vars = logic.Ref(sort.Members[0]), []*spec.Var{m.Control}
	}
	for _, written := range d.Vars {
		names.add(written.Name)
		if written.Name.Text == "state" {
			fail(written.Name.Span, "`state` is the machine's control state; choose another name")
		}
		v := r.variable(written, m)
		m.Vars = append(m.Vars, v)
		switch {
		case v.Shape == spec.Timer && !m.Watches:
			fail(written.Name.Span, "only an automaton has timers; let an event such as `timeout` stand for the time here")
		case v.Shape == spec.Timer:
			v.Initial = logic.Integer(0)
		case v.Shape == spec.Set && written.Value != nil:
			fail(written.Value.Span, "a set starts empty, and takes no value")
		case v.Shape == spec.Set:
			v.Initial = logic.False
		case written.Value != nil:
			v.Initial = r.translatable(r.ofSort(written.Value, v.Value.Sort), written.Value.Span)
			if !v.Initial.Rigid() {
				fail(written.Value.Span, "a first value can hold only constants; write `initially` and a condition for more")
			}
		}
	}
	return m
}

func qualify(m *spec.Machine, name string) string {
	if m == nil || m.Name == "" {
		return name
	}
	return m.Name + "." + name
}

var shapes = map[syntax.Shape]spec.Shape{
	syntax.TimerShape: spec.Timer, syntax.ArrayShape: spec.Array, syntax.MapShape: spec.Map, syntax.SetShape: spec.Set,
}

// variable makes the symbols of a variable. One outside the machines of a
// system is the file's variable of that name, if there is one, so that contracts can read it.
func (r *codeReader) variable(d *syntax.Variable, owner *spec.Machine) *spec.Var {
	shape, sort := shapes[d.Type.Shape], logic.Real
	var keys *logic.Sort
	if shape != spec.Timer {
		sort = r.sort(d.Type.Sort)
	}
	if d.Type.Key.Text != "" {
		keys = r.sort(d.Type.Key)
	}
	v := newVar(d.Name.Text, shape, owner, keys, sort)
	if shape != spec.Timer && sort == logic.Real && r.writtenSort(d.Type.Sort) == logic.Time {
		v.Value.As = logic.Time
	}
	if shape != spec.Timer && (isReference(r.writtenSort(d.Type.Sort)) || keys != nil && isReference(r.writtenSort(d.Type.Key))) {
		if shape != spec.Scalar {
			fail(d.Name.Span, "an `array of`, a map or a set cannot hold objects; write an array such as Node[]")
		}
		r.usesHeap(r.namedClass(d.Type.Sort).heap, d.Name.Span)
		r.declaredAs(v, r.writtenSort(d.Type.Sort))
	}
	if found := r.names[key{values, v.Name}]; found != nil && owner != nil && owner.Name == "" {
		global := r.lookup(key{values, v.Name}, d.Name.Span).symbol
		if global == nil || global.Kind != logic.Variable || shape != spec.Scalar || global.Sort != sort ||
			len(global.Params) > 0 {
			fail(d.Name.Span, "`%s` is declared as something else at %s; choose another name", v.Name, found.span.Location())
		}
		v.Value = global
	}
	return v
}

func newVar(name string, shape spec.Shape, owner *spec.Machine, keys, sort *logic.Sort) *spec.Var {
	v := &spec.Var{Name: name, Shape: shape, Owner: owner}
	symbol := func(suffix string, argument, result *logic.Sort) *logic.Symbol {
		s := &logic.Symbol{Name: qualify(owner, name) + suffix, Kind: logic.Variable, Sort: result, Origin: v}
		if owner != nil && owner.This != nil {
			s.Params = []logic.Param{{Name: "x", Sort: owner.This.Sort}}
		}
		if argument != nil {
			s.Params = append(s.Params, logic.Param{Name: "k", Sort: argument})
		}
		return s
	}
	v.Value = symbol("", keys, sort)
	switch shape {
	case spec.Array:
		v.Size = symbol(".length", nil, logic.Int)
	case spec.Set:
		v.Size = symbol(".size", nil, logic.Int)
	}
	return v
}

func (r systemReader) machineBody(d *syntax.Machine, names nameSet) {
	s, m, procedures := r.system, r.machine, nameSet{}
	name := func(at syntax.Ident, body *logic.Expr) {
		if at.Text != "" {
			names.add(at)
			s.Defines = append(s.Defines, &spec.Define{Name: at.Text, Span: at.Span, Body: body})
		}
	}
	r.stating = true
	for _, e := range d.Initially {
		m.Initially = append(m.Initially, r.condition(e, false))
	}
	for _, a := range d.Invariants {
		invariant := r.condition(a.Body, false)
		m.Invariants = append(m.Invariants, invariant)
		invariant.Formula = logic.Forall([]*logic.Symbol{m.This}, invariant.Formula)
		s.Invariants = append(s.Invariants, invariant)
		name(a.Name, invariant.Formula)
	}
	for _, terms := range d.Measures {
		measure := r.measure(terms)
		for i, term := range measure.Terms {
			if measure.Terms[i] = symbolic.Core(term); !term.Present() {
				fail(terms[i].Span, "a measure is a number in one state, so `old` cannot stand in it")
			}
		}
		m.Measures = append(m.Measures, *measure)
	}
	r.stating = false
	for _, p := range d.Procedures {
		procedures.add(p.Name)
		m.Procedures = append(m.Procedures, &spec.Procedure{Name: p.Name.Text, Decl: p, Owner: m})
	}
	for _, p := range m.Procedures {
		r.finishProcedure(p)
	}
	for _, t := range byEvent(d.Transitions) {
		if t.Event.Op != syntax.Together || t.Limit != nil || d.Keyword == syntax.Protocol {
			r.scoped(func() { m.Transitions = append(m.Transitions, r.transition(t, r.trigger(t))) })
		}
	}
	for _, t := range d.Triples {
		r.scoped(func() {
			triple := r.triple(t)
			s.Triples = append(s.Triples, triple)
			name(t.Name, symbolic.Triple(triple))
		})
	}
}
