package render

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/monitor"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/trace"
	"github.com/clprove/clprove/internal/ui/english"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// maxNamed is how many violated clauses a step of a story names. The JSON has them all.
const maxNamed = 5

// run tells a run as a story: each step, what it changes and violates, and the norms that it brings.
func (s Style) run(w io.Writer, indent string, run *trace.Run) {
	width, states, steps := len(fmt.Sprint("step ", run.Steps())), run.States(), 0
	before, reader := trace.State{}, english.Phrased(run.Module)
	for i, state := range states {
		var parts []string
		label := "then"
		switch {
		case i == 0:
			label = "start"
		case !state.Tick:
			steps++
			label = fmt.Sprint("step ", steps)
		}
		// Several ticks at one instant, as when a missed deadline triggers another clause, are one event to the reader.
		if again := state.Tick && before.Tick && state.Time() == before.Time() && state.Closed == before.Closed; i > 0 && !again {
			parts = append(parts, s.Strong(happening(run.Module, state)))
		}
		parts = append(parts, s.circumstances(run, before, state, i == 0)...)
		var lines []string
		if parts != nil {
			lines = append(lines, strings.Join(parts, ", "))
		}
		for _, n := range state.Begun {
			lines = append(lines, normInWords(reader, run.Module, n))
		}
		for _, line := range lines {
			fmt.Fprintf(w, "%s%s  %s\n", indent, s.Faint(fmt.Sprintf("%-*s", width, label)), line)
			label = ""
		}
		before = states[i]
	}
	if run.Repeats > 0 {
		fmt.Fprintf(w, "%s%s\n", indent, s.Faint(repeating(run)))
	}
}

// circumstances says when a transition is, and what it changes and violates.
func (s Style) circumstances(run *trace.Run, before, state trace.State, first bool) (parts []string) {
	if first {
		state.Values = slices.Concat(run.Constants, state.Values)
	}
	if when := when(run.Module, before, state); when != "" {
		parts = append(parts, when)
	}
	if state.Name != "" {
		parts = append(parts, "in state "+state.Name)
	}
	if changed := changedValues(run.Module, before.Values, state.Values); changed != "" {
		parts = append(parts, "with "+changed)
	}
	if names := clauseNames(state.Violated); len(names) > 0 {
		if len(names) > maxNamed {
			names = append(names[:maxNamed], fmt.Sprintf("%d more", len(names)-maxNamed))
		}
		parts = append(parts, s.Bad("violating "+joinAnd(names)))
	}
	return parts
}

// A Told is the start of a run, or a transition, in English.
type Told struct {
	Text  string
	Norms []string // those that come into force
}

// TellRun tells a run with its parties, for those who cannot see its picture or read its formulas.
func TellRun(run *trace.Run, reader *english.Reader) (all []Told) {
	before := trace.State{}
	for i, state := range run.States() {
		var told Told
		parts, lead := Style{}.circumstances(run, before, state, i == 0), ""
		switch {
		case i == 0:
			parts = slices.Insert(parts, 0, "the contract starts")
		case state.Done == nil:
			parts = slices.Insert(parts, 0, happening(run.Module, state))
		default:
			told.Text, lead = reader.Done(strings.Join(notation.Strings(state.Done), " & ")), "that is "
		}
		if sentence := lead + strings.Join(parts, ", "); parts != nil {
			told.Text = strings.TrimSpace(told.Text + " " + strings.ToUpper(sentence[:1]) + sentence[1:] + ".")
		}
		for _, n := range state.Begun {
			told.Norms = append(told.Norms, clauseLabel(n.Clause)+": "+reader.InForce(notation.String(n.Formula), normLimit(run.Module, n)))
		}
		all, before = append(all, told), state
	}
	return all
}

func repeating(run *trace.Run) string {
	if run.Repeats == 1 {
		return fmt.Sprintf("step %d repeats for ever", run.Steps())
	}
	return fmt.Sprintf("steps %d to %d repeat for ever", run.Steps()-run.Repeats+1, run.Steps())
}

// happening says what a step does, or how far a tick goes.
func happening(module *spec.Module, state trace.State) string {
	if now := state.Time(); state.Tick && now != nil {
		switch day, begins := dayAt(module, now); {
		case state.Closed:
			return instant(module, now) + " passes"
		case begins:
			return calendar.FormatDay(day-1) + " ends"
		}
		return "time passes until " + instant(module, now)
	}
	if done := doneTexts(state); len(done) > 0 {
		return syntax.Printable(strings.Join(done, " & "))
	}
	return "nothing is done"
}

// when gives the time of the start, and that of a step if time has passed before it.
func when(module *spec.Module, before, state trace.State) string {
	now := state.Time()
	if now == nil || state.Tick || now == before.Time() {
		return ""
	}
	if day, begins := dayAt(module, now); begins {
		return "on " + calendar.FormatDay(day)
	}
	return "at " + instant(module, now)
}

// dayAt returns the day of an instant, and whether it begins just then.
func dayAt(module *spec.Module, at *logic.Expr) (day int64, begins bool) {
	seconds, whole := at.SmallInt(monitor.FirstSecond, monitor.LastSecond)
	dates := calendar.Of(module.Calendar)
	day = dates.DayOf(int64(seconds))
	return day, whole && dates.Midnight(day) == int64(seconds)
}

func instant(module *spec.Module, at *logic.Expr) string {
	return calendar.Of(module.Calendar).FormatInstant(at.Number())
}

func doneTexts(step trace.State) []string {
	done := append([]string{}, notation.Strings(step.Done)...)
	slices.Sort(done)
	if step.Other {
		done = append(done, "other")
	}
	return done
}

// changedValues lists the values, other than the time, that differ from those before.
func changedValues(module *spec.Module, before, after []logic.Assignment) string {
	var texts []string
	valueIn := func(values []logic.Assignment, target *logic.Expr) string {
		switch value := cmp.Or(trace.State{Values: values}.Value(target), model.Default(target.Sort())); {
		case value == logic.True:
			return notation.String(target)
		case target.Sort() == logic.Bool:
			return "!" + notation.String(target)
		default:
			return notation.String(target) + " = " + notation.Show(value, target.Symbol().As, module.Calendar)
		}
	}
	for _, a := range slices.Concat(after, before) {
		if text := valueIn(after, a.Target); a.Target.Symbol() != logic.Now && text != valueIn(before, a.Target) && !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return syntax.Printable(strings.Join(texts, ", "))
}

// normText writes a norm in force with the end of its period.
func normText(module *spec.Module, n trace.Norm) string {
	return notation.String(n.Formula) + normLimit(module, n)
}

func normLimit(module *spec.Module, n trace.Norm) string {
	duty := n.Formula.Op() == logic.OpObliged
	switch {
	case n.LastDay != nil:
		return map[bool]string{true: " by ", false: " through "}[duty] + notation.Show(n.LastDay, logic.Date, module.Calendar)
	case n.End != nil:
		return map[bool]string{true: " by ", false: " until "}[duty] + instant(module, n.End)
	case n.StepsLeft > 0:
		return " within " + Count(n.StepsLeft, "step")
	}
	return ""
}

// normSentence says what a clause obliges, permits or forbids.
func normSentence(module *spec.Module, n trace.Norm) string {
	verb := map[logic.Op]string{logic.OpObliged: "obliges", logic.OpPermitted: "permits", logic.OpForbidden: "forbids"}[n.Formula.Op()]
	if verb == "" {
		return syntax.Printable(fmt.Sprintf("%s requires %s", clauseLabel(n.Clause), normText(module, n)))
	}
	return syntax.Printable(fmt.Sprintf("%s %s %s%s", clauseLabel(n.Clause), verb, notation.String(n.Formula.Arg(0)), normLimit(module, n)))
}

// normInWords is normSentence, followed by the same in English if there is a reader.
func normInWords(reader *english.Reader, module *spec.Module, n trace.Norm) string {
	if reader == nil {
		return normSentence(module, n)
	}
	return normSentence(module, n) + ": " + syntax.Printable(reader.InForce(notation.String(n.Formula), ""))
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
	Start     map[string]any `json:"start"`
	StartTime string         `json:"start_time,omitempty"`
	Run       []runStepJSON  `json:"run"`
	Until     string         `json:"until,omitempty"`  // time passes after the last step
	Missed    []string       `json:"missed,omitempty"` // and these clauses are violated by it
	Repeats   int            `json:"repeats,omitempty"`
}

type runStepJSON struct {
	Done     []string       `json:"done"`
	Facts    map[string]any `json:"facts"`
	Time     string         `json:"time,omitempty"`
	State    string         `json:"state,omitempty"`
	Missed   []string       `json:"missed,omitempty"` // the clauses whose deadlines passed since the step before
	Violates []string       `json:"violates,omitempty"`
}

// factsOf holds truth values as such, and other values as text, so that numbers stay exact.
func factsOf(module *spec.Module, values []logic.Assignment) map[string]any {
	all := map[string]any{}
	for _, a := range values {
		switch name, as := notation.String(a.Target), a.Target.Symbol().As; {
		case a.Value.Sort() == logic.Bool:
			all[name] = a.Value == logic.True
		case as != nil && a.Target.Symbol() != logic.Now:
			all[name] = notation.Show(a.Value, as, module.Calendar)
		default:
			all[name] = trace.Text(a.Value)
		}
	}
	return all
}

func runOf(run *trace.Run) *runJSON {
	timeOf := func(state trace.State) string {
		if state.Time() == nil {
			return ""
		}
		return string(monitor.Number(state.Time().Number()).AppendTime(nil, calendar.Of(run.Module.Calendar)))
	}
	out := &runJSON{
		Start: factsOf(run.Module, slices.Concat(run.Constants, run.Start.Values)), StartTime: timeOf(run.Start),
		Run: []runStepJSON{}, Repeats: run.Repeats,
	}
	for _, t := range run.Transitions {
		if t.Tick {
			out.Until, out.Missed = timeOf(t), append(out.Missed, clauseNames(t.Violated)...)
			continue
		}
		out.Run = append(out.Run, runStepJSON{doneTexts(t), factsOf(run.Module, t.Values), timeOf(t), t.Name, out.Missed, clauseNames(t.Violated)})
		out.Until, out.Missed = "", nil
	}
	return out
}
