package model

import (
	"context"
	"errors"

	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
	"github.com/clprove/clprove/syntax"
)

// FromBlock returns the graph of a `model` block. Its states and transitions
// keep their order. It starts as after an empty step that changed nothing.
func FromBlock(ctx context.Context, block *logic.FiniteModel) (*Graph, error) {
	g := &Graph{States: len(block.States), OpenConstants: true}
	b := blockReader{ctx: ctx, Reader: Reader{World: &place{index: &index{graph: g}}}}
	for _, state := range block.States {
		values := make(Valuation, len(state.Values))
		for i, a := range state.Values {
			values[i] = logic.Assignment{Target: b.applied(a.Target, block.Span), Value: b.value(a.Value, block.Span)}
		}
		g.Names, g.Values = append(g.Names, state.Name), append(g.Values, values)
	}
	if g.States > 0 {
		g.Before = g.Values[0]
	}
	var steps StepTable
	steps.Index(Step{})
	for _, t := range block.Transitions {
		step := Step{Violation: t.Violation}
		for _, action := range t.Done {
			step.Done = append(step.Done, b.applied(action, t.Span))
		}
		g.Transitions = append(g.Transitions, Transition{int32(t.From), int32(t.To), steps.Index(step)})
	}
	g.Steps = steps.Steps
	return g, b.err
}

// A blockReader works out the terms in a block. It keeps the first error.
type blockReader struct {
	Reader
	ctx context.Context
	err error
}

func (b *blockReader) value(term *logic.Expr, at syntax.Span) *logic.Expr {
	if IsValue(term) || b.err != nil {
		return term
	}
	if !term.Rigid() {
		b.err = syntax.Errorf(at, "`%v` depends on a var; a model writes its values out", term)
		return term
	}
	v, err := b.Value(b.ctx, term)
	if err != nil {
		b.err = syntax.Errorf(at, "a model needs a definite value for `%v`, but %v", term, err)
		return term
	}
	return v
}

func (b *blockReader) applied(e *logic.Expr, at syntax.Span) *logic.Expr {
	if e.Op() != logic.OpRef {
		return e // a mark
	}
	return e.Map(func(arg *logic.Expr) *logic.Expr { return b.value(arg, at) })
}

// NewBlockChecker is [NewChecker] for a block. What is wrong with the block is a [*syntax.Error].
func NewBlockChecker(ctx context.Context, block *logic.FiniteModel, laws []logic.Law, solver *smt.Session, formulas ...*logic.Expr) (*Checker, error) {
	g, err := FromBlock(ctx, block)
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
