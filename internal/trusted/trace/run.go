// Package trace holds the runs by which analyses show that a claim about
// contracts is false, and replays them on the monitor. It is trusted.
//
// A [Run] is plain data that anyone may make. Only a replay says what it violates.
package trace

import (
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// A Run is a first state and the transitions that follow it.
type Run struct {
	Module      *spec.Module
	Constants   []logic.Assignment
	Start       State
	Transitions []State
	Repeats     int // how many of the last transitions go on for ever
}

// A State is a transition and the state that it reaches. All arguments and values are literals.
type State struct {
	Tick   bool // time passes and nothing is done; otherwise it is a step
	Closed bool // the tick goes past the steps at its own instant
	Done   []*logic.Expr
	Other  bool               // the step also holds an action that has no name in the file
	Values []logic.Assignment // `now` among them; what is left out is false, 0, or the first value of its sort
	Name   string             // of the state, in a model

	// The rest is what the monitor saw. A replay does not read it.

	Violated []*spec.Clause
	Begun    []Norm // the norms of the clauses in question that come into force
}

// A Norm is an obligation, a permission or a prohibition in force.
type Norm struct {
	Clause    *spec.Clause
	Formula   *logic.Expr // with values for its variables, and without its period
	End       *logic.Expr // the instant at which its period ends, or nil
	LastDay   *logic.Expr // the day with which it ends, or nil
	StepsLeft int         // of `within n steps`, or 0
}

// States returns the first state, and then that of each transition.
func (r *Run) States() []State { return append([]State{r.Start}, r.Transitions...) }

// Steps counts the transitions that are no tick.
func (r *Run) Steps() (n int) {
	for _, t := range r.Transitions {
		if !t.Tick {
			n++
		}
	}
	return n
}

// Value returns what the state gives to a variable at some arguments, or nil.
func (s State) Value(target *logic.Expr) *logic.Expr {
	for _, a := range s.Values {
		if a.Target == target {
			return a.Value
		}
	}
	return nil
}

// Time returns the value of `now`, or nil if the state gives none.
func (s State) Time() *logic.Expr { return s.Value(logic.Ref(logic.Now)) }

// Prefix returns the run up to the state at a position.
func (r *Run) Prefix(position int) *Run {
	prefix := *r
	prefix.Transitions, prefix.Repeats = r.Transitions[:position:position], 0
	return &prefix
}
