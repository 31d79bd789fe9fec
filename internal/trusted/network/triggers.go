package network

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// alarm returns the one watcher for a formula that waits for a time, with some variables of its own.
// It stays on every step that does not end it.
func (c *compiler) alarm(e *logic.Expr, s scope, sorts []*logic.Sort, build func(n *Node, s scope, own []*logic.Expr)) (*Node, []*logic.Symbol) {
	s, vars := c.narrow(s, e)
	key := nodeKey{e, s}
	if c.nodes[key] == nil {
		all := slices.Clip(vars)
		for _, sort := range sorts {
			all = append(all, witness(sort))
		}
		c.nodes[key] = c.newNode(Watcher, all, s.ended, func(n *Node) {
			c.stay(n, s, logic.True)
			build(n, s, logic.Refs(all[len(vars):]))
		})
	}
	return c.nodes[key], c.nodes[key].Vars[len(vars):]
}

// trigger enters [at T]A or [after D]A. The periods of A run from that instant, even if it is past.
func (c *compiler) trigger(e *logic.Expr, s scope) []Edge {
	p := logic.PeriodOf(e)
	c.needValues(s, p.Length)
	if p.While != logic.True {
		refuse("only the period of a norm can pause")
	}
	var start *logic.Expr
	if start = p.Start(c.moment(s)); start == nil {
		start = logic.Integer(0)
	}
	n, own := c.alarm(e, s, []*logic.Sort{start.Sort(), p.Length.Sort()}, func(n *Node, s scope, own []*logic.Expr) {
		if !p.Length.Rigid() {
			p.Length = own[1]
		}
		s.at = p.End(own[0])
		n.Timers = []Timer{{End: s.at.Instant, Early: true}}
		onTick(n, logic.True, Starts, ByStep, c.enter(e.Arg(0), s))
	})
	return only(c.anew(s, logic.Never), ByCondition, giving(logic.Substitution{own[0]: start, own[1]: p.Length}, into(n)))
}

// every enters [every D from S to E]A. A date before the day on which that happens starts nothing.
func (c *compiler) every(e *logic.Expr, s scope) []Edge {
	p, calendar := logic.PeriodOf(e), c.Module.Calendar
	first, last := logic.DatesOf(e)
	endless := last == nil
	if c.clause.Recurs = true; endless {
		last = first
	}
	c.needValues(s, first, last)
	days := []*logic.Sort{logic.Int, logic.Int, logic.Int}
	n, own := c.alarm(e, s, days, func(n *Node, s scope, own []*logic.Expr) {
		from, to, passed := first, last, own[2]
		if !first.Rigid() || !last.Rigid() {
			from, to = own[0], own[1]
		}
		date := logic.New(logic.OpAdd, from, passed)
		if p.Unit == logic.Months {
			date = calendar.Apply(logic.AddMonths, from, passed)
		}
		s.at, s.serial = logic.Moment{Instant: calendar.Apply(logic.Midnight, date), Day: date}, logic.Ref(Transitions)
		n.Timers = []Timer{{End: s.at.Instant, Early: true}}
		within := logic.Or(logic.Truth(endless), logic.Not(logic.New(logic.OpLess, to, date)))
		past := logic.New(logic.OpLess, date, calendar.Apply(logic.DayOf, logic.Ref(logic.Now)))
		onTick(n, logic.And(within, logic.Not(past)), Starts, ByStep, c.enter(e.Arg(0), s))
		onTick(n, within, Continues, Inherited, giving(logic.Substitution{passed.Symbol(): logic.New(logic.OpAdd, passed, p.Length)}, into(n)))
	})
	return only(c.anew(s, logic.Never), ByCondition, giving(logic.Substitution{own[0]: first, own[1]: last, own[2]: logic.Integer(0)}, into(n)))
}

// signal returns a node that is in force only up to the next tick, which follows at once.
// By it, what happens in one tick is known to other clauses in the next.
func (c *compiler) signal() *Node {
	n := c.newNode(Watcher, nil, logic.Never, func(*Node) {})
	n.Urgent = logic.True
	return n
}

// signals are the two that say that a deadline of a clause was missed: one that ends at an instant, and one that ends with a day.
type signals [2]*Node

// afterSignal returns the present moment, as a period that a signal starts counts it.
func (c *compiler) afterSignal(endedWithDay bool) logic.Moment {
	at := c.moment(scope{})
	if endedWithDay {
		at.Day = logic.New(logic.OpSub, at.Day, logic.Integer(1))
	}
	return at
}

// withoutOutcomes returns the condition for a step that must not speak of what happens to a clause.
func (c *compiler) withoutOutcomes(g *logic.Expr) *logic.Expr {
	condition := c.stepCondition(g)
	if condition.MentionsFunc(func(s *logic.Symbol) bool { return s.Outcome }) {
		refuse("`%s` cannot stand here; write [violated(c)]A, or a condition such as count(violated(c)) = 0", c.quote(g))
	}
	return condition
}

// hearMisses lets a watcher for [violated(c)]A also take a deadline that passes between steps.
func (c *compiler) hearMisses(n *Node, g, after *logic.Expr, s scope) {
	guard := c.stepCondition(g)
	for _, outcome := range logic.Symbols(guard) {
		if !outcome.Outcome {
			continue
		}
		i := slices.IndexFunc(c.Contract.Clauses, func(k *spec.Clause) bool { return k.Violated == outcome || k.Met == outcome })
		if i < 0 {
			refuse("`%s` is about a clause that is not part of this contract; name the whole contract", c.quote(g))
		}
		if logic.Idle(guard) != logic.Never || s.inOr {
			c.withoutOutcomes(g)
		}
		if c.Contract.Clauses[i].Met == outcome {
			continue
		}
		c.needValues(s, guard)
		if c.clause.Recurs = true; c.misses[outcome][0] == nil {
			c.misses[outcome] = signals{c.signal(), c.signal()}
		}
		missed := logic.And(core(s.given), logic.Idle(Replace(guard, logic.New(logic.OpContains, logic.Ref(outcome)), logic.True)))
		for i, signal := range c.misses[outcome] {
			n.Urgent = logic.Or(n.Urgent, signal.InForce())
			heard := s
			heard.at, heard.given = c.afterSignal(i == 1), logic.True
			onTick(n, logic.And(old(signal.InForce()), missed), Starts, ByStep, c.enter(after, heard))
		}
	}
	if n.Urgent != logic.Never {
		onTick(n, logic.True, Continues, Inherited, into(n))
	}
}

// markPrimary sets [Node.Primary].
func (c *compiler) markPrimary() {
	for edges := slices.Clone(c.clause.Start); len(edges) > 0; edges = edges[1:] {
		if n := edges[0].To; edges[0].Role != Repairs && !n.Primary {
			n.Primary, edges = true, append(append(edges, n.OnStep.Edges...), n.OnTick.Edges...)
		}
	}
}

// signalMisses raises the signals that other clauses wait for.
func (c *compiler) signalMisses() {
	canMiss := func(k *Clause) bool {
		return slices.ContainsFunc(k.Nodes, func(n *Node) bool { return n.OnTick.Violation != logic.Never })
	}
	if c.renewsOk && slices.ContainsFunc(c.Clauses, canMiss) {
		refuse("`ok` is about the last step, and would overlook a deadline that passes between steps; write always [violated(c)]A")
	}
	raised, wanted := c.misses[c.clause.Violated]
	if !wanted {
		return
	}
	for _, n := range c.clause.Nodes {
		if !n.Primary {
			continue
		}
		for _, timer := range n.Timers {
			signal := raised[0]
			if timer.LastDay != nil {
				signal = raised[1]
			}
			onTick(n, logic.And(n.OnTick.Violation, timer.Expired()), Starts, ByStep, into(signal))
		}
	}
	raised[0].Clause, raised[1].Clause = c.clause, c.clause
	c.clause.Nodes = append(c.clause.Nodes, raised[:]...)
}
