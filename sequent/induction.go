package sequent

import (
	"errors"
	"fmt"
	"slices"

	"github.com/clprove/clprove/logic"
)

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

// Deterministic returns the cases of the rule Determinise, or nil unless the claim reads no more of
// α than its runs and those that leave it. In them a state and a step decide what is left of α.
func Deterministic(claim *logic.Expr, α *logic.Symbol, g, B, β, γ *logic.Expr) []Case {
	for e := range logic.Subexprs(claim) {
		for i, part := range e.Args() {
			switch op := e.Op(); {
			case part.Sort() != logic.Action || !part.Mentions(α), op == logic.OpBox && i == 0:
			case op != logic.OpLeave && op != logic.OpSeq && op != logic.OpChoice, part.Op() == logic.OpLeave:
				return nil
			}
		}
	}
	first := func(test, rest *logic.Expr) *logic.Expr {
		return logic.New(logic.OpSeq, logic.New(logic.OpTest, test), rest)
	}
	return []Case{
		{logic.New(logic.OpTest, B), nil},
		{logic.New(logic.OpSeq, g, β), []*logic.Expr{β}},
		{logic.New(logic.OpChoice, logic.New(logic.OpTest, logic.True), β), []*logic.Expr{β}},
		{logic.New(logic.OpChoice, first(B, β), first(logic.Not(B), γ)), []*logic.Expr{β, γ}},
	}
}

// induction, with Args A, α, and new parameters g, B, β, γ. A hypothesis is
// `always σA` for a σ of Instances that takes α to β or γ, and the other
// parameters to anything. The last three premises are needed only as [Cases] says.
//
//	 ⊢ A(g)    H(β) ⊢ A(g . β)    H(β), H(γ) ⊢ A(β + γ)    H(β) ⊢ A(B? . β)    ⊢ A(B?)
//	────────────────────────────────────────────────────────────────────────────────────
//	                                      ⊢ A(α)
//
// Five more Args split each case by the forms of one more parameter. A σ may then
// also take α to its form in that case, and make the next parameter smaller.
// Determinise is the same rule with the cases of [Deterministic].
func (c *checker) induction(step *Line) error {
	if len(step.Args) < 6 || len(step.Args)%5 != 1 || !c.denies(step.Args[0]) {
		return errShape
	}
	parameters := step.Args[1:]
	sorts := [...]*logic.Sort{logic.Action, logic.Action, logic.Bool, logic.Action, logic.Action} // of α, g, B, β, γ
	for i, e := range parameters {
		if !isSymbol(e, logic.Parameter, sorts[i%5]) || slices.Contains(parameters[:i], e) {
			return errParameters
		}
		own := parameters[i-i%5].Symbol().Range
		ranges := [...]logic.Range{own, logic.Steps, logic.Actions, own, own}
		if e.Symbol().Range != ranges[i%5] || i%5 > 0 && c.mentions(e.Symbol(), logic.Schematic) {
			return errParameters
		}
	}
	rest, err := c.cases(step.Args[0], parameters, logic.Substitution{}, nil, step.Instances, step.Premises)
	if err == nil && len(rest) > 0 {
		return errCases
	}
	return err
}

var (
	errParameters = errors.New("it needs an action parameter and four new ones: a step, a formula, and two actions of the same range")
	errCases      = errors.New("it needs one premise for each form of the action, which must not range over *")
)

// cases checks the premises for each form of the parameters, and returns those
// that are left. Earlier parameters have their forms already: in them the
// substitutions in smaller are smaller, and those in same are the same.
func (c *checker) cases(claim *logic.Expr, parameters []*logic.Expr, forms logic.Substitution,
	smaller, same []logic.Substitution, premises []int) (rest []int, err error) {
	if len(premises) == 0 {
		return nil, errCases
	}
	if len(parameters) == 0 {
		return premises[1:], c.provesCase(premises[0], claim, forms, smaller)
	}
	α := parameters[0].Symbol()
	cases := Cases(α.Range, parameters[1], parameters[2], parameters[3], parameters[4])
	if c.step.Rule == Determinise {
		cases = Deterministic(claim, α, parameters[1], parameters[2], parameters[3], parameters[4])
	}
	if cases == nil || c.step.Rule == Determinise && α.Range != logic.StarFree {
		return nil, errCases
	}
	for _, form := range cases {
		giving := func(values ...*logic.Expr) []logic.Substitution {
			return slices.DeleteFunc(slices.Clone(same), func(σ logic.Substitution) bool {
				return !slices.Contains(values, σ[α])
			})
		}
		forms[α] = form.Form
		nowSmaller := slices.Concat(smaller, giving(form.Smaller...))
		premises, err = c.cases(claim, parameters[5:], forms, nowSmaller, giving(form.Form), premises)
		if err != nil {
			return nil, err
		}
	}
	return premises, nil
}

func (c *checker) provesCase(premise int, claim *logic.Expr, forms logic.Substitution, smaller []logic.Substitution) error {
	var hypotheses []*logic.Expr
	for _, σ := range smaller {
		hypothesis, err := Instantiate(claim, σ)
		if err != nil {
			return err
		}
		hypotheses = append(hypotheses, logic.Always(hypothesis))
	}
	goal, err := Instantiate(claim, forms)
	if err == nil && !c.proves(premise, hypotheses, goal) {
		return fmt.Errorf("step %d does not prove its case", premise+1)
	}
	return err
}
