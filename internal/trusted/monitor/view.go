package monitor

import (
	"cmp"
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/logic"
)

// A view is the set of values of an opaque sort that meet a condition on their entries in some
// tables, such as `bal(c) > 100`. It is kept up to date, so that a quantifier need not try them all.
type view struct {
	state   *state
	key     uint64 // fired when a value joins
	slot    *Value
	holds   test
	tables  []*variable
	rows    map[Value]*row // the values that have an entry
	others  *row           // stands for all that have none
	members []Value
	dirty   []*row
}

type row struct {
	reader
	view     *view
	value    Value
	position int // among the members, from 1
}

// narrowed returns a list of values for x that holds each which can make the conjuncts true, and seldom all.
func (c *compiler) narrowed(x *logic.Symbol, conjuncts []*logic.Expr, all func() []Value) func() []Value {
	own := &logic.Symbol{Name: x.Name, Kind: logic.Witness, Sort: x.Sort}
	w, condition := &view{state: c.state, key: c.newKey(), slot: c.slot(own), rows: map[Value]*row{}}, logic.True
	for _, e := range conjuncts {
		if tables := c.tablesOf(x, e); tables != nil {
			condition, w.tables = logic.And(condition, e), append(w.tables, tables...)
		}
	}
	if w.tables == nil {
		return all
	}
	for _, v := range w.tables {
		v.views = append(v.views, w)
	}
	w.holds = cmp.Or(c.plain, c).condition(bailout.Must(logic.Substitution{x: logic.Ref(own)}.Apply(condition)))
	w.others = w.consider(c.unnamedValue())
	return func() []Value {
		if w.propagate(); w.others.position > 0 {
			return all()
		}
		c.read(w.key)
		return w.members
	}
}

// tablesOf returns the variables that a condition reads at x, if it has no other use for x and no other witness.
func (c *compiler) tablesOf(x *logic.Symbol, e *logic.Expr) (tables []*variable) {
	if e.Has(logic.ReadsStep | logic.Quantifies | logic.Divides) {
		return nil
	}
	for part := range logic.Subexprs(e) {
		name := part.Symbol()
		switch {
		case name != nil && (name.Kind == logic.Witness && name != x || c.relations[name] != nil):
			return nil
		case !slices.Contains(part.Args(), logic.Ref(x)):
		case name == nil || name.Kind != logic.Variable || len(part.Args()) > 1 || c.variable(name).initial != nil || c.scanOf(name) != nil:
			return nil
		default:
			tables = append(tables, c.variable(name))
		}
	}
	return tables
}

// consider is told of each value whose entry changes.
func (w *view) consider(value Value) *row {
	r := w.rows[value]
	if r == nil {
		r = &row{view: w, value: value}
		r.owner, w.rows[value] = r, r
	}
	r.rouse()
	return r
}

func (r *row) wake() {
	w := r.view
	if w.dirty = append(w.dirty, r); len(w.dirty) == 1 {
		w.state.stale = append(w.state.stale, w)
	}
}

func (w *view) propagate() {
	x := &w.state.index
	for _, r := range w.dirty {
		first, holds := len(x.reads), true // a value on which the condition fails stays, for the search to fail on
		*w.slot = r.value
		_ = attempt(func() { holds = w.holds() })
		needed := r == w.others || slices.ContainsFunc(w.tables, func(v *variable) bool {
			e := v.find(x.with(v.key, r.value), []Value{r.value})
			return e != nil && (e.value != v.value || e.before != v.before)
		})
		if needed && slices.ContainsFunc(w.tables, func(v *variable) bool { return v.changed }) {
			x.read(transient) // it may have lost its last entry
		}
		if !needed {
			x.reads, holds = x.reads[:first], false
			delete(w.rows, r.value)
		}
		x.sleep(&r.reader, first)
		w.place(r, holds)
	}
	w.dirty = w.dirty[:0]
}

func (w *view) place(r *row, member bool) {
	switch last := len(w.members) - 1; {
	case member && r.position == 0:
		w.members = append(w.members, r.value)
		r.position = len(w.members)
		w.state.fire(w.key)
	case !member && r.position > 0:
		if moved := w.members[last]; moved != r.value {
			w.members[r.position-1], w.rows[moved].position = moved, r.position
		}
		w.members, r.position = w.members[:last], 0
	}
}
