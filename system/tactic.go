package system

import (
	"slices"

	"github.com/clprove/clprove/calculus"
	rules "github.com/clprove/clprove/calculus/infer"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/logic/symbolic"
)

// Tactics returns the tactics for claims about systems and procedures.
func Tactics() []calculus.Tactic {
	return []calculus.Tactic{{
		Name: "execute", Usage: "execute [INVARIANT, …]", MaxArgs: calculus.AnyNumber, Run: execute,
		Doc: "run a procedure or a system symbolically, with these further invariants, and leave its side goals",
	}, {
		Name: "step", Usage: "step [RULE]", MaxArgs: 1, Run: stepOnce, Rules: statementRules[:], Fitting: fitting,
		Doc: "apply the rule for the first statement of a procedure",
	}}
}

func execute(c *calculus.Call) calculus.Inference {
	claim, decider := c.Claim(), c.Decider()
	if claim.System == nil || !slices.ContainsFunc(c.Goal.Items, func(it calculus.Item) bool { return it.Right && it.Formula == claim.Formula }) {
		c.Fail("`execute` is the first step for a claim about a system or a procedure")
	}
	if len(c.Step.Args) > 0 && claim.System.Property == nil {
		c.Fail("the invariants of a procedure stand at its loops")
	}
	laws := usable(decider.Laws())
	invariants, _, err := infer(c.Context(), decider.Kernel().Solver, claim.System, laws)
	if err != nil {
		c.Fail("%v", err)
	}
	for _, arg := range c.Step.Args {
		formula := symbolic.Core(c.Formula(arg))
		if !formula.Present() {
			c.Fail("an invariant is a condition on one state, and `%s` is not", arg)
		}
		for _, part := range logic.Operands(logic.OpAnd, formula) {
			invariants = append(invariants, invariant{formula: part})
		}
	}
	p := newProver(c.Context(), claim.System, laws, invariants, effortFor(claim.System))
	p.itemized = true
	if err := p.claim(claim.Formula); err != nil {
		c.Fail("%v", err)
	}
	var inference calculus.Inference
	in := c.Scope().Module().Semantics
	for i := range p.Proof {
		if g := p.sides[i]; g != nil {
			var items []calculus.Item
			for _, given := range g.given {
				items = append(items, calculus.Item{Formula: readable(in, given)})
			}
			goal := c.Goal.With(append(items, calculus.Item{Formula: readable(in, g.goal), Right: true})).Labelled(g.label())
			inference.Goals = append(inference.Goals, goal.Knowing(nameable(with(g.given, g.goal)...)...))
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

// readable restores the connectives of a core formula, if that leaves its translation as it is.
func readable(in *logic.Semantics, core *logic.Expr) *logic.Expr {
	if sugared := in.Sugar(core); symbolic.Core(sugared) == core {
		return sugared
	}
	return core
}

// nameable returns the symbols of the formulas that a script needs to be told of.
func nameable(all ...*logic.Expr) []*logic.Symbol {
	return slices.DeleteFunc(logic.Symbols(all...), func(s *logic.Symbol) bool { return s.Kind == logic.ActionName || s.Kind == logic.Member })
}
