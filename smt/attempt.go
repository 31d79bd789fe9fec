package smt

import (
	"context"
	"fmt"
	"time"

	"github.com/clprove/clprove/logic"
)

// slowestWork is how much of its work Z3 is taken to do in a millisecond at least. It does not count all that it does.
const slowestWork = 50

// Attempt is [Session.Contradictory], but gives up after so much work, as Z3 counts it, on any machine.
// It asks only in the first of the ways that Contradictory tries, and an answer is remembered for that.
func (s *Session) Attempt(ctx context.Context, formulas []*logic.Expr, work int) (bool, error) {
	if s == nil {
		return false, errNoSession
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	solution, err := s.memory.answer(formulas, wantVerdict, func() (Solution, error) {
		states := []State{{Formulas: formulas}}
		q, err := s.prepare(states, wantVerdict, anyModel, nil, window{})
		if err != nil {
			return Solution{}, err
		}
		way := fmt.Sprintf("(set-option :rlimit %d)\n%s\n(set-option :rlimit 0)", work, plainly)
		solution, err := s.follow(ctx, states, q, plan{anyModel, way}, time.Duration(work/slowestWork)*time.Millisecond)
		if err == nil && !solution.Unsat && q.approximate {
			err = errNoDates
		}
		return solution, err
	})
	return solution.Unsat, err
}
