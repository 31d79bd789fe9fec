package spec

import (
	"slices"

	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// A Location is a variable of the running instance, of the procedure or of the heap, or some of its entries.
type Location struct {
	Var   *Var
	Keys  []*logic.Expr // of one entry; nil for all of them
	Where *logic.Expr   // in a frame: only the entries whose [Keys] make this true; or nil
}

// Covers says that an entry of its variable is in l. Read gives the state in which l is meant.
// No keys ask for all the entries, unless the variable has only one.
func (l Location) Covers(read func(*logic.Expr) *logic.Expr, keys []*logic.Expr) *logic.Expr {
	if len(keys) == 0 && l.Var.Keyed() && (l.Keys != nil || l.Where != nil) {
		return logic.Never
	}
	covered := logic.True
	for i, key := range l.Keys {
		covered = logic.And(covered, logic.Equal(keys[i], read(key)))
	}
	if l.Where != nil {
		covered = logic.And(covered, logic.Put(read(l.Where), Keys[:len(keys)], keys))
	}
	return covered
}

// A Frame says what a procedure or a loop may write, and is read where that begins.
// Entries of objects that are made later may be written too.
type Frame struct {
	Assignable []Location
	Framed     bool // else it may write all of the heap
}

// Covers is [Location.Covers] for a variable and all the locations.
func (f Frame) Covers(read func(*logic.Expr) *logic.Expr, v *Var, keys []*logic.Expr) *logic.Expr {
	return f.covers(read, v, keys, true)
}

// Covers is [Frame.Covers], but leaves out new objects if the procedure makes none.
func (p *Procedure) Covers(read func(*logic.Expr) *logic.Expr, v *Var, keys []*logic.Expr) *logic.Expr {
	return p.covers(read, v, keys, v.Heap != nil && (p.cycle == nil || slices.Contains(p.Changes(), v.Heap.Allocated)))
}

func (f Frame) covers(read func(*logic.Expr) *logic.Expr, v *Var, keys []*logic.Expr, makes bool) *logic.Expr {
	if !v.Framed() || v.Heap != nil && !f.Framed {
		return logic.True
	}
	covered := logic.Never
	for _, l := range f.Assignable {
		if l.Var != v {
			continue
		}
		here := l.Covers(read, keys)
		if here == logic.True {
			return here
		}
		covered = logic.Or(covered, here)
	}
	if makes && v.Heap != nil && v.Keyed() {
		covered = logic.Or(covered, logic.New(logic.OpLess, read(v.Heap.Allocated.At()), keys[0]))
	}
	return covered
}

// A Condition is a formula without modalities, and where it is written.
type Condition struct {
	Formula *logic.Expr
	Span    syntax.Span
}

// A Procedure is a contract, a body, or both.
// In Ensures and in its invariants, old(…) reads the state in which it was called.
type Procedure struct {
	Name              string
	Span              syntax.Span           // of its name
	Decl              *syntax.ProcedureDecl // nil for a Java method
	Method            *Method               // nil for any other
	Heap              *Heap                 // or nil
	Owner             *Machine
	Params            []*Var // a keyed one is passed by reference, and is no other name's alias
	Virtual           []*Var // of a required service
	Result            *Var
	Requires, Ensures []Condition
	Frame                      // one without a body makes objects or throws them only if it lists Allocated or Thrown
	Decreases         *Measure // falls in each recursive call
	Diverges          bool     // it need not end
	Body              []*Statement
	Abstract          bool // it has no body, and may do whatever its contract allows
	Granted           bool // the claim is about the contract of an abstract procedure, so something is taken to meet it
	Inline            bool // it has no contract, so proofs read its body

	Server *Procedure // of a service: the one that a link or a promotion has do its work, or nil

	// A service that transitions carry out runs from one event to another.
	Entry, Exit *logic.Expr
	Keeping     []Condition // hints for a proof

	// Set by [Link].
	cycle  *Procedure // the same for all that call each other
	writes []*Var
}

// A Statement is a part of a body. Its kind says which fields it uses.
type Statement struct {
	Kind       StatementKind
	Span       syntax.Span
	Target     Location
	Value      *logic.Expr
	Body, Else []*Statement
	Invariants []Condition
	Decreases  *Measure
	Frame      // of a loop; it restricts only the heap
	Check      CheckKind
	Lemma      bool // only for proofs: an Assume of what another claim proves, or an Assert that may ask too much
	Leaves     *Statement
	Heap       *Heap
	Length     *logic.Expr
	Fields     []*Var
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
	Block                       // Body, which a Leave may end
	Leave                       // goes on after Leaves, a Block or a While that encloses it
	Return                      // the result has been assigned
	Assert                      // Value holds, or else there is a fault of the kind Check
	Assume                      // only runs in which Value holds go on
	New                         // Target, a local, := an object of the Heap, of the class Value and the Length, if that is not nil, with its Fields at their Initial values
)

// Actual returns the caller's name for a variable that the callee of s knows.
func (s *Statement) Actual(v *Var) *Var {
	if i := slices.Index(s.Callee.Params, v); i >= 0 {
		return s.Args[i].Var
	}
	return v
}
