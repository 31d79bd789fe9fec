package sequent_test

import (
	"slices"
	"testing"

	"github.com/clprove/clprove/internal/testing/logictest"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// determinised builds, from the four forms of the rule alone, an action with these ways to begin, which may also have finished.
func determinised(branches []logic.Branch, finished bool) *logic.Expr {
	form := func(i int, g, B, β, γ *logic.Expr) *logic.Expr {
		return sequent.Deterministic(logic.True, nil, g, B, β, γ)[i].Form
	}
	if i := slices.IndexFunc(branches, func(b logic.Branch) bool { return b.First.Op() == logic.OpTest }); i >= 0 {
		test, others := branches[i], slices.Delete(slices.Clone(branches), i, i+1)
		var rest []logic.Branch
		if test.Rest != nil {
			rest, _ = logic.Branches(test.Rest)
		}
		return form(3, logic.Any, test.First.Arg(0), determinised(slices.Concat(others, rest), finished || test.Rest == nil), determinised(others, finished))
	}
	α := form(0, logic.Any, logic.False, logic.Any, logic.Any)
	if len(branches) > 0 {
		var steps []*logic.Expr
		var later []logic.Branch
		for _, b := range branches {
			steps = append(steps, b.First)
			later = append(later, logic.Branch{First: logic.New(logic.OpTest, logic.New(logic.OpDone, b.First)), Rest: b.Rest})
		}
		α = form(1, logic.Chain(logic.OpEither, steps), logic.True, determinised(later, false), logic.Any)
	}
	if finished {
		return form(2, logic.Any, logic.True, α, logic.Any)
	}
	return α
}

func TestNoClaimOfDeterminiseTellsAnActionFromItsFourForms(t *testing.T) {
	compared, toldApart := 0, 0
	for seed := range uint64(900) {
		g := logictest.New(seed, "standard")
		action := g.Action(2, logic.StarFree)
		branches, err := logic.Branches(action)
		if size, _ := action.Extent(); err != nil || len(branches) > 3 || size > 14 {
			continue
		}
		α := &logic.Symbol{Name: "α", Kind: logic.Parameter, Sort: logic.Action, Range: logic.StarFree}
		context := logic.Ref(α)
		for range g.IntN(3) {
			operands := []*logic.Expr{context, g.Action(1, logic.StarFree)}
			if g.IntN(2) == 0 {
				slices.Reverse(operands)
			}
			context = logic.New([]logic.Op{logic.OpSeq, logic.OpChoice, logic.OpSeq, logic.OpBoth}[g.IntN(4)], operands...)
		}
		claim := []*logic.Expr{
			logic.New(logic.OpBox, context, g.Goal(0)),
			logic.New(logic.OpBox, logic.New(logic.OpLeave, context), g.Goal(0)),
			logic.New(logic.OpBox, logic.New(logic.OpLeave, logic.New(logic.OpSeq, logic.New(logic.OpLeave, context), logic.Any)), g.Goal(0)),
		}[seed%3]
		core, err := logic.Translate(claim)
		if err != nil {
			continue
		}
		before, err := sequent.Instantiate(core, logic.Substitution{α: action})
		after, other := sequent.Instantiate(core, logic.Substitution{α: determinised(branches, false)})
		if err != nil || other != nil {
			continue
		}
		m := g.Model()
		switch same := m.Truth(before) == m.Truth(after); {
		case sequent.Deterministic(core, α, logic.Any, logic.True, logic.Any, logic.Any) == nil:
			if !same {
				toldApart++
			}
		case !same:
			t.Fatalf("seed %d: %s tells %s from its forms", seed, notation.String(claim), notation.String(action))
		default:
			compared++
		}
	}
	if compared < 300 || toldApart == 0 {
		t.Errorf("%d claims were compared, and %d that the rule refuses told the two apart", compared, toldApart)
	}
}
