package finite

import (
	"cmp"
	"slices"

	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/values"
	"github.com/clprove/clprove/logic"
)

// A shape is a core term over new constants, which can be any small value of its sort.
type shape struct {
	term  *logic.Expr
	value func(model.Valuation) *logic.Expr
}

// part marks the constants of shapes.
type part struct{}

func unknown(sort *logic.Sort) *logic.Expr {
	return logic.Ref(&logic.Symbol{Name: "part", Kind: logic.Constant, Sort: sort, Origin: part{}})
}

func (x *Expansion) shapeOf(s *logic.Symbol) shape {
	if x.shapes[s].term == nil {
		x.shapes[s], x.order = x.shape(s.Sort), append(x.order, s)
	}
	return x.shapes[s]
}

func (x *Expansion) shape(sort *logic.Sort) shape {
	if sort.Key == nil {
		c := unknown(sort)
		return shape{c, func(v model.Valuation) *logic.Expr { return cmp.Or(v.Of(c), model.Default(sort)) }}
	}
	length := x.shape(logic.Int)
	x.Limits = append(x.Limits, values.Within(logic.Integer(0), length.term, logic.Integer(int64(x.entries+1))))
	elements, keys := x.several(sort.Element), x.several(sort.Key)
	// valuesOf gives those of the entries that are in use.
	valuesOf := func(entries []shape, v model.Valuation) (list []*logic.Expr) {
		n, _ := length.value(v).SmallInt(0, x.entries)
		for _, entry := range entries[:n] {
			list = append(list, entry.value(v))
		}
		return list
	}
	if sort.Kind == logic.Seqs {
		var terms []*logic.Expr
		for _, element := range elements {
			terms = append(terms, element.term)
		}
		term := logic.New(logic.OpSeqOf, core(values.Seq(sort.Element, terms...)).Arg(0), length.term)
		return shape{term, func(v model.Valuation) *logic.Expr { return values.Seq(sort.Element, valuesOf(elements, v)...) }}
	}
	term := values.Lambda(sort, func(k *logic.Expr) *logic.Expr {
		entry := model.Default(sort.Element)
		for i, key := range keys {
			given := elements[i].term
			if values.IsSet(sort) {
				given = logic.True
			}
			entry = ite(logic.And(logic.New(logic.OpLess, logic.Integer(int64(i)), length.term), logic.Equal(k, key.term)), given, entry)
		}
		return entry
	})
	return shape{core(term), func(v model.Valuation) *logic.Expr {
		var distinct []*logic.Expr
		m, given := model.Default(sort), valuesOf(elements, v)
		for i, key := range valuesOf(keys, v) {
			if m = values.Store(m, key, given[i]); !slices.Contains(distinct, key) {
				distinct = append(distinct, key)
			}
		}
		if values.IsSet(sort) {
			return values.Set(sort.Key, distinct...)
		}
		return m
	}}
}

func (x *Expansion) several(sort *logic.Sort) (shapes []shape) {
	for range x.entries {
		shapes = append(shapes, x.shape(sort))
	}
	return shapes
}

// Values takes those of the constants in a model of the expanded formulas, and gives them as values of the symbols that were written.
func (x *Expansion) Values(constants model.Valuation) (written model.Valuation) {
	for _, s := range x.order {
		written = append(written, logic.Assignment{Target: logic.Ref(s), Value: x.shapes[s].value(constants)})
	}
	for _, a := range constants {
		if s := a.Target.Symbol(); s.Origin != (part{}) && !(values.IsUnspecified(s) && a.Value == model.Default(s.Sort)) {
			written = append(written, a)
		}
	}
	return written
}
