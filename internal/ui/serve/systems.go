package serve

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/ui/render"
	"github.com/clprove/clprove/internal/ui/report"
	"github.com/clprove/clprove/syntax"
)

type systemsView struct {
	Runs    []link // of the claims that have one
	Claim   string
	Steps   []stepView
	End     string
	Back    string
	Forward string
	Systems []systemView
}

type stepView struct {
	Text, Address string
	Changes       []string
	Shown         bool
}

type systemView struct {
	Name     string
	Machines []machineView
}

type machineView struct {
	Kind, Name string
	Picture    *report.Picture
	Anywhere   []string // the transitions that are taken in every state
}

func (s *Server) systemsPage(f *frame, rev *revision, r *http.Request) {
	view, systems := &systemsView{}, rev.file.Module.Systems
	f.Systems = view
	states := map[string]string{} // by instance
	for _, result := range rev.findings.Results {
		if result.Run == nil || len(result.Run.Steps) == 0 || result.Claim.System == nil || result.Claim.System.System == nil {
			continue
		}
		name := result.Claim.Name
		if view.Runs = append(view.Runs, link{name, address("systems", "claim", name)}); name == r.FormValue("claim") {
			step, _ := strconv.Atoi(r.FormValue("step"))
			states = view.stepThrough(result, min(max(step, 0), len(result.Run.Steps)))
			systems = append(systems[:0:0], result.Claim.System.System)
		}
	}
	for _, system := range systems {
		one := systemView{Name: system.Name}
		for _, m := range system.Decl.Machines {
			if len(m.States)+len(m.Transitions) > 0 {
				one.Machines = append(one.Machines, machineOf(m, cmp.Or(m.Name.Text, system.Name), states, view.Claim != ""))
			}
		}
		view.Systems = append(view.Systems, one)
	}
}

// stepThrough lists the steps of a run, and returns the states of the instances that have moved by one of them.
func (v *systemsView) stepThrough(result clprove.Result, shown int) (states map[string]string) {
	story, at := result.Run, func(step int) string {
		return address("systems", "claim", result.Claim.Name, "step", strconv.Itoa(step))
	}
	v.Claim, v.End, v.Steps = result.Claim.Name, story.End, []stepView{{"the start", at(0), report.FirstValues(result), shown == 0}}
	if story.Failed != "" {
		v.End = "At the end, " + story.Failed + " is false."
	}
	for i, scene := range story.Steps {
		text := scene.Event
		if scene.When() != "" {
			text += ", at " + scene.When()
		}
		if i+1 == story.RepeatsFrom {
			text += ", from where the run repeats"
		}
		v.Steps = append(v.Steps, stepView{text, at(i + 1), scene.Changes, shown == i+1})
	}
	if shown > 0 {
		v.Back = at(shown - 1)
	}
	if shown < len(story.Steps) {
		v.Forward = at(shown + 1)
	}
	states = map[string]string{}
	for _, step := range v.Steps[:shown+1] {
		for _, change := range step.Changes {
			if instance, state, moves := strings.Cut(change, "@"); moves && !strings.Contains(change, " = ") {
				states[instance] = state
			}
		}
	}
	return states
}

// machineOf draws a machine. In a run it marks where its instances are.
func machineOf(m *syntax.Machine, name string, states map[string]string, running bool) machineView {
	view, drawing, numbers := machineView{Kind: cmp.Or(string(m.Keyword), "machine"), Name: name}, render.Drawing{}, map[string]int{}
	if m.Each.Text != "" {
		view.Name += " for each " + m.Each.Text
	}
	for i, state := range m.States {
		box := render.Box{Title: state.Name.Text, Bad: state.Bad}
		if m.Each.Text == "" {
			box.Present = running && cmp.Or(states[name], m.States[0].Name.Text) == box.Title
		}
		for _, instance := range slices.Sorted(maps.Keys(states)) {
			if m.Each.Text != "" && states[instance] == box.Title {
				box.Present, box.Lines = true, append(box.Lines, render.Line{Text: instance})
			}
		}
		numbers[box.Title], drawing.Boxes = i, append(drawing.Boxes, box)
	}
	for _, t := range m.Transitions {
		label := t.Event.String()
		if t.Limit != nil {
			label += " reaches " + t.Limit.String()
		}
		if t.Guard != nil {
			label += " when " + t.Guard.String()
		}
		if t.From == nil {
			view.Anywhere = append(view.Anywhere, label)
		}
		for _, from := range t.From {
			a := render.Arrow{From: numbers[from.Text], To: numbers[cmp.Or(t.To.Text, from.Text)]}
			i := slices.IndexFunc(drawing.Arrows, func(b render.Arrow) bool { return a.From == b.From && a.To == b.To })
			if i < 0 {
				i, drawing.Arrows = len(drawing.Arrows), append(drawing.Arrows, a)
			}
			drawing.Arrows[i].Labels = append(drawing.Arrows[i].Labels, label)
		}
	}
	if len(drawing.Boxes) > maxListed {
		view.Anywhere = []string{fmt.Sprintf("It has %d states, which are too many to draw.", len(drawing.Boxes))}
	} else if drawing.Boxes != nil {
		view.Picture = report.NewPicture("The states of "+name, drawing)
	}
	return view
}
