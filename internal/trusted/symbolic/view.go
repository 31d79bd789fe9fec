// Package symbolic gives systems and procedures their meaning. It compiles them
// to the statements of the logic, and so turns a claim about one into a formula
// for the kernel. It is trusted.
package symbolic

import (
	"slices"

	"github.com/clprove/clprove/logic"
)

// An Occurrence is an event that is the whole step if When holds.
type Occurrence struct {
	When   *logic.Expr
	Action *logic.Symbol // nil for the empty step
	Args   []*logic.Expr
}

// A View is a state, the one before it, and the step between them.
type View struct {
	Now, Before logic.Store
	Step        []Occurrence
}

// Read applies the view to a term, or to a formula without modalities. The result is core.
func (v View) Read(e *logic.Expr) *logic.Expr { return v.apply(Core(e)) }

// apply keeps the operators that were written, but for those about the step.
func (v View) apply(e *logic.Expr) *logic.Expr {
	return logic.Replace(e, func(e *logic.Expr, args []*logic.Expr) *logic.Expr {
		switch e.Op() {
		case logic.OpRef:
			return v.Now.At(e.Symbol(), args...)
		case logic.OpOld:
			return v.Before.At(e.Symbol(), args...)
		case logic.OpOk:
			return logic.True
		case logic.OpContains, logic.OpExactly:
			return v.done(args)
		}
		return logic.Rebuild(e, args)
	})
}

// done says that the step is this multiset. No step of a system holds more than one action.
func (v View) done(multiset []*logic.Expr) *logic.Expr {
	found := logic.Never
	for _, o := range v.Step {
		switch {
		case len(multiset) == 0 && o.Action == nil:
			found = logic.Or(found, o.When)
		case len(multiset) == 1 && o.Action == multiset[0].Symbol():
			wanted := multiset[0].Map(View{Now: v.Before}.Read)
			found = logic.Or(found, logic.And(o.When, logic.AllEqual(wanted.Args(), o.Args)))
		}
	}
	return found
}

// Core translates what is known to have a translation.
func Core(e *logic.Expr) *logic.Expr {
	core, err := logic.Translate(e)
	if err != nil {
		panic(err)
	}
	return core
}

// AtMost says that a <= b.
func AtMost(a, b *logic.Expr) *logic.Expr { return logic.Not(logic.New(logic.OpLess, b, a)) }

// Forall binds those of the symbols that the formula holds. A nil symbol is skipped.
func Forall(symbols []*logic.Symbol, formula *logic.Expr) *logic.Expr {
	occurring := logic.Symbols(formula)
	for _, s := range slices.Backward(symbols) {
		if slices.Contains(occurring, s) {
			formula = logic.Bind(logic.OpForall, s, formula)
		}
	}
	return formula
}

// Exists is the dual of [Forall].
func Exists(symbols []*logic.Symbol, formula *logic.Expr) *logic.Expr {
	return logic.Not(Forall(symbols, logic.Not(formula)))
}

// Everywhere says that a claim holds of all the arguments that a symbol can take.
func Everywhere(symbol *logic.Symbol, claim func(args []*logic.Expr) *logic.Expr) *logic.Expr {
	variables := logic.Placeholders(symbol.Params)
	return Forall(variables, claim(logic.Refs(variables)))
}
