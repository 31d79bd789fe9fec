package monitor_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/clprove/clprove/contract"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/monitor"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/logic"
)

var rounds = flag.Int("rounds", 1, "multiplies the number of random contracts")

func newGenerator(seed int) *generator {
	return &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 7)), data: seed%2 == 0, overrides: seed%3 == 0, exact: seed%5 < 3}
}

// follow runs a monitor, calls each before every step, and returns which steps are violations.
func follow(t *testing.T, network *contract.Network, run []moment, observer monitor.Observer, each func(*monitor.Monitor)) (*monitor.Monitor, []bool) {
	violates := make([]bool, len(run))
	found := observer.Found
	observer.Found = func(v *monitor.Violation) {
		if violates[v.At.Step] = true; found != nil {
			found(v)
		}
	}
	m, err := monitor.New(observer, network)
	if err == nil {
		err = m.Start(monitor.StepOf(nil, false, run[0].values))
	}
	for _, at := range run[1:] {
		if err == nil {
			each(m)
			err = m.Step(monitor.StepOf(at.done, false, at.values))
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return m, violates
}

// demands returns a core formula without its diamonds. What is left says which
// steps are violations, and so can be read on a single run.
func demands(e *logic.Expr, positive bool, memo map[[2]*logic.Expr]*logic.Expr) *logic.Expr {
	key := [2]*logic.Expr{e}
	if positive {
		key[1] = e
	}
	switch {
	case !e.Has(logic.Modal):
		return e
	case e.Op() == logic.OpNext && !positive:
		return logic.Never
	case memo[key] == nil:
		memo[key] = e.Map(func(arg *logic.Expr) *logic.Expr { return demands(arg, positive != (e.Op() == logic.OpNot), memo) })
	}
	return memo[key]
}

// obeys asks the evaluator whether a run, with these steps marked as violations, satisfies a formula.
func obeys(t *testing.T, formula *logic.Expr, run []moment, violates []bool) bool {
	s := &model.Structure{Before: run[0].values}
	for i, at := range run {
		state := model.State{Done: at.done, Values: slices.Clone(at.values)}
		if !violates[i] {
			state.Values = append(state.Values, logic.Assignment{Target: logic.Ok, Value: logic.True})
		}
		if i+1 < len(run) {
			state.Next = []int{i + 1}
		}
		s.States = append(s.States, state)
	}
	if _, err := model.Refutes(t.Context(), s, formula, nil, nil); err == nil {
		return false
	}
	if _, err := model.Refutes(t.Context(), s, logic.Not(formula), nil, nil); err != nil {
		t.Fatalf("%v\n%v", err, notation.String(formula))
	}
	return true
}

// The first violation is the first step that the formula does not allow to be
// ok. Without `or` and sequences under F, that goes for all later ones too.
func TestMonitorAgreesWithTheEvaluator(t *testing.T) {
	compared, violations := 0, 0
	for seed := range 240 * *rounds {
		g := newGenerator(seed)
		g.periodic = seed%7 == 0
		text, module := g.contract(t)
		network, err := contract.CompileWithBindings(module, module.Contracts[0])
		if err != nil {
			continue
		}
		written, err := contract.Formula(module, module.Contracts[0])
		if err != nil {
			continue
		}
		core, _ := logic.Translate(written)
		formula := demands(core, true, map[[2]*logic.Expr]*logic.Expr{})
		run := g.run(module, 7)
		_, violates := follow(t, network, run, monitor.Observer{}, func(*monitor.Monitor) {})
		if first := slices.Index(violates, true); first >= 0 && !g.exact {
			run, violates = run[:first+1], violates[:first+1]
		}
		if compared++; !obeys(t, formula, run, violates) {
			t.Fatalf("seed %d: the monitor misses a violation: %v\n%s\n%v", seed, violates, text, run)
		}
		for i := range violates {
			if violates[i] {
				if violations, violates[i] = violations+1, false; obeys(t, formula, run, violates) {
					t.Fatalf("seed %d: step %d is no violation\n%s\n%v", seed, i, text, run)
				}
				violates[i] = true
			}
		}
	}
	if t.Log(compared, "contracts,", violations, "violations"); compared < 180 || violations < 100 {
		t.Error("too little was compared")
	}
}

func TestIndexesChangeNothing(t *testing.T) {
	overridden := 0
	for seed := range 300 * *rounds {
		g := newGenerator(seed)
		g.overrides, g.periodic = seed%3 < 2, seed%7 == 0
		text, module := g.contract(t)
		network, err := contract.CompileWithBindings(module, module.Contracts[0])
		if err != nil {
			continue
		}
		run := g.run(module, 30)
		var stories [2][]string
		for i := range stories {
			tell := func(v *monitor.Violation) {
				stories[i] = append(stories[i], fmt.Sprintln(v.At.Step, v.Clause.Name, v.Bindings, v.Trigger.Step, v.Status))
			}
			follow(t, network, run, monitor.Observer{Found: tell, Settled: tell}, func(m *monitor.Monitor) {
				var lines []string
				for _, instance := range m.Instances() {
					if instance.Suspended {
						instance.Args, overridden = instance.Args[:len(instance.Args)-len(instance.Node.Deadlines)], overridden+1
					}
					lines = append(lines, fmt.Sprintln("after", m.Steps(), instance.Node.ID, notation.Strings(instance.Args), instance.Suspended))
				}
				slices.Sort(lines)
				if stories[i] = append(stories[i], slices.Compact(lines)...); i == 1 {
					m.WakeAll()
				}
			})
		}
		if !slices.Equal(stories[0], stories[1]) {
			t.Fatalf("seed %d:\n%s\n%v\nwith indexes:\n%v\nwithout:\n%v", seed, text, run, stories[0], stories[1])
		}
	}
	if overridden < 100 {
		t.Errorf("only %d instances were overridden", overridden)
	}
}
