package java

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// A write says that statements may change the entries of a variable at an object that was there before them. Nil is any object.
type write struct {
	variable *spec.Var
	object   *logic.Expr
}

// inferFrames gives each loop and each procedure without an `assignable` the objects that it can be seen
// to write, so that what is known of the others is kept. These frames are checked like any other.
func (p *program) inferFrames() {
	summaries := map[*spec.Procedure][]write{}
	for _, made := range p.procedures { // each after those that it calls, unless they call it too
		if made.Abstract {
			continue
		}
		for s := range spec.Statements(made.Body) {
			if s.Kind == spec.While && !s.Framed {
				s.Frame = p.frameOfWrites(writes(s.Body, made.Body, summaries))
			}
		}
		summaries[made.Procedure] = writes(made.Body, made.Body, summaries)
		if !made.Framed && !made.Inline {
			made.Frame = p.frameOfWrites(summaries[made.Procedure])
		}
	}
}

func (p *program) frameOfWrites(all []write) spec.Frame {
	return p.frame(func(v *spec.Var) *logic.Expr {
		some := logic.Never
		for _, w := range all {
			if w.variable == v && w.object == nil {
				return logic.True
			} else if w.variable == v {
				some = logic.Or(some, logic.Equal(logic.Ref(spec.Keys[0]), w.object))
			}
		}
		return some
	})
}

// writes returns what a part of a procedure's body writes.
func writes(part, whole []*spec.Statement, summaries map[*spec.Procedure][]write) (all []write) {
	written, young := spec.Written(part), young(part, whole)
	add := func(v *spec.Var, object *logic.Expr) {
		if object != nil && young[spec.VarOf(object.Symbol())] {
			return
		}
		if object != nil && object.MentionsFunc(func(s *logic.Symbol) bool { return slices.Contains(written, spec.VarOf(s)) }) {
			object = nil
		}
		if !slices.Contains(all, write{v, object}) {
			all = append(all, write{v, object})
		}
	}
	for s := range spec.Statements(part) {
		if v := s.Target.Var; s.Kind == spec.Assign && v.Heap != nil {
			add(v, append(slices.Clip(s.Target.Keys), nil)[0])
		} else if summary, known := summaries[s.Callee]; known {
			arguments := logic.Substitution{}
			for i, param := range s.Callee.Params {
				arguments[param.Value] = s.Args[i].Value
			}
			for _, w := range summary {
				if w.object != nil {
					w.object, _ = arguments.Apply(w.object)
				}
				if !s.Callee.Framed || names(s.Callee, w.variable) {
					add(w.variable, w.object)
				}
			}
		} else if s.Kind == spec.Call {
			for _, v := range s.Callee.Changes() {
				if !s.Callee.Framed || names(s.Callee, v) {
					add(v, nil)
				}
			}
		}
	}
	return all
}

func names(p *spec.Procedure, v *spec.Var) bool {
	return slices.ContainsFunc(p.Assignable, func(l spec.Location) bool { return l.Var == v })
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
