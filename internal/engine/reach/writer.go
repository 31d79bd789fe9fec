package reach

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// A writer adds lines to a proof. Its methods return the position of a line.
type writer struct {
	*sequent.Packed
	parents   map[*logic.Expr]map[*logic.Expr]*logic.Expr // in the tree of conjunctions at the top of a formula
	conjuncts map[[2]*logic.Expr]int
	axioms    map[axiom]int
}

// An axiom is a short line without premises.
type axiom struct {
	rule     sequent.Rule
	literals [3]sequent.Literal
}

func newWriter() *writer {
	return &writer{sequent.NewPacked(0), map[*logic.Expr]map[*logic.Expr]*logic.Expr{}, map[[2]*logic.Expr]int{}, map[axiom]int{}}
}

func (w *writer) add(e *logic.Expr) sequent.Literal {
	return bailout.Must(w.Add(sequent.Formula{Expr: e}))
}

func (w *writer) formulaOf(l sequent.Literal) *logic.Expr {
	if l&1 == 1 {
		return logic.Not(w.Subject(l).Expr)
	}
	return w.Subject(l).Expr
}

// sequent returns the literals of given ⊢ goal.
func (w *writer) sequent(given []*logic.Expr, goal *logic.Expr) (literals []sequent.Literal) {
	for _, e := range given {
		if e != logic.True {
			literals = append(literals, w.add(e))
		}
	}
	return append(literals, w.add(goal)^1)
}

func (w *writer) line(rule sequent.Rule, literals []sequent.Literal, premises ...int) int {
	w.Lines = append(w.Lines, sequent.Line{Rule: rule, OnLeft: int32(len(literals)), Literals: literals, Premises: premises})
	return len(w.Lines) - 1
}

func (w *writer) axiom(rule sequent.Rule, literals []sequent.Literal) int {
	a := axiom{rule: rule}
	if len(literals) > len(a.literals) {
		return w.line(rule, literals)
	}
	copy(a.literals[:], literals)
	line, known := w.axioms[a]
	if !known {
		line = w.line(rule, literals)
		w.axioms[a] = line
	}
	return line
}

func (w *writer) truth() int { return w.axiom(sequent.Truth, w.sequent(nil, logic.True)) }

// derive writes given ⊢ goal, by unit propagation through the premises in their order.
func (w *writer) derive(given []*logic.Expr, goal *logic.Expr, premises ...int) int {
	return w.line(sequent.Propagate, w.sequent(given, goal), slices.Concat([]int{w.truth()}, premises)...)
}

// conjoin writes A, B ⊢ A and B. For another formula it gives a line that says nothing.
func (w *writer) conjoin(and *logic.Expr) int {
	if and.Op() != logic.OpAnd {
		return w.truth()
	}
	return w.axiom(sequent.AndRight, []sequent.Literal{w.add(and) ^ 1, w.add(and.Arg(0)), w.add(and.Arg(1))})
}

func (w *writer) tree(whole *logic.Expr) map[*logic.Expr]*logic.Expr {
	parents := w.parents[whole]
	if parents == nil {
		parents = map[*logic.Expr]*logic.Expr{whole: whole}
		for queue := []*logic.Expr{whole}; len(queue) > 0; queue = queue[1:] {
			for i := 0; i < 2 && queue[0].Op() == logic.OpAnd; i++ {
				if part := queue[0].Arg(i); parents[part] == nil {
					parents[part], queue = queue[0], append(queue, part)
				}
			}
		}
		w.parents[whole] = parents
	}
	return parents
}

// within reports whether [writer.conjunct] can derive the part.
func (w *writer) within(whole, part *logic.Expr) bool {
	return whole == logic.Never || part == logic.True || w.tree(whole)[part] != nil
}

// conjunct gives a line by which a conjunction implies one of its parts, unless they are the same.
func (w *writer) conjunct(whole, part *logic.Expr) int {
	switch {
	case whole == part || whole == logic.Never || part == logic.True:
		return w.truth()
	case whole.Op() == logic.OpAnd && (whole.Arg(0) == part || whole.Arg(1) == part):
		return w.axiom(sequent.AndLeft, []sequent.Literal{w.add(whole), w.add(part) ^ 1})
	}
	line, known := w.conjuncts[[2]*logic.Expr{whole, part}]
	if !known {
		parent := w.tree(whole)[part]
		if parent == nil {
			bailout.With(errUnproved)
		}
		line = w.line(sequent.Propagate, w.sequent([]*logic.Expr{whole}, part), w.conjunct(whole, parent), w.conjunct(parent, part))
		w.conjuncts[[2]*logic.Expr{whole, part}] = line
	}
	return line
}

// instantiate returns lines that lead from a quantifier to its instance at some terms, and that instance.
func (w *writer) instantiate(all *logic.Expr, terms []*logic.Expr) (lines []int, body *logic.Expr) {
	for i, term := range terms {
		body = instance(all, terms[i:i+1])
		lines = append(lines, w.line(sequent.ForallLeft, w.sequent([]*logic.Expr{all}, body)))
		w.Lines[len(w.Lines)-1].Details = &sequent.Details{Args: []*logic.Expr{all, term}}
		all = body
	}
	return lines, all
}
