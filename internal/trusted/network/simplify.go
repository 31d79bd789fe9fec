package network

import (
	"math/big"
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/logic"
)

// Rewrite rebuilds a core formula or a term, and works out what has become
// constant. Where visit returns an expression, that replaces the part.
func Rewrite(e *logic.Expr, visit func(*logic.Expr) *logic.Expr) *logic.Expr {
	return logic.Rewrite(e, func(e *logic.Expr, rewrite func(*logic.Expr) *logic.Expr) *logic.Expr {
		if result := visit(e); result != nil {
			return result
		}
		return fold(e.Map(rewrite))
	})
}

// Replace is [Rewrite] with by in place of part.
func Replace(e, part, by *logic.Expr) *logic.Expr {
	return Rewrite(e, func(e *logic.Expr) *logic.Expr {
		if e == part {
			return by
		}
		return nil
	})
}

// fold simplifies the outermost operator of e.
func fold(e *logic.Expr) *logic.Expr {
	switch e.Op() {
	case logic.OpNot, logic.OpIte:
		return logic.Rebuild(e, e.Args())
	case logic.OpForall:
		return onePoint(e)
	}
	if len(e.Args()) != 2 {
		return e
	}
	a, b := e.Arg(0), e.Arg(1)
	switch op := e.Op(); {
	case op == logic.OpAnd && a == b:
		return a
	case op == logic.OpAnd:
		return logic.And(a, b)
	case op == logic.OpEqual && (a == b || a.IsLiteral() && b.IsLiteral()):
		return logic.Truth(a == b)
	case op == logic.OpLess && a == b:
		return logic.Never
	case a.Op() != logic.OpNumber || b.Op() != logic.OpNumber:
	case op == logic.OpLess:
		return logic.Truth(a.Number().Cmp(b.Number()) < 0)
	case op == logic.OpAdd:
		return logic.Number(new(big.Rat).Add(a.Number(), b.Number()))
	case op == logic.OpSub:
		return logic.Number(new(big.Rat).Sub(a.Number(), b.Number()))
	case op == logic.OpDivide && b.Number().Sign() != 0:
		return logic.Number(new(big.Rat).Quo(a.Number(), b.Number()))
	}
	return e
}

// substitute gives values to variables in a core formula or term.
func substitute(e *logic.Expr, σ logic.Substitution) *logic.Expr {
	if !e.Has(logic.Witnessed) {
		return e
	}
	return Rewrite(bailout.Must(σ.Apply(e)), func(*logic.Expr) *logic.Expr { return nil })
}

func substituteAll(terms []*logic.Expr, σ logic.Substitution) []*logic.Expr {
	terms = slices.Clone(terms)
	for i, term := range terms {
		terms[i] = substitute(term, σ)
	}
	return terms
}

// onePoint drops a quantifier whose variable does not occur, or is given its value by an equation.
func onePoint(all *logic.Expr) *logic.Expr {
	body, x := all.Arg(0), logic.Bound(0, all.Head().Sort)
	if body.Closed() {
		return body // sorts are not empty
	}
	for _, part := range logic.Operands(logic.OpAnd, logic.Not(body)) {
		if value := solve(part, x, body); value != nil && value.Closed() {
			return Rewrite(logic.Open(all, value), func(*logic.Expr) *logic.Expr { return nil })
		}
	}
	return all
}

// solve returns the value that an equation gives to x, if it may take the place of x in the formula.
func solve(equation, x, formula *logic.Expr) *logic.Expr {
	if equation.Op() != logic.OpEqual || !slices.Contains(equation.Args(), x) {
		return nil
	}
	value := equation.Arg(1 - slices.Index(equation.Args(), x))
	// The arguments of an action are read in another state than the formula around it.
	if !x.Sort().Accepts(value.Sort()) || !value.Rigid() && formula.Has(logic.ReadsStep) {
		return nil
	}
	return value
}

// Exists quantifies a core formula, with as few quantifiers as its equations allow, each over only the conjuncts that need it.
func Exists(variables []*logic.Symbol, body *logic.Expr) *logic.Expr {
	if len(variables) == 0 || !body.Has(logic.Witnessed) {
		return body
	}
	bound, free := logic.True, logic.True
	for _, part := range logic.Operands(logic.OpAnd, body) {
		if !part.Mentions(variables...) {
			free = logic.And(free, part)
			continue
		}
		for _, x := range variables {
			if value := solve(part, logic.Ref(x), body); value != nil && !value.Mentions(x) {
				return Exists(variables, substitute(body, logic.Substitution{x: value}))
			}
		}
		bound = logic.And(bound, part)
	}
	return logic.And(free, logic.Exists(variables, bound))
}

// maxAtoms bounds the formulas that simplest takes apart by cases.
const maxAtoms = 6

// simplest returns a formula of a few atoms without those that make no difference to it.
func simplest(e *logic.Expr) *logic.Expr {
	var atoms []*logic.Expr
	var collect func(e *logic.Expr)
	seen := map[*logic.Expr]bool{logic.True: true}
	collect = func(e *logic.Expr) {
		switch {
		case seen[e] || len(atoms) > maxAtoms:
		case e.Op() == logic.OpNot || e.Op() == logic.OpAnd:
			for _, arg := range e.Args() {
				collect(arg)
			}
		default:
			atoms = append(atoms, e)
		}
		seen[e] = true
	}
	if collect(e); len(atoms) > maxAtoms || len(atoms) == 0 {
		return e
	}
	atom, mirrored := atoms[0], atoms[0]
	if atom.Op() == logic.OpEqual {
		mirrored = atom.With(atom.Arg(1), atom.Arg(0))
	}
	given := func(value *logic.Expr) *logic.Expr {
		return simplest(Replace(Replace(e, atom, value), mirrored, value))
	}
	switch yes, no := given(logic.True), given(logic.Never); {
	case yes == no:
		return yes
	case no == logic.Never:
		return logic.And(atom, yes)
	case yes == logic.Never:
		return logic.And(logic.Not(atom), no)
	default:
		return logic.Ite(atom, yes, no)
	}
}
