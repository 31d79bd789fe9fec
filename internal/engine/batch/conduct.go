package batch

import (
	"context"
	"errors"

	"github.com/clprove/clprove/contract"
	"github.com/clprove/clprove/contract/analysis"
	"github.com/clprove/clprove/internal/trusted/verdict"
)

// judgeConduct settles M complies C, and A refines B.
func (t *task) judgeConduct(ctx context.Context, w *worker) outcome {
	breach, err := t.findBreach(ctx, w)
	if errors.Is(err, errTimeout) {
		return t.unknown(t.outOfTime())
	} else if err != nil {
		return t.unknown(err.Error())
	}
	o := t.unknown("")
	o.Breach = breach
	o.Sealed = verdict.Pending(t.claim, breach == nil)
	return o
}

func (t *task) findBreach(ctx context.Context, w *worker) (*analysis.Breach, error) {
	target, err := contract.Compile(t.unit.Module, t.claim.Target)
	if err != nil {
		return nil, err
	}
	if t.claim.Model != nil {
		return analysis.Complies(ctx, t.claim.Model, target, w.solver)
	}
	refiner, err := contract.Compile(t.unit.Module, t.claim.Refiner)
	if err != nil {
		return nil, err
	}
	return analysis.Refines(ctx, refiner, target, w.solver)
}
