package symbolic

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// A Frame is one running body. The zero Frame is that of a transition that reads no old(…).
type Frame struct {
	Procedure *spec.Procedure

	view    View                    // what its names stand for, and what old(…) reads
	aliases map[*spec.Var]*spec.Var // of its keyed parameters, its result, and the locals of a callee
	caller  *Frame                  // or nil
	call    *spec.Statement
	depth   int
	exits   []exit                      // the body, and the blocks and loops around this place, from the outside in
	limits  map[*spec.Var]*logic.Symbol // for each variable of the heap, the entries that the loops around this place may write
}

// Read puts what its names stand for into a term or a condition of the body.
func (f *Frame) Read(e *logic.Expr) *logic.Expr { return f.view.apply(e) }

func (f *Frame) actual(v *spec.Var) *spec.Var {
	if alias := f.aliases[v]; alias != nil {
		return alias
	}
	return v
}

// naming returns the values that the frame's names have in a store.
func (f *Frame) naming(store logic.Store) logic.Store {
	var values []*logic.Value
	for v, alias := range f.aliases {
		for i, symbol := range v.Symbols() {
			values = append(values, logic.NewValue(symbol, func(keys []*logic.Expr) *logic.Expr {
				return store.At(alias.Symbols()[i], alias.Own(keys...)...)
			}))
		}
	}
	return store.With(values...)
}

// remembering compiles what may change the variables, after an update that copies those that it reads with old(…).
func (f *Frame) remembering(vars []*spec.Var, compile func() *logic.Expr) *logic.Expr {
	var copies []*logic.Value
	saving := logic.Skip
	for _, v := range vars {
		for i, saved := range version(v, 0, logic.Variable, nil).Symbols() {
			symbol, isSaved := v.Symbols()[i], false
			copies = append(copies, logic.NewValue(symbol, func(args []*logic.Expr) *logic.Expr {
				if !isSaved {
					copying := logic.AssignAll(saved, nil, func(args []*logic.Expr) *logic.Expr { return logic.Ref(symbol, args...) })
					saving, isSaved = logic.Parallel(saving, copying), true
				}
				return logic.Ref(saved, args...)
			}))
		}
	}
	f.view = View{Now: f.naming(nil), Before: f.naming(logic.Store{}.With(copies...))}
	statements := compile()
	return logic.Sequence(saving, statements)
}

// mayWrite says that the frames of the procedure, of its callers and of the loops
// around this place cover an entry of v, or all of v if the keys are nil.
func (f *Frame) mayWrite(v *spec.Var, keys []*logic.Expr) *logic.Expr {
	if f.Procedure == nil || !v.Framed() {
		return logic.True
	}
	covered := f.Procedure.Covers(View{Now: f.view.Before}.apply, v, keys)
	if limit := f.limits[v]; limit != nil {
		covered = logic.And(covered, logic.Ref(limit, keys...))
	}
	if f.caller == nil {
		return covered
	}
	return logic.And(covered, f.caller.mayWrite(f.call.Actual(v), keys))
}

// diverges reports whether the procedure that is verified need not end.
func (f *Frame) diverges() bool {
	for f.caller != nil {
		f = f.caller
	}
	return f.Procedure != nil && f.Procedure.Diverges
}

// call checks the arguments and what the callee requires, and invokes it.
func (c *Compiler) call(f *Frame, s *spec.Statement) *logic.Expr {
	d, p := c.checklist(), s.Callee
	callee := &Frame{Procedure: p, caller: f, call: s, depth: f.depth + 1, aliases: map[*spec.Var]*spec.Var{}}
	for i, param := range p.Params {
		if arg := s.Args[i]; arg.Var == nil {
			d.defined(f, s.Span, arg.Value)
		} else {
			callee.aliases[param] = f.actual(arg.Var)
		}
	}
	if s.Target.Var != nil {
		callee.aliases[p.Result] = f.actual(s.Target.Var)
	} else if p.Result != nil {
		c.rename(callee, p.Result)
	}
	for _, condition := range p.Requires {
		d.add(spec.Precondition, s.Span, View{Now: callee.called(nil)}.apply(condition.Formula))
	}
	return logic.Sequence(d.asserted(), c.Invoke(callee))
}

// A slot is a scalar variable of the callees at one depth, or their flag for `return` if that is nil.
type slot struct {
	procedure *spec.Procedure
	variable  *spec.Var
	depth     int
}

// own returns a frame's copy of a variable. Calls that follow each other share it, which keeps stores small.
func (c *Compiler) own(f *Frame, v *spec.Var, name string, sort *logic.Sort) *logic.Expr {
	key := slot{f.Procedure, v, f.depth}
	if c.slots[key] == nil {
		c.slots[key] = local(name, sort)
	}
	return c.slots[key]
}

func (c *Compiler) rename(f *Frame, v *spec.Var) {
	f.aliases[v] = &spec.Var{Name: v.Name, Value: c.own(f, v, f.Procedure.Name+"'"+v.Name, v.Value.Sort).Symbol()}
}

// called returns what a callee's names stand for in a store, with the arguments in place of its scalar parameters.
func (f *Frame) called(store logic.Store) logic.Store {
	var arguments []*logic.Value
	for i, param := range f.Procedure.Params {
		if !param.Keyed() {
			arguments = append(arguments, logic.Term(param.Value, f.caller.Read(f.call.Args[i].Value)))
		}
	}
	return f.naming(store).With(arguments...)
}

// alone returns a callee's frame as it is at the call, without the limits of its callers.
func (f *Frame) alone() *Frame {
	return &Frame{Procedure: f.Procedure, aliases: f.aliases, view: View{Now: f.called(nil), Before: f.called(nil)}}
}

// invoke assumes the contracts of recursive procedures in their own bodies too, by induction on their measures.
func (c *Compiler) invoke(f *Frame) *logic.Expr {
	callee, caller, d := f.Procedure, f.caller.Procedure, c.checklist()
	switch {
	case callee.Inline:
		return c.ByBody(f)
	case callee.Abstract && !callee.Granted:
		d.add(spec.Answerable, callee.Span, f.answerable())
	case !callee.Abstract && callee != caller && !slices.Contains(c.Relied, callee):
		c.Relied = append(c.Relied, callee)
	}
	switch recurs := caller.Recurs(callee); {
	case f.diverges():
	case callee.Diverges || recurs && (caller.Decreases == nil || callee.Decreases == nil):
		d.add(spec.Decreases, f.call.Span, logic.Never)
	case recurs:
		before := View{Now: f.caller.view.Before}.all(caller.Decreases.Terms)
		d.add(spec.Decreases, callee.Decreases.Span, logic.Falling(before, View{Now: f.called(nil)}.all(callee.Decreases.Terms)))
	}
	return logic.Sequence(d.asserted(), c.ByContract(f))
}

// ensuredBy says, before a call, that its callee's post-conditions hold after an update.
func (f *Frame) ensuredBy(update *logic.Expr) *logic.Expr {
	view, all := View{Now: f.called(logic.Execute(nil, update).After), Before: f.called(nil)}, logic.True
	for _, condition := range f.Procedure.Ensures {
		all = logic.And(all, view.apply(condition.Formula))
	}
	return all
}

// ByContract lets a callee do whatever its contract allows, which its caller's must allow too.
func (c *Compiler) ByContract(f *Frame) *logic.Expr {
	d, p, changed := c.checklist(), f.Procedure, f.Procedure.Changes()
	alone := f.alone()
	for _, l := range p.Assignable {
		if l.Var.Heap == nil && l.Where == nil {
			d.add(spec.MayWrite, f.call.Span, f.caller.mayWrite(f.call.Actual(l.Var), alone.view.all(l.Keys)))
		}
	}
	for _, v := range changed {
		if v.Heap != nil || slices.ContainsFunc(p.Assignable, func(l spec.Location) bool { return l.Var == v && l.Where != nil }) {
			d.add(spec.MayWrite, f.call.Span, everyEntry(v, func(keys []*logic.Expr) *logic.Expr {
				return logic.Implies(alone.mayWrite(v, keys), f.caller.mayWrite(f.call.Actual(v), keys))
			}))
		}
	}
	if p.Result != nil {
		changed = append(changed, p.Result)
	}
	forget, known := c.forget(alone, changed)
	return logic.Sequence(d.asserted(), assume(f.ensuredBy(forget)), forget, assume(known))
}

// everyEntry says that a claim holds of all the keys of v.
func everyEntry(v *spec.Var, claim func(keys []*logic.Expr) *logic.Expr) *logic.Expr {
	keys := logic.Placeholders(v.Value.Params[len(v.Own()):])
	if body := claim(logic.Refs(keys)); body != logic.True {
		return logic.Forall(keys, body)
	}
	return logic.True
}

// typed says that the variables hold values of their types.
func typed(vars []*spec.Var) *logic.Expr {
	all := logic.True
	for _, v := range vars {
		if v.Finite != nil {
			all = logic.And(all, v.Finite)
		} else if v.Typed != nil {
			all = logic.And(all, everyEntry(v, func(keys []*logic.Expr) *logic.Expr { return logic.Put(v.Typed, spec.Keys[:len(keys)], keys) }))
		}
	}
	return all
}

// ByBody gives a callee its arguments, runs its body, and asserts what it ensures.
func (c *Compiler) ByBody(f *Frame) *logic.Expr {
	p, given, passing := f.Procedure, f.called(nil), logic.Skip
	for _, v := range slices.Concat(p.Params, spec.Written(p.Body)) {
		if !v.Shared() && f.aliases[v] == nil {
			c.rename(f, v)
		}
	}
	for _, param := range p.Params {
		if !param.Keyed() {
			passing = logic.Parallel(passing, assign(logic.Ref(f.aliases[param].Value), given.At(param.Value)))
		}
	}
	body, ensured := c.body(f)
	return logic.Sequence(passing, body, unlessTrue(logic.OpAssert, ensured))
}

// body returns the statements of a frame's procedure, and what they must make true.
func (c *Compiler) body(f *Frame) (statements, ensured *logic.Expr) {
	var written []*spec.Var
	body := f.Procedure.Body
	for _, v := range spec.Written(body) {
		written = append(written, f.actual(v))
	}
	if last := len(body) - 1; last >= 0 && body[last].Kind == spec.Return {
		body = body[:last]
	}
	f.exits = []exit{{flag: c.own(f, nil, "returned", logic.Bool)}}
	statements = f.remembering(written, func() *logic.Expr {
		block := c.Block(f, body)
		ensured = c.checklist().all(f, spec.Postcondition, f.Procedure.Ensures).named("ensures")
		return logic.Sequence(f.exits[0].lower(body), block)
	})
	return statements, ensured
}

// Verify returns the formula which says that a procedure meets its contract, in any state in which it may be called.
func (c *Compiler) Verify(p *spec.Procedure) *logic.Expr {
	given := logic.True
	for _, v := range Inputs(p) {
		given = logic.And(given, Sized(v))
	}
	for _, condition := range p.Requires {
		given = logic.And(given, condition.Formula)
	}
	body, ensured := c.body(&Frame{Procedure: p})
	read := logic.Symbols(given, body, ensured, typed(p.Params))
	for _, s := range read {
		if v := spec.VarOf(s); v != nil && v.Owner != nil && v.Owner != p.Owner && s == v.Size {
			given = logic.And(given, Sized(v))
		}
	}
	if p.Heap != nil {
		unread := func(v *spec.Var) bool { return v != p.Heap.Allocated && !slices.Contains(read, v.Value) }
		inputs := slices.Concat(p.Params, slices.DeleteFunc(slices.Clone(p.Heap.Vars), unread))
		given = logic.And(typed(inputs), logic.Equal(p.Heap.Thrown.At(), logic.Integer(0)), given)
	}
	return logic.New(logic.OpRun, logic.Skip, logic.Noted(0, p.Name, logic.Sequence(assume(given), body)), ensured)
}

// Asserting returns the statements of a formula of [Compiler.Verify], with what must hold after them as the last.
func Asserting(formula *logic.Expr) *logic.Expr {
	return logic.Sequence(formula.Arg(1), logic.New(logic.OpAssert, formula.Arg(2)))
}

// Inputs returns the parameters of a procedure, and the variables of its machine.
func Inputs(p *spec.Procedure) []*spec.Var {
	if p.Owner == nil {
		return p.Params
	}
	return slices.Concat(p.Params, p.Owner.Vars)
}

// Sized says that the length or the size of v, if it has one, is not negative.
func Sized(v *spec.Var) *logic.Expr {
	if v.Finite != nil {
		return v.Finite
	} else if v.Size == nil {
		return logic.True
	}
	return Everywhere(v.Size, func(args []*logic.Expr) *logic.Expr { return AtMost(logic.Integer(0), logic.Ref(v.Size, args...)) })
}
