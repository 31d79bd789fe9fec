package java

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/java/parse"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// A surroundings gives the invariants, apart from those of `this`, that hold where the methods of a file begin and end.
// OpenJML has those of other objects hold there. KeY has specifications name them, so they are left out if one does.
type surroundings struct {
	*translator
	classes  []*typ
	implicit bool
}

func (t *translator) surroundings() surroundings {
	s, world := surroundings{translator: t, implicit: true}, t.worldOf(t.class.file)
	for _, class := range t.classes {
		if world[class.file] {
			s.classes = append(s.classes, class)
			s.implicit = s.implicit && !class.file.Words[`\inv`] && !class.file.Words[`\invariant_for`]
		}
	}
	return s
}

// statics returns the static invariants of some classes, and those of the objects in their static fields.
func (s surroundings) statics(classes ...*typ) (all []spec.Condition) {
	for _, class := range classes {
		all = append(all, s.in(class, nil).invariants()...)
		for _, f := range class.fields {
			if f.links() && f.Modifiers.Has(parse.Static) {
				all = append(all, s.of(valueOf(s.read(f.variable), f.typ))...)
			}
		}
	}
	return all
}

// links reports whether a field is Java's, and holds a reference.
func (f *field) links() bool {
	return f.variable != nil && f.typ.reference() && !f.Modifiers.Has(parse.Model|parse.Ghost)
}

// links returns the fields by which an object of a type, or of a subclass, may refer to others.
func (s surroundings) links(of *typ) (fields []*field) {
	for _, class := range s.classes {
		if slices.ContainsFunc(of.objects, func(c *typ) bool { return c.within(class) }) && of != s.object {
			fields = append(fields, slices.DeleteFunc(slices.Clone(class.fields), func(f *field) bool {
				return !f.links() || f.Modifiers.Has(parse.Static)
			})...)
		}
	}
	return fields
}

// leadsTo reports whether a value of a type may be an object of a class, or refer to one through fields.
func (s surroundings) leadsTo(from, class *typ) bool {
	reached := []*typ{from.innermost()}
	for i := 0; i < len(reached); i++ {
		if to := reached[i]; to != s.object && (to.within(class) || class.within(to)) {
			return true
		}
		for _, f := range s.links(reached[i]) {
			if !slices.Contains(reached, f.typ.innermost()) {
				reached = append(reached, f.typ.innermost())
			}
		}
	}
	return false
}

// linked reports whether objects of a class may form chains, which no list of paths covers.
func (s surroundings) linked(class *typ) bool {
	return slices.ContainsFunc(s.links(class), func(f *field) bool { return s.leadsTo(f.typ, class) })
}

// finds reports whether a method, or one that it seems to call, may be given an object of a class or come to one.
func (s surroundings) finds(m *method, class *typ) bool {
	leads := func(from *typ) bool { return from.innermost() == s.object || s.leadsTo(from, class) }
	var all []*method
	for _, other := range s.classes {
		if all = append(all, other.methods...); slices.ContainsFunc(other.fields, func(f *field) bool { return f.Modifiers.Has(parse.Static) && leads(f.typ) }) {
			return true
		}
	}
	for pending := []*method{m}; len(pending) > 0; pending = pending[1:] {
		caller, called := pending[0], map[string]bool{}
		if slices.ContainsFunc(caller.params, leads) || !caller.static() && !caller.constructor() && leads(caller.class) {
			return true
		}
		code := &parse.Statement{Body: []*parse.Statement{caller.Body}}
		if caller.constructor() {
			code.Parts, called[caller.class.parent.decl.Name.Text] = caller.class.decl.Setup, true
		}
		if code.Any(func(e *parse.Expr) bool {
			name, _ := e.Callee()
			called[name] = true
			return (e.Kind == parse.Cast || e.Kind == parse.InstanceOf) && s.leadsTo(s.resolve(caller.class, e.Type, nil), class)
		}) {
			return true
		}
		all = slices.DeleteFunc(all, func(callee *method) bool {
			named := called[callee.Name.Text] || called["this"] && callee.constructor() && callee.class == caller.class
			if named {
				pending = append(pending, callee)
			}
			return named
		})
	}
	return false
}

// A chain is a linked class, with the conditions that all its objects meet their invariants, and that the new ones do if something refers to them.
type chain struct {
	class           *typ
	whole, referred []spec.Condition
}

// whole returns the invariants of an object of a chain, and of the objects that it holds.
func (s surroundings) whole(class *typ, o *logic.Expr) []spec.Condition {
	return append(s.in(class, o).invariants(), s.beneath(value{term: o, typ: class})...)
}

// referred says that each new object of a class meets its invariants if a static field, an array or another object refers to it.
func (s surroundings) referred(class *typ) (all []spec.Condition) {
	allocated := s.read(s.heap.Allocated)
	held := func(v value, holder *logic.Expr) []spec.Condition {
		if !slices.ContainsFunc(class.objects, func(c *typ) bool { return c.within(v.typ) }) {
			return nil
		}
		fresh := logic.And(less(s.before().read(s.heap.Allocated), v.term), s.typed(v.term, class, allocated))
		return provided(logic.And(fresh, logic.Not(logic.Equal(v.term, holder))), s.whole(class, v.term)...)
	}
	each := func(owner *typ, conditions func(o *logic.Expr) []spec.Condition) {
		all = append(all, s.forEach(func(o *logic.Expr) []spec.Condition {
			return provided(logic.And(notNull(o), s.typed(o, owner, allocated)), conditions(o)...)
		})...)
	}
	for _, array := range s.types {
		if array.element != nil && array.element.reference() {
			each(array, func(o *logic.Expr) []spec.Condition {
				return s.elements(value{term: o, typ: array}, func(element value) []spec.Condition { return held(element, o) })
			})
		}
	}
	for _, owner := range s.classes {
		for _, f := range owner.fields {
			if f.links() && f.Modifiers.Has(parse.Static) {
				all = append(all, held(valueOf(s.read(f.variable), f.typ), zero)...)
			} else if f.links() {
				each(owner, func(o *logic.Expr) []spec.Condition { return held(valueOf(s.read(f.variable, o), f.typ), o) })
			}
		}
	}
	return all
}

// elements returns some conditions for each element of an array.
func (s surroundings) elements(array value, conditions func(value) []spec.Condition) []spec.Condition {
	return s.forEach(func(i *logic.Expr) []spec.Condition {
		return provided(between(zero, i, s.lengthOf(array.term)), conditions(value{term: s.read(array.typ.Elements, array.term, i), typ: array.typ.element})...)
	})
}

// everywhere has all objects of the linked classes meet their invariants, where a procedure begins and where it ends.
// One that cannot come to the objects of a class may be called while some are half made, and need not mend those.
// For the objects that it makes before an exception, see [procedure.abandons].
func (s surroundings) everywhere(p *procedure, ends *logic.Expr) {
	for _, class := range s.classes {
		if !s.implicit || class.refusal != nil || !s.linked(class) {
			continue
		}
		finds, before := p.source != nil && s.finds(p.source, class), surroundings{s.before(), s.classes, s.implicit}
		among := func(allocated *logic.Expr) []spec.Condition {
			return s.forEach(func(o *logic.Expr) []spec.Condition {
				meant := logic.And(notNull(o), s.typed(o, class, allocated))
				if !finds {
					meant = logic.And(meant, logic.Or(less(before.read(s.heap.Allocated), o), conjunction(before.whole(class, o))))
				}
				return provided(meant, s.whole(class, o)...)
			})
		}
		all := among(s.read(s.heap.Allocated))
		if finds {
			p.require(all...)
		}
		p.ensure(ends, all...)
		p.ensure(logic.Not(ends), among(before.read(s.heap.Allocated))...)
		p.chains = append(p.chains, chain{class, all, s.referred(class)})
	}
}

// abandons reports whether an exception from a constructor may leave an object of a chain half made, where nothing can mend it.
func (p *procedure) abandons(c chain) bool {
	return c.whole != nil && slices.ContainsFunc(p.reached(true), func(other *procedure) bool {
		return other.throws && other.source != nil && other.source.constructor() && other.source.class.within(c.class)
	})
}

func (surroundings) forEach(conditions func(x *logic.Expr) []spec.Condition) []spec.Condition {
	x := unknown("o", logic.Int)
	all := conditions(logic.Ref(x))
	for i := range all {
		all[i].Formula = logic.Forall([]*logic.Symbol{x}, all[i].Formula)
	}
	return all
}

// of returns the invariants of a value, and of all that it refers to, as far as [surroundings.everywhere] leaves them open.
func (s surroundings) of(v value) (all []spec.Condition) {
	switch {
	case !s.implicit || !v.typ.reference() || v.typ == s.object || v.typ.file == s.library:
	case v.typ.element != nil:
		all = s.elements(v, s.of)
	default:
		all = append(s.clausesFor(v, v.typ.objects, parse.Invariant), s.beneath(v)...)
	}
	if all == nil {
		return nil
	}
	return provided(notNull(v.term), all...)
}

// beneath is [surroundings.of] for the fields of an object.
func (s surroundings) beneath(object value) (all []spec.Condition) {
	for _, f := range s.links(object.typ) {
		s.spend(f.Name.Span)
		if to := f.typ.innermost(); s.implicit && to.decl != nil && !s.linked(to) && s.constantOf(f) == nil {
			all = append(all, provided(s.isA(object, f.class), s.of(valueOf(s.read(f.variable, object.term), f.typ))...)...)
		}
	}
	return all
}
