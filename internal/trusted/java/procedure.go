package java

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/java/parse"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// A variant is one way to lower a method: under its contract, or to be read in place by a caller that expects some exceptions.
type variant struct {
	inline       bool
	initialising bool // in a static initialiser, where the static invariants that a contract needs may not hold yet
	expected     exceptions
}

// A procedure is a lowered method, or what checks an `accessible` or the static initialisers.
type procedure struct {
	*spec.Procedure
	variant
	source          *method // or nil
	returns, gives  *typ    // the type of a `return`, and of the Result; they differ for a constructor
	state           progress
	refusal         error
	contractRefusal error // then nothing can call it
	normal          bool  // any exception that leaves it is a fault
	throws          bool
	callees         []*procedure
	trusts          []string
	joins           syntax.Span // where it joins strings
	catches         syntax.Span // where it catches an exception
	chains          []chain
	asserts         []*spec.Statement // each `assert` of Java; in the end only those that change the heap, which the JVM may or may not run
}

func (p *program) newProcedure(name string, at syntax.Span, class *typ) *procedure {
	made := &procedure{Procedure: &spec.Procedure{Name: name, Span: at, Heap: p.heap}, returns: voidType}
	made.Method = &spec.Method{Name: name, Class: &class.Type, Kind: spec.Model}
	return made
}

// param gives a procedure one more parameter.
func (t *translator) param(p *procedure, name string, of *typ) value {
	if of == voidType {
		refuse(p.Span, "a parameter cannot be of type void")
	}
	p.Params = append(p.Params, t.variable(name, of))
	return valueOf(p.Params[len(p.Params)-1].At(), of)
}

// procedure lowers a method once for each variant. If only the body is refused, callers can still use the contract.
func (p *program) procedure(m *method, v variant) *procedure {
	if m.variants[v] != nil {
		return m.variants[v]
	}
	made := p.newProcedure(m.fullName(), m.Name.Span, m.class)
	made.source, made.variant, made.Inline, made.state, m.variants[v] = m, v, v.inline, underway, made
	t := (&translator{program: p}).in(m.class, nil)
	t.integers, t.wraps = p.arithmeticOf(m), m.class.selected(m.Modifiers, parse.SpecMath) == parse.SpecJavaMath
	var args []value
	if made.contractRefusal = m.refusal(); made.contractRefusal == nil {
		made.contractRefusal = attempt(func() {
			if args = t.signature(made, m); v.inline {
				for i, param := range m.Params {
					made.require(t.nullCondition(args[len(args)-len(m.Params)+i], stated(param.Modifiers, param.Type), param.Name.Text, param.Name.Span))
				}
				made.require(precondition(t.casesOf(m, args))...)
				made.Framed = m.has(parse.Pure) && !m.constructor()
			} else {
				t.specification().contract(made, m, args)
			}
		})
	}
	if made.refusal = made.contractRefusal; made.refusal == nil && m.Body != nil {
		p.lowering = append(p.lowering, m)
		made.refusal = attempt(func() { t.body(made, m, args) })
		p.lowering = p.lowering[:len(p.lowering)-1]
	}
	if made.refusal != nil || m.Body == nil {
		t.grant(made, m)
	}
	made.state, p.procedures = finished, append(p.procedures, made)
	return made
}

// selected returns the one of some modifiers that a member has, or else the nearest class around it.
func (c *typ) selected(member, among parse.Modifiers) parse.Modifiers {
	for ; c != nil && !member.Has(among); c = c.outer {
		member = c.decl.Modifiers
	}
	return member & among
}

// arithmeticOf returns that of a method's body.
func (p *program) arithmeticOf(m *method) Integers {
	switch {
	case m.Modifiers.Has(parse.Model):
		return Math
	case p.Integers == Checked && m.class.selected(m.Modifiers, parse.CodeMath) == parse.JavaMath:
		return Wrap
	}
	return p.Integers
}

// signature returns the parameters. A constructor with a contract makes its own object, which is the next one.
func (t *translator) signature(p *procedure, m *method) (args []value) {
	p.Method.Name, p.Method.Kind = m.Name.Text, spec.Static
	switch {
	case m.constructor() && !p.inline:
		p.Method.Kind, p.gives, p.Result = spec.Constructor, m.class, t.variable("this", m.class)
		args = []value{{term: plus(t.heap.Allocated.At(), one), typ: m.class}}
	case !m.static():
		p.Method.Kind, args = spec.OfInstance, []value{t.param(p, "this", m.class)}
	}
	if m.Modifiers.Has(parse.Model) {
		p.Method.Kind = spec.Model
	}
	for i, param := range m.Params {
		args = append(args, t.param(p, param.Name.Text, m.params[i]))
	}
	if !m.constructor() && m.result != voidType {
		p.returns, p.gives, p.Result = m.result, m.result, t.variable("result", m.result)
	}
	return args
}

// begin returns the translator for the statements of a procedure.
func (t translator) begin(p *procedure) *translator {
	t.code = &code{into: p, exits: []*exit{{}}, expected: p.expected, fixed: map[*logic.Expr]bool{}, existing: map[*logic.Expr]bool{}}
	t.hasOld = true
	return t.nested()
}

func (t *translator) body(p *procedure, m *method, args []value) {
	if t = t.begin(p); m.Modifiers.Has(parse.Synchronized) {
		bailout.With(unsupported(m.Name.Span, "threads (`synchronized`)"))
	}
	refuseIf(t.Integers != Math && m.class.selected(m.Modifiers, parse.CodeMath) == parse.BigintMath, m.Name.Span, "`code_bigint_math` needs `--integers math`")
	if m.constructor() && !p.inline {
		args = slices.Clone(args)
		args[0] = t.allocate(m.receivers()[0], nil, m.Name.Span)
		t.emit(assign(p.Result, args[0].term, m.Name.Span))
	}
	if cases := t.specification().casesOf(m, args); len(cases) == 1 && m.Cases != nil { // the body may use its `old` variables
		t.names = cases[0].names
	}
	if !m.static() {
		t.bind("this", value{term: args[0].term, typ: m.class})
		t.fixed[args[0].term], t.existing[args[0].term], args = true, true, args[1:]
	}
	for i, param := range m.Params {
		if name := param.Name.Text; m.Body.Assigns(name) {
			local := t.declare(param, args[i].typ)
			t.names[name] = binding{value: args[i], variable: local, declared: param}
			t.emit(assign(local, t.term(args[i]), param.Name.Span))
		} else {
			t.names[name] = binding{value: args[i], declared: param}
			t.fixed[args[i].term], t.existing[args[i].term] = true, !p.inline && m.takes(i)&itself == 0
		}
	}
	for _, class := range m.class.supers {
		for _, c := range class.clauses(parse.Axiom) {
			t.assume(t.in(class, t.names["this"].term).formula(c.Exprs[0]), c.Span, "axiom")
		}
	}
	if m.constructor() {
		t.block(t.setUp(m))
	} else {
		t.block(m.Body.Body)
	}
	if p.returns != voidType && completes(t.out) { // the compiler has ruled that out
		t.check(spec.Asserted, logic.Never, implicit(m.Name.Span, "returning a value"))
	}
	p.Body = t.out
}

// completes reports whether statements do not plainly end in a jump.
func completes(body []*spec.Statement) bool {
	if len(body) == 0 {
		return true
	}
	last := body[len(body)-1]
	return last.Kind != spec.Return && (last.Kind != spec.If || completes(last.Body) || completes(last.Else))
}

// grant lets a procedure without a body do all that its contract allows.
func (t *translator) grant(p *procedure, m *method) {
	p.Abstract, p.Granted, p.Inline, p.Body, p.callees, p.throws = true, true, false, nil, nil, !p.normal
	if !p.Framed {
		p.Frame = locations{{}}.frame(t.program)
	}
	if !m.has(parse.StrictlyPure) || p.throws || m.constructor() {
		p.Assignable = append(p.Assignable, spec.Location{Var: t.heap.Allocated})
	}
	if thrown := (value{term: t.heap.Thrown.At(), typ: t.object}); p.throws {
		p.Assignable = append(p.Assignable, spec.Location{Var: t.heap.Thrown})
		declared := logic.Or(t.isA(thrown, t.libraryClass("RuntimeException")), t.isA(thrown, t.libraryClass("Error")))
		for _, written := range m.Throws {
			if class := t.resolve(m.class, written, nil); class.refusal == nil {
				declared = logic.Or(declared, t.isA(thrown, class))
			} else {
				declared = logic.Or(declared, t.isA(thrown, t.libraryClass("Throwable")))
			}
		}
		p.ensure(notNull(thrown.term), spec.Condition{Formula: declared, Span: m.Name.Span})
	}
}

// initialiser returns the procedure that shows that a class's static initialisers establish its static invariants, or nil if it has neither.
// They may run in the middle of any method, so they may write only the class's own fields, and new objects.
func (p *program) initialiser(class *typ) *procedure {
	made := p.newProcedure(class.Name+".static", class.decl.Name.Span, class)
	made.normal, made.initialising, made.refusal = true, true, class.refusal
	made.Frame = p.frame(func(v *spec.Var) *logic.Expr { return logic.Truth(!v.Keyed() && v.Field.Class == &class.Type) })
	t := (&translator{program: p}).in(class, nil)
	statements := slices.DeleteFunc(slices.Clone(class.decl.Statics), func(s *parse.Statement) bool {
		return s.Kind != parse.Block && !s.Expr.Args[1].Any(effect) && p.constantOf(class.field(s.Expr.Args[0].Text)) != nil
	})
	if made.refusal == nil {
		made.refusal = attempt(func() {
			around := t.surroundings()
			made.ensure(logic.True, around.statics(class)...)
			made.require(t.reliedOnBy(class)...)
			if computes(statements) {
				around.everywhere(made, logic.True)
			}
			t = t.begin(made)
			for _, f := range class.fields {
				if f.variable != nil && !f.variable.Keyed() && p.constantOf(f) == nil {
					t.emit(assign(f.variable, f.variable.Initial, f.Name.Span))
				}
			}
			t.integers = p.Integers
			t.block(statements)
			made.Body = t.out
		})
	}
	stated := slices.ContainsFunc(class.clauses(parse.Invariant), func(c *parse.Clause) bool { return c.Modifiers.Has(parse.Static) })
	unclaimed := class.decl.Unread && !slices.ContainsFunc(class.decl.Methods, func(m *parse.Method) bool { return m.Body != nil }) // nothing else would report that
	if !stated && !computes(statements) && made.Ensures == nil && !unclaimed {
		return nil
	}
	p.procedures = append(p.procedures, made)
	return made
}

// reliedOnBy returns the invariants that the static initialiser of a class assumes: those of the classes that it names, outside any cycle.
func (t *translator) reliedOnBy(class *typ) (all []spec.Condition) {
	own := &parse.Statement{Body: class.decl.Statics, Clauses: slices.DeleteFunc(slices.Clone(class.clauses(parse.Invariant)), func(c *parse.Clause) bool {
		return !c.Modifiers.Has(parse.Static)
	})}
	leadsOut := func(e *parse.Expr) bool {
		f := class.field(e.Text)
		return e.Kind == parse.Call || e.Kind == parse.New || e.Kind == parse.Name && (f == nil || f.class != class) && !e.Is("true") && !e.Is("false") && !e.Is("null")
	}
	if !own.Any(leadsOut) {
		return nil
	}
	named := t.namedFrom(class.file)
	for _, other := range t.classes {
		if other.file != class.file && named[other.file] && !t.namedFrom(other.file)[class.file] {
			all = append(all, t.in(class, nil).surroundings().statics(other)...)
		}
	}
	return all
}

// mayInitialise checks what the static initialisers of a class assume, at a place that may be the first to use it.
func (t *translator) mayInitialise(class *typ, at syntax.Span) {
	for _, super := range class.supers {
		if t.code != nil && super.file != t.library && t.class != super && (super.decl.Interface || !t.class.within(super)) {
			t.check(spec.Initialiser, conjunction(t.reliedOnBy(super)), at)
		}
	}
}

// computes reports whether initialisers do more than assign literals and names.
func computes(initialisers []*parse.Statement) bool {
	return slices.ContainsFunc(initialisers, func(s *parse.Statement) bool {
		return s.Kind == parse.Block || !slices.Contains([]parse.ExprKind{parse.Number, parse.String, parse.Name}, s.Expr.Args[1].Kind)
	})
}
