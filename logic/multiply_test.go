package logic_test

import (
	"testing"

	"github.com/clprove/clprove/internal/testing/logictest"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/logic"
)

func TestMultipliedMeansTheSameInEveryInstance(t *testing.T) {
	compared := 0
	for seed := range uint64(3000) {
		g := logictest.New(seed, []string{"standard", "standard", "cl2007"}[seed%3])
		for _, name := range []string{"α", "β"} {
			g.Parameters = append(g.Parameters, &logic.Symbol{Name: name, Kind: logic.Parameter, Sort: logic.Action, Range: logic.NormActions})
		}
		action := logic.New([]logic.Op{logic.OpBoth, logic.OpSeq}[g.IntN(2)], g.Action(2, logic.NormActions), g.Action(2, logic.NormActions))
		goal := g.Semantics.Norm([]logic.Op{logic.OpObliged, logic.OpPermitted, logic.OpForbidden}[g.IntN(3)], action)
		if g.IntN(3) == 0 {
			goal = logic.New(logic.OpBox, logic.New(logic.OpLeave, g.Semantics.Matching(action)), g.Goal(0))
		}
		core, err := logic.Translate(goal)
		if err != nil {
			continue
		}
		same, err := logic.Multiplied(core)
		if err != nil || same == core {
			continue
		}
		for range 5 {
			σ := g.Instance(g.Parameters)
			before, after := instanceOf(core, σ), instanceOf(same, σ)
			if before == nil || after == nil {
				continue
			}
			if m := g.Model(); m.Truth(before) != m.Truth(after) {
				t.Fatalf("seed %d: %s differs from %s", seed, notation.String(goal), notation.String(same))
			}
			compared++
		}
	}
	if compared < 500 {
		t.Errorf("only %d instances were compared", compared)
	}
}

// instanceOf returns the core formula σe, or nil if it is ill-formed.
func instanceOf(e *logic.Expr, σ logic.Substitution) *logic.Expr {
	instance, err := σ.Apply(e)
	if err != nil {
		return nil
	}
	core, _ := logic.Translate(instance)
	return core
}
