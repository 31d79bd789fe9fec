package render

import (
	"errors"
	"fmt"
	"io"

	"github.com/clprove/clprove"
)

// witnessJSON is the part of a result that shows a formula false, or satisfiable.
type witnessJSON struct{}

func witnessOf(clprove.Result) witnessJSON { return witnessJSON{} }

// HasWitness reports whether a result comes with a model that can be drawn.
func HasWitness(r clprove.Result) bool { return r.Countermodel != nil }

func (s Style) witness(w io.Writer, r clprove.Result) {
	if HasWitness(r) {
		fmt.Fprintf(w, "in a model of %s\n", Count(len(r.Countermodel.Structure().States), "state"))
	}
}

// WitnessDOT draws the model of a result.
func WitnessDOT(io.Writer, clprove.Result) error { return errors.ErrUnsupported }
