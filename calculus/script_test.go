package calculus_test

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/clprove/clprove/calculus"
	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/testing/timetest"
	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/notation"
)

func TestScriptsProveTheirClaims(t *testing.T) {
	for _, path := range []string{"testdata/tactics.cl", "testdata/exact.cl", "testdata/own.cl", "../proofs/by_hand.cl"} {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		b := load(t, string(text))
		for _, claim := range b.Module.Claims {
			if claim.Decl.Proof == nil {
				continue
			}
			if r := b.Run(t.Context(), claim, b.setting, nil); !r.Theorem.Proves(claim.Formula) {
				t.Errorf("%s: %s is %v: %v", path, claim.Name, r.Verdict(), r.Reason)
			}
			if script := claim.Decl.Proof.Excerpt(); strings.Contains(path, "by_hand") && strings.Contains(script, "auto") {
				t.Errorf("%s uses auto", claim.Name)
			}
		}
	}
}

const names = "action a, b fact p, q const n: Int var x: Int\n"

func TestStepsAreRefused(t *testing.T) {
	for _, c := range []struct{ name, claim, steps, want string }{
		{"an unsound taclet", "taclet ross(α, β: Action) { find |- O(α + β) replacewith |- O(α) }\ntheorem t: O(a) => O(a + b)",
			"intro\napply ross", "it cites ross, which is not proved"},
		{"an unsound taclet in a set", "taclet flat(A: Formula) { find [a]A replacewith A sets simp }\ntheorem t: p => [a]p",
			"simp", "it cites flat, which is not proved"},
		{"an assumption beneath a modality", "theorem t: (p <=> q) => [a]p => [a]q", "intro e, h\nrewrite e at h", "cannot be used beneath a modality"},
		{"an assumption beneath a fixpoint", "theorem t: (p <=> q) => always p => always q", "intro e, h\nrewrite e at h", "cannot be used beneath a modality"},
		{"a taclet's assumption beneath a modality", "taclet known(A: Formula) { assumes A |- find A replacewith true }\ntheorem t: p => [a]p",
			"intro h\nrewrite known at goal", "cannot be used beneath a modality"},
		{"a captured variable", "taclet drop(A: Formula) { find forall y: Int. A replacewith A }\ntheorem t: forall y: Int. y > n",
			"rewrite drop", "A would capture a bound variable"},
		{"a captured fixpoint variable", "taclet drop(A: Formula) { find nu Z. A replacewith A }\ntheorem t: nu Z. p and [a]Z",
			"rewrite drop", "A would capture a bound variable"},
		{"too wide an action", "theorem t: P(a + b) => !F(a + b)", "rewrite duality", "stands for a sequence of steps"},
		{"a variable condition", "taclet dup(A: Formula) { find A |- requires atomic(A) add A |- }\ntheorem t: [a]p => q", "intro\napply dup", "it requires atomic(A)"},
		{"a variable without a value", "theorem any_(A: Formula): A or !A\ntheorem t: p", "use any_", "it needs a value for A"},
		{"a term that varies", "theorem t: (forall y: Int. [a]y = y) => p", "intro\ninstantiate x", "may differ from state to state"},
		{"a witness that is not new", "theorem t: forall y: Int. y = n", "intro n", "needs a new name"},
		{"a name twice", "theorem t: p => q => p", "intro h, h", "already a formula named `h`"},
		{"a misspelt formula", "theorem t: p and q => p", "intro both\nsplit bothh", "did you mean `both`?"},
		{"a misspelt rule", "theorem t: p and q", "apply and_rihgt", "did you mean `and_right`?"},
		{"a wrong label", "theorem t: p and q", "split\ncase first close", "no open goal is labelled `first`"},
		{"a step too many", "theorem t: p => p", "simp\nclose", "no goal is left"},
		{"an induction on *", "theorem t(α: Action): [α]true", "induction α", "may hold a *"},
		{"a false goal", "theorem t: p", "auto", "this goal is false"},
		{"rules in a circle", "theorem t: p and q", "simp and_commutes", "go round in circles"},
		{"a rule that feeds itself", "taclet more(A: Formula) { find [a]A |- add " + strings.Repeat("[a]A, ", 50) + "true |- }\ntheorem t: [a]p => q", "simp more", "may be feeding itself"},
		{"a tactic in a circle", "tactic spin := try spin\ntheorem t: p", "spin", "deeper than the limit"},
		{"a wrong use", "theorem t: p", "try close at goal", "write `close`"},
	} {
		r := load(t, names+c.claim+"\nproof\n"+c.steps+"\nqed").runLast(t)
		if r.Theorem != nil || r.Gap == nil || r.Gap.Broken == nil || !strings.Contains(r.Gap.Broken.Error(), c.want) {
			t.Errorf("%s: want a step that fails with %q, got %v, %+v", c.name, c.want, r.Verdict(), r.Gap)
		}
	}
}

func TestFilesAreRefused(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{"theorem t: p proof apply t qed", "test.cl:2:26: `t` cites itself: t -> t"},
		{"theorem s: p proof apply t qed\ntheorem t: p proof use s qed", "`s` cites itself: s -> t -> s"},
		{"tactic go := apply t\ntheorem t: p proof go qed", "`t` cites itself"},
		{"tactic go(r) := apply r\ntheorem t: p proof go t qed", "`t` cites itself"},
		{"theorem t: p proof intor qed", "did you mean `intro`?"},
		{"theorem t: p proof and_left qed", "`and_left` is a rule"},
		{"tactic two(r, s) := apply r\ntheorem t: p proof two p qed", "write `two r, s`"},
		{"tactic simp := auto", "there is already a tactic `simp`"},
		{"taclet t(A: Formula) { find A |- requires tall(A) close }", "the conditions are"},
		{"taclet t(A: Formula) { find A |- }", "either `close`"},
		{"taclet t(A: Formula) { find A, A |- close }", "`find` takes one formula"},
		{"taclet t(A: Formula) { find A replacewith A |- }", "drop the |-"},
		{"taclet t(A: Formula) { find A |- replacewith A }", "needs a side"},
		{"refute t: p proof auto qed", "only a theorem or a taclet has a proof"},
		{"theorem t: p proof\nauto\ntheorem s: p", "expected `qed`"},
		{"theorem t: p proof intro h close qed", "expected `then`"},
		{"model m { state s }\ntheorem t: m |= p proof auto qed", "checked without a proof"},
	} {
		module, err := elaborate.LoadText("test.cl", names+c.text)
		if err == nil {
			_, err = calculus.Load(module)
		}
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: want an error with %q, got %v", c.text, c.want, err)
		}
	}
}

func TestTheoremsNameTheirAxioms(t *testing.T) {
	r := load(t, names+"axiom given: p\naxiom unused: q\ntheorem s: p or q proof simp then apply given qed\ntheorem t: [a](p or q) proof modal then apply s qed").runLast(t)
	if r.Theorem == nil || !slices.Equal(r.Theorem.Axioms(), []string{"given"}) {
		t.Errorf("got %v, %v", r.Verdict(), r.Reason)
	}
}

func TestTheSearchAfterAGap(t *testing.T) {
	run := func(text string) calculus.Result { return load(t, names+text).runLast(t) }

	r := run("theorem t: p => q proof intro qed")
	if r.Verdict() != decide.Refuted || r.Gap.Finding != calculus.ClaimFalse || r.Countermodel == nil {
		t.Errorf("a false claim: got %v, %+v", r.Verdict(), r.Gap)
	}

	r = run("theorem t: p and q => p or [a]q proof\nintro h\nsplit h as hp, hq\nhide hp\nsplit\nmodal\nqed")
	if r.Verdict() != decide.Unknown || r.Gap.Finding != calculus.GoalFalse || r.Gap.False.Culprit.Step != "hide hp" || r.Gap.False.Story == nil {
		t.Errorf("a wrong turn: got %v, %+v", r.Verdict(), r.Gap)
	}

	r = run("theorem t: p => p proof intro qed")
	if r.Verdict() != decide.Unknown || r.Gap.Finding != calculus.GoalsTrue || len(r.Gap.Open) != 1 {
		t.Errorf("an unfinished proof: got %v, %+v", r.Verdict(), r.Gap)
	}

	b := load(t, "const i, j, k: Int\ntheorem t: i > 0 and j > 0 => i * i * i + j * j * j != k * k * k proof intro qed")
	timetest.Enough(t, time.Second, func(limit time.Duration) error {
		ctx, cancel := context.WithTimeout(t.Context(), limit)
		defer cancel()
		r := b.Run(ctx, b.last(), b.setting, nil)
		if r.Verdict() != decide.Unknown || r.Gap == nil || r.Gap.Finding != calculus.NoCountermodel || r.Gap.Searched == nil {
			return fmt.Errorf("a goal beyond the search: got %v, %+v", r.Verdict(), r.Gap)
		}
		return nil
	})
}

func TestABrokenStepIsComparedWithItsSavedGoal(t *testing.T) {
	const script = "\nproof\nintro h\nsplit h as hp, hq\nclose\nqed"
	saved := load(t, names+"theorem t: p and q => p"+script).runLast(t).Trace
	gap := load(t, names+"theorem t: [a]p and q => p"+script).runLast(t, saved...).Gap
	if d := gap.Drift; d == nil || d.Line.Excerpt() != "close" || d.Saved != "hp: p\nhq: q\n|-\ngoal: p\n" || d.Now != "hp: [a]p\nhq: q\n|-\ngoal: p\n" {
		t.Errorf("got %+v", d)
	}
}

func TestTheOrderOfDeclarationsDoesNotMatter(t *testing.T) {
	decls := []string{
		"taclet boxed(A: Formula) { find [a](A and A) replacewith [a]A sets simp } proof simp qed",
		"taclet lifted(A: Formula) { find <a>!!A replacewith <a>A sets simp } proof rewrite plain then simp qed",
		"theorem plain(A: Formula): !!A <=> A proof simp qed",
		"theorem t: <a>!!p => <a>p proof finish qed",
		"tactic finish := simp",
	}
	for range decls {
		decls = append(decls[1:], decls[0])
		b := load(t, names+strings.Join(decls, "\n"))
		for _, claim := range b.Module.Claims {
			if r := b.Run(t.Context(), claim, b.setting, nil); r.Verdict() != decide.Proved {
				t.Errorf("%s, after %s: %v", claim.Name, decls[0], r.Reason)
			}
		}
	}
}

func TestNewDeclarationsBreakNoProof(t *testing.T) {
	const added = `
		action g, β
		const y: Int
		theorem given: forall y: Int. y > n => y > n proof apply t qed
		theorem ih(α: Sequence): P(α) => P(α) proof apply s qed
	`
	b := load(t, names+added+`
		theorem t: forall y: Int. y > n => y > n proof intro y, given then apply given qed
		theorem s(α: Sequence): P(α) => P(α)
		proof
		  induction α
		  case sequence use ih then cut P(g . β) then auto
		  simp
		qed`)
	for _, claim := range b.Module.Claims {
		if r := b.Run(t.Context(), claim, b.setting, nil); r.Verdict() != decide.Proved {
			t.Errorf("%s: %v", claim.Name, r.Reason)
		}
	}
}

func TestAFailedLineAndUndoLeaveNoTrace(t *testing.T) {
	b := load(t, names+"theorem t: p and q => q and p")
	a := b.Begin(b.last(), b.setting)
	if do(t, a, "intro then split goal then close") == nil || a.Root.Step != "" {
		t.Fatal("the failed line has changed the proof")
	}
	if err := do(t, a, "intro then split goal"); err != nil || len(a.Open) != 2 {
		t.Fatal(err, a.Open)
	}
	if !a.Undo() || a.Undo() || len(a.Open) != 1 || a.Root.Children != nil || a.Finish(t.Context()).Theorem != nil {
		t.Error("undo has not restored the start")
	}
}

func TestGoalsAtAPlace(t *testing.T) {
	const text = names + "theorem t: p => p and (q or !q)\nproof\n/*1*/ intro h /*2*/\nsplit goal\n/*3*/ case right { /*4*/\nsplit /*5*/\nsimp\n}\n/*6*/ modal /*7*/\nqed"
	b := load(t, text)
	for mark, want := range map[string]string{
		"1": "p => p and (q or !q)", "2": "p => p and (q or !q)", "3": "p => p; p => q or !q", "4": "p => q or !q", "5": "p => q or !q", "6": "p => p", "7": "error",
	} {
		goals, err := b.GoalsAt(t.Context(), b.last(), b.setting, strings.Index(text, "/*"+mark))
		var got []string
		for _, g := range goals {
			got = append(got, notation.String(g.Formula()))
		}
		if err != nil {
			got = []string{"error"}
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("at %s: got %q, want %q", mark, got, want)
		}
	}
}

func TestTakingApartAWideGoalKeepsTheProofSmall(t *testing.T) {
	const n = 400
	facts := make([]string, n)
	for i := range facts {
		facts[i] = fmt.Sprint("f", i)
	}
	all := strings.Join(facts, " and ")
	r := load(t, "fact "+strings.Join(facts, ", ")+"\ntheorem t: "+all+" => true and "+all+"\nproof\nrepeat split\nall close\nqed").runLast(t)
	written := 0
	for _, step := range r.Proof {
		written += len(step.Left) + len(step.Right)
	}
	if r.Theorem == nil || written > 100*n {
		t.Errorf("the proof has %d formulas: %v", written, r.Reason)
	}
}
