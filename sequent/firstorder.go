package sequent

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/clprove/clprove/logic"
)

// A Solver decides side goals. The kernel takes its word; package smt gives one that asks Z3.
// It must be comparable, since a theorem remembers it.
type Solver interface {
	// Contradictory reports whether no state makes all the formulas true. They have no modality.
	Contradictory(ctx context.Context, formulas []*logic.Expr) (bool, error)
	Version() string
}

// ErrSideGoal says that Z3 found a side goal false. If Z3 gives no answer, the
// error is the Solver's instead, and the proof may still be right.
var ErrSideGoal = errors.New("its side goal is false: Z3 finds values for which it fails")

// firstOrder, where Γ and Δ have no modality and no focus:
//
//	─────── Z3 finds no state in which Γ is true and Δ is false
//	 Γ ⊢ Δ
func (c *checker) firstOrder(*Line) error {
	if c.Solver == nil {
		return errors.New("it has a side goal, and there is no solver")
	}
	var denial []*logic.Expr
	for _, l := range c.conclusion {
		if f := c.formula(l); !c.annotated(l) && !f.Expr.Has(logic.Modal) {
			denial = append(denial, f.Expr)
		}
	}
	switch contradictory, err := c.Solver.Contradictory(c.ctx, denial); {
	case err != nil:
		return err
	case !contradictory:
		return ErrSideGoal
	}
	c.grounds.sideGoals[logic.And(denial...)], c.grounds.solvers[c.Solver] = true, c.Solver.Version()
	return nil
}

// SideGoals returns how many different side goals t takes on Z3's word, those
// of its lemmas included, and the version of that Z3.
func (t *Theorem) SideGoals() (count int, version string) {
	versions := slices.Collect(maps.Values(t.grounds.solvers))
	if len(versions) == 0 {
		return 0, ""
	}
	return len(t.grounds.sideGoals), slices.Min(versions)
}
