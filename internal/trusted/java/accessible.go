package java

import (
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/java/parse"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// independent completes the procedure that checks an `accessible`: all outside the footprint changes, and the value is as it was.
func (t *translator) independent(p *procedure, footprint locations, c *parse.Clause, read func(t *translator) value) {
	now, before := read(t), read(t.before())
	same := t.equal(now, before, c.Span)
	anything := &spec.Procedure{Name: "others", Span: c.Span, Heap: t.heap, Abstract: true, Granted: true}
	anything.Frame = t.frame(func(v *spec.Var) *logic.Expr {
		return logic.And(logic.Truth(same.Mentions(v.Value)), logic.Not(footprint.covers(v, keysOf(v))))
	})
	anything.Assignable = append(anything.Assignable, spec.Location{Var: t.heap.Allocated})
	p.Body = []*spec.Statement{{Kind: spec.Call, Span: c.Span, Callee: anything}}
	p.Ensures = []spec.Condition{{Formula: same, Span: c.Span}}
}

// readsOnly returns the procedures that check the `accessible` clauses of a method, one for each case that has some.
func (p *program) readsOnly(m *method) (all []*procedure) {
	var cases []*parse.Case
	for _, source := range m.lineage() {
		cases = append(cases, source.Cases...)
	}
	for i, c := range cases {
		clauses := ofKind(c.Clauses, parse.Accessible)
		if len(clauses) == 0 {
			continue
		}
		made, contract := p.newProcedure(m.fullName()+".accessible", clauses[0].Span, m.class), p.procedure(m, variant{})
		if all, made.refusal = append(all, made), contract.contractRefusal; made.refusal != nil {
			continue
		}
		made.refusal = attempt(func() {
			t := (&translator{program: p}).in(m.class, nil)
			if m.constructor() || m.result == voidType || m.Modifiers.Has(parse.TwoState) {
				bailout.With(unsupported(made.Span, "`accessible` on a method that is no function of one state"))
			}
			var args []value
			for j, of := range append([]*typ{m.class}, m.params...)[1+len(m.params)-len(contract.Params):] {
				args = append(args, valueOf(contract.Params[j].At(), of))
			}
			var footprint locations
			b := t.casesOf(m, args)[i]
			for _, clause := range clauses {
				footprint = append(footprint, b.frameOf(clause)...)
			}
			made.Params, made.Requires = contract.Params, slices.Clone(contract.Requires)
			made.require(spec.Condition{Formula: b.applies(), Span: c.Span})
			t.independent(made, footprint, clauses[0], func(t *translator) value { return t.apply(m, args, made.Span) })
		})
	}
	p.procedures = append(p.procedures, all...)
	return all
}

// A dependency is a class's `accessible` for its invariant or a model field.
type dependency struct {
	*procedure
	class  *typ
	clause *parse.Clause
}

// dependency returns the procedure that checks such a clause. That of a recursive value assumes it of the objects of a smaller measure.
func (p *program) dependency(class *typ, c *parse.Clause) dependency {
	d := dependency{p.newProcedure(class.Name+".accessible", c.Span, class), class, c}
	if c.Subject != nil {
		d.Name = class.Name + "." + strings.TrimPrefix(c.Subject.Text, `\`) + ".accessible"
	}
	if d.refusal = class.refusal; d.refusal == nil {
		d.refusal = attempt(func() {
			t := &translator{program: p}
			this := t.param(d.procedure, "this", class)
			t = t.in(class, this.term)
			d.require(spec.Condition{Formula: logic.And(notNull(this.term), t.invariantFor(this, c.Span)), Span: c.Span})
			t.independent(d.procedure, t.frameOf(c), c, func(t *translator) value { return t.expr(c.Subject) })
			if measure := class.measureOf(c.Subject.Text); c.Measure != nil {
				smaller := d.fact(t, p.heap.Vars, func(object value) *logic.Expr {
					return logic.Falling(measure(t.before(), []value{this}), measure(t.before(), []value{object}))
				})
				d.Body = append(d.Body, lemma(smaller, c.Span))
			}
		})
	}
	p.procedures = append(p.procedures, d.procedure)
	return d
}

// fact says, of some objects, that the value is as it was where the invariant held and no written variable has changed in the footprint.
func (d dependency) fact(t *translator, written []*spec.Var, some func(object value) *logic.Expr) *logic.Expr {
	return forall("x", func(x *logic.Expr) *logic.Expr {
		object, now := value{term: x, typ: d.class}, t.in(d.class, x)
		before, at := now.before(), d.clause.Span
		held := logic.And(notNull(x), t.typed(x, d.class, before.read(t.heap.Allocated)), some(object), before.invariantFor(object, at))
		same := t.equal(now.expr(d.clause.Subject), before.expr(d.clause.Subject), at)
		return logic.Implies(logic.And(held, now.unchanged(before.frameOf(d.clause), written)), same)
	})
}

// useDependencies tells each procedure what the `accessible` clauses say of recursive values, which
// cannot be expanded to see what they read. It does so wherever the heap may have changed and something is checked.
func (p *program) useDependencies(dependencies []dependency) {
	t := (&translator{program: p}).specification()
	for _, d := range dependencies {
		if d.refusal != nil || !d.Ensures[0].Formula.MentionsFunc(recursive) {
			continue
		}
		for _, user := range p.procedures {
			written := slices.DeleteFunc(spec.Written(user.Body), func(v *spec.Var) bool { return v.Heap == nil || !d.Ensures[0].Formula.Mentions(v.Value) })
			if len(written) == 0 || user.Method.Kind == spec.Model {
				continue
			}
			known := lemma(d.fact(t, written, func(value) *logic.Expr { return logic.True }), d.Span)
			user.Body, user.callees = append(reminded(user.Body, known), known), append(user.callees, d.procedure)
			if !user.Inline {
				user.Ensures = append(user.Ensures, spec.Condition{Formula: known.Value, Span: d.Span})
			}
		}
	}
}

func reminded(body []*spec.Statement, known *spec.Statement) (with []*spec.Statement) {
	for _, s := range body {
		if s.Kind == spec.Call && len(s.Callee.Requires) > 0 || s.Kind == spec.Return || s.Kind == spec.While || s.Kind == spec.Assert && s.Check == spec.Asserted {
			with = append(with, known)
		}
		if s.Body, s.Else = reminded(s.Body, known), reminded(s.Else, known); s.Kind == spec.While {
			s.Body = slices.Concat([]*spec.Statement{known}, s.Body, []*spec.Statement{known})
		}
		with = append(with, s)
	}
	return with
}
