package monitor

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/logic"
)

// A history computes a term such as sum(x for pay(i, ?x) in last 12 months). An
// occurrence is added to its entry when it happens and taken off when it leaves
// the window, so it costs the same however long that is.
type history struct {
	*logic.History
	*state
	v *variable

	window queue[occurrence] // InLast, in the order in which they leave
	leaves reading           // when an occurrence of this instant will
	number reading           // of the present unit, InThis and InPrevious
	unit   Value             // the one that the tallies are for

	followed bool // time stops wherever its window moves
}

// A tally is what an entry knows of its occurrences. InPrevious, those are the ones of the present unit.
type tally struct {
	count int
	total Value
	// The amounts that are or may become the minimum or maximum, oldest first.
	extremes *queue[Value]
}

type occurrence struct {
	entry          *entry
	amount, leaves Value
}

// history compiles the updates of a term of history.
func (k *keeper) history(source *logic.History, effects []logic.Effect) (updates []search) {
	h := &history{History: source, state: k.state, v: k.variable(source.Variable)}
	h.v.kept, k.histories = true, append(k.histories, h)
	switch now := source.Calendar.At(logic.Ref(logic.Now)); h.Window {
	case logic.InLast:
		h.leaves = k.term(h.Leaves(now.Instant))
	case logic.InThis, logic.InPrevious:
		h.number = k.term(h.Number(now.Day))
	}
	args := k.terms(logic.Refs(h.Params))
	for _, e := range effects {
		amount := k.term(e.Value)
		updates = append(updates, k.matches(h.Params, e, func() bool {
			value := amount()
			h.add(k.entry(h.v, args()), value)
			return true
		}))
	}
	if h.Window == logic.Since {
		updates = append(updates, k.reset(h))
	}
	return updates
}

// reset compiles what empties the entries whose `since` the step matches.
func (k *keeper) reset(h *history) search {
	step, args, slots := h.Reset(), k.terms(logic.Refs(h.Params)), k.slotsOf(h.Params)
	named := slices.DeleteFunc(slices.Clone(h.Params), func(x *logic.Symbol) bool { return !step.Mentions(x) })
	if len(k.open(h.Params, logic.Effect{Guard: step})) == 0 {
		return k.search(h.Params, step, func() bool {
			h.restart(k.entry(h.v, args()), Integer(0))
			return true
		})
	}
	holds := k.condition(step)
	all := func() bool {
		for e := range h.v.table.all {
			if load(slots, e.args); holds() {
				h.restart(e, Integer(0))
			}
		}
		return false
	}
	if len(k.open(named, logic.Effect{Guard: step})) > 0 {
		return all
	}
	return k.search(named, step, all)
}

func (h *history) restart(e *entry, value Value) {
	e.tally = tally{}
	h.assign(h.v, e, value)
}

// outranks reports whether an amount is a better minimum or maximum than another.
func outranks(which logic.Aggregate, a, b Value) bool {
	return a != b && a.Compare(b) < 0 == (which == logic.Min)
}

func (h *history) add(e *entry, amount Value) {
	t := &e.tally
	switch t.count++; {
	case t.count == 1:
		t.total = amount
	case h.Aggregate == logic.Count || h.Aggregate == logic.Sum:
		t.total = t.total.plus(amount)
	case outranks(h.Aggregate, amount, t.total):
		t.total = amount
	}
	if h.Window == logic.InLast {
		h.remember(occurrence{e, amount, h.leaves()})
	}
	if h.Window == logic.InPrevious {
		h.assign(h.v, e, e.value)
	} else {
		h.assign(h.v, e, t.total)
	}
}

func (h *history) remember(o occurrence) {
	h.window.push(o)
	// The length of the window may differ from entry to entry.
	for all, i := h.window.items(), len(h.window.items())-1; i > 0 && all[i-1].leaves.Compare(o.leaves) > 0; i-- {
		all[i-1], all[i] = o, all[i-1]
	}
	if h.Aggregate == logic.Count || h.Aggregate == logic.Sum {
		return
	}
	t := &o.entry.tally
	if t.extremes == nil {
		t.extremes = new(queue[Value])
	}
	for q := t.extremes; len(q.items()) > 0 && outranks(h.Aggregate, o.amount, q.all[len(q.all)-1]); {
		q.all = q.all[:len(q.all)-1]
	}
	t.extremes.push(o.amount)
}

// follow returns the histories that tell when an instance of the clauses is due.
func (k *keeper) follow(clauses []*clause) (followed []*history) {
	for _, h := range k.histories {
		reads := func(n *node) bool { // by name, which the counts behind a scan share with it
			return n.Urgent.MentionsFunc(func(x *logic.Symbol) bool { return x.History != nil && x.Name == h.Variable.Name })
		}
		if h.followed = slices.ContainsFunc(clauses, func(c *clause) bool { return c.FollowsWindows && slices.ContainsFunc(c.nodes, reads) }); h.followed {
			followed = append(followed, h)
		}
	}
	return followed
}

// nextMove returns the next instant at which time alone may change a value, and whether that is before the steps at it.
func (h *history) nextMove() (at Value, early, found bool) {
	if waiting := h.window.items(); len(waiting) > 0 {
		return waiting[0].leaves, h.Period.EndsWithDay(), true
	} else if h.number == nil || h.v.table.count == 0 {
		return Value{}, false, false
	}
	dates := calendar.Of(h.Calendar)
	return dated(dates, logic.Midnight, []Value{dated(dates, logic.DayOf, []Value{h.now.value}).plus(Integer(1))}), true, true
}

// expire moves the window to the present time.
func (h *history) expire() {
	for len(h.window.items()) > 0 {
		o := h.window.items()[0]
		if order := o.leaves.Compare(h.now.value); order > 0 || order == 0 && !h.Period.EndsWithDay() && !(h.followed && h.closed.value.num != 0) {
			break
		}
		h.window.pop()
		t := &o.entry.tally
		switch t.count--; {
		case t.count == 0:
			*t = tally{total: Integer(0)}
		case t.extremes == nil:
			t.total = t.total.plus(o.amount.negated())
		case t.total == o.amount:
			t.extremes.pop()
			t.total = t.extremes.items()[0]
		}
		h.assign(h.v, o.entry, t.total)
	}
	if h.number == nil {
		return
	}
	if unit := h.number(); unit != h.unit {
		for e := range h.v.table.all {
			if h.Window == logic.InPrevious && e.tally.count > 0 && unit == h.unit.plus(Integer(1)) {
				h.restart(e, e.tally.total)
			} else {
				h.restart(e, Integer(0))
			}
		}
		h.unit = unit
	}
}
