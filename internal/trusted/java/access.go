package java

import (
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/java/parse"
	"github.com/clprove/clprove/internal/trusted/values"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// A place is what a name, a selection or an index denotes. One that is no variable has only a value.
type place struct {
	binding
	field  *field
	object value       // of a field or an element
	index  *logic.Expr // of an element
	span   syntax.Span
}

func (p place) keys() []*logic.Expr {
	return slices.DeleteFunc([]*logic.Expr{p.object.term, p.index}, func(key *logic.Expr) bool { return key == nil })
}

func (t *translator) access(e *parse.Expr) value {
	p := t.place(e)
	t.reach(p)
	return t.load(p)
}

// place evaluates the object and the index of e, and keeps them through the later expressions.
func (t *translator) place(e *parse.Expr, later ...*parse.Expr) place {
	fixed := func(v value) place { return place{binding: binding{value: v}, span: e.Span} }
	if b := t.cloneIn(e); b.copied != nil && e.Kind == parse.Index {
		return fixed(valueOf(b.copied.read(b.typ.Elements, b.term, t.as(e.Args[1], intType).term), b.typ.element))
	} else if b.copied != nil {
		return fixed(value{term: t.lengthOf(b.term), typ: intType})
	}
	if set := t.spread(e); set != nil {
		return fixed(*set)
	}
	switch e.Kind {
	case parse.Name:
		if b, known := t.names[e.Text]; known && (!b.ghost || t.code == nil) {
			refuseIf(b.copied != nil, e.Span, "a specification can read only the elements and the length of a clone")
			return place{binding: b, span: e.Span}
		}
		if f := t.findField(e.Text); f != nil && (f.Modifiers.Has(parse.Static) || t.names["this"].typ == nil && t.constantOf(f) != nil) {
			return t.fieldOf(value{}, f, e.Span)
		} else if f != nil {
			return t.fieldOf(t.owner(f.class, f.Modifiers, e.Span), f, e.Span)
		}
		return fixed(t.word(e))
	case parse.Index:
		array := t.expr(e.Args[0])
		if array.entries != nil {
			index := t.as(e.Args[1], intType).term
			t.fault(indexException, between(zero, index, t.size(array)), e.Span)
			return fixed(t.entry(array, index))
		}
		array = t.keep(array, e.Span, append([]*parse.Expr{e.Args[1]}, later...)...)
		index := t.keep(t.as(e.Args[1], intType), e.Span, later...).term
		if array.typ == seqType {
			return fixed(value{term: values.Select(array.term, index), typ: entryType})
		}
		element := array.typ.element
		if array.typ == t.string && t.class == t.string {
			element = charType
		} else if element == nil {
			refuse(e.Args[0].Span, "this is of type %s, and an array is wanted", array.typ.Name)
		}
		return place{binding: binding{value: value{typ: element}, variable: array.typ.Elements}, object: array, index: index, span: e.Span}
	case parse.Select:
		return t.selection(e, later)
	}
	return fixed(t.expr(e))
}

// cloneIn returns the binding of the name whose element or length e is, if that is an array in a specification.
func (t *translator) cloneIn(e *parse.Expr) (b binding) {
	if t.code == nil && (e.Kind == parse.Index || e.Kind == parse.Select && e.Text == "length") && e.Args[0].Kind == parse.Name {
		if named := t.names[e.Args[0].Text]; named.typ != nil && named.typ.element != nil {
			return named
		}
	}
	return b
}

func (t *translator) selection(e *parse.Expr, later []*parse.Expr) place {
	if e.Text == "this" || e.Text == "super" {
		bailout.With(unsupported(e.Span, "a member of the enclosing object"))
	}
	var object value
	class := t.className(e.Args[0])
	if class == nil {
		if object = t.keep(t.expr(e.Args[0]), e.Span, later...); object.typ == entryType {
			object = t.reference(object, e.Span)
		}
		class = object.typ
	}
	p := place{span: e.Span}
	switch f := class.field(e.Text); {
	case class == locsetType:
		refuse(e.Span, "a set of locations has no field `%s`", e.Text)
	case f != nil && (f.Modifiers.Has(parse.Static) || object.term != nil):
		return t.fieldOf(object, f, e.Span)
	case object.term == nil && e.Text == "*":
		p.value = value{typ: locsetType}
		for _, f := range class.fields {
			if f.variable != nil && f.Modifiers.Has(parse.Static) {
				p.set = append(p.set, t.location(t.fieldOf(object, f, e.Span))...)
			}
		}
	case object.term == nil:
		refuse(e.Span, "`%s` has no static field `%s`", class.Name, e.Text)
	case e.Text == "length" && object.entries != nil:
		p.value = value{term: t.size(object), typ: intType}
	case e.Text == "length" && class == seqType:
		p.value = value{term: values.Length(object.term), typ: bigintType}
	case e.Text == "length" && (class.element != nil || class == t.string && t.class == class):
		p.value, p.object = value{term: t.lengthOf(object.term), typ: intType}, object
	case e.Text == "*" && class.reference():
		p.value = value{typ: locsetType, set: allOf(object)}
	case e.Text == `\inv` && class.reference():
		p.value = truth(t.invariantFor(object, e.Span))
	default:
		refuse(e.Span, "%s has no field `%s`", class.Name, e.Text)
	}
	return p
}

// word returns the value of a keyword.
func (t *translator) word(e *parse.Expr) value {
	switch e.Text {
	case "true", "false":
		return truth(logic.Truth(e.Text == "true"))
	case "null":
		return value{term: zero, typ: nullType}
	case "this":
		return t.this(t.class, e.Span)
	case "super":
		return value{term: t.this(t.class, e.Span).term, typ: t.class.parent}
	case `\inv`:
		return truth(t.invariantFor(t.this(t.class, e.Span), e.Span))
	case `\seq_empty`:
		return value{term: seqType.initial(), typ: seqType}
	case `\nothing`, `\strictly_nothing`, `\empty`, `\less_than_nothing`:
		return value{typ: locsetType}
	case `\everything`:
		return value{typ: locsetType, set: locations{{}}}
	case `\result`, `\count`, `\index`, `\values`, `\exception`:
		refuse(e.Span, "`%s` has no value here", e.Text)
	case "result":
		refuse(e.Span, "`result` is not declared; JML calls the value that is returned `\\result`")
	}
	if strings.HasPrefix(e.Text, `\`) {
		bailout.With(unsupported(e.Span, "JML's `"+e.Text+"`"))
	}
	panic(bailout.Of(syntax.Errorf(e.Span, "`%s` is not declared in this file, in those beside it, or in clprove's library", e.Text)))
}

// this returns the object whose member of a class is meant.
func (t *translator) this(class *typ, at syntax.Span) value {
	this, known := t.names["this"]
	if !known {
		refuse(at, "this needs an object, and there is no `this` here")
	} else if !t.class.within(class) {
		bailout.With(unsupported(at, "a member of the enclosing object"))
	}
	return this.value
}

// owner is [translator.this] for a member that is named alone. An inner class does not inherit a private one, even from the class around it.
func (t *translator) owner(class *typ, member parse.Modifiers, at syntax.Span) value {
	if member.Has(parse.Private) && class != t.class && t.class.outer != nil && !t.class.decl.Modifiers.Has(parse.Static) {
		bailout.With(unsupported(at, "a member of the enclosing object"))
	}
	return t.this(class, at)
}

// scopes returns the classes whose members have a simple name here: those around this place, and those of the static imports.
func (t *translator) scopes(name string) (classes []*typ) {
	for c := t.class; c != nil; c = c.outer {
		classes = append(classes, c)
	}
	for _, path := range t.class.file.Imports {
		if dot := strings.LastIndexByte(path, '.'); dot > 0 && (path[dot+1:] == name || path[dot+1:] == "*") && t.qualified(path[:dot]) != nil {
			classes = append(classes, t.qualified(path[:dot]))
		}
	}
	return classes
}

func (t *translator) findField(name string) *field {
	for _, c := range t.scopes(name) {
		if f := c.field(name); f != nil {
			return f
		}
	}
	return nil
}

// dotted returns the text of a name with points in it whose first part is no variable, or "".
func (t *translator) dotted(e *parse.Expr) string {
	if _, local := t.names[e.Text]; e.Kind == parse.Name && !local && t.findField(e.Text) == nil {
		return e.Text
	} else if e.Kind == parse.Select {
		if prefix := t.dotted(e.Args[0]); prefix != "" {
			return prefix + "." + e.Text
		}
	}
	return ""
}

// className returns the class that e names, or nil.
func (t *translator) className(e *parse.Expr) *typ {
	if name := t.dotted(e); name != "" {
		if c := t.findClass(t.class, name); c != nil {
			return bailout.Must(c, c.refusal)
		}
	}
	return nil
}

func (t *translator) fieldOf(object value, f *field, at syntax.Span) place {
	if f.Modifiers.Has(parse.Volatile) {
		bailout.With(unsupported(at, "threads (`volatile`)"))
	} else if f.hidesReal() {
		bailout.With(unsupported(f.Name.Span, "a field of JML that hides one of Java"))
	}
	if f.Modifiers.Has(parse.Static) {
		object = value{}
	}
	b := binding{value: value{typ: bailout.Must(f.typ, f.typ.refusal)}, variable: f.variable, ghost: f.Modifiers.Has(parse.Ghost)}
	return place{binding: b, field: f, object: object, span: at}
}

// reach checks that a place exists.
func (t *translator) reach(p place) {
	if p.field != nil && p.field.Modifiers.Has(parse.Static) && t.constantOf(p.field) == nil {
		t.mayInitialise(p.field.class, p.span)
	}
	if p.object.term != nil {
		t.mustExist(p.object.term, p.span)
	}
	if p.index != nil {
		t.fault(indexException, between(zero, p.index, t.lengthOf(p.object.term)), p.span)
	}
}

func (t *translator) load(p place) value {
	switch {
	case p.field != nil && t.constantOf(p.field) != nil:
		return *p.field.constant
	case p.field != nil && p.field.entries != nil:
		return value{term: t.read(p.variable), typ: p.typ, entries: p.field.entries}
	case p.field != nil && p.field.Modifiers.Has(parse.Model):
		return t.specification().modelField(p)
	case p.variable == nil, p.variable.Heap == nil && t.old && p.term != nil: // in \old, a parameter has its first value
		return p.value
	case p.variable.Heap == nil:
		return valueOf(p.variable.At(), p.typ)
	}
	return valueOf(t.read(p.variable, p.keys()...), p.typ)
}
