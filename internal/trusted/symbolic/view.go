// Package symbolic gives systems and procedures their meaning. It compiles them
// to the statements of the logic, and so turns a claim about one into a formula
// for the kernel. It is trusted.
package symbolic

import (
	"github.com/clprove/clprove/internal/trusted/spec"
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
			return v.done(e)
		}
		return logic.Rebuild(e, args)
	})
}

// all applies the view to each of the terms, and keeps nil nil.
func (v View) all(terms []*logic.Expr) (read []*logic.Expr) {
	for _, term := range terms {
		read = append(read, v.apply(term))
	}
	return read
}

// done returns what a condition on the step says of the view's.
func (v View) done(condition *logic.Expr) *logic.Expr {
	wanted, found := condition.Args(), logic.Never
	for i, action := range wanted {
		wanted[i] = action.Map(View{Now: v.Before}.Read)
	}
	for _, o := range v.Step {
		found = logic.Or(found, logic.And(o.When, spec.Matches(condition.Op(), wanted, spec.Acts(o.Action, o.Args))))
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

// Everywhere says that a claim holds of all the arguments that a symbol can take.
func Everywhere(symbol *logic.Symbol, claim func(args []*logic.Expr) *logic.Expr) *logic.Expr {
	variables := logic.Placeholders(symbol.Params)
	return logic.Forall(variables, claim(logic.Refs(variables)))
}
