package sequent_test

import (
	"errors"
	"testing"

	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
	"github.com/clprove/clprove/smt"
)

func TestFirstOrder(t *testing.T) {
	solver := smt.New(smt.Config{})
	defer solver.Close()
	x := logic.Ref(&logic.Symbol{Name: "x", Kind: logic.Variable, Sort: logic.Int})
	above := func(n int64) *logic.Expr { return logic.New(logic.OpLess, logic.Integer(n), x) }
	step := func(left, right *logic.Expr) sequent.Step {
		return sequent.Step{Rule: sequent.FirstOrder, Sequent: sequent.Sequent{Left: sequent.Plain(left), Right: sequent.Plain(right)}}
	}
	goal := logic.Implies(above(5), above(3))
	last := sequent.Step{Rule: sequent.FirstOrder, Sequent: sequent.Sequent{Right: sequent.Plain(goal)}}
	kernel := sequent.Kernel{Solver: solver}

	lemma, err := kernel.Check(t.Context(), goal, sequent.Proof{step(above(2), above(1)), last})
	if err != nil {
		t.Fatal(err)
	}
	citing := last
	citing.Rule, citing.Lemma = sequent.Lemma, lemma
	theorem, err := sequent.Kernel{}.Check(t.Context(), goal, sequent.Proof{citing, citing})
	if err != nil {
		t.Fatal(err)
	}
	if count, version := theorem.SideGoals(); count != 2 || version == "" {
		t.Errorf("through a lemma: %d side goals by Z3 %q", count, version)
	}

	old, _ := logic.Old(x)
	focused := step(above(5), above(3))
	focused.Right[0].Focused = true
	for name, wrong := range map[string]sequent.Step{
		"the converse":       step(above(3), above(5)),
		"beneath a modality": step(logic.Next(above(5)), above(3)),
		"the previous state": step(logic.New(logic.OpLess, logic.Integer(5), old), above(3)),
		"focus on the right": focused,
	} {
		if _, err := kernel.Check(t.Context(), goal, sequent.Proof{wrong, last}); !errors.Is(err, sequent.ErrSideGoal) {
			t.Errorf("%s: %v", name, err)
		}
	}

	_, err = sequent.Kernel{Solver: (*smt.Session)(nil)}.Check(t.Context(), goal, sequent.Proof{last})
	if _, undecided := errors.AsType[*smt.Undecided](err); !undecided || errors.Is(err, sequent.ErrSideGoal) {
		t.Errorf("without Z3: %v", err)
	}
}
