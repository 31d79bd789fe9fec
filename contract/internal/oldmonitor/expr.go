package oldmonitor

import (
	"slices"

	"github.com/clprove/clprove/contract"
	"github.com/clprove/clprove/logic"
)

// StepOf returns the step that holds these actions and gives these values. All
// arguments are values. A value for [logic.Now] is the time of the step.
func StepOf(done []*logic.Expr, other bool, values []logic.Assignment) *Step {
	step := &Step{}
	if other {
		step.Other = 1
	}
	for _, a := range done {
		step.Done = append(step.Done, Action{a.Symbol(), valuesOf(a.Args())})
	}
	for _, a := range values {
		if name := a.Target.Symbol(); name == logic.Now {
			step.Time, step.Timed = valueOf(a.Value), true
		} else if name != nil {
			step.Facts = append(step.Facts, Fact{name, valuesOf(a.Target.Args()), valueOf(a.Value)})
		}
	}
	return step
}

func valuesOf(terms []*logic.Expr) []Value {
	values := make([]Value, len(terms))
	for i, term := range terms {
		values[i] = valueOf(term)
	}
	return values
}

// Expr returns a value of the given sort as a term.
func (v Value) Expr(sort *logic.Sort) *logic.Expr {
	switch {
	case sort == logic.Bool && v.num != 0:
		return logic.True
	case sort == logic.Bool:
		return logic.False
	case sort.Numeric():
		return logic.Number(v.Rat())
	case sort.Kind == logic.Opaque:
		return logic.Text(sort, v.text)
	}
	return logic.Ref(sort.Members[slices.IndexFunc(sort.Members, func(s *logic.Symbol) bool { return s.Name == v.text })])
}

// An Instance is a node that is in force, with the values of its variables.
type Instance struct {
	Node      *contract.Node
	Args      []*logic.Expr
	Suspended bool // as a whole; the deadline among its Args then means nothing
}

// Instances lists all that is in force, watchers included, in the order of [Monitor.InForce].
func (m *Monitor) Instances() []Instance {
	var all []Instance
	for c, member := range m.sorted(func(*node) bool { return true }) {
		instance := Instance{Node: member.node.Node, Suspended: m.suspendedNow(member.node)}
		for i, x := range member.node.Vars {
			instance.Args = append(instance.Args, c.values[i].Expr(x.Sort))
		}
		all = append(all, instance)
	}
	return all
}
