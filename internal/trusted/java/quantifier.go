package java

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/java/parse"
	"github.com/clprove/clprove/internal/trusted/values"
	"github.com/clprove/clprove/logic"
)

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
		v := t.aggregate(e, bound)
		if t.wraps && e.Text != `\num_of` {
			return t.fit(v.term, promote(t.expr(body).typ, intType), e.Span)
		}
		return v
	case `\bsum`, `\seq_def`:
		if len(e.Args) != 3 || len(bound) != 1 || !t.typ(e.Vars[0].Type).numeric() {
			refuse(e.Span, "`%s` takes one number, its two bounds and a term", e.Text)
		}
		from, to := t.as(e.Args[0], bigintType).term, t.as(e.Args[1], bigintType).term
		if e.Text == `\bsum` {
			return value{term: values.Sum(values.Bind(bound[0], logic.Int, t.as(body, bigintType).term), from, to), typ: bigintType}
		}
		entries := values.Bind(bound[0], logic.Int, t.as(body, entryType).term)
		return value{typ: seqType, term: values.Slice(entries, from, to)}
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
	for i, x := range bound {
		if of := t.typ(e.Vars[i].Type); of.min != nil && of.Bits < intType.Bits { // its bounds are likely ints
			tests = append(tests, t.typed(logic.Ref(x), of, nil))
		}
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
