package logs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/internal/trusted/monitor"
	"github.com/clprove/clprove/logic"
)

// explainedRows is how many rows of each input are explained.
const explainedRows = 10

// explanation says what the present row was read as, and from which of its cells.
func (r *reader) explanation() string {
	var text strings.Builder
	if r.rows == 1 {
		fmt.Fprintf(&text, "%s is read as %s.\n", r.name, r.source)
	}
	fmt.Fprintf(&text, "line %d: %s", r.entry.Line, excerpt(r.source.written()))
	part := func(label string, as use, items ...string) {
		if from := r.keysOf(as); len(items) > 0 {
			fmt.Fprintf(&text, "\n  %-7s %s, from `%s`", label, strings.Join(items, " & "), strings.Join(from, "`, `"))
		}
	}
	if r.entry.Timed {
		part("time", forTime, r.show(r.entry.Time, logic.Time))
	}
	var actions, facts []string
	for _, action := range r.entry.Done {
		actions = append(actions, r.call(action.Name, action.Args))
	}
	part("action", forAction, append(actions, slices.Repeat([]string{"other"}, r.entry.Other)...)...)
	for _, fact := range r.entry.Facts {
		facts = append(facts, r.call(fact.Name, fact.Args)+" = "+r.show(fact.Value, fact.Name.Written()))
	}
	part("value", forFact, facts...)
	if rest := r.keysOf(unused); rest != nil {
		fmt.Fprintf(&text, "\n  unused  `%s`", strings.Join(rest, "`, `"))
	}
	return text.String()
}

func excerpt(row string) string {
	const longest = 200
	if runes := []rune(strings.Join(strings.Fields(row), " ")); len(runes) > longest {
		return string(runes[:longest]) + "…"
	}
	return strings.ReplaceAll(row, "\n", " ")
}

// keysOf names the keys whose cells had a use.
func (r *reader) keysOf(as use) (names []string) {
	for _, c := range r.cells {
		if c.use == as && !slices.Contains(names, c.key.name) {
			names = append(names, c.key.name)
		}
	}
	return names
}

func (r *reader) keyOf(as use) string { return strings.Join(r.keysOf(as), ",") }

func (v *vocabulary) call(name *logic.Symbol, args []monitor.Value) string {
	if len(args) == 0 {
		return name.Name
	}
	shown := make([]string, len(args))
	for i, arg := range args {
		shown[i] = v.show(arg, name.Params[i].Written())
	}
	return name.Name + "(" + strings.Join(shown, ", ") + ")"
}

func (v *vocabulary) show(value monitor.Value, sort *logic.Sort) string {
	dates := calendar.Of(v.texts.module.Calendar)
	switch sort {
	case logic.Date:
		return calendar.FormatDay(value.Rat().Num().Int64())
	case logic.Time:
		return dates.FormatInstant(value.Rat()) + " " + dates.Zone().String()
	}
	return value.Written(sort)
}
