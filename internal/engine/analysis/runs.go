package analysis

import (
	"slices"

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

// decide answers some conditions. Where a search does not soon do so, it lets a simulation look for a run before it goes on.
func (q *inquiry) decide(s search, conditions []*logic.Expr, simulated func(condition int) *trace.Run) []answer {
	answers, open := make([]answer, len(conditions)), make([]*logic.Expr, len(conditions))
	for i, condition := range conditions {
		a := s.CheckBriefly(q.ctx, condition)
		if open[i] = logic.True; a.Run != nil {
			answers[i].run, answers[i].found = runOf(q.module, a.Run), a.Run
		} else if !a.Holds {
			if answers[i].run = simulated(i); answers[i].run == nil {
				open[i] = condition
			}
		}
	}
	if !slices.ContainsFunc(open, func(e *logic.Expr) bool { return e != logic.True }) {
		return answers
	}
	for i, a := range s.CheckAll(q.ctx, open) {
		if answers[i].reason = a.Reason; a.Run != nil {
			answers[i].run, answers[i].found = runOf(q.module, a.Run), a.Run
		}
	}
	return answers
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
