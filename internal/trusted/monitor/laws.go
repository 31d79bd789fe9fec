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
	// It can be broken by a step that holds one action and changes no variable, or by time alone.
	ofStep, ofTime bool
}

func lawsOf(module *spec.Module, networks []*network.Network, c *compiler) (laws []law) {
	// What the log cannot settle is taken on trust, as it is everywhere else.
	add := func(l logic.Law, clause *network.Clause) {
		_ = attempt(func() {
			e := bailout.Must(logic.Translate(l.Formula))
			windows := clause == nil && logic.ReadsWindow(e) // which negative amounts can move either way
			laws = append(laws, law{l, c.condition(e), clause, l.Kind == logic.Assumption && e.Has(logic.ReadsStep), windows || logic.Drift(e)&logic.Falls != 0})
		})
	}
	for _, n := range networks {
		for _, clause := range n.Clauses {
			for _, e := range clause.Presumes {
				add(logic.Law{Kind: logic.Assumption, Formula: e}, clause)
			}
		}
	}
	for _, l := range module.Laws {
		if l.Kind != logic.Evolution && !slices.ContainsFunc(module.Sorts, func(s *logic.Sort) bool { return network.Bounds(l, s) }) {
			add(l, nil)
		}
	}
	return laws
}

// checkLaws says, once for each, when the log does what the declarations rule out. After a wait, no law about steps applies.
func (m *Monitor) checkLaws(waited bool) {
	m.laws = slices.DeleteFunc(m.laws, func(l law) bool {
		holds := true
		if waited && (!l.ofTime || l.Formula.Has(logic.ReadsStep|logic.ReadsPast)) || attempt(func() { holds = l.holds() }) != nil || holds {
			return false
		}
		when := fmt.Sprint("at step ", m.steps)
		if waited {
			when = "by " + m.now.value.Shown(logic.Time, m.dates)
		}
		if l.clause != nil {
			m.once(m.Doubt, fmt.Sprintf("%s: step %d puts a negative amount in a window of clause `%s`, so time alone may raise the total unnoticed; leave such amounts out with a `where`",
				l.clause.Span.Location(), m.steps, l.clause.Name))
		} else {
			m.once(m.Doubt, fmt.Sprintf("%s: the log breaks this declaration %s, so what is proved from it may not hold of the log", spec.SpanOf(l.Law).Location(), when))
		}
		return true
	})
}
