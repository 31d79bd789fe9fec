package search_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/clprove/clprove/internal/engine/search"
	"github.com/clprove/clprove/internal/testing/logictest"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// ring joins a text for the numbers below n. In the format, %[1]d is the number and %[2]d the next, round a ring.
func ring(n int, format string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = strings.NewReplacer("%[1]d", fmt.Sprint(i), "%[2]d", fmt.Sprint((i+1)%n)).Replace(format)
	}
	return strings.Join(parts, " and ")
}

func randomLinear(r *rand.Rand, depth int) string {
	if depth == 0 {
		return []string{"p", "!p", "q", "!q", "r", "!r"}[r.IntN(6)]
	}
	a, b := randomLinear(r, r.IntN(depth)), randomLinear(r, depth-1)
	if kind := r.IntN(9); kind < 5 {
		return "(" + a + []string{" and ", " or ", " or ", " until ", " unless "}[kind] + b + ")"
	}
	return []string{"next ", "next ", "always ", "eventually "}[r.IntN(4)] + b
}

// byLasso has the kernel check what the lasso search proves. The search itself has its models evaluated.
func byLasso(t *testing.T, goal *logic.Expr) (proof sequent.Proof, err error) {
	t.Helper()
	prover, _ := search.New(nil, nil)
	found, err := prover.ByLasso(t.Context(), goal)
	if err == nil && found.Countermodel == nil {
		_, err = sequent.Kernel{}.Check(t.Context(), goal, found.Proof)
	}
	return found.Proof, err
}

func TestLassosSettleEveryLinearGoal(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	byInduction, refuted := 0, 0
	for range 1500 {
		text := "always <any>true"
		for range 2 + r.IntN(6) {
			text += []string{" and ", " and always ", " and always eventually "}[r.IntN(3)] + randomLinear(r, 1+r.IntN(4))
		}
		switch proof, err := byLasso(t, parse(t, text+" => false")); {
		case err != nil:
			t.Fatalf("%s\n%v", text, err)
		case proof == nil:
			refuted++
		case uses(proof, sequent.Erase):
			byInduction++
		}
	}
	if byInduction < 100 || refuted < 100 {
		t.Errorf("too few cases of each kind: %d proofs by induction, %d countermodels", byInduction, refuted)
	}
}

func TestLassosSettleABranchingGoalOrSaySo(t *testing.T) {
	settled := 0
	for seed := range uint64(1000) {
		g := logictest.New(seed, []string{"standard", "cl2007"}[seed%2])
		goal := logic.New(logic.OpImplies, g.Goal(1+int(seed%4)), g.Goal(3))
		if _, err := byLasso(t, goal); err == nil {
			settled++
		} else if !errors.Is(err, search.ErrNoProof) {
			t.Fatalf("%s\n%v", notation.String(goal), err)
		}
	}
	if settled < 500 || settled == 1000 {
		t.Errorf("%d of 1000 are settled", settled)
	}
}

// Each of these takes the main search exponential time, so a test that ends shows that another method has served.
func TestManyEventualities(t *testing.T) {
	const n = 40
	lift := "always <any>true and at0 and " + ring(n, "always (at%[1]d => next (at%[1]d or at%[2]d)) and "+
		"always (call%[1]d => call%[1]d until at%[1]d) and always eventually call%[1]d and always !(at%[1]d and at%[2]d)")
	for goal, valid := range map[string]bool{
		ring(n, "eventually always (a%[1]d <=> a%[2]d)") + " => eventually always (a0 <=> a20)":                                                  true,
		ring(n, "eventually always (a%[1]d <=> a%[2]d)") + " => eventually always (a0 <=> b)":                                                    false,
		"[go](" + ring(n, "eventually always (a%[1]d <=> a%[2]d)") + ") => [go]eventually always (a0 <=> a20)":                                   true,
		"always <any>true and " + ring(n, "eventually b%[1]d and always (b%[1]d => next b%[1]d)") + " => eventually (" + ring(n, "b%[1]d") + ")": true,
		lift + " and always (<any>x and <any>!x) and always (at39 => next always !at0) => false":                                                 true,
		lift + " => false": false,
		lift + " and always (at39 => next always !at0) => false": true,
	} {
		if proved := settle(t, goal) != nil; proved != valid {
			t.Errorf("%s: proved is %v", goal, proved)
		}
	}
}

func TestAProofUsesOnlyThePremisesThatItNeeds(t *testing.T) {
	premises := ring(100, "always (p%[1]d and q => next p%[2]d)") + " and always q and (r => s)"
	proof := settle(t, premises+" => (p7 => next p8)")
	if last := proof[len(proof)-1]; len(last.Premises) < 50 {
		t.Errorf("the proof does not end by weakening: its last step has %d premises", len(last.Premises))
	}
	if settle(t, premises+" and always <any>true => (p0 => eventually p99)") == nil {
		t.Error("a theorem that needs every premise is refuted")
	}
	if settle(t, premises+" => (p7 => next p9)") != nil {
		t.Error("a false claim is proved")
	}
}
