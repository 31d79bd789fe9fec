package elaborate

import (
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// A class is a declared one, or that of the arrays of one sort. A reference is an Int; while
// a term is being read, it has the sort of its class, as a date has the sort Date.
type class struct {
	*spec.Type
	heap *spec.Heap
	sort *logic.Sort
}

// nullSort is that of `null`, which may stand for any reference.
var nullSort = &logic.Sort{Name: "null", Kind: logic.References}

func isReference(sort *logic.Sort) bool { return sort != nil && sort.Kind == logic.References }

// asReference marks a number as a reference of a sort.
func asReference(term *logic.Expr, sort *logic.Sort) *logic.Expr {
	return logic.Ref(&logic.Symbol{Name: sort.Name, Kind: logic.Constant, Sort: sort, Params: []logic.Param{{Sort: logic.Int}}}, term)
}

func (s *session) newClass(name string) *entity {
	if s.heap == nil {
		s.heap = spec.NewHeap()
	}
	c := &class{&spec.Type{Name: name, Kind: spec.Reference, Number: len(s.heap.Classes) + 1}, s.heap, &logic.Sort{Name: name, Kind: logic.References}}
	c.Classes, s.heap.Classes = []*spec.Type{c.Type}, append(s.heap.Classes, c.Type)
	return &entity{sort: c.sort, class: c}
}

func (u *unit) declareClass(d *syntax.ClassDecl) {
	e := u.newClass(d.Name.Text)
	u.add(sorts, d.Name, e, nil)
	u.beforeFormulas(func(r *reader) {
		r.hasObjects = true
		for _, f := range d.Fields {
			switch {
			case e.class.field(f.Name.Text) != nil:
				fail(f.Name.Span, "`%s` already has a field `%s`; choose another name", d.Name.Text, f.Name.Text)
			case f.Type.Shape != syntax.ScalarShape:
				fail(f.Name.Span, "a field holds one value; write Int[] for a reference to an array")
			}
			v := r.heapVariable(u.heap, d.Name.Text+"'"+f.Name.Text, f.Type.Sort, 1)
			v.Field = &spec.Field{Name: f.Name.Text, Class: e.class.Type, Ghost: f.Ghost, Number: -len(u.heap.Vars)}
			e.class.Fields = append(e.class.Fields, v)
		}
	})
}

// arrayClass returns the class of a sort such as Int[], which is made when it is first named.
func (r *resolver) arrayClass(name syntax.Ident) *entity {
	k := key{sorts, name.Text}
	if r.names[k] == nil && r.unit == nil {
		fail(name.Span, "no procedure of the file has an array of the sort %s", name.Text)
	}
	if r.names[k] == nil && r.unit.arrays[name.Text] == nil {
		element := syntax.Ident{Text: strings.TrimSuffix(name.Text, "[]"), Span: name.Span}
		r.sort(element)
		e := r.unit.newClass(name.Text)
		e.class.Elements = r.heapVariable(e.class.heap, "entries'"+strings.ReplaceAll(element.Text, "[]", "'"), element, 2)
		e.class.Element, r.unit.arrays[name.Text] = e.class.Elements.Type, e
	}
	if r.names[k] == nil {
		r.names[k] = r.unit.arrays[name.Text]
	}
	return r.names[k]
}

// heapVariable makes a field or the entries of arrays, which start as 0, false, null, or the first of an enum.
func (r *resolver) heapVariable(h *spec.Heap, name string, sort syntax.Ident, keys int) *spec.Var {
	v := h.Add(name, r.sort(sort), keys)
	switch s := v.Value.Sort; {
	case s.Numeric():
		v.Initial = logic.Integer(0)
	case s.Finite():
		v.Initial = s.Values()[0]
	default:
		fail(sort.Span, "a new object must have a value to start with here, and %s has none; write a number, Bool, an enum or a class", sort.Text)
	}
	return r.declaredAs(v, r.writtenSort(sort))
}

// declaredAs records that a variable holds references, if it does, and returns it.
func (r *resolver) declaredAs(v *spec.Var, written *logic.Sort) *spec.Var {
	if v.Type = (&spec.Type{Name: written.Name}); !isReference(written) {
		return v
	}
	c, entry := r.classOf(written), v.At(logic.Refs(spec.Keys[:len(v.Value.Params)])...)
	v.Value.As, v.Type, v.Typed = written, c.Type, logic.Or(isNull(entry), c.has(entry))
	return v
}

func (r *resolver) classOf(sort *logic.Sort) *class { return r.entity(sorts, sort.Name).class }

func (r *resolver) namedClass(name syntax.Ident) *class {
	c := r.classOf(r.writtenSort(name))
	if c == nil {
		fail(name.Span, "`%s` is not a class; declare one with `class`", name.Text)
	}
	return c
}

func isNull(reference *logic.Expr) *logic.Expr { return logic.Equal(reference, logic.Integer(0)) }

// has says that a reference is to an object of the class that has been made.
func (c *class) has(reference *logic.Expr) *logic.Expr {
	has := logic.And(logic.Not(isNull(reference)), c.heap.Holds(reference), c.isClassOf(reference))
	if c.Elements != nil {
		has = logic.And(has, logic.New(logic.OpAtLeast, logic.Ref(c.heap.Length, reference), logic.Integer(0)))
	}
	return has
}

func (c *class) isClassOf(reference *logic.Expr) *logic.Expr {
	return logic.Equal(logic.Ref(c.heap.Class, reference), logic.Integer(int64(c.Number)))
}

func (c *class) field(name string) *spec.Var {
	if i := slices.IndexFunc(c.Fields, func(v *spec.Var) bool { return v.Field.Name == name }); i >= 0 {
		return c.Fields[i]
	}
	return nil
}

// overObjects restricts the body of a quantifier over a class to the objects that have been made.
func (r *resolver) overObjects(op logic.Op, sort *logic.Sort, body *logic.Expr) *logic.Expr {
	switch {
	case !isReference(sort):
		return body
	case op == logic.OpForall:
		return logic.New(logic.OpImplies, r.classOf(sort).has(logic.Bound(0, logic.Int)), body)
	}
	return logic.New(logic.OpAnd, r.classOf(sort).has(logic.Bound(0, logic.Int)), body)
}

// object returns the reference that e stands for, and its class, or else nil.
func (r memberReader) object(e *syntax.Expr) (*logic.Expr, *class) {
	if !r.mayBeObject(e) {
		return nil, nil
	}
	value := r.value(e, nil)
	if !isReference(value.Sort()) || value.Sort() == nullSort {
		return nil, nil
	}
	return untyped(value), r.classOf(value.Sort())
}

// mayBeObject reports whether e starts with the name of a reference or of a define. Much else before a point is no value.
func (r memberReader) mayBeObject(e *syntax.Expr) bool {
	if object, _ := selection(e); object != nil {
		return r.mayBeObject(object)
	}
	switch e.Op {
	case syntax.Index, syntax.TwoWays:
		return r.mayBeObject(e.Args[0])
	case syntax.If:
		return r.mayBeObject(e.Args[1]) || r.mayBeObject(e.Args[2])
	case syntax.Name:
		if l := r.local(e.Text); l != nil {
			return isReference(l.written())
		}
		return r.entity(values, e.Text).define != nil || e.Text == "old" && len(e.Args) == 1 && r.mayBeObject(e.Args[0])
	}
	return false
}

// onHeap returns the field or the entry of an array that e names, or else a Location without a variable.
func (r memberReader) onHeap(e *syntax.Expr) spec.Location {
	if e.Op == syntax.TwoWays {
		return r.onHeap(e.Args[0])
	}
	if e.Op == syntax.Index {
		if array, c := r.object(e.Args[0]); c != nil && c.Elements == nil {
			fail(e.Args[0].Span, "`%s` is of the class %s, and not an array", e.Args[0], c.Name)
		} else if c != nil {
			return spec.Location{Var: c.Elements, Keys: []*logic.Expr{array, r.ofSort(e.Args[1], logic.Int)}}
		}
	} else if object, args := selection(e); object != nil && len(args) == 0 {
		if reference, c := r.object(object); c != nil && c.field(e.Text) != nil {
			return spec.Location{Var: c.field(e.Text), Keys: []*logic.Expr{reference}}
		}
	}
	return spec.Location{}
}

// ofObjects elaborates x.field, a[i], a.length, fresh(x) and null, or returns nil.
func (r memberReader) ofObjects(e *syntax.Expr) *logic.Expr {
	if l := r.onHeap(e); l.Var != nil {
		return typed(l.Var.At(l.Keys...), l.Var.Value.As)
	}
	if object, args := selection(e); object != nil {
		switch reference, c := r.object(object); {
		case c == nil:
			return nil
		case c.Elements != nil && e.Text == "length" && len(args) == 0:
			return logic.Ref(c.heap.Length, reference)
		case c.Elements != nil:
			return valueReader(r).operation(e, object, valueReader(r).compound(object), args)
		default:
			var known []string
			for _, v := range c.Fields {
				known = append(known, v.Field.Name)
			}
			fail(e.Span, "%s has no field `%s`; %s", c.Name, e.Text, Suggest(e.Text, known, "a class declares its fields with `var`"))
		}
	}
	if e.Op != syntax.Name || r.local(e.Text) != nil || r.names[key{values, e.Text}] != nil || r.open || r.machine != nil {
		return nil
	}
	if e.Text == "null" && len(e.Args) == 0 {
		return asReference(logic.Integer(0), nullSort)
	}
	if e.Text == "fresh" && len(e.Args) == 1 {
		if reference, c := r.object(e.Args[0]); c != nil {
			before, _ := logic.Old(c.heap.Allocated.At())
			return logic.New(logic.OpGreater, reference, before)
		}
	}
	return nil
}

// usesHeap notes that the procedure at hand has objects.
func (r *resolver) usesHeap(h *spec.Heap, at syntax.Span) {
	if r.machine != nil || r.system != nil {
		fail(at, "a system cannot hold or use objects; give it a machine with an instance for each")
	}
	if r.procedure != nil {
		r.procedure.Heap = h
	}
}
