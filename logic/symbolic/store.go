// Package symbolic gives systems and procedures their meaning: it executes them
// on terms, and so turns a claim about one into a formula for the kernel. It is trusted.
//
// A [Store] is a parallel update. Executing a statement composes it with the
// store, and applying a store to a formula is substitution.
package symbolic

import (
	"maps"
	"slices"

	"github.com/clprove/clprove/logic"
)

// A Value gives a core term for each list of arguments of a symbol.
type Value struct {
	symbol *logic.Symbol
	at     func(args []*logic.Expr) *logic.Expr
	known  map[*logic.Expr]*logic.Expr
}

// NewValue returns the value that at computes for the symbol.
func NewValue(symbol *logic.Symbol, at func(args []*logic.Expr) *logic.Expr) *Value {
	return &Value{symbol, at, map[*logic.Expr]*logic.Expr{}}
}

// Term returns the value of a symbol that is the same for all its arguments.
func Term(symbol *logic.Symbol, term *logic.Expr) *Value {
	return NewValue(symbol, func([]*logic.Expr) *logic.Expr { return term })
}

// At returns the term for these arguments.
func (v *Value) At(args ...*logic.Expr) *logic.Expr {
	key := logic.Ref(v.symbol, args...)
	if v.known[key] == nil {
		v.known[key] = v.at(args)
	}
	return v.known[key]
}

// A Store gives symbols their values. One that it lacks stands for itself. It never changes.
type Store map[*logic.Symbol]*Value

// At returns the value of a symbol at these arguments.
func (s Store) At(symbol *logic.Symbol, args ...*logic.Expr) *logic.Expr {
	if v := s[symbol]; v != nil {
		return v.At(args...)
	}
	return logic.Ref(symbol, args...)
}

// With returns s with these values in place of its own.
func (s Store) With(values ...*Value) Store {
	with := make(Store, len(s)+len(values))
	maps.Copy(with, s)
	for _, v := range values {
		with[v.symbol] = v
	}
	return with
}

// Merge returns the store that is yes where the condition holds, and no elsewhere.
func Merge(condition *logic.Expr, yes, no Store) Store {
	merged := no.With()
	for _, side := range []Store{yes, no} {
		for symbol := range side {
			if yes[symbol] != no[symbol] {
				merged[symbol] = NewValue(symbol, func(args []*logic.Expr) *logic.Expr {
					return Ite(condition, yes.At(symbol, args...), no.At(symbol, args...))
				})
			}
		}
	}
	return merged
}

// An Occurrence is an event that is the whole step if When holds.
type Occurrence struct {
	When   *logic.Expr
	Action *logic.Symbol // nil for the empty step
	Args   []*logic.Expr
}

// A View is a state, the one before it, and the step between them.
type View struct {
	Now, Before Store
	Step        []Occurrence
}

// Read applies the view to a term, or to a formula without modalities. The result is core.
func (v View) Read(e *logic.Expr) *logic.Expr {
	known := map[*logic.Expr]*logic.Expr{}
	var read func(e *logic.Expr) *logic.Expr
	read = func(e *logic.Expr) *logic.Expr {
		if known[e] != nil {
			return known[e]
		}
		var args []*logic.Expr
		if e.Op() != logic.OpContains && e.Op() != logic.OpExactly {
			for _, arg := range e.Args() {
				args = append(args, read(arg))
			}
		}
		switch e.Op() {
		case logic.OpRef:
			known[e] = v.Now.At(e.Symbol(), args...)
		case logic.OpOld:
			known[e] = v.Before.At(e.Symbol(), args...)
		case logic.OpOk:
			known[e] = logic.True
		case logic.OpContains, logic.OpExactly:
			known[e] = v.done(e.Args())
		default:
			known[e] = Rebuild(e, args)
		}
		return known[e]
	}
	return read(Core(e))
}

// done says that the step is this multiset. No step of a system holds more than one action.
func (v View) done(multiset []*logic.Expr) *logic.Expr {
	found := logic.Never
	for _, o := range v.Step {
		switch {
		case len(multiset) == 0 && o.Action == nil:
			found = logic.Or(found, o.When)
		case len(multiset) == 1 && o.Action == multiset[0].Symbol():
			wanted := multiset[0].Map(View{Now: v.Before}.Read)
			found = logic.Or(found, logic.And(o.When, logic.AllEqual(wanted.Args(), o.Args)))
		}
	}
	return found
}

// Core translates what is known to have a translation.
func Core(e *logic.Expr) *logic.Expr {
	core, err := logic.Translate(e)
	if err != nil {
		panic(err)
	}
	return core
}

// Rebuild returns the core expression e with other operands, without what they settle.
func Rebuild(e *logic.Expr, args []*logic.Expr) *logic.Expr {
	switch op := e.Op(); {
	case op == logic.OpNot:
		return logic.Not(args[0])
	case op == logic.OpAnd:
		return logic.And(args...)
	case op == logic.OpIte:
		return Ite(args[0], args[1], args[2])
	case op == logic.OpEqual:
		return logic.Equal(args[0], args[1])
	case op == logic.OpForall && args[0].Closed():
		return args[0] // sorts are not empty
	case op == logic.OpForall && args[0].Op() == logic.OpNot && pins(args[0].Arg(0), logic.Bound(0, e.Head().Sort)):
		return logic.Never
	case len(args) == 0:
		return e
	}
	return e.With(args...)
}

// pins reports whether e is variable = t, for a closed t that is a value of the variable's sort.
func pins(e, variable *logic.Expr) bool {
	return e.Op() == logic.OpEqual && e.Arg(0) == variable && e.Arg(1).Closed() && variable.Sort().Accepts(e.Arg(1).Sort())
}

// Ite chooses between two core terms or formulas.
func Ite(condition, yes, no *logic.Expr) *logic.Expr {
	switch {
	case condition == logic.True || yes == no:
		return yes
	case condition == logic.Never:
		return no
	case yes.Sort() == logic.Bool:
		return logic.And(logic.Implies(condition, yes), logic.Or(condition, no))
	}
	return logic.New(logic.OpIte, condition, yes, no)
}

// AtMost says that a <= b.
func AtMost(a, b *logic.Expr) *logic.Expr { return logic.Not(logic.New(logic.OpLess, b, a)) }

// Forall binds those of the symbols that the formula holds. A nil symbol is skipped.
func Forall(symbols []*logic.Symbol, formula *logic.Expr) *logic.Expr {
	occurring := logic.Symbols(formula)
	for _, s := range slices.Backward(symbols) {
		if slices.Contains(occurring, s) {
			formula = logic.Bind(logic.OpForall, s, formula)
		}
	}
	return formula
}

// Exists is the dual of [Forall].
func Exists(symbols []*logic.Symbol, formula *logic.Expr) *logic.Expr {
	return logic.Not(Forall(symbols, logic.Not(formula)))
}

// Everywhere says that a claim holds of all the arguments that a symbol can take.
func Everywhere(symbol *logic.Symbol, claim func(args []*logic.Expr) *logic.Expr) *logic.Expr {
	var variables []*logic.Symbol
	for _, param := range symbol.Params {
		variables = append(variables, &logic.Symbol{Name: param.Name, Kind: logic.Constant, Sort: param.Sort})
	}
	return Forall(variables, claim(logic.Refs(variables)))
}

// Put returns a core expression with terms, which may hold bound variables, in place of symbols.
func Put(e *logic.Expr, symbols []*logic.Symbol, terms []*logic.Expr) *logic.Expr {
	σ := logic.Substitution{}
	for i, s := range symbols {
		σ[s] = terms[i]
	}
	result, err := σ.Apply(e)
	if err != nil {
		panic(err)
	}
	return Core(result)
}
