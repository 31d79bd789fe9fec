package values_test

import (
	"strings"
	"testing"

	"github.com/clprove/clprove/internal/trusted/values"
	"github.com/clprove/clprove/logic"
)

func TestAConditionWithoutAMeasureMustBePositive(t *testing.T) {
	n, zero := &logic.Symbol{Name: "n", Kind: logic.Constant, Sort: logic.Int}, logic.Integer(0)
	small := logic.New(logic.OpLess, logic.Ref(n), zero)
	for name, c := range map[string]struct {
		body     func(call *logic.Expr) *logic.Expr
		positive bool
	}{
		"conclusion": {func(call *logic.Expr) *logic.Expr { return logic.Implies(small, call) }, true},
		"premise":    {func(call *logic.Expr) *logic.Expr { return logic.Implies(call, small) }, false},
		"equivalent": {func(call *logic.Expr) *logic.Expr { return logic.Iff(call, small) }, false},
		"in a term":  {func(call *logic.Expr) *logic.Expr { return logic.Equal(logic.Ite(call, logic.Integer(1), zero), zero) }, false},
		"in a set": {func(call *logic.Expr) *logic.Expr {
			return logic.Equal(values.Lambda(values.SetOf(logic.Int), func(*logic.Expr) *logic.Expr { return call }), values.Set(logic.Int))
		}, false},
	} {
		p := values.Declare("p", []logic.Param{{Name: "n", Sort: logic.Int}}, logic.Bool)
		err := values.Define(&values.Function{Symbol: p, Params: []*logic.Symbol{n}, Body: c.body(logic.Ref(p, logic.Ref(n)))})
		if (err == nil) != c.positive || err != nil && !strings.Contains(err.Error(), "needs a measure") {
			t.Errorf("%s: %v", name, err)
		}
	}
}
