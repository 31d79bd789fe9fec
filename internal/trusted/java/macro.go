package java

import (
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

// recursive reports whether a symbol is the function for a macro.
func recursive(s *logic.Symbol) bool { return s.Definition != nil && values.BuiltinOf(s) == "" }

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
	m.symbol, m.reads = f.Symbol, reads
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
			m := &macro{name: s.class.Name + "." + f.Name.Text + "'", span: s.clause.Span, result: f.typ, measure: s.class.measureOf(f.Name.Text)}
			m.body = func(t *translator, args []value) value {
				if t = t.in(s.class, args[0].term); f.typ == locsetType {
					return value{typ: f.typ, set: t.frameOf(s.clause)}
				}
				return t.as(s.clause.Exprs[0], f.typ)
			}
			f.represents[s.clause] = m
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
