package calculus_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/trusted/elaborate"
)

// A generator writes random text from small grammars, in which a capital letter in braces stands for a further choice.
type generator struct{ *rand.Rand }

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) expand(text string, depth int) string {
	for {
		before, rest, found := strings.Cut(text, "{")
		if !found {
			return text
		}
		text = before + "(" + g.expand(g.choose(rest[0], depth), depth-1) + ")" + rest[2:]
	}
}

func (g generator) choose(kind byte, depth int) string {
	switch {
	case kind == 'G':
		return g.pick("a", "b", "a & b", "s")
	case kind == 'N' && depth > 0:
		return g.pick("{G}", "σ", "{N} . {N}", "{N} + {N}", "{F}? . {N}")
	case kind == 'A' && depth > 0:
		return g.pick("{G}", "{G}", "any", "!a", "a | b", "δ", "σ", "{A} . {A}", "{A} + {A}", "{A}*", "{F}?")
	case kind != 'F':
		return g.pick("a", "b", "s", "σ")
	case depth <= 0:
		return g.pick("p", "q", "true", "false", "X", "n > 0", "done(a)")
	}
	return g.pick("p", "true", "!{F}", "{F} and {F}", "{F} or {F}", "{F} => {F}", "{F} <=> {F}", "[{A}]{F}", "[{A}]{F}", "<{A}>{F}",
		"next {F}", "always {F}", "eventually {F}", "{F} until {F}", "{F} unless {F}", "O({N})", "P({N})", "F({N})", "O({G}) else {F}",
		"F({N}) else {F}", "O({G}) within 2 steps else {F}", "nu Z. {F} and [{A}](Z and true)", "mu Y. {F} or <{A}>(false or Y)",
		"forall y: Int. (y > n and true) => {F}", "exists y: Int. !!(y > 0) and {F}")
}

// TestTheKernelAcceptsEveryStep takes random steps, admits what is left, and has the kernel check the whole.
func TestTheKernelAcceptsEveryStep(t *testing.T) {
	g, taken := generator{rand.New(rand.NewPCG(1, 2))}, map[string]int{}
	for range 400 {
		text := g.pick("", "", "semantics cl2007\n") + names +
			g.expand("theorem t(s: Step, σ: Sequence, δ: Action, X: Formula): always (p <=> {F}) => (q <=> {F}) => {F} => ", 1) + g.expand("{F} or {F}", 3)
		if _, err := elaborate.LoadText("test.cl", text); err != nil {
			t.Fatal(err)
		}
		b := load(t, text)
		a := b.Begin(b.last(), b.setting)
		var script []string
		for i := 0; i < 14 && len(a.Open) > 0; i++ {
			line := "intro law, here, h"
			if i > 0 {
				line = g.pick("split", "split goal", "split goal2", "split h", "intro", fmt.Sprint("intro w", i), "simp", "modal", "modal", "unfold _", "unfold goal",
					"rewrite law", "rewrite here", "rewrite law backwards", "rewrite ih", "use ih with X := p", "use law", "induction σ", "instantiate n + 1",
					"carry _", "close", "hide h", g.expand("invariant {F}", 1), g.expand("cut {F}", 1), g.expand("cases {F}", 1), "any rule", "any rule")
			}
			if line == "any rule" {
				found, err := a.Applicable(nil)
				if err != nil || len(found) == 0 {
					continue
				}
				line = found[g.IntN(len(found))].Step
			}
			if do(t, a, line) == nil {
				script = append(script, line)
				taken[strings.Fields(line)[0]]++
			}
		}
		if err := do(t, a, "all admit"); err != nil {
			t.Fatal(err)
		}
		if outcome := a.Finish(t.Context()); outcome.Verdict() != decide.Proved {
			t.Errorf("%s\n%s\n%v", text, strings.Join(script, "\n"), outcome.Reason)
		}
	}
	for _, tactic := range strings.Fields("split intro simp modal unfold rewrite use induction instantiate carry invariant cut cases apply") {
		if taken[tactic] < 3 {
			t.Errorf("%s was taken only %d times", tactic, taken[tactic])
		}
	}
}
