package system

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/logic"
)

// measureTerms are the core terms that a measure may be made of.
type measureTerms struct {
	stated     []spec.Measure
	numbers    formulas // Int variables, and the differences of what is compared
	controls   formulas // control states
	conditions formulas // comparisons, and variables with few values
}

// measureTermsFor gathers those of a formula, of the single machines, and of the instances that the formula names.
func measureTermsFor(system *spec.System, formula *logic.Expr) (all measureTerms) {
	all.compare(formula, func(*logic.Symbol) bool { return false })
	for _, m := range system.Machines {
		own := measureTermsOf(system, m)
		if m.This == nil {
			all.add(own, func(e *logic.Expr) *logic.Expr { return e })
			continue
		}
		for _, instance := range instancesIn(formula, m.This.Sort) {
			all.add(own, func(e *logic.Expr) *logic.Expr { return logic.Put(e, []*logic.Symbol{m.This}, formulas{instance}) })
		}
	}
	for _, d := range fairDisjuncts(system, formula) {
		all.controls = including(all.controls, d.disabled())
	}
	return all
}

// instancesIn returns the members of a sort, and the values of it that a formula names.
func instancesIn(formula *logic.Expr, sort *logic.Sort) formulas {
	instances := logic.Refs(sort.Members)
	for e := range logic.Subexprs(formula) {
		if e.Sort() == sort && sort != logic.Bool && e.Closed() && e.Rigid() {
			instances = including(instances, e)
		}
	}
	return instances
}

// measureTermsOf returns those of a machine, which may hold its `this`.
func measureTermsOf(system *spec.System, m *spec.Machine) measureTerms {
	c := measureTerms{stated: m.Measures}
	for _, v := range m.Vars {
		switch {
		case v.Shape == spec.Set:
			c.numbers = append(c.numbers, logic.Ref(v.Size, v.Own()...))
		case v.Keyed():
		case v == m.Control:
			c.controls = append(c.controls, logic.Ref(v.Value, v.Own()...))
		case v.Value.Sort == logic.Int:
			c.numbers = append(c.numbers, logic.Ref(v.Value, v.Own()...))
		case v.Value.Sort == logic.Bool || v.Value.Sort.Kind == logic.Enumerated:
			c.conditions = append(c.conditions, logic.Ref(v.Value, v.Own()...))
		}
	}
	state := symbolic.StateSymbols(system)
	for _, t := range m.Transitions {
		passing := func(s *logic.Symbol) bool {
			return slices.Contains(t.Event.Args, s) || s.Kind == logic.Variable && !slices.Contains(state, s)
		}
		c.compare(symbolic.Core(t.Guard), passing)
		for bodies := [][]*spec.Statement{t.Body}; len(bodies) > 0; bodies = bodies[1:] {
			for _, s := range bodies[0] {
				if s.Kind == spec.If {
					c.compare(symbolic.Core(s.Value), passing)
					bodies = append(bodies, s.Body, s.Else)
				}
			}
		}
	}
	return c
}

// compare adds the comparisons of whole numbers in a formula, but for those with a symbol that means something only during a step.
func (c *measureTerms) compare(formula *logic.Expr, passing func(*logic.Symbol) bool) {
	for e := range logic.Subexprs(formula) {
		if e.Op() != logic.OpLess && e.Op() != logic.OpEqual || e.Arg(0).Sort() != logic.Int || e.Arg(1).Sort() != logic.Int ||
			!e.Closed() || !e.Present() || e.Rigid() || e.MentionsFunc(passing) {
			continue
		}
		a, b := e.Arg(0), e.Arg(1)
		c.numbers, c.conditions = including(c.numbers, difference(b, a), difference(a, b)), including(c.conditions, e)
		if e.Op() == logic.OpEqual {
			c.conditions = including(c.conditions, logic.New(logic.OpLess, a, b))
		}
	}
}

func (c *measureTerms) add(more measureTerms, instance func(*logic.Expr) *logic.Expr) {
	each := func(terms formulas) (instances formulas) {
		for _, term := range terms {
			instances = append(instances, instance(term))
		}
		return instances
	}
	for _, m := range more.stated {
		c.stated = append(c.stated, spec.Measure{Terms: each(m.Terms), Span: m.Span})
	}
	c.numbers, c.controls = including(c.numbers, each(more.numbers)...), including(c.controls, each(more.controls)...)
	c.conditions = including(c.conditions, each(more.conditions)...)
}

// floors returns, as candidates for invariants, that each number which a machine's measure may hold is at least 0.
func floors(system *spec.System, m *spec.Machine) (all formulas) {
	c := measureTermsOf(system, m)
	for _, measure := range c.stated {
		c.numbers = including(c.numbers, measure.Terms...)
	}
	for _, term := range c.numbers {
		all = append(all, logic.Forall([]*logic.Symbol{m.This}, symbolic.AtMost(logic.Integer(0), term)))
	}
	return all
}

func difference(a, b *logic.Expr) *logic.Expr {
	if b == logic.Integer(0) {
		return a
	}
	return logic.New(logic.OpSub, a, b)
}

func including(list formulas, more ...*logic.Expr) formulas {
	for _, e := range more {
		if !slices.Contains(list, e) {
			list = append(list, e)
		}
	}
	return list
}
