package contract

import (
	"slices"

	"github.com/clprove/clprove/logic"
)

// A clock is what an override needs to know of a duty that has a deadline.
type clock struct {
	step   *logic.Expr   // what meets the duty
	length *logic.Symbol // the variable that holds the time it was given
	first  *Node         // or else the node that has all of its steps left
}

// sometime enters O(g) eventually.
func (c *compiler) sometime(e *logic.Expr, s scope) []Edge {
	return into(c.node(Obligation, e, s, func(n *Node, s scope) {
		n.Norm, n.Met = e, c.normStep(c.action(e.Arg(0)))
		c.needValues(s, n.Met)
		c.on(n, s, logic.Not(n.Met), Continues, Inherited, func(scope) []Edge { return into(n) })
	}))
}

// withinSteps enters O(g) within n steps else A, as a chain of n nodes.
func (c *compiler) withinSteps(e *logic.Expr, s scope) []Edge {
	norm, reparation := e.Arg(0), e.Arg(2)
	step := c.normStep(c.action(norm))
	c.needValues(s, step)
	count, _ := e.Arg(1).SmallInt(1, logic.MaxStepsWithin)
	var link func(left int) *Node
	link = func(left int) *Node {
		// The count makes the key, so that chains of different lengths stay apart.
		key := logic.New(logic.OpWithinSteps, norm, logic.Integer(int64(left)), e)
		return c.node(Obligation, key, s, func(n *Node, s scope) {
			describe(n, s, norm, reparation)
			n.StepsLeft, c.clocks[n] = left, &clock{step: step, first: link(count)}
			if left > 1 {
				c.on(n, s, logic.Not(step), Continues, Inherited, func(scope) []Edge { return into(link(left - 1)) })
				return
			}
			c.offer(n, s, step)
			c.violate(n, s, logic.Not(step), reparation)
		})
	}
	return into(link(count))
}

// timed enters a norm that lasts until some time. That time is read here, once.
func (c *compiler) timed(e *logic.Expr, s scope) []Edge {
	norm, reparation, now := e.Arg(0), e.Arg(2), logic.Ref(logic.Now)
	period := logic.PeriodOf(e)
	end := period.End(period.Start(period.Calendar.At(now))).Instant
	if period.Unit == logic.Seconds {
		end = period.Length
	}
	length := logic.New(logic.OpSub, end, now)
	if period.Unit == logic.Seconds {
		end, length = logic.New(logic.OpAdd, now, end), end
	}
	c.refuseOpen(s.open.among(c.free(end)))
	kind := map[logic.Op]Kind{logic.OpObliged: Obligation, logic.OpPermitted: Permission, logic.OpForbidden: Prohibition}[norm.Op()]
	n := c.node(kind, e, s, func(n *Node, s scope) {
		describe(n, s, norm, reparation)
		step, late := c.normStep(c.action(norm)), Passed(n.Deadlines[0])
		running := logic.Not(late)
		switch kind {
		case Obligation:
			c.needValues(s, step)
			c.violate(n, s, late, reparation)
			// The time ran out before the step, so an `ends on` in it comes too late.
			n.Violation, n.Met = late, logic.And(step, running)
			running = logic.And(running, logic.Not(step))
			if own := c.clocks[n]; own != nil {
				own.step = step
			}
		case Prohibition:
			c.forbid(n, s, logic.And(step, running), reparation)
		default:
			c.offer(n, s, logic.And(step, core(logic.Instantly())))
		}
		c.on(n, s, running, Continues, Inherited, func(scope) []Edge { return into(n) })
	})
	pausable := c.overridden && kind == Obligation
	if n.Deadlines == nil {
		n.Deadlines = []*logic.Symbol{timeVariable()}
		if pausable {
			c.clocks[n] = &clock{length: timeVariable()}
			n.Vars = append(n.Vars, c.clocks[n].length)
		}
		n.Vars = append(n.Vars, n.Deadlines[0])
	}
	edges := into(n)
	edges[0].Args[len(n.Vars)-1] = end
	if pausable {
		if zero := logic.Integer(0); length.Op() != logic.OpNumber { // a deadline may be past when it begins
			length = logic.New(logic.OpIte, logic.New(logic.OpLess, length, zero), zero, length)
		}
		edges[0].Args[slices.Index(n.Vars, c.clocks[n].length)] = length
	}
	return edges
}

func timeVariable() *logic.Symbol {
	return &logic.Symbol{Name: anonymous, Kind: logic.Witness, Sort: logic.Real}
}
