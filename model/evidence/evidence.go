// Package evidence names the types that callers need for the method Check of a clprove.Model.
package evidence

import "github.com/clprove/clprove/internal/engine/evidence"

type (
	// Limits are the most states that evidence may have, for each verdict. With 0 none is looked for.
	Limits = evidence.Limits
	// A Judgement is the evaluator's verdict on a claim about a model, with the evidence for it.
	Judgement = evidence.Judgement
)
