package symbolic

import (
	"context"
	"errors"
	"slices"

	"github.com/clprove/clprove/contract"
	"github.com/clprove/clprove/contract/internal/reach"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

// A Run is a trace with values. What it leaves out is false, 0, or the first value of its sort.
type Run struct {
	Constants []logic.Assignment
	States    []State // the first, and one for each step
}

// A State is a state of a [Run], with the step that led to it.
type State struct {
	Done   []*logic.Expr
	Other  bool // the step also holds an action that the module does not declare
	Values []logic.Assignment
}

// Realise finds values for a trace.
func (m *Machine) Realise(ctx context.Context, trace *reach.Trace) (*Run, error) {
	run := &Run{States: make([]State, len(trace.States))}
	var assumed []*logic.Expr
	for _, l := range m.laws {
		if l.Kind == logic.Assumption && l.core.Has(logic.Data) && !l.core.Has(logic.ReadsStep) {
			assumed = append(assumed, l.core)
		}
	}
	if !trace.Data && assumed == nil {
		for i, literals := range trace.States {
			run.States[i] = m.plainState(literals, run)
		}
		return run, nil
	}
	states := reach.Chain(len(trace.States))
	for i, literals := range trace.States {
		states[i].Formulas = slices.Concat(withoutIdleCounts(literals), assumed)
	}
	// A story reads best with one action of a name in a step, so that is tried first.
	solution, err := m.z3.Solve(ctx, onceEach(states))
	if err != nil || solution.Unsat {
		solution, err = m.z3.Solve(ctx, states)
	}
	if err == nil && solution.Unsat {
		err = errors.New("a run that was found has no values; do the assumptions of the file contradict each other?")
	}
	if err != nil {
		return nil, err
	}
	run.Constants = m.withElements(m.declared(solution.Constants), logic.Constant, solution.Elements)
	for i, values := range solution.States {
		run.States[i].Values = m.withElements(m.declared(values.Values), logic.Variable, solution.Elements)
		for _, action := range values.Done {
			run.States[i].add(action, m.other)
		}
	}
	return run, nil
}

func onceEach(states []smt.State) []smt.State {
	states = slices.Clone(states)
	for i, state := range states {
		for _, s := range logic.Symbols(state.Formulas...) {
			if s.Kind == logic.ActionName && len(s.Params) > 0 {
				states[i].Formulas = append(slices.Clip(states[i].Formulas), logic.Not(beyond(nil, s, 2)))
			}
		}
	}
	return states
}

// withElements spells out the values of opaque sorts that a solution leaves out, as only it knows the first value of each.
func (m *Machine) withElements(values []logic.Assignment, kind logic.SymbolKind, elements []*logic.Expr) []logic.Assignment {
	for _, s := range m.Module.Symbols {
		first := slices.IndexFunc(elements, func(e *logic.Expr) bool { return e.Sort() == s.Sort })
		if first >= 0 && s.Kind == kind && s.Value == nil && len(s.Params) == 0 &&
			!slices.ContainsFunc(values, func(a logic.Assignment) bool { return a.Target.Symbol() == s.Symbol }) {
			values = append(values, logic.Assignment{Target: logic.Ref(s.Symbol), Value: elements[first]})
		}
	}
	return values
}

// withoutIdleCounts drops "twice a" where "a" is not there too, since the two are separate wires.
func withoutIdleCounts(literals []*logic.Expr) []*logic.Expr {
	return slices.DeleteFunc(slices.Clone(literals), func(e *logic.Expr) bool {
		if e.Op() != logic.OpContains || !reach.Plain(e) {
			return false
		}
		for n := 1; n < len(e.Args()); n++ {
			if slices.Contains(literals, logic.Not(e.With(e.Args()[:n]...))) {
				return true
			}
		}
		return false
	})
}

func (s *State) add(action, other *logic.Expr) {
	if action == other {
		s.Other = true
	} else {
		s.Done = append(s.Done, action)
	}
}

func (m *Machine) plainState(literals []*logic.Expr, run *Run) (state State) {
	for _, e := range withoutIdleCounts(literals) {
		switch holds := m.declared([]logic.Assignment{{Target: e, Value: logic.True}}); {
		case e.Op() == logic.OpContains:
			state.add(e.Arg(0), m.other)
		case e.Op() == logic.OpRef && e.Rigid():
			run.Constants = append(run.Constants, holds...)
		case e.Op() == logic.OpRef:
			state.Values = append(state.Values, holds...)
		}
	}
	return state
}

// declared drops the values of what the machine made up.
func (m *Machine) declared(values []logic.Assignment) []logic.Assignment {
	return slices.DeleteFunc(values, func(a logic.Assignment) bool {
		s := a.Target.Symbol()
		_, isHole := m.holes[s]
		return s == nil || isHole || m.ghosts[s] || s.Kind == logic.Witness
	})
}

// A Held is an instance with values, as the monitor has it.
type Held struct {
	*contract.Node
	Args []*logic.Expr
	// Suspended is for a node that [contract.Node.Lapses]. No other is held while it is overridden.
	Suspended bool
}

// Apply puts the values of the instance in place of its node's variables.
func (h Held) Apply(e *logic.Expr) *logic.Expr {
	σ := logic.Substitution{}
	for i, v := range h.Vars {
		σ[v] = h.Args[i]
	}
	return substitute(σ, e)
}

// Compliance says that a step violates none of the norms, given all that are held.
func Compliance(norms, held []Held) *logic.Expr {
	var all []*logic.Expr
	for _, n := range norms {
		all = append(all, logic.Not(exists(n.Match, logic.And(n.Apply(n.Violation), logic.Not(n.lifted(held, false))))))
	}
	return conjoin(all)
}

// lifted says that h is overridden for the step: as a whole, or else for the values of its Match.
func (h Held) lifted(held []Held, whole bool) *logic.Expr {
	some := logic.Never
	for _, o := range h.Overridden {
		for _, by := range held {
			if by.Node == o.By && h.Paused == nil && !(whole && h.IsPartial(o.When)) {
				when := past(by.Apply(h.Apply(o.When)))
				some = logic.Or(some, logic.And(when, logic.Not(logic.Or(by.Apply(by.Late()), by.lifted(held, true)))))
			}
		}
	}
	return some
}

// Possible reports whether some step from the last state of a run makes a formula true.
func (m *Machine) Possible(ctx context.Context, run *Run, step *logic.Expr) (possible bool, err error) {
	defer catch(&err)
	step = m.Simplify(contract.Replace(step, logic.Ok, logic.True))
	goal := m.Then(step)
	for _, s := range logic.Symbols(step) {
		if s.Kind == logic.Variable || s.Kind == logic.Constant {
			goal = m.And(goal, m.Now(hasValues(s, slices.Concat(run.Constants, run.States[len(run.States)-1].Values))))
		}
	}
	if len(run.States) > 1 {
		goal = m.And(goal, m.First.Not())
	}
	_, possible, err = m.Satisfy(ctx, goal)
	return possible, err
}

// Entails reports whether every step that makes one formula true makes the other so.
func (m *Machine) Entails(ctx context.Context, premise, conclusion *logic.Expr) (bool, error) {
	_, differs, err := m.Satisfy(ctx, m.And(m.Then(premise), m.Then(conclusion).Not()))
	return !differs && err == nil, err
}
