package render

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/internal/trusted/monitor"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/logic"
)

// A jsonObject is the text of a JSON object that is being written. A report can
// list millions of norms, and reflection would cost more than monitoring them.
type jsonObject []byte

func (o jsonObject) key(name string) jsonObject {
	if o[len(o)-1] != '{' {
		o = append(o, ',')
	}
	return append(o.quote(name), ':')
}

func (o jsonObject) quote(text string) jsonObject {
	start, from := len(o), 0
	o = append(o, '"')
	for i := range len(text) {
		switch c := text[i]; {
		case c > '"' && c <= '~' && c != '\\': // most are, so this is asked first
		case c < ' ' || c > '~':
			quoted, _ := json.Marshal(text) // a string always can be
			return append(o[:start], inertJSON(quoted)...)
		case c == '"' || c == '\\':
			o, from = append(append(o, text[from:i]...), '\\'), i
		}
	}
	return append(append(o, text[from:]...), '"')
}

func (o jsonObject) text(name, value string) jsonObject { return o.key(name).quote(value) }

func (o jsonObject) number(name string, value int) jsonObject {
	return strconv.AppendInt(o.key(name), int64(value), 10)
}

func (o jsonObject) time(name string, value monitor.Value, dates *calendar.Calendar) jsonObject {
	return append(value.AppendTime(append(o.key(name), '"'), dates), '"')
}

// value writes a number as one if it has a decimal form, and else as a fraction in quotes.
func (o jsonObject) value(name string, value monitor.Value, sort *logic.Sort, dates *calendar.Calendar) jsonObject {
	if sort == logic.Time {
		return o.time(name, value, dates)
	}
	text := value.Plain(sort)
	if sort.Kind != logic.BuiltIn || sort == logic.Date || strings.Contains(text, "/") {
		return o.text(name, text)
	}
	return append(o.key(name), text...)
}

func (o jsonObject) norm(n *monitor.Norm, dates *calendar.Calendar, timed bool) jsonObject {
	o = o.text("clause", n.Clause.Name).text("contract", n.Contract).key("party")
	if n.Parties == nil {
		o = append(o, "null"...)
	} else {
		o = o.quote(strings.Join(n.Parties, ", "))
	}
	o = append(o.key("bindings"), '{')
	for _, b := range n.Bindings {
		o = o.value(b.Name, b.Value, b.Sort, dates)
	}
	o = append(o, '}').number("triggered_at", n.Trigger.Step).text("norm", n.Text)
	if n.HasDue && !timed && isRelative(n) {
		o = o.value("due_after", n.Due, logic.Real, dates)
	} else if n.HasDue {
		o = o.time("due", n.Due, dates)
		if day := dayBefore(n.Due, dates); n.EndsDay && day != "" {
			o = o.text("last_day", day)
		}
	}
	if n.DueStep > 0 {
		o = o.number("due_step", n.DueStep)
	}
	if n.Suspended {
		o = append(o.key("overridden"), "true"...)
	}
	if n.Paused {
		o = append(o.key("paused"), "true"...)
	}
	if n.Else != "" {
		o = o.text("else", n.Else)
	}
	return o
}

func (o jsonObject) origin(at *monitor.Origin, dates *calendar.Calendar) jsonObject {
	if at.Timed {
		o = o.time("time", at.Time, dates)
	}
	if at.Line > 0 {
		o = o.number("line", at.Line)
	}
	if at.File != "" {
		o = o.text("file", at.File)
	}
	if at.Waited {
		o = append(o.key("after_log"), "true"...)
	}
	return o
}

// doubts lists them, if there are any.
func (o jsonObject) doubts(all []string) jsonObject {
	if all == nil {
		return o
	}
	o = append(o.key("doubts"), '[')
	for _, doubt := range all {
		o = append(o.quote(doubt), ',')
	}
	return append(o[:len(o)-1], ']')
}

// untold holds the elements of the lists that come after all the violations.
type untold struct{ Void, Settled []byte }

// Untold returns what has been found but can be printed only at the end.
func (r *LogReport) Untold() []byte {
	saved, _ := json.Marshal(r.untold) // bytes always can be
	return saved
}

// Restore takes over what an earlier report left untold.
func (r *LogReport) Restore(saved []byte) {
	if r.JSON && json.Unmarshal(saved, &r.untold) == nil {
		r.voids = bytes.Count(r.untold.Void, []byte("\n"))
	}
}

// element begins an object on a line of its own, after the others of an array.
func (o jsonObject) element() jsonObject {
	if len(o) > 0 {
		o = append(o, ',')
	}
	return append(o, "\n{"...)
}

func (r *LogReport) voidActJSON(act monitor.VoidAct) {
	r.untold.Void = append(jsonObject(r.untold.Void).element().number("step", act.At.Step).text("action", act.Action).origin(act.At, r.Dates), '}')
}

func (r *LogReport) violationJSON(v *monitor.Violation) {
	opening := ",\n{"
	if r.printed == 1 {
		opening = "{\"violations\":[\n{"
	}
	r.buffer = append(r.buffer[:0], opening...).violation(v, r.Dates)
	r.Out.Write(r.buffer)
}

// violation ends an object with the keys of a violation.
func (o jsonObject) violation(v *monitor.Violation, dates *calendar.Calendar) jsonObject {
	o = o.number("step", v.At.Step).norm(&v.Norm, dates, v.At.Timed).text("status", v.Status.String()).origin(v.At, dates)
	if v.Trigger.Done != "" {
		o = o.text("trigger", v.Trigger.Done)
	}
	if v.Settled != nil {
		o = o.number("settled_at", v.Settled.Step)
	}
	return append(o, '}')
}

func (r *LogReport) finishJSON(m *monitor.Monitor, cause error) {
	if r.printed == 0 {
		r.Out.WriteString(`{"violations":[`)
	}
	r.Out.WriteString(`],"pending":[`)
	if m != nil {
		r.listJSON(m, []network.Kind{network.Obligation}, func(o jsonObject, _ *monitor.Norm) jsonObject { return o })
	}
	end := append(append(jsonObject(`],"void":[`), r.untold.Void...), ']')
	if r.untold.Settled != nil {
		end = append(append(append(end.key("settled"), '['), r.untold.Settled...), ']')
	}
	end, r.untold = end.doubts(r.doubts), untold{}
	if m != nil {
		end = end.number("steps", m.Steps())
	}
	if cause != nil {
		end = end.text("error", strings.SplitN(cause.Error(), "\n", 2)[0])
	}
	r.Out.Write(append(end, "}\n"...))
}

// listJSON writes the norms in force as the elements of an array.
func (r *LogReport) listJSON(m *monitor.Monitor, kinds []network.Kind, more func(jsonObject, *monitor.Norm) jsonObject) {
	_, timed := m.Now()
	opening := "\n{"
	var n monitor.Norm
	for n = range m.InForce(kinds...) {
		r.buffer = append(more(append(r.buffer[:0], opening...).norm(&n, r.Dates, timed), &n), '}')
		opening = ",\n{"
		r.Out.Write(r.buffer)
	}
}
