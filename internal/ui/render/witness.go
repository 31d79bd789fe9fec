package render

import (
	"fmt"
	"io"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/trusted/concrete"
	"github.com/clprove/clprove/internal/trusted/spec"
)

// witnessJSON is the part of a result that shows a formula false, or satisfiable.
type witnessJSON struct {
	Countermodel *Model          `json:"countermodel,omitempty"`
	Model        *Model          `json:"model,omitempty"`
	Breach       *breachJSON     `json:"breach,omitempty"`
	Conflict     *conflictJSON   `json:"conflict,omitempty"`
	Run          *concrete.Story `json:"run,omitempty"`
	judgementJSON
}

func witnessOf(r clprove.Result) witnessJSON {
	switch {
	case r.Run != nil:
		return witnessJSON{Run: r.Run}
	case r.Breach != nil:
		return witnessJSON{Breach: breachOf(r.Breach)}
	case r.Conflict != nil:
		return witnessJSON{Conflict: new(conflictOf(*r.Conflict))}
	case r.Judgement != nil:
		return witnessJSON{judgementJSON: judgementOf(r.Judgement)}
	case r.Claim.Kind == spec.Satisfy:
		return witnessJSON{Model: modelJSON(r.Story())}
	}
	return witnessJSON{Countermodel: modelJSON(r.Story())}
}

// HasWitness reports whether a result comes with a model that can be drawn.
func HasWitness(r clprove.Result) bool {
	return r.Countermodel != nil || r.Judgement != nil && r.Judgement.Story != nil
}

func (s Style) witness(w io.Writer, r clprove.Result) {
	switch {
	case r.Run != nil:
		s.systemRun(w, r.Run)
	case r.Breach != nil:
		s.breach(w, r.Breach)
	case r.Conflict != nil:
		fmt.Fprintf(w, "by a conflict of %s:\n", ConflictTitle(*r.Conflict))
		s.run(w, "   ", r.Conflict.Run)
		Clash(w, *r.Conflict)
	case r.Judgement != nil:
		s.Evidence(w, r.Judgement)
	case r.Countermodel != nil && !instanceSaysAll(r):
		fmt.Fprintf(w, "in a model of %s:\n", Count(len(r.Countermodel.Structure().States), "state"))
		s.Story(w, r.Story())
	}
}

// instanceSaysAll reports whether the values of a claim's parameters make it false in any model.
func instanceSaysAll(r clprove.Result) bool {
	goal := r.Countermodel.Goal()
	return r.Instance != nil && goal.Rigid() && len(r.Countermodel.Structure().Constants) == 0
}

// WitnessDOT draws the model of a result.
func WitnessDOT(w io.Writer, r clprove.Result) error { return DOT(w, r.Story()) }
