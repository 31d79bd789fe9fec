package java

import (
	"maps"
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/java/parse"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/values"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// A macro is a class's invariant, a model field or a method in a specification. It is expanded
// in place, unless it is recursive. Then it is a defined function, which also takes the variables that it reads.
type macro struct {
	name    string
	span    syntax.Span
	result  *typ
	body    func(t *translator, args []value) value
	measure func(t *translator, args []value) []*logic.Expr

	expanding bool
	pending   *logic.Symbol // stands for it inside its own expansion
	symbol    *logic.Symbol
	reads     []*spec.Var
}

func (t *translator) expand(m *macro, args []value) value {
	t.spend(m.span)
	terms := func() (terms []*logic.Expr) {
		for _, arg := range args {
			terms = append(terms, t.term(arg))
		}
		return terms
	}
	if m.expanding {
		if m.pending == nil {
			m.pending = values.Declare(m.name, paramsFor(terms()), m.result.sort)
		}
		return valueOf(logic.Ref(m.pending, terms()...), m.result)
	}
	if m.symbol == nil {
		m.expanding = true
		defer func() { m.expanding = false }()
		if v := m.body(t, args); m.pending == nil {
			return v
		}
		t.define(m, args)
	}
	all := terms()
	for _, v := range m.reads {
		all = append(all, t.whole(v))
	}
	return valueOf(logic.Ref(m.symbol, all...), m.result)
}

func paramsFor(terms []*logic.Expr) (params []logic.Param) {
	for _, term := range terms {
		params = append(params, logic.Param{Name: "x", Sort: term.Sort()})
	}
	return params
}

// whole returns a variable of the heap, or its entries at the first keys, as one value.
func (t *translator) whole(v *spec.Var, keys ...*logic.Expr) *logic.Expr {
	if len(keys) == len(v.Value.Params) {
		return t.read(v, keys...)
	}
	key := unknown("o", logic.Int)
	entry := t.whole(v, append(keys, logic.Ref(key))...)
	return values.Bind(key, entry.Sort(), entry)
}

// define makes a function of a macro.
func (p *program) define(m *macro, like []value) {
	t, f := &translator{program: p, integers: Math}, &values.Function{}
	var args []value
	for _, arg := range like {
		f.Params = append(f.Params, unknown("x", arg.typ.sort))
		args = append(args, valueOf(logic.Ref(f.Params[len(args)]), arg.typ))
	}
	body, measure := t.term(m.body(t, args)), m.measure(t, args)
	var reads []*spec.Var
	for _, s := range logic.Symbols(append(slices.Clip(measure), body)...) {
		if onHeap(s) {
			reads, f.Params = append(reads, spec.VarOf(s)), append(f.Params, unknown(s.Name, t.whole(spec.VarOf(s)).Sort()))
		}
	}
	f.Symbol = values.Declare(m.name, paramsFor(logic.Refs(f.Params)), m.result.sort)
	state := logic.Refs(f.Params[len(args):])
	rigid := func(e *logic.Expr) *logic.Expr {
		return logic.Replace(bailout.Must(logic.Translate(e)), func(e *logic.Expr, operands []*logic.Expr) *logic.Expr {
			switch s := e.Symbol(); {
			case s == m.pending:
				return logic.Ref(f.Symbol, slices.Concat(operands, state)...)
			case onHeap(s) && e.Op() == logic.OpRef:
				entry := state[slices.Index(reads, spec.VarOf(s))]
				for _, key := range operands {
					entry = values.Select(entry, key)
				}
				return entry
			}
			return logic.Rebuild(e, operands)
		})
	}
	f.Body = rigid(body)
	if values.Define(f) != nil { // a condition that uses itself only positively needs no measure
		for _, term := range measure {
			f.Measure = append(f.Measure, rigid(term))
		}
		if err := values.Define(f); err != nil {
			refuse(m.span, "%v", err)
		}
	}
	m.symbol, m.reads, p.recursion = f.Symbol, reads, true
}

// enter returns the translator for the specification or the value of a method, which gets `this` first if it has one.
func (t *translator) enter(m *method, args []value) *translator {
	inner := t.in(m.class, nil)
	if len(args) > len(m.params) {
		inner, args = t.in(m.class, args[0].term), args[1:]
	}
	for i, param := range m.Params {
		inner.bind(param.Name.Text, args[i])
	}
	return inner
}

// apply returns the value of a method in a specification: that of its body if
// that has no loop and no effect, or else the one that its contract equates \result with.
func (t *translator) apply(m *method, args []value, at syntax.Span) value {
	if m.result == voidType {
		refuse(at, "`%s` has no value", m.Name.Text)
	}
	if m.macro == nil {
		m.macro = &macro{name: m.fullName(), span: m.Name.Span, result: m.result}
		m.macro.body = func(t *translator, args []value) (v value) {
			err := unsupported(m.Name.Span, "using a method without a body in a specification, unless it ensures `\\result == …`,")
			if m.Body != nil {
				inner := t.enter(m, args)
				if t.Integers == Wrap && !m.Modifiers.Has(parse.Model) && m.class.file != t.library {
					inner.integers = Wrap
				}
				err = attempt(func() { v = inner.evaluate(m.Body.Body, m.result, nil) })
			}
			if err != nil {
				v = t.promised(m, args, err)
			}
			return v
		}
		m.macro.measure = func(t *translator, args []value) []*logic.Expr {
			if measure := t.measureOf(m, args); measure != nil {
				return measure.Terms
			}
			return nil
		}
	}
	return t.expand(m.macro, args)
}

// evaluate returns what statements return. If they come to their end, rest goes on with the variables that they leave.
func (t *translator) evaluate(body []*parse.Statement, result *typ, rest func(*translator) value) value {
	outer := t.names
	t = t.nested()
	for i, s := range body {
		t.spend(s.Span)
		after := func(inner *translator) value {
			return inner.evaluate(body[i+1:], result, func(last *translator) value { return last.outside(outer, result, rest) })
		}
		switch e := s.Expr; {
		case s.Kind == parse.Return && e != nil:
			return t.as(e, result)
		case s.Kind == parse.Throw:
			return valueOf(values.Unspecified(result.sort), result)
		case s.Kind == parse.Block:
			return t.evaluate(s.Body, result, after)
		case s.Kind == parse.If:
			return either(t.formula(e), t.evaluate(s.Body, result, after), t.evaluate(s.Else, result, after))
		case s.Kind == parse.Declare:
			for _, v := range s.Vars {
				of := t.typ(v.Type)
				if t.bind(v.Name.Text, valueOf(of.initial(), of)); v.Value != nil {
					t.bind(v.Name.Text, t.as(v.Value, of))
				}
			}
		case s.Kind == parse.Evaluate && e.Assigns() && e.Args[0].Kind == parse.Name && t.names[e.Args[0].Text].typ != nil:
			earlier, v := t.names[e.Args[0].Text].value, t.expr(e.Args[1])
			if e.Text != "" {
				v = t.cast(t.operator(e.Text, earlier, v, e.Span), earlier.typ, e.Span)
			}
			t.bind(e.Args[0].Text, t.convert(v, earlier.typ, e.Span))
		case s.Kind != parse.Assert && s.Kind != parse.JavaAssert && s.Kind != parse.Assume:
			bailout.With(unsupported(s.Span, "using a method with this statement in a specification, unless it ensures `\\result == …`,"))
		}
	}
	return t.outside(outer, result, rest)
}

// outside goes on after a block, without the variables that it has declared.
func (t *translator) outside(outer map[string]binding, result *typ, rest func(*translator) value) value {
	if rest == nil {
		return valueOf(values.Unspecified(result.sort), result)
	}
	t = t.nested()
	maps.DeleteFunc(t.names, func(name string, _ binding) bool { return outer[name].typ == nil })
	return rest(t)
}

// promised returns the value that the contract of a method gives it, or else gives up with an error.
func (t *translator) promised(m *method, args []value, otherwise error) value {
	v, found := valueOf(values.Unspecified(m.result.sort), m.result), false
	for _, c := range t.casesOf(m, args) {
		for _, clause := range ofKind(c.Clauses, parse.Ensures) {
			for _, e := range clause.Exprs[0].Conjuncts() {
				if e.Kind != parse.Binary || e.Text != "==" && e.Text != "<==>" {
					continue
				}
				for side, term := range e.Args {
					if e.Args[1-side].Is(`\result`) && !term.Any(func(e *parse.Expr) bool { return e.Is(`\result`) }) && (term.Kind != parse.Call || term.Args[0].Text != m.Name.Text) {
						v, found = either(c.applies(), c.as(term, m.result), v), true
					}
				}
			}
		}
	}
	if !found {
		bailout.With(otherwise)
	}
	if !slices.Contains(t.promises, m) {
		t.promises = append(t.promises, m)
	}
	return v
}

// modelField returns the value that `represents` gives a model field. In a class that is not known, it is a variable.
func (t *translator) modelField(p place) value {
	f := p.field
	type source struct {
		class  *typ
		clause *parse.Clause
	}
	find := func(class *typ) source {
		for _, super := range class.supers {
			super.mustBeUnderstood()
			for _, c := range super.clauses(parse.Represents) {
				if super.field(c.Subject.Text) == f {
					return source{super, c}
				}
			}
		}
		if !class.abstract() {
			refuse(p.span, "`%s` has no `represents` for the model field `%s`", class.Name, f.Name.Text)
		}
		return source{}
	}
	read := func(s source) value {
		if s.clause == nil {
			return valueOf(t.read(p.variable, p.keys()...), f.typ)
		}
		if f.represents[s.clause] == nil {
			f.represents[s.clause] = &macro{name: s.class.Name + "." + f.Name.Text + "'", span: s.clause.Span, result: f.typ, measure: s.class.measureOf(f.Name.Text),
				body: func(t *translator, args []value) value {
					if inner := t.in(s.class, args[0].term); f.typ != locsetType {
						return inner.as(s.clause.Exprs[0], f.typ)
					} else {
						return value{typ: f.typ, set: inner.frameOf(s.clause)}
					}
				}}
		}
		if p.object.term == nil {
			return t.expand(f.represents[s.clause], []value{{term: statics, typ: s.class}})
		}
		return t.expand(f.represents[s.clause], []value{p.object})
	}
	if p.object.term == nil {
		return read(find(f.class))
	}
	return byClass(t, p.object, p.span, find, read)
}

// measureOf returns the measure that an `accessible` gives the invariant or a model field.
func (c *typ) measureOf(subject string) func(t *translator, args []value) []*logic.Expr {
	return func(t *translator, args []value) (terms []*logic.Expr) {
		for _, super := range c.supers {
			for _, clause := range super.clauses(parse.Accessible) {
				if clause.Subject != nil && clause.Subject.Text == subject && clause.Measure != nil {
					return t.in(super, args[0].term).measure([]*parse.Clause{{Exprs: clause.Measure}}).Terms
				}
			}
		}
		return nil
	}
}
