package system

import (
	"context"
	"slices"

	"github.com/clprove/clprove/internal/engine/reach"
	"github.com/clprove/clprove/internal/trusted/concrete"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/logic"
)

// maxGuesses bounds those about instances.
const maxGuesses = 150

// guess looks for a proof by linear equations, the states that can be listed, and what often holds of instances.
func (q *inquiry) guess(ctx context.Context) {
	c := q.claim.System
	var numbers, all, some formulas
	for _, v := range c.System.Vars() {
		if v.Owner.This == nil && v.Shape == spec.Set {
			numbers = append(numbers, logic.Ref(v.Size))
		} else if v.Owner.This == nil && v.Shape == spec.Scalar && v.Value.Sort.Numeric() {
			numbers = append(numbers, logic.Ref(v.Value))
		}
	}
	q.cut = q.engine.Equate(ctx, numbers, reachWork*int(q.work)) == reach.ErrWork
	_ = q.engine.List(ctx, controls(c.System), shared(c.System)) // the sifting meets the same error
	for _, m := range c.System.Machines {
		all = append(all, floors(c.System, m)...)
		if m.This != nil && m.Control != nil {
			every, exists := aboutInstances(m, shared(c.System))
			all, some = append(all, every...), append(some, aboutLinks(c.System, m)...)
			if concrete.Live(c) {
				some = append(some, exists...)
			}
		}
	}
	known := q.invariants
	if q.sift(ctx, all[:min(len(all), maxGuesses)], nil) == nil && some != nil {
		_ = q.sift(ctx, nil, some[:min(len(some), maxGuesses)])
	}
	q.improve(ctx, known)
}

// aboutInstances guesses how the instances of a machine stand to each other and to the shared
// variables, as those of a lock do: what holds of every instance, and that some instance exists.
func aboutInstances(m *spec.Machine, shared []*logic.Symbol) (every, exists formulas) {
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
		switch v.Sort {
		case logic.Int:
			counters = append(counters, logic.Ref(v))
		case logic.Bool:
			for _, in := range states {
				for _, flag := range []*logic.Expr{logic.Ref(v), logic.Not(logic.Ref(v))} {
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

// aboutLinks guesses that an instance which has noted another has noted one that has begun, is not itself, and has noted it in turn.
func aboutLinks(system *spec.System, m *spec.Machine) (all formulas) {
	this := logic.Ref(m.This)
	for _, v := range m.Vars {
		for _, target := range system.Machines {
			if v.Shape != spec.Scalar || target.This == nil || target.Control == nil || target.This.Sort != v.Value.Sort {
				continue
			}
			other := logic.Ref(v.Value, this)
			facts := formulas{logic.Not(logic.Equal(logic.Ref(target.Control.Value, other), target.Control.Initial))}
			if other.Sort() == this.Sort() {
				facts = append(facts, logic.Not(logic.Equal(other, this)))
			}
			for _, back := range target.Vars {
				if back.Shape == spec.Scalar && back.Value.Sort == this.Sort() {
					facts = append(facts, logic.And(written(back, other), logic.Equal(logic.Ref(back.Value, other), this)))
				}
			}
			for _, fact := range facts {
				all = append(all, logic.Forall([]*logic.Symbol{m.This}, logic.Implies(written(v, this), fact)))
			}
		}
	}
	return all
}

// written says that an instance is in a control state to which it comes only by a transition that assigns to a variable.
func written(v *spec.Var, instance *logic.Expr) *logic.Expr {
	m, some := v.Owner, logic.Never
	before := formulas{m.Control.Initial}
	for i := 0; i < len(before); i++ {
		in := symbolic.View{Now: logic.Store{}.With(logic.Term(m.Control.Value, before[i]))}
		for _, t := range m.Transitions {
			if t.To != nil && in.Read(t.Guard) != logic.Never && !slices.Contains(spec.Written(t.Body), v) {
				before = including(before, logic.Ref(t.To))
			}
		}
	}
	for _, state := range m.Control.Value.Sort.Values() {
		if !slices.Contains(before, state) && state.Symbol().Name != "end" {
			some = logic.Or(some, logic.Equal(logic.Ref(m.Control.Value, instance), state))
		}
	}
	return some
}
