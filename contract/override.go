package contract

import (
	"slices"

	"github.com/clprove/clprove/logic"
)

// yieldTo lets each norm of the winners suspend those of c's clause that clash with it.
func (c *compiler) yieldTo(winners []*compiler, laws []logic.Law) {
	var rivals []stance
	for _, winner := range winners {
		rivals = append(rivals, winner.stances()...)
	}
	for _, own := range c.stances() {
		n := own.Node
		var whilePaused []Override
		for _, rival := range rivals {
			when := clash(own, rival, laws)
			if when == logic.Never {
				continue
			}
			if n.Kind == Alternatives && len(n.Deadlines) > 0 || rival.Kind == Alternatives && len(rival.Deadlines) > 0 {
				refuse("an `or` between deadlines cannot take part in `overrides`; give the alternatives one deadline, as in O(a | b) within 30 days")
			}
			whilePaused = append(whilePaused, Override{rival.Node, when})
			n.Overridden = append(n.Overridden, Override{
				rival.Node, logic.And(when, dueWithin(n, rival.Node), dueWithin(rival.Node, n)),
			})
		}
		if c.clocks[n] != nil && n.Overridden != nil {
			c.pause(n, whilePaused)
		}
	}
}

// dueWithin says that a duty falls due before a prohibition is over. If it does
// not, there is time to meet it afterwards.
func dueWithin(duty, ban *Node) *logic.Expr {
	if duty.Kind != Obligation || ban.Kind != Prohibition || duty.Deadlines == nil || ban.Deadlines == nil {
		return logic.True
	}
	return logic.Not(logic.New(logic.OpLess, logic.Ref(ban.Deadlines[0]), logic.Ref(duty.Deadlines[0])))
}

// pause says what a duty with a deadline does while it is overridden: it starts afresh.
func (c *compiler) pause(n *Node, whilePaused []Override) {
	clock := c.clocks[n]
	paused := &Node{
		Clause: c.clause, Kind: n.Kind, Vars: append(slices.Clip(n.Vars), Held), Violation: logic.Never,
		Ended: n.Ended, Norm: n.Norm, Else: n.Else,
	}
	n.Paused = paused
	if clock.first != nil {
		paused.Edges = only(logic.And(logic.Not(clock.step), logic.Not(n.Ended)), Inherited, into(clock.first))
		for i := range paused.Edges {
			paused.Edges[i].Role = Continues
		}
		return
	}

	// The fresh deadline lies beyond the prohibition that caused it. A twin of
	// the node remembers that the duty is overridden all the same.
	resumed := n
	if !slices.Equal(whilePaused, n.Overridden) {
		twin := *n
		twin.Overridden, resumed = whilePaused, &twin
		c.clocks[resumed] = clock
		c.clause.Nodes = append(c.clause.Nodes, resumed)
	}
	afresh := func(e *logic.Expr) *logic.Expr {
		return Replace(e, logic.Ref(n.Deadlines[0]), logic.New(logic.OpAdd, logic.Ref(Held), logic.Ref(clock.length)))
	}
	paused.Violation = afresh(n.Violation)
	for _, edge := range n.Edges {
		edge.Guard, edge.Args = afresh(edge.Guard), slices.Clone(edge.Args)
		for i, arg := range edge.Args {
			edge.Args[i] = afresh(arg)
		}
		if edge.To == n {
			edge.To = resumed
		}
		paused.Edges = append(paused.Edges, edge)
	}
}

// A stance is a norm taken alone: with time standing still, and nothing to end it.
type stance struct {
	*Node
	violation *logic.Expr
	goal      *logic.Expr // what must be done at some step, or nil
	standing  bool        // it lasts, or comes back step after step with nothing to trigger it
}

func (c *compiler) stances() []stance {
	standing := map[*Node]bool{}
	for _, n := range c.clause.Nodes {
		if slices.ContainsFunc(n.Edges, func(e Edge) bool { return e.To == n }) {
			for _, edge := range n.Edges {
				standing[edge.To] = standing[edge.To] || edge.Cause != ByStep
			}
		}
	}
	var all []stance
	for _, n := range c.clause.Nodes {
		if n.Kind == Watcher {
			continue
		}
		s := stance{n, inTime(n, n.Violation), n.Met, standing[n]}
		if n.Ended != logic.Never {
			s.violation = Replace(s.violation, n.Ended, logic.Never)
		}
		if clock := c.clocks[n]; clock != nil {
			s.goal = clock.step
		}
		all = append(all, s)
	}
	return all
}

func inTime(n *Node, e *logic.Expr) *logic.Expr {
	for _, deadline := range n.Deadlines {
		e = Replace(e, Passed(deadline), logic.Never)
	}
	return e
}

// clash returns the condition under which two norms are in conflict, although
// neither is on its own. A prohibition yields only for the matches that clash,
// if there are such.
func clash(loser, winner stance, laws []logic.Law) *logic.Expr {
	if !related(loser, winner, laws) {
		return logic.Never
	}
	allowed := logic.Not(exists(winner.Match, winner.violation))
	under := func(demand *logic.Expr) *logic.Expr {
		both := logic.And(demand, allowed)
		together := logic.And(
			loser.leeway(both, winner.holdsBack(loser, allowed), laws),
			winner.leeway(both, loser.holdsBack(winner, demand), laws))
		return simplest(logic.And(logic.Not(together), loser.leeway(demand, logic.True, laws), winner.leeway(allowed, logic.True, laws)))
	}
	when := under(logic.Not(loser.violation))
	if when == logic.Never && len(loser.Match) > 0 {
		return under(logic.Not(exists(loser.Match, loser.violation)))
	}
	return when
}

// related is a quick test that most pairs fail: norms on unrelated actions never clash.
func related(a, b stance, laws []logic.Law) bool {
	mine, theirs := a.symbols(), b.symbols()
	if mine == nil || theirs == nil {
		return true
	}
	shares := func(these, those []*logic.Symbol) bool {
		return slices.ContainsFunc(these, func(s *logic.Symbol) bool {
			return s.Kind != logic.Witness && slices.Contains(those, s)
		})
	}
	return shares(mine, theirs) || slices.ContainsFunc(laws, func(law logic.Law) bool {
		symbols := logic.Symbols(law.Formula)
		return law.Kind == logic.Conflict && shares(symbols, mine) && shares(symbols, theirs)
	})
}

// symbols lists what a norm speaks of, or is nil if it speaks of whole steps.
func (s stance) symbols() []*logic.Symbol {
	formulas := append(slices.Concat(s.Offers...), s.violation)
	if s.goal != nil {
		formulas = append(formulas, s.goal)
	}
	for part := range logic.Subexprs(formulas...) {
		if part.Op() == logic.OpExactly {
			return nil
		}
	}
	return logic.Symbols(formulas...)
}

// holdsBack returns what s demands of the step, whenever that is, that meets the other's goal.
func (s stance) holdsBack(other stance, demand *logic.Expr) *logic.Expr {
	outlasted := s.Deadlines != nil && other.Deadlines == nil && other.StepsLeft == 0
	if !s.standing || outlasted {
		return logic.True
	}
	return demand
}

// leeway says that the norm can be followed when the next step must make now
// true, and the step that meets its goal must make later true.
func (s stance) leeway(now, later *logic.Expr, laws []logic.Law) *logic.Expr {
	offered := possible(now, laws)
	if s.Offers != nil {
		offered = logic.Never
		for _, steps := range s.Offers {
			each := logic.True
			for _, step := range steps {
				each = logic.And(each, possible(logic.And(step, now), laws))
			}
			offered = logic.Or(offered, each)
		}
	}
	if s.goal == nil {
		return offered
	}
	return logic.And(offered, possible(logic.And(inTime(s.Node, s.goal), later), laws))
}
