package clprove

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/engine/search"
	"github.com/clprove/clprove/internal/engine/system"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// vacuityPatience bounds what [vacuityEffort] does not count: Z3, and the search for conflicts.
const vacuityPatience = 2 * time.Second

// vacuityEffort is how many states and conflicts one test may cost, which is the
// same on every machine. A test may be far harder than the proof, and decides
// only a warning. So it gets a few milliseconds' worth, at a cost for each that
// grows with the goal, and a share of what the proof took.
func vacuityEffort(proved Result) int {
	const least, most, allowance, stepsPerEffort = 100, 5000, 500_000, 4
	size, _ := proved.Claim.Formula.Extent()
	return min(max(allowance/size, least), most) + proved.Steps/stepsPerEffort
}

// A vacuityTest looks into why one theorem holds.
type vacuityTest struct {
	*task
	ctx    context.Context
	worker *worker
	effort int
	open   bool // a question had no answer
}

// vacuity says why the claim, which is proved, would hold whatever its conclusion said.
func (t *task) vacuity(ctx context.Context, w *worker, proved Result) (why string, open bool) {
	if t.claim.Decl != nil && t.claim.Decl.Taclet != nil {
		return "", false
	}
	ctx, cancel := context.WithTimeout(ctx, vacuityPatience)
	defer cancel()
	if t.claim.System != nil {
		return system.Vacuous(ctx, w.solver, t.unit.Module, t.claim), false
	}
	v := &vacuityTest{task: t, ctx: ctx, worker: w, effort: vacuityEffort(proved)}
	why = v.explain(proved.Theorem)
	return why, why == "" && v.open
}

func (v *vacuityTest) explain(theorem *sequent.Theorem) string {
	var hypotheses []*logic.Expr
	conclusion := v.claim.Formula
	for ; conclusion.Op() == logic.OpImplies; conclusion = conclusion.Arg(1) {
		hypotheses = append(hypotheses, conclusion.Arg(0))
	}
	impossible, innermost := withFalse(conclusion)
	if isFalse(innermost) {
		return ""
	}
	if v.valid(logic.Not(v.assumptions(theorem))) {
		return "the assumptions of the file contradict each other, so everything follows"
	}
	// This follows if the hypothesis cannot hold, so a sound theorem costs one search.
	if given := logic.And(hypotheses...); v.valid(logic.Implies(given, impossible)) {
		if v.valid(logic.Not(given)) {
			return "its hypothesis cannot hold, so everything follows"
		}
		return fmt.Sprintf("the steps before its conclusion cannot happen, so %s follows as well",
			notation.Print(v.unit.Module.Semantics, impossible))
	}
	return v.conflict()
}

// assumptions conjoins the file's `assume`s. For a theorem that has no use for Z3, it leaves out those that need it.
func (v *vacuityTest) assumptions(theorem *sequent.Theorem) *logic.Expr {
	sideGoals, _ := theorem.SideGoals()
	withData := sideGoals > 0 || v.claim.Formula.Has(logic.Data)
	all := logic.True
	for _, law := range v.unit.Module.Laws {
		if law.Kind == logic.Assumption && (withData || !law.Formula.Has(logic.Data)) {
			all = logic.And(all, law.Formula)
		}
	}
	return all
}

// withFalse puts false for what a formula says after its leading boxes, and returns that too.
func withFalse(e *logic.Expr) (result, innermost *logic.Expr) {
	switch e.Op() {
	case logic.OpBox, logic.OpNext, logic.OpAlways, logic.OpForall:
		args := slices.Clone(e.Args())
		last := &args[len(args)-1]
		*last, innermost = withFalse(*last)
		if *last == logic.False && e.Op() != logic.OpBox && e.Op() != logic.OpNext {
			return logic.False, innermost
		}
		return e.With(args...), innermost
	}
	return logic.False, e
}

func isFalse(e *logic.Expr) bool {
	if !e.Closed() {
		return false
	}
	core, _ := logic.Translate(e)
	return core == logic.Never
}

// valid reports whether the kernel accepts a proof of the formula.
func (v *vacuityTest) valid(formula *logic.Expr) bool {
	core, err := logic.Translate(formula)
	if err != nil || isFalse(core) {
		return false
	}
	return remembered(v, core, func() (bool, error) {
		found := v.worker.decider.Prove(v.ctx, core, v.effort)
		if errors.Is(found.Reason, search.ErrNoProof) {
			return false, nil
		}
		return found.Verdict == decide.Proved, found.Reason
	})
}

// remembered answers a question that other claims of the file may ask too. An error leaves it open.
func remembered[Q comparable, A any](v *vacuityTest, question Q, ask func() (A, error)) A {
	if known, ok := v.unit.vacuity.Load(question); ok {
		return known.(A)
	}
	answer, err := ask()
	if err != nil {
		v.open = true
	} else {
		v.unit.vacuity.Store(question, answer)
	}
	return answer
}
