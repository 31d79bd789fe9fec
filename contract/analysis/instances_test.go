package analysis_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/clprove/clprove/contract"
	"github.com/clprove/clprove/contract/analysis"
)

// bound writes a clause about the value that a step binds to i.
func (g generator) bound() string {
	act := func() string { return g.pick("a(i)", "b(i)", "c(i)", "a(i)", "b(i)", "d") }
	norm := func() string {
		return g.pick("O("+act()+")", "O("+act()+" | "+act()+")", "F("+act()+")", "F("+act()+" & "+act()+")", "P("+act()+")",
			"F("+g.pick("a", "b")+"(?j) where (j != i))", "F(c(_))", "O("+act()+") eventually")
	}
	trigger := g.pick("a(?i)", "b(?i)", "c(?i)", "c(?i) & !d", "a(?i) . "+act())
	body := g.pick(norm(), norm(), "next "+norm(), "[(!"+act()+")*]"+norm(), "F("+act()+") else "+norm(), norm()+" and "+norm())
	return g.pick("always ", "always ", "") + "[" + trigger + "](" + body + ")"
}

// With three values in place of any number, every instance is written out and
// no witness is needed. Those three values are enough for such small clauses.
func TestWitnessesAgreeWithListedValues(t *testing.T) {
	const actions = "\naction a(v: V), b(v: V), c(v: V), d\nconflict a(?v) # b(?v)\n"
	g, z3 := generator{rand.New(rand.NewPCG(6, 3))}, session(t)
	counts := map[string]int{}
	for range 120 {
		text := g.bound() + "; " + g.bound()
		var reports []analysis.Report
		for _, sort := range []string{"enum V { one, two, three }", "sort V"} {
			module := load(t, sort+actions, text)
			if network, err := contract.Compile(module, module.Contracts[0]); err == nil {
				reports = append(reports, analysis.Conflicts(t.Context(), network, z3, analysis.Options{Limit: 1, Brief: true}))
			}
		}
		if len(reports) < 2 {
			continue
		}
		listed, open := reports[0], reports[1]
		switch {
		case listed.Free() && open.Conflicts != nil, open.Free() && listed.Conflicts != nil:
			t.Errorf("%s\nlisted: %s\nwith witnesses: %s", text, summary(listed), summary(open))
		case open.Free():
			counts["free"]++
		case open.Conflicts == nil:
			counts[strings.Fields(summary(open))[0]]++
		default:
			counts["conflict"]++
			if open.Undecided == nil && listed.Conflicts != nil && open.Conflicts[0].Run.Steps() != listed.Conflicts[0].Run.Steps() {
				t.Errorf("%s\nlisted: %s\nwith witnesses: %s", text, summary(listed), summary(open))
			}
		}
	}
	if t.Log(counts); counts["free"] < 10 || counts["conflict"] < 8 {
		t.Errorf("the contracts are too one-sided: %v", counts)
	}
}
