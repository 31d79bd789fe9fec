package logictest

import (
	"maps"
	"slices"

	"github.com/clprove/clprove/logic"
)

// A way is one way to match a step: to hold some actions, and to reach one of some states.
type way struct {
	actions multiset
	reaches States
}

// A step is its ways to match.
type step struct {
	ways    []way
	exactly bool
}

// states returns the states whose step matches. A way that names no action, as
// those of !a and {a} do not, has been matched already.
func (g step) states(m *Model) States {
	return where(func(state int) bool {
		return slices.ContainsFunc(g.ways, func(w way) bool {
			return w.reaches.has(state) && fits(w.actions, m.done[state], g.exactly && len(w.actions) > 0)
		})
	})
}

// together adds up the counts, and conjoins the rest.
func together(g, h step) (both step) {
	for _, v := range g.ways {
		for _, w := range h.ways {
			sum := multiset{}
			maps.Copy(sum, v.actions)
			for a, n := range w.actions {
				sum[a] += n
			}
			both.ways = append(both.ways, way{sum, v.reaches & w.reaches})
		}
	}
	return both
}

// step reads a single step, or a choice of them as their union.
func (r reading) step(g *logic.Expr, exactly bool) step {
	condition := func(s States) step { return step{ways: []way{{nil, s}}} }
	var ways []way
	switch g.Op() {
	case logic.OpAny:
		return condition(All)
	case logic.OpEmpty:
		return condition(where(func(state int) bool { return len(r.done[state]) == 0 }))
	case logic.OpExact:
		return condition(r.step(g.Arg(0), true).states(r.Model))
	case logic.OpLeave:
		return condition(^r.step(g.Arg(0), exactly).states(r.Model))
	case logic.OpRef:
		ways = []way{{multiset{g.Map(r.term): 1}, All}}
	case logic.OpBoth:
		ways = together(r.step(g.Arg(0), exactly), r.step(g.Arg(1), exactly)).ways
	case logic.OpWhere:
		ways = together(r.step(g.Arg(0), exactly), condition(r.truth(g.Arg(1)))).ways
	case logic.OpPick:
		for _, inner := range r.each(g) {
			ways = append(ways, inner.step(g.Arg(0), exactly).ways...)
		}
	default:
		ways = slices.Concat(r.step(g.Arg(0), exactly).ways, r.step(g.Arg(1), exactly).ways)
	}
	return step{ways, exactly}
}

// An item is a step, or else a test.
type item struct {
	step *step
	test States
}

// alternatives writes an action without * as sequences of steps and tests.
func (r reading) alternatives(α *logic.Expr, exactly bool) (all [][]item) {
	switch op := α.Op(); {
	case op == logic.OpTest:
		return [][]item{{{test: r.truth(α.Arg(0))}}}
	case α.IsStep():
		g := r.step(α, exactly)
		return [][]item{{{step: &g}}}
	case op == logic.OpExact:
		return r.alternatives(α.Arg(0), true)
	case op == logic.OpLeave: // of an & of choices, say: under a norm its alternatives are single steps
		matching := States(0)
		for _, alternative := range r.alternatives(α.Arg(0), exactly) {
			matching |= alternative[0].step.states(r.Model)
		}
		return [][]item{{{step: &step{ways: []way{{nil, ^matching}}}}}}
	case op == logic.OpChoice:
		return slices.Concat(r.alternatives(α.Arg(0), exactly), r.alternatives(α.Arg(1), exactly))
	}
	for _, left := range r.alternatives(α.Arg(0), exactly) {
		for _, right := range r.alternatives(α.Arg(1), exactly) {
			if α.Op() == logic.OpBoth {
				all = append(all, r.pair(left, right, exactly))
			} else {
				all = append(all, slices.Concat(left, right))
			}
		}
	}
	return all
}

// pair pairs the steps of two alternatives from the left.
func (r reading) pair(left, right []item, exactly bool) (paired []item) {
	for len(left)+len(right) > 0 {
		g := step{ways: []way{{nil, All}}}
		steps := 0
		for _, side := range []*[]item{&left, &right} {
			for len(*side) > 0 && (*side)[0].step == nil {
				paired, *side = append(paired, (*side)[0]), (*side)[1:]
			}
			if len(*side) > 0 {
				g, *side, steps = together(g, *(*side)[0].step), (*side)[1:], steps+1
			}
		}
		if steps > 0 {
			g.exactly = exactly
			paired = append(paired, item{step: &g})
		}
	}
	return paired
}

// An operator gives the meaning of a step and of a test, with k to hold afterwards.
type operator struct {
	step func(g step, k States) States
	test func(b, k States) States
}

func implies(b, k States) States { return ^b | k }

// apply is an operator that needs both branches of a choice.
func (r reading) apply(op operator, α *logic.Expr, exactly bool, k States) States {
	switch α.Op() {
	case logic.OpSeq:
		return r.apply(op, α.Arg(0), exactly, r.apply(op, α.Arg(1), exactly, k))
	case logic.OpChoice:
		return r.apply(op, α.Arg(0), exactly, k) & r.apply(op, α.Arg(1), exactly, k)
	}
	all := All
	for _, alternative := range r.alternatives(α, exactly) {
		after := k
		for _, it := range slices.Backward(alternative) {
			if it.step == nil {
				after = op.test(it.test, after)
			} else {
				after = op.step(*it.step, after)
			}
		}
		all &= after
	}
	return all
}

func (r reading) box(α *logic.Expr, exactly bool, k States) States {
	switch α.Op() {
	case logic.OpSeq:
		return r.box(α.Arg(0), exactly, r.box(α.Arg(1), exactly, k))
	case logic.OpChoice:
		return r.box(α.Arg(0), exactly, k) & r.box(α.Arg(1), exactly, k)
	case logic.OpStar:
		return iterate(All, func(z States) States { return k & r.box(α.Arg(0), exactly, z) })
	case logic.OpLeave:
		return r.afterLeaving(α.Arg(0), exactly, k)
	}
	return r.apply(operator{func(g step, k States) States { return r.every(implies(g.states(r.Model), k)) }, implies}, α, exactly, k)
}

// afterLeaving is [!α]k.
func (r reading) afterLeaving(α *logic.Expr, exactly bool, k States) States {
	alternatives := r.alternatives(α, exactly)
	return where(func(state int) bool { return r.exits(alternatives, state)&^k == 0 })
}

// exits returns the ends of the shortest runs from a state that leave all the alternatives.
func (m *Model) exits(alternatives [][]item, from int) (ends States) {
	var live [][]item
	for _, rest := range alternatives {
		for len(rest) > 0 && rest[0].step == nil && rest[0].test.has(from) {
			rest = rest[1:]
		}
		if len(rest) == 0 {
			return 0
		}
		if rest[0].step != nil {
			live = append(live, rest)
		}
	}
	for to := range stateCount {
		if len(live) == 0 || !m.next[from].has(to) {
			continue
		}
		var rests [][]item
		for _, alternative := range live {
			if alternative[0].step.states(m).has(to) {
				rests = append(rests, alternative[1:])
			}
		}
		if len(rests) == 0 {
			ends |= 1 << to
		}
		ends |= m.exits(rests, to)
	}
	return ends
}
