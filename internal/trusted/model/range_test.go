package model

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/logic"
)

func TestARangeHoldsEveryCounterexample(t *testing.T) {
	g, bounded := rand.New(rand.NewPCG(1, 1)), 0
	i, j := &logic.Symbol{Name: "i", Kind: logic.Witness, Sort: logic.Int}, &logic.Symbol{Name: "j", Kind: logic.Witness, Sort: logic.Int}
	var term, formula func(depth int) *logic.Expr
	term = func(depth int) *logic.Expr {
		if depth > 0 && g.IntN(3) == 0 {
			return logic.New([]logic.Op{logic.OpAdd, logic.OpSub, logic.OpMul}[g.IntN(3)], term(depth-1), term(depth-1))
		}
		return []*logic.Expr{logic.Ref(i), logic.Ref(j), logic.Integer(g.Int64N(7) - 3), logic.Integer(g.Int64N(3) << 41)}[g.IntN(10)/3]
	}
	formula = func(depth int) (e *logic.Expr) {
		if depth == 0 {
			e = logic.New([]logic.Op{logic.OpLess, logic.OpEqual}[g.IntN(2)], term(2), term(2))
		} else {
			e = logic.And(formula(depth-1), formula(g.IntN(depth)))
		}
		if g.IntN(3) == 0 {
			return logic.Not(e)
		}
		return e
	}
	reader := &Reader{ctx: t.Context()}
	for range 1000 {
		body := logic.Not(formula(3))
		all := logic.Bind(logic.OpForall, i, logic.Bind(logic.OpForall, j, body))
		values, ok := reader.inRange(reading{expr: all})
		if !ok {
			continue
		}
		bounded++
		tried := slices.Collect(values)
		for n := range int64(15 * 15) {
			x, y := logic.Integer(n/15-7), logic.Integer(n%15-7)
			if holds, _ := reader.Holds(t.Context(), logic.Open(logic.Open(all, x), y)); !holds && !slices.Contains(tried, x) {
				t.Fatalf("%s is false for %d, which is not in its range", notation.String(all), n/15-7)
			}
		}
	}
	if bounded < 40 {
		t.Errorf("only %d formulas have a range", bounded)
	}
}

func TestABoundPassesThroughAnInnerQuantifier(t *testing.T) {
	i, j, less := logic.Bound(1, logic.Int), logic.Bound(0, logic.Int), func(x, y *logic.Expr) *logic.Expr { return logic.New(logic.OpLess, x, y) }
	forall := func(body *logic.Expr) *logic.Expr {
		all, _ := logic.Make(logic.Head{Op: logic.OpForall, Sort: logic.Int}, body)
		return all
	}
	guard := logic.And(less(logic.Integer(0), i), less(i, j), less(j, logic.New(logic.OpAdd, logic.Integer(2), logic.Integer(3))))
	for product, want := range map[int64]bool{12: false, 13: true} {
		holds, err := new(Reader).Holds(t.Context(), forall(forall(logic.Implies(guard, less(logic.New(logic.OpMul, i, j), logic.Integer(product))))))
		if err != nil || holds != want {
			t.Errorf("below %d: %v, %v", product, holds, err)
		}
	}
}
