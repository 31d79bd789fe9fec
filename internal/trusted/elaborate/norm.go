package elaborate

import (
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// A normReader elaborates norms, their periods, and the times that bring them into force.
type normReader struct{ *reader }

// normHead returns the head of O(α), P(α) or F(α).
func (r normReader) normHead(norm *syntax.Expr) logic.Head {
	in, op := r.semanticsOf(norm), notation.NormOp(norm.Text)
	if _, defined := in.Norms[op]; !defined {
		fail(norm.Span, "semantics %s has not defined %s; a norm can use only those defined before it", in.Name, norm.Text)
	}
	return logic.Head{Op: op, Symbol: in.Symbol}
}

// norm elaborates O, P or F with its deadline and its reparation, if it has them.
func (r normReader) norm(e *syntax.Expr) *logic.Expr {
	timed := e
	if e.Op == syntax.Else {
		timed = e.Args[0]
	}
	bare := timed
	if timed.Op != syntax.Norm {
		bare = timed.Args[0]
	}
	head := r.normHead(bare)
	checkForm(e, timed, head.Op)

	α, p := r.openAction(bare.Args[0])
	reparation := logic.True
	var outer []*logic.Symbol
	if head.Op == logic.OpForbidden {
		if e.Op == syntax.Else {
			reparation = p.within(func() *logic.Expr { return r.formula(e.Args[1]) })
		}
		outer = union(occurring(p.shared, reparation), p.spanningSteps(α))
	} else if e.Op == syntax.Else {
		reparation = r.formula(e.Args[1])
	}
	α, outer = p.close(α, outer)
	norm := r.suspect(bare, build(bare, head, α))
	switch {
	case timed != bare:
		norm = r.deadline(timed, norm, reparation)
	case e.Op == syntax.Else:
		norm = apply(e, logic.OpElse, norm, reparation)
	}
	return r.quantify(logic.OpForall, outer, norm)
}

// checkForm refuses a deadline or a reparation that does not go with its norm.
func checkForm(e, timed *syntax.Expr, norm logic.Op) {
	switch {
	case e.Op == syntax.Else && norm == logic.OpPermitted:
		fail(e.Span, "a permission cannot be violated, so it takes no `else`; write O(a) else A, or F(a) else A")
	case e.Op == syntax.Else && timed.Op == syntax.Sometime:
		fail(e.Span, "`eventually` has no deadline to miss, so it takes no `else`; write O(a) within 30 days else A")
	case timed.Op == syntax.For && norm == logic.OpObliged:
		fail(timed.Span, "`for` goes with F and P; write O(a) within 30 days")
	case timed.Op != syntax.For && timed.Op != syntax.Norm && norm != logic.OpObliged:
		fail(timed.Span, "`within`, `by` and `eventually` go with O; write F(a) for 30 days, or P(a) for 30 days")
	}
}

// exclusiveChoice elaborates O(α) (+) O(β), which is O(α + β), and the same for P.
func (r normReader) exclusiveChoice(e *syntax.Expr) *logic.Expr {
	var head logic.Head
	choice := r.chain(e, logic.OpChoice, func(operand *syntax.Expr) *logic.Expr {
		if operand.Op == syntax.Else {
			fail(operand.Span, "(+) takes no `else`; write O(a + b) else A")
		}
		norm := r.formula(operand)
		if head.Symbol == nil {
			head = norm.Head()
		}
		if norm.Head() != head || head.Op != logic.OpObliged && head.Op != logic.OpPermitted {
			fail(operand.Span, "(+) joins two obligations or two permissions, as in O(a) (+) O(b); write `or` between other formulas")
		}
		return norm.Arg(0)
	})
	return build(e, head, choice)
}
