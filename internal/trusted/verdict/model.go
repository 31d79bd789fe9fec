package verdict

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/values"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
	"github.com/clprove/clprove/smt"
)

// ByCountermodel seals that the claim's [Goal] is false, for these values of its parameters if it has any.
func ByCountermodel(module *spec.Module, claim *spec.Claim, countermodel *model.Countermodel, instance logic.Substitution) (Sealed, error) {
	goal := Goal(claim)
	switch {
	case claim.System != nil || claim.Target != nil || claim.ConflictFree != nil:
		return Sealed{}, errors.New("such a claim is refuted only by a run; a model of its formula may just show that an invariant is too weak")
	case claim.Measured != nil:
		return Sealed{}, errMeasure(claim.Measured)
	case goal == nil || countermodel == nil:
		return Sealed{}, errOtherGoal
	}
	goal, err := Instantiate(goal, instance)
	switch {
	case err != nil || core(goal) == nil || core(goal) != core(countermodel.Goal()):
		return Sealed{}, errOtherGoal
	case !slices.Equal(countermodel.Laws(), module.Laws):
		return Sealed{}, errors.New("the countermodel was not checked against the laws of the file")
	}
	var done []*logic.Expr
	for _, state := range countermodel.Structure().States {
		done = append(done, state.Done...)
	}
	if err := cmp.Or(carriesOver(claim, goal, false), realistic(module, claim, done)); err != nil {
		return Sealed{}, err
	}
	return seal(claim, false), nil
}

// errMeasure is the reason why a function may end though its claim is false.
func errMeasure(f *values.Function) error {
	var terms []string
	for _, term := range f.Measure {
		terms = append(terms, notation.String(term))
	}
	return fmt.Errorf("the measure of `%s` (%s) is negative or does not decrease in some recursive call; "+
		"stop the recursion there, or write `decreases` and a measure before the `:=`", f.Symbol.Name, cmp.Or(strings.Join(terms, ", "), "none"))
}

// Instantiate returns the goal as σ makes it, provided that this is a
// well-formed instance of it with no parameter left. A nil σ leaves it as it is.
func Instantiate(goal *logic.Expr, σ logic.Substitution) (*logic.Expr, error) {
	if σ == nil && !goal.Has(logic.Schematic) {
		return goal, nil
	}
	if _, err := sequent.Instantiate(goal, σ); err != nil {
		return nil, err
	}
	instance, err := σ.Apply(goal)
	if err != nil {
		return nil, err
	}
	for e := range logic.Subexprs(instance) {
		switch s := e.Symbol(); {
		case s != nil && s.Kind == logic.Parameter:
			return nil, fmt.Errorf("the instance gives no value to %s", s.Name)
		case e.Op() == logic.OpLeave && e.Arg(0).Op() == logic.OpTest:
			return nil, errors.New("the instance puts ! directly on a test")
		}
	}
	return instance, nil
}

// An Evaluation is the verdict on a claim M |= A, with what it takes to explain it.
type Evaluation struct {
	Sealed  Sealed
	Checker *model.Checker
	Root    model.Verdict
}

// ByEvaluation judges the claim's formula at the start of its model, or of the
// graph if it names none. The solver may be nil.
func ByEvaluation(ctx context.Context, module *spec.Module, claim *spec.Claim, graph *model.Graph, solver *smt.Session) (e Evaluation, err error) {
	switch {
	case claim.System != nil || claim.Target != nil || claim.ConflictFree != nil:
		err = errOtherGoal
	case claim.Model != nil:
		e.Checker, err = model.NewBlockChecker(ctx, claim.Model, module.LawsOfModels(claim.Formula), solver, claim.Formula)
	default:
		e.Checker, err = model.NewChecker(ctx, graph, module.LawsOfModels(claim.Formula), solver, claim.Formula)
	}
	if err == nil {
		e.Root, err = e.Checker.Check(ctx, claim.Formula)
	}
	if err == nil {
		err = cmp.Or(carriesOver(claim, claim.Formula, e.Root.Holds), realistic(module, claim, nil))
	}
	if err != nil {
		return Evaluation{}, err
	}
	e.Sealed = seal(claim, e.Root.Holds != (claim.Kind == spec.Satisfy))
	return e, nil
}
