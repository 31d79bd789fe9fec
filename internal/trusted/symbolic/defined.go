package symbolic

import (
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// Defined says that computing e from left to right reads no array out of its
// bounds, or that it divides by no zero, according to the kind. The result is core.
func Defined(e *logic.Expr, kind spec.CheckKind) *logic.Expr {
	return logic.Rewrite(e, func(e *logic.Expr, defined func(*logic.Expr) *logic.Expr) *logic.Expr {
		all, op, s, args := logic.True, e.Op(), e.Symbol(), e.Args()
		for i, arg := range args {
			switch {
			case i == 1 && (op == logic.OpAnd || op == logic.OpImplies || op == logic.OpIte):
				all = logic.And(all, logic.Implies(Core(args[0]), defined(arg)))
			case i == 1 && op == logic.OpOr, i == 2 && op == logic.OpIte:
				all = logic.And(all, logic.Or(Core(args[0]), defined(arg)))
			default:
				all = logic.And(all, defined(arg))
			}
		}
		switch {
		case op == logic.OpForall || op == logic.OpExists:
			all, _ = logic.MakeNamed(e.Hint(), logic.Head{Op: logic.OpForall, Sort: e.Head().Sort}, all)
			all = logic.Rebuild(all, all.Args())
		case s != nil && s.Value != nil:
			all = defined(s.Value)
		case kind == spec.NonZero && (op == logic.OpDivide || op == logic.OpDiv || op == logic.OpMod):
			all = logic.And(all, logic.Not(logic.Equal(Core(args[1]), logic.Integer(0))))
		case kind == spec.InBounds && s != nil && spec.VarOf(s) != nil && spec.VarOf(s).Shape == spec.Array && s == spec.VarOf(s).Value:
			index := args[len(args)-1]
			length, _ := logic.Make(logic.Head{Op: op, Symbol: spec.VarOf(s).Size}, args[:len(args)-1]...)
			all = logic.And(all, Core(logic.And(AtMost(logic.Integer(0), index), logic.New(logic.OpLess, index, length))))
		}
		return all
	})
}
