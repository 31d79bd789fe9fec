package gate

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/engine/search"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/verdict"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

// Vacuous says why a claim, whose proof has so many steps, would hold whatever its
// conclusion said, or returns "". It is open if a test had no answer within its bounds.
func (g *Gate) Vacuous(ctx context.Context, decider *decide.Decider, claim *spec.Claim, steps int) (why string, open bool) {
	if claim.Decl != nil && claim.Decl.Taclet != nil {
		return "", false
	}
	ctx, cancel := smt.WithBudget(ctx, maxWork)
	defer cancel()
	q := &inquiry{Gate: g, ctx: ctx, decider: decider, claim: claim, effort: effortFor(claim.Formula, steps)}
	switch {
	case claim.System != nil:
		why = q.aboutSystem()
	case claim.Refiner != nil:
		why = q.aboutRefinement()
	case claim.Target != nil, claim.ConflictFree != nil:
	default:
		why = q.aboutFormula()
	}
	if why == "" && claim.Target != nil {
		why = q.unbreakable()
	}
	return why, why == "" && q.open
}

// effortFor is how many states and conflicts one test may cost, which is the
// same on every machine. A test may be far harder than the proof, and decides
// only a warning. So it gets a few milliseconds' worth, at a cost for each that
// grows with the goal, and a share of what the proof took.
func effortFor(goal *logic.Expr, steps int) int {
	const allowance, stepsPerEffort = 500_000, 4
	size, _ := goal.Extent()
	return min(max(allowance/size, leastEffort), maxEffort) + steps/stepsPerEffort
}

// implication takes H1 => H2 => … => A apart.
func implication(formula *logic.Expr) (hypothesis, conclusion *logic.Expr) {
	hypothesis = logic.True
	for ; formula.Op() == logic.OpImplies; formula = formula.Arg(1) {
		hypothesis = logic.And(hypothesis, formula.Arg(0))
	}
	return hypothesis, formula
}

func (q *inquiry) aboutFormula() string {
	given, conclusion := implication(q.claim.Formula)
	impossible, innermost := withFalse(conclusion, allPremises)
	if isFalse(innermost) {
		return ""
	}
	// This follows if the hypothesis cannot hold, so a sound theorem costs one search.
	if !q.allPossible(given) && q.valid(logic.Implies(given, impossible)) {
		if q.valid(logic.Not(given)) {
			return "its hypothesis cannot hold, so everything follows"
		}
		return q.neverReached(impossible, conclusion)
	}
	return q.conflict()
}

// neverReached tells that what [withFalse] makes of a formula is proved.
func (q *inquiry) neverReached(impossible, formula *logic.Expr) string {
	printer := notation.For(q.module.Semantics, q.claim)
	printer.Inherit(impossible, formula)
	return fmt.Sprintf("what comes before its conclusion cannot happen, so %s follows as well", printer.Print(impossible))
}

// manyTheorems is how many theorems must share a hypothesis for one test of them all to be worth a try.
const manyTheorems = 8

// jointTests has a test for each hypothesis of many theorems. It holds if one model has
// the steps before all their conclusions, which costs little more to find than a model for one of them.
func jointTests(module *spec.Module) map[*logic.Expr]*jointTest {
	tests := map[*logic.Expr]*jointTest{}
	for _, claim := range module.Claims {
		if claim.Kind != spec.Theorem || claim.Formula == nil || claim.System != nil || claim.Target != nil || claim.Model != nil {
			continue
		}
		given, conclusion := implication(claim.Formula)
		if impossible, innermost := withFalse(conclusion, allPremises); given != logic.True && !isFalse(innermost) {
			if tests[given] == nil {
				tests[given] = &jointTest{}
			}
			tests[given].claims = append(tests[given].claims, claim)
			tests[given].steps = append(tests[given].steps, logic.Not(impossible))
		}
	}
	return tests
}

type jointTest struct {
	claims   []*spec.Claim
	steps    []*logic.Expr
	once     sync.Once
	possible bool
}

// allPossible reports whether the claim is among many with this hypothesis, of which none is vacuous for lack of steps.
func (q *inquiry) allPossible(given *logic.Expr) bool {
	test := q.joint()[given]
	if test == nil || len(test.claims) < manyTheorems || !slices.Contains(test.claims, q.claim) {
		return false
	}
	test.once.Do(func() {
		ctx, cancel := smt.WithBudget(q.ctx, maxWork/2) // of its own, since any of the claims may come first
		defer cancel()
		goal := logic.Not(logic.And(given, logic.Chain(logic.OpAnd, test.steps)))
		test.possible = errors.Is(q.decider.Prove(ctx, goal, len(test.claims)*leastEffort).Reason, search.ErrNoProof)
	})
	return test.possible
}

// FalsePremise says why a claim H => A that holds of its model, or of the graph if it names none, is vacuous, or returns "".
func FalsePremise(ctx context.Context, module *spec.Module, claim *spec.Claim, graph *model.Graph, solver *smt.Session) string {
	given, conclusion := implication(claim.Formula)
	if given == logic.True || isFalse(conclusion) {
		return ""
	}
	premise := &spec.Claim{Model: claim.Model, Formula: given}
	if found, _ := verdict.ByEvaluation(ctx, module, premise, graph, solver); found.Sealed.Verdict() == verdict.Refuted {
		return "its premise is false in the model, so everything follows"
	}
	return ""
}

const allPremises = math.MaxInt

// withFalse puts false for what a formula says after its leading boxes and so many premises, and returns that too.
func withFalse(e *logic.Expr, premises int) (result, innermost *logic.Expr) {
	if premises == 0 {
		return logic.False, e
	}
	switch e.Op() {
	case logic.OpImplies:
		premises--
		fallthrough
	case logic.OpBox, logic.OpNext, logic.OpAlways, logic.OpForall:
		args := e.Args()
		last := &args[len(args)-1]
		*last, innermost = withFalse(*last, premises)
		if *last == logic.False && (e.Op() == logic.OpAlways || e.Op() == logic.OpForall) {
			return logic.False, innermost
		}
		return e.With(args...), innermost
	case logic.OpAt, logic.OpAfter: // whose norms ask nothing where no step follows
		if e.Arg(0).Has(logic.Modal) {
			return logic.New(logic.OpNext, logic.False), e.Arg(0)
		}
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
