// Package analysis answers questions about all the runs of a contract: whether
// it has conflicts, which clauses do nothing, how two versions differ, and
// whether a model or another contract complies with it. It is not trusted.
//
// Package conduct states each question as a safety problem, and package reach searches it. An answer
// rests on a theorem of the kernel or on a run that the monitor has replayed. Anything else is undecided, with the reason.
package analysis

import (
	"slices"

	"github.com/clprove/clprove/internal/engine/reach"
	"github.com/clprove/clprove/internal/trusted/conduct"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/trace"
	"github.com/clprove/clprove/logic"
)

// runOf returns what a run of the search says of the module's own constants, variables and actions.
func runOf(module *spec.Module, found *reach.Run) *trace.Run {
	declared := map[*logic.Symbol]bool{logic.Now: true}
	var opaque []*logic.Symbol
	for _, s := range module.Symbols {
		if declared[s.Symbol] = true; s.Sort.Kind == logic.Opaque && len(s.Params) == 0 && s.Value == nil {
			opaque = append(opaque, s.Symbol)
		}
	}
	own := func(values []logic.Assignment, kind logic.SymbolKind) []logic.Assignment {
		values = slices.DeleteFunc(slices.Clone(values), func(a logic.Assignment) bool { return !declared[a.Target.Symbol()] })
		for _, s := range opaque { // the search leaves out the first value of such a sort
			first := slices.IndexFunc(found.Elements, func(e *logic.Expr) bool { return e.Sort() == s.Sort })
			if s.Kind == kind && first >= 0 && (trace.State{Values: values}).Value(logic.Ref(s)) == nil {
				values = append(values, logic.Assignment{Target: logic.Ref(s), Value: found.Elements[first]})
			}
		}
		return values
	}
	var states []trace.State
	for i, values := range found.States {
		state := trace.State{
			Tick: found.Value(i, logic.Ref(conduct.Tick)) == logic.True, Closed: found.Value(i, logic.Ref(network.Closed)) == logic.True,
			Values: own(values.Values, logic.Variable),
		}
		if i > 0 && !state.Tick {
			state.Done = slices.DeleteFunc(slices.Clone(values.Done), func(a *logic.Expr) bool { return !declared[a.Symbol()] })
			state.Other = values.Other
		}
		states = append(states, state)
	}
	return &trace.Run{Module: module, Constants: own(found.Constants, logic.Constant), Start: states[0], Transitions: states[1:]}
}

// least returns a subset of the items that is enough, and has none to spare. All of them must be enough.
func least[T any](items []T, enough func([]T) bool) []T {
	var shrink func(fixed, open []T, grown bool) []T
	shrink = func(fixed, open []T, grown bool) []T {
		if grown && enough(fixed) {
			return nil
		}
		if len(open) <= 1 {
			return open
		}
		left, right := open[:len(open)/2], open[len(open)/2:]
		right = shrink(slices.Concat(fixed, left), right, true)
		return slices.Concat(shrink(slices.Concat(fixed, right), left, len(right) > 0), right)
	}
	return shrink(nil, items, true)
}
