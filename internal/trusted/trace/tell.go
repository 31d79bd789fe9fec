package trace

import (
	"context"
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/logic"
)

// Tell returns the run for people: with what it violates, with the values that the contract keeps, and
// with the norms of some clauses as they come into force. A tick that changes none of that is left out, unless it is the last.
func (r *Replayed) Tell(clauses []*network.Clause) *Run {
	kept := map[*logic.Symbol]bool{}
	for _, k := range r.network.Module.Kept {
		kept[k.Variable] = true
	}
	states := r.run.States()
	timed := slices.ContainsFunc(states, func(s State) bool { return s.Time() != nil }) ||
		slices.ContainsFunc(r.network.Nodes, func(n *network.Node) bool { return n.Timers != nil })
	var told []State
	var before []Norm
	for i, state := range states {
		state.Violated, state.Begun = nil, nil
		state.Values = slices.DeleteFunc(slices.Clone(state.Values), func(a logic.Assignment) bool {
			return kept[a.Target.Symbol()] || a.Target.Symbol() == logic.Now
		})
		for _, a := range r.states[i].values {
			if name := a.Target.Symbol(); name == logic.Now && timed || kept[name] && name.History == nil && a.Value != model.Default(a.Target.Sort()) {
				state.Values = append(state.Values, a)
			}
		}
		for _, c := range r.states[i].violated {
			state.Violated = append(state.Violated, c.Clause)
		}
		var now []Norm
		for _, instance := range r.states[i].instances {
			if instance.Node.Kind == network.Watcher || instance.Suspended || !slices.Contains(clauses, instance.Node.Clause) {
				continue
			}
			norm := r.Describe(instance)
			earlier := norm
			if norm.StepsLeft > 0 && !state.Tick {
				earlier.StepsLeft++
			}
			if !slices.Contains(before, earlier) && !slices.Contains(now, norm) {
				state.Begun = append(state.Begun, norm)
			}
			now = append(now, norm)
		}
		if before = now; state.Tick && state.Violated == nil && state.Begun == nil && i < len(states)-1 {
			continue
		}
		told = append(told, state)
	}
	return &Run{r.network.Module, r.run.Constants, told[0], told[1:], r.run.Repeats}
}

// Describe returns an instance as a norm with its values and its deadline.
func (r *Replayed) Describe(instance Instance) Norm {
	n, values := instance.Node, logic.Substitution{}
	for i, x := range n.Vars {
		values[x] = instance.Args[i]
	}
	reader := model.Reader{World: constants(spelt(r.run.Constants, r.constants(), nil))}
	value := func(term *logic.Expr) *logic.Expr {
		if term == nil {
			return nil
		}
		value, _ := reader.Value(context.Background(), bailout.Must(values.Apply(term))) // a norm is told without what has no value
		return value
	}
	var computed func(e *logic.Expr) *logic.Expr
	computed = func(e *logic.Expr) *logic.Expr {
		if e.Sort().Numeric() && e.Closed() && e.Rigid() && e.Op() != logic.OpRef && value(e) != nil {
			return value(e)
		}
		return e.Map(computed)
	}
	norm := Norm{Clause: n.Clause.Clause, Formula: computed(bailout.Must(values.Apply(n.Norm))), StepsLeft: n.StepsLeft}
	if len(n.Timers) == 1 && n.Kind != network.Alternatives {
		norm.End, norm.LastDay = value(n.Timers[0].End), value(n.Timers[0].LastDay)
	}
	return norm
}

// constants is the world in which nothing else has a value.
type constants []logic.Assignment

func (c constants) Value(target *logic.Expr, _ bool) *logic.Expr {
	return State{Values: c}.Value(target)
}
func (constants) Targets(*logic.Symbol) []*logic.Expr      { return nil }
func (constants) LastStep() model.Step                     { return model.Step{} }
func (constants) Domain(*logic.Sort) ([]*logic.Expr, bool) { return nil, false }

// Starts reports whether a condition on the constants and the time holds in the first state.
func (r *Replayed) Starts(condition *logic.Expr) bool {
	known := spelt(slices.Concat(r.run.Constants, r.run.Start.Values), append(r.constants(), logic.Ref(logic.Now)), nil)
	holds, err := (&model.Reader{World: constants(known)}).Holds(context.Background(), condition)
	return holds && err == nil
}
