package oldmonitor

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/logic"
)

// Conditions and terms are compiled once, into functions that read the monitor's state.
type (
	test    func() bool
	reading func() Value
)

// slot returns the place that holds the value of a witness while an instance is being judged.
func (m *Monitor) slot(x *logic.Symbol) *Value {
	if m.slots[x] == nil {
		m.slots[x] = new(Value)
	}
	return m.slots[x]
}

func (m *Monitor) slotsOf(variables []*logic.Symbol) []*Value {
	slots := make([]*Value, len(variables))
	for i, x := range variables {
		slots[i] = m.slot(x)
	}
	return slots
}

// condition compiles a core formula without modalities.
func (m *Monitor) condition(e *logic.Expr) test {
	if m.tests[e] == nil {
		m.tests[e] = m.compileCondition(e)
	}
	return m.tests[e]
}

func (m *Monitor) compileCondition(e *logic.Expr) test {
	switch e.Op() {
	case logic.OpTrue:
		return func() bool { return true }
	case logic.OpOk:
		return func() bool { return m.ok }
	case logic.OpNot:
		a := m.condition(e.Arg(0))
		return func() bool { return !a() }
	case logic.OpAnd:
		a, b := m.condition(e.Arg(0)), m.condition(e.Arg(1))
		return func() bool { return a() && b() }
	case logic.OpEqual:
		x, y := m.term(e.Arg(0)), m.term(e.Arg(1))
		return func() bool { return x() == y() }
	case logic.OpLess:
		x, y := m.term(e.Arg(0)), m.term(e.Arg(1))
		return func() bool { return x().Compare(y()) < 0 }
	case logic.OpContains:
		return m.contains(e.Args())
	case logic.OpExactly:
		contains := m.contains(e.Args())
		return func() bool { return m.size == len(e.Args()) && contains() }
	case logic.OpForall:
		return m.forall(e)
	case logic.OpRef, logic.OpOld:
		value := m.reference(e)
		return func() bool { return value().num != 0 }
	}
	fail("`%v` cannot be read from a log", notation.String(e))
	return nil
}

// contains compiles the test that the step holds the actions, each as often as it is listed.
func (m *Monitor) contains(actions []*logic.Expr) test {
	type wanted struct {
		*action
		args func() []Value
		last []Value
	}
	all := make([]wanted, len(actions))
	for i, a := range actions {
		all[i] = wanted{action: m.action(a.Symbol()), args: m.terms(before(a.Args()))}
	}
	if len(all) == 1 && len(actions[0].Args()) == 0 {
		only := all[0].action
		return func() bool { return len(only.occurrences) > 0 }
	}
	return func() bool {
		for i := range all {
			w := &all[i]
			if len(w.occurrences) == 0 {
				return false
			}
			w.last = w.args()
			missing := 1
			for _, earlier := range all[:i] {
				if earlier.action == w.action && slices.Equal(earlier.last, w.last) {
					missing++
				}
			}
			if w.count(w.last) < missing {
				return false
			}
		}
		return true
	}
}

// before restates the arguments of an action, which are read in the state that the step leaves.
func before(args []*logic.Expr) []*logic.Expr {
	olds := make([]*logic.Expr, len(args))
	for i, arg := range args {
		olds[i] = must(logic.Old(arg))
	}
	return olds
}

// terms compiles a list of terms. The result lasts until the function is called again.
func (m *Monitor) terms(terms []*logic.Expr) func() []Value {
	readings, values := make([]reading, len(terms)), make([]Value, len(terms))
	for i, term := range terms {
		readings[i] = m.term(term)
	}
	return func() []Value {
		for i, read := range readings {
			values[i] = read()
		}
		return values
	}
}

// term compiles a core term, or a condition that stands as one.
func (m *Monitor) term(e *logic.Expr) reading {
	if m.readings[e] == nil {
		m.readings[e] = m.compileTerm(e)
	}
	return m.readings[e]
}

func (m *Monitor) compileTerm(e *logic.Expr) reading {
	op := e.Op()
	switch {
	case model.IsValue(e):
		value := valueOf(e)
		return func() Value { return value }
	case op == logic.OpRef || op == logic.OpOld:
		return m.reference(e)
	case e.Sort() == logic.Bool:
		holds := m.condition(e)
		return func() Value { return Truth(holds()) }
	case op == logic.OpIte:
		holds, x, y := m.condition(e.Arg(0)), m.term(e.Arg(1)), m.term(e.Arg(2))
		return func() Value {
			if holds() {
				return x()
			}
			return y()
		}
	}
	x, y := m.term(e.Arg(0)), m.term(e.Arg(len(e.Args())-1))
	switch op {
	case logic.OpAdd:
		return func() Value { return x().plus(y()) }
	case logic.OpSub:
		return func() Value { return x().plus(y().negated()) }
	case logic.OpMul:
		return func() Value { return x().times(y()) }
	}
	return func() Value { return compute(op, x(), y()) }
}

func (m *Monitor) reference(e *logic.Expr) reading {
	if e.Symbol().Kind == logic.Witness {
		slot := m.slot(e.Symbol())
		return func() Value { return *slot }
	}
	v, args, old := m.variable(e.Symbol()), m.terms(e.Args()), e.Op() == logic.OpOld
	return func() Value { return v.get(args(), old) }
}
