package java

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/java/parse"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/values"
	"github.com/clprove/clprove/logic"
)

// arities gives the number of operands of each function of JML, or 0 if it takes any.
var arities = map[string]int{
	`\old`: 1, `\pre`: 1, `\fresh`: 0, `\new_elems_fresh`: 1, `\invariant_for`: 0, `\static_invariant_for`: 1, `\typeof`: 1, `\nonnullelements`: 1,
	`\not_modified`: 0, `\max`: 2, `\min`: 2, `\java_math`: 1, `\bigint_math`: 1,
	`\locset`: 0, `\storeref`: 0, `\singleton`: 1, `\all_fields`: 1, `\set_union`: 0, `\intersect`: 2, `\set_minus`: 2, `\subset`: 2, `\disjoint`: 0,
	`\seq`: 0, `\seq_singleton`: 1, `\seq_concat`: 2, `\seq_sub`: 3, `\seq_reverse`: 1, `\seq_upd`: 3, `\seq_put`: 3, `\seq_get`: 2, `\seq_length`: 1,
	`\contains`: 2, `\dl_array2seq`: 1, `\array2seq`: 1, `\dl_seqPerm`: 2, `\dl_seqSwap`: 3,
}

// builtin applies a function of JML.
func (t *translator) builtin(e *parse.Expr) value {
	name, args := e.Args[0].Text, e.Args[1:]
	if arity, known := arities[name]; !known {
		bailout.With(unsupported(e.Span, "JML's `"+name+"`"))
	} else if name == `\old` && len(args) == 2 {
		bailout.With(unsupported(e.Span, "`\\old` with a label"))
	} else if arity > 0 && len(args) != arity {
		refuse(e.Span, "`%s` has the wrong number of operands", name)
	}
	if !t.hasOld && slices.Contains([]string{`\old`, `\pre`, `\fresh`, `\new_elems_fresh`, `\not_modified`}, name) {
		refuse(e.Span, "`%s` compares two states, and there is only one here", name)
	}
	each := func(holds func(arg *parse.Expr) *logic.Expr) value {
		all := logic.True
		for _, arg := range args {
			all = logic.And(all, holds(arg))
		}
		return truth(all)
	}
	object := func(arg *parse.Expr) value { return t.reference(t.expr(arg), arg.Span) }
	fresh := func(object, _ *logic.Expr) *logic.Expr { return less(t.before().read(t.heap.Allocated), object) }
	switch name {
	case `\old`, `\pre`:
		return t.before().expr(args[0])
	case `\java_math`, `\bigint_math`:
		inner := *t
		inner.wraps = name == `\java_math`
		return inner.expr(args[0])
	case `\fresh`:
		return each(func(arg *parse.Expr) *logic.Expr {
			if v := t.expr(arg); v.typ == locsetType {
				return v.set.every(fresh)
			}
			return fresh(object(arg).term, nil)
		})
	case `\new_elems_fresh`:
		return truth(t.locations(args[0]).where(t.before().locations(args[0]).lacks).every(fresh))
	case `\not_modified`:
		return each(func(arg *parse.Expr) *logic.Expr {
			if p := t.before().place(arg); p.typ == locsetType && p.variable == nil {
				return t.unchanged(p.set.where(func(object, key *logic.Expr) *logic.Expr { return logic.Not(fresh(object, key)) }), t.heap.Vars)
			}
			return t.equal(t.expr(arg), t.before().expr(arg), arg.Span)
		})
	case `\invariant_for`:
		return each(func(arg *parse.Expr) *logic.Expr { return t.invariantFor(object(arg), arg.Span) })
	case `\static_invariant_for`:
		if class := t.className(args[0]); class != nil {
			return truth(conjunction(t.in(class, nil).invariants()))
		}
		refuse(args[0].Span, "a class is wanted here")
	case `\typeof`:
		return value{term: t.classOf(object(args[0]).term), typ: classType}
	case `\nonnullelements`:
		return truth(t.withoutNull(object(args[0]), 0))
	case `\max`, `\min`:
		a, b := t.as(args[0], bigintType), t.as(args[1], bigintType)
		return either(logic.Iff(less(a.term, b.term), logic.Truth(name == `\min`)), a, b)
	case `\all_fields`:
		return value{typ: locsetType, set: allOf(object(args[0]))}
	case `\locset`, `\storeref`, `\singleton`, `\set_union`, `\intersect`, `\set_minus`, `\subset`, `\disjoint`:
		return t.onSets(name, args)
	}
	return t.onSequences(name, args)
}

func (t *translator) onSets(name string, args []*parse.Expr) value {
	var sets []locations
	for _, arg := range args {
		if p := t.place(arg); p.field != nil && (name == `\singleton` || name == `\locset` && p.ghost) {
			sets = append(sets, t.location(p))
		} else {
			sets = append(sets, t.locations(arg))
		}
	}
	switch name {
	case `\intersect`:
		return value{typ: locsetType, set: sets[0].where(sets[1].contains)}
	case `\set_minus`:
		return value{typ: locsetType, set: sets[0].where(sets[1].lacks)}
	case `\subset`:
		return truth(sets[0].every(sets[1].contains))
	case `\disjoint`:
		apart := logic.True
		for i, set := range sets {
			apart = logic.And(apart, set.every(slices.Concat(sets[i+1:]...).lacks))
		}
		return truth(apart)
	}
	return value{typ: locsetType, set: slices.Concat(sets...)}
}

func (t *translator) onSequences(name string, args []*parse.Expr) value {
	arg := func(i int, of *typ) *logic.Expr { return t.as(args[i], of).term }
	result := value{typ: seqType}
	switch name {
	case `\seq`, `\seq_singleton`:
		var entries []*logic.Expr
		for i := range args {
			entries = append(entries, arg(i, entryType))
		}
		result.term = values.Seq(logic.Int, entries...)
	case `\seq_concat`:
		result.term = values.Concat(arg(0, seqType), arg(1, seqType))
	case `\seq_sub`:
		result.term = values.Slice(arg(0, seqType), arg(1, bigintType), arg(2, bigintType))
	case `\seq_reverse`:
		result.term = values.Reverse(arg(0, seqType))
	case `\seq_upd`, `\seq_put`:
		result.term = values.Store(arg(0, seqType), arg(1, bigintType), arg(2, entryType))
	case `\dl_seqSwap`:
		s, i, j := arg(0, seqType), arg(1, bigintType), arg(2, bigintType)
		inside := logic.And(between(zero, i, values.Length(s)), between(zero, j, values.Length(s)))
		result.term = logic.Ite(inside, values.Store(values.Store(s, i, values.Select(s, j)), j, values.Select(s, i)), s)
	case `\seq_get`:
		return value{term: values.Select(arg(0, seqType), arg(1, bigintType)), typ: entryType}
	case `\seq_length`:
		return value{term: values.Length(arg(0, seqType)), typ: bigintType}
	case `\contains`:
		return truth(values.Contains(arg(0, seqType), arg(1, entryType)))
	case `\dl_seqPerm`:
		return truth(values.Permutes(arg(0, seqType), arg(1, seqType)))
	default:
		array := t.expr(args[0])
		if array.typ.element == nil {
			refuse(args[0].Span, "this is of type %s, and an array is wanted", array.typ.Name)
		}
		return t.sequenceOf(array, t.size(array))
	}
	return result
}

// unchanged says that the entries of the variables among some locations are as they were.
func (t *translator) unchanged(set locations, vars []*spec.Var) *logic.Expr {
	all := logic.True
	for _, l := range set.frame(t.program).Assignable {
		if keys := keysOf(l.Var); slices.Contains(vars, l.Var) {
			same := logic.Equal(t.read(l.Var, keys...), t.before().read(l.Var, keys...))
			all = logic.And(all, logic.Forall(spec.Keys, logic.Implies(set.covers(l.Var, keys), same)))
		}
	}
	return all
}
