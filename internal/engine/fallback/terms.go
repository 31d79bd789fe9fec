package fallback

import (
	"cmp"
	"slices"

	"github.com/go-air/gini/z"

	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/logic"
)

// A table says under which literal a term has each of its values. At most one
// of them is true, and none where the term is undefined. A number may have several rows.
type table []row

type row struct {
	value *logic.Expr
	when  z.Lit
}

// is returns the literal that says that a condition has this truth.
func (t table) is(e *encoder, holds bool) z.Lit {
	for _, row := range t {
		if (row.value == logic.True) == holds {
			return row.when
		}
	}
	return e.F
}

func condition(holds, fails z.Lit) table { return table{{logic.False, fails}, {logic.True, holds}} }

// A builder gathers the rows of a table.
type builder struct {
	table
	places map[*logic.Expr]int
}

func (b *builder) add(e *encoder, value *logic.Expr, when z.Lit) {
	if e.choices[when] != 0 && value.Op() == logic.OpNumber {
		b.table = append(b.table, row{value, when}) // kept apart, so that x * x * x stays as small as x
	} else if i, known := b.places[value]; known {
		b.table[i].when = e.Or(b.table[i].when, when)
	} else if when != e.F {
		if b.places == nil {
			b.places = map[*logic.Expr]int{}
		}
		b.places[value] = len(b.table)
		b.table = append(b.table, row{value, when})
	}
}

// A cell is a variable applied to values, or a mark or ok, in a state. A constant's state is everywhere.
type cell struct {
	target *logic.Expr
	state  int
}

const everywhere = -1

// choose returns a table whose value the SAT solver is free to pick.
func (e *encoder) choose(sort *logic.Sort) (t table) {
	values, none := e.poolOf(sort), e.T
	for i, v := range values {
		picked := e.T
		if i < len(values)-1 {
			// Solvers try false first, and the plainest value is the first.
			picked = e.input().Not()
			e.sane = e.And(e.sane, e.Or(none, picked))
		}
		t, none = append(t, row{v, e.And(none, picked)}), e.And(none, picked.Not())
		if len(values) > 1 {
			e.choices[t[i].when] = t[0].when
		}
	}
	return t
}

func (e *encoder) cell(c cell) table {
	if e.cells[c] == nil {
		e.cells[c] = e.choose(cmp.Or(logic.As(c.target, nil), c.target.Sort()))
		e.order = append(e.order, c)
		if c.target.Op() == logic.OpMarkO {
			forbidden := e.cell(cell{logic.New(logic.OpMarkF, c.target.Arg(0)), c.state})
			e.sane = e.And(e.sane, e.Or(e.cells[c].is(e, false), forbidden.is(e, false)))
		}
	}
	return e.cells[c]
}

func (e *encoder) term(r reading) table {
	r.negated = false
	if r.expr.Sort() == logic.Bool {
		return condition(e.formula(r), e.formula(reading{r.expr, r.scope, r.point, true}))
	}
	return e.atom(r)
}

// atom returns the table of a term, or of a formula that has no connective at its top.
func (e *encoder) atom(r reading) table {
	r.negated = false
	r = e.plain(r)
	t, known := e.terms[r]
	if !known && !e.stopped() {
		t = e.encodeAtom(r)
		e.terms[r] = t
	}
	return t
}

func (e *encoder) encodeAtom(r reading) table {
	var b builder
	switch x := r.expr; {
	case model.IsValue(x):
		return table{{x, e.T}}
	case x.Op() == logic.OpBound:
		return table{{r.scope.at(x.Head().Index).value, e.T}}
	case x.Op() == logic.OpOk || x.Op() == logic.OpMarkO || x.Op() == logic.OpMarkF:
		return e.cell(cell{x, r.point.state})
	case x.Op() == logic.OpRef || x.Op() == logic.OpOld:
		e.apply(r, nil, e.T, &b)
	case x.Op() == logic.OpContains || x.Op() == logic.OpExactly:
		return e.done(r)
	case x.Op() == logic.OpEqual:
		left, right := e.term(r.operand(0)), e.term(r.operand(1))
		same := e.equal(left, right)
		return condition(same, e.Ands(e.defined(left), e.defined(right), same.Not()))
	case x.Op() == logic.OpIte:
		for i, holds := range []bool{true, false} {
			when := e.term(r.operand(0)).is(e, holds)
			for _, row := range e.term(r.operand(i + 1)) {
				b.add(e, row.value, e.And(when, row.when))
			}
		}
	case x.Op() == logic.OpNegate || x.Op() == logic.OpFloor:
		return e.combine(x.Op(), e.term(r.operand(0)), table{{logic.Integer(0), e.T}})
	default:
		return e.combine(x.Op(), e.term(r.operand(0)), e.term(r.operand(1)))
	}
	return b.table
}

// apply adds the values of a symbol, for all the values of the arguments that follow those given.
func (e *encoder) apply(r reading, args []*logic.Expr, when z.Lit, b *builder) {
	if len(args) < len(r.expr.Args()) {
		for _, row := range e.term(r.operand(len(args))) {
			if !e.stopped() {
				e.apply(r, append(slices.Clip(args), row.value), e.And(when, row.when), b)
			}
		}
		return
	}
	c := cell{logic.Ref(r.expr.Symbol(), args...), r.point.state}
	if r.expr.Symbol().Calendar != nil {
		if value, err := new(model.Reader).Value(e.ctx, c.target); err == nil {
			b.add(e, value, when)
		}
		return
	}
	if r.expr.Symbol().Kind != logic.Variable {
		c.state = everywhere
	} else if r.expr.Op() == logic.OpOld {
		c.state = r.point.before
	}
	for _, row := range e.cell(c) {
		b.add(e, row.value, e.And(when, row.when))
	}
}

// arithmeticCost is what one operation on numbers counts as, in gates.
const arithmeticCost = 4

func (e *encoder) combine(op logic.Op, left, right table) table {
	var b builder
	e.work += arithmeticCost * len(left) * len(right)
	if e.stopped() {
		return nil
	}
	for _, x := range left {
		for _, y := range right {
			if choice := e.choices[x.when]; choice != 0 && choice == e.choices[y.when] && x.when != y.when {
				continue
			}
			if value, err := model.Compute(op, x.value, y.value); err == nil {
				b.add(e, value, e.And(x.when, y.when))
			}
		}
		if e.stopped() {
			return nil
		}
	}
	return b.table
}

func (e *encoder) equal(left, right table) z.Lit {
	whens := map[*logic.Expr]z.Lit{}
	for _, y := range right {
		whens[y.value] = e.Or(y.when, cmp.Or(whens[y.value], e.F))
	}
	same := e.F
	for _, x := range left {
		if when, shared := whens[x.value]; shared {
			same = e.Or(same, e.And(x.when, when))
		}
	}
	e.work += len(left) + len(right)
	return same
}

func (e *encoder) defined(t table) z.Lit {
	some := e.F
	for _, row := range t {
		some = e.Or(some, row.when)
	}
	return some
}
