package render

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/clprove/clprove/calculus"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// maxGoalsShown bounds the open goals of a script that are printed in full. The first ones are those to work on.
const maxGoalsShown = 5

// Goal writes a heading, and beneath it a goal with one formula a line.
func (s Style) Goal(w io.Writer, in notation.Printer, heading string, g *calculus.Goal) {
	if g.Label != "" {
		heading += ", case " + g.Label
	}
	fmt.Fprintln(w, s.Strong(syntax.Printable(heading)))
	for line := range strings.Lines(g.Print(in)) {
		io.WriteString(w, "  "+syntax.Printable(strings.TrimSuffix(line, "\n"))+"\n")
	}
}

// Goals writes the first few of the open goals.
func (s Style) Goals(w io.Writer, in notation.Printer, open []*calculus.Node, shown int) {
	for i, n := range open[:min(len(open), shown)] {
		s.Goal(w, in, fmt.Sprintf("goal %d of %d", i+1, len(open)), n.Goal())
	}
}

// Gap writes where a script has stopped, and what the search makes of that.
func (s Style) Gap(w io.Writer, in notation.Printer, gap *calculus.Gap) {
	switch {
	case gap.Broken == nil:
		fmt.Fprintf(w, "the script leaves %s open\n", Count(len(gap.Open), "goal"))
		s.Goals(w, in, gap.Open, maxGoalsShown)
	default:
		Lines(w, gap.Broken.Error())
		if gap.Broken.Node != nil {
			s.Goal(w, in, "on the goal", gap.Broken.Node.Goal())
		}
	}
	if d := gap.Drift; d != nil {
		Lines(w, fmt.Sprintf("`%s` (%s) meets another goal than when the proof was saved:",
			firstLine(d.Line.Excerpt()), d.Line.Location()))
		io.WriteString(w, s.Diff("saved", "now", d.Saved, d.Now))
	}
	switch gap.Finding {
	case calculus.ClaimFalse:
		fmt.Fprintln(w, "no script can prove this claim: it is false")
	case calculus.GoalsTrue:
		if len(gap.Open) > 0 {
			fmt.Fprintln(w, "every open goal holds: `auto` would finish the proof")
		} else {
			fmt.Fprintln(w, "the steps before it finish the proof")
		}
	case calculus.NoCountermodel:
		Lines(w, fmt.Sprintf("no countermodel was found: %v", gap.Searched))
	case calculus.GoalFalse:
		which, i := "this goal", slices.Index(gap.Open, gap.False.Node)
		switch {
		case gap.Broken == nil && i < maxGoalsShown:
			which = fmt.Sprintf("goal %d", i+1)
		case gap.Broken == nil || gap.Broken.Node != gap.False.Node:
			s.Goal(w, in, "another open goal", gap.False.Goal())
		}
		s.FalseGoal(w, in, which, gap.False)
	}
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return strings.TrimSpace(line)
}

// FalseGoal writes the countermodel of a goal, and the step after which it had one, if there is such a step.
func (s Style) FalseGoal(w io.Writer, in notation.Printer, which string, n *calculus.FalseGoal) {
	if culprit := n.Culprit; culprit == nil {
		fmt.Fprintf(w, "%s is false, and so is the claim\n", which)
	} else {
		Lines(w, fmt.Sprintf("%s is false; it became so after `%s` (%s)", which, culprit.Step, culprit.Place.Location()))
	}
	var values []string
	for _, symbol := range logic.Symbols(n.Goal().Formula()) {
		if value := n.Instance[symbol]; value != nil {
			values = append(values, symbol.Name+" = "+in.Print(value))
		}
	}
	if values != nil {
		Lines(w, "for "+strings.Join(values, ", "))
	}
	s.Story(w, n.Story)
}

// figure writes a rule as premises over a conclusion.
func (s Style) figure(w io.Writer, r *calculus.Rule) {
	in := notation.For(r.Module.Semantics, r.Claim)
	line := func(context bool, items ...calculus.Item) string {
		onLeft, onRight := sidesText(in, items)
		if context {
			onLeft = append([]string{"Γ"}, onLeft...)
			onRight = append(onRight, "Δ")
		}
		return OutlineStep{Left: onLeft, Right: onRight}.Sequent()
	}
	with := func(more ...calculus.Item) string { return line(true, append(more, r.Assumes...)...) }
	var premises []string
	var found []calculus.Item
	if r.Find.Formula != nil {
		found = []calculus.Item{r.Find}
	}
	conclusion := with(found...)
	switch {
	case r.Claim.Decl.Taclet == nil:
		conclusion = line(false, calculus.Item{Formula: r.Claim.Formula, Right: true})
	case r.Rewrites():
		premises, conclusion = []string{"… " + in.Print(r.Into) + " …"}, "… "+in.Print(r.Find.Formula)+" …"
	}
	for _, branch := range r.Branches {
		var items []calculus.Item
		if branch.Keeps {
			items = append(items, found...)
		}
		premises = append(premises, with(append(items, branch.Items...)...))
	}
	var conditions []string
	if r.Rewrites() && len(r.Assumes) > 0 {
		conditions = append(conditions, "given "+with())
	}
	for _, c := range r.Requires {
		conditions = append(conditions, c.Text)
	}
	inference(w, premises, conclusion, conditions)
}

func inference(w io.Writer, premises []string, conclusion string, conditions []string) {
	above := strings.Join(premises, "     ")
	width := max(len([]rune(above)), len([]rune(conclusion))) + 2
	centred := func(text string) string { return strings.Repeat(" ", (width-len([]rune(text)))/2) + text }
	if above != "" {
		Lines(w, "  "+centred(above))
	}
	Lines(w, strings.TrimRight("  "+strings.Repeat("─", width)+" "+strings.Join(conditions, ", "), " "))
	Lines(w, "  "+centred(conclusion))
}

func sidesText(in notation.Printer, items []calculus.Item) (onLeft, onRight []string) {
	for _, it := range items {
		if it.Right {
			onRight = append(onRight, it.Print(in))
		} else {
			onLeft = append(onLeft, it.Print(in))
		}
	}
	return onLeft, onRight
}
