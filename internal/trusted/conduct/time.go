package conduct

import (
	"fmt"
	"slices"

	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/logic"
)

// letTimePass says what steps and ticks may do to the time, and that a tick changes nothing else.
func (m *Machine) letTimePass(closes bool) {
	now, closed, wasClosed := logic.Ref(logic.Now), logic.Never, logic.Never
	if closes {
		closed, wasClosed = logic.Ref(network.Closed), old(logic.Ref(network.Closed))
	}
	instantly := logic.Instantly()
	m.start = append(m.start, logic.Not(closed), logic.Not(m.tick))
	m.step = append(m.step,
		logic.Not(logic.New(logic.OpLess, now, old(now))),
		logic.Or(m.tick, logic.And(instantly, logic.Not(wasClosed), logic.Not(closed))),
		logic.And(logic.Implies(closed, instantly), logic.Implies(logic.And(wasClosed, instantly), closed)))
	for n := range m.nodes {
		if n.Due() == logic.Never {
			continue
		}
		inTime := logic.True
		for _, t := range n.Timers {
			inTime = logic.And(inTime, logic.Not(logic.New(logic.OpLess, t.End, now)))
		}
		allowed := logic.Ite(old(n.Due()), logic.And(m.tick, instantly, logic.Iff(closed, wasClosed)), inTime)
		m.step = append(m.step, logic.Not(network.Exists(n.Vars, logic.And(old(n.InForce()), logic.Not(allowed)))))
	}
	for _, declared := range m.Module.Symbols {
		if v := declared.Symbol; v.Kind == logic.Variable && v != logic.Now && v.History == nil {
			args := arguments(v)
			value := logic.Ref(v, logic.Refs(args)...)
			m.step = append(m.step, logic.Implies(m.tick, logic.Forall(args, logic.Equal(value, old(value)))))
		}
	}
	m.updateNothingInTicks()
	for n := range m.nodes {
		if clause := n.Clause; clause.Presumes != nil || clause.FollowsWindows {
			m.unsupported = fmt.Errorf("a negative amount would let time alone raise a total in clause `%s`; leave such amounts out, as in sum(x for pay(?x) where (x >= 0) in last 30 days)", clause.Name)
		}
	}
}

// updateNothingInTicks keeps the laws of kept variables, which hold in every state, from taking a tick for a step.
func (m *Machine) updateNothingInTicks() {
	var triggers []*logic.Expr
	for _, k := range m.Module.Kept {
		effects := k.Effects()
		if h := k.Variable.History; h != nil { // its other updates move the window, which is right in a tick too
			effects = append(h.Occurrences(), logic.Effect{Guard: h.Reset()})
		}
		for _, e := range effects {
			if triggers = append(triggers, e.Guard); e.Action != nil {
				triggers = append(triggers, e.Action)
			} else if logic.Idle(e.Guard) != logic.Never {
				m.unsupported = fmt.Errorf("`%s` is updated by steps in which nothing is done, so it cannot be analysed beside deadlines; let its updates name an action", k.Variable.Name)
			}
		}
	}
	for _, action := range logic.Symbols(triggers...) {
		if action.Kind == logic.ActionName && !action.Outcome {
			args := arguments(action)
			m.step = append(m.step, logic.Implies(m.tick, logic.Forall(args, logic.Not(logic.New(logic.OpContains, logic.Ref(action, logic.Refs(args)...))))))
		}
	}
	m.refuseLawsAgainstTicks(slices.DeleteFunc(logic.Symbols(triggers...), func(s *logic.Symbol) bool { return s.Kind != logic.ActionName }))
}

// refuseLawsAgainstTicks finds a law that would stop the time, since a tick changes no fact and holds none of some actions.
func (m *Machine) refuseLawsAgainstTicks(absent []*logic.Symbol) {
	facts := slices.DeleteFunc(m.Module.Facts(), func(s *logic.Symbol) bool { return s == logic.Now })
	for _, law := range m.Module.Laws {
		if law.Kind == logic.Evolution {
			continue
		}
		for _, part := range logic.Operands(logic.OpAnd, core(law.Formula)) {
			idle := network.Rewrite(logic.Idle(part), func(*logic.Expr) *logic.Expr { return nil })
			switch {
			case idle == logic.True:
			case part.Mentions(absent...):
				m.unsupported = fmt.Errorf("`%s` asks for an action in every state, and none is done while a deadline passes; make it a clause", law.Name)
			case logic.Drift(part)&logic.Falls != 0 && (part.Mentions(facts...) || part.Has(logic.ReadsStep)):
				m.unsupported = fmt.Errorf("`%s` ties a fact to the time, and only a step can change a fact; write it as a `define`", law.Name)
			case logic.Drift(part)&logic.Falls != 0 && slices.ContainsFunc(slices.Collect(m.nodes), func(n *network.Node) bool { return n.Timers != nil || n.Owed() }):
				m.unsupported = fmt.Errorf("`%s` would stop the time, so that later deadlines never pass; drop it, or make it a condition of the clauses", law.Name)
			}
		}
	}
}

// arguments returns a new variable for each parameter of a symbol.
func arguments(s *logic.Symbol) (args []*logic.Symbol) {
	for _, p := range s.Params {
		args = append(args, &logic.Symbol{Name: p.Name, Kind: logic.Witness, Sort: p.Sort})
	}
	return args
}
