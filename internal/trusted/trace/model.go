package trace

import (
	"context"
	"errors"
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// Along returns a run of a model that takes the steps of a run to the states which it names, with the model's own values.
// It stops if the last of them has no step.
func Along(ctx context.Context, finite *spec.FiniteModel, run *Run) (along *Run, stops bool, err error) {
	defer bailout.Catch(&err)
	ground := func(e *logic.Expr) *logic.Expr { return bailout.Must(model.Ground(ctx, e)) }
	now, facts, states, at := logic.Ref(logic.Now), run.Module.Facts(), run.States(), 0
	var exits []spec.ModelTransition
	for i := range states {
		s := &states[i]
		if i > 0 && !s.Tick {
			taken := slices.IndexFunc(exits, func(t spec.ModelTransition) bool {
				return finite.States[t.To].Name == s.Name && !s.Other && sameMultiset(t.Done, s.Done, ground)
			})
			if taken < 0 {
				bailout.Errorf("the model has no such step to state %.40q", s.Name)
			}
			at = exits[taken].To
		}
		exits = slices.DeleteFunc(slices.Clone(finite.Transitions), func(t spec.ModelTransition) bool { return t.From != at })
		time := s.Value(now)
		if finite.GivesTime() && !s.Tick {
			time = ground(finite.States[at].Time())
		} else if finite.GivesTime() && time != nil && len(exits) > 0 && !slices.ContainsFunc(exits, func(t spec.ModelTransition) bool {
			later := ground(finite.States[t.To].Time()).Number().Cmp(time.Number())
			return later > 0 || later == 0 && !s.Closed
		}) {
			bailout.Errorf("the model does not wait so long in state %s", finite.States[at].Name)
		}
		if s.Name, s.Values = finite.States[at].Name, nil; time != nil {
			s.Values = []logic.Assignment{{Target: now, Value: time}}
		}
		for _, a := range finite.States[at].Values {
			if a.Target.Op() == logic.OpRef && slices.Contains(facts, a.Target.Symbol()) {
				s.Values = append(s.Values, logic.Assignment{Target: ground(a.Target), Value: ground(a.Value)})
			}
		}
	}
	if last := len(states) - 1; states[last].Name != states[last-run.Repeats].Name {
		return nil, false, errors.New("the steps that repeat do not lead back to the state before them")
	}
	return &Run{run.Module, run.Constants, states[0], states[1:], run.Repeats}, len(exits) == 0, nil
}

func sameMultiset(written, done []*logic.Expr, ground func(*logic.Expr) *logic.Expr) bool {
	left := slices.Clone(done)
	for _, action := range written {
		i := slices.Index(left, ground(action))
		if i < 0 {
			return false
		}
		left = slices.Delete(left, i, i+1)
	}
	return len(left) == 0
}
