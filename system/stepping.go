package system

import (
	"cmp"
	"slices"

	"github.com/clprove/clprove/calculus"
	rules "github.com/clprove/clprove/calculus/infer"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// A statementRule is a rule of the tactic `step`.
type statementRule uint8

const (
	procedureStart statementRule = iota
	assignment
	ifSplit
	loopInvariant
	loopEnd
	loopBreak
	callContract
	callInline
	callEnd
	assertion
	procedureReturn
	procedureEnd
)

// In the figures, U is an update, V gives unknown values to what may be written, and ω is the other statements.
var statementRules = [...]calculus.BuiltInRule{
	procedureStart: {Name: "procedure_start", Text: "Assume what a procedure requires, and begin its body.",
		Premises: []string{"requires |- [body] ensures", "the same for each contract that it relies on"}, Conclusion: "|- correct(p)"},
	assignment: {Name: "assignment", Text: "Move an assignment into the update.",
		Premises: []string{"Γ |- {U || x := {U}e} [ω] A", "Γ |- {U} no fault"}, Conclusion: "Γ |- {U} [x := e; ω] A"},
	ifSplit: {Name: "if_split", Text: "Take each branch, with its condition.",
		Premises:   []string{"Γ, {U}c |- {U} [p; ω] A", "Γ, !{U}c |- {U} [q; ω] A", "Γ |- {U} no fault"},
		Conclusion: "Γ |- {U} [if c { p } else { q }; ω] A"},
	loopInvariant: {Name: "loop_invariant", Text: "Show that a round keeps the invariant, go on with it, and show it initially.",
		Premises: []string{
			"Γ, {U || V}(I and c) |- {U || V} [p] invariant", "Γ, {U || V}(I and !c) |- {U || V} [ω] A",
			"Γ |- {U}I",
		},
		Conclusion: "Γ |- {U} [while c invariant I { p }; ω] A"},
	loopEnd: {Name: "loop_end", Text: "Apply the update to the invariant and the measure, at the end of a round.",
		Premises: []string{"Γ |- {U}I", "Γ |- 0 <= n at the head and {U}n < n at the head"}, Conclusion: "Γ |- {U} [] invariant"},
	loopBreak: {Name: "loop_break", Text: "Go on after the loop.",
		Premises: []string{"Γ |- {U} [what follows the loop] A"}, Conclusion: "Γ |- {U} [break; ω] invariant"},
	callContract: {Name: "call_contract", Text: "Go on with what the callee ensures, and show what it requires.",
		Premises:   []string{"Γ, {U || V} ensures of p |- {U || V} [ω] A", "Γ |- {U} requires of p", "Γ |- {U} no fault"},
		Conclusion: "Γ |- {U} [x := p(e); ω] A"},
	callInline: {Name: "call_inline", Text: "Go into the body of a callee that has no contract.",
		Premises: []string{"Γ |- {U || p.y := {U}e} [body; end p; ω] A", "Γ |- {U} no fault"}, Conclusion: "Γ |- {U} [x := p(e); ω] A"},
	callEnd: {Name: "call_end", Text: "Come back from the body of a callee.",
		Premises: []string{"Γ |- {U || x := {U}p.result} [ω] A"}, Conclusion: "Γ |- {U} [end p; ω] A"},
	assertion: {Name: "assertion", Text: "Go on with what is asserted, and show it.",
		Premises: []string{"Γ, {U}B |- {U} [ω] A", "Γ |- {U}B"}, Conclusion: "Γ |- {U} [assert B; ω] A"},
	procedureReturn: {Name: "procedure_return", Text: "Set the result, and drop the rest of the body.",
		Premises: []string{"Γ |- {U || result := {U}e} [] ensures", "Γ |- {U} no fault"}, Conclusion: "Γ |- {U} [return e; ω] A"},
	procedureEnd: {Name: "procedure_end", Text: "Apply the update to each post-condition.",
		Premises: []string{"Γ |- {U}B, for each `ensures B`"}, Conclusion: "Γ |- {U} [] ensures"},
}

// locate returns the position of the formula that `step` works on, or -1.
// The point is nil if that is the claim itself.
func locate(claim *logic.Claim, g *calculus.Goal) (int, *point) {
	for i, it := range g.Items {
		if p, ok := it.Running().(*point); ok && it.Right {
			return i, p
		}
	}
	// A side goal may be the claim's whole formula over again. To start on that would never end.
	isSide := slices.ContainsFunc(checks[:], func(c struct{ label, trouble string }) bool { return c.label == g.Label })
	if claim.System == nil || claim.System.Property != nil || isSide {
		return -1, nil
	}
	return slices.IndexFunc(g.Items, func(it calculus.Item) bool { return it.Right && it.Formula == claim.Formula }), nil
}

func fitting(claim *logic.Claim, g *calculus.Goal) *calculus.BuiltInRule {
	switch i, p := locate(claim, g); {
	case i < 0:
		return nil
	case p == nil:
		return &statementRules[procedureStart]
	default:
		return &statementRules[p.rule]
	}
}

func stepOnce(c *calculus.Call) calculus.Inference {
	rule := fitting(c.Claim(), c.Goal)
	switch about := c.Claim().System; {
	case rule == nil && about != nil && about.Property != nil:
		c.Fail("`step` is for procedures; a claim about runs is opened by `execute`")
	case rule == nil:
		c.Fail("`step` needs `correct(p)` or statements on the right")
	case len(c.Step.Args) > 0 && c.Name(c.Step.Args[0]) != rule.Name:
		c.Fail("`%s` does not apply here; the rule that does is `%s`", c.Step.Args[0], rule.Name)
	}
	i, p := locate(c.Claim(), c.Goal)
	if p == nil {
		return start(c, i)
	}
	s := stepping{c, c.Goal.Items[i].Name}
	if len(p.premises) == 0 {
		return calculus.Inference{Justify: func(b *rules.Builder, _ []rules.Fact) rules.Fact { return b.Truth() }}
	}
	return s.split(c.Goal, p.premises, p.branches)
}

// A stepping takes the formula of a point apart, by shipped taclets.
type stepping struct {
	*calculus.Call
	name string // of that formula
}

// split leaves a goal for each premise.
func (s stepping) split(g *calculus.Goal, premises []premise, branches bool) calculus.Inference {
	last := len(premises) - 1
	switch {
	case last == 0:
		return s.assume(g, premises[0], len(premises[0].given))
	case last == 1 && branches:
		return byPosition(s.ApplyShipped("by_condition", g, s.name), func(k int, g *calculus.Goal) calculus.Inference {
			return s.assume(g, premises[k], 0)
		})
	}
	return byPosition(s.ApplyShipped("and_right", g, s.name), func(k int, g *calculus.Goal) calculus.Inference {
		if k == 0 {
			return s.split(g, premises[:last], branches)
		}
		return s.assume(g, premises[last], len(premises[last].given))
	})
}

// byPosition goes on with each goal of an inference, and tells which it is.
func byPosition(first calculus.Inference, next func(int, *calculus.Goal) calculus.Inference) calculus.Inference {
	return first.Then(func(g *calculus.Goal) calculus.Inference { return next(slices.Index(first.Goals, g), g) })
}

// assume moves the last n of what a premise is given to the left, and then shows the goal as that of the premise.
func (s stepping) assume(g *calculus.Goal, p premise, n int) calculus.Inference {
	if n > 0 {
		return s.ApplyShipped("implies_right", g, s.name).Then(func(g *calculus.Goal) calculus.Inference {
			return s.assume(g, p, n-1)
		})
	}
	goal := calculus.Item{Formula: p.goal, Right: true}
	if p.next != nil {
		goal.Program = p.next
	}
	g = g.Replace(g.Named(s.name), goal)
	g.Label = cmp.Or(p.label, s.Goal.Label)
	return calculus.Inference{
		Goals:   []*calculus.Goal{g},
		Justify: func(_ *rules.Builder, facts []rules.Fact) rules.Fact { return facts[0] },
	}
}

// start leaves a goal for each procedure. That its paths, one by one, give the
// checks of the claim's formula is left to the kernel's first-order rule.
func start(c *calculus.Call, i int) calculus.Inference {
	claim := c.Claim()
	bodies, err := explore(c.Context(), c.Scope().Module().Semantics, claim)
	if err != nil {
		c.Fail("%v", err)
	}
	var inference calculus.Inference
	bodyOf := map[*logic.Expr]int{}
	for k, body := range bodies {
		goal := c.Goal.Replace(i, calculus.Item{Formula: body.formula(), Right: true})
		inference.Goals = append(inference.Goals, goal.Knowing(nameable(body.formula())...))
		for _, check := range body.checks {
			bodyOf[rules.Core(check.Formula)] = k
		}
	}
	inference.Justify = func(b *rules.Builder, facts []rules.Fact) rules.Fact {
		var prove func(e *logic.Expr) rules.Fact
		prove = func(e *logic.Expr) rules.Fact {
			k, isCheck := bodyOf[e]
			switch {
			case e == logic.True:
				return b.Truth()
			case !isCheck && e.Op() == logic.OpAnd:
				return b.Cut(b.Cut(b.Both(e.Arg(0), e.Arg(1)), e.Arg(0), prove(e.Arg(0))), e.Arg(1), prove(e.Arg(1)))
			}
			paths := rules.Core(bodies[k].formula())
			return b.Cut(b.Axiom(sequent.FirstOrder, paths, logic.Not(e)), paths, facts[k])
		}
		return prove(rules.Core(claim.Formula))
	}
	return byPosition(inference, func(k int, g *calculus.Goal) calculus.Inference {
		return stepping{c, c.Goal.Items[i].Name}.assume(g, bodies[k].premise, len(bodies[k].given))
	})
}
