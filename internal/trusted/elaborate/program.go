package elaborate

import (
	"strings"

	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// A programReader elaborates the statements in a formula.
type programReader struct{ *reader }

// isProgram reports whether what reads as an action begins with a parameter for statements.
func (r *resolver) isProgram(e *syntax.Expr) bool {
	if e.Op == syntax.Sequence {
		e = e.Args[0]
	}
	l := r.local(e.Text)
	return e.Op == syntax.Name && l != nil && l.symbol != nil && logic.StatementSort.Accepts(l.symbol.Sort)
}

// aboutProgram elaborates {U} A, {U} [S]A or [S]A.
func (r programReader) aboutProgram(e *syntax.Expr) *logic.Expr {
	last := len(e.Args) - 1
	op, args := logic.OpRun, r.programs(e.Args[:last])
	switch e.Op {
	case syntax.Updated:
		op = logic.OpUpdated
	case syntax.Box:
		args = []*logic.Expr{logic.Skip, args[0]}
	}
	return r.suspect(e, apply(e, op, append(args, r.formula(e.Args[last]))...))
}

func (r programReader) programs(written []*syntax.Expr) []*logic.Expr {
	all := make([]*logic.Expr, len(written))
	for i, e := range written {
		all[i] = r.program(e)
	}
	return all
}

// program elaborates a statement within a formula.
func (r programReader) program(e *syntax.Expr) *logic.Expr {
	switch e.Op {
	case syntax.TwoWays:
		return r.program(e.Args[0])
	case syntax.Statements, syntax.Sequence:
		return logic.Sequence(r.programs(e.Args)...)
	case syntax.Parallel, syntax.Exact: // braces with only names in them read as a step
		return logic.Parallel(r.programs(e.Args)...)
	case syntax.Becomes:
		target, value := r.both(e.Args[0], e.Args[1], nil)
		wantAlike(e.Args[1], target, value)
		return apply(e, logic.OpAssign, untyped(target), untyped(value))
	case syntax.Asserting:
		return r.asserting(e, logic.OpAssert)
	case syntax.Assuming:
		return r.asserting(e, logic.OpAssume)
	case syntax.Branching:
		return apply(e, logic.OpIf, r.formula(e.Args[0]), r.program(e.Args[1]), r.program(e.Args[2]))
	case syntax.Looping:
		// It says what a real loop does only if it forgets enough, which a procedure's does.
		parts := append(r.operands(&syntax.Expr{Args: e.Args[:4]}, logic.Bool), r.programs(e.Args[4:])...)
		if parts[4].Op() != logic.OpRef {
			fail(e.Args[4].Span, "a loop in a formula is a pattern for taclets, and forgets a parameter of kind Update; to verify a loop, write a `procedure`")
		}
		return apply(e, logic.OpWhile, parts...)
	}
	if e.Op != syntax.Name || e.Qualifier != "" || !r.isProgram(e) {
		fail(e.Span, "a statement must stand here, such as x := 1, or a parameter of kind Statement or Update")
	}
	return r.call(e, r.local(e.Text).symbol)
}

// asserting elaborates an `assert` or an `assume`, unless it might as well be an action with its arguments.
func (r programReader) asserting(e *syntax.Expr, op logic.Op) *logic.Expr {
	rest := strings.TrimSpace(strings.TrimPrefix(e.Span.Excerpt(), op.String()))
	if r.names[key{actions, op.String()}] != nil && strings.HasPrefix(rest, "(") {
		fail(e.Span, "`%s` is also an action; write %[1]s(…) for that, or drop the brackets for the statement", op)
	}
	return apply(e, op, r.formula(e.Args[0]))
}
