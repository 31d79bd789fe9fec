package reach

import (
	"slices"

	"github.com/clprove/clprove/logic"
)

func changes(term *logic.Expr) bool { return !term.Rigid() }

func witnesses(params []logic.Param) (fresh []*logic.Symbol) {
	for _, p := range params {
		fresh = append(fresh, &logic.Symbol{Name: p.Name, Kind: logic.Witness, Sort: p.Sort})
	}
	return fresh
}

// walk visits a term and, wherever visit returns true, its operands. A large term's shared parts are visited once.
func walk(term *logic.Expr, visit func(*logic.Expr) bool) {
	const small = 64
	var seen map[*logic.Expr]bool
	if size, _ := term.Extent(); size > small {
		seen = map[*logic.Expr]bool{}
	}
	var descend func(e *logic.Expr)
	descend = func(e *logic.Expr) {
		if seen[e] || !visit(e) {
			return
		}
		if seen != nil {
			seen[e] = true
		}
		for _, arg := range e.Args() {
			descend(arg)
		}
	}
	descend(term)
}

func contains(e, part *logic.Expr) (found bool) {
	walk(e, func(e *logic.Expr) bool {
		found = found || e == part
		return !found
	})
	return found
}

// occursOnly reports whether an atom has just one polarity in a formula.
func occursOnly(atom, in *logic.Expr, positive bool) bool {
	switch op := in.Op(); {
	case !contains(in, atom):
		return true
	case op == logic.OpNot || op == logic.OpAnd || op == logic.OpForall:
		return !slices.ContainsFunc(in.Args(), func(part *logic.Expr) bool { return !occursOnly(atom, part, positive != (op == logic.OpNot)) })
	}
	return in == atom && positive
}

// replace puts one closed term for another.
func replace(e, part, by *logic.Expr) *logic.Expr {
	return logic.Replace(e, func(e *logic.Expr, args []*logic.Expr) *logic.Expr {
		if e == part {
			return by
		}
		return logic.Rebuild(e, args)
	})
}

// instance opens a quantifier for each term at once. The result is what the kernel gets by opening them in turn.
func instance(all *logic.Expr, terms []*logic.Expr) *logic.Expr {
	type placed struct {
		*logic.Expr
		depth int
	}
	const worthRemembering = 32
	memo := map[placed]*logic.Expr{}
	var walk func(e *logic.Expr, depth int) *logic.Expr
	walk = func(e *logic.Expr, depth int) (result *logic.Expr) {
		if e.Loose() <= depth {
			return e
		}
		size, _ := e.Extent()
		if size >= worthRemembering {
			if result = memo[placed{e, depth}]; result != nil {
				return result
			}
		}
		switch e.Op() {
		case logic.OpBound:
			result = terms[len(terms)-1-e.Head().Index+depth]
		case logic.OpNot:
			result = logic.Not(walk(e.Arg(0), depth))
		case logic.OpAnd:
			result = logic.And(walk(e.Arg(0), depth), walk(e.Arg(1), depth))
		case logic.OpForall, logic.OpLambda:
			result = e.With(walk(e.Arg(0), depth+1))
		default:
			result = e.Map(func(arg *logic.Expr) *logic.Expr { return walk(arg, depth) })
		}
		if size >= worthRemembering {
			memo[placed{e, depth}] = result
		}
		return result
	}
	for range terms {
		all = all.Arg(0)
	}
	return walk(all, 0)
}

// with adds an item to a short list that lacks it.
func with[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

func atMost(a, b *logic.Expr) *logic.Expr { return logic.Not(logic.New(logic.OpLess, b, a)) }

func isComparison(literal *logic.Expr) bool {
	if literal.Op() == logic.OpNot {
		literal = literal.Arg(0)
	}
	return literal.Op() == logic.OpLess || literal.Op() == logic.OpEqual
}
