package java

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/java/parse"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/values"
	"github.com/clprove/clprove/logic"
)

// loop lowers each kind of loop. Its invariants hold before its condition is evaluated, or before the body of a `do`.
func (t *translator) loop(s *parse.Statement, labels []string) {
	for _, part := range s.Parts {
		t.statement(part)
	}
	loop := &spec.Statement{Kind: spec.While, Span: s.Span, Value: logic.True}
	given := func(fact *logic.Expr) {
		loop.Invariants = append(loop.Invariants, spec.Condition{Formula: fact, Span: s.Span})
	}
	var count *spec.Var
	var array value
	if s.Kind == parse.ForEach {
		if array = t.expr(s.Expr); array.typ.element == nil {
			bailout.With(unsupported(s.Span, "a `for` over anything but an array"))
		}
		if array.entries == nil {
			array = t.save(array, s.Expr.Span)
			t.mustExist(array.term, s.Expr.Span)
		}
	}
	if s.Kind == parse.ForEach || s.Any(func(e *parse.Expr) bool { return e.Is(`\count`) || e.Is(`\index`) }) {
		count = spec.NewLocal("count", logic.Int)
		t.emit(assign(count, zero, s.Span))
		t.bind(`\count`, value{term: count.At(), typ: intType})
		t.names[`\index`] = t.names[`\count`]
		given(atMost(zero, count.At()))
	}
	if s.Kind == parse.ForEach {
		loop.Value = less(count.At(), t.size(array))
		loop.Decreases = &spec.Measure{Span: s.Span, Terms: []*logic.Expr{minus(t.size(array), count.At())}}
		given(atMost(count.At(), t.size(array)))
		t.bind(`\values`, t.sequenceOf(array, count.At()))
	} else if len(ofKind(s.Clauses, parse.LoopInvariant)) == 0 {
		t.guessBounds(s, given)
	}
	t.specification().loopClauses(s, loop)
	if loop.Decreases == nil && !t.into.Diverges && s.Expr != nil {
		loop.Decreases = t.specification().guessMeasure(s)
	}
	end, round := &exit{block: loop, by: parse.Break}, newExit()
	round.by, round.labels, round.resumes = parse.Continue, labels, true
	test := func() {
		if condition := t.formula(s.Expr); len(t.out) == 0 && s.Kind == parse.For {
			loop.Value = condition
		} else {
			t.branch(logic.Not(condition), s.Span, t.collect(func() { t.leave(end, s.Span) }), nil)
		}
	}
	loop.Body = t.inside(end, func() {
		if s.Kind == parse.For && s.Expr != nil {
			test()
		} else if s.Kind == parse.ForEach {
			element := t.entry(array, count.At())
			if s.Vars[0].Type.Name != "var" {
				element = t.convert(element, t.typ(s.Vars[0].Type), s.Span)
			}
			t.keepNonNull(element, s.Vars[0], s.Span)
			t.emit(assign(t.declare(s.Vars[0], element.typ), element.term, s.Span))
		}
		t.enclose(round, t.inside(round, func() { t.block(s.Body) }))
		if t.block(s.Else); count != nil {
			t.emit(assign(count, plus(count.At(), one), s.Span))
		}
		if s.Kind == parse.Do {
			test()
		}
	})
	t.emit(loop)
}

// sequenceOf returns the first elements of an array.
func (t *translator) sequenceOf(array value, length *logic.Expr) value {
	return value{typ: seqType, term: values.Tabulate(logic.Int, length, func(k *logic.Expr) *logic.Expr {
		return t.convert(t.entry(array, k), entryType, t.class.decl.Name.Span).term
	})}
}

func (t *translator) loopClauses(s *parse.Statement, loop *spec.Statement) {
	var writable locations
	var measure []*parse.Clause
	for _, c := range s.Clauses {
		switch c.Kind {
		case parse.LoopInvariant:
			loop.Invariants = append(loop.Invariants, t.condition(c))
		case parse.Decreases:
			measure = append(measure, c)
		case parse.Assignable:
			writable = append(writable, t.frameOf(c)...)
			loop.Frame = writable.frame(t.program)
		default:
			bailout.With(unsupported(c.Span, "JML's `"+c.Keyword+"` on a loop"))
		}
	}
	if measure != nil {
		loop.Decreases = t.measure(measure)
	}
}

// measure puts the terms of the clauses in dictionary order.
func (t *translator) measure(clauses []*parse.Clause) *spec.Measure {
	m := &spec.Measure{Span: clauses[0].Span}
	for _, c := range clauses {
		terms := c.Exprs
		if e := terms[0]; len(terms) == 1 && e.Kind == parse.Call && e.Args[0].Is(`\dl_intPair`) && len(e.Args) == 3 {
			terms = e.Args[1:]
		}
		for _, e := range terms {
			m.Terms = append(m.Terms, t.as(e, bigintType).term)
		}
	}
	return m
}

// guessBounds says that a counter which only the head of a `for` steps never goes back behind its start.
// Like a guessed measure, that is proved before it is used.
func (t *translator) guessBounds(s *parse.Statement, given func(*logic.Expr)) {
	for i, step := range s.Else {
		e := step.Expr
		if e == nil || !e.Assigns() || e.Args[0].Kind != parse.Name || !additive(e) || e.Args[1].Kind != parse.Number || e.Args[1].Value.Sign() < 0 {
			continue
		}
		counter, others := t.names[e.Args[0].Text], &parse.Statement{Expr: s.Expr, Body: s.Body, Else: slices.Delete(slices.Clone(s.Else), i, i+1)}
		if counter.variable == nil || !counter.typ.numeric() || others.Assigns(e.Args[0].Text) || t.integers == Wrap && e.Args[1].Value.BitLen() > 1 {
			continue
		}
		low, high := t.save(value{term: counter.variable.At(), typ: counter.typ}, s.Span).term, counter.variable.At()
		if e.Text == "-" {
			low, high = high, low
		}
		given(atMost(low, high))
	}
}

func additive(e *parse.Expr) bool { return e.Text == "+" || e.Text == "-" }

// guessMeasure adds up how far the variables that a loop changes are from the bounds that its condition sets them.
func (t *translator) guessMeasure(s *parse.Statement) *spec.Measure {
	sum, rounds := zero, &parse.Statement{Expr: s.Expr, Body: s.Body, Else: s.Else}
	for _, e := range s.Expr.Conjuncts() {
		if e.Kind != parse.Binary || !slices.Contains([]string{"<", "<=", ">", ">=", "!="}, e.Text) {
			continue
		}
		var moves func(side *parse.Expr) bool
		moves = func(side *parse.Expr) bool {
			return side.Kind == parse.Name && rounds.Assigns(side.Text) || additive(side) && slices.ContainsFunc(side.Args, moves)
		}
		if slices.ContainsFunc(e.Args, moves) {
			attempt(func() {
				distance := t.arithmetic("-", t.expr(e.Args[0]), t.expr(e.Args[1]), e.Span).term
				rising := logic.Truth(e.Text[0] == '<')
				if e.Text == "!=" {
					rising = less(distance, zero)
				}
				sum = plus(sum, logic.Ite(rising, negate(distance), distance))
			})
		}
	}
	if sum == zero {
		return nil
	}
	return &spec.Measure{Span: s.Span, Terms: []*logic.Expr{sum}}
}
