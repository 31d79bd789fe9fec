package elaborate

import (
	"strings"

	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// A programReader elaborates the statements in a formula.
type programReader struct{ *reader }

// isProgram reports whether what reads as an action begins with a parameter for statements.
func (c *resolver) isProgram(e *syntax.Expr) bool {
	if e.Op == syntax.Sequence {
		e = e.Args[0]
	}
	l := c.local(e.Text)
	return e.Op == syntax.Name && l != nil && l.symbol != nil && logic.StatementSort.Accepts(l.symbol.Sort)
}

// aboutProgram elaborates {U} A, {U} [S]A or [S]A.
func (c programReader) aboutProgram(e *syntax.Expr) *logic.Expr {
	last := len(e.Args) - 1
	op, args := logic.OpRun, c.programs(e.Args[:last])
	switch e.Op {
	case syntax.Updated:
		op = logic.OpUpdated
	case syntax.Box:
		args = []*logic.Expr{logic.Skip, args[0]}
	}
	return c.suspect(e, apply(e, op, append(args, c.formula(e.Args[last]))...))
}

func (c programReader) programs(written []*syntax.Expr) []*logic.Expr {
	all := make([]*logic.Expr, len(written))
	for i, e := range written {
		all[i] = c.program(e)
	}
	return all
}

// program elaborates a statement within a formula.
func (c programReader) program(e *syntax.Expr) *logic.Expr {
	switch e.Op {
	case syntax.TwoWays:
		return c.program(e.Args[0])
	case syntax.Statements, syntax.Sequence:
		return logic.Sequence(c.programs(e.Args)...)
	case syntax.Parallel, syntax.Exact: // braces with only names in them read as a step
		return logic.Parallel(c.programs(e.Args)...)
	case syntax.Becomes:
		target, value := c.both(e.Args[0], e.Args[1], nil)
		wantAlike(e.Args[1], target, value)
		return apply(e, logic.OpAssign, untyped(target), untyped(value))
	case syntax.Asserting:
		return c.asserting(e, logic.OpAssert)
	case syntax.Assuming:
		return c.asserting(e, logic.OpAssume)
	case syntax.Branching:
		return apply(e, logic.OpIf, c.formula(e.Args[0]), c.program(e.Args[1]), c.program(e.Args[2]))
	case syntax.Looping:
		// It says what a real loop does only if it forgets enough, which a procedure's does.
		parts := append(c.operands(&syntax.Expr{Args: e.Args[:4]}, logic.Bool), c.programs(e.Args[4:])...)
		if parts[4].Op() != logic.OpRef {
			fail(e.Args[4].Span, "a loop in a formula is a pattern for taclets, and forgets a parameter of kind Update; to verify a loop, write a `procedure`")
		}
		return apply(e, logic.OpWhile, parts...)
	}
	if e.Op != syntax.Name || e.Qualifier != "" || !c.isProgram(e) {
		fail(e.Span, "a statement must stand here, such as x := 1, or a parameter of kind Statement or Update")
	}
	return c.call(e, c.local(e.Text).symbol)
}

// asserting elaborates an `assert` or an `assume`, unless it might as well be an action with its arguments.
func (c programReader) asserting(e *syntax.Expr, op logic.Op) *logic.Expr {
	rest := strings.TrimSpace(strings.TrimPrefix(e.Span.Excerpt(), op.String()))
	if c.names[key{actions, op.String()}] != nil && strings.HasPrefix(rest, "(") {
		fail(e.Span, "`%s` is also an action; write %[1]s(…) for that, or drop the brackets for the statement", op)
	}
	return apply(e, op, c.formula(e.Args[0]))
}
