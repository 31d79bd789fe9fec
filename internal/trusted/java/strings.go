package java

import (
	"fmt"
	"slices"
	"unicode/utf16"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/java/parse"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// literal returns the variable, which nothing writes, for the one object that all equal literals are.
func (p *program) literal(text []uint16) *spec.Var {
	key := fmt.Sprint(text)
	if p.literals[key] == nil {
		v := p.describe(p.heap.Add(fmt.Sprint("String.literal", len(p.literals)+1), logic.Int, 0), p.string)
		v.Field = &spec.Field{Name: fmt.Sprintf("%q", string(utf16.Decode(text))), Text: append([]uint16{}, text...), Class: &p.string.Type, Ghost: true, Number: -len(p.heap.Vars)}
		v.Typed = logic.And(v.Typed, notNull(v.At()), logic.Equal(p.lengthOf(v.At()), integer(len(text))))
		for i, c := range text {
			v.Typed = logic.And(v.Typed, logic.Equal(p.string.Elements.At(v.At(), integer(i)), integer(int(c))))
		}
		p.literals[key] = v
	}
	return p.literals[key]
}

// join is + on strings. Unless both are constants, the result's characters are not modelled, and
// a method that needs one is refused if its program looks into any string.
func (t *translator) join(a, b value, at syntax.Span) value {
	spelt := func(v value) *[]uint16 {
		switch {
		case v.typ == t.string:
			return v.text
		case v.term == logic.True || v.term == logic.Never:
			return new(utf16.Encode([]rune(fmt.Sprint(v.term == logic.True))))
		case v.typ == charType && constant(v.term) != nil:
			return &[]uint16{uint16(constant(v.term).Int64())}
		case v.typ.numeric() && constant(v.term) != nil:
			return new(utf16.Encode([]rune(constant(v.term).String())))
		}
		return nil
	}
	if first, second := spelt(a), spelt(b); first != nil && second != nil {
		return value{typ: t.string, text: new(slices.Concat(*first, *second))}
	}
	if t.code == nil {
		bailout.With(unsupported(at, "joining strings in a specification"))
	}
	t.shown(a, at)
	t.shown(b, at)
	t.into.joins = at
	return t.allocate(t.string, zero, at)
}

// shown refuses a value whose conversion to a string would run code of the program.
func (t *translator) shown(v value, at syntax.Span) {
	t.mustKnowOverrides(v.typ, "toString", at)
	t.mustKnowOverrides(v.typ, "hashCode", at)
	for _, class := range v.typ.objects {
		for _, super := range class.supers {
			if slices.ContainsFunc(super.methods, func(m *method) bool { return m.Name.Text == "toString" || m.Name.Text == "hashCode" }) {
				bailout.With(unsupported(at, "an implicit call of `toString`"))
			}
		}
	}
}

// print evaluates the argument of a println. Only an array of characters must not be null there.
func (t *translator) print(args []*parse.Expr) {
	if len(args) != 1 || args[0].Kind == parse.Binary {
		t.message(args...)
	} else if v := t.expr(args[0]); v.typ.element == charType {
		t.mustExist(v.term, args[0].Span)
	} else {
		t.shown(v, args[0].Span)
	}
}

// message evaluates what is only printed, or put in an exception of the library, for its faults and effects.
func (t *translator) message(parts ...*parse.Expr) {
	var text func(e *parse.Expr) bool
	text = func(e *parse.Expr) bool {
		return e.Kind == parse.String || e.Kind == parse.Binary && e.Text == "+" && (text(e.Args[0]) || text(e.Args[1]))
	}
	for _, e := range parts {
		if e.Kind == parse.Binary && text(e) {
			t.message(e.Args...)
		} else {
			t.shown(t.expr(e), e.Span)
		}
	}
}
