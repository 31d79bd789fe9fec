package reach

import (
	"context"
	"math"
	"slices"

	"github.com/clprove/clprove/internal/trusted/safety"
	"github.com/clprove/clprove/logic"
)

// Sift establishes those of some candidates that are invariants together. Z3 has the last
// word on the stated ones, and the error is [ErrWork] if it had too little.
func (e *System) Sift(ctx context.Context, stated, guesses []*logic.Expr) error {
	all, known := e.scopes[0], len(e.scopes[0].invariants.all)
	e.unsure, stated = false, logic.Operands(logic.OpAnd, logic.And(stated...))
	err := e.attempt(ctx, math.MaxInt, func() {
		e.sift(all, slices.Concat(stated, guesses), stated, e.confirms)
		for _, f := range slices.Backward(all.invariants.all[known:]) { // a guess that the others imply would only slow a proof
			if !slices.Contains(stated, f.formula) {
				s, needed := e.newSolver(&layer{index: &all.invariants}), true
				f.level = -1
				if e.briefly(firstShare/10, func() { needed = s.solve(s.lit(f.formula, 0).Not()) }); needed {
					f.level = forever
				}
				s.release()
			}
		}
	})
	if err == nil && e.unsure {
		return ErrWork
	}
	return err
}

// Invariants returns those that have been established, the earliest first.
func (e *Engine) Invariants() (all []*logic.Expr) {
	for _, f := range e.scopes[0].invariants.all {
		if e.scopes[0].established[f.formula] && f.level >= 0 {
			all = append(all, f.formula)
		}
	}
	return all
}

// Support returns the established invariants that some conditions need for every step to keep them. If it cannot tell, that is all.
func (e *Engine) Support(ctx context.Context, conditions []*logic.Expr) []*logic.Expr {
	needed := logic.Operands(logic.OpAnd, logic.And(conditions...))
	for i := 0; i < len(needed); i++ {
		s, open := e.anyStep(e.scopes[0], new(index)), true
		if _ = e.attempt(ctx, firstShare, func() { open = s.solve(s.lit(needed[i], 1).Not()) }); open {
			return e.Invariants()
		}
		for _, p := range s.blamed() {
			if !p.layer.ofSteps {
				needed = with(needed, p.formula)
			}
		}
		s.release()
	}
	return slices.DeleteFunc(e.Invariants(), func(i *logic.Expr) bool { return !slices.Contains(needed, i) })
}

// sift establishes the largest set of some candidates that hold at the start and that each
// step keeps together (Houdini). It reports whether there are any. Where it cannot tell of a stated one, it asks confirms.
func (e *Engine) sift(within *scope, candidates, stated []*logic.Expr, confirms func(*logic.Expr, *index) bool) (gained bool) {
	const mostWork = 3000 // for one candidate
	// holds also returns the facts on which that rests, with a nil fact for any.
	holds := func(s *solver, candidate *logic.Expr, frame int, before *index) (used []premise, ok bool) {
		defer s.release()
		isStated, broken := slices.Contains(stated, candidate), true
		answered := !(isStated && candidate.Has(logic.Quantifies)) && e.briefly(mostWork, func() { broken = s.solve(s.lit(candidate, frame).Not()) })
		if answered && !broken {
			return s.blamed(), true
		}
		sure := answered && !slices.ContainsFunc(s.nodes, func(n node) bool { return n.kind == quantifier })
		return []premise{{}}, isStated && !sure && confirms(candidate, before)
	}
	var assumed index
	for _, candidate := range logic.Operands(logic.OpAnd, safety.All(slices.DeleteFunc(slices.Clone(candidates), func(c *logic.Expr) bool { return c == logic.Never }))) {
		if candidate.Present() && candidate != logic.True && !within.knows(candidate) {
			if _, ok := holds(e.firstState(), candidate, 0, nil); ok {
				e.file(&assumed, &fact{formula: candidate, level: forever})
			}
		}
	}
	users := map[*fact][]*fact{}
	for queue := slices.Clone(assumed.all); len(queue) > 0; queue = queue[1:] {
		f := queue[0]
		if f.level < 0 {
			continue
		}
		used, ok := holds(e.anyStep(within, &assumed), f.formula, 1, &assumed)
		for i := 0; ok && i < len(used); i++ {
			users[used[i].fact] = with(users[used[i].fact], f)
		}
		if !ok {
			f.level, queue, users[nil] = -1, append(append(queue, users[f]...), users[nil]...), nil
		}
	}
	for _, f := range assumed.all {
		if f.level >= 0 {
			e.establish(within, f.formula)
			gained = true
		}
	}
	return gained
}

// prepare sifts the caller's candidates, once for each scope, and reports whether that has gained anything.
func (e *Engine) prepare(within *scope) (gained bool) {
	if within != nil && !within.sifted {
		gained = e.prepare(within.outer)
		gained, within.sifted = e.sift(within, e.candidates, nil, nil) || gained, true
	}
	return gained
}

// conjecture sifts guesses about some relations, together with the caller's. IC3 is poor
// at finding that one relation holds where another does, since a cube lists what holds.
func (q *search) conjecture(symbols []*logic.Symbol) bool {
	const mostPaired = 24
	known := len(q.guessed)
	for _, s := range symbols {
		if s.Kind == logic.Variable && s.Sort == logic.Bool {
			q.guessed = with(q.guessed, s)
		}
	}
	if len(q.guessed) == known {
		return false
	}
	var guesses []*logic.Expr
	relations := q.guessed
	going := logic.True // what a state must obey to have a successor
	for in := q.scope; in != nil; in = in.outer {
		for _, f := range in.step.all {
			if !f.formula.Has(logic.ReadsState|logic.ReadsStep) && !f.formula.Has(logic.Quantifies) {
				going = logic.And(going, logic.Present(f.formula))
			}
		}
	}
	for i, r := range relations {
		params := witnesses(r.Params)
		holds := logic.Ref(r, logic.Refs(params)...)
		if guesses = append(guesses, q.bounds(r)...); params == nil {
			guesses = append(guesses, holds)
		}
		for j, other := range relations[:min(len(relations), mostPaired)] {
			alike := slices.EqualFunc(r.Params, other.Params, func(a, b logic.Param) bool { return a.Sort == b.Sort })
			if alike && i != j && i < mostPaired && !going.Mentions(r, other) {
				guesses = append(guesses, logic.Implies(going, logic.Forall(params, logic.Implies(holds, logic.Ref(other, logic.Refs(params)...)))))
			}
		}
	}
	for _, candidate := range q.candidates {
		if candidate.MentionsFunc(func(s *logic.Symbol) bool { return slices.Contains(relations, s) && !going.Mentions(s) }) {
			guesses = append(guesses, candidate)
		}
	}
	return q.sift(q.scope, guesses, nil, nil)
}

// monotone sifts the guesses that the numbers of a cube never fall below their first values, or never rise above them.
func (q *search) monotone(c cube) bool {
	var guesses []*logic.Expr
	for _, x := range logic.Symbols(c...) {
		if x.Kind != logic.Variable || !x.Sort.Numeric() || q.bounded[x] {
			continue
		}
		q.bounded[x] = true
		for _, f := range q.Engine.start.byUse[key{symbol: x}] {
			if b := q.analysis.block(f.formula); b.body.Op() == logic.OpEqual && b.body.Arg(0).Symbol() == x {
				value, first := b.body.Arg(0), b.body.Arg(1)
				guesses = append(guesses, logic.Forall(b.variables, atMost(first, value)), logic.Forall(b.variables, atMost(value, first)))
			}
		}
	}
	return guesses != nil && q.sift(q.scope, guesses, nil, nil)
}

// bounds guesses at what the arguments of a relation obey: what a constraint on the step
// asks of them, and that one which begins as the time, say, stays behind it.
func (q *search) bounds(relation *logic.Symbol) (guesses []*logic.Expr) {
	if q.bounded[relation] {
		return nil
	}
	q.bounded[relation] = true
	guess := func(variables []*logic.Symbol, holds, condition *logic.Expr) {
		if !condition.MentionsFunc(func(s *logic.Symbol) bool { return q.variables[s] && !slices.Contains(variables, s) }) {
			guesses = append(guesses, logic.Forall(variables, logic.Implies(holds, condition)))
		}
	}
	for _, f := range q.scopes[0].step.byTruth[key{relation, true}] {
		b := q.analysis.block(f.formula)
		parts := slices.Collect(logic.Subexprs(b.body))
		i := slices.IndexFunc(parts, func(e *logic.Expr) bool { return e.Symbol() == relation && e.Closed() })
		for _, e := range parts {
			past := e.Has(logic.ReadsPast) && !e.Has(logic.ReadsState|logic.ReadsStep|logic.Quantifies)
			if i >= 0 && past && e.Closed() && (e.Op() == logic.OpAnd || e.Op() == logic.OpLess) && !e.Mentions(relation) {
				guess(b.variables, logic.Present(parts[i]), logic.Present(e))
				guess(b.variables, logic.Present(parts[i]), logic.Not(logic.Present(e)))
			}
		}
	}
	if d := q.definitions[relation]; d != nil {
		for e := range logic.Subexprs(d.First, d.Then) {
			if e.Op() == logic.OpEqual && e.Closed() && slices.Contains(d.Params, e.Arg(0).Symbol()) && e.Arg(0).Sort().Numeric() && e.Has(logic.ReadsState) {
				guess(d.Params, logic.Ref(relation, logic.Refs(d.Params)...), atMost(e.Arg(0), logic.Present(e.Arg(1))))
			}
		}
	}
	return guesses
}

func (s *scope) knows(invariant *logic.Expr) bool {
	return s != nil && (s.established[invariant] || s.outer.knows(invariant))
}
