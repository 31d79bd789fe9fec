// Package parse reads Java with its JML comments. One parser serves both, since
// JML's expressions are Java's. A construct that is beyond the verifier becomes
// a [Refusal] in the tree, so that the rest of its file can be checked. It is trusted.
package parse

import (
	"math/big"

	"github.com/clprove/clprove/syntax"
)

// A File is a compilation unit.
type File struct {
	Source   *syntax.Source
	Package  string
	Imports  []string        // as written, without `static`
	Classes  []*Class        // each before those that are nested in it
	Words    map[string]bool // all that occur in it, outside of plain comments; those in JML also with an @ before them
	Exposed  map[string]int  // how often each word of Java, or of JML after an @, occurs other than to read its length or its elements
	Lambdas  bool            // it has one, or a method reference
	Warnings syntax.ErrorList
}

// A Refusal names a construct that is not supported.
type Refusal struct {
	Span syntax.Span
	What string
}

// Modifiers is a set of Java's and JML's modifiers.
type Modifiers uint32

// The modifiers that have a meaning for the verifier.
const (
	Static Modifiers = 1 << iota
	Final
	Abstract
	Private
	Public
	Protected
	Synchronized
	Volatile
	Pure
	StrictlyPure
	Helper
	Ghost
	Model
	Instance
	Nullable
	NonNull
	TwoState
	NoState
	SafeMath   // an overflow in its code is a fault
	JavaMath   // its code may wrap around
	BigintMath // its code has numbers without bounds
	SpecSafeMath
	SpecJavaMath
	SpecBigintMath
	Annotated // it has a clause in an annotation, which is not supported

	CodeMath = SafeMath | JavaMath | BigintMath
	SpecMath = SpecSafeMath | SpecJavaMath | SpecBigintMath
)

// Has reports whether any of some modifiers is in m.
func (m Modifiers) Has(some Modifiers) bool { return m&some != 0 }

// A Class is a class or an interface.
type Class struct {
	Name       syntax.Ident
	Modifiers  Modifiers
	Interface  bool
	Local      bool // it is declared in code, perhaps without a name. It is refused, and matters only for what it overrides
	Outer      *Class
	Extends    *Type
	Implements []*Type
	Fields     []*Variable
	Methods    []*Method
	Setup      []*Statement // the initialisers of fields and the blocks, in order
	Statics    []*Statement // the same for static members
	Clauses    []*Clause
	Arrays     []*Type // that its text names
	Unread     bool    // it has JML that could not be read, and so a Refusal
	Refusal    *Refusal
}

// A Type is a name with some pairs of brackets.
type Type struct {
	Span    syntax.Span
	Name    string
	Dims    int
	Generic bool
	OfArray Modifiers // those before its first brackets
}

// A Variable is a field, a parameter, a local, or what a quantifier binds.
type Variable struct {
	Name      syntax.Ident
	Modifiers Modifiers
	Type      *Type
	Value     *Expr
}

// A Method is a method or, without a Result, a constructor.
type Method struct {
	Name      syntax.Ident
	Modifiers Modifiers
	Result    *Type
	Params    []*Variable
	Variadic  bool
	Unread    bool // it has JML that could not be read, and so a Refusal
	Throws    []*Type
	Cases     []*Case
	Body      *Statement // or nil
	Refusal   *Refusal
}

// A Behaviour says how a [Case] lets a method end.
type Behaviour uint8

// The behaviours.
const (
	Lightweight Behaviour = iota
	Either
	Normal
	Exceptional
)

// A Case is one of the parts that `also` joins. Nested cases have been multiplied out.
type Case struct {
	Span      syntax.Span
	Behaviour Behaviour
	Clauses   []*Clause
}

// A Clause is a part of the specification of a class, a method or a loop.
type Clause struct {
	Kind      ClauseKind
	Span      syntax.Span
	Keyword   string
	Modifiers Modifiers
	Subject   *Expr       // what a Represents, a Group or a class's Accessible is about
	Exprs     []*Expr     // its formula, terms or locations
	Measure   []*Expr     // of a class's Accessible
	Vars      []*Variable // of Signals and Old
	Types     []*Type     // of SignalsOnly
}

// A ClauseKind is the meaning of a keyword of JML, which may have several spellings.
type ClauseKind uint8

// The kinds of clause.
const (
	Unsupported ClauseKind = iota
	Requires
	Ensures
	Signals
	SignalsOnly
	Assignable
	Accessible
	Diverges
	Decreases
	Old
	LoopInvariant
	Invariant
	Initially
	Constraint
	Represents
	Axiom
	Group // `in` and `maps`
)

// An Expr is an expression of Java or JML.
type Expr struct {
	Kind  ExprKind
	Span  syntax.Span
	Text  string // a name or an operator
	Args  []*Expr
	Type  *Type
	Vars  []*Variable
	Value *big.Int
	Chars []uint16
}

// An ExprKind is a form of [Expr].
type ExprKind uint8

// The kinds of expression.
const (
	Refused     ExprKind = iota // Text names the construct
	Number                      // Value, of Type int, long or char
	String                      // Chars
	Name                        // also this, super, null, true, false and JML's \words
	Select                      // Args[0].Text, where Text may be * or a \word
	Index                       // Args[0][Args[1]]
	Slice                       // Args[0][Args[1]..Args[2]]; a bound that is left out is nil
	Call                        // Args[0](Args[1:]), of a Name or a Select
	New                         // new Type(Args)
	NewArray                    // of Type, with lengths Args
	Elements                    // {Args}, of Type if that is written
	Unary                       // Text Args[0]
	Binary                      // Args[0] Text Args[1]
	Assignment                  // Args[0] Text= Args[1]; ++x is x += 1
	Postfix                     // x++ or x--, as an Assignment that gives the earlier value
	Conditional                 // Args[0] ? Args[1] : Args[2]
	Cast                        // (Type) Args[0]
	InstanceOf                  // Args[0] instanceof Type, perhaps with Vars
	Quantifier                  // (Text Vars; Args…)
	TypeLiteral                 // \type(Type) or Type.class
)

// A Statement is a statement of Java or JML.
type Statement struct {
	Kind    StatementKind
	Span    syntax.Span // of one with parts, only its head
	Text    string      // a label
	Expr    *Expr
	Exprs   []*Expr
	Vars    []*Variable
	Body    []*Statement
	Else    []*Statement
	Parts   []*Statement
	Clauses []*Clause // of a loop
}

// A StatementKind is a form of [Statement].
type StatementKind uint8

// The kinds of statement.
const (
	Beyond     StatementKind = iota // Text names a construct that is not supported
	Block                           // { Body }
	Declare                         // Vars
	Evaluate                        // Expr;
	Set                             // JML's set Expr;
	If                              // if (Expr) Body else Else
	For                             // for (Parts; Expr; Else) Body, which a while is too; Expr may be nil
	Do                              // do Body while (Expr)
	ForEach                         // for (Vars : Expr) Body
	Switch                          // switch (Expr) { Parts }
	Branch                          // case Exprs: Body, where nil stands for default
	Labelled                        // Text: Body
	Break                           // break Text
	Continue                        // continue Text
	Return                          // return Expr
	Throw                           // throw Expr
	Try                             // try Body Parts finally Else
	Catch                           // catch (Vars) Body, with one variable for each type
	JavaAssert                      // assert Expr
	Assert                          // JML's assert Expr
	Assume                          // JML's assume Expr
)
