package decide_test

import (
	"context"
	"math/rand/v2"
	"path/filepath"
	"testing"
	"time"

	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
	"github.com/clprove/clprove/syntax"
)

// claimTime only keeps a search that has gone astray from hanging the test.
const claimTime = 2 * time.Minute

func deciderWithZ3(t *testing.T, module *spec.Module) *decide.Decider {
	z3 := smt.New(smt.Config{})
	t.Cleanup(z3.Close)
	decider, err := decide.New(module.Laws, z3)
	if err != nil {
		t.Fatal(err)
	}
	return decider
}

func TestClaimsWithData(t *testing.T) {
	files, _ := filepath.Glob("testdata/data/*.cl")
	if len(files) == 0 {
		t.Fatal("no files")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			module, err := elaborate.Load(file)
			if err != nil {
				t.Fatal(err)
			}
			decider := deciderWithZ3(t, module)
			for _, claim := range module.Claims {
				goal, want := claim.Formula, decide.Refuted
				switch claim.Kind {
				case spec.Theorem:
					want = decide.Proved
				case spec.Satisfy:
					goal = logic.Not(goal)
				}
				t.Run(claim.Name, func(t *testing.T) {
					ctx, cancel := context.WithTimeout(t.Context(), claimTime)
					defer cancel()
					if got := decider.Decide(ctx, goal); got.Verdict() != want {
						t.Errorf("%s, not %s: %v", got.Verdict(), want, got.Reason)
					}
				})
			}
		})
	}
}

func TestBoundedIntegersAgreeWithBruteForce(t *testing.T) {
	const goals = 300
	module, err := elaborate.LoadText("bounded.cl", boundedDeclarations)
	if err != nil {
		t.Fatal(err)
	}
	decider, scope := deciderWithZ3(t, module), elaborate.NewScope(module)
	verdicts := map[decide.Verdict]int{}
	for seed := range uint64(goals) {
		g := generator{Rand: rand.New(rand.NewPCG(seed, 0))}
		premise, other, conclusion := g.formula(5, 2), g.formula(4, 2), g.formula(4, 2)
		text := "(" + premise.text + ") and (" + other.text + ") => (" + conclusion.text + ")"
		goal, err := scope.Parse(syntax.NewSource("goal", text), logic.Bool)
		if err != nil {
			t.Fatal(err)
		}
		want := decide.Proved
		if satisfiable(and(premise.tree(nil), other.tree(nil), not(conclusion.tree(nil)))) {
			want = decide.Refuted
		}
		ctx, cancel := context.WithTimeout(t.Context(), claimTime)
		got := decider.Decide(ctx, goal)
		cancel()
		if verdicts[got.Verdict()]++; got.Verdict() != want {
			t.Errorf("seed %d: %s, not %s: %s\n%v", seed, got.Verdict(), want, text, got.Reason)
		}
	}
	if verdicts[decide.Proved] < goals/10 || verdicts[decide.Refuted] < goals/10 {
		t.Errorf("the goals are lopsided: %v", verdicts)
	}
}
