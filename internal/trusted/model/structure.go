package model

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/clprove/clprove/logic"
)

// A Structure is a finite model in the form that the logic defines: each state
// records the step that led to it. Countermodels have this form. State 0 is the
// one at which a goal is judged.
type Structure struct {
	Constants Valuation // of constants and witnesses
	Before    Valuation // the variables before the step into state 0, which old(…) reads there
	States    []State

	// An opaque sort has the Texts listed here, then those that the rest of the
	// structure, the goal or a law names. If that makes none, it has the empty Text.
	Domain []*logic.Expr
}

// A State is a state of a [Structure].
type State struct {
	Done   []*logic.Expr // the multiset of basic actions, with values for arguments
	Other  bool          // the step also holds an action that has no name here
	Values Valuation     // of variables, facts, marks and logic.Ok
	Next   []int
}

// A Valuation gives values to symbols applied to values. A value is a Number, a
// Text, a member of an enum, logic.True or logic.False. What is left out is
// false, 0, or the first value of its sort.
type Valuation []logic.Assignment

// Of returns the value of target, or nil if it is left out.
func (v Valuation) Of(target *logic.Expr) *logic.Expr {
	for _, a := range v {
		if a.Target == target {
			return a.Value
		}
	}
	return nil
}

// Step returns the step that led to the state.
func (s State) Step() Step {
	return Step{Done: s.Done, Other: s.Other, Violation: s.Values.Of(logic.Ok) != logic.True}
}

// Clone returns a copy that shares nothing that can change.
func (s *Structure) Clone() *Structure {
	states := make([]State, len(s.States))
	for i, state := range s.States {
		states[i] = State{slices.Clone(state.Done), state.Other, slices.Clone(state.Values), slices.Clone(state.Next)}
	}
	return &Structure{slices.Clone(s.Constants), slices.Clone(s.Before), states, slices.Clone(s.Domain)}
}

// Graph returns the same model with the steps on the transitions. The states keep their numbers.
func (s *Structure) Graph() (*Graph, error) {
	g := &Graph{States: len(s.States), Constants: s.Constants, Before: s.Before, Domain: s.Domain}
	g.Values = make([]Valuation, len(s.States))
	var steps StepTable
	stepInto := make([]int32, len(s.States))
	transitions := 0
	for i, state := range s.States {
		g.Values[i], stepInto[i] = state.Values, steps.Index(state.Step())
		transitions += len(state.Next)
	}
	g.Steps, g.Transitions = steps.Steps, make([]Transition, 0, transitions)
	for i, state := range s.States {
		for _, next := range state.Next {
			if next < 0 || next >= len(s.States) {
				return nil, fmt.Errorf("state %d leads to state %d, which does not exist", i, next)
			}
			g.Transitions = append(g.Transitions, Transition{int32(i), int32(next), stepInto[next]})
		}
	}
	return g, nil
}

// A StepTable numbers steps from 0, so that what depends on the step alone is evaluated once for each.
type StepTable struct {
	Steps   []Step
	indexes map[string]int32
	actions map[*logic.Expr]uint64
	key     []byte
}

// Index returns the number of a step, which it adds if it is new.
func (t *StepTable) Index(step Step) int32 {
	if t.indexes == nil {
		t.indexes, t.actions = map[string]int32{}, map[*logic.Expr]uint64{}
	}
	t.key = append(t.key[:0], byte(bit(step.Other)), byte(bit(step.Violation)))
	for _, action := range step.Done {
		if t.actions[action] == 0 {
			t.actions[action] = uint64(len(t.actions)) + 1
		}
		t.key = binary.AppendUvarint(t.key, t.actions[action])
	}
	index, known := t.indexes[string(t.key)]
	if !known {
		index = int32(len(t.Steps))
		t.indexes[string(t.key)], t.Steps = index, append(t.Steps, step)
	}
	return index
}
