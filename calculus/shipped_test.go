package calculus_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/engine/decide"
)

func TestEveryShippedTacletHasASavedProof(t *testing.T) {
	files, err := clprove.LoadSaved("../rules")
	if err != nil {
		t.Fatal(err)
	}
	proved := map[string]bool{}
	for _, r := range clprove.Replay(t.Context(), files, clprove.Options{}) {
		if r.Verdict != clprove.Proved || len(r.Theorem.Axioms()) > 0 {
			t.Errorf("%s: %v: %s", r.Claim.Name, r.Verdict, r.Reason)
		}
		proved[filepath.Base(r.File.Path)+" "+r.Claim.Name] = true
	}
	rules := load(t, "").Rules()
	for _, r := range rules {
		if !proved[filepath.Base(r.Module.Source.Name)+" "+r.Name] {
			t.Errorf("%s has no saved proof", r.Name)
		}
	}
	if len(rules) != len(proved) {
		t.Errorf("%d taclets are proved, and %d are loaded", len(proved), len(rules))
	}
}

func TestEveryOperatorHasALeftAndARightRule(t *testing.T) {
	both := []string{
		"!p", "p and q", "p or q", "p => q", "p <=> q", "[a . b]p", "[a + b]p", "[p?]q", "[a*]p", "<a . b>p", "<a + b>p", "<p?>q", "<a*>p",
		"next p", "always p", "eventually p", "p until q", "p unless q", "O(a) else p", "F(a) else p", "O(a) within 1 step else p",
	}
	for _, norm := range []string{"O", "P", "F"} {
		for _, α := range []string{"a", "a & b", "a . b", "a . b . a", "a + b", "p? . a"} {
			both = append(both, norm+"("+α+")")
		}
	}
	for semantics, formulas := range map[string][]string{"standard": append(slices.Clone(both), "O(a) eventually"), "cl2007": both} {
		for _, formula := range formulas {
			for _, script := range []string{"intro h then split h", "intro h then split goal"} {
				b := load(t, "semantics "+semantics+"\n"+names+"theorem t: ("+formula+") => ("+formula+")\nproof "+script+" then auto qed")
				if r := b.runLast(t); r.Verdict() != decide.Proved {
					t.Errorf("%s, %s, %s: %v", semantics, formula, script, r.Reason)
				}
			}
		}
	}
}
