package prooffile

import (
	"fmt"
	"slices"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// edition counts the releases that changed what some claims mean. Only the entries of such claims give it.
const edition = 2

// revised names what a claim holds that meant something else in the first edition, or returns "".
func (n *Names) revised(claim *spec.Claim) string {
	switch {
	case claim == nil:
		return ""
	case claim.Target != nil:
		return "`complies` and `refines`"
	case claim.System != nil:
		return "claims about systems and procedures"
	case claim.Formula == nil:
		return ""
	}
	for e := range logic.Subexprs(claim.Formula) {
		if op := e.Op(); op == logic.OpWithinTime || op == logic.OpBy || op == logic.OpFor {
			return "deadlines"
		}
	}
	if len(claim.Named) > 0 {
		return "contracts in formulas"
	}
	if n.timedUpdate {
		return "`now` in an update"
	}
	return ""
}

func readsNow(kept *logic.Kept) bool {
	return slices.ContainsFunc(kept.Updates, func(u logic.Update) bool { return u.Value.Mentions(logic.Now) || u.Step.Mentions(logic.Now) })
}

// Outdated is the error for an entry that is as an earlier release wrote it, of a claim that then meant something else.
type Outdated struct{ error }

// Outdated returns an [Outdated] error if that may be why the entry does not bear out its claim, and else nil.
func (e *Entry) Outdated(names *Names) error {
	notes, err := e.Notes()
	what := names.revised(names.claims[e.Name])
	if err != nil || notes.Edition >= edition || what == "" || e.Intact() != nil {
		return nil
	}
	remedy := "`clprove check --save` renews it"
	if notes.Question != nil {
		remedy = "`clprove prove --save` renews it"
	}
	return Outdated{fmt.Errorf("%s: an earlier release saved this, and the meaning of %s has changed since; %s", e.Place(), what, remedy)}
}
