package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/engine/analysis"
	"github.com/clprove/clprove/internal/trusted/conduct"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/spec"
)

// unbreakable says that every run complies with the contract on the right of `refines` or `complies`, or returns "".
func (q *inquiry) unbreakable() string {
	if remembered(q, [1]*spec.Contract{q.claim.Target}, func() (bool, error) { return q.refines(&spec.Contract{}, q.claim.Target) }) {
		return fmt.Sprintf("no run at all can violate `%s`; what a contract offers is compared by `clprove diff`", q.claim.Target.Name)
	}
	return ""
}

// aboutRefinement says that some clause of the conclusion follows only from a conflict of the premise, or returns "".
func (q *inquiry) aboutRefinement() string {
	for _, clause := range q.claim.Problem.(*conduct.Comparison).Theirs.Clauses {
		part := q.claim.Problem.(*conduct.Comparison).Theirs.Only(clause).Part()
		conclusion := without(q.claim.Target, slices.DeleteFunc(slices.Clone(q.claim.Target.Clauses), func(c *spec.Clause) bool {
			return slices.ContainsFunc(part.Clauses, func(own *network.Clause) bool { return own.Clause == c })
		}))
		var names []string
		for _, c := range q.neededConflict(q.claim.Refiner, func(premise *spec.Contract, _ []*spec.Clause) bool {
			follows, err := q.refines(premise, conclusion)
			q.open = q.open || err != nil
			return follows
		}) {
			names = append(names, c.Name)
		}
		if names != nil {
			return fmt.Sprintf("its proof needs a conflict of `%s` (%s), after which no run complies; `clprove conflicts` tells how it comes about",
				q.claim.Refiner.Name, strings.Join(names, ", "))
		}
	}
	return ""
}

// refines reports whether the kernel accepts a proof that one contract refines another. The error says why that is not known.
func (q *inquiry) refines(premise, conclusion *spec.Contract) (bool, error) {
	q.compiles(premise, conclusion)
	claim := &spec.Claim{Refiner: premise, Target: conclusion}
	if err := conduct.State(q.module, claim); err != nil {
		return false, nil
	}
	found, _ := analysis.Settle(q.ctx, q.module, claim, q.decider.Solver())
	return found.Theorem != nil, found.Reason
}
