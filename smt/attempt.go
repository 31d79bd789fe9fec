package smt

import (
	"context"

	"github.com/clprove/clprove/logic"
)

// Attempt is [Session.Contradictory], but gives up after so much work, as Z3 counts it, on any machine.
// It asks only in the first of the ways that Contradictory tries, and an answer is remembered for that.
func (s *Session) Attempt(ctx context.Context, formulas []*logic.Expr, limit Work) (bool, error) {
	if s == nil {
		return false, errNoSession
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	solution, err := s.memory.answer(formulas, wantVerdict, func() (Solution, error) {
		states := []State{{Formulas: formulas}}
		if aboutValues(states[0]) {
			return s.refute(Allowing(ctx, limit), states, wantVerdict, rounds[:])
		}
		q, err := s.prepare(states, wantVerdict, anyModel, nil, window{}, 0)
		if err != nil {
			return Solution{}, err
		}
		solution, err := s.follow(ctx, states, q, plan{anyModel, plainly}, limit)
		if err == nil && !solution.Unsat && q.approximate {
			err = errNoDates
		}
		return solution, err
	})
	return solution.Unsat, err
}
