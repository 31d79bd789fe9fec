package model_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/clprove/clprove/internal/testing/modeltest"
	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

// sample has a state that two others, with different values, lead to.
func sample() *model.Structure {
	return &model.Structure{
		Constants: modeltest.Values("price", "20"),
		Before:    modeltest.Values("v", "7"),
		States: []model.State{
			{
				Done:   modeltest.Actions("pay(7)", "pay(7)", "pay(9)", `send("A")`),
				Values: modeltest.Values("v", "1", "ok", "true", "p", "true", `owed("A")`, "5", "seen(3)", "true", "current", `"B"`),
				Next:   []int{1, 2},
			},
			{Done: modeltest.Actions("a"), Other: true, Values: modeltest.Values("v", "2", "level", "high"), Next: []int{2}},
			{Done: modeltest.Actions("pay(1)"), Values: modeltest.Values("v", "3", "ok", "true")},
		},
	}
}

// truthOf returns "true", "false" or why neither, and demands that the negation agrees.
func truthOf(t *testing.T, text string, solver *smt.Session) string {
	formula := modeltest.Formula(text)
	_, refuted := model.Refutes(t.Context(), sample(), formula, nil, solver)
	_, confirmed := model.Refutes(t.Context(), sample(), logic.Not(formula), nil, solver)
	_, undefined := errors.AsType[*model.Undefined](refuted)
	switch {
	case refuted == nil && confirmed != nil:
		return "false"
	case confirmed == nil && refuted != nil:
		return "true"
	case undefined && confirmed != nil:
		return refuted.Error()
	}
	return fmt.Sprint("contradictory: ", refuted, confirmed)
}

func wantTruths(t *testing.T, solver *smt.Session, cases map[string][]string) {
	for want, formulas := range cases {
		for _, text := range formulas {
			if got := truthOf(t, text, solver); !strings.HasPrefix(got, want) {
				t.Errorf("%s: got %q, want %q", text, got, want)
			}
		}
	}
}

func TestArithmetic(t *testing.T) {
	wantTruths(t, nil, map[string][]string{
		"true": {
			"0.1 + 0.2 = 0.3", "1 / 3 * 3 = 1", "18446744073709551616 * v != 0", "price - v = 19", "-v < rate",
			"(-7) div 2 = -4 and (-7) mod 2 = 1", "7 div (-2) = -3 and 7 mod (-2) = 1", "(-7) div (-2) = 4 and (-7) mod (-2) = 1",
			"round(2.5, 0) = 3 and round(-2.5, 0) = -3", "round(1.005, 2) = 1.01 and round(-0.004, 2) = 0", "round(150, -2) = 200",
			"(if p then 1 else 1 / rate) = 1", "rate != 0 => 1 / rate > 0", "1 / rate > 0 or p", "level = low",
		},
		"false":             {"1 / rate > 0 and q", "round(2.4999, 0) = 3"},
		"a divisor is zero": {"1 / rate = 0", "v div 0 = v div 0", "v mod 0 >= 0", "1 / rate > 0 or 1 / rate <= 0", "<any>(1 / rate > 0)"},
	})
}

func TestStepsAreReadFromTheStateLeft(t *testing.T) {
	wantTruths(t, nil, map[string][]string{
		"true": {
			"old(v) = 7", "done(pay(v))", "done(pay(v) & pay(7))", "<pay(v)>true", "<a><pay(v - 1)>true",
			"<any>(v = 3 and old(v) = 1) and <a><any>(v = 3 and old(v) = 2)", "[a]!ok", `done({pay(9), send("A"), pay(7), pay(7)})`,
		},
		"false": {"done(pay(1))", "done(pay(9) & pay(v + 2))", "<a><pay(v)>true", "<{a}>true", "done({pay(7), pay(9)})", "done({})"},
	})
}

func TestQuantifiersWithoutSolver(t *testing.T) {
	wantTruths(t, nil, map[string][]string{
		"true": {
			"done(pay(?x) where (x > 8))", "[pay(?x)](x = 1)", "forall d: Real. d = v / 2 => always v > d",
			"exists x: Int. exists y: Int. done(pay(x) & pay(y)) and x = y", "forall x: Int. exists y: Int. x = y",
			"exists x: Int. !done(pay(x))", "exists x: Int. seen(x)", "forall x: Int. seen(x) => x = 3", "exists l: Level. <a>(level = l)",
			`forall i: Invoice. i = "A" or i = "B"`, `exists i: Invoice. i = "C"`, "exists i: Invoice. owed(i) = 5",
			"exists x: Int. x > 19 and always v < x", "exists x: Real. exists y: Real. x != y",
		},
		"false":        {"done(pay(?x) where (x > 9))", "forall x: Int. !seen(x)", "exists x: Int. x = 1 / 2", "forall x: Int. x < price"},
		"a quantifier": {"forall x: Int. x * x >= 0", "forall x: Real. exists y: Int. x = y", "exists x: Int. x > 100 and always v < x"},
	})
}

func TestQuantifiersWithSolver(t *testing.T) {
	solver := smt.New(smt.Config{})
	defer solver.Close()
	wantTruths(t, solver, map[string][]string{
		"true": {
			"forall x: Int. x > price => x > v", "exists x: Int. done(pay(3 * x))", "exists x: Int. seen(x - 100)",
			"always exists x: Int. 2 * x = v or 2 * x = v + 1", "forall i: Invoice. exists x: Int. x > 100 + owed(i)",
			"exists x: Int. done(pay(x + 100) & pay(v))", "exists x: Int. forall l: Level. l = level or x > 500",
		},
		"false":            {"exists x: Int. done(pay(2 * x))", "exists x: Int. done(pay(3 * x) & pay(3 * x))", "forall x: Int. x < 1000"},
		"a divisor may be": {"forall x: Int. x < 100 or 1 / rate = 1"},
		"a quantifier":     {"exists x: Int. x > 100 and always v < x"},
	})
}

func TestRefusesWhatIsNoModel(t *testing.T) {
	a := modeltest.Actions("a")[0]
	set := func(values ...logic.Assignment) func(*model.Structure) {
		return func(s *model.Structure) { s.States[1].Values = values }
	}
	is := func(target, value *logic.Expr) logic.Assignment {
		return logic.Assignment{Target: target, Value: value}
	}
	v := modeltest.Term("v")
	for want, spoil := range map[string]func(*model.Structure){
		"no state to start":     func(s *model.Structure) { s.States = nil },
		"leads to state 3":      func(s *model.Structure) { s.States[2].Next = []int{3} },
		"leads to state -1":     func(s *model.Structure) { s.States[2].Next = []int{-1} },
		"cannot hold pay(v)":    func(s *model.Structure) { s.States[2].Done = modeltest.Actions("pay(v)") },
		"cannot hold any":       func(s *model.Structure) { s.States[2].Done = []*logic.Expr{logic.Any} },
		"constants cannot":      func(s *model.Structure) { s.Constants = modeltest.Values("v", "1") },
		"before the start":      func(s *model.Structure) { s.Before = modeltest.Values("price", "1") },
		"domain holds":          func(s *model.Structure) { s.Domain = []*logic.Expr{v} },
		"cannot hold price":     set(modeltest.Values("price", "1")...),
		"cannot hold v = 0.5":   set(is(v, modeltest.Term("0.5"))),
		"cannot hold v = true":  set(is(v, logic.True)),
		"cannot hold v = price": set(modeltest.Values("v", "price")...),
		"cannot hold seen(v)":   set(modeltest.Values("seen(v)", "true")...),
		"a value twice":         set(modeltest.Values("v", "1", "v", "2")...),
		"has both O_a and F_a":  set(is(logic.New(logic.OpMarkF, a), logic.True), is(logic.New(logic.OpMarkO, a), logic.True)),
	} {
		s := sample()
		spoil(s)
		if c, err := model.Refutes(t.Context(), s, logic.False, nil, nil); c != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestLawsHoldAfterEveryTransition(t *testing.T) {
	for law, brokenIn := range map[string]string{
		"price > 0": "", "v <= 3": "", "v < 3": "2", "old(v) < v": "0", "old(v) != 2": "2", "!done(a) or ok": "1", "price = 0": "1",
	} {
		_, err := model.Refutes(t.Context(), sample(), logic.False, []logic.Law{{Formula: modeltest.Formula(law)}}, nil)
		if broken, is := errors.AsType[*model.BrokenLaw](err); is && broken.State != brokenIn || !is && (err != nil || brokenIn != "") {
			t.Errorf("%s: got %v, want it broken in state %q", law, err, brokenIn)
		}
	}
	if _, err := model.Refutes(t.Context(), sample(), logic.False, []logic.Law{{Formula: modeltest.Formula("1 / rate > 0")}}, nil); err == nil {
		t.Error("a law without a value was taken to hold")
	}
}

func TestCountermodelIsACopy(t *testing.T) {
	s := sample()
	c, err := model.Refutes(t.Context(), s, modeltest.Formula("!p"), nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	if clear(s.States[0].Values); c.Structure().States[0].Values.Of(modeltest.Term("p")) != logic.True {
		t.Error("a change to the structure reached its countermodel")
	}
}

func TestSharedPartsAreReadOnce(t *testing.T) {
	term := modeltest.Term("v")
	for range 200 {
		term = logic.New(logic.OpAdd, term, term)
	}
	if _, err := model.Refutes(t.Context(), sample(), logic.New(logic.OpLess, term, logic.Integer(0)), nil, nil); err != nil {
		t.Error(err)
	}
	for range 200 {
		term = logic.New(logic.OpMul, term, term)
	}
	if _, err := model.Refutes(t.Context(), sample(), logic.New(logic.OpLess, term, logic.Integer(0)), nil, nil); err == nil {
		t.Error("a number too large for any memory was computed")
	}
}

// A plain iteration takes as many rounds as these chains have states.
func TestLongChains(t *testing.T) {
	const length = 100_000
	for name, back := range map[string]int32{"with loops": 0, "with steps back": 1} {
		g := &model.Graph{States: length, Steps: []model.Step{{}, {Done: modeltest.Actions("a")}, {Done: modeltest.Actions("b")}}}
		for s := range int32(length - 1) {
			g.Transitions = append(g.Transitions, model.Transition{From: s, To: s + 1, Step: 1}, model.Transition{From: s + 1, To: s + 1 - back, Step: 2 - 2*back})
		}
		checker, err := model.NewChecker(t.Context(), g, nil, nil)
		if err != nil {
			t.Fatal(err)
		}
		for text, want := range map[string]bool{"always <a>true": false, "nu X. mu Y. <a>X or <b>Y": false, "mu X. [a]X": true} {
			if verdict, err := checker.Check(t.Context(), modeltest.Formula(text)); err != nil || verdict.Holds != want {
				t.Errorf("%s: %s: got %t, %v", name, text, verdict.Holds, err)
			}
		}
	}
}

func TestStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := model.Refutes(ctx, sample(), modeltest.Formula("always p"), nil, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkTinyRefutation(b *testing.B) {
	s, goal := sample(), modeltest.Formula("O(a) => always O(a + b)")
	for b.Loop() {
		model.Refutes(b.Context(), s, goal, nil, nil)
	}
}

func TestNoModelHasASayInTheCalendar(t *testing.T) {
	c, now := logic.NewCalendar(calendar.UTC, false), logic.Ref(logic.Now)
	instant, day := logic.Integer(3*calendar.Day), &logic.Symbol{Name: "d", Kind: logic.Witness, Sort: logic.Int}
	s := &model.Structure{States: []model.State{{Values: model.Valuation{{Target: now, Value: instant}}}}}
	solver := smt.New(smt.Config{})
	defer solver.Close()
	everyMonthHas := func(days int64) *logic.Expr {
		later := logic.New(logic.OpAdd, logic.Ref(day), logic.Integer(days))
		return logic.Forall([]*logic.Symbol{day}, logic.New(logic.OpAtMost, later, c.Apply(logic.AddMonths, logic.Ref(day), logic.Integer(1))))
	}
	for goal, want := range map[*logic.Expr]error{
		logic.Equal(c.Apply(logic.DayOf, now), logic.Integer(3)): model.ErrGoalHolds,
		logic.Equal(c.Apply(logic.DayOf, now), logic.Integer(0)): nil,
		everyMonthHas(28): model.ErrGoalHolds,
		everyMonthHas(29): nil,
	} {
		if _, err := model.Refutes(t.Context(), s, goal, nil, solver); err != want {
			t.Errorf("%s: got %v, want %v", notation.String(goal), err, want)
		}
	}
	s.Constants = model.Valuation{{Target: c.Apply(logic.DayOf, instant), Value: logic.Integer(0)}}
	if _, err := model.Refutes(t.Context(), s, logic.False, nil, nil); err == nil {
		t.Error("a model gave the calendar a value")
	}
}
