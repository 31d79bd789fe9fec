// Package notation writes expressions as users do. It is trusted as far as a
// printed formula is read back or believed.
package notation

import (
	"math"
	"slices"

	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// written gives the way an operator is written, if that is one node with the same operands.
var written = [...]syntax.Op{
	logic.OpAdd: syntax.Add, logic.OpSub: syntax.Sub, logic.OpMul: syntax.Mul, logic.OpDivide: syntax.Quo, logic.OpDiv: syntax.Div, logic.OpMod: syntax.Mod,
	logic.OpNegate: syntax.Neg, logic.OpIte: syntax.If,
	logic.OpEqual: syntax.Eq, logic.OpNotEqual: syntax.Ne, logic.OpLess: syntax.Lt, logic.OpAtMost: syntax.Le, logic.OpGreater: syntax.Gt, logic.OpAtLeast: syntax.Ge,
	logic.OpTrue: syntax.True, logic.OpFalse: syntax.False, logic.OpNot: syntax.Not, logic.OpAnd: syntax.And, logic.OpOr: syntax.Or,
	logic.OpImplies: syntax.Implies, logic.OpIff: syntax.Iff,
	logic.OpForall: syntax.Forall, logic.OpExists: syntax.Exists, logic.OpMu: syntax.Mu, logic.OpNu: syntax.Nu, logic.OpLambda: syntax.Lambda,
	logic.OpNext: syntax.Next, logic.OpAlways: syntax.Always, logic.OpFinally: syntax.Eventually, logic.OpUntil: syntax.Until, logic.OpUnless: syntax.Unless,
	logic.OpBox: syntax.Box, logic.OpDiamond: syntax.Diamond, logic.OpDone: syntax.Done,
	logic.OpElse: syntax.Else, logic.OpSometime: syntax.Sometime, logic.OpWithinTime: syntax.Within, logic.OpBy: syntax.By, logic.OpFor: syntax.For,
	logic.OpAt: syntax.At, logic.OpAfter: syntax.After, logic.OpEvery: syntax.Every,
	logic.OpEndsOn: syntax.EndsOn,
	logic.OpAny:    syntax.Any, logic.OpExact: syntax.Exact, logic.OpChoice: syntax.Choice, logic.OpSeq: syntax.Sequence, logic.OpEither: syntax.Either,
	logic.OpBoth: syntax.Together, logic.OpLeave: syntax.Leave, logic.OpStar: syntax.Star, logic.OpTest: syntax.Test, logic.OpWhere: syntax.Where,
	logic.OpAssign: syntax.Becomes, logic.OpAssert: syntax.Asserting, logic.OpAssume: syntax.Assuming,
}

// OpOf returns the operator that is written as op. If there is none, [Make] refuses the result.
func OpOf(op syntax.Op) logic.Op {
	if i := slices.Index(written[:], op); i >= 0 {
		return logic.Op(i)
	}
	return math.MaxUint8
}

// NormOp returns the operator that is written as O, P or F.
func NormOp(letter string) logic.Op {
	return logic.OpObliged + logic.Op(slices.Index(normLetters[:], letter))
}

var normLetters = [...]string{"O", "P", "F"}
