package model

import (
	"context"
	"errors"
	"fmt"

	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
	"github.com/clprove/clprove/syntax"
)

// fromBlock returns the graph of a `model` block. Its states and transitions
// keep their order. It starts as after an empty step that changed nothing.
func fromBlock(ctx context.Context, block *spec.FiniteModel) (*Graph, error) {
	var failure error
	ground := func(e *logic.Expr, at syntax.Span) *logic.Expr {
		grounded, err := Ground(ctx, e)
		if err != nil && failure == nil {
			failure = syntax.Errorf(at, "%v", err)
		}
		return grounded
	}
	g := &Graph{States: len(block.States), OpenConstants: true, AllTexts: true}
	for _, state := range block.States {
		values := make(Valuation, len(state.Values))
		for i, a := range state.Values {
			values[i] = logic.Assignment{Target: ground(a.Target, block.Span), Value: ground(a.Value, block.Span)}
		}
		g.Names = append(g.Names, state.Name)
		g.Values = append(g.Values, values)
	}
	if g.States > 0 {
		g.Before = g.Values[0]
	}
	var steps StepTable
	steps.Index(Step{})
	for _, t := range block.Transitions {
		step := Step{Violation: t.Violation}
		for _, action := range t.Done {
			step.Done = append(step.Done, ground(action, t.Span))
		}
		g.Transitions = append(g.Transitions, Transition{int32(t.From), int32(t.To), steps.Index(step)})
	}
	g.Steps = steps.Steps
	return g, failure
}

// Ground returns the value of a term that depends on no model. Of an action or a
// variable it works out the arguments, and it leaves a mark as it is.
func Ground(ctx context.Context, e *logic.Expr) (*logic.Expr, error) {
	var err error
	value := func(term *logic.Expr) *logic.Expr {
		if IsValue(term) || err != nil {
			return term
		}
		if !term.Rigid() {
			err = fmt.Errorf("`%v` depends on a var; a model writes its values out", notation.String(term))
			return term
		}
		r := Reader{World: &place{index: &index{graph: &Graph{OpenConstants: true}}}}
		v, undefined := r.Value(ctx, term)
		if undefined != nil {
			err = fmt.Errorf("a model needs a definite value for `%v`, but %w", notation.String(term), undefined)
			return term
		}
		return v
	}
	switch op := e.Op(); {
	case op == logic.OpMarkO || op == logic.OpMarkF:
	case op == logic.OpRef && (e.Symbol().Kind == logic.ActionName || e.Symbol().Kind == logic.Variable):
		e = e.Map(value)
	default:
		e = value(e)
	}
	return e, err
}

// NewBlockChecker is [NewChecker] for a block. What is wrong with the block is a [*syntax.Error].
func NewBlockChecker(ctx context.Context, block *spec.FiniteModel, laws []logic.Law, solver *smt.Session, formulas ...*logic.Expr) (*Checker, error) {
	g, err := fromBlock(ctx, block)
	if err != nil {
		return nil, err
	}
	c, err := NewChecker(ctx, g, laws, solver, formulas...)
	if _, undefined := errors.AsType[*Undefined](err); err == nil || undefined || ctx.Err() != nil {
		return c, err
	}
	at := block.Span
	if broken, ok := errors.AsType[*BrokenLaw](err); ok && broken.Transition >= 0 {
		at = block.Transitions[broken.Transition].Span
	}
	return nil, syntax.Errorf(at, "in model %s, %v", block.Name, err)
}
