package elaborate

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// heldBy returns the sort of what may be assigned to a variable.
func heldBy(v *spec.Var) *logic.Sort {
	if isReference(v.Value.As) {
		return v.Value.As
	}
	return v.Value.Sort
}

// computed reads the value of a statement, and returns what must come before it: checks, or else
// a call or a `new`, whose result a local then holds. Only a ghost value may read ghosts.
func (r *codeReader) computed(d *syntax.Statement, sort *logic.Sort, ghost bool) (before []*spec.Statement, value *logic.Expr) {
	var result *spec.Var
	if d.New.Text != "" {
		before, result = r.allocation(d)
	} else if before, result = r.procedureCall(d.Value, true); before == nil {
		if value = r.code(d.Value, sort); !ghost {
			r.refuseGhosts(d.Value.Span, value)
		}
		return r.reading(d.Value.Span, value), value
	}
	value = result.At()
	if isReference(result.Value.As) {
		value = asReference(value, result.Value.As)
	}
	switch {
	case ghost && d.New.Text == "":
		fail(d.Span, "a ghost does not change what the program does, so it cannot call a procedure; call it first, into a `var`")
	case sort == nil:
		return before, value
	case !sort.Accepts(value.Sort()):
		at := d.New.Span
		if d.New.Text == "" {
			at = d.Value.Span
		}
		fail(at, "expected %s, but this is %s", describe(sort), describe(value.Sort()))
	}
	return before, untyped(value)
}

func (r *codeReader) isGhost(v *spec.Var) bool {
	return v != nil && (v.Field != nil && v.Field.Ghost || slices.Contains(r.ghosts, v))
}

func (r *codeReader) refuseGhosts(at syntax.Span, values ...*logic.Expr) {
	for _, s := range logic.Symbols(values...) {
		if r.isGhost(spec.VarOf(s)) {
			fail(at, "this reads a ghost, which only specifications and other ghosts may; drop `ghost` from its declaration")
		}
	}
}

// real reads an expression on which the program's behaviour depends.
func (r *codeReader) real(e *syntax.Expr, sort *logic.Sort) *logic.Expr {
	value := r.code(e, sort)
	r.refuseGhosts(e.Span, value)
	return value
}

// reading asserts that computing the values follows no null, and stays within the arrays on the heap.
func (r *codeReader) reading(at syntax.Span, values ...*logic.Expr) (checks []*spec.Statement) {
	if r.procedure == nil || r.procedure.Heap == nil {
		return nil
	}
	for _, kind := range []spec.CheckKind{spec.NonNull, spec.InBounds} {
		for _, value := range values {
			known := logic.True
			for _, surely := range []bool{false, true} {
				if condition := symbolic.Reachable(r.procedure.Heap, value, kind, surely); condition != known {
					checks, known = append(checks, &spec.Statement{Kind: spec.Assert, Check: kind, Span: at, Value: condition, Lemma: surely}), condition
				}
			}
		}
	}
	return checks
}

// reaching is reading for what a statement writes.
func (r *codeReader) reaching(at syntax.Span, l spec.Location) []*spec.Statement {
	if !r.isGhost(l.Var) {
		r.refuseGhosts(at, l.Keys...)
	}
	return r.reading(at, l.Var.At(l.Keys...))
}

// allocation reads `new C` or `new Int[n]`.
func (r *codeReader) allocation(d *syntax.Statement) (body []*spec.Statement, object *spec.Var) {
	c := r.namedClass(d.New)
	object = r.scalar("new", logic.Int, c.sort, d.New.Span)
	s := &spec.Statement{Kind: spec.New, Span: d.Span, Heap: c.heap, Target: spec.Location{Var: object}, Value: logic.Integer(int64(c.Number)), Fields: c.Fields}
	switch {
	case c.Elements != nil && d.Value == nil:
		fail(d.New.Span, "a new array needs its length, as in new Int[n], or new Int[][n] for one that holds arrays")
	case c.Elements != nil:
		length := spec.NewLocal("length", logic.Int)
		s.Length, s.Fields = length.At(), []*spec.Var{c.Elements}
		value := r.real(d.Value, logic.Int)
		sized := &spec.Statement{Kind: spec.Assert, Check: spec.InBounds, Span: d.Span, Value: symbolic.AtMost(logic.Integer(0), s.Length)}
		body = append(r.reading(d.Value.Span, value), assignment(d.Span, length, value), sized)
	}
	return append(body, s), object
}

// procedureCall returns nil if e is not one. If its result is wanted, a new local takes it.
func (r *codeReader) procedureCall(e *syntax.Expr, wanted bool) (body []*spec.Statement, result *spec.Var) {
	callee := r.javaCallee(e)
	if callee == nil && e.Op == syntax.Name && e.Qualifier == "" && r.local(e.Text) == nil {
		if v, _ := r.place(e); v != nil {
			return nil, nil
		}
		if callee = r.procedure; callee == nil || callee.Name != e.Text {
			callee = r.findProcedure(e.Text, e.Span)
		}
	}
	if callee == nil {
		return nil, nil
	}
	if !callee.Abstract && callee.Body == nil && callee.Decl != nil && len(callee.Decl.Body) > 0 { // it is still being read
		r.refuseUnmeasured(e, callee)
	}
	if callee.Heap != nil {
		r.usesHeap(callee.Heap, e.Span)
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
			s.Args = append(s.Args, spec.Argument{Value: r.real(e.Args[i], heldBy(param))})
			body = append(body, r.reading(e.Args[i].Span, s.Args[i].Value)...)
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
	switch body = append(body, s); {
	case wanted && callee.Result == nil:
		fail(e.Span, "`%s` has no result", e.Text)
	case wanted:
		s.Target.Var = r.scalar(e.Text, callee.Result.Value.Sort, heldBy(callee.Result), e.Span)
	}
	if callee.Decl != nil && callee.Decl.Signals != nil {
		body = append(body, branch(e.Span, logic.Not(isNull(callee.Heap.Thrown.At())), r.raise(e.Span, callee.Heap)...))
	}
	return body, s.Target.Var
}

// refuseUnmeasured refuses a recursive call that lacks what a proof by induction needs.
func (r *codeReader) refuseUnmeasured(e *syntax.Expr, callee *spec.Procedure) {
	switch {
	case callee == r.procedure && callee.Decreases == nil:
		fail(e.Span, "`%s` calls itself; give it a contract with `decreases n`, where n is at least 0 and falls in each such call", e.Text)
	case callee == r.procedure:
	case callee.Decreases == nil || r.procedure.Decreases == nil:
		fail(e.Span, "`%s` and `%s` call each other; give each a contract with `decreases n`, where n is at least 0 and falls in each such call", e.Text, r.procedure.Name)
	case !callee.Framed && (callee.Owner != nil || slices.ContainsFunc(callee.Params, (*spec.Var).Keyed)):
		fail(e.Span, "`%s` and `%s` call each other, so `%[1]s` must say what is `assignable`", e.Text, r.procedure.Name)
	}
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
