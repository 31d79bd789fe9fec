package java

import (
	"maps"
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/java/parse"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/values"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// A value is a term with its type.
type value struct {
	term *logic.Expr
	typ  *typ
	set  locations // of a \locset, in place of the term
	text *[]uint16 // of a constant String, in place of the term
	of   *typ      // of \type(T)

	entries []*logic.Expr // of a table: an array that never changes
}

func valueOf(term *logic.Expr, t *typ) value {
	if t == locsetType {
		return value{typ: t, set: locationsOf(term)}
	}
	return value{term: term, typ: t}
}

func truth(formula *logic.Expr) value { return value{term: formula, typ: booleanType} }

// A binding is what a name stands for: a variable of the code, or else a value.
type binding struct {
	value
	variable *spec.Var
	declared *parse.Variable // of a local or a parameter
	ghost    bool
	copied   *translator // of an `old` variable that is a clone: it reads the elements
}

// A translator gives expressions their meaning at one place. In code it also emits the statements
// that must run first. In a specification it emits none, and what would be a fault has an unknown value.
type translator struct {
	*program
	*code    // nil in a specification
	class    *typ
	names    map[string]binding // with `this`, \result and \count
	integers Integers
	wraps    bool // in a specification, numbers wrap around as in the JVM
	old      bool // it reads the heap as the method found it
	instant  bool // it is for the contract of a method that a specification calls, which begins and ends in one state
	hasOld   bool // \old may be used
}

// nested returns the translator for a scope inside this one.
func (t translator) nested() *translator {
	t.names = maps.Clone(t.names)
	return &t
}

// specification returns the translator for the JML at this place.
func (t translator) specification() *translator {
	t.code, t.integers = nil, Math
	return &t
}

// in returns the translator for a specification of a class, in the same state.
func (t translator) in(class *typ, this *logic.Expr) *translator {
	t.class, t.names, t.wraps = class, map[string]binding{}, class.selected(0, parse.SpecMath) == parse.SpecJavaMath
	if this != nil {
		t.bind("this", value{term: this, typ: class})
	}
	return t.specification()
}

func (t translator) before() *translator {
	t.old = t.old || !t.instant
	return &t
}

func (t *translator) bind(name string, v value) { t.names[name] = binding{value: v} }

func (t *translator) typ(written *parse.Type) *typ {
	resolved := t.resolve(t.class, written, nil)
	return bailout.Must(resolved, resolved.refusal)
}

// read returns an entry of a variable of the heap.
func (t *translator) read(v *spec.Var, keys ...*logic.Expr) *logic.Expr {
	if t.old {
		return bailout.Must(logic.Make(logic.Head{Op: logic.OpOld, Symbol: v.Value}, keys...))
	}
	return v.At(keys...)
}

// term returns the term for any value.
func (t *translator) term(v value) *logic.Expr {
	switch {
	case v.typ == locsetType:
		return v.set.term()
	case v.text != nil:
		return t.literal(*v.text).At()
	}
	return v.term
}

func (t *translator) formula(e *parse.Expr) *logic.Expr { return t.as(e, booleanType).term }

func (t *translator) expr(e *parse.Expr) value {
	switch e.Kind {
	case parse.Number:
		return value{term: number(e.Value), typ: t.typ(e.Type)}
	case parse.String:
		return value{typ: t.string, text: &e.Chars}
	case parse.Name, parse.Select, parse.Index:
		return t.access(e)
	case parse.Slice:
		return t.slice(e)
	case parse.Call:
		if name := e.Args[0]; name.Kind == parse.Name && strings.HasPrefix(name.Text, `\`) {
			return t.specification().builtin(e)
		}
		return t.call(e)
	case parse.New:
		return t.inCode(e).construct(e)
	case parse.NewArray:
		return t.inCode(e).newArray(e)
	case parse.Elements:
		if e.Type == nil {
			refuse(e.Span, "these elements need `new` and a type before them")
		}
		return t.elementsOf(e, t.typ(e.Type))
	case parse.Unary:
		return t.unary(e)
	case parse.Binary:
		return t.binary(e)
	case parse.Assignment, parse.Postfix:
		if t.code == nil && e.Kind == parse.Assignment && e.Text == "" {
			refuse(e.Span, "`=` assigns, which a specification cannot do; write `==` to compare")
		}
		return t.inCode(e).assignment(e, true)
	case parse.Conditional:
		return t.conditional(e)
	case parse.Cast:
		return t.cast(t.expr(e.Args[0]), t.typ(e.Type), e.Span)
	case parse.InstanceOf:
		object, of := t.expr(e.Args[0]), t.typ(e.Type)
		if object.typ == entryType && of.numeric() {
			return truth(t.typed(object.term, of, nil))
		} else if !of.reference() {
			bailout.With(unsupported(e.Span, "`instanceof` with a type that is no class"))
		}
		return truth(t.matches(t.reference(object, e.Span), of, e))
	case parse.Quantifier:
		return t.specification().nested().quantifier(e)
	case parse.TypeLiteral:
		if of := t.typ(e.Type); of.reference() {
			return value{term: of.number(), typ: classType, of: of}
		}
		bailout.With(unsupported(e.Span, "a primitive type as a value"))
	}
	panic(bailout.Of(unsupported(e.Span, e.Text)))
}

// matches is `instanceof`. The variable of a pattern lasts to the end of the block, so it may hide no field.
func (t *translator) matches(object value, of *typ, e *parse.Expr) *logic.Expr {
	is := logic.And(notNull(object.term), t.isA(object, of))
	for _, v := range e.Vars {
		if t.findField(v.Name.Text) != nil {
			bailout.With(unsupported(v.Name.Span, "a pattern whose variable has the name of a field"))
		}
		if matched := logic.Ite(is, object.term, zero); t.code == nil {
			t.bind(v.Name.Text, value{term: matched, typ: of})
		} else {
			t.emit(assign(t.declare(v, of), matched, v.Name.Span))
		}
	}
	return is
}

func (t *translator) inCode(e *parse.Expr) *translator {
	if t.code == nil {
		refuse(e.Span, "a specification, and a method that it calls, cannot change the state or make an object")
	}
	return t
}

// operands evaluates expressions from left to right.
func (t *translator) operands(exprs ...*parse.Expr) (all []value) {
	for i, e := range exprs {
		all = append(all, t.keep(t.expr(e), e.Span, exprs[i+1:]...))
	}
	return all
}

func (t *translator) unary(e *parse.Expr) value {
	if e.Text == "!" {
		return truth(logic.Not(t.formula(e.Args[0])))
	}
	v := t.expr(e.Args[0])
	if !v.typ.numeric() {
		refuse(e.Span, "`%s` cannot take %s", e.Text, v.typ.Name)
	}
	switch v.typ = promote(v.typ, v.typ); e.Text {
	case "-":
		return t.fit(negate(v.term), v.typ, e.Span)
	case "~":
		v.term = minus(negate(v.term), one)
	}
	return v
}

func (t *translator) binary(e *parse.Expr) value {
	left, right := e.Args[0], e.Args[1]
	fixed := func(holds bool) func() value { return func() value { return truth(logic.Truth(holds)) } }
	rest := func() value { return t.as(right, booleanType) }
	switch e.Text {
	case "&&":
		return t.choose(t.formula(left), rest, fixed(false), e.Span)
	case "||":
		return t.choose(t.formula(left), fixed(true), rest, e.Span)
	case "==>":
		return t.choose(t.formula(left), rest, fixed(true), e.Span)
	case "<==":
		return truth(logic.Or(t.formula(left), logic.Not(t.formula(right))))
	}
	both := t.operands(left, right)
	refuseIf(both[0].typ == locsetType && slices.ContainsFunc(e.Args, isOldSlice), e.Span,
		"this is about locations, and not about the values in them; write `\\not_modified(…)` or a `\\forall`")
	return t.operator(e.Text, both[0], both[1], e.Span)
}

// operator applies one that evaluates both its operands.
func (t *translator) operator(op string, a, b value, at syntax.Span) value {
	logical := a.typ == booleanType && b.typ == booleanType
	switch {
	case op == "==" || op == "<==>" && logical:
		return truth(t.equal(a, b, at))
	case op == "!=" || logical && (op == "<=!=>" || op == "^"):
		return truth(logic.Not(t.equal(a, b, at)))
	case op == "&" && logical:
		return truth(logic.And(a.term, b.term))
	case op == "|" && logical:
		return truth(logic.Or(a.term, b.term))
	case op == "+" && a.typ == seqType && b.typ == seqType:
		return value{term: values.Concat(a.term, b.term), typ: seqType}
	case op == "+" && a.typ == locsetType && b.typ == locsetType:
		return value{typ: locsetType, set: slices.Concat(a.set, b.set)}
	case op == "+" && (a.typ == t.string || b.typ == t.string):
		return t.join(a, b, at)
	case strings.HasPrefix(op, "<:") && a.typ == classType && b.of != nil:
		if b.of == t.object {
			return truth(logic.True)
		}
		return truth(among(a.term, slices.DeleteFunc(slices.Clone(t.types), func(sub *typ) bool { return !sub.within(b.of) })))
	case strings.HasPrefix(op, "<:") || op == "<==>" || op == "<=!=>":
		refuse(at, "`%s` cannot take %s and %s", op, a.typ.Name, b.typ.Name)
	}
	return t.arithmetic(op, a, b, at)
}

func (t *translator) equal(a, b value, at syntax.Span) *logic.Expr {
	as := t.common(a, b, at)
	refuseIf(as == voidType, at, "this has no value")
	if a, b = t.convert(a, as, at), t.convert(b, as, at); as == locsetType {
		return logic.And(a.set.every(b.set.contains), b.set.every(a.set.contains))
	}
	return logic.Equal(a.term, b.term)
}

func (t *translator) conditional(e *parse.Expr) value {
	branch := func(i int) func() value { return func() value { return t.nested().expr(e.Args[i]) } } // with its own patterns
	return t.choose(t.formula(e.Args[0]), branch(1), branch(2), e.Span)
}

// choose evaluates one of two expressions. If they only make checks, the result is still one term.
func (t *translator) choose(condition *logic.Expr, yes, no func() value, at syntax.Span) value {
	var a, b value
	first, second := t.collect(func() { a = yes() }), t.collect(func() { b = no() })
	as := t.common(a, b, at)
	a, b = t.convert(a, as, at), t.convert(b, as, at)
	if as == voidType {
		t.branch(condition, at, first, second)
		return a
	}
	if slices.ContainsFunc(slices.Concat(first, second), func(s *spec.Statement) bool { return s.Kind != spec.Assert }) {
		result := t.temporary(as)
		t.branch(condition, at, append(first, assign(result, t.term(a), at)), append(second, assign(result, t.term(b), at)))
		return valueOf(result.At(), as)
	}
	for _, s := range first {
		t.check(s.Check, logic.Implies(condition, s.Value), s.Span)
	}
	for _, s := range second {
		t.check(s.Check, logic.Or(condition, s.Value), s.Span)
	}
	return either(condition, a, b)
}

// either chooses between two values of one type.
func either(condition *logic.Expr, a, b value) value {
	switch {
	case a.typ == locsetType:
		return value{typ: a.typ, set: append(a.set.when(condition), b.set.when(logic.Not(condition))...)}
	case b.term == logic.Never:
		return truth(logic.And(condition, a.term))
	case a.term == logic.True:
		return truth(logic.Or(condition, b.term))
	case b.term == logic.True:
		return truth(logic.Implies(condition, a.term))
	}
	return value{term: logic.Ite(condition, a.term, b.term), typ: a.typ}
}
