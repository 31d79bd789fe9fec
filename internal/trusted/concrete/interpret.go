package concrete

import (
	"cmp"
	"errors"
	"maps"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// maxStatements bounds the statements of one call or one step, since a loop may not end.
const maxStatements = 1_000_000

// ErrTooLong says that a run has been given up.
var ErrTooLong = errors.New("it has not ended")

// compute evaluates what a body computes, which must be defined.
func (w *World) compute(e *logic.Expr, at syntax.Span) *logic.Expr {
	defined, known := w.defined[e]
	if !known {
		defined = [...]*logic.Expr{symbolic.Defined(e, spec.NonZero), symbolic.Defined(e, spec.InBounds)}
		w.defined[e] = defined
	}
	for i, kind := range [...]spec.CheckKind{spec.NonZero, spec.InBounds} {
		must(w.stating || defined[i] == logic.True || w.Holds(defined[i]), kind, at, e)
	}
	return w.Eval(e)
}

func (w *World) evalAll(terms []*logic.Expr) (values []*logic.Expr) {
	for _, term := range terms {
		values = append(values, w.Eval(term))
	}
	return values
}

// place returns an entry of a variable of the running instance.
func (w *World) place(v *spec.Var, keys []*logic.Expr) *logic.Expr {
	return w.resolved(logic.Ref(v.Value, append(w.evalAll(v.Own()), keys...)...))
}

func (w *World) write(f *frame, v *spec.Var, keys []*logic.Expr, value *logic.Expr) {
	if v.Shape == spec.Timer { // which can only be reset
		value = w.Value(logic.Ref(logic.Now), false)
	}
	target := w.place(v, keys)
	if !v.Shared() {
		f.locals[target] = true
	} else if w.list(target); value != w.work[target] {
		w.wroteShared = w.clock
	}
	w.overwrite(target, value)
}

// run executes statements, and returns the jump that ended them, or nil.
func (w *World) run(f *frame, body []*spec.Statement) (jump *spec.Statement) {
	for _, s := range body {
		if jump = w.execute(f, s); jump != nil {
			break
		}
	}
	return jump
}

func (w *World) countStatement() {
	if w.statements++; w.statements > cmp.Or(w.trial.Statements, maxStatements) {
		stopf("%w after the limit of %d statements", ErrTooLong, w.statements-1)
	}
	if err := w.ctx.Err(); err != nil {
		bailout.With(err)
	}
}

func (w *World) execute(f *frame, s *spec.Statement) (jump *spec.Statement) {
	w.countStatement()
	switch s.Kind {
	case spec.Assign:
		w.assign(f, s)
	case spec.Call:
		w.call(f, s)
	case spec.New:
		w.write(f, s.Target.Var, nil, w.allocate(f, s.Heap, w.Eval(s.Value), w.Eval(cmp.Or(s.Length, logic.Integer(0)))))
	case spec.If:
		if w.compute(s.Value, s.Span) == logic.True {
			return w.run(f, s.Body)
		}
		return w.run(f, s.Else)
	case spec.While:
		jump = w.loop(f, s)
	case spec.Block:
		jump = w.run(f, s.Body)
	case spec.Assert:
		must(s.Lemma || w.Holds(s.Value), s.Check, s.Span, s.Value)
	case spec.Assume:
		if !s.Lemma && !w.Holds(s.Value) {
			stopf("it does not meet `%s`", Excerpt(s.Span))
		}
	default:
		return s
	}
	if jump != nil && jump.Leaves == s {
		return nil
	}
	return jump
}

func (w *World) assign(f *frame, s *spec.Statement) {
	v := s.Target.Var
	if s.Target.Keys != nil {
		w.compute(v.At(s.Target.Keys...), s.Span)
	}
	keys, value := w.evalAll(s.Target.Keys), w.compute(s.Value, s.Span)
	w.mustCover(f, v, keys, value, s)
	for _, l := range w.loops {
		if v.Heap != nil && !w.covers(l, v, keys) {
			w.audit(logic.False, spec.MayWrite, s.Span, s.Target.Keys...)
		}
	}
	w.write(f, v, keys, value)
}

// allocate makes an object. Nothing has written its fields, so they have their first values.
func (w *World) allocate(f *frame, h *spec.Heap, class, length *logic.Expr) *logic.Expr {
	object := w.Eval(logic.New(logic.OpAdd, h.Allocated.At(), logic.Integer(1)))
	w.write(f, h.Allocated, nil, object)
	w.give(logic.Ref(h.Class, object), class)
	w.give(logic.Ref(h.Length, object), length)
	return object
}

func (w *World) loop(f *frame, s *spec.Statement) (jump *spec.Statement) {
	if w.trial.Audits && s.Framed {
		w.loops = append(w.loops, limit{s.Frame, w.present()})
		defer func() { w.loops = w.loops[:len(w.loops)-1] }()
	}
	var earlier layer // at the last round whose number is a power of two, so that any cycle is found
	since := 0        // rounds; a large state is compared seldom, so that a round takes constant time
	for round, kind := 1, spec.InvariantFirst; ; round, kind = round+1, spec.InvariantKept {
		for _, c := range s.Invariants {
			if w.trial.Audits {
				w.audit(c.Formula, kind, c.Span, c.Formula)
			}
		}
		if w.compute(s.Value, s.Span) != logic.True {
			return nil
		}
		if since++; earlier != nil && since%(1+len(earlier)/16) == 0 && maps.Equal(earlier, w.work) {
			w.endless(f, s)
		}
		if round >= 8 && round&(round-1) == 0 {
			earlier, since = maps.Clone(w.work), 0
		}
		before := w.measure(s.Decreases)
		if jump = w.run(f, s.Body); jump != nil {
			return jump
		}
		w.auditFall(before, s.Decreases)
		w.countStatement()
	}
}

// endless ends a run in which a loop or a call has come back to the same state.
func (w *World) endless(f *frame, s *spec.Statement) {
	for f.caller != nil {
		f = f.caller
	}
	must(f.procedure != nil && f.procedure.Diverges, spec.Decreases, s.Span, s.Value)
	stopf("it does not end, as it need not")
}

// measure returns the present values of a measure, if there is one to audit.
func (w *World) measure(m *spec.Measure) (values []*logic.Expr) {
	if m != nil && w.trial.Audits && Try(func() { values = w.evalAll(m.Terms) }) != nil {
		return nil
	}
	return values
}

// auditFall checks that a measure is now below the values that one had before.
func (w *World) auditFall(before []*logic.Expr, m *spec.Measure) {
	if before != nil && m != nil {
		w.audit(logic.Falling(before, m.Terms), spec.Decreases, m.Span, m.Terms...)
	}
}
