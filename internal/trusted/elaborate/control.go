package elaborate

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// The targets are the statements that a jump from one place would leave, or nil.
type targets struct {
	loop, round *spec.Statement // for `break` and `continue`
	try         *spec.Statement // for an exception
}

func leave(at syntax.Span, target *spec.Statement) *spec.Statement {
	return &spec.Statement{Kind: spec.Leave, Span: at, Leaves: target}
}

func assignment(at syntax.Span, v *spec.Var, value *logic.Expr) *spec.Statement {
	return &spec.Statement{Span: at, Target: spec.Location{Var: v}, Value: value}
}

func branch(at syntax.Span, condition *logic.Expr, body ...*spec.Statement) *spec.Statement {
	return &spec.Statement{Kind: spec.If, Span: at, Value: condition, Body: body}
}

func leaves(body []*spec.Statement, target *spec.Statement) bool {
	for s := range spec.Statements(body) {
		if s.Leaves == target {
			return true
		}
	}
	return false
}

// jumps reports whether no run of the statements comes to their end.
func jumps(body []*spec.Statement) bool {
	return slices.ContainsFunc(body, func(s *spec.Statement) bool {
		return s.Kind == spec.Return || s.Kind == spec.Leave || s.Kind == spec.If && jumps(s.Body) && jumps(s.Else) ||
			s.Kind == spec.Block && jumps(s.Body) && !leaves(s.Body, s)
	})
}

// measure reads the terms of a `decreases`, or returns nil if there are none.
func (r memberReader) measure(terms []*syntax.Expr) *spec.Measure {
	if terms == nil {
		return nil
	}
	m := &spec.Measure{Span: terms[0].Span}
	for _, term := range terms {
		m.Terms, m.Span.End = append(m.Terms, r.code(term, logic.Int)), term.Span.End
	}
	return m
}

// whileLoop reads a loop with its condition.
func (r *codeReader) whileLoop(d *syntax.Statement, condition *logic.Expr) *spec.Statement {
	s := &spec.Statement{Kind: spec.While, Span: d.Span, Value: condition, Decreases: r.measure(d.Decreases), Frame: r.frame(d.Assignable, d.Framed)}
	for _, a := range d.Invariants {
		s.Invariants = append(s.Invariants, r.condition(a.Body, true))
	}
	if slices.ContainsFunc(s.Assignable, func(l spec.Location) bool { return l.Var.Heap == nil }) {
		fail(d.Span, "the `assignable` of a loop lists fields of objects, and arrays such as Int[]; say the rest in an `invariant`")
	}
	outer, round := r.targets, &spec.Statement{Kind: spec.Block, Span: d.Span}
	r.loop, r.round = s, round
	s.Body, r.targets = r.statements(d.Body), outer
	if leaves(s.Body, round) {
		round.Body, s.Body = s.Body, []*spec.Statement{round}
	}
	if checks := r.reading(d.Value.Span, condition); checks != nil { // so they come before each test of the condition
		s.Value, s.Body = logic.True, slices.Concat(checks, []*spec.Statement{branch(d.Span, logic.Not(condition), leave(d.Span, s))}, s.Body)
	}
	return s
}

// forLoop reads a loop over a range. It has its own measure, and the invariant that its variable is in the range or just past it.
func (r *codeReader) forLoop(d *syntax.Statement) (body []*spec.Statement) {
	name, low, high := d.Local.Name, r.real(d.Value.Args[0], logic.Int), r.real(d.Value.Args[1], logic.Int)
	i, first, last := spec.NewLocal(name.Text, logic.Int), spec.NewLocal(name.Text+"'first", logic.Int), spec.NewLocal(name.Text+"'last", logic.Int)
	body = append(r.reading(d.Value.Span, low, high), assignment(d.Span, first, low), assignment(d.Span, last, high), assignment(d.Span, i, first.At()))
	r.scoped(func() {
		r.counters = append(r.counters, r.declareLocal(name, i))
		s := r.whileLoop(d, logic.New(logic.OpAtMost, i.At(), last.At()))
		inRange := logic.And(logic.New(logic.OpLess, first.At(), i.At()), logic.New(logic.OpAtMost, plus(i.At(), -1), last.At()))
		s.Invariants = slices.Insert(s.Invariants, 0, spec.Condition{Formula: logic.Or(logic.Equal(i.At(), first.At()), inRange), Span: d.Span})
		s.Decreases = &spec.Measure{Terms: []*logic.Expr{logic.New(logic.OpSub, last.At(), i.At())}, Span: d.Span}
		s.Body, body = append(s.Body, assignment(d.Span, i, plus(i.At(), 1))), append(body, s)
	})
	return body
}

// raise passes on the exception in flight: to the `try` around this place, or else to the caller, if the contract allows it.
func (r *codeReader) raise(at syntax.Span, h *spec.Heap) []*spec.Statement {
	if r.try != nil {
		return []*spec.Statement{leave(at, r.try)}
	}
	return []*spec.Statement{{Kind: spec.Assert, Check: spec.NoException, Span: at, Value: r.signalled(h)}, {Kind: spec.Return, Span: at}}
}

// signalled says that the exception in flight is of a class that the procedure's contract names.
func (r *codeReader) signalled(h *spec.Heap) *logic.Expr {
	some := logic.Never
	for _, a := range r.procedure.Decl.Signals {
		some = logic.Or(some, r.namedClass(a.Name).isClassOf(h.Thrown.At()))
	}
	return some
}

// signals adds to the procedure's post-conditions, which then are those of a normal end, what holds if it throws.
func (r *codeReader) signals(p *spec.Procedure) {
	h := r.namedClass(p.Decl.Signals[0].Name).heap
	r.usesHeap(h, p.Decl.Signals[0].Name.Span)
	normal := isNull(h.Thrown.At())
	for i, c := range p.Ensures {
		p.Ensures[i].Formula = logic.Implies(normal, c.Formula)
	}
	p.Ensures = append(p.Ensures, spec.Condition{Formula: logic.Or(normal, r.signalled(h)), Span: p.Decl.Signals[0].Name.Span})
	for _, a := range p.Decl.Signals {
		r.scoped(func() {
			c := r.namedClass(a.Name)
			thrown := r.declareLocal(syntax.Ident{Text: "thrown", Span: a.Name.Span}, r.declaredAs(spec.NewLocal("thrown", logic.Int), c.sort))
			then := r.condition(a.Body, true)
			then.Formula = logic.Put(then.Formula, []*logic.Symbol{thrown.Value}, []*logic.Expr{h.Thrown.At()})
			then.Formula = logic.Or(normal, logic.Implies(c.isClassOf(h.Thrown.At()), then.Formula))
			p.Ensures = append(p.Ensures, then)
		})
	}
}

func (r *codeReader) throw(d *syntax.Statement) []*spec.Statement {
	before, value := r.computed(d, nil, false)
	c := r.classOf(value.Sort())
	if c == nil {
		fail(d.Span, "only an object can be thrown, as in `throw new Overdrawn`")
	}
	r.usesHeap(c.heap, d.Span)
	present := &spec.Statement{Kind: spec.Assert, Check: spec.NonNull, Span: d.Span, Value: logic.Not(isNull(untyped(value)))}
	return slices.Concat(before, []*spec.Statement{present, assignment(d.Span, c.heap.Thrown, untyped(value))}, r.raise(d.Span, c.heap))
}

// tryCatch reads the body as a block that an exception leaves for the handlers, inside one that a normal end leaves.
func (r *codeReader) tryCatch(d *syntax.Statement) *spec.Statement {
	whole, guarded, outer := &spec.Statement{Kind: spec.Block, Span: d.Span}, &spec.Statement{Kind: spec.Block, Span: d.Span}, r.try
	finished := func(body []*spec.Statement) []*spec.Statement {
		if jumps(body) {
			return body
		}
		return append(body, leave(d.Span, whole))
	}
	r.try = guarded
	guarded.Body, r.try = finished(r.statements(d.Body)), outer
	whole.Body = []*spec.Statement{guarded}
	var h *spec.Heap
	for _, catch := range d.Catches {
		r.scoped(func() {
			c := r.namedClass(catch.Local.Type.Sort)
			h = c.heap
			r.usesHeap(h, catch.Span)
			caught := r.declareLocal(catch.Local.Name, r.declaredAs(spec.NewLocal(catch.Local.Name.Text, logic.Int), c.sort))
			taking := []*spec.Statement{assignment(catch.Span, caught, h.Thrown.At()), assignment(catch.Span, h.Thrown, logic.Integer(0))}
			whole.Body = append(whole.Body, branch(catch.Span, c.isClassOf(h.Thrown.At()), append(taking, finished(r.statements(catch.Body))...)...))
		})
	}
	whole.Body = append(whole.Body, r.raise(d.Span, h)...)
	return whole
}
