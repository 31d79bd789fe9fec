package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/engine/analysis"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// conflict describes a conflict that the proof depends on, in a contract that the claim assumes, or returns "".
func (q *inquiry) conflict() string {
	for _, c := range q.claim.Assumed {
		var names []string
		for _, clause := range q.neededConflict(c, q.followsFrom(c)) {
			names = append(names, clause.Name)
		}
		if names != nil {
			return fmt.Sprintf("its proof needs a conflict of contract %s (%s), and no model takes the steps to that; `clprove conflicts` tells how it comes about",
				c.Name, strings.Join(names, ", "))
		}
	}
	return ""
}

// followsFrom returns the test whether the claim holds with only a part of a contract that it assumes.
func (q *inquiry) followsFrom(c *spec.Contract) func(*spec.Contract, []*spec.Clause) bool {
	given, conclusion := implication(q.claim.Formula)
	return func(part *spec.Contract, dropped []*spec.Clause) bool {
		q.compiles(part)
		whole, _ := network.Formula(q.module, c) // if it has none, the claim names only its clauses
		weaker := map[*logic.Expr]*logic.Expr{}
		for _, clause := range dropped {
			weaker[clause.Formula] = logic.True
		}
		if formula, err := network.Formula(q.module, part); err == nil && whole != nil {
			weaker[whole] = formula
		}
		return q.valid(logic.Implies(weakened(given, weaker), conclusion))
	}
}

// neededConflict drops a clause of one conflict after another while the claim
// still follows. It returns the clauses of the first conflict that can spare none, or nil.
func (q *inquiry) neededConflict(c *spec.Contract, follows func(part *spec.Contract, dropped []*spec.Clause) bool) []*spec.Clause {
	var dropped []*spec.Clause
	conflict := remembered(q, c, func() ([]string, error) { return q.conflictIn(c) })
	for conflict != nil {
		clauses := slices.DeleteFunc(slices.Clone(c.Clauses), func(clause *spec.Clause) bool { return !slices.Contains(conflict, clause.Name) })
		spare := slices.IndexFunc(clauses, func(clause *spec.Clause) bool {
			more := append(slices.Clip(dropped), clause)
			return follows(without(c, more), more)
		})
		if spare < 0 && q.open {
			return nil
		} else if spare < 0 {
			return clauses
		}
		dropped = append(dropped, clauses[spare])
		var err error
		conflict, err = q.conflictIn(without(c, dropped))
		q.open = q.open || err != nil
	}
	return nil
}

// weakened returns a hypothesis with other formulas in place of some of its conjuncts, also beneath `always` and boxes.
func weakened(e *logic.Expr, others map[*logic.Expr]*logic.Expr) *logic.Expr {
	switch op := e.Op(); {
	case others[e] != nil:
		return others[e]
	case op == logic.OpAnd || op == logic.OpAlways || op == logic.OpNext || op == logic.OpBox:
		return e.Map(func(part *logic.Expr) *logic.Expr { return weakened(part, others) })
	}
	return e
}

// without returns a copy of a contract that lacks some of its clauses.
func without(c *spec.Contract, dropped []*spec.Clause) *spec.Contract {
	part, copies := *c, map[*spec.Clause]*spec.Clause{}
	part.Clauses = nil
	for _, clause := range c.Clauses {
		if !slices.Contains(dropped, clause) {
			copies[clause] = new(*clause)
			part.Clauses = append(part.Clauses, copies[clause])
		}
	}
	for _, clause := range part.Clauses {
		overridden := clause.Overrides
		clause.Overrides = nil
		for _, other := range overridden {
			if copies[other] != nil {
				clause.Overrides = append(clause.Overrides, copies[other])
			}
		}
	}
	return &part
}

// conflictIn returns the names of the clauses of one conflict of the contract, or nil.
func (q *inquiry) conflictIn(c *spec.Contract) (names []string, err error) {
	q.compiles(c)
	report, err := analysis.Conflicts(q.ctx, q.module, c, q.decider.Solver(), analysis.Options{Limit: 1, Brief: true, Unproved: true})
	if err != nil {
		return nil, nil // it has no norms in force that could clash
	}
	if report.Conflicts == nil {
		return nil, report.Undecided
	}
	for _, clause := range report.Conflicts[0].Clauses {
		names = append(names, clause.Name)
	}
	return names, nil
}
