package system_test

import (
	"errors"
	"testing"

	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/engine/system"
	"github.com/clprove/clprove/internal/testing/smttest"
	"github.com/clprove/clprove/sequent"
	"github.com/clprove/clprove/smt"
)

func TestTheKernelRejectsTheProofOfAMisledSearch(t *testing.T) {
	module := load(t, `action up
system s { var x: Int = 0  on up { x := x + 1 }  invariant x < 2 }
theorem safe: s |= always x < 2
theorem live: s |= eventually x < 0`)
	z3 := smttest.Faulty(t, "always-unsat")
	liar := smt.New(smt.Config{Program: z3.Program})
	defer liar.Close()
	decider, _ := decide.New(nil, newSolver(t))
	for _, claim := range module.Claims {
		if found := system.ProveMisled(t.Context(), decider, claim, liar); found.Theorem != nil || !errors.Is(found.Reason, sequent.ErrSideGoal) {
			t.Errorf("%s: %v", claim.Name, found.Reason)
		}
	}
	if !z3.Started() {
		t.Error("the search did not ask its solver")
	}
}
