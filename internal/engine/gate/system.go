package gate

import (
	"context"

	"github.com/clprove/clprove/internal/engine/system"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
	"github.com/clprove/clprove/syntax"
)

// firstState refuses a system that has none.
func (g *Gate) firstState(ctx context.Context, s *spec.System, solver *smt.Session) *syntax.Error {
	ctx, cancel := context.WithTimeout(ctx, maxTime)
	defer cancel()
	if never, _ := solver.Contradictory(ctx, append(system.Usable(g.module.Laws), symbolic.Initial(s))); never {
		return syntax.Errorf(s.Decl.Span, "`%s` has no first state: its first values, `initially` conditions and the assumptions contradict each other", s.Name)
	}
	return nil
}

func (q *inquiry) aboutSystem() string {
	claim := q.claim
	impossible := func(formulas ...*logic.Expr) bool {
		never, _ := q.decider.Solver().Contradictory(q.ctx, append(system.Usable(q.module.Laws), formulas...))
		return never
	}
	// One with a diamond is not made true by the lack of steps.
	if c := claim.System; c.Property != nil && c.Property.Has(logic.Modal) && c.Offers == nil &&
		impossible(symbolic.Initial(c.System), canStep(c.System)) {
		return "`" + c.System.Name + "` can take no step, so everything follows after one"
	}
	var bodies [][]*spec.Statement
	for _, p := range claim.System.Procedures {
		bodies = append(bodies, p.Body)
	}
	if c := claim.System; c.Property != nil {
		for _, m := range c.System.Machines {
			for _, t := range m.Transitions {
				bodies = append(bodies, t.Body)
			}
		}
	}
	for seen := map[*spec.Procedure]bool{nil: true}; len(bodies) > 0; bodies = bodies[1:] {
		for _, s := range bodies[0] {
			bodies = append(bodies, s.Body, s.Else)
			if !seen[s.Callee] {
				seen[s.Callee] = true
				bodies = append(bodies, s.Callee.Body)
			}
			if s.Kind == spec.Call && s.Callee.Abstract {
				call := symbolic.NewCompiler(logic.Constant, map[string]int{}).Block(&symbolic.Frame{}, []*spec.Statement{s})
				if ensured := logic.Execute(nil, call).Known; ensured != logic.True && impossible(ensured) {
					return "nothing could meet what `" + s.Callee.Name + "` ensures, at " + s.Span.Location()
				}
			}
		}
	}
	called := claim.System.Procedures
	if service := claim.System.Service; service != nil {
		called = []*spec.Procedure{service}
	}
	for _, p := range called {
		var conditions []*logic.Expr
		for _, c := range p.Requires {
			conditions = append(conditions, symbolic.Core(c.Formula))
		}
		for _, v := range symbolic.Inputs(p) {
			conditions = append(conditions, symbolic.Sized(v))
		}
		if len(p.Requires) > 0 && impossible(conditions...) {
			return "no call of `" + p.Name + "` can meet what it requires"
		}
	}
	return ""
}

// canStep says that some event is enabled.
func canStep(system *spec.System) *logic.Expr {
	var enabled []*logic.Expr
	for _, event := range system.Events {
		enabled = append(enabled, symbolic.Exists(event.Args, symbolic.Enabled(system, nil, event)))
	}
	return symbolic.Core(logic.Or(enabled...))
}
