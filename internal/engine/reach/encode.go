package reach

import (
	"math"
	"slices"

	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/internal/trusted/safety"
	"github.com/clprove/clprove/logic"
)

// A node is a variable of the SAT solver: a formula, read in the state with the number frame.
type node struct {
	placed
	kind       kind
	generation uint8    // how many instantiations led to it
	cost       [2]uint8 // about how many atoms must hold for it to be true, and false
	linked     int32    // of a wide one: how many nodes there were when it was last tied to its conjuncts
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
			s.defineAction(c)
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
	if s.tally(); s.shape != nil { // it is not used again, so it may stop halfway
		s.effort += 10
		s.spend(0)
	}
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
