package network

import (
	"slices"

	"github.com/clprove/clprove/logic"
)

// A stance is a norm taken alone: with time standing still, and nothing to end it.
type stance struct {
	*Node
	violation *logic.Expr
	options   []Option
	standing  bool            // it lasts, or comes back step after step with nothing to trigger it
	actions   []*logic.Symbol // with the variables, all that it speaks of; nil if it speaks of whole steps
}

func (c *compiler) stances() (all []stance) {
	standing := map[*Node]bool{}
	for _, n := range c.clause.Nodes {
		if slices.ContainsFunc(n.OnStep.Edges, func(e Edge) bool { return e.To == n }) {
			for _, edge := range n.OnStep.Edges {
				standing[edge.To] = standing[edge.To] || edge.Cause != ByStep || edge.To == n
			}
		}
	}
	for _, n := range c.clause.Nodes {
		d := c.details[n]
		if n.Kind == Watcher || n.Waits == ByOverride {
			continue
		}
		s := stance{Node: n, violation: d.violation, options: n.Options, standing: standing[n]}
		if d.lifted != nil {
			s.violation = logic.And(s.violation, logic.Not(d.lifted))
		}
		if n.StepsLeft > 1 {
			s.options = []Option{{Duties: []Duty{{Met: d.goal}}}}
		}
		formulas := append(s.wishes(), d.violation)
		if !slices.ContainsFunc(slices.Collect(logic.Subexprs(formulas...)), func(e *logic.Expr) bool { return e.Op() == logic.OpExactly }) {
			s.actions = logic.Symbols(formulas...)
		}
		all = append(all, s)
	}
	return all
}

// wishes lists the steps that the norm offers or waits for.
func (s stance) wishes() (steps []*logic.Expr) {
	for _, o := range s.options {
		steps = append(steps, o.Offers...)
		for _, duty := range o.Duties {
			steps = append(steps, duty.Met)
		}
	}
	return steps
}

// demand is what a step must do to comply with the norm.
func (s stance) demand() *logic.Expr { return logic.Not(Exists(s.OnStep.Match, s.violation)) }

// clash returns the condition, on the present state and the variables of both, under which two norms
// cannot be followed together although each can alone. Of a prohibition with a Match, only
// those matches clash that are in a step made of what the winner wishes for in vain.
func (b *builder) clash(loser, winner stance) *logic.Expr {
	if !b.related(loser, winner) {
		return logic.Never
	}
	theirs, ours, t := winner.demand(), loser.demand(), trial{b.Module.Laws, b.possibles, b.circumstances(loser, winner)}
	alone := logic.And(t.followable(loser, ours, logic.True), t.followable(winner, theirs, logic.True))
	both := logic.And(ours, theirs)
	together := logic.And(t.followable(loser, both, winner.holdsBack(loser, theirs)), t.followable(winner, both, loser.holdsBack(winner, ours)))
	clashes := simplest(logic.And(alone, logic.Not(together)))
	if loser.OnStep.Match == nil || clashes == logic.Never {
		return clashes
	}
	needed := logic.Never
	for _, wish := range append(winner.wishes(), logic.True) {
		wish = logic.And(wish, theirs)
		s := Sketch{Laws: b.Module.Laws}
		s.Propose(wish)
		s.Kept = t.given
		needed = logic.Or(needed, logic.And(logic.Not(t.possible(logic.And(wish, ours))), s.Possible(s.Lawful(logic.And(wish, loser.violation)))))
	}
	return simplest(logic.And(clashes, needed))
}

// A trial asks which steps two norms allow.
type trial struct {
	laws  []logic.Law
	known map[*logic.Expr]*logic.Expr // what is possible where nothing is given
	// given are the variables that change only by the updates of the actions that the norms ask for. A step may change any other.
	given map[*logic.Symbol]*logic.Kept
}

// circumstances returns the variables that a prohibition reads and the winner does not. Whoever has
// the right to an act need not also change them, in the same step, so that the prohibition no longer applies.
func (b *builder) circumstances(loser, winner stance) map[*logic.Symbol]*logic.Kept {
	given, asked := map[*logic.Symbol]*logic.Kept{}, append(winner.wishes(), winner.violation)
	for _, x := range logic.Symbols(loser.violation) {
		if loser.Kind != Prohibition || x.Kind != logic.Variable || slices.ContainsFunc(asked, func(e *logic.Expr) bool { return readsAfter(e, x) }) {
			continue
		}
		given[x] = &logic.Kept{Variable: x}
		if i := slices.IndexFunc(b.Module.Kept, func(k *logic.Kept) bool { return k.Variable == x }); i >= 0 {
			given[x] = b.Module.Kept[i]
		}
	}
	return given
}

// related is a quick test that most pairs fail: norms on unrelated actions never clash.
func (b *builder) related(loser, winner stance) bool {
	shares := func(these, those []*logic.Symbol) bool {
		return slices.ContainsFunc(these, func(s *logic.Symbol) bool { return s.Kind != logic.Witness && slices.Contains(those, s) })
	}
	return loser.actions == nil || winner.actions == nil || shares(loser.actions, winner.actions) ||
		slices.ContainsFunc(b.Module.Laws, func(law logic.Law) bool {
			symbols := logic.Symbols(law.Formula)
			return law.Kind == logic.Conflict && shares(symbols, loser.actions) && shares(symbols, winner.actions)
		})
}

// holdsBack returns what s demands of the step, whenever that is, that meets the other's duty.
func (s stance) holdsBack(other stance, demand *logic.Expr) *logic.Expr {
	outlasted := s.Timers != nil && other.Timers == nil && other.StepsLeft == 0
	if !s.standing || outlasted {
		return logic.True
	}
	return demand
}

// followable says that a norm can be followed when the next step must make now
// true, and the step that meets a duty must make later true.
func (t trial) followable(s stance, now, later *logic.Expr) *logic.Expr {
	some := logic.Truth(s.options == nil)
	for _, o := range s.options {
		each := logic.True
		for _, step := range o.Offers {
			each = logic.And(each, t.possible(logic.And(step, now)))
		}
		for _, duty := range o.Duties {
			each = logic.And(each, t.possible(logic.And(duty.Met, later)))
		}
		some = logic.Or(some, each)
	}
	return logic.And(t.possible(now), some)
}

// possible says that some step obeys the `conflict` declarations and makes a guard true.
func (t trial) possible(guard *logic.Expr) *logic.Expr {
	if known := t.known[guard]; known != nil && len(t.given) == 0 {
		return known
	}
	s := Sketch{Laws: t.laws}
	s.Propose(guard)
	s.Kept = t.given // only now, so that no action is proposed for the sake of its updates
	possible := s.Possible(s.Lawful(guard))
	if len(t.given) == 0 {
		t.known[guard] = possible
	}
	return possible
}
