package search_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/internal/engine/search"
	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
	"github.com/clprove/clprove/syntax"
)

func newScope() *elaborate.Scope { return elaborate.NewScope(nil).Open() }

func parse(t *testing.T, text string) *logic.Expr {
	t.Helper()
	return parseIn(t, newScope(), text)
}

func parseIn(t *testing.T, scope *elaborate.Scope, text string) *logic.Expr {
	t.Helper()
	goal, err := scope.Parse(syntax.NewSource("goal", text), logic.Bool)
	if err != nil {
		t.Fatal(err)
	}
	return goal
}

// settle returns the checked proof of a goal, or nil if it has a checked countermodel.
func settle(t *testing.T, text string) sequent.Proof {
	t.Helper()
	goal := parse(t, text)
	prover, _ := search.New(nil, nil)
	found, err := prover.Search(t.Context(), goal)
	if err == nil && found.Countermodel == nil {
		_, err = sequent.Kernel{}.Check(t.Context(), goal, found.Proof)
	}
	if err != nil {
		t.Fatalf("%s\n%v", text, err)
	}
	return found.Proof
}

func uses(proof sequent.Proof, rule sequent.Rule) bool {
	return slices.ContainsFunc(proof, func(step sequent.Step) bool { return step.Rule == rule })
}

func TestValidGoalsUseTheRuleThatTheyNeed(t *testing.T) {
	for goal, rule := range map[string]sequent.Rule{
		"next (p and q) and <any>!(q and p) => false": sequent.Modal,
		"always (p => next p) and p => always p":      sequent.Erase,
		"[a*]p => [(a*)*]p":                           sequent.Unfounded,
		"<a & a>p => <a>p":                            sequent.Actions,
		"(mu X. nu Y. p and <any>X or <any>Y and !p) => (nu Y. mu X. p and <any>X or !p and <any>Y)": sequent.Rerank,
		"(mu X. nu Y. X or Y and [a]X and [b]Y) => (nu Y. mu X. [b]Y and [a]X)":                      sequent.Invariant,
	} {
		if proof := settle(t, goal); !uses(proof, rule) {
			t.Errorf("%s: want a proof by %s, got one of %d steps", goal, rule, len(proof))
		}
	}
}

func TestInvalidGoalsAreRefuted(t *testing.T) {
	for _, goal := range []string{
		"(nu Z. [a]Z) => (mu Z. [a]Z)",
		"(nu Y. mu X. p and <any>X or !p and <any>Y) => (mu X. nu Y. p and <any>X or !p and <any>Y)",
		// Every path has finitely many p, though p can always be reached.
		"(mu X. nu Y. p and next X or !p and next Y) and always <any>true => eventually always !p",
	} {
		if settle(t, goal) != nil {
			t.Errorf("%s was proved", goal)
		}
	}
}

// randomPair returns a formula and a weaker one, which is written differently,
// so that only induction can relate them.
func randomPair(r *rand.Rand, depth int, variables []string) (strong, weak string) {
	if depth == 0 {
		leaves := slices.Concat([]string{"p", "!p", "q"}, variables, variables)
		leaf := leaves[r.IntN(len(leaves))]
		return leaf, leaf
	}
	kind := r.IntN(7)
	if kind < 2 || len(variables) < 2 && r.IntN(3) > 0 {
		name := fmt.Sprintf("Z%d", len(variables))
		a, b := randomPair(r, depth-1, append(slices.Clip(variables), name))
		binders := [][2]string{{"mu", "mu"}, {"nu", "nu"}, {"mu", "mu"}, {"nu", "nu"}, {"mu", "nu"}}[r.IntN(5)]
		return fmt.Sprintf("(%s %s. %s)", binders[0], name, a), fmt.Sprintf("(%s %s. %s)", binders[1], name, b)
	}
	a, b := randomPair(r, depth-1, variables)
	if kind < 4 {
		modality := []string{"[any]", "<any>", "[a]", "<a>"}[r.IntN(4)]
		return modality + a, modality + b
	}
	c, d := randomPair(r, depth-1, variables)
	op := []string{"and", "or"}[r.IntN(2)]
	before := []string{"", "[any]", "<any>"}[r.IntN(3)]
	return fmt.Sprintf("(%s %s %s%s)", a, op, before, c), fmt.Sprintf("(%s%s %s %s)", before, d, op, b)
}

func TestRandomAlternatingGoalsAreDecided(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	byRanks, refuted := 0, 0
	for range 1000 {
		strong, weak := randomPair(r, 4+r.IntN(2), nil)
		// `always` hides the pair from the comparison of fixpoints, and so needs the game.
		proof := settle(t, "always "+strong+" => eventually "+weak)
		if settle(t, strong+" => "+weak) == nil || proof == nil {
			t.Fatalf("refuted: %s => %s", strong, weak)
		}
		if uses(proof, sequent.Rerank) {
			byRanks++
		}
		other, _ := randomPair(r, 4, nil)
		if settle(t, "always <any>true and "+weak+" => "+strong+" or "+other) == nil {
			refuted++
		}
	}
	if byRanks < 20 || refuted < 20 {
		t.Errorf("too few cases of each kind: %d proofs by ranks, %d countermodels", byRanks, refuted)
	}
}

func pigeonhole(holes int) string {
	var clauses []string
	for pigeon := range holes + 1 {
		var places []string
		for hole := range holes {
			places = append(places, fmt.Sprintf("p%d_%d", pigeon, hole))
			for other := range pigeon {
				clauses = append(clauses, fmt.Sprintf("!(p%d_%d and p%d_%d)", pigeon, hole, other, hole))
			}
		}
		clauses = append(clauses, "("+strings.Join(places, " or ")+")")
	}
	return strings.Join(clauses, " and ") + " => false"
}

func TestManyConflictsStillGiveAProof(t *testing.T) {
	if settle(t, pigeonhole(9)) == nil {
		t.Error("refuted")
	}
}

func TestSearchStops(t *testing.T) {
	prover, _ := search.New(nil, nil)
	goal := parse(t, pigeonhole(8))
	if _, err := prover.Prove(t.Context(), goal, 10); !errors.Is(err, sat.ErrLimit) {
		t.Errorf("at the limit: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := prover.Search(ctx, goal); !errors.Is(err, context.Canceled) {
		t.Errorf("when cancelled: %v", err)
	}
}

// counter counts from 0 in binary, on a path that is longer than one stack holds.
func counter(bits int) string {
	conjuncts, carry := []string{"always <any>true"}, "true"
	for i := range bits {
		flipped := fmt.Sprintf("(x%d <=> !(%s))", i, carry)
		conjuncts = append(conjuncts, fmt.Sprintf("!x%d and always ((%s => next x%[1]d) and (!%[2]s => next !x%[1]d))", i, flipped))
		carry += fmt.Sprintf(" and x%d", i)
	}
	return strings.Join(conjuncts, " and ")
}

func TestLongPaths(t *testing.T) {
	const bits = 14
	goal, prover, _ := prepare(t, counter(bits)+" => false", nil)
	if found, err := prover.Search(t.Context(), goal); err != nil || len(found.Countermodel.Structure().States) != 1<<bits {
		t.Errorf("want a model with a state for each number: %v", err)
	}
	if _, err := prover.Prove(t.Context(), goal, 1<<bits*3/4); !errors.Is(err, sat.ErrLimit) {
		t.Errorf("at the limit: %v", err)
	}
}
