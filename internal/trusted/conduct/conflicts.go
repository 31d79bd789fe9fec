package conduct

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/logic"
)

// A Condition is one part of the claim that a contract has no conflict.
type Condition struct {
	Formula *logic.Expr
	Heeds   []*network.Node // whose demands it takes into account
}

// Followable returns the conditions for each instance of a node to have an option that can be followed.
func (d *Demands) Followable(n *network.Node, preparations int) (conditions []Condition) {
	// Waiting may settle an `or` too, so it excuses a duty only while no alternative lacks an offer.
	either, offered, someWait := Condition{Formula: logic.Never}, logic.True, logic.Never
	for _, o := range n.Options {
		conditions = nil
		atOnce, inTime := logic.True, logic.True
		for _, offer := range o.Offers {
			if len(n.Options) == 1 && offer == logic.Not(n.OnStep.Violation) {
				continue // every compliant step takes it up
			}
			can, heeds := d.Possible(offer)
			conditions, atOnce, offered = append(conditions, Condition{can, heeds}), logic.And(atOnce, can), logic.And(offered, can)
		}
		for _, duty := range o.Duties {
			can, heeds := d.meetable(n, duty, preparations)
			later := logic.Or(can, d.tooSoon(duty, can))
			conditions, atOnce, inTime = append(conditions, Condition{later, heeds}), logic.And(atOnce, can), logic.And(inTime, later)
		}
		for _, c := range conditions {
			either.Heeds = append(either.Heeds, c.Heeds...)
		}
		either.Formula, someWait = logic.Or(either.Formula, atOnce), logic.Or(someWait, inTime)
	}
	if len(n.Options) > 1 {
		conditions = []Condition{{logic.Or(either.Formula, logic.And(offered, someWait)), either.Heeds}}
	}
	for i, c := range conditions {
		conditions[i].Formula = d.whenStable(logic.Not(network.Exists(n.Vars, logic.And(n.Active(), logic.Not(c.Formula)))))
	}
	return slices.DeleteFunc(conditions, func(c Condition) bool { return c.Formula == logic.True })
}

// whenStable asks a condition only where none of the instances that it reads is due, since no step is taken before they have reacted.
func (d *Demands) whenStable(condition *logic.Expr) *logic.Expr {
	return logic.Implies(stable(d.read(condition)), condition)
}

// read returns the nodes whose relations a condition reads.
func (d *Demands) read(condition *logic.Expr) (nodes []*network.Node) {
	for _, s := range logic.Symbols(condition) {
		if n := d.nodes[s]; n != nil {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// meetable says that a duty can be met with no time passing, after at most so many other steps that keep it in force.
func (d *Demands) meetable(n *network.Node, duty network.Duty, preparations int) (*logic.Expr, []*network.Node) {
	keeps, stays := logic.True, logic.Not(n.Ended)
	if duty.Keeps != nil {
		keeps, stays = duty.Keeps, logic.And(duty.Keeps, d.m.after(n.InForce()))
	}
	again := logic.And(d.m.restarted(n), allOf(d.m.restarting(n), d.heeds))
	can, heeds := d.Possible(logic.And(duty.Met, keeps, logic.Not(again)))
	for first := can; preparations > 0 && can != logic.True; preparations-- {
		prepared, more := d.Possible(logic.And(stays, d.m.after(logic.And(can, stable(d.read(can))))))
		can, heeds = logic.Or(first, prepared), append(heeds, more...)
	}
	return can, append(heeds, d.m.restarting(n)...)
}

// tooSoon says that a duty need not be meetable yet.
//
// Waiting is a run like any other, and the claim is about every run. So no plan need wait: it is enough
// that a duty can be met at once in its last second, or, if it has none, when the periods that bear on it are over.
func (d *Demands) tooSoon(duty network.Duty, can *logic.Expr) *logic.Expr {
	now := logic.Ref(logic.Now)
	if t := duty.Timer; t != nil && t.Early {
		return logic.New(logic.OpLess, now, logic.New(logic.OpSub, t.End, logic.Integer(1)))
	} else if t != nil {
		return logic.New(logic.OpLess, now, t.End)
	}
	waiting := logic.Never
	for _, read := range d.read(can) {
		for _, n := range read.Clause.Nodes {
			if n.Timers != nil && !d.restarts(n.Clause) {
				waiting = logic.Or(waiting, network.Exists(n.Vars, n.InForce()))
			}
		}
	}
	if later := (&logic.Symbol{Name: "later", Kind: logic.Witness, Sort: logic.Real}); can.Mentions(logic.Now) && !d.restless {
		then := logic.And(logic.Not(logic.New(logic.OpLess, logic.Ref(later), now)), network.Replace(can, now, logic.Ref(later)))
		waiting = logic.Or(waiting, network.Exists([]*logic.Symbol{later}, then))
	}
	return waiting
}

// restarts reports whether a run that complies may have to start the periods of a clause again and again.
// Time alone may do that, or else the steps that deadlines force.
func (d *Demands) restarts(c *network.Clause) bool {
	return c.Recurs || d.deadlines && slices.ContainsFunc(c.Nodes, func(n *network.Node) bool {
		return slices.ContainsFunc(n.OnStep.Edges, func(e network.Edge) bool {
			return e.To.Timers != nil && e.Role == network.Starts && (n.Kind != network.Watcher || logic.Idle(e.Guard) != logic.Never) ||
				e.Role == network.Starts && e.Guard.MentionsFunc(func(s *logic.Symbol) bool { return d.asked[s] || s.Outcome })
		})
	})
}

// after returns what a compliant step must do for a condition to hold in the state that it reaches.
func (m *Machine) after(condition *logic.Expr) *logic.Expr {
	return network.Rewrite(condition, func(e *logic.Expr) *logic.Expr {
		switch d, defined := m.afterStep[e.Symbol()]; {
		case defined:
			return network.Exists(d.Params, logic.And(logic.AllEqual(logic.Refs(d.Params), e.Args()), d.Then))
		case e == logic.Ref(network.Closed):
			return logic.Never
		}
		return nil
	})
}
