package system

import (
	"cmp"
	"context"
	"slices"

	"github.com/clprove/clprove/calculus"
	rules "github.com/clprove/clprove/internal/engine/infer"
	"github.com/clprove/clprove/internal/trusted/concrete"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

// Tactics returns the tactics for claims about systems and procedures.
func Tactics() []calculus.Tactic {
	return []calculus.Tactic{{
		Name: "execute", Usage: "execute [INVARIANT, …] [decreases TERM, …]", Takes: calculus.Decreases, MaxArgs: calculus.AnyNumber, Run: execute,
		Doc: "run a procedure or a system symbolically, with these further invariants and this measure, and leave its side goals",
	}, calculus.Stepping(enterEvent)}
}

// isWhole reports whether the call's goal is still its claim.
func isWhole(c *calculus.Call) bool {
	return slices.ContainsFunc(c.Goal.Items, func(it calculus.Item) bool { return it.Right && it.Formula == c.Claim().Formula })
}

// outline writes the proof that looks least far ahead and has no side goal that is plainly false, or else the plainest.
func outline(c *calculus.Call, laws formulas, invariants formulas) (plainest *prover) {
	claim, ranker := c.Claim(), newRanker(c.Decider().Solver(), laws, nesting)
	ranker.given = measureGiven(c)
	for effort := effortFor(claim.System); effort <= unfoldingAlways; effort++ {
		p := newProver(c.Context(), claim.System, ranker, invariants, effort)
		p.itemized = true
		switch err := p.claim(claim.Formula); {
		case err != nil && plainest == nil:
			c.Fail("%v", err)
		case err != nil:
			return plainest
		case claim.System.Property == nil || !p.hasFalseGoal(c.Context(), c.Decider().Solver()):
			return p
		}
		plainest = cmp.Or(plainest, p)
	}
	return plainest
}

func (p *prover) hasFalseGoal(ctx context.Context, solver *smt.Session) bool {
	const little = 100
	for i := range p.Proof {
		if g := p.sides[i]; g != nil {
			if holds, err := solver.Contradictory(smt.Allowing(ctx, little), with(g.given, logic.Not(g.goal))); err == nil && !holds {
				return true
			}
		}
	}
	return false
}

// measureGiven returns what the call has after `decreases`, or nil.
func measureGiven(c *calculus.Call) *spec.Measure {
	if c.Step.Decreases == nil {
		return nil
	}
	if !concrete.Live(c.Claim().System) {
		c.Fail("this claim does not ask that anything comes about, so it needs no `decreases`")
	}
	var measure spec.Measure
	for _, arg := range c.Step.Decreases {
		term := symbolic.Core(c.Term(arg, logic.Int))
		if !term.Present() {
			c.Fail("a measure is a number in one state, and `%s` is not", arg)
		}
		measure.Terms = append(measure.Terms, term)
	}
	return &measure
}

func execute(c *calculus.Call) calculus.Inference {
	claim, decider := c.Claim(), c.Decider()
	if claim.System == nil || !isWhole(c) {
		c.Fail("`execute` is the first step for a claim about a system or a procedure")
	}
	if len(c.Step.Args) > 0 && claim.System.Property == nil {
		c.Fail("the invariants of a procedure stand at its loops")
	}
	q := newInquiry(decider, nil, claim)
	if err := q.sift(c.Context(), nil, nil); err != nil {
		c.Fail("%v", err)
	}
	laws, invariants := q.laws, q.invariants
	for _, arg := range c.Step.Args {
		formula := symbolic.Core(c.Formula(arg))
		if !formula.Present() {
			c.Fail("an invariant is a condition on one state, and `%s` is not", arg)
		}
		invariants = append(invariants, logic.Operands(logic.OpAnd, formula)...)
	}
	p, sources := outline(c, laws, invariants), sourcesOf(claim.System)
	var inference calculus.Inference
	for i := range p.Proof {
		if g := p.sides[i]; g != nil {
			goal := c.Goal.With(sideGoal(c, sources, g.given, g.goal)).Labelled(g.label())
			inference.Goals = append(inference.Goals, goal.Knowing(calculus.Nameable(with(g.given, g.goal)...)...))
		}
	}
	inference.Justify = func(b *rules.Builder, premises []rules.Fact) rules.Fact {
		facts := make([]rules.Fact, len(p.Proof))
		for i, step := range p.Proof {
			var literals formulas
			for _, f := range step.Left {
				literals = append(literals, f.Expr)
			}
			for _, f := range step.Right {
				literals = append(literals, logic.Not(f.Expr))
			}
			var cited []rules.Fact
			for _, premise := range step.Premises {
				cited = append(cited, facts[premise])
			}
			if p.sides[i] != nil {
				facts[i], premises = premises[0], premises[1:]
			} else {
				step.Premises, step.Left, step.Right = nil, nil, nil
				facts[i] = b.Step(step, literals, cited...)
			}
		}
		return facts[len(facts)-1]
	}
	return inference
}
