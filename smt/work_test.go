package smt

import (
	"errors"
	"fmt"
	"testing"

	"github.com/clprove/clprove/logic"
)

func TestAnAllowanceEndsAQueryAndLeavesTheNextAlone(t *testing.T) {
	const pigeons = 7
	var formulas, placed []*logic.Expr
	for i := range pigeons {
		hole := logic.Ref(&logic.Symbol{Name: fmt.Sprint("hole", i), Kind: logic.Constant, Sort: logic.Int})
		formulas = append(formulas, logic.New(logic.OpLess, logic.Integer(0), hole), logic.New(logic.OpLess, hole, logic.Integer(pigeons)))
		for _, other := range placed {
			formulas = append(formulas, logic.Not(logic.Equal(hole, other)))
		}
		placed = append(placed, hole)
	}
	s := New(Config{})
	defer s.Close()
	if _, err := s.Contradictory(Allowing(t.Context(), 5), formulas); !errors.Is(err, ErrWork) {
		t.Errorf("with little work: %v", err)
	}
	ctx, cancel := WithBudget(t.Context(), 20)
	defer cancel()
	for queries := 0; ctx.Err() == nil; queries++ {
		if never, _ := s.Contradictory(ctx, formulas); never || queries == 4 {
			t.Fatalf("the budget has not ended after %d queries that each use a quarter of it", queries)
		}
	}
	if never, err := s.Contradictory(t.Context(), formulas); !never {
		t.Errorf("with any amount: %v", err)
	}
}
