package model

import "github.com/clprove/clprove/logic"

// A Structure is a finite model in the form that the logic defines: each state
// records the step that led to it. Countermodels have this form. State 0 is the
// one at which a goal is judged.
type Structure struct {
	Constants Valuation // of constants and witnesses
	Before    Valuation // the variables before the step into state 0, which old(…) reads there
	States    []State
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
