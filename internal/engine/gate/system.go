package gate

import (
	"context"
	"slices"

	"github.com/clprove/clprove/internal/engine/program"
	"github.com/clprove/clprove/internal/engine/system"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
	"github.com/clprove/clprove/syntax"
)

// firstState refuses a system that has none.
func (g *Gate) firstState(ctx context.Context, s *spec.System, solver *smt.Session) *syntax.Error {
	ctx, cancel := smt.WithBudget(ctx, maxWork)
	defer cancel()
	if never, _ := solver.Contradictory(ctx, append(program.Usable(g.module.Laws), symbolic.Initial(s))); never {
		return syntax.Errorf(s.Decl.Span, "`%s` has no first state: its first values, `initially` conditions and the assumptions contradict each other", s.Name)
	}
	return nil
}

func (q *inquiry) aboutSystem() string {
	c := q.claim.System
	// A property with a diamond is not made true by the lack of steps.
	if c.Property != nil && c.Property.Has(logic.Modal) && c.Offers == nil && q.impossible(symbolic.Initial(c.System), logic.Not(symbolic.Stuck(c.System))) {
		return "`" + c.System.Name + "` can take no step, so everything follows after one"
	}
	called := c.Procedures
	if c.Service != nil {
		called = []*spec.Procedure{c.Service}
	}
	for _, p := range called {
		if why := q.aboutProcedure(p); why != "" {
			return why
		}
	}
	if c.Property == nil || c.Service != nil || q.claim.Target != nil {
		return ""
	}
	for _, t := range c.System.Triples {
		if symbolic.Core(symbolic.Triple(t)) != symbolic.Core(c.Property) || isFalse(t.Post) {
			continue
		}
		never := *t
		never.Post = logic.False
		unmet := logic.Always(logic.Forall(append([]*logic.Symbol{t.Owner.This}, t.Event.Args...), logic.Not(symbolic.Core(t.Pre))))
		if q.holdsOfSystem(unmet) || q.holdsOfSystem(symbolic.Triple(&never)) {
			return "the event of `" + t.Name + "` never starts in its states with its precondition true, so everything follows"
		}
	}
	whole, innermost := withFalse(c.Property, allPremises)
	first, _ := withFalse(c.Property, 1) // which says more, but may be inductive where the whole is not
	for _, denial := range slices.Compact([]*logic.Expr{first, whole}) {
		if denial != logic.False && !isFalse(innermost) && q.holdsOfSystem(denial) {
			return q.neverReached(denial, c.Property)
		}
	}
	return ""
}

// contradictionWork is enough for conditions that contradict each other by mistake. Z3 spends all of it on most that do not.
const contradictionWork = 15

// impossible reports whether no state that the assumptions allow meets all the conditions.
func (q *inquiry) impossible(conditions ...*logic.Expr) bool {
	never, err := q.decider.Solver().Attempt(q.ctx, append(program.Usable(q.module.Laws), conditions...), contradictionWork)
	q.open = q.open || err != nil
	return never
}

func (q *inquiry) aboutProcedure(p *spec.Procedure) string {
	all := func(conditions []spec.Condition) (formulas []*logic.Expr) {
		for _, c := range conditions {
			formulas = append(formulas, symbolic.Core(c.Formula))
		}
		return formulas
	}
	required := all(p.Requires)
	for _, v := range symbolic.Inputs(p) {
		if required = append(required, symbolic.Sized(v)); v.Typed != nil && !v.Keyed() {
			required = append(required, symbolic.Core(v.Typed))
		}
	}
	ends := logic.True // some run comes to the end, for all that the proof knows
	if i := slices.Index(q.claim.System.Procedures, p); i >= 0 {
		ends = q.claim.System.Ends[i]
	}
	endless := q.impossible(append(required, ends)...)
	if endless && q.impossible(required...) {
		return "no call of `" + p.Name + "` can meet what it requires"
	}
	if m := p.Owner; m != nil && len(m.Invariants) > 0 && slices.Contains(p.Requires, m.Invariants[0]) &&
		q.impossible(append(all(m.Invariants), symbolic.Initial(q.claim.System.System))...) {
		return "`" + p.Name + "` assumes the invariants of `" + m.Name + "`, and the first state breaks them"
	}
	// A link or a `consistent` takes a service's contract as met. Every other call shows that it can be.
	for _, s := range p.Body {
		if s.Kind == spec.Call && s.Callee.Granted {
			call := symbolic.NewCompiler(logic.Constant, map[string]int{}).Block(&symbolic.Frame{}, []*spec.Statement{s})
			if ensured := logic.Execute(nil, call).Known; ensured != logic.True && q.impossible(append(required, ensured)...) {
				return "nothing could meet what `" + s.Callee.Name + "` ensures, at " + s.Span.Location()
			}
		}
	}
	if endless {
		return "no call of `" + p.Name + "` can come to its end: what it requires and assumes, and what its callees ensure, cannot all hold"
	}
	return ""
}

// holdsOfSystem reports whether another property of the claim's system is proved.
func (q *inquiry) holdsOfSystem(property *logic.Expr) bool {
	other := &spec.Claim{System: &spec.SystemClaim{System: q.claim.System.System, Property: property}}
	other.Formula = symbolic.Goal(other.System)
	proved := system.ProveQuickly(q.ctx, q.decider, other).Theorem != nil
	q.open = q.open || !proved && q.ctx.Err() != nil
	return proved
}
