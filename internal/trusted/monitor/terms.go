package monitor

import (
	"maps"
	"slices"

	"github.com/clprove/clprove/internal/trusted/network"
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

func exprsOf(values []Value, sort func(i int) *logic.Sort) (terms []*logic.Expr) {
	for i, v := range values {
		terms = append(terms, v.Expr(sort(i)))
	}
	return terms
}

// An Instance is a node that is in force, with the values of its variables.
type Instance struct {
	Node      *network.Node
	Args      []*logic.Expr
	Suspended bool
}

// Instances lists the configuration, watchers included, in the order of [Monitor.InForce].
func (m *Monitor) Instances() (all []Instance) {
	for c, member := range m.sorted(func(*node) bool { return true }) {
		n := member.node
		all = append(all, Instance{n.Node, exprsOf(c.values, func(i int) *logic.Sort { return n.Vars[i].Sort }), n.isSuspended()})
	}
	return all
}

// Values lists ok, and the present value of each constant and variable that has one.
// Of one with arguments it lists the entries that have been set.
func (m *Monitor) Values() []logic.Assignment {
	all := []logic.Assignment{{Target: logic.Ok, Value: Truth(m.ok).Expr(logic.Bool)}}
	for _, v := range m.sortedVariables() {
		name := v.symbol
		if len(name.Params) == 0 && !v.unset && v.table.count == 0 {
			all = append(all, logic.Assignment{Target: logic.Ref(name), Value: v.value.Expr(name.Sort)})
		}
		for _, e := range slices.SortedFunc(v.table.all, func(a, b *entry) int { return slices.CompareFunc(a.args, b.args, order) }) {
			args := exprsOf(e.args, func(i int) *logic.Sort { return name.Params[i].Sort })
			all = append(all, logic.Assignment{Target: logic.Ref(name, args...), Value: e.value.Expr(name.Sort)})
		}
	}
	return all
}

// ListsAll reports whether [Monitor.Values] says all there is to say. It does not of a term of history that has a value for every number.
func (m *Monitor) ListsAll() bool { return len(m.keeper.effects) == 0 }

func (s *state) sortedVariables() []*variable {
	return slices.SortedFunc(maps.Values(s.variables), func(a, b *variable) int {
		return a.number - b.number
	})
}
