package concrete

import (
	"math"
	"slices"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// An Object is one of those that exist when a procedure is called. A reference to it is its position, counted from 1.
type Object struct {
	Class   string  `json:"class"`
	Length  int     `json:"length,omitempty"`
	Entries []Entry `json:"entries,omitempty"` // its fields, or its elements by their indices; the others have their first values
}

// ClassOf returns the class of an object, or nil.
func ClassOf(h *spec.Heap, o Object) *spec.Type {
	if i := slices.IndexFunc(h.Classes, func(c *spec.Type) bool { return c.Name == o.Class }); i >= 0 {
		return h.Classes[i]
	}
	return nil
}

// populate gives the heap its objects, and returns the entries of its variables that may not have their first values.
func (w *World) populate(h *spec.Heap, objects []Object) (entries []*logic.Expr) {
	w.give(h.Allocated.At(), logic.Integer(int64(len(objects))))
	for i, o := range objects {
		class, object := ClassOf(h, o), logic.Integer(int64(i+1))
		if class == nil || o.Length < 0 || o.Length > math.MaxInt32 || o.Length > 0 && class.Elements == nil {
			stopf("there can be no object of the class %.40q and the length %d", o.Class, o.Length)
		}
		w.give(logic.Ref(h.Class, object), logic.Integer(int64(class.Number)))
		w.give(logic.Ref(h.Length, object), logic.Integer(int64(o.Length)))
		for _, v := range class.Fields {
			entries = append(entries, v.At(object))
		}
		for _, e := range o.Entries {
			vars := append(slices.Clip(class.Fields), class.Elements)
			k := slices.IndexFunc(vars, func(v *spec.Var) bool { return v != nil && v.Name == e.Name })
			if k < 0 {
				stopf("an object of the class %s has no %.40q", class.Name, e.Name)
			}
			v := vars[k]
			keys := w.parseAll(append([]string{Text(object)}, e.Args...), v.Value)
			if !w.exists(v, keys) {
				stopf("an array has an element outside its length")
			}
			if w.give(v.At(keys...), w.parseFor(v.Value, e)); v == class.Elements {
				entries = append(entries, v.At(keys...))
			}
		}
	}
	for _, v := range h.Vars {
		if !v.Keyed() {
			entries = append(entries, v.At())
		}
	}
	return entries
}

// typeOf says that an entry of a variable holds a value of its type.
func typeOf(v *spec.Var, keys []*logic.Expr) *logic.Expr {
	if v.Typed == nil {
		return logic.True
	}
	return logic.Put(v.Typed, spec.Keys[:len(keys)], keys)
}

// classOf returns the class of the object that a value refers to, or nil if there is none.
func (w *World) classOf(h *spec.Heap, object *logic.Expr) *spec.Type {
	if object == logic.Integer(0) || !w.Holds(h.Holds(object)) {
		return nil
	}
	number := w.Value(logic.Ref(h.Class, object), false)
	for _, class := range h.Classes {
		if number == logic.Integer(int64(class.Number)) {
			return class
		}
	}
	return nil
}

// exists reports whether an entry of a variable of the heap is a static field, a field of an object, or an element of an array.
func (w *World) exists(v *spec.Var, keys []*logic.Expr) bool {
	if len(keys) == 0 {
		return v != v.Heap.Allocated && v != v.Heap.Thrown
	}
	class := w.classOf(v.Heap, keys[0])
	if class == nil || class.Elements != v {
		return class != nil && slices.Contains(class.Fields, v)
	}
	_, within := keys[1].SmallInt(0, w.lengthOf(v.Heap, keys[0])-1)
	return within
}

func (w *World) lengthOf(h *spec.Heap, array *logic.Expr) int {
	length, _ := w.Value(logic.Ref(h.Length, array), false).SmallInt(0, math.MaxInt32)
	return length
}
