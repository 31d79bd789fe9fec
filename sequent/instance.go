package sequent

import (
	"errors"
	"fmt"

	"github.com/clprove/clprove/logic"
)

// instance, with one of Instances, σ:
//
//	  Γ ⊢ Δ
//	───────── no focus
//	 σΓ ⊢ σΔ
func (c *checker) instance(step *Line) error {
	if len(step.Premises) != 1 || len(step.Instances) != 1 {
		return errors.New("the rule takes one premise and one substitution")
	}
	for _, l := range c.Lines[step.Premises[0]].Literals {
		instance, err := Instantiate(c.formula(l).Expr, step.Instances[0])
		if err != nil {
			return err
		}
		if c.annotated(l) || !c.asserts(instance) {
			return errPremise
		}
	}
	return nil
}

// Instantiate returns the core formula σe, provided that σ gives each parameter
// something that it stands for, each witness a rigid term, and nothing else a value.
func Instantiate(e *logic.Expr, σ logic.Substitution) (*logic.Expr, error) {
	for s, value := range σ {
		if s == nil || value == nil || !value.Closed() {
			return nil, errors.New("a substitution must give closed values")
		}
		if !standsFor(s, value) {
			return nil, fmt.Errorf("%s does not stand for the value that it is given", s.Name)
		}
	}
	instance, err := σ.Apply(e)
	if err != nil {
		return nil, err
	}
	return coreOf(instance)
}

func standsFor(s *logic.Symbol, value *logic.Expr) bool {
	if s.Kind == logic.Parameter {
		return s.Sort != logic.Action || value.Sort() == logic.Action && s.Range.Includes(value)
	}
	return s.Kind == logic.Witness && value.Rigid()
}
