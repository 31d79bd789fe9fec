package conduct

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/logic"
)

// A duty is not done with if the step that meets it starts it again, with a deadline that is no later. Time could then never pass that deadline.

// hurried reports whether a node is a duty whose deadline need not move on with its start.
func hurried(n *network.Node) bool {
	return n.Kind == network.Obligation && n.Timers != nil && slices.ContainsFunc(slices.Collect(logic.Subexprs(n.Clause.Formula)), func(e *logic.Expr) bool {
		if e.Op() != logic.OpWithinTime {
			return e.Op() == logic.OpBy
		}
		length := logic.PeriodOf(e).Length
		return length.Op() != logic.OpNumber || length.Number().Sign() <= 0
	})
}

// mayStart reports whether a step that meets one duty may start another.
func mayStart(met, started *network.Node) bool {
	actions := slices.DeleteFunc(logic.Symbols(met.Norm), func(s *logic.Symbol) bool { return s.Kind != logic.ActionName })
	return slices.ContainsFunc(started.Clause.Nodes, func(from *network.Node) bool {
		return slices.ContainsFunc(from.OnStep.Edges, func(e network.Edge) bool {
			return e.To == started && e.Role == network.Starts &&
				(logic.Idle(e.Guard) != logic.Never || e.Guard.MentionsFunc(func(s *logic.Symbol) bool { return s.Outcome || slices.Contains(actions, s) }))
		})
	})
}

// restarting returns the duties that meeting one may start, at once or in turn, and that may lead back to it.
func (m *Machine) restarting(n *network.Node) []*network.Node {
	if !hurried(n) {
		return nil
	} else if m.hurried == nil {
		m.hurried = those(slices.Collect(m.nodes), hurried)
	}
	closure := func(linked func(from, to *network.Node) bool) []*network.Node {
		found := []*network.Node{n}
		for i := 0; i < len(found); i++ {
			found = append(found, those(m.hurried, func(o *network.Node) bool { return !slices.Contains(found[1:], o) && linked(found[i], o) })...)
		}
		return found[1:]
	}
	leading := closure(func(from, to *network.Node) bool { return mayStart(to, from) })
	return those(closure(mayStart), func(o *network.Node) bool { return slices.Contains(leading, o) })
}

// Restarts reports whether meeting a duty may, sooner or later, start it again with no later deadline.
func (m *Machine) Restarts(n *network.Node) bool { return len(m.restarting(n)) > 0 }

// restarted says that a compliant step starts such a duty, due no later than an instance of n. Only those that do not come after n
// in the contract count, since each cycle has one of them.
func (m *Machine) restarted(n *network.Node) *logic.Expr {
	return anyOf(those(m.restarting(n), func(o *network.Node) bool { return o.ID <= n.ID && mayStart(n, o) }), func(o *network.Node) *logic.Expr {
		params := paramsOf(o)
		starts := m.complying[o](params, func(from *network.Node, e network.Edge) *logic.Expr {
			return logic.And(logic.Truth(e.Role == network.Starts), wasInForce(from, e))
		})
		return network.Exists(params, logic.And(starts, logic.Not(logic.New(logic.OpLess, n.Timers[0].End, logic.Put(o.Timers[0].End, o.Vars, logic.Refs(params))))))
	})
}
