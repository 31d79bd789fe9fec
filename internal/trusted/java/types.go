package java

import (
	"math/big"
	"slices"

	"github.com/clprove/clprove/internal/trusted/java/parse"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/values"
	"github.com/clprove/clprove/logic"
)

// A typ is a type of Java or JML.
type typ struct {
	spec.Type
	sort     *logic.Sort
	min, max *big.Int // of an integral type that has bounds
	element  *typ     // of an array
	refusal  error    // why nothing can have this type

	// Of a class, an interface or an array.
	supers  []*typ // itself, its superclasses upwards, and then its interfaces
	objects []*typ // the classes that its objects may have

	decl    *parse.Class
	file    *parse.File
	outer   *typ
	parent  *typ
	fields  []*field
	methods []*method
	state   progress

	invariant *macro
}

type progress uint8

const (
	waiting progress = iota
	underway
	finished
)

func integral(name string, bits int, kind spec.TypeKind) *typ {
	t := &typ{Type: spec.Type{Name: name, Bits: bits, Kind: kind}, sort: logic.Int, min: new(big.Int)}
	if kind != spec.Character {
		t.min.Neg(power(bits - 1))
	}
	t.max = new(big.Int).Add(t.min, new(big.Int).Sub(power(bits), big.NewInt(1)))
	return t
}

func plain(name string, sort *logic.Sort, kind spec.TypeKind) *typ {
	return &typ{Type: spec.Type{Name: name, Kind: kind}, sort: sort}
}

// The types that are the same in every program.
var (
	byteType    = integral("byte", 8, spec.Plain)
	shortType   = integral("short", 16, spec.Plain)
	charType    = integral("char", 16, spec.Character)
	intType     = integral("int", 32, spec.Plain)
	longType    = integral("long", 64, spec.Plain)
	bigintType  = plain(`\bigint`, logic.Int, spec.Plain)
	booleanType = plain("boolean", logic.Bool, spec.Plain)
	voidType    = plain("void", nil, spec.Plain)
	nullType    = plain("null", logic.Int, spec.Reference)
	seqType     = plain(`\seq`, logic.SeqOf(logic.Int), spec.Plain)
	locsetType  = plain(`\locset`, logic.MapOf(logic.Int, values.SetOf(logic.Int)), spec.Locations)
	classType   = plain(`\TYPE`, logic.Int, spec.Plain)
	entryType   = plain(`element of a \seq`, logic.Int, spec.Plain) // a number, a reference, or 0 or 1 for a boolean

	primitives = []*typ{byteType, shortType, charType, intType, longType, bigintType, booleanType, voidType, seqType, locsetType, classType}
)

func (t *typ) numeric() bool { return t.min != nil || t == bigintType || t == entryType }

func (t *typ) reference() bool { return t.Kind == spec.Reference }

// holds reports whether an integral type has a number among its values.
func (t *typ) holds(n *big.Int) bool { return t.min == nil || n.Cmp(t.min) >= 0 && n.Cmp(t.max) <= 0 }

// within reports whether t is a subtype of u, which for numbers means that it can be widened.
func (t *typ) within(u *typ) bool {
	switch {
	case t == u || t == nullType && u.reference():
		return true
	case t.min != nil && u.numeric():
		return u.holds(t.min) && u.holds(t.max)
	case t.element != nil && u.element != nil:
		return t.element.reference() && t.element.within(u.element)
	}
	return slices.Contains(t.supers, u)
}

// innermost returns a type without its brackets.
func (t *typ) innermost() *typ {
	for t.element != nil {
		t = t.element
	}
	return t
}

func (t *typ) dims() (n int) {
	for ; t.element != nil; t = t.element {
		n++
	}
	return n
}

func (t *typ) abstract() bool {
	return t.decl != nil && (t.decl.Interface || t.decl.Modifiers.Has(parse.Abstract))
}

// initial returns the value that a field of the type starts with.
func (t *typ) initial() *logic.Expr {
	switch t {
	case booleanType:
		return logic.Never
	case seqType:
		return values.Seq(logic.Int)
	case locsetType:
		return locations(nil).term()
	}
	return zero
}

// inRange says that a number is a value of an integral type.
func (t *typ) inRange(n *logic.Expr) *logic.Expr {
	if t.min == nil {
		return logic.True
	}
	return logic.And(atMost(number(t.min), n), atMost(n, number(t.max)))
}

func (p *program) classOf(object *logic.Expr) *logic.Expr { return logic.Ref(p.heap.Class, object) }

func (p *program) lengthOf(array *logic.Expr) *logic.Expr { return logic.Ref(p.heap.Length, array) }

func (t *typ) number() *logic.Expr { return integer(t.Number) }

// among says that a number is that of one of the classes.
func among(class *logic.Expr, classes []*typ) *logic.Expr {
	some := logic.Never
	for _, c := range classes {
		some = logic.Or(some, logic.Equal(class, c.number()))
	}
	return some
}

// isA says that an object, which is not null, has a type.
func (p *program) isA(object value, t *typ) *logic.Expr {
	if object.typ.within(t) {
		return logic.True
	}
	return among(p.classOf(object.term), t.objects)
}

// typed says that a term is a value of a type, while the objects are 1 to allocated.
func (p *program) typed(term *logic.Expr, t *typ, allocated *logic.Expr) *logic.Expr {
	switch {
	case t == locsetType:
		return valueOf(term, t).set.every(func(object, _ *logic.Expr) *logic.Expr { return atMost(object, allocated) })
	case !t.reference() && p.Integers == Math:
		return logic.True
	case !t.reference():
		return t.inRange(term)
	}
	object := p.isA(value{term: term, typ: p.object}, t)
	if t.Elements != nil {
		object = logic.And(object, atMost(zero, p.lengthOf(term)))
		if p.Integers != Math {
			object = logic.And(object, atMost(p.lengthOf(term), number(intType.max)))
		}
	}
	return logic.And(atMost(zero, term), atMost(term, allocated), logic.Or(isNull(term), object))
}

func isNull(reference *logic.Expr) *logic.Expr { return logic.Equal(reference, zero) }

func notNull(reference *logic.Expr) *logic.Expr { return logic.Not(isNull(reference)) }

// describe gives a variable its type.
func (p *program) describe(v *spec.Var, t *typ) *spec.Var {
	v.Type, v.Initial = &t.Type, t.initial()
	entry := v.At(logic.Refs(spec.Keys[:len(v.Value.Params)])...)
	if v.Typed = p.typed(entry, t, p.heap.Allocated.At()); v.Typed == logic.True {
		v.Typed = nil
	}
	return v
}

// arrayOf returns the type of the arrays of a type. All arrays of references share one variable.
func (p *program) arrayOf(element *typ) *typ {
	if p.arrays[element] != nil {
		return p.arrays[element]
	}
	t, kind := &typ{sort: logic.Int, element: element}, element
	if element.reference() {
		kind = p.object
	}
	if p.elements[kind] == nil {
		p.elements[kind] = p.heap.Add(kind.Name+"_array", kind.sort, 2)
	}
	t.Type = spec.Type{Name: element.Name + "[]", Kind: spec.Reference, Elements: p.elements[kind], Element: &element.Type}
	t.supers, p.arrays[element], p.types = []*typ{t, p.object}, t, append(p.types, t)
	return t
}

// mayBeLambda reports whether a lambda in the program may be of a type.
func (p *program) mayBeLambda(t *typ) bool {
	open := slices.DeleteFunc(slices.Clone(t.decl.Methods), func(m *parse.Method) bool { return m.Body != nil || m.Modifiers.Has(parse.Model) })
	return t.decl.Interface && len(open) <= 1 && slices.ContainsFunc(p.files, func(file *parse.File) bool { return file.Lambdas })
}

// closeWorld lists the classes that each type's objects may have. An abstract type
// that no class implements, or that a lambda may, stands for a class that is not known.
func (p *program) closeWorld() {
	for i := 0; i < len(p.types); i++ { // where an array of a class may be, so may one of a subclass
		for _, sub := range p.types {
			if e := p.types[i].element; e != nil && sub.dims() == e.dims() && (sub.file != p.library || sub == p.string) && sub.refusal == nil && sub.within(e) {
				p.arrayOf(sub)
			}
		}
	}
	for i, t := range p.types {
		t.Number = i + 1
		if t.abstract() && !p.mayBeLambda(t) && (t.file == p.library || slices.ContainsFunc(p.types, func(sub *typ) bool { return sub != t && sub.within(t) })) {
			continue
		}
		p.heap.Classes = append(p.heap.Classes, &t.Type)
		for _, super := range p.types {
			if t.within(super) {
				super.objects, super.Classes = append(super.objects, t), append(super.Classes, &t.Type)
			}
		}
	}
	for kind, v := range p.elements {
		p.describe(v, kind)
	}
	array, index := logic.Ref(spec.Keys[0]), logic.Ref(spec.Keys[1])
	for _, t := range p.types {
		if v := t.Elements; t.element != nil && t.element.reference() && t.element != p.object {
			v.Typed = logic.And(v.Typed, logic.Implies(logic.Equal(p.classOf(array), t.number()), p.typed(v.At(array, index), t.element, p.heap.Allocated.At())))
		}
	}
	p.heap.Thrown.Type = &p.libraryClass("Throwable").Type
	p.describe(p.string.Elements, charType)
}
