package verdict

import (
	"errors"
	"fmt"
	"slices"

	"github.com/clprove/clprove/internal/trusted/conduct"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/logic"
)

const alongRuns = "write the claim as `A => B` with norms for A, or use `refines`, `complies` or `conflict_free`"

// carriesOver returns nil if a formula, as it was written, is true or false whenever its translation is.
func carriesOver(claim *spec.Claim, formula *logic.Expr, isTrue bool) error {
	form, odd := approximated(claim, formula)
	if !isTrue {
		form = odd
	}
	if form == "" {
		return nil
	}
	return fmt.Errorf("the logic cannot say all that %s means, and the verdict would rest on the part that it leaves out; %s", form, alongRuns)
}

// carriesToRuns is carriesOver for the A of a claim S |= A, of which the claim's formula holds only the translation.
func carriesToRuns(module *spec.Module, claim *spec.Claim, isTrue bool) error {
	switch s := claim.System; {
	case s == nil || s.Property == nil || claim.Target != nil:
		return nil
	case conduct.ReadsOutcomes(module, s.Property):
		return errors.New("a system does not know when a clause is `violated` or `met`; use `complies`")
	default:
		return carriesOver(claim, s.Property, isTrue)
	}
}

// realistic returns nil if steps that hold these actions could be those of a run, as far as the claim can tell.
// To the logic, a power always has effect, and what happens to a clause is an action like any other.
func realistic(module *spec.Module, claim *spec.Claim, done []*logic.Expr) error {
	if conduct.ReadsOutcomes(module, claim.Formula) {
		return fmt.Errorf("a model does not know when a clause is `violated` or `met`; %s", alongRuns)
	}
	if i := slices.IndexFunc(done, func(a *logic.Expr) bool { return a.Symbol().Power }); i >= 0 && claim.Named != nil {
		return fmt.Errorf("the model that was found uses the power `%s`, and cannot tell whether it has effect there; %s", done[i].Symbol().Name, alongRuns)
	}
	return nil
}

// approximated says where a formula holds a form whose translation says less than the form does, since no formula of Cμ
// could keep count: under an even number of negations, and under an odd number. It names one such form.
func approximated(claim *spec.Claim, formula *logic.Expr) (even, odd string) {
	type visit struct {
		e         *logic.Expr
		even, odd bool
	}
	// Every such form holds data, but for a contract whose overrides are left out.
	overriding := claim.System != nil || slices.ContainsFunc(claim.Named, func(c *spec.Contract) bool {
		return slices.ContainsFunc(c.Clauses, func(clause *spec.Clause) bool { return len(clause.Overrides) > 0 })
	})
	seen := map[visit]bool{}
	var walk func(v visit)
	walk = func(v visit) {
		e := v.e
		if seen[v] || !e.Has(logic.Modal) || !e.Has(logic.Data) && !overriding {
			return
		}
		seen[v] = true
		if later := betweenSteps(e); later != nil && logic.ReadsWindow(later) { // it is read too early, which may say more or less
			even = "a window of history that is read between steps"
			odd = even
		} else if form := approximation(e, claim.System != nil || claim.Model != nil); form != "" && v.even && v.odd {
			even, odd = form, form
		} else if form != "" && v.even {
			even = form
		} else if form != "" {
			odd = form
		}
		for i, arg := range e.Args() {
			switch op := e.Op(); {
			case op == logic.OpNot || op == logic.OpImplies && i == 0:
				walk(visit{arg, v.odd, v.even})
			case op == logic.OpIff || op == logic.OpEqual || op == logic.OpNotEqual || op == logic.OpIte && i == 0 || arg.Sort() == logic.Action:
				walk(visit{arg, true, true})
			default:
				walk(visit{arg, v.even, v.odd})
			}
		}
	}
	walk(visit{formula, true, false})
	return even, odd
}

// betweenSteps returns what the form at the top of e puts in force at an instant that need not have a step, or nil.
func betweenSteps(e *logic.Expr) *logic.Expr {
	switch e.Op() {
	case logic.OpAt, logic.OpAfter, logic.OpEvery:
		return e.Arg(0)
	case logic.OpWithinTime, logic.OpBy:
		return e.Arg(2)
	}
	return nil
}

// permitsAtOnce reports whether a formula, or else its negation, has a permission for just the next step.
func permitsAtOnce(e *logic.Expr, positive bool) bool {
	inside := func(i int, positive bool) bool { return permitsAtOnce(e.Arg(i), positive) }
	switch op := e.Op(); {
	case !e.Has(logic.Modal):
		return false
	case op == logic.OpNot:
		return inside(0, !positive)
	case op == logic.OpImplies:
		return inside(0, !positive) || inside(1, positive)
	case op == logic.OpIff || op == logic.OpEqual || op == logic.OpNotEqual || op == logic.OpIte && e.Arg(0).Has(logic.Modal):
		return true
	case op == logic.OpBox && positive:
		return e.Arg(0).Has(logic.Modal) || mayTakeNoStep(e.Arg(0)) && inside(1, true)
	case op == logic.OpPermitted || op == logic.OpDiamond || op == logic.OpApply:
		return positive
	case slices.Contains(connectives, op):
		return slices.ContainsFunc(e.Args(), func(part *logic.Expr) bool { return part.Sort() == logic.Bool && permitsAtOnce(part, positive) })
	}
	return !positive
}

// connectives lists the operators whose operands may be in force at once.
var connectives = []logic.Op{
	logic.OpAnd, logic.OpOr, logic.OpIte, logic.OpForall, logic.OpExists, logic.OpLet, logic.OpEndsOn, logic.OpNote,
	logic.OpAlways, logic.OpUnless, logic.OpUntil, logic.OpFinally, logic.OpNu, logic.OpMu,
}

func mayTakeNoStep(α *logic.Expr) bool {
	switch α.Op() {
	case logic.OpTest, logic.OpStar:
		return true
	case logic.OpChoice, logic.OpPick, logic.OpExact:
		return slices.ContainsFunc(α.Args(), mayTakeNoStep)
	case logic.OpSeq, logic.OpBoth:
		return mayTakeNoStep(α.Arg(0)) && mayTakeNoStep(α.Arg(1))
	}
	return false
}

// approximation names the form at the top of e if its translation says less than it does. Where the
// steps are given, that holds of a duty that time starts too, since none that meets it may be left by then.
func approximation(e *logic.Expr, stepsGiven bool) string {
	if later := betweenSteps(e); later != nil && permitsAtOnce(later, true) {
		return "a permission for one step that time puts in force"
	}
	if op := e.Op(); stepsGiven && (op == logic.OpAt || op == logic.OpAfter || op == logic.OpEvery) {
		if later := core(e.Arg(0)); later == nil || symbolic.Denies(later, logic.OpNext) {
			return "a duty that time puts in force"
		}
	}
	renewed := false
	switch e.Op() {
	case logic.OpNote:
		if network.LeavesOut(e) {
			return "an override"
		}
	case logic.OpEvery:
		for part := range logic.Subexprs(e) {
			if op := part.Op(); op == logic.OpWithinTime || op == logic.OpBy || op == logic.OpSometime {
				return "a duty that `every` starts"
			}
		}
	case logic.OpWithinTime, logic.OpBy, logic.OpFor:
		if logic.PeriodOf(e).While != logic.True {
			return "a period that pauses"
		} else if logic.Separately(e) {
			return "`separately`"
		}
	case logic.OpUnless, logic.OpUntil:
		renewed = hangsOnWindow(e.Arg(0)) || e.Arg(0).Has(logic.Modal) && logic.ReadsWindow(e.Arg(1))
	case logic.OpAlways:
		renewed = hangsOnWindow(e.Arg(0))
	case logic.OpBox:
		renewed = e.Arg(0).Op() == logic.OpStar && hangsOnWindow(e.Arg(1))
	}
	if renewed {
		return "a window of history in a condition that is renewed"
	}
	return ""
}

// hangsOnWindow reports whether a window of history, read before the next step, may decide what a formula says of that step.
func hangsOnWindow(e *logic.Expr) bool {
	switch op := e.Op(); {
	case !e.Has(logic.Modal) || !logic.ReadsWindow(e):
		return false
	case op == logic.OpAnd || op == logic.OpForall || op == logic.OpLet || op == logic.OpEndsOn:
		return slices.ContainsFunc(e.Args(), hangsOnWindow)
	case op == logic.OpImplies || op == logic.OpOr || op == logic.OpIte || op == logic.OpBox && e.Arg(0).Op() == logic.OpTest:
		return slices.ContainsFunc(e.Args(), func(part *logic.Expr) bool {
			return hangsOnWindow(part) || !part.Has(logic.Modal) && logic.ReadsWindow(part)
		})
	}
	return false
}
