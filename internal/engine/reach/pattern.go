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
