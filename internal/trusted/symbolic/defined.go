package symbolic

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/values"
	"github.com/clprove/clprove/logic"
)

// computable says that each part of e which is computed, from left to right, has what it needs. The result is core.
func computable(e *logic.Expr, needs func(part *logic.Expr) *logic.Expr) *logic.Expr {
	return logic.Rewrite(e, func(e *logic.Expr, defined func(*logic.Expr) *logic.Expr) *logic.Expr {
		all, op, s, args := logic.True, e.Op(), e.Symbol(), e.Args()
		if op == logic.OpLambda { // a map has all its entries
			return logic.True
		}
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
		default:
			all = logic.And(all, needs(e), overRange(e, defined))
		}
		return all
	})
}

// overRange says, if e is a sum or its like, that the term has what it needs at each place in the range.
func overRange(e *logic.Expr, defined func(*logic.Expr) *logic.Expr) *logic.Expr {
	args := e.Args()
	if e.Op() == logic.OpForm && slices.Contains([]string{".min", ".count", ".slice"}, e.Head().Text) {
		args = args[1:]
	} else if values.BuiltinOf(e.Symbol()) == "" {
		return logic.True
	}
	if len(args) != 3 || args[0].Op() != logic.OpLambda || defined(args[0].Arg(0)) == logic.True {
		return logic.True
	}
	within := values.Within(logic.Shift(Core(args[1]), 1), logic.Bound(0, logic.Int), logic.Shift(Core(args[2]), 1))
	all, _ := logic.MakeNamed(args[0].Hint(), logic.Head{Op: logic.OpForall, Sort: logic.Int}, logic.Implies(within, defined(args[0].Arg(0))))
	return all
}

func isIndex(index, length *logic.Expr) *logic.Expr {
	return Core(logic.And(AtMost(logic.Integer(0), index), logic.New(logic.OpLess, index, length)))
}

// Defined says that computing e reads no array out of its bounds, or that it divides by no zero, according to the kind.
func Defined(e *logic.Expr, kind spec.CheckKind) *logic.Expr {
	return computable(e, func(e *logic.Expr) *logic.Expr {
		switch op, v, args := e.Op(), spec.VarOf(e.Symbol()), e.Args(); {
		case kind == spec.NonZero && (op == logic.OpDivide || op == logic.OpDiv || op == logic.OpMod):
			return logic.Not(logic.Equal(Core(args[1]), logic.Integer(0)))
		case kind == spec.InBounds && op == logic.OpSelect && args[0].Sort().Kind == logic.Seqs:
			return isIndex(args[1], values.Length(args[0]))
		case kind == spec.InBounds && v != nil && v.Shape == spec.Array && e.Symbol() == v.Value:
			length, _ := logic.Make(logic.Head{Op: op, Symbol: v.Size}, args[:len(args)-1]...)
			return isIndex(args[len(args)-1], length)
		}
		return logic.True
	})
}

// Reachable is [Defined] for the heap: computing e follows no null, or stays within its arrays.
func Reachable(h *spec.Heap, e *logic.Expr, kind spec.CheckKind) *logic.Expr {
	return computable(e, func(e *logic.Expr) *logic.Expr {
		switch v, args := spec.VarOf(e.Symbol()), e.Args(); {
		case e.Symbol() != h.Length && (v == nil || v.Heap == nil || !v.Keyed()):
		case kind == spec.NonNull:
			return logic.Not(logic.Equal(Core(args[0]), logic.Integer(0)))
		case len(args) == 2:
			return isIndex(args[1], logic.Ref(h.Length, args[0]))
		}
		return logic.True
	})
}
