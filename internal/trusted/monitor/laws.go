package monitor

import (
	"fmt"
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// A law is a `conflict` or an `assume` that the log has kept to so far.
type law struct {
	logic.Law
	holds test
}

func lawsOf(module *spec.Module, c *compiler) (laws []law) {
	for _, l := range module.Laws {
		// What the log cannot settle is taken on trust, as it is everywhere else.
		if l.Kind != logic.Evolution && !slices.ContainsFunc(module.Sorts, func(s *logic.Sort) bool { return network.Bounds(l, s) }) {
			_ = attempt(func() { laws = append(laws, law{l, c.condition(bailout.Must(logic.Translate(l.Formula)))}) })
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
		if attempt(func() { holds = l.holds() }) == nil && !holds {
			m.once(m.Doubt, fmt.Sprintf("%s: the log breaks this declaration at step %d, so what is proved from it may not hold of the log",
				spec.SpanOf(l.Law).Location(), m.steps))
		}
		return !holds
	})
}
