package java

import (
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/java/parse"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// assignment lowers an assignment in Java's order: the parts of the target, the value, the checks and the write.
// A compound one checks and reads its target before it comes to the value.
func (t *translator) assignment(e *parse.Expr, used bool) value {
	target := t.place(e.Args[0], e.Args[1])
	if target.variable == nil {
		refuse(e.Args[0].Span, "this is no variable")
	}
	var earlier, v value
	if e.Text == "" {
		v = t.as(e.Args[1], target.typ)
		t.reach(target)
	} else {
		t.reach(target)
		if earlier = t.keep(t.load(target), e.Span, e.Args[1]); e.Kind == parse.Postfix && used {
			earlier = t.save(earlier, e.Span)
		}
		v = t.operator(e.Text, earlier, t.expr(e.Args[1]), e.Span)
		if v.typ.numeric() && target.typ.numeric() && !v.typ.within(target.typ) {
			if strings.Contains("+-*/%", e.Text) {
				v = t.fit(v.term, target.typ, e.Span)
			} else {
				v = t.cast(v, target.typ, e.Span)
			}
		}
		v = t.convert(v, target.typ, e.Span)
	}
	if target.index != nil && target.typ.reference() {
		t.fault(storeException, t.storable(target.object, v), e.Span)
		if array := e.Args[0].Args[0]; array.Kind == parse.Name {
			if d := t.names[array.Text].declared; d != nil && stated(d.Modifiers, d.Type)&elements == 0 {
				t.check(spec.Asserted, t.withoutNull(v, 0), implicit(e.Span, `\nonnullelements(`+array.Text+")"))
			}
		}
	}
	if t.keepNonNull(v, target.declared, e.Span); used && e.Kind != parse.Postfix {
		v = t.save(v, e.Span)
	}
	t.emit(assign(target.variable, t.term(v), e.Span, target.keys()...))
	if e.Kind == parse.Postfix {
		return earlier
	}
	return v
}

// storable says that an array, whose class may be below its type, can hold a reference.
func (t *translator) storable(array, v value) *logic.Expr {
	fits := logic.True
	for _, class := range array.typ.objects {
		fits = logic.And(fits, logic.Implies(logic.Equal(t.classOf(array.term), class.number()), t.isA(v, class.element)))
	}
	return logic.Or(isNull(v.term), fits)
}

// set lowers JML's assignment to a ghost variable.
func (t *translator) set(e *parse.Expr) {
	if !e.Assigns() {
		bailout.With(unsupported(e.Span, "a `set` that is no assignment"))
	}
	jml := t.specification()
	target := jml.place(e.Args[0])
	if !target.ghost || target.variable == nil {
		refuse(e.Args[0].Span, "`set` can change only a ghost variable")
	}
	var v value
	if t.reach(target); e.Text == "" {
		v = t.ghostValue(e.Args[1], target.typ)
	} else {
		v = jml.convert(jml.operator(e.Text, jml.load(target), jml.expr(e.Args[1]), e.Span), target.typ, e.Span)
	}
	t.keepNonNull(v, target.declared, e.Span)
	t.setGhost(target.variable, v, e.Span, target.keys()...)
}

// ghostValue computes a value for a ghost variable. That may be a new array, which the program cannot see.
func (t *translator) ghostValue(e *parse.Expr, of *typ) value {
	if e.Kind != parse.NewArray && e.Kind != parse.Elements && (e.Kind != parse.Call || e.Args[0].Text != "clone" || of.element == nil) {
		return t.specification().as(e, of)
	}
	refuseIf(slices.ContainsFunc(e.Args, func(arg *parse.Expr) bool { return arg.Any(effect) }), e.Span, "a new ghost array cannot come of a call or an assignment")
	return t.as(e, of)
}

// setGhost writes a value that JML has computed, which might not be one of its type.
func (t *translator) setGhost(target *spec.Var, v value, at syntax.Span, keys ...*logic.Expr) {
	if v.typ.numeric() {
		v = t.fit(v.term, v.typ, at)
	} else if v.typ == locsetType { // it holds no object that is yet to be made
		v.set = v.set.where(func(object, _ *logic.Expr) *logic.Expr { return atMost(object, t.heap.Allocated.At()) })
	} else {
		t.check(spec.RightClass, t.typed(v.term, v.typ, t.heap.Allocated.At()), at)
	}
	t.emit(assign(target, t.term(v), at, keys...))
}
