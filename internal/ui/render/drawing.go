package render

import (
	"fmt"
	"slices"

	"github.com/clprove/clprove/internal/engine/evidence"
	"github.com/clprove/clprove/internal/trusted/concrete"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/trace"
	"github.com/clprove/clprove/syntax"
)

// A drawing has so much of a model or a run. More is not read, and cannot be laid out well.
const (
	maxDrawnStates = 16
	maxDrawnArrows = 40
	maxDrawnLines  = 7 // in one box
)

// A Drawing is a model or a run as boxes and arrows, with its words but without a layout.
type Drawing struct {
	Boxes  []Box // the first is the start
	Arrows []Arrow
	Notes  []string // the constants, and what is left out
}

// A Box is a state.
type Box struct {
	Title string
	Lines []Line
	Bad   bool // it is where things go wrong
	// Present says that a run which is stepped through is here.
	Present bool
}

// A Line is some text with a tone, or with none.
type Line struct {
	Text string
	Tone Tone
}

// A Tone says how welcome some news is. Its value is the class that colours it on a page.
type Tone string

// The tones.
const (
	Good  Tone = "good"
	Bad   Tone = "bad"
	Doubt Tone = "doubt"
	Plain Tone = "plain"
)

// An Arrow is the steps from one box to another.
type Arrow struct {
	From, To  int
	Labels    []string
	Violation bool
	OnRun     bool // the evidence starts by taking it
}

func (b *Box) add(tone Tone, text string) {
	switch {
	case text == "" || len(b.Lines) > maxDrawnLines:
	case len(b.Lines) == maxDrawnLines:
		b.Lines = append(b.Lines, Line{Text: "…"})
	default:
		b.Lines = append(b.Lines, Line{text, tone})
	}
}

func (d *Drawing) note(prefix, text string) {
	if text != "" {
		d.Notes = append(d.Notes, prefix+text)
	}
}

// DrawStory draws the states of a story that are nearest to its start.
func DrawStory(story *evidence.Story) (d Drawing) {
	t, g := newTeller(Style{}, story), story.Graph
	from, into := t.arrange(t.allTransitions())
	into[0] = append([]int32{evidence.Start}, into[0]...)
	states, taken := []int32{0}, 0
	for i := 0; i < len(states); i++ {
		box := Box{Title: t.name(states[i])}
		box.add("", t.values(g.ValuesOf(states[i])))
		for _, finding := range t.findings(into[states[i]]) {
			if finding.Holds {
				box.add(Good, "✓ "+t.subject(finding))
			} else {
				box.add(Bad, "✗ "+t.subject(finding))
			}
		}
		d.Boxes = append(d.Boxes, box)
		first, steps := len(d.Arrows), map[int][]model.Step{}
		for _, number := range from[states[i]] {
			step, to := g.Steps[g.Transitions[number].Step], slices.Index(states, t.target(number))
			violation := step.Violation && story.ReadsOk
			k := slices.IndexFunc(d.Arrows[first:], func(a Arrow) bool { return a.To == to && a.Violation == violation })
			if k < 0 && (len(d.Arrows) == maxDrawnArrows || to < 0 && len(states) == maxDrawnStates) {
				continue
			}
			if to < 0 {
				to, states = len(states), append(states, t.target(number))
			}
			if k < 0 {
				k = len(d.Arrows) - first
				d.Arrows = append(d.Arrows, Arrow{From: i, To: to, Violation: violation})
			}
			taken = taken + 1
			steps[k] = append(steps[k], step)
			d.Arrows[first+k].OnRun = d.Arrows[first+k].OnRun || slices.Contains(story.Run, number)
		}
		for k, along := range steps {
			d.Arrows[first+k].Labels = t.labels(along)
		}
	}
	d.note("With ", t.values(g.Constants))
	d.note("Before the start: ", t.values(t.before()))
	if start := t.step(g.Steps[0]); start != "{}" {
		d.note("The step into the start: ", start)
	}
	if taken < len(g.Transitions) {
		d.note("", fmt.Sprintf("The drawing is cut: it has %d of %s, and %d of %s",
			len(states), Count(g.States, "state"), taken, Count(len(g.Transitions), "step")))
	}
	return d
}

// chain draws a start and so many steps after it. The middle of a long run is left out.
func chain(steps int, draw func(step int, box *Box, into *Arrow)) (d Drawing) {
	hidden := max(steps+1-maxDrawnStates, 0)
	for i := range steps + 1 {
		if i >= maxDrawnStates/2 && i < maxDrawnStates/2+hidden {
			continue
		}
		box, arrow := Box{Title: "start", Bad: i == steps}, Arrow{From: len(d.Boxes) - 1, To: len(d.Boxes)}
		if i > 0 {
			box.Title = fmt.Sprint("step ", i)
		}
		if hidden > 0 && i == maxDrawnStates/2+hidden {
			arrow.Labels = []string{"… " + Count(hidden, "more step") + ", then"}
			d.note("", "The drawing is cut: it leaves out "+Count(hidden, "step"))
		}
		draw(i, &box, &arrow)
		d.Boxes = append(d.Boxes, box)
		if i > 0 {
			d.Arrows = append(d.Arrows, arrow)
		}
	}
	return d
}

// DrawRun draws a run of a contract, with the norms that each step brings.
func DrawRun(run *trace.Run) Drawing {
	steps := slices.Concat([]trace.State{{}, run.Start}, run.Transitions)
	d := chain(len(run.Transitions), func(i int, box *Box, into *Arrow) {
		before, step := steps[i], steps[i+1]
		into.Labels = append(into.Labels, happening(run.Module, step))
		into.Violation = len(step.Violated) > 0
		if step.Name != "" {
			box.Title += ", in " + step.Name
		}
		box.add("", changedValues(run.Module, before.Values, step.Values))
		box.add("", when(run.Module, before, step))
		if into.Violation {
			box.add(Bad, "✗ violates "+joinAnd(clauseNames(step.Violated)))
		}
		for _, n := range step.Begun {
			box.add("", normSentence(run.Module, n))
		}
	})
	d.note("With ", changedValues(run.Module, nil, run.Constants))
	return d
}

// DrawSystemRun draws a run of a system, with what each step changes.
func DrawSystemRun(story *concrete.Story) Drawing {
	d := chain(len(story.Steps), func(i int, box *Box, into *Arrow) {
		lines := story.Given
		if i > 0 {
			scene := story.Steps[i-1]
			lines, into.Labels = scene.Changes, append(into.Labels, syntax.Printable(scene.Event))
			if scene.When() != "" {
				box.Title += ", at " + scene.When()
			}
		}
		for _, line := range lines {
			box.add("", syntax.Printable(line))
		}
	})
	if story.RepeatsFrom > 0 && len(d.Boxes) == len(story.Steps)+1 {
		again := syntax.Printable(story.Steps[story.RepeatsFrom-1].Event)
		d.Arrows = append(d.Arrows, Arrow{From: len(story.Steps), To: story.RepeatsFrom, Labels: []string{again}})
	}
	d.note("At the end: ", syntax.Printable(story.End))
	return d
}
