package verdict

import (
	"errors"

	"github.com/clprove/clprove/internal/trusted/conduct"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/sequent"
)

// freedomOf returns the statement of a claim conflict_free(c), or nil.
func freedomOf(claim *spec.Claim) *conduct.Freedom {
	f, _ := claim.Problem.(*conduct.Freedom)
	return f
}

// ByFreedom seals that a contract has no conflict. The theorem is of the claim's own problem, with any plans.
func ByFreedom(module *spec.Module, claim *spec.Claim, planned *conduct.Freedom, theorem *sequent.Theorem) (Sealed, error) {
	if f := freedomOf(claim); f == nil || planned.Network != f.Network {
		return Sealed{}, errOtherGoal
	}
	if err := Establishes(module, theorem, planned.Problem().Formula()); err != nil {
		return Sealed{}, err
	}
	return seal(claim, true), nil
}

// ByConflict seals that a contract has a conflict: the monitor has followed a run, and the theorem says what cannot be done after it.
func ByConflict(module *spec.Module, claim *spec.Claim, conflict *conduct.Conflict, theorem *sequent.Theorem) (Sealed, error) {
	f := freedomOf(claim)
	if f == nil || conflict.End().Network() != f.Network {
		return Sealed{}, errOtherGoal
	}
	if !conflict.End().Starts(f.Begins()) {
		return Sealed{}, errors.New("the run does not start when the contract does")
	}
	if err := Establishes(module, theorem, conflict.Problem().Formula()); err != nil {
		return Sealed{}, err
	}
	return seal(claim, false), nil
}
