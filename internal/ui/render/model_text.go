package render

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/engine/evidence"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// Text shows so much of a story. JSON and DOT have all of it.
const (
	maxToldStates   = 24
	maxToldSteps    = 40  // of a run; the middle of a longer one is left out
	maxToldInState  = 12  // successors of one state, or findings in it
	maxToldLabels   = 6   // steps on one line
	maxToldFormula  = 160 // characters
	maxPrintedParts = 400 // of a formula in a finding; a larger one is no help, and may be too large to print
)

// otherAction stands for an action that the goal does not name.
const otherAction = "other"

// A teller puts a story into words.
type teller struct {
	*evidence.Story
	style   Style
	printed map[*logic.Expr]string
	lines   []string
}

func newTeller(style Style, story *evidence.Story) *teller {
	return &teller{Story: story, style: style, printed: map[*logic.Expr]string{}}
}

// Story writes a countermodel or evidence in words, indented by two spaces.
func (s Style) Story(w io.Writer, story *evidence.Story) {
	t := newTeller(s, story)
	if constants := t.values(story.Graph.Constants); constants != "" {
		t.linef("with %s", constants)
	}
	if before := t.values(t.before()); before != "" {
		t.linef("before the start: %s", before)
	}
	if story.Omitted == nil {
		t.wholeModel()
	} else {
		t.run()
	}
	for _, line := range t.lines {
		fmt.Fprintln(w, "  "+line)
	}
}

func (t *teller) linef(format string, args ...any) {
	t.lines = append(t.lines, fmt.Sprintf(format, args...))
}

func (t *teller) print(e *logic.Expr) string {
	if t.printed[e] == "" {
		t.printed[e] = t.Printer.Print(e)
	}
	return t.printed[e]
}

// before returns the values before the start, unless they are just those at the start.
func (t *teller) before() model.Valuation {
	if g := t.Graph; !slices.Equal(g.Before, g.ValuesOf(0)) || t.Omitted == nil {
		return g.Before
	}
	return nil
}

// target returns the state that a transition, or the start, leads to.
func (t *teller) target(transition int32) int32 {
	if transition == evidence.Start {
		return 0
	}
	return t.Graph.Transitions[transition].To
}

func (t *teller) name(state int32) string { return syntax.Printable(t.Graph.Name(state)) }

// values lists what is true, and the values of what is not a fact.
func (t *teller) values(values model.Valuation) string {
	var parts []string
	for _, a := range values {
		switch {
		case a.Target == logic.Ok || a.Value == logic.False:
		case a.Value == logic.True:
			parts = append(parts, t.print(a.Target))
		case logic.As(a.Target, nil) != nil:
			parts = append(parts, t.print(a.Target)+" = "+notation.Show(a.Value, logic.As(a.Target, nil), t.Calendar))
		default:
			parts = append(parts, t.print(a.Target)+" = "+t.print(a.Value))
		}
	}
	return syntax.Printable(strings.Join(parts, ", "))
}

// state returns a state's name and values, as a model block has them.
func (t *teller) state(state int32) string {
	if values := t.values(t.Graph.ValuesOf(state)); values != "" {
		return t.style.Strong(t.name(state)) + " { " + values + " }"
	}
	return t.style.Strong(t.name(state))
}

func (t *teller) step(step model.Step) string {
	var parts []string
	for _, action := range step.Done {
		parts = append(parts, t.print(action))
	}
	if step.Other {
		parts = append(parts, otherAction)
	}
	text := syntax.Printable(strings.Join(parts, " & "))
	if text == "" {
		text = "{}"
	}
	if step.Violation && t.ReadsOk {
		text += " (a violation)"
	}
	return text
}

func (t *teller) stepOf(transition int32) string {
	return t.step(t.Graph.Steps[t.Graph.Transitions[transition].Step])
}

// findings returns what is found after any of the transitions and contradicted after none.
func (t *teller) findings(transitions []int32) (found []evidence.Finding) {
	seen := map[evidence.Finding]bool{}
	for _, transition := range transitions {
		for _, finding := range t.Findings[transition] {
			if (isPrintable(finding.Formula) || finding.Clause != "") && !seen[finding] {
				seen[finding] = true
				found = append(found, finding)
			}
		}
	}
	return slices.DeleteFunc(found, func(f evidence.Finding) bool {
		f.Holds = !f.Holds
		return seen[f]
	})
}

func isPrintable(formula *logic.Expr) bool {
	size, _ := formula.Extent()
	return size <= maxPrintedParts
}

// subject names what a finding is about.
func (t *teller) subject(finding evidence.Finding) string {
	if finding.Clause != "" {
		return "clause " + finding.Clause
	}
	return t.print(finding.Formula)
}

func (t *teller) tellFindings(indent string, transitions ...int32) {
	told := 0
	for _, finding := range t.findings(transitions) {
		text := syntax.Printable(t.subject(finding))
		if len([]rune(text)) > maxToldFormula || told == maxToldInState {
			continue
		}
		told++
		if finding.Holds {
			t.linef("%s%s %s", indent, t.style.Good("holds:"), text)
		} else {
			t.linef("%s%s %s", indent, t.style.Bad("fails:"), text)
		}
	}
}

// arrange groups transitions by the states that they leave and reach.
func (t *teller) arrange(transitions []int32) (from, into map[int32][]int32) {
	from, into = map[int32][]int32{}, map[int32][]int32{}
	for _, number := range transitions {
		transition := t.Graph.Transitions[number]
		from[transition.From] = append(from[transition.From], number)
		into[transition.To] = append(into[transition.To], number)
	}
	return from, into
}

func (t *teller) allTransitions() []int32 {
	all := make([]int32, len(t.Graph.Transitions))
	for i := range all {
		all[i] = int32(i)
	}
	return all
}

func (t *teller) wholeModel() {
	from, into := t.arrange(t.allTransitions())
	into[0] = append([]int32{evidence.Start}, into[0]...)
	for state := range int32(min(t.Graph.States, maxToldStates)) {
		heading := "in " + t.state(state)
		if start := t.step(t.Graph.Steps[0]); state == 0 && start != "{}" {
			heading += ", the start, which " + start + " led to"
		} else if state == 0 {
			heading += ", the start"
		}
		t.linef("%s", heading)
		t.tellFindings("  ", into[state]...)
		t.tellSteps("  ", state, from[state], t.name)
	}
	t.tellMore(t.Graph.States)
}

func (t *teller) tellMore(states int) {
	if states > maxToldStates {
		t.linef("%s", t.style.Faint("… and "+Count(states-maxToldStates, "more state")+"; --json has them all"))
	}
}

// tellSteps says which steps are possible in a state, given those that the story takes there.
func (t *teller) tellSteps(indent string, state int32, taken []int32, destination func(int32) string) {
	var targets []int32
	steps := map[int32][]model.Step{}
	for _, number := range taken {
		transition := t.Graph.Transitions[number]
		if steps[transition.To] == nil {
			targets = append(targets, transition.To)
		}
		steps[transition.To] = append(steps[transition.To], t.Graph.Steps[transition.Step])
	}
	for _, target := range targets[:min(len(targets), maxToldInState)] {
		if labels := t.labels(steps[target]); len(labels) == 1 {
			t.linef("%sstep %s leads to %s", indent, labels[0], destination(target))
		} else {
			t.linef("%ssteps %s lead to %s", indent, strings.Join(labels, ", "), destination(target))
		}
	}
	if len(targets) > maxToldInState {
		t.linef("%s… and steps to %s", indent, Count(len(targets)-maxToldInState, "more state"))
	}
	if len(taken) == 0 && t.Modal {
		t.linef("%s%s", indent, t.possible(state))
	}
}

// labels lists the first few distinct steps.
func (t *teller) labels(steps []model.Step) (labels []string) {
	for _, step := range steps {
		if label := t.step(step); !slices.Contains(labels, label) {
			if len(labels) == maxToldLabels {
				return append(labels, "…")
			}
			labels = append(labels, label)
		}
	}
	return labels
}

// possible lists the steps from a state in the whole model.
func (t *teller) possible(state int32) string {
	var steps []model.Step
	for _, transition := range t.Graph.Transitions {
		if transition.From == state {
			steps = append(steps, t.Graph.Steps[transition.Step])
		}
	}
	steps = append(steps, t.Omitted[state]...)
	if steps == nil {
		return "no step is possible"
	}
	return "possible steps: " + strings.Join(t.labels(steps), ", ")
}

func (t *teller) run() {
	width := len(fmt.Sprint(len(t.Run)))
	indent := strings.Repeat(" ", width+4)
	t.linef("start in %s", t.state(0))
	t.tellFindings(indent, evidence.Start)
	end := int32(0)
	for i, transition := range t.Run {
		end = t.target(transition)
		if hidden := len(t.Run) - maxToldSteps; i >= maxToldSteps/2 && i < maxToldSteps/2+hidden {
			if i == maxToldSteps/2 {
				t.linef("%s", t.style.Faint("… "+Count(hidden, "more step")))
			}
			continue
		}
		t.linef("%*d. step %s leads to %s", width, i+1, t.stepOf(transition), t.state(end))
		t.tellFindings(indent, transition)
	}
	switch {
	case t.Loop == 1:
		t.linef("step %d can repeat for ever", len(t.Run))
	case t.Loop > 1:
		t.linef("steps %d to %d can repeat for ever", len(t.Run)-t.Loop+1, len(t.Run))
	case len(t.Branches) == 0:
		t.tellSteps(indent, end, nil, t.state)
	default:
		t.branches(end, indent)
	}
}

// branches tells the part of the evidence that follows its run.
func (t *teller) branches(first int32, indent string) {
	from, into := t.arrange(t.Branches)
	t.tellSteps(indent, first, from[first], t.state)
	if t.Omitted[first] != nil {
		t.linef("%sother steps: %s", indent, strings.Join(t.labels(t.Omitted[first]), ", "))
	}
	var states []int32
	for _, number := range t.Branches {
		state := t.target(number)
		if into[state][0] == number && state != first && (from[state] != nil || t.findings(into[state]) != nil) {
			states = append(states, state)
		}
	}
	for _, state := range states[:min(len(states), maxToldStates)] {
		t.linef("in %s", t.style.Strong(t.name(state)))
		t.tellFindings("  ", into[state]...)
		t.tellSteps("  ", state, from[state], t.state)
	}
	t.tellMore(len(states))
}
