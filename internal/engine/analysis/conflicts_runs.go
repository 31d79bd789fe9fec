package analysis

import (
	"github.com/clprove/clprove/internal/engine/reach"
	"github.com/clprove/clprove/internal/engine/simulate"
	"github.com/clprove/clprove/internal/trusted/trace"
	"github.com/clprove/clprove/logic"
)

// workBeforeSimulation is a second or so. Only the search finds shortest runs, so it comes first.
const workBeforeSimulation = 8000

// answers decides the conditions of some suspects. Where deadlines make one hard for the search, a simulation may find a run.
func (c *conflictSearch) answers(conditions []*logic.Expr, owners []*suspect) []answer {
	answers := make([]answer, len(conditions))
	var open []int
	var rest []*logic.Expr
	for i, condition := range conditions {
		if c.freedom.Timed && !c.freedom.Runs().Interleaved && c.within(owners[i].clauses(), 0) == nil {
			if answers[i] = c.answerOf(c.engine.CheckWithin(c.ctx, conditions[i:i+1], workBeforeSimulation)[0]); answers[i].reason != reach.ErrWork {
				continue
			} else if run := c.simulate(owners[i], condition); run != nil {
				answers[i] = answer{run: run}
				continue
			}
		}
		open, rest = append(open, i), append(rest, condition)
	}
	for i, a := range c.engine.CheckAll(c.ctx, rest) {
		answers[open[i]] = c.answerOf(a)
	}
	return answers
}

// simulate looks for a run at whose end a condition of a suspect is false.
func (c *conflictSearch) simulate(s *suspect, condition *logic.Expr) *trace.Run {
	q := seeking(func(ends []*trace.Replayed) simulate.Progress {
		if ends[0].Settle(c.ctx, condition) == logic.Never {
			return simulate.Reached
		}
		return simulate.Open
	}, c.side().Only(s.clauses()...), c.side())
	q.Begins = c.freedom.Begins()
	return simulate.Search(c.ctx, q)
}
