package symbolic

import (
	"slices"
	"strconv"

	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// A State is where execution stands on the paths for which Live holds.
type State struct {
	Live  *logic.Expr
	Store Store
}

// Where returns the part of s in which the condition holds.
func (s State) Where(condition *logic.Expr) State {
	return State{logic.And(s.Live, condition), s.Store}
}

// Join merges states that no path shares.
func Join(all State, others ...State) State {
	for _, s := range others {
		switch {
		case all.Live == logic.Never:
			all = s
		case s.Live != logic.Never:
			all = State{logic.Or(all.Live, s.Live), Merge(s.Live, s.Store, all.Store)}
		}
	}
	return all
}

// A Frame is one running body.
type Frame struct {
	Procedure *logic.Procedure // nil for a transition
	Entry     Store            // what old(…) reads
	Breaks    []State          // of the innermost loop
	returns   []State
	caller    *Frame // or nil
	call      *logic.Statement
}

// Read applies the state to a term or a condition of the body.
func (f *Frame) Read(s State, e *logic.Expr) *logic.Expr {
	return View{Now: s.Store, Before: f.Entry}.Read(e)
}

// A Branch is an `if`, and the paths on which it is entered.
type Branch struct {
	Taken *logic.Expr
	Span  syntax.Span
}

// An Executor runs bodies on terms. What it does not know, such as the values
// after a loop, it names by new symbols. Every real run that passes the Checks
// gives those symbols values that make the Facts true.
type Executor struct {
	Facts    []*logic.Expr
	Checks   []logic.Check      // each follows from the facts before it, if all is well
	Relied   []*logic.Procedure // whose contracts the facts take for true
	Branches []Branch
	This     *logic.Symbol // the instance that is moving, on which new symbols depend
	Offering bool          // the claim needs every call to return

	// Fresh returns any value for a symbol. Loop and Invoke are the rules for
	// `while` and for a call whose parameters are bound. A search may set its own.
	Fresh  func(like *logic.Symbol) *Value
	Loop   func(f *Frame, s State, loop *logic.Statement) State
	Invoke func(callee *Frame, s State) State
}

// NewExecutor returns an executor for proofs, whose new symbols are of the given kind.
// It numbers them by how many of each name there have been.
func NewExecutor(kind logic.SymbolKind, used map[string]int) *Executor {
	x := &Executor{}
	x.Loop, x.Invoke = x.byInvariant, x.invoke
	x.Fresh = func(like *logic.Symbol) *Value {
		used[like.Name]++
		fresh := &logic.Symbol{
			Name: like.Name + "'" + strconv.Itoa(used[like.Name]), Kind: kind, Sort: like.Sort,
			Params: like.Params, Var: like.Var,
		}
		var instance []*logic.Expr
		if x.This != nil && (like.Var == nil || like.Var.Owner == nil) {
			instance = []*logic.Expr{logic.Ref(x.This)}
			fresh.Params = slices.Concat([]logic.Param{{Name: x.This.Name, Sort: x.This.Sort}}, like.Params)
		}
		return NewValue(like, func(args []*logic.Expr) *logic.Expr { return logic.Ref(fresh, slices.Concat(instance, args)...) })
	}
	return x
}

// Assume adds a fact about the paths of s.
func (x *Executor) Assume(s State, fact *logic.Expr) {
	fact = logic.Implies(s.Live, fact)
	if fact != logic.True {
		x.Facts = append(x.Facts, fact)
	}
}

func (x *Executor) check(s State, kind logic.CheckKind, at syntax.Span, condition *logic.Expr) {
	if formula := logic.Implies(logic.And(logic.And(x.Facts...), s.Live), condition); formula != logic.True {
		x.Checks = append(x.Checks, logic.Check{Kind: kind, Span: at, Formula: formula})
	}
}

func (x *Executor) checkAll(f *Frame, s State, kind logic.CheckKind, conditions []logic.Condition) {
	for _, c := range conditions {
		x.check(s, kind, c.Span, f.Read(s, c.Formula))
	}
}

func (x *Executor) assumeAll(f *Frame, s State, conditions []logic.Condition) {
	for _, c := range conditions {
		x.Assume(s, f.Read(s, c.Formula))
	}
}

// Evaluate reads an expression that the body computes, and checks that it has a value.
func (x *Executor) Evaluate(f *Frame, s State, e *logic.Expr, at syntax.Span) *logic.Expr {
	for _, kind := range []logic.CheckKind{logic.InBounds, logic.NonZero} {
		x.check(s, kind, at, f.Read(s, Defined(e, kind)))
	}
	return f.Read(s, e)
}

// Defined says that computing e from left to right reads no array out of its
// bounds, or that it divides by no zero, according to the kind.
func Defined(e *logic.Expr, kind logic.CheckKind) *logic.Expr {
	known := map[*logic.Expr]*logic.Expr{}
	var defined func(e *logic.Expr) *logic.Expr
	defined = func(e *logic.Expr) *logic.Expr {
		if known[e] != nil {
			return known[e]
		}
		all, args := logic.True, e.Args()
		for i, arg := range args {
			switch {
			case i == 1 && (e.Op() == logic.OpAnd || e.Op() == logic.OpIte):
				all = logic.And(all, logic.Implies(args[0], defined(arg)))
			case i == 2 && e.Op() == logic.OpIte:
				all = logic.And(all, logic.Or(args[0], defined(arg)))
			default:
				all = logic.And(all, defined(arg))
			}
		}
		switch op, s := e.Op(), e.Symbol(); {
		case op == logic.OpForall:
			all = Rebuild(e, []*logic.Expr{all})
		case kind == logic.NonZero && (op == logic.OpDivide || op == logic.OpDiv || op == logic.OpMod):
			all = logic.And(all, logic.Not(logic.Equal(args[1], logic.Integer(0))))
		case kind == logic.InBounds && s != nil && s.Var != nil && s.Var.Shape == logic.Array && s == s.Var.Value:
			index := args[len(args)-1]
			length, _ := logic.Make(logic.Head{Op: op, Symbol: s.Var.Size}, args[:len(args)-1]...)
			all = logic.And(all, AtMost(logic.Integer(0), index), logic.New(logic.OpLess, index, length))
		}
		known[e] = all
		return all
	}
	return defined(Core(e))
}

// Run executes statements, and returns the paths that come to their end.
func (x *Executor) Run(f *Frame, s State, body []*logic.Statement) State {
	for _, statement := range body {
		if s.Live != logic.Never {
			s = x.execute(f, s, statement)
		}
	}
	return s
}

func (x *Executor) execute(f *Frame, s State, st *logic.Statement) State {
	switch st.Kind {
	case logic.Assign:
		return x.assign(f, s, st)
	case logic.Call:
		return x.call(f, s, st)
	case logic.While:
		outer := f.Breaks
		f.Breaks = nil
		s = x.Loop(f, s, st)
		s, f.Breaks = Join(s, f.Breaks...), outer
		return s
	case logic.If:
		condition := x.Evaluate(f, s, st.Value, st.Span)
		yes, no := s.Where(condition), s.Where(logic.Not(condition))
		x.Branches = append(x.Branches, Branch{yes.Live, st.Span})
		afterYes, afterNo := x.Run(f, yes, st.Body), x.Run(f, no, st.Else)
		if afterYes.Live == yes.Live && afterNo.Live == no.Live {
			return State{s.Live, Merge(condition, afterYes.Store, afterNo.Store)}
		}
		return Join(afterNo, afterYes)
	case logic.Assert:
		fact := f.Read(s, st.Value)
		x.check(s, logic.Asserted, st.Span, fact)
		x.Assume(s, fact)
		return s
	case logic.Break:
		f.Breaks = append(f.Breaks, s)
	case logic.Return:
		f.returns = append(f.returns, s)
	}
	return s.Where(logic.Never)
}

// assign writes one entry, and keeps the size of a set and the counts of an array in step with it.
func (x *Executor) assign(f *Frame, s State, st *logic.Statement) State {
	v, before := st.Target.Var, s.Store
	var key *logic.Expr
	place := v.Own()
	if st.Target.Key != nil {
		x.Evaluate(f, s, logic.Ref(v.Value, v.Own(st.Target.Key)...), st.Span)
		key = f.Read(s, st.Target.Key)
		place = v.Own(key)
	}
	value, was := x.Evaluate(f, s, st.Value, st.Span), before.At(v.Value, place...)
	x.check(s, logic.MayWrite, st.Span, f.mayWrite(v, key))
	s.Store = before.With(NewValue(v.Value, func(args []*logic.Expr) *logic.Expr {
		return Ite(logic.AllEqual(place, args), value, before.At(v.Value, args...))
	}))
	tally := func(symbol *logic.Symbol, counts func(entry *logic.Expr, args []*logic.Expr) *logic.Expr) {
		s.Store = s.Store.With(NewValue(symbol, func(args []*logic.Expr) *logic.Expr {
			one := func(entry *logic.Expr) *logic.Expr {
				return Ite(counts(entry, args), logic.Integer(1), logic.Integer(0))
			}
			count := before.At(symbol, args...)
			return Ite(logic.AllEqual(v.Own(), args), logic.New(logic.OpSub, logic.New(logic.OpAdd, count, one(value)), one(was)), count)
		}))
	}
	switch v.Shape {
	case logic.Set:
		tally(v.Size, func(entry *logic.Expr, _ []*logic.Expr) *logic.Expr { return entry })
		x.Assume(s, AtMost(logic.Integer(0), s.Store.At(v.Size, v.Own()...)))
	case logic.Array:
		tally(v.Count, func(entry *logic.Expr, args []*logic.Expr) *logic.Expr { return logic.Equal(entry, args[len(args)-1]) })
	}
	return s
}

// mayWrite says that the `assignable` of the frame, and those of its callers,
// cover an entry of v, or all of v if the key is nil.
func (f *Frame) mayWrite(v *logic.Var, key *logic.Expr) *logic.Expr {
	if f.Procedure == nil || !v.Shared() {
		return logic.True
	}
	covered := logic.Never
	for _, l := range f.Procedure.Assignable {
		switch {
		case l.Var == v && l.Key == nil:
			covered = logic.True
		case l.Var == v && key != nil:
			covered = logic.Or(covered, logic.Equal(key, View{Now: f.Entry}.Read(l.Key)))
		}
	}
	if f.caller == nil {
		return covered
	}
	return logic.And(covered, f.caller.mayWrite(f.call.Actual(v), key))
}

// forget gives new values to those entries of the variables that the frame may write.
func (x *Executor) forget(f *Frame, s State, vars []*logic.Var) State {
	before := s.Store
	for _, v := range vars {
		for _, symbol := range v.Symbols() {
			if v.Shape == logic.Array && symbol == v.Size {
				continue
			}
			fresh := x.Fresh(symbol)
			s.Store = s.Store.With(NewValue(symbol, func(args []*logic.Expr) *logic.Expr {
				changes := logic.AllEqual(v.Own(), args)
				if v.Keyed() && symbol == v.Value {
					changes = logic.And(changes, f.mayWrite(v, args[len(args)-1]))
				}
				return Ite(changes, fresh.At(args...), before.At(symbol, args...))
			}))
		}
		if v.Shape == logic.Set {
			x.Assume(s, AtMost(logic.Integer(0), s.Store.At(v.Size, v.Own()...)))
		}
	}
	return s
}

// byInvariant is the invariant rule. The new symbols stand for the start of any
// round in the checks, and for the start of the last round in the facts.
func (x *Executor) byInvariant(f *Frame, s State, loop *logic.Statement) State {
	x.checkAll(f, s, logic.InvariantFirst, loop.Invariants)
	s = x.forget(f, s, logic.Written(loop.Body))
	x.assumeAll(f, s, loop.Invariants)
	condition := x.Evaluate(f, s, loop.Value, loop.Span)
	again := x.Run(f, s.Where(condition), loop.Body)
	x.checkAll(f, again, logic.InvariantKept, loop.Invariants)
	if d := loop.Decreases; d == nil {
		x.check(again, logic.Decreases, loop.Span, logic.Never)
	} else {
		first := f.Read(s, d.Formula)
		x.check(again, logic.Decreases, d.Span, logic.And(AtMost(logic.Integer(0), first), logic.New(logic.OpLess, f.Read(again, d.Formula), first)))
	}
	x.Assume(again, logic.Never)
	return s.Where(logic.Not(condition))
}
