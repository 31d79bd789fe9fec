package schema_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/engine/schema"
	"github.com/clprove/clprove/internal/testing/logictest"
	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/verdict"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

func decider(t *testing.T, laws []logic.Law) *decide.Decider {
	t.Helper()
	z3 := smt.New(smt.Config{})
	t.Cleanup(z3.Close)
	d, err := decide.New(laws, z3)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func settle(t *testing.T, ctx context.Context, text string) (*spec.Module, schema.Outcome) {
	t.Helper()
	m, err := elaborate.LoadText("test.cl", text)
	if err != nil {
		t.Fatal(err)
	}
	return m, schema.Decide(ctx, decider(t, m.Laws), m, m.Claims[0].Formula)
}

func TestLaws(t *testing.T) {
	for _, path := range []string{"testdata/laws.cl", "testdata/own_semantics.cl"} {
		m, err := elaborate.Load(path)
		if err != nil {
			t.Fatal(err)
		}
		d := decider(t, m.Laws)
		for _, claim := range m.Claims {
			t.Run(claim.Name, func(t *testing.T) {
				goal, want := claim.Formula, decide.Refuted
				switch claim.Kind {
				case spec.Theorem:
					want = decide.Proved
				case spec.Satisfy:
					goal = logic.Not(goal)
				}
				got := schema.Decide(t.Context(), d, m, goal)
				if got.Verdict() != want {
					t.Fatalf("%s (%v, %v), want %s", got.Verdict(), got.Reason, got.Instance, want)
				}
				if want == decide.Proved && !got.Theorem.Proves(goal) {
					t.Error("the theorem is of another goal")
				}
				if instance, err := verdict.Instantiate(goal, got.Instance); want == decide.Refuted && (err != nil || got.Countermodel.Goal() != instance) {
					t.Errorf("the countermodel is not of the instance: %v", err)
				}
			})
		}
	}
}

func TestInstanceIsSmallAndItsNamesAreNew(t *testing.T) {
	m, got := settle(t, t.Context(), "action a, c refute r(α: Action): !F(α) => P(α)")
	if value := got.Instance[m.Claims[0].Params[0]]; value == nil || notation.String(value) != "b + d" {
		t.Errorf("got %v, want b + d", got.Instance)
	}
}

func TestInstantiateRefusesWhatIsNoInstance(t *testing.T) {
	m, err := elaborate.LoadText("test.cl", "refute r(α: Action, g: Step): [!α]false or <g>true")
	if err != nil {
		t.Fatal(err)
	}
	claim := m.Claims[0]
	α, g := claim.Params[0], claim.Params[1]
	for name, σ := range map[string]logic.Substitution{
		"a parameter is left": {α: logic.Any},
		"! of a test":         {α: logic.New(logic.OpTest, logic.Ok), g: logic.Any},
		"! of a star":         {α: logic.New(logic.OpStar, logic.Any), g: logic.Any},
		"not a step":          {α: logic.Any, g: logic.New(logic.OpSeq, logic.Any, logic.Any)},
	} {
		if _, err := verdict.Instantiate(claim.Formula, σ); err == nil {
			t.Errorf("%s: accepted", name)
		}
	}
}

// The first false instance has six steps, and the claim is never called proved for that.
func TestUnknownSaysWhy(t *testing.T) {
	_, got := settle(t, t.Context(), "theorem t(α: Sequence, C: Formula): next (C and next (C and next (C and next (C and next C)))) => [α]C")
	if got.Verdict() != decide.Unknown || !strings.Contains(got.Reason.Error(), "small instances") {
		t.Errorf("%s: %v", got.Verdict(), got.Reason)
	}
}

func TestDivisorThatMayBeZero(t *testing.T) {
	for _, goal := range []string{"O(α) => P(α) and 1 / k = 1 / k", "[α](1 / k = 1 / k)"} {
		if _, got := settle(t, t.Context(), "const k: Real theorem t(α: Action): "+goal); got.Verdict() != decide.Unknown {
			t.Errorf("%s: %s", goal, got.Verdict())
		}
	}
}

func TestCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, got := settle(t, ctx, "theorem t(α: Action): O(α) => P(α)"); !errors.Is(got.Reason, context.Canceled) {
		t.Errorf("%s: %v", got.Verdict(), got.Reason)
	}
}

// randomLaw relates two norms or modalities over actions made of the parameters, so that many need an induction.
func randomLaw(g *logictest.Generator) *logic.Expr {
	α, β := logic.Ref(g.Parameters[0]), logic.Ref(g.Parameters[1])
	side := func() *logic.Expr {
		actions := []*logic.Expr{α, α, α, logic.New(logic.OpSeq, α, β), logic.New(logic.OpSeq, α, α), logic.New(logic.OpChoice, α, β), logic.New(logic.OpBoth, α, β)}
		action := actions[g.IntN(len(actions))]
		e := g.Semantics.Norm([]logic.Op{logic.OpObliged, logic.OpPermitted, logic.OpForbidden}[g.IntN(3)], action)
		if g.IntN(4) == 0 {
			e = logic.New(logic.OpBox, g.Semantics.Matching(action), g.Goal(g.IntN(2)))
		}
		if g.IntN(5) == 0 {
			e = logic.New(logic.OpBox, logic.New(logic.OpLeave, g.Semantics.Matching(action)), g.Goal(0))
		}
		if g.IntN(3) == 0 {
			return logic.Not(e)
		}
		return e
	}
	return logic.New(logic.OpImplies, side(), side())
}

func TestProvedSchemasHoldOnRandomInstances(t *testing.T) {
	d, byInduction := decider(t, nil), 0
	for seed := range uint64(300) {
		g := logictest.New(seed, []string{"standard", "standard", "cl2007"}[seed%3])
		over := []logic.Range{logic.Sequences, logic.NormActions}[seed%2]
		g.Parameters = []*logic.Symbol{
			{Name: "α", Kind: logic.Parameter, Sort: logic.Action, Range: over},
			{Name: "β", Kind: logic.Parameter, Sort: logic.Action, Range: over},
		}
		goal := randomLaw(g)
		got := schema.Decide(t.Context(), d, nil, goal)
		if got.Verdict() == decide.Unknown && strings.Contains(got.Reason.Error(), "kernel") {
			t.Errorf("%s: %v", notation.String(goal), got.Reason)
		}
		if got.Verdict() != decide.Proved {
			continue
		}
		if d.Prove(t.Context(), goal, 0).Verdict() != decide.Proved {
			byInduction++
		}
		leaves := slices.ContainsFunc(slices.Collect(logic.Subexprs(goal)), func(e *logic.Expr) bool { return e.Op() == logic.OpLeave })
		for range 40 {
			instance, err := verdict.Instantiate(goal, g.Instance(g.Parameters))
			if err == nil && leaves { // the oracle cannot read ! beneath !
				instance, err = logic.Translate(instance)
			}
			if err == nil && g.Model().Truth(instance) != logictest.All {
				t.Fatalf("%s is proved, but %s fails", notation.String(goal), notation.String(instance))
			}
		}
	}
	if byInduction < 10 {
		t.Errorf("only %d laws needed an induction", byInduction)
	}
}
