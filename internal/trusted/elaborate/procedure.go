package elaborate

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

func (u *unit) declareProcedure(d *syntax.ProcedureDecl) {
	p := &spec.Procedure{Name: d.Name.Text, Decl: d}
	u.add(procedures, d.Name, &entity{procedure: p, finish: func(r *reader) { newCodeReader(r).procedureBody(p) }},
		func(m *spec.Module) { m.Procedures = append(m.Procedures, p) })
}

func procedureOf(m *spec.Machine, name string) *spec.Procedure {
	if m != nil {
		if i := slices.IndexFunc(m.Procedures, func(p *spec.Procedure) bool { return p.Name == name }); i >= 0 {
			return m.Procedures[i]
		}
	}
	return nil
}

// findProcedure returns the procedure of that name, of the machine or else of the file, or nil. It is finished, unless it is calling this one.
func (r *codeReader) findProcedure(name string, at syntax.Span) *spec.Procedure {
	if p := procedureOf(r.machine, name); p != nil {
		r.finishProcedure(p)
		return p
	}
	if e := r.names[key{procedures, name}]; e != nil && e.state == underway {
		r.reference(at, e)
		return e.procedure
	}
	if found := r.lookup(key{procedures, name}, at); found != nil {
		return found.procedure
	}
	return nil
}

func (r *codeReader) unknownProcedure(name string, at syntax.Span) *syntax.Error {
	advice := "declare it with `procedure " + name + "(…) { … }`"
	if r.machine != nil {
		var known []string
		for _, p := range r.machine.Procedures {
			known = append(known, p.Name)
		}
		advice = Suggest(name, known, advice)
	}
	return r.unknown(procedures, name, at, "procedure", advice)
}

// finishProcedure elaborates a procedure of the machine, unless that has been begun.
func (r *codeReader) finishProcedure(p *spec.Procedure) {
	if !r.begun[p] {
		locals, caller, outer := r.locals, r.procedure, r.targets
		r.begun[p], r.locals, r.targets = true, nil, targets{}
		r.procedureBody(p)
		r.locals, r.procedure, r.targets = locals, caller, outer
	}
}

// like returns a declaration with the signature and the contract that it borrows.
func (r *codeReader) like(d *syntax.ProcedureDecl) *syntax.ProcedureDecl {
	if d.Like.Text == "" {
		return d
	}
	model := r.findProcedure(d.Like.Text, d.Like.Span)
	if model == nil {
		panic(r.unknownProcedure(d.Like.Text, d.Like.Span))
	}
	if model.Span == (syntax.Span{}) {
		fail(d.Like.Span, "`%s` is itself `like` this procedure; write out the contract of one", model.Name)
	}
	whole, lent := *d, model.Decl
	if model.Owner == nil {
		r.ofFile = slices.Concat(r.ofFile, lent.Requires, lent.Ensures)
	}
	whole.Params, whole.Result, whole.Framed = lent.Params, lent.Result, d.Framed || lent.Framed
	whole.Requires, whole.Ensures = slices.Concat(lent.Requires, d.Requires), slices.Concat(lent.Ensures, d.Ensures)
	whole.Signals = slices.Concat(lent.Signals, d.Signals)
	if d.Decreases == nil {
		whole.Decreases = lent.Decreases
	}
	whole.Assignable = slices.Concat(lent.Assignable, d.Assignable)
	return &whole
}

// stated reads a condition of a contract. One that is borrowed from outside the system keeps the meaning of its names.
func (r *codeReader) stated(a syntax.Assertion, mayReadPast bool) spec.Condition {
	defer func(s *spec.System, m *spec.Machine) { r.system, r.machine = s, m }(r.system, r.machine)
	if slices.Contains(r.ofFile, a) {
		r.system, r.machine = nil, nil
	}
	return r.condition(a.Body, mayReadPast)
}

func (r *codeReader) procedureBody(p *spec.Procedure) {
	r.unit.begun++
	defer func() { r.unit.begun-- }()
	d := r.like(p.Decl)
	p.Decl, p.Span, p.Abstract, r.procedure = d, d.Name.Span, !d.HasBody, p
	p.Inline = d.HasBody && len(d.Requires) == 0 && len(d.Ensures) == 0 && !d.Framed && d.Decreases == nil && d.Signals == nil
	switch required := d.Keyword == syntax.Required; {
	case d.Keyword != syntax.PlainProcedure && (p.Owner.This != nil || p.Owner.Watches):
		fail(d.Name.Span, "only a component with one instance has services; write `procedure`")
	case required && (d.HasBody || d.Entry != nil || d.Framed):
		fail(d.Name.Span, "a required service is carried out by another component, so it has no body, `from` or `assignable`")
	case !d.HasBody && d.Decreases != nil && d.Like.Text == "":
		fail(d.Decreases[0].Span, "`%s` has no body, so it needs no measure; if this is the machine's, move it above the procedure", p.Name)
	case !required && len(d.Virtual) > 0:
		fail(d.Virtual[0].Name.Span, "only a required service has virtual variables")
	case d.Keyword != syntax.Provided && (d.Entry != nil || len(d.Needs) > 0):
		fail(d.Name.Span, "only a provided service has `from` and `needs`")
	case d.Entry != nil && (d.HasBody || d.Framed):
		fail(d.Name.Span, "transitions carry out a service that has `from`, so it has no body, and may change all its component's variables")
	}
	for _, name := range d.Needs {
		if needed := procedureOf(p.Owner, name.Text); needed == nil || needed.Decl.Keyword != syntax.Required {
			fail(name.Span, "`%s` does not require a service `%s`; declare it with `required %[2]s(…)`", p.Owner.Name, name.Text)
		}
	}
	for _, param := range d.Params {
		p.Params = append(p.Params, r.declareLocal(param.Name, r.variable(param, nil)))
	}
	for _, written := range d.Virtual {
		v := r.variable(written, &spec.Machine{Name: p.Name})
		p.Virtual = append(p.Virtual, r.declareLocal(written.Name, v))
		if v.Keyed() {
			fail(written.Name.Span, "a virtual variable holds one value")
		}
	}
	for _, a := range d.Requires {
		p.Requires = append(p.Requires, r.stated(a, false))
	}
	p.Frame, p.Decreases = r.frame(d.Assignable, d.Framed), r.measure(d.Decreases)
	if p.Decreases != nil && slices.ContainsFunc(p.Decreases.Terms, func(term *logic.Expr) bool { return term.Has(logic.ReadsPast) }) {
		fail(p.Decreases.Span, "`decreases` is read when the procedure is called, so it needs no `old`")
	}
	if d.Result.Text != "" {
		p.Result = r.scalar("result", r.sort(d.Result), r.writtenSort(d.Result), d.Result.Span)
	}
	r.scoped(func() {
		if d.Entry != nil {
			p.Entry = r.serviceEvent(d.Entry, p.Params)
		}
		if p.Result != nil {
			r.declareLocal(syntax.Ident{Text: p.Result.Name, Span: d.Result.Span}, p.Result)
		}
		for _, a := range d.Ensures {
			p.Ensures = append(p.Ensures, r.stated(a, true))
		}
		for _, a := range d.Invariants {
			p.Keeping = append(p.Keeping, r.condition(a.Body, true))
		}
		if d.Entry != nil {
			p.Exit = r.serviceEvent(d.Exit, slices.DeleteFunc([]*spec.Var{p.Result}, func(v *spec.Var) bool { return v == nil }))
		}
	})
	if d.Signals != nil {
		r.signals(p)
	}
	if p.Abstract && p.Heap != nil {
		fail(d.Name.Span, "`%s` has objects, so it needs a body", p.Name)
	}
	if d.Keyword == syntax.Provided {
		p.Requires = slices.Concat(p.Owner.Invariants, p.Requires)
		if d.HasBody || d.Entry != nil { // of any other, only `consistent` can show that it keeps them
			p.Ensures = slices.Concat(p.Ensures, p.Owner.Invariants)
		}
	}
	p.Body = r.statements(d.Body)
	if p.Result != nil && d.HasBody && !jumps(p.Body) {
		fail(d.Name.Span, "`%s` may come to its end without a result; end it with `return`", p.Name)
	}
	written := spec.Written(p.Body)
	if d.Entry != nil {
		written = p.Owner.Vars
	}
	for _, v := range written {
		if v.Shared() && v.Heap == nil && !d.Framed {
			p.Assignable = append(p.Assignable, spec.Location{Var: v})
		}
	}
	if r.unit.unlinked = append(r.unit.unlinked, p); r.unit.begun == 1 {
		spec.Link(r.unit.unlinked...)
		r.unit.unlinked = nil
	}
}

// serviceEvent reads the event that starts or ends a service. Its arguments are exactly the variables.
func (r *codeReader) serviceEvent(e *syntax.Expr, vars []*spec.Var) *logic.Expr {
	var names []string
	for _, v := range vars {
		names = append(names, v.Name)
	}
	if want := usage(e.Text, names); e.Op != syntax.Name || e.String() != want {
		fail(e.Span, "a service starts with an event that has its parameters, and ends with one that has its result; write %s", want)
	}
	event := r.call(e, r.eventNamed(e).Action)
	for i, v := range vars {
		if want := event.Symbol().Params[i].Sort; want != v.Value.Sort {
			fail(e.Args[i].Span, "`%s` is of sort %s, and `%s` takes %s", v.Name, v.Value.Sort.Name, e.Text, want.Name)
		}
	}
	return event
}

// scalar makes a local or a result that holds one value.
func (r *codeReader) scalar(name string, sort, written *logic.Sort, at syntax.Span) *spec.Var {
	if written == nullSort {
		fail(at, "`null` does not say of which class `%s` is; write var %[1]s: Node := null", name)
	}
	if !isReference(written) {
		return spec.NewLocal(name, sort)
	}
	r.usesHeap(r.classOf(written).heap, at)
	return r.declaredAs(spec.NewLocal(name, logic.Int), written)
}

func (r *codeReader) declareLocal(name syntax.Ident, v *spec.Var) *spec.Var {
	if r.local(name.Text) != nil || field(r.machine, name.Text) != nil {
		fail(name.Span, "`%s` is already a variable here; choose another name", name.Text)
	}
	r.locals = append(r.locals, local{name: name.Text, symbol: v.Value})
	return v
}
