package network

import (
	"slices"

	"github.com/clprove/clprove/logic"
)

// yield lets each norm of the clauses that override this one suspend those of its norms that clash with it.
func (c *compiler) yield() {
	winners := c.winners[c.clause.Clause]
	if winners == nil {
		return
	}
	delete(c.winners, c.clause.Clause)
	var rivals []stance
	for _, winner := range winners {
		w := c.of[winner]
		if w.yield(); w.prevails == nil { // a suspended norm overrides nothing
			w.prevails = w.stances()
		}
		rivals = append(rivals, w.prevails...)
	}
	holding, prevailing := map[*timing]*hold{}, map[*Clause]bool{}
	for _, own := range c.stances() {
		if t := c.details[own.Node].timing; t != nil && t.held != nil && holding[t] == nil {
			holding[t] = &hold{lasts: logic.Never, lapsed: logic.Never}
		}
		c.suspend(own, rivals, holding[c.details[own.Node].timing], prevailing)
	}
	for _, winner := range winners {
		if w := c.of[winner]; !prevailing[w.clause] {
			w.note("`overrides " + c.clause.Name + "` has no effect, since no norms of the two clauses clash")
		}
	}
	for _, n := range c.clause.Nodes {
		if t := c.details[n].timing; t != nil && n == t.running && holding[t] != nil {
			t.restart(holding[t])
		}
	}
	c.collect()
	for t := range holding {
		if !slices.Contains(c.clause.Nodes, t.held) {
			c.forget(t.held)
		}
	}
}

// forget takes out of the guards a node that nothing leads to, and that is therefore no part of the network.
func (c *compiler) forget(gone *Node) {
	never := func(e *logic.Expr) *logic.Expr {
		return Rewrite(e, func(part *logic.Expr) *logic.Expr {
			if part.Symbol() == gone.Relation {
				return logic.Never
			}
			return nil
		})
	}
	for _, n := range c.clause.Nodes {
		n.OnStep.Edges = rewritten(n.OnStep.Edges, never)
	}
}

// A hold is when an overridden duty stays so, whatever its deadline.
type hold struct {
	lasts  *logic.Expr
	lapsed *logic.Expr // an overriding period has just ended with a day
}

// suspend works out when a node is overridden, and what it then does. It adds to prevailing the clauses that can override it.
func (c *compiler) suspend(own stance, rivals []stance, h *hold, prevailing map[*Clause]bool) {
	n, some := own.Node, logic.Never
	for _, rival := range slices.Backward(rivals) { // so that clauses which the same later ones override share a formula
		when := c.clash(own, rival)
		if when == logic.Never {
			continue
		}
		prevailing[rival.Clause] = true
		if n.Kind == Alternatives && n.Due() != logic.Never || rival.Kind == Alternatives && rival.Due() != logic.Never {
			refuse("an `or` with a deadline cannot take part in `overrides`; give the alternatives one deadline, as in O(a | b) within 30 days")
		}
		some = logic.Or(Exists(rival.Vars, logic.And(rival.Active(), when, dueWithin(n, rival.Node), dueWithin(rival.Node, n))), some)
		if h != nil && n == c.details[n].timing.running {
			if logic.Drift(when) != logic.Steady {
				refuse("a condition on the time decides when clause `%s` overrides this deadline, so no instant marks where it starts afresh; give that clause a period with `for`", rival.Clause.Name)
			}
			h.lasts = logic.Or(Exists(rival.Vars, logic.And(rival.Active(), when)), h.lasts)
			h.lapsed = logic.Or(c.of[rival.Clause.Clause].signalLapse(rival.Node), h.lapsed)
		}
	}
	if some.Mentions(n.OnStep.Match...) {
		c.details[n].lifted = old(some)
	} else {
		n.Suspended = some
	}
	r, binding := &n.OnStep, logic.Not(old(some))
	r.Violation = logic.And(r.Violation, binding)
	for i := range r.Edges {
		if r.Edges[i].Role == Repairs {
			r.Edges[i].Guard = logic.And(r.Edges[i].Guard, binding)
		}
	}
	r.Edges = rewritten(r.Edges, func(e *logic.Expr) *logic.Expr { return Replace(e, c.overridden, old(n.Suspended)) })
	if h != nil && some != logic.Never {
		// An urgent tick takes no time, so the state that it leaves is the one in which the duty is suspended.
		n.Urgent = logic.Or(n.Urgent, some)
		n.OnTick.Violation, n.OnTick.Edges = logic.And(n.OnTick.Violation, binding), only(binding, Inherited, n.OnTick.Edges)
		onTick(n, old(some), Continues, Inherited, into(c.details[n].timing.held))
	}
}

// dueWithin says that a duty falls due before a prohibition is over. If it does
// not, there is time to meet it afterwards.
func dueWithin(duty, ban *Node) *logic.Expr {
	if duty.Kind != Obligation || ban.Kind != Prohibition || duty.Timers == nil || ban.Timers == nil {
		return logic.True
	}
	due, over := duty.Timers[0], ban.Timers[0]
	if over.Early && !due.Early {
		return logic.New(logic.OpLess, due.End, over.End)
	}
	return logic.Not(logic.New(logic.OpLess, over.End, due.End))
}

// restart gives a held duty its whole period again when the override ends. As for a
// reparation, an override that ends with a day makes that the day from which days are counted.
func (t *timing) restart(h *hold) {
	n := t.built(t.held)
	n.Suspended, n.Urgent = h.lasts, logic.Not(h.lasts)
	whole := logic.Substitution{}
	if length := t.period.Length; slices.Contains(t.fixed, length.Symbol()) { // a deadline may be past when it is set
		whole[length.Symbol()] = logic.Ite(logic.New(logic.OpLess, length, logic.Integer(0)), logic.Integer(0), length)
	}
	for endedWithDay, guard := range []*logic.Expr{logic.Not(old(h.lapsed)), old(h.lapsed)} {
		s := scope{entry: entry{at: t.afterSignal(endedWithDay == 1)}}
		if t.serial != nil {
			s.serial = logic.Ref(t.serial)
		}
		onTick(n, guard, Continues, Inherited, t.begin(s, whole))
	}
}

// signalLapse has a node raise a signal when its period ends with a day, and returns the condition that it has.
func (c *compiler) signalLapse(n *Node) *logic.Expr {
	if n.Timers == nil || n.Timers[0].LastDay == nil {
		return logic.Never
	}
	if c.lapse == nil {
		c.lapse = c.signal()
		c.clause.Nodes = append(c.clause.Nodes, c.lapse)
	}
	if !slices.ContainsFunc(n.OnTick.Edges, func(e Edge) bool { return e.To == c.lapse }) {
		onTick(n, n.Timers[0].Expired(), Starts, Inherited, into(c.lapse))
	}
	return c.lapse.InForce()
}
