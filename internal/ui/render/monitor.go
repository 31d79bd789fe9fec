package render

import (
	"bufio"
	"fmt"
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/internal/trusted/monitor"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/ui/english"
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
	Dates *calendar.Calendar
	// Live prints text for a violation at once, and again when its reparation
	// is settled. Otherwise each is printed once, with its last status.
	Live bool
	// Qualify names each clause with its contract, in text.
	Qualify bool
	// English also says each norm in words, in text. It may be nil.
	English *english.Reader

	held     []finding
	stuck    int // how many of those were open when the rest last went ahead
	printed  int
	statuses [monitor.Unrepaired + 1]int
	buffer   jsonObject
	voids    int
	doubts   []string
	// The violations of this run that are open, and whether each has been printed as such.
	open   map[*monitor.Violation]bool
	untold untold
}

// A finding is a violation, or else a void act.
type finding struct {
	*monitor.Violation
	void monitor.VoidAct
}

func (f finding) open() bool { return f.Violation != nil && f.Status == monitor.Open }

// Observe has a monitor tell the report what it finds.
func (r *LogReport) Observe(o *monitor.Observer) {
	r.open = map[*monitor.Violation]bool{}
	o.Found, o.Settled = func(v *monitor.Violation) { r.found(finding{Violation: v}) }, r.settled
	o.Void, o.Doubt = func(act monitor.VoidAct) { r.found(finding{void: act}) }, r.doubt
}

// Faults returns how many violations and void acts have been found.
func (r *LogReport) Faults() int { return r.printed + r.voids + len(r.held) }

// Doubts counts the reasons for which the verdict may be wrong.
func (r *LogReport) Doubts() int { return len(r.doubts) }

func (r *LogReport) doubt(message string) {
	if r.doubts = append(r.doubts, message); r.Live && !r.JSON {
		r.printDoubt(message)
	}
}

func (r *LogReport) printDoubt(message string) {
	fmt.Fprintf(r.Out, "%s %s\n", r.Style.Doubt("doubt:"), syntax.Printable(message))
}

// Flush writes what is buffered, and with all also the violations that are held back, each with its present status.
func (r *LogReport) Flush(all bool) error {
	for i := 0; all && i < len(r.held); i++ {
		r.print(r.held[i])
	}
	if all {
		r.held, r.stuck = nil, 0
	}
	return r.Out.Flush()
}

func (r *LogReport) found(f finding) {
	if f.open() {
		r.open[f.Violation] = false
	}
	if r.Live && !r.JSON {
		r.print(f)
		return
	}
	r.held = append(r.held, f)
	r.release()
}

func (r *LogReport) settled(v *monitor.Violation) {
	printed, ours := r.open[v]
	if delete(r.open, v); ours && !printed {
		r.release()
		return
	} else if ours {
		r.statuses[monitor.Open]--
		r.statuses[v.Status]++
	}
	if r.JSON {
		r.untold.Settled = jsonObject(r.untold.Settled).element().violation(v, r.Dates)
		return
	}
	fmt.Fprintf(r.Out, "%s: the violation of %s at %s is %s\n",
		place(v.Settled, r.Dates), r.heading(&v.Norm), briefly(v.At, r.Dates), r.status(v.Status))
}

func (r *LogReport) release() {
	for len(r.held) > 0 && !r.held[0].open() {
		r.print(r.held[0])
		r.held[0], r.held = finding{}, r.held[1:]
	}
	if len(r.held) > maxHeld+2*r.stuck {
		r.held = slices.DeleteFunc(r.held, func(f finding) bool {
			if !f.open() {
				r.print(f)
			}
			return !f.open()
		})
		r.stuck = len(r.held)
	}
}

// Finish prints the rest. The monitor is nil if the run broke off, and cause then says why.
func (r *LogReport) Finish(m *monitor.Monitor, cause error) error {
	if err := r.Flush(true); err != nil {
		return err
	}
	if r.JSON {
		r.finishJSON(m, cause)
	} else if m != nil {
		r.finishText(m)
	}
	return r.Out.Flush()
}

func (r *LogReport) print(f finding) {
	if f.Violation != nil {
		r.violation(f.Violation)
	} else if r.voids++; r.JSON {
		r.voidActJSON(f.void)
	} else {
		fmt.Fprintf(r.Out, "%s: %s is %s, since no norm in force gives it effect\n",
			place(f.void.At, r.Dates), r.Style.Strong(f.void.Action), r.Style.Bad("void"))
	}
}

func (r *LogReport) violation(v *monitor.Violation) {
	r.statuses[v.Status]++
	if r.printed++; v.Status == monitor.Open {
		r.open[v] = true
	}
	if r.JSON {
		r.violationJSON(v)
		return
	}
	fmt.Fprintf(r.Out, "%s: %s %s\n", place(v.At, r.Dates), r.Style.Bad("violation of"), r.heading(&v.Norm))
	detail := func(label, text string) {
		if text != "" {
			fmt.Fprintf(r.Out, "  %s %s\n", r.Style.Faint(fmt.Sprintf("%-10s", label)), text)
		}
	}
	detail("clause", syntax.Printable(v.Clause.Text))
	detail("party", syntax.Printable(strings.Join(v.Parties, ", ")))
	if r.English != nil {
		detail("in words", syntax.Printable(r.English.InForce(v.Text, "")))
	}
	detail("norm", v.Text+limit(&v.Norm, r.Dates, v.At.Timed, 0))
	detail("trigger", trigger(v.Trigger, r.Dates))
	if !v.Missed {
		detail("done", v.At.Done)
	}
	if v.Else == "" {
		return
	}
	outcome := r.status(v.Status)
	if v.Settled != nil {
		outcome += " at " + briefly(v.Settled, r.Dates)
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
		text += separator + b.Name + " = " + b.Value.Shown(b.Sort, r.Dates)
	}
	return text
}

func (r *LogReport) finishText(m *monitor.Monitor) {
	_, timed := m.Now()
	pending := 0
	for n := range m.InForce(network.Obligation) {
		pending++
		if pending == 1 && r.printed+r.voids > 0 {
			fmt.Fprintln(r.Out)
		}
		party := ""
		if n.Parties != nil {
			party = syntax.Printable(strings.Join(n.Parties, ", ")) + ": "
		}
		for _, part := range []string{r.Style.Doubt("pending"), " ", clauseName(&n, r.Qualify), ": ", party, n.Text, limit(&n, r.Dates, timed, m.Steps()), "\n"} {
			r.Out.WriteString(part)
		}
	}
	verdict := r.Style.Good("no violations")
	if r.doubts != nil {
		verdict = r.Style.Doubt("no violations found")
	}
	if r.printed > 0 {
		var parts []string
		for _, s := range []monitor.Status{monitor.Repaired, monitor.Open, monitor.Unrepaired} {
			if r.statuses[s] > 0 {
				parts = append(parts, fmt.Sprint(r.statuses[s], " ", s))
			}
		}
		verdict = r.Style.Bad(Count(r.printed, "violation")) + " (" + strings.Join(parts, ", ") + ")"
	}
	if r.voids > 0 {
		verdict += ", " + r.Style.Bad(Count(r.voids, "void act"))
	}
	verdict += fmt.Sprintf(", %d pending", pending)
	if r.doubts != nil {
		verdict += ", " + r.Style.Doubt(Count(len(r.doubts), "doubt"))
	}
	for i := 0; i < len(r.doubts) && !r.Live; i++ {
		r.printDoubt(r.doubts[i])
	}
	fmt.Fprintf(r.Out, "%s: %s\n", Count(m.Steps(), "step"), verdict)
}

func clauseName(n *monitor.Norm, qualify bool) string {
	if qualify {
		return n.Contract + "." + n.Clause.Name
	}
	return n.Clause.Name
}
