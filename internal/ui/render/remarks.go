package render

import (
	"fmt"
	"io"

	"github.com/clprove/clprove/internal/engine/analysis"
	"github.com/clprove/clprove/syntax"
)

// Remarks prints the findings of lint, one a line.
func (s Style) Remarks(w io.Writer, remarks []analysis.Remark) {
	for _, r := range remarks {
		grade := s.Doubt("warning:")
		if r.Check.Advisory() {
			grade = s.Faint("note:")
		}
		fmt.Fprintf(w, "%s: %s %s %s\n", syntax.Printable(r.Span.Location()), grade, syntax.Printable(r.Message), s.Faint("["+string(r.Check)+"]"))
	}
}

// RemarksJSON writes the findings of lint, and why there may be more, as one object.
func RemarksJSON(w io.Writer, remarks []analysis.Remark, undecided error) error {
	type remarkJSON struct {
		Check   analysis.Check `json:"check"`
		Place   string         `json:"place"`
		Clause  string         `json:"clause,omitempty"`
		By      []string       `json:"by,omitempty"`
		Message string         `json:"message"`
	}
	out := struct {
		Findings []remarkJSON `json:"findings"`
		Reason   string       `json:"reason,omitempty"`
	}{[]remarkJSON{}, errorText(undecided)}
	for _, r := range remarks {
		one := remarkJSON{r.Check, r.Span.Location(), "", clauseNames(r.By), r.Message}
		if r.Clause != nil {
			one.Clause = r.Clause.Name
		}
		out.Findings = append(out.Findings, one)
	}
	return JSON(w, out)
}
