package spec

import "github.com/clprove/clprove/logic"

// Matches returns what a Contains or an Exactly of the wanted actions says of a
// step that is exactly those done: no action is wanted more often than it is done.
// The arguments of both are read in the same state. The result is core if they are.
func Matches(op logic.Op, wanted, done []*logic.Expr) *logic.Expr {
	if len(wanted) > len(done) || op == logic.OpExactly && len(wanted) != len(done) {
		return logic.Never
	}
	count := func(action *logic.Expr, among []*logic.Expr) (some, sum *logic.Expr) {
		some, sum = logic.Never, logic.Integer(0)
		for _, other := range among {
			if other.Symbol() == action.Symbol() {
				same := logic.AllEqual(action.Args(), other.Args())
				some, sum = logic.Or(some, same), logic.New(logic.OpAdd, sum, logic.Ite(same, logic.Integer(1), logic.Integer(0)))
			}
		}
		return some, sum
	}
	all := logic.True
	for _, action := range wanted {
		some, times := count(action, done)
		if all = logic.And(all, some); len(wanted) > 1 {
			_, needed := count(action, wanted)
			all = logic.And(all, logic.Not(logic.New(logic.OpLess, times, needed)))
		}
	}
	return all
}
