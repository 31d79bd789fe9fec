package reach

import (
	"math/rand/v2"
	"testing"

	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/safety"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

func TestEliminationAgreesWithZ3(t *testing.T) {
	z3 := smt.New(smt.Config{})
	defer z3.Close()
	random, outcomes := rand.New(rand.NewPCG(1, 2)), map[string]int{}
	var terms []*logic.Expr
	for i, sort := range []*logic.Sort{logic.Int, logic.Int, logic.Real, logic.Real} {
		terms = append(terms, logic.Ref(&logic.Symbol{Name: string(rune('a' + i)), Kind: logic.Constant, Sort: sort}))
	}
	f := &logic.Symbol{Name: "f", Kind: logic.Variable, Sort: logic.Int, Params: []logic.Param{{Sort: logic.Int}}}
	terms = append(terms, logic.Ref(f, terms[0]), logic.Ref(f, terms[1]))
	term := func() *logic.Expr {
		if random.IntN(3) == 0 {
			return terms[random.IntN(len(terms))]
		}
		multiple := logic.New(logic.OpMul, logic.Integer(1+random.Int64N(5)/3), terms[random.IntN(len(terms))])
		return logic.New(logic.OpAdd, multiple, logic.Integer(random.Int64N(2)))
	}
	for round := range 400 {
		var literals []*logic.Expr
		for range 3 + random.IntN(5) {
			literal := logic.New([]logic.Op{logic.OpLess, logic.OpLess, logic.OpEqual}[random.IntN(3)], term(), term())
			literals = append(literals, []*logic.Expr{literal, logic.Not(literal)}[random.IntN(2)])
		}
		s := New(new(safety.Problem), nil, nil, Options{}).newSolver()
		core, err := []func([]*logic.Expr) ([]*logic.Expr, error){s.model.compute, s.model.substitute}[round%2](literals)
		if err != nil {
			outcomes["too hard"]++
			continue
		}
		asked, outcome := core, "refuted"
		if core == nil {
			asked, outcome = literals, "solved"
			for _, term := range terms {
				asked = append(asked, logic.Equal(term, logic.Number(s.model.value(term))))
			}
		}
		outcomes[outcome]++
		if contradictory, err := z3.Contradictory(t.Context(), asked); err != nil || contradictory != (core != nil) {
			t.Errorf("%s is %s, and Z3 says %v, %v", notation.Strings(asked), outcome, contradictory, err)
		}
	}
	if t.Log(outcomes); outcomes["refuted"] < 80 || outcomes["solved"] < 80 || outcomes["too hard"] > 40 {
		t.Error("the problems are one-sided, or too many are left to Z3")
	}
}
