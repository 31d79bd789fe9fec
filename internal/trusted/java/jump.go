package java

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/java/parse"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// exceptions is a set of those that the JVM throws by itself.
type exceptions uint8

const (
	nullException exceptions = 1 << iota
	indexException
	sizeException
	arithmeticException
	castException
	storeException
	stringException
	rangeException // of copyOfRange
)

// runtimeExceptions has their classes in the same order, and the fault that each is where nothing expects it.
var runtimeExceptions = []struct {
	class string
	fault spec.CheckKind
}{
	{"NullPointerException", spec.NonNull}, {"ArrayIndexOutOfBoundsException", spec.InBounds}, {"NegativeArraySizeException", spec.InBounds},
	{"ArithmeticException", spec.NonZero}, {"ClassCastException", spec.RightClass}, {"ArrayStoreException", spec.RightClass},
	{"StringIndexOutOfBoundsException", spec.InBounds}, {"IllegalArgumentException", spec.InBounds},
}

// exceptionsIn returns those that are of a class.
func (p *program) exceptionsIn(class *typ) (set exceptions) {
	for i, e := range runtimeExceptions {
		if p.libraryClass(e.class).within(class) {
			set |= 1 << i
		}
	}
	return set
}

// fault throws one exception unless a condition holds. If nothing expects the exception, the condition is checked.
func (t *translator) fault(which exceptions, fine *logic.Expr, at syntax.Span) {
	for i, e := range runtimeExceptions {
		switch {
		case t.code == nil || which != 1<<i || fine == logic.True:
		case t.expected&which == 0:
			t.check(e.fault, fine, at)
		default:
			t.branch(logic.Not(fine), at, t.collect(func() { t.throw(t.allocate(t.libraryClass(e.class), nil, at).term, at) }), nil)
		}
	}
}

func (t *translator) mustExist(object *logic.Expr, at syntax.Span) {
	if t.code != nil && !t.existing[object] {
		t.fault(nullException, notNull(object), at)
	}
}

// An exit is a place that a jump can go to: the end of a block, of a loop, or of the method if it has no block.
type exit struct {
	block   *spec.Statement
	by      parse.StatementKind // Break or Continue, if one without a label goes here
	labels  []string
	resumes bool      // it is the end of a round
	caught  *spec.Var // of a `try`: where an exception waits that goes here
	used    bool

	finally bool
	detours []detour
}

// A detour is the block that a jump leaves so that a `finally` runs before it goes on.
type detour struct{ through, to *exit }

func newExit() *exit { return &exit{block: &spec.Statement{Kind: spec.Block}} }

// inside returns the statements that lower emits while jumps can go to an exit.
func (c *code) inside(e *exit, lower func()) []*spec.Statement {
	c.exits = append(c.exits, e)
	body := c.collect(lower)
	c.exits = c.exits[:len(c.exits)-1]
	return body
}

// enclose emits statements so that jumps to the exit go to their end.
func (c *code) enclose(e *exit, body []*spec.Statement) {
	if e.used {
		e.block.Body, body = body, []*spec.Statement{e.block}
	}
	c.emit(body...)
}

func (c *code) leave(e *exit, at syntax.Span) {
	if e.used = true; e.block == nil {
		c.emit(&spec.Statement{Kind: spec.Return, Span: at})
	} else {
		c.emit(&spec.Statement{Kind: spec.Leave, Span: at, Leaves: e.block})
	}
}

// jump goes to an exit, or to the first `finally` on the way.
func (c *code) jump(to *exit, at syntax.Span) {
	for _, e := range slices.Backward(c.exits) {
		if e == to {
			break
		} else if e.finally {
			i := slices.IndexFunc(e.detours, func(d detour) bool { return d.to == to })
			if i < 0 {
				i, e.detours = len(e.detours), append(e.detours, detour{newExit(), to})
			}
			to = e.detours[i].through
			break
		}
	}
	c.leave(to, at)
}

// goTo lowers a `break` or a `continue`.
func (t *translator) goTo(s *parse.Statement) {
	for _, e := range slices.Backward(t.exits) {
		if s.Text == "" && e.by == s.Kind || slices.Contains(e.labels, s.Text) && e.resumes == (s.Kind == parse.Continue) {
			t.jump(e, s.Span)
			return
		}
	}
	refuse(s.Span, "this has nowhere to go")
}

func (t *translator) throw(exception *logic.Expr, at syntax.Span) {
	for _, e := range slices.Backward(t.exits) {
		if e.caught != nil {
			t.emit(assign(e.caught, exception, at))
			if exception == t.heap.Thrown.At() {
				t.emit(assign(t.heap.Thrown, zero, at))
			}
			t.leave(e, at)
			return
		}
	}
	if t.into.normal {
		t.check(spec.NoException, logic.Never, at)
	} else if t.into.throws = true; exception != t.heap.Thrown.At() {
		t.emit(assign(t.heap.Thrown, exception, at))
	}
	t.leave(t.exits[0], at)
}

// propagate passes on what a call has thrown.
func (t *translator) propagate(at syntax.Span) {
	thrown := t.heap.Thrown.At()
	if t.into.normal && !slices.ContainsFunc(t.exits, func(e *exit) bool { return e.caught != nil }) {
		t.check(spec.NoException, isNull(thrown), at)
	} else {
		t.branch(notNull(thrown), at, t.collect(func() { t.throw(thrown, at) }), nil)
	}
}

func (t *translator) newHandler() *exit {
	e := newExit()
	e.caught = t.temporary(t.libraryClass("Throwable"))
	return e
}

// try runs a copy of the `finally` for each way in which the rest can end.
func (t *translator) try(s *parse.Statement) {
	if s.Else == nil {
		t.catch(s)
		return
	}
	handler, done := t.newHandler(), newExit()
	handler.finally = true
	body := t.inside(handler, func() { t.catch(s) })
	if !handler.used && handler.detours == nil {
		t.emit(body...)
		t.block(s.Else)
		return
	}
	body = append(body, t.collect(func() { t.leave(done, s.Span) })...)
	for _, d := range append(handler.detours, detour{through: handler}) {
		if !d.through.used {
			continue
		}
		body = t.collect(func() {
			t.enclose(d.through, body)
			if result := t.into.Result; d.to == t.exits[0] && result != nil && t.into.returns != voidType {
				pending := t.save(valueOf(result.At(), t.into.returns), s.Span)
				t.block(s.Else)
				t.emit(assign(result, t.term(pending), s.Span))
			} else {
				t.block(s.Else)
			}
			if d.to == nil {
				t.throw(handler.caught.At(), s.Span)
			} else {
				t.jump(d.to, s.Span)
			}
		})
	}
	t.enclose(done, body)
	t.block(s.Else)
}

func (t *translator) catch(s *parse.Statement) {
	if s.Parts == nil {
		t.block(s.Body)
		return
	}
	handler, done, outer := t.newHandler(), newExit(), t.expected
	for _, part := range s.Parts {
		for _, v := range part.Vars {
			t.expected |= t.exceptionsIn(t.typ(v.Type))
		}
	}
	body := t.inside(handler, func() { t.block(s.Body) })
	if t.expected = outer; !handler.used {
		t.emit(body...)
		return
	}
	t.into.catches = s.Parts[0].Span
	t.enclose(done, t.collect(func() {
		t.enclose(handler, append(body, t.collect(func() { t.leave(done, s.Span) })...))
		exception := value{term: handler.caught.At(), typ: t.libraryClass("Throwable")}
		for _, part := range s.Parts {
			matches, as := logic.Never, value{typ: t.typ(part.Vars[0].Type)}
			for _, v := range part.Vars {
				matches, as.typ = logic.Or(matches, t.isA(exception, t.typ(v.Type))), t.common(as, value{typ: t.typ(v.Type)}, part.Span)
			}
			t.branch(matches, part.Span, t.collect(func() {
				inner := t.nested()
				t.emit(assign(inner.declare(part.Vars[0], as.typ), exception.term, part.Span))
				inner.block(part.Body)
				t.leave(done, part.Span)
			}), nil)
		}
		t.throw(exception.term, s.Span)
	}))
}
