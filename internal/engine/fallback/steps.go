package fallback

import (
	"github.com/go-air/gini/z"

	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/logic"
)

// A step is the places for actions that the step into a state has.
type step struct {
	occurrences []occurrence
	other       z.Lit
}

// An occurrence is an action that may be there.
type occurrence struct {
	action  *logic.Symbol
	args    []table
	present z.Lit
}

func (e *encoder) newStep() step {
	s := step{other: e.input()}
	for _, action := range e.actions {
		copies, previous := e.most[action], e.T
		if len(action.Params) > 0 {
			copies = max(copies, e.size.copies)
		}
		for range copies {
			o := occurrence{action: action, present: e.input()}
			for _, param := range action.Params {
				o.args = append(o.args, e.choose(param.Sort))
			}
			e.sane, previous = e.And(e.sane, e.Implies(o.present, previous)), o.present
			s.occurrences = append(s.occurrences, o)
		}
	}
	return s
}

// done encodes Contains or Exactly: no action is wanted more often than it is there.
func (e *encoder) done(r reading) table {
	step, defined, holds := e.steps[r.point.state], e.T, e.T
	var wanted []occurrence
	times := map[*logic.Symbol]int{}
	for _, action := range r.expr.Args() {
		o := occurrence{action: action.Symbol(), present: e.T}
		for _, arg := range action.Args() {
			value := e.term(reading{expr: arg, scope: r.scope, point: point{e.size.states, r.point.before}})
			o.args, defined = append(o.args, value), e.And(defined, e.defined(value))
		}
		wanted = append(wanted, o)
		times[o.action]++
	}
	for _, o := range wanted {
		want, have := e.atLeast(o, wanted, times[o.action]), e.atLeast(o, step.occurrences, times[o.action])
		for n := range want {
			holds = e.And(holds, e.Implies(want[n], have[n]))
		}
	}
	if r.expr.Op() == logic.OpExactly {
		holds = e.And(holds, step.other.Not())
		for _, o := range step.occurrences {
			times[o.action]--
			if times[o.action] < 0 {
				holds = e.And(holds, o.present.Not())
			}
		}
	}
	return condition(e.And(defined, holds), e.And(defined, holds.Not()))
}

// atLeast returns, for each n up to most, the literal that says that n of the occurrences are like o.
func (e *encoder) atLeast(o occurrence, among []occurrence, most int) []z.Lit {
	counts := []z.Lit{e.T}
	for range most {
		counts = append(counts, e.F)
	}
	for _, other := range among {
		e.work++
		if other.action != o.action || e.stopped() {
			continue
		}
		alike := other.present
		for i, arg := range o.args {
			alike = e.And(alike, e.equal(arg, other.args[i]))
		}
		for n := most; n > 0; n-- {
			counts[n] = e.Or(counts[n], e.And(counts[n-1], alike))
		}
		e.work += most
	}
	return counts
}

// decode returns the structure that a solution of the circuit describes.
func (e *encoder) decode(holds func(z.Lit) bool) *model.Structure {
	value := func(t table) *logic.Expr {
		for _, row := range t {
			if holds(row.when) {
				return row.value
			}
		}
		return nil
	}
	s := &model.Structure{States: make([]model.State, e.size.states)}
	for _, sort := range e.sorts {
		if sort.Kind == logic.Opaque || sort.Numeric() && e.goal.Has(logic.Quantifies) {
			s.Domain = append(s.Domain, e.pools[sort]...)
		}
	}
	for i := range s.States {
		state := &s.States[i]
		state.Other = holds(e.steps[i].other)
		for _, o := range e.steps[i].occurrences {
			if holds(o.present) {
				var args []*logic.Expr
				for _, arg := range o.args {
					args = append(args, value(arg))
				}
				state.Done = append(state.Done, logic.Ref(o.action, args...))
			}
		}
		for to, led := range e.leads[i] {
			if holds(led) {
				state.Next = append(state.Next, to)
			}
		}
	}
	for _, c := range e.order {
		values := &s.Before
		if c.state == everywhere {
			values = &s.Constants
		} else if c.state < e.size.states {
			values = &s.States[c.state].Values
		}
		*values = append(*values, logic.Assignment{Target: c.target, Value: value(e.cells[c])})
	}
	return s
}
