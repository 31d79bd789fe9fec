package monitor

import (
	"cmp"
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/logic"
)

// A keeper computes the variables that the contract keeps, and the terms of history.
type keeper struct {
	*compiler
	declared map[*logic.Symbol]*logic.Kept
	progress map[*logic.Symbol]progress
	scans    map[*logic.Symbol]*scan
	effects  map[*logic.Symbol][]logic.Effect // of the counts behind the scans
	wanted   []*logic.Symbol                  // the variables whose updates are still to be compiled

	readsTime   bool
	firstValues []func()
	histories   []*history
	// Each update comes after those of the variables that it reads. The late ones wait for what the transition does to the clauses.
	updates, lateUpdates []search
}

type progress uint8

const (
	untouched progress = iota
	underWay
	early
	late
)

func newKeeper(c *compiler, all []*logic.Kept) *keeper {
	k := &keeper{compiler: c, declared: map[*logic.Symbol]*logic.Kept{}, progress: map[*logic.Symbol]progress{}}
	k.scans, k.effects, c.scanOf = map[*logic.Symbol]*scan{}, map[*logic.Symbol][]logic.Effect{}, k.scanOf
	c.uses = func(x *logic.Symbol) {
		k.readsTime = k.readsTime || x == logic.Now
		if x.History != nil && k.progress[x] == untouched {
			k.wanted = append(k.wanted, x)
		}
	}
	all = slices.DeleteFunc(slices.Clone(all), func(kept *logic.Kept) bool { return kept.Variable.History != nil })
	for _, kept := range all {
		c.variable(kept.Variable).kept, k.declared[kept.Variable] = true, kept
	}
	begun := map[*logic.Kept]bool{nil: true}
	var begin func(kept *logic.Kept)
	begin = func(kept *logic.Kept) {
		if !begun[kept] {
			begun[kept] = true
			first := bailout.Must(logic.Translate(kept.Initial))
			for _, other := range logic.Symbols(first) {
				begin(k.declared[other])
			}
			k.firstValue(kept, first)
		}
	}
	for _, kept := range all {
		begin(kept)
		k.wanted = append(k.wanted, kept.Variable)
	}
	return k
}

// finish compiles the updates of all that the formulas compiled so far need.
func (k *keeper) finish() {
	for i := 0; i < len(k.wanted); i++ {
		k.keep(k.wanted[i])
	}
	k.wanted = nil
}

// keep compiles the updates of a variable, and reports whether they are late.
func (k *keeper) keep(x *logic.Symbol) bool {
	if x.History == nil && k.declared[x] == nil || k.progress[x] != untouched {
		return x.Outcome || k.progress[x] == late
	}
	effects, read := k.effects[x], []*logic.Expr(nil)
	switch s := k.scanOf(x); {
	case s != nil:
		isLate := false
		for _, part := range s.parts {
			isLate = k.keep(part.counts) || isLate
		}
		return isLate
	case x.History == nil:
		effects = k.declared[x].Effects()
	case effects == nil:
		effects = x.History.Occurrences()
	}
	if x.History != nil {
		read = append(read, x.History.Reset())
	}
	for _, e := range effects {
		read = append(read, e.Guard, cmp.Or(e.Action, logic.True))
	}
	k.progress[x] = underWay
	when, list := early, &k.updates
	for part := range logic.Subexprs(read...) {
		if part.Op() == logic.OpRef && k.progress[part.Symbol()] == underWay {
			bailout.Errorf("an update of `%s` depends on what the same step does to `%s`; write old(%[2]s)", x.Name, part.Symbol().Name)
		}
		if part == logic.Ok || part.Op() == logic.OpRef && k.keep(part.Symbol()) {
			when, list = late, &k.lateUpdates
		}
	}
	if k.progress[x] = when; x.History != nil {
		*list = append(*list, k.history(x.History, effects)...)
		return when == late
	}
	for _, e := range effects {
		*list = append(*list, k.update(k.declared[x], e))
	}
	return when == late
}

func (k *keeper) firstValue(kept *logic.Kept, first *logic.Expr) {
	v := k.variable(kept.Variable)
	if !first.Mentions(kept.Params...) {
		read := k.term(first)
		k.firstValues = append(k.firstValues, func() { v.value = read(); v.before = v.value })
		return
	}
	if !first.Rigid() {
		bailout.Errorf("the first value of `%s` depends both on its arguments and on a var; make that var a const", kept.Variable.Name)
	}
	// The updates use the parameters' own slots, and may read the first value while they do.
	copies := logic.Substitution{}
	var slots []*Value
	for _, param := range kept.Params {
		x := &logic.Symbol{Name: param.Name, Kind: param.Kind, Sort: param.Sort}
		copies[param], slots = logic.Ref(x), append(slots, k.slot(x))
	}
	read := k.term(bailout.Must(copies.Apply(first)))
	v.initial = func(args []Value) Value {
		load(slots, args)
		return read()
	}
}

// update compiles what applies one effect for each of its matches in the present step.
func (k *keeper) update(kept *logic.Kept, e logic.Effect) search {
	if open := k.open(kept.Params, e); len(open) > 0 {
		return k.matches(without(kept.Params, logic.Refs(open)...), e, k.updateAll(kept, e, open))
	}
	v, args, value := k.variable(kept.Variable), k.terms(kept.Target().Args()), k.term(e.Value)
	return k.matches(kept.Params, e, func() bool {
		k.set(v, args(), value())
		return true
	})
}

// open lists the parameters of a variable to which the step of an effect gives no value.
func (k *keeper) open(params []*logic.Symbol, e logic.Effect) []*logic.Symbol {
	if e.Action != nil {
		params = without(params, e.Action.Args()...)
	}
	return slices.DeleteFunc(slices.Clone(params), func(x *logic.Symbol) bool { return x.Sort.Finite() || k.binds(e.Guard, x) })
}

// matches compiles a search through the matches of an effect, which also gives values to the parameters.
func (k *keeper) matches(params []*logic.Symbol, e logic.Effect, found search) search {
	variables := slices.Concat(e.Match, params)
	if e.Action == nil {
		return k.distinct(variables, e.Guard, found)
	}
	var next search
	each, exact := k.occurrences(e.Action, variables, func() bool { return next() })
	guard, rest := e.Guard, without(variables, e.Action.Args()...)
	if !exact { // name the arguments of the occurrence, and compare them with those that are written
		var own []*logic.Symbol
		for _, p := range e.Action.Symbol().Params {
			own = append(own, &logic.Symbol{Name: p.Name, Kind: logic.Witness, Sort: p.Sort})
		}
		each, _ = k.occurrences(e.Action.With(logic.Refs(own)...), own, func() bool { return next() })
		guard, rest = logic.And(logic.AllEqual(before(e.Action.Args()), logic.Refs(own)), guard), variables
	}
	next = k.distinct(rest, guard, found)
	return each
}

// distinct is [compiler.search] with no value given twice.
func (k *keeper) distinct(variables []*logic.Symbol, guard *logic.Expr, found search) search {
	if len(variables) == 0 {
		return k.search(nil, guard, found)
	}
	var seen map[Value]bool
	values := k.terms(logic.Refs(variables))
	all := k.search(variables, guard, func() bool {
		key := tupleKey(values())
		if seen[key] {
			return true
		}
		seen[key] = true
		return found()
	})
	return func() bool {
		seen = emptied(seen)
		return all()
	}
}

// updateAll compiles an update whose step names none of the variable's arguments, and so changes it for all.
func (k *keeper) updateAll(kept *logic.Kept, e logic.Effect, open []*logic.Symbol) search {
	v, slots, value := k.variable(kept.Variable), k.slotsOf(kept.Params), k.term(e.Value)
	uniform := slices.Equal(open, kept.Params) && v.initial == nil && !e.Guard.Mentions(open...) &&
		(e.Action == nil || !e.Action.Mentions(open...))
	for part := range logic.Subexprs(e.Value) {
		if part != kept.Target() && len(without(open, append(part.Args(), e.Value)...)) < len(open) {
			uniform = false
		}
	}
	if !uniform {
		bailout.Errorf("an update of `%s` would give it a different value for every %s; let the step name `%s`",
			kept.Variable.Name, open[0].Sort.Name, open[0].Name)
	}
	unnamed := make([]Value, len(slots))
	for i := range unnamed {
		unnamed[i] = k.unnamedValue()
	}
	v.reset = cmp.Or(v.reset, k.newKey())
	return func() bool {
		load(slots, unnamed)
		others := value()
		for e := range v.table.all {
			load(slots, e.args)
			k.assign(v, e, value())
		}
		if others != v.value {
			k.noteChange(v)
			v.value = others
			k.fire(v.reset)
			k.fire(v.key)
		}
		return true
	}
}
