package java

import (
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/java/parse"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

var printing = strings.Fields("System.out.println System.out.print System.err.println System.err.print")

// ofObject are the methods that every class has and the library leaves out.
var ofObject = strings.Fields("clone finalize getClass hashCode notify notifyAll toString wait")

func (t *translator) call(e *parse.Expr) value {
	name, written := e.Args[0], e.Args[1:]
	if slices.Contains(printing, strings.TrimPrefix(t.dotted(name), "java.lang.")) {
		t.inCode(e).print(written)
		return value{typ: voidType}
	}
	var receiver value
	var class *typ
	if name.Kind == parse.Name {
		scopes := t.scopes(name.Text)
		class = scopes[max(0, slices.IndexFunc(scopes, func(c *typ) bool { return c.candidates(name.Text) != nil }))]
	} else if class = t.className(name.Args[0]); class == nil {
		receiver = t.keep(t.reference(t.expr(name.Args[0]), name.Span), name.Span, written...)
		class = receiver.typ
	}
	args := t.operands(written...)
	if class.element != nil && name.Text == "clone" && args == nil {
		return t.inCode(e).copyOf(receiver, zero, t.lengthOf(receiver.term), e.Span)
	} else if class == t.libraryClass("Arrays") && len(args) == map[string]int{"copyOf": 2, "copyOfRange": 3}[name.Text] && args != nil && args[0].typ.element != nil {
		from, to := zero, t.convert(args[len(args)-1], intType, e.Span).term
		if len(args) == 3 {
			from = t.convert(args[1], intType, e.Span).term
			t.fault(rangeException, atMost(from, to), e.Span)
			t.mustExist(args[0].term, e.Span)
			t.fault(indexException, logic.And(atMost(zero, from), atMost(from, t.lengthOf(args[0].term))), e.Span)
		}
		return t.inCode(e).copyOf(args[0], from, to, e.Span)
	}
	m, args := t.overload(class, name.Text, args, e)
	if !m.static() {
		if receiver.term == nil {
			receiver = t.owner(m.class, m.Modifiers, name.Span)
		}
		t.mustExist(receiver.term, name.Span)
		args = append([]value{receiver}, args...)
	}
	t.readsText = t.readsText || m.class == t.string
	if name.Kind == parse.Select && name.Args[0].Is("super") {
		return t.invoke(class.implementation(m), args, true, e.Span)
	}
	return t.dispatch(m, args, e.Span)
}

// copyOf makes an array of the same class as another, with those of its elements that lie between two indices.
func (t *translator) copyOf(array value, from, to *logic.Expr, at syntax.Span) value {
	length := minus(to, from)
	t.fault(sizeException, atMost(zero, length), at)
	t.mustExist(array.term, at)
	copied, own := t.allocate(array.typ, length, at), minus(t.lengthOf(array.term), from)
	t.out[len(t.out)-1].Value = t.classOf(array.term)
	count := value{term: logic.Ite(less(length, own), length, own), typ: intType}
	m, args := t.overload(t.libraryClass("System"), "arraycopy", []value{array, valueOf(from, intType), copied, valueOf(zero, intType), count}, &parse.Expr{Span: at})
	t.invoke(m, args, false, at)
	return copied
}

// candidates returns the methods of a name that a class has or inherits, or its constructors for "".
func (c *typ) candidates(name string) (found []*method) {
	for _, super := range c.supers {
		for _, m := range super.methods {
			wanted := name == "" && m.constructor() && super == c || m.Name.Text == name && !m.constructor()
			if wanted && !slices.ContainsFunc(found, func(other *method) bool { return other.signature() == m.signature() }) {
				found = append(found, m)
			}
		}
	}
	return found
}

func (c *typ) outermost() *typ {
	for c.outer != nil {
		c = c.outer
	}
	return c
}

// overload picks the most specific method that takes the arguments, and converts them.
func (t *translator) overload(class *typ, name string, args []value, e *parse.Expr) (*method, []value) {
	takes := func(m *method, loosely bool) bool {
		return slices.EqualFunc(args, m.params, func(arg value, param *typ) bool {
			return arg.typ.within(param) || loosely && (arg.typ == entryType || arg.typ.numeric() && param.numeric())
		})
	}
	candidates := class.candidates(name)
	visible := slices.DeleteFunc(slices.Clone(candidates), func(m *method) bool {
		return m.Modifiers.Has(parse.Private) && m.class.outermost() != t.class.outermost() ||
			m.Modifiers.Has(parse.Model) && m.class.file != t.library && t.code != nil && t.into.Method.Kind != spec.Model
	})
	if t.code != nil || slices.ContainsFunc(visible, func(m *method) bool { return takes(m, false) }) { // else JML may call a private method
		candidates = visible
	}
	var best *method
	for _, loosely := range []bool{false, t.integers == Math} {
		for _, m := range candidates {
			if takes(m, loosely) && (best == nil || takes(m, false) && slices.EqualFunc(m.params, best.params, (*typ).within)) {
				best = m
			}
		}
	}
	if best == nil || !slices.EqualFunc(args, best.params, func(arg value, param *typ) bool { return arg.typ == param }) {
		for _, m := range candidates { // one that is not supported might be the better
			if m.Variadic && best == nil {
				if len(candidates) > 1 || len(args) < len(m.params)-1 || t.code == nil || m.refusal() != nil || slices.Contains(ofObject, name) {
					bailout.With(unsupported(e.Span, "this call with a variable number of arguments"))
				}
				last := len(m.params) - 1
				best, args = m, append(args[:last:last], t.pack(args[last:], m.params[last], e.Span))
			} else if err := m.refusal(); err != nil && len(m.params) == len(args) {
				bailout.With(err)
			}
		}
	}
	if best == nil {
		wanted := &method{Method: &parse.Method{Name: syntax.Ident{Text: name}}}
		for _, arg := range args {
			wanted.params = append(wanted.params, arg.typ)
		}
		refuse(e.Span, "`%s` has no `%s` that clprove knows", class.Name, wanted.signature())
	}
	for i, param := range best.params {
		args[i] = t.convert(args[i], param, e.Span)
	}
	return bailout.Must(best, best.refusal()), args
}

// An alternative is what holds for objects of some classes.
type alternative[T comparable] struct {
	what    T
	classes []*typ
}

// byClass makes a value that depends on the class of an object, with one case for each thing that pick returns.
func byClass[T comparable](t *translator, object value, at syntax.Span, pick func(class *typ) T, lower func(T) value) value {
	var all []alternative[T]
	for _, class := range object.typ.objects {
		i := slices.IndexFunc(all, func(a alternative[T]) bool { return a.what == pick(class) })
		if i < 0 {
			i, all = len(all), append(all, alternative[T]{what: pick(class)})
		}
		all[i].classes = append(all[i].classes, class)
	}
	if all == nil {
		refuse(at, "this is always null")
	}
	var upTo func(i int) value
	upTo = func(i int) value {
		if i == 0 {
			return lower(all[0].what)
		}
		return t.choose(among(t.classOf(object.term), all[i].classes), func() value { return lower(all[i].what) }, func() value { return upTo(i - 1) }, at)
	}
	return upTo(len(all) - 1)
}

// dispatch calls the method that the class of the receiver selects.
func (t *translator) dispatch(m *method, args []value, at syntax.Span) value {
	if !m.virtual() {
		return t.invoke(m, args, false, at)
	}
	t.mustKnowOverrides(args[0].typ, m.Name.Text, at)
	return byClass(t, args[0], at, func(class *typ) *method { return class.implementation(m) }, func(target *method) value {
		return t.convert(t.invoke(bailout.Must(target, target.refusal()), args, false, at), m.result, at)
	})
}

// invoke calls one method. The body stands in for a contract that it lacks, and for one that is about objects of another class.
func (t *translator) invoke(m *method, args []value, bySuper bool, at syntax.Span) value {
	t.readsText = t.readsText || m.class == t.string
	if m.class.file == t.library && m.Modifiers.Has(parse.Pure) {
		return t.compute(m, args, at)
	} else if t.code == nil {
		return t.apply(m, args, at)
	}
	m.called = true
	if m.static() || m.constructor() {
		t.mayInitialise(m.class, at)
	}
	callee := t.callee(m, bySuper)
	if m.constructor() && callee.Inline && !bySuper {
		object := t.allocate(m.class, nil, at)
		t.emitCall(callee, append([]value{object}, args...), at)
		return object
	}
	if m.constructor() && !callee.Inline && bySuper {
		bailout.With(unsupported(at, "a call of a constructor that has no body, or is recursive"))
	}
	var known value
	if !callee.Inline && m.inSpecifications(t.files) && !m.constructor() && m.Body != nil {
		attempt(func() { known = t.specification().apply(m, args, at) })
	}
	result := t.emitCall(callee, args, at)
	if known.term != nil && !slices.Contains(t.promises, m) { // it returns the value that it has in specifications
		t.emit(lemma(logic.Equal(result.term, known.term), at))
	}
	return result
}

func (t *translator) callee(m *method, bySuper bool) *procedure {
	if i := slices.Index(t.lowering, m); i >= 0 {
		for _, caller := range t.lowering[i:] {
			caller.recursive = true
		}
	}
	inPlace := t.into.initialising
	if m.class.file == t.library {
		inPlace = m.Modifiers.Has(parse.Helper)
	}
	if m.Body != nil && (bySuper || !m.specified() || inPlace) && !m.recursive {
		inline := t.procedure(m, variant{inline: true, initialising: t.into.initialising, expected: t.expected})
		if !m.recursive {
			return bailout.Must(inline, inline.refusal)
		}
	}
	p := t.procedure(m, variant{})
	return bailout.Must(p, p.contractRefusal)
}

func (t *translator) emitCall(callee *procedure, args []value, at syntax.Span) value {
	s, result := &spec.Statement{Kind: spec.Call, Span: at, Callee: callee.Procedure}, value{typ: voidType}
	for i, arg := range args {
		if t.integers != t.Integers && t.integers == Math && arg.typ.numeric() && callee.Params[i].Typed != nil { // a model method calls one of Java
			t.check(spec.NoOverflow, arg.typ.inRange(arg.term), at)
		}
		s.Args = append(s.Args, spec.Argument{Value: t.term(arg)})
	}
	if callee.Result != nil {
		s.Target.Var = t.temporary(callee.gives)
		result = valueOf(s.Target.Var.At(), callee.gives)
	}
	if t.emit(s); callee.throws || callee.state == underway && !callee.normal {
		throws := t.into.throws
		t.propagate(at)
		t.into.throws = throws || t.into.throws && callee != t.into // a call of itself throws nothing new
	}
	t.into.callees = append(t.into.callees, callee)
	return result
}

// compute calls a pure method of the library, whose one case says which exception it throws where its precondition fails.
func (t *translator) compute(m *method, args []value, at syntax.Span) value {
	inner := t.enter(m, args)
	for _, c := range m.Cases {
		t.fault(t.exceptionsIn(inner.typ(c.Clauses[1].Types[0])), inner.formula(c.Clauses[0].Exprs[0]), at)
	}
	v := t.specification().apply(m, args, at)
	if v.typ.numeric() && m.class != t.string {
		return t.fit(v.term, v.typ, at)
	}
	return v
}

func (t *translator) construct(e *parse.Expr) value {
	class := t.typ(e.Type)
	switch {
	case class.decl == nil || class.abstract() || class == t.string:
		bailout.With(unsupported(e.Span, "`new "+class.Name+"`"))
	case class.file == t.library:
		t.message(e.Args...)
		return t.allocate(class, nil, e.Span)
	}
	m, args := t.overload(class, "", t.operands(e.Args...), e)
	object := t.invoke(m, args, false, e.Span)
	t.existing[object.term] = true
	return object
}

// setUp runs what a constructor begins with: this(…), or else super(…) and the initialisers. It returns the rest of the body.
func (t *translator) setUp(m *method) []*parse.Statement {
	body, class := m.Body.Body, m.class.parent
	first := &parse.Expr{Span: m.Name.Span, Args: []*parse.Expr{nil}}
	if len(body) > 0 && body[0].Kind == parse.Evaluate && body[0].Expr.Kind == parse.Call {
		if name := body[0].Expr.Args[0]; name.Is("this") || name.Is("super") {
			if first, body = body[0].Expr, body[1:]; name.Is("this") {
				class = m.class
			}
		}
	}
	if class.file == t.library {
		t.message(first.Args[1:]...)
	} else {
		other, args := t.overload(class, "", t.operands(first.Args[1:]...), first)
		t.invoke(other, append([]value{t.names["this"].value}, args...), true, first.Span)
	}
	if class != m.class {
		members := *t
		members.names = map[string]binding{"this": t.names["this"]}
		members.block(m.class.decl.Setup)
	}
	return body
}

// forall says that something holds of every number.
func forall(name string, holds func(x *logic.Expr) *logic.Expr) *logic.Expr {
	x := unknown(name, logic.Int)
	return logic.Forall([]*logic.Symbol{x}, holds(logic.Ref(x)))
}

// unknown returns a symbol that is about to be bound.
func unknown(name string, sort *logic.Sort) *logic.Symbol {
	return &logic.Symbol{Name: name, Kind: logic.Witness, Sort: sort}
}
