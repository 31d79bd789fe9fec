package logic

import (
	"sync"
	"weak"
)

// MapOf returns the sort of all functions from keys to elements. A set is a map to Bool.
func MapOf(key, element *Sort) *Sort {
	name := "map " + key.Name + " to " + element.Name
	if element == Bool {
		name = "set of " + key.Name
	}
	return compound(&Sort{Name: name, Kind: Maps, Key: key, Element: element}, key)
}

// SeqOf returns the sort of the finite sequences of elements, which are numbered from 0.
func SeqOf(element *Sort) *Sort {
	s := &Sort{Name: "seq of " + element.Name, Kind: Seqs, Key: Int, Element: element}
	s.Outside = &Symbol{Name: "unspecified", Kind: Constant, Sort: element, Origin: s} // which keeps s from being made anew
	return compound(s, nil)
}

// compounds holds its sorts weakly, as the table of expressions does.
var (
	compounds     = map[[2]weak.Pointer[Sort]]weak.Pointer[Sort]{}
	compoundsLock sync.Mutex
)

func compound(s, key *Sort) *Sort {
	compoundsLock.Lock()
	defer compoundsLock.Unlock()
	parts := [2]weak.Pointer[Sort]{weak.Make(key), weak.Make(s.Element)}
	if known := compounds[parts].Value(); known != nil {
		return known
	}
	compounds[parts] = weak.Make(s)
	return s
}

// A Body gives a Constant its value, as a closed rigid term with one Lambda for each parameter.
type Body struct{ Value *Expr }

// inferCompound returns the sorts that the operands of a Select, a Length or a SeqOf must have, and whether the first fits.
func (e *Expr) inferCompound() (want []*Sort, valid bool) {
	switch of := e.args[0].sort; {
	case of.Key == nil:
		return nil, false
	case e.Op() == OpSelect:
		e.sort = of.Element
		return []*Sort{of, of.Key}, !e.args[len(e.args)-1].Has(Modal | ReadsStep)
	case e.Op() == OpLength:
		return []*Sort{of}, of.Kind == Seqs
	default:
		e.sort = SeqOf(of.Element)
		return []*Sort{MapOf(Int, of.Element), Int}, true
	}
}

// reduced translates a Select or a Length with core operands, and takes it inside the first as far as it goes.
func (t *translator) reduced(e *Expr) *Expr {
	switch of, zero := e.args[0], Integer(0); {
	case of.Op() == OpIte:
		in := func(branch *Expr) *Expr { return t.formula(e.With(append([]*Expr{branch}, e.args[1:]...)...)) }
		return Ite(of.args[0], in(of.args[1]), in(of.args[2]))
	case of.Op() == OpLambda:
		return t.formula(Open(of, e.args[1]))
	case of.Op() != OpSeqOf:
		return e
	case e.Op() == OpLength:
		return Ite(New(OpLess, of.args[1], zero), zero, of.args[1])
	default:
		within := And(Not(New(OpLess, e.args[1], zero)), New(OpLess, e.args[1], of.args[1]))
		return Ite(within, t.formula(e.With(of.args[0], e.args[1])), Ref(of.sort.Outside))
	}
}
