package monitor_test

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/clprove/clprove/contract"
	"github.com/clprove/clprove/contract/analysis"
	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/monitor"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

// continuations returns the run with each step that can follow it, as far as a
// contract without data can tell steps apart: any actions, either value of the
// fact, and each time up to one that is past every deadline.
func continuations(module *spec.Module, run []moment) (all [][]moment) {
	scope := elaborate.NewScope(module)
	action := func(name string) *logic.Expr { return logic.Ref(scope.LookupAction(name)) }
	a, b, c, other := action("a"), action("b"), action("c"), logic.Ref(scope.LookupAction("u"), logic.Text(scope.LookupSort("Id"), "x"))
	now := logic.Integer(0)
	for _, v := range run[len(run)-1].values {
		if v.Target == logic.Ref(logic.Now) {
			now = v.Value
		}
	}
	for _, done := range [][]*logic.Expr{nil, {other}, {a}, {b}, {c}, {a, b}, {b, c}} {
		for _, p := range []*logic.Expr{logic.False, logic.True} {
			for delay := range int64(9) {
				later, _ := model.Compute(logic.OpAdd, now, logic.Integer(delay))
				all = append(all, append(slices.Clip(run), moment{done, []logic.Assignment{
					{Target: logic.Ref(scope.LookupValue("p")), Value: p}, {Target: logic.Ref(logic.Now), Value: later},
				}}))
			}
		}
	}
	return all
}

func canGoOn(t *testing.T, network *contract.Network, run []moment) bool {
	return slices.ContainsFunc(continuations(network.Module, run), func(longer []moment) bool {
		_, violates := follow(t, network, longer, monitor.Observer{}, func(*monitor.Monitor) {})
		return !violates[len(run)]
	})
}

func momentsOf(module *spec.Module, run *analysis.Run) (moments []moment) {
	p := logic.Ref(elaborate.NewScope(module).LookupValue("p"))
	for _, step := range append([]analysis.Step{run.Start}, run.Transitions...) {
		values := []logic.Assignment{{Target: p, Value: logic.False}, {Target: logic.Ref(logic.Now), Value: logic.Integer(0)}}
		for i := range values {
			if given := model.Valuation(step.Values).Of(values[i].Target); given != nil {
				values[i].Value = given
			}
		}
		moments = append(moments, moment{step.Done, values})
	}
	return moments
}

// Where `conflicts` says that no step is compliant, the monitor finds every step
// a violation. And where the monitor does so, `conflicts` has found a run that is no longer.
func TestMonitorAgreesWithConflicts(t *testing.T) {
	z3 := smt.New(smt.Config{})
	defer z3.Close()
	free, stuck := 0, 0
	for seed := range 90 * *rounds {
		g := newGenerator(seed)
		g.data = false
		text, module := g.contract(t)
		network, err := contract.Compile(module, module.Contracts[0])
		if err != nil {
			continue
		}
		ctx, cancel := context.WithTimeout(t.Context(), 2*time.Second)
		report := analysis.Conflicts(ctx, network, z3, analysis.Options{Brief: true})
		if cancel(); report.Undecided != nil {
			t.Logf("seed %d is undecided: %v", seed, report.Undecided)
			continue
		}
		if report.Free() {
			free++
		}
		for _, conflict := range report.Conflicts {
			if conflict.Kind == analysis.NoStep && !slices.ContainsFunc(conflict.Run.Transitions, func(s analysis.Step) bool { return s.Other }) {
				if stuck++; canGoOn(t, network, momentsOf(module, conflict.Run)) {
					t.Fatalf("seed %d: a step can follow the conflict\n%s\n%v", seed, text, momentsOf(module, conflict.Run))
				}
			}
		}
		for steps := range 6 {
			run := g.run(module, steps)
			if (report.Free() || steps < report.Conflicts[0].Run.Steps()) && !canGoOn(t, network, run) {
				t.Fatalf("seed %d: no step can follow this run\n%s\n%v", seed, text, run)
			}
		}
	}
	if t.Log(free, "contracts are free, and", stuck, "conflicts leave no step"); free < 30 || stuck < 5 {
		t.Error("too little was compared")
	}
}
