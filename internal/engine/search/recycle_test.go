package search_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"weak"

	"github.com/clprove/clprove/internal/engine/search"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

func TestEarlierSearchesLeaveNoTraceInAProof(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	prover, _ := search.New(nil, nil)
	goals := []*logic.Expr{parse(t, pigeonhole(5))}
	for range 30 {
		strong, weak := randomPair(r, 4, nil)
		goals = append(goals, parse(t, "("+strong+") => ("+weak+")"))
	}
	proofs := make([]string, len(goals))
	for i, goal := range goals {
		runtime.GC() // two collections empty the pools
		runtime.GC()
		found, err := prover.Search(t.Context(), goal)
		if err != nil {
			t.Fatal(err)
		}
		proofs[i] = printed(found.Proof)
	}
	var draft search.Draft
	for range 10 * len(goals) {
		prover.Prove(t.Context(), goals[r.IntN(len(goals))], 1+r.IntN(5)) // often stopped halfway
		i := r.IntN(len(goals))
		found, err := prover.SearchIn(t.Context(), goals[i], &draft)
		if err != nil || printed(found.Proof) != proofs[i] {
			t.Fatalf("%v\ngot %v, %v\nbut alone %s", notation.String(goals[i]), printed(found.Proof), err, proofs[i])
		}
	}
}

// printed leaves out the addresses of parameters and ranks, which are new each time.
func printed(proof sequent.Proof) string {
	var text strings.Builder
	for _, step := range proof {
		fmt.Fprintln(&text, step.Rule, step.Premises, notation.Strings(step.Args), len(step.Instances), step.Sources, len(step.Left))
		for _, f := range slices.Concat(step.Left, step.Right) {
			fmt.Fprintln(&text, notation.String(f.Expr), f.Focused, f.Ranks != nil)
		}
	}
	return text.String()
}

func TestIdleRoomHoldsNoFormula(t *testing.T) {
	prover, _ := search.New(nil, nil)
	goal := parse(t, "always <any>true and p and always (p => next q) => eventually q")
	if _, err := prover.Prove(t.Context(), goal, 0); err != nil {
		t.Fatal(err)
	}
	formula := weak.Make(goal.Arg(1).Arg(0))
	runtime.GC() // one collection leaves the pools as they are
	if formula.Value() != nil {
		t.Error("a formula of the goal is still in memory")
	}
}
