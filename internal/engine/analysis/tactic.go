package analysis

import (
	"slices"

	"github.com/clprove/clprove/calculus"
	"github.com/clprove/clprove/internal/engine/infer"
	"github.com/clprove/clprove/internal/trusted/conduct"
	"github.com/clprove/clprove/internal/trusted/safety"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// Execute is the tactic `execute` for a claim about the runs of contracts. It proves
// the invariants that it is given, and with them and those that the search finds, the claim.
func Execute(c *calculus.Call) calculus.Inference {
	claim := c.Claim()
	if c.Step.Decreases != nil || !slices.ContainsFunc(c.Goal.Items, func(it calculus.Item) bool { return it.Right && it.Formula == claim.Formula }) {
		c.Fail("for a claim about contracts, `execute` is the first step and takes only invariants")
	}
	var problem *safety.Problem
	var module *spec.Module
	var candidates []*logic.Expr
	switch p := claim.Problem.(type) {
	case *conduct.Freedom:
		module, problem = p.Module, p.Problem()
	case *conduct.Comparison:
		module, problem, candidates = p.Theirs.Network.Module, p.Problem, pairings(p)
	case *conduct.Compliance:
		module, problem = p.Theirs.Network.Module, p.Problem
	}
	c.Goal = c.Goal.Knowing(calculus.Nameable(claim.Formula)...)
	var invariants []*logic.Expr
	for _, arg := range c.Step.Args {
		if invariants = append(invariants, infer.Core(c.Formula(arg))); !invariants[len(invariants)-1].Present() {
			c.Fail("an invariant is a condition on one state, and `%s` is not", arg)
		}
	}
	engine := newSearch(problem, module.Laws, c.Decider().Solver(), append(candidates, invariants...))
	for i, answer := range engine.CheckAll(c.Context(), invariants) {
		if answer.Run != nil {
			c.Fail("`%s` is no invariant: it is false after step %d of some run", c.Step.Args[i], runOf(module, answer.Run).Steps())
		} else if !answer.Holds {
			c.Fail("`%s` is not shown to be an invariant: %v", c.Step.Args[i], answer.Reason)
		}
	}
	for _, answer := range engine.CheckAll(c.Context(), problem.Safe) {
		if answer.Run != nil {
			c.Fail("no invariant can prove this goal: it is false after step %d of some run", runOf(module, answer.Run).Steps())
		} else if !answer.Holds {
			c.Fail("these invariants are too weak: %v", answer.Reason)
		}
	}
	proof, err := engine.Prove(c.Context(), problem)
	if err != nil {
		c.Fail("%v", err)
	}
	return calculus.Inference{Justify: func(b *infer.Builder, _ []infer.Fact) infer.Fact { return b.Include(problem.Formula(), proof.Steps()) }}
}
