package java

import (
	"cmp"
	"slices"

	"github.com/clprove/clprove/internal/trusted/java/parse"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/values"
	"github.com/clprove/clprove/logic"
)

// locations is a \locset: a union of parts, which stay apart so that a claim about all
// its members needs few quantifiers. A member is an object with an index or the number of a field.
type locations []part

type part struct {
	object, key *logic.Expr // nil for any
	test        test        // or nil
	of          *typ        // of the object, if that is known
}

type test func(object, key *logic.Expr) *logic.Expr

// statics is the object that static fields belong to.
var statics = integer(-1)

func allOf(object value) locations { return locations{{object: object.term, of: object.typ}} }

func locationsOf(term *logic.Expr) locations {
	return locations{{test: func(object, key *logic.Expr) *logic.Expr { return values.Select(values.Select(term, object), key) }}}
}

func (l locations) term() *logic.Expr {
	return values.Lambda(locsetType.sort, func(object *logic.Expr) *logic.Expr {
		return values.Lambda(locsetType.sort.Element, func(key *logic.Expr) *logic.Expr { return l.contains(object, key) })
	})
}

func (p part) passes(object, key *logic.Expr) *logic.Expr {
	if p.test == nil {
		return logic.True
	}
	return p.test(object, key)
}

func (l locations) contains(object, key *logic.Expr) *logic.Expr {
	some := logic.Never
	for _, p := range l {
		some = logic.Or(some, logic.And(logic.Equal(object, cmp.Or(p.object, object)), logic.Equal(key, cmp.Or(p.key, key)), p.passes(object, key)))
	}
	return some
}

func (l locations) every(holds test) *logic.Expr {
	all := logic.True
	for _, p := range l {
		bound := []*logic.Symbol{unknown("o", logic.Int), unknown("f", logic.Int)}
		object, key := cmp.Or(p.object, logic.Ref(bound[0])), cmp.Or(p.key, logic.Ref(bound[1]))
		all = logic.And(all, logic.Forall(bound, logic.Implies(p.passes(object, key), holds(object, key))))
	}
	return all
}

func (l locations) where(holds test) (some locations) {
	for _, p := range l {
		narrowed := p
		narrowed.test = func(object, key *logic.Expr) *logic.Expr { return logic.And(p.passes(object, key), holds(object, key)) }
		some = append(some, narrowed)
	}
	return some
}

func (l locations) when(condition *logic.Expr) locations {
	return l.where(func(_, _ *logic.Expr) *logic.Expr { return condition })
}

func (l locations) lacks(object, key *logic.Expr) *logic.Expr {
	return logic.Not(l.contains(object, key))
}

// covers says that the entry of a variable of the heap at some keys is among the locations.
func (l locations) covers(v *spec.Var, keys []*logic.Expr) *logic.Expr {
	l = slices.DeleteFunc(slices.Clone(l), func(p part) bool {
		return !v.Keyed() && p.of != nil || p.of != nil && p.of.Name != "Object" && !slices.ContainsFunc(p.of.objects, func(class *typ) bool {
			return class.Elements == v || slices.Contains(class.Fields, v)
		}) || v.Field == nil && p.key != nil && constant(p.key) != nil && constant(p.key).Sign() < 0
	})
	switch len(keys) {
	case 0:
		return l.contains(statics, integer(v.Field.Number))
	case 1:
		return l.contains(keys[0], integer(v.Field.Number))
	}
	return l.contains(keys[0], keys[1])
}

func keysOf(v *spec.Var) []*logic.Expr { return logic.Refs(spec.Keys[:len(v.Value.Params)]) }

// frame lets each variable that code can write change at the entries for which a condition holds.
func (p *program) frame(may func(v *spec.Var) *logic.Expr) spec.Frame {
	f := spec.Frame{Framed: true}
	for _, v := range p.heap.Vars {
		if !v.Framed() || v == p.string.Elements || v.Field != nil && v.Field.Class == &p.string.Type {
			continue
		}
		if where := may(v); where == logic.True {
			f.Assignable = append(f.Assignable, spec.Location{Var: v})
		} else if where != logic.Never {
			f.Assignable = append(f.Assignable, spec.Location{Var: v, Where: where})
		}
	}
	return f
}

func (l locations) frame(p *program) spec.Frame {
	return p.frame(func(v *spec.Var) *logic.Expr { return l.covers(v, keysOf(v)) })
}

// frameOf returns the locations of an `assignable` or an `accessible`. A local is none, since it may always change.
// A model field that no clause represents is a location, and so it is in any frame that it describes.
func (t *translator) frameOf(c *parse.Clause) (all locations) {
	for _, e := range c.Exprs {
		if _, local := t.names[e.Text]; e.Kind == parse.Name && local && t.names[e.Text].typ != locsetType && e.Text != "this" {
			continue
		}
		all = append(all, t.locations(e)...)
		if p := t.place(e); p.field != nil && p.field.Modifiers.Has(parse.Model) && slices.ContainsFunc(p.field.class.objects, (*typ).abstract) {
			all = append(all, t.location(p)...)
		}
	}
	return all
}

// locations reads an expression where a \locset is wanted. There a variable of any other type stands for its location.
func (t *translator) locations(e *parse.Expr) locations {
	if e.Kind == parse.Conditional {
		condition := t.formula(e.Args[0])
		return append(t.locations(e.Args[1]).when(condition), t.locations(e.Args[2]).when(logic.Not(condition))...)
	}
	p := t.place(e)
	if p.typ == locsetType {
		return t.load(p).set
	}
	return t.location(p)
}

// location returns the location of a variable of the heap, and of all that is in its data group.
func (t *translator) location(p place) (all locations) {
	if p.variable == nil || p.variable.Heap == nil {
		refuse(p.span, "this is neither a location on the heap nor a set of them")
	}
	if p.field == nil {
		return locations{{object: p.object.term, key: p.index, of: p.object.typ}}
	}
	t.spend(p.span)
	all = locations{{object: cmp.Or(p.object.term, statics), key: integer(p.variable.Field.Number)}}
	for _, class := range t.classes {
		for _, c := range class.clauses(parse.Group) {
			if inner := t.in(class, p.object.term); class.field(c.Subject.Text) == p.field {
				for _, e := range c.Exprs {
					all = append(all, inner.locations(e)...)
				}
			}
		}
	}
	return all
}

// slice returns a part of a sequence, without its upper bound, or the locations of a part of an array, with it.
func (t *translator) slice(e *parse.Expr) value {
	if set := t.spread(e); set != nil {
		return *set
	}
	whole := t.expr(e.Args[0])
	bound := func(i int, otherwise *logic.Expr) *logic.Expr {
		if e.Args[i] == nil {
			return otherwise
		}
		return t.as(e.Args[i], bigintType).term
	}
	switch {
	case whole.typ == seqType:
		return value{term: values.Slice(whole.term, bound(1, zero), bound(2, values.Length(whole.term))), typ: seqType}
	case whole.typ.element == nil:
		refuse(e.Args[0].Span, "this is of type %s, and an array or a sequence is wanted", whole.typ.Name)
	case e.Args[1] == nil:
		return value{typ: locsetType, set: allOf(whole)}
	}
	from, to := bound(1, zero), bound(2, minus(t.lengthOf(whole.term), one))
	return value{typ: locsetType, set: allOf(whole).where(func(_, key *logic.Expr) *logic.Expr {
		return logic.And(atMost(zero, key), atMost(from, key), atMost(key, to))
	})}
}

// eachElement is the name that stands for the a[*] in a[*].f.
const eachElement = "[*]"

// withoutSlice returns the first slice that e selects from, or nil, and e with [eachElement] in its place.
func withoutSlice(e *parse.Expr) (slice, rest *parse.Expr) {
	if e.Kind != parse.Select && e.Kind != parse.Index && e.Kind != parse.Slice {
		return nil, nil
	}
	if slice, rest = withoutSlice(e.Args[0]); slice == nil && e.Args[0].Kind != parse.Slice {
		return nil, nil
	} else if slice == nil {
		slice, rest = e.Args[0], &parse.Expr{Kind: parse.Name, Text: eachElement, Span: e.Args[0].Span}
	}
	return slice, &parse.Expr{Kind: e.Kind, Span: e.Span, Text: e.Text, Args: append([]*parse.Expr{rest}, e.Args[1:]...)}
}

// isOldSlice reports whether e is \old(a[*]) or its like, which is easily taken for the earlier values.
func isOldSlice(e *parse.Expr) bool {
	name, args := e.Callee()
	if name != `\old` || len(args) != 1 {
		return false
	}
	slice, _ := withoutSlice(args[0])
	return slice != nil || args[0].Kind == parse.Slice || args[0].Kind == parse.Select && args[0].Text == "*"
}

// spread returns the locations that e selects from each element in a part of an array, as a[*].f and a[*][*] do, or else nil.
func (t *translator) spread(e *parse.Expr) *value {
	slice, rest := withoutSlice(e)
	if slice == nil || t.expr(slice.Args[0]).typ.element == nil {
		return nil
	}
	array, k, inner, all := t.expr(slice.Args[0]), unknown("k", logic.Int), t.nested(), &value{typ: locsetType}
	inner.bind(eachElement, t.entry(array, logic.Ref(k)))
	inside := logic.And(between(zero, logic.Ref(k), t.lengthOf(array.term)), t.slice(slice).set.contains(array.term, logic.Ref(k)))
	for _, p := range inner.locations(rest).when(inside) {
		all.set = append(all.set, part{key: p.key, of: p.of, test: func(object, key *logic.Expr) *logic.Expr {
			return logic.Exists([]*logic.Symbol{k}, locations{p}.contains(object, key))
		}})
		if p.key != nil && p.key.Mentions(k) {
			all.set[len(all.set)-1].key = nil
		}
	}
	return all
}
