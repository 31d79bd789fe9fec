package analysis

import (
	"cmp"
	"errors"
	"slices"

	"github.com/clprove/clprove/internal/engine/simulate"
	"github.com/clprove/clprove/internal/trusted/conduct"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/safety"
	"github.com/clprove/clprove/internal/trusted/trace"
	"github.com/clprove/clprove/logic"
)

// simulate looks, once for each aspect, for a run on which a version is the stricter. For a Compliance, the other is never violated.
func (c *comparer) simulate(v *conduct.Versions, stricter int, aspect Aspect) *trace.Run {
	if c.simulated[stricter][aspect] {
		return nil
	}
	c.simulated[stricter][aspect] = true
	return simulate.Search(c.ctx, seeking(func(ends []*trace.Replayed) simulate.Progress {
		ours, theirs := violatedLast(ends[stricter], c.sides[stricter]), violatedLast(ends[1-stricter], c.sides[1-stricter])
		switch {
		case ours != nil && theirs == nil && aspect <= Reparation:
			return simulate.Reached
		case theirs != nil && aspect == Compliance || !slices.EqualFunc(ours, theirs, func(a, b *network.Clause) bool { return a.Name == b.Name }):
			return simulate.Lost
		case aspect > Reparation:
			holder := aspect.holder(stricter)
			if _, found := c.unmatched(aspect, holder, [2]conduct.Side{v.Ours, v.Theirs}[holder], c.sides[1-holder], [2]*trace.Replayed(ends)); found {
				return simulate.Reached
			}
		}
		return simulate.Open
	}, [2]conduct.Side{v.Ours, v.Theirs}[aspect.holder(stricter)], c.sides[:]...))
}

// compliant returns a difference on a run that complies with the laxer version if it soon finds one, and otherwise the given one.
func (c *comparer) compliant(s search, v *conduct.Versions, stricter int, known *Difference) *Difference {
	if known == nil || known.Aspect != Reparation {
		return known
	}
	shown := func(run *trace.Run) *Difference {
		if run != nil {
			if d, _, _ := c.confirm(v, stricter, Reparation, run, new(c.heeded)); d != nil && d.Aspect == Compliance {
				return d
			}
		}
		return nil
	}
	if answer := s.CheckBriefly(c.ctx, v.Bounds[stricter].Violations, v.Compliant); answer.Holds {
		return known
	} else if answer.Run != nil {
		if d := shown(runOf(c.module, answer.Run)); d != nil {
			return d
		}
	}
	return cmp.Or(shown(c.simulate(v, stricter, Compliance)), known)
}

// remedies is what the changed clauses of a version say about deadlines and what follows when they are missed.
type remedies struct {
	bare        []*logic.Expr // each clause without its last reparations
	causes      []*logic.Expr // those of bare that have a reparation
	reparations []*logic.Expr
	steps       []*logic.Expr // the deadlines in steps
	responses   []string      // the clauses that wait for a violation; as text, since each version has its own violated(c)
}

func remediesOf(side conduct.Side) (r remedies) {
	outcome := func(s *logic.Symbol) bool { return s.Outcome }
	responds := func(c *network.Clause) bool {
		return c.Formula.MentionsFunc(func(s *logic.Symbol) bool {
			return s.Outcome || s.History != nil && s.History.Step.MentionsFunc(outcome)
		})
	}
	answered := slices.ContainsFunc(side.Clauses, responds)
	repaired := func(e *logic.Expr) bool {
		return (e.Op() == logic.OpWithinTime || e.Op() == logic.OpBy || e.Op() == logic.OpWithinSteps) && e.Arg(2) != logic.True
	}
	for _, c := range side.Clauses {
		before := len(r.reparations)
		for e := range logic.Subexprs(c.Formula) {
			if repaired(e) {
				r.reparations = append(r.reparations, e.Arg(2))
			}
			if e.Op() == logic.OpWithinSteps {
				r.steps = append(r.steps, e.Arg(1))
			}
		}
		if responds(c) {
			r.responses = append(r.responses, notation.String(c.Formula))
		}
		bare := logic.Rewrite(c.Formula, func(e *logic.Expr, rewrite func(*logic.Expr) *logic.Expr) *logic.Expr {
			if repaired(e) && !slices.ContainsFunc(slices.Collect(logic.Subexprs(e.Arg(2))), repaired) {
				return e.With(e.Arg(0), e.Arg(1), logic.True)
			}
			return e.Map(rewrite)
		})
		if r.bare = append(r.bare, bare); len(r.reparations) > before || answered && !responds(c) {
			r.causes = append(r.causes, bare)
		}
	}
	return r
}

// inStepWith reports whether the other version has each deadline of this one that has a reparation.
func (r remedies) inStepWith(other remedies) bool {
	return !slices.ContainsFunc(r.causes, func(e *logic.Expr) bool { return !slices.Contains(other.bare, e) })
}

var errLagsBySteps = errors.New("a deadline in steps and its reparation have both changed, and runs that miss both deadlines are not compared")

// lagging looks for a reparation that makes a version stricter although its deadline is the later one.
// The versions are then never violated together, so it lets time pass until both deadlines are missed.
// The error says why there may be one although none was found.
func (c *comparer) lagging(later int) (_ *Difference, doubt error) {
	v := conduct.Compare(c.sides[0], c.sides[1], c.heeded.Clauses, true)
	ours, theirs := remediesOf(v.Ours), remediesOf(v.Theirs)
	if ours.inStepWith(theirs) && theirs.inStepWith(ours) ||
		slices.Equal(ours.reparations, theirs.reparations) && slices.Equal(ours.responses, theirs.responses) {
		return nil, nil
	} else if ours.steps != nil && theirs.steps != nil && !slices.Equal(ours.steps, theirs.steps) {
		return nil, errLagsBySteps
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
