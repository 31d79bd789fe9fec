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

func (s surroundings) statics() (all []spec.Condition) {
	for _, class := range s.classes {
		all = append(all, s.in(class, nil).invariants()...)
	}
	return all
}

// links returns the fields by which an object of a type, or of a subclass, may refer to others.
func (s surroundings) links(of *typ) (fields []*field) {
	for _, class := range s.classes {
		if slices.ContainsFunc(of.objects, func(c *typ) bool { return c.within(class) }) && of != s.object {
			fields = append(fields, slices.DeleteFunc(slices.Clone(class.fields), func(f *field) bool {
				return f.variable == nil || !f.typ.reference() || f.Modifiers.Has(parse.Static|parse.Model|parse.Ghost)
			})...)
		}
	}
	return fields
}

// linked reports whether objects of a class may form chains, which no list of paths covers.
func (s surroundings) linked(class *typ) bool {
	reached := []*typ{class}
	for i := 0; i < len(reached); i++ {
		for _, f := range s.links(reached[i]) {
			if to := f.typ.innermost(); to != s.object && (to.within(class) || class.within(to)) {
				return true
			} else if !slices.Contains(reached, to) {
				reached = append(reached, to)
			}
		}
	}
	return false
}

// everywhere says that all objects of the linked classes meet their invariants.
func (s surroundings) everywhere() (all []spec.Condition) {
	for _, class := range s.classes {
		if s.implicit && class.refusal == nil && s.linked(class) {
			all = append(all, s.forEach(func(o *logic.Expr) []spec.Condition {
				return provided(logic.And(notNull(o), s.typed(o, class, s.read(s.heap.Allocated))), s.in(class, o).invariants()...)
			})...)
		}
	}
	return all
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
		all = s.forEach(func(i *logic.Expr) []spec.Condition {
			return provided(between(zero, i, s.lengthOf(v.term)), s.of(value{term: s.read(v.typ.Elements, v.term, i), typ: v.typ.element})...)
		})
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
