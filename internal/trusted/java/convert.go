package java

import (
	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/java/parse"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// as returns the value of e where one of a type is wanted.
func (t *translator) as(e *parse.Expr, to *typ) value {
	if e.Kind == parse.Elements && e.Type == nil {
		return t.elementsOf(e, to)
	}
	if to == locsetType {
		return value{typ: to, set: t.locations(e)}
	}
	return t.convert(t.expr(e), to, e.Span)
}

// convert widens a value. In JML any number may stand for any other.
func (t *translator) convert(v value, to *typ, at syntax.Span) value {
	switch {
	case v.typ == booleanType && to == entryType:
		v.term = logic.Ite(v.term, one, zero)
	case v.typ == entryType && to == booleanType:
		v.term = logic.Equal(v.term, one)
	case v.typ == entryType && to.reference():
		v.term = logic.Ite(t.typed(v.term, to, t.read(t.heap.Allocated)), v.term, zero)
	case v.typ.numeric() && to.numeric() && (t.integers == Math || constant(v.term) != nil && to.holds(constant(v.term))):
	case v.text != nil && (v.typ.within(to) || to == entryType):
		v.term = t.term(v)
	case v.typ.reference() && to == entryType:
	case v.typ.sort != nil && !v.typ.reference() && to == t.object && t.code != nil:
		bailout.With(unsupported(at, "boxing"))
	case !v.typ.within(to):
		refuse(at, "this is of type %s, and %s is wanted", v.typ.Name, to.Name)
	}
	v.typ = to
	return v
}

// reference returns a value that must be a reference, with its term.
func (t *translator) reference(v value, at syntax.Span) value {
	if v.typ.reference() {
		return t.convert(v, v.typ, at)
	}
	return t.convert(v, t.object, at)
}

// common returns the type of a conditional expression with these values.
func (t *translator) common(a, b value, at syntax.Span) *typ {
	narrows := func(a, b value) bool {
		return a.typ == intType && constant(a.term) != nil && b.typ.min != nil && b.typ.holds(constant(a.term))
	}
	switch {
	case a.typ == entryType || b.typ == entryType:
		return entryType
	case narrows(a, b) || a.typ.within(b.typ) && !narrows(b, a):
		return b.typ
	case narrows(b, a) || b.typ.within(a.typ):
		return a.typ
	case a.typ.numeric() && b.typ.numeric():
		return promote(a.typ, b.typ)
	case !a.typ.reference() || !b.typ.reference():
		refuse(at, "%s and %s do not go together here", a.typ.Name, b.typ.Name)
	}
	shared := t.object
	for _, super := range a.typ.supers {
		if b.typ.within(super) && super.within(shared) {
			shared = super
		}
	}
	return shared
}

// cast converts as Java does. A narrowing cast is written on purpose, so it is no overflow.
func (t *translator) cast(v value, to *typ, at syntax.Span) value {
	switch {
	case v.typ.numeric() && to.numeric():
		exact := v.typ.within(to) && (t.integers != Math || v.term.Op() == logic.OpRef || v.term.Op() == logic.OpOld)
		if !exact && t.Integers != Math {
			v.term = wrap(v.term, to)
		}
		return value{term: v.term, typ: to}
	case v.typ.reference() && to.reference() && !v.typ.within(to):
		v.term = t.term(v)
		t.fault(castException, logic.Or(isNull(v.term), t.isA(v, to)), at)
		if t.code != nil && to.Elements != nil {
			t.emit(lemma(t.typed(v.term, to, t.heap.Allocated.At()), at))
		}
		return value{term: v.term, typ: to}
	}
	return t.convert(v, to, at)
}
