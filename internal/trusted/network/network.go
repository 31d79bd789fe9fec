// Package network gives a contract its meaning along a run. It is trusted.
//
// [Compile] turns the clauses into a [Network]. The monitor runs a network on a
// log, and package conduct states its runs as a formula, so overrides, `or`,
// deadlines and powers are settled here and nowhere else.
//
// A configuration is a set of instances, each a [Node] with values for its Vars.
// The first one is what the Start edges of the clauses give. A run then has two
// kinds of transition:
//
//   - In a step, actions are done and variables change, but no time passes. Every
//     instance reacts by its OnStep. No step is taken while an instance is [Node.Due].
//   - In a tick, nothing is done, only `now` and [Closed] change, and ok says whether
//     a deadline was missed. Time does not pass the End of any timer, and it stands still
//     while an instance is due. Each instance that is due once the time has been set
//     reacts by its OnTick, and all others stay.
//
// Every formula here is core and free of modalities. It may read the configuration
// through the Relation of any node. Variables are symbols of kind [logic.Witness].
package network

import (
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// A Network is a compiled contract.
type Network struct {
	Module   *spec.Module
	Contract *spec.Contract
	Clauses  []*Clause
	Nodes    []*Node // of all clauses; a node's ID is its position
	Powers   []Power // one for each `power` of the module
}

// A Power is an action that is void unless a norm in force offers it.
type Power struct {
	Action *logic.Symbol
	Params []*logic.Symbol
	// Effective says that the step's act with these arguments has effect. It is read like the
	// guard of a step, and asks nothing of the acts of this name, nor of what they would update.
	Effective *logic.Expr
}

// Transitions counts the transitions of the run so far. Only the Args of edges read it, to tell which duty is older.
var Transitions = &logic.Symbol{Name: "transitions'", Kind: logic.Variable, Sort: logic.Int}

// A Clause is a compiled clause. Its edges lead only to its own nodes.
type Clause struct {
	*spec.Clause
	Index  int    // its position in the contract
	Start  []Edge // read in the first state, where nothing is done and ok is true
	Nodes  []*Node
	Recurs bool     // time alone can put its norms in force again and again
	Notes  []string // where the clause is not read as written, for the user to see
	// Presumes is what every step must make true, or else time alone may end an `unless` or `until` of the clause unnoticed.
	Presumes []*logic.Expr
	// FollowsWindows says that time must also stop wherever an occurrence leaves a window that an Urgent of the clause reads.
	FollowsWindows bool
}

// Kind says what a node is to its reader. What it does lies in its other fields.
type Kind uint8

// The kinds of node.
const (
	Watcher      Kind = iota // waits for a step, a condition or a time, and is no norm
	Obligation               // O, or the promise of an `until`
	Permission               // P
	Prohibition              // F
	Alternatives             // what is left of A or B
)

// A Node is a norm, or a watcher, in force.
type Node struct {
	ID     int
	Clause *Clause
	Kind   Kind
	Vars   []*logic.Symbol

	// Relation is a Bool variable that is true of the values of Vars for which an
	// instance is in force. A reaction reads relations only under old(…).
	Relation *logic.Symbol

	OnStep, OnTick Reaction

	// Primary says that the node can come into force other than through an `else`. Only
	// such a node counts for violated(c) and met(c), so that one breach is counted once.
	Primary bool

	Timers []Timer
	// Urgent is a condition on the present state, or [logic.Never]. While it holds, the instance is due.
	Urgent *logic.Expr

	// The instance can be followed if one of its options can. Only an Alternatives
	// has several, and a node that asks for nothing to be possible has none.
	Options []Option
	// Suspended is a condition on the present state, or [logic.Never]. While it holds, the instance is
	// overridden, and its options do not count. The reactions already allow for that.
	Suspended *logic.Expr

	// The rest is for telling people about the node.

	Norm      *logic.Expr // what is left of the norm, as one would write it, without time or else; nil for a Watcher
	Else      *logic.Expr // its reparation, or nil
	Ended     *logic.Expr // the step cancels the node by an `ends on`; the reactions already allow for it
	StepsLeft int         // of `within n steps`, counting the next; otherwise 0
	Waits     Pause       // why its period is not running
}

// A Pause is a reason for a period not to run.
type Pause uint8

// The reasons.
const (
	Running    Pause = iota
	ByWhile          // it goes on when its `while` holds again
	ByOverride       // it starts afresh when the override ends
)

// A Reaction is what becomes of an instance in a transition. Its formulas are read in
// the state that the transition reaches. Nothing stays in force unless an edge keeps it.
type Reaction struct {
	// The instance is violated once for each value of Match that makes Violation
	// true. Violation never reads ok, and is [logic.Never] if nothing is
	// demanded. It can hold only where Match are arguments in the step.
	Match     []*logic.Symbol
	Violation *logic.Expr

	// Fulfilled says that the transition meets a duty. It is nil for a node that is none.
	Fulfilled *logic.Expr

	Edges []Edge
}

// An Edge puts an instance of To in force for each value of Match that makes Guard true.
type Edge struct {
	// Each of Match has a finite sort, or Guard can hold only where it is an argument in the step.
	Match []*logic.Symbol
	Guard *logic.Expr
	To    *Node
	Args  []*logic.Expr // the values of To.Vars
	Role  Role
	Cause Cause
}

// Role says how the target of an edge is related to its source.
type Role uint8

// The roles.
const (
	Starts    Role = iota // something that the source waited for
	Continues             // the same norm, or the rest of it
	Repairs               // the else of the source; its Match begins with the source's, and its Guard implies the Violation
)

// Cause says which transition counts as the trigger of an edge's target.
type Cause uint8

// The causes.
const (
	Inherited   Cause = iota // the one that triggered the source
	ByCondition              // the one since which a condition has held
	ByStep                   // this one
)

// A Timer makes an instance due at some instant.
type Timer struct {
	End *logic.Expr // a term over the node's Vars and constants
	// An Early timer expires before the steps at End, and any other after them.
	Early bool
	// LastDay is the day with which the period ends, or nil if it ends at an instant.
	LastDay *logic.Expr
}

// Closed is true in a state whose instant is over: no step can be taken until time
// has passed. A tick either sets it and takes no time, or takes time and clears it, or changes neither.
var Closed = &logic.Symbol{Name: "closed'", Kind: logic.Variable, Sort: logic.Bool}

// Expired is the condition on the present state for the timer to have run out.
func (t Timer) Expired() *logic.Expr {
	now := logic.Ref(logic.Now)
	reached := logic.Not(logic.New(logic.OpLess, now, t.End))
	if t.Early {
		return reached
	}
	return logic.And(reached, logic.Or(logic.Ref(Closed), logic.New(logic.OpLess, t.End, now)))
}

// Due is the condition on the present state for an instance to react to a tick, and to hold up every step.
func (n *Node) Due() *logic.Expr {
	due := n.Urgent
	for _, t := range n.Timers {
		due = logic.Or(due, t.Expired())
	}
	return due
}

// InForce says that the instance with the values of the node's Vars is in the configuration.
func (n *Node) InForce() *logic.Expr { return logic.Ref(n.Relation, logic.Refs(n.Vars)...) }

// Active says that the instance is in force and not overridden.
func (n *Node) Active() *logic.Expr { return logic.And(n.InForce(), logic.Not(n.Suspended)) }

// An Option is one way to follow a norm.
type Option struct {
	// Offers are conditions on a step. For each there must be a compliant step that makes it true, at once.
	Offers []*logic.Expr
	// Anything is the condition on the present state under which every step is offered, as by P(any). It may be nil.
	Anything *logic.Expr
	Duties   []Duty
}

// A Duty is pending: some compliant steps must be able to lead to one on which Met holds.
type Duty struct {
	Met   *logic.Expr
	Timer *Timer      // its deadline, or nil
	Keeps *logic.Expr // in an alternative, that the next step does not drop it; otherwise nil
}

// anonymous is the name of a variable that the user did not name.
const anonymous = "_"

// Named reports whether the user wrote the variable, so that its value is worth showing.
func Named(variable *logic.Symbol) bool { return variable.Name != anonymous }
