// Package values builds terms about maps, sets and sequences from the few
// operators that the logic has, and defines functions over them. It is trusted
// to give each operation its meaning.
//
// Operands may hold bound variables. A result need not be core: it is shown by its name until it is translated.
package values

import "github.com/clprove/clprove/logic"

// SetOf returns the sort of the sets of a sort. They may be infinite.
func SetOf(member *logic.Sort) *logic.Sort { return logic.MapOf(member, logic.Bool) }

// IsSet reports whether a sort is one of sets.
func IsSet(s *logic.Sort) bool { return s.Kind == logic.Maps && s.Element == logic.Bool }

// Bind returns the map that takes each value of a symbol to the body, as an element of that sort.
func Bind(key *logic.Symbol, element *logic.Sort, body *logic.Expr) *logic.Expr {
	bound := must(logic.Substitution{key: logic.Bound(0, key.Sort)}.Apply(logic.Shift(body, 1)))
	return must(logic.MakeNamed(key.Name, logic.Head{Op: logic.OpLambda, Sort: logic.MapOf(key.Sort, element)}, bound))
}

// Lambda returns the map of a sort that takes each key to what at gives.
func Lambda(sort *logic.Sort, at func(key *logic.Expr) *logic.Expr) *logic.Expr {
	key := &logic.Symbol{Name: "k", Kind: logic.Witness, Sort: sort.Key}
	return Bind(key, sort.Element, at(logic.Ref(key)))
}

// All says that a condition holds of every value of a sort.
func All(sort *logic.Sort, holds func(x *logic.Expr) *logic.Expr) *logic.Expr {
	x := &logic.Symbol{Name: "k", Kind: logic.Witness, Sort: sort}
	return logic.Bind(logic.OpForall, x, holds(logic.Ref(x)))
}

// Select is m[key], of a map or a sequence, and `key in m` of a set.
func Select(m, key *logic.Expr) *logic.Expr { return logic.New(logic.OpSelect, m, key) }

// Store returns a map or a sequence with one entry changed. A sequence keeps its length.
func Store(m, key, value *logic.Expr) *logic.Expr {
	changed := Lambda(logic.MapOf(m.Sort().Key, m.Sort().Element), func(k *logic.Expr) *logic.Expr {
		return ite(logic.Equal(k, key), value, Select(m, k))
	})
	if m.Sort().Kind == logic.Seqs {
		changed = logic.New(logic.OpSeqOf, changed, Length(m))
	}
	return method("with", changed, m, key, value)
}

// Set returns the set of these members, which are of that sort.
func Set(sort *logic.Sort, members ...*logic.Expr) *logic.Expr {
	return Named("set", Lambda(SetOf(sort), func(k *logic.Expr) *logic.Expr {
		some := logic.Never
		for _, member := range members {
			some = logic.Or(some, logic.Equal(k, member))
		}
		return some
	}), members...)
}

// Add returns a set with one more member, unless it has that.
func Add(s, member *logic.Expr) *logic.Expr {
	return method("add", Union(s, Set(s.Sort().Key, member)), s, member)
}

// Remove returns a set without a member.
func Remove(s, member *logic.Expr) *logic.Expr {
	return method("remove", Difference(s, Set(s.Sort().Key, member)), s, member)
}

// Union returns the set of what is in either. Like the next four, it also takes
// two maps to sets, which stand for sets of pairs.
func Union(s, t *logic.Expr) *logic.Expr {
	return method("union", pointwise(s, t, func(a, b *logic.Expr) *logic.Expr { return logic.Or(a, b) }), s, t)
}

// Intersection returns the set of what is in both.
func Intersection(s, t *logic.Expr) *logic.Expr {
	return method("intersect", pointwise(s, t, func(a, b *logic.Expr) *logic.Expr { return logic.And(a, b) }), s, t)
}

// Difference returns the set of what is in s and not in t.
func Difference(s, t *logic.Expr) *logic.Expr {
	return method("minus", pointwise(s, t, func(a, b *logic.Expr) *logic.Expr { return logic.And(a, logic.Not(b)) }), s, t)
}

// Subset says that all of s is in t.
func Subset(s, t *logic.Expr) *logic.Expr {
	return method("subset", everywhere(s, t, logic.Implies), s, t)
}

// Disjoint says that nothing is in both.
func Disjoint(s, t *logic.Expr) *logic.Expr {
	return method("disjoint", everywhere(s, t, func(a, b *logic.Expr) *logic.Expr { return logic.Not(logic.And(a, b)) }), s, t)
}

func pointwise(s, t *logic.Expr, join func(a, b *logic.Expr) *logic.Expr) *logic.Expr {
	if s.Sort() == logic.Bool {
		return join(s, t)
	}
	return Lambda(s.Sort(), func(k *logic.Expr) *logic.Expr { return pointwise(Select(s, k), Select(t, k), join) })
}

func everywhere(s, t *logic.Expr, holds func(a, b *logic.Expr) *logic.Expr) *logic.Expr {
	if s.Sort() == logic.Bool {
		return holds(s, t)
	}
	return All(s.Sort().Key, func(k *logic.Expr) *logic.Expr { return everywhere(Select(s, k), Select(t, k), holds) })
}

// Alike says that two maps or sequences have the same entries, which is what it is for them to be equal.
func Alike(a, b *logic.Expr) *logic.Expr {
	same := func(k *logic.Expr) *logic.Expr { return logic.Equal(Select(a, k), Select(b, k)) }
	if a.Sort().Kind == logic.Maps {
		return All(a.Sort().Key, same)
	}
	return logic.And(logic.Equal(Length(a), Length(b)), All(logic.Int, func(k *logic.Expr) *logic.Expr {
		return logic.Implies(Within(zero, k, Length(a)), same(k))
	}))
}

// Named returns a term that means the first, and is shown as name(operands).
func Named(name string, meaning *logic.Expr, operands ...*logic.Expr) *logic.Expr {
	return must(logic.Make(logic.Head{Op: logic.OpForm, Text: name, Sort: meaning.Sort()}, append([]*logic.Expr{meaning}, operands...)...))
}

// method is [Named] for what is shown as first.name(others).
func method(name string, meaning *logic.Expr, operands ...*logic.Expr) *logic.Expr {
	return Named("."+name, meaning, operands...)
}

// must is for operands of the right sorts, which are the caller's duty, as with [logic.New].
func must(e *logic.Expr, err error) *logic.Expr {
	if err != nil {
		panic(err)
	}
	return e
}

func core(e *logic.Expr) *logic.Expr { return must(logic.Translate(e)) }

var zero, one = logic.Integer(0), logic.Integer(1)

func ite(condition, yes, no *logic.Expr) *logic.Expr {
	return logic.New(logic.OpIte, condition, yes, no)
}
func less(a, b *logic.Expr) *logic.Expr { return logic.New(logic.OpLess, a, b) }

func plus(a, b *logic.Expr) *logic.Expr {
	if b == zero {
		return a
	}
	return logic.New(logic.OpAdd, a, b)
}

func minus(a, b *logic.Expr) *logic.Expr {
	if b == zero {
		return a
	}
	return logic.New(logic.OpSub, a, b)
}

// Within is from <= k and k < to.
func Within(from, k, to *logic.Expr) *logic.Expr {
	return logic.And(logic.Not(less(k, from)), less(k, to))
}
