package analysis

import (
	"fmt"
	"slices"

	"github.com/clprove/clprove/contract"
	monitor "github.com/clprove/clprove/contract/internal/oldmonitor"
	"github.com/clprove/clprove/contract/internal/symbolic"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// A replay is a run with what the monitor made of it.
type replay struct {
	module   *spec.Module
	run      *symbolic.Run
	breaches [][]*contract.Clause // of the step into each state
	held     [][]symbolic.Held    // the norms that the step from each state can violate
}

// replayOn has the monitor of a network follow a run.
func replayOn(network *contract.Network, run *symbolic.Run) (*replay, error) {
	r := &replay{module: network.Module, run: run, breaches: make([][]*contract.Clause, len(run.States))}
	m, err := monitor.New(monitor.Observer{Found: func(v *monitor.Violation) {
		r.breaches[v.At.Step] = append(r.breaches[v.At.Step], v.Clause)
	}}, network)
	for i := 0; i < len(run.States) && err == nil; i++ {
		state := run.States[i]
		if i == 0 {
			err = m.Start(monitor.StepOf(nil, false, withDefaults(slices.Concat(run.Constants, state.Values), unvalued(network.Module))))
		} else {
			err = m.Step(monitor.StepOf(state.Done, state.Other, withDefaults(state.Values, targets(run.States[i-1].Values))))
		}
		if err != nil {
			break
		}
		var held []symbolic.Held
		for _, instance := range m.Instances() {
			if instance.Node.Kind != contract.Watcher && (!instance.Suspended || instance.Node.Lapses()) {
				held = append(held, symbolic.Held{Node: instance.Node, Args: instance.Args, Suspended: instance.Suspended})
			}
		}
		r.held, r.breaches[i] = append(r.held, held), inOrder(r.breaches[i])
	}
	if err != nil {
		return nil, fmt.Errorf("a run was found that the monitor cannot follow: %w", err)
	}
	return r, nil
}

// unvalued lists the time, and the constants and variables to which a run must give values.
func unvalued(module *spec.Module) []*logic.Expr {
	all := []*logic.Expr{logic.Ref(logic.Now)}
	for _, s := range module.Symbols {
		if (s.Kind == logic.Constant || s.Kind == logic.Variable) && s.Value == nil && len(s.Params) == 0 {
			all = append(all, logic.Ref(s.Symbol))
		}
	}
	return all
}

func targets(values []logic.Assignment) []*logic.Expr {
	all := make([]*logic.Expr, len(values))
	for i, a := range values {
		all[i] = a.Target
	}
	return all
}

// withDefaults spells out the values of some targets that a state leaves out.
func withDefaults(values []logic.Assignment, wanted []*logic.Expr) []logic.Assignment {
	given := map[*logic.Expr]bool{}
	for _, a := range values {
		given[a.Target] = true
	}
	values = slices.Clone(values)
	for _, target := range wanted {
		if !given[target] {
			values = append(values, logic.Assignment{Target: target, Value: model.Default(target.Sort())})
		}
	}
	return values
}

func (r *replay) steps() int { return len(r.breaches) - 1 }

func (r *replay) violatedAt(step int) []*contract.Clause { return r.breaches[step] }

func (r *replay) violated() []*contract.Clause { return inOrder(slices.Concat(r.breaches...)) }

// inForce returns the norms in force at the end.
func (r *replay) inForce() []symbolic.Held {
	return slices.DeleteFunc(slices.Clone(r.held[r.steps()]), func(n symbolic.Held) bool { return n.Suspended })
}

// tell returns the run, with the norms of some clauses as they come into force.
func (r *replay) tell(clauses []*contract.Clause) *Run {
	var steps []Step
	var before []Norm
	for i, state := range r.run.States {
		step := Step{Done: state.Done, Other: state.Other, Values: state.Values, Violated: sources(r.breaches[i])}
		var now []Norm
		for _, n := range r.held[i] {
			if n.Suspended || !slices.Contains(clauses, n.Clause) {
				continue
			}
			norm := describe(n)
			counting := norm
			if counting.StepsLeft > 0 {
				counting.StepsLeft++
			}
			now = append(now, norm)
			if !slices.Contains(before, counting) && !slices.Contains(step.Begun, norm) {
				step.Begun = append(step.Begun, norm)
			}
		}
		steps = append(steps, step)
		before = now
	}
	return &Run{Module: r.module, Constants: r.run.Constants, Start: steps[0], Transitions: steps[1:]}
}

// computed works out the arithmetic in a formula, as far as it has numbers.
func computed(formula *logic.Expr) *logic.Expr {
	return contract.Rewrite(formula, func(e *logic.Expr) *logic.Expr {
		if !e.Sort().Numeric() || e.Op() == logic.OpRef || e.Op() == logic.OpOld || len(e.Args()) != 2 {
			return nil
		}
		e = e.Map(computed)
		if e.Arg(0).Op() == logic.OpNumber && e.Arg(1).Op() == logic.OpNumber {
			if value, err := model.Compute(e.Op(), e.Arg(0), e.Arg(1)); err == nil {
				return value
			}
		}
		return e
	})
}

func describe(n symbolic.Held) Norm {
	norm := Norm{
		Clause: n.Clause.Clause, Formula: computed(n.Apply(n.Norm)), StepsLeft: n.StepsLeft,
	}
	if len(n.Deadlines) == 1 {
		norm.End = n.Apply(logic.Ref(n.Deadlines[0]))
	}
	return norm
}
