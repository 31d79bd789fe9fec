package symbolic

import (
	"slices"

	"github.com/clprove/clprove/logic"
)

// call binds the parameters, runs the callee, and copies back the keyed ones.
func (x *Executor) call(f *Frame, s State, st *logic.Statement) State {
	callee, inner := st.Callee, s
	for i, param := range callee.Params {
		if arg := st.Args[i]; arg.Var == nil {
			inner.Store = inner.Store.With(Term(param.Value, x.Evaluate(f, s, arg.Value, st.Span)))
		} else {
			for j, symbol := range param.Symbols() {
				inner.Store = inner.Store.With(NewValue(symbol, func(keys []*logic.Expr) *logic.Expr {
					return s.Store.At(arg.Var.Symbols()[j], arg.Var.Own(keys...)...)
				}))
			}
		}
	}
	entry := View{Now: inner.Store}
	for _, c := range callee.Requires {
		x.check(s, logic.Precondition, st.Span, entry.Read(c.Formula))
	}
	returned := x.Invoke(&Frame{Procedure: callee, Entry: inner.Store, caller: f, call: st}, inner).Store
	after := returned
	for _, param := range Assigned(callee) {
		if v := st.Actual(param); v != param {
			for j, symbol := range v.Symbols() {
				after = after.With(NewValue(symbol, func(args []*logic.Expr) *logic.Expr {
					return Ite(logic.AllEqual(v.Own(), args), returned.At(param.Symbols()[j], args[len(v.Own()):]...), s.Store.At(symbol, args...))
				}))
			}
		}
	}
	if st.Target.Var != nil {
		after = after.With(Term(st.Target.Var.Value, returned.At(callee.Result.Value)))
	}
	return State{s.Live, after}
}

// Assigned returns the variables that a procedure's `assignable` names, each once.
func Assigned(p *logic.Procedure) (vars []*logic.Var) {
	for _, l := range p.Assignable {
		if !slices.Contains(vars, l.Var) {
			vars = append(vars, l.Var)
		}
	}
	return vars
}

func (x *Executor) invoke(f *Frame, s State) State {
	callee := f.Procedure
	if callee.Inline {
		return x.ByBody(f, s)
	}
	if !callee.Abstract && !slices.Contains(x.Relied, callee) {
		x.Relied = append(x.Relied, callee)
	}
	if callee.Abstract && !callee.Granted {
		x.answerable(s, callee)
	}
	return x.ByContract(f, s)
}

// answerable checks that a procedure without a body can meet its contract here.
// No formula says "for some array", so arrays, maps and sets are tried as they
// are, and only if the claim needs that.
func (x *Executor) answerable(s State, p *logic.Procedure) {
	view := View{Now: s.Store, Before: s.Store}
	var chosen []*logic.Symbol
	for _, v := range append(Assigned(p), p.Result) {
		switch {
		case v == nil:
		case v.Keyed() && !x.Offering:
			return
		case !v.Keyed():
			value := &logic.Symbol{Name: v.Name, Kind: logic.Constant, Sort: v.Value.Sort}
			chosen = append(chosen, value)
			view.Now = view.Now.With(NewValue(v.Value, func(args []*logic.Expr) *logic.Expr {
				return Ite(logic.AllEqual(v.Own(), args), logic.Ref(value), s.Store.At(v.Value, args...))
			}))
		}
	}
	met := logic.True
	for _, c := range p.Ensures {
		met = logic.And(met, view.Read(c.Formula))
	}
	x.check(s, logic.Answerable, p.Decl.Name.Span, Exists(chosen, met))
}

// ByContract lets a procedure do whatever its contract allows, which its caller's must allow too.
func (x *Executor) ByContract(f *Frame, s State) State {
	p, changed := f.Procedure, Assigned(f.Procedure)
	for _, l := range p.Assignable {
		if l.Key != nil {
			l.Key = f.Read(s, l.Key)
		}
		x.check(s, logic.MayWrite, f.call.Span, f.caller.mayWrite(f.call.Actual(l.Var), l.Key))
	}
	if p.Result != nil {
		changed = append(changed, p.Result)
	}
	s = x.forget(&Frame{Procedure: p, Entry: f.Entry}, s, changed)
	x.assumeAll(f, s, p.Ensures)
	return s
}

// ByBody runs a procedure, and checks what it ensures.
func (x *Executor) ByBody(f *Frame, s State) State {
	end := x.Run(f, s, f.Procedure.Body)
	end = Join(end, f.returns...)
	x.checkAll(f, end, logic.Postcondition, f.Procedure.Ensures)
	return State{s.Live, end.Store}
}

// Verify runs a procedure from any store in which it may be called.
func (x *Executor) Verify(store Store, p *logic.Procedure) {
	s := State{logic.True, store}
	for _, v := range Inputs(p) {
		x.Assume(s, View{Now: store}.Read(Sized(v)))
	}
	f := &Frame{Procedure: p, Entry: store}
	x.assumeAll(f, s, p.Requires)
	x.ByBody(f, s)
}

// Inputs returns the parameters of a procedure, and the variables of its machine.
func Inputs(p *logic.Procedure) []*logic.Var {
	if p.Owner == nil {
		return p.Params
	}
	return slices.Concat(p.Params, p.Owner.Vars)
}

// Sized says that the length or the size of v, if it has one, is not negative.
func Sized(v *logic.Var) *logic.Expr {
	if v.Size == nil {
		return logic.True
	}
	return Everywhere(v.Size, func(args []*logic.Expr) *logic.Expr { return AtMost(logic.Integer(0), logic.Ref(v.Size, args...)) })
}
