package logic

import (
	"errors"
	"slices"
)

// Map returns e with f applied to each operand.
func (e *Expr) Map(f func(*Expr) *Expr) *Expr {
	args := make([]*Expr, 0, 3)
	for _, arg := range e.args {
		args = append(args, f(arg))
	}
	if slices.Equal(args, e.args) {
		return e
	}
	return e.With(args...)
}

// Rewrite makes e anew. The rule gets each distinct part that is reached, once,
// and a function that rewrites other parts. It does not count binders.
func Rewrite(e *Expr, rule func(e *Expr, rewrite func(*Expr) *Expr) *Expr) *Expr {
	memo := map[*Expr]*Expr{}
	var rewrite func(e *Expr) *Expr
	rewrite = func(e *Expr) *Expr {
		result := memo[e]
		if result == nil {
			result = rule(e, rewrite)
			memo[e] = result
		}
		return result
	}
	return rewrite(e)
}

// Replace is a [Rewrite] from the bottom up: the function gets each part with its new
// operands. Those of a condition on the step are read in another state, and stay.
func Replace(e *Expr, with func(e *Expr, args []*Expr) *Expr) *Expr {
	return Rewrite(e, func(e *Expr, rewrite func(*Expr) *Expr) *Expr {
		args := e.Args()
		if e.Op() != OpContains && e.Op() != OpExactly {
			for i, arg := range args {
				args[i] = rewrite(arg)
			}
		}
		return with(e, args)
	})
}

// Old restates e, as read in a state, for a successor of that state.
func Old(e *Expr) (*Expr, error) {
	if !e.Present() {
		return nil, errors.New("old(…) can hold only constants, variables and facts")
	}
	return reread(e, ReadsState, OpOld), nil
}

// Present undoes [Old].
func Present(e *Expr) *Expr { return reread(e, ReadsPast, OpRef) }

// reread makes each variable that has the trait an Old, or a Ref.
func reread(e *Expr, trait Traits, op Op) *Expr {
	return Rewrite(e, func(e *Expr, rewrite func(*Expr) *Expr) *Expr {
		if !e.Has(trait) {
			return e
		}
		result := e.Map(rewrite)
		if s := e.Symbol(); e.Op() == OpOld || op == OpOld && s != nil && (s.Kind == Variable || s.Kind == Parameter) {
			return must(Make(Head{Op: op, Symbol: s}, result.args...))
		}
		return result
	})
}
