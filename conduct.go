package clprove

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/clprove/clprove/contract"
	"github.com/clprove/clprove/contract/analysis"
	"github.com/clprove/clprove/internal/trusted/spec"
)

// compileContracts refuses a `complies` or a `refines` about a clause that does not say which norms are in force.
func compileContracts(module *spec.Module) (err error) {
	seen := map[*spec.Contract]bool{nil: true}
	for _, claim := range module.Claims {
		for _, c := range []*spec.Contract{claim.Refiner, claim.Target} {
			if !seen[c] {
				_, failure := contract.Compile(module, c)
				seen[c], err = true, errors.Join(err, failure)
			}
		}
	}
	return err
}

// judgeConduct settles M complies C, and A refines B.
func (t *task) judgeConduct(ctx context.Context, w *worker) outcome {
	breach, err := t.findBreach(ctx, w)
	if errors.Is(err, errTimeout) {
		return t.unknown(t.outOfTime())
	} else if err != nil {
		return t.unknown(err.Error())
	}
	o := t.unknown("")
	o.Breach = breach
	o.conclude(breach == nil)
	return o
}

func (t *task) findBreach(ctx context.Context, w *worker) (*analysis.Breach, error) {
	target, err := contract.Compile(t.unit.Module, t.claim.Target)
	if err != nil {
		return nil, err
	}
	if t.claim.Model != nil {
		return analysis.Complies(ctx, t.claim.Model, target, w.solver)
	}
	refiner, err := contract.Compile(t.unit.Module, t.claim.Refiner)
	if err != nil {
		return nil, err
	}
	return analysis.Refines(ctx, refiner, target, w.solver)
}

// conflict describes a conflict in a contract that the claim assumes, or returns "".
func (v *vacuityTest) conflict() string {
	for _, c := range v.claim.Assumed {
		if why := remembered(v, c, func() (string, error) { return v.conflictIn(c) }); why != "" {
			return why
		}
	}
	return ""
}

func (v *vacuityTest) conflictIn(c *spec.Contract) (string, error) {
	network, err := contract.Compile(v.unit.Module, c)
	if err != nil {
		return "", nil // it has no norms in force that could clash
	}
	report := analysis.Conflicts(v.ctx, network, v.worker.solver, analysis.Options{Limit: 1, Brief: true})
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
