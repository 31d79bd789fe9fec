package system

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/engine/reach"
	"github.com/clprove/clprove/internal/trusted/concrete"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

// A candidate is a core condition on one state that may hold in all.
type candidate struct {
	formula *logic.Expr
	name    string      // "" for one that the user need not hear of
	check   *spec.Check // if it says that a transition has no fault
}

const claimName = "the claim, as an invariant,"

// sift has the engine keep those of the candidates and of some guesses that are invariants together, and takes up all that it knows.
// The hard guesses, which nest functions or quantifiers, are for Z3 to judge, as the user's own are.
func (q *inquiry) sift(ctx context.Context, guesses, hard formulas) error {
	if q.engine == nil {
		return nil
	}
	stated := slices.Clone(hard)
	for _, c := range q.candidates {
		if c.name != "" || c.check != nil {
			stated = append(stated, c.formula)
		} else if hard == nil {
			guesses = append(guesses, c.formula)
		}
	}
	err := q.engine.List(ctx, controls(q.claim.System.System), nil)
	if err == nil {
		err = q.engine.Sift(ctx, stated, guesses)
	}
	if errors.Is(err, reach.ErrWork) {
		q.cut, err = true, nil
	}
	q.use(q.engine.Invariants())
	return err
}

// use has proofs rest on some invariants. Each candidate that is made of them stays whole, since a proof knows it by its formula.
func (q *inquiry) use(invariants formulas) {
	known, whole := map[*logic.Expr]bool{logic.True: true}, map[*logic.Expr]bool{}
	for _, i := range invariants {
		known[i] = true
	}
	var used formulas
	for _, c := range q.candidates {
		if parts := logic.Operands(logic.OpAnd, c.formula); !slices.ContainsFunc(parts, func(part *logic.Expr) bool { return !known[part] }) {
			used = append(used, c.formula)
			for _, part := range parts {
				whole[part] = true
			}
		}
	}
	if used = append(used, slices.DeleteFunc(invariants, func(i *logic.Expr) bool { return whole[i] })...); !slices.Equal(used, q.invariants) {
		q.invariants = used
		clear(q.rankers)
	}
}

// unproved returns the candidates that the user should hear of, and that are not known to be invariants.
func (q *inquiry) unproved() []candidate {
	return slices.DeleteFunc(slices.Clone(q.candidates), func(c candidate) bool {
		return c.name == "" && c.check == nil || slices.Contains(q.invariants, c.formula)
	})
}

// claimed returns what the claim says of every state, as far as that is unproved.
func (q *inquiry) claimed() *logic.Expr {
	all := logic.True
	for _, c := range q.unproved() {
		if c.name == claimName || c.check != nil {
			all = logic.And(all, c.formula)
		}
	}
	return all
}

// unstated returns the invariants that were found, and that the user could have stated.
func (q *inquiry) unstated() formulas {
	return slices.DeleteFunc(slices.Clone(q.invariants), func(i *logic.Expr) bool {
		return slices.ContainsFunc(q.candidates, func(c candidate) bool { return c.formula == i }) || i.MentionsFunc(func(s *logic.Symbol) bool {
			return strings.Contains(s.Name, "'") || slices.ContainsFunc(q.claim.System.History, func(h spec.History) bool { return h.Symbol == s })
		})
	})
}

// dropped returns why the first of the unproved candidates is no invariant, even if all of them held before, or nil.
func (q *inquiry) dropped(ctx context.Context) *gap {
	c, open, all := q.claim.System, q.unproved(), logic.True
	if len(open) == 0 {
		return nil
	}
	for _, candidate := range open {
		all = logic.And(all, candidate.formula)
	}
	before, _ := logic.Old(logic.And(logic.And(q.invariants...), all))
	gaps := []gap{{given: with(q.laws, c.Start), atStart: true}}
	for i, step := range c.Steps {
		gaps = append(gaps, gap{given: with(q.laws, before, step), event: c.System.Events[i]})
	}
	for _, g := range gaps {
		fails := func(goal *logic.Expr) bool {
			holds, err := q.decider.Solver().Contradictory(ctx, with(g.given, logic.Not(goal)))
			u, _ := errors.AsType[*smt.Undecided](err)
			return !holds && (u == nil || u.Cause == smt.GaveUp)
		}
		if !fails(all) {
			continue
		}
		if i := slices.IndexFunc(open, func(c candidate) bool { return fails(c.formula) }); i >= 0 {
			g.goal, g.name, g.check = open[i].formula, open[i].name, open[i].check
			return &g
		}
	}
	return nil
}

// candidates lists the system's own invariants, what the claim says always holds, that there is no fault, and some guesses.
func candidates(c *spec.SystemClaim) (all []candidate) {
	add := func(name string, formula *logic.Expr) {
		for _, part := range logic.Operands(logic.OpAnd, symbolic.Core(formula)) {
			if part != logic.True && part.Present() &&
				!slices.ContainsFunc(all, func(i candidate) bool { return i.formula == part }) {
				all = append(all, candidate{formula: part, name: name})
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
		all = append(all, candidate{formula: check.Formula, check: &c.Checks[i]})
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
	return all
}
