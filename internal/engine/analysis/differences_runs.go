package analysis

import (
	"cmp"
	"slices"

	"github.com/clprove/clprove/internal/engine/simulate"
	"github.com/clprove/clprove/internal/trusted/conduct"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/trace"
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
		case theirs != nil && aspect == Compliance || slices.ContainsFunc(v.Rescheduled, func(n *network.Node) bool { return slices.Contains(ours, n.Clause) }) ||
			!slices.EqualFunc(ours, theirs, func(a, b *network.Clause) bool { return a.Name == b.Name }):
			return simulate.Lost
		case aspect > Reparation:
			holder := aspect.holder(stricter)
			if _, found := c.unmatched(aspect, holder, changed(v, holder), c.sides[1-holder], [2]*trace.Replayed(ends)); found {
				return simulate.Reached
			}
		}
		return simulate.Open
	}, changed(v, aspect.holder(stricter)), c.sides[:]...))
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
