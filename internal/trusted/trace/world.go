package trace

import (
	"cmp"
	"context"
	"maps"

	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/logic"
)

// A world is a transition between the ends of two replays, in which the formulas of a network can be read.
type world struct {
	before, after map[*logic.Expr]*logic.Expr
	step          model.Step
}

// valuation returns the variables and the relations at the end of a replay, but for those that are false or 0.
func (r *Replayed) valuation() map[*logic.Expr]*logic.Expr {
	values := map[*logic.Expr]*logic.Expr{}
	for _, a := range r.Values() {
		if a.Target != logic.Ok && a.Value != model.Default(a.Target.Sort()) && a.Value != logic.Never {
			values[a.Target] = a.Value
		}
	}
	for _, i := range r.Instances() {
		values[logic.Ref(i.Node.Relation, i.Args...)] = logic.True
	}
	return values
}

func sameState(a, b *Replayed) bool { return maps.Equal(a.valuation(), b.valuation()) }

// holds returns the truth of a formula of an instance's node on a step that violates nothing, or nil if it cannot be told.
func holds(ctx context.Context, i Instance, formula *logic.Expr, before, after *Replayed, step State) *logic.Expr {
	reader := model.Reader{World: world{before.valuation(), after.valuation(), model.Step{Done: step.Done, Other: step.Other}}}
	truth, err := reader.Holds(ctx, logic.Put(formula, i.Node.Vars, i.Args))
	if err != nil {
		return nil
	}
	return logic.Truth(truth)
}

// Settle returns the truth of a condition at the end of the run, or else the condition.
func (r *Replayed) Settle(ctx context.Context, condition *logic.Expr) *logic.Expr {
	return cmp.Or(holds(ctx, Instance{Node: &network.Node{}}, condition, r, r, State{}), condition)
}

// Reader returns one that evaluates terms at the end of the run.
func (r *Replayed) Reader() *model.Reader {
	values := r.valuation()
	return &model.Reader{World: world{before: values, after: values}}
}

func (w world) Value(target *logic.Expr, before bool) *logic.Expr {
	values := w.after
	if before {
		values = w.before
	}
	if value := values[target]; value != nil {
		return value
	}
	return model.Default(target.Sort())
}

func (w world) Targets(s *logic.Symbol) (targets []*logic.Expr) {
	for _, values := range []map[*logic.Expr]*logic.Expr{w.before, w.after} {
		for target := range values {
			if target.Symbol() == s {
				targets = append(targets, target)
			}
		}
	}
	return targets
}

func (w world) LastStep() model.Step { return w.step }

func (w world) Domain(*logic.Sort) ([]*logic.Expr, bool) { return nil, false }
