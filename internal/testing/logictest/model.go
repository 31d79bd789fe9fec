package logictest

import (
	"maps"
	"slices"

	"github.com/clprove/clprove/logic"
)

// States is a set of the states of a [Model], one bit for each.
type States uint8

// All is every state.
const All = ^States(0)

const stateCount = 8

func (s States) has(state int) bool { return s>>state&1 == 1 }

func where(holds func(state int) bool) (s States) {
	for state := range stateCount {
		if holds(state) {
			s |= 1 << state
		}
	}
	return s
}

// A multiset counts basic actions, with values for their arguments.
type multiset map[*logic.Expr]int

// A Model is a small model of the generator's vocabulary.
type Model struct {
	next  [stateCount]States
	done  [stateCount]multiset
	atoms map[*logic.Expr]States
}

// Model returns a random model, with dead ends, empty steps and repeated actions.
func (g *Generator) Model() *Model {
	some := func() States { return States(g.UintN(1 << stateCount)) }
	m := &Model{atoms: map[*logic.Expr]States{logic.Ok: where(func(int) bool { return g.IntN(4) > 0 })}}
	for _, p := range facts {
		m.atoms[logic.Ref(p)] = some()
	}
	var basic []*logic.Expr
	for _, a := range actions {
		basic = append(basic, logic.Ref(a))
		obliged := some()
		m.atoms[logic.New(logic.OpMarkO, logic.Ref(a))] = obliged
		m.atoms[logic.New(logic.OpMarkF, logic.Ref(a))] = some() &^ obliged
	}
	for _, member := range level.Members {
		if g.Data {
			basic = append(basic, logic.Ref(pay, logic.Ref(member)))
		}
	}
	for state := range stateCount {
		m.next[state], m.done[state] = All, multiset{}
		for range 1 + g.IntN(3) {
			m.next[state] &= some()
		}
		for range pick(g, 0, 1, 1, 1, 2, 2, 3, 4) {
			m.done[state][pick(g, basic...)]++
		}
	}
	return m
}

// Truth returns the states in which a closed formula without parameters holds.
func (m *Model) Truth(e *logic.Expr) States { return reading{Model: m}.truth(e) }

// A reading is a model with values for the variables in scope, innermost last.
type reading struct {
	*Model
	bound []binding
}

type binding struct {
	states States
	value  *logic.Expr
}

func (r reading) with(b binding) reading { return reading{r.Model, append(slices.Clip(r.bound), b)} }

func (r reading) variable(e *logic.Expr) binding { return r.bound[len(r.bound)-1-e.Head().Index] }

func (r reading) term(e *logic.Expr) *logic.Expr {
	if e.Op() == logic.OpBound {
		return r.variable(e).value
	}
	return e
}

// each reads the body of a binder for each value of its variable.
func (r reading) each(binder *logic.Expr) (readings []reading) {
	for _, member := range binder.Head().Sort.Members {
		readings = append(readings, r.with(binding{value: logic.Ref(member)}))
	}
	return readings
}

func (m *Model) every(s States) States {
	return where(func(state int) bool { return m.next[state]&^s == 0 })
}

func (m *Model) some(s States) States { return ^m.every(^s) }

// iterate returns the least fixpoint of f from 0, and the greatest from All.
func iterate(from States, f func(States) States) States {
	for f(from) != from {
		from = f(from)
	}
	return from
}

func (r reading) truth(e *logic.Expr) States {
	arg := func(i int) States { return r.truth(e.Arg(i)) }
	body := func(z States) States { return r.with(binding{states: z}).truth(e.Arg(0)) }
	switch e.Op() {
	case logic.OpTrue:
		return All
	case logic.OpFalse:
		return 0
	case logic.OpRef, logic.OpOk, logic.OpMarkO, logic.OpMarkF:
		return r.atoms[e]
	case logic.OpEqual:
		return where(func(int) bool { return r.term(e.Arg(0)) == r.term(e.Arg(1)) })
	case logic.OpNot:
		return ^arg(0)
	case logic.OpAnd:
		return arg(0) & arg(1)
	case logic.OpOr:
		return arg(0) | arg(1)
	case logic.OpImplies:
		return ^arg(0) | arg(1)
	case logic.OpIff:
		return ^(arg(0) ^ arg(1))
	case logic.OpForall, logic.OpExists:
		all, some := All, States(0)
		for _, inner := range r.each(e) {
			holds := inner.truth(e.Arg(0))
			all, some = all&holds, some|holds
		}
		if e.Op() == logic.OpForall {
			return all
		}
		return some
	case logic.OpRecur:
		return r.variable(e).states
	case logic.OpMu:
		return iterate(0, body)
	case logic.OpNu:
		return iterate(All, body)
	case logic.OpNext:
		return r.every(arg(0))
	case logic.OpAlways:
		return r.unless(arg(0), 0)
	case logic.OpUnless:
		return r.unless(arg(0), arg(1))
	case logic.OpFinally:
		return r.until(All, arg(0))
	case logic.OpUntil:
		return r.until(arg(0), arg(1))
	case logic.OpBox:
		return r.box(e.Arg(0), false, arg(1))
	case logic.OpDiamond:
		return ^r.box(e.Arg(0), false, ^arg(1))
	case logic.OpDone:
		return r.step(e.Arg(0), false).states(r.Model)
	case logic.OpContains, logic.OpExactly:
		wanted := multiset{}
		for _, a := range e.Args() {
			wanted[a.Map(r.term)]++
		}
		return where(func(state int) bool { return fits(wanted, r.done[state], e.Op() == logic.OpExactly) })
	}
	return r.norm(e)
}

func (m *Model) until(a, b States) States {
	return iterate(0, func(z States) States { return b | a&m.every(z)&m.some(All) })
}

func (m *Model) unless(a, b States) States {
	return iterate(All, func(z States) States { return b | a&m.every(z) })
}

func fits(wanted, done multiset, exactly bool) bool {
	for a, n := range wanted {
		if done[a] < n {
			return false
		}
	}
	return !exactly || maps.Equal(wanted, done)
}
