package evidence

import (
	"slices"
	"testing"

	"github.com/clprove/clprove/internal/testing/modeltest"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

func judge(t *testing.T, g *model.Graph, formula *logic.Expr, limit int) *Judgement {
	t.Helper()
	j, err := Judge(t.Context(), &spec.Module{}, &spec.Claim{Formula: formula}, g, Limits{limit, limit}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return j
}

func TestEveryVerdictHasEvidence(t *testing.T) {
	loops, smaller := 0, 0
	for seed := range uint64(2500) {
		random := modeltest.New(seed, seed%4 == 0)
		formula, g := random.Formula(2+int(seed%4)), random.Graph(3+int(seed%5)*15)
		j := judge(t, g, formula, DefaultLimit)
		if j.Story == nil {
			t.Fatalf("seed %d: %v: %s", seed, notation.String(formula), j.NoStory)
		}
		part, states := j.Story.Graph, []int32{0}
		for _, number := range j.Story.Run {
			if part.Transitions[number].From != states[len(states)-1] {
				t.Fatalf("seed %d: the run has a gap", seed)
			}
			states = append(states, part.Transitions[number].To)
		}
		if last := len(states) - 1; states[last] != states[last-j.Story.Loop] {
			t.Fatalf("seed %d: the loop is not closed", seed)
		}
		structure, _ := j.Story.Structure()
		if _, err := model.Refutes(t.Context(), structure, formula, nil, nil); (err == nil) == j.Holds {
			t.Fatalf("seed %d: as a structure, the evidence gives %v", seed, err)
		}
		loops += min(j.Story.Loop, 1)
		if len(part.Transitions) < len(g.Transitions) {
			smaller++
		}
	}
	if loops < 50 || smaller < 2000 {
		t.Errorf("only %d lassos, and %d proper parts", loops, smaller)
	}
}

// Evidence must decide the formula in the whole model, and not hold only because steps were cut away.
func TestEvidenceSurvivesMoreOfTheModel(t *testing.T) {
	for seed := range uint64(1000) {
		random := modeltest.New(seed, false)
		formula, g := random.Formula(3), random.Graph(8)
		checker, _ := model.NewChecker(t.Context(), g, nil, nil)
		verdict, _ := checker.Check(t.Context(), formula)
		a, err := argue(t.Context(), checker, &spec.Claim{Formula: formula}, verdict, DefaultLimit)
		if err != nil {
			t.Fatal(err)
		}
		between := *g
		between.Transitions = nil
		for i, transition := range g.Transitions {
			if slices.Contains(a.run, int32(i)) || slices.Contains(a.branches, int32(i)) || random.IntN(2) == 0 {
				between.Transitions = append(between.Transitions, transition)
			}
		}
		if judge(t, &between, formula, DefaultLimit).Holds != verdict.Holds {
			t.Fatalf("seed %d: %v", seed, notation.String(formula))
		}
	}
}

func TestRunToADeadlockIsShortest(t *testing.T) {
	formula := modeltest.Formula("always <any>true")
	for seed := range uint64(300) {
		g := modeltest.New(seed, false).Graph(400)
		want, distance := -1, map[int32]int{0: 0}
		for queue := []int32{0}; len(queue) > 0 && want < 0; queue = queue[1:] {
			want = distance[queue[0]]
			for _, transition := range g.Transitions {
				if transition.From == queue[0] {
					if _, known := distance[transition.To]; !known {
						distance[transition.To], queue = distance[queue[0]]+1, append(queue, transition.To)
					}
					want = -1
				}
			}
		}
		if j := judge(t, g, formula, DefaultLimit); j.Holds != (want < 0) || !j.Holds && len(j.Story.Run) != want {
			t.Fatalf("seed %d: got %t after %d steps, want %d", seed, j.Holds, len(j.Story.Run), want)
		}
	}
}

func TestLimit(t *testing.T) {
	g := &model.Graph{States: 50, Steps: []model.Step{{}}}
	for s := range int32(49) {
		g.Transitions = append(g.Transitions, model.Transition{From: s, To: s + 1})
	}
	formula := modeltest.Formula("always <any>true")
	if j := judge(t, g, formula, 49); j.Holds || j.Story != nil || j.NoStory == "" {
		t.Errorf("past the limit: %+v", j)
	}
	if culprit, _ := judge(t, g, formula, 50).Story.Culprit(); culprit.Steps != 49 || culprit.Formula != modeltest.Formula("<any>true") {
		t.Errorf("at the limit: %+v", culprit)
	}
}

func TestLongLassoInAWideModel(t *testing.T) {
	const side = 400
	g := &model.Graph{States: side * side, Steps: []model.Step{{}, {Done: modeltest.Actions("a")}, {Done: modeltest.Actions("b")}}}
	for s := range int32(g.States) {
		g.Transitions = append(g.Transitions,
			model.Transition{From: s, To: (s + side) % (side * side), Step: 1}, model.Transition{From: s, To: s/side*side + (s+1)%side, Step: 2})
	}
	for _, text := range []string{"nu X. mu Y. <a>X or <b>Y", "nu X. mu Y. [a]X and [b]Y"} {
		if j := judge(t, g, modeltest.Formula(text), DefaultLimit); j.Story == nil || j.Story.Loop != side {
			t.Errorf("%s: no lasso: %s", text, j.NoStory)
		}
	}
}
