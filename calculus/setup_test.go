package calculus_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/clprove/clprove/calculus"
	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/engine/infer"
	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/sequent"
	"github.com/clprove/clprove/smt"
	"github.com/clprove/clprove/syntax"
)

// admit closes any goal by an axiom, so that the kernel can check the steps that lead to it.
var admit = calculus.Tactic{Name: "admit", Usage: "admit", Run: func(c *calculus.Call) calculus.Inference {
	g := c.Goal
	axiom, err := sequent.Axiom("admitted", g.Formula())
	if err != nil {
		c.Fail("%v", err)
	}
	return calculus.Inference{Justify: func(b *infer.Builder, _ []infer.Fact) infer.Fact { return g.Unpack(b, b.Lemma(axiom)) }}
}}

// A bench is a loaded file, with all that its scripts need.
type bench struct {
	*calculus.Library
	setting calculus.Setting
}

func load(t *testing.T, text string) *bench {
	t.Helper()
	module, err := elaborate.LoadText("testdata/test.cl", text)
	if err != nil {
		t.Fatal(err)
	}
	library, err := calculus.Load(module, admit)
	if err != nil {
		t.Fatal(err)
	}
	z3 := smt.New(smt.Config{})
	t.Cleanup(func() { z3.Close() })
	decider, err := decide.New(module.Laws, z3)
	if err != nil {
		t.Fatal(err)
	}
	b := &bench{library, calculus.Setting{Decider: decider}}
	b.setting.Lemma = func(ctx context.Context, claim *spec.Claim) (*sequent.Theorem, error) {
		var found calculus.Judgement
		switch {
		case claim.Kind == spec.Axiom:
			return sequent.Axiom(claim.Name, claim.Formula)
		case claim.Decl.Proof != nil:
			found = b.Run(ctx, claim, b.setting, nil).Judgement
		default:
			found = b.Begin(claim, b.setting).Judge(ctx, claim.Formula)
		}
		if found.Theorem == nil {
			return nil, fmt.Errorf("it cites %s, which is not proved", claim.Name)
		}
		return found.Theorem, nil
	}
	return b
}

// last returns the last claim of the file.
func (b *bench) last() *spec.Claim { return b.Module.Claims[len(b.Module.Claims)-1] }

func (b *bench) runLast(t *testing.T, saved ...calculus.Met) calculus.Result {
	return b.Run(t.Context(), b.last(), b.setting, saved)
}

func do(t *testing.T, a *calculus.Attempt, line string) error {
	t.Helper()
	step, err := syntax.ParseStep(syntax.NewSource("step", line))
	if err != nil {
		t.Fatal(err)
	}
	return a.Do(t.Context(), step)
}
