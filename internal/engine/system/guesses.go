package system

import (
	"context"
	"slices"

	"github.com/clprove/clprove/internal/trusted/concrete"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/logic"
)

// maxGuesses bounds those about instances, each of which costs Z3 a query for each event.
const maxGuesses = 150

// guess looks for a proof by guessed invariants.
func (q *inquiry) guess(ctx context.Context) {
	if q.guessed(ctx) {
		q.anew(ctx)
	}
}

// guessed tries, once, linear equations, the states that can be listed, and what often holds of instances. It reports whether any was an invariant.
func (q *inquiry) guessed(ctx context.Context) bool {
	if q.hasGuessed {
		return false
	}
	c := q.claim.System
	q.hasGuessed = true
	shared := followed(c.System)
	all, some := with(q.affine(ctx), reachable(c, shared)), formulas(nil)
	for _, m := range c.System.Machines {
		all = append(all, floors(c.System, m)...)
		if m.This != nil && m.Control != nil {
			every, exists := aboutInstances(m, shared)
			all, some = append(all, every...), append(some, exists...)
		}
	}
	grew, _ := q.strengthen(ctx, all[:min(len(all), maxGuesses)])
	if concrete.Live(c) && len(some) > 0 { // apart, since Z3 is slower beside these
		more, _ := q.strengthen(ctx, some[:min(len(some), maxGuesses)])
		grew = grew || more
	}
	return grew
}

// anew looks for a proof by invariants that have grown. What then stands in its way is the better reason.
func (q *inquiry) anew(ctx context.Context) {
	if again, gap := q.prove(ctx, byControl, byInvariants, effortFor(q.claim.System)); ctx.Err() == nil {
		q.proved, q.gap = again, gap
	}
}

// aboutInstances guesses how the instances of a machine stand to each other and to the shared
// variables, as those of a lock do: what holds of every instance, and that some instance exists.
func aboutInstances(m *spec.Machine, shared []*spec.Var) (every, exists formulas) {
	other, n := &logic.Symbol{Name: "other", Kind: logic.Constant, Sort: m.This.Sort}, &logic.Symbol{Name: "n", Kind: logic.Constant, Sort: logic.Int}
	this := []*logic.Symbol{m.This}
	of := func(v *spec.Var) *logic.Expr { return logic.Ref(v.Value, v.Own()...) }
	ofOther := func(e *logic.Expr) *logic.Expr { return logic.Put(e, this, formulas{logic.Ref(other)}) }
	add := func(a, b *logic.Expr) {
		every = append(every, logic.Forall(append(this, other), logic.Implies(a, b)))
	}
	same := logic.Equal(logic.Ref(m.This), logic.Ref(other))
	busy := logic.Not(logic.Equal(of(m.Control), m.Control.Initial))
	states, counters := formulas{busy}, formulas(nil)
	for _, state := range m.Control.Value.Sort.Members {
		if logic.Ref(state) != m.Control.Initial {
			states = append(states, logic.Equal(of(m.Control), logic.Ref(state)))
		}
	}
	for _, in := range states {
		add(logic.And(in, ofOther(in)), same)
	}
	for _, v := range shared {
		switch v.Value.Sort {
		case logic.Int:
			counters = append(counters, of(v))
		case logic.Bool:
			for _, in := range states {
				for _, flag := range []*logic.Expr{of(v), logic.Not(of(v))} {
					add(in, flag)
					exists = append(exists, logic.Implies(flag, logic.Exists(this, in)))
				}
			}
		}
	}
	for _, v := range m.Vars {
		if v.Shape != spec.Scalar || v.Value.Sort != logic.Int {
			continue
		}
		add(logic.And(busy, ofOther(busy), logic.Equal(of(v), ofOther(of(v)))), same)
		for _, low := range counters {
			for _, in := range states {
				add(in, symbolic.AtMost(low, of(v)))
				add(in, symbolic.AtMost(of(v), low))
				add(in, logic.New(logic.OpLess, of(v), low))
			}
			for _, high := range slices.DeleteFunc(slices.Clone(counters), func(e *logic.Expr) bool { return e == low }) {
				add(logic.True, symbolic.AtMost(low, high))
				between := logic.And(symbolic.AtMost(low, logic.Ref(n)), logic.New(logic.OpLess, logic.Ref(n), high))
				held := logic.Exists(this, logic.And(busy, logic.Equal(of(v), logic.Ref(n))))
				exists = append(exists, logic.Forall([]*logic.Symbol{n}, logic.Implies(between, held)))
			}
		}
	}
	return every, exists
}
