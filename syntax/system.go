package syntax

// SystemDecl is `system Name extends Base { … }`. What stands outside its
// machines belongs to the first of them, which has no name. A composite comes after its parts.
type SystemDecl struct {
	Span
	Name, Base Ident
	Machines   []*Machine
	Signals    []Ident
	Fair       []Fairness
	Defines    []*DefineDecl
	Links      []*Link
	Together   []*Expr // each a & b of `together`
}

// A MachineKind is the keyword of a [Machine].
type MachineKind string

// The kinds of machine.
const (
	PlainMachine MachineKind = "machine"
	Component    MachineKind = "component"
	Lifecycle    MachineKind = "lifecycle"
	Automaton    MachineKind = "automaton"
	Protocol     MachineKind = "protocol"
)

// A Machine is `machine Name foreach Each { … }`, or the same with another [MachineKind].
type Machine struct {
	Keyword     MachineKind
	Name, Each  Ident
	Within      Ident // the component in which it stands, if any
	States      []ControlState
	Vars        []*Variable
	Initially   []*Expr
	Invariants  []Assertion
	Measures    [][]*Expr // the terms of each `decreases`
	Procedures  []*ProcedureDecl
	Transitions []*Transition
	Triples     []*Triple
	Observable  []Ident // those of Vars that are
	Promotions  []*Promotion
	Protocols   []*Machine
}

// A Promotion is `promote Part.Member as Name`, and the contract that a service then has.
type Promotion struct {
	Span
	Part, Member, Name Ident
	Requires, Ensures  []Assertion
}

// A ControlState is one name of `state a, b` or `bad state a, b`.
type ControlState struct {
	Name Ident
	Bad  bool
}

// A Shape is the word that begins a [Type].
type Shape string

// The shapes.
const (
	ScalarShape Shape = ""
	ArrayShape  Shape = "array"
	SetShape    Shape = "set"
	MapShape    Shape = "map"
	TimerShape  Shape = "timer"
)

// A Type is a sort, `array of Sort`, `set of Key`, `map Key to Sort`, or that of a timer.
type Type struct {
	Shape     Shape
	Key, Sort Ident
}

// A Variable is `Name: Type = Value`. The value is optional.
type Variable struct {
	Name  Ident
	Type  Type
	Value *Expr
	Ghost bool
}

// An Assertion is a formula after a keyword such as `requires`, perhaps as `Name: Body`.
type Assertion struct {
	Name Ident
	Body *Expr
}

// ClassDecl is `class Name { var field: Sort … }`.
type ClassDecl struct {
	Span
	Name   Ident
	Fields []*Variable
}

// A ProcedureKind is the keyword of a [ProcedureDecl].
type ProcedureKind string

// The kinds of procedure. Only a machine has the last two.
const (
	PlainProcedure ProcedureKind = "procedure"
	Provided       ProcedureKind = "provided"
	Required       ProcedureKind = "required"
)

// ProcedureDecl is `procedure Name(Params): Result`, its contract and its body.
type ProcedureDecl struct {
	Span
	Keyword           ProcedureKind
	Name, Like        Ident // Like lends its signature and its contract
	Params, Virtual   []*Variable
	Result            Ident
	Requires, Ensures []Assertion
	Assignable        []*Expr
	Framed            bool        // it has an `assignable`
	Signals           []Assertion // each is named after a class
	Decreases         []*Expr
	Needs             []Ident
	Entry, Exit       *Expr // from Entry to Exit
	Invariants        []Assertion
	Body              []*Statement
	HasBody           bool
}

// A Transition is `From -> To: Event when Guard sends Sends { Body }`, or `on Event …` in every state.
type Transition struct {
	Span
	From  []Ident
	To    Ident
	Event *Expr
	Limit *Expr // of `timer reaches Limit`, whose Event names the timer
	Guard *Expr
	Sends []Ident
	Body  []*Statement
}

// A Triple is `triple Name in States: { Pre } Event { Post }`, or the same with `from Entry to Event`.
type Triple struct {
	Span
	Name             Ident
	States           []Ident
	Pre, Event, Post *Expr
	Entry            *Expr // or nil
	Keeping          []Assertion
}

// A Link is `link Name: Client.Required -> Server.Provided with Mapping`.
type Link struct {
	Span
	Name, Client, Required, Server, Provided Ident
	Mapping                                  []Binding
}

// A Statement is a part of a body. Its [StatementKind] says which fields it uses.
type Statement struct {
	Span
	Kind       StatementKind
	Local      *Variable
	Target     *Expr
	Value      *Expr
	Body, Else []*Statement
	Invariants []Assertion
	Decreases  []*Expr
	Assignable []*Expr
	Framed     bool         // it has an `assignable`
	New        Ident        // the sort after `new`, which stands in place of Value; that is then the length of an array
	Catches    []*Statement // each with a Local and a Body
}

// A StatementKind is a form of [Statement].
type StatementKind uint8

// The kinds of [Statement].
const (
	AssignStatement StatementKind = iota // Target := Value
	VarStatement                         // var Local := Value
	CallStatement                        // Value
	IfStatement                          // if Value { Body } else { Else }
	WhileStatement                       // while Value invariant Invariants decreases Decreases { Body }
	BreakStatement                       // break
	ReturnStatement                      // return Value
	AssertStatement                      // assert Value
	ResetStatement                       // reset Target
	ForStatement                         // for Local := Value …, where that is a Through, and the rest is as for `while`
	ThrowStatement                       // throw Value
	TryStatement                         // try { Body } Catches
)

// Fairness is one event of `weakly fair a, b` or of `strongly fair a, b`.
type Fairness struct {
	Event  Ident
	Strong bool
}
