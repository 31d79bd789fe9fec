// Package reach asks whether a symbolic transition system can reach a set of states.
//
// A system is a circuit of and-gates over latches, free inputs and atoms. An
// atom is a formula about a state or a step. SAT does the search, and Z3 is
// asked only about the atoms with data on which a solution depends.
//
// Bounded search finds a shortest run. Property-directed induction (IC3) finds
// an invariant that excludes one, and a solver of its own checks that.
package reach

import (
	"iter"

	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

// A Lit is a wire of a circuit, or its negation.
type Lit int32

// The constants. The zero Lit is True.
const (
	True Lit = iota
	False
)

// Not negates l.
func (l Lit) Not() Lit { return l ^ 1 }

// Negated reports whether l is the negation of its wire.
func (l Lit) Negated() bool { return l&1 == 1 }

// Wire returns l without its negation.
func (l Lit) Wire() Lit { return l &^ 1 }

// Is returns l if value is true, and else its negation.
func (l Lit) Is(value bool) Lit {
	if value {
		return l
	}
	return l.Not()
}

// Kind says what drives a wire.
type Kind uint8

// The kinds of wire.
const (
	Constant Kind = iota
	Gate          // a conjunction of two
	Input         // free in each state
	Latch         // has a first value, and a next one for each step
	Before        // an atom about the present state
	After         // an atom about the next step and the state that it reaches
)

type wire struct {
	kind    Kind
	initial bool // of a Latch
	a, b    Lit  // the operands of a Gate; a is also the next value of a Latch or a Before
	atom    *atom
}

type atom struct {
	formula *logic.Expr
	symbols []*logic.Symbol
	plain   bool // a fact or an action with values for arguments: free of every other plain atom

	difference *difference // what the formula says, if it has that form
}

// A Law restricts the states or the steps of a system.
type Law struct {
	Holds Lit
	Step  bool // it is about each step, and not each state
	// About lists the symbols that make the law matter. If there are none, it always does.
	About []*logic.Symbol
	// OnlyWithAll says that the law matters only where all of About do, as a
	// conflict does: a run can leave out the actions that nothing asks about.
	OnlyWithAll bool
}

// A System is a circuit with its laws. It grows as formulas are built, and is for one goroutine.
type System struct {
	First Lit // holds in the first state only

	wires []wire
	gates map[[2]Lit]Lit
	atoms map[atomKey]Lit

	laws    []Law
	lawsOf  map[*logic.Symbol][]int // under nil, those that always matter
	hintsOf map[*logic.Symbol][]Lit

	theory theory
}

type atomKey struct {
	formula *logic.Expr
	kind    Kind
}

// New returns an empty system. The session may be nil if no atom has data.
func New(z3 *smt.Session) *System {
	s := &System{wires: []wire{{}}, gates: map[[2]Lit]Lit{}, atoms: map[atomKey]Lit{},
		lawsOf: map[*logic.Symbol][]int{}, hintsOf: map[*logic.Symbol][]Lit{}, theory: newTheory(z3)}
	s.First = s.Latch(true)
	return s
}

func (s *System) add(w wire) Lit {
	s.wires = append(s.wires, w)
	return Lit(len(s.wires)-1) << 1
}

func (s *System) wire(l Lit) *wire { return &s.wires[l>>1] }

// Kind returns what drives l.
func (s *System) Kind(l Lit) Kind { return s.wire(l).kind }

// Atom returns the formula of a Before or an After.
func (s *System) Atom(l Lit) *logic.Expr { return s.wire(l).atom.formula }

// Input returns a new free input.
func (s *System) Input() Lit { return s.add(wire{kind: Input}) }

// Latch returns a new latch, which is false after every step until [System.Feed] says otherwise.
func (s *System) Latch(initial bool) Lit { return s.add(wire{kind: Latch, initial: initial, a: False}) }

// Feed makes a latch true after each step on which when holds.
func (s *System) Feed(latch, when Lit) {
	next := s.Or(s.wire(latch).a, when)
	s.wire(latch).a = next
}

// Next returns the value of a Latch or a Before after the step.
func (s *System) Next(l Lit) Lit { return s.wire(l).a }

// Before returns the wire for a core formula that reads only the present state.
func (s *System) Before(formula *logic.Expr) Lit {
	l, isNew := s.intern(formula, Before)
	if isNew {
		next := l
		if !formula.Rigid() {
			next = s.After(formula)
		}
		s.wire(l).a = next
	}
	return l
}

// After returns the wire for a core formula, read in the state that the step reaches.
func (s *System) After(formula *logic.Expr) Lit {
	if formula.Rigid() {
		return s.Before(formula)
	}
	l, _ := s.intern(formula, After)
	return l
}

func (s *System) intern(formula *logic.Expr, kind Kind) (l Lit, isNew bool) {
	if l, known := s.atoms[atomKey{formula, kind}]; known {
		return l, false
	}
	l = s.add(wire{kind: kind, atom: &atom{formula, freeSymbols(formula), Plain(formula), differenceOf(formula)}})
	s.atoms[atomKey{formula, kind}] = l
	return l, true
}

// And returns the conjunction.
func (s *System) And(lits ...Lit) Lit {
	switch len(lits) {
	case 0:
		return True
	case 1:
		return lits[0]
	}
	a, b := s.And(lits[:len(lits)/2]...), s.And(lits[len(lits)/2:]...)
	a, b = min(a, b), max(a, b)
	switch {
	case a == True || a == b:
		return b
	case a == False || a == b.Not():
		return False
	}
	l, known := s.gates[[2]Lit{a, b}]
	if !known {
		l = s.add(wire{kind: Gate, a: a, b: b})
		s.gates[[2]Lit{a, b}] = l
	}
	return l
}

// Or returns the disjunction.
func (s *System) Or(lits ...Lit) Lit {
	switch len(lits) {
	case 0:
		return False
	case 1:
		return lits[0]
	}
	return s.And(s.Or(lits[:len(lits)/2]...).Not(), s.Or(lits[len(lits)/2:]...).Not()).Not()
}

// Implies returns the implication.
func (s *System) Implies(a, b Lit) Lit { return s.Or(a.Not(), b) }

// Iff returns the equivalence.
func (s *System) Iff(a, b Lit) Lit { return s.And(s.Implies(a, b), s.Implies(b, a)) }

// AtMostOne says that no two of the lits hold.
func (s *System) AtMostOne(lits []Lit) Lit {
	some, two := False, False
	for _, l := range lits {
		some, two = s.Or(some, l), s.Or(two, s.And(some, l))
	}
	return two.Not()
}

// Require adds a law.
func (s *System) Require(law Law) {
	if law.Holds == True {
		return
	}
	for _, symbol := range law.About {
		s.lawsOf[symbol] = append(s.lawsOf[symbol], len(s.laws))
	}
	if len(law.About) == 0 {
		s.lawsOf[nil] = append(s.lawsOf[nil], len(s.laws))
	}
	s.laws = append(s.laws, law)
}

// Hint lets invariants use a Before wherever all of its symbols matter.
func (s *System) Hint(before Lit) {
	if w := s.wire(before); w.kind == Before {
		for _, symbol := range w.atom.symbols {
			s.hintsOf[symbol] = append(s.hintsOf[symbol], before.Wire())
		}
	}
}

// Leaves yields each wire other than a gate that the roots read within one state and step.
func (s *System) Leaves(roots ...Lit) iter.Seq[Lit] {
	return func(yield func(Lit) bool) {
		seen := map[Lit]bool{True: true}
		for stack := append([]Lit(nil), roots...); len(stack) > 0; {
			l := stack[len(stack)-1].Wire()
			stack = stack[:len(stack)-1]
			if seen[l] {
				continue
			}
			seen[l] = true
			if w := s.wire(l); w.kind == Gate {
				stack = append(stack, w.b, w.a)
			} else if !yield(l) {
				return
			}
		}
	}
}

// Rewriter returns a function that rebuilds a circuit with other wires for its leaves.
func (s *System) Rewriter(leaf func(wire Lit) Lit) func(Lit) Lit {
	memo := map[Lit]Lit{True: True}
	var rewrite func(l Lit) Lit
	rewrite = func(l Lit) Lit {
		result, known := memo[l.Wire()]
		if !known {
			if w := *s.wire(l); w.kind != Gate {
				result = leaf(l.Wire())
			} else if result = rewrite(w.a); result != False {
				result = s.And(result, rewrite(w.b))
			}
			memo[l.Wire()] = result
		}
		return result.Is(!l.Negated())
	}
	return rewrite
}

// Operands returns the two conjuncts of a Gate.
func (s *System) Operands(gate Lit) (Lit, Lit) { return s.wire(gate).a, s.wire(gate).b }
