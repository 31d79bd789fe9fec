package render

import (
	"fmt"
	"io"

	"github.com/clprove/clprove/internal/trusted/trace"
	"github.com/clprove/clprove/syntax"
)

// breachJSON is the run that refutes a `complies` or a `refines`.
type breachJSON struct {
	Clause string `json:"clause,omitempty"`
	Open   string `json:"open,omitempty"` // the duty that is never met
	*runJSON
}

func breachOf(b *trace.Breach) *breachJSON {
	out := &breachJSON{runJSON: runOf(b.Run)}
	if b.Clause != nil {
		out.Clause = b.Clause.Name
	}
	if b.Open != nil {
		out.Open = normText(b.Run.Module, *b.Open)
	}
	return out
}

// Failing says how a run fails to comply, in words that can follow "a run that".
func Failing(b *trace.Breach) string {
	switch {
	case b.Shows != "":
		return b.Shows
	case b.Clause == nil:
		return "uses a power that no clause gives"
	case b.Open == nil:
		return "violates " + clauseLabel(b.Clause)
	}
	return "never meets " + clauseLabel(b.Clause)
}

func (s Style) breach(w io.Writer, b *trace.Breach) {
	fmt.Fprintf(w, "by a run of %s that %s:\n", Count(b.Run.Steps(), "step"), Failing(b))
	s.run(w, "  ", b.Run)
	if b.Open != nil && b.Run.Repeats == 0 {
		fmt.Fprintf(w, "  then no step is possible, while %s is open\n", syntax.Printable(normText(b.Run.Module, *b.Open)))
	}
}
