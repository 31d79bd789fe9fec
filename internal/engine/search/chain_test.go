package search_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/clprove/clprove/internal/engine/search"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// stations and tokens make a chain that has some 10⁶ placings of its tokens.
const stations, tokens = 40, 5

// chainLimit is far too few states and conflicts to try each placing.
const chainLimit = 30_000

// times says that the condition holds n times on every path.
func times(n int, condition string) string {
	if n == 1 {
		return "eventually " + condition
	}
	return fmt.Sprintf("eventually (%s and next %s)", condition, times(n-1, condition))
}

// answers says that each request has an answer of its own.
func answers(request, answer string) string {
	return fmt.Sprintf("(%s => next (!%[1]s until %s))", request, answer)
}

// each fills a pattern in for each station, with # for its number and @ for that of the next.
func each(n int, patterns ...string) (formulas []string) {
	for i := range n {
		for _, pattern := range patterns {
			formulas = append(formulas, strings.NewReplacer("#", fmt.Sprint(i), "@", fmt.Sprint(i+1)).Replace(pattern))
		}
	}
	return formulas
}

// all joins formulas in an order and a nesting that mean nothing.
func all(lists ...[]string) string {
	r, formulas := rand.New(rand.NewPCG(3, 4)), slices.Concat(lists...)
	for len(formulas) > 1 {
		r.Shuffle(len(formulas), func(i, j int) { formulas[i], formulas[j] = formulas[j], formulas[i] })
		formulas = append(formulas[2:], fmt.Sprintf("((%s) and (%s))", formulas[0], formulas[1]))
	}
	return formulas[0]
}

// A chain is a goal that is valid if it claims no more tokens at the end than it has at the start.
type chain struct {
	goal func(claimed int) string
	laws []string
}

func chains() map[string]chain {
	last := fmt.Sprint(stations)
	start := []string{"always <any>true", times(tokens, "p0")}
	links := each(stations, "always "+answers("p#", "p@"))
	passes := func(lists ...[]string) chain {
		return chain{goal: func(claimed int) string { return all(append(lists, start)...) + " => " + times(claimed, "p"+last) }}
	}
	kinds := []string{answers("p#", "p@"), "(p# => next next p@)", answers("p#", "(p@ and q#)"), "(p# => p@)", "(p# => next p@)"}
	var mixed, lossy []string
	for i := range stations {
		mixed = append(mixed, each(stations, "always "+kinds[i*i%len(kinds)])[i])
	}
	lossy = slices.Clone(links)
	lossy[stations/2] = each(stations, "always (p# and next eventually p# => p@)")[stations/2]
	viaLaws := passes(each(stations, "always "+answers("p#", "q#")))
	viaLaws.laws = each(stations, "q# => p@")
	return map[string]chain{
		"plain":       passes(links),
		"mixed":       passes(mixed),
		"one always":  passes([]string{"always g", "always (g => " + all(each(stations, answers("p#", "p@"))) + ")"}),
		"three atoms": passes(each(stations, "always g#", "always (g# => "+answers("p#", "p@")+")")),
		"negated":     passes(each(stations, "always "+answers("p#", "!q#"), "always "+answers("(!q#)", "p@"))),
		"forks":       passes(each(stations, "always "+answers("p#", "(q# or r#)"), "always (q# => next p@)", "always (r# => next p@)")),
		"noise":       passes(links, each(stations, "always (p# => eventually n#)", "always (n# => !n@)")),
		"laws":        viaLaws,
		"a token is lost": {goal: func(claimed int) string {
			return all(lossy, start[:1]) + " and " + times(tokens+1, "p0") + " => " + times(2*claimed-tokens, "p"+last)
		}},
		"cases": {goal: func(claimed int) string {
			return all(links, start) + " => " + all(each(stations, times(tokens, "p@")), []string{times(claimed, "p"+last)})
		}},
		"two cases in one fact": {goal: func(claimed int) string {
			return fmt.Sprintf("%s => (%s => %s) and (%s => %s)", all(links, start[:1]),
				start[1], times(claimed, "p"+last), times(tokens+1, "p0"), times(tokens+1, "p"+last))
		}},
		"conditions": {goal: func(claimed int) string {
			return fmt.Sprintf("%s and %s => %s", all(start[:1], each(stations, "always "+answers("(p# and q#)", "(p@ and q@)"))),
				times(tokens, "(p0 and q0)"), times(claimed, "(p"+last+" and q"+last+")"))
		}},
		"in every state": {goal: func(claimed int) string {
			return fmt.Sprintf("%s => always (%s => %s)", all(links, start[:1]), start[1], times(claimed, "p"+last))
		}},
		"actions, backwards": {goal: func(claimed int) string {
			precedes := each(stations, "[(!a#)*][a@]false", "always [a@][(!a#)*][a@]false", "always [a# & a@]false")
			return fmt.Sprintf("%s and %strue => %strue", all(precedes), strings.Repeat("<any*><a"+last+">", tokens), strings.Repeat("<any*><a0>", claimed))
		}},
	}
}

// prepare reads a goal and its laws in one scope.
func prepare(t *testing.T, text string, lawTexts []string) (*logic.Expr, *search.Prover, sequent.Kernel) {
	t.Helper()
	scope := newScope()
	var laws []logic.Law
	for _, law := range lawTexts {
		laws = append(laws, logic.Law{Kind: logic.Assumption, Formula: parseIn(t, scope, law)})
	}
	prover, err := search.New(laws, nil)
	if err != nil {
		t.Fatal(err)
	}
	theory, err := sequent.NewTheory(laws)
	if err != nil {
		t.Fatal(err)
	}
	return parseIn(t, scope, text), prover, sequent.Kernel{Theory: theory}
}

func TestCountsPassAlongChains(t *testing.T) {
	for name, c := range chains() {
		t.Run(name, func(t *testing.T) {
			goal, prover, kernel := prepare(t, c.goal(tokens), c.laws)
			proof, err := prover.Prove(t.Context(), goal, chainLimit)
			if err == nil {
				_, err = kernel.Check(t.Context(), goal, proof)
			}
			if err != nil || !uses(proof, sequent.Instance) {
				t.Errorf("want a proof by instances of lemmas, got %d steps and %v", len(proof), err)
			}

			goal, prover, _ = prepare(t, c.goal(tokens+1), c.laws)
			if found, err := prover.Search(t.Context(), goal); found.Countermodel == nil {
				t.Errorf("a claim of one more token is not refuted: %v", err)
			}
		})
	}
}

func TestSpeculationGivesTheSameProofEachTime(t *testing.T) {
	goal, prover, _ := prepare(t, chains()["mixed"].goal(tokens), nil)
	var outlines [2][]sequent.Step
	for i := range outlines {
		proof, err := prover.Prove(t.Context(), goal, chainLimit)
		if err != nil {
			t.Fatal(err)
		}
		for _, step := range proof { // the parameters are new each time
			outlines[i] = append(outlines[i], sequent.Step{Rule: step.Rule, Premises: step.Premises})
		}
	}
	if !reflect.DeepEqual(outlines[0], outlines[1]) {
		t.Error("the proofs differ")
	}
}

// Each of these has a model that is quadratic or worse in n, which is the first that a plain search comes upon.
func TestModelsStaySmall(t *testing.T) {
	const n = 60
	r := rand.New(rand.NewPCG(5, 6))
	var clauses []string
	for range 2 * n {
		literal := func() string { return fmt.Sprint([]string{"p", "!p"}[r.IntN(2)], r.IntN(n/2)) }
		modality := []string{"next", "<any>", "eventually", "<any*>"}[r.IntN(4)]
		clauses = append(clauses, fmt.Sprintf("always (%s or %s or %s %s)", literal(), literal(), modality, literal()))
	}
	turns := each(n/3, "always <any>true", "always eventually p#")
	for i := range n / 3 {
		turns = append(turns, each(i, fmt.Sprintf("always !(p# and p%d)", i))...)
	}
	for name, conjuncts := range map[string][]string{
		"permissions": each(n, "always P(a#)", "always [a#]O(b#)"),
		"turns":       turns,
		"random":      append(clauses, "always <any>true"),
	} {
		goal, prover, _ := prepare(t, all(conjuncts)+" => false", nil)
		found, err := prover.Search(t.Context(), goal)
		if err != nil || found.Countermodel == nil || len(found.Countermodel.Structure().States) > n {
			t.Errorf("%s: want a model of at most %d states: %v", name, n, err)
		}
	}
}
