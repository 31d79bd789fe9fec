package render

import (
	"fmt"
	"io"

	"github.com/clprove/clprove/internal/engine/analysis"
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
	if len(c.Run.Transitions) > 0 {
		when = "by time alone"
	}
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
	heading := [...]string{
		analysis.NoStep:   "Now every step is a violation:",
		analysis.NoOffer:  "Now something that is offered cannot be done without a violation:",
		analysis.NeverMet: "Now a duty can never be met without a violation:",
	}[c.Kind]
	if c.Kind == analysis.NeverMet && c.Movable {
		heading = "Now a duty cannot be met without a violation, unless a pause or an override moves its deadline:"
	}
	fmt.Fprintf(w, "\n   %s\n", heading)
	for _, n := range c.Norms {
		fmt.Fprintf(w, "     %s\n", normSentence(c.Run.Module, n))
	}
	for _, law := range c.Laws {
		fmt.Fprintf(w, "     the file declares %s\n", lawText(law))
	}
	if len(c.Run.Transitions) == 0 {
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
	Invariant []string       `json:"invariant,omitempty"`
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

func conflictOf(c analysis.Conflict) conflictJSON {
	answer := func(a analysis.Answer) *bool {
		if a == analysis.Open {
			return nil
		}
		return new(a == analysis.Yes)
	}
	kind := [...]string{analysis.NoStep: "no-step", analysis.NoOffer: "offer", analysis.NeverMet: "pending"}[c.Kind]
	out := conflictJSON{clauseNames(c.Clauses), runOf(c.Run), kind, nil, answer(c.NeedsViolation), answer(c.NeedsConcurrency)}
	for _, n := range c.Norms {
		out.Norms = append(out.Norms, clashNormJSON{n.Clause.Name, n.Clause.Text, n.Clause.Span.Location(), normText(c.Run.Module, n)})
	}
	return out
}

// ConflictsJSON writes the reports on some contracts as one object, with their invariants if those are wanted.
func ConflictsJSON(w io.Writer, reports []analysis.Report, invariants bool) error {
	var results []conflictsJSON
	for _, r := range reports {
		out := conflictsJSON{r.Contract.Name, "unknown", []conflictJSON{}, r.More, errorText(r.Undecided), nil}
		if r.Free() {
			out.Verdict = "conflict-free"
		}
		if r.Free() && invariants {
			out.Invariant = invariantTexts(r)
		}
		for _, c := range r.Conflicts {
			out.Verdict = "conflict"
			out.Conflicts = append(out.Conflicts, conflictOf(c))
		}
		results = append(results, out)
	}
	return JSON(w, map[string][]conflictsJSON{"results": results})
}
