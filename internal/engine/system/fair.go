package system

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/concrete"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/logic"
)

// A fairDisjunct is one that [symbolic.Fairly] has added to a least fixpoint.
type fairDisjunct struct {
	formula   *logic.Expr
	strong    bool
	instances []*logic.Symbol
	enabled   *logic.Expr // with the instances free
}

// A helpful event must be taken in the end if a run stays in some cells, and that lowers the measure.
type helpful struct {
	fairDisjunct
	args  formulas    // nil if it serves with any for which it is enabled
	where *logic.Expr // the cells
	inner *ranking    // if strong: how it comes to be enabled there
}

// fairDisjuncts returns those of a least fixpoint, unfolded.
func fairDisjuncts(system *spec.System, mu *logic.Expr) (all []fairDisjunct) {
	if len(system.Fair) == 0 {
		return nil
	}
	events := slices.Concat(system.Fair, slices.DeleteFunc(slices.Clone(system.Fair), func(f spec.Fairness) bool { return !f.Strong }))
	folded, rest := logic.Not(mu).Arg(0), logic.Unfold(logic.Not(mu))
	for i := 0; i < len(events) && folded.Op() == logic.OpAnd && rest.Op() == logic.OpAnd; i++ {
		d := fairDisjunct{formula: logic.Not(rest.Arg(0)), strong: i >= len(system.Fair)}
		d.instances, d.enabled, _ = symbolic.FairStep(system, events[i].Event)
		e := folded.Arg(0)
		for _, instance := range d.instances {
			if e.Op() != logic.OpForall || e.Head().Sort != instance.Sort {
				return all
			}
			e = e.Arg(0)
		}
		if e.Negated(logic.OpNu) == nil || e.Closed() {
			return all
		}
		all, folded, rest = append(all, d), folded.Arg(1), rest.Arg(1)
	}
	return all
}

// at returns the greatest fixpoint of the disjunct, and when the event is enabled, for some instances.
func (d fairDisjunct) at(args formulas) (nu, enabled *logic.Expr) {
	none := logic.Not(d.formula)
	for _, arg := range args {
		none = symbolic.Core(logic.Open(none, arg))
	}
	return logic.Not(none), symbolic.Core(logic.Put(d.enabled, d.instances, args))
}

// disabled says that the event is enabled for no instances.
func (d fairDisjunct) disabled() *logic.Expr {
	none := logic.Not(d.enabled)
	for _, instance := range slices.Backward(d.instances) {
		none = logic.Bind(logic.OpForall, instance, none)
	}
	return none
}

// helped ranks, as one layer, the largest group of the cells in which some fair event is helpful.
func (g *guess) helped(cells []*cell, a aim, strong bool) (layer []place) {
	for _, d := range fairDisjuncts(g.System, g.mu) {
		if d.strong != strong {
			continue
		}
		params := make([]logic.Param, len(d.instances))
		for i, instance := range d.instances {
			params[i].Sort = instance.Sort
		}
		choices := concrete.Tuples(params, func(sort *logic.Sort) formulas { return instancesIn(g.mu, sort) })
		if !strong && len(params) > 0 {
			choices = append(choices, nil)
		}
		for _, args := range choices {
			h := &helpful{fairDisjunct: d, args: args}
			for _, c := range g.group(h, cells, a) {
				layer = append(layer, place{cell: c, helpful: h})
			}
			if layer != nil {
				return layer
			}
		}
	}
	return nil
}

// group returns the cells in which the event is helpful, and notes them in it.
func (g *guess) group(h *helpful, cells []*cell, a aim) []*cell {
	args, ahead := h.args, g.supposing(g.mu, logic.Or(g.r.leaving, logic.And(g.r.local, a.lower)))
	keep := func(unless func(*cell) *logic.Expr) {
		cells = slices.DeleteFunc(slices.Clone(cells), func(c *cell) bool { return !g.impossible(c.given, c.read(unless(c))) })
	}
	for _, instance := range h.instances[len(args):] {
		args = append(args, logic.Ref(&logic.Symbol{Name: instance.Name, Kind: logic.Witness, Sort: instance.Sort}))
	}
	nu, enabled := h.at(args)
	switch {
	case h.strong:
		enabled = logic.True
	case h.args == nil:
		keep(func(*cell) *logic.Expr { return h.disabled() })
	default:
		keep(func(*cell) *logic.Expr { return logic.Not(enabled) })
	}
	for before := 0; len(cells) != before && len(cells) > 0; {
		before, h.where = len(cells), among(cells)
		body := symbolic.Core(logic.Open(nu, logic.And(enabled, g.r.local, a.level, h.where)))
		var inner *logic.Expr
		if h.strong {
			inner, body = body.Arg(0), body.Arg(1)
		}
		keep(func(*cell) *logic.Expr { return logic.And(a.pinned, enabled, logic.Not(ahead.needs(body))) })
		if h.strong && len(cells) == before {
			h.inner = g.supposing(g.mu, logic.Or(g.r.leaving, logic.Not(h.where))).rank(inner)
			keep(func(*cell) *logic.Expr { return logic.Not(logic.Or(h.inner.leaving, h.inner.region)) })
		}
	}
	return cells
}

// helpfulFor returns the events of a ranking that serve for a disjunct, and where any does.
func (r *ranking) helpfulFor(disjunct *logic.Expr) (events []*helpful, where *logic.Expr) {
	where = logic.Never
	for _, p := range r.won {
		if h := p.helpful; h != nil && h.formula == disjunct && !slices.Contains(events, h) {
			events, where = append(events, h), logic.Or(where, h.where)
		}
	}
	return events, where
}

// fairly proves a disjunct of fairness in the descent that is under way.
func (p *prover) fairly(left formulas, disjunct *logic.Expr) int {
	events, where := p.descent.helpfulFor(disjunct)
	var steps []int
	for _, h := range events {
		given := with(left, h.where)
		if h.args != nil || len(h.instances) == 0 {
			steps = append(steps, p.awaits(given, h, h.args))
			continue
		}
		denied := with(given, logic.Not(disjunct))
		var name func(none *logic.Expr, args formulas) int
		name = func(none *logic.Expr, args formulas) int {
			if len(args) == len(h.instances) {
				return p.cut(denied, none, p.awaits(with(given, logic.Not(none)), h, args))
			}
			return p.generalize(denied, none, func(instance, w *logic.Expr) int { return name(instance, with(args, w)) })
		}
		steps = append(steps, p.cut(given, disjunct, name(h.disabled(), nil), p.prove(given, logic.Not(h.disabled()))))
	}
	return p.cut(left, disjunct, slices.Concat(steps, p.whole(logic.Not(where)), []int{p.prove(left, where)})...)
}

// awaits proves the disjunct for some instances: the measure does not rise until the event is taken.
func (p *prover) awaits(left formulas, h *helpful, args formulas) int {
	var steps []int
	none := logic.Not(h.formula)
	for _, arg := range args {
		var step int
		none, step = p.specialize(none, arg)
		steps = append(steps, step)
	}
	nu, enabled := h.at(args)
	local := logic.And(p.descent.held, h.where)
	if h.strong {
		inner, r, ahead := symbolic.Core(logic.Open(nu, logic.True)).Arg(0), *h.inner, p.lookahead
		p.lookahead.known = map[*logic.Expr]*logic.Expr{}
		r.leaving, r.region, r.lost = p.needs(r.exit), logic.And(r.region, local), false
		p.ranker.known[inner] = &r
		defer func() { p.lookahead = ahead }()
	} else {
		local = logic.And(enabled, local)
	}
	return p.cut(left, h.formula, append(steps, p.coinduct(left, nu, local, p.prove))...)
}
