package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/clprove/clprove/contract"
	"github.com/clprove/clprove/internal/trusted/monitor"
	"github.com/clprove/clprove/syntax"
)

// allNorms are the kinds of norm, in the order in which a party's are listed.
var allNorms = []contract.Kind{contract.Obligation, contract.Permission, contract.Prohibition}

func modality(kind contract.Kind) string {
	switch kind {
	case contract.Permission:
		return "may"
	case contract.Prohibition:
		return "must not"
	}
	return "must"
}

// Duties prints the norms in force at the end of a run, by party. The run had so many violations.
func (r *LogReport) Duties(m *monitor.Monitor, violations int) error {
	if r.JSON {
		r.Out.WriteString(`{"duties":[`)
		r.listJSON(m, allNorms, func(o jsonObject, n *monitor.Norm) jsonObject { return o.text("kind", modality(n.Kind)) })
		r.Out.Write(append(jsonObject("]").number("steps", m.Steps()).number("violations", violations), "}\n"...))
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
	r.dutiesHeading(m, violations, len(byParty) == 0)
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

func (r *LogReport) dutiesHeading(m *monitor.Monitor, violations int, empty bool) {
	heading := "At the start"
	if m.Steps() > 0 {
		heading = "After " + Count(m.Steps(), "step")
	}
	if violations > 0 {
		heading += " with " + r.Style.Bad(Count(violations, "violation"))
	}
	if now, timed := m.Now(); timed {
		heading += ", at " + timeText(now)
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
	fmt.Fprintf(r.Out, "  %-9s %s%s\n", modality(n.Kind), n.Text, limit(n, timed, m.Steps()))
	if n.Else != "" {
		fmt.Fprintf(r.Out, "%selse %s\n", indent, n.Else)
	}
	source := "by " + clauseName(n, r.Qualify)
	if n.Trigger.Step > 0 && !n.Trigger.Waited {
		source += fmt.Sprint(" since step ", n.Trigger.Step)
	}
	if n.Clause.Text != "" {
		source += ": " + syntax.Printable(n.Clause.Text)
	}
	fmt.Fprintf(r.Out, "%s%s\n", indent, r.Style.Faint(source))
}
