package calculus

import "github.com/clprove/clprove/logic"

func unfold(c *Call) Inference {
	sets := []*ruleSet{c.set("unfold")}
	once := func(p place) *equation {
		if eq := byDefinition(p); eq != nil {
			return eq
		}
		return c.bySets(sets, c.Goal.Items, p)
	}
	var inference Inference
	var changed bool
	if i := c.Goal.Named(nameOf(c.target())); i >= 0 && c.Step.At == nil {
		if it := c.Goal.Items[i]; !it.unfolded && Folded(c.Claim().Defines, it.Formula) != it.Formula {
			if _, changed := rewriting(c.Goal, []int{i}, once); !changed {
				it.unfolded = true
				return weakening(c.Goal.Replace(i, it))
			}
		}
		inference, changed = rewriting(c.Goal, []int{i}, once)
	} else {
		inference, changed = c.rewriteAt(nil, only(c.pattern(c.target()), once))
	}
	if !changed {
		c.Fail("nothing here has a definition to unfold")
	}
	return inference
}

func byDefinition(p place) *equation {
	meaning := definition(p.formula)
	if meaning == nil {
		return nil
	}
	if _, err := logic.Translate(meaning); err != nil {
		return nil
	}
	return evident(p.formula, meaning)
}

// definition returns what a fixpoint stands for, or a norm or an operator of any semantics. Otherwise it returns nil.
func definition(e *logic.Expr) *logic.Expr {
	switch e.Op() {
	case logic.OpMu, logic.OpNu:
		return logic.Unfold(e)
	case logic.OpObliged, logic.OpPermitted, logic.OpForbidden:
		d := e.Symbol().Semantics.Norms[e.Op()]
		return plainNorms(must(logic.Substitution{d.Param: logic.NormAction(e)}.Apply(d.Body)))
	case logic.OpApply:
		return operatorDefinition(e)
	}
	return nil
}

func operatorDefinition(e *logic.Expr) *logic.Expr {
	operator, after := e.Symbol().Operator, e.Arg(1)
	define := func(d logic.Definition, value *logic.Expr) *logic.Expr {
		return plainNorms(must(logic.Substitution{d.Param: value, operator.After: after}.Apply(d.Body)))
	}
	switch α := must(logic.Expand(e.Arg(0))); {
	case α.IsStep():
		return define(operator.Step, α)
	case α.Op() == logic.OpTest:
		return define(operator.Test, α.Arg(0))
	case α.Op() == logic.OpSeq:
		return e.With(α.Arg(0), e.With(α.Arg(1), after))
	case α.Op() == logic.OpChoice && operator.Either:
		return logic.New(logic.OpOr, e.With(α.Arg(0), after), e.With(α.Arg(1), after))
	case α.Op() == logic.OpChoice:
		return logic.New(logic.OpAnd, e.With(α.Arg(0), after), e.With(α.Arg(1), after))
	}
	return nil
}

// plainNorms writes the norms at the top of a definition as a user would: a norm matches its steps itself.
func plainNorms(e *logic.Expr) *logic.Expr {
	switch e.Op() {
	case logic.OpObliged, logic.OpPermitted, logic.OpForbidden:
		if e.Symbol().Semantics.Exact {
			return e.Map(logic.Inexact)
		}
	case logic.OpNot, logic.OpAnd, logic.OpOr, logic.OpImplies, logic.OpIff:
		return e.Map(plainNorms)
	}
	return e
}
