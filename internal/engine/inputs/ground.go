package inputs

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/internal/trusted/values"
	"github.com/clprove/clprove/logic"
)

// mostTerms bounds the size of a call or of a step, past which Z3 would take too long.
const mostTerms = 400_000

// ground writes out quantifiers, sums and defined functions, and puts tables in place of inputs.
func (w *world) ground(e *logic.Expr) *logic.Expr {
	if w.grounded[e] == nil {
		if len(w.grounded) > w.room || w.ctx.Err() != nil {
			bailout.Errorf("the problem is too large")
		}
		result := w.writtenOut(e)
		w.grounded[e], w.grounded[result] = result, result
	}
	return w.grounded[e]
}

func (w *world) writtenOut(e *logic.Expr) *logic.Expr {
	s, op := e.Symbol(), e.Op()
	if instances := w.rangeOf(e); instances != nil {
		all := logic.True
		for _, instance := range instances {
			all = logic.And(all, w.ground(symbolic.Core(logic.Open(e, instance))))
		}
		return all
	}
	switch builtin := values.BuiltinOf(s); {
	case w.procedure == nil && s != nil && s.Definition != nil: // package finite unfolds deeper, but knows nothing of a heap
	case builtin != "" && builtin != values.SizeOf:
		return w.folded(builtin, e.Arg(0), w.ground(e.Arg(1)), w.ground(e.Arg(2)))
	case builtin == "" && s != nil && s.Definition != nil:
		if s.Definition.Value == nil || w.unfolding[s] > max(w.entries, w.depth) {
			return w.cut(e.Sort())
		}
		w.unfolding[s]++
		defer func() { w.unfolding[s]-- }()
		return w.ground(values.Unfolded(e))
	case op == logic.OpEqual && e.Arg(0).Sort().Key != nil:
		return w.ground(symbolic.Core(values.Alike(e.Arg(0), e.Arg(1))))
	case op == logic.OpAnd && w.ground(e.Arg(0)) == logic.Never:
		return logic.Never
	case op == logic.OpIte && w.ground(e.Arg(0)) == logic.True:
		return w.ground(e.Arg(1))
	case op == logic.OpIte && w.ground(e.Arg(0)) == logic.Never:
		return w.ground(e.Arg(2))
	}
	args := e.Args()
	for i, arg := range args {
		args[i] = w.ground(arg)
	}
	switch {
	case op == logic.OpRef && (s.Kind == logic.Constant || s.Kind == logic.Variable) && s.Calendar == nil && s.Definition == nil && !w.unknowns[s]:
		return w.input(s, args)
	case op == logic.OpSelect || op == logic.OpLength:
		if reduced := logic.Rebuild(e, args); reduced.Op() != op {
			return w.ground(reduced)
		}
	case slices.Contains(arithmetic, op) && args[0].Op() == logic.OpNumber && args[len(args)-1].Op() == logic.OpNumber:
		if value, err := model.Compute(op, args[0], args[len(args)-1]); err == nil {
			return symbolic.Core(value)
		}
	}
	return logic.Rebuild(e, args)
}

var arithmetic = []logic.Op{logic.OpLess, logic.OpAdd, logic.OpSub, logic.OpMul, logic.OpDiv, logic.OpMod, logic.OpNegate}

// folded writes out a sum, a product or a maximum whose range is short.
func (w *world) folded(builtin values.Builtin, f, from, to *logic.Expr) *logic.Expr {
	const mostKnown = 64
	width := w.ground(logic.New(logic.OpSub, to, from))
	terms, known := width.SmallInt(-mostKnown, mostKnown)
	if !known {
		terms = w.entries + 1
	}
	at := func(k int) *logic.Expr {
		return symbolic.Core(values.Select(f, w.ground(logic.New(logic.OpAdd, from, number(k)))))
	}
	total := number(0)
	for k := range terms {
		within := logic.New(logic.OpLess, number(k), width)
		switch {
		case builtin == values.SumOf:
			total = logic.New(logic.OpAdd, total, logic.Ite(within, at(k), number(0)))
		case k == 0:
			total = at(k)
		case builtin == values.ProductOf:
			total = logic.Ite(within, logic.New(logic.OpMul, total, at(k)), total)
		default:
			total = logic.Ite(logic.And(within, logic.New(logic.OpLess, total, at(k))), at(k), total)
		}
	}
	if builtin == values.ProductOf {
		total = logic.Ite(symbolic.AtMost(width, number(0)), number(1), total)
	}
	return w.ground(logic.Ite(symbolic.AtMost(width, number(terms)), total, w.cut(f.Sort().Element)))
}

func (w *world) cut(sort *logic.Sort) *logic.Expr {
	k := w.name(sort)
	w.cuts[k.Symbol()] = true
	return k
}

// uncut says that reading a ground formula from left to right meets nothing that has been cut off.
func (w *world) uncut(formula *logic.Expr) *logic.Expr {
	if len(w.cuts) == 0 {
		return logic.True
	}
	return logic.Rewrite(formula, func(e *logic.Expr, uncut func(*logic.Expr) *logic.Expr) *logic.Expr {
		switch all := logic.Truth(!w.cuts[e.Symbol()]); {
		case e.Op().Binds():
			return logic.True
		case e.Op() == logic.OpAnd:
			return logic.And(uncut(e.Arg(0)), logic.Implies(e.Arg(0), uncut(e.Arg(1))))
		case e.Op() == logic.OpIte:
			return logic.And(uncut(e.Arg(0)), logic.Ite(e.Arg(0), uncut(e.Arg(1)), uncut(e.Arg(2))))
		default:
			for _, arg := range e.Args() {
				all = logic.And(all, uncut(arg))
			}
			return all
		}
	})
}

// A use is what the variable of a quantifier is a key of.
type use struct{ index, object, location bool }

// rangeOf returns the values for which a quantifier is written out, or nil. In haste, the last is an
// unknown, so that a quantifier that must be false loses nothing. One that must be true says less.
func (w *world) rangeOf(e *logic.Expr) (instances []*logic.Expr) {
	switch {
	case e.Op() != logic.OpForall || e.Head().Sort.Key != nil:
		return nil
	case !e.Head().Sort.Numeric():
		return w.members(e.Head().Sort)
	case !w.hasty || e.Head().Sort != logic.Int || !e.Closed():
		return nil
	}
	var u use
	u.find(e.Arg(0), 0, w.heap, map[visit]bool{})
	switch {
	case u.object:
		instances = numbers(0, w.objects+w.later+1)
	case u.location:
		instances = fieldNumbers(w.heap)
	case !u.index:
		return nil
	}
	if u.index || u.location {
		instances = append(instances, numbers(0, w.entries)...)
	}
	w.guessed = true
	return append(instances, w.name(logic.Int))
}

type visit struct {
	expr    *logic.Expr
	binders int
}

// find notes the uses of the variable that is so many binders away. The heap may be nil.
func (u *use) find(e *logic.Expr, binders int, h *spec.Heap, seen map[visit]bool) {
	if e.Loose() <= binders || seen[visit{e, binders}] {
		return
	}
	seen[visit{e, binders}] = true
	s, v := e.Symbol(), spec.VarOf(e.Symbol())
	for i, arg := range e.Args() {
		switch {
		case !offsets(arg, logic.Bound(binders, logic.Int)):
		case h != nil && (s == h.Class || s == h.Length || v != nil && v.Heap != nil && i == 0 || e.Op() == logic.OpSelect && e.Sort().Key != nil):
			u.object = true
		case h != nil && e.Op() == logic.OpSelect && e.Arg(0).Op() == logic.OpSelect && e.Sort() == logic.Bool:
			u.location = true
		case v != nil && (v.Heap != nil || v.Shape == spec.Array && s == v.Value) || e.Op() == logic.OpSelect && e.Arg(0).Sort().Kind == logic.Seqs:
			u.index = true
		case h != nil && e.Op() == logic.OpLess, s != nil && s.Definition != nil:
			u.index = true
		}
		if e.Op().Binds() {
			binders++
		}
		u.find(arg, binders, h, seen)
	}
}

// offsets reports whether a term is the variable, but for what is added or taken away.
func offsets(e, variable *logic.Expr) bool {
	return e == variable || !e.Closed() && (e.Op() == logic.OpAdd || e.Op() == logic.OpSub) && (offsets(e.Arg(0), variable) || offsets(e.Arg(1), variable))
}
