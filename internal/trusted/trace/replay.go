package trace

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/monitor"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/logic"
)

// An Instance is a node in force, with the values of its variables.
type Instance = monitor.Instance

// Replayed is a run that the monitor has followed. Only [Replay] makes one.
type Replayed struct {
	network *network.Network
	run     *Run
	states  []observed
}

// observed is what the monitor has after a transition.
type observed struct {
	violated  []*network.Clause
	void      bool
	instances []Instance
	values    []logic.Assignment
}

// Replay has the monitor of a network follow a run. It fails if the run breaks a declaration of the module.
func Replay(n *network.Network, run *Run) (*Replayed, error) {
	r := &Replayed{network: n, run: run}
	var violated []*network.Clause
	var doubt error
	void := false
	m, err := monitor.New(monitor.Observer{
		Found: func(v *monitor.Violation) { violated = append(violated, v.Clause) },
		Void:  func(monitor.VoidAct) { void = true },
		Doubt: func(message string) { doubt = cmp.Or(doubt, errors.New(message)) },
	}, n)
	if err == nil && !m.ListsAll() {
		err = errors.New("a count or total reads a variable that is no argument of the action it counts")
	}
	given := []*logic.Expr{logic.Ref(logic.Now)}
	for _, s := range n.Module.Symbols {
		if s.Kind == logic.Variable && len(s.Params) == 0 {
			given = append(given, logic.Ref(s.Symbol))
		}
	}
	var before State
	for i, state := range run.States() {
		if err = cmp.Or(err, doubt); err != nil {
			break
		}
		switch step := monitor.StepOf(state.Done, state.Other, spelt(state.Values, given, before.Values)); {
		case i == 0:
			err = m.Start(monitor.StepOf(nil, false, spelt(slices.Concat(run.Constants, state.Values), slices.Concat(given, r.constants()), nil)))
		case state.Tick:
			err = m.Wait(step.Time, state.Closed)
		default:
			err = m.Step(step)
		}
		if !state.Tick {
			before = state
		}
		slices.SortFunc(violated, func(a, b *network.Clause) int { return a.Index - b.Index })
		if err == nil {
			r.states, violated, void = append(r.states, observed{slices.Compact(violated), void, m.Instances(), m.Values()}), nil, false
		}
	}
	if err = cmp.Or(err, doubt); err != nil {
		return nil, fmt.Errorf("the monitor cannot follow the run: %w", err)
	}
	return r, nil
}

// constants lists those that the module leaves open.
func (r *Replayed) constants() (open []*logic.Expr) {
	for _, s := range r.network.Module.Symbols {
		if s.Kind == logic.Constant && s.Value == nil && len(s.Params) == 0 {
			open = append(open, logic.Ref(s.Symbol))
		}
	}
	return open
}

// spelt adds the values that a state leaves out: those of some targets, and those that were given before.
func spelt(values []logic.Assignment, targets []*logic.Expr, before []logic.Assignment) []logic.Assignment {
	given := map[*logic.Expr]bool{}
	for _, a := range values {
		given[a.Target] = true
	}
	for _, a := range before {
		targets = append(slices.Clip(targets), a.Target)
	}
	for _, target := range targets {
		if !given[target] {
			given[target], values = true, append(slices.Clip(values), logic.Assignment{Target: target, Value: model.Default(target.Sort())})
		}
	}
	return values
}

// Network returns the network that the monitor has run.
func (r *Replayed) Network() *network.Network { return r.network }

// Violated returns the clauses that the transition into the state at a position violates, in their order.
func (r *Replayed) Violated(position int) []*network.Clause {
	return slices.Clone(r.states[position].violated)
}

// Void reports whether the step into the state at a position holds an act that is void.
func (r *Replayed) Void(position int) bool { return r.states[position].void }

// Instances returns the configuration at the end.
func (r *Replayed) Instances() []Instance { return r.InstancesAt(len(r.states) - 1) }

// InstancesAt returns the configuration in the state at a position.
func (r *Replayed) InstancesAt(position int) []Instance {
	return slices.Clone(r.states[position].instances)
}

// Values returns ok, the constants and the variables at the end. Of a variable with arguments it lists the entries that have been set.
func (r *Replayed) Values() []logic.Assignment { return slices.Clone(r.states[len(r.states)-1].values) }

// Closed reports whether the run ends where no step can be taken until time has passed.
func (r *Replayed) Closed() bool {
	states := r.run.States()
	last := states[len(states)-1]
	return slices.ContainsFunc(states, func(s State) bool { return s.Tick && s.Closed && s.Time() == last.Time() })
}
