package logic

import "maps"

// A Value gives a core term for each list of arguments of a symbol.
type Value struct {
	symbol *Symbol
	at     func(args []*Expr) *Expr
	known  map[*Expr]*Expr
}

// NewValue returns the value that at computes for the symbol.
func NewValue(symbol *Symbol, at func(args []*Expr) *Expr) *Value {
	return &Value{symbol, at, map[*Expr]*Expr{}}
}

// Term returns the value of a symbol that is the same for all its arguments.
func Term(symbol *Symbol, term *Expr) *Value {
	return NewValue(symbol, func([]*Expr) *Expr { return term })
}

// At returns the term for these arguments.
func (v *Value) At(args ...*Expr) *Expr {
	key := Ref(v.symbol, args...)
	if v.known[key] == nil {
		v.known[key] = v.at(args)
	}
	return v.known[key]
}

// A Store is a parallel update: it gives symbols their values, and one that it lacks stands for itself. It never changes.
type Store map[*Symbol]*Value

// At returns the value of a symbol at these arguments.
func (s Store) At(symbol *Symbol, args ...*Expr) *Expr {
	if v := s[symbol]; v != nil {
		return v.At(args...)
	}
	return Ref(symbol, args...)
}

// With returns s with these values in place of its own.
func (s Store) With(values ...*Value) Store {
	with := Store{}
	if s != nil {
		with = maps.Clone(s)
	}
	for _, v := range values {
		with[v.symbol] = v
	}
	return with
}

// Read applies the store to a term or a formula about one state. The result is core.
func (s Store) Read(e *Expr) *Expr {
	return Replace(ofOneState(e), func(e *Expr, args []*Expr) *Expr {
		if e.Op() == OpRef {
			return s.At(e.Symbol(), args...)
		}
		return Rebuild(e, args)
	})
}

func ofOneState(e *Expr) *Expr {
	core := must(Translate(e))
	if core.Has(Modal | ReadsMarks) {
		refuse("an update or a statement changes only this state, so no modality, norm or mark can stand in it or after it")
	}
	return core
}

// merge returns the store that is yes where the condition holds, and no elsewhere.
func merge(condition *Expr, yes, no Store) Store {
	if condition == Never {
		return no
	}
	merged := no.With()
	for _, side := range []Store{yes, no} {
		for symbol := range side {
			if yes[symbol] != no[symbol] {
				merged[symbol] = NewValue(symbol, func(args []*Expr) *Expr {
					return Ite(condition, yes.At(symbol, args...), no.At(symbol, args...))
				})
			}
		}
	}
	return merged
}

// Rebuild returns e with other operands, without what they settle. It keeps a core expression core.
func Rebuild(e *Expr, args []*Expr) *Expr {
	switch op := e.Op(); {
	case op == OpNot:
		return Not(args[0])
	case op == OpAnd:
		return And(args...)
	case op == OpIte:
		return Ite(args[0], args[1], args[2])
	case op == OpEqual:
		return Equal(args[0], args[1])
	case op == OpForall && args[0].Closed():
		return args[0] // sorts are not empty
	case op == OpForall && args[0].Op() == OpNot && pins(args[0].Arg(0), Bound(0, e.Head().Sort)):
		return Never
	case op == OpSelect || op == OpLength:
		return must(Translate(e.With(args...)))
	case len(args) == 0:
		return e
	}
	return e.With(args...)
}

// pins reports whether e is variable = t, for a closed t that is a value of the variable's sort.
func pins(e, variable *Expr) bool {
	return e.Op() == OpEqual && e.Arg(0) == variable && e.Arg(1).Closed() && variable.Sort().Accepts(e.Arg(1).Sort())
}

// Ite chooses between two core terms or formulas.
func Ite(condition, yes, no *Expr) *Expr {
	switch {
	case condition == True || yes == no:
		return yes
	case condition == Never:
		return no
	case yes.Sort() == Bool:
		return byCases(condition, yes, no)
	}
	return New(OpIte, condition, yes, no)
}

// Put returns a core expression with terms, which may hold bound variables, in place of symbols.
func Put(e *Expr, symbols []*Symbol, terms []*Expr) *Expr {
	σ := Substitution{}
	for i, s := range symbols {
		σ[s] = terms[i]
	}
	return must(Translate(must(σ.Apply(e))))
}
