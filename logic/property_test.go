package logic_test

import (
	"testing"

	"github.com/clprove/clprove/internal/testing/logictest"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/logic"
)

const modelsPerFormula = 6

func eachSemantics(t *testing.T, test func(*testing.T, *logictest.Generator)) {
	for _, name := range []string{"standard", "cl2007"} {
		t.Run(name, func(t *testing.T) { test(t, logictest.New(1, name)) })
	}
}

func agree(g *logictest.Generator, a, b *logic.Expr) bool {
	for range modelsPerFormula {
		if m := g.Model(); m.Truth(a) != m.Truth(b) {
			return false
		}
	}
	return true
}

func TestTranslationKeepsTheMeaning(t *testing.T) {
	eachSemantics(t, func(t *testing.T, g *logictest.Generator) {
		g.Alternation = true
		for i := range 6000 {
			g.Data = i%3 == 0
			e := g.Goal(1 + i%4)
			core := translate(t, e)
			if !agree(g, e, core) {
				t.Fatalf("%s\ndoes not mean\n%s", notation.String(e), notation.String(core))
			}
			if again := translate(t, core); again != core {
				t.Fatalf("%s\nis not its own translation:\n%s", notation.String(core), notation.String(again))
			}
		}
	})
}

// The kernel instantiates translations, and users read instances of what they wrote.
func TestTranslationCommutesWithSubstitution(t *testing.T) {
	eachSemantics(t, func(t *testing.T, g *logictest.Generator) {
		g.NestedLeave = true
		compared := 0
		for i := range 6000 {
			g.Data = i%3 == 0
			g.Parameters = []*logic.Symbol{
				parameter("g", logic.Steps), parameter("h", logic.Steps), parameter("σ", logic.Sequences),
				parameter("α", logic.Actions), parameter("β", logic.NormActions), {Name: "C", Kind: logic.Parameter, Sort: logic.Bool},
			}
			schema := g.Goal(1 + i%3)
			σ := g.Instance(g.Parameters)
			if i%2 == 0 {
				σ[g.Parameters[1]] = σ[g.Parameters[0]]
			}
			early, err := instance(schema, σ)
			if err != nil || !schema.Has(logic.Schematic) {
				continue
			}
			late, err := instance(translate(t, schema), σ)
			if err != nil {
				continue
			}
			if compared++; !agree(g, early, late) {
				t.Fatalf("%s with %v is\n%s\nbut its translation gives\n%s", notation.String(schema), σ, notation.String(early), notation.String(late))
			}
		}
		if compared < 2000 {
			t.Errorf("only %d instances were well-formed", compared)
		}
	})
}

func instance(e *logic.Expr, σ logic.Substitution) (*logic.Expr, error) {
	e, err := σ.Apply(e)
	if err != nil {
		return nil, err
	}
	return logic.Translate(e)
}

// Induction relies on this: an action means what the choice of its branches means.
func TestBranchesRebuildTheAction(t *testing.T) {
	g := logictest.New(2, "standard")
	g.NestedLeave = true
	for i := range 4000 {
		α := g.Action(1+i%3, logic.StarFree)
		branches, err := logic.Branches(α)
		if err != nil {
			continue
		}
		var rebuilt *logic.Expr
		for _, b := range branches {
			branch := b.First
			if !branch.IsStep() && branch.Op() != logic.OpTest {
				t.Fatalf("%s begins with %s", notation.String(α), notation.String(branch))
			}
			if b.Rest != nil {
				branch = logic.New(logic.OpSeq, branch, b.Rest)
			}
			if rebuilt != nil {
				branch = logic.New(logic.OpChoice, rebuilt, branch)
			}
			rebuilt = branch
		}
		hole := parameter("α", logic.StarFree)
		g.Parameters = []*logic.Symbol{hole}
		context := g.Goal(2)
		g.Parameters = nil
		want, err := instance(context, logic.Substitution{hole: α})
		if err != nil {
			continue
		}
		if got, err := instance(context, logic.Substitution{hole: rebuilt}); err == nil && !agree(g, want, got) {
			t.Fatalf("%s tells %s from %s", notation.String(context), notation.String(α), notation.String(rebuilt))
		}
	}
}
