package monitor

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/logic"
)

// A variable holds a var, a fact or a const: its value now, and before the present transition.
type variable struct {
	symbol *logic.Symbol
	number int    // how many were known before it
	key    uint64 // extended by some arguments, it is that of their entry
	kept   bool   // by the contract, and not by the log

	// With arguments, these are the value for all that have no entry.
	value, before Value
	unset         bool                     // a const that the log has not given
	initial       func(args []Value) Value // takes their place if the first value depends on the arguments
	reset         uint64                   // the key of a change to them, if an update can make one

	tabular bool // it has entries
	table   table[entry]
	touched []*entry // by the present transition
	spare   []*entry
	changed bool
	scanned bool // something depends on all its entries, under its bare key
	grouped int  // if not 0, its entries are listed by one fewer than so many of their first arguments
	views   []*view
}

// An entry is the value of a variable at some arguments.
type entry struct {
	args          []Value
	value, before Value
	touched       bool
	tally         tally   // of a term of history
	listing       *reader // in its group

	key uint64
}

func (s *state) variable(name *logic.Symbol) *variable {
	v := s.variables[name]
	if v == nil {
		v = &variable{symbol: name, number: len(s.variables), key: s.newKey(), unset: name.Kind == logic.Constant}
		if first := model.Default(name.Sort); first != nil {
			v.value, v.before = valueOf(first), valueOf(first)
		}
		v.tabular = len(name.Params) > 0 || name.History != nil
		s.variables[name] = v
	}
	return v
}

func (v *variable) slot(key uint64, args []Value) *tableSlot[entry] {
	return v.table.find(key, func(e *entry) bool { return slices.Equal(e.args, args) })
}

// find returns the entry for some arguments, or nil.
func (v *variable) find(key uint64, args []Value) *entry {
	if v.table.count == 0 {
		return nil
	}
	return v.slot(key, args).item
}

// at returns the value for some arguments now, and before the present transition.
func (v *variable) at(key uint64, args []Value) (value, before Value) {
	if e := v.find(key, args); e != nil {
		return e.value, e.before
	}
	return v.otherwise(args)
}

// otherwise is at for arguments that have no entry.
func (v *variable) otherwise(args []Value) (value, before Value) {
	switch {
	case v.unset:
		bailout.Errorf("the contract needs the value of `%s`; give it under \"facts\" in the first line of the log, or with --set",
			Action{v.symbol, args})
	case v.initial != nil:
		value = v.initial(args)
		return value, value
	}
	return v.value, v.before
}

// lookup reads a variable for a formula, which then depends on it.
func (s *state) lookup(v *variable, args []Value, old bool) Value {
	key := s.withAll(v.key, args)
	if s.read(key); v.reset != 0 {
		s.read(v.reset)
	}
	value, before := v.at(key, args)
	if old && before != value {
		s.read(transient)
		return before
	}
	return value
}

// entry returns the entry for some arguments, which it makes if there is none. Call [state.assign] next.
func (s *state) entry(v *variable, args []Value) *entry {
	key := s.withAll(v.key, args)
	slot := v.slot(key, args)
	e := slot.item
	if e != nil {
		return e
	}
	if last := len(v.spare) - 1; last >= 0 {
		e, v.spare = v.spare[last], v.spare[:last]
	} else {
		e = new(entry)
	}
	*e = entry{args: append(e.args[:0], args...), key: key}
	if !v.unset {
		e.value, e.before = v.otherwise(args)
	}
	if v.table.put(slot, key, e); v.grouped > 0 {
		e.listing = &reader{owner: e, awake: true}
		s.subscribe(e.listing, []uint64{listed(s.groupOf(v, args))})
	}
	return e
}

// assign changes an entry in the present transition, and wakes whatever reads it.
func (s *state) assign(v *variable, e *entry, value Value) {
	if s.noteChange(v); !e.touched {
		e.touched, v.touched = true, append(v.touched, e)
	}
	if e.value == value {
		return
	}
	e.value = value
	if s.fire(e.key); v.scanned {
		s.fire(v.key)
	}
	if v.grouped > 0 {
		s.fire(s.groupOf(v, e.args))
	}
	for _, w := range v.views {
		w.consider(e.args[0])
	}
}

// set changes a variable in the present transition, and wakes whatever reads it.
func (s *state) set(v *variable, args []Value, value Value) {
	if v.tabular {
		s.assign(v, s.entry(v, args), value)
	} else if v.value != value {
		s.noteChange(v)
		v.value = value
		s.fire(v.key)
	}
}

func (s *state) noteChange(v *variable) {
	s.version++
	if !v.changed {
		v.changed, s.changed = true, append(s.changed, v)
	}
}

// settle makes the present values the old ones, and drops the entries that say nothing.
func (v *variable) settle(x *index) {
	for _, e := range v.touched {
		e.before, e.touched = e.value, false
		if e.value != v.value || v.initial != nil || v.unset || e.tally.count > 0 {
			continue
		}
		if v.table.remove(e.key, e); e.listing != nil {
			x.subscribe(e.listing, nil)
		}
		if len(v.spare) < maxSpare {
			v.spare = append(v.spare, e)
		}
	}
	v.before, v.touched, v.changed = v.value, v.touched[:0], false
}

// fix gives a constant its one value.
func (c *compiler) fix(v *variable, fact Fact) {
	known, found := v.value, !v.unset
	if fact.Name.Value != nil {
		known, found = c.term(bailout.Must(logic.Translate(fact.Name.Value)))(), true
	} else if e := v.find(c.withAll(v.key, fact.Args), fact.Args); e != nil {
		known, found = e.value, true
	}
	switch {
	case found && known != fact.Value:
		bailout.Errorf("`%s` is a const, and has the value %s; declare it a var if it changes",
			Action{fact.Name, fact.Args}, known.Shown(fact.Name.Written(), calendar.Of(fact.Name.ShownIn)))
	case v.tabular:
		e := c.entry(v, fact.Args)
		c.assign(v, e, fact.Value)
		e.before = fact.Value
	case !found:
		c.set(v, nil, fact.Value)
		v.before, v.unset = fact.Value, false
		c.fire(v.key)
	}
}
