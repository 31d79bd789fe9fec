package reach

import (
	"cmp"
	"slices"

	"github.com/clprove/clprove/internal/trusted/safety"
	"github.com/clprove/clprove/logic"
)

// A key is a symbol as a formula reads it: in its own state, or in the one before.
type key struct {
	symbol *logic.Symbol
	old    bool
}

// A pattern is what must be true for a formula to be true: a join of relations, actions
// and equations. Its matches give values to the formula's variables. The nil pattern asks for nothing.
type pattern struct {
	form      form
	key       key             // of an atom
	variables []*logic.Symbol // of an atom, the variable at each argument or nil; of an equation, those of its term
	term      *logic.Expr     // of an equation: the value of the one variable that it binds
	parts     []*pattern
	binds     []*logic.Symbol

	matched  placing // when it was last matched, since patterns share their parts
	possible bool
}

type placing struct{ epoch, frame int }

type form uint8

// The forms, in the order in which a join takes them.
const (
	atomic form = iota
	equation
	union
	join
)

// A block is a run of universal quantifiers, opened.
type block struct {
	variables []*logic.Symbol
	body      *logic.Expr
	breach    *pattern // of the body's negation
	crowded   bool     // see [crowded]
}

// An analysis holds what is known of formulas by their form alone.
type analysis struct {
	patterns    map[*logic.Expr]*pattern
	blocks      map[*logic.Expr]*block
	variables   map[*logic.Symbol]bool // of blocks and of definitions
	opened      map[*logic.Expr]bool
	definitions map[*logic.Symbol]*safety.Definition // of relations
}

func (a *analysis) block(all *logic.Expr) *block {
	b := a.blocks[all]
	if b == nil {
		b = new(block)
		for e := all; e.Op() == logic.OpForall; e = e.Arg(0) {
			x := &logic.Symbol{Name: e.Hint(), Kind: logic.Witness, Sort: e.Head().Sort}
			b.variables, a.variables[x] = append(b.variables, x), true
		}
		b.body = instance(all, logic.Refs(b.variables))
		b.breach, b.crowded = a.pattern(logic.Not(b.body)), crowded(b.body)
		a.blocks[all] = b
	}
	return b
}

// crowded recognises what the law of a kept variable says of a step with two or more of one action. That has very
// many instances and helps no proof, since the law leaves the value open for some larger number. Only runs heed it.
func crowded(body *logic.Expr) bool {
	holds := func(n int) func(*logic.Expr) bool {
		return func(e *logic.Expr) bool { return e.Op() == logic.OpContains && len(e.Args()) >= n }
	}
	return body.Has(logic.ReadsStep) && body.Has(logic.ReadsState) &&
		slices.ContainsFunc(logic.Operands(logic.OpAnd, logic.Not(body)), holds(2)) && slices.ContainsFunc(slices.Collect(logic.Subexprs(body)), holds(3))
}

// instance opens a quantifier for each term at once. The result is what the kernel gets by opening them in turn.
func instance(all *logic.Expr, terms []*logic.Expr) *logic.Expr {
	type placed struct {
		*logic.Expr
		depth int
	}
	const worthRemembering = 32
	memo := map[placed]*logic.Expr{}
	var walk func(e *logic.Expr, depth int) *logic.Expr
	walk = func(e *logic.Expr, depth int) (result *logic.Expr) {
		if e.Loose() <= depth {
			return e
		}
		size, _ := e.Extent()
		if size >= worthRemembering {
			if result = memo[placed{e, depth}]; result != nil {
				return result
			}
		}
		switch e.Op() {
		case logic.OpBound:
			result = terms[len(terms)-1-e.Head().Index+depth]
		case logic.OpNot:
			result = logic.Not(walk(e.Arg(0), depth))
		case logic.OpAnd:
			result = logic.And(walk(e.Arg(0), depth), walk(e.Arg(1), depth))
		case logic.OpForall:
			result = e.With(walk(e.Arg(0), depth+1))
		default:
			result = e.Map(func(arg *logic.Expr) *logic.Expr { return walk(arg, depth) })
		}
		if size >= worthRemembering {
			memo[placed{e, depth}] = result
		}
		return result
	}
	for range terms {
		all = all.Arg(0)
	}
	return walk(all, 0)
}

// open reports whether e holds a variable of a block.
func (a *analysis) open(e *logic.Expr) bool {
	if !e.Has(logic.Witnessed) {
		return false
	}
	open, known := a.opened[e]
	if !known {
		open = a.variables[e.Symbol()] || slices.ContainsFunc(e.Args(), a.open)
		a.opened[e] = open
	}
	return open
}

func (a *analysis) pattern(e *logic.Expr) *pattern {
	p, known := a.patterns[e]
	if !known {
		p = a.compile(e)
		a.patterns[e] = p
	}
	return p
}

func (a *analysis) compile(e *logic.Expr) *pattern {
	var parts []*pattern
	switch op := e.Op(); {
	case e == logic.Never:
		return &pattern{form: union}
	case op == logic.OpAnd:
		for _, conjunct := range logic.Operands(logic.OpAnd, e) {
			parts = append(parts, a.pattern(conjunct))
		}
	case e.Negated(logic.OpAnd) != nil:
		for _, denied := range logic.Operands(logic.OpAnd, e.Arg(0)) {
			p := a.pattern(logic.Not(denied))
			if p == nil {
				return nil
			}
			parts = append(parts, p)
		}
		return compound(union, parts)
	case e.Negated(logic.OpForall) != nil:
		b := a.block(e.Arg(0))
		if b.breach == nil {
			return nil
		}
		p := *b.breach
		p.binds = slices.DeleteFunc(slices.Clone(p.binds), func(x *logic.Symbol) bool { return slices.Contains(b.variables, x) })
		return &p
	case op == logic.OpContains || op == logic.OpExactly:
		for _, action := range e.Args() {
			parts = append(parts, a.atom(action))
		}
	case (op == logic.OpRef || op == logic.OpOld) && !a.variables[e.Symbol()]:
		return a.atom(e)
	case op == logic.OpEqual:
		parts = append(parts, a.equation(e.Arg(0), e.Arg(1)), a.equation(e.Arg(1), e.Arg(0)))
	}
	switch parts = slices.DeleteFunc(parts, func(p *pattern) bool { return p == nil }); len(parts) {
	case 0:
		return nil
	case 1:
		return parts[0]
	}
	slices.SortStableFunc(parts, func(p, q *pattern) int { return cmp.Compare(p.form, q.form) })
	for _, p := range parts {
		if p.form == equation && len(p.variables) > 0 {
			parts = append(parts, p) // again, since a later part may bind what it needs
		}
	}
	return compound(join, parts)
}

func compound(form form, parts []*pattern) *pattern {
	p := &pattern{form: form, parts: parts}
	for _, part := range parts {
		for _, x := range part.binds {
			p.binds = with(p.binds, x)
		}
	}
	return p
}

func (a *analysis) atom(e *logic.Expr) *pattern {
	p := &pattern{key: key{e.Symbol(), e.Op() == logic.OpOld}}
	for _, arg := range e.Args() {
		var x *logic.Symbol
		if a.variables[arg.Symbol()] {
			x = arg.Symbol()
			p.binds = with(p.binds, x)
		}
		p.variables = append(p.variables, x)
	}
	return p
}

func (a *analysis) equation(left, right *logic.Expr) *pattern {
	x := left.Symbol()
	if !a.variables[x] || !x.Sort.Accepts(right.Sort()) {
		return nil
	}
	needs := slices.DeleteFunc(logic.Symbols(right), func(y *logic.Symbol) bool { return !a.variables[y] })
	return &pattern{form: equation, term: right, variables: needs, binds: []*logic.Symbol{x}}
}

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

// with adds an item to a short list that lacks it.
func with[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
