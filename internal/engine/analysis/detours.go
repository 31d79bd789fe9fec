package analysis

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/clprove/clprove/internal/trusted/conduct"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/safety"
	"github.com/clprove/clprove/internal/trusted/trace"
	"github.com/clprove/clprove/logic"
)

// These bound the search for a plainer run than the one that is known.
const (
	maxDetours    = 6
	maxDetourTime = 2 * time.Second
)

// compliant returns a difference on a run that complies with the laxer version if it soon finds one, and otherwise the given one.
func (c *comparer) compliant(stricter int, known *Difference) *Difference {
	heeded, again := c.heeded, known != nil && known.Aspect == Reparation
	ctx, cancel := context.WithTimeout(c.ctx, maxDetourTime)
	defer cancel()
	for round := 0; again && round < maxDetours; round++ {
		v := conduct.Compare(c.sides[0], c.sides[1], heeded.Clauses, true)
		s := c.searchPart(v.Problem, pairings(v.Comparison))
		answer := s.Check(ctx, v.Bounds[stricter].Violations, v.Compliant)
		if answer.Run == nil {
			break
		}
		run, before := runOf(c.module, answer.Run), len(heeded.Clauses)
		if d, _, _ := c.confirm(v, stricter, Reparation, run, &heeded); d != nil && d.Aspect == Compliance {
			return d
		} else if replayed, err := trace.Replay(c.sides[0].Part(), run); err == nil {
			heeded = heed(heeded, c.sides[0], replayed, run, nil)
		}
		again = len(heeded.Clauses) > before
	}
	return known
}

// shapeOf returns a node's reparation without the variables of its own network.
func shapeOf(n *network.Node) *logic.Expr {
	shape := n.Else
	for _, x := range logic.Symbols(shape) {
		if x.Kind == logic.Witness {
			shape = logic.Bind(logic.OpForall, x, shape)
		}
	}
	return shape
}

// lagging looks for a reparation that makes a version stricter although its deadline is the later one.
// The versions are then never violated together, so it lets time pass until both deadlines are missed.
// The error says why there may be one although none was found.
func (c *comparer) lagging(later int) (_ *Difference, doubt error) {
	v := conduct.Compare(c.sides[0], c.sides[1], c.heeded.Clauses, true)
	reparations := func(side conduct.Side) (all []*logic.Expr) {
		for _, n := range side.Nodes() {
			if n.Else != nil && n.Timers != nil {
				all = append(all, shapeOf(n))
			}
		}
		return all
	}
	if slices.Equal(reparations(v.Ours), reparations(v.Theirs)) {
		return nil, nil
	}
	old := func(e *logic.Expr) *logic.Expr { before, _ := logic.Old(e); return before }
	fact := func(name string) *logic.Expr {
		return logic.Ref(&logic.Symbol{Name: name, Kind: logic.Variable, Sort: logic.Bool})
	}
	waiting, waited, first, second := fact("waiting"), fact("waited"), v.Violated[1-later], v.Violated[later]
	p := v.With()
	p.Definitions = append(slices.Clip(p.Definitions),
		safety.Definition{Symbol: waiting.Symbol(), First: logic.Never, Then: logic.And(v.Ticks(), logic.Not(second), logic.Or(first, old(waiting)))},
		safety.Definition{Symbol: waited.Symbol(), First: logic.Never, Then: old(waiting)})
	p.Step = append(slices.DeleteFunc(slices.Clone(p.Step), func(e *logic.Expr) bool { return e == old(v.Agreed) }),
		old(logic.Or(v.Agreed, waiting, waited)), logic.Implies(old(waiting), logic.And(v.Ticks(), logic.Not(first))))

	b, aspects := v.Bounds[later], []Aspect{Reparation, Offer, Duty}
	for _, bound := range []*logic.Expr{b.Violations, b.Permissions, b.Duties} {
		p.Safe = append(p.Safe, logic.Or(waiting, waited, bound))
	}
	for i, answer := range c.searchPart(p, nil).CheckAll(c.ctx, p.Safe[len(p.Safe)-len(aspects):]) {
		if answer.Run != nil {
			if d, _, _ := c.confirm(v, later, aspects[i], runOf(c.module, answer.Run), new(c.heeded)); d != nil {
				return d, nil
			}
		}
		if !answer.Holds {
			doubt = cmp.Or(doubt, answer.Reason, errUnconfirmed)
		}
	}
	return nil, doubt
}
