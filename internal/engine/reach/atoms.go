package reach

import (
	"slices"

	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/safety"
	"github.com/clprove/clprove/logic"
)

// atom encodes a relation, or a condition on the step.
func (s *solver) atom(l sat.Lit, e *logic.Expr, frame int) {
	named := func(e *logic.Expr, frame int) *logic.Expr {
		return e.Map(func(arg *logic.Expr) *logic.Expr { return s.rigid(arg, frame) })
	}
	var c *cell
	var args []*logic.Expr
	var implied *logic.Expr
	switch simpler := e; e.Op() {
	case logic.OpOk:
		c = s.cell(key{symbol: okSymbol}, frame, 1)
	case logic.OpRef, logic.OpOld:
		if simpler = named(e, frame); simpler != e {
			s.equate(l, byTheory, simpler, frame)
			return
		}
		c, args = s.cell(key{symbol: e.Symbol()}, frame, 1), e.Args()
	case logic.OpExactly:
		c, implied = s.cell(key{symbol: exactSymbol}, frame, 1), s.exactly(e)
	case logic.OpContains:
		actions := e.Map(func(action *logic.Expr) *logic.Expr { return named(action, frame-1) }).Args()
		if simpler = counted(actions); simpler != e {
			s.equate(l, byTheory, simpler, frame)
			return
		}
		c, args = s.cell(key{symbol: actions[0].Symbol()}, frame, len(actions)), actions[0].Args()
		if len(actions) > 1 {
			implied = logic.New(logic.OpContains, actions[1:]...)
		}
	default:
		bailout.Errorf("%w: it cannot search through a formula with `%s`", ErrNoInvariant, e.Op())
	}
	n := s.node(l)
	n.kind, n.cell, n.args, n.reads, n.cost = flag, c, args, s.reading(args, frame), [2]uint8{1, 0}
	if implied != nil {
		a := s.lit(implied, frame)
		s.node(l).a = a
		s.clause(byTheory, l.Not(), a)
	}
	if d := c.definition; d != nil {
		value := c.value
		if len(args) > 0 {
			value = logic.Put(value, d.Params, args)
		}
		s.equate(l, byDefinition, value, frame)
	}
}

// counted says that the step holds these actions, by atoms that each count copies of one action.
func counted(actions []*logic.Expr) *logic.Expr {
	if len(slices.Compact(slices.Clone(actions))) == 1 {
		return logic.New(logic.OpContains, actions...)
	}
	var copies func(a *logic.Expr, n int, rest []*logic.Expr) *logic.Expr
	copies = func(a *logic.Expr, n int, rest []*logic.Expr) *logic.Expr {
		switch {
		case len(rest) == 0:
			return logic.New(logic.OpContains, slices.Repeat([]*logic.Expr{a}, n)...)
		case rest[0] == a:
			return copies(a, n+1, rest[1:])
		}
		return logic.And(copies(a, n, rest[1:]), logic.Implies(logic.AllEqual(a.Args(), rest[0].Args()), copies(a, n+1, rest[1:])))
	}
	return logic.And(copies(actions[0], 1, actions[1:]), counted(actions[1:]))
}

// exactly says of every action that the system names what a whole step says of it.
func (e *Engine) exactly(step *logic.Expr) *logic.Expr {
	if e.steps[step] == nil {
		var each []*logic.Expr
		for _, name := range e.actions() {
			listed := slices.DeleteFunc(step.Args(), func(a *logic.Expr) bool { return a.Symbol() != name })
			if len(listed) > 0 {
				each = append(each, logic.New(logic.OpContains, listed...))
			}
			params := witnesses(name.Params)
			each = append(each, logic.Forall(params, logic.Not(logic.New(logic.OpContains, append(listed, logic.Ref(name, logic.Refs(params)...))...))))
		}
		e.steps[step] = safety.All(each)
	}
	return e.steps[step]
}

// compare encodes a comparison. Conditions are taken out of its terms, so that the theory sees no formula.
func (s *solver) compare(l sat.Lit, e *logic.Expr, frame int) {
	var conditionals []*logic.Expr
	walk(e, func(term *logic.Expr) bool {
		if term.Op() == logic.OpIte {
			conditionals = with(conditionals, term)
		}
		return term.Op() != logic.OpIte
	})
	switch len(conditionals) {
	case 0:
		reads := s.reading(e.Args(), frame)
		n := s.node(l)
		n.kind, n.ground, n.reads = comparison, s.copied(e, frame), reads
		if holds, plain := settled(e); plain && holds {
			s.clause(byTheory, l)
		} else if plain {
			s.clause(byTheory, l.Not())
		} else if e.Arg(0).Sort().Finite() {
			s.enumerate(l, e, frame)
		}
	case 1:
		ite := conditionals[0]
		yes, no := replace(e, ite, ite.Arg(1)), replace(e, ite, ite.Arg(2))
		s.equate(l, byTheory, logic.And(logic.Implies(ite.Arg(0), yes), logic.Or(ite.Arg(0), no)), frame)
	default:
		s.equate(l, byTheory, replace(e, conditionals[0], s.name(conditionals[0], frame)), frame)
	}
}

// enumerate adds clauses about an equation between members of an enum, which the theory would give only one at a time.
func (s *solver) enumerate(l sat.Lit, e *logic.Expr, frame int) {
	const fewMembers, manyMembers = 8, 64
	a, b, members := e.Arg(0), e.Arg(1), e.Arg(0).Sort().Values()
	if a.IsLiteral() {
		return
	}
	if !b.IsLiteral() {
		for _, m := range members[:min(len(members), fewMembers)] {
			left, right := s.lit(logic.Equal(a, m), frame), s.lit(logic.Equal(b, m), frame)
			s.clause(byTheory, l.Not(), left.Not(), right)
			s.clause(byTheory, l.Not(), left, right.Not())
		}
		return
	}
	term := placed{a, frame}
	for _, other := range s.members[term][:min(len(s.members[term]), manyMembers)] {
		s.clause(byTheory, l.Not(), other.Not())
	}
	if s.members[term] = append(s.members[term], l); len(s.members[term]) == len(members) {
		s.clause(byTheory, s.members[term]...)
	}
}

// settled reports the value of a comparison of literals, or of a term with itself.
func settled(e *logic.Expr) (holds, plain bool) {
	a, b := e.Arg(0), e.Arg(1)
	if plain = a == b || a.IsLiteral() && b.IsLiteral(); plain && e.Op() == logic.OpLess {
		return a != b && a.Number().Cmp(b.Number()) < 0, true
	}
	return a == b, plain
}

// reading returns the cells of the symbols in some terms.
func (s *solver) reading(terms []*logic.Expr, frame int) (cells []*cell) {
	for _, term := range terms {
		walk(term, func(e *logic.Expr) bool {
			if unknown(e.Symbol()) {
				cells = with(cells, s.cell(key{e.Symbol(), e.Op() == logic.OpOld}, frame, 1))
			}
			return true
		})
	}
	return cells
}
