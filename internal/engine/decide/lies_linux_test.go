package decide_test

import (
	"errors"
	"testing"

	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/engine/search"
	"github.com/clprove/clprove/internal/testing/smttest"
	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/sequent"
	"github.com/clprove/clprove/smt"
	"github.com/clprove/clprove/syntax"
)

func TestTheKernelRejectsTheProofOfAMisledSearch(t *testing.T) {
	liar, honest := smt.New(smt.Config{Program: smttest.Faulty(t, "always-unsat").Program}), smt.New(smt.Config{})
	defer liar.Close()
	defer honest.Close()
	claim, err := elaborate.NewScope(nil).Open().Goal(syntax.NewSource("goal", "x > 0 => [a](x > 1 or p)"))
	if err != nil {
		t.Fatal(err)
	}
	misled, _ := search.New(nil, liar)
	found, err := misled.Search(t.Context(), claim.Formula)
	if found.Proof == nil {
		t.Fatalf("the search was not misled: %v", err)
	}
	decider, _ := decide.New(nil, honest)
	if checked := decider.Check(t.Context(), claim.Formula, found.Proof); checked.Theorem != nil || !errors.Is(checked.Reason, sequent.ErrSideGoal) {
		t.Errorf("got %v", checked.Reason)
	}
}
