package values

import "github.com/clprove/clprove/logic"

// Length returns the number of elements of a sequence.
func Length(s *logic.Expr) *logic.Expr { return logic.New(logic.OpLength, s) }

// Tabulate returns the sequence of at(0), …, at(length-1). It is empty unless the length is positive.
func Tabulate(element *logic.Sort, length *logic.Expr, at func(index *logic.Expr) *logic.Expr) *logic.Expr {
	return logic.New(logic.OpSeqOf, Lambda(logic.MapOf(logic.Int, element), at), length)
}

// Seq returns the sequence of these elements, which are of that sort.
func Seq(sort *logic.Sort, elements ...*logic.Expr) *logic.Expr {
	var among func(k *logic.Expr, from, to int) *logic.Expr
	among = func(k *logic.Expr, from, to int) *logic.Expr {
		switch middle := (from + to) / 2; to - from {
		case 0:
			return Unspecified(sort)
		case 1:
			return elements[from]
		default:
			return ite(less(k, logic.Integer(int64(middle))), among(k, from, middle), among(k, middle, to))
		}
	}
	return Named("seq", Tabulate(sort, logic.Integer(int64(len(elements))), func(k *logic.Expr) *logic.Expr {
		return among(k, 0, len(elements))
	}), elements...)
}

// Unspecified returns a value of which nothing is known. A sequence has it where it has no element.
func Unspecified(sort *logic.Sort) *logic.Expr { return logic.Ref(logic.SeqOf(sort).Outside) }

// IsUnspecified reports whether a symbol is that of [Unspecified].
func IsUnspecified(s *logic.Symbol) bool {
	_, is := s.Origin.(*logic.Sort)
	return is
}

// IsUndefined reports whether a symbol is an unspecified map, in which the Java translation keeps the values of undefined calls.
func IsUndefined(s *logic.Symbol) bool { return IsUnspecified(s) && s.Sort.Key != nil }

// Concat returns the elements of s and then those of t.
func Concat(s, t *logic.Expr) *logic.Expr {
	return method("concat", Tabulate(s.Sort().Element, plus(Length(s), Length(t)), func(k *logic.Expr) *logic.Expr {
		return ite(less(k, Length(s)), Select(s, k), Select(t, minus(k, Length(s))))
	}), s, t)
}

// Append returns a sequence with one more element at its end.
func Append(s, last *logic.Expr) *logic.Expr {
	return method("append", Concat(s, Seq(s.Sort().Element, last)), s, last)
}

// Slice returns the sequence of s[from], …, s[to-1], of a sequence or a map from Int.
func Slice(s, from, to *logic.Expr) *logic.Expr {
	return method("slice", Tabulate(s.Sort().Element, minus(to, from), func(k *logic.Expr) *logic.Expr {
		return Select(s, plus(k, from))
	}), s, from, to)
}

// Reverse returns the elements from the last to the first.
func Reverse(s *logic.Expr) *logic.Expr {
	return method("reverse", Tabulate(s.Sort().Element, Length(s), func(k *logic.Expr) *logic.Expr {
		return Select(s, minus(minus(Length(s), one), k))
	}), s)
}

// Contains says that a value is an element of a sequence.
func Contains(s, value *logic.Expr) *logic.Expr {
	return method("contains", logic.Not(All(logic.Int, func(k *logic.Expr) *logic.Expr {
		return logic.Not(logic.And(Within(zero, k, Length(s)), logic.Equal(Select(s, k), value)))
	})), s, value)
}

// Occurrences returns how often a sequence holds a value.
func Occurrences(s, value *logic.Expr) *logic.Expr {
	elements, end := spread(s)
	places := Lambda(SetOf(logic.Int), func(k *logic.Expr) *logic.Expr { return logic.Equal(Select(elements, k), value) })
	return method("count", Count(places, zero, end), s, value)
}

// spread returns what has the elements of s at its places, and its length, or else no more than 0 if it is empty.
func spread(s *logic.Expr) (elements, end *logic.Expr) {
	if made, err := logic.Translate(s); err == nil && made.Op() == logic.OpSeqOf {
		return made.Arg(0), made.Arg(1)
	}
	return s, Length(s)
}

// Total returns the sum of a sequence of numbers.
func Total(s *logic.Expr) *logic.Expr {
	elements, end := spread(s)
	terms := Lambda(logic.MapOf(logic.Int, s.Sort().Element), func(k *logic.Expr) *logic.Expr { return Select(elements, k) })
	return method("sum", Sum(terms, zero, end), s)
}

// Permutes says that two sequences have one length, and hold each value equally often.
func Permutes(s, t *logic.Expr) *logic.Expr {
	return method("permutes", logic.And(logic.Equal(Length(s), Length(t)), All(s.Sort().Element, func(v *logic.Expr) *logic.Expr {
		return logic.Equal(Occurrences(s, v), Occurrences(t, v))
	})), s, t)
}
