package batch

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/clprove/clprove/internal/engine/analysis"
	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/engine/fallback"
	"github.com/clprove/clprove/internal/engine/load"
	"github.com/clprove/clprove/internal/engine/schema"
	"github.com/clprove/clprove/internal/engine/system"
	"github.com/clprove/clprove/internal/format/prooffile"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/verdict"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
	"github.com/clprove/clprove/smt"
)

// Each search has a true claim and a false one.
const pairsOfClaims = `action a, b, up
fact p
const limit: Int
assume limit > 0
system s { var x: Int = 0  on up { x := x + 1 } }
procedure good(n: Int): Int ensures result > n { return n + 1 }
procedure bad(n: Int): Int ensures result > n { return n }
model m { state s0  s0 -> s0: a }
axiom declared: p or !p

theorem general_true: limit > 0 and P(a) => !F(a) and limit >= 1
theorem general_false: limit > 0 and P(a) => O(a)
theorem fallback_true: limit >= 1
theorem fallback_false: limit >= 2
theorem schema_true(g: Step): O(g) => P(g)
theorem schema_false(g: Step): P(g) => O(g)
theorem system_true: s |= always x >= 0
theorem system_false: s |= always x < 2
theorem bounded_true: correct(good)
theorem bounded_false: correct(bad)
theorem refines_true: always F(a) refines always F(a & b)
theorem refines_false: always F(a & b) refines always F(a)
theorem complies_true: m complies always F(b)
theorem complies_false: m complies always F(a)`

// A trial has the searches of one file.
type trial struct {
	*testing.T
	file   *load.File
	solver *smt.Session
}

func newTrial(t *testing.T) trial {
	file, err := load.Text("t.cl", pairsOfClaims)
	if err != nil {
		t.Fatal(err)
	}
	solver := smt.New(smt.Config{})
	t.Cleanup(solver.Close)
	return trial{t, file, solver}
}

func (x trial) claim(name string) *spec.Claim {
	claim, err := x.file.Claim(name)
	if err != nil {
		x.Fatal(err)
	}
	return claim
}

// answer runs the search that the name of one claim starts with, under some laws, and offers its evidence for another claim.
func (x trial) answer(asked string, laws []logic.Law, offeredFor string) verdict.Verdict {
	ctx, module, claim := x.Context(), x.file.Module, x.claim(asked)
	r, evidence := Result{File: x.file, Claim: x.claim(offeredFor)}, &prooffile.Evidence{}
	decider, err := decide.New(laws, x.solver)
	if err != nil {
		x.Fatal(err)
	}
	switch search, _, _ := strings.Cut(asked, "_"); search {
	case "general":
		found := decider.Decide(ctx, claim.Formula)
		r.accept(found.Theorem, found.Countermodel, nil)
	case "fallback":
		r.accept(decider.Prove(ctx, claim.Formula, 0).Theorem, fallback.Search(ctx, claim.Formula, laws, x.solver).Countermodel, nil)
	case "schema":
		found := schema.Decide(ctx, decider, module, claim.Formula)
		r.accept(found.Theorem, found.Countermodel, found.Instance)
	case "system", "bounded":
		if found := system.ProveQuickly(ctx, decider, claim); found.Theorem != nil {
			r.accept(found.Theorem, nil, nil)
		} else {
			r.acceptRun(ctx, x.solver, counterrun{ofCode: system.Refute(ctx, decider, module, claim)}, evidence)
		}
	default:
		found, run := analysis.Settle(ctx, module, claim, x.solver)
		r.acceptRun(ctx, x.solver, counterrun{ofContracts: run}, evidence)
		r.accept(found.Theorem, nil, nil)
	}
	return r.Sealed.Verdict()
}

var searches = []string{"general", "fallback", "schema", "system", "bounded", "refines", "complies"}

func TestASearchThatAnswersAnotherQuestionSettlesNothing(t *testing.T) {
	x := newTrial(t)
	for _, search := range searches {
		isTrue, isFalse := search+"_true", search+"_false"
		for _, c := range []struct {
			asked, offeredFor string
			want              verdict.Verdict
		}{
			{isTrue, isTrue, verdict.Proved}, {isFalse, isFalse, verdict.Refuted},
			{isTrue, isFalse, verdict.Unknown}, {isFalse, isTrue, verdict.Unknown},
		} {
			if got := x.answer(c.asked, x.file.Module.Laws, c.offeredFor); got != c.want {
				t.Errorf("the evidence for %s makes %s %v, want %v", c.asked, c.offeredFor, got, c.want)
			}
		}
	}
}

func TestASearchThatChangesTheLawsSettlesNothing(t *testing.T) {
	x := newTrial(t)
	if got := x.answer("fallback_true", nil, "fallback_true"); got != verdict.Unknown {
		t.Errorf("a model that breaks an assumption makes the claim %v", got)
	}
	invented := logic.Law{Name: "invented", Kind: logic.Assumption, Formula: x.claim("fallback_false").Formula}
	if got := x.answer("fallback_false", append(slices.Clip(x.file.Module.Laws), invented), "fallback_false"); got != verdict.Unknown {
		t.Errorf("a law that the file lacks makes the claim %v", got)
	}
}

// A yesSolver calls every set of formulas contradictory.
type yesSolver struct{}

func (yesSolver) Contradictory(context.Context, []*logic.Expr) (bool, error) { return true, nil }
func (yesSolver) Version() string                                            { return "4.8.12" }

func TestAForgedTheoremSettlesNothing(t *testing.T) {
	x := newTrial(t)
	for _, search := range searches {
		claim := x.claim(search + "_false")
		goal, _ := logic.Translate(claim.Formula)
		theory, _ := sequent.NewTheory([]logic.Law{{Formula: logic.Never}})
		absurd := sequent.Plain(goal, logic.Never)
		byLaw, errLaw := sequent.Kernel{Theory: theory}.Check(t.Context(), goal, sequent.Proof{
			{Rule: sequent.Law, Sequent: sequent.Sequent{Right: absurd[1:]}},
			{Rule: sequent.Truth, Sequent: sequent.Sequent{Left: absurd[1:]}},
			{Rule: sequent.Propagate, Sequent: sequent.Sequent{Right: absurd[:1]}, Premises: []int{0, 1}},
		})
		bySolver, errSolver := sequent.Kernel{Solver: yesSolver{}}.Check(t.Context(), goal, sequent.Proof{
			{Rule: sequent.FirstOrder, Sequent: sequent.Sequent{Right: absurd[:1]}},
		})
		byAxiom, errAxiom := sequent.Axiom("declared", goal)
		if errLaw != nil || errSolver != nil || errAxiom != nil {
			t.Fatal(errLaw, errSolver, errAxiom)
		}
		for i, theorem := range []*sequent.Theorem{byLaw, bySolver, byAxiom, {}, nil} {
			r := Result{File: x.file, Claim: claim}
			if r.accept(theorem, &model.Countermodel{}, nil); r.decided() || r.Theorem != nil || r.Reason == "" {
				t.Errorf("forgery %d makes %s %v", i, claim.Name, r.Sealed.Verdict())
			}
		}
	}
}
