package reach

import (
	"math"
	"slices"

	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/safety"
	"github.com/clprove/clprove/logic"
)

// A node is a variable of the SAT solver: a formula, read in the state with the number frame.
type node struct {
	placed
	kind       kind
	generation uint8    // how many instantiations led to it
	cost       [2]uint8 // about how many atoms must hold for it to be true, and false
	a, b       sat.Lit
	cell       *cell
	args       []*logic.Expr // rigid
	reads      []*cell
	ground     *logic.Expr // of a comparison: with a copy of each variable for its frame
}

type placed struct {
	expr  *logic.Expr
	frame int
}

type kind uint8

const (
	leaf        kind = iota
	conjunction      // of a and b
	wide             // a conjunction with an index; it has a and b once it has been false
	quantifier       // once it has been false, a is its body at witnesses
	flag             // a relation or an action, which is false unless needed; it implies a, if it has one
	alias            // the same as a: a defined relation, or an atom that is put more simply
	comparison
)

// A cell is a symbol in one state. For an action, it is "done at least so many times".
type cell struct {
	slot
	definition *safety.Definition
	value      *logic.Expr // by the definition
	names      sat.Lit     // of a witness that stands for a term: that there is such a value

	touched, listed int       // the passes for which the rest is good
	held, denied    []sat.Lit // its atoms that are needed
	tuples          [][]*logic.Expr
	parent          *cell // among the cells that comparisons link
}

type slot struct {
	symbol       *logic.Symbol
	frame, times int
}

// everywhere is the frame of constants and witnesses.
const everywhere = math.MinInt

// An origin says why a clause is true. Its first literal is about the formula to which that applies.
type origin uint8

const (
	byPropagation origin = iota
	byTruth
	byAndLeft
	byAndRight
	byConjunct
	byDefinition
	byInstance
	byWitness
	byTheory
)

func (s *solver) node(l sat.Lit) *node { return &s.nodes[l>>1] }

func (s *solver) cost(l sat.Lit) uint8 { return s.node(l).cost[l&1] }

func (s *solver) clause(why origin, lits ...sat.Lit) sat.ID {
	id := s.sat.Log.Record(lits)
	s.origins = append(append(s.origins, make([]origin, int(id)-len(s.origins))...), why)
	s.sat.Add(id)
	return id
}

func (s *solver) cell(k key, frame, times int) *cell {
	if k.symbol.Kind == logic.Constant || k.symbol.Kind == logic.Witness {
		frame = everywhere
	} else if k.old {
		frame--
	}
	at := slot{k.symbol, frame, times}
	c := s.cells[at]
	if c == nil {
		c = &cell{slot: at, names: sat.None}
		switch d := s.definitions[k.symbol]; {
		case s.shape != nil && k.symbol.Kind == logic.ActionName && k.symbol != exactSymbol:
			s.furnish(c)
		case d == nil || frame < 0:
		case frame == 0 && s.started:
			c.definition, c.value = d, d.First
		case frame > 0 || d.First == d.Then && d.Then.Present():
			c.definition, c.value = d, d.Then
		}
		s.cells[at] = c
	}
	return c
}

// lit returns the literal for a formula, and gives the solver its propositional structure.
func (s *solver) lit(e *logic.Expr, frame int) sat.Lit { return s.encode(e, frame, true) }

func (s *solver) encode(e *logic.Expr, frame int, outermost bool) sat.Lit {
	switch {
	case e.Op() == logic.OpNot:
		return s.encode(e.Arg(0), frame, true).Not()
	case e.Rigid():
		frame = 0
	case e.Op() == logic.OpOld && !slices.ContainsFunc(e.Args(), changes):
		e, frame = logic.Ref(e.Symbol(), e.Args()...), frame-1
	case isComparison(e) && !e.Has(logic.ReadsState|logic.ReadsStep):
		e, frame = logic.Present(e), frame-1
	}
	if l, known := s.lits[placed{e, frame}]; known {
		return l
	}
	s.tally()
	l := s.sat.NewVar()
	s.lits[placed{e, frame}], s.marks = l, append(s.marks, 0, 0)
	s.nodes = append(s.nodes, node{placed: placed{e, frame}, generation: s.generation, a: sat.None})
	switch op := e.Op(); {
	case op == logic.OpTrue:
		s.clause(byTruth, l)
	case s.choosing && (op != logic.OpAnd || !s.open(e)):
	case op == logic.OpAnd && outermost && s.shape != nil && !s.possible(s.pattern(e), frame, nil):
		s.equate(l, byInstance, logic.Never, frame)
	case op == logic.OpForall || op == logic.OpAnd && outermost && !s.choosing && s.conjuncts(e) != nil:
		n := s.node(l)
		if n.kind, n.cost = wide, [2]uint8{0, 2}; op == logic.OpForall {
			n.kind = quantifier
		}
		if s.shape != nil {
			s.writeOut(l)
		}
	case op == logic.OpAnd:
		s.node(l).kind = conjunction
		s.gate(l)
	case op == logic.OpEqual || op == logic.OpLess:
		s.compare(l, e, frame)
	default:
		s.atom(l, e, frame)
	}
	return l
}

func changes(term *logic.Expr) bool { return !term.Rigid() }

func (s *solver) gate(l sat.Lit) {
	const dearest = 100
	at := s.node(l).placed
	a, b := s.encode(at.expr.Arg(0), at.frame, false), s.encode(at.expr.Arg(1), at.frame, false)
	n := s.node(l)
	n.a, n.b, n.cost = a, b, [2]uint8{min(s.cost(a)+s.cost(b), dearest), min(s.cost(a.Not()), s.cost(b.Not()))}
	s.clause(byAndLeft, l.Not(), a)
	s.clause(byAndLeft, l.Not(), b)
	s.clause(byAndRight, l, a.Not(), b.Not())
}

// equate makes l stand for a formula, given what its witnesses name.
func (s *solver) equate(l sat.Lit, why origin, formula *logic.Expr, frame int) {
	a := s.lit(formula, frame)
	var unless []sat.Lit
	if why == byTheory {
		for _, w := range logic.Symbols(formula) {
			if _, names := s.terms[w]; !names {
				continue
			}
			if differs := s.node(s.naming(w)).a; differs != sat.None { // or else this is part of what w names
				unless = append(unless, differs)
			}
		}
	}
	n := s.node(l)
	n.kind, n.a, n.cost = alias, a, [2]uint8{s.cost(a), s.cost(a.Not())}
	s.clause(why, append([]sat.Lit{l.Not(), a}, unless...)...)
	s.clause(why, append([]sat.Lit{l, a.Not()}, unless...)...)
}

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

func witnesses(params []logic.Param) (fresh []*logic.Symbol) {
	for _, p := range params {
		fresh = append(fresh, &logic.Symbol{Name: p.Name, Kind: logic.Witness, Sort: p.Sort})
	}
	return fresh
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
	const fewMembers = 8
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
	for _, other := range s.members[term] {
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

// walk visits a term and, wherever visit returns true, its operands. A large term's shared parts are visited once.
func walk(term *logic.Expr, visit func(*logic.Expr) bool) {
	const small = 64
	var seen map[*logic.Expr]bool
	if size, _ := term.Extent(); size > small {
		seen = map[*logic.Expr]bool{}
	}
	var descend func(e *logic.Expr)
	descend = func(e *logic.Expr) {
		if seen[e] || !visit(e) {
			return
		}
		if seen != nil {
			seen[e] = true
		}
		for _, arg := range e.Args() {
			descend(arg)
		}
	}
	descend(term)
}

func contains(e, part *logic.Expr) (found bool) {
	walk(e, func(e *logic.Expr) bool {
		found = found || e == part
		return !found
	})
	return found
}

// replace puts one closed term for another.
func replace(e, part, by *logic.Expr) *logic.Expr {
	return logic.Replace(e, func(e *logic.Expr, args []*logic.Expr) *logic.Expr {
		if e == part {
			return by
		}
		return logic.Rebuild(e, args)
	})
}
