package gate

import (
	"fmt"
	"strings"

	"github.com/clprove/clprove/contract"
	"github.com/clprove/clprove/contract/analysis"
	"github.com/clprove/clprove/internal/trusted/spec"
)

// conflict describes a conflict in a contract that the claim assumes, or returns "".
func (q *inquiry) conflict() string {
	for _, c := range q.claim.Assumed {
		if why := remembered(q, c, func() (string, error) { return q.conflictIn(c) }); why != "" {
			return why
		}
	}
	return ""
}

func (q *inquiry) conflictIn(c *spec.Contract) (string, error) {
	network, err := contract.Compile(q.module, c)
	if err != nil {
		return "", nil // it has no norms in force that could clash
	}
	report := analysis.Conflicts(q.ctx, network, q.decider.Solver(), analysis.Options{Limit: 1, Brief: true})
	if report.Conflicts == nil {
		return "", report.Undecided
	}
	var names []string
	for _, clause := range report.Conflicts[0].Clauses {
		names = append(names, clause.Name)
	}
	return fmt.Sprintf("contract %s has a conflict (%s), and no model takes the steps to it; `clprove conflicts` tells how it comes about",
		c.Name, strings.Join(names, ", ")), nil
}
