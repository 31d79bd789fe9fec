package java

import (
	"cmp"
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// inferFrames gives each loop and each procedure without an `assignable` the entries that it can be seen
// to write, so that what is known of the others is kept. These frames are checked like any other.
func (p *program) inferFrames() {
	inferred := map[*spec.Procedure]spec.Frame{}
	for _, made := range p.procedures { // each after those that it calls, unless they call it too
		for s := range spec.Statements(made.Body) {
			if s.Kind == spec.While && !s.Framed {
				s.Frame = p.frameOfWrites(s.Body, made.Body, inferred)
			}
		}
		made.asserts = slices.DeleteFunc(made.asserts, func(s *spec.Statement) bool { return p.frameOfWrites(s.Body, s.Body, inferred).Assignable == nil })
		if made.Inline {
			inferred[made.Procedure] = p.frameOfWrites(made.Body, made.Body, inferred)
		} else if !made.Framed {
			made.Frame = p.frameOfWrites(made.Body, made.Body, inferred)
		}
	}
}

// frameOfWrites returns a frame for a part of a procedure's body, which reads nothing that the part changes.
func (p *program) frameOfWrites(part, whole []*spec.Statement, inferred map[*spec.Procedure]spec.Frame) spec.Frame {
	written, young, may := spec.Written(part), young(part, whole), map[*spec.Var]*logic.Expr{}
	changes := func(s *logic.Symbol) bool { return slices.Contains(written, spec.VarOf(s)) }
	var widen func(e *logic.Expr, positive bool) *logic.Expr
	widen = func(e *logic.Expr, positive bool) *logic.Expr {
		switch {
		case !e.MentionsFunc(changes):
			return e
		case e.Op() == logic.OpNot:
			return logic.Not(widen(e.Arg(0), !positive))
		case e.Op() == logic.OpAnd:
			return logic.And(widen(e.Arg(0), positive), widen(e.Arg(1), positive))
		case e.Op() == logic.OpEqual && e.Arg(0) == logic.Ref(spec.Keys[0]) && young[spec.VarOf(e.Arg(1).Symbol())]:
			return logic.Never // a frame is about the objects that are there already
		}
		return logic.Truth(positive)
	}
	add := func(l spec.Location, read func(*logic.Expr) *logic.Expr) {
		where, before := read(cmp.Or(l.Where, logic.True)), cmp.Or(may[l.Var], logic.Never)
		if l.Keys != nil {
			where = logic.Equal(logic.Ref(spec.Keys[0]), l.Keys[0])
		}
		if where = widen(where, true); where != before {
			may[l.Var] = logic.Or(before, where)
		}
	}
	for s := range spec.Statements(part) {
		if s.Kind == spec.Assign && s.Target.Var.Heap != nil {
			add(s.Target, func(e *logic.Expr) *logic.Expr { return e })
		} else if s.Kind == spec.Call {
			frame, arguments := s.Callee.Frame, logic.Substitution{}
			if s.Callee.Inline {
				frame = inferred[s.Callee]
			}
			if !frame.Framed {
				frame = locations{{}}.frame(p)
			}
			for i, param := range s.Callee.Params {
				arguments[param.Value] = s.Args[i].Value
			}
			for _, l := range frame.Assignable {
				if slices.Contains(s.Callee.Changes(), l.Var) {
					add(l, func(e *logic.Expr) *logic.Expr { return bailout.Must(arguments.Apply(e)) })
				}
			}
		}
	}
	return p.frame(func(v *spec.Var) *logic.Expr { return cmp.Or(may[v], logic.Never) })
}

// young returns the locals that hold only objects which a part of the body has made.
func young(part, whole []*spec.Statement) map[*spec.Var]bool {
	inside, found := map[*spec.Statement]bool{}, map[*spec.Var]bool{}
	for s := range spec.Statements(part) {
		if inside[s] = true; s.Target.Var != nil && s.Target.Var.Heap == nil {
			found[s.Target.Var] = true
		}
	}
	for changed := true; changed; {
		changed = false
		for s := range spec.Statements(whole) {
			makes := s.Kind == spec.New || s.Kind == spec.Call && s.Callee.Method != nil && s.Callee.Method.Kind == spec.Constructor ||
				s.Kind == spec.Assign && (s.Value == zero || found[spec.VarOf(s.Value.Symbol())])
			if found[s.Target.Var] && (!inside[s] || !makes) {
				found[s.Target.Var], changed = false, true
			}
		}
	}
	return found
}
