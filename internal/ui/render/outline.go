package render

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/sequent"
	"github.com/clprove/clprove/syntax"
)

// An Outline is a proof as people read it: in the notation of its goal, and
// with each stretch of propositional reasoning as one step.
type Outline struct {
	Abbreviations []Abbreviation `json:"abbreviations,omitempty"`
	Steps         []OutlineStep  `json:"steps"`
}

// An Abbreviation names a long formula. It may use the ones before it.
type Abbreviation struct {
	Name    string `json:"name"`
	Formula string `json:"formula"`
}

// An OutlineStep is a sequent with the reason for it.
type OutlineStep struct {
	Left  []string `json:"left"`
	Right []string `json:"right"`
	Rule  string   `json:"rule"`
	From  []int    `json:"from"` // steps, counted from 1; a later one is an induction hypothesis
}

// NewOutline outlines a checked proof of a goal of the module.
func NewOutline(r clprove.Result) Outline {
	goal, proof := r.Goal(), r.Proof
	shown := shownSteps(proof)
	numbers, count := make([]int, len(proof)), 0
	for i := range proof {
		if shown[i] {
			count++
			numbers[i] = count
		}
	}
	var outline Outline
	formatter := newFormatter(r.File.Module, r.Printer(), goal)
	visited := make([]int, len(proof)) // the number of the step that last came by
	for i, step := range proof {
		if !shown[i] {
			continue
		}
		line := OutlineStep{Rule: step.Rule.String(), From: []int{}}
		if propositional(step.Rule) {
			line.Rule, step.Sequent = "propositional", formatter.tidy(step.Sequent)
		}
		if i == len(proof)-1 {
			line.Left, line.Right = []string{}, []string{formatter.print(goal)}
		} else {
			line.Left, line.Right = formatter.sequent(step.Sequent)
		}
		for pending := slices.Clone(step.Premises); len(pending) > 0; {
			p := pending[len(pending)-1]
			pending = pending[:len(pending)-1]
			switch {
			case visited[p] == numbers[i]:
			case shown[p]:
				line.From = append(line.From, numbers[p])
			default:
				pending = append(pending, proof[p].Premises...)
			}
			visited[p] = numbers[i]
		}
		slices.Sort(line.From)
		outline.Steps = append(outline.Steps, line)
	}
	outline.Abbreviations = formatter.abbreviations
	return outline
}

func propositional(rule sequent.Rule) bool {
	switch rule {
	case sequent.Truth, sequent.AndLeft, sequent.AndRight, sequent.Propagate, sequent.Unfocus:
		return true
	}
	return false
}

// shownSteps marks the goal, each step that it needs and that is not propositional, and the premises of those.
func shownSteps(proof sequent.Proof) []bool {
	needed, shown := make([]bool, len(proof)), make([]bool, len(proof))
	shown[len(proof)-1] = true
	for pending := []int{len(proof) - 1}; len(pending) > 0; {
		i := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if needed[i] {
			continue
		}
		needed[i] = true
		pending = append(pending, proof[i].Premises...)
		if !propositional(proof[i].Rule) {
			shown[i] = true
			for _, p := range proof[i].Premises {
				shown[p] = true
			}
		}
	}
	return shown
}

// Sequent returns the step's sequent on one line.
func (s OutlineStep) Sequent() string {
	return strings.TrimSpace(strings.Join(s.Left, ", ") + " |- " + strings.Join(s.Right, ", "))
}

// reasonColumn is where the reasons stand, unless a sequent reaches past it.
const reasonColumn = 64

// Outline writes the numbered sequents of a proof.
func (s Style) Outline(w io.Writer, outline Outline) {
	for _, a := range outline.Abbreviations {
		fmt.Fprintf(w, "let %s := %s\n", a.Name, syntax.Printable(a.Formula))
	}
	width, focus := 0, false
	for _, step := range outline.Steps {
		if n := len([]rune(step.Sequent())); n <= reasonColumn {
			width = max(width, n)
		}
		focus = focus || strings.Contains(step.Sequent(), focusOpen)
	}
	digits := len(strconv.Itoa(len(outline.Steps)))
	for i, step := range outline.Steps {
		reason := step.Rule
		for _, from := range step.From {
			reason += " " + strconv.Itoa(from)
			if from > i {
				reason += " (induction hypothesis)"
			}
		}
		fmt.Fprintf(w, "%*d. %-*s   %s\n", digits, i+1, width, syntax.Printable(step.Sequent()), s.Faint("by "+reason))
	}
	if focus {
		fmt.Fprintln(w, s.Faint(focusOpen+"A"+focusClose+" is A with a bound on how long it may put off what it promises; each modal step lowers the bound."))
	}
}
