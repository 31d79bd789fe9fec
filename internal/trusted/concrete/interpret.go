package concrete

import (
	"fmt"
	"maps"
	"strings"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

const (
	// maxStatements bounds the statements of one call or one step, since a loop may not end.
	maxStatements = 1_000_000
	// maxCalls bounds how deep calls nest, since a recursion may not either.
	maxCalls = 5000
)

// A Fault is something that a body did and must not do.
type Fault struct {
	Kind spec.CheckKind
	Span syntax.Span
}

func (f *Fault) Error() string {
	return fmt.Sprintf("%s: %s", f.Span.Location(), fmt.Sprintf(faults[f.Kind], Excerpt(f.Span)))
}

var faults = [...]string{
	spec.InBounds:      "`%s` goes outside an array",
	spec.NonZero:       "`%s` divides by zero",
	spec.MayWrite:      "`%s` writes what is not assignable",
	spec.Precondition:  "`%s` makes a call whose `requires` is false",
	spec.Postcondition: "`%s` is false at the end",
	spec.Asserted:      "`%s` fails",
	spec.OneTransition: "`%s` is enabled together with an earlier transition that does something else",
}

func must(holds bool, kind spec.CheckKind, at syntax.Span) {
	if !holds {
		bailout.With(&Fault{kind, at})
	}
}

// A frame is one running body.
type frame struct {
	procedure *spec.Procedure // nil in a transition
	keys      []*logic.Expr   // those of its Assignable
	caller    *frame          // or nil
	call      *spec.Statement
	depth     int
}

// mayWrite reports whether the frame and all its callers cover an entry of v, or all of v if the key is nil.
func (f *frame) mayWrite(v *spec.Var, key *logic.Expr) bool {
	return f.covers(v, key) && (f.caller == nil || !v.Shared() || f.caller.mayWrite(f.call.Actual(v), key))
}

func (f *frame) covers(v *spec.Var, key *logic.Expr) bool {
	if f.procedure == nil || !v.Shared() {
		return true
	}
	for i, l := range f.procedure.Assignable {
		if l.Var == v && (l.Keys == nil || f.keys[i] == key) {
			return true
		}
	}
	return false
}

// compute evaluates what a body computes, which must be defined.
func (w *World) compute(e *logic.Expr, at syntax.Span) *logic.Expr {
	for _, kind := range []spec.CheckKind{spec.NonZero, spec.InBounds} {
		must(w.Holds(symbolic.Defined(e, kind)), kind, at)
	}
	return w.Eval(e)
}

// place returns an entry of a variable of the running instance. The key may be nil.
func (w *World) place(v *spec.Var, key *logic.Expr) *logic.Expr {
	args := v.Own()
	for i, this := range args {
		args[i] = w.Value(this, false)
	}
	if key != nil {
		args = append(args, key)
	}
	return w.resolved(logic.Ref(v.Value, args...))
}

func (w *World) write(v *spec.Var, key, value *logic.Expr) {
	if v.Shape == spec.Timer { // which can only be reset
		value = w.Value(logic.Ref(logic.Now), false)
	}
	target := w.place(v, key)
	w.list(target)
	w.work[target] = value
}

// run executes statements, and returns the `break` or `return` that ended them, or nil.
func (w *World) run(f *frame, body []*spec.Statement) (jump *spec.Statement) {
	for _, s := range body {
		jump = w.execute(f, s)
		if jump != nil {
			break
		}
	}
	return jump
}

func (w *World) countStatement() {
	w.statementsLeft--
	if w.statementsLeft < 0 {
		stopf("it has not ended after the limit of %d statements", maxStatements)
	}
	if err := w.ctx.Err(); err != nil {
		bailout.With(err)
	}
}

func (w *World) execute(f *frame, s *spec.Statement) (jump *spec.Statement) {
	w.countStatement()
	switch s.Kind {
	case spec.Assign:
		var key *logic.Expr
		if v := s.Target.Var; s.Target.Keys != nil {
			w.compute(logic.Ref(v.Value, v.Own(s.Target.Keys[0])...), s.Span)
			key = w.Eval(s.Target.Keys[0])
		}
		value := w.compute(s.Value, s.Span)
		must(f.mayWrite(s.Target.Var, key), spec.MayWrite, s.Span)
		w.write(s.Target.Var, key, value)
	case spec.Call:
		w.call(f, s)
	case spec.If:
		if w.compute(s.Value, s.Span) == logic.True {
			return w.run(f, s.Body)
		}
		return w.run(f, s.Else)
	case spec.While:
		for ; jump == nil && w.compute(s.Value, s.Span) == logic.True; w.countStatement() {
			jump = w.run(f, s.Body)
		}
		if jump != nil && jump.Kind == spec.Leave {
			return nil
		}
	case spec.Assert:
		must(w.Holds(s.Value), s.Check, s.Span)
	default:
		return s
	}
	return jump
}

func (w *World) call(f *frame, s *spec.Statement) {
	callee, aliases := s.Callee, maps.Clone(w.alias)
	if f.depth == maxCalls {
		stopf("its calls nest deeper than the limit of %d", maxCalls)
	}
	before, values := maps.Clone(w.work), make([]*logic.Expr, len(s.Args))
	for i, arg := range s.Args {
		if arg.Var == nil {
			values[i] = w.compute(arg.Value, s.Span)
		}
	}
	for i, param := range callee.Params {
		switch v := s.Args[i].Var; {
		case v == nil:
			w.write(param, nil, values[i])
		case aliases[v] != nil:
			w.alias[param] = aliases[v]
		case v != param:
			w.alias[param] = v
		}
	}
	for _, c := range callee.Requires {
		must(w.Holds(c.Formula), spec.Precondition, s.Span)
	}
	inner := w.frameOf(callee)
	inner.caller, inner.call, inner.depth = f, s, f.depth+1
	for i, l := range callee.Assignable {
		// One with a body is judged by what it does write.
		must(!callee.Abstract || f.mayWrite(s.Actual(l.Var), inner.keys[i]), spec.MayWrite, s.Span)
	}
	w.invoke(inner)
	var result *logic.Expr
	if s.Target.Var != nil {
		result = w.Eval(logic.Ref(callee.Result.Value))
	}
	for target := range w.work { // the callee's locals are the caller's too, if it is the same procedure
		if s := target.Symbol(); s != nil && spec.VarOf(s) != nil && !spec.VarOf(s).Shared() {
			if w.work[target] = before[target]; before[target] == nil {
				delete(w.work, target)
			}
		}
	}
	if result != nil {
		w.write(s.Target.Var, nil, result)
	}
	w.alias = aliases
}

func (w *World) frameOf(p *spec.Procedure) *frame {
	f := &frame{procedure: p, keys: make([]*logic.Expr, len(p.Assignable))}
	for i, l := range p.Assignable {
		if l.Keys != nil {
			f.keys[i] = w.Eval(l.Keys[0])
		}
	}
	return f
}

// invoke runs a procedure whose parameters are bound.
func (w *World) invoke(f *frame) {
	p, outer := f.procedure, w.entry
	w.entry = maps.Clone(w.work)
	if p.Abstract {
		w.answer(f)
	}
	w.run(f, p.Body)
	for _, c := range p.Ensures {
		holds := w.Holds(c.Formula)
		if !holds && p.Abstract {
			stopf("what the run has `%s` do is not allowed by `%s`", p.Name, Excerpt(c.Span))
		}
		must(holds, spec.Postcondition, c.Span)
	}
	w.entry = outer
}

// answer carries out what the run says that a procedure without a body does.
func (w *World) answer(f *frame) {
	p := f.procedure
	if w.Answer == nil {
		stopf("`%s` has no body, so nothing says what it does", p.Name)
	}
	var did []string
	for _, a := range w.Answer(p, w.work[thisKey]) {
		v, key := w.varOf(a.Target.Symbol()), (*logic.Expr)(nil)
		if v.Keyed() {
			key = a.Target.Arg(len(a.Target.Args()) - 1)
		}
		switch {
		case v == p.Result:
			did = append(did, "returns "+Written(a.Value))
		case !f.mayWrite(v, key) || w.fixed(w.place(v, key)) || w.stored(w.resolved(a.Target), false) == a.Value:
			continue
		default:
			did = append(did, "leaves "+w.Describe(a.Target, a.Value))
		}
		w.write(v, key, a.Value)
	}
	if len(did) > 0 {
		w.notes = append(w.notes, fmt.Sprintf("%s %s, as its contract allows", p.Name, strings.Join(did, ", ")))
	}
}
