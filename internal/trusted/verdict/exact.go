package verdict

import (
	"fmt"
	"slices"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

const alongRuns = "state the claim with `refines`, `complies` or `conflict_free`, which follow runs"

// carriesOver returns nil if a formula, as it was written, is true or false whenever its translation is.
func carriesOver(formula *logic.Expr, isTrue bool) error {
	form, odd := logic.Approximated(formula)
	if !isTrue {
		form = odd
	}
	if form == "" {
		return nil
	}
	return fmt.Errorf("the logic cannot say all that %s means, and the verdict would rest on the part that it leaves out; %s", form, alongRuns)
}

// realistic returns nil if steps that hold these actions could be those of a run, as far as the claim can tell.
// To the logic, a power always has effect, and what happens to a clause is an action like any other.
func realistic(claim *spec.Claim, done []*logic.Expr) error {
	if claim.Formula.MentionsFunc(func(s *logic.Symbol) bool { return s.Outcome }) {
		return fmt.Errorf("a model does not know when a clause is `violated` or `met`; %s", alongRuns)
	}
	if i := slices.IndexFunc(done, func(a *logic.Expr) bool { return a.Symbol().Power }); i >= 0 && claim.Named != nil {
		return fmt.Errorf("the model that was found uses the power `%s`, and cannot tell whether it has effect there; %s", done[i].Symbol().Name, alongRuns)
	}
	return nil
}
