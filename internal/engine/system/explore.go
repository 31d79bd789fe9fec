package system

import (
	"context"
	"errors"
	"slices"

	"github.com/clprove/clprove/internal/engine/bounded"
	"github.com/clprove/clprove/internal/engine/reach"
	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/safety"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/logic"
)

// explore has package reach decide what the proof needs of every state. An
// invariant that it finds goes into the proof, and a run guides the search for one.
func (q *inquiry) explore(ctx context.Context) {
	c := q.claim.System
	problem := &safety.Problem{Start: logic.Operands(logic.OpAnd, c.Start), Step: formulas{logic.Or(c.Steps...)}}
	if q.explorer == nil {
		q.explorer = reach.New(problem, q.decider.Laws(), q.decider.Solver(), reach.Options{Candidates: formulas{conjunction(q.invariants)}})
	}
	wanted, err := q.wanted(ctx)
	q.stopped = err != nil && ctx.Err() != nil
	for i, answer := range q.explorer.CheckAll(ctx, wanted) {
		switch {
		case answer.Holds:
			problem.Safe = append(problem.Safe, wanted[i])
		case answer.Run != nil && q.found.Run == nil:
			q.follow(ctx, answer.Run)
		}
		q.stopped = q.stopped || errors.Is(answer.Reason, reach.ErrTime)
	}
	if problem.Safe != nil && q.found.Run == nil {
		if proof, err := q.explorer.Prove(ctx, problem); err == nil {
			if grew, _ := q.strengthen(ctx, with(proof.Invariant, problem.Safe...)); grew {
				q.anew(ctx)
			}
		}
	}
	q.stopped = q.stopped || ctx.Err() != nil
}

// wanted returns conditions on one state that would help a proof if they held in all.
func (q *inquiry) wanted(ctx context.Context) (all formulas, err error) {
	defer bailout.Catch(&err)
	for _, i := range q.unproved(nil) {
		if i.name != "" || i.check != nil {
			all = append(all, i.formula)
		}
	}
	l := newLookahead(ctx, q.claim.System, q.invariants, lookingAhead, q.ranker(byData))
	for _, part := range l.outermost {
		if part.Op() != logic.OpNu || part.Arg(0).Op() != logic.OpAnd || part.Arg(0).Arg(1) != logic.Next(logic.Recur(0)) {
			continue
		}
		for _, needed := range logic.Operands(logic.OpAnd, l.needs(symbolic.Core(logic.Open(part, logic.True)))) {
			if !needed.Present() {
				needed = l.needs(logic.Next(needed))
			}
			if needed != logic.True && needed.Present() {
				all = including(all, needed)
			}
		}
	}
	return all, nil
}

// walk looks for a long run to a listed state in which a candidate for an invariant is false.
func (q *inquiry) walk(ctx context.Context) {
	c := q.claim.System
	claimed := slices.DeleteFunc(candidates(c, nil), func(i invariant) bool { return i.name != claimName && i.check == nil })
	if !conjunction(claimed).MentionsFunc(func(s *logic.Symbol) bool {
		return slices.ContainsFunc(c.System.Vars(), func(v *spec.Var) bool { return v.Value == s && v.Owner.This == nil })
	}) {
		return
	}
	events := list(c, followed(c.System), min(maxListed, maxTried/max(1, len(c.System.Events)))).breaking(conjunction(claimed))
	if len(events) > bounded.ShortSteps {
		q.refute(ctx, bounded.Plan{Events: events})
	}
}

// follow looks for a run against the claim that starts with the events of another.
func (q *inquiry) follow(ctx context.Context, run *reach.Run) {
	plan, instances := bounded.Plan{Events: []*spec.Event{}}, map[*logic.Sort]int{}
	for _, state := range run.States[1:] {
		event := spec.Idle
		for _, e := range q.claim.System.System.Events {
			if len(state.Done) > 0 && state.Done[0].Symbol() == e.Action {
				event = e
			}
		}
		plan.Events = append(plan.Events, event)
	}
	for _, element := range run.Elements {
		instances[element.Sort()]++
		plan.Instances = max(plan.Instances, instances[element.Sort()])
	}
	q.refute(ctx, plan)
}
