package inputs

import (
	"cmp"
	"math"
	"slices"

	"github.com/clprove/clprove/internal/trusted/concrete"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/logic"
)

const (
	// mostObjects bounds the objects that a call starts with.
	mostObjects = 8
	// newObjects is how many of the objects that a call makes are known by their numbers.
	newObjects = 3
)

// roots returns the parameters, and the static fields but for the string literals.
func roots(p *spec.Procedure) []*spec.Var {
	if p.Heap == nil {
		return p.Params
	}
	return slices.Concat(p.Params, slices.DeleteFunc(slices.Clone(p.Heap.Vars), func(v *spec.Var) bool { return v.Keyed() || !v.Framed() || v.Field != nil && v.Field.Text != nil }))
}

// needs estimates the objects that a value of a type leads to if none is shared, and notes the classes that they may have.
func needs(t *spec.Type, rows int, seen map[*spec.Type]int) (most int) {
	if t == nil {
		return 0
	}
	for _, class := range t.Classes {
		n, known := seen[class]
		if !known {
			seen[class] = 1 // which a class that leads back to itself takes
			n = 1 + rows*needs(class.Element, rows, seen)
			for _, v := range class.Fields {
				n += needs(v.Type, rows, seen)
			}
			seen[class] = min(n, mostObjects)
		}
		most = max(most, n)
	}
	return most
}

// populate gives each object that the call starts with a class and a length. Those of the later ones are left to the statements that make them.
func (w *world) populate() {
	h, reached := w.heap, map[*spec.Type]int{}
	for _, v := range roots(w.procedure) {
		w.objects += needs(v.Type, w.entries, reached)
	}
	if w.objects > 0 {
		w.objects = min(w.objects+w.instances-2, mostObjects)
	}
	w.literals = h.Literals()
	w.objects += len(w.literals)
	if w.shape != nil {
		w.objects = len(w.shape.Objects)
	}
	if slices.Contains(w.procedure.Changes(), h.Allocated) {
		w.later = newObjects
	}
	classes, lengths, longest := w.ofObjects(h.Class), w.ofObjects(h.Length), w.entries
	if w.long {
		longest = math.MaxInt32
	}
	for o := range w.objects {
		if o < len(w.literals) {
			v := w.literals[o]
			classes[o], lengths[o], w.inputs[v.Value] = number(v.Type.Classes[0].Number), number(len(v.Field.Text)), &table{other: number(o + 1)}
			continue
		}
		if w.shape != nil {
			classes[o], lengths[o] = number(concrete.ClassOf(h, w.shape.Objects[o]).Number), number(w.shape.Objects[o].Length)
			continue
		}
		some := logic.Never
		for _, class := range h.Classes {
			if reached[class] > 0 {
				fits := symbolic.AtMost(lengths[o], number(0))
				if class.Elements != nil {
					fits = symbolic.AtMost(lengths[o], number(longest))
				}
				some = logic.Or(some, logic.And(logic.Equal(classes[o], number(class.Number)), fits))
			}
		}
		w.facts = append(w.facts, some, symbolic.AtMost(number(0), lengths[o]))
	}
	for _, v := range roots(w.procedure) {
		if w.shape != nil && refers(v) {
			w.inputs[v.Value] = &table{symbol: v.Value, keys: [][]*logic.Expr{nil}, values: []*logic.Expr{referent(w.shape.Inputs, v, nil)}}
			w.order = append(w.order, w.inputs[v.Value])
		}
	}
}

// refers reports whether a variable holds references that the compiled program has.
func refers(v *spec.Var) bool {
	return v.Type != nil && v.Type.Kind == spec.Reference && (v.Field == nil || !v.Field.Ghost)
}

// referent returns the object that some entries give a variable at an index, or at none.
func referent(entries []concrete.Entry, v *spec.Var, index []*logic.Expr) *logic.Expr {
	for _, e := range entries {
		if e.Name == v.Value.Name && (len(index) == 0 || e.Args[0] == concrete.Text(index[0])) {
			return logic.Integer(whole(e).Int64())
		}
	}
	return number(0)
}

// ofObjects makes the table of the classes or the lengths, and returns its values.
func (w *world) ofObjects(s *logic.Symbol) []*logic.Expr {
	t := &table{symbol: s, beyond: &logic.Symbol{Name: s.Name, Kind: logic.Constant, Sort: s.Sort, Params: s.Params}}
	w.unknowns[t.beyond], w.inputs[s] = true, t
	for _, object := range numbers(1, w.objects+w.later) {
		t.keys, t.values = append(t.keys, []*logic.Expr{object}), append(t.values, w.unknown(logic.Int))
	}
	return t.values
}

// field returns any values for a field, or for the elements of arrays, in the first so many objects. A shape, which may be nil, gives the references.
func (w *world) field(v *spec.Var, objects int, shape *concrete.Run) *table {
	h, t := v.Heap, &table{symbol: v.Value, other: w.initial(v)}
	for o, literal := range w.literals {
		for i := 0; i < len(literal.Field.Text) && literal.Type.Classes[0].Elements == v; i++ {
			t.keys, t.values = append(t.keys, []*logic.Expr{number(o + 1), number(i)}), append(t.values, number(int(literal.Field.Text[i])))
		}
	}
	for o := len(w.literals) + 1; o <= objects; o++ {
		object, has := number(o), logic.Never
		for _, class := range h.Classes {
			if class.Elements == v || slices.Contains(class.Fields, v) {
				has = logic.Or(has, logic.Equal(w.input(h.Class, []*logic.Expr{object}), number(class.Number)))
			}
		}
		add := func(exists *logic.Expr, keys ...*logic.Expr) {
			var value *logic.Expr
			if exists = w.ground(exists); exists == logic.Never {
				return
			} else if shape != nil && refers(v) && (!w.loose || slices.Contains(v.Type.Classes, concrete.ClassOf(h, shape.Objects[o-1]))) {
				value = referent(shape.Objects[o-1].Entries, v, keys[1:])
			} else if value = w.anyValue(v.Value); v.Value.Sort.Key == nil {
				w.facts = append(w.facts, logic.Or(exists, logic.Equal(value, t.other)))
			}
			t.keys, t.values = append(t.keys, keys), append(t.values, value)
		}
		if len(v.Value.Params) == 1 {
			add(has, object)
			continue
		}
		for _, i := range numbers(0, w.entries-1) {
			add(logic.And(has, logic.New(logic.OpLess, i, w.input(h.Length, []*logic.Expr{object}))), object, i)
		}
	}
	return t
}

func (w *world) initial(v *spec.Var) *logic.Expr {
	return w.ground(symbolic.Core(cmp.Or(v.Initial, model.Default(v.Value.Sort))))
}

// fieldNumbers returns those by which sets of locations know the fields.
func fieldNumbers(h *spec.Heap) (all []*logic.Expr) {
	for _, v := range h.Vars {
		if v.Field != nil && v.Field.Text == nil {
			all = append(all, number(v.Field.Number))
		}
	}
	return all
}
