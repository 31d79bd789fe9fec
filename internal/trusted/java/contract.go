package java

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/java/parse"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// A behaviour is a case of a method's specification, with the translator for the declaration that has it.
type behaviour struct {
	*translator
	*parse.Case
	inherits *logic.Expr // `this` is of that declaration's class
}

// casesOf returns the cases that a method has or inherits, for some arguments.
func (t *translator) casesOf(m *method, args []value) (all []behaviour) {
	others := logic.True
	for _, source := range m.lineage() {
		for _, c := range source.Cases {
			b := behaviour{t.enter(source, args), c, logic.True}
			if !m.class.within(source.class) {
				b.inherits = t.isA(args[0], source.class)
			}
			for _, clause := range ofKind(c.Clauses, parse.Old) {
				for _, v := range clause.Vars {
					refuseIf(v.Value == nil, v.Name.Span, "this needs a value")
					entry := b.translator
					if t.hasOld {
						entry = entry.before()
					}
					if e := v.Value; e.Kind == parse.Call && e.Args[0].Kind == parse.Select && e.Args[0].Text == "clone" {
						b.names[v.Name.Text] = binding{value: entry.as(e.Args[0].Args[0], b.typ(v.Type)), ghost: true, copied: entry}
					} else {
						b.names[v.Name.Text] = binding{value: entry.as(e, b.typ(v.Type)), ghost: true}
					}
				}
			}
			all, others = append(all, b), logic.And(others, logic.Not(b.inherits))
		}
	}
	if all != nil && others != logic.Never { // only subclasses give it a contract
		all = append(all, behaviour{t.enter(m, args), &parse.Case{Span: m.Name.Span}, others})
	}
	return all
}

func (b behaviour) conditions(kind parse.ClauseKind) (all []spec.Condition) {
	for _, c := range ofKind(b.Clauses, kind) {
		all = append(all, b.condition(c))
	}
	return all
}

func (b behaviour) applies() *logic.Expr {
	return logic.And(b.inherits, conjunction(b.conditions(parse.Requires)))
}

// mentionsExceptions reports whether the case says anything of them.
func (b behaviour) mentionsExceptions() bool {
	return b.Behaviour == parse.Exceptional || len(ofKind(b.Clauses, parse.Signals))+len(ofKind(b.Clauses, parse.SignalsOnly)) > 0
}

// expects returns the exceptions of the JVM that the case has in view.
func (b behaviour) expects() (set exceptions) {
	only := ofKind(b.Clauses, parse.SignalsOnly)
	for _, c := range only {
		for _, written := range c.Types {
			set |= b.exceptionsIn(b.typ(written))
		}
	}
	for _, c := range ofKind(b.Clauses, parse.Signals) {
		if len(only) == 0 && (c.Exprs == nil || !c.Exprs[0].Is("false")) {
			set |= b.exceptionsIn(b.typ(c.Vars[0].Type))
		}
	}
	if b.Behaviour == parse.Exceptional && len(only)+len(ofKind(b.Clauses, parse.Signals)) == 0 {
		return b.exceptionsIn(b.object)
	}
	return set
}

// precondition returns what a caller must make true of the cases: the clauses of the only one, or that one of them applies.
func precondition(cases []behaviour) []spec.Condition {
	if len(cases) == 0 {
		return nil
	} else if len(cases) == 1 && cases[0].inherits == logic.True {
		return cases[0].conditions(parse.Requires)
	}
	some := spec.Condition{Formula: logic.Never, Span: cases[0].Span}
	for _, b := range cases {
		some.Formula = logic.Or(some.Formula, b.applies())
	}
	return provided(logic.True, some)
}

// receivers returns the classes of the objects for which a method is checked.
func (m *method) receivers() []*typ {
	classes := slices.DeleteFunc(slices.Clone(m.class.objects), func(c *typ) bool {
		return m.constructor() && c != m.class || c.implementation(m) != m
	})
	if len(classes) == 0 {
		return m.class.objects
	}
	return classes
}

// contract gives a procedure the specification of its method. The arguments begin with `this`, if it has one.
func (t *translator) contract(p *procedure, m *method, args []value) {
	m.class.mustBeUnderstood()
	if m.Modifiers.Has(parse.Synchronized) {
		bailout.With(unsupported(m.Name.Span, "threads (`synchronized`)"))
	}
	for _, source := range m.lineage() {
		mustBeSupported(source.Modifiers, source.Name.Span)
	}
	after, finally := *t, args
	if after.hasOld = true; m.constructor() {
		finally = append([]value{{term: p.Result.At(), typ: m.class}}, args[1:]...)
	}
	params := args[len(args)-len(m.params):]
	for i, param := range m.Params {
		p.require(t.nullCondition(params[i], m.takes(i), param.Name.Text, param.Name.Span))
	}
	cases, ends := t.casesOf(m, args), logic.True
	p.normal = len(cases) > 0
	for _, b := range cases {
		for _, c := range b.Clauses {
			if c.Kind == parse.Unsupported || c.Kind >= parse.LoopInvariant || c.Kind == parse.Diverges && !c.Exprs[0].Is("true") && !c.Exprs[0].Is("false") {
				bailout.With(unsupported(c.Span, "JML's `"+c.Keyword+"` in this form or place"))
			}
		}
		p.expected |= b.expects()
		p.normal = p.normal && b.Behaviour == parse.Normal && !b.mentionsExceptions()
	}
	if !p.normal {
		ends = isNull(t.heap.Thrown.At())
	}
	p.require(precondition(cases)...)
	for _, b := range after.casesOf(m, finally) {
		applies := logic.True
		if len(cases) > 1 {
			applies = behaviour{b.before(), b.Case, b.inherits}.applies()
		}
		p.ensure(applies, b.outcome(p, ends)...)
	}
	if p.Result != nil && !m.constructor() {
		p.ensure(ends, t.nullCondition(valueOf(p.Result.At(), m.result), m.gives(), `\result`, m.Result.Span))
	}
	t.objectState(p, m, finally, &after, ends)
	p.Frame, p.Decreases = t.frameFor(m, cases), t.measureOf(m, args)
	p.Diverges = len(cases) > 0 && !slices.ContainsFunc(cases, func(b behaviour) bool { return !diverges(b.Case) })
}

func (p *procedure) require(conditions ...spec.Condition) {
	p.Requires = append(p.Requires, provided(logic.True, conditions...)...)
}

func (p *procedure) ensure(premise *logic.Expr, conditions ...spec.Condition) {
	p.Ensures = append(p.Ensures, provided(premise, conditions...)...)
}

// outcome returns what a case, as it is read at the end, says of how a procedure ends.
func (b behaviour) outcome(p *procedure, ends *logic.Expr) []spec.Condition {
	if p.returns != voidType {
		b.bind(`\result`, valueOf(p.Result.At(), p.returns))
	}
	all, threw := provided(ends, b.conditions(parse.Ensures)...), logic.Not(ends)
	exception := value{term: b.heap.Thrown.At(), typ: b.libraryClass("Throwable")}
	say := func(formula *logic.Expr, c *parse.Clause) {
		all = append(all, provided(threw, spec.Condition{Formula: formula, Span: c.Span})...)
	}
	switch b.Behaviour {
	case parse.Normal:
		say(logic.Never, &parse.Clause{Span: implicit(b.Span, `signals_only \nothing`)})
	case parse.Exceptional:
		all = append(all, spec.Condition{Formula: threw, Span: implicit(b.Span, "exceptional_behavior")})
	}
	for i, e := range runtimeExceptions { // it is a fault in this case, though another expects it; but code may throw that of a range by itself
		if p.expected&^b.expects()&^rangeException&(1<<i) != 0 && b.Behaviour != parse.Normal && !b.mentionsExceptions() {
			say(logic.Not(b.isA(exception, b.libraryClass(e.class))), &parse.Clause{Span: implicit(b.Span, "signals ("+e.class+") false")})
		}
	}
	for _, c := range ofKind(b.Clauses, parse.SignalsOnly) {
		allowed := logic.Never
		for _, written := range c.Types {
			allowed = logic.Or(allowed, b.isA(exception, b.typ(written)))
		}
		say(allowed, c)
	}
	for _, c := range ofKind(b.Clauses, parse.Signals) {
		inner, class := b.nested(), b.typ(c.Vars[0].Type)
		inner.bind(c.Vars[0].Name.Text, value{term: exception.term, typ: class})
		if c.Exprs != nil {
			say(logic.Implies(b.isA(exception, class), inner.formula(c.Exprs[0])), c)
		}
	}
	return all
}

// isHelper reports whether a method is free of the invariants. It cannot drop those of a method that it overrides.
func (p *program) isHelper(m *method) bool {
	return !slices.ContainsFunc(m.lineage(), func(m *method) bool {
		return !m.Modifiers.Has(parse.Helper|parse.NoState) && m.class.file != p.library
	})
}

// objectState adds what is known of `this`, and the invariants, which a helper neither needs nor keeps.
func (t *translator) objectState(p *procedure, m *method, args []value, after *translator, ends *logic.Expr) {
	var owner, made *value
	params, classes := args[len(args)-len(m.params):], m.receivers()
	switch {
	case m.constructor():
		made = &args[0]
		fresh := less(after.before().read(t.heap.Allocated), made.term)
		p.ensure(ends, spec.Condition{Span: m.Name.Span, Formula: logic.And(fresh, among(t.classOf(made.term), classes))})
	case !m.static():
		owner = &args[0]
		this := spec.Condition{Span: m.Name.Span, Formula: notNull(owner.term)}
		if len(classes) < len(m.class.objects) {
			this.Formula = logic.And(this.Formula, among(t.classOf(owner.term), classes))
		}
		p.Requires = append([]spec.Condition{this}, p.Requires...)
	}
	if t.isHelper(m) {
		return
	}
	around := t.surroundings()
	held := around.statics(around.classes...)
	for _, param := range params {
		held = append(held, around.of(param)...)
	}
	if owner != nil {
		held = slices.Concat(t.clausesFor(*owner, classes, parse.Invariant), around.beneath(*owner), held)
		p.ensure(logic.True, after.clausesFor(*owner, classes, parse.Constraint)...)
	}
	for _, class := range m.class.supers {
		for _, c := range class.clauses(parse.Constraint) {
			if owner == nil && c.Modifiers.Has(parse.Static) {
				p.ensure(logic.True, after.in(class, nil).condition(c))
			}
		}
	}
	p.require(held...)
	p.ensure(logic.True, held...)
	if made != nil && m.class.abstract() {
		ensures := p.Ensures
		around.everywhere(p, ends)
		p.Ensures, p.chains = ensures, nil // the constructor of a subclass has yet to finish the object
		return
	} else if made != nil {
		p.ensure(ends, slices.Concat(t.clausesFor(*made, classes, parse.Invariant), t.clausesFor(*made, classes, parse.Initially), around.beneath(*made))...)
	} else if p.returns != voidType {
		p.ensure(ends, around.of(valueOf(p.Result.At(), p.returns))...)
	}
	around.everywhere(p, ends)
}

// frameFor allows what each case that applies allows.
func (t *translator) frameFor(m *method, cases []behaviour) spec.Frame {
	if m.has(parse.Pure) || m.Modifiers.Has(parse.Model) {
		return spec.Frame{Framed: true}
	}
	var sets []locations
	for _, b := range cases {
		if clauses := ofKind(b.Clauses, parse.Assignable); len(clauses) > 0 {
			var set locations
			for _, c := range clauses {
				set = append(set, b.frameOf(c)...)
			}
			if len(cases) > 1 {
				set = append(set, locations{{}}.when(logic.Not(b.applies()))...)
			}
			sets = append(sets, set)
		}
	}
	if sets == nil {
		return spec.Frame{}
	}
	return t.frame(func(v *spec.Var) *logic.Expr {
		allowed := logic.True
		for _, set := range sets {
			allowed = logic.And(allowed, set.covers(v, keysOf(v)))
		}
		return allowed
	})
}

// measureOf returns a method's `measured_by`. For one that has none it guesses the first number that the
// method passes itself in a changed form, which counts down or, if a constant is added to it, up to what it is compared with.
func (t *translator) measureOf(m *method, args []value) (measure *spec.Measure) {
	for _, b := range t.casesOf(m, args) {
		if clauses := ofKind(b.Clauses, parse.Decreases); len(clauses) > 0 && measure == nil {
			measure = b.measure(clauses)
		} else if len(clauses) > 0 {
			for i, term := range b.measure(clauses).Terms[:min(len(measure.Terms), len(b.measure(clauses).Terms))] {
				measure.Terms[i] = logic.Ite(b.applies(), term, measure.Terms[i])
			}
		}
	}
	inner := t.enter(m, args)
	for i, param := range m.Params {
		m.Body.Any(func(e *parse.Expr) bool {
			name, written := e.Callee()
			if measure != nil || !m.params[i].numeric() || name != m.Name.Text || len(written) != len(m.Params) {
				return false
			}
			own, passed := inner.names[param.Name.Text].term, written[i]
			if passed.Kind != parse.Binary {
				return false
			} else if passed.Text != "+" {
				measure = &spec.Measure{Span: m.Name.Span, Terms: []*logic.Expr{own}}
			}
			return m.Body.Any(func(e *parse.Expr) bool {
				if measure == nil && e.Kind == parse.Binary && slices.Contains([]string{"<", "<=", ">", ">=", "==", "!="}, e.Text) && e.Args[0].Is(param.Name.Text) {
					attempt(func() {
						measure = &spec.Measure{Span: m.Name.Span, Terms: []*logic.Expr{minus(inner.as(e.Args[1], bigintType).term, own)}}
					})
				}
				return measure != nil
			})
		})
	}
	return measure
}
