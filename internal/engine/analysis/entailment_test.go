package analysis

import (
	"context"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/trusted/conduct"
	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/smt"
)

// Where the translation is exact, reading a claim by the norms in force must give the same verdict.
func TestTheNetworkAndTheTranslationAgree(t *testing.T) {
	solver := smt.New(smt.Config{})
	defer solver.Close()
	random := rand.New(rand.NewPCG(15, 2))
	pick := func(texts ...string) string { return texts[random.IntN(len(texts))] }
	norm := func() string {
		return pick("O(a)", "F(a)", "P(a)", "F(a & b)", "(F(a) else O(b))", "(O(a) else F(b))", "(O(a) within 2 steps)",
			"(F(a) for 2 hours)", "(F(a) for 3 hours)", "(O(a) within 2 hours)", "(O(a) within 3 hours)", "(P(a) for 2 hours)")
	}
	proved, refuted := 0, 0
	for range 80 {
		trigger, same := pick("", "[c]", "always [c]", "[c . b]"), norm()
		text := fmt.Sprintf("%s%s and %s%s => %[1]s%[5]s", trigger, same, pick("", "[c]", "[b]"), norm(), pick(same, norm(), norm(), "[a]!ok", "[b]false"))
		module, err := elaborate.LoadText("t.cl", "action a, b, c\ntheorem t: "+text)
		if err != nil {
			t.Fatal(err)
		}
		claim := module.Claims[0]
		stated, err := conduct.Entails(module, claim)
		decider, noDecider := decide.New(module.Laws, solver)
		if err != nil || noDecider != nil {
			t.Fatal(text, err, noDecider)
		}
		ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second)
		found, run := Entail(ctx, stated, solver)
		if run != nil {
			against, err := stated.Counterrun(ctx, run.Saved())
			if err != nil {
				t.Errorf("%s: %v", text, err)
			} else if f := against.Needs(); f != nil {
				premise := *claim
				if premise.ConflictFree, premise.Problem = f.Network.Contract, f; !ConflictsOf(ctx, &premise, solver, Options{Limit: 1, Brief: true}).Free() {
					run = nil
				}
			}
		}
		switch translated := decider.Decide(ctx, claim.Formula); {
		case found.Theorem != nil && translated.Countermodel != nil, run != nil && translated.Theorem != nil:
			t.Errorf("the two readings disagree on %s", text)
		case found.Theorem != nil && translated.Theorem != nil:
			proved++
		case run != nil && translated.Countermodel != nil:
			refuted++
		}
		cancel()
	}
	if proved < 10 || refuted < 10 {
		t.Errorf("only %d claims were proved in both ways, and %d refuted", proved, refuted)
	}
	t.Log(proved, refuted)
}
