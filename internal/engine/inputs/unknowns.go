package inputs

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/clprove/clprove/internal/trusted/concrete"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/internal/trusted/values"
	"github.com/clprove/clprove/logic"
)

// A mode says how a question differs from the plain one.
type mode struct {
	hasty    bool          // a quantifier over indices or objects is written out, which spares Z3
	audits   bool          // the invariants and measures of loops must hold too
	long     bool          // an array may be of any length, with 0 or null past its first entries
	abstract bool          // loops go by their invariants, and calls by their contracts
	shape    *concrete.Run // gives the objects their classes, lengths and references; or nil
	loose    bool          // of the fields, the shape gives only those that link objects of one class
}

// A world is a problem within bounds, in which all that is not known is a constant without arguments.
type world struct {
	bound
	mode
	ctx        context.Context
	procedure  *spec.Procedure // nil in the run of a system
	heap       *spec.Heap      // or nil
	modular    bool
	population map[*logic.Sort][]*logic.Expr
	objects    int         // at the call
	later      int         // how many of the objects that it makes are known by their numbers
	literals   []*spec.Var // of strings, which are the first of those
	calendar   *logic.Calendar
	facts      []*logic.Expr
	unknowns   map[*logic.Symbol]bool
	inputs     map[*logic.Symbol]*table
	order      []*table // of the inputs
	grounded   map[*logic.Expr]*logic.Expr
	room       int                    // for those
	unfolding  map[*logic.Symbol]int  // how many calls of each defined function are being written out
	cuts       map[*logic.Symbol]bool // the unknowns that stand where such a call, or a sum, has been cut off
	empty      *logic.Expr            // the sets that are not known are empty
	recurses   bool                   // calls have been cut off at the depth
	asked      bool                   // Z3 has been
	guessed    bool                   // haste has left out instances of a quantifier
	answers    []answer

	// In the run of a system:
	start   *logic.Expr   // the time of the first state
	instant *logic.Expr   // no time passes
	choices []*logic.Expr // of the event of each step
}

// population returns the values of a sort that a claim writes out, and some more.
func population(module *spec.Module, claim *spec.Claim, sort *logic.Sort, more int) []*logic.Expr {
	members := concrete.Quoted(module, claim, sort)
	for n := range more {
		if member := logic.Text(sort, strings.ToLower(sort.Name)+strconv.Itoa(n+1)); !slices.Contains(members, member) {
			members = append(members, member)
		}
	}
	return members
}

func newWorld(ctx context.Context, module *spec.Module, claim *spec.Claim, p *spec.Procedure, b bound, m mode) *world {
	w := &world{
		bound: b, mode: m, ctx: ctx, procedure: p, modular: claim.System.Modular, calendar: module.Calendar, empty: logic.True, instant: logic.True, room: mostTerms,
		population: map[*logic.Sort][]*logic.Expr{}, unknowns: map[*logic.Symbol]bool{}, inputs: map[*logic.Symbol]*table{},
		grounded: map[*logic.Expr]*logic.Expr{}, unfolding: map[*logic.Symbol]int{}, cuts: map[*logic.Symbol]bool{},
	}
	if p != nil && p.Heap != nil {
		w.heap = p.Heap
		w.populate()
	}
	for _, sort := range concrete.Sorts(module) {
		w.population[sort] = population(module, claim, sort, b.instances)
	}
	for _, law := range module.Laws {
		if law.Kind == logic.Assumption {
			w.assume(symbolic.View{Step: symbolic.Alone(spec.Idle)}.Read(law.Formula))
		}
	}
	return w
}

func (w *world) assume(fact *logic.Expr) {
	fact = w.ground(fact) // which may add facts of its own
	w.facts = append(w.facts, fact)
}

// members returns the values of a sort as core terms, or nil for numbers.
func (w *world) members(sort *logic.Sort) []*logic.Expr {
	if sort == logic.Bool {
		return []*logic.Expr{logic.Never, logic.True}
	}
	return append(logic.Refs(sort.Members), w.population[sort]...)
}

func (w *world) name(sort *logic.Sort) *logic.Expr {
	s := logic.NewParam("k", sort).Symbol(logic.Constant)
	s.ShownIn = w.calendar
	w.unknowns[s] = true
	return logic.Ref(s)
}

// unknown returns any value of a sort.
func (w *world) unknown(sort *logic.Sort) *logic.Expr {
	if sort.Key != nil {
		return w.compound(sort, nil)
	}
	k, among := w.name(sort), logic.Never
	for _, member := range w.population[sort] {
		among = logic.Or(among, logic.Equal(k, member))
	}
	if sort.Kind == logic.Opaque {
		w.facts = append(w.facts, among)
	}
	return k
}

// between returns any whole number from least to most.
func (w *world) between(least, most int) *logic.Expr {
	k := w.name(logic.Int)
	w.facts = append(w.facts, symbolic.AtMost(number(least), k), symbolic.AtMost(k, number(most)))
	return k
}

func number(n int) *logic.Expr { return logic.Integer(int64(n)) }

func numbers(least, most int) (all []*logic.Expr) {
	for n := least; n <= most; n++ {
		all = append(all, number(n))
	}
	return all
}

// compound returns any short sequence, or any map that has one value at all but its [world.keys].
func (w *world) compound(sort *logic.Sort, t *spec.Type) *logic.Expr {
	part := func() *logic.Expr {
		if sort.Element.Key != nil {
			return w.compound(sort.Element, t)
		}
		return w.unknown(sort.Element)
	}
	at := func(key *logic.Expr) *logic.Expr {
		value := symbolic.Core(model.Default(sort.Element))
		if !ofLocations(t) || sort.Element == logic.Bool {
			value = part()
		}
		for _, own := range w.keys(sort, t) {
			value = logic.Ite(logic.Equal(key, own), part(), value)
		}
		return value
	}
	if sort.Kind == logic.Seqs {
		return symbolic.Core(values.Tabulate(sort.Element, w.between(0, w.entries), at))
	}
	return symbolic.Core(values.Lambda(sort, at))
}

func ofLocations(t *spec.Type) bool { return t != nil && t.Kind == spec.Locations }

// keys returns those at which an unknown sequence or map of a type, which may be nil, has a value of its own.
func (w *world) keys(sort *logic.Sort, t *spec.Type) []*logic.Expr {
	switch {
	case sort.Kind == logic.Seqs:
		return numbers(1, w.entries-1)
	case !sort.Key.Numeric():
		return w.members(sort.Key)
	case ofLocations(t) && sort.Element == logic.Bool:
		return append(fieldNumbers(w.heap), numbers(0, w.entries-1)...)
	case ofLocations(t):
		return numbers(1, w.objects+w.later)
	}
	return numbers(0, max(w.entries-1, w.objects+w.later))
}

// named returns a small term that equals e, so that what is built on it stays small.
func (w *world) named(e *logic.Expr, sort *logic.Sort) *logic.Expr {
	e = w.ground(e)
	if len(e.Args()) == 0 || e == logic.Never {
		return e
	}
	k := w.name(sort)
	w.facts = append(w.facts, logic.Equal(k, e))
	return k
}

// A table is a function with finitely many entries of its own.
type table struct {
	symbol *logic.Symbol
	keys   [][]*logic.Expr
	values []*logic.Expr
	other  *logic.Expr   // nil if the keys cover all arguments
	beyond *logic.Symbol // in place of other, an unknown function; or nil
}

func (t *table) at(args []*logic.Expr) *logic.Expr {
	value := t.other
	if t.beyond != nil {
		value = logic.Ref(t.beyond, args...)
	}
	for i, key := range slices.Backward(t.keys) {
		if value == nil {
			value = t.values[i]
		}
		value = logic.Ite(logic.AllEqual(args, key), t.values[i], value)
	}
	return value
}

// table returns any function of the parameters, within the bounds.
func (w *world) table(s *logic.Symbol, params []logic.Param) *table {
	if v := spec.VarOf(s); v != nil && v.Heap != nil && v.Keyed() {
		if w.abstract { // a proof knows nothing of the objects to come
			return w.field(v, w.objects+w.later, nil)
		}
		return w.field(v, w.objects, w.shape)
	}
	t, isArray := &table{symbol: s}, spec.VarOf(s) != nil && spec.VarOf(s).Shape == spec.Array
	t.keys = concrete.Tuples(params, func(sort *logic.Sort) (keys []*logic.Expr) {
		if !sort.Numeric() {
			return w.members(sort)
		}
		t.other = model.Default(s.Sort)
		if s.Sort.Kind == logic.Opaque {
			t.other = w.population[s.Sort][0]
		}
		t.other = symbolic.Core(t.other)
		for i := range w.entries {
			keys = append(keys, logic.Integer(int64(i)))
			if !isArray || s != spec.VarOf(s).Value {
				keys[i] = w.unknown(sort)
				if i > 0 {
					w.facts = append(w.facts, logic.New(logic.OpLess, keys[i-1], keys[i]))
				}
			}
		}
		return keys
	})
	for i := range t.keys {
		t.values = append(t.values, w.anyValue(s))
		if spec.VarOf(s) != nil && spec.VarOf(s).Shape == spec.Set {
			w.empty = logic.And(w.empty, logic.Not(t.values[i]))
		}
		if isArray && s == spec.VarOf(s).Size {
			w.facts = append(w.facts, symbolic.AtMost(logic.Integer(0), t.values[i]), symbolic.AtMost(t.values[i], logic.Integer(int64(w.entries))))
		}
	}
	return t
}

// anyValue returns one that an entry of a symbol may have.
func (w *world) anyValue(s *logic.Symbol) *logic.Expr {
	if s.Sort.Key != nil {
		return w.compound(s.Sort, typeOf(s))
	}
	return w.unknown(s.Written())
}

// typeOf returns the source's type of a symbol, or nil.
func typeOf(s *logic.Symbol) *spec.Type {
	if v := spec.VarOf(s); v != nil {
		return v.Type
	}
	return nil
}

// count says for how many rows of an instance something holds.
func (t *table) count(instance []*logic.Expr, counts func(key, value *logic.Expr) *logic.Expr) *logic.Expr {
	sum := logic.Integer(0)
	for i, key := range t.keys {
		one := logic.And(logic.AllEqual(instance, key), counts(key[len(key)-1], t.values[i]))
		sum = logic.New(logic.OpAdd, sum, logic.Ite(one, logic.Integer(1), logic.Integer(0)))
	}
	return sum
}

func isMember(_, value *logic.Expr) *logic.Expr { return value }

func (w *world) inputTable(s *logic.Symbol) *table {
	if w.inputs[s] == nil {
		w.inputs[s] = w.table(s, s.Params)
		w.order = append(w.order, w.inputs[s])
	}
	return w.inputs[s]
}

// input returns what a symbol is at the start.
func (w *world) input(s *logic.Symbol, args []*logic.Expr) *logic.Expr {
	switch v := spec.VarOf(s); {
	case v != nil && v.Heap != nil && v == v.Heap.Allocated:
		return number(w.objects)
	case v != nil && v.Heap != nil && v == v.Heap.Thrown:
		return number(0)
	case v != nil && s == v.Size && v.Shape == spec.Set:
		return w.inputTable(v.Value).count(args, isMember)
	}
	return w.inputTable(s).at(args)
}
