package sequent_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

func (n *reader) theorem(goal, proof string) *sequent.Theorem {
	n.Helper()
	theorem, err := n.kernel.Check(n.Context(), n.expr(goal, logic.Bool), n.proof(proof))
	if err != nil {
		n.Fatal(err)
	}
	return theorem
}

func citing(lemma *sequent.Theorem, claim *logic.Expr) sequent.Proof {
	return sequent.Proof{{Rule: sequent.Lemma, Sequent: sequent.Sequent{Right: sequent.Plain(claim)}, Lemma: lemma}}
}

func TestTheoremIsOfItsGoalAlone(t *testing.T) {
	n := newNotation(t)
	proof := endless + "erase 4: mu Z. <a>Z ⊢"
	theorem := n.theorem("nu Z. [a]Z", proof)
	if !theorem.Proves(n.expr("nu Z. [a]Z", logic.Bool)) || theorem.Proves(n.expr("mu Z. [a]Z", logic.Bool)) || theorem.Proves(nil) {
		t.Error("the theorem does not say what was proved")
	}
	for goal, proof := range map[string]string{
		"mu Z. [a]Z": proof,
		"nu Z. [a]Z": endless + "propagate 4: #mu Z. <a>Z ⊢",
		"p":          "propagate: p ⊢ p",
		"false":      "truth: ⊢ true",
	} {
		if _, err := n.kernel.Check(t.Context(), n.expr(goal, logic.Bool), n.proof(proof)); err == nil {
			t.Errorf("%s was proved by\n%s", goal, proof)
		}
	}
}

// Each way to close the cycle fails: nu Z. [a]Z is valid, and mu Z. [a]Z is not.
func TestGreatestDoesNotGiveLeast(t *testing.T) {
	n := newNotation(t)
	const cycle = `modal 4: LEFT next (nu Z. next Z) ;; RIGHT !next (mu Z. next Z) ⊢
		unfold-left: LEFT nu Z. next Z ⊢ LEFT next (nu Z. next Z)
		unfold-left: RIGHT !(mu Z. next Z) ⊢ RIGHT !next (mu Z. next Z)
		propagate 2 3 1: LEFT nu Z. next Z ;; RIGHT !(mu Z. next Z) ⊢
		erase 4: nu Z. next Z ⊢ mu Z. next Z`
	for _, left := range []string{"", "#"} {
		for _, right := range []string{"", "#"} {
			if _, err := n.steps(n.proof(strings.NewReplacer("LEFT", left, "RIGHT", right).Replace(cycle))); err == nil {
				t.Errorf("accepted with focus %q and %q", left, right)
			}
		}
	}
}

func TestZeroTheoremProvesNothing(t *testing.T) {
	n := newNotation(t)
	for _, zero := range []*sequent.Theorem{nil, {}} {
		if zero.Proves(logic.True) || zero.Proves(nil) || zero.Statement() != nil || len(zero.Axioms()) > 0 {
			t.Error("the zero theorem says something")
		}
		if _, err := n.kernel.Check(t.Context(), logic.True, citing(zero, logic.True)); err == nil {
			t.Error("the zero theorem was cited")
		}
	}
}

func TestLemmas(t *testing.T) {
	n := newNotation(t)
	positive, p := n.expr("k > 0", logic.Bool), n.expr("p", logic.Bool)
	fromLaw := n.theorem("k > 0", "law: ⊢ k > 0")
	cited, err := n.kernel.Check(t.Context(), positive, citing(fromLaw, positive))
	if err != nil || !cited.RestsOn(logic.Law{Formula: positive}) || cited.RestsOn(logic.Law{Formula: p}) {
		t.Errorf("the law was lost: %v", err)
	}
	if _, err := (sequent.Kernel{}).Check(t.Context(), positive, citing(cited, positive)); err == nil {
		t.Error("a lemma was cited where its law does not hold")
	}
	for _, other := range []*logic.Expr{p, logic.Not(positive)} {
		if _, err := n.kernel.Check(t.Context(), other, citing(fromLaw, other)); err == nil {
			t.Errorf("a lemma was cited for %s", notation.String(other))
		}
	}
	cited, err = n.kernel.Check(t.Context(), p, citing(n.theorem("p", "given: ⊢ p"), p))
	if err != nil || !slices.Equal(cited.Axioms(), []string{"given"}) || len(fromLaw.Axioms()) > 0 {
		t.Errorf("the axiom was lost: %v", err)
	}
}

func TestLawsHoldNoParameterOrWitness(t *testing.T) {
	n := newNotation(t)
	for _, law := range []string{"C", "w > 0", "done(g)"} {
		if _, err := sequent.NewTheory([]logic.Law{{Formula: n.expr(law, logic.Bool)}}); err == nil {
			t.Errorf("%s was taken as a law", law)
		}
	}
}

func TestMarksClash(t *testing.T) {
	n := newNotation(t)
	mark := func(op logic.Op, action string) *logic.Expr { return logic.New(op, n.expr(action, logic.Action)) }
	obliged := mark(logic.OpMarkO, "a")
	if !sequent.Clash(obliged, mark(logic.OpMarkF, "a")) || sequent.Clash(obliged, mark(logic.OpMarkF, "b")) ||
		sequent.Clash(obliged, logic.Not(mark(logic.OpMarkF, "a"))) {
		t.Error("O_a must clash with F_a alone")
	}
}

func TestMalformedProofs(t *testing.T) {
	n := newNotation(t)
	truth := func(change func(*sequent.Step)) sequent.Proof {
		step := sequent.Step{Rule: sequent.Truth, Sequent: sequent.Sequent{Right: sequent.Plain(logic.True)}}
		change(&step)
		return sequent.Proof{step}
	}
	for name, proof := range map[string]sequent.Proof{
		"no steps":         nil,
		"zero rule":        truth(func(s *sequent.Step) { s.Rule = 0 }),
		"unknown rule":     truth(func(s *sequent.Step) { s.Rule = 200 }),
		"negative premise": truth(func(s *sequent.Step) { s.Premises = []int{-1} }),
		"missing premise":  truth(func(s *sequent.Step) { s.Rule, s.Premises = sequent.Modal, []int{1} }),
		"nil formula":      truth(func(s *sequent.Step) { s.Left = sequent.Plain(nil) }),
		"open formula":     truth(func(s *sequent.Step) { s.Left = sequent.Plain(logic.Recur(0)) }),
		"not core":         truth(func(s *sequent.Step) { s.Left = sequent.Plain(logic.False) }),
		"not monotone":     truth(func(s *sequent.Step) { s.Left = sequent.Plain(logic.New(logic.OpNu, logic.Not(logic.Recur(0)))) }),
		"an action":        truth(func(s *sequent.Step) { s.Left = sequent.Plain(logic.Any) }),
		"nil argument":     truth(func(s *sequent.Step) { s.Args = []*logic.Expr{nil} }),
		"open argument":    truth(func(s *sequent.Step) { s.Args = []*logic.Expr{logic.Recur(0)} }),
	} {
		if _, err := n.kernel.Check(t.Context(), logic.True, proof); err == nil {
			t.Errorf("%s: accepted", name)
		}
	}
}

func TestPackedLinesHoldOnlyLiteralsOfTheirTable(t *testing.T) {
	n := newNotation(t)
	p := n.expr("p", logic.Bool)
	// The goal is not in the table, so the kernel reads it as 0 or 1.
	for _, stray := range []sequent.Literal{-1, 0, 1, 4, 5, 1 << 30} {
		proof := sequent.NewPacked(0)
		truth, _ := proof.Add(sequent.Formula{Expr: logic.True})
		proof.Lines = []sequent.Line{{Rule: sequent.Truth, Literals: []sequent.Literal{truth ^ 1}}}
		if _, err := n.kernel.CheckPacked(t.Context(), logic.True, proof); err != nil {
			t.Fatal(err)
		}
		if _, err := n.kernel.CheckPacked(t.Context(), p, proof); err == nil {
			t.Error("a goal that is not in the table was proved")
		}
		proof.Lines = slices.Insert(proof.Lines, 0, sequent.Line{Rule: sequent.Truth, Literals: []sequent.Literal{truth ^ 1, stray}})
		if _, err := n.kernel.CheckPacked(t.Context(), logic.True, proof); err == nil {
			t.Errorf("the literal %d was accepted", stray)
		}
	}
	if _, err := n.kernel.CheckPacked(t.Context(), p, &sequent.Packed{Lines: make([]sequent.Line, 1)}); err == nil {
		t.Error("a proof without a table was accepted")
	}
}

// Steps put together from the parts of other steps are refused or accepted, and never panic.
func TestScrambledStepsDoNotPanic(t *testing.T) {
	n := newNotation(t)
	var parts sequent.Proof
	for rule := range sequent.Rule(255) {
		for _, text := range slices.Concat(trials[rule].accepted, trials[rule].rejected) {
			parts = append(parts, slices.DeleteFunc(n.proof(text), func(s sequent.Step) bool { return s.Rule == sequent.Lemma })...)
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	part := func() sequent.Step { return parts[random.IntN(len(parts))] }
	accepted := 0
	for range 30_000 {
		step := part()
		switch other := part(); random.IntN(4) {
		case 0:
			step.Rule, step.Sources = other.Rule, other.Sources
		case 1:
			step.Sequent = other.Sequent
		case 2:
			step.Args = slices.Concat(step.Args[:len(step.Args)/2], other.Args[len(other.Args)/2:])
		default:
			step.Instances = other.Instances
		}
		step.Premises = make([]int, len(step.Premises))
		proof := append(n.proof("propagate: C ⊢ C"), step)
		if _, err := n.steps(proof); err == nil {
			accepted++
			if len(step.Left)+len(step.Right) == 0 {
				t.Fatalf("%s proved the empty sequent", step.Rule)
			}
		}
	}
	if accepted == 0 {
		t.Error("no step was accepted")
	}
}

func TestCheckStopsWhenCancelled(t *testing.T) {
	n := newNotation(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := n.kernel.Check(ctx, logic.True, n.proof("truth: ⊢ true")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestRuleNames(t *testing.T) {
	for rule := range trials {
		if named, ok := sequent.RuleNamed(rule.String()); !ok || named != rule {
			t.Errorf("%s reads back as %s", rule, named)
		}
	}
	if _, ok := sequent.RuleNamed(sequent.Rule(0).String()); ok {
		t.Error("the zero rule has a name")
	}
}
