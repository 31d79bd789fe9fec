package system

import (
	"slices"
	"strconv"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// A descent is a proof of a least fixpoint that is under way. Each term of the
// measure gets a bound, and an induction on that bound inside those of the terms before it.
type descent struct {
	*ranking
	mu         *logic.Expr
	bounds     formulas
	hypotheses formulas // for each bound w: 0 <= w and w - 1 < w => always (… and term <= w - 1 => mu)

	held   *logic.Expr // the measure is within its bounds, in the region
	fallen *logic.Expr // the measure is below its bounds, within the region
	recur  int         // runs, fallen ⊢ mu
}

// reach proves a least fixpoint: by its way out, or else by its measure or by the hypotheses about that.
func (p *prover) reach(left formulas, mu *logic.Expr) int {
	if p.runs == nil { // the goal has come to the denial of the runs themselves
		bailout.Errorf("the claim is false of every state")
	}
	r, needed, nu := p.ranking(mu), p.needs(mu), logic.Not(mu)
	steps := slices.Clone(p.unfolded())
	if r.exit != logic.Never {
		outer := p.descent
		p.descent = nil
		steps = slices.Concat(steps, p.open(nu), p.whole(logic.Not(r.exit)), []int{p.prove(formulas{p.runs, p.invariant, r.leaving}, r.exit)})
		p.descent = outer
	}
	if d := p.descents[mu]; d != nil {
		steps = append(steps, d.recur)
	} else if r.region != logic.Never && r.leaving != logic.True {
		steps = append(steps, p.descend(descent{ranking: r, mu: mu}, r.region))
	}
	if neither := logic.Not(needed); neither.Op() == logic.OpAnd {
		steps = append(steps, p.both(neither))
	}
	return p.cut(left, mu, append(steps, p.prove(left, needed))...)
}

// open derives each conjunct of the unfolding of a greatest fixpoint from it.
func (p *prover) open(nu *logic.Expr) []int {
	body := logic.Unfold(nu)
	return append([]int{p.By(sequent.UnfoldLeft, formulas{nu}, formulas{body})}, p.parts(body)...)
}

// specialize returns the instance of a quantified formula, and the step that derives it.
func (p *prover) specialize(all, term *logic.Expr) (*logic.Expr, int) {
	instance := symbolic.Core(logic.Open(all, term))
	step := p.By(sequent.ForallLeft, formulas{all}, formulas{instance})
	p.Proof[step].Args = formulas{all, term}
	return instance, step
}

// detach derives B from always (A => B) and A, which it returns.
func (p *prover) detach(always *logic.Expr) (a *logic.Expr, steps []int) {
	unless := logic.Not(logic.Unfold(always).Arg(0))
	return unless.Arg(0), append(p.open(always), p.both(unless))
}

// descend proves runs, invariant, held ⊢ mu, where held is the region and the bounds so far.
func (p *prover) descend(d descent, held *logic.Expr) int {
	left, outside := formulas{p.runs, p.invariant, held}, formulas{p.runs, p.invariant}
	if len(d.bounds) == len(d.terms) {
		d.held = held
		return p.round(left, &d)
	}
	term, w := d.terms[len(d.bounds)], newBound(len(d.bounds))
	within := logic.And(held, symbolic.AtMost(term, w))
	claim := logic.Always(logic.Implies(within, d.mu))
	all := logic.Bind(logic.OpForall, w.Symbol(), claim)
	below := sequent.Below(all, w)
	hypothesis, given := p.specialize(below, logic.New(logic.OpSub, w, logic.Integer(1)))
	d.bounds, d.hypotheses = with(d.bounds, w), with(d.hypotheses, hypothesis)

	premise := p.assuming(hypothesis, func() int {
		return p.coinduct(formulas{p.runs, p.invariant}, claim, logic.True, func(left formulas, body *logic.Expr) int {
			return p.cut(left, body, slices.Concat(
				[]int{p.prove(left, body.Arg(1)), p.both(body)}, p.parts(logic.Not(body.Arg(0))), []int{p.descend(d, within)})...)
		})
	})
	premise = p.cut(with(outside, below), claim, given, p.both(logic.And(p.runs, hypothesis)), premise)
	induction := p.By(sequent.Descent, outside, formulas{all}, premise)
	p.Proof[induction].Args = formulas{all, w}

	// The term has some value here, and that is a bound.
	valueless, denied := logic.Bind(logic.OpForall, w.Symbol(), logic.Not(logic.Equal(w, term))), formulas{all, held, logic.Not(d.mu)}
	return p.cut(left, d.mu, induction, p.By(sequent.FirstOrder, formulas{valueless}, nil), p.generalize(denied, valueless, func(differs, value *logic.Expr) int {
		always, instance := p.specialize(all, value)
		bounded, steps := p.detach(always)
		return p.cut(denied, differs, slices.Concat([]int{instance}, steps, []int{p.By(sequent.FirstOrder, formulas{held}, formulas{differs, bounded})})...)
	}))
}

// assuming writes a proof in which the premise about all runs also holds a hypothesis: a rigid condition implies an `always`.
func (p *prover) assuming(hypothesis *logic.Expr, prove func() int) int {
	if p.invariant != logic.True {
		p.keeps() // which must not rest on the hypothesis
	}
	runs, opened, unless := p.runs, p.unfolded(), logic.Not(hypothesis)
	idle, always, lapses := logic.Not(unless.Arg(0)), logic.Not(unless.Arg(1)), logic.Not(logic.Next(hypothesis))
	gives := func(part *logic.Expr) int {
		return p.By(sequent.Modal, formulas{logic.Next(part), lapses}, nil, p.By(sequent.AndLeft, formulas{part}, formulas{hypothesis}))
	}
	lasts := p.cut(formulas{hypothesis}, logic.Next(hypothesis), slices.Concat(
		[]int{gives(idle), p.By(sequent.Carry, formulas{idle}, formulas{logic.Next(idle)}), gives(always), p.both(unless)}, p.open(always))...)

	p.runs = logic.And(runs, hypothesis)
	p.settled[p.runs] = true
	p.opened = slices.Concat(p.parts(p.runs), opened, []int{
		lasts, p.By(sequent.Modal, formulas{logic.Next(runs), logic.Next(hypothesis)}, formulas{logic.Next(p.runs)}, p.both(p.runs)),
	})
	defer func() { p.runs, p.opened = runs, opened }()
	return prove()
}

// round proves the unfolding of the fixpoint, which may come back to it wherever the measure has fallen.
func (p *prover) round(left formulas, d *descent) int {
	d.fallen = logic.And(d.region, falls(d.terms, d.bounds))
	var steps []int
	var cases formulas
	for _, hypothesis := range d.hypotheses {
		unless := logic.Not(hypothesis)
		bounded, detached := p.detach(logic.Not(unless.Arg(1)))
		applies := logic.And(unless.Arg(0), bounded)
		cases = append(cases, applies)
		steps = append(steps, p.cut(formulas{hypothesis, applies}, d.mu, slices.Concat(p.parts(applies), []int{p.both(unless)}, detached)...))
	}
	if d.fallen != logic.Never {
		steps = append(steps, p.By(sequent.FirstOrder, formulas{d.fallen}, cases))
	}
	d.recur = p.cut(formulas{p.runs, d.fallen}, d.mu, slices.Concat(p.unfolded(), steps)...)

	outer, ahead := p.descent, p.lookahead
	p.descent, p.descents[d.mu], p.lookahead = d, d, p.supposing(d.mu, logic.Or(d.leaving, d.fallen))
	for _, fair := range fairDisjuncts(p.System, d.mu) {
		_, p.supposed[fair.formula] = d.helpfulFor(fair.formula)
	}
	defer func() { p.descent, p.descents[d.mu], p.lookahead = outer, nil, ahead }()
	nu := logic.Not(d.mu)
	return p.cut(left, d.mu, p.By(sequent.UnfoldLeft, formulas{nu}, formulas{logic.Unfold(nu)}), p.prove(left, logic.Not(logic.Unfold(nu))))
}

// newBound returns a name for what the term at a position of a measure is at most.
func newBound(position int) *logic.Expr {
	name := "bound"
	if position > 0 {
		name += strconv.Itoa(position + 1)
	}
	return logic.Ref(&logic.Symbol{Name: name, Kind: logic.Witness, Sort: logic.Int})
}

// falls says that some term is below its bound, which is at least 0, and that none before it is above its own.
func falls(terms, bounds formulas) *logic.Expr {
	some := logic.Never
	for i, bound := range bounds {
		some = logic.Or(some, logic.And(atMost(terms, bounds[:i]), symbolic.AtMost(logic.Integer(0), bound), logic.New(logic.OpLess, terms[i], bound)))
	}
	return some
}

// atMost says that no term is above its bound, if it has one.
func atMost(terms, bounds formulas) *logic.Expr {
	all := logic.True
	for i, bound := range bounds {
		all = logic.And(all, symbolic.AtMost(terms[i], bound))
	}
	return all
}
