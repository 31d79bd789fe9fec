package elaborate

import (
	"cmp"
	"slices"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// encapsulate says which components are parts of which, and what each shows of itself.
// It returns the positions of the machines, with each composite after its parts.
func (r systemReader) encapsulate(d *syntax.SystemDecl) (partsFirst []int) {
	machines := r.system.Machines
	for i, written := range d.Machines {
		if partsFirst = append(partsFirst, i); written.Within.Text != "" {
			machines[i].Within = machineNamed(r.system, written.Within)
			machines[i].Within.Shows = map[string]*spec.Var{}
		}
	}
	depth := func(i int) (n int) {
		for m := machines[i]; m.Within != nil; m = m.Within {
			n++
		}
		return n
	}
	slices.SortStableFunc(partsFirst, func(i, j int) int { return cmp.Compare(depth(j), depth(i)) })
	for _, i := range partsFirst {
		m, written, names := machines[i], d.Machines[i], nameSet{}
		if written.Observable != nil {
			m.Shows = map[string]*spec.Var{}
		}
		for _, v := range written.Vars {
			names.add(v.Name)
		}
		for _, name := range written.Observable {
			m.Shows[name.Text] = field(m, name.Text)
		}
		for _, p := range written.Promotions {
			part := machineNamed(r.system, p.Part)
			if part.Within != m || part.This != nil {
				fail(p.Part.Span, "`%s` is no part of `%s` with one instance; declare it inside `%[2]s`", p.Part.Text, m.Name)
			}
			if v := field(part, p.Member.Text); v != nil {
				if hider(v.Value, m) != nil {
					failHidden(p.Member.Span, v.Value, part)
				} else if p.Requires != nil || p.Ensures != nil {
					fail(p.Member.Span, "`%s` is a variable, so it has no contract", v.Name)
				}
				names.add(p.Name)
				m.Shows[p.Name.Text] = v
			}
		}
	}
	return partsFirst
}

// inside reports whether a machine is a component, or a part of it at any depth.
func inside(m, component *spec.Machine) bool {
	return m != nil && (m == component || inside(m.Within, component))
}

// hider returns the component that keeps a symbol from a machine, or nil. A nil machine is outside them all.
func hider(s *logic.Symbol, from *spec.Machine) *spec.Machine {
	v := spec.VarOf(s)
	if v == nil {
		return nil
	}
	for m := v.Owner; m != nil; m = m.Within {
		if inside(from, m) {
			return nil
		}
		shown := m.Shows == nil
		for _, other := range m.Shows {
			shown = shown || other == v
		}
		if !shown {
			return m
		}
	}
	return nil
}

func failHidden(at syntax.Span, s *logic.Symbol, hider *spec.Machine) {
	if v := spec.VarOf(s); v.Owner == hider {
		fail(at, "`%s` cannot be read outside `%s`; use a variable that is declared with `observable var`", s.Name, hider.Name)
	}
	fail(at, "`%s` cannot be read outside `%s`; use a variable that it promotes", s.Name, hider.Name)
}

// observed returns the conditions that a machine can read.
func observed(conditions []spec.Condition, from *spec.Machine) []spec.Condition {
	return slices.DeleteFunc(slices.Clone(conditions), func(c spec.Condition) bool {
		return c.Formula.MentionsFunc(func(s *logic.Symbol) bool { return hider(s, from) != nil })
	})
}

// promoteServices gives a composite the services that it promotes. Each comes with a link between the two
// contracts. It then refuses any provided service whose callers could not know whether they may call it.
func (r systemReader) promoteServices(d *syntax.Machine) {
	m, names := r.machine, nameSet{}
	for _, p := range d.Procedures {
		names.add(p.Name)
	}
	for _, p := range d.Protocols {
		names.add(p.Name)
	}
	for _, promotion := range d.Promotions {
		if part := machineNamed(r.system, promotion.Part); field(part, promotion.Member.Text) == nil {
			names.add(promotion.Name)
			r.scoped(func() { m.Procedures = append(m.Procedures, r.promote(part, promotion)) })
		}
	}
	for _, p := range m.Procedures {
		if p.Decl.Keyword != syntax.Provided {
			continue
		}
		for _, c := range written(p, p.Requires) {
			for _, s := range logic.Symbols(c.Formula) {
				if hiding := hider(s, m.Within); hiding != nil {
					fail(c.Span, "`%s` hides `%s`, so no client can know whether it may call `%s`; make that observable there", hiding.Name, s.Name, p.Name)
				}
			}
		}
	}
}

func (r systemReader) promote(part *spec.Machine, d *syntax.Promotion) *spec.Procedure {
	m, inner := r.machine, procedureOf(part, d.Member.Text)
	if inner == nil || inner.Decl.Keyword == syntax.PlainProcedure {
		known := fieldNames(part)
		for _, p := range part.Procedures {
			known = append(known, p.Name)
		}
		fail(d.Member.Span, "`%s` has no variable or service `%s`; %s", part.Name, d.Member.Text,
			Suggest(d.Member.Text, slices.DeleteFunc(known, func(name string) bool { return name == d.Member.Text }), "declare it with `provided` or `required`"))
	}
	outer := &spec.Procedure{
		Name: d.Name.Text, Span: d.Name.Span, Decl: &syntax.ProcedureDecl{Span: d.Span, Keyword: inner.Decl.Keyword, Name: d.Name},
		Owner: m, Params: inner.Params, Virtual: inner.Virtual, Result: inner.Result, Frame: inner.Frame, Abstract: true,
	}
	r.procedure = outer
	defer func() { r.procedure = nil }()
	read := func(stated []syntax.Assertion, inherited []spec.Condition, mayReadPast bool) (all []spec.Condition) {
		if stated == nil {
			return inherited
		}
		for _, a := range stated {
			all = append(all, r.condition(a.Body, mayReadPast))
		}
		return all
	}
	for _, v := range slices.Concat(inner.Params, inner.Virtual) {
		r.declareLocal(syntax.Ident{Text: v.Name, Span: d.Member.Span}, v)
	}
	outer.Requires = read(d.Requires, written(inner, inner.Requires), false)
	if inner.Result != nil {
		r.declareLocal(syntax.Ident{Text: inner.Result.Name, Span: d.Member.Span}, inner.Result)
	}
	outer.Ensures = read(d.Ensures, observed(written(inner, inner.Ensures), m), true)

	client, server := outer, inner
	if inner.Decl.Keyword == syntax.Provided {
		outer.Requires = slices.Concat(m.Invariants, outer.Requires)
	} else if client, server = inner, outer; r.linkFrom(part.Name, inner.Name) != nil || inner.Server != nil {
		fail(d.Member.Span, "`%s` is already linked or promoted", inner.Name)
	}
	client.Server = server
	link := serving(qualify(m, outer.Name), server, client, client.Requires, client.Ensures, m, d.Span)
	r.system.Links = append(r.system.Links, link)
	return outer
}

// protocol returns a system in which nothing happens but that a client calls the services of a component as the protocol allows.
func (r systemReader) protocol(component *spec.Machine, d *syntax.Machine) *spec.System {
	whole, decl := r.system, *r.system.Decl
	defer func() { r.system = whole }()
	if len(d.Transitions) == 0 {
		fail(d.Name.Span, "a protocol needs a transition on a provided service, such as `out -> in: login`")
	}
	decl.Machines = append(slices.Clip(decl.Machines), d)
	r.system = &spec.System{Name: whole.Name, Decl: &decl, Defines: slices.Clip(whole.Defines)}
	r.component, r.machine = component, r.declareMachine(d)
	r.machine.Within = component
	for _, m := range whole.Machines {
		if m.Name == d.Name.Text {
			fail(d.Name.Span, "`%s` is already the name of a machine; choose another name", m.Name)
		} else if !m.Watches {
			r.system.Machines = append(r.system.Machines, m)
		}
		if inside(m, component) {
			r.system.Invariants = append(r.system.Invariants, m.Invariants...)
		}
	}
	r.system.Machines = append(r.system.Machines, r.machine)
	r.machineBody(d, nameSet{})
	r.system.Name += "." + qualify(component, d.Name.Text)
	return r.system
}

// invocation reads the label of a protocol's transition, which calls a service. The client picks
// arguments that the service accepts, and the order of the calls must see to the rest of what it requires.
func (r systemReader) invocation(label *syntax.Expr) trigger {
	service := procedureOf(r.component, label.Text)
	if label.Op != syntax.Name || service == nil || service.Decl.Keyword != syntax.Provided || slices.ContainsFunc(service.Params, (*spec.Var).Keyed) {
		fail(label.Span, "a provided service of `%s` must stand here, which takes no array, map or set", r.component.Name)
	}
	on := trigger{matches: logic.True, accepts: logic.True, event: eventOf(r.system, service.Name, func() *logic.Symbol {
		action := &logic.Symbol{Name: service.Name, Kind: logic.ActionName, Sort: logic.Action}
		for _, param := range service.Params {
			action.Params = append(action.Params, logic.NewParam(param.Name, param.Value.Written()))
		}
		return action
	})}
	if len(label.Args) > 0 {
		r.match(&on, label, on.event.Action, 0)
	}
	call := &spec.Statement{Kind: spec.Call, Span: label.Span}
	var params []*logic.Symbol
	for i, param := range service.Params {
		params, call.Args = append(params, param.Value), append(call.Args, spec.Argument{Value: logic.Ref(on.event.Args[i])})
	}
	for _, c := range service.Requires {
		for _, part := range logic.Operands(logic.OpAnd, c.Formula) {
			if part.Mentions(params...) {
				on.accepts = logic.And(on.accepts, logic.Put(translated(part), params, logic.Refs(on.event.Args)))
			}
		}
	}
	if service.Result != nil {
		call.Target.Var = r.declareLocal(syntax.Ident{Text: service.Result.Name, Span: label.Span}, newVar(service.Result.Name, spec.Scalar, nil, nil, service.Result.Value.Sort))
	}
	// The part's own service does the work, so that no promoted contract is taken on trust.
	for call.Callee = service; call.Callee.Server != nil; call.Callee = call.Callee.Server {
		for _, c := range call.Callee.Requires {
			holds := logic.Put(translated(c.Formula), params, logic.Refs(on.event.Args))
			on.first = append(on.first, &spec.Statement{Kind: spec.Assert, Check: spec.Precondition, Span: label.Span, Value: holds})
		}
	}
	on.first = append(on.first, call)
	return on
}
