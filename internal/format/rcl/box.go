package rcl

import (
	"slices"

	"github.com/clprove/clprove/syntax"
)

// box returns [trigger](body) as RECALL reads it.
func box(span syntax.Span, trigger, body *syntax.Expr) *syntax.Expr {
	node := func(op syntax.Op, args ...*syntax.Expr) *syntax.Expr {
		return &syntax.Expr{Op: op, Args: args, Span: span}
	}
	each := func(op syntax.Op, actions []*syntax.Expr) *syntax.Expr {
		var boxes []*syntax.Expr
		for _, action := range actions {
			boxes = append(boxes, box(span, action, body))
		}
		return junction(op, span, boxes)
	}
	switch plain := body.Op != syntax.False && !leavesChoice(trigger); {
	case plain && trigger.Op == syntax.Star && trigger.Args[0].Op == syntax.Any:
		return node(syntax.Always, body)
	case plain:
		return node(syntax.Box, trigger, body)
	case trigger.Op == syntax.Sequence:
		return box(span, trigger.Args[0], box(span, chain(syntax.Sequence, span, trigger.Args[1:]), body))
	case trigger.Op == syntax.Choice:
		return each(syntax.And, trigger.Args)
	case trigger.Op == syntax.Leave && !isStep(trigger): // a choice of longer actions
		return each(syntax.Or, negations(trigger.Args[0].Args))
	case leavesChoice(trigger):
		panic(syntax.Errorf(trigger.Span, "`!` of a choice between sequences cannot stand under * or &"))
	case trigger.Op == syntax.Star:
		return body
	}
	// A step after which the contract is false is one that it forbids.
	return &syntax.Expr{Op: syntax.Norm, Text: "F", Args: []*syntax.Expr{trigger}, Span: span}
}

// negation returns !action as RECALL reads it, which is operand by operand.
// That is CL's reading only for single steps. A choice of longer actions is left to [box].
func negation(span syntax.Span, action *syntax.Expr) *syntax.Expr {
	switch {
	case action.Op == syntax.Sequence || action.Op == syntax.Star:
		return &syntax.Expr{Op: action.Op, Args: negations(action.Args), Span: span}
	case action.Op == syntax.Together && !isStep(action):
		return &syntax.Expr{Op: syntax.Choice, Args: negations(action.Args), Span: span}
	}
	return &syntax.Expr{Op: syntax.Leave, Args: []*syntax.Expr{action}, Span: span}
}

func negations(actions []*syntax.Expr) (negated []*syntax.Expr) {
	for _, action := range actions {
		negated = append(negated, negation(action.Span, action))
	}
	return negated
}

// isStep reports whether every run of an action is one step.
func isStep(action *syntax.Expr) bool {
	return action.Op != syntax.Sequence && action.Op != syntax.Star && !slices.ContainsFunc(action.Args, func(e *syntax.Expr) bool { return !isStep(e) })
}

func leavesChoice(action *syntax.Expr) bool {
	return action.Op == syntax.Leave && !isStep(action) || slices.ContainsFunc(action.Args, leavesChoice)
}

// junction joins clauses by And or Or, and leaves no `false` among them.
func junction(op syntax.Op, span syntax.Span, clauses []*syntax.Expr) *syntax.Expr {
	isFalse := func(e *syntax.Expr) bool { return e.Op == syntax.False }
	others := slices.DeleteFunc(slices.Clone(clauses), isFalse)
	if len(others) == 0 || op == syntax.And && len(others) < len(clauses) {
		return &syntax.Expr{Op: syntax.False, Span: span}
	}
	return chain(op, span, others)
}
