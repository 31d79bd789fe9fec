package java

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/java/parse"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

func (t *translator) condition(c *parse.Clause) spec.Condition {
	return spec.Condition{Formula: t.formula(c.Exprs[0]), Span: c.Span}
}

// implicit returns the place of a condition that JML leaves unwritten. Messages quote a condition, so its text is the given one.
func implicit(at syntax.Span, text string) syntax.Span {
	line, _ := at.Source.Position(at.Start)
	before := at.Source.Text[at.Source.Line(line).Start:at.Start]
	return syntax.Span{Source: &syntax.Source{Name: at.Source.Name, Text: before + text, LinesBefore: line - 1}, Start: len(before), End: len(before) + len(text)}
}

func conjunction(conditions []spec.Condition) *logic.Expr {
	all := logic.True
	for _, c := range conditions {
		all = logic.And(all, c.Formula)
	}
	return all
}

// provided returns the conditions under a premise, less those that then say nothing.
func provided(premise *logic.Expr, conditions ...spec.Condition) (all []spec.Condition) {
	for _, c := range conditions {
		if c.Formula = logic.Implies(premise, c.Formula); c.Formula != logic.True {
			all = append(all, c)
		}
	}
	return all
}

// mustBeUnderstood refuses a class with a clause that is not supported, since that might bear on any of its methods.
func (c *typ) mustBeUnderstood() {
	if c.decl == nil {
		return
	}
	for _, clause := range c.decl.Clauses {
		switch {
		case clause.Kind == parse.Unsupported:
			bailout.With(unsupported(clause.Span, "JML's `"+clause.Keyword+"`"))
		case clause.Kind == parse.Represents || clause.Kind == parse.Group:
			f := c.field(clause.Subject.Text)
			fits := f != nil && (clause.Kind == parse.Group || f.Modifiers.Has(parse.Model) && (f.typ == locsetType || len(clause.Exprs) == 1))
			refuseIf(!fits, clause.Span, "this does not fit a model field of `%s`", c.Name)
		}
	}
	mustBeSupported(c.decl.Modifiers, c.decl.Name.Span)
}

func mustBeSupported(modifiers parse.Modifiers, at syntax.Span) {
	if modifiers.Has(parse.SpecSafeMath) {
		bailout.With(unsupported(at, "JML's `spec_safe_math`"))
	} else if modifiers.Has(parse.Annotated) {
		bailout.With(unsupported(at, "a clause in an annotation; write it in a JML comment"))
	}
}

// invariants returns a class's own invariants, with those that say that its fields are not null. Without `this` they are the static ones.
func (t *translator) invariants() (all []spec.Condition) {
	this, instance := t.names["this"]
	for _, f := range t.class.fields {
		switch {
		case f.variable == nil || f.Modifiers.Has(parse.Static) == instance || f.Modifiers.Has(parse.Model):
		case t.constantOf(f) == nil && f.eventual != nil:
			all = append(all, spec.Condition{Formula: logic.Equal(t.load(t.fieldOf(this.value, f, f.Name.Span)).term, f.eventual), Span: f.Name.Span})
		case f.entries != nil && t.class.file.Exposed["@"+f.Name.Text] == 0: // nothing reads it from the heap
		case f.typ.reference() && f.nulls() != anyNulls:
			v := t.reference(t.load(t.fieldOf(this.value, f, f.Name.Span)), f.Name.Span)
			length := spec.Condition{Formula: t.fixedLength(f, v), Span: f.Name.Span}
			all = append(all, provided(logic.True, t.nullCondition(v, f.nulls(), f.Name.Text, f.Name.Span), length)...)
		}
	}
	for _, c := range t.class.clauses(parse.Invariant) {
		if c.Modifiers.Has(parse.Static) != instance {
			all = append(all, t.condition(c))
		}
	}
	return all
}

// fixedLength says how long the array in a final field is, if its initialiser shows that.
func (t *translator) fixedLength(f *field, array value) *logic.Expr {
	var length *logic.Expr
	switch e := f.Value; {
	case e == nil || !f.Modifiers.Has(parse.Final) || f.typ.element == nil:
	case e.Kind == parse.Elements:
		length = integer(len(e.Args))
	case e.Kind == parse.NewArray:
		attempt(func() { length = t.in(f.class, nil).as(e.Args[0], intType).term })
	}
	if length == nil || constant(length) == nil {
		return logic.True
	}
	return logic.Equal(t.lengthOf(array.term), length)
}

// related calls visit for each class that an object may have or inherit from, with the condition under which it does.
func (t *translator) related(object value, classes []*typ, visit func(class *typ, inherits *logic.Expr)) {
	for _, class := range t.classes {
		below := slices.DeleteFunc(slices.Clone(classes), func(c *typ) bool { return !c.within(class) })
		switch {
		case class.file == t.library || len(below) == 0:
		case len(below) == len(classes):
			visit(class, logic.True)
		default:
			visit(class, among(t.classOf(object.term), below))
		}
	}
}

// clausesFor returns the invariants of an object of one of some classes, or its clauses of another kind.
func (t *translator) clausesFor(object value, classes []*typ, kind parse.ClauseKind) (all []spec.Condition) {
	t.related(object, classes, func(class *typ, inherits *logic.Expr) {
		class.mustBeUnderstood()
		inner := t.in(class, object.term)
		if kind == parse.Invariant {
			all = append(all, provided(inherits, inner.invariants()...)...)
			return
		}
		for _, c := range class.clauses(kind) {
			all = append(all, provided(inherits, inner.condition(c))...)
		}
	})
	return all
}

// invariantFor says that an object meets the invariants of its class.
func (t *translator) invariantFor(object value, at syntax.Span) *logic.Expr {
	all := logic.True
	t.related(object, object.typ.objects, func(class *typ, inherits *logic.Expr) {
		if class.mustBeUnderstood(); class.invariant == nil {
			class.invariant = &macro{name: class.Name + ".inv", span: at, result: booleanType, measure: class.measureOf(`\inv`),
				body: func(t *translator, args []value) value {
					return truth(conjunction(t.in(class, args[0].term).invariants()))
				}}
		}
		all = logic.And(all, logic.Implies(inherits, t.specification().expand(class.invariant, []value{object}).term))
	})
	return all
}
