package sequent

import (
	"errors"
	"slices"

	"github.com/clprove/clprove/logic"
)

// measure, with Args A and the terms m of a measure, is induction on all the witnesses and parameters x̄ of those:
//
//	 forall ȳ. m(ȳ) < m(x̄) => A(ȳ), its instances for Instances ⊢ A(x̄)
//	─────────────────────────────────────────────────────────────────── A and m read only the present state
//	                              ⊢ A(x̄)
func (c *checker) measure(step *Line) error {
	if len(step.Premises) != 1 || len(step.Args) < 2 || !c.denies(step.Args[0]) {
		return errShape
	}
	hypotheses, err := Smaller(step.Args[0], step.Args[1:], step.Instances)
	if err == nil && !c.proves(step.Premises[0], hypotheses, step.Args[0]) {
		return errPremise
	}
	return err
}

// Smaller returns the hypotheses of [Measure] for a core formula: the general one, and then its instances.
func Smaller(claim *logic.Expr, measure []*logic.Expr, instances []logic.Substitution) ([]*logic.Expr, error) {
	all := append([]*logic.Expr{claim}, measure...)
	if slices.ContainsFunc(all, func(e *logic.Expr) bool { return !e.Present() }) || slices.ContainsFunc(measure, func(e *logic.Expr) bool { return e.Sort() != logic.Int }) {
		return nil, errors.New("it needs a condition on one state, and a measure of whole numbers")
	}
	general, variables := logic.Substitution{}, []*logic.Symbol(nil)
	for _, s := range logic.Symbols(all...) {
		if (s.Kind == logic.Witness || s.Kind == logic.Parameter) && len(s.Params) == 0 {
			variables = append(variables, &logic.Symbol{Name: s.Name, Kind: logic.Witness, Sort: s.Sort})
			general[s] = logic.Ref(variables[len(variables)-1])
		}
	}
	var hypotheses []*logic.Expr
	for _, σ := range append([]logic.Substitution{general}, instances...) {
		instance, err := Instantiate(claim, σ)
		smaller := make([]*logic.Expr, len(measure))
		for i := 0; i < len(measure) && err == nil; i++ {
			smaller[i], err = σ.Apply(measure[i])
		}
		if err != nil {
			return nil, err
		}
		hypothesis, err := coreOf(logic.Forall(variables, logic.Implies(logic.Falling(measure, smaller), instance)))
		if err != nil || !hypothesis.Present() {
			return nil, errShape
		}
		hypotheses = append(hypotheses, hypothesis)
	}
	return hypotheses, nil
}
