package symbolic

import (
	"slices"

	"github.com/clprove/clprove/contract/internal/reach"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// Follow returns the condition that keeps the steps of a run to the transitions
// of a finite model, and the input that stands for each of those.
func (m *Machine) Follow(finite *spec.FiniteModel) (keep reach.Lit, transitions []reach.Lit, err error) {
	defer catch(&err)
	at, values := make([]reach.Lit, len(finite.States)), make([]*logic.Expr, len(finite.States))
	for i, state := range finite.States {
		at[i], values[i] = m.Latch(i == 0), m.valuesIn(state)
	}
	m.Require(reach.Law{Holds: m.Implies(m.First, m.Now(values[0]))})
	var each []reach.Lit
	written := slices.Clone(values)
	for _, t := range finite.Transitions {
		taken := m.Input()
		m.Feed(at[t.To], taken)
		step := must(logic.Translate(logic.New(logic.OpExactly, t.Done...)))
		written = append(written, step)
		transitions, each = append(transitions, taken), append(each, m.Implies(taken, m.And(at[t.From], m.Then(step), m.Then(values[t.To]))))
	}
	for _, state := range finite.States {
		for _, a := range state.Values {
			written = append(written, must(translated(a.Value)))
		}
	}
	for _, held := range values {
		for leaf := range m.Leaves(m.Now(held)) {
			if m.Kind(leaf) == reach.Before && !reach.Plain(m.Atom(leaf)) {
				m.Hint(leaf)
			}
		}
	}
	m.hintValues(append(written, m.initial...))
	return m.And(m.And(each...), m.Or(transitions...), m.AtMostOne(transitions)), transitions, nil
}

// hintValues lets invariants say that a witness, or a kept variable, has one of the values that some formulas name.
func (m *Machine) hintValues(formulas []*logic.Expr) {
	for i, e := range formulas {
		formulas[i] = m.Simplify(e)
	}
	symbols := slices.Clone(m.made)
	for _, kept := range m.Module.Kept {
		if len(kept.Params) == 0 {
			symbols = append(symbols, kept.Variable)
		}
	}
	for value := range logic.Subexprs(formulas...) {
		for _, w := range symbols {
			if (value.Op() == logic.OpNumber || value.Op() == logic.OpText) && w.Sort.Accepts(value.Sort()) {
				for leaf := range m.Leaves(m.Now(logic.Equal(logic.Ref(w), value))) {
					m.Hint(leaf)
				}
			}
		}
	}
}

// valuesIn says what each variable is in a state of a model, but for those that a contract keeps.
func (m *Machine) valuesIn(state spec.ModelState) *logic.Expr {
	variables := []*logic.Symbol{}
	for _, declared := range m.Module.Symbols {
		if declared.Kind == logic.Variable && !m.kept[declared.Symbol] {
			variables = append(variables, declared.Symbol)
		}
	}
	if slices.ContainsFunc(m.laws, func(l law) bool { return l.core.Mentions(logic.Now) }) {
		variables = append(variables, logic.Now)
	}
	var all []*logic.Expr
	for _, variable := range variables {
		all = append(all, hasValues(variable, state.Values))
	}
	return conjoin(all)
}

// hasValues says that a symbol has the values given for it, and the default for all other arguments.
func hasValues(symbol *logic.Symbol, values []logic.Assignment) *logic.Expr {
	params, args := arguments(symbol)
	target, listed, unlisted := logic.Ref(symbol, args...), logic.True, logic.True
	for _, a := range values {
		if a.Target.Symbol() == symbol {
			listed = logic.And(listed, logic.Equal(a.Target, must(translated(a.Value))))
			unlisted = logic.And(unlisted, logic.Not(logic.AllEqual(args, a.Target.Args())))
		}
	}
	return logic.And(listed, logic.Not(exists(params, logic.And(unlisted, logic.Not(logic.Equal(target, someValue(symbol.Sort)))))))
}

// someValue returns the value that a variable has where none is given.
func someValue(sort *logic.Sort) *logic.Expr { return must(translated(model.Default(sort))) }
