package render

import (
	"fmt"
	"io"

	"github.com/clprove/clprove/contract/analysis"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// Conflicts prints the verdict on a contract, and tells each conflict as a story.
func (s Style) Conflicts(w io.Writer, r analysis.Report) {
	name := s.Strong(r.Contract.Name)
	switch {
	case r.Free():
		fmt.Fprintf(w, "%s: %s (%s)\n", name, s.Good("conflict-free"), Count(len(r.Contract.Clauses), "clause"))
		return
	case r.Conflicts == nil:
		fmt.Fprintf(w, "%s: %s: %s\n", name, s.Doubt("unknown"), syntax.Printable(errorText(r.Undecided)))
		return
	}
	fmt.Fprintf(w, "%s: %s\n", name, s.Bad(Count(len(r.Conflicts), "conflict")))
	for i, c := range r.Conflicts {
		s.conflict(w, i+1, c)
	}
	if r.More {
		fmt.Fprintf(w, "\n%s\n", s.Doubt("There are more conflicts; raise --max to see them."))
	}
	if r.Undecided != nil {
		fmt.Fprintf(w, "\n%s %s\n", s.Doubt("There may be other conflicts:"), syntax.Printable(errorText(r.Undecided)))
	}
}

// ConflictTitle names the clauses of a conflict, and says when it comes about.
func ConflictTitle(c analysis.Conflict) string {
	when := "at the start"
	if n := c.Run.Steps(); n > 0 {
		when = "after " + Count(n, "step")
	}
	return joinAnd(clauseNames(c.Clauses)) + ", " + when
}

func (s Style) conflict(w io.Writer, number int, c analysis.Conflict) {
	fmt.Fprintf(w, "\n%s\n", s.Strong(fmt.Sprintf("%d. %s", number, ConflictTitle(c))))
	for _, clause := range c.Clauses {
		fmt.Fprintf(w, "   %s\n", s.clauseLine(clause))
	}
	fmt.Fprintln(w)
	s.run(w, "   ", c.Run)
	Clash(w, c)
}

// Clash writes what goes wrong at the end of a conflict's run, as a heading with more deeply indented lines.
func Clash(w io.Writer, c analysis.Conflict) {
	fmt.Fprintf(w, "\n   %s\n", [...]string{
		analysis.NoStep:    "Now every step is a violation:",
		analysis.NoOffer:   "Now something that is offered cannot be done without a violation:",
		analysis.NeverMeet: "Now a duty can never be met without a violation:",
	}[c.Kind])
	for _, n := range c.Norms {
		fmt.Fprintf(w, "     %s\n", normSentence(n))
	}
	for _, law := range c.Laws {
		fmt.Fprintf(w, "     the file declares %s\n", lawText(law))
	}
	if c.Run.Steps() == 0 {
		return
	}
	for _, sentence := range []string{
		[...]string{analysis.Yes: "This needs an earlier violation.", analysis.No: "This needs no earlier violation."}[c.NeedsViolation],
		[...]string{analysis.Yes: "It needs two triggers in one step.", analysis.No: "One trigger at a time is enough."}[c.NeedsConcurrency],
	} {
		if sentence != "" {
			fmt.Fprintf(w, "   %s\n", sentence)
		}
	}
}

func (s Style) clauseLine(c *spec.Clause) string {
	line := c.Name
	if c.Text != "" {
		line += ` "` + c.Text + `"`
	}
	return syntax.Printable(line) + " " + s.Faint(syntax.Printable("("+c.Span.Location()+")"))
}

func lawText(law logic.Law) string {
	if law.Kind == logic.Conflict {
		return syntax.Printable("conflict " + law.Name)
	}
	return syntax.Printable("assume " + notation.String(law.Formula))
}

func errorText(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}

type conflictsJSON struct {
	Name      string         `json:"name"`
	Verdict   string         `json:"verdict"`
	Conflicts []conflictJSON `json:"conflicts"`
	More      bool           `json:"more,omitempty"`
	Reason    string         `json:"reason,omitempty"`
}

type conflictJSON struct {
	Clauses []string `json:"clauses"`
	*runJSON
	Kind             string          `json:"kind"`
	Norms            []clashNormJSON `json:"norms"`
	NeedsViolation   *bool           `json:"needs_violation"`
	NeedsConcurrency *bool           `json:"needs_concurrency"`
}

type clashNormJSON struct {
	Clause string `json:"clause"`
	Title  string `json:"title,omitempty"`
	Place  string `json:"place"`
	Norm   string `json:"norm"`
}

// ConflictsJSON writes the reports on some contracts as one object.
func ConflictsJSON(w io.Writer, reports []analysis.Report) error {
	answer := func(a analysis.Answer) *bool {
		if a == analysis.Open {
			return nil
		}
		return new(a == analysis.Yes)
	}
	var results []conflictsJSON
	for _, r := range reports {
		out := conflictsJSON{r.Contract.Name, "unknown", []conflictJSON{}, r.More, errorText(r.Undecided)}
		if r.Free() {
			out.Verdict = "conflict-free"
		}
		for _, c := range r.Conflicts {
			kind := [...]string{analysis.NoStep: "no-step", analysis.NoOffer: "offer", analysis.NeverMeet: "pending"}[c.Kind]
			one := conflictJSON{
				clauseNames(c.Clauses), runOf(c.Run), kind, nil, answer(c.NeedsViolation),
				answer(c.NeedsConcurrency),
			}
			for _, n := range c.Norms {
				one.Norms = append(one.Norms, clashNormJSON{n.Clause.Name, n.Clause.Text, n.Clause.Span.Location(), normText(n)})
			}
			out.Verdict = "conflict"
			out.Conflicts = append(out.Conflicts, one)
		}
		results = append(results, out)
	}
	return JSON(w, map[string][]conflictsJSON{"results": results})
}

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
