package java

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/java/parse"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

func (t *translator) block(body []*parse.Statement) {
	inner := t.nested()
	for _, s := range body {
		inner.statement(s)
	}
}

// statement lowers a statement that has these labels.
func (t *translator) statement(s *parse.Statement, labels ...string) {
	t.spend(s.Span)
	switch s.Kind {
	case parse.Beyond:
		bailout.With(unsupported(s.Span, s.Text))
	case parse.Block:
		t.block(s.Body)
	case parse.Declare:
		for _, v := range s.Vars {
			t.local(v, s)
		}
	case parse.Evaluate:
		if s.Expr.Assigns() {
			t.assignment(s.Expr, false)
		} else {
			t.expr(s.Expr)
		}
	case parse.Set:
		t.set(s.Expr)
	case parse.If:
		t.branch(t.formula(s.Expr), s.Span, t.collect(func() { t.block(s.Body) }), t.collect(func() { t.block(s.Else) }))
	case parse.For, parse.Do, parse.ForEach:
		t.nested().loop(s, labels)
		s.Expr.Any(func(e *parse.Expr) bool { // after the loop, the variable of its pattern must not mean that of an earlier one
			for _, v := range e.Vars {
				delete(t.names, v.Name.Text)
			}
			return false
		})
	case parse.Switch:
		t.nested().choice(s)
	case parse.Labelled:
		end := newExit()
		end.labels = []string{s.Text}
		t.enclose(end, t.inside(end, func() {
			for _, inner := range s.Body {
				t.statement(inner, append(slices.Clip(labels), s.Text)...)
			}
		}))
	case parse.Break, parse.Continue:
		t.goTo(s)
	case parse.Return:
		if s.Expr != nil {
			result := t.as(s.Expr, t.into.returns)
			if m := t.into.source; t.into.inline {
				t.keepNonNull(result, &parse.Variable{Name: syntax.Ident{Text: `\result`}, Modifiers: m.Modifiers, Type: m.Result}, s.Span)
			}
			t.emit(assign(t.into.Result, t.term(result), s.Span))
		} else if t.into.returns != voidType {
			refuse(s.Span, "this must return a value")
		}
		t.jump(t.exits[0], s.Span)
	case parse.Throw:
		exception := t.as(s.Expr, t.libraryClass("Throwable")).term
		t.mustExist(exception, s.Expr.Span)
		t.throw(exception, s.Span)
	case parse.Try:
		t.try(s)
	case parse.JavaAssert:
		if s.Expr.Any((*parse.Expr).Assigns) {
			bailout.With(unsupported(s.Span, "an `assert` that changes a variable"))
		}
		test := t.collect(func() { t.check(spec.Asserted, t.formula(s.Expr), s.Span) })
		t.emit(test...)
		t.into.asserts = append(t.into.asserts, &spec.Statement{Span: s.Span, Body: test})
	case parse.Assert:
		t.check(spec.Asserted, t.specification().formula(s.Expr), s.Span)
	case parse.Assume:
		t.assume(t.specification().formula(s.Expr), s.Span, "assume")
	}
}

func (t *translator) assume(fact *logic.Expr, at syntax.Span, keyword string) {
	t.emit(&spec.Statement{Kind: spec.Assume, Span: at, Value: fact})
	t.into.trusts = append(t.into.trusts, "the `"+keyword+"` at "+at.Location())
}

func (t *translator) declare(v *parse.Variable, of *typ) *spec.Var {
	if of.sort == nil || of == nullType {
		refuse(v.Name.Span, "a variable cannot be of type %s", of.Name)
	}
	hidden, known := t.names[v.Name.Text]
	refuseIf(known && v.Modifiers.Has(parse.Ghost) && !hidden.ghost, v.Name.Span, "this ghost hides a variable")
	local := t.variable(v.Name.Text, of)
	t.names[v.Name.Text] = binding{value: value{typ: of}, variable: local, declared: v, ghost: v.Modifiers.Has(parse.Ghost)}
	return local
}

func (t *translator) local(v *parse.Variable, s *parse.Statement) {
	var first value
	var local *spec.Var
	if v.Type.Name == "var" && v.Value != nil {
		first = t.expr(v.Value)
		local = t.declare(v, first.typ)
	} else {
		of := t.typ(v.Type)
		local, first = t.declare(v, of), valueOf(of.initial(), of)
		if v.Value != nil && v.Modifiers.Has(parse.Ghost) {
			first = t.ghostValue(v.Value, of)
			t.keepNonNull(first, v, v.Name.Span)
			t.setGhost(local, first, s.Span)
			return
		} else if v.Value != nil {
			first = t.as(v.Value, of)
		}
	}
	if v.Value != nil {
		t.keepNonNull(first, v, v.Name.Span)
	}
	if v.Modifiers.Has(parse.Final) && v.Value != nil && (first.text != nil || first.term != nil && settled(first.term)) {
		t.bind(v.Name.Text, first)
	} else {
		t.emit(assign(local, t.term(first), s.Span))
	}
}

// firstBranch returns the position of the branch of a `switch` that matches.
func (t *translator) firstBranch(s *parse.Statement) *logic.Expr {
	subject := t.expr(s.Expr)
	if !subject.typ.numeric() {
		bailout.With(unsupported(s.Span, "a `switch` on anything but a number"))
	}
	matched := slices.IndexFunc(s.Parts, func(branch *parse.Statement) bool { return branch.Exprs[0] == nil })
	if matched < 0 {
		matched = len(s.Parts)
	}
	first := integer(matched)
	for i, branch := range s.Parts {
		for _, label := range branch.Exprs {
			if label != nil {
				first = logic.Ite(t.equal(subject, t.expr(label), label.Span), integer(i), first)
			}
		}
	}
	return first
}

// choice lowers a `switch`. A branch runs if the one that matches is not after it, until a `break`.
func (t *translator) choice(s *parse.Statement) {
	first, end := t.save(value{term: t.firstBranch(s), typ: intType}, s.Span).term, newExit()
	end.by = parse.Break
	t.enclose(end, t.inside(end, func() {
		for i, branch := range s.Parts {
			body := t.collect(func() {
				for _, inner := range branch.Body {
					t.statement(inner)
				}
			})
			if body != nil {
				t.branch(atMost(first, integer(i)), branch.Span, body, nil)
			}
		}
	}))
}
