package render

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/clprove/clprove"
)

func settled(t *testing.T, text string) []clprove.Result {
	t.Helper()
	file, err := clprove.LoadText("t.cl", text)
	if err != nil {
		t.Fatal(err)
	}
	results, _ := clprove.Check(t.Context(), []*clprove.File{file}, clprove.Options{KeepProofs: true})
	return results
}

// TestOutlinedSequentsAreValid reads each printed sequent back, and proves it.
func TestOutlinedSequentsAreValid(t *testing.T) {
	long := strings.Repeat("[a]", 20) + "O(b)"
	declarations := `action a, b, c
		fact p, q
		contract k {
			clause one: always [a] (O(b) else O(c))
			clause two: always (p => F(c))
		}
		`
	var all []string
	for _, r := range settled(t, declarations+`
		theorem t1: k => [a][!b] (P(c) and !p or !<any>true or p)
		theorem t2: [a]O(b & c) and <a>q => <a>(q and P(c))
		theorem t3: (p until q) => eventually q
		theorem t4: `+long+` and q => `+strings.ReplaceAll(long, "O", "P")) {
		outline := NewOutline(r)
		text := declarations
		for _, a := range outline.Abbreviations {
			text += fmt.Sprintf("define %s := %s\n", a.Name, a.Formula)
		}
		for i, step := range outline.Steps {
			if all = append(all, step.Sequent()); !strings.Contains(step.Sequent(), focusOpen) {
				text += fmt.Sprintf("theorem step%d: (%s) => (%s)\n", i+1, joined(step.Left, "and", "true"), joined(step.Right, "or", "false"))
			}
		}
		for _, step := range settled(t, text) {
			if step.Verdict != clprove.Proved {
				t.Errorf("%s: %s is %v", r.Claim.Name, step.Claim.Span.Excerpt(), step.Verdict)
			}
		}
	}
	for _, want := range []string{"k.one |- ", "|- k => ", "Φ1", "O(b) |- P(b)"} {
		if !slices.ContainsFunc(all, func(sequent string) bool { return strings.Contains(sequent, want) }) {
			t.Errorf("no sequent has %q", want)
		}
	}
}

func joined(formulas []string, connective, unit string) string {
	return "(" + strings.Join(append(formulas, unit), ") "+connective+" (") + ")"
}

func TestAHugeTreeLeavesOutItsLaterGoals(t *testing.T) {
	boxes := strings.Repeat("[a]", 1100)
	r := settled(t, "action a fact p\ntheorem t: "+boxes+"p => "+boxes+"!!p proof\nintro\nrepeat modal\nauto\nqed")[0]
	steps := OutlineOfTree(r.Printer(), r.Tree).Steps
	if leaf, root := steps[0].Sequent(), steps[len(steps)-1].Sequent(); !strings.Contains(leaf, "too long") || !strings.Contains(root, boxes) {
		t.Errorf("the tree goes from %.50s to %.50s", root, leaf)
	}
}
