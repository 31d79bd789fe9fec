package spec

import (
	"cmp"
	"slices"

	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// A System is some machines that move together on events, and the automata that watch them.
type System struct {
	Name       string
	Decl       *syntax.SystemDecl // with all that it takes from the system it extends
	Machines   []*Machine
	Events     []*Event // with Idle last, if it has timers
	Signals    []*Event // in the order in which they are delivered
	Fair       []Fairness
	Defines    []*Define
	Invariants []Condition // hints for a proof: nothing assumes them
	Triples    []*Triple
	Links      []*Procedure // each calls the provided service under the contract of the required one; a promotion is one too
	Protocols  []*System    // each has a component's services called in the order of one of its protocols
}

// An Event is an action, a signal, or actions that happen together, with a constant for each of its arguments.
type Event struct {
	Action *logic.Symbol // nil for Idle and Timeout
	Args   []*logic.Symbol
}

// A Joint is the Origin of the symbol for actions that happen together. They are sorted by name, and it has all their parameters.
type Joint []*logic.Symbol

// Acts returns the actions that happen in an event of this symbol, which may be nil.
func Acts(action *logic.Symbol, args []*logic.Expr) (acts []*logic.Expr) {
	if action == nil {
		return nil
	}
	parts, isJoint := action.Origin.(Joint)
	if !isJoint {
		parts = Joint{action}
	}
	for _, part := range parts {
		acts, args = append(acts, logic.Ref(part, args[:len(part.Params)]...)), args[len(part.Params):]
	}
	return acts
}

// Acts returns the actions of an event, with its own constants for arguments.
func (e *Event) Acts() []*logic.Expr { return Acts(e.Action, logic.Refs(e.Args)) }

// EventOf returns the event of a system that is these actions, and its arguments. The event is nil if it has none such.
func (s *System) EventOf(acts []*logic.Expr) (event *Event, args []*logic.Expr) {
	acts = slices.SortedStableFunc(slices.Values(acts), func(a, b *logic.Expr) int { return cmp.Compare(a.Symbol().Name, b.Symbol().Name) })
	for _, act := range acts {
		args = append(args, act.Args()...)
	}
	for _, e := range s.Events {
		if slices.EqualFunc(e.Acts(), acts, func(a, b *logic.Expr) bool { return a.Symbol() == b.Symbol() }) {
			return e, args
		}
	}
	return nil, nil
}

// Fairness says that no run leaves an event aside for ever while it stays
// enabled or, if Strong, while it is enabled again and again. That holds apart
// for each choice of its arguments that are not numbers.
type Fairness struct {
	Event  *Event
	Strong bool
}

var (
	// Idle is the empty step, in which only time passes.
	Idle = &Event{}
	// Timeout is what the transitions that wait for a timer are on. It starts every step.
	Timeout = &Event{}
	// Tick lets the time of a contract pass, up to an instant or past the steps at it, while the system stands still.
	Tick = &Event{
		Action: &logic.Symbol{Name: "wait'", Kind: logic.ActionName, Sort: logic.Action, Params: []logic.Param{{Name: "until", Sort: logic.Real}, {Name: "closes", Sort: logic.Bool}}},
		Args:   []*logic.Symbol{{Name: "until", Kind: logic.Constant, Sort: logic.Real}, {Name: "closes", Kind: logic.Constant, Sort: logic.Bool}},
	}
)

// A Machine is a part of a system, with one instance or one for each value of a sort.
type Machine struct {
	Name        string
	Watches     bool          // it is an automaton: it moves after the machines, and never stops an event
	This        *logic.Symbol // a constant for the instance, or nil if there is only one
	Control     *Var          // its sort has the states for members; nil if it has none
	Bad         []*logic.Symbol
	Vars        []*Var // Control among them
	Initially   []Condition
	Invariants  []Condition
	Measures    []Measure
	Procedures  []*Procedure
	Transitions []*Transition

	Unborn *logic.Symbol   // of a life cycle with infinitely many instances: a constant for one that is in its first state
	Within *Machine        // the composite of which it is a part, or nil
	Shows  map[string]*Var // all that can be read of it from outside, by the names used there; nil is everything
	Hidden bool            // the designer has not written it, and runs do not tell of it
}

// A Measure shows that something ends or comes about: Int terms that fall, in dictionary order, until it does.
type Measure struct {
	Terms []*logic.Expr
	Span  syntax.Span
}

// A Transition runs Body, which also sets the control state, on an event for which Guard holds.
type Transition struct {
	Span  syntax.Span
	Event *Event
	Names []int // the arguments of the event that the transition takes for its own instance
	Guard *logic.Expr
	Body  []*Statement
	Sends []*Event
	Plain bool          // it has no statements and sends nothing
	To    *logic.Symbol // nil if it stays where it is
}

// Agree says that it makes no difference which of two transitions the running instance takes.
func (m *Machine) Agree(t, other *Transition) *logic.Expr {
	target := func(t *Transition) *logic.Expr {
		if t.To == nil {
			return m.Control.At()
		}
		return logic.Ref(t.To)
	}
	if plain := t.Plain && other.Plain; !plain || t.To == other.To {
		return logic.Truth(plain)
	}
	return logic.Equal(target(t), target(other))
}

// A Triple says that an event which starts where Pre holds ends where Post does.
// Pre includes the automaton's state and what the event's arguments must be.
type Triple struct {
	Name      string
	Span      syntax.Span
	Owner     *Machine
	Event     *Event
	Names     []int // as for a Transition
	Pre, Post *logic.Expr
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
	Owner   *Machine      // nil for a parameter or a local
	Heap    *Heap         // or nil
	Value   *logic.Symbol // its last argument is the key, if it has one
	Size    *logic.Symbol // the length of an array, or the number of members of a set
	Finite  *logic.Expr   // says so of a procedure's set that is read as one value, for which Size is not used; or nil
	Initial *logic.Expr   // of each of its entries; nil is any value
	Typed   *logic.Expr   // what its type says of the entry at [Keys], which every run keeps true; or nil
	Type    *Type         // of each entry, or nil if its sort says all
	Field   *Field        // of a field, which may be static; or nil
	Sum     *Sum          // what it is the total of, or nil
}

// Keyed reports whether v is an array, a map or a set.
func (v *Var) Keyed() bool { return v.Shape >= Array }

// Shared reports whether a write to v can be seen outside the procedure that makes it.
func (v *Var) Shared() bool { return v.Owner != nil || v.Heap != nil || v.Keyed() }

// Symbols returns the symbols that v has.
func (v *Var) Symbols() []*logic.Symbol {
	return slices.DeleteFunc([]*logic.Symbol{v.Value, v.Size}, func(s *logic.Symbol) bool { return s == nil })
}

// Own returns the arguments by which v's owner reads one of its symbols at the keys.
func (v *Var) Own(keys ...*logic.Expr) []*logic.Expr {
	if v.Owner == nil || v.Owner.This == nil {
		return keys
	}
	return append([]*logic.Expr{logic.Ref(v.Owner.This)}, keys...)
}

// Vars returns the variables of all the machines.
func (s *System) Vars() (all []*Var) {
	for _, m := range s.Machines {
		all = append(all, m.Vars...)
	}
	return all
}

// VarOf returns the variable that a symbol is a part or a version of, or nil.
func VarOf(s *logic.Symbol) *Var {
	if s == nil {
		return nil
	}
	v, _ := s.Origin.(*Var)
	return v
}

// A SystemClaim says that procedures meet their contracts, or that a system has a property.
type SystemClaim struct {
	Procedures []*Procedure
	Modular    bool // the procedures that they call have claims of their own, and their contracts are taken for true
	System     *System
	Service    *Procedure                  // the one that Property is the contract of, or nil
	Property   *logic.Expr                 // of the first state; nil for a claim about procedures
	Written    *System                     // System without the event Tick and what keeps its time, or nil if it has none
	Obeys      *logic.Expr                 // holds after each step, and may read History; or nil
	History    []History                   // more variables that Property may read
	Hints      map[*logic.Expr]*logic.Expr // for a greatest fixpoint in Property, a part of its invariant

	// The parts of the claim's formula, core but for the statements. Package symbolic fills them in.
	Checks   []Check
	Ends     []*logic.Expr // for each of Procedures, what its proof knows at its end
	Relied   []*Procedure  // of a Modular claim: those whose contracts it takes for true
	Claimed  *logic.Expr   // Property, as it is read under the system's fairness, and with instances left to be born
	Counts   bool          // it may matter that a life cycle has more instances than a run names
	OfSteps  int           // how many of Checks are those of the transitions, which come first
	Start    *logic.Expr   // what holds in the first state
	Moves    *logic.Expr   // always: each step is one of Steps
	Runs     *logic.Expr   // the same, and Offers always hold
	Programs []*logic.Expr // for each event, its statements
	Steps    []*logic.Expr // for each event, what holds in a state that it leads to
	Offers   []*logic.Expr // for each event, that it can happen where it is enabled; nil unless Property has a diamond
}

// A History is a variable that a run determines, and that no machine reads. It may read the present values of those before it.
type History struct {
	Symbol      *logic.Symbol
	Params      []*logic.Symbol
	Norm        string      // what it says is in force, for messages
	First, Then *logic.Expr // its value in the first state, and in each later one
}

// A Check is something that must be shown for a body to be correct.
type Check struct {
	Kind    CheckKind
	Span    syntax.Span
	Formula *logic.Expr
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
	NonNull
	NoOverflow
	RightClass
	NoException
	Answerable
	InvariantFirst
	InvariantKept
	Decreases
	Initialiser
)

// String returns the label by which scripts know the goals of that kind.
func (k CheckKind) String() string {
	return [...]string{
		InBounds: "bounds", NonZero: "divisor", MayWrite: "assignable", Precondition: "requires", Postcondition: "ensures", Asserted: "assert",
		NonNull: "null", NoOverflow: "overflow", RightClass: "cast", NoException: "signals", Initialiser: "static",
		OneTransition: "overlap", Answerable: "answerable", InvariantFirst: "initially", InvariantKept: "kept", Decreases: "decreases",
	}[k]
}
