package concrete

import (
	"errors"
	"fmt"
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/internal/trusted/trace"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// breach has the monitor follow the states, and says how they fail to comply with the claim's contract, or returns "".
func (r *replay) breach(states []*World) string {
	n, err := network.CompileOperand(r.module, r.claim.Target)
	if err != nil {
		bailout.With(err)
	}
	run, last := r.traced(states, n), states[len(states)-1]
	var own []*logic.Symbol
	for _, v := range r.System.Vars() {
		own = append(own, v.Value)
	}
	from := len(states) - 1 - run.Repeats
	if from < 0 || from >= len(states) || !states[from].agrees(last, own) {
		stopf("its last %d steps do not lead back to the state before them", run.Repeats)
	}
	b, err := trace.Breaks(r.ctx, n, run, last.Holds(symbolic.Stuck(r.System)))
	if errors.Is(err, trace.ErrComplies) {
		return ""
	} else if err != nil {
		bailout.With(err)
	}
	if b.Open != nil && run.Repeats > 0 && r.path(states, &Returns{Fair: r.System.Fair}, nil).fairFrom(from) != logic.True {
		stopf("it is not fair to repeat its last steps for ever")
	}
	steps := run.Prefix(b.At).Steps()
	r.story.Steps = r.story.Steps[:steps]
	if b.Clause == nil {
		return fmt.Sprintf("step %d uses a power that no clause gives", steps)
	}
	clause := "the formula"
	if syntax.IsName(b.Clause.Name) {
		clause = "clause " + b.Clause.Name
	}
	switch {
	case b.Open != nil && run.Repeats > 0:
		r.story.RepeatsFrom = from + 1
		return fmt.Sprintf("%s, and %s is never met: %s", repeating(from+1, steps, false), clause, notation.String(b.Open.Formula))
	case b.Open != nil:
		return fmt.Sprintf("then no event is enabled, and %s is not met: %s", clause, notation.String(b.Open.Formula))
	case run.States()[b.At].Tick:
		return fmt.Sprintf("then time passes, and a deadline of %s is missed", clause)
	}
	return fmt.Sprintf("step %d violates %s", steps, clause)
}

// traced returns the states, and the ticks of the saved run between them, as the monitor of a network reads them.
func (r *replay) traced(states []*World, n *network.Network) *trace.Run {
	var formulas []*logic.Expr
	for _, clause := range n.Clauses {
		formulas = append(formulas, clause.Formulas()...)
	}
	for _, d := range r.module.Symbols {
		if d.Kind != logic.ActionName && len(d.Params) == 0 && d.Sort.Key == nil {
			formulas = append(formulas, logic.Ref(d.Symbol))
		}
	}
	read := slices.DeleteFunc(logic.Symbols(append(formulas, logic.Ref(logic.Now))...), func(s *logic.Symbol) bool {
		return s.Calendar != nil || s == network.Closed || s == network.Transitions ||
			slices.ContainsFunc(r.module.Kept, func(k *logic.Kept) bool { return k.Variable == s }) ||
			slices.ContainsFunc(n.Nodes, func(node *network.Node) bool { return node.Relation == s })
	})
	values := func(w *World, kind logic.SymbolKind) (all []logic.Assignment) {
		for _, s := range read {
			if s.Kind == kind && s.Value == nil {
				for _, target := range w.everywhere(s) {
					all = append(all, logic.Assignment{Target: target, Value: w.Value(target, false)})
				}
			}
		}
		return all
	}
	run, at := &trace.Run{Module: r.module, Constants: values(states[0], logic.Constant)}, 0
	run.Start.Values = values(states[0], logic.Variable)
	for i, step := range r.run.Steps {
		tick, repeats := step.Name == spec.Tick.Action.Name, i >= len(r.run.Steps)-r.run.Repeats
		if !tick {
			at++
		}
		s := trace.State{Tick: tick, Done: states[at].step.Done, Values: values(states[at], logic.Variable)}
		if tick {
			args := r.parseAll(step.Args, spec.Tick.Action)
			s.Done, s.Closed = nil, args[1] == logic.True
			s.Values[slices.IndexFunc(s.Values, func(a logic.Assignment) bool { return a.Target.Symbol() == logic.Now })].Value = args[0]
		}
		if !tick || !repeats {
			run.Transitions = append(run.Transitions, s)
		}
		if repeats && !tick {
			run.Repeats++
		}
	}
	return run
}
