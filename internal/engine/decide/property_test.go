package decide_test

import (
	"context"
	"testing"
	"time"

	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/testing/logictest"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/logic"
)

const (
	randomGoals  = 1000
	randomModels = 20
	timeLimit    = time.Minute // only so that a search that loops names its goal
)

// likelyValid returns a goal that holds in some random models, since few random
// formulas are valid and those that nearly are make the search work hardest.
func likelyValid(g *logictest.Generator, depth int) *logic.Expr {
	for {
		goal := logic.New(logic.OpImplies, g.Goal(depth), g.Goal(depth))
		if first, second := g.Model(), g.Model(); first.Truth(goal)&second.Truth(goal) == logictest.All {
			return goal
		}
	}
}

// decideRandomGoals wants a verdict on each goal, and each proved goal to hold in random models.
func decideRandomGoals(t *testing.T, alternation bool) {
	d, err := decide.New(nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	verdicts := map[decide.Verdict]int{}
	for seed := range uint64(randomGoals) {
		g := logictest.New(seed, []string{"standard", "cl2007"}[seed%2])
		g.Alternation = alternation
		goal := likelyValid(g, 1+int(seed/2%5))
		ctx, cancel := context.WithTimeout(t.Context(), timeLimit)
		got := d.Decide(ctx, goal)
		cancel()
		verdicts[got.Verdict()]++
		if got.Verdict() == decide.Unknown {
			t.Errorf("seed %d: %s: %v", seed, notation.String(goal), got.Reason)
		}
		for i := 0; i < randomModels && got.Verdict() == decide.Proved; i++ {
			if g.Model().Truth(goal) != logictest.All {
				t.Fatalf("seed %d: %s is proved, and fails in a model", seed, notation.String(goal))
			}
		}
	}
	if verdicts[decide.Proved] < randomGoals/10 || verdicts[decide.Refuted] < randomGoals/10 {
		t.Errorf("the goals are too one-sided: %v", verdicts)
	}
}

func TestAlternationFreeGoalsAreDecided(t *testing.T) { decideRandomGoals(t, false) }

func TestAlternatingGoalsAreDecided(t *testing.T) { decideRandomGoals(t, true) }
