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

// Replayed is a run that the monitor has followed. Only [Replay] and a [Follower] make one.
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
	f, err := Follow(n, run.Constants, run.Start)
	for i := 0; err == nil && i < len(run.Transitions); i++ {
		err = f.Take(run.Transitions[i])
	}
	if err != nil {
		return nil, fmt.Errorf("the monitor cannot follow the run: %w", err)
	}
	return &Replayed{n, run, f.states}, nil
}

// A Follower replays a run while it is being made. It must not be used after an error.
type Follower struct {
	network *network.Network
	run     Run
	states  []observed
	monitor *monitor.Monitor
	given   []*logic.Expr // the variables to which every state gives a value
	before  State         // the last that is no tick
	next    observed
	doubt   error
}

// Follow puts a network in force in a first state.
func Follow(n *network.Network, constants []logic.Assignment, start State) (f *Follower, err error) {
	f = &Follower{network: n, run: Run{Module: n.Module, Constants: constants, Start: start}, given: []*logic.Expr{logic.Ref(logic.Now)}, before: start}
	f.monitor, err = monitor.New(monitor.Observer{
		Found: func(v *monitor.Violation) { f.next.violated = append(f.next.violated, v.Clause) },
		Void:  func(monitor.VoidAct) { f.next.void = true },
		Doubt: func(message string) { f.doubt = cmp.Or(f.doubt, errors.New(message)) },
	}, n)
	if err != nil {
		return nil, err
	} else if !f.monitor.ListsAll() {
		return nil, errors.New("a count or total reads a variable that is no argument of the action it counts")
	}
	for _, s := range n.Module.Symbols {
		if s.Kind == logic.Variable && len(s.Params) == 0 {
			f.given = append(f.given, logic.Ref(s.Symbol))
		}
	}
	values := spelt(slices.Concat(constants, start.Values), slices.Concat(f.given, f.End().constants()), nil)
	return f, f.observe(f.monitor.Start(monitor.StepOf(nil, false, values)))
}

// Take adds a transition to the run.
func (f *Follower) Take(state State) error {
	step := monitor.StepOf(state.Done, state.Other, spelt(state.Values, f.given, f.before.Values))
	if f.run.Transitions = append(f.run.Transitions, state); state.Tick {
		return f.observe(f.monitor.Wait(step.Time, state.Closed))
	}
	f.before = state
	return f.observe(f.monitor.Step(step))
}

func (f *Follower) observe(err error) error {
	if err == nil {
		slices.SortFunc(f.next.violated, func(a, b *network.Clause) int { return a.Index - b.Index })
		f.states, f.next = append(f.states, observed{slices.Compact(f.next.violated), f.next.void, f.monitor.Instances(), f.monitor.Values()}), observed{}
	}
	return cmp.Or(err, f.doubt)
}

// Deadline returns the next instant at which something may happen with no step, or nil.
func (f *Follower) Deadline() *logic.Expr {
	if at, found := f.monitor.Deadline(); found {
		return at.Expr(logic.Real)
	}
	return nil
}

// End returns the run so far.
func (f *Follower) End() *Replayed {
	return &Replayed{f.network, f.run.Prefix(len(f.run.Transitions)), slices.Clip(f.states)}
}

// constants lists those that the module leaves open.
func (r *Replayed) constants() (open []*logic.Expr) {
	for _, s := range r.network.Module.Symbols {
		if s.Kind == logic.Constant && s.Value == nil && len(s.Params) == 0 && s.Sort.Key == nil { // no clause reads a sequence, a set or a map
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

// Run returns the run.
func (r *Replayed) Run() *Run { return r.run.Prefix(len(r.run.Transitions)) }

// Before returns the run without its last transition, which it must have.
func (r *Replayed) Before() *Replayed {
	last := len(r.run.Transitions) - 1
	return &Replayed{r.network, r.run.Prefix(last), r.states[: last+1 : last+1]}
}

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
