package analysis

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/conduct"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/trace"
	"github.com/clprove/clprove/logic"
)

// options returns those of an instance, with its values.
func options(i trace.Instance) (all []network.Option) {
	for _, o := range i.Node.Options {
		var own network.Option
		if o.Anything != nil {
			own.Anything = logic.Put(o.Anything, i.Node.Vars, i.Args)
		}
		for _, offer := range o.Offers {
			own.Offers = append(own.Offers, logic.Put(offer, i.Node.Vars, i.Args))
		}
		for _, duty := range o.Duties {
			own.Duties = append(own.Duties, network.Duty{Met: logic.Put(duty.Met, i.Node.Vars, i.Args)})
		}
		all = append(all, own)
	}
	return all
}

// mayFollow reports whether each step that makes one condition true may make the other true, for all that Z3 can tell.
func (q *inquiry) mayFollow(given, wanted *logic.Expr) bool {
	pair := [2]*logic.Expr{given, wanted}
	if _, known := q.follows[pair]; !known && conduct.Related(given, wanted) {
		follows, err := q.solver.Contradictory(q.ctx, []*logic.Expr{given, logic.Not(wanted)})
		q.follows[pair] = follows || err != nil
	}
	return q.follows[pair]
}

// unmatched returns an offer or a duty that one side has at the end of a run, and the other lacks. The first is of the network at a position.
func (q *inquiry) unmatched(aspect Aspect, holder int, has, lacking conduct.Side, ends [2]*trace.Replayed) (_ trace.Instance, found bool) {
	lacks, others := q.lacksDuty, instancesOf(ends[1-holder], lacking)
	if aspect == Offer {
		lacks = q.lacksOffer
	}
	for _, instance := range instancesOf(ends[holder], has) {
		if lacks(ends, instance, others) {
			return instance, true
		}
	}
	return trace.Instance{}, false
}

// lacksOffer reports whether an instance surely offers something that the others do not.
func (q *inquiry) lacksOffer(ends [2]*trace.Replayed, instance trace.Instance, others []trace.Instance) bool {
	permits := instance.Node.Kind == network.Permission
	offering := conduct.Offering{
		Some:  func(_ *network.Node, condition *logic.Expr) *logic.Expr { return condition },
		Holds: func(condition *logic.Expr) *logic.Expr { return q.settled(condition, ends) },
		Serves: func(given, wanted *logic.Expr) *logic.Expr {
			if permits {
				return logic.Or(logic.Truth(q.mayFollow(wanted, given)), q.settled(conduct.Includes(given, wanted), ends))
			}
			return logic.Truth(given == wanted || q.mayFollow(given, wanted) && q.mayFollow(wanted, given))
		},
		Piecemeal: permits,
	}
	for _, other := range others {
		offering.Nodes = append(offering.Nodes, &network.Node{Options: options(other)})
	}
	return conduct.Optional(instance.Node) && offering.Covers(options(instance)) == logic.Never
}

// settled returns the truth of a condition at the end of a run. A monitor keeps only the totals that its own clauses read.
func (q *inquiry) settled(condition *logic.Expr, ends [2]*trace.Replayed) *logic.Expr {
	truths := [2]*logic.Expr{ends[0].Settle(q.ctx, condition), ends[1].Settle(q.ctx, condition)}
	if truths[0] == truths[1] {
		return truths[0]
	}
	knows := func(end *trace.Replayed) bool {
		var formulas []*logic.Expr
		for _, c := range end.Network().Clauses {
			formulas = append(formulas, c.Formulas()...)
		}
		read := logic.Symbols(formulas...)
		return !condition.MentionsFunc(func(s *logic.Symbol) bool { return s.Kind == logic.Variable && !slices.Contains(read, s) })
	}
	if known := [2]bool{knows(ends[0]), knows(ends[1])}; known[0] != known[1] {
		return truths[slices.Index(known[:], true)]
	}
	return condition
}

// lacksDuty reports whether an instance is a pending duty that no duty among the others would meet.
func (q *inquiry) lacksDuty(_ [2]*trace.Replayed, instance trace.Instance, others []trace.Instance) bool {
	met := logic.Never
	for _, o := range options(instance) {
		for _, duty := range o.Duties {
			met = logic.Or(met, duty.Met)
		}
	}
	return instance.Node.Pending() && !slices.ContainsFunc(others, func(other trace.Instance) bool {
		goal := other.Node.OnStep.Fulfilled
		return goal != nil && q.mayFollow(logic.Put(goal, other.Node.Vars, other.Args), met)
	})
}
