package spec

import (
	"slices"

	"github.com/clprove/clprove/logic"
)

// Facts lists the declared variables that no contract keeps, so that a run gives them their values.
func (m *Module) Facts() (variables []*logic.Symbol) {
	for _, d := range m.Symbols {
		if d.Kind == logic.Variable && !slices.ContainsFunc(m.Kept, func(k *logic.Kept) bool { return k.Variable == d.Symbol }) {
			variables = append(variables, d.Symbol)
		}
	}
	return variables
}

// LawsOfModels lists the laws that a finite model must obey for these formulas. It
// need not give values to the terms of history, unless the formulas mention one.
func (m *Module) LawsOfModels(formulas ...*logic.Expr) []logic.Law {
	hidden := func(s *logic.Symbol) bool { return s.History != nil }
	if slices.ContainsFunc(logic.Symbols(formulas...), hidden) {
		return m.Laws
	}
	return slices.DeleteFunc(slices.Clone(m.Laws), func(law logic.Law) bool {
		return slices.ContainsFunc(m.Kept, func(k *logic.Kept) bool { return hidden(k.Variable) && k.Variable.Name == law.Name })
	})
}

// Time returns the value that the state gives to `now`, which is 0 if it gives none.
func (s ModelState) Time() *logic.Expr {
	for _, a := range s.Values {
		if a.Target.Symbol() == logic.Now {
			return a.Value
		}
	}
	return logic.Integer(0)
}

// GivesTime reports whether the model says when it takes its steps.
func (m *FiniteModel) GivesTime() bool {
	return slices.ContainsFunc(m.States, func(s ModelState) bool { return s.Time() != logic.Integer(0) })
}
