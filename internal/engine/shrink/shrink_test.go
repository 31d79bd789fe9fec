package shrink

import (
	"reflect"
	"testing"

	"github.com/clprove/clprove/internal/testing/modeltest"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/logic"
)

// clutter has every step between its states, and something of everything in each.
func clutter(states int) *model.Structure {
	s := &model.Structure{Constants: modeltest.Values("price", "1234567"), Before: modeltest.Values("v", "3")}
	for i := range states {
		state := model.State{Done: modeltest.Actions("a", "b", "pay(1234567)"), Other: true, Values: modeltest.Values("q", "true", "rate", "117.3125")}
		state.Values = append(state.Values, logic.Assignment{Target: modeltest.Term("v"), Value: logic.Integer(int64(i))})
		for next := range states {
			state.Next = append(state.Next, next)
		}
		s.States = append(s.States, state)
	}
	return s
}

func TestShrinks(t *testing.T) {
	ok := modeltest.Values("ok", "true")
	for goal, want := range map[string]*model.Structure{
		"p":                       {States: []model.State{{}}},
		"rate <= 100":             {States: []model.State{{Values: modeltest.Values("rate", "120")}}},
		"price < 1000 or p":       {Constants: modeltest.Values("price", "1000000"), States: []model.State{{}}},
		"v = 0 => [a](v = 0)":     {States: []model.State{{Next: []int{1}}, {Done: modeltest.Actions("a"), Values: modeltest.Values("v", "1")}}},
		"v = 0 => [b](v=0 or ok)": {States: []model.State{{Values: ok, Next: []int{1}}, {Done: modeltest.Actions("b"), Values: modeltest.Values("v", "1")}}},
	} {
		c, err := model.Refutes(t.Context(), clutter(6), modeltest.Formula(goal), nil, nil)
		if err != nil {
			t.Fatal(err)
		}
		if got := Countermodel(t.Context(), c, nil).Structure(); !reflect.DeepEqual(normal(got), want) {
			t.Errorf("%s: got %+v, want %+v", goal, got, want)
		}
	}
}

// normal makes empty lists nil.
func normal(s *model.Structure) *model.Structure {
	n := &model.Structure{Constants: append(model.Valuation(nil), s.Constants...), Before: append(model.Valuation(nil), s.Before...)}
	for _, state := range s.States {
		n.States = append(n.States, model.State{
			Done: append([]*logic.Expr(nil), state.Done...), Other: state.Other,
			Values: append(model.Valuation(nil), state.Values...), Next: append([]int(nil), state.Next...),
		})
	}
	return n
}

func TestKeepsToTheLaws(t *testing.T) {
	laws := []logic.Law{{Formula: modeltest.Formula("q and price > 5")}}
	c, err := model.Refutes(t.Context(), clutter(3), logic.False, laws, nil)
	if err != nil {
		t.Fatal(err)
	}
	want := &model.Structure{Constants: modeltest.Values("price", "1000000"), States: []model.State{{Values: modeltest.Values("q", "true")}}}
	if got := Countermodel(t.Context(), c, nil).Structure(); !reflect.DeepEqual(normal(got), want) {
		t.Errorf("got %+v", got)
	}
}

func TestLeavesALargeModel(t *testing.T) {
	c, err := model.Refutes(t.Context(), clutter(200), logic.False, nil, nil)
	if err != nil || Countermodel(t.Context(), c, nil) != c {
		t.Errorf("a model past the budget was worked on: %v", err)
	}
}
