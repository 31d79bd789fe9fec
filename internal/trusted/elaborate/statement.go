package elaborate

import (
	"cmp"
	"slices"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// A codeReader elaborates procedures, and the statements of their bodies and of transitions.
type codeReader struct {
	memberReader
	targets
	begun    map[*spec.Procedure]bool // of the machines
	counters []*spec.Var              // the variables of `for`
	ghosts   []*spec.Var              // among the locals
	ofFile   []syntax.Assertion       // what `like` has borrowed from the procedures of the file
}

func newCodeReader(r *reader) *codeReader {
	return &codeReader{memberReader: memberReader{r}, begun: map[*spec.Procedure]bool{}}
}

// frame reads an `assignable`.
func (r *codeReader) frame(listed []*syntax.Expr, framed bool) spec.Frame {
	f := spec.Frame{Framed: framed}
	for _, e := range listed {
		l := r.entries(e)
		if slices.ContainsFunc(append(slices.Clip(l.Keys), cmp.Or(l.Where, logic.True)), func(e *logic.Expr) bool { return e.Has(logic.ReadsPast) }) {
			fail(e.Span, "`assignable` is read when the procedure is called, so it needs no `old`")
		}
		f.Assignable = append(f.Assignable, l)
	}
	return f
}

// entries reads one item of an `assignable`: a location, a range of an array, or all of an array on the heap.
func (r *codeReader) entries(e *syntax.Expr) spec.Location {
	if e.Op == syntax.Index && e.Args[1].Op == syntax.Through {
		l, ends := r.wholeArray(e.Args[0]), e.Args[1].Args
		if l.Var == nil {
			l = r.location(e.Args[0], true)
		}
		if l.Where == nil && l.Var.Shape != spec.Array || l.Keys != nil {
			fail(e.Args[0].Span, "`%s` is not an array", e.Args[0])
		}
		index := logic.Ref(spec.Keys[len(l.Var.Value.Params)-len(l.Var.Own())-1])
		l.Where = logic.And(cmp.Or(l.Where, logic.True), logic.New(logic.OpAtMost, r.code(ends[0], logic.Int), index), logic.New(logic.OpAtMost, index, r.code(ends[1], logic.Int)))
		return l
	}
	if l := r.wholeArray(e); l.Var != nil && r.onHeap(e).Var == nil {
		return l
	}
	return r.location(e, true)
}

func (r *codeReader) wholeArray(e *syntax.Expr) spec.Location {
	if array, c := r.object(e); c != nil && c.Elements != nil {
		return spec.Location{Var: c.Elements, Where: logic.Equal(logic.Ref(spec.Keys[0]), array)}
	}
	return spec.Location{}
}

// location reads what a statement writes, or an `assignable` lists. Only the latter may be a whole array, map or set.
func (r *codeReader) location(e *syntax.Expr, listed bool) (l spec.Location) {
	if l = r.onHeap(e); l.Var != nil {
		r.code(e, nil)
		return l
	}
	var instance []*logic.Expr
	if e.Op == syntax.Index {
		l.Var, instance = r.keyed(e.Args[0])
		if l.Var.Shape == spec.Set && !listed {
			fail(e.Span, "`%s` is a set; write %[1]s.add(x) or %[1]s.remove(x)", e.Args[0])
		}
		l.Keys = []*logic.Expr{r.code(e.Args[1], l.Var.Value.Params[len(instance)].Sort)}
	} else if l.Var, instance = r.place(e); l.Var == nil {
		r.value(e, nil)
		fail(e.Span, "`%s` is not a variable that can be assigned", e)
	}
	switch v := l.Var; {
	case v.Owner != nil && (v.Owner != r.machine || !slices.Equal(instance, v.Own())):
		fail(e.Span, "only its owner changes `%s`; give the owner a transition on the same event", e)
	case v.Keyed() && l.Keys == nil && !listed:
		fail(e.Span, "`%s` holds many values; assign one entry, as in a[i] := x", e)
	case !v.Keyed() && r.procedure != nil && slices.Contains(r.procedure.Params, v):
		fail(e.Span, "a parameter keeps its value; copy `%s` to a local with `var`", e)
	case slices.Contains(r.counters, v):
		fail(e.Span, "only its `for` changes `%s`; write a `while`", e)
	}
	return l
}

func (r *codeReader) statements(written []*syntax.Statement) (body []*spec.Statement) {
	r.scoped(func() {
		for _, s := range written {
			body = append(body, r.statement(s)...)
		}
	})
	return body
}

func (r *codeReader) statement(d *syntax.Statement) (before []*spec.Statement) {
	s := &spec.Statement{Span: d.Span}
	switch d.Kind {
	case syntax.VarStatement:
		var sort *logic.Sort
		if d.Local.Type.Shape != syntax.ScalarShape {
			fail(d.Local.Name.Span, "a local holds one value; make an array with `new Int[n]`, or pass an array, a map or a set as a parameter")
		} else if d.Local.Type.Sort.Text != "" {
			sort = r.sort(d.Local.Type.Sort)
			if written := r.writtenSort(d.Local.Type.Sort); isReference(written) {
				sort = written
			}
		}
		before, s.Value = r.computed(d, sort, d.Local.Ghost)
		if sort == nil {
			sort = s.Value.Sort()
		}
		if isReference(s.Value.Sort()) {
			s.Value = untyped(s.Value)
		}
		s.Target.Var = r.declareLocal(d.Local.Name, r.scalar(d.Local.Name.Text, sort, sort, d.Local.Name.Span))
		if d.Local.Ghost {
			r.ghosts = append(r.ghosts, s.Target.Var)
		}
	case syntax.AssignStatement:
		s.Target = r.location(d.Target, false)
		if s.Target.Var.Shape == spec.Timer {
			fail(d.Span, "a timer only runs; write `reset %s`", d.Target)
		}
		before, s.Value = r.computed(d, heldBy(s.Target.Var), r.isGhost(s.Target.Var))
		before = append(before, r.reaching(d.Target.Span, s.Target)...)
	case syntax.ResetStatement:
		s.Target, s.Value = r.location(d.Target, false), logic.Integer(0)
		if s.Target.Var.Shape != spec.Timer {
			fail(d.Target.Span, "`%s` is not a timer", d.Target)
		}
	case syntax.CallStatement:
		if object, args := selection(d.Value); object != nil && r.javaCallee(d.Value) == nil && len(args) == 1 && (d.Value.Text == "add" || d.Value.Text == "remove") {
			s.Target = r.location(&syntax.Expr{Op: syntax.Index, Args: []*syntax.Expr{object, args[0]}, Span: d.Span}, true)
			before, s.Value = r.reaching(d.Span, s.Target), logic.True
			if s.Target.Var.Shape != spec.Set {
				fail(object.Span, "`%s` is not a set", object)
			} else if d.Value.Text == "remove" {
				s.Value = logic.False
			}
		} else if calling, _ := r.procedureCall(d.Value, false); calling != nil {
			return calling
		} else if d.Value.String() == "continue" && r.round != nil {
			s = leave(d.Span, r.round)
		} else if d.Value.String() == "continue" {
			fail(d.Span, "`continue` stands in a loop")
		} else if d.Value.Op == syntax.Name && d.Value.Qualifier == "" {
			panic(r.unknownProcedure(d.Value.Text, d.Span))
		} else {
			fail(d.Span, "this is no statement; write x := …, or call a procedure of this machine or of the file")
		}
	case syntax.IfStatement:
		before, s.Value = r.computed(d, logic.Bool, false)
		s.Kind, s.Body, s.Else = spec.If, r.statements(d.Body), r.statements(d.Else)
	case syntax.WhileStatement:
		s = r.whileLoop(d, r.real(d.Value, logic.Bool))
	case syntax.ForStatement:
		return r.forLoop(d)
	case syntax.ThrowStatement:
		return r.throw(d)
	case syntax.TryStatement:
		s = r.tryCatch(d)
	case syntax.BreakStatement:
		s.Kind, s.Leaves = spec.Leave, r.loop
		if r.loop == nil {
			fail(d.Span, "`break` stands in a loop")
		}
	case syntax.AssertStatement:
		s.Kind, s.Check, s.Value = spec.Assert, spec.Asserted, r.code(d.Value, logic.Bool)
	case syntax.ReturnStatement:
		switch p := r.procedure; {
		case p == nil:
			fail(d.Span, "`return` stands in a procedure; put the rest of this transition under `else`")
		case p.Result == nil && (d.Value != nil || d.New.Text != ""):
			fail(d.Span, "`%s` has no result; give it a sort, as in %[1]s(…): Int", p.Name)
		case p.Result != nil && d.Value == nil && d.New.Text == "":
			fail(d.Span, "`%s` has a result; write it after `return`, on the same line", p.Name)
		case p.Result != nil:
			before, s.Value = r.computed(d, heldBy(p.Result), false)
			s.Target.Var = p.Result
			before = append(before, s)
		}
		s = &spec.Statement{Kind: spec.Return, Span: d.Span}
	}
	return append(before, s)
}
