package concrete

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// A Story is a run in the designer's terms.
type Story struct {
	Call      string   `json:"call,omitempty"`      // of a procedure
	Arguments []string `json:"arguments,omitempty"` // of that call, each as name = value
	Given     []string `json:"given,omitempty"`     // the inputs that it read
	Steps     []Scene  `json:"steps,omitempty"`
	Notes     []string `json:"notes,omitempty"` // what the call did
	End       string   `json:"end"`             // what is wrong
	// Failed is the conjunct of a claim `always …` that is false at the end, if one is.
	Failed string `json:"-"`
	Fault  *Fault `json:"fault,omitempty"` // of a body, if that is what is wrong
	Run    *Run   `json:"-"`

	RepeatsFrom int `json:"repeats_from,omitempty"` // the first of the steps that go on for ever, counted from 1
}

// A Scene is one step of a [Story].
type Scene struct {
	Event   string   `json:"event"`
	Time    string   `json:"time,omitempty"` // in seconds, if any has passed
	Date    string   `json:"date,omitempty"` // the same for people, if dates matter
	Changes []string `json:"changes"`
}

// Lines tells what the run was given, and what a call did.
func (s *Story) Lines() (lines []string) {
	if len(s.Given) > 0 {
		lines = append(lines, "given "+strings.Join(s.Given, ", "))
	}
	return append(lines, s.Notes...)
}

// When returns the time of the step for people, or "" if none has passed.
func (s Scene) When() string {
	if s.Date != "" || s.Time == "" {
		return s.Date
	}
	return s.Time + " s"
}

// stopping is the end of a story whose last state makes the claim false.
func (r *replay) stopping(last *World) string {
	if property := r.claim.System.Property; property.Op() == logic.OpAlways {
		for _, part := range slices.Backward(logic.Operands(logic.OpAnd, property.Arg(0))) {
			if core, err := logic.Translate(part); err == nil && core.Present() && !core.Has(logic.Quantifies) && !last.Holds(core) {
				r.story.Failed = notation.String(part)
			}
		}
	}
	if r.claim.System.Offers != nil && !last.Holds((&Path{System: r.System}).possible(logic.True, nil)) {
		return "this makes the claim false: no event is enabled"
	}
	return "this makes the claim false"
}

// repeating says that the last steps of a story go on for ever.
func repeating(first, last int, instant bool) string {
	text := fmt.Sprintf("then steps %d to %d repeat for ever", first, last)
	switch last - first {
	case 0:
		text = fmt.Sprintf("then step %d repeats for ever", last)
	case 1:
		text = fmt.Sprintf("then steps %d and %d repeat for ever", first, last)
	}
	if instant {
		text += " while no time passes"
	}
	return text
}

// Excerpt returns the text at a place on one line, and not too much of it.
func Excerpt(at syntax.Span) string {
	const longest = 110
	var words []string
	for line := range strings.Lines(at.Excerpt()) {
		words = append(words, strings.Fields(strings.TrimLeft(line, " \t@"))...) // the lines of JML may begin with @
	}
	text := []rune(strings.Join(words, " "))
	if len(text) > longest {
		return string(text[:longest]) + "…"
	}
	return string(text)
}

// Written returns a value, or an action with values, as a story has it.
func Written(value *logic.Expr) string {
	switch {
	case value.Op() == logic.OpText && syntax.IsName(value.Head().Text):
		return value.Head().Text
	case value.Op() == logic.OpRef && len(value.Args()) > 0:
		var args []string
		for i, param := range value.Symbol().Params {
			args = append(args, shown(value.Arg(i), param.As, value.Symbol().ShownIn))
		}
		return value.Symbol().Name + "(" + strings.Join(args, ", ") + ")"
	}
	return notation.String(value)
}

// Together returns the actions of one step as a story has them.
func Together(acts []*logic.Expr) string {
	texts := make([]string, len(acts))
	for i, act := range acts {
		texts[i] = Written(act)
	}
	return strings.Join(texts, " & ")
}

// shown is Written for a value that may be a date or a time.
func shown(value *logic.Expr, as *logic.Sort, in *logic.Calendar) string {
	if as != nil {
		return notation.Show(value, as, in)
	}
	return Written(value)
}

func join(values []*logic.Expr) string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = Written(value)
	}
	return strings.Join(texts, ", ")
}

// Subject names a machine, or an instance of it, which may be nil.
func Subject(system *spec.System, m *spec.Machine, instance *logic.Expr) string {
	switch {
	case instance != nil:
		return Written(instance)
	case m.Name == "" && system != nil:
		return system.Name
	}
	return m.Name
}

// name writes a variable of an instance as the designer does, and returns the keys that are left.
func name(v *spec.Var, args []*logic.Expr) (text string, keys []*logic.Expr) {
	switch {
	case v.Owner == nil || v.Owner.Name == "":
		return v.Name, args
	case v.Owner.This == nil:
		return v.Owner.Name + "." + v.Name, args
	}
	return Written(args[0]) + "." + v.Name, args[1:]
}

// Describe says that a symbol, applied to values, has a value: p1@Single, atm.notes = 5, a[2] = 0 or c1 in kept.
func (w *World) Describe(target, value *logic.Expr) string {
	s, v := target.Symbol(), spec.VarOf(target.Symbol())
	if v == nil || !slices.Contains(v.Symbols(), s) {
		return Written(target) + " = " + shown(value, s.As, w.Calendar)
	}
	text, keys := name(v, target.Args())
	switch {
	case v.Owner != nil && v == v.Owner.Control && v.Owner.This != nil:
		return Written(target.Arg(0)) + "@" + Written(value)
	case v.Owner != nil && v == v.Owner.Control:
		return Subject(w.System, v.Owner, nil) + "@" + Written(value)
	case s == v.Size && v.Shape == spec.Set:
		text += ".size"
	case s == v.Size:
		text += ".length"
	case v.Shape == spec.Set && value == logic.True:
		return join(keys) + " in " + text
	case v.Shape == spec.Set:
		return "!(" + join(keys) + " in " + text + ")"
	case v.Keyed():
		text += "[" + join(keys) + "]"
	}
	return text + " = " + shown(value, s.As, w.Calendar)
}

// whole writes all of a variable, as it is now.
func (w *World) whole(v *spec.Var, instance []*logic.Expr) string {
	text, _ := name(v, instance)
	if !v.Keyed() {
		target := logic.Ref(v.Value, instance...)
		return w.Describe(target, w.Value(target, false))
	}
	var items []string
	for _, entry := range w.entries(v, instance) {
		switch key, value := Written(entry.Arg(len(instance))), w.Value(entry, false); {
		case v.Shape == spec.Array:
			items = append(items, Written(value))
		case v.Shape == spec.Map:
			items = append(items, key+": "+Written(value))
		case value == logic.True:
			items = append(items, key)
		}
	}
	if v.Shape == spec.Array {
		return text + " = [" + strings.Join(items, ", ") + "]"
	}
	return text + " = {" + strings.Join(items, ", ") + "}"
}

// sorted returns the targets of a layer in an order that depends on their names alone.
func sorted(l layer) []*logic.Expr {
	targets := slices.DeleteFunc(slices.Collect(maps.Keys(l)), func(e *logic.Expr) bool { return e == thisKey })
	slices.SortFunc(targets, func(a, b *logic.Expr) int {
		return cmp.Or(cmp.Compare(join(a.Args()[:min(1, len(a.Args()))]), join(b.Args()[:min(1, len(b.Args()))])), cmp.Compare(Written(a), Written(b)))
	})
	return targets
}

// scene tells the step that has just been taken.
func (w *World) scene() Scene {
	scene := Scene{Event: "{}", Changes: append([]string{}, w.notes...)}
	w.notes = nil
	if w.step.Done != nil {
		scene.Event = Together(w.step.Done)
	}
	for _, target := range sorted(w.undo) {
		switch value, v := w.values[target], spec.VarOf(target.Symbol()); {
		case value == w.undo[target] && w.first[target] == nil || w.untold(target):
		case target.Symbol() == logic.Now:
			if scene.Time = Written(value); w.began != nil {
				scene.Date = calendar.Of(w.Calendar).FormatInstant(value.Number())
			}
		case v == nil || v.Shape != spec.Timer:
			change := w.Describe(target, value)
			if !slices.ContainsFunc(scene.Changes, func(note string) bool { return strings.Contains(note, " leaves "+change+",") }) {
				scene.Changes = append(scene.Changes, change)
			}
		}
	}
	return scene
}

// given tells the inputs that have been read, with the values that they had in the first world.
func (w *World) given(first *World) (given []string) {
	for _, target := range w.read {
		text := ""
		switch s, v := target.Symbol(), spec.VarOf(target.Symbol()); {
		case s == logic.Now || v != nil && !v.Shared() || w.untold(target):
			continue
		case v != nil && v.Shape == spec.Array:
			text = first.whole(v, target.Args()[:len(v.Own())])
		default:
			text = first.Describe(target, first.Value(target, false))
		}
		if !slices.Contains(given, text) {
			given = append(given, text)
		}
	}
	return given
}
