package reach

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/clprove/clprove/internal/trusted/safety"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// A Proof shows that a problem's formula is valid. Only the kernel can tell whether it does.
type Proof struct {
	Invariant []*logic.Expr // conditions on one state that hold in all, and together imply the safe ones
	Packed    *sequent.Packed
}

// Steps returns the proof in the form in which it is saved.
func (p *Proof) Steps() sequent.Proof {
	steps := make(sequent.Proof, len(p.Packed.Lines))
	for i, line := range p.Packed.Lines {
		step := &steps[i]
		step.Rule, step.Premises = line.Rule, line.Premises
		for _, l := range line.Literals {
			if l&1 == 0 {
				step.Left = append(step.Left, p.Packed.Subject(l))
			} else {
				step.Right = append(step.Right, p.Packed.Subject(l))
			}
		}
		if line.Details != nil {
			step.Args = line.Args
		}
	}
	return steps
}

// errUnproved says that Prove was asked for more than Check has found.
var errUnproved = errors.New("the invariants that were found do not give a proof")

// Prove returns a proof of a problem that has the engine's system, perhaps with more
// constraints on its steps. Each of its conditions must have been found to hold.
func (e *Engine) Prove(ctx context.Context, problem *safety.Problem) (proof *Proof, err error) {
	err = e.attempt(ctx, math.MaxInt, func() { proof = e.prove(problem) })
	return proof, err
}

// A prover collects the invariants that a proof needs, and a line for each of its goals.
type prover struct {
	*Engine
	*writer
	start, step *logic.Expr
	invariant   []*logic.Expr
	included    map[*logic.Expr]bool
}

func (e *Engine) prove(problem *safety.Problem) *Proof {
	starts, steps := problem.Conjuncts()
	p := &prover{Engine: e, writer: newWriter(), start: safety.All(starts), step: safety.All(steps), included: map[*logic.Expr]bool{}}
	safe, always := safety.All(problem.Safe), logic.Always(logic.Next(p.step))
	claim := logic.Always(safe)
	goal := logic.Implies(logic.And(p.start, always), claim) // as problem.Formula would make it again
	if goal == logic.True {
		p.truth()
		return &Proof{Packed: p.Packed}
	}
	var scopes []*scope
	for _, in := range e.scopes {
		if !slices.ContainsFunc(in.constraints, func(c *logic.Expr) bool { return !p.within(p.step, c) }) {
			scopes = append(scopes, in)
		}
	}
	later := func(top int) func() *solver {
		return func() *solver {
			s := e.newSolver()
			for _, in := range scopes {
				s.layers = append(s.layers, &layer{index: &in.invariants})
				if top == 1 {
					s.layers = append(s.layers, &layer{index: &in.step, frame: 1, ofSteps: true})
				}
			}
			if top == 1 {
				s.layers = append(s.layers, &layer{index: &e.laws, frame: 1, ofSteps: true})
			}
			return s
		}
	}
	implied, initial, kept := p.newReader(later(0), 0), p.newReader(e.firstState, 0), p.newReader(later(1), 1)
	for _, condition := range logic.Operands(logic.OpAnd, safe) {
		if slices.ContainsFunc(scopes, func(in *scope) bool { return in.established[condition] }) {
			p.include(condition)
			implied.shown[condition] = p.derive([]*logic.Expr{condition}, condition)
		} else {
			implied.show(condition)
		}
	}
	for i := 0; i < len(p.invariant); i++ {
		initial.show(p.invariant[i])
		kept.show(p.invariant[i])
	}

	invariant := safety.All(p.invariant)
	before, _ := logic.Old(invariant)
	lasting := logic.And(invariant, always)

	// The invariant and the steps to come last from one state to the next.
	next := []*logic.Expr{logic.Next(p.step), logic.Next(before), logic.Next(always)}
	onward := p.derive([]*logic.Expr{p.step, before, always}, lasting, kept.conclude(invariant, p.step, before), p.conjoin(lasting))
	unfolded, body := logic.Unfold(always), logic.And(safe, logic.Next(lasting))
	inductive := p.derive([]*logic.Expr{lasting}, body,
		p.conjunct(lasting, invariant), p.conjunct(lasting, always), implied.conclude(safe, invariant),
		p.line(sequent.UnfoldLeft, p.sequent([]*logic.Expr{always}, unfolded)), p.conjunct(unfolded, next[0]), p.conjunct(unfolded, next[2]),
		p.carry(invariant, next[1]), p.line(sequent.Modal, p.sequent(next, logic.Next(lasting)), onward), p.conjoin(body))
	induction := p.line(sequent.Invariant, p.sequent([]*logic.Expr{lasting}, claim), inductive)
	p.Lines[induction].Details = &sequent.Details{Args: []*logic.Expr{lasting, claim}}

	denial := logic.Not(goal)
	runs := logic.And(p.start, always)
	p.derive(nil, goal, p.conjunct(denial, runs), p.conjunct(runs, p.start), p.conjunct(runs, always), p.conjunct(denial, logic.Not(claim)),
		initial.conclude(invariant, p.start), p.conjoin(lasting), induction)
	return &Proof{p.invariant, p.Packed}
}

func (p *prover) carry(present, next *logic.Expr) int {
	if present == logic.True {
		return p.truth()
	}
	return p.line(sequent.Carry, p.sequent([]*logic.Expr{present}, next))
}

func (p *prover) include(invariant *logic.Expr) {
	if !p.included[invariant] {
		p.included[invariant], p.invariant = true, append(p.invariant, invariant)
	}
}
