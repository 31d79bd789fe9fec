package decide_test

import (
	"context"
	"testing"
	"time"

	"github.com/clprove/clprove/calculus/decide"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/logic/logictest"
)

const (
	randomGoals  = 2000
	randomModels = 20
	patience     = time.Minute // only so that a search that loops names its goal
)

// likelyValid returns a goal that holds in some random models, since few random
// formulas are valid and those that nearly are make the search work hardest.
func likelyValid(g *logictest.Generator, depth int) *logic.Expr {
	for {
		goal := logic.New(logic.OpImplies, g.Goal(depth), g.Goal(depth))
		if g.Model().Truth(goal)&g.Model().Truth(goal) == logictest.All {
			return goal
		}
	}
}

func decideRandomGoals(t *testing.T, count uint64, alternation bool, judge func(goal *logic.Expr, got decide.Outcome)) {
	d, err := decide.New(nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	verdicts := map[decide.Verdict]uint64{}
	for seed := range count {
		g := logictest.New(seed, []string{"standard", "cl2007"}[seed%2])
		g.Alternation = alternation
		goal := likelyValid(g, 1+int(seed/2%5))
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		got := d.Decide(ctx, goal)
		cancel()
		verdicts[got.Verdict]++
		judge(goal, got)
		for i := 0; i < randomModels && got.Verdict == decide.Proved; i++ {
			if g.Model().Truth(goal) != logictest.All {
				t.Fatalf("seed %d: %s is proved, and fails in a model", seed, goal)
			}
		}
	}
	if verdicts[decide.Proved] < count/10 || verdicts[decide.Refuted] < count/10 {
		t.Errorf("the goals are too one-sided: %v", verdicts)
	}
}

func TestAlternationFreeGoalsAreDecided(t *testing.T) {
	decideRandomGoals(t, randomGoals, false, func(goal *logic.Expr, got decide.Outcome) {
		if got.Verdict == decide.Unknown {
			t.Errorf("%s: %v", goal, got.Reason)
		}
	})
}
