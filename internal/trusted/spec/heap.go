package spec

import "github.com/clprove/clprove/logic"

// A Heap holds the objects of a program. A reference is an Int, and null is 0.
//
// Each field is a variable whose key is the object, the entries of arrays are
// variables with the array and the index for keys, and a static field has no key.
// An object that has not been made has each field at its Initial value.
type Heap struct {
	Allocated     *Var          // the objects are 1 to Allocated
	Thrown        *Var          // the exception in flight, which is null wherever a procedure is called or a loop begins a round
	Class, Length *logic.Symbol // constants: the number of an object's class, and the length of an array
	Vars          []*Var        // Allocated and Thrown among them
	Classes       []*Type       // those of which there can be objects, arrays too
}

// Keys stand for the keys of an entry in [Location.Where] and [Var.Typed].
var Keys = []*logic.Symbol{
	{Name: "o", Kind: logic.Constant, Sort: logic.Int},
	{Name: "i", Kind: logic.Constant, Sort: logic.Int},
}

// NewHeap returns a heap without fields.
func NewHeap() *Heap {
	ofObject := func(name string) *logic.Symbol {
		return &logic.Symbol{Name: name, Kind: logic.Constant, Sort: logic.Int, Params: []logic.Param{{Name: "o", Sort: logic.Int}}}
	}
	h := &Heap{Class: ofObject("class"), Length: ofObject("length")}
	h.Allocated, h.Thrown = h.Add("allocated", logic.Int, 0), h.Add("thrown", logic.Int, 0)
	h.Allocated.Typed = logic.New(logic.OpAtMost, logic.Integer(0), h.Allocated.At())
	h.Thrown.Typed = h.Holds(h.Thrown.At())
	return h
}

// Add returns a new variable of the heap, with at most two keys. The caller sets its Initial and Typed.
func (h *Heap) Add(name string, sort *logic.Sort, keys int) *Var {
	v := &Var{Name: name, Heap: h}
	v.Value = &logic.Symbol{Name: name, Kind: logic.Variable, Sort: sort, Origin: v}
	for _, key := range Keys[:keys] {
		v.Shape, v.Value.Params = Map, append(v.Value.Params, logic.Param{Name: key.Name, Sort: key.Sort})
	}
	h.Vars = append(h.Vars, v)
	return v
}

// Holds says that a reference is null, or an object that has been made.
func (h *Heap) Holds(reference *logic.Expr) *logic.Expr {
	return logic.And(logic.New(logic.OpAtMost, logic.Integer(0), reference), logic.New(logic.OpAtMost, reference, h.Allocated.At()))
}

// Framed reports whether frames restrict writes to v. Any procedure may make objects and throw them.
func (v *Var) Framed() bool {
	return v.Shared() && (v.Heap == nil || v != v.Heap.Allocated && v != v.Heap.Thrown)
}

// At returns the entry of v at the keys, as its owner reads it.
func (v *Var) At(keys ...*logic.Expr) *logic.Expr { return logic.Ref(v.Value, v.Own(keys...)...) }

// NewLocal returns a parameter or a local that holds one value.
func NewLocal(name string, sort *logic.Sort) *Var {
	v := &Var{Name: name}
	v.Value = &logic.Symbol{Name: name, Kind: logic.Variable, Sort: sort, Origin: v}
	return v
}
