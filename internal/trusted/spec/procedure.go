package spec

import (
	"slices"

	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// A Location is a variable of the running instance or procedure, or one entry of it.
type Location struct {
	Var *Var
	Key *logic.Expr // nil for all of it
}

// A Condition is a formula without modalities, and where it is written.
type Condition struct {
	Formula *logic.Expr
	Span    syntax.Span
}

// A Procedure is a contract, a body, or both. None calls itself through others.
// In Ensures and in its invariants, old(…) reads the state in which it was called.
type Procedure struct {
	Name              string
	Decl              *syntax.ProcedureDecl
	Owner             *Machine
	Params            []*Var // a keyed one is passed by reference, and is no other name's alias
	Virtual           []*Var // of a required service
	Result            *Var
	Requires, Ensures []Condition
	Assignable        []Location // the keys are read when it is called
	Decreases         *Condition // a term that falls in each call that it makes of itself, which passes on its keyed parameters
	Body              []*Statement
	Abstract          bool // it has no body, and may do whatever its contract allows
	Granted           bool // the claim is about the contract of an abstract procedure, so something is taken to meet it
	Inline            bool // it has no contract, so proofs read its body

	// A service that transitions carry out runs from one event to another.
	Entry, Exit *logic.Expr
	Keeping     []Condition // hints for a proof
}

// A Statement is a part of a body. Its kind says which fields it uses.
type Statement struct {
	Kind       StatementKind
	Span       syntax.Span
	Target     Location
	Value      *logic.Expr
	Body, Else []*Statement
	Invariants []Condition
	Decreases  *Condition // its Formula is a term
	Callee     *Procedure
	Args       []Argument
}

// An Argument is a value, or a variable for a keyed parameter.
type Argument struct {
	Value *logic.Expr
	Var   *Var
}

// A StatementKind is a form of [Statement].
type StatementKind uint8

// The kinds of statement.
const (
	Assign StatementKind = iota // Target := Value
	Call                        // Callee(Args); its result goes to Target, a local, if that has a Var
	If                          // if Value { Body } else { Else }
	While                       // while Value { Body }
	Break
	Return // the result has been assigned
	Assert // assert Value
)

// Actual returns the caller's name for a variable that the callee of s knows.
func (s *Statement) Actual(v *Var) *Var {
	if i := slices.Index(s.Callee.Params, v); i >= 0 {
		return s.Args[i].Var
	}
	return v
}

// Written returns the variables that the statements may change.
func Written(body []*Statement) (written []*Var) {
	add := func(vars ...*Var) {
		for _, v := range vars {
			if v != nil && !slices.Contains(written, v) {
				written = append(written, v)
			}
		}
	}
	for _, s := range body {
		add(s.Target.Var)
		add(Written(s.Body)...)
		add(Written(s.Else)...)
		if s.Kind == Call {
			for _, l := range s.Callee.Assignable {
				add(s.Actual(l.Var))
			}
		}
	}
	return written
}
