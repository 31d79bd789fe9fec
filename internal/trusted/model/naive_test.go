package model_test

import (
	"slices"
	"testing"

	"github.com/clprove/clprove/internal/testing/modeltest"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/logic"
)

// naive reads a core formula by its definition: each fixpoint by iteration from
// the top, and each quantifier on more numbers than any graph or formula has.
type naive struct {
	*model.Graph
	points []model.Transition
}

// A binding is the meaning of a bound variable.
type binding struct {
	number int64
	truth  []bool
}

func (n naive) truth(e *logic.Expr, bound []binding) []bool {
	each := func(holds func(i int) bool) []bool {
		truth := make([]bool, len(n.points))
		for i := range truth {
			truth[i] = holds(i)
		}
		return truth
	}
	beneath := func(b binding) []bool { return n.truth(e.Arg(0), append([]binding{b}, bound...)) }
	all := each(func(int) bool { return true })
	switch e.Op() {
	case logic.OpNot:
		a := n.truth(e.Arg(0), bound)
		return each(func(i int) bool { return !a[i] })
	case logic.OpAnd:
		a, b := n.truth(e.Arg(0), bound), n.truth(e.Arg(1), bound)
		return each(func(i int) bool { return a[i] && b[i] })
	case logic.OpNext:
		a := n.truth(e.Arg(0), bound)
		return each(func(i int) bool {
			for j, t := range n.points {
				if t.From == n.points[i].To && !a[j] {
					return false
				}
			}
			return true
		})
	case logic.OpRecur:
		return bound[e.Head().Index].truth
	case logic.OpNu:
		for last := []bool(nil); !slices.Equal(last, all); {
			last, all = all, beneath(binding{truth: all})
		}
		return all
	case logic.OpForall:
		for x := int64(-1); x <= modeltest.MaxValue+2; x++ {
			a := beneath(binding{number: x})
			all = each(func(i int) bool { return all[i] && a[i] })
		}
		return all
	}
	return each(func(i int) bool { return n.atom(e, n.points[i], bound) })
}

func (n naive) values(state int32) model.Valuation {
	if state < 0 {
		return n.Before
	}
	return n.Values[state]
}

func (n naive) atom(e *logic.Expr, t model.Transition, bound []binding) bool {
	step := n.Steps[t.Step]
	switch e.Op() {
	case logic.OpTrue:
		return true
	case logic.OpOk:
		return !step.Violation
	case logic.OpRef:
		return n.values(t.To).Of(e) == logic.True
	case logic.OpEqual:
		return n.term(e.Arg(0), t, bound) == n.term(e.Arg(1), t, bound)
	case logic.OpLess:
		return n.term(e.Arg(0), t, bound) < n.term(e.Arg(1), t, bound)
	}
	left := map[*logic.Expr]int{}
	for _, action := range step.Done {
		left[action]++
	}
	for _, action := range e.Args() {
		action = action.Map(func(arg *logic.Expr) *logic.Expr {
			return logic.Integer(n.term(arg, model.Transition{To: t.From}, bound))
		})
		if left[action]--; left[action] < 0 {
			return false
		}
	}
	return e.Op() == logic.OpContains || len(e.Args()) == len(step.Done) && !step.Other
}

func (n naive) term(e *logic.Expr, t model.Transition, bound []binding) int64 {
	switch e.Op() {
	case logic.OpNumber:
		return e.Number().Num().Int64()
	case logic.OpBound:
		return bound[e.Head().Index].number
	case logic.OpAdd:
		return n.term(e.Arg(0), t, bound) + n.term(e.Arg(1), t, bound)
	case logic.OpOld:
		t.To = t.From
	}
	if value := n.values(t.To).Of(logic.Ref(e.Symbol())); value != nil {
		return value.Number().Num().Int64()
	}
	return 0
}

func TestAgreesWithNaiveIteration(t *testing.T) {
	verdicts := map[bool]int{}
	for seed := range uint64(1500) {
		random := modeltest.New(seed, seed%4 == 0)
		formula := random.Formula(2 + int(seed%3))
		core, err := logic.Translate(formula)
		if err != nil {
			t.Fatal(err)
		}
		for range 3 {
			g := random.Graph(7)
			checker, err := model.NewChecker(t.Context(), g, nil, nil, formula)
			if err != nil {
				t.Fatal(err)
			}
			verdict, err := checker.Check(t.Context(), formula)
			if err != nil {
				t.Fatalf("seed %d: %v: %v", seed, notation.String(formula), err)
			}
			verdicts[verdict.Holds]++
			oracle := naive{g, append(slices.Clone(g.Transitions), model.Transition{From: -1})}
			for i, want := range oracle.truth(core, nil) {
				if got := verdict.Reason.HoldsAt(int32(i)) == verdict.Holds; got != want {
					t.Fatalf("seed %d: %v is %t after transition %d of %+v", seed, notation.String(formula), got, i, g)
				}
			}
		}
	}
	if min(verdicts[true], verdicts[false]) < 1000 {
		t.Errorf("the verdicts are lopsided: %v", verdicts)
	}
}
