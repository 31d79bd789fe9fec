package logic

import (
	"cmp"
	"iter"
	"math/big"
	"slices"
	"sync/atomic"
)

// A Head is all of an expression but its operands. Each operator uses only the
// fields that name it, and the others stay zero.
type Head struct {
	Op     Op
	Index  int     // Bound, Recur: how many binders lie between the variable and its own; and Each, Note, Period
	Symbol *Symbol // Ref, Old, Apply, Obliged, Permitted, Forbidden, Period
	Sort   *Sort   // Bound, Text, Form; and Forall, Exists, Pick, Each: the sort of the variable
	Text   string  // Text, Note, Form, Period; and Number, as [big.Rat.RatString] writes it
}

// bare reports whether h is its operator alone.
func (h *Head) bare() bool { return h.Index == 0 && h.Symbol == nil && h.Sort == nil && h.Text == "" }

// An Expr is a well-sorted term, action, statement or formula. It never changes, is safe
// to share between goroutines, and is equal to another only if it is the same
// pointer.
type Expr struct {
	*label
	op Op // that of the head, nearer at hand

	step, steps bool // it is a single step; it is one, or a choice of them
	named       bool // it holds a declared name
	traits      Traits

	args  []*Expr
	pair  [2]*Expr // the room for args, unless there are more
	sort  *Sort
	loose int   // how many enclosing binders it needs
	size  int32 // see Extent
	depth int32

	core  exprSlot    // the result of Translate
	above [3]exprSlot // its negation, and the first two expressions that it is the anchor of
}

// A label is what few expressions need for themselves. Those with a bare head that binds nothing share theirs.
type label struct {
	head     Head
	number   *big.Rat
	hint     string
	unfolded exprSlot // the result of Unfold
}

type exprSlot = atomic.Pointer[Expr]

// Op returns the outermost operator.
func (e *Expr) Op() Op { return e.op }

// Head returns e without its operands.
func (e *Expr) Head() Head { return e.head }

// Symbol returns the symbol of e's head, or nil.
func (e *Expr) Symbol() *Symbol { return e.head.Symbol }

// Sort returns the sort of e's value.
func (e *Expr) Sort() *Sort { return e.sort }

// Args returns a copy of the operands.
func (e *Expr) Args() []*Expr {
	args := make([]*Expr, len(e.args)) // on the caller's stack, if it is short and not kept
	copy(args, e.args)
	return args
}

// Arg returns operand i.
func (e *Expr) Arg(i int) *Expr { return e.args[i] }

// Number returns a copy of the value of a Number, and nil for any other expression.
func (e *Expr) Number() *big.Rat {
	if e.number == nil {
		return nil
	}
	return new(big.Rat).Set(e.number)
}

// Hint returns the name that a binder's variable had where the binder was
// first written, if any. It is for display: nothing saved may depend on it.
func (e *Expr) Hint() string { return e.hint }

// Has reports whether any of the traits occurs in e.
func (e *Expr) Has(t Traits) bool { return e.traits&t != 0 }

// Extent returns the number of operators in e, written out without sharing, and
// how deep they nest. The number stops at a billion.
func (e *Expr) Extent() (size, depth int) { return int(e.size) + 1, int(e.depth) + 1 }

// Closed reports whether every bound variable in e has its binder in e.
func (e *Expr) Closed() bool { return e.loose == 0 }

// Loose returns how many enclosing binders e needs.
func (e *Expr) Loose() int { return e.loose }

// Rigid reports whether e has the same value in every state.
func (e *Expr) Rigid() bool {
	return !e.Has(Modal | ReadsState | ReadsPast | ReadsStep | ReadsMarks)
}

// Present reports whether e reads only constants and the variables of the
// present state, so that [Old] can restate it for the next.
func (e *Expr) Present() bool { return !e.Has(Modal | ReadsPast | ReadsStep | ReadsMarks) }

// IsLiteral reports whether e is a number, a quoted value or a member of an enum. Different literals are different values.
func (e *Expr) IsLiteral() bool {
	return e.Op() == OpNumber || e.Op() == OpText || e.Op() == OpRef && e.Symbol().Kind == Member
}

// Subexprs yields each distinct subexpression of the roots once, operands
// before what they are part of, in an order that depends on structure alone.
func Subexprs(roots ...*Expr) iter.Seq[*Expr] {
	return func(yield func(*Expr) bool) {
		seen := map[*Expr]bool{}
		var visit func(e *Expr) bool
		visit = func(e *Expr) bool {
			if seen[e] {
				return true
			}
			seen[e] = true
			for _, arg := range e.args {
				if !visit(arg) {
					return false
				}
			}
			return yield(e)
		}
		for _, root := range roots {
			if !visit(root) {
				return
			}
		}
	}
}

// Symbols returns the symbols in the roots, in the order of [Subexprs].
func Symbols(roots ...*Expr) []*Symbol {
	var found []*Symbol
	seen := map[*Symbol]bool{nil: true}
	for e := range Subexprs(roots...) {
		if s := e.Symbol(); !seen[s] {
			seen[s] = true
			found = append(found, s)
		}
	}
	return found
}

// Mentions reports whether any of the symbols occurs in e.
func (e *Expr) Mentions(symbols ...*Symbol) bool {
	return e.MentionsFunc(func(s *Symbol) bool { return slices.Contains(symbols, s) })
}

// MentionsFunc reports whether a symbol that is wanted occurs in e.
func (e *Expr) MentionsFunc(wanted func(*Symbol) bool) bool {
	for part := range Subexprs(e) {
		if s := part.Symbol(); s != nil && wanted(s) {
			return true
		}
	}
	return false
}

// Negated returns A if e is !A and A has the operator op, and else nil.
func (e *Expr) Negated(op Op) *Expr {
	if e.Op() == OpNot && e.args[0].Op() == op {
		return e.args[0]
	}
	return nil
}

// Operands returns the leaves of the tree of op at the top of e, from left to
// right: the conjuncts of a conjunction, say. A shared subtree counts once.
func Operands(op Op, e *Expr) []*Expr {
	var leaves []*Expr
	seen := map[*Expr]bool{}
	var visit func(e *Expr)
	visit = func(e *Expr) {
		switch {
		case seen[e]:
		case e.Op() == op:
			visit(e.args[0])
			visit(e.args[1])
		default:
			leaves = append(leaves, e)
		}
		seen[e] = true
	}
	visit(e)
	return leaves
}

// compare orders expressions by their structure and names, the same way on every run.
func compare(a, b *Expr) int {
	if a == b {
		return 0
	}
	order := cmp.Or(cmp.Compare(a.Op(), b.Op()), cmp.Compare(a.head.Index, b.head.Index), cmp.Compare(a.head.Text, b.head.Text))
	if order == 0 && a.Symbol() != nil {
		order = cmp.Compare(a.Symbol().Name, b.Symbol().Name)
	}
	if order != 0 {
		return order
	}
	return slices.CompareFunc(a.args, b.args, compare)
}
