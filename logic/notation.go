package logic

import (
	"slices"

	"github.com/clprove/clprove/syntax"
)

// notation gives the way an operator is written, if that is one node with the same operands.
var notation = [opCount]syntax.Op{
	OpAdd: syntax.Add, OpSub: syntax.Sub, OpMul: syntax.Mul, OpDivide: syntax.Quo, OpDiv: syntax.Div, OpMod: syntax.Mod,
	OpNegate: syntax.Neg, OpIte: syntax.If,
	OpEqual: syntax.Eq, OpNotEqual: syntax.Ne, OpLess: syntax.Lt, OpAtMost: syntax.Le, OpGreater: syntax.Gt, OpAtLeast: syntax.Ge,
	OpTrue: syntax.True, OpFalse: syntax.False, OpNot: syntax.Not, OpAnd: syntax.And, OpOr: syntax.Or,
	OpImplies: syntax.Implies, OpIff: syntax.Iff,
	OpForall: syntax.Forall, OpExists: syntax.Exists, OpMu: syntax.Mu, OpNu: syntax.Nu,
	OpNext: syntax.Next, OpAlways: syntax.Always, OpFinally: syntax.Eventually, OpUntil: syntax.Until, OpUnless: syntax.Unless,
	OpBox: syntax.Box, OpDiamond: syntax.Diamond, OpDone: syntax.Done,
	OpElse: syntax.Else, OpSometime: syntax.Sometime, OpWithinTime: syntax.Within, OpBy: syntax.By, OpFor: syntax.For,
	OpEndsOn: syntax.EndsOn,
	OpAny:    syntax.Any, OpExact: syntax.Exact, OpChoice: syntax.Choice, OpSeq: syntax.Sequence, OpEither: syntax.Either,
	OpBoth: syntax.Together, OpLeave: syntax.Leave, OpStar: syntax.Star, OpTest: syntax.Test, OpWhere: syntax.Where,
	OpAssign: syntax.Becomes, OpAssert: syntax.Asserting, OpAssume: syntax.Assuming,
}

// OpOf returns the operator that is written as op. If there is none, [Make] refuses the result.
func OpOf(op syntax.Op) Op {
	if i := slices.Index(notation[:], op); i >= 0 {
		return Op(i)
	}
	return opCount
}

// NormOp returns the operator that is written as O, P or F.
func NormOp(letter string) Op { return OpObliged + Op(slices.Index(normLetters[:], letter)) }

var normLetters = [...]string{"O", "P", "F"}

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
