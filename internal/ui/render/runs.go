package render

import (
	"fmt"
	"io"
	"math/big"
	"slices"
	"strings"

	"github.com/clprove/clprove/contract/analysis"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/trace"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// maxNamed is how many violated clauses a step of a story names. The JSON has them all.
const maxNamed = 5

// run tells a run as a story: each step, what it changes and violates, and the norms that it brings.
func (s Style) run(w io.Writer, indent string, run *trace.Run) {
	width := len(fmt.Sprint("step ", run.Steps()))
	say := func(label string, lines []string) {
		for _, line := range lines {
			fmt.Fprintf(w, "%s%s  %s\n", indent, s.Faint(fmt.Sprintf("%-*s", width, label)), line)
			label = ""
		}
	}
	var before []logic.Assignment
	for i, step := range slices.Concat([]trace.State{run.Start}, run.Transitions) {
		var parts []string
		if i > 0 {
			parts = append(parts, s.Strong(happening(step)))
		}
		if step.Name != "" {
			parts = append(parts, "in state "+step.Name)
		}
		values := step.Values
		if i == 0 {
			values = slices.Concat(run.Constants, values)
		}
		if changed := changedValues(before, values); changed != "" {
			parts = append(parts, "with "+changed)
		}
		if len(step.Violated) > 0 {
			names := clauseNames(step.Violated)
			if len(names) > maxNamed {
				names = append(names[:maxNamed], fmt.Sprintf("%d more", len(step.Violated)-maxNamed))
			}
			parts = append(parts, s.Bad("violating "+joinAnd(names)))
		}
		var lines []string
		if parts != nil {
			lines = append(lines, strings.Join(parts, ", "))
		}
		for _, n := range step.Begun {
			lines = append(lines, normSentence(n))
		}
		before = step.Values
		if i == 0 {
			say("start", lines)
		} else {
			say(fmt.Sprint("step ", i), lines)
		}
	}
}

func happening(step trace.State) string {
	if done := doneTexts(step); len(done) > 0 {
		return syntax.Printable(strings.Join(done, " & "))
	}
	return "nothing is done"
}

func doneTexts(step trace.State) []string {
	done := []string{}
	for _, action := range step.Done {
		done = append(done, notation.String(action))
	}
	slices.Sort(done)
	if step.Other {
		done = append(done, "other")
	}
	return done
}

// changedValues lists the values that differ from those before.
func changedValues(before, after []logic.Assignment) string {
	var texts []string
	valueIn := func(values []logic.Assignment, target *logic.Expr) string {
		value := model.Default(target.Sort())
		if i := slices.IndexFunc(values, func(a logic.Assignment) bool { return a.Target == target }); i >= 0 {
			value = values[i].Value
		}
		switch {
		case target.Symbol() == logic.Now:
			return "now = " + span(value)
		case value == logic.True:
			return notation.String(target)
		case target.Sort() == logic.Bool:
			return "!" + notation.String(target)
		}
		return fmt.Sprintf("%s = %s", notation.String(target), notation.String(value))
	}
	for _, a := range slices.Concat(after, before) {
		if text := valueIn(after, a.Target); text != valueIn(before, a.Target) && !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return syntax.Printable(strings.Join(texts, ", "))
}

// span writes a number of seconds in days, hours, minutes and seconds.
func span(seconds *logic.Expr) string {
	rest := new(big.Rat).Set(seconds.Number())
	var parts []string
	for _, unit := range []string{"day", "hour", "minute"} {
		length := big.NewRat(syntax.UnitSeconds(unit), 1)
		quotient := new(big.Rat).Quo(rest, length)
		if whole := new(big.Int).Quo(quotient.Num(), quotient.Denom()); whole.Sign() > 0 && whole.IsInt64() {
			parts = append(parts, Count(int(whole.Int64()), unit))
			rest.Sub(rest, length.Mul(length, new(big.Rat).SetInt(whole)))
		}
	}
	if rest.Sign() != 0 || parts == nil {
		parts = append(parts, notation.String(logic.Number(rest))+" s")
	}
	return strings.Join(parts, " ")
}

// normText writes a norm in force with the time that it has left.
func normText(n trace.Norm) string { return notation.String(n.Formula) + normLimit(n) }

func normLimit(n trace.Norm) string {
	switch {
	case n.End != nil && n.Formula.Op() == logic.OpObliged:
		return " by now = " + span(n.End)
	case n.End != nil:
		return " until now = " + span(n.End)
	case n.StepsLeft > 0:
		return " within " + Count(n.StepsLeft, "step")
	}
	return ""
}

// normSentence says what a clause obliges, permits or forbids.
func normSentence(n trace.Norm) string {
	verb := map[logic.Op]string{logic.OpObliged: "obliges", logic.OpPermitted: "permits", logic.OpForbidden: "forbids"}[n.Formula.Op()]
	if verb == "" {
		return syntax.Printable(fmt.Sprintf("%s requires %s", clauseLabel(n.Clause), normText(n)))
	}
	return syntax.Printable(fmt.Sprintf("%s %s %s%s", clauseLabel(n.Clause), verb, notation.String(n.Formula.Arg(0)), normLimit(n)))
}

// clauseLabel names a clause. A formula that stands for a contract has its text for a name.
func clauseLabel(c *spec.Clause) string {
	if !syntax.IsName(c.Name) {
		return "the formula"
	}
	return c.Name
}

func clauseNames(clauses []*spec.Clause) []string {
	names := make([]string, len(clauses))
	for i, c := range clauses {
		names[i] = clauseLabel(c)
	}
	return names
}

func joinAnd(words []string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " and " + words[len(words)-1]
}

// runJSON is a run for programs. Its steps have the form of a log's lines.
type runJSON struct {
	Start stepFacts     `json:"start"`
	Run   []runStepJSON `json:"run"`
}

// stepFacts holds truth values as such, and other values as text, so that numbers stay exact.
type stepFacts map[string]factJSON

type factJSON struct{ value *logic.Expr }

// MarshalJSON writes a truth value as one, and any other value as a string.
func (f factJSON) MarshalJSON() ([]byte, error) {
	var out strings.Builder
	var err error
	switch {
	case f.value.Sort() == logic.Bool:
		err = JSON(&out, f.value == logic.True)
	case f.value.Op() == logic.OpRef:
		err = JSON(&out, f.value.Symbol().Name)
	default:
		err = JSON(&out, f.value.Head().Text)
	}
	return []byte(out.String()), err
}

type runStepJSON struct {
	Done     []string  `json:"done"`
	Facts    stepFacts `json:"facts"`
	State    string    `json:"state,omitempty"`
	Violates []string  `json:"violates,omitempty"`
}

func runOf(run *trace.Run) *runJSON {
	facts := func(values []logic.Assignment) stepFacts {
		all := stepFacts{}
		for _, a := range values {
			all[notation.String(a.Target)] = factJSON{a.Value}
		}
		return all
	}
	out := &runJSON{Start: facts(slices.Concat(run.Constants, run.Start.Values)), Run: []runStepJSON{}}
	for _, step := range run.Transitions {
		out.Run = append(out.Run, runStepJSON{doneTexts(step), facts(step.Values), step.Name, clauseNames(step.Violated)})
	}
	return out
}

// breachJSON is the run that refutes a `complies` or a `refines`.
type breachJSON struct {
	Clause string `json:"clause"`
	*runJSON
}

func breachOf(b *analysis.Breach) *breachJSON {
	return &breachJSON{b.Clause.Name, runOf(b.Run)}
}

func (s Style) breach(w io.Writer, b *analysis.Breach) {
	fmt.Fprintf(w, "by a run of %s that violates %s:\n", Count(b.Run.Steps(), "step"), clauseLabel(b.Clause))
	s.run(w, "  ", b.Run)
}
