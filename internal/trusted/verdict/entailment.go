package verdict

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/conduct"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// Inexact reports whether a claim about all models has a form that its translation does not capture, so that it may be read by the norms in force.
func Inexact(module *spec.Module, claim *spec.Claim) bool {
	if claim.Model != nil || claim.System != nil || claim.Target != nil || claim.ConflictFree != nil || claim.Formula == nil || claim.Formula.Has(logic.Schematic) {
		return false
	}
	even, odd := approximated(claim, claim.Formula)
	return even != "" || odd != "" || conduct.ReadsOutcomes(module, claim.Formula) ||
		claim.Named != nil && slices.ContainsFunc(module.Symbols, func(s spec.Declared) bool { return s.Power })
}

// CanBearOut reports whether a proof or a countermodel of its translation could show that an [Inexact] claim holds.
func CanBearOut(module *spec.Module, claim *spec.Claim) bool {
	isTrue := claim.Kind == spec.Theorem
	return carriesOver(claim, Goal(claim), isTrue) == nil && (isTrue || realistic(module, claim, nil) == nil)
}

// ByEntailment seals that the [Goal] of an [Inexact] claim is valid.
func ByEntailment(module *spec.Module, claim *spec.Claim, stated *conduct.Entailment, theorem *sequent.Theorem) (Sealed, error) {
	if !Inexact(module, claim) || stated.Claim() != claim {
		return Sealed{}, errOtherGoal
	}
	if err := Establishes(module, theorem, stated.Goal()); err != nil {
		return Sealed{}, err
	}
	return seal(claim, true), nil
}

// ByCounterrun seals that it is not. If the run needs the premise to be free of conflicts, the theorem says so, with these plans.
func ByCounterrun(module *spec.Module, claim *spec.Claim, run *conduct.Counterrun, plans conduct.Plans, theorem *sequent.Theorem) (Sealed, error) {
	if !Inexact(module, claim) || run.Claim() != claim || run.Needs() != nil && theorem == nil {
		return Sealed{}, errOtherGoal
	}
	if f := run.Needs(); f != nil {
		if err := Establishes(module, theorem, f.With(plans).Problem().Formula()); err != nil {
			return Sealed{}, err
		}
	}
	return seal(claim, false), nil
}
