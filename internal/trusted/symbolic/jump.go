package symbolic

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// An exit is a block or a loop, or the body if that is nil, and the flag that a jump out of it raises.
type exit struct {
	of   *spec.Statement
	flag *logic.Expr
}

func isJump(s *spec.Statement) bool { return s.Kind == spec.Leave || s.Kind == spec.Return }

// leavesEarly reports whether s is an `if` whose first branch ends in a jump.
func leavesEarly(s *spec.Statement) bool {
	return s.Kind == spec.If && len(s.Body) > 0 && isJump(s.Body[len(s.Body)-1])
}

// takenBy reports whether the statements may jump to the exit. A search that unrolls a loop puts it inside itself.
func (e exit) takenBy(body []*spec.Statement) bool {
	return slices.ContainsFunc(body, func(s *spec.Statement) bool {
		return isJump(s) && s.Leaves == e.of || s != e.of && (e.takenBy(s.Body) || e.takenBy(s.Else))
	})
}

// lower takes down the flag, if the body may raise it.
func (e exit) lower(body []*spec.Statement) *logic.Expr {
	if !e.takenBy(body) {
		return logic.Skip
	}
	return assign(e.flag, logic.False)
}

// inside returns the frame for the body of a block or a loop, and what must come before that.
func (f *Frame) inside(s *spec.Statement, flag string) (*Frame, *logic.Expr) {
	inner, e := *f, exit{s, local(flag, logic.Bool)}
	inner.exits = append(slices.DeleteFunc(slices.Clone(f.exits), func(outer exit) bool { return outer.of == s }), e)
	return &inner, e.lower(s.Body)
}

func (f *Frame) flag(of *spec.Statement) *logic.Expr {
	return f.exits[slices.IndexFunc(f.exits, func(e exit) bool { return e.of == of })].flag
}

// jumped says, after the statements, that a jump has ended them.
func (f *Frame) jumped(body []*spec.Statement) *logic.Expr {
	some := logic.Never
	for _, e := range slices.Backward(f.exits) {
		if e.takenBy(body) {
			some = logic.Or(some, e.flag)
		}
	}
	return some
}
