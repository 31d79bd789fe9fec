package fallback

import (
	"context"
	"testing"

	"github.com/clprove/clprove/internal/engine/evidence"
	"github.com/clprove/clprove/internal/testing/modeltest"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/logic"
)

func TestFinds(t *testing.T) {
	for goal, states := range map[string]int{
		"O(a) => O(a + b)":                         2,
		"v * v * v + price * price * price != 341": 1,
		"rate * rate != 1 / 4":                     1,
		"v > 1000 => v > 1001":                     1,
		"!(v = 0 and always (<any>true and [any](v = (old(v) + 1) mod 3)))": 3,
		"(nu X. mu Y. <a>X or <any>Y) => mu Y. nu X. <a>X or <any>Y":        2,
		"[pay(?x)](x > 0) => [pay(v)]false":                                 1,
		"forall i: Invoice. owed(i) = owed(current)":                        1,
		"forall d: Int. d = v + 100 => always v + 99 < d":                   2,
		"forall x: Int. x > 3 => always v < x":                              1,
	} {
		if found := Search(t.Context(), modeltest.Formula(goal), nil, nil); found.Countermodel == nil {
			t.Errorf("%s: none with %s", goal, found.Reached)
		} else if got := len(found.Countermodel.Structure().States); got > states {
			t.Errorf("%s: %d states, want %d", goal, got, states)
		}
	}
}

func TestReportsTheSizeReached(t *testing.T) {
	for goal, want := range map[string]string{
		"p or !p":                "1 state",
		"O(a) => P(a)":           "up to 6 states",
		"v * v != 10000000000":   "1 state and whole numbers from -64 to 64",
		"v != 0 or 1 / v = 3":    "1 state and whole numbers from -64 to 64",
		"v >= 0 and next v >= 0": "up to 6 states and whole numbers from -64 to 64",
	} {
		laws := []logic.Law{{Formula: logic.True}}
		if goal[0] == 'v' {
			laws[0].Formula = modeltest.Formula("v >= 0")
		}
		if found := Search(t.Context(), modeltest.Formula(goal), laws, nil); found.Countermodel != nil || found.Reached != want {
			t.Errorf("%s: got %+v, want %q", goal, found, want)
		}
	}
}

// The size reported is a claim too: a goal that is false in a small model must be refuted at that size.
func TestMissesNoSmallModel(t *testing.T) {
	tried := 0
	for seed := range uint64(500) {
		random := modeltest.New(seed, seed%3 == 0)
		goal, story := random.Formula(2), evidence.Story{Graph: random.Graph(2)}
		structure, _ := story.Structure()
		if _, err := model.Refutes(t.Context(), structure, goal, nil, nil); err != nil || len(structure.States) > 3 {
			continue
		}
		tried++
		p, _ := newProblem(goal, nil)
		e, query := encode(t.Context(), p, size{states: len(structure.States), radius: modeltest.MaxValue, copies: 2})
		if e.stopped() {
			tried--
			continue
		}
		found, _ := e.solve(query, func(int) bool { return true }, func(s *model.Structure) *model.Countermodel {
			c, err := model.Refutes(t.Context(), s, goal, nil, nil)
			if err != nil {
				t.Errorf("seed %d: %v: a candidate is no countermodel: %v", seed, notation.String(goal), err)
			}
			return c
		})
		if found == nil {
			t.Errorf("seed %d: %v has a countermodel that was missed", seed, notation.String(goal))
		}
	}
	if tried < 100 {
		t.Errorf("only %d goals were false", tried)
	}
}

func TestStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if found := Search(ctx, modeltest.Formula("p"), nil, nil); found != (Result{}) {
		t.Errorf("got %+v", found)
	}
}
