package java

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/java/parse"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// code is the state of the lowering of one body.
type code struct {
	into     *procedure
	out      []*spec.Statement
	exits    []*exit              // from the outside in; the first is the method's own
	expected exceptions           // by a `catch` around this place, or by the contract
	fixed    map[*logic.Expr]bool // the variables that no expression changes
	existing map[*logic.Expr]bool // those of them that are not null
}

func (c *code) emit(statements ...*spec.Statement) { c.out = append(c.out, statements...) }

// collect returns the statements that lower emits. A specification has none.
func (c *code) collect(lower func()) []*spec.Statement {
	if c == nil {
		lower()
		return nil
	}
	outer := c.out
	c.out = nil
	lower()
	inner := c.out
	c.out = outer
	return inner
}

func (c *code) branch(condition *logic.Expr, at syntax.Span, yes, no []*spec.Statement) {
	switch {
	case condition == logic.True:
		c.emit(yes...)
	case condition == logic.Never:
		c.emit(no...)
	default:
		c.emit(&spec.Statement{Kind: spec.If, Span: at, Value: condition, Body: yes, Else: no})
	}
}

func assign(v *spec.Var, term *logic.Expr, at syntax.Span, keys ...*logic.Expr) *spec.Statement {
	if len(keys) == 0 {
		keys = nil
	}
	return &spec.Statement{Kind: spec.Assign, Span: at, Target: spec.Location{Var: v, Keys: keys}, Value: term}
}

// lemma states what holds in every run, for the sake of a proof.
func lemma(fact *logic.Expr, at syntax.Span) *spec.Statement {
	return &spec.Statement{Kind: spec.Assume, Lemma: true, Span: at, Value: fact}
}

// check makes it a fault if a condition does not hold here, unless that has just been checked.
func (c *code) check(kind spec.CheckKind, condition *logic.Expr, at syntax.Span) {
	if c == nil || condition == logic.True {
		return
	}
	for i := len(c.out) - 1; i >= max(0, len(c.out)-16) && c.out[i].Kind == spec.Assert; i-- {
		if c.out[i].Value == condition {
			return
		}
	}
	c.emit(&spec.Statement{Kind: spec.Assert, Check: kind, Span: at, Value: condition})
}

// variable returns a new parameter or local.
func (t *translator) variable(name string, of *typ) *spec.Var {
	v := t.describe(spec.NewLocal(name, of.sort), of)
	if of == locsetType || t.integers == Math && of.numeric() {
		v.Typed = nil
	}
	return v
}

// temporary returns a local for a value that the source does not name.
func (c *code) temporary(of *typ) *spec.Var {
	v := spec.NewLocal("value", of.sort)
	c.fixed[v.At()] = true
	return v
}

// save puts a value where later statements do not change it.
func (t *translator) save(v value, at syntax.Span) value {
	if v.text != nil || v.typ == voidType || v.term != nil && (v.term.Rigid() || t.fixed[v.term]) {
		return v
	}
	saved := t.temporary(v.typ)
	t.emit(assign(saved, t.term(v), at))
	return valueOf(saved.At(), v.typ)
}

// effect reports whether the operator at the top of e may change the state.
func effect(e *parse.Expr) bool { return e.Assigns() || e.Kind == parse.Call || e.Kind == parse.New }

func onHeap(s *logic.Symbol) bool { return spec.VarOf(s) != nil && spec.VarOf(s).Heap != nil }

// keep saves a value if the later expressions might change it.
func (t *translator) keep(v value, at syntax.Span, later ...*parse.Expr) value {
	if t.code != nil && slices.ContainsFunc(later, func(e *parse.Expr) bool {
		return e.Any((*parse.Expr).Assigns) || e.Any(effect) && (v.term == nil || v.term.MentionsFunc(onHeap))
	}) {
		return t.save(v, at)
	}
	return v
}

// allocate makes an object, or an array of a length.
func (t *translator) allocate(class *typ, length *logic.Expr, at syntax.Span) value {
	object, fields := t.temporary(class), class.Fields
	if class.element != nil {
		fields = []*spec.Var{class.Elements}
	}
	t.emit(&spec.Statement{Kind: spec.New, Span: at, Target: spec.Location{Var: object}, Heap: t.heap, Value: class.number(), Length: length, Fields: fields})
	t.existing[object.At()] = true
	return value{term: object.At(), typ: class}
}

func (t *translator) elementsOf(e *parse.Expr, class *typ) value {
	if class.element == nil {
		refuse(e.Span, "these are the elements of an array, and %s is wanted", class.Name)
	}
	array := t.inCode(e).allocate(class, integer(len(e.Args)), e.Span)
	for i, element := range e.Args {
		t.emit(assign(class.Elements, t.as(element, class.element).term, element.Span, array.term, integer(i)))
	}
	return array
}

// pack makes the array for a variable number of arguments.
func (t *translator) pack(args []value, class *typ, at syntax.Span) value {
	array := t.allocate(class, integer(len(args)), at)
	for i, arg := range args {
		t.emit(assign(class.Elements, t.convert(arg, class.element, at).term, at, array.term, integer(i)))
	}
	return array
}

func (t *translator) newArray(e *parse.Expr) value {
	var lengths []*logic.Expr
	for i, length := range t.operands(e.Args...) {
		if length = t.convert(length, intType, e.Args[i].Span); len(e.Args) > 1 {
			length = t.save(length, e.Span)
		}
		lengths = append(lengths, length.term)
	}
	for i, length := range lengths {
		t.fault(sizeException, atMost(zero, length), e.Args[i].Span)
	}
	array, _ := t.grid(t.typ(e.Type), lengths, e.Span)
	return array
}

// grid makes an array and, by a loop, the arrays in it. It also returns a way to say that an object is such
// an array, with all its parts among the objects from it to a last one. That keeps the rows apart.
func (t *translator) grid(class *typ, lengths []*logic.Expr, at syntax.Span) (value, func(array, last *logic.Expr) *logic.Expr) {
	array := t.allocate(class, lengths[0], at)
	each := func(to *logic.Expr, holds func(k *logic.Expr) *logic.Expr) *logic.Expr {
		return forall("k", func(k *logic.Expr) *logic.Expr { return logic.Implies(between(zero, k, to), holds(k)) })
	}
	filled := func(array, to, _ *logic.Expr) *logic.Expr {
		return each(to, func(k *logic.Expr) *logic.Expr {
			return logic.Equal(class.Elements.At(array, k), class.element.initial())
		})
	}
	if len(lengths) > 1 {
		count, allocated := t.temporary(intType), t.heap.Allocated.At()
		t.emit(assign(count, zero, at))
		loop := &spec.Statement{Kind: spec.While, Span: at, Value: less(count.At(), lengths[0]), Frame: allOf(array).frame(t.program)}
		loop.Body = t.collect(func() {
			row, isRow := t.grid(class.element, lengths[1:], at)
			t.emit(assign(class.Elements, row.term, at, array.term, count.At()), assign(count, plus(count.At(), one), at))
			filled = func(array, to, last *logic.Expr) *logic.Expr {
				return each(to, func(k *logic.Expr) *logic.Expr {
					row := class.Elements.At(array, k)
					return logic.And(less(array, row), isRow(row, last), each(k, func(j *logic.Expr) *logic.Expr { return less(class.Elements.At(array, j), row) }))
				})
			}
		})
		counted := between(zero, count.At(), plus(lengths[0], one))
		loop.Invariants = []spec.Condition{{Span: at, Formula: logic.And(counted, filled(array.term, count.At(), allocated))}}
		loop.Decreases = &spec.Measure{Span: at, Terms: []*logic.Expr{minus(lengths[0], count.At())}}
		t.emit(loop)
	}
	return array, func(array, last *logic.Expr) *logic.Expr {
		shaped := logic.And(logic.Equal(t.classOf(array), class.number()), logic.Equal(t.lengthOf(array), lengths[0]))
		return logic.And(atMost(array, last), shaped, filled(array, lengths[0], last))
	}
}
