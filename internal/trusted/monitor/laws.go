package monitor

import (
	"fmt"
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// A law is a `conflict`, an `assume` or what a clause presumes, that the log has kept to so far.
type law struct {
	logic.Law
	holds  test
	clause *network.Clause // that presumes it, or nil
}

func lawsOf(module *spec.Module, networks []*network.Network, c *compiler) (laws []law) {
	for _, n := range networks {
		for _, clause := range n.Clauses {
			for _, e := range clause.Presumes {
				_ = attempt(func() {
					laws = append(laws, law{logic.Law{Kind: logic.Assumption, Formula: e}, c.condition(e), clause})
				})
			}
		}
	}
	for _, l := range module.Laws {
		// What the log cannot settle is taken on trust, as it is everywhere else.
		if l.Kind != logic.Evolution && !slices.ContainsFunc(module.Sorts, func(s *logic.Sort) bool { return network.Bounds(l, s) }) {
			_ = attempt(func() { laws = append(laws, law{l, c.condition(bailout.Must(logic.Translate(l.Formula))), nil}) })
		}
	}
	return laws
}

// fickle reports whether a step can break the law although it holds at most one action, and changes no variable.
func (l law) fickle() bool {
	formula := bailout.Must(logic.Translate(l.Formula))
	return l.Kind == logic.Assumption && formula.Has(logic.ReadsStep) || logic.Drift(formula)&logic.Falls != 0
}

// checkLaws says, once for each, when the log does what the declarations rule out.
func (m *Monitor) checkLaws(first bool) {
	changed := slices.ContainsFunc(m.changed, func(v *variable) bool { return v != m.count })
	if !first && !changed && m.size < 2 && !m.fickle {
		return
	}
	m.laws = slices.DeleteFunc(m.laws, func(l law) bool {
		holds := true
		if attempt(func() { holds = l.holds() }) == nil && !holds && l.clause != nil {
			m.once(m.Doubt, fmt.Sprintf("%s: step %d puts a negative amount in a window of clause `%s`, so time alone may raise the total, and that starts no period; leave such amounts out with a `where`",
				l.clause.Span.Location(), m.steps, l.clause.Name))
		} else if !holds {
			m.once(m.Doubt, fmt.Sprintf("%s: the log breaks this declaration at step %d, so what is proved from it may not hold of the log",
				spec.SpanOf(l.Law).Location(), m.steps))
		}
		return !holds
	})
}
