package render

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// Detail says how much to print of a result that holds.
type Detail struct {
	Show  bool // its proof or its model
	Trust bool // all that it rests on
}

// Verdict writes the answer to a lone goal.
func (s Style) Verdict(w io.Writer, r clprove.Result, detail Detail) {
	fmt.Fprintln(w, s.status(r.Status, r.Verdict.String())+remarks(r))
	s.grounds(w, r, detail)
}

// Claim writes one line for a claim of a file, and beneath it whatever needs attention.
func (s Style) Claim(w io.Writer, r clprove.Result, detail Detail) {
	mark := [...]string{clprove.Undecided: "open", clprove.Holds: "ok  ", clprove.Fails: "FAIL"}[r.Status]
	verdict, place := r.Verdict.String(), ""
	if r.Status == clprove.Fails && r.Verdict == clprove.Unknown {
		verdict = "not confirmed"
	}
	if r.Status != clprove.Holds && r.File.Path != "" {
		place = s.Faint(" (" + syntax.Printable(r.Claim.Span.Location()) + ")")
	}
	fmt.Fprintf(w, "%s  %s: %s%s%s\n", s.status(r.Status, mark), syntax.Printable(r.Claim.Name), verdict, remarks(r), place)
	var grounds strings.Builder
	s.grounds(&grounds, r, detail)
	for line := range strings.Lines(grounds.String()) {
		if line != "\n" {
			io.WriteString(w, "      ")
		}
		io.WriteString(w, line)
	}
}

func (s Style) status(status clprove.Status, text string) string {
	switch status {
	case clprove.Holds:
		return s.Good(text)
	case clprove.Fails:
		return s.Bad(text)
	}
	return s.Doubt(text)
}

// remarks are what no reader of the word "proved" should miss.
func remarks(r clprove.Result) (text string) {
	if r.Vacuous != "" {
		text += ", vacuously"
	}
	if r.Theorem != nil {
		if axioms := r.Theorem.Axioms(); len(axioms) == 1 {
			text += ", from the axiom " + axioms[0]
		} else if len(axioms) > 1 {
			text += ", from the axioms " + strings.Join(axioms, ", ")
		}
	}
	return syntax.Printable(text)
}

func (s Style) grounds(w io.Writer, r clprove.Result, detail Detail) {
	if r.Gap != nil {
		s.Gap(w, r.Printer(), r.Gap)
	} else if r.Verdict == clprove.Unknown {
		Lines(w, r.Reason)
	}
	if r.Verdict == clprove.Unknown {
		return
	}
	if r.Instance != nil {
		var values []string
		for _, name := range slices.Sorted(maps.Keys(instanceOf(r))) {
			values = append(values, name+" = "+instanceOf(r)[name])
		}
		fmt.Fprintln(w, syntax.Printable("for "+strings.Join(values, ", ")+": "+instanceText(r)))
	}
	if detail.Show && r.Proof != nil {
		s.Outline(w, NewOutline(r))
		for i, text := range foundInvariants(r) {
			if i == 0 {
				fmt.Fprintln(w, s.Faint("it uses these invariants, which can be pasted into the system:"))
			}
			fmt.Fprintln(w, "  invariant", syntax.Printable(text))
		}
	}
	if detail.Show || r.Status != clprove.Holds {
		s.witness(w, r)
	}
	if detail.Trust {
		fmt.Fprintln(w, syntax.Printable("trusts: "+TrustOf(r).String()))
	}
}

// instanceOf gives each parameter's value by its name.
func instanceOf(r clprove.Result) map[string]string {
	if r.Instance == nil {
		return nil
	}
	values := map[string]string{}
	for param, value := range r.Instance {
		values[param.Name] = r.Printer().Print(value)
	}
	return values
}

func instanceText(r clprove.Result) string {
	instance, err := r.Instance.Apply(r.Claim.Formula)
	if err != nil {
		return err.Error()
	}
	return r.Printer().Print(instance)
}

// Trust is what a verdict rests on.
type Trust struct {
	Checker   string   `json:"checker"`
	Laws      []string `json:"laws,omitempty"`
	Axioms    []string `json:"axioms,omitempty"`
	Granted   []string `json:"granted,omitempty"`
	SideGoals int      `json:"side_goals,omitempty"`
	Z3        string   `json:"z3,omitempty"`
}

// TrustOf returns what the verdict of a result rests on, or nil if it is unknown.
func TrustOf(r clprove.Result) *Trust {
	switch {
	case r.Verdict == clprove.Unknown:
		return nil
	case r.Conflict != nil, r.Breach != nil && r.Steps > 0:
		return &Trust{Checker: "monitor and kernel"}
	case r.Breach != nil:
		return &Trust{Checker: "monitor"}
	case r.Judgement != nil:
		return trustOfJudgement(r.Judgement)
	case r.Run != nil:
		return &Trust{Checker: "interpreter"}
	case r.Theorem == nil:
		return &Trust{Checker: "evaluator"}
	}
	trust := &Trust{Checker: "kernel", Axioms: r.Theorem.Axioms(), Granted: r.Claim.Trusts}
	trust.SideGoals, trust.Z3 = r.Theorem.SideGoals()
	for _, law := range r.File.Module.Laws {
		if r.Theorem.RestsOn(law) {
			trust.Laws = append(trust.Laws, lawName(r.File.Module, law))
		}
	}
	return trust
}

func lawName(module *spec.Module, law logic.Law) string {
	if law.Name != "" {
		return law.Name
	}
	return notation.Print(module.Semantics, law.Formula)
}

func (t *Trust) String() string {
	parts := []string{"the " + t.Checker}
	for _, law := range t.Laws {
		parts = append(parts, "the law "+law)
	}
	for _, axiom := range t.Axioms {
		parts = append(parts, "the axiom "+axiom)
	}
	parts = append(parts, t.Granted...)
	if t.SideGoals > 0 {
		parts = append(parts, fmt.Sprintf("Z3 %s for %s", t.Z3, Count(t.SideGoals, "side goal")))
	}
	return strings.Join(parts, "; ")
}

// Summary returns one line that counts the results.
func (s Style) Summary(results []clprove.Result) string {
	var holding, failing, open, skipped, vacuous, saved int
	count := func(n *int, counts bool) {
		if counts {
			*n++
		}
	}
	for _, r := range results {
		count(&holding, r.Status == clprove.Holds)
		count(&failing, r.Status == clprove.Fails)
		count(&open, r.Status == clprove.Undecided && !r.Skipped)
		count(&skipped, r.Skipped)
		count(&vacuous, r.Vacuous != "")
		count(&saved, r.Saved)
	}
	parts := []string{fmt.Sprintf("%d ok", holding)}
	add := func(n int, what string, paint func(string) string) {
		if n > 0 {
			parts = append(parts, paint(fmt.Sprintf("%d %s", n, what)))
		}
	}
	add(failing, "failed", s.Bad)
	add(open, "undecided", s.Doubt)
	add(skipped, "not tried", s.Doubt)
	add(vacuous, "vacuous", s.Doubt)
	add(saved, "from saved proofs", s.Faint)
	return Count(len(results), "claim") + ": " + strings.Join(parts, ", ")
}
