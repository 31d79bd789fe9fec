package clprove

import "context"

// evaluate settles a claim about a model, or about two contracts. Such a claim
// has no proof to save, so replay settles it in the same way.
func (t *task) evaluate(ctx context.Context, w *worker) outcome {
	if t.claim.Target == nil {
		return t.judgeModel(ctx, w)
	}
	return t.judgeConduct(ctx, w)
}
