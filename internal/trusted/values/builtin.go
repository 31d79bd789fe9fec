package values

import (
	"sync"
	"weak"

	"github.com/clprove/clprove/logic"
)

// A Builtin is a family of functions, with one for each sort of map that it takes first.
// Package smt has their theory, and package model computes them.
type Builtin string

// The built-in functions. All but SizeOf take a map from Int to numbers, and a range of its keys.
const (
	SumOf     Builtin = "sum"
	ProductOf Builtin = "product"
	MaxOf     Builtin = "max"
	SizeOf    Builtin = "size"
)

type builtinKey struct {
	Builtin
	of weak.Pointer[logic.Sort]
}

// builtins holds its symbols weakly, since a sort would keep its file in memory.
var (
	builtins     = map[builtinKey]weak.Pointer[logic.Symbol]{}
	builtinsLock sync.Mutex
)

// Symbol returns the function of the family for a sort of map, or nil if there is none.
func (b Builtin) Symbol(of *logic.Sort) *logic.Symbol {
	s := &logic.Symbol{Name: string(b), Sort: logic.Int, Params: []logic.Param{{Name: "of", Sort: of}}, Origin: b, Definition: &logic.Body{}}
	switch {
	case b == SizeOf && IsSet(of):
	case (b == SumOf || b == ProductOf || b == MaxOf) && of.Kind == logic.Maps && of.Key == logic.Int && of.Element.Numeric():
		s.Sort, s.Params = of.Element, append(s.Params, logic.Param{Name: "from", Sort: logic.Int}, logic.Param{Name: "to", Sort: logic.Int})
	default:
		return nil
	}
	builtinsLock.Lock()
	defer builtinsLock.Unlock()
	key := builtinKey{b, weak.Make(of)}
	if known := builtins[key].Value(); known != nil {
		return known
	}
	builtins[key] = weak.Make(s)
	return s
}

// BuiltinOf returns the family of a symbol, which may be nil, or "".
func BuiltinOf(s *logic.Symbol) (b Builtin) {
	if s != nil {
		b, _ = s.Origin.(Builtin)
	}
	return b
}

func (b Builtin) apply(args ...*logic.Expr) *logic.Expr {
	return logic.Ref(b.Symbol(args[0].Sort()), args...)
}

// Sum returns f[from] + … + f[to-1], or 0 if the range is empty.
func Sum(f, from, to *logic.Expr) *logic.Expr { return SumOf.apply(f, from, to) }

// Product returns f[from] * … * f[to-1], or 1 if the range is empty.
func Product(f, from, to *logic.Expr) *logic.Expr { return ProductOf.apply(f, from, to) }

// Max returns the greatest of f[from], …, f[to-1]. Of an empty range nothing is known.
func Max(f, from, to *logic.Expr) *logic.Expr { return MaxOf.apply(f, from, to) }

// Min is like [Max].
func Min(f, from, to *logic.Expr) *logic.Expr {
	negated := Lambda(f.Sort(), func(k *logic.Expr) *logic.Expr { return logic.New(logic.OpNegate, Select(f, k)) })
	return method("min", logic.New(logic.OpNegate, Max(negated, from, to)), f, from, to)
}

// Count returns how many of from, …, to-1 are in a set.
func Count(set, from, to *logic.Expr) *logic.Expr {
	ones := Lambda(logic.MapOf(logic.Int, logic.Int), func(k *logic.Expr) *logic.Expr { return ite(Select(set, k), one, zero) })
	return method("count", Sum(ones, from, to), set, from, to)
}

// Size returns the number of members of a set, or -1 if it is infinite.
func Size(set *logic.Expr) *logic.Expr { return SizeOf.apply(set) }
