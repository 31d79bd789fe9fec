package logic

import (
	"slices"

	"github.com/clprove/clprove/syntax"
)

// A System is some machines that move together on events, and the automata that watch them.
type System struct {
	Name       string
	Decl       *syntax.SystemDecl // with all that it takes from the system it extends
	Machines   []*Machine
	Events     []*Event // with Idle last, if it has timers
	Signals    []*Event // in the order in which they are delivered
	Defines    []*Define
	Invariants []Condition // hints for a proof: nothing assumes them
	Triples    []*Triple
	Links      []*Procedure // each calls the provided service under the contract of the required one
}

// An Event is an action or a signal, with a constant for each of its arguments.
type Event struct {
	Action *Symbol // nil for Idle and Timeout
	Args   []*Symbol
}

var (
	// Idle is the empty step, in which only time passes.
	Idle = &Event{}
	// Timeout is what the transitions that wait for a timer are on. It starts every step.
	Timeout = &Event{}
)

// A Machine is a part of a system, with one instance or one for each value of a sort.
type Machine struct {
	Name        string
	Watches     bool    // it is an automaton: it moves after the machines, and never stops an event
	This        *Symbol // a constant for the instance, or nil if there is only one
	Control     *Var    // its sort has the states for members; nil if it has none
	Bad         []*Symbol
	Vars        []*Var // Control among them
	Initially   []Condition
	Invariants  []Condition
	Measures    []Measure
	Procedures  []*Procedure
	Transitions []*Transition
}

// A Measure is a hint for a proof that something comes about: core Int terms that fall, in dictionary order, until it does.
type Measure struct {
	Terms []*Expr
	Span  syntax.Span
}

// A Transition runs Body, which also sets the control state, on an event for which Guard holds.
type Transition struct {
	Span  syntax.Span
	Event *Event
	Names []int // the arguments of the event that the transition takes for its own instance
	Guard *Expr
	Body  []*Statement
	Sends []*Event
	Plain bool    // it has no statements and sends nothing
	To    *Symbol // nil if it stays where it is
}

// Agrees reports whether it makes no difference which of two transitions is taken.
func (t *Transition) Agrees(other *Transition) bool {
	return t.Plain && other.Plain && t.To == other.To
}

// A Triple says that an event which starts where Pre holds ends where Post does.
// Pre includes the automaton's state and what the event's arguments must be.
type Triple struct {
	Name      string
	Span      syntax.Span
	Owner     *Machine
	Event     *Event
	Names     []int // as for a Transition
	Pre, Post *Expr
}

// A Shape says how many values a [Var] holds.
type Shape uint8

// The shapes.
const (
	Scalar Shape = iota
	Timer        // a Real that grows with the time
	Array        // indexed from 0; its length never changes
	Map          // total
	Set          // finite; a map to Bool
)

// A Var is a variable of a machine or a procedure. Each of its symbols takes
// first the instance, if its owner has many.
type Var struct {
	Name    string
	Shape   Shape
	Owner   *Machine // nil for a parameter or a local
	Value   *Symbol  // its last argument is the key, if it has one
	Size    *Symbol  // the length of an array, or the number of members of a set
	Count   *Symbol  // how often an array holds a value
	Initial *Expr    // of each of its entries; nil is any value
}

// Keyed reports whether v is an array, a map or a set.
func (v *Var) Keyed() bool { return v.Shape >= Array }

// Shared reports whether a write to v can be seen outside the procedure that makes it.
func (v *Var) Shared() bool { return v.Owner != nil || v.Keyed() }

// Symbols returns the symbols that v has.
func (v *Var) Symbols() []*Symbol {
	return slices.DeleteFunc([]*Symbol{v.Value, v.Size, v.Count}, func(s *Symbol) bool { return s == nil })
}

// Own returns the arguments by which v's owner reads one of its symbols at the keys.
func (v *Var) Own(keys ...*Expr) []*Expr {
	if v.Owner == nil || v.Owner.This == nil {
		return keys
	}
	return append([]*Expr{Ref(v.Owner.This)}, keys...)
}

// Vars returns the variables of all the machines.
func (s *System) Vars() (all []*Var) {
	for _, m := range s.Machines {
		all = append(all, m.Vars...)
	}
	return all
}

// A Location is a variable of the running instance or procedure, or one entry of it.
type Location struct {
	Var *Var
	Key *Expr // nil for all of it
}

// A Condition is a formula without modalities, and where it is written.
type Condition struct {
	Formula *Expr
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
	Entry, Exit *Expr
	Keeping     []Condition // hints for a proof
}

// A Statement is a part of a body. Its kind says which fields it uses.
type Statement struct {
	Kind       StatementKind
	Span       syntax.Span
	Target     Location
	Value      *Expr
	Body, Else []*Statement
	Invariants []Condition
	Decreases  *Condition // its Formula is a term
	Callee     *Procedure
	Args       []Argument
}

// An Argument is a value, or a variable for a keyed parameter.
type Argument struct {
	Value *Expr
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

// A SystemClaim says that procedures meet their contracts, or that a system has a property.
type SystemClaim struct {
	Procedures []*Procedure
	System     *System
	Service    *Procedure      // the one that Property is the contract of, or nil
	Property   *Expr           // of the first state; nil for a claim about procedures
	History    []History       // more variables that Property may read
	Hints      map[*Expr]*Expr // for a greatest fixpoint in Property, a part of its invariant

	// The parts of the claim's formula, core but for the statements. Package symbolic fills them in.
	Checks   []Check
	OfSteps  int     // how many of Checks are those of the transitions, which come first
	Start    *Expr   // what holds in the first state
	Moves    *Expr   // always: each step is one of Steps
	Runs     *Expr   // the same, and Offers always hold
	Programs []*Expr // for each event, its statements
	Steps    []*Expr // for each event, what holds in a state that it leads to
	Offers   []*Expr // for each event, that it can happen where it is enabled; nil unless Property has a diamond
}

// A History is a Boolean variable that a run determines, and that no machine reads.
type History struct {
	Symbol      *Symbol
	Params      []*Symbol
	Norm        string // what it says is in force, for messages
	First, Then *Expr  // its value in the first state, and in each later one
}

// A Check is something that must be shown for a body to be correct.
type Check struct {
	Kind    CheckKind
	Span    syntax.Span
	Formula *Expr
}

// A CheckKind says what a [Check] is about.
type CheckKind uint8

// The kinds of check. The last four are about what a proof needs, not about what a run does.
const (
	InBounds CheckKind = iota
	NonZero
	MayWrite
	Precondition
	Postcondition
	Asserted
	OneTransition
	Answerable
	InvariantFirst
	InvariantKept
	Decreases
)

// String returns the label by which scripts know the goals of that kind.
func (k CheckKind) String() string {
	return [...]string{
		InBounds: "bounds", NonZero: "divisor", MayWrite: "assignable", Precondition: "requires", Postcondition: "ensures", Asserted: "assert",
		OneTransition: "overlap", Answerable: "answerable", InvariantFirst: "initially", InvariantKept: "kept", Decreases: "decreases",
	}[k]
}
