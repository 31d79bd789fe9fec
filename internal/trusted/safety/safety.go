// Package safety states, as one formula of Cμ, that some conditions hold in
// every state that a transition system can reach. It is trusted.
package safety

import "github.com/clprove/clprove/logic"

// A Problem is a transition system and what is claimed of it. Its formulas are
// closed, core and free of modalities. The laws of the module hold in every state too.
// A variable of which nothing is said may change freely.
type Problem struct {
	Definitions []Definition
	Start       []*logic.Expr // hold in the first state
	Step        []*logic.Expr // hold in each later state; they may read its step, and old(…)
	Safe        []*logic.Expr // are claimed of every state; they read only that state
}

// A Definition gives a variable one value in each state of a run. It may read
// the present values of the variables that are defined before it.
type Definition struct {
	Symbol      *logic.Symbol
	Params      []*logic.Symbol // witnesses, free in First and Then
	First, Then *logic.Expr     // the value in the first state, and in each later one
}

// Is says that the variable has a value, for all its arguments.
func (d Definition) Is(value *logic.Expr) *logic.Expr {
	return logic.Forall(d.Params, logic.Equal(logic.Ref(d.Symbol, logic.Refs(d.Params)...), value))
}

// Conjuncts returns all that is known of the first state, and of each later one.
func (p *Problem) Conjuncts() (start, step []*logic.Expr) {
	for _, d := range p.Definitions {
		start, step = append(start, d.Is(d.First)), append(step, d.Is(d.Then))
	}
	return append(start, p.Start...), append(step, p.Step...)
}

// Runs returns the formula `start and always next step`, which holds where the runs of the system begin.
func (p *Problem) Runs() *logic.Expr {
	start, step := p.Conjuncts()
	return logic.And(All(start), logic.Always(logic.Next(All(step))))
}

// Formula returns the claim: `start and always next step => always safe`.
func (p *Problem) Formula() *logic.Expr { return logic.Implies(p.Runs(), logic.Always(All(p.Safe))) }

// All conjoins formulas in a balanced tree, so that a proof reaches any of them in a few steps.
func All(formulas []*logic.Expr) *logic.Expr {
	if half := len(formulas) / 2; half > 0 {
		return logic.And(All(formulas[:half]), All(formulas[half:]))
	}
	return logic.And(formulas...)
}
