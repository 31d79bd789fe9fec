package java

import (
	"maps"
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/java/parse"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/values"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// enter returns the translator for the specification or the value of a method, which gets `this` first if it has one.
func (t *translator) enter(m *method, args []value) *translator {
	inner := t.in(m.class, nil)
	if len(args) > len(m.params) {
		inner, args = t.in(m.class, args[0].term), args[1:]
	}
	for i, param := range m.Params {
		inner.bind(param.Name.Text, args[i])
	}
	inner.wraps = m.class.selected(m.Modifiers, parse.SpecMath) == parse.SpecJavaMath
	return inner
}

// inSpecifications reports whether some JML has the name of a method.
func (m *method) inSpecifications(files []*parse.File) bool {
	return slices.ContainsFunc(files, func(file *parse.File) bool { return file.Words["@"+m.Name.Text] })
}

// apply returns the value of a method in a specification. That is the value of its body, which must have no effect.
// Where the body has a loop, or cannot be used, an `ensures \result == …` takes its place.
func (t *translator) apply(m *method, args []value, at syntax.Span) value {
	refuseIf(m.result == voidType, at, "`%s` has no value", m.Name.Text)
	if m.macro != nil {
		return t.expand(m.macro, args)
	}
	m.macro, t.functions = &macro{name: m.fullName(), span: m.Name.Span, result: m.result}, append(t.functions, m)
	m.macro.body = func(t *translator, args []value) (v value) {
		err := unsupported(m.Name.Span, "a method in a specification that has neither a body nor an `ensures \\result == …`; that may name an `instance model` field")
		byBody := func(loops bool) bool {
			if inner := t.enter(m, args); m.Body != nil && m.mayDiverge() {
				err = unsupported(m.Name.Span, "a method in a specification that need not end")
			} else if m.Body != nil {
				if t.arithmeticOf(m) == Wrap && m.class.file != t.library {
					inner.integers = Wrap
				}
				err = attempt(func() { v = inner.evaluate(m.Body.Body, flow{result: m.result, loops: loops}) })
			}
			return err == nil
		}
		if !byBody(false) && !t.promised(m, args, &v) && !byBody(true) {
			bailout.With(err)
		}
		return v
	}
	m.macro.measure = func(t *translator, args []value) []*logic.Expr { return termsOf(t.measureOf(m, args)) }
	return t.expand(m.macro, args)
}

// undefined returns the value of a call that throws here, or that its contract says nothing of. No two calls need to share it.
func (t *translator) undefined(result *typ) value {
	t.calls++
	keys, sort := []*logic.Expr{integer(t.calls)}, result.sort
	for _, name := range slices.Sorted(maps.Keys(t.names)) {
		keys = append(keys, t.term(t.names[name].value))
	}
	for _, key := range slices.Backward(keys) {
		sort = logic.MapOf(key.Sort(), sort)
	}
	entry := values.Unspecified(sort)
	for _, key := range keys {
		entry = values.Select(entry, key)
	}
	return valueOf(entry, result)
}

func (m *method) mayDiverge() bool {
	return slices.ContainsFunc(m.lineage(), func(m *method) bool { return slices.ContainsFunc(m.Cases, diverges) })
}

func diverges(c *parse.Case) bool {
	return slices.ContainsFunc(ofKind(c.Clauses, parse.Diverges), func(c *parse.Clause) bool { return c.Exprs[0].Is("true") })
}

func termsOf(measure *spec.Measure) []*logic.Expr {
	if measure == nil {
		return nil
	}
	return measure.Terms
}

// promised finds the value that the contract of a method gives it in each case in which it returns, and reports whether there is one.
func (t *translator) promised(m *method, args []value, v *value) (found bool) {
	*v = t.enter(m, args).undefined(m.result)
	isResult := func(e *parse.Expr) bool { return e.Is(`\result`) }
	call := *t
	call.hasOld, call.instant = true, true
	for _, c := range call.casesOf(m, args) {
		var term *parse.Expr
		for _, clause := range ofKind(c.Clauses, parse.Ensures) {
			for _, e := range clause.Exprs[0].Conjuncts() {
				for side := 0; side < 2 && term == nil && e.Kind == parse.Binary && (e.Text == "==" || e.Text == "<==>"); side++ {
					other := e.Args[1-side]
					if isResult(e.Args[side]) && !other.Any(isResult) && (other.Kind != parse.Call || other.Args[0].Text != m.Name.Text) {
						term = other
					}
				}
			}
		}
		frames := ofKind(c.Clauses, parse.Assignable)
		pure := m.has(parse.Pure|parse.Model) || len(frames) > 0 && !slices.ContainsFunc(frames, func(frame *parse.Clause) bool { return len(c.frameOf(frame)) > 0 })
		if term != nil && pure {
			*v, found = either(c.applies(), c.as(term, m.result), *v), true
		} else if c.Behaviour != parse.Exceptional {
			return false
		}
	}
	if found && !slices.Contains(t.promises, m) {
		t.promises = append(t.promises, m)
	}
	return found
}

// A flow says how the value of a method goes on after some of its statements: at their end, at a `break` and at a `continue`.
type flow struct {
	result              *typ
	loops               bool // they may be turned into recursive functions
	next, leave, resume func(*translator) value
}

// only returns t without the names that have been declared since another scope.
func (t *translator) only(outer *translator) *translator {
	t = t.nested()
	maps.DeleteFunc(t.names, func(name string, _ binding) bool { return outer.names[name].typ == nil })
	return t
}

// evaluate returns what a method returns if it goes on with some statements.
func (t *translator) evaluate(body []*parse.Statement, f flow) value {
	outer, end := t, f
	end.next = func(last *translator) value {
		if f.next == nil {
			return last.undefined(f.result)
		}
		return f.next(last.only(outer))
	}
	t = t.nested()
	for i, s := range body {
		t.spend(s.Span)
		rest := f
		rest.next = func(inner *translator) value { return inner.evaluate(body[i+1:], end) }
		switch e := s.Expr; {
		case s.Kind == parse.Return && e != nil:
			return t.as(e, f.result)
		case s.Kind == parse.Throw:
			return t.undefined(f.result)
		case s.Kind == parse.Break && s.Text == "" && f.leave != nil:
			return f.leave(t)
		case s.Kind == parse.Continue && s.Text == "" && f.resume != nil:
			return f.resume(t)
		case s.Kind == parse.Block:
			return t.evaluate(s.Body, rest)
		case s.Kind == parse.If:
			return either(t.formula(e), t.evaluate(s.Body, rest), t.evaluate(s.Else, rest))
		case s.Kind == parse.Switch:
			return t.evaluateSwitch(s, rest)
		case s.Kind == parse.For && f.loops && s.Parts != nil:
			loop := *s
			loop.Parts = nil
			return t.evaluate(append(slices.Clip(s.Parts), &loop), rest)
		case s.Kind == parse.For && f.loops && e != nil:
			return t.evaluateLoop(s, rest)
		case s.Kind == parse.Declare:
			for _, v := range s.Vars {
				refuseIf(v.Modifiers.Has(parse.Ghost) && (t.findField(v.Name.Text) != nil || t.names[v.Name.Text].typ != nil), v.Name.Span, "this ghost hides a variable")
				of := t.typ(v.Type)
				if t.bind(v.Name.Text, valueOf(of.initial(), of)); v.Value != nil {
					t.bind(v.Name.Text, t.as(v.Value, of))
				}
			}
		case (s.Kind == parse.Evaluate || s.Kind == parse.Set) && e.Assigns() && e.Args[0].Kind == parse.Name && t.names[e.Args[0].Text].typ != nil:
			earlier, v := t.names[e.Args[0].Text].value, t.expr(e.Args[1])
			if e.Text != "" {
				if v = t.operator(e.Text, earlier, v, e.Span); !v.typ.within(earlier.typ) {
					v = t.cast(v, earlier.typ, e.Span)
				}
			}
			t.bind(e.Args[0].Text, t.convert(v, earlier.typ, e.Span))
		case s.Kind != parse.Assert && s.Kind != parse.JavaAssert && s.Kind != parse.Assume:
			bailout.With(unsupported(s.Span, "this statement in a method that a specification calls, unless the method ensures `\\result == …`"))
		}
	}
	return end.next(t)
}

func (t *translator) evaluateSwitch(s *parse.Statement, f flow) value {
	inside, first := f, t.firstBranch(s)
	inside.leave = func(last *translator) value { return f.next(last.only(t)) }
	v := f.next(t)
	var following []*parse.Statement
	for i, branch := range slices.Backward(s.Parts) {
		following = slices.Concat(branch.Body, following)
		v = either(logic.Equal(first, integer(i)), t.evaluate(following, inside), v)
	}
	return v
}

// evaluateLoop makes a recursive function of a loop and of all that follows it, whose arguments are the variables.
func (t *translator) evaluateLoop(s *parse.Statement, f flow) value {
	names := slices.Sorted(maps.Keys(t.names))
	with := func(state *translator, args []value) *translator {
		inner := state.in(t.class, nil)
		for i, name := range names {
			inner.bind(name, args[i])
		}
		inner.integers, inner.wraps = t.integers, t.wraps
		return inner
	}
	round := func(state *translator) value {
		var args []value
		for _, name := range names {
			args = append(args, state.names[name].value)
		}
		return state.expand(t.loops[s.Span], args)
	}
	if t.loops[s.Span] == nil {
		line, _ := s.Span.Source.Position(s.Span.Start)
		t.loops[s.Span] = &macro{name: t.class.Name + ".loop" + integer(line).Head().Text, span: s.Span, result: f.result}
		t.loops[s.Span].body = func(state *translator, args []value) value {
			head, inside := with(state, args), flow{result: f.result} // a loop inside would need a function that calls this one
			inside.leave = func(last *translator) value { return f.next(last.only(head)) }
			inside.resume = func(last *translator) value {
				return last.only(head).evaluate(s.Else, flow{result: f.result, next: round})
			}
			inside.next = inside.resume
			return either(head.formula(s.Expr), head.evaluate(s.Body, inside), f.next(head))
		}
		t.loops[s.Span].measure = func(state *translator, args []value) []*logic.Expr {
			if clauses := ofKind(s.Clauses, parse.Decreases); len(clauses) > 0 {
				return with(state, args).specification().measure(clauses).Terms
			}
			return termsOf(with(state, args).specification().guessMeasure(s))
		}
	}
	return round(t)
}

// useContracts tells each procedure what the contracts of recursive methods say of their values,
// which takes an induction to see. One that the proof of such a contract may rest on is not told.
func (p *program) useContracts() {
	type use struct {
		user, function *procedure
		known          *spec.Statement
	}
	var uses []use
	for _, made := range p.procedures {
		m := made.source
		if m == nil || m.macro == nil || !m.specified() || made.inline || made.Abstract || made.throws || slices.Contains(p.promises, m) {
			continue
		}
		var symbols []*logic.Symbol
		var known *spec.Statement
		if attempt(func() { symbols, known = p.contractLemma(made) }) != nil || symbols == nil {
			continue
		}
		for _, user := range p.procedures {
			if !user.Abstract && user.source != m && mentions(user.Procedure, symbols) {
				uses, user.callees = append(uses, use{user, made, known}), append(user.callees, made)
			}
		}
	}
	for _, u := range uses {
		if slices.Contains(u.function.reached(true), u.user) {
			continue
		}
		if slices.ContainsFunc(spec.Written(u.user.Body), func(v *spec.Var) bool { return v.Framed() && u.known.Value.Mentions(v.Value) }) {
			u.user.Body = append(reminded(u.user.Body, u.known), u.known)
		}
		u.user.Body = append([]*spec.Statement{u.known}, u.user.Body...)
	}
}

// contractLemma returns the recursive functions in a method's value, and says that its contract holds of that value for all arguments.
func (p *program) contractLemma(made *procedure) ([]*logic.Symbol, *spec.Statement) {
	m, given, put := made.source, conjunction(made.Requires), logic.Substitution{p.heap.Thrown.Value: zero}
	var args []value
	var bound []*logic.Symbol
	for i, of := range append([]*typ{m.class}, m.params...)[1+len(m.params)-len(made.Params):] {
		param := made.Params[i]
		args, bound = append(args, valueOf(param.At(), of)), append(bound, unknown(param.Name, of.sort))
		if put[param.Value] = logic.Ref(bound[i]); param.Typed != nil {
			given = logic.And(given, param.Typed)
		}
	}
	t := (&translator{program: p}).in(m.class, nil)
	result := t.term(t.apply(m, args, made.Span))
	ensured := logic.Put(logic.Present(conjunction(made.Ensures)), []*logic.Symbol{made.Result.Value}, []*logic.Expr{result})
	fact := logic.Forall(bound, bailout.Must(put.Apply(logic.Implies(given, ensured))))
	function := slices.DeleteFunc(logic.Symbols(result), func(s *logic.Symbol) bool { return !recursive(s) })
	if len(function) == 0 || ensured == logic.True {
		return nil, nil
	}
	return function, lemma(fact, made.Span)
}

// mentions reports whether a procedure's contract or body, or the contract of a callee, has one of the symbols.
func mentions(p *spec.Procedure, symbols []*logic.Symbol) bool {
	all := slices.Concat(p.Requires, p.Ensures)
	for s := range spec.Statements(p.Body) {
		if all = append(all, s.Invariants...); s.Callee != nil {
			all = append(append(all, s.Callee.Requires...), s.Callee.Ensures...)
		} else if s.Value != nil {
			all = append(all, spec.Condition{Formula: s.Value})
		}
	}
	return slices.ContainsFunc(all, func(c spec.Condition) bool { return c.Formula.Mentions(symbols...) })
}
