package clprove

import "context"

// evaluate settles a claim about a model, or about two contracts. Such a claim
// has no proof to save, so replay settles it in the same way.
func (t *task) evaluate(context.Context, *worker) outcome {
	return t.unknown("claims with |=, `complies` or `refines` cannot be settled yet")
}
