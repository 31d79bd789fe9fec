package sequent_test

import (
	"testing"

	"github.com/clprove/clprove/internal/engine/derive"
	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
	"github.com/clprove/clprove/smt"
	"github.com/clprove/clprove/syntax"
)

func TestInductionOnAMeasure(t *testing.T) {
	module, err := elaborate.Loader{}.LoadSource(syntax.NewSource("m.cl", `
var x: Int
function steps(n: Int): Int := if n <= 0 then 0 else steps(n - 1) + 1`))
	if err != nil {
		t.Fatal(err)
	}
	n := &logic.Symbol{Name: "n", Kind: logic.Parameter, Sort: logic.Int}
	scope, z3 := elaborate.NewScope(module).With(n), smt.New(smt.Config{})
	defer z3.Close()
	core := func(text string, sort *logic.Sort) *logic.Expr {
		e, err := scope.Parse(syntax.NewSource("text", text), sort)
		if err != nil {
			t.Fatal(err)
		}
		e, _ = logic.Translate(e)
		return e
	}
	for _, c := range []struct {
		claim, measure string
		assumed        string // in place of the rule's own hypothesis
		proved         bool
	}{
		{"steps(n) >= 0", "n", "", true},
		{"steps(n) >= 0", "0", "", false},
		{"steps(n) >= 0", "n / 2", "", false},
		{"n != n", "n", "", false},
		{"n != n", "n", "forall k: Int. k < n => k != k", false},
		{"steps(n) >= 0 or old(x) != old(x)", "n", "", false},
	} {
		claim, measure := []*logic.Expr{core(c.claim, logic.Bool)}, core(c.measure, nil)
		given, _ := sequent.Smaller(claim[0], []*logic.Expr{measure}, nil)
		if c.assumed != "" {
			given = []*logic.Expr{core(c.assumed, logic.Bool)}
		}
		var b derive.Builder
		b.By(sequent.Measure, nil, claim, b.By(sequent.FirstOrder, given, claim))
		b.Proof[1].Args = append(claim, measure)
		if _, err := (sequent.Kernel{Solver: z3}).Check(smt.Allowing(t.Context(), 50), claim[0], b.Proof); (err == nil) != c.proved {
			t.Errorf("%s by %s: %v", c.claim, c.measure, err)
		}
	}
}
