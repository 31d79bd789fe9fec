package network

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/evolution"
	"github.com/clprove/clprove/logic"
)

// A renewal is how `always`, `unless`, `until` or a * puts a formula in force at
// step after step. Unrelated steps must change nothing, so a period does not start with each.
type renewal struct {
	holds  *logic.Expr // the conditions on the way from the `always` to here; nil outside a renewal
	goesOn *logic.Expr // the step leads to another round
	again  bool        // this is not the first round
	local  varSet      // bound by `let` on the way
	anyRow *logic.Expr // in place of the rest, a condition on the last step that an unrelated one can make true
}

// assuming notes one more condition on the way. One that reads the last step is an event, like a box.
func (s scope) assuming(condition *logic.Expr) scope {
	switch {
	case s.holds == nil && s.anyRow == nil:
	case !condition.Present() && unrelated(condition):
		s.renewal = renewal{anyRow: condition}
	case !condition.Present():
		s.renewal = renewal{}
	case s.holds != nil:
		s.holds = logic.And(s.holds, condition)
	}
	return s
}

// unrelated reports whether a step that does nothing may make a condition true. One that orders a value and an earlier one is taken to ask for a change.
func unrelated(condition *logic.Expr) bool {
	for e := range logic.Subexprs(condition) {
		if e.Op() == logic.OpLess && e.Has(logic.ReadsPast) && e.Has(logic.ReadsState) {
			return false
		}
	}
	return consistent(Replace(logic.Present(logic.Idle(condition)), logic.Ok, logic.True))
}

// refuseAnyRow refuses periods that would start with each row of a log.
func (c *compiler) refuseAnyRow(e *logic.Expr, s scope) {
	if s.anyRow != nil && e.Has(logic.Periodic) && e.Op() != logic.OpUntil {
		refuse("each step, related or not, would start the period of `%s` again, since its condition is about the last step; "+
			"use a condition that lasts, such as count(a) = 0 for !done(a), or start it with a step, as in [a]A", c.quote(e))
	}
}

// presumed lists what each step must make true, and may not, for a condition to have its [logic.Drift]: that no amount in its windows is negative.
func (c *compiler) presumed(condition *logic.Expr) (all []*logic.Expr) {
	for _, x := range logic.Symbols(condition) {
		if x.History == nil {
			continue
		}
		never := evolution.NeverNegative(x.History)
		guard, sketch := logic.Not(never), Sketch{}
		for _, law := range c.Module.Laws {
			if law.Kind == logic.Assumption && law.Formula.Has(logic.ReadsStep) && law.Formula.Mentions(logic.Symbols(never)...) {
				guard = logic.And(guard, core(law.Formula))
			}
		}
		if sketch.Propose(guard); sketch.Possible(guard) != logic.Never {
			all = append(all, never)
		}
	}
	return all
}

// renew enters e, which puts body in force now and after each step that goes on, before the condition over holds.
func (c *compiler) renew(e, goesOn, body, over *logic.Expr, s scope) []Edge {
	done, kind := c.condition(over), Watcher
	if done != logic.Never {
		c.needValues(s, done)
	}
	if e.Op() == logic.OpUntil {
		if kind = Obligation; s.given != logic.True {
			return c.atOnce(e, s, c.enter)
		}
	}
	// Time alone may make the condition true before the next step, which is then not judged.
	drift, notYet := logic.Drift(done), logic.True
	if c.clause.Presumes = union(c.clause.Presumes, c.presumed(done)); drift&logic.Rises != 0 {
		if drift != logic.Rises || !done.Present() {
			refuse("time alone can make `%s` true and then false again; use [at …] for the instants that matter", c.quote(over))
		}
		notYet = logic.Not(old(done))
	}
	watcher := c.node(kind, e, s, func(n *Node, s scope) {
		if kind == Obligation {
			n.Norm, n.Options, n.OnStep.Fulfilled = e, []Option{{Duties: []Duty{{Met: done}}}}, done
		}
		c.on(n, s, logic.And(goesOn, notYet), Starts, Inherited, func(s scope) []Edge {
			s.renewal = renewal{holds: logic.True, goesOn: goesOn, again: true}
			return c.renew(e, goesOn, body, over, s)
		})
		for i, edge := range n.OnStep.Edges {
			if edge.To == n && done != logic.Never {
				n.OnStep.Edges[i].Role = Continues
			}
		}
	})
	if s.holds == nil {
		s.renewal = renewal{holds: logic.True, goesOn: goesOn}
	}
	if done.Present() {
		s = s.assuming(logic.Not(done))
	}
	inForce := func(s scope) []Edge { return c.enter(body, s) }
	if notYet != logic.True {
		return only(logic.Not(done), Inherited, append(c.when(logic.Not(over), s, inForce), into(watcher)...))
	}
	return only(logic.Not(done), Inherited, append(inForce(s), into(watcher)...))
}

// atOnce enters what outlasts the next step, and so cannot leave a condition on the time for that step to decide.
func (c *compiler) atOnce(e *logic.Expr, s scope, enter func(*logic.Expr, scope) []Edge) []Edge {
	given := core(s.given)
	if drift := logic.Drift(given); drift&logic.Rises != 0 {
		refuse("time alone can make `%s` true, and no step marks that instant; start the norm with [at …], [after …] or [violated(…)], and put the condition after that", c.quote(s.given))
	} else if drift != logic.Steady && e.Op() == logic.OpFor {
		refuse("time alone can make `%s` false, and no step marks the instant from which `for` would count; leave out `for`, or start the norm with a step", c.quote(s.given))
	}
	c.refuseAnyRow(e, s)
	c.refuseOpen(s.open.among(c.free(given)))
	s.given = logic.True
	edges := only(given, ByCondition, enter(e, s.assuming(given)))
	if presumed := c.presumed(given); s.inOr {
		c.clause.Presumes = union(c.clause.Presumes, presumed)
	} else if presumed != nil && s.holds != nil {
		edges = append(edges, c.whenRaised(given, e, s, enter)...)
	}
	return edges
}

// whenRaised enters e each time that a condition turns true before the next step, as when a refund leaves the window of a total.
func (c *compiler) whenRaised(condition, e *logic.Expr, s scope, enter func(*logic.Expr, scope) []Edge) []Edge {
	c.clause.FollowsWindows = true
	afresh := renewal{holds: logic.True, goesOn: s.goesOn, local: s.local}
	var waitFor func(turn *logic.Expr, s scope) []Edge
	waitFor = func(turn *logic.Expr, s scope) []Edge {
		// No clause can hold a <=> over a norm, so no other node has this formula.
		return into(c.node(Watcher, logic.New(logic.OpIff, e, logic.New(logic.OpIff, condition, turn)), s, func(n *Node, s scope) {
			n.Urgent = turn
			onTick(n, logic.True, Continues, Inherited, waitFor(logic.Not(turn), s))
			if s.renewal = afresh; turn == condition {
				onTick(n, logic.True, Starts, ByStep, enter(e, s))
			}
		}))
	}
	return append(only(logic.Not(condition), Inherited, waitFor(condition, s)), only(condition, Inherited, waitFor(logic.Not(condition), s))...)
}

// anew says that a renewal starts a period in this round: its conditions have just become true, or the step meets its duty.
func (c *compiler) anew(s scope, goal *logic.Expr) *logic.Expr {
	if !s.again {
		return logic.True
	}
	return logic.Or(logic.Not(old(c.inAnyRound(s))), Exists(c.list(s.local), goal))
}

// inAnyRound returns the conditions of a renewal with terms in place of the variables of `let`, whose values are those of one round.
func (c *compiler) inAnyRound(s scope) *logic.Expr {
	holds := s.holds
	for _, x := range slices.Backward(c.list(s.local)) {
		if value := c.lets[x]; holds.Mentions(x) && (!value.Present() || logic.Drift(value) != logic.Steady) {
			refuse("a condition on `%s` starts a period, so it cannot depend on the time or on the last step; put the condition before the `let`", x.Name)
		}
		holds = substitute(holds, logic.Substitution{x: c.lets[x]})
	}
	return holds
}

// noneOpen says that no earlier round has left a duty that is still open after this step.
func (c *compiler) noneOpen(s scope, t *timing) *logic.Expr {
	open := logic.Never
	for _, n := range t.phases() {
		// The edge that this guards gives these variables their values.
		σ := logic.Substitution{}
		var others []*logic.Symbol
		for _, x := range n.Vars {
			if !slices.Contains(t.vars, x) || s.local.among(c.position[x]) != "" {
				others = append(others, witness(x.Sort))
				σ[x] = logic.Ref(others[len(others)-1])
			}
		}
		open = logic.Or(open, Exists(others, substitute(logic.And(old(n.InForce()), logic.Not(t.step)), σ)))
	}
	return logic.Not(open)
}

// lingering enters F(g) for D or P(g) for D in a renewal: the norm holds while
// it is renewed, and the period starts with the step that ends that.
func (c *compiler) lingering(e *logic.Expr, s scope) []Edge {
	c.needValues(s, s.holds, s.goesOn)
	last := logic.Not(logic.And(s.goesOn, c.inAnyRound(s)))
	edges := c.norm(e.Arg(0), e.Arg(2), s)
	if last == logic.Never {
		return edges
	}
	return append(edges, into(c.node(Watcher, logic.New(logic.OpImplies, last, e), s, func(n *Node, s scope) {
		c.on(n, s, last, Starts, Inherited, func(s scope) []Edge { return c.timed(e, s) })
	}))...)
}
