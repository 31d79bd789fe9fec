package elaborate

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// A codeReader elaborates procedures, and the statements of their bodies and of transitions.
type codeReader struct {
	memberReader
	loop     *spec.Statement          // the innermost around this place
	finished map[*spec.Procedure]bool // of the machines; false while one is underway
}

func newCodeReader(r *reader) *codeReader {
	return &codeReader{memberReader: memberReader{r}, finished: map[*spec.Procedure]bool{}}
}

// location reads what a statement writes, or an `assignable` lists. Only the latter may be a whole array, map or set.
func (r *codeReader) location(e *syntax.Expr, listed bool) (l spec.Location) {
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
			fail(d.Local.Name.Span, "a local holds one value; pass an array, a map or a set as a parameter")
		} else if d.Local.Type.Sort.Text != "" {
			sort = r.sort(d.Local.Type.Sort)
		}
		before, s.Value = r.computed(d.Value, sort)
		if sort == nil {
			sort = s.Value.Sort()
		}
		s.Target.Var = r.declareLocal(d.Local.Name, newVar(d.Local.Name.Text, spec.Scalar, nil, nil, sort))
	case syntax.AssignStatement:
		s.Target = r.location(d.Target, false)
		if s.Target.Var.Shape == spec.Timer {
			fail(d.Span, "a timer only runs; write `reset %s`", d.Target)
		}
		before, s.Value = r.computed(d.Value, s.Target.Var.Value.Sort)
	case syntax.ResetStatement:
		s.Target, s.Value = r.location(d.Target, false), logic.Integer(0)
		if s.Target.Var.Shape != spec.Timer {
			fail(d.Target.Span, "`%s` is not a timer", d.Target)
		}
	case syntax.CallStatement:
		if object, args := selection(d.Value); object != nil && len(args) == 1 && (d.Value.Text == "add" || d.Value.Text == "remove") {
			s.Target = r.location(&syntax.Expr{Op: syntax.Index, Args: []*syntax.Expr{object, args[0]}, Span: d.Span}, true)
			s.Value = logic.True
			if s.Target.Var.Shape != spec.Set {
				fail(object.Span, "`%s` is not a set", object)
			} else if d.Value.Text == "remove" {
				s.Value = logic.False
			}
		} else if s = r.procedureCall(d.Value); s == nil && d.Value.Op == syntax.Name && d.Value.Qualifier == "" {
			panic(r.unknownProcedure(d.Value.Text, d.Span))
		} else if s == nil {
			fail(d.Span, "this is no statement; write x := …, or call a procedure of this machine or of the file")
		}
	case syntax.IfStatement:
		before, s.Value = r.computed(d.Value, logic.Bool)
		s.Kind, s.Body, s.Else = spec.If, r.statements(d.Body), r.statements(d.Else)
	case syntax.WhileStatement:
		s.Kind, s.Value = spec.While, r.code(d.Value, logic.Bool)
		for _, a := range d.Invariants {
			s.Invariants = append(s.Invariants, r.condition(a.Body, true))
		}
		if d.Decreases != nil {
			s.Decreases = &spec.Measure{Terms: []*logic.Expr{r.code(d.Decreases, logic.Int)}, Span: d.Decreases.Span}
		}
		outer := r.loop
		r.loop = s
		s.Body, r.loop = r.statements(d.Body), outer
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
		case p.Result == nil && d.Value != nil:
			fail(d.Span, "`%s` has no result; give it a sort, as in %[1]s(…): Int", p.Name)
		case p.Result != nil && d.Value == nil:
			fail(d.Span, "`%s` has a result; write it after `return`, on the same line", p.Name)
		case p.Result != nil:
			before, s.Value = r.computed(d.Value, p.Result.Value.Sort)
			s.Target.Var = p.Result
			before = append(before, s)
		}
		s = &spec.Statement{Kind: spec.Return, Span: d.Span}
	}
	return append(before, s)
}

// computed reads an expression, or a call and the local that then holds its result.
func (r *codeReader) computed(e *syntax.Expr, sort *logic.Sort) ([]*spec.Statement, *logic.Expr) {
	call := r.procedureCall(e)
	switch {
	case call == nil:
		return nil, r.code(e, sort)
	case call.Callee.Result == nil:
		fail(e.Span, "`%s` has no result", e.Text)
	case sort != nil && !sort.Accepts(call.Callee.Result.Value.Sort):
		fail(e.Span, "expected %s, but this is %s", describe(sort), describe(call.Callee.Result.Value.Sort))
	}
	call.Target.Var = newVar(e.Text, spec.Scalar, nil, nil, call.Callee.Result.Value.Sort)
	return []*spec.Statement{call}, logic.Ref(call.Target.Var.Value)
}

// procedureCall returns nil if e is not one.
func (r *codeReader) procedureCall(e *syntax.Expr) *spec.Statement {
	if v, _ := r.place(e); v != nil || e.Op != syntax.Name || e.Qualifier != "" || r.local(e.Text) != nil {
		return nil
	}
	callee := r.procedure
	if callee == nil || callee.Name != e.Text {
		callee = r.findProcedure(e.Text, e.Span)
	} else if callee.Decreases == nil {
		fail(e.Span, "`%s` calls itself; give it a contract with `decreases n`, where n is at least 0 and falls in each such call", e.Text)
	}
	if callee == nil {
		return nil
	}
	if callee.Entry != nil || len(callee.Virtual) > 0 {
		fail(e.Span, "a service with `from` or `virtual` is not called by a statement; use its events in transitions")
	}
	var names []string
	for _, param := range callee.Params {
		names = append(names, param.Name)
	}
	wantArgs(e, len(names), usage(e.Text, names))
	s := &spec.Statement{Kind: spec.Call, Span: e.Span, Callee: callee}
	for i, param := range callee.Params {
		if !param.Keyed() {
			s.Args = append(s.Args, spec.Argument{Value: r.code(e.Args[i], param.Value.Sort)})
			continue
		}
		r.keyed(e.Args[i])
		v := r.location(e.Args[i], true).Var
		switch {
		case typeOf(v) != typeOf(param):
			fail(e.Args[i].Span, "expected %s, but this is %s", typeOf(param), typeOf(v))
		case callee == r.procedure && v != param:
			fail(e.Args[i].Span, "a procedure that calls itself passes on each array, map and set as it is; write `%s` here", param.Name)
		case slices.Contains(s.Args, spec.Argument{Var: v}), v.Owner != nil && callee.Owner != nil:
			fail(e.Args[i].Span, "`%s` would know `%s` by two names; pass it once, and only to a procedure outside its machine", e.Text, v.Name)
		}
		s.Args = append(s.Args, spec.Argument{Var: v})
	}
	return s
}

// typeOf writes the type of a variable as it is declared.
func typeOf(v *spec.Var) string {
	switch params := v.Value.Params; v.Shape {
	case spec.Array:
		return "array of " + v.Value.Sort.Name
	case spec.Set:
		return "set of " + params[len(params)-1].Sort.Name
	case spec.Map:
		return "map " + params[len(params)-1].Sort.Name + " to " + v.Value.Sort.Name
	}
	return v.Value.Sort.Name
}
