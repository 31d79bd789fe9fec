// Package contract reads a contract as the norms that it leaves in force along a run.
//
// [Compile] turns the clauses into a [Network]. That is the one statement of
// this reading: the monitor runs a network on a log, and the analyses search
// all of its runs.
//
// A configuration is a set of instances, each a [Node] with values for its
// Vars. The first one is what the Start edges of the clauses give in the first
// state. On a step, each instance is violated if its Violation holds, and is
// replaced by the targets of all its edges whose guards hold. Nothing stays in
// force unless an edge keeps it.
//
// Every formula here is core and free of modalities. Unless its comment says
// otherwise, it is read in the state that the step reaches. Variables are
// symbols of kind [logic.Witness].
package contract

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// A Network is a compiled contract.
type Network struct {
	Module   *spec.Module
	Contract *spec.Contract
	Clauses  []*Clause
	Nodes    []*Node // of all clauses; a node's ID is its position
}

// A Clause is a compiled clause. Its edges lead only to its own nodes.
type Clause struct {
	*spec.Clause
	Index int    // its position in the contract
	Start []Edge // read in the first state, where nothing is done and ok is true
	Nodes []*Node
	Notes []string // where the clause is not read as written, for the user to see
}

// Kind says what a node is to its reader. What it does lies in its other fields.
type Kind uint8

// The kinds of node.
const (
	Watcher      Kind = iota // waits for a step or a condition, and is no norm
	Obligation               // O, or the promise of an `until`
	Permission               // P
	Prohibition              // F
	Alternatives             // what is left of A or B
)

// A Node is a norm, or a watcher, in force for the next step.
type Node struct {
	ID     int
	Clause *Clause
	Kind   Kind
	Vars   []*logic.Symbol

	// A step violates the node once for each value of Match that makes
	// Violation true. Violation never reads ok, and is [logic.Never] for a node that
	// demands nothing. It can hold only where Match are arguments in the step.
	Match     []*logic.Symbol
	Violation *logic.Expr

	// Offers lists steps that must each be possible without a violation. Only an
	// Alternatives has more than one list, and then any one list will do.
	Offers [][]*logic.Expr

	// Met is nil unless the node is a pending duty. Some compliant continuation
	// must then follow edges that Continue, up to a step on which Met holds.
	Met *logic.Expr

	Edges []Edge

	// Deadlines are those of Vars that hold a time. They are compared with now
	// only through [Passed], and the node is left once that holds.
	Deadlines []*logic.Symbol

	// Overridden lists what can suspend the node. A suspended instance offers
	// nothing, is not pending and overrides nothing. If Paused is nil, it is not
	// violated and takes no edge that Repairs. Otherwise it takes the step as
	// Paused does, whose Vars are the node's and then [Held].
	// Paused is not among the nodes of the network, and has no ID.
	// A step can come too late for a suspension: see [Node.Lapses].
	Overridden []Override
	Paused     *Node

	// The rest is for telling people about the node.

	Norm      *logic.Expr // what is left of the norm, as one would write it, without time or else; nil for a Watcher
	Else      *logic.Expr // its reparation, or nil
	Ended     *logic.Expr // the step cancels the node by an `ends on`; the guards already allow for it
	StepsLeft int         // of `within n steps`, counting the next; otherwise 0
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
	Repairs               // the else of the source; its Match begins with the source's
)

// Cause says which step counts as the trigger of an edge's target.
type Cause uint8

// The causes.
const (
	Inherited   Cause = iota // the one that triggered the source
	ByCondition              // the one since which a condition has held
	ByStep                   // this one
)

// An Override suspends an instance while an instance of By is in force, is not
// suspended itself, and makes When true. Overrides form no cycle.
type Override struct {
	By *Node
	// When is read in the state that the step leaves, and not of the step. It
	// is over By.Vars and the Vars of the overridden node. If it also has that
	// node's Match, only the violations and repairs with those values are lifted.
	When *logic.Expr
}

// Lapses reports whether the time of a step helps to decide if n is overridden
// for it. The violations and repairs of such a node are lifted only by an
// instance for which the step is not [Node.Late], and which is not lifted itself.
func (n *Node) Lapses() bool {
	return n.Paused == nil && slices.ContainsFunc(n.Overridden, func(o Override) bool { return o.By.Deadlines != nil || o.By.Lapses() })
}

// Late says that the step comes after the time of an overriding node, which has at most one deadline.
func (n *Node) Late() *logic.Expr {
	if n.Deadlines == nil {
		return logic.Never
	}
	return Passed(n.Deadlines[0])
}

// Held is the time up to which a paused deadline was overridden during a step.
// Each overriding instance lasts until now, or until its one deadline if that
// is earlier, and Held is the latest of those times.
var Held = &logic.Symbol{Name: anonymous, Kind: logic.Witness, Sort: logic.Real}

// anonymous is the name of a variable that the user did not name.
const anonymous = "_"

// Named reports whether the user wrote the variable, so that its value is worth showing.
func Named(variable *logic.Symbol) bool { return variable.Name != anonymous }

// Passed says that a deadline is over.
func Passed(deadline *logic.Symbol) *logic.Expr {
	return logic.New(logic.OpLess, logic.Ref(deadline), logic.Ref(logic.Now))
}

// Breach says that the step violates an instance of n for some value of its Match.
func (n *Node) Breach() *logic.Expr { return exists(n.Match, n.Violation) }

func exists(variables []*logic.Symbol, body *logic.Expr) *logic.Expr {
	for _, v := range variables {
		body = logic.Not(logic.Bind(logic.OpForall, v, logic.Not(body)))
	}
	return body
}

// IsPartial reports whether the When of an override lifts only some matches of n.
func (n *Node) IsPartial(when *logic.Expr) bool {
	return when.Mentions(n.Match...)
}
