package fallback

import (
	"context"
	"slices"

	circuit "github.com/go-air/gini/logic"
	"github.com/go-air/gini/z"

	"github.com/clprove/clprove/logic"
)

// An encoder builds the circuit that is true of the countermodels of one size.
type encoder struct {
	*circuit.C
	*problem
	ctx  context.Context
	size size
	work int

	inputs  []z.Lit
	choices map[z.Lit]z.Lit // for each row that [encoder.choose] made, the first of its table
	sane    z.Lit           // the inputs describe a structure
	leads   [][]z.Lit
	steps   []step // into each state
	cells   map[cell]table
	order   []cell // in which the cells were made
	pools   map[*logic.Sort][]*logic.Expr
	sorts   []*logic.Sort // those that have a pool

	formulas map[reading]z.Lit
	terms    map[reading]table
	solved   map[reading][]z.Lit // fixpoints, by point
}

// A point is a state and the one before it. State size.states is the one before
// the start, and stands for every other where no formula reads the past.
type point struct{ before, state int }

// A scope gives bound variables their meanings, innermost first.
type scope struct {
	outer    *scope
	value    *logic.Expr // of a quantifier's variable
	estimate []z.Lit     // of a fixpoint's variable, by point
}

func (s *scope) at(index int) *scope {
	for range index {
		s = s.outer
	}
	return s
}

// A reading is an expression at a point. A formula and its negation are encoded
// apart, since both are false where a divisor is zero.
type reading struct {
	expr    *logic.Expr
	scope   *scope
	point   point
	negated bool
}

func (r reading) operand(i int) reading { return reading{r.expr.Arg(i), r.scope, r.point, r.negated} }

// plain drops from a reading what its value does not depend on.
func (e *encoder) plain(r reading) reading {
	if r.expr.Closed() {
		r.scope = nil
	}
	if r.expr.Rigid() {
		r.point = point{}
	} else if r.expr.Op() == logic.OpNext || !r.expr.Has(logic.Modal|logic.ReadsPast|logic.ReadsStep) {
		r.point.before = e.size.states
	}
	return r
}

func encode(ctx context.Context, p *problem, s size) (e *encoder, query z.Lit) {
	e = &encoder{
		C: circuit.NewC(), problem: p, ctx: ctx, size: s,
		choices: map[z.Lit]z.Lit{}, cells: map[cell]table{}, pools: map[*logic.Sort][]*logic.Expr{},
		formulas: map[reading]z.Lit{}, terms: map[reading]table{}, solved: map[reading][]z.Lit{},
	}
	e.sane = e.T
	for range s.states {
		leads := slices.Repeat([]z.Lit{e.F}, s.states)
		for i := range leads {
			if p.modal {
				leads[i] = e.input()
			}
		}
		e.leads, e.steps = append(e.leads, leads), append(e.steps, e.newStep())
	}
	start := point{before: s.states}
	query = e.formula(reading{p.goal, nil, start, true})
	for _, law := range p.laws {
		query = e.And(query, e.formula(reading{expr: law, point: start}))
		for from, leads := range e.leads {
			for to, led := range leads {
				query = e.And(query, e.Implies(led, e.formula(reading{expr: law, point: e.after(from, to)})))
			}
		}
	}
	return e, e.And(query, e.sane)
}

func (e *encoder) stopped() bool { return e.work+e.Len() > maxWork || e.ctx.Err() != nil }

func (e *encoder) input() z.Lit {
	e.inputs = append(e.inputs, e.Lit())
	return e.inputs[len(e.inputs)-1]
}

func (e *encoder) after(from, to int) point {
	if !e.readsPast {
		from = e.size.states
	}
	return point{from, to}
}

// points lists the points at which a fixpoint has a value, in the order of [encoder.number].
func (e *encoder) points() (all []point) {
	for before := e.size.states; before >= 0 && (e.readsPast || all == nil); before-- {
		for state := range e.size.states {
			all = append(all, point{before, state})
		}
	}
	return all
}

func (e *encoder) number(p point) int { return (e.size.states-p.before)*e.size.states + p.state }

// both is And, or Or for a negated formula.
func (e *encoder) both(negated bool, a, b z.Lit) z.Lit {
	if negated {
		return e.Or(a, b)
	}
	return e.And(a, b)
}

func (e *encoder) constant(holds bool) z.Lit {
	if holds {
		return e.T
	}
	return e.F
}

// formula returns the literal that says that a reading is certainly true.
func (e *encoder) formula(r reading) z.Lit {
	r = e.plain(r)
	literal, known := e.formulas[r]
	if !known {
		e.work++
		if e.stopped() {
			return e.F
		}
		literal = e.encodeFormula(r)
		e.formulas[r] = literal
	}
	return literal
}

func (e *encoder) encodeFormula(r reading) z.Lit {
	all := e.constant(!r.negated)
	switch r.expr.Op() {
	case logic.OpTrue:
		return all
	case logic.OpNot:
		return e.formula(reading{r.expr.Arg(0), r.scope, r.point, !r.negated})
	case logic.OpAnd:
		return e.both(r.negated, e.formula(r.operand(0)), e.formula(r.operand(1)))
	case logic.OpNext:
		for to, led := range e.leads[r.point.state] {
			there := e.formula(reading{r.expr.Arg(0), r.scope, e.after(r.point.state, to), r.negated})
			all = e.both(r.negated, all, e.Choice(led, there, e.constant(!r.negated)))
		}
		return all
	case logic.OpRecur:
		return r.scope.at(r.expr.Head().Index).estimate[e.number(r.point)]
	case logic.OpNu:
		return e.fixpoint(reading{expr: r.expr, scope: r.scope, negated: r.negated})[e.number(r.point)]
	case logic.OpForall:
		for _, v := range e.instances(r) {
			all = e.both(r.negated, all, e.formula(reading{r.expr.Arg(0), &scope{outer: r.scope, value: v}, r.point, r.negated}))
		}
		return all
	}
	return e.atom(r).is(e, !r.negated)
}

// fixpoint unfolds a fixpoint once for each point, which is as often as it can change.
func (e *encoder) fixpoint(r reading) []z.Lit {
	if e.solved[r] != nil {
		return e.solved[r]
	}
	points := e.points()
	estimate := slices.Repeat([]z.Lit{e.constant(!r.negated)}, len(points))
	for range points {
		inner, better := &scope{outer: r.scope, estimate: estimate}, make([]z.Lit, len(points))
		for i, p := range points {
			better[i] = e.formula(reading{r.expr.Arg(0), inner, p, r.negated})
		}
		if slices.Equal(better, estimate) {
			break
		}
		estimate = better
	}
	e.solved[r] = estimate
	return estimate
}

// instances returns the values to try for a quantifier: its sort's pool, and
// those of a term that its variable is equated with at the top of its body.
func (e *encoder) instances(r reading) []*logic.Expr {
	sort, body := r.expr.Head().Sort, r.expr.Arg(0)
	values := e.poolOf(sort)
	if !sort.Numeric() || body.Op() != logic.OpNot {
		return values
	}
	for _, guard := range logic.Operands(logic.OpAnd, body.Arg(0)) {
		if i := slices.Index(guard.Args(), logic.Bound(0, sort)); guard.Op() == logic.OpEqual && i >= 0 {
			for _, row := range e.term(reading{guard.Arg(1 - i), &scope{outer: r.scope, value: values[0]}, r.point, false}) {
				if sort.Accepts(row.value.Sort()) && !slices.Contains(values, row.value) {
					values = append(slices.Clip(values), row.value)
				}
			}
		}
	}
	return values
}

func (e *encoder) poolOf(sort *logic.Sort) []*logic.Expr {
	if e.pools[sort] == nil {
		e.pools[sort] = e.pool(sort, e.size)
		e.sorts = append(e.sorts, sort)
	}
	return e.pools[sort]
}
