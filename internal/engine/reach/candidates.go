package reach

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/safety"
	"github.com/clprove/clprove/logic"
)

// sift establishes the largest set of some candidates that hold at the start and that each
// step keeps together (Houdini). It reports whether there are any.
func (e *Engine) sift(within *scope, candidates []*logic.Expr) (gained bool) {
	const mostWork = 3000 // for one candidate
	fails := func(s *solver, candidate *logic.Expr, frame int) (fails bool) {
		return !e.briefly(mostWork, func() { fails = s.solve(s.lit(candidate, frame).Not()) }) || fails
	}
	var assumed index
	for _, candidate := range logic.Operands(logic.OpAnd, safety.All(slices.DeleteFunc(slices.Clone(candidates), func(c *logic.Expr) bool { return c == logic.Never }))) {
		if candidate.Present() && candidate != logic.True && !within.knows(candidate) {
			start := e.firstState()
			if !fails(start, candidate, 0) {
				e.file(&assumed, &fact{formula: candidate, level: forever})
			}
			start.release()
		}
	}
	users := map[*fact][]*fact{}
	for queue := slices.Clone(assumed.all); len(queue) > 0; queue = queue[1:] {
		f := queue[0]
		if f.level < 0 {
			continue
		}
		s := e.anyStep(within, &assumed)
		if fails(s, f.formula, 1) {
			f.level, queue = -1, append(queue, users[f]...)
		} else {
			for _, p := range s.blamed() {
				users[p.fact] = with(users[p.fact], f)
			}
		}
		s.release()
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
		gained, within.sifted = e.sift(within, e.candidates) || gained, true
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
	return q.sift(q.scope, guesses)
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
	return guesses != nil && q.sift(q.scope, guesses)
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
