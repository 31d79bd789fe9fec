package verdict

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
	"github.com/clprove/clprove/smt"
)

var errOtherGoal = errors.New("the evidence is for another goal")

// ByTheorem seals that the claim's [Goal] is valid.
func ByTheorem(module *spec.Module, claim *spec.Claim, theorem *sequent.Theorem) (Sealed, error) {
	if err := Establishes(module, theorem, Goal(claim)); err != nil {
		return Sealed{}, err
	}
	if err := cmp.Or(carriesOver(claim, Goal(claim), true), carriesToRuns(module, claim, true)); err != nil {
		return Sealed{}, err
	}
	return seal(claim, true), nil
}

// Establishes returns nil if the theorem is of this goal, and rests on nothing
// but the module's laws, the axioms that it declares or imports, and Z3.
func Establishes(module *spec.Module, theorem *sequent.Theorem, goal *logic.Expr) error {
	if !theorem.Proves(goal) {
		return errOtherGoal
	}
	laws, axioms, solvers := theorem.Grounds()
	if len(laws) > 0 {
		own := map[*logic.Expr]bool{}
		for _, law := range module.Laws {
			own[core(law.Formula)] = true
		}
		if slices.ContainsFunc(laws, func(law *logic.Expr) bool { return !own[law] }) {
			return errors.New("the proof rests on a law that the file does not have")
		}
	}
	for _, axiom := range axioms {
		if !declares(module, axiom, map[*spec.Module]bool{}) {
			return fmt.Errorf("the proof rests on an axiom %s that the file does not have", axiom.Name)
		}
	}
	for _, solver := range solvers {
		if _, isZ3 := solver.(*smt.Session); !isZ3 {
			return errors.New("the proof rests on a solver that is not Z3")
		}
	}
	return nil
}

func declares(module *spec.Module, axiom sequent.Postulate, seen map[*spec.Module]bool) bool {
	if seen[module] {
		return false
	}
	seen[module] = true
	return slices.ContainsFunc(module.Claims, func(c *spec.Claim) bool {
		return c.Kind == spec.Axiom && c.Name == axiom.Name && core(c.Formula) == axiom.Statement
	}) || slices.ContainsFunc(module.Imports, func(m *spec.Module) bool { return declares(m, axiom, seen) })
}

// core returns the translation of a formula, or nil if it has none.
func core(formula *logic.Expr) *logic.Expr {
	if formula == nil {
		return nil
	}
	translation, _ := logic.Translate(formula)
	return translation
}
