package render

import (
	"bufio"
	"fmt"
	"slices"
	"strings"

	"github.com/clprove/clprove/contract"
	"github.com/clprove/clprove/internal/trusted/monitor"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// maxHeld is how many violations wait behind one whose reparation is open, so
// that they are printed in order. Beyond it they go ahead, and memory stays bounded.
const maxHeld = 100_000

// A LogReport prints what a monitor finds, as it finds it.
type LogReport struct {
	Out   *bufio.Writer
	Style Style
	JSON  bool
	// Live prints text for a violation at once, and again when its reparation
	// is settled. Otherwise each is printed once, with its last status.
	Live bool
	// Qualify names each clause with its contract, in text.
	Qualify bool

	held     []*monitor.Violation
	stuck    int // how many of those were open when the rest last went ahead
	printed  int
	statuses [monitor.Unrepaired + 1]int
	buffer   jsonObject
}

// Violations returns how many have been found.
func (r *LogReport) Violations() int { return r.printed + len(r.held) }

// Found is for [monitor.Observer].
func (r *LogReport) Found(v *monitor.Violation) {
	if r.Live && !r.JSON {
		r.violation(v)
		return
	}
	r.held = append(r.held, v)
	r.release()
}

// Settled is for [monitor.Observer].
func (r *LogReport) Settled(v *monitor.Violation) {
	if !r.Live || r.JSON {
		r.release()
		return
	}
	r.statuses[monitor.Open]--
	r.statuses[v.Status]++
	fmt.Fprintf(r.Out, "%s: the violation of %s at step %d is %s\n",
		place(v.Settled), r.heading(&v.Norm), v.At.Step, r.status(v.Status))
}

func (r *LogReport) release() {
	for len(r.held) > 0 && r.held[0].Status != monitor.Open {
		r.violation(r.held[0])
		r.held[0], r.held = nil, r.held[1:]
	}
	if len(r.held) > maxHeld+2*r.stuck {
		r.held = slices.DeleteFunc(r.held, func(v *monitor.Violation) bool {
			if v.Status != monitor.Open {
				r.violation(v)
			}
			return v.Status != monitor.Open
		})
		r.stuck = len(r.held)
	}
}

// Finish prints the rest. The monitor is nil if the run broke off, and cause then says why.
func (r *LogReport) Finish(m *monitor.Monitor, cause error) error {
	for _, v := range r.held {
		r.violation(v)
	}
	r.held = nil
	if r.JSON {
		r.finishJSON(m, cause)
	} else if m != nil {
		r.finishText(m)
	}
	return r.Out.Flush()
}

func (r *LogReport) violation(v *monitor.Violation) {
	r.statuses[v.Status]++
	r.printed++
	if r.JSON {
		r.violationJSON(v)
		return
	}
	where := place(v.At)
	if v.At.Waited {
		where = "by " + timeText(v.At.Time)
	}
	fmt.Fprintf(r.Out, "%s: %s %s\n", where, r.Style.Bad("violation of"), r.heading(&v.Norm))
	detail := func(label, text string) {
		if text != "" {
			fmt.Fprintf(r.Out, "  %s %s\n", r.Style.Faint(fmt.Sprintf("%-10s", label)), text)
		}
	}
	detail("clause", syntax.Printable(v.Clause.Text))
	detail("party", syntax.Printable(strings.Join(v.Parties, ", ")))
	detail("norm", v.Text+limit(&v.Norm, v.At.Timed, 0))
	detail("trigger", trigger(v.Trigger))
	if !v.HasDue || v.Kind != contract.Obligation {
		detail("done", v.At.Done)
	}
	if v.Else == "" {
		return
	}
	outcome := r.status(v.Status)
	if v.Settled != nil && !v.Settled.Waited {
		outcome += fmt.Sprintf(" at step %d", v.Settled.Step)
	}
	detail("reparation", v.Else+": "+outcome)
}

func (r *LogReport) status(s monitor.Status) string {
	paint := [...]func(string) string{monitor.Open: r.Style.Doubt, monitor.Repaired: r.Style.Good, monitor.Unrepaired: r.Style.Bad}
	return paint[s](s.String())
}

// heading names a clause and the bindings of one of its instances.
func (r *LogReport) heading(n *monitor.Norm) string {
	text := r.Style.Strong(clauseName(n, r.Qualify))
	for i, b := range n.Bindings {
		separator := ", "
		if i == 0 {
			separator = " with "
		}
		text += separator + b.Name + " = " + b.Value.Written(b.Sort)
	}
	return text
}

func (r *LogReport) finishText(m *monitor.Monitor) {
	_, timed := m.Now()
	pending := 0
	for n := range m.InForce(contract.Obligation) {
		pending++
		if pending == 1 && r.printed > 0 {
			fmt.Fprintln(r.Out)
		}
		party := ""
		if n.Parties != nil {
			party = syntax.Printable(strings.Join(n.Parties, ", ")) + ": "
		}
		for _, part := range []string{r.Style.Doubt("pending"), " ", clauseName(&n, r.Qualify), ": ", party, n.Text, limit(&n, timed, m.Steps()), "\n"} {
			r.Out.WriteString(part)
		}
	}
	verdict := r.Style.Good("no violations")
	if r.printed > 0 {
		var parts []string
		for _, s := range []monitor.Status{monitor.Repaired, monitor.Open, monitor.Unrepaired} {
			if r.statuses[s] > 0 {
				parts = append(parts, fmt.Sprint(r.statuses[s], " ", s))
			}
		}
		verdict = r.Style.Bad(Count(r.printed, "violation")) + " (" + strings.Join(parts, ", ") + ")"
	}
	fmt.Fprintf(r.Out, "%s: %s, %d pending\n", Count(m.Steps(), "step"), verdict, pending)
}

func clauseName(n *monitor.Norm, qualify bool) string {
	if qualify {
		return n.Contract + "." + n.Clause.Name
	}
	return n.Clause.Name
}

func timeText(t monitor.Value) string { return string(t.AppendTime(nil)) }

func place(at *monitor.Origin) string {
	text := fmt.Sprint("step ", at.Step)
	if at.Line > 0 && at.Line != at.Step {
		text += fmt.Sprintf(" (line %d)", at.Line)
	}
	if at.Timed {
		text += ", " + timeText(at.Time)
	}
	return text
}

func trigger(at *monitor.Origin) string {
	switch {
	case at.Step == 0:
		return "the start"
	case at.Waited:
		return "a deadline that had passed by " + timeText(at.Time)
	case at.Done == "":
		return place(at)
	}
	return place(at) + ": " + at.Done
}

// limit says until when a norm lasts, after so many steps. In a run without times, no time has passed since the start.
func limit(n *monitor.Norm, timed bool, steps int) string {
	word := ", until "
	if n.Kind == contract.Obligation {
		word = ", due "
	}
	switch {
	case n.Suspended:
		return ", overridden for now"
	case n.HasDue && timed:
		return word + timeText(n.Due)
	case n.HasDue:
		return word + duration(n.Due) + " after the start"
	case n.DueStep == steps+1:
		return ", due in the next step"
	case n.DueStep > 0:
		return ", due within " + Count(n.DueStep-steps, "step")
	}
	return ""
}

// duration writes seconds in the largest unit that divides them.
func duration(seconds monitor.Value) string {
	if r := seconds.Rat(); r.IsInt() && r.Num().IsInt64() {
		for _, unit := range []string{"day", "hour", "minute", "second"} {
			if n, size := r.Num().Int64(), int64(syntax.UnitSeconds(unit)); n%size == 0 {
				return Count(int(n/size), unit)
			}
		}
	}
	return seconds.Plain(logic.Real) + " seconds"
}
