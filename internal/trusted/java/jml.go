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
	`\not_modified`: 0, `\max`: 2, `\min`: 2,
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
			if arg.Kind == parse.Slice || arg.Text == "*" {
				return t.unchanged(t.before().locations(arg), t.heap.Vars)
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
		return truth(t.nonNull(object(args[0])))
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
		return t.sequenceOf(array, t.lengthOf(array.term))
	}
	return result
}

// nonNull says what JML does of a declaration that is not `nullable`: neither it nor, for an array, any element is null.
func (t *translator) nonNull(v value) *logic.Expr {
	if !v.typ.reference() {
		return logic.True
	}
	if v.typ.element == nil {
		return notNull(v.term)
	}
	return logic.And(notNull(v.term), forall("i", func(i *logic.Expr) *logic.Expr {
		return logic.Implies(between(zero, i, t.lengthOf(v.term)), t.nonNull(value{term: t.read(v.typ.Elements, v.term, i), typ: v.typ.element}))
	}))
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

// quantifier binds its variables in t. They range over the values of their types, and over the objects that have been made.
func (t *translator) quantifier(e *parse.Expr) value {
	var bound []*logic.Symbol
	guard, body := logic.True, e.Args[len(e.Args)-1]
	for _, v := range e.Vars {
		of := t.typ(v.Type)
		if (v.Value != nil) != (e.Text == `\let`) || of == voidType {
			refuse(v.Name.Span, "`%s` cannot bind a variable in this way", e.Text)
		} else if v.Value != nil {
			t.bind(v.Name.Text, t.as(v.Value, of))
			continue
		}
		x := unknown(v.Name.Text, of.sort)
		t.bind(v.Name.Text, valueOf(logic.Ref(x), of))
		bound, guard = append(bound, x), logic.And(guard, t.typed(logic.Ref(x), of, t.read(t.heap.Allocated)))
		if of.reference() && !v.Modifiers.Has(parse.Nullable) {
			guard = logic.And(guard, notNull(logic.Ref(x)))
		}
	}
	if len(e.Args) == 2 {
		guard = logic.And(t.formula(e.Args[0]), guard)
	}
	switch e.Text {
	case `\let`:
		return t.expr(body)
	case `\forall`:
		return truth(logic.Forall(bound, logic.Implies(guard, t.formula(body))))
	case `\exists`:
		return truth(logic.Exists(bound, logic.And(guard, t.formula(body))))
	case `\infinite_union`:
		set := t.locations(body).when(guard)
		return value{typ: locsetType, set: locations{{test: func(object, key *logic.Expr) *logic.Expr { return logic.Exists(bound, set.contains(object, key)) }}}}
	case `\sum`, `\product`, `\num_of`, `\max`, `\min`:
		return t.aggregate(e, bound)
	case `\bsum`, `\seq_def`:
		if len(e.Args) != 3 || len(bound) != 1 || !t.typ(e.Vars[0].Type).numeric() {
			refuse(e.Span, "`%s` takes one number, its two bounds and a term", e.Text)
		}
		from, to := t.as(e.Args[0], bigintType).term, t.as(e.Args[1], bigintType).term
		if e.Text == `\bsum` {
			return value{term: values.Sum(values.Bind(bound[0], logic.Int, t.as(body, bigintType).term), from, to), typ: bigintType}
		}
		entries := values.Bind(bound[0], logic.Int, t.as(body, entryType).term)
		return value{typ: seqType, term: values.Tabulate(logic.Int, minus(to, from), func(k *logic.Expr) *logic.Expr { return values.Select(entries, plus(from, k)) })}
	}
	panic(bailout.Of(unsupported(e.Span, "JML's `"+e.Text+"`")))
}

// aggregate takes the bounds of each variable from the comparisons in its range. The rest of that range selects the terms.
func (t *translator) aggregate(e *parse.Expr, bound []*logic.Symbol) value {
	var tests []*logic.Expr
	var term *logic.Expr
	body, ranges := e.Args[len(e.Args)-1], e.Args[0].Conjuncts()
	if e.Text != `\num_of` {
		term, ranges = t.as(body, bigintType).term, ranges[:len(ranges)*(len(e.Args)-1)]
	} else if term = one; len(e.Args) == 2 {
		ranges = append(ranges, body)
	}
	for _, part := range ranges {
		tests = append(tests, t.formula(part))
	}
	limits := make([][2]*logic.Expr, len(bound))
	for i, x := range bound {
		for side := range limits[i] {
			if limits[i][side], tests = limit(tests, bound[i:], side == 1); limits[i][side] == nil || x.Sort != logic.Int {
				bailout.With(unsupported(e.Span, "`"+e.Text+"` without a lower and an upper bound for `"+x.Name+"`"))
			}
		}
	}
	fold, neutral := values.Sum, zero
	switch e.Text {
	case `\product`:
		fold, neutral = values.Product, one
	case `\max`, `\min`:
		if fold = values.Max; e.Text == `\min` {
			fold = values.Min
		}
		if len(tests) > 0 || len(bound) > 1 {
			bailout.With(unsupported(e.Span, "`"+e.Text+"` over anything but one whole range"))
		}
	}
	term = logic.Ite(logic.And(tests...), term, neutral)
	for i, x := range slices.Backward(bound) {
		term = fold(values.Bind(x, logic.Int, term), limits[i][0], limits[i][1])
	}
	return value{term: term, typ: bigintType}
}

// limit finds the least value that the tests allow the first of some variables, or the one after the greatest,
// and returns the tests that are still needed. It may reason through another variable, as in i < j && j < n.
func limit(tests []*logic.Expr, bound []*logic.Symbol, upper bool) (*logic.Expr, []*logic.Expr) {
	for _, direct := range []bool{true, false} {
		for i, test := range tests {
			comparison, strict := test.Negated(logic.OpLess), false
			if comparison == nil {
				comparison, strict = test, true
			}
			if comparison.Op() != logic.OpLess {
				continue
			}
			own, other := comparison.Arg(0), comparison.Arg(1)
			if strict != upper {
				own, other = other, own
			}
			j := slices.IndexFunc(bound, func(x *logic.Symbol) bool { return other == logic.Ref(x) })
			switch rest := slices.Delete(slices.Clone(tests), i, i+1); {
			case own != logic.Ref(bound[0]):
			case direct && !other.Mentions(bound...) && strict == upper:
				return other, rest
			case direct && !other.Mentions(bound...):
				return plus(other, one), rest
			case !direct && j > 0:
				if through, _ := limit(rest, append([]*logic.Symbol{bound[j]}, bound...), upper); through != nil {
					return through, tests
				}
			}
		}
	}
	return nil, tests
}
