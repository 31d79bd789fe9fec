package reach

import (
	"slices"

	"github.com/clprove/clprove/logic"
)

// A binding gives a rigid term to a variable.
type binding struct {
	variable *logic.Symbol
	term     *logic.Expr
}

type bindings []binding

func (env bindings) of(x *logic.Symbol) *logic.Expr {
	for _, b := range env {
		if b.variable == x {
			return b.term
		}
	}
	return nil
}

// terms returns the value of each variable, or nil for one that has none.
func (env bindings) terms(variables []*logic.Symbol) []*logic.Expr {
	terms := make([]*logic.Expr, len(variables))
	for i, x := range variables {
		terms[i] = env.of(x)
	}
	return terms
}

func (env bindings) cover(variables []*logic.Symbol) bool {
	return !slices.ContainsFunc(variables, func(x *logic.Symbol) bool { return env.of(x) == nil })
}

// possible reports whether the pattern has a match among the atoms that are needed now.
func (s *solver) possible(p *pattern, frame int, env bindings) bool {
	if p == nil {
		return true
	}
	now := placing{s.epoch, frame}
	if p.matched != now || len(p.binds) > 0 {
		p.matched, p.possible = now, !s.descend(p, frame, env, func(bindings) bool { return false })
	}
	return p.possible
}

// match yields each match that extends env, until yield returns false. It reports whether it came to the end.
func (s *solver) match(p *pattern, frame int, env bindings, yield func(bindings) bool) bool {
	if p == nil || env.cover(p.binds) {
		return !s.possible(p, frame, env) || yield(env)
	}
	return s.descend(p, frame, env, yield)
}

func (s *solver) descend(p *pattern, frame int, env bindings, yield func(bindings) bool) bool {
	switch p.form {
	case union:
		s.tally()
		return !slices.ContainsFunc(p.parts, func(part *pattern) bool { return !s.match(part, frame, env, yield) })
	case join:
		return s.matchAll(p.parts, frame, env, yield)
	case equation:
		if !env.cover(p.binds) && env.cover(p.variables) {
			term := p.term
			if len(p.variables) > 0 {
				term = logic.Put(term, p.variables, env.terms(p.variables))
			}
			env = append(env, binding{p.binds[0], s.rigid(term, frame)})
		}
		return yield(env)
	}
tuples:
	for _, tuple := range s.tuples(s.cell(p.key, frame, 1)) {
		s.tally()
		extended := env
		for i, x := range p.variables {
			switch known, term := extended.of(x), tuple[i]; {
			case x == nil || term == nil:
			case known == nil && x.Sort.Accepts(term.Sort()):
				extended = append(extended, binding{x, term})
			case known != nil && logic.Equal(known, term) == logic.Never:
				continue tuples
			}
		}
		if !yield(extended) {
			return false
		}
	}
	return true
}

func (s *solver) matchAll(parts []*pattern, frame int, env bindings, yield func(bindings) bool) bool {
	for ; len(parts) > 0 && env.cover(parts[0].binds); parts = parts[1:] {
		if !s.possible(parts[0], frame, env) {
			return true
		}
	}
	if len(parts) == 0 {
		return yield(env)
	}
	return s.descend(parts[0], frame, env, func(env bindings) bool { return s.matchAll(parts[1:], frame, env, yield) })
}

// tuples returns arguments, among whose values are all at which the cell is true. A nil argument stands for any.
func (s *solver) tuples(c *cell) [][]*logic.Expr {
	if s.consulting {
		s.touch(c)
	}
	if c.listed == s.epoch {
		return c.tuples
	}
	c.listed, c.tuples = s.epoch, c.tuples[:0]
	add := func(tuple []*logic.Expr) {
		if s.effort += len(c.tuples) / 8; s.shape != nil {
			s.spend(0)
		}
		if !slices.ContainsFunc(c.tuples, func(known []*logic.Expr) bool { return slices.Equal(known, tuple) }) {
			c.tuples = append(c.tuples, tuple)
		}
	}
	if s.shape != nil && c.definition == nil && (c.symbol != s.free.Symbol() || c.frame < 1 || s.shape.isFree[c.frame]) {
		add(make([]*logic.Expr, len(c.symbol.Params)))
	} else if s.shape == nil && c.touched == s.pass {
		for _, l := range c.held {
			add(s.node(l).args)
		}
	}
	if d := c.definition; d != nil {
		s.match(s.pattern(c.value), c.frame, nil, func(env bindings) bool {
			add(env.terms(d.Params))
			return true
		})
	}
	return c.tuples
}
