package bounded

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/clprove/clprove/internal/trusted/concrete"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/logic"
)

// A world is a problem within bounds, in which all that is not known is a constant without arguments.
type world struct {
	bound
	ctx        context.Context
	population map[*logic.Sort][]*logic.Expr
	calendar   *logic.Calendar
	start      *logic.Expr // the time of the first state
	facts      []*logic.Expr
	unknowns   map[*logic.Symbol]bool
	inputs     map[*logic.Symbol]*table
	order      []*table // of the inputs
	grounded   map[*logic.Expr]*logic.Expr
	instant    *logic.Expr // no time passes in the run
	empty      *logic.Expr // the sets that are not known are empty
	answers    []answer
	choices    []*logic.Expr // of the event of each step
}

func newWorld(ctx context.Context, module *spec.Module, claim *spec.Claim, b bound) *world {
	w := &world{bound: b, ctx: ctx, calendar: module.Calendar, instant: logic.True, empty: logic.True, population: map[*logic.Sort][]*logic.Expr{}, unknowns: map[*logic.Symbol]bool{},
		inputs: map[*logic.Symbol]*table{}, grounded: map[*logic.Expr]*logic.Expr{}}
	for _, sort := range concrete.Sorts(module) {
		members := concrete.Quoted(module, claim, sort)
		for n := range b.instances {
			if member := logic.Text(sort, strings.ToLower(sort.Name)+strconv.Itoa(n+1)); !slices.Contains(members, member) {
				members = append(members, member)
			}
		}
		w.population[sort] = members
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
	k, among := w.name(sort), logic.Never
	for _, member := range w.population[sort] {
		among = logic.Or(among, logic.Equal(k, member))
	}
	if sort.Kind == logic.Opaque {
		w.facts = append(w.facts, among)
	}
	return k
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
	other  *logic.Expr // nil if the keys cover all arguments
}

func (t *table) at(args []*logic.Expr) *logic.Expr {
	value := t.other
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
		t.values = append(t.values, w.unknown(s.Written()))
		if spec.VarOf(s) != nil && spec.VarOf(s).Shape == spec.Set {
			w.empty = logic.And(w.empty, logic.Not(t.values[i]))
		}
		if isArray && s == spec.VarOf(s).Size {
			w.facts = append(w.facts, symbolic.AtMost(logic.Integer(0), t.values[i]), symbolic.AtMost(t.values[i], logic.Integer(int64(w.entries))))
		}
	}
	return t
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
	case v != nil && s == v.Size && v.Shape == spec.Set:
		return w.inputTable(v.Value).count(args, isMember)
	}
	return w.inputTable(s).at(args)
}

// ground writes out the quantifiers over populations, and puts tables in place of inputs.
func (w *world) ground(e *logic.Expr) *logic.Expr {
	if w.grounded[e] != nil {
		return w.grounded[e]
	}
	result := logic.True
	if e.Op() == logic.OpForall && !e.Head().Sort.Numeric() {
		for _, member := range w.members(e.Head().Sort) {
			result = logic.And(result, w.ground(symbolic.Core(logic.Open(e, member))))
		}
	} else {
		var args []*logic.Expr
		for _, arg := range e.Args() {
			args = append(args, w.ground(arg))
		}
		if s := e.Symbol(); e.Op() == logic.OpRef && (s.Kind == logic.Constant || s.Kind == logic.Variable) && s.Calendar == nil && s.Definition == nil && !w.unknowns[s] {
			result = w.input(s, args)
		} else {
			result = logic.Rebuild(e, args)
		}
	}
	w.grounded[e] = result
	return result
}

// A solution gives the unknowns their values.
type solution struct {
	*world
	values map[*logic.Expr]*logic.Expr
}

// value returns that of an unknown, or of a value.
func (s solution) value(e *logic.Expr) *logic.Expr {
	switch {
	case e == logic.Never:
		return logic.False
	case !s.unknowns[e.Symbol()]:
		return e
	case s.values[e] != nil:
		return s.values[e]
	}
	return model.Default(e.Sort())
}

func (s solution) texts(terms []*logic.Expr) (texts []string) {
	for _, term := range terms {
		texts = append(texts, concrete.Text(s.value(term)))
	}
	return texts
}

func (s solution) entriesOf(t *table) (entries []concrete.Entry) {
	for i, key := range t.keys {
		entries = append(entries, concrete.Entry{
			Name: t.symbol.Name, Args: s.texts(key), Value: concrete.Text(s.value(t.values[i])),
		})
	}
	return entries
}
