package values

import (
	"strings"

	"github.com/clprove/clprove/logic"
)

// WhereReached says that each part of e which is computed, from left to right, has what it needs. The result is core if the needs are.
// Outside a range, it is not known which entries of a lambda are computed. They all count if eager, and else none does.
func WhereReached(e *logic.Expr, eager bool, needs func(part *logic.Expr) *logic.Expr) *logic.Expr {
	return logic.Rewrite(e, func(e *logic.Expr, of func(*logic.Expr) *logic.Expr) *logic.Expr {
		all, op, s, args := logic.True, e.Op(), e.Symbol(), e.Args()
		method := op == logic.OpForm && strings.HasPrefix(e.Head().Text, ".")
		if method || op == logic.OpForm && e.Sort().Key != nil { // its other operands say all
			args = args[1:]
		}
		switch {
		case op == logic.OpLambda && !eager:
			return all
		case op.Binds():
			return forall(e.Hint(), e.BoundSort(), of(args[0]))
		case s != nil && s.Value != nil:
			return of(s.Value)
		case op == logic.OpSeqOf:
			all, args = overRange(args[0], zero, args[1], of), args[1:]
		case len(args) == 3 && (BuiltinOf(s) != "" || method && e.Head().Text != ".with"):
			all, args = overRange(args[0], args[1], args[2], of), args[1:]
		}
		for i, arg := range args {
			switch {
			case i == 1 && (op == logic.OpAnd || op == logic.OpImplies || op == logic.OpIte):
				all = logic.And(all, logic.Implies(core(args[0]), of(arg)))
			case i == 1 && op == logic.OpOr, i == 2 && op == logic.OpIte:
				all = logic.And(all, logic.Or(core(args[0]), of(arg)))
			default:
				all = logic.And(all, of(arg))
			}
		}
		return logic.And(all, needs(e))
	})
}

func forall(hint string, sort *logic.Sort, body *logic.Expr) *logic.Expr {
	all := must(logic.MakeNamed(hint, logic.Head{Op: logic.OpForall, Sort: sort}, body))
	return logic.Rebuild(all, all.Args())
}

// overRange says that a map or a sequence, and its entries from one key up to another, have what they need.
func overRange(m, from, to *logic.Expr, of func(*logic.Expr) *logic.Expr) *logic.Expr {
	key := logic.Bound(0, logic.Int)
	within := Within(logic.Shift(core(from), 1), key, logic.Shift(core(to), 1))
	switch {
	case m.Op() != logic.OpLambda:
		return logic.And(of(m), forall("k", logic.Int, logic.Implies(within, of(Select(logic.Shift(m, 1), key)))))
	case of(m.Arg(0)) == within: // as for a whole array
		return logic.True
	}
	return forall(m.Hint(), logic.Int, logic.Implies(within, of(m.Arg(0))))
}
