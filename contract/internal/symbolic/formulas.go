package symbolic

import (
	"slices"

	"github.com/clprove/clprove/contract"
	"github.com/clprove/clprove/contract/internal/reach"
	"github.com/clprove/clprove/logic"
)

// maxCases bounds the values for which one quantifier, or one edge, is written out.
const maxCases = 1 << 16

// Simplify returns an equivalent of a core formula or a term in which as little
// as possible needs Z3: constants have their values, quantifiers over finite
// sorts are written out, and a step is described by what it contains.
func (m *Machine) Simplify(e *logic.Expr) *logic.Expr {
	result := m.simplified[e]
	if result == nil {
		result = m.simplify(e)
		m.simplified[e], m.simplified[result] = result, result
	}
	return result
}

func (m *Machine) simplify(e *logic.Expr) *logic.Expr {
	switch {
	case e.Op() == logic.OpRef && e.Symbol().Value != nil:
		return m.Simplify(must(translated(e.Symbol().Value)))
	case e.Op() == logic.OpExactly:
		return m.Simplify(m.exactly(e.Args()))
	case e.Op() == logic.OpForall && e.Head().Sort.Finite():
		var each []*logic.Expr
		for _, value := range contract.Members(e.Head().Sort) {
			each = append(each, m.Simplify(logic.Open(e, value)))
		}
		return conjoin(each)
	}
	e = contract.Rewrite(e, func(part *logic.Expr) *logic.Expr {
		if part == e {
			return nil
		}
		return m.Simplify(part)
	})
	switch e.Op() {
	case logic.OpLess:
		if left := e.Arg(0); left.Op() == logic.OpAdd && left.Arg(0) == e.Arg(1) && left.Arg(1).Op() == logic.OpNumber {
			return logic.Truth(left.Arg(1).Number().Sign() < 0)
		}
	case logic.OpIte:
		if condition := e.Arg(0); condition == logic.True {
			return e.Arg(1)
		} else if condition == logic.Never {
			return e.Arg(2)
		}
	case logic.OpForall:
		if body := e.Arg(0); body.Closed() {
			return body
		} else if body.Op() == logic.OpAnd {
			return logic.And(m.Simplify(e.With(body.Arg(0))), m.Simplify(e.With(body.Arg(1))))
		}
	case logic.OpContains:
		if first := e.Arg(0); !reach.Plain(e) &&
			!slices.ContainsFunc(e.Args(), func(a *logic.Expr) bool { return !reach.Ground(a) }) {
			others := slices.DeleteFunc(slices.Clone(e.Args()), func(a *logic.Expr) bool { return a == first })
			return logic.And(e.With(slices.Repeat([]*logic.Expr{first}, len(e.Args())-len(others))...), m.Simplify(e.With(others...)))
		}
	}
	return e
}

func translated(e *logic.Expr) (*logic.Expr, error) {
	if e.Sort() != logic.Bool {
		// A term is translated as part of a formula, since it may hold conditions.
		equation, err := logic.Translate(logic.New(logic.OpEqual, e, e))
		if err != nil || equation.Op() != logic.OpEqual {
			return e, err
		}
		return equation.Arg(0), nil
	}
	return logic.Translate(e)
}

// exactly says that a step holds these actions, and not one more of any name.
func (m *Machine) exactly(actions []*logic.Expr) *logic.Expr {
	all := []*logic.Expr{logic.Not(logic.New(logic.OpContains, m.other))}
	for _, declared := range m.Module.Symbols {
		if declared.Kind != logic.ActionName {
			continue
		}
		named := slices.DeleteFunc(slices.Clone(actions), func(a *logic.Expr) bool { return a.Symbol() != declared.Symbol })
		if len(named) > 0 {
			all = append(all, logic.New(logic.OpContains, named...))
		}
		all = append(all, logic.Not(beyond(named, declared.Symbol, 1)))
	}
	return conjoin(all)
}

// beyond says that a step holds the given actions of some name, and n more of that name.
func beyond(given []*logic.Expr, name *logic.Symbol, n int) *logic.Expr {
	var variables []*logic.Symbol
	for range n {
		these, args := arguments(name)
		variables = append(variables, these...)
		given = append(given, logic.Ref(name, args...))
	}
	return exists(variables, logic.New(logic.OpContains, given...))
}

// arguments returns new variables for the parameters of a symbol.
func arguments(symbol *logic.Symbol) (variables []*logic.Symbol, args []*logic.Expr) {
	for _, param := range symbol.Params {
		x := &logic.Symbol{Name: param.Name, Kind: logic.Witness, Sort: param.Sort}
		variables = append(variables, x)
		args = append(args, logic.Ref(x))
	}
	return variables, args
}

// conjoin builds a balanced conjunction, which keeps recursion shallow.
func conjoin(all []*logic.Expr) *logic.Expr {
	if len(all) <= 2 {
		return logic.And(all...)
	}
	return logic.And(conjoin(all[:len(all)/2]), conjoin(all[len(all)/2:]))
}

func exists(variables []*logic.Symbol, body *logic.Expr) *logic.Expr {
	for _, x := range variables {
		body = logic.Not(logic.Bind(logic.OpForall, x, logic.Not(body)))
	}
	return body
}

func substitute(σ logic.Substitution, e *logic.Expr) *logic.Expr {
	if len(σ) == 0 || !e.Has(logic.Witnessed) {
		return e
	}
	return must(σ.Apply(e))
}

// retense returns e with each variable that is read by the operator from read by to.
func retense(e *logic.Expr, reads logic.Traits, from, to logic.Op) *logic.Expr {
	if !e.Has(reads) {
		return e
	}
	var visit func(e *logic.Expr) *logic.Expr
	visit = func(e *logic.Expr) *logic.Expr {
		switch {
		case !e.Has(reads):
			return e
		case e.Op() != from || e.Symbol().Kind != logic.Variable:
			return nil
		}
		args := e.Map(func(arg *logic.Expr) *logic.Expr { return contract.Rewrite(arg, visit) }).Args()
		return must(logic.Make(logic.Head{Op: to, Symbol: e.Symbol()}, args...))
	}
	return contract.Rewrite(e, visit)
}

// past restates for a successor what is read in a state.
func past(e *logic.Expr) *logic.Expr { return retense(e, logic.ReadsState, logic.OpRef, logic.OpOld) }

// present is the inverse of past.
func present(e *logic.Expr) *logic.Expr { return retense(e, logic.ReadsPast, logic.OpOld, logic.OpRef) }

// assignments lists the ways to extend σ with values for the variables of finite sorts, and returns the other variables.
func assignments(σ logic.Substitution, variables []*logic.Symbol) (all []logic.Substitution, open []*logic.Symbol) {
	all = []logic.Substitution{σ}
	for _, x := range variables {
		if !x.Sort.Finite() {
			open = append(open, x)
			continue
		}
		var longer []logic.Substitution
		for _, σ := range all {
			for _, value := range contract.Members(x.Sort) {
				longer = append(longer, with(σ, x, value))
			}
		}
		all = longer
		if len(all) > maxCases {
			giveUp("one step binds more than %d combinations of values", maxCases)
		}
	}
	return all, open
}

func with(σ logic.Substitution, x *logic.Symbol, value *logic.Expr) logic.Substitution {
	longer := logic.Substitution{x: value}
	for y, old := range σ {
		if y != x {
			longer[y] = old
		}
	}
	return longer
}
