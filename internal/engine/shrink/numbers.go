package shrink

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/logic"
)

// maxRounding bounds the digits, on either side of the point, to which a number is rounded.
const maxRounding = 6

// simplifyNumbers replaces each number, wherever it occurs, by the plainest that will do.
func (s *shrinker) simplifyNumbers() {
	var numbers []*logic.Expr
	mapNumbers(s.best.Structure().Clone(), func(n *logic.Expr) *logic.Expr {
		if !slices.Contains(numbers, n) {
			numbers = append(numbers, n)
		}
		return n
	})
	for _, old := range numbers {
		for _, plainer := range plainerThan(old) {
			if s.try(func(m *model.Structure) {
				mapNumbers(m, func(n *logic.Expr) *logic.Expr {
					if n == old {
						return plainer
					}
					return n
				})
			}) {
				break
			}
		}
	}
}

// plainerThan lists numbers to try in place of n, plainest first. They are whole if n is.
func plainerThan(n *logic.Expr) []*logic.Expr {
	if n == logic.Integer(0) {
		return nil
	}
	candidates := []*logic.Expr{logic.Integer(0), logic.Integer(1), logic.Integer(2), logic.Integer(-1)}
	for digits := int64(-maxRounding); digits <= maxRounding; digits++ {
		if rounded, err := model.Compute(logic.OpRound, n, logic.Integer(digits)); err == nil && !slices.Contains(candidates, rounded) {
			candidates = append(candidates, rounded)
		}
	}
	if i := slices.Index(candidates, n); i >= 0 {
		return candidates[:i]
	}
	// Rounding must not trade a short fraction, such as 1/3, for a long decimal.
	return slices.DeleteFunc(candidates, func(c *logic.Expr) bool {
		return c.Number().Denom().Cmp(n.Number().Denom()) > 0
	})
}

// mapNumbers leaves dates and times alone, since a small number is no plainer as a date.
func mapNumbers(m *model.Structure, f func(*logic.Expr) *logic.Expr) {
	number := func(e *logic.Expr, as *logic.Sort) *logic.Expr {
		if e.Op() == logic.OpNumber && as == nil {
			return f(e)
		}
		return e
	}
	within := func(e *logic.Expr) *logic.Expr {
		if e.Op() != logic.OpRef {
			return e
		}
		args := slices.Clone(e.Args())
		for i, arg := range args {
			args[i] = number(arg, e.Symbol().Params[i].As)
		}
		return e.With(args...)
	}
	valuation := func(values model.Valuation) {
		for i, a := range values {
			values[i] = logic.Assignment{Target: within(a.Target), Value: number(a.Value, logic.As(a.Target, nil))}
		}
	}
	valuation(m.Constants)
	valuation(m.Before)
	for _, state := range m.States {
		valuation(state.Values)
		for i, action := range state.Done {
			state.Done[i] = within(action)
		}
	}
}
