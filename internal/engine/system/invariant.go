package system

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/clprove/clprove/internal/trusted/concrete"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

// An invariant is a core condition on one state that may hold in all.
type invariant struct {
	formula *logic.Expr
	name    string      // "" for a guess that the user need not hear of
	check   *spec.Check // if it says that a transition has no fault
}

// strengthen adds to the invariants the largest set of the candidates and of some guesses that
// hold at the start and that every step keeps together. It reports whether that has added any.
func (q *inquiry) strengthen(ctx context.Context, guesses formulas) (grew bool, err error) {
	c := q.claim.System
	if q.rankers == nil {
		q.rankers = map[level]*ranker{}
	}
	if c.Property == nil {
		return false, nil
	}
	known, kept, first := conjunction(q.invariants), q.unproved(guesses), (*gap)(nil)
	// sift drops the candidates that do not follow, and reports whether there were any.
	sift := func(given formulas, g gap) (dropped bool) {
		follows := func(goal *logic.Expr) bool {
			holds, failure := q.decider.Solver().Contradictory(ctx, with(with(q.laws, given...), logic.Not(goal)))
			if u, ok := errors.AsType[*smt.Undecided](failure); failure != nil && (!ok || u.Cause != smt.GaveUp) {
				err = failure
			}
			return holds
		}
		if len(kept) == 0 || follows(conjunction(kept)) {
			return false
		}
		kept = slices.DeleteFunc(kept, func(i invariant) bool {
			if err != nil || follows(i.formula) {
				return false
			}
			dropped = true
			if first == nil && (i.name != "" || i.check != nil) {
				g.given, g.goal, g.name, g.check = with(q.laws, given...), i.formula, i.name, i.check
				first = new(g)
			}
			return true
		})
		return dropped
	}
	sift(formulas{c.Start}, gap{atStart: true})
	for i, unchanged := 0, 0; unchanged < len(c.Steps) && err == nil; i = (i + 1) % len(c.Steps) {
		before, _ := logic.Old(logic.And(known, conjunction(kept)))
		unchanged++
		if sift(formulas{before, c.Steps[i]}, gap{event: c.System.Events[i]}) {
			unchanged = 0
		}
	}
	if err != nil {
		return false, err
	}
	if q.invariants, q.dropped = append(q.invariants, kept...), first; len(kept) > 0 {
		clear(q.rankers)
	}
	return len(kept) > 0, nil
}

// unproved returns the candidates and the guesses that are not among the invariants yet.
func (q *inquiry) unproved(guesses formulas) []invariant {
	return slices.DeleteFunc(candidates(q.claim.System, guesses), func(i invariant) bool {
		return slices.ContainsFunc(q.invariants, func(known invariant) bool { return known.formula == i.formula })
	})
}

const claimName = "the claim, as an invariant,"

func conjunction(invariants []invariant) *logic.Expr {
	all := logic.True
	for _, i := range invariants {
		all = logic.And(all, i.formula)
	}
	return all
}

// candidates lists the system's own invariants, what the claim says always holds, that there is no fault, and some guesses.
func candidates(c *spec.SystemClaim, guesses formulas) (all []invariant) {
	add := func(name string, formula *logic.Expr) {
		for _, part := range logic.Operands(logic.OpAnd, symbolic.Core(formula)) {
			if part != logic.True && part.Present() &&
				!slices.ContainsFunc(all, func(i invariant) bool { return i.formula == part }) {
				all = append(all, invariant{formula: part, name: name})
			}
		}
	}
	for _, i := range c.System.Invariants {
		add(fmt.Sprintf("%s: the invariant `%s`", i.Span.Location(), concrete.Excerpt(i.Span)), i.Formula)
	}
	for _, part := range logic.Operands(logic.OpAnd, symbolic.Core(c.Property)) {
		if part.Op() == logic.OpNu {
			add(claimName, logic.Unfold(part))
		}
	}
	for i, check := range c.Checks[:c.OfSteps] {
		all = append(all, invariant{formula: check.Formula, check: &c.Checks[i]})
	}
	for _, v := range c.System.Vars() {
		add("", symbolic.Sized(v))
		if v.Shape == spec.Timer {
			add("", symbolic.Everywhere(v.Value, func(args formulas) *logic.Expr {
				return symbolic.AtMost(logic.Integer(0), logic.Ref(v.Value, args...))
			}))
		}
		// A norm about a value is often about one that the system has noted.
		for _, h := range c.History {
			for _, param := range h.Params {
				if len(v.Value.Params) == 0 && v.Value.Sort == param.Sort {
					inForce := logic.Ref(h.Symbol, logic.Refs(h.Params)...)
					add("", logic.Forall(h.Params, logic.Implies(inForce, logic.Equal(logic.Ref(param), logic.Ref(v.Value)))))
				}
			}
		}
	}
	if concrete.Live(c) {
		for _, m := range c.System.Machines {
			add("", logic.And(floors(c.System, m)...))
		}
	}
	for _, guess := range with(formulas{reachable(c, nil)}, guesses...) {
		add("", guess)
	}
	return all
}
