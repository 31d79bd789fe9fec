package oldmonitor

import (
	"slices"
	"strconv"

	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/logic"
)

// An action holds the occurrences of one action name in the present step.
type action struct {
	source
	occurrences [][]Value
	counts      map[Value]int // of a long list of occurrences, by their [tupleKey]; made on demand
}

// maxScanned is the most occurrences that are searched one by one. A batch may hold thousands, each of which is asked for.
const maxScanned = 32

// count returns how often the action occurs with these arguments.
func (a *action) count(args []Value) (n int) {
	if len(a.occurrences) <= maxScanned {
		for _, other := range a.occurrences {
			if slices.Equal(other, args) {
				n++
			}
		}
		return n
	}
	if a.counts == nil {
		a.counts = make(map[Value]int, len(a.occurrences))
		for _, other := range a.occurrences {
			a.counts[tupleKey(other)]++
		}
	}
	return a.counts[tupleKey(args)]
}

// A variable holds a var, a fact or a const: its value now, and before the present step.
type variable struct {
	source
	symbol *logic.Symbol
	kept   bool

	// With arguments, these are the value for all that are not in the table.
	value, before Value
	unset         bool                     // a const that the log has not given
	initial       func(args []Value) Value // takes their place if the first value depends on the arguments

	table    map[Value]entry
	previous map[Value]entry // what the present step has changed
	changed  bool
}

type entry struct {
	args  []Value
	value Value
}

func (m *Monitor) action(name *logic.Symbol) *action {
	if m.actions[name] == nil {
		m.actions[name] = &action{source: m.newSource()}
	}
	return m.actions[name]
}

func (m *Monitor) variable(name *logic.Symbol) *variable {
	v := m.variables[name]
	if v == nil {
		v = &variable{source: m.newSource(), symbol: name, unset: name.Kind == logic.Constant}
		if first := model.Default(name.Sort); first != nil {
			v.value, v.before = valueOf(first), valueOf(first)
		}
		if len(name.Params) > 0 {
			v.table, v.previous = map[Value]entry{}, map[Value]entry{}
		}
		m.variables[name] = v
	}
	return v
}

// tupleKey returns one value that stands for several.
func tupleKey(args []Value) Value {
	if len(args) == 1 {
		return args[0]
	}
	var key []byte
	for _, arg := range args {
		for _, part := range [...]int64{arg.num, arg.den, int64(len(arg.text))} {
			key = append(strconv.AppendInt(key, part, 36), ' ')
		}
		key = append(key, arg.text...)
	}
	return Text(string(key))
}

func (v *variable) get(args []Value, before bool) Value {
	if v.table != nil {
		key := tupleKey(args)
		if before && v.changed {
			if e, found := v.previous[key]; found {
				return e.value
			}
		}
		if e, found := v.table[key]; found {
			return e.value
		}
	}
	switch {
	case v.unset:
		fail("the contract needs the value of `%s`; give it under \"facts\" in the first line of the log, or with --set",
			call(v.symbol, args))
	case v.initial != nil:
		return v.initial(args)
	case before:
		return v.before
	}
	return v.value
}

// set changes a variable in the present step, and wakes whatever reads it.
func (m *Monitor) set(v *variable, args []Value, value Value) {
	old := v.get(args, false)
	if old == value {
		return
	}
	m.noteChange(v)
	m.fire(&v.source, args)
	if v.table == nil {
		v.value = value
		return
	}
	key := tupleKey(args)
	e, found := v.table[key]
	if !found {
		e.args = slices.Clone(args)
	}
	if _, seen := v.previous[key]; !seen {
		v.previous[key] = entry{e.args, old}
	}
	if value == v.value && v.initial == nil {
		delete(v.table, key)
	} else {
		v.table[key] = entry{e.args, value}
	}
}

func (m *Monitor) noteChange(v *variable) {
	if !v.changed {
		v.changed, m.changed = true, append(m.changed, v)
	}
}

// forgetStep makes the present state the one that the next step leaves.
func (m *Monitor) forgetStep() {
	for _, v := range m.changed {
		v.before, v.changed = v.value, false
		if len(v.previous) > largeStep {
			v.previous = map[Value]entry{}
		}
		clear(v.previous)
	}
	for _, a := range m.done {
		a.occurrences, a.counts = a.occurrences[:0], nil
	}
	m.changed, m.done, m.size, m.ok = m.changed[:0], m.done[:0], 0, true
}

// largeStep is the size above which a map is dropped and not cleared, since clearing costs its largest size each time.
const largeStep = 8

// give takes a fact from the log.
func (m *Monitor) give(fact Fact) {
	v := m.variable(fact.Name)
	switch {
	case v.kept:
		m.warnOnce("the log gives a value to `" + fact.Name.Name + "`, which the contract keeps itself; that value is ignored")
	case fact.Name.Kind == logic.Constant:
		m.fix(v, fact)
	default:
		m.set(v, fact.Args, fact.Value)
	}
}

// fix gives a constant its one value.
func (m *Monitor) fix(v *variable, fact Fact) {
	key := tupleKey(fact.Args)
	known, found := v.table[key]
	if fact.Name.Value != nil {
		known.value, found = m.term(fact.Name.Value)(), true
	} else if v.table == nil {
		known.value, found = v.value, !v.unset
	}
	switch {
	case found && known.value != fact.Value:
		fail("`%s` is a const, and has the value %s; declare it a var if it changes",
			call(fact.Name, fact.Args), known.value.Written(fact.Name.Sort))
	case v.table != nil:
		v.table[key] = entry{slices.Clone(fact.Args), fact.Value}
	default:
		v.value, v.before, v.unset = fact.Value, fact.Value, false
	}
}

// call writes a name with its arguments.
func call(name *logic.Symbol, args []Value) string { return string(appendCall(nil, name, args)) }

func appendCall(text []byte, name *logic.Symbol, args []Value) []byte {
	text = append(text, name.Name...)
	separator := "("
	for i, arg := range args {
		text = append(text, separator...)
		if sort := name.Params[i].Sort; sort.Kind == logic.Opaque {
			text = appendQuoted(text, arg.text)
		} else {
			text = append(text, arg.Plain(sort)...)
		}
		separator = ", "
	}
	if len(args) > 0 {
		text = append(text, ')')
	}
	return text
}

// appendQuoted is [strconv.AppendQuote], which is slow, with a short cut for plain ASCII.
func appendQuoted(to []byte, text string) []byte {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			return strconv.AppendQuote(to, text)
		}
	}
	return append(append(append(to, '"'), text...), '"')
}
