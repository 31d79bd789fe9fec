package elaborate

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	vals "github.com/clprove/clprove/internal/trusted/values"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// total elaborates `sum x: T. term` as a variable of the system, which gets it if it is new.
func (r memberReader) total(e *syntax.Expr) *logic.Expr {
	if r.system == nil {
		fail(e.Span, "a sum over instances stands in a system, or after its |=")
	}
	sum := &spec.Sum{Each: &logic.Symbol{Name: e.Text, Kind: logic.Constant, Sort: r.sort(syntax.Ident{Text: e.Args[0].Text, Span: e.Args[0].Span})}, Span: e.Span}
	if !slices.ContainsFunc(r.system.Machines, func(m *spec.Machine) bool { return m.This != nil && m.This.Sort == sum.Each.Sort }) {
		fail(e.Args[0].Span, "no machine of `%s` has an instance for each %s, so there is nothing to add up", r.system.Name, e.Args[0].Text)
	}
	key := r.summand(sum, e.Args[1])
	for _, v := range r.system.Vars() {
		if v.Sum != nil && v.Sum.Each.Sort == sum.Each.Sort && len(v.Value.Params) == len(key) && (key == nil || v.Sum.Key.Sort == sum.Key.Sort) &&
			v.Sum.At(logic.Ref(sum.Each), logic.Refs([]*logic.Symbol{sum.Key}[:len(key)])...) == sum.Term {
			return logic.Ref(v.Value, key...)
		}
	}
	if r.Scope.system != nil {
		fail(e.Span, "a script can use only the sums of its claim and its system; put this one in an `invariant`")
	}
	owner, shape, keys := &spec.Machine{Hidden: true}, spec.Scalar, (*logic.Sort)(nil)
	if key != nil {
		shape, keys = spec.Map, sum.Key.Sort
	}
	v := newVar("("+e.String()+")", shape, owner, keys, sum.Term.Sort())
	v.Sum, owner.Vars = sum, []*spec.Var{v}
	var first logic.Store
	for _, own := range r.system.Vars() {
		if own.Initial != nil && own.Shape != spec.Array {
			first = first.With(logic.Term(own.Value, symbolic.Core(own.Initial)))
		}
		if own.Shape == spec.Set {
			first = first.With(logic.Term(own.Size, logic.Integer(0)))
		}
	}
	if isZero(symbolic.View{Now: first}.Read(sum.Term)) {
		v.Initial = logic.Integer(0)
	}
	r.system.Machines = append(slices.Clip(r.system.Machines), owner)
	return logic.Ref(v.Value, key...)
}

// isZero reports whether a term is plainly 0.
func isZero(e *logic.Expr) bool {
	switch e.Op() {
	case logic.OpAdd, logic.OpSub:
		return isZero(e.Arg(0)) && isZero(e.Arg(1))
	case logic.OpMul:
		return isZero(e.Arg(0)) || isZero(e.Arg(1))
	case logic.OpIte:
		return isZero(e.Arg(1)) && isZero(e.Arg(2))
	}
	return e.Op() == logic.OpNumber && e.Number().Sign() == 0
}

// summand reads the term of a sum. It returns the variable from outside that the term reads, if there is one.
func (r memberReader) summand(sum *spec.Sum, e *syntax.Expr) (key []*logic.Expr) {
	outside, meant := r.environment, map[*logic.Symbol]*logic.Expr{}
	r.environment = environment{}
	for i, l := range outside.locals {
		if l.isValue() || l.symbol != nil && l.symbol.Sort.OfValues() && l.symbol.Sort != logic.Bool && len(l.symbol.Params) == 0 {
			standIn := r.bring(logic.NewParam(l.name, l.written()).Symbol(logic.Constant))
			meant[standIn] = untyped((&reader{resolver: resolver{Scope: r.Scope, environment: outside}}).localValue(syntax.Named(syntax.Name, l.name), &outside.locals[i]))
		}
	}
	if r.machine != nil && r.machine.This != nil {
		meant[r.machine.This] = logic.Ref(r.machine.This)
	}
	r.bring(sum.Each)
	term := func() *logic.Expr {
		defer func() { r.environment = outside }()
		return r.ofSort(e, logic.Real)
	}()
	sum.Term = symbolic.Core(r.translatable(term, e.Span))
	for part := range logic.Subexprs(sum.Term) {
		switch s, v := part.Symbol(), spec.VarOf(part.Symbol()); {
		case !part.Present(), s != nil && s.Kind == logic.Variable &&
			(v == nil || v.Owner == nil || v.Owner.This == nil || v.Shape == spec.Timer || part.Arg(0) != logic.Ref(sum.Each)):
			fail(e.Span, "a sum can read only constants and the present variables of `%s`, timers aside; put the rest outside it", sum.Each.Name)
		case meant[s] != nil && (key != nil || s.Sort.Numeric()):
			fail(e.Span, "a sum can read one variable from outside, which is not a number; `%s` is one too many", s.Name)
		case meant[s] != nil:
			sum.Key, key = s, []*logic.Expr{meant[s]}
		}
	}
	return key
}

// checkSums refuses a sum that a step could change for any number of instances, or that has infinitely many terms.
func checkSums(system *spec.System) {
	for _, v := range system.Vars() {
		if v.Sum == nil {
			continue
		}
		for _, t := range system.Changers(v.Sum) {
			if t.Names == nil {
				fail(v.Sum.Span, "the transition at %s may change this sum for instances that its event does not name; put `this` in the event", t.Span.Location())
			}
		}
		for _, m := range system.Machines {
			if m.Unborn != nil && m.This.Sort == v.Sum.Each.Sort && v.Initial == nil {
				fail(v.Sum.Span, "`%s` has infinitely many instances that are not born yet; write `if alive(%s) then … else 0`", m.Name, v.Sum.Each.Name)
			}
		}
	}
}

// supply gives a life cycle infinitely many instances, of which no step takes more than a few out of `start`.
// One that an assumption, a first value or an `initially` might limit, by saying that instances are equal, has any number.
func (r systemReader) supply(m *spec.Machine, d *syntax.Machine) {
	if d.Keyword != syntax.Lifecycle || m.This.Sort.Kind != logic.Opaque || m.Control == nil || states(m)[0].Name != startState {
		return
	}
	for _, t := range m.Transitions {
		if t.Names == nil && t.To != nil && symbolic.Unborn(m, t.Guard) != logic.Never {
			return
		}
	}
	if !limited(r.module, r.system, m.This.Sort) {
		m.Unborn = &logic.Symbol{Name: m.Name + "'unborn", Kind: logic.Constant, Sort: m.This.Sort}
	}
}

// limited reports whether what is given compares quantified values of a sort, may gather them all in a set or its like, or reads a sum.
func limited(module *spec.Module, system *spec.System, sort *logic.Sort) bool {
	var given []*logic.Expr
	for _, law := range module.Laws {
		given = append(given, symbolic.Core(law.Formula))
	}
	for _, m := range system.Machines {
		for _, c := range m.Initially {
			given = append(given, logic.Forall([]*logic.Symbol{m.This}, symbolic.Core(c.Formula)))
		}
		for _, v := range m.Vars {
			if v.Initial != nil {
				given = append(given, symbolic.Core(v.Initial))
			}
		}
	}
	for e := range logic.Subexprs(vals.WithDefinitions(given...)...) {
		compares := e.Op() == logic.OpEqual && e.Arg(0).Sort() == sort && !e.Closed()
		gathers := e.Op() != logic.OpLambda && slices.ContainsFunc(e.Args(), func(arg *logic.Expr) bool { // a function is a lambda too
			return isMadeOf(arg.Sort(), sort) && (!e.Closed() || arg.Op() != logic.OpRef || arg.Symbol().Definition != nil)
		})
		if v := spec.VarOf(e.Symbol()); compares || gathers || v != nil && v.Sum != nil {
			return true
		}
	}
	return false
}

// isMadeOf reports whether a sort is one of maps or sequences that have another as a part, at any depth.
func isMadeOf(s, part *logic.Sort) bool {
	return s.Key != nil && (s.Key == part || s.Element == part || isMadeOf(s.Key, part) || isMadeOf(s.Element, part))
}
