package analysis

import (
	"github.com/clprove/clprove/internal/engine/reach"
	"github.com/clprove/clprove/internal/engine/simulate"
	"github.com/clprove/clprove/internal/trusted/conduct"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/trace"
	"github.com/clprove/clprove/logic"
)

// An answer is a [reach.Answer] in the names of the module.
type answer struct {
	run    *trace.Run
	found  *reach.Run // the same run, if the search found it
	reason error      // why there is none, unless the condition holds
}

func (q *inquiry) answerOf(a reach.Answer) answer {
	if a.Run == nil {
		return answer{reason: a.Reason}
	}
	return answer{run: runOf(q.module, a.Run), found: a.Run}
}

// attempt gives a search one turn for a condition. If that is not enough, a simulation may find a run.
func (q *inquiry) attempt(s search, condition *logic.Expr, simulated func() *trace.Run) answer {
	a := q.answerOf(s.CheckBriefly(q.ctx, condition))
	if a.reason != nil {
		if run := simulated(); run != nil {
			return answer{run: run}
		}
	}
	return a
}

// seeking returns the question for a run of some sides that begins when all of them may.
func seeking(goal simulate.Goal, focus conduct.Side, sides ...conduct.Side) simulate.Question {
	q := simulate.Question{Begins: logic.True, Goal: goal, Focus: focus.Part().Clauses}
	for _, s := range sides {
		q.Begins, q.Networks = logic.And(q.Begins, s.Begins()), append(q.Networks, s.Part())
	}
	return q
}

// violatedLast returns the clauses of a side that the last transition of a run violates.
func violatedLast(end *trace.Replayed, side conduct.Side) []*network.Clause {
	return among(end.Violated(len(end.Run().Transitions)), side)
}
