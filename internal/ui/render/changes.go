package render

import (
	"cmp"
	"fmt"
	"io"

	"github.com/clprove/clprove/internal/engine/analysis"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// Change prints how two versions of a contract differ in meaning, as a whole and clause by clause.
func (s Style) Change(w io.Writer, c analysis.Change) {
	fmt.Fprintf(w, "%s: %s\n", s.Strong("contract "+c.New.Name), s.relation(c.Comparison))
	for _, law := range c.Dropped {
		fmt.Fprintf(w, "  only the old file declares %s\n", lawText(law))
	}
	for _, law := range c.Added {
		fmt.Fprintf(w, "  only the new file declares %s\n", lawText(law))
	}
	for _, note := range c.Changed {
		fmt.Fprintf(w, "  %s\n", syntax.Printable(note))
	}
	s.differences(w, c.Comparison)
	same := 0
	for _, clause := range c.Clauses {
		if clause.Relation() == analysis.Same && clauseEdit(clause) == "" {
			same++
			continue
		}
		fmt.Fprintf(w, "\n%s%s: %s\n", s.Strong("clause "+cmp.Or(clause.New, clause.Old).Name), clauseEdit(clause), s.relation(clause.Comparison))
		if len(c.Clauses)-unchanged(c) > 1 || clause.Relation() != c.Relation() {
			s.differences(w, clause.Comparison)
		}
	}
	if same > 0 && same < len(c.Clauses) {
		fmt.Fprintf(w, "\nThe same: %s.\n", Count(same, "other clause"))
	}
}

func unchanged(c analysis.Change) (count int) {
	for _, clause := range c.Clauses {
		if clause.Relation() == analysis.Same {
			count++
		}
	}
	return count
}

// clauseEdit says what was done to a clause, if that is not plain from its meaning.
func clauseEdit(c analysis.ClauseChange) string {
	switch {
	case c.Old == nil:
		return " (added)"
	case c.New == nil:
		return " (removed)"
	case c.Old.Name != c.New.Name:
		return " (was " + c.Old.Name + ")"
	case c.Old.Formula != c.New.Formula && c.Relation() == analysis.Same:
		return " (reworded)"
	}
	return ""
}

func (s Style) relation(c analysis.Comparison) string {
	switch r := c.Relation(); r {
	case analysis.Same:
		return s.Good("the same")
	case analysis.Undecided:
		return s.Doubt("unknown") + ": " + syntax.Printable(errorText(c.Undecided))
	case analysis.Neither:
		return s.Bad("neither stricter nor laxer")
	default:
		return s.Bad(r.String())
	}
}

func (s Style) differences(w io.Writer, c analysis.Comparison) {
	if c.Stricter != nil {
		fmt.Fprintf(w, "  Stricter: %s\n", differenceText(c.Stricter, "new", "old"))
		s.run(w, "    ", c.Stricter.Run)
	}
	if c.Laxer != nil {
		fmt.Fprintf(w, "  Laxer: %s\n", differenceText(c.Laxer, "old", "new"))
		s.run(w, "    ", c.Laxer.Run)
	}
}

func differenceText(d *analysis.Difference, stricter, laxer string) string {
	when := "after this run"
	if d.Run.Steps() == 0 {
		when = "at the start"
	}
	switch d.Aspect {
	case analysis.Compliance:
		return fmt.Sprintf("this run complies with the %s version, and violates the %s.", laxer, stricter)
	case analysis.Reparation:
		return fmt.Sprintf("after a violation of both, the last step violates only the %s version.", stricter)
	case analysis.Offer:
		return fmt.Sprintf("%s, only the %s version offers all of %s.", when, laxer, syntax.Printable(normText(d.Run.Module, d.Norm)))
	}
	return fmt.Sprintf("%s, only the %s version has the duty %s.", when, stricter, syntax.Printable(normText(d.Run.Module, d.Norm)))
}

type comparisonJSON struct {
	Verdict  string          `json:"verdict"`
	Stricter *differenceJSON `json:"stricter,omitempty"`
	Laxer    *differenceJSON `json:"laxer,omitempty"`
	Reason   string          `json:"reason,omitempty"`
}

type differenceJSON struct {
	Aspect string `json:"aspect"`
	Clause string `json:"clause"`
	Norm   string `json:"norm,omitempty"`
	*runJSON
}

func comparisonOf(c analysis.Comparison) comparisonJSON {
	difference := func(d *analysis.Difference) *differenceJSON {
		if d == nil {
			return nil
		}
		out := &differenceJSON{Aspect: d.Aspect.String(), Clause: d.Clause.Name, runJSON: runOf(d.Run)}
		if d.Norm.Formula != nil {
			out.Norm = normText(d.Run.Module, d.Norm)
		}
		return out
	}
	return comparisonJSON{c.Relation().String(), difference(c.Stricter), difference(c.Laxer), errorText(c.Undecided)}
}

// ChangesJSON writes the difference in text and the changes in meaning as one object.
func ChangesJSON(w io.Writer, text string, changes []analysis.Change) error {
	type clauseJSON struct {
		Old string `json:"old,omitempty"`
		New string `json:"new,omitempty"`
		comparisonJSON
	}
	type changeJSON struct {
		Name string `json:"name"`
		comparisonJSON
		Clauses []clauseJSON `json:"clauses"`
		Dropped []string     `json:"dropped_declarations,omitempty"`
		Added   []string     `json:"added_declarations,omitempty"`
		Changed []string     `json:"changed_declarations,omitempty"`
	}
	laws := func(laws []logic.Law) (texts []string) {
		for _, law := range laws {
			texts = append(texts, lawText(law))
		}
		return texts
	}
	out := struct {
		Text    string       `json:"text"`
		Results []changeJSON `json:"results"`
	}{Text: text}
	for _, c := range changes {
		one := changeJSON{
			c.New.Name, comparisonOf(c.Comparison), []clauseJSON{}, laws(c.Dropped), laws(c.Added),
			c.Changed,
		}
		for _, clause := range c.Clauses {
			none := &spec.Clause{}
			one.Clauses = append(one.Clauses, clauseJSON{
				cmp.Or(clause.Old, none).Name, cmp.Or(clause.New, none).Name, comparisonOf(clause.Comparison),
			})
		}
		out.Results = append(out.Results, one)
	}
	return JSON(w, out)
}
