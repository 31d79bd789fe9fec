package oldmonitor

import (
	"slices"

	"github.com/clprove/clprove/contract"
	"github.com/clprove/clprove/logic"
)

// forall compiles a quantifier as a search for a value that refutes it.
func (m *Monitor) forall(e *logic.Expr) test {
	var variables []*logic.Symbol
	for e.Op() == logic.OpForall {
		x := &logic.Symbol{Name: e.Hint(), Kind: logic.Witness, Sort: e.Head().Sort}
		variables, e = append(variables, x), logic.Open(e, logic.Ref(x))
	}
	return test(m.matches(variables, logic.Not(e), func() bool { return false }))
}

// A search gives variables each of their values in turn. It returns false if it was told to stop.
type search func() bool

// matches compiles a search that calls found for each value of the variables
// that makes guard true, perhaps more than once, until found returns false.
func (m *Monitor) matches(variables []*logic.Symbol, guard *logic.Expr, found search) search {
	if len(variables) == 0 {
		holds := m.condition(guard)
		return func() bool { return !holds() || found() }
	}
	for _, part := range logic.Operands(logic.OpAnd, guard) {
		if part.Op() != logic.OpContains && part.Op() != logic.OpExactly {
			continue
		}
		for _, a := range part.Args() {
			if rest := unbound(variables, a); len(rest) < len(variables) {
				return m.occurrences(a, variables, false, m.matches(rest, guard, found))
			}
		}
	}
	// A variable that a step pins goes first, since the others may be compared with it.
	i := max(0, slices.IndexFunc(variables, func(x *logic.Symbol) bool { return contract.Pins(guard, logic.Ref(x)) }))
	rest := slices.Concat(variables[:i], variables[i+1:])
	slot, candidates, next := m.slot(variables[i]), m.candidates(variables[i], rest, guard), m.matches(rest, guard, found)
	return func() bool {
		for _, *slot = range candidates() {
			if !next() {
				return false
			}
		}
		return true
	}
}

// unbound returns the variables that are not arguments of the action.
func unbound(variables []*logic.Symbol, a *logic.Expr) []*logic.Symbol {
	return slices.DeleteFunc(slices.Clone(variables), func(x *logic.Symbol) bool { return slices.Contains(a.Args(), logic.Ref(x)) })
}

// occurrences compiles a search through the step for an action, whose arguments
// give values to those of the variables that stand there. If the search is
// strict, it passes over an occurrence that differs in its other arguments.
func (m *Monitor) occurrences(a *logic.Expr, variables []*logic.Symbol, strict bool, next search) search {
	type place struct {
		position int
		slot     *Value
		whole    bool
	}
	var places []place
	for _, x := range variables {
		if i := slices.Index(a.Args(), logic.Ref(x)); i >= 0 {
			places = append(places, place{i, m.slot(x), x.Sort == logic.Int})
		}
	}
	name, wanted := m.action(a.Symbol()), m.terms(before(a.Args()))
	return func() bool {
		for _, args := range name.occurrences {
			fits := true
			for _, p := range places {
				*p.slot, fits = args[p.position], fits && (!p.whole || args[p.position].IsWhole())
			}
			if fits && (!strict || slices.Equal(args, wanted())) && !next() {
				return false
			}
		}
		return true
	}
}

// candidates compiles a list of values for x that holds one for each way in which guard can come out.
func (m *Monitor) candidates(x *logic.Symbol, later []*logic.Symbol, guard *logic.Expr) func() []Value {
	var values []Value
	if x.Sort.Finite() {
		for _, member := range contract.Members(x.Sort) {
			values = append(values, m.term(member)())
		}
		return func() []Value { return values }
	}
	pinned := contract.Pins(guard, logic.Ref(x))
	if !pinned && x.Sort.Kind != logic.Opaque {
		fail("a log cannot tell whether something holds for every %s; let a step match the variable, as in done(pay(?x) where (x > 0))", x.Sort.Name)
	}
	add := func(sort *logic.Sort, value Value) {
		if sort == x.Sort || sort.Numeric() && x.Sort.Numeric() && (x.Sort == logic.Real || value.IsWhole()) {
			values = append(values, value)
		}
	}
	addArgs := func(name *logic.Symbol, args []Value) {
		for i, arg := range args {
			add(name.Params[i].Sort, arg)
		}
	}
	var sources []func()
	for _, name := range logic.Symbols(guard) {
		switch {
		case name.Kind == logic.ActionName:
			a := m.action(name)
			sources = append(sources, func() {
				for _, args := range a.occurrences {
					addArgs(name, args)
				}
			})
		case pinned || name == x || slices.Contains(later, name):
		case name.Kind == logic.Witness:
			slot := m.slot(name)
			sources = append(sources, func() { add(name.Sort, *slot) })
		case name.Kind != logic.Member:
			v := m.variable(name)
			sources = append(sources, func() {
				add(name.Sort, v.value)
				add(name.Sort, v.before)
				for _, table := range []map[Value]entry{v.table, v.previous} {
					for _, e := range table {
						add(name.Sort, e.value)
						addArgs(name, e.args)
					}
				}
			})
		}
	}
	// Values that nothing names are all alike, so one stranger stands for them.
	var named []Value
	if !pinned {
		named = append(named, m.stranger())
		for part := range logic.Subexprs(guard) {
			if part.Op() == logic.OpText && part.Sort() == x.Sort {
				named = append(named, valueOf(part))
			}
		}
	}
	return func() []Value {
		values = append(values[:0], named...)
		for _, collect := range sources {
			collect()
		}
		return values
	}
}

// stranger returns a value of an opaque sort that differs from every text, and from every other stranger.
func (m *Monitor) stranger() Value {
	m.strangers++
	return Value{num: m.strangers}
}
