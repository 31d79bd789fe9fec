package values

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/clprove/clprove/logic"
)

// Declare returns the symbol of a function, so that bodies can call it before [Define] gives it its own.
func Declare(name string, params []logic.Param, result *logic.Sort) *logic.Symbol {
	return &logic.Symbol{Name: name, Kind: logic.Constant, Sort: result, Params: params, Definition: &logic.Body{}}
}

// A Function is what is written of a symbol from [Declare].
type Function struct {
	Symbol   *logic.Symbol
	Params   []*logic.Symbol // constants that stand for its arguments
	Body     *logic.Expr
	Measure  []*logic.Expr // whole numbers; see [logic.Falling]
	Provided *logic.Expr   // what Terminates supposes of the arguments; may be nil
	Faults   bool          // code that calls it answers for its divisions and its indices

	// Terminates is set by [Define]. It says, for all arguments, that the measure falls in each recursive call that is reached.
	Terminates *logic.Expr
	Cycle      []*Function // likewise: if it is recursive, the functions that it calls and that call it, directly or not
}

// MeasureAt returns the measure of a call with these core arguments.
func (f *Function) MeasureAt(args []*logic.Expr) (measure []*logic.Expr) {
	for _, term := range f.Measure {
		measure = append(measure, logic.Put(core(term), f.Params, args))
	}
	return measure
}

// A Mistake is the error for a function that cannot be defined.
type Mistake struct {
	In *Function
	error
}

// Define gives functions their definitions. They may call each other, and those that are defined already.
//
// No definition can be contradictory, whether or not Terminates is proved: a recursive call in which the
// measure does not fall has a value of which nothing is known. Conditions that call each other with no measure must do so
// only positively. They then have a fixpoint, and which one they mean is left open.
func Define(functions ...*Function) error {
	written, cores := map[*logic.Symbol]*Function{}, map[*Function]*logic.Expr{}
	for _, f := range functions {
		written[f.Symbol] = f
	}
	for _, f := range functions {
		for _, e := range append(slices.Clone(f.Measure), f.Body) {
			e, err := logic.Translate(e)
			if cores[f] = e; err != nil {
				return &Mistake{f, err}
			} else if !e.Rigid() || !e.Closed() || e.Has(logic.Schematic) {
				return &Mistake{f, fmt.Errorf("`%s` can read only its parameters and constants", f.Symbol.Name)}
			}
			for _, s := range logic.Symbols(e) {
				if s.Kind == logic.Witness && !slices.Contains(f.Params, s) || s.Definition != nil && s.Definition.Value == nil && BuiltinOf(s) == "" && written[s] == nil {
					return &Mistake{f, fmt.Errorf("`%s` uses `%s`, which is not defined", f.Symbol.Name, s.Name)}
				}
			}
		}
	}
	reach := map[*Function][]*Function{}
	for _, f := range functions {
		reach[f] = reached(f, written)
	}
	for _, f := range functions {
		recursion := func(s *logic.Symbol) *Function {
			if slices.Contains(reach[written[s]], f) {
				return written[s]
			}
			return nil
		}
		if err := f.define(cores[f], recursion); err != nil {
			return &Mistake{f, err}
		}
		if cores[f].MentionsFunc(func(s *logic.Symbol) bool { return recursion(s) != nil }) {
			f.Cycle = slices.DeleteFunc(slices.Clone(reach[f]), func(g *Function) bool { return recursion(g.Symbol) == nil })
		}
	}
	return nil
}

// reached lists f and the functions that it calls, directly or not.
func reached(f *Function, written map[*logic.Symbol]*Function) []*Function {
	all := []*Function{f}
	for i := 0; i < len(all); i++ {
		for _, e := range append(slices.Clone(all[i].Measure), all[i].Body) {
			for _, s := range logic.Symbols(core(e)) {
				if written[s] != nil && !slices.Contains(all, written[s]) {
					all = append(all, written[s])
				}
			}
		}
	}
	return all
}

// define sets the definition of f. recursion returns the function of a symbol if that leads back to f.
func (f *Function) define(body *logic.Expr, recursion func(*logic.Symbol) *Function) error {
	recurs := func(s *logic.Symbol) bool { return recursion(s) != nil }
	for _, s := range logic.Symbols(body) {
		if g := recursion(s); g != nil && (g.Measure == nil) != (f.Measure == nil) {
			return fmt.Errorf("`%s` and `%s` call each other, so both need a measure", f.Symbol.Name, s.Name)
		}
	}
	for _, term := range f.Measure {
		if term.Sort() != logic.Int || core(term).MentionsFunc(recurs) {
			return fmt.Errorf("the measure of `%s` must be of whole numbers that do not depend on it", f.Symbol.Name)
		}
	}
	falls := func(call *logic.Expr) *logic.Expr {
		g := recursion(call.Symbol())
		if g == nil || f.Measure == nil {
			return logic.True
		}
		return logic.Falling(f.Measure, g.MeasureAt(call.Args()))
	}
	if f.Measure == nil && !positive(body, true, recurs) {
		return fmt.Errorf("`%s` calls itself, so it needs a measure that falls in each call", f.Symbol.Name)
	}
	f.Terminates = logic.Forall(f.Params, logic.Implies(cmp.Or(f.Provided, logic.True), WhereReached(body, true, falls)))
	value := logic.Rewrite(body, func(e *logic.Expr, rewrite func(*logic.Expr) *logic.Expr) *logic.Expr {
		e = e.Map(rewrite)
		if guard := falls(e); guard != logic.True {
			return ite(guard, e, logic.Ref(Declare(e.Symbol().Name, e.Symbol().Params, e.Sort()), e.Args()...))
		}
		return e
	})
	sort := f.Symbol.Sort
	for _, param := range slices.Backward(f.Params) {
		value = Bind(param, sort, value)
		sort = value.Sort()
	}
	if f.Symbol.Definition.Value = core(value); f.Symbol.Origin == nil {
		f.Symbol.Origin = f
	}
	return nil
}

// positive reports whether the symbols stand in a core formula only as conditions under an even number of negations, or else an odd one.
func positive(e *logic.Expr, even bool, among func(*logic.Symbol) bool) bool {
	mentions := func(e *logic.Expr) bool { return e.MentionsFunc(among) }
	switch op := e.Op(); {
	case !mentions(e):
		return true
	case op == logic.OpNot || op == logic.OpAnd || op == logic.OpForall:
		return !slices.ContainsFunc(e.Args(), func(arg *logic.Expr) bool { return !positive(arg, even != (op == logic.OpNot), among) })
	}
	return even && e.Sort() == logic.Bool && !slices.ContainsFunc(e.Args(), mentions)
}

// WithDefinitions returns the expressions, and the definitions of all the functions that they lead to.
func WithDefinitions(exprs ...*logic.Expr) []*logic.Expr {
	exprs = slices.Clone(exprs)
	for i := 0; i < len(exprs); i++ {
		if !exprs[i].Has(logic.Compound) {
			continue
		}
		for _, s := range logic.Symbols(exprs[i]) {
			if d := s.Definition; d != nil && d.Value != nil && !slices.Contains(exprs, d.Value) {
				exprs = append(exprs, d.Value)
			}
		}
	}
	return exprs
}

// Unfolded returns the core term that a call of a function from [Define] comes to.
func Unfolded(call *logic.Expr) *logic.Expr {
	value := call.Symbol().Definition.Value
	for _, arg := range call.Args() {
		value = Select(value, arg)
	}
	return core(value)
}

// UsualMeasure has the whole numbers, the lengths and the sizes among the parameters, in their order.
func UsualMeasure(params []*logic.Symbol) []*logic.Expr {
	measure := []*logic.Expr{}
	for _, x := range logic.Refs(params) {
		switch sort := x.Sort(); {
		case sort == logic.Int:
			measure = append(measure, x)
		case sort.Kind == logic.Seqs:
			measure = append(measure, Length(x))
		case IsSet(sort):
			measure = append(measure, Size(x))
		}
	}
	return measure
}
