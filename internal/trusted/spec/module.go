// Package spec holds what a file declares, once it is elaborated: its symbols
// and laws, contracts, models, systems, procedures and claims. It is trusted.
package spec

import (
	"github.com/clprove/clprove/internal/trusted/values"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// A Module is an elaborated file, with the declarations of all that it imports.
type Module struct {
	Source    *syntax.Source
	Decls     []syntax.Decl // this file's own; those that Module has no field for are left to their readers
	Imports   []*Module
	Warnings  syntax.ErrorList // about this file's own text
	Semantics *logic.Semantics
	Defined   []*logic.Semantics // by `semantics` blocks

	Calendar *logic.Calendar // shared with its imports

	Sorts   []*logic.Sort
	Party   *logic.Sort
	Symbols []Declared // constants, variables and actions, in the order of their declarations
	Laws    []logic.Law
	Kept    []*logic.Kept
	Defines []*Define

	Contracts  []*Contract
	Models     []*FiniteModel
	Systems    []*System
	Procedures []*Procedure
	Claims     []*Claim // this file's own, in order; an import's are in that Module
}

// Declared is a symbol with what its declaration says about it.
type Declared struct {
	*logic.Symbol
	Span syntax.Span
	// By is the party that answers for an action, or nil. ByParam is instead
	// the position, from 1, of the argument that names the party.
	By      *logic.Symbol
	ByParam int
}

// A Define is a macro. Its uses have been replaced by its body.
type Define struct {
	Name   string
	Span   syntax.Span
	Params []*logic.Symbol
	Body   *logic.Expr
	Named  []*Contract // as for a Claim
	Uses   []*Define   // likewise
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
func (c *Contract) Formula() *logic.Expr {
	var formulas []*logic.Expr
	for _, clause := range c.Clauses {
		formulas = append(formulas, clause.Formula)
	}
	if len(formulas) == 0 {
		return logic.True
	}
	return logic.Chain(logic.OpAnd, formulas)
}

// A Clause is a named part of a contract.
type Clause struct {
	Name      string
	Text      string
	Span      syntax.Span
	Formula   *logic.Expr
	Written   *syntax.Expr // the formula as typed, for the names of its variables; may be nil
	Binders   []Binder     // those of Formula that bear another name than their hint
	Initially bool
	Overrides []*Clause
	// The hidden actions for violated(c) and met(c). They are nil where a formula stands for a clause.
	Violated, Met *logic.Symbol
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
	Values []logic.Assignment
}

// A ModelTransition is a step between two states, by their positions.
type ModelTransition struct {
	From, To  int
	Done      []*logic.Expr // the multiset of basic actions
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
	Params []*logic.Symbol   // of kind Parameter, after Narrow
	Decl   *syntax.ClaimDecl // nil for a goal that is in no file

	Formula *logic.Expr
	Model   *FiniteModel
	System  *SystemClaim
	// Where a formula stands for a contract, these hold it as its one clause.
	Refiner, Target *Contract
	ConflictFree    *Contract // of conflict_free(c)
	Problem         any       // from which package conduct has made the Formula of a claim about contracts

	Measured *values.Function // of terminates(f)

	// Named lists the contracts whose names, or whose clauses' names, Formula
	// was written with; Assumed those among them on the left of its top =>.
	Named, Assumed []*Contract
	Binders        []Binder  // of its own text
	Defines        []*Define // that it uses, the inner first

	// Of a claim about a Java method.
	Refusal string   // why it cannot be stated, and so is unknown; its Formula is then false
	Trusts  []string // what its proof takes for granted
}

// SpanOf returns where a law is written, or the zero Span.
func SpanOf(law logic.Law) syntax.Span {
	span, _ := law.Span.(syntax.Span)
	return span
}

// A Binder is a bound variable with the name that one text gave it. Texts that differ
// only in such names are one expression, whose [logic.Expr.Hint] is from the first.
type Binder struct {
	Expr *logic.Expr
	Name string
}
