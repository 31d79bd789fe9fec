package calculus

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/values"
	"github.com/clprove/clprove/logic"
)

// Folded returns a formula that is printed with the names of the defines whose bodies it holds. Tactics see the bodies.
func Folded(defines []*spec.Define, formula *logic.Expr) *logic.Expr {
	if len(defines) == 0 {
		return formula
	}
	return logic.Rewrite(formula, func(e *logic.Expr, fold func(*logic.Expr) *logic.Expr) *logic.Expr {
		for _, d := range slices.Backward(defines) {
			if args, ok := argumentsOf(d, e); ok {
				for i, arg := range args {
					args[i] = fold(arg)
				}
				return values.Named(d.Name, e, args...)
			}
		}
		switch op := e.Op(); {
		case !e.Sort().OfValues(), op == logic.OpNote, op == logic.OpLet, op == logic.OpRound, op == logic.OpPeriod, op == logic.OpRun, op == logic.OpUpdated:
			return e
		case logic.OpElse <= op && op <= logic.OpFor: // the norm is part of the form
			return e.With(append(e.Args()[:len(e.Args())-1], fold(e.Arg(len(e.Args())-1)))...)
		}
		return e.Map(fold)
	})
}

// argumentsOf returns those for which a define stands for e.
func argumentsOf(d *spec.Define, e *logic.Expr) (args []*logic.Expr, ok bool) {
	σ := logic.Substitution{}
	var find func(part, in *logic.Expr, beneath bool)
	find = func(part, in *logic.Expr, beneath bool) {
		if part.Op() == logic.OpRef && slices.Contains(d.Params, part.Symbol()) && σ[part.Symbol()] == nil && (in.Closed() || !beneath) {
			σ[part.Symbol()] = in
		} else if part != in && len(σ) < len(d.Params) && part.Head() == in.Head() && len(part.Args()) == len(in.Args()) {
			for i, arg := range part.Args() {
				find(arg, in.Arg(i), beneath || part.Op().Binds())
			}
		}
	}
	if d.Body.Head() != e.Head() || len(e.Args()) == 0 || !e.Sort().OfValues() {
		return nil, false
	}
	find(d.Body, e, false)
	for _, param := range d.Params {
		if args = append(args, σ[param]); σ[param] == nil || !param.Sort.OfValues() {
			return nil, false
		}
	}
	body, err := σ.Apply(d.Body)
	return args, err == nil && body == e
}
