package logic

import "github.com/clprove/clprove/syntax"

// A Module is an elaborated file, with the declarations of all that it imports.
type Module struct {
	Source    *syntax.Source
	Decls     []syntax.Decl // this file's own; those that Module has no field for are left to their readers
	Imports   []*Module
	Warnings  syntax.ErrorList // about this file's own text
	Semantics *Semantics
	Defined   []*Semantics // by `semantics` blocks

	Sorts   []*Sort
	Party   *Sort
	Symbols []Declared // constants, variables and actions, in the order of their declarations
	Laws    []Law
	Kept    []*Kept
	Defines []*Define

	Contracts  []*Contract
	Models     []*FiniteModel
	Systems    []*System
	Procedures []*Procedure
	Claims     []*Claim // this file's own, in order; an import's are in that Module
}

// Declared is a symbol with what its declaration says about it.
type Declared struct {
	*Symbol
	Span syntax.Span
	// By is the party that answers for an action, or nil. ByParam is instead
	// the position, from 1, of the argument that names the party.
	By      *Symbol
	ByParam int
}

// LawKind says where a law comes from.
type LawKind uint8

// The kinds of law.
const (
	Conflict   LawKind = iota // conflict a # b, or one pair of an `exclusive`: !done(a) or !done(b), for all arguments
	Assumption                // assume
	Evolution                 // how `now` or a kept variable changes along a step; it reads the previous state
)

// A Law is a formula without modalities that holds in every state of every
// model that counts. A goal is valid when it follows from the laws.
type Law struct {
	Name    string
	Kind    LawKind
	Formula *Expr
	Span    syntax.Span
	// Complete is nil if Formula says all there is to say. Otherwise Formula is
	// still true, but a state at which Complete is false may obey it and yet not be real.
	Complete *Expr
}

// Kept describes a variable that only its updates change.
type Kept struct {
	Variable *Symbol
	Params   []*Symbol // witnesses for the variable's own arguments
	Initial  *Expr
	Updates  []Update
}

// An Update is `on Step := Value`. Value is read in the state that the step leaves.
type Update struct {
	Pattern []*Symbol // witnesses for the ?x of Step, free in Step and Value
	Step    *Expr
	Value   *Expr
}

// A Define is a macro. Its uses have been replaced by its body.
type Define struct {
	Name   string
	Span   syntax.Span
	Params []*Symbol
	Body   *Expr
	Named  []*Contract // as for a Claim
	Starts bool        // Body says that one of them, as a whole, holds here
}

// A Contract is a named list of clauses.
type Contract struct {
	Name    string
	Span    syntax.Span
	Clauses []*Clause
}

// Formula returns the conjunction of the clauses. That is what the name of the
// contract stands for, unless a clause overrides another.
func (c *Contract) Formula() *Expr {
	var formulas []*Expr
	for _, clause := range c.Clauses {
		formulas = append(formulas, clause.Formula)
	}
	if len(formulas) == 0 {
		return True
	}
	return Chain(OpAnd, formulas)
}

// A Clause is a named part of a contract.
type Clause struct {
	Name      string
	Text      string
	Span      syntax.Span
	Formula   *Expr
	Written   *syntax.Expr // the formula as typed, for the names of its variables; may be nil
	Initially bool
	Overrides []*Clause
}

// A FiniteModel is a `model` block. Its first state is the start.
type FiniteModel struct {
	Name        string
	Span        syntax.Span
	States      []ModelState
	Transitions []ModelTransition
}

// A ModelState is a named state. What it leaves out is false or 0.
type ModelState struct {
	Name   string
	Values []Assignment
}

// An Assignment gives a variable, applied to its arguments, or a mark its value.
type Assignment struct{ Target, Value *Expr }

// A ModelTransition is a step between two states, by their positions.
type ModelTransition struct {
	From, To  int
	Done      []*Expr // the multiset of basic actions
	Violation bool
	Span      syntax.Span
}

// ClaimKind says what a claim says of its subject.
type ClaimKind uint8

// The kinds of claim.
const (
	Theorem ClaimKind = iota // it holds
	Refute                   // it does not hold
	Satisfy                  // it has a model
	Axiom                    // it is taken on trust
)

// A Claim is a theorem, refute, satisfy or axiom. Its subject is one of:
//
//	A              Formula; a sequent A, B |- C is the formula A and B => C
//	M |= A         Model and Formula
//	M complies C   Model and Target
//	A refines B    Refiner and Target
//	a system       System, and the Formula that is valid if the claim holds; Target for `complies`
type Claim struct {
	Name   string
	Kind   ClaimKind
	Span   syntax.Span
	Params []*Symbol         // of kind Parameter, after Narrow
	Decl   *syntax.ClaimDecl // nil for a goal that is in no file

	Formula *Expr
	Model   *FiniteModel
	System  *SystemClaim
	// Where a formula stands for a contract, these hold it as its one clause.
	Refiner, Target *Contract

	// Named lists the contracts whose names, or whose clauses' names, Formula
	// was written with; Assumed those among them on the left of its top =>.
	Named, Assumed []*Contract
}
