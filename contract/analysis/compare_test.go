package analysis_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/clprove/clprove/contract/analysis"
)

func TestRefines(t *testing.T) {
	z3 := session(t)
	for _, test := range []struct {
		refiner, target string
		steps           int // of the run that tells them apart, or 0 if it refines
	}{
		{"O(a) within 15 days", "O(a) within 30 days", 0},
		{"O(a) within 30 days", "O(a) within 15 days", 1},
		{"always [bill(?i, ?n)]O(remit(i, n)) within 15 days", "always [bill(?j, ?m)]O(remit(j, m)) within 30 days", 0},
		{"always [bill(?i, ?n)]O(remit(i, n)) within 30 days", "always [bill(?j, ?m)]O(remit(j, m)) within 15 days", 2},
		{"always [a]F(b) for 10 days", "always [a]F(b) for 3 days", 0},
		{"always [a]F(b) for 3 days", "always [a]F(b) for 10 days", 2},
		{"always [a]O(b) within 2 steps", "always [a]O(b) within 5 steps", 0},
		{"always [a]O(b); always [b]O(c)", "always [a] next O(c)", 0},
		{"always [a]O(x)", "always [a]F(y)", 0},
		{"always F(a)", "always [a]O(b)", 0},
		{"always (traffic > 50 => O(a))", "always (traffic > 100 => O(a))", 0},
		{"always (traffic > 100 => O(a))", "always (traffic > 50 => O(a))", 1},
		{"always [a]O(b) within 9 days", "(always [a]O(b) within 9 days) ends on c", 0},
		{"(always [a]O(b) within 9 days) ends on c", "always [a]O(b) within 9 days", 2},
		{"always O(a); overrides c1: [b]F(a)", "always O(a)", 2},
	} {
		module := load(t, declarations, test.refiner, test.target)
		breach, err := analysis.Refines(t.Context(), compile(t, module, 0), compile(t, module, 1), z3)
		steps := 0
		if breach != nil {
			steps = breach.Run.Steps()
		}
		if err != nil || steps != test.steps {
			t.Errorf("%s refines %s: a run of %d steps (%v), want %d", test.refiner, test.target, steps, err, test.steps)
		}
	}
}

func TestComplies(t *testing.T) {
	const shop = `model m {
		state idle
		state loud { p, traffic = 150 }
		state owing
		idle -> loud: a
		loud -> owing: bill("7", 20)
		loud -> idle: b violation
		owing -> idle: remit("7", 20) & b
	}`
	z3 := session(t)
	for clauses, want := range map[string]string{
		"always [bill(?i, ?n)]O(remit(i, n))":     "",
		"always [bill(?i, ?n)]O(remit(i, n + 1))": "loud owing idle",
		"always [a]O(b) within 2 steps":           "",
		"always [a]O(b)":                          "loud owing",
		"always (traffic > 100 => F(b))":          "loud idle",
		"always (p => O(b + bill(_, _) + c))":     "",
		"always F(c); always P(d)":                "",
		"always F(bill(_, ?n) where (n > price))": "loud owing",
	} {
		module := load(t, declarations+shop, clauses)
		breach, err := analysis.Complies(t.Context(), module.Models[0], compile(t, module, 0), z3)
		var states []string
		for i := 0; breach != nil && i < breach.Run.Steps(); i++ {
			states = append(states, breach.Run.Transitions[i].Name)
		}
		if got := strings.Join(states, " "); err != nil || got != want {
			t.Errorf("%s: got %q (%v), want %q", clauses, got, err, want)
		}
	}
}

func TestCompliesWithKeptVariable(t *testing.T) {
	module := load(t, `action pay(n: Real)
		var debt: Real = 100 on pay(?n) := debt - n
		model m { state s { debt = 100 } state t { debt = 40 } state u { debt = 0 } s -> t: pay(60) t -> u: pay(40) }`,
		"always F(pay(?n) where (n > old(debt)))", "always F(pay(?n) where (n >= old(debt)))")
	for i, complies := range []bool{true, false} {
		if breach, err := analysis.Complies(t.Context(), module.Models[0], compile(t, module, i), session(t)); err != nil || (breach == nil) != complies {
			t.Errorf("contract %d: got %v, %v", i, breach, err)
		}
	}
}

func TestDiff(t *testing.T) {
	z3 := session(t)
	for _, test := range []struct{ before, after, want string }{
		{"always O(a); F(b)", "always O(a); F(b)", "same: same same"},
		{"O(a & b)", "O(b) and O(a)", "same: same"},
		{"O(a); F(b)", "F(b); O(a)", "same: neither neither"},
		{"always F(a); F(a)", "always F(a)", "same: same laxer"},
		{"O(a)", "O(a); F(b)", "stricter: same stricter"},
		{"always [a]O(b) within 30 days", "always [a]O(b) within 15 days", "stricter: stricter"},
		{"O(a + b)", "O(a)", "stricter: stricter"},
		{"O(a)", "O(a + b)", "laxer: laxer"},
		{"O(a + b)", "O(a | b)", "stricter: stricter"},
		{"O(a); P(b)", "O(a)", "stricter: same stricter"},
		{"P(b) for 10 days", "P(b) for 30 days", "laxer: laxer"},
		{"O(a) else O(pay(10))", "O(a) else O(pay(20))", "neither: neither"},
		{"O(a) else O(pay(?n) where (n >= 10))", "O(a) else O(pay(?n) where (n >= 20))", "stricter: stricter"},
		{"F(a) else P(b)", "F(a)", "stricter: stricter"},
		{"O(a) within 30 days else O(b)", "O(a) within 15 days", "neither: neither"},
		{"always F(c); O(a) within 30 days", "always F(c); O(a) within 15 days", "stricter: same stricter"},
		{"always F(open(?i)); overrides c1: always [ship(?i)]O(open(i)); F(a)", "always F(open(?i)); overrides c1: always [ship(?i)]O(open(i)); F(a | b)", "stricter: same same stricter"},
		{"O(a) eventually", "O(a) within 3 steps", "stricter: stricter"},
		{"O(a); O(b) eventually", "O(a)", "laxer: same laxer"},
		{"const fine: Real = 10 @ F(a) else O(pay(fine))", "const fine: Real = 20 @ F(a) else O(pay(fine))", "neither: neither"},
		{"const fine: Real = 10 @ F(a) else O(pay(fine))", "F(a) else O(pay(10))", "same: same"},
		{"action send by buyer @ O(send)", "action send by seller @ O(send)", "neither: same"},
		{"action send by buyer @ O(a)", "action send by seller @ O(a)", "same: same"},
		{"enum L { low } action set(l: L) @ forall l: L. O(set(l))", "enum L { low, high } action set(l: L) @ forall l: L. O(set(l))", "neither: same"},
		{"enum L { low } action set(l: L) @ O(set(low))", "enum L { low, high } action set(l: L) @ O(set(low))", "same: same"},
		{"O(a)", "conflict a # b @ O(a)", "neither: same"},
		{"var due: Real = 0 on a := due + 1 @ always (due > 0 => F(b))", "var due: Real = 1 on a := due + 1 @ always (due > 0 => F(b))", "stricter: stricter"},
	} {
		version := func(text string) analysis.Version {
			extra, clauses, found := strings.Cut(text, "@")
			if !found {
				extra, clauses = "", text
			}
			module := load(t, declarations+extra, clauses)
			return analysis.Version{Module: module, Contract: module.Contracts[0]}
		}
		change, err := analysis.Diff(t.Context(), version(test.before), version(test.after), z3)
		got := fmt.Sprint(change.Relation(), ":")
		for _, clause := range change.Clauses {
			got += fmt.Sprint(" ", clause.Relation())
		}
		if err != nil || got != test.want {
			t.Errorf("%s to %s: got %s (%v, %v), want %s", test.before, test.after, got, err, change.Undecided, test.want)
		}
	}
}

func TestLint(t *testing.T) {
	z3 := session(t)
	for clauses, want := range map[string]string{
		"always [a]O(b); always [c]F(d)":                                      "",
		"always F(a); always [b]F(a)":                                         "clause c2 is implied by c1",
		"always F(a); always F(a)":                                            "clause c2 is implied by c1",
		"always [c]O(a); always [c]O(b); always F(d); always [c]O(a & b)":     "clause c4 is implied by c1 and c2",
		"always O(x); always F(y)":                                            "clause c2 is implied by c1",
		"always O(a); always P(a)":                                            "clause c2 is implied by c1",
		"always F(a); always [a]O(pay(10))":                                   "",
		"always O(a); always [!a]P(b)":                                        "",
		"always F(a); always [a | c]O(b); always [c]O(b)":                     "clause c3 is implied by c2",
		"always O(a); always O(a + b)":                                        "",
		"always F(a); always (F(a) else O(b))":                                "clause c1 is implied by c2",
		"always [a]O(b) within 15 days; always [a]O(b) within 30 days":        "clause c2 is implied by c1",
		"always [x & y]O(a)":                                                  "clause c1 never puts a norm in force",
		"always (price < 0 => O(a))":                                          "clause c1 never puts a norm in force",
		"always (F(a) and [x & y]O(b))":                                       "in clause c1, O(b) never comes into force",
		"always (F(a) and (F(x & y) else O(b)))":                              "in clause c1, F(x & y) cannot be violated, so its reparation O(b) never comes into force",
		"always (F(a . b) else O(c)); always (O(d) within 3 steps else O(e))": "",
		"O(a)": "clause c1 applies only at the start; put `always` before its formula, or `initially` after its name",
	} {
		remarks, err := analysis.Lint(t.Context(), compile(t, load(t, declarations, clauses), 0), z3)
		var messages []string
		for _, remark := range remarks {
			messages = append(messages, remark.Message)
		}
		if got := strings.Join(messages, "; "); err != nil || got != want {
			t.Errorf("%s: got %q (%v), want %q", clauses, got, err, want)
		}
	}
}
