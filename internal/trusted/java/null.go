package java

import (
	"github.com/clprove/clprove/internal/trusted/java/parse"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// nulls says what of a declaration may be null.
type nulls uint8

const (
	itself nulls = 1 << iota
	elements
	anyNulls = itself | elements
)

// nullsOf reads a declaration in the class. A modifier before the brackets of an array is about the array alone.
func (c *typ) nullsOf(modifiers parse.Modifiers, written *parse.Type) (allowed nulls) {
	if c.selected(modifiers, parse.Nullable|parse.NonNull).Has(parse.Nullable) {
		allowed = anyNulls
	}
	if written.OfArray.Has(parse.Nullable) {
		return allowed | itself
	}
	return allowed & stated(0, written)
}

// stated returns what a declaration allows by its `non_null` alone, without the default.
func stated(modifiers parse.Modifiers, written *parse.Type) nulls {
	switch {
	case modifiers.Has(parse.NonNull) && written.OfArray.Has(parse.Nullable):
		return itself
	case modifiers.Has(parse.NonNull):
		return 0
	case written.OfArray.Has(parse.NonNull):
		return elements
	}
	return anyNulls
}

func (f *field) nulls() nulls { return f.class.nullsOf(f.Modifiers, f.Type) }

// leftNull returns the fields of a class that must not be null and have no initialiser.
func (c *typ) leftNull() (fields []*field) {
	for _, f := range c.fields {
		if f.typ.reference() && f.Value == nil && f.nulls()&itself == 0 && !f.Modifiers.Has(parse.Static|parse.Model) {
			fields = append(fields, f)
		}
	}
	return fields
}

// takes returns what may be null in a parameter. An overriding method must take all that the others do.
func (m *method) takes(param int) (allowed nulls) {
	for _, source := range m.lineage() {
		allowed |= source.class.nullsOf(source.Params[param].Modifiers, source.Params[param].Type)
	}
	return allowed
}

// gives returns what may be null in the result, which must suit each declaration. Without a modifier, one inherits `nullable`.
func (m *method) gives() nulls {
	allowed := anyNulls
	for _, source := range m.lineage() {
		var inherited nulls
		for _, above := range source.lineage() {
			inherited |= above.class.nullsOf(above.Modifiers, above.Result)
		}
		allowed &= inherited & stated(source.Modifiers, source.Result)
	}
	return allowed
}

// withoutNull says that a value has null only where that is allowed.
func (t *translator) withoutNull(v value, allowed nulls) *logic.Expr {
	if !v.typ.reference() {
		return logic.True
	}
	inside := logic.True
	if v.typ.element != nil && allowed&elements == 0 {
		inside = forall("i", func(i *logic.Expr) *logic.Expr {
			entry := value{term: t.read(v.typ.Elements, v.term, i), typ: v.typ.element}
			return logic.Implies(between(zero, i, t.lengthOf(v.term)), t.withoutNull(entry, 0))
		})
	}
	if allowed&itself != 0 {
		return logic.Implies(notNull(v.term), inside)
	}
	return logic.And(notNull(v.term), inside)
}

// nullCondition is [translator.withoutNull] as a condition of a declaration.
func (t *translator) nullCondition(v value, allowed nulls, name string, at syntax.Span) spec.Condition {
	text := name + " != null"
	if v.typ.element != nil && v.typ.element.reference() && allowed&elements == 0 {
		text = `\nonnullelements(` + name + ")"
	}
	return spec.Condition{Formula: t.withoutNull(v, allowed), Span: implicit(at, text)}
}

// keepNonNull checks a value for a declaration, which may be nil, if that says `non_null`.
func (t *translator) keepNonNull(v value, declared *parse.Variable, at syntax.Span) {
	if declared != nil && v.text == nil {
		c := t.nullCondition(v, stated(declared.Modifiers, declared.Type), declared.Name.Text, at)
		t.check(spec.Asserted, c.Formula, c.Span)
	}
}
