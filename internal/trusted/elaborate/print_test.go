package elaborate_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// checkPrinting checks that a formula, and perhaps its translation, read back from their text.
func checkPrinting(t *testing.T, s *elaborate.Scope, formula *logic.Expr, coreToo bool) {
	t.Helper()
	in := s.Module().Semantics
	text := notation.Print(in, formula)
	if back := goal(t, s, text).Formula; back != formula {
		t.Fatalf("%s reads back as %s", text, notation.Print(in, back))
	}
	const largestWorthPrinting = 20_000
	core, _ := logic.Translate(formula)
	if size, _ := core.Extent(); coreToo && size < largestWorthPrinting {
		text = notation.PrintCore(in, core)
		if back, _ := logic.Translate(goal(t, s, text).Formula); back != core {
			t.Fatalf("the translation of %s is %s, which reads back as %s", notation.Print(in, formula), text, notation.PrintCore(in, back))
		}
	}
}

// productions is a grammar. Each $ and a letter stands for one of that letter's
// productions; the first few of each have no $. Much of what it makes is refused.
var productions = map[byte][]string{
	'A': {"p", "q", "true", "false", "standard.ok", "cl2007.O_a", "Z", `paid("i")`, "level = low",
		"!$A", "($A and $A)", "($A or $A)", "($A => $A)", "($A <=> $A)", "($A until $A)", "($A unless $A)",
		"always $A", "eventually $A", "next $A", "[$c]$A", "<$c>$A", "[$c]$A", "standard.<$c>$A", "done($g)",
		"(mu Z. $A)", "(nu Z. $A)", "(forall x: Real. $A)", "(exists y: Real. $A)", "$t < $t", "$t >= $t", "$t != $t",
		"O($c)", "P($c)", "F($c)", "cl2007.O($c)", "(O($c) else $A)", "(F($c) else $A)", "standard.offer($c, $A)",
		"(O($g) within 2 steps else $A)", "(O($g) within ($t) days)", "(F($g) for 90 minutes else $A)",
		"(O($g) by $t)", "(O($g) eventually)", "($A ends on $g)", "all($A)", "[pay(?x)]$A", "<bill(?i, ?y)>(paid(i) and $A)"},
	'c': {"a", "b", "both", "$g", "$g", "($c + $c)", "($c . $c)", "($c & $c)", "!$c", "($c)*", "($A)? . $c"},
	'g': {"a", "b", "any", "{}", "{a, a}", `"G !x"`, "pay(_)", "pay(?x)", "pay(?y)", "bill(_, ?x)",
		"pay($t)", "($g | $g)", "($g & $g)", "(!$g)", "($g where ($A))", "(pay(?x) where (x > old(n)))"},
	't': {"n", "price", "x", "x", "y", "-2", "0.25", "1/3", "($t + $t)", "($t * $t)", "($t / $t)", "-$t",
		"round($t, 2)", "(if p then $t else $t)", "(n div 2)"},
}

func generate(r *rand.Rand, productions map[byte][]string, symbol byte, depth int) string {
	choices := productions[symbol]
	choice := choices[r.IntN(len(choices))]
	for depth == 0 && strings.Contains(choice, "$") {
		choice = choices[r.IntN(len(choices))]
	}
	parts := strings.Split(choice, "$")
	for i := 1; i < len(parts); i++ {
		parts[i] = generate(r, productions, parts[i][0], depth-1) + parts[i][1:]
	}
	return strings.Join(parts, "")
}

func TestPrintedFormulasReadBack(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for _, semantics := range []string{"standard", "cl2007"} {
		s := elaborate.NewScope(load(t, "semantics "+semantics+declarations+"const x: Real"))
		for accepted := 0; accepted < 3000; {
			if formula, err := s.Parse(syntax.NewSource("goal", generate(r, productions, 'A', 2+r.IntN(4))), logic.Bool); err == nil {
				checkPrinting(t, s, formula, true)
				accepted++
			}
		}
	}
}

func TestCoreFormulasPrintReadably(t *testing.T) {
	s := elaborate.NewScope(load(t, declarations))
	for written, want := range map[string]string{
		"O(a & b)":         "<a & b>ok and [!(a & b)]!ok",
		"p until q":        "mu Z. q or p and next Z and <any>true",
		"[a | b](p <=> q)": "[a | b](p <=> q)",
		"cl2007.O(a)":      "<{a}>cl2007.O_a",
		"n > 5 => n <= 2":  "n > 5 => n <= 2",
		"F(pay(_))":        "[pay(_)]!ok",
	} {
		core, _ := logic.Translate(goal(t, s, written).Formula)
		if got := notation.PrintCore(s.Module().Semantics, core); got != want {
			t.Errorf("%s translates to %s, want %s", written, got, want)
		}
	}
}
