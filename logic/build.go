package logic

import (
	"math/big"
	"slices"
)

// Make returns the expression with this head and these operands, or says why
// there is none. It is for input. The other constructors are for code that
// knows its operands, and panic where Make would fail.
func Make(head Head, args ...*Expr) (*Expr, error) { return MakeNamed("", head, args...) }

// MakeNamed is [Make] with a name for a binder's variable; see [Expr.Hint].
func MakeNamed(hint string, head Head, args ...*Expr) (*Expr, error) {
	if head.Op == OpExact && head.bare() && len(args) == 1 && args[0].sort == Action {
		return Rewrite(args[0], exact), nil
	}
	if head.Op == OpThen || head.Op == OpUpdated {
		return flattened(head, args)
	}
	return intern(head, args, hint)
}

// exact pushes Exact down to the actions and the &s of α, so that an action
// has the same outer form under either kind of matching.
func exact(α *Expr, rewrite func(*Expr) *Expr) *Expr {
	switch α.Op() {
	case OpRef, OpBoth:
		return must(intern(Head{Op: OpExact}, []*Expr{α}, ""))
	case OpWhere:
		return α.With(rewrite(α.args[0]), α.args[1])
	case OpLeave, OpStar, OpPick, OpChoice, OpSeq, OpEither:
		return α.Map(rewrite)
	}
	return α
}

func must(e *Expr, err error) *Expr {
	if err != nil {
		panic(refusal{err})
	}
	return e
}

// New applies an operator whose head is the operator alone.
func New(op Op, args ...*Expr) *Expr { return must(Make(Head{Op: op}, args...)) }

// With returns e with other operands.
func (e *Expr) With(args ...*Expr) *Expr { return must(MakeNamed(e.hint, e.head, args...)) }

// The expressions without parts.
var (
	True  = leaf(OpTrue)
	False = leaf(OpFalse)
	Ok    = leaf(OpOk)
	Any   = leaf(OpAny)
	Empty = leaf(OpEmpty)
	Skip  = leaf(OpSkip)
)

// Never is the core formula for false.
var Never = Not(True)

func leaf(op Op) *Expr { return must(intern(Head{Op: op}, nil, "")) }

// Ref applies a symbol to its arguments.
func Ref(s *Symbol, args ...*Expr) *Expr { return must(Make(Head{Op: OpRef, Symbol: s}, args...)) }

// Refs returns the term for each of the symbols, which take no arguments.
func Refs(symbols []*Symbol) []*Expr {
	terms := make([]*Expr, len(symbols))
	for i, s := range symbols {
		terms[i] = Ref(s)
	}
	return terms
}

// Number returns the term for a number.
func Number(n *big.Rat) *Expr { return must(Make(Head{Op: OpNumber, Text: n.RatString()})) }

// Integer returns the term for a whole number.
func Integer(n int64) *Expr { return Number(big.NewRat(n, 1)) }

// Text returns the term for a quoted value of an opaque sort.
func Text(sort *Sort, text string) *Expr { return must(Make(Head{Op: OpText, Sort: sort, Text: text})) }

// Bound returns the variable of the quantifier or Pick that is index binders away.
func Bound(index int, sort *Sort) *Expr {
	return must(Make(Head{Op: OpBound, Index: index, Sort: sort}))
}

// Recur returns the variable of the fixpoint that is index binders away.
func Recur(index int) *Expr { return must(Make(Head{Op: OpRecur, Index: index})) }

// The next constructors give a core formula when their operands are core.

// Not negates a, and cancels a double negation.
func Not(a *Expr) *Expr {
	if a.Op() == OpNot {
		return a.args[0]
	}
	return New(OpNot, a)
}

// Truth returns True or Never.
func Truth(holds bool) *Expr {
	if holds {
		return True
	}
	return Never
}

// And conjoins formulas from the left, and simplifies true and false away.
func And(conjuncts ...*Expr) *Expr {
	all := True
	for _, a := range conjuncts {
		switch {
		case all == True || a == Never:
			all = a
		case a != True && all != Never:
			all = New(OpAnd, all, a)
		}
	}
	return all
}

// Or is the negated conjunction of the negated disjuncts.
func Or(disjuncts ...*Expr) *Expr {
	none := True
	for _, a := range disjuncts {
		none = And(none, Not(a))
	}
	return Not(none)
}

// Implies is !(a and !b).
func Implies(a, b *Expr) *Expr { return Not(And(a, Not(b))) }

// Iff is the conjunction of both implications.
func Iff(a, b *Expr) *Expr { return And(Implies(a, b), Implies(b, a)) }

// Equal says that two terms or formulas have one value, and settles that where it is plain.
func Equal(a, b *Expr) *Expr {
	switch {
	case a == b:
		return True
	case a.sort == Bool:
		return Iff(a, b)
	case a.IsLiteral() && b.IsLiteral():
		return Never
	}
	return New(OpEqual, a, b)
}

// AllEqual says that each of the terms equals the one at its position among the others.
func AllEqual(terms, others []*Expr) *Expr {
	same := True
	for i, term := range terms {
		same = And(same, Equal(term, others[i]))
	}
	return same
}

// Next says that a holds in every successor.
func Next(a *Expr) *Expr {
	if a == True {
		return True
	}
	return New(OpNext, a)
}

// Possibly says that a holds in some successor.
func Possibly(a *Expr) *Expr { return Not(Next(Not(a))) }

// Always says that a holds here and in every state that can be reached.
func Always(a *Expr) *Expr { return New(OpNu, And(Shift(a, 1), Next(Recur(0)))) }

// LongestChain is how many operands [Chain] joins in one row.
const LongestChain = 10_000

// Chain joins one or more operands from the left with op, and simplifies
// nothing. A very long chain is joined in parts, so that it is not as deep as it is long.
func Chain(op Op, operands []*Expr) *Expr {
	if len(operands) > LongestChain {
		var parts []*Expr
		for part := range slices.Chunk(operands, LongestChain) {
			parts = append(parts, Chain(op, part))
		}
		operands = parts
	}
	all := operands[0]
	for _, operand := range operands[1:] {
		all = New(op, all, operand)
	}
	return all
}

// A refusal carries an error in the user's input up to an exported function.
type refusal struct{ error }

// catch turns a refusal back into an error.
func catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case refusal:
		*err = r.error
	default:
		panic(r)
	}
}
