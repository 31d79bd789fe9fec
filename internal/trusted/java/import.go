package java

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// A Method is one of a Java file that a .cl file imports.
type Method struct {
	Name string
	Span syntax.Span

	program   *program
	procedure *procedure
}

// Import returns the methods of a source, by the names of their claims.
func (l Loader) Import(source *syntax.Source) (methods []*Method, err error) {
	p, err := l.lower(source)
	if err != nil {
		return nil, err
	}
	for _, made := range p.subjects {
		methods = append(methods, &Method{made.Name, made.Span, p, made})
	}
	return methods, nil
}

// State makes a claim say that the method is correct, and that so are all that it relies on.
func (m *Method) State(claim *spec.Claim) { m.program.state(claim, m.procedure, false) }

// On returns the method as a procedure of a machine, which may be nil, whose variables are the
// fields of `this` that have their names. A machine has no heap, so the method can use nothing else of that.
func (m *Method) On(machine *spec.Machine) (p *spec.Procedure, err error) {
	if m.procedure.refusal != nil {
		return nil, m.procedure.refusal
	}
	c := &transfer{program: m.program, machine: machine, copies: map[*spec.Procedure]*spec.Procedure{}, statements: map[*spec.Statement]*spec.Statement{}}
	for _, class := range m.program.classes {
		if &class.Type == m.procedure.Method.Class {
			c.class = class
		}
	}
	err = attempt(func() { p = c.procedure(m.procedure.Procedure) })
	return p, err
}

// A transfer copies procedures from the heap to a machine. The one object is number 1.
type transfer struct {
	*program
	machine    *spec.Machine
	class      *typ
	copies     map[*spec.Procedure]*spec.Procedure
	statements map[*spec.Statement]*spec.Statement
	this       []*logic.Expr
}

func (c *transfer) procedure(p *spec.Procedure) *spec.Procedure {
	if c.copies[p] != nil {
		refuseIf(c.copies[p].Body == nil && p.Body != nil, p.Span, "`%s` is recursive, so a machine cannot run it", p.Name)
		return c.copies[p]
	}
	refuseIf(p.Abstract || p.Method.Kind == spec.Constructor, p.Span, "a machine can run only a method with a body that clprove supports")
	copied := &spec.Procedure{Name: p.Name, Span: p.Span, Owner: c.machine, Params: p.Params, Result: p.Result, Inline: true}
	if c.copies[p] = copied; p.Method.Kind == spec.OfInstance {
		c.this, copied.Params = append(c.this, p.Params[0].At()), p.Params[1:]
	}
	for _, v := range append(slices.Clip(copied.Params), p.Result) {
		if v == nil {
			continue
		}
		refuseIf(v.Type.Kind == spec.Reference, p.Span, "a machine has no objects, so it cannot pass `%s` one or get one back", p.Name)
		if v.Typed != nil && v != p.Result {
			copied.Requires = append(copied.Requires, spec.Condition{Formula: v.Typed, Span: p.Span})
		}
	}
	copied.Requires, copied.Ensures = append(copied.Requires, c.conditions(p.Requires)...), c.conditions(p.Ensures)
	copied.Body = c.body(p.Body)
	for _, v := range spec.Written(copied.Body) {
		if v.Shared() {
			copied.Assignable = append(copied.Assignable, spec.Location{Var: v})
		}
	}
	return copied
}

func (c *transfer) conditions(conditions []spec.Condition) (copied []spec.Condition) {
	for _, condition := range conditions {
		copied = append(copied, provided(logic.True, spec.Condition{Formula: c.term(condition.Formula, condition.Span), Span: condition.Span})...)
	}
	return copied
}

func (c *transfer) body(body []*spec.Statement) (copied []*spec.Statement) {
	for _, s := range body {
		refuseIf(s.Kind == spec.New, s.Span, "a machine has no objects, so it cannot make or throw one")
		refuseIf(s.Kind == spec.Assume && !s.Lemma, s.Span, "a machine cannot run a method with an `assume` or an `axiom`")
		own := &spec.Statement{Kind: s.Kind, Lemma: s.Lemma, Span: s.Span, Check: s.Check, Target: spec.Location{Var: s.Target.Var}, Leaves: c.statements[s.Leaves]}
		if c.statements[s] = own; s.Value != nil {
			own.Value = c.term(s.Value, s.Span)
		}
		if v := s.Target.Var; v != nil && v.Heap != nil {
			own.Target.Var = c.variable(v, c.terms(s.Target.Keys, s.Span), s.Span)
		}
		if s.Kind == spec.Call {
			own.Callee = c.procedure(s.Callee)
			for _, arg := range s.Args[len(s.Args)-len(own.Callee.Params):] {
				own.Args = append(own.Args, spec.Argument{Value: c.term(arg.Value, s.Span)})
			}
			refuseIf(len(own.Args) < len(s.Args) && c.term(s.Args[0].Value, s.Span) != one, s.Span, "a machine can call methods only on `this`")
		}
		if s.Decreases != nil {
			own.Decreases = &spec.Measure{Terms: c.terms(s.Decreases.Terms, s.Span), Span: s.Decreases.Span}
		}
		own.Invariants, own.Body, own.Else = c.conditions(s.Invariants), c.body(s.Body), c.body(s.Else)
		copied = append(copied, own)
	}
	return copied
}

func (c *transfer) terms(terms []*logic.Expr, at syntax.Span) (copied []*logic.Expr) {
	for _, term := range terms {
		copied = append(copied, c.term(term, at))
	}
	return copied
}

func (c *transfer) term(term *logic.Expr, at syntax.Span) *logic.Expr {
	return logic.Replace(term, func(e *logic.Expr, args []*logic.Expr) *logic.Expr {
		switch s := e.Symbol(); {
		case slices.Contains(c.this, e):
			return one
		case s == c.heap.Thrown.Value:
			return zero
		case s == c.heap.Class && args[0] == one:
			return c.class.objects[0].number()
		case s == c.heap.Class || s == c.heap.Length:
			refuse(at, "a machine has no objects or arrays of Java, which this uses")
		case onHeap(s):
			v := c.variable(spec.VarOf(s), args, at)
			if e.Op() == logic.OpOld {
				old, _ := logic.Old(v.At())
				return old
			}
			return v.At()
		}
		return logic.Rebuild(e, args)
	})
}

// variable returns the machine's for a field of `this`, or for a static one if the machine has one instance.
func (c *transfer) variable(field *spec.Var, keys []*logic.Expr, at syntax.Span) *spec.Var {
	own := c.machine != nil && (len(keys) == 0 && c.machine.This == nil || len(keys) == 1 && keys[0] == one)
	refuseIf(!own || field.Field == nil || field.Type.Kind == spec.Reference, at, "a machine can give Java only the numbers and booleans in the fields of `this`")
	i := slices.IndexFunc(c.machine.Vars, func(v *spec.Var) bool {
		return v.Name == field.Field.Name && v.Shape == spec.Scalar && v.Value.Sort == field.Value.Sort
	})
	refuseIf(i < 0, at, "`%s` needs `var %s: %s` for this field", c.machine.Name, field.Field.Name, field.Value.Sort.Name)
	return c.machine.Vars[i]
}
