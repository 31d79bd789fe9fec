package sequent

import (
	"errors"
	"fmt"
	"slices"

	"github.com/clprove/clprove/logic"
)

// instance, with one of Instances, σ:
//
//	  Γ ⊢ Δ
//	───────── no focus
//	 σΓ ⊢ σΔ
func (c *checker) instance(step *Step) error {
	if len(step.Premises) != 1 || len(step.Instances) != 1 {
		return errors.New("the rule takes one premise and one substitution")
	}
	for _, l := range c.sequents[step.Premises[0]] {
		instance, err := Instantiate(c.formula(l).Expr, step.Instances[0])
		if err != nil {
			return err
		}
		if c.focused(l) || !c.asserts(instance) {
			return errPremise
		}
	}
	return nil
}

// Instantiate returns the core formula σe, provided that σ gives each parameter
// something that it stands for, each witness a rigid term, and nothing else a value.
func Instantiate(e *logic.Expr, σ logic.Substitution) (*logic.Expr, error) {
	for s, value := range σ {
		switch {
		case s == nil || value == nil || !value.Closed():
			return nil, errors.New("a substitution must give closed values")
		case s.Kind == logic.Witness && value.Rigid():
		case s.Kind != logic.Parameter || s.Sort == logic.Action && (value.Sort() != logic.Action || !s.Range.Includes(value)):
			return nil, fmt.Errorf("%s does not stand for the value that it is given", s.Name)
		}
	}
	instance, err := σ.Apply(e)
	if err != nil {
		return nil, err
	}
	return coreOf(instance)
}

// A Case is one form that an action can have.
type Case struct {
	Form    *logic.Expr
	Smaller []*logic.Expr // the parts of Form for which the claim may be assumed
}

// Cases returns the cases of an induction over a range of actions, in the order
// of the rule's premises, or nil if the range has no induction.
func Cases(over logic.Range, g, B, β, γ *logic.Expr) []Case {
	test := logic.New(logic.OpTest, B)
	all := []Case{
		{g, nil},
		{logic.New(logic.OpSeq, g, β), []*logic.Expr{β}},
		{logic.New(logic.OpChoice, β, γ), []*logic.Expr{β, γ}},
		{logic.New(logic.OpSeq, test, β), []*logic.Expr{β}},
		{test, nil},
	}
	switch over {
	case logic.Sequences:
		return all[:2]
	case logic.NormActions:
		return all[:4]
	case logic.StarFree:
		return all
	}
	return nil
}

// induction, with Args A, α, and new parameters g, B, β, γ. A hypothesis is
// `always σA` for a σ of Instances that takes α to β or γ, and the other
// parameters to anything. The last three premises are needed only as [Cases] says.
//
//	 ⊢ A(g)    H(β) ⊢ A(g . β)    H(β), H(γ) ⊢ A(β + γ)    H(β) ⊢ A(B? . β)    ⊢ A(B?)
//	────────────────────────────────────────────────────────────────────────────────────
//	                                      ⊢ A(α)
func (c *checker) induction(step *Step) error {
	if len(step.Args) != 6 || !c.denies(step.Args[0]) || !isSymbol(step.Args[1], logic.Parameter, logic.Action) {
		return errShape
	}
	claim, α, fresh := step.Args[0], step.Args[1].Symbol(), step.Args[2:]
	for i, e := range fresh {
		sort := [...]*logic.Sort{logic.Action, logic.Bool, logic.Action, logic.Action}[i]
		over := [...]logic.Range{logic.Steps, logic.Actions, α.Range, α.Range}[i]
		if !isSymbol(e, logic.Parameter, sort) || e.Symbol().Range != over || e.Symbol() == α ||
			slices.Contains(fresh[:i], e) || c.mentions(e.Symbol(), logic.Schematic) {
			return errors.New("it needs four new parameters: a step, a formula, and two actions of the same range")
		}
	}
	cases := Cases(α.Range, fresh[0], fresh[1], fresh[2], fresh[3])
	if cases == nil || len(cases) != len(step.Premises) {
		return fmt.Errorf("it needs one premise for each form of %s, which must not range over *", α.Name)
	}
	for i, form := range cases {
		var hypotheses []*logic.Expr
		for _, σ := range step.Instances {
			if slices.Contains(form.Smaller, σ[α]) {
				hypothesis, err := Instantiate(claim, σ)
				if err != nil {
					return err
				}
				hypotheses = append(hypotheses, logic.Always(hypothesis))
			}
		}
		goal, err := Instantiate(claim, logic.Substitution{α: form.Form})
		if err != nil {
			return err
		}
		if !c.proves(step.Premises[i], hypotheses, goal) {
			return fmt.Errorf("premise %d does not prove its case", i+1)
		}
	}
	return nil
}
