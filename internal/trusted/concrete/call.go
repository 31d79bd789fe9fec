package concrete

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// maxCalls bounds how deep calls nest, since a recursion may not end.
const maxCalls = 5000

// A frame is one running body.
type frame struct {
	limit
	procedure *spec.Procedure // nil in a transition
	caller    *frame          // or nil
	call      *spec.Statement
	depth     int
	args      []*logic.Expr
	measure   []*logic.Expr        // when it was called, in an audit
	locals    map[*logic.Expr]bool // those that it has written
	writable  map[entry]bool       // the entries that it and its callers are known to cover
}

// An entry is a variable, with as many keys as it has.
type entry struct {
	of   *spec.Var
	keys [2]*logic.Expr
}

func newFrame(p *spec.Procedure) *frame {
	return &frame{procedure: p, locals: map[*logic.Expr]bool{}, writable: map[entry]bool{}}
}

// A limit is what a procedure or a loop may write, and the state in which that is read.
type limit struct {
	spec.Frame
	view view
}

// covers reports whether a limit allows an entry of v, or all of v if the keys are nil.
func (w *World) covers(l limit, v *spec.Var, keys []*logic.Expr) bool {
	defer func(own view) { w.view = own }(w.view)
	w.view = l.view
	return w.Holds(l.Covers(func(e *logic.Expr) *logic.Expr { return e }, v, keys))
}

// forbidding returns the innermost of a frame and its callers that does not cover an entry of v, or nil.
func (w *World) forbidding(f *frame, v *spec.Var, keys []*logic.Expr) *frame {
	if f == nil || f.procedure == nil || !v.Framed() {
		return nil
	}
	entry := entry{of: v}
	copy(entry.keys[:], keys)
	switch {
	case f.writable[entry]:
		return nil
	case !w.covers(f.limit, v, keys):
		return f
	case f.caller != nil:
		if outer := w.forbidding(f.caller, f.call.Actual(v), keys); outer != nil {
			return outer
		}
	}
	f.writable[entry] = true
	return nil
}

// mustCover checks that a statement may write an entry. The value is nil if it is not known.
func (w *World) mustCover(f *frame, v *spec.Var, keys []*logic.Expr, value *logic.Expr, s *spec.Statement) {
	if forbids := w.forbidding(f, v, keys); forbids != nil {
		w.answerable = forbids
		bailout.With(&Fault{Kind: spec.MayWrite, Span: s.Span, Unseen: value != nil && value == w.stored(w.place(v, keys), false), about: s.Target.Keys})
	}
}

func (w *World) call(f *frame, s *spec.Statement) {
	callee, outer := s.Callee, w.view
	if f.depth == maxCalls {
		stopf("its calls nest deeper than the limit of %d", maxCalls)
	}
	inner := newFrame(callee)
	inner.caller, inner.call, inner.depth, inner.args = f, s, f.depth+1, make([]*logic.Expr, len(s.Args))
	for i, arg := range s.Args {
		if arg.Var == nil {
			inner.args[i] = w.compute(arg.Value, s.Span)
		}
	}
	called := w.present().now
	w.view.alias = map[*spec.Var]*spec.Var{}
	for i, param := range callee.Params {
		switch v := s.Args[i].Var; {
		case v == nil:
			w.write(inner, param, nil, inner.args[i])
		case outer.alias[v] != nil:
			w.view.alias[param] = outer.alias[v]
		case v != param:
			w.view.alias[param] = v
		}
	}
	for _, c := range callee.Requires {
		must(w.Holds(c.Formula), spec.Precondition, s.Span)
	}
	for _, l := range callee.Assignable {
		if callee.Abstract && l.Var.Heap == nil && l.Where == nil { // all else is judged by what is written
			w.mustCover(f, s.Actual(l.Var), w.evalAll(l.Keys), nil, s)
		}
	}
	for g := f; g.procedure != nil && g.caller != nil && g.view.now > w.wroteShared; g = g.caller {
		if g.procedure == callee && slices.Equal(g.args, inner.args) && maps.Equal(g.view.alias, w.view.alias) {
			w.endless(f, s)
		}
	}
	if f.procedure.Recurs(callee) {
		w.auditFall(f.measure, callee.Decreases)
	}
	w.invoke(inner)
	var result *logic.Expr
	if s.Target.Var != nil {
		result = w.Eval(callee.Result.At())
	}
	for target := range inner.locals { // which are the caller's too, if the call is recursive
		w.overwrite(target, w.workAt(target, called))
	}
	if w.view = outer; result != nil {
		w.write(f, s.Target.Var, nil, result)
	}
}

// invoke runs a procedure whose parameters are bound.
func (w *World) invoke(f *frame) {
	p, outer := f.procedure, w.answerable
	f.limit, f.measure = limit{p.Frame, w.present()}, w.measure(p.Decreases)
	w.view.old, w.answerable = f.view.now, f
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
	w.answerable = outer
}

// answer carries out what the run says that a procedure without a body does.
func (w *World) answer(f *frame) {
	p := f.procedure
	if w.Answer == nil {
		stopf("`%s` has no body, so nothing says what it does", p.Name)
	}
	var did []string
	var typed []*logic.Expr
	for _, a := range w.Answer(p, w.work[thisKey]) {
		v := w.varOf(a.Target.Symbol())
		keys := a.Target.Args()[len(v.Own()):]
		if v != p.Result && (w.fixed(w.place(v, keys)) || v.Heap != nil && !w.exists(v, keys) ||
			!w.covers(f.limit, v, keys) || w.stored(w.resolved(a.Target), false) == a.Value) {
			continue
		}
		w.mustCover(f, v, keys, a.Value, f.call)
		switch w.write(f, v, keys, a.Value); {
		case v == p.Result && p.Heap != nil:
			did = append(did, "returns "+w.names.in(w).named(p.Name+"()", a.Value, v.Type))
		case v == p.Result:
			did = append(did, "returns "+Written(a.Value))
		case v.Heap != nil:
			did = append(did, "leaves "+w.names.in(w).entry(v, keys))
		default:
			did = append(did, "leaves "+w.Describe(a.Target, a.Value))
		}
		typed = append(typed, typeOf(v, keys))
	}
	if p.Result != nil && !w.Holds(typeOf(p.Result, nil)) || !w.Holds(logic.And(typed...)) {
		stopf("what the run has `%s` do is not of the right types", p.Name)
	}
	if len(did) > 0 {
		w.notes = append(w.notes, fmt.Sprintf("%s %s, as its contract allows", p.Name, strings.Join(did, ", ")))
	}
}
