package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/clprove/clprove/internal/trusted/monitor"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/syntax"
)

// allNorms are the kinds of norm, in the order in which a party's are listed.
var allNorms = []network.Kind{network.Obligation, network.Permission, network.Prohibition}

func modality(kind network.Kind) string {
	switch kind {
	case network.Permission:
		return "may"
	case network.Prohibition:
		return "must not"
	}
	return "must"
}

// Count has a monitor tell the report how much it finds, which is all that [LogReport.Duties] says of that.
func (r *LogReport) Count(o *monitor.Observer) {
	o.Found, o.Void, o.Doubt = func(*monitor.Violation) { r.printed++ }, func(monitor.VoidAct) { r.voids++ }, r.doubt
}

// Duties prints the norms in force at the end of a run, by party.
func (r *LogReport) Duties(m *monitor.Monitor) error {
	if r.JSON {
		r.Out.WriteString(`{"duties":[`)
		r.listJSON(m, allNorms, func(o jsonObject, n *monitor.Norm) jsonObject { return o.text("kind", modality(n.Kind)) })
		end := jsonObject("]").number("steps", m.Steps()).number("violations", r.printed).number("void_acts", r.voids)
		r.Out.Write(append(end.doubts(r.doubts), "}\n"...))
		return r.Out.Flush()
	}
	const nobody = "" // no party has this name
	byParty := map[string][]*monitor.Norm{}
	for n := range m.InForce(allNorms...) {
		if n.Parties == nil {
			byParty[nobody] = append(byParty[nobody], &n)
		}
		for _, party := range n.Parties {
			byParty[party] = append(byParty[party], &n)
		}
	}
	for _, doubt := range r.doubts {
		r.printDoubt(doubt)
	}
	r.dutiesHeading(m, len(byParty) == 0)
	parties := slices.Sorted(maps.Keys(byParty))
	if byParty[nobody] != nil {
		parties = append(parties[1:], nobody)
	}
	for _, party := range parties {
		fmt.Fprintf(r.Out, "\n%s\n", r.Style.Strong(cmp.Or(syntax.Printable(party), "(no party is named)")))
		norms := byParty[party]
		slices.SortStableFunc(norms, func(a, b *monitor.Norm) int {
			return slices.Index(allNorms, a.Kind) - slices.Index(allNorms, b.Kind)
		})
		for _, n := range norms {
			r.duty(m, n)
		}
	}
	return r.Out.Flush()
}

func (r *LogReport) dutiesHeading(m *monitor.Monitor, empty bool) {
	heading := "At the start"
	if m.Steps() > 0 {
		heading = "After " + Count(m.Steps(), "step")
	}
	word := " with "
	if r.printed > 0 {
		heading, word = heading+word+r.Style.Bad(Count(r.printed, "violation")), " and "
	}
	if r.voids > 0 {
		heading += word + r.Style.Bad(Count(r.voids, "void act"))
	}
	if now, timed := m.Now(); timed {
		heading += ", at " + instantText(now, r.Dates)
	}
	heading += ":"
	if empty {
		heading += " no norm is in force."
	}
	fmt.Fprintln(r.Out, heading)
}

func (r *LogReport) duty(m *monitor.Monitor, n *monitor.Norm) {
	const indent = "            "
	_, timed := m.Now()
	fmt.Fprintf(r.Out, "  %-9s %s%s\n", modality(n.Kind), n.Text, limit(n, r.Dates, timed, m.Steps()))
	if r.English != nil {
		fmt.Fprintf(r.Out, "%s%s\n", indent, syntax.Printable(r.English.InForce(n.Text, "")))
	}
	if n.Else != "" {
		fmt.Fprintf(r.Out, "%selse %s\n", indent, n.Else)
	}
	source := "by " + clauseName(n, r.Qualify)
	if n.Trigger.Tick {
		source += " since " + trigger(n.Trigger, r.Dates)
	} else if n.Trigger.Step > 0 {
		source += " since " + briefly(n.Trigger, r.Dates)
	}
	if n.Clause.Text != "" {
		source += ": " + syntax.Printable(n.Clause.Text)
	}
	fmt.Fprintf(r.Out, "%s%s\n", indent, r.Style.Faint(source))
}
