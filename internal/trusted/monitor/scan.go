package monitor

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/logic"
)

// A scan computes a term of history that has a parameter to which its step gives no value, such as x in
// count(pay(i, ?y) where (y < x)). No table can hold it for every x. So the occurrences are counted by all
// that the condition needs to know of them, here i and y, and a reading goes through those of one i.
type scan struct {
	*logic.History
	keys  []int // the positions of the parameters that the step does give values
	parts []scanPart
}

// A scanPart is one of the ways for a step to hold an occurrence.
type scanPart struct {
	counts *logic.Symbol
	slots  []*Value // for the parameters of the term, and then for what is known of an occurrence
	holds  test
	amount reading
}

// scanOf returns the scan for a variable, or nil if it is no term of history that needs one.
func (k *keeper) scanOf(x *logic.Symbol) *scan {
	if s, known := k.scans[x]; known || x.History == nil {
		return s
	}
	h, effects := x.History, x.History.Occurrences()
	var open []*logic.Symbol
	for _, e := range effects {
		open = append(open, without(k.open(h.Params, e), logic.Refs(open)...)...)
	}
	if k.scans[x] = nil; open == nil {
		return nil
	}
	s, keyed := &scan{History: h}, without(h.Params, logic.Refs(open)...)
	for _, p := range keyed {
		s.keys = append(s.keys, slices.Index(h.Params, p))
	}
	for _, e := range effects {
		s.parts = append(s.parts, k.scanPart(h, e, keyed, open))
	}
	k.scans[x] = s
	return s
}

func (k *keeper) scanPart(h *logic.History, e logic.Effect, keyed, open []*logic.Symbol) scanPart {
	counted, known := logic.Effect{Match: e.Match, Action: e.Action, Guard: logic.True, Value: logic.Integer(1)}, []*logic.Symbol(nil)
	// remember puts a new variable in the place of each part of a formula that has a value when the step is taken.
	var remember func(part *logic.Expr) *logic.Expr
	remember = func(part *logic.Expr) *logic.Expr {
		if part.Mentions(open...) || !part.Closed() {
			return part.Map(remember)
		} else if part.Rigid() && !part.Has(logic.Witnessed) {
			return part
		}
		x := &logic.Symbol{Name: "_", Kind: logic.Witness, Sort: part.Sort()}
		known, counted.Guard = append(known, x), logic.And(counted.Guard, logic.Equal(logic.Ref(x), part))
		return logic.Ref(x)
	}
	later := logic.True
	for _, conjunct := range logic.Operands(logic.OpAnd, e.Guard) {
		if conjunct.Mentions(open...) {
			later = logic.And(later, conjunct)
		} else {
			counted.Guard = logic.And(counted.Guard, conjunct)
		}
	}
	later, amount := remember(later), remember(e.Value)
	if !later.Rigid() || !amount.Rigid() || e.Action != nil && e.Action.Mentions(open...) || h.Reset().Mentions(open...) ||
		h.Window == logic.InLast && h.Period.Length.Mentions(open...) {
		bailout.Errorf("a log cannot keep this count or total for every value of an outer variable; " +
			"make that variable an argument of the action that is counted, or only compare it with those arguments")
	}
	own := *h
	own.Aggregate, own.Params = logic.Count, slices.Concat(keyed, known)
	own.Variable = &logic.Symbol{Name: h.Variable.Name, Kind: logic.Variable, Sort: logic.Int, History: &own}
	for _, p := range own.Params {
		own.Variable.Params = append(own.Variable.Params, logic.Param{Name: p.Name, Sort: p.Sort})
	}
	k.variable(own.Variable).grouped = len(keyed) + 1
	k.effects[own.Variable], k.scans[own.Variable], k.wanted = []logic.Effect{counted}, nil, append(k.wanted, own.Variable)

	// A reading may happen while the term's own parameters have other values.
	copies := logic.Substitution{}
	part := scanPart{counts: own.Variable}
	for _, p := range slices.Concat(h.Params, known) {
		x := &logic.Symbol{Name: p.Name, Kind: logic.Witness, Sort: p.Sort}
		copies[p], part.slots = logic.Ref(x), append(part.slots, k.slot(x))
	}
	part.holds, part.amount = k.condition(bailout.Must(copies.Apply(later))), k.term(bailout.Must(copies.Apply(amount)))
	return part
}

// groupOf returns the key that is fired when an entry changes whose first arguments are these.
func (s *state) groupOf(v *variable, args []Value) uint64 {
	return s.withAll(mix(v.key, 1), args[:v.grouped-1])
}

func (s *scan) read(in *state, args []Value, old bool) Value {
	total, found, keys := Integer(0), false, make([]Value, len(s.keys))
	for i, position := range s.keys {
		keys[i] = args[position]
	}
	for _, part := range s.parts {
		v := in.variables[part.counts]
		key := in.groupOf(v, keys)
		in.read(key)
		load(part.slots[:len(args)], args)
		for l := in.waiting.get(listed(key)); l != nil; l = l.next {
			e := l.reader.owner.(*entry)
			count := e.value
			if old && e.before != e.value {
				count = e.before
				in.read(transient)
			}
			if load(part.slots[len(args):], e.args[len(keys):]); count.num == 0 || !slices.Equal(e.args[:len(keys)], keys) || !part.holds() {
				continue
			}
			switch amount := part.amount(); {
			case s.Aggregate == logic.Count || s.Aggregate == logic.Sum:
				total = total.plus(amount.times(count))
			case !found || outranks(s.Aggregate, amount, total):
				total, found = amount, true
			}
		}
	}
	return total
}

// An entry owns the reader that lists it in its group, which nothing wakes.
func (*entry) wake() {}
