package symbolic

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/values"
	"github.com/clprove/clprove/logic"
)

func isIndex(index, length *logic.Expr) *logic.Expr {
	return Core(values.Within(logic.Integer(0), index, length))
}

// Defined says that computing e stays within its arrays, or that it divides by no zero, according to the kind.
// Of a lambda and of the later calls in a recursion it says nothing, so there is a fault wherever it is false.
func Defined(e *logic.Expr, kind spec.CheckKind) *logic.Expr {
	return definedness{kind, false, map[*values.Function]*logic.Expr{}}.of(e, nil)
}

// surelyDefined is like [Defined], but there is no fault wherever it is true.
func surelyDefined(e *logic.Expr, kind spec.CheckKind) *logic.Expr {
	return definedness{kind, true, map[*values.Function]*logic.Expr{}}.of(e, nil)
}

type definedness struct {
	kind   spec.CheckKind
	surely bool
	bodies map[*values.Function]*logic.Expr // what each needs, apart from its recursive calls
}

// called returns the function that e calls, if that can have a fault.
func called(e *logic.Expr) *values.Function {
	if s := e.Symbol(); s != nil {
		if f, _ := s.Origin.(*values.Function); f != nil && f.Faults {
			return f
		}
	}
	return nil
}

// of says what e needs, apart from its calls of the functions of a cycle.
func (d definedness) of(e *logic.Expr, cycle []*values.Function) *logic.Expr {
	return values.WhereReached(e, d.surely, func(e *logic.Expr) *logic.Expr {
		switch op, v, f, args := e.Op(), spec.VarOf(e.Symbol()), called(e), e.Args(); {
		case f != nil && !slices.Contains(cycle, f):
			return logic.And(d.call(f, args), d.handedOn(f.Cycle))
		case d.kind == spec.NonZero && (op == logic.OpDivide || op == logic.OpDiv || op == logic.OpMod):
			return logic.Not(logic.Equal(Core(args[1]), logic.Integer(0)))
		case d.kind == spec.NonZero:
		case op == logic.OpSelect && args[0].Sort().Kind == logic.Seqs:
			return isIndex(args[1], values.Length(args[0]))
		case values.BuiltinOf(e.Symbol()) == values.MaxOf, op == logic.OpForm && e.Head().Text == ".min":
			return Core(logic.New(logic.OpLess, args[len(args)-2], args[len(args)-1]))
		case v != nil && v.Shape == spec.Array && e.Symbol() == v.Value:
			length, _ := logic.Make(logic.Head{Op: op, Symbol: v.Size}, args[:len(args)-1]...)
			return isIndex(args[len(args)-1], length)
		}
		return logic.True
	})
}

func (d definedness) body(f *values.Function) *logic.Expr {
	if d.bodies[f] == nil {
		d.bodies[f] = d.of(f.Body, f.Cycle)
	}
	return d.bodies[f]
}

func (d definedness) call(f *values.Function, args []*logic.Expr) *logic.Expr {
	return logic.Put(d.body(f), f.Params, args)
}

// handedOn says that, whatever the arguments, a body that has what it needs makes only recursive calls that have too.
func (d definedness) handedOn(cycle []*values.Function) *logic.Expr {
	all := logic.True
	for i := 0; d.surely && i < len(cycle); i++ {
		next := values.WhereReached(cycle[i].Body, true, func(e *logic.Expr) *logic.Expr {
			if f := called(e); slices.Contains(cycle, f) {
				return d.call(f, e.Args())
			}
			return logic.True
		})
		all = logic.And(all, logic.Forall(cycle[i].Params, logic.Implies(d.body(cycle[i]), next)))
	}
	return all
}

// Reachable is [Defined] for the heap, or else surelyDefined: computing e follows no null, or stays within its arrays.
func Reachable(h *spec.Heap, e *logic.Expr, kind spec.CheckKind, surely bool) *logic.Expr {
	return values.WhereReached(e, surely, func(e *logic.Expr) *logic.Expr {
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
