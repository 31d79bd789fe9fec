package oldmonitor

import (
	"maps"
	"slices"

	"github.com/clprove/clprove/contract"
	"github.com/clprove/clprove/logic"
)

// keep compiles the first values and the updates of the variables that the contract keeps.
func (m *Monitor) keep(all []*logic.Kept) {
	for _, k := range all {
		m.variable(k.Variable).kept = true
	}
	begun := map[*logic.Kept]bool{}
	var begin func(k *logic.Kept)
	begin = func(k *logic.Kept) {
		if begun[k] {
			return
		}
		begun[k] = true
		first := must(logic.Translate(k.Initial))
		for _, other := range all {
			if first.Mentions(other.Variable) {
				begin(other)
			}
		}
		m.firstValues = append(m.firstValues, m.firstValue(k, first))
	}
	for _, k := range all {
		begin(k)
		for _, effect := range k.Effects() {
			m.updates = append(m.updates, m.update(k, effect))
		}
	}
}

func (m *Monitor) firstValue(k *logic.Kept, first *logic.Expr) func() {
	v := m.variable(k.Variable)
	if !first.Mentions(k.Params...) {
		read := m.term(first)
		return func() { v.value = read(); v.before = v.value }
	}
	if !first.Rigid() {
		fail("the first value of `%s` depends both on its arguments and on a var; make that var a const", k.Variable.Name)
	}
	// The updates use the parameters' own slots, and may read the first value while they do.
	copies := logic.Substitution{}
	var slots []*Value
	for _, param := range k.Params {
		x := &logic.Symbol{Name: param.Name, Kind: param.Kind, Sort: param.Sort}
		copies[param], slots = logic.Ref(x), append(slots, m.slot(x))
	}
	read := m.term(must(copies.Apply(first)))
	v.initial = func(args []Value) Value {
		load(slots, args)
		return read()
	}
	return func() {}
}

func load(slots []*Value, values []Value) {
	for i, slot := range slots {
		*slot = values[i]
	}
}

// update compiles what applies one effect for each of its matches in the present step.
func (m *Monitor) update(k *logic.Kept, e logic.Effect) search {
	for part := range logic.Subexprs(e.Guard) {
		if part.Op() == logic.OpRef && part.Symbol().Kind == logic.Variable && m.variable(part.Symbol()).kept {
			fail("an update of `%s` depends on what the same step does to `%s`; write old(%[2]s)",
				k.Variable.Name, part.Symbol().Name)
		}
	}
	v, args, value := m.variable(k.Variable), m.terms(k.Target().Args()), m.term(e.Value)
	apply := func() bool {
		m.set(v, args(), value())
		return true
	}
	variables := slices.Concat(e.Match, k.Params)
	rest := variables
	if e.Action != nil {
		rest = unbound(variables, e.Action)
	}
	open := slices.DeleteFunc(slices.Clone(rest), func(x *logic.Symbol) bool {
		return x.Sort.Finite() || contract.Pins(e.Guard, logic.Ref(x))
	})
	if len(open) > 0 {
		apply, rest = m.updateAll(k, e, open), slices.DeleteFunc(slices.Clone(rest), func(x *logic.Symbol) bool {
			return slices.Contains(open, x)
		})
	}
	each := m.distinctMatches(rest, e.Guard, apply)
	if e.Action == nil {
		return each
	}
	return m.occurrences(e.Action, variables, true, each)
}

// distinctMatches is [Monitor.matches] with no value given twice.
func (m *Monitor) distinctMatches(variables []*logic.Symbol, guard *logic.Expr, found search) search {
	if len(variables) == 0 {
		return m.matches(nil, guard, found)
	}
	var seen map[Value]bool
	values := m.terms(logic.Refs(variables))
	all := m.matches(variables, guard, func() bool {
		key := tupleKey(values())
		if seen[key] {
			return true
		}
		if seen == nil {
			seen = map[Value]bool{}
		}
		seen[key] = true
		return found()
	})
	return func() bool {
		seen = nil
		return all()
	}
}

// updateAll compiles an update whose step names none of the variable's arguments, and so changes it for all.
func (m *Monitor) updateAll(k *logic.Kept, e logic.Effect, open []*logic.Symbol) search {
	v, slots, value := m.variable(k.Variable), m.slotsOf(k.Params), m.term(e.Value)
	uniform := slices.Equal(open, k.Params) && v.initial == nil && !e.Guard.Mentions(open...) &&
		(e.Action == nil || !e.Action.Mentions(open...))
	for part := range logic.Subexprs(e.Value) {
		if part != k.Target() && slices.ContainsFunc(logic.Refs(open), func(x *logic.Expr) bool { return x == e.Value || slices.Contains(part.Args(), x) }) {
			uniform = false
		}
	}
	if !uniform {
		fail("an update of `%s` would give it a different value for every %s; let the step name `%s`",
			k.Variable.Name, open[0].Sort.Name, open[0].Name)
	}
	strangers := make([]Value, len(slots))
	for i := range strangers {
		strangers[i] = m.stranger()
	}
	return func() bool {
		load(slots, strangers)
		others := value()
		entries := slices.Collect(maps.Values(v.table))
		for i := range entries {
			load(slots, entries[i].args)
			entries[i].value = value()
		}
		if others != v.value {
			m.noteChange(v)
			m.wakeAll()
			v.value = others
		}
		for _, e := range entries {
			m.set(v, e.args, e.value)
		}
		return true
	}
}
