package prooffile

import (
	"slices"

	"github.com/clprove/clprove/internal/format/weakening"
	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/verdict"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// A proof that needs few of its goal's premises ends with the steps that lead from the goal to those. They name every
// premise on the way, so each of many theorems would spell out its contract. One line with this word stands for them.
const weakenWord = "weaken"

// minWeakening is the fewest steps that are worth leaving out.
const minWeakening = 16

// negatedGoal returns the negation of the core formula that the entry of a claim proves, or nil.
func (n *Names) negatedGoal(name string) *logic.Expr {
	goal := n.goal
	if claim := n.claims[name]; goal == nil && claim != nil {
		goal = verdict.Goal(claim)
	}
	if goal == nil {
		return nil
	}
	core, err := logic.Translate(goal)
	if err != nil {
		return nil
	}
	return logic.Not(core)
}

// asserted returns the formulas that a line says cannot all hold, or false if one has focus or ranks.
func asserted(proof *sequent.Packed, line *sequent.Line) (formulas []*logic.Expr, plain bool) {
	for _, l := range line.Literals {
		f := proof.Subject(l)
		if f.Focused || f.Ranks != nil {
			return nil, false
		}
		if l%2 == 1 {
			f.Expr = logic.Not(f.Expr)
		}
		formulas = append(formulas, f.Expr)
	}
	return formulas, true
}

// beforeWeakening returns how many steps of the proof come before those that [decoder.weaken] would add.
func beforeWeakening(proof *sequent.Packed, negatedGoal func() *logic.Expr) int {
	lines := proof.Lines
	kept := len(lines) - 1
	for kept > 0 && lines[kept-1].Rule == sequent.AndLeft {
		kept--
	}
	if len(lines)-kept < minWeakening || kept < 1 || negatedGoal() == nil {
		return len(lines)
	}
	conjuncts, plain := asserted(proof, &lines[kept-1])
	if projections, complete := weakening.Projections(negatedGoal(), conjuncts); !plain || !complete || kept+len(projections)+1 != len(lines) {
		return len(lines)
	}
	return kept
}

// weaken adds the steps from the last, which denies some conjuncts of the goal's negation, to the goal.
func (d *decoder) weaken() {
	proof, whole := d.evidence.Proof, d.names.negatedGoal(d.entry.Name)
	if len(proof.Lines) == 0 || whole == nil {
		d.failf("there is nothing to weaken")
	}
	denial := len(proof.Lines) - 1
	conjuncts, plain := asserted(proof, &proof.Lines[denial])
	projections, complete := weakening.Projections(whole, conjuncts)
	if !plain || !complete {
		d.failf("the claim has changed since this proof of it was saved, and lacks a premise of the step above; run `clprove check --save`")
	}
	literal := func(e *logic.Expr) sequent.Literal { return bailout.Must(proof.Add(sequent.Formula{Expr: e})) }
	proof.Lines = slices.Grow(proof.Lines, len(projections)+1)
	for _, p := range projections {
		d.literals.addAll([]sequent.Literal{literal(p[0]), literal(p[1]) ^ 1})
		d.numbers.add(len(proof.Lines))
		proof.Lines = append(proof.Lines, sequent.Line{Rule: sequent.AndLeft, OnLeft: 1, Literals: d.literals.take()})
	}
	d.numbers.add(denial)
	proof.Lines = append(proof.Lines, sequent.Line{Rule: sequent.Propagate, OnLeft: 1, Literals: []sequent.Literal{literal(whole)}, Premises: d.numbers.take()})
}
