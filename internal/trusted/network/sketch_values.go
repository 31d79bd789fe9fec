package network

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/logic"
)

// variablesAfter replaces the variables of the state that the step reaches by what they become.
func (s *Sketch) variablesAfter(e *logic.Expr) *logic.Expr {
	return Rewrite(e, func(e *logic.Expr) *logic.Expr {
		name := e.Symbol()
		switch {
		case !e.Has(logic.ReadsState):
			return e
		case e.Op() != logic.OpRef || name.Kind != logic.Variable:
			return nil
		}
		args := e.Map(s.variablesAfter).Args()
		value := bailout.Must(logic.Make(logic.Head{Op: logic.OpOld, Symbol: name}, args...))
		if k := s.Kept[name]; k != nil {
			for _, effect := range k.Effects() {
				value = s.updated(k, effect, args, value)
			}
		}
		for _, entry := range slices.Backward(s.entries[name]) {
			value = logic.Ite(logic.AllEqual(args, entry.args), entry.value, value)
		}
		return value
	})
}

// updated returns one entry of a kept variable after an effect, given its value before that.
func (s *Sketch) updated(k *logic.Kept, e logic.Effect, args []*logic.Expr, value *logic.Expr) *logic.Expr {
	if e.Guard.MentionsFunc(func(name *logic.Symbol) bool { return s.Kept[name] != nil && readsAfter(e.Guard, name) }) {
		s.provisos = append(s.provisos, logic.Never)
		return value
	}
	// apply takes one match, if the values of its variables are known. Otherwise there must be none.
	apply := func(unknown []*logic.Symbol, matches *logic.Expr, σ logic.Substitution) {
		before := witness(k.Variable.Sort)
		after := Replace(e.Value, k.Target(), logic.Ref(before))
		for i, x := range k.Params {
			σ[x] = args[i]
		}
		matches = logic.And(matches, s.variablesAfter(s.acts(e.Guard)))
		if after = s.variablesAfter(after); len(unknown) > 0 && after.Mentions(append(e.Match, before)...) {
			s.provisos = append(s.provisos, logic.Not(Exists(slices.Concat(unknown, e.Match, k.Params), matches)))
			return
		}
		σ[before] = value
		value = logic.Ite(Exists(unknown, substitute(matches, σ)), substitute(after, σ), value)
	}
	if e.Action == nil {
		apply(e.Match, logic.True, logic.Substitution{})
		return value
	}
	for _, c := range s.candidates {
		if c = c.instance(); c.name != e.Action.Symbol() {
			continue
		}
		σ, unknown := logic.Substitution{}, c.each
		for _, x := range e.Match {
			if i := slices.Index(e.Action.Args(), logic.Ref(x)); i >= 0 && x.Sort.Accepts(c.args[i].Sort()) {
				σ[x] = c.args[i]
			} else {
				unknown = append(unknown, x)
			}
		}
		apply(unknown, logic.And(c.there, logic.AllEqual(arguments(e.Action), c.args)), σ)
	}
	return value
}

// These bound the cases that [Sketch.Exists] writes out. Beyond them it leaves a quantifier, which says the same.
const maxChoices, maxBounds = 6, 8

// Exists returns the condition for some value of x to make e true. Where it
// can, it tries one value from each stretch on which the comparisons in e agree.
func (s *Sketch) Exists(x *logic.Symbol, e *logic.Expr) *logic.Expr {
	if !e.Mentions(x) {
		return e
	}
	rest, some := logic.True, logic.True
	for _, part := range logic.Operands(logic.OpAnd, e) {
		if part.Mentions(x) {
			some = logic.And(some, part)
		} else {
			rest = logic.And(rest, part)
		}
	}
	values, complete := samples(logic.Ref(x), some)
	unnamed := logic.Never
	if !x.Sort.Finite() && !s.bounded(x.Sort) {
		unnamed = s.unnamed(x, some)
	}
	if !complete || s.linked(x, some) > maxChoices || x.Sort.Kind == logic.Opaque && s.bounded(x.Sort) {
		return logic.And(rest, logic.Or(unnamed, Exists([]*logic.Symbol{x}, some)))
	}
	for _, value := range values {
		unnamed = logic.Or(unnamed, substitute(some, logic.Substitution{x: value}))
	}
	return logic.And(rest, simplest(unnamed))
}

// linked counts the unknowns in the conjuncts that mention x.
func (s *Sketch) linked(x *logic.Symbol, e *logic.Expr) int {
	parts := slices.DeleteFunc(logic.Operands(logic.OpAnd, e), func(part *logic.Expr) bool { return !part.Mentions(x) })
	return len(slices.DeleteFunc(logic.Symbols(parts...), func(y *logic.Symbol) bool { return !slices.Contains(s.unknowns, y) }))
}

// bounded reports whether an `assume` may say how many values an opaque sort has. Otherwise there are always more.
func (s *Sketch) bounded(sort *logic.Sort) bool {
	return slices.ContainsFunc(s.Laws, func(law logic.Law) bool { return Bounds(law, sort) })
}

// Bounds reports whether a law may say how many values an opaque sort has.
func Bounds(law logic.Law, sort *logic.Sort) bool {
	if sort.Kind != logic.Opaque || law.Kind != logic.Assumption {
		return false
	}
	for e := range logic.Subexprs(core(law.Formula)) {
		if e.Op() == logic.OpEqual && e.Arg(0).Sort() == sort && !e.Closed() {
			return true
		}
	}
	return false
}

// unnamed returns what e says of some values for x that nothing else has: numbers below or above all others. It is false if that is not known.
func (s *Sketch) unnamed(x *logic.Symbol, e *logic.Expr) *logic.Expr {
	some := logic.Never
	for _, side := range []int{0, 1} { // of < on which x makes it true
		var visit func(e *logic.Expr) *logic.Expr
		visit = func(e *logic.Expr) *logic.Expr {
			i := slices.Index(e.Args(), logic.Ref(x))
			compared := i >= 0 && (e.Op() == logic.OpEqual || e.Op() == logic.OpLess) && e.Closed() && !e.Arg(1-i).Mentions(x)
			switch {
			case compared || i >= 0 && s.Relations[e.Symbol()]:
				return logic.Truth(e.Op() == logic.OpLess && i == side)
			case e.Op() == logic.OpForall && e.Closed() && e.Mentions(x):
				z := e.Variable()
				if body := logic.Open(e, logic.Ref(z)); s.Few(logic.Not(body), z) {
					return logic.Not(Exists([]*logic.Symbol{z}, logic.Not(Rewrite(body, visit))))
				}
			}
			return nil
		}
		if far := Rewrite(e, visit); !far.Mentions(x) {
			some = logic.Or(some, far)
		}
	}
	return some
}

// Few reports whether only finitely many values of a variable can make a condition true.
func (s *Sketch) Few(e *logic.Expr, x *logic.Symbol) bool {
	switch either, some := e.Negated(logic.OpAnd), e.Negated(logic.OpForall); {
	case x.Sort.Finite() || e == logic.Never:
		return true
	case e.Op() == logic.OpAnd:
		return s.Few(e.Arg(0), x) || s.Few(e.Arg(1), x)
	case either != nil:
		return s.Few(logic.Not(either.Arg(0)), x) && s.Few(logic.Not(either.Arg(1)), x)
	case some != nil:
		return s.Few(logic.Not(some.Arg(0)), x)
	case e.Op() == logic.OpContains:
		e = e.Arg(0)
	case !s.Relations[e.Symbol()]:
		return false
	}
	return slices.Contains(e.Args(), logic.Ref(x))
}

// samples returns values for x. They are complete if e only compares x with them, or with values between them.
func samples(x, e *logic.Expr) (values []*logic.Expr, complete bool) {
	sort := x.Sort()
	if sort.Finite() {
		return Members(sort), true
	}
	var bounds []*logic.Expr
	ordered := false
	for part := range logic.Subexprs(e) {
		i := slices.Index(part.Args(), x)
		if i < 0 {
			continue
		}
		if part.Op() != logic.OpEqual && part.Op() != logic.OpLess || !part.Closed() ||
			!sort.Accepts(part.Arg(1-i).Sort()) || part.Arg(1-i).Mentions(x.Symbol()) {
			return nil, false
		}
		bounds, ordered = union(bounds, []*logic.Expr{part.Arg(1 - i)}), ordered || part.Op() == logic.OpLess
	}
	if !ordered || len(bounds) > maxBounds {
		return bounds, !ordered
	}
	one := logic.Integer(1)
	for i, bound := range bounds {
		values = append(values, bound, fold(logic.New(logic.OpSub, bound, one)), fold(logic.New(logic.OpAdd, bound, one)))
		for _, earlier := range bounds[:i] {
			if sort == logic.Real {
				values = append(values, fold(logic.New(logic.OpDivide, fold(logic.New(logic.OpAdd, bound, earlier)), logic.Integer(2))))
			}
		}
	}
	return values, true
}

// Members lists the values of a finite sort, as core expressions.
func Members(sort *logic.Sort) []*logic.Expr {
	if sort == logic.Bool {
		return []*logic.Expr{logic.Never, logic.True}
	}
	return sort.Values()
}
