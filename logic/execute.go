package logic

import (
	"slices"
	"sync"
)

// An Execution is what statements do on all their paths at once.
type Execution struct {
	After      Store
	Known      *Expr // the assumptions on the path that is taken hold
	Assertions []Assertion
}

// An Assertion holds if the assumptions before it and the path to it give what is asserted there.
type Assertion struct {
	Formula *Expr
	Note    int  // the Index of its note, or 0
	Entry   bool // it is an invariant, where its loop is reached
}

// Execute gives statements their meaning. They are closed, and hold no parameter.
//
// A loop goes by its invariant I, which is asserted, and assumed once the update
// V has forgotten what the body S may write. One round then stands for all: unless
// it makes the exit condition E true, it must give I and the progress D, and leads nowhere.
func Execute(store Store, statements *Expr) *Execution {
	x := &Execution{Known: True}
	x.After = x.run(True, store, statements)
	return x
}

// executed returns what an Updated or a Run without parameters says.
func executed(e *Expr) *Expr {
	// Values move beneath binders, so the variables of those around e get names meanwhile.
	var names []*Symbol
	var outer []*Expr
	e = mapLoose(e, func(v *Expr, depth int) *Expr {
		if v = reindex(v, -depth); v.Op() == OpRecur {
			refuse("a fixpoint variable cannot stand in a statement or after one")
		} else if !slices.Contains(outer, v) {
			names, outer = append(names, &Symbol{Name: "x", Kind: Constant, Sort: v.sort}), append(outer, v)
		}
		return Ref(names[slices.Index(outer, v)])
	})
	store, all := Execute(nil, e.args[0]).After, True
	if e.Op() == OpUpdated {
		return Put(store.Read(e.args[1]), names, outer)
	}
	for _, a := range Execute(store, Sequence(e.args[1], New(OpAssert, e.args[2]))).Assertions {
		all = And(all, a.Formula)
	}
	return Put(all, names, outer)
}

// run executes s where the path's conditions hold, and returns the store after it.
func (x *Execution) run(path *Expr, store Store, s *Expr) Store {
	for ; s.Op() == OpThen; s = s.args[1] {
		store = x.run(path, store, s.args[0])
	}
	switch part := s.args; s.Op() {
	case OpNote:
		return x.run(path, store, part[0])
	case OpAssert:
		x.assert(path, store, part[0], false)
	case OpAssume:
		x.assume(path, store.Read(part[0]))
	case OpAssign:
		return store.assigned(part[0], part[1])
	case OpIf:
		switch condition := store.Read(part[0]); condition {
		case True:
			return x.run(path, store, part[1])
		case Never:
			return x.run(path, store, part[2])
		default:
			return merge(condition, x.run(And(path, condition), store, part[1]), x.run(And(path, Not(condition)), store, part[2]))
		}
	case OpParallel:
		return store.joined(x.run(path, store, part[0]), x.run(path, store, part[1]))
	case OpEach:
		return x.each(path, store, s)
	case OpWhile:
		return x.loop(path, store, part[0], part[1], part[2], part[3], part[4], part[5])
	}
	return store
}

func (x *Execution) assume(path, fact *Expr) { x.Known = And(x.Known, Implies(path, fact)) }

func (x *Execution) assert(path *Expr, store Store, conditions *Expr, entry bool) {
	for _, condition := range Conditions(conditions) {
		x.add(Assertion{Note: condition.head.Index, Entry: entry}, Implies(And(x.Known, path), store.Read(condition)))
	}
}

// Conditions takes apart a conjunction of formulas with numbered notes, so that each can be shown, or blamed, alone.
func Conditions(e *Expr) []*Expr {
	switch {
	case e.Op() == OpNote && e.head.Index == 0:
		return Conditions(e.args[0])
	case e.Op() == OpAnd && e.args[1].Op() == OpNote:
		return append(Conditions(e.args[0]), Conditions(e.args[1])...)
	}
	return []*Expr{e}
}

func (x *Execution) add(a Assertion, formula *Expr) {
	if a.Formula = formula; formula != True {
		x.Assertions = append(x.Assertions, a)
	}
}

func (x *Execution) loop(path *Expr, store Store, condition, invariant, progress, exit, forget, body *Expr) Store {
	x.assert(path, store, invariant, true)
	head := x.run(path, store, forget)
	x.assume(path, head.Read(invariant))
	entered := head.Read(condition)
	end := x.run(And(path, entered), head, body)
	again := And(path, entered, Not(end.Read(exit)))
	x.assert(again, end, invariant, false)
	x.assert(again, end, progress, false)
	x.assume(again, Never)
	return merge(And(entered, end.Read(exit)), end, head)
}

// each runs the body for a constant that stands for any value, and again for each value at which a variable is read.
func (x *Execution) each(path *Expr, store Store, s *Expr) Store {
	if s.Has(ReadsStep | Modal) {
		// The constant might land among the arguments of an action, which are read in another state. An operator may hide a `done`.
		refuse("no modality, `done` or `ok` can stand beneath `each`")
	}
	position, one := s.head.Index, &Symbol{Name: s.hint, Kind: Constant, Sort: s.head.Sort}
	forall := func(formula *Expr) *Expr {
		all := Bind(OpForall, one, formula)
		return Rebuild(all, all.args)
	}
	body, inner := Open(s, Ref(one)), &Execution{Known: True}
	runs := map[*Expr]Store{Ref(one): inner.run(path, store, body)}
	for _, a := range inner.Assertions {
		x.add(a, Implies(x.Known, forall(a.Formula)))
	}
	x.assume(True, forall(inner.Known))
	var changed []*Value
	for symbol, value := range runs[Ref(one)] {
		if value == store[symbol] || position >= len(symbol.Params) || symbol.Params[position].Sort != one.Sort {
			continue
		}
		changed = append(changed, NewValue(symbol, func(args []*Expr) *Expr {
			own := args[position]
			if !own.Closed() { // as no value in a store may be
				keys := Placeholders(symbol.Params)
				keys[position] = one
				return Replace(Put(value.At(Refs(keys)...), keys, args), Rebuild)
			}
			if runs[own] == nil {
				runs[own] = Execute(store.With(Term(one, own)), body).After
			}
			return runs[own].At(symbol, args...)
		}))
	}
	return store.With(changed...)
}

// assigned returns the store in which one entry has a new value. That is worked out only if it is read.
func (s Store) assigned(target, value *Expr) Store {
	place, core := target.Map(s.Read).args, ofOneState(value)
	read := sync.OnceValue(func() *Expr { return s.Read(core) })
	return s.With(NewValue(target.Symbol(), func(args []*Expr) *Expr {
		switch here := AllEqual(args, place); here {
		case True:
			return read()
		case Never:
			return s.At(target.Symbol(), args...)
		default:
			return Ite(here, read(), s.At(target.Symbol(), args...))
		}
	}))
}

// joined returns the store with the changes that two others have made to s.
func (s Store) joined(left, right Store) Store {
	both := left.With()
	for symbol, value := range right {
		if value != s[symbol] {
			if left[symbol] != s[symbol] {
				refuse("parts that run in parallel write one variable; join them with `;`")
			}
			both[symbol] = value
		}
	}
	return both
}
