package oracle

import (
	"encoding/json"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/format/logs"
	"github.com/clprove/clprove/internal/trusted/monitor"
)

var seeds = flag.Int("seeds", 40, "how many random contracts of each family to try")

var options = clprove.Options{Timeout: 10 * time.Second, Workers: 1}

var families = map[string]scope{
	"plain":     {eventually: true},
	"or":        {or: true, eventually: true},
	"overrides": {overridden: true},
	"days":      {days: true},
	"or-days":   {or: true, days: true},
}

// forSeeds runs a test on random contracts of each family. It says whether it reached a verdict, which most must.
func forSeeds(t *testing.T, test func(*testing.T, generator, scope) bool) {
	for name, s := range families {
		t.Run(name, func(t *testing.T) {
			tried, compared := 0, 0
			for seed := range *seeds {
				t.Run(fmt.Sprint(seed), func(t *testing.T) {
					if tried++; test(t, newGenerator(uint64(seed)), s) {
						compared++
					}
				})
			}
			if t.Logf("%d of %d compared", compared, tried); 4*compared < 3*tried {
				t.Error("too few verdicts were compared")
			}
		})
	}
}

func load(t *testing.T, text string) *clprove.File {
	t.Helper()
	t.Cleanup(func() {
		if t.Failed() {
			t.Log("\n" + text)
		}
	})
	file, err := clprove.LoadText("random.cl", text)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func check(t *testing.T, text string) []clprove.Result {
	t.Helper()
	results, err := clprove.Check(t.Context(), []*clprove.File{load(t, text)}, options)
	if err != nil {
		t.Fatal(err)
	}
	return results
}

// walk takes a random transition, and most often one that violates nothing.
func (g generator) walk(k *machine, s *state, days bool) (t transition) {
	for range 3 {
		if t = k.take(s, transition{move: k.moves[g.IntN(len(k.moves))], midnight: days && g.IntN(3) == 0}); t.violated == nil {
			break
		}
	}
	return t
}

func TestMonitor(t *testing.T) { forSeeds(t, testMonitor) }

func TestConflicts(t *testing.T) { forSeeds(t, testConflicts) }

func TestOverriddenPeriods(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			family := scope{days: true, overridden: true}
			if testMonitor(t, newGenerator(uint64(seed)), family); !testConflicts(t, newGenerator(uint64(seed)), family) {
				t.Log("the conflicts were not compared")
			}
		})
	}
}

func testMonitor(t *testing.T, g generator, family scope) bool {
	clauses := g.contract(family)
	module, k := load(t, g.String()+contractText("k", clauses)).Module, newMachine(g.vocabulary, clauses)
	for range 10 {
		s, noon, steps := k.first(g.IntN(2) == 0), time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC), 0
		var log strings.Builder
		var want, got []string
		rows := json.NewEncoder(&log)
		rows.Encode(map[string]any{"time": noon, "facts": map[string]bool{"p": s.p}})
		for steps < 10 {
			next := g.walk(k, s, family.days)
			for _, i := range next.violated {
				want = append(want, fmt.Sprintf("%d:c%d", steps+1, i))
			}
			if s = next.to; next.midnight {
				noon = noon.AddDate(0, 0, 1)
			} else {
				steps++
				rows.Encode(map[string]any{"time": noon, "done": g.actions(next.move), "facts": map[string]bool{"p": s.p}})
			}
		}
		watch := clprove.Watch{Module: module, Contracts: module.Contracts, Log: logs.Log{Inputs: []logs.Input{{Name: "log.jsonl", Reader: strings.NewReader(log.String())}}}}
		watch.Found = func(v *monitor.Violation) { got = append(got, fmt.Sprintf("%d:%s", v.At.Step, v.Clause.Name)) }
		if _, err := clprove.Monitor(t.Context(), watch); err != nil {
			t.Fatal(err)
		}
		slices.Sort(got)
		slices.Sort(want)
		if got, want = slices.Compact(got), slices.Compact(want); !slices.Equal(got, want) {
			t.Fatalf("the monitor finds %v, and the manual %v, in\n%s", got, want, log.String())
		}
	}
	return true
}

func testConflicts(t *testing.T, g generator, family scope) bool {
	clauses := g.contract(family)
	module, want := load(t, g.String()+contractText("k", clauses)).Module, newMachine(g.vocabulary, clauses).conflict()
	report, err := clprove.Conflicts(t.Context(), module, module.Contracts[0], clprove.ConflictOptions{Options: options, Limit: 1})
	if err != nil {
		t.Fatal(err)
	}
	switch {
	case want == tooLarge:
		return false
	case report.Free() && want != none:
		t.Errorf("it is called conflict-free, and has a conflict after %d steps", want)
	case report.Conflicts != nil && (want == none || report.Conflicts[0].Run.Steps() < want || report.Conflicts[0].Run.Steps() > want && report.Undecided == nil):
		t.Errorf("a conflict is found after %d steps, and the manual gives %d", report.Conflicts[0].Run.Steps(), want)
	case report.Undecided != nil:
		t.Log(report.Undecided, "\n", contractText("k", clauses))
	}
	return report.Free() || report.Conflicts != nil
}

func compare(t *testing.T, result clprove.Result, want int) bool {
	t.Helper()
	switch {
	case want == tooLarge || result.Verdict == clprove.Unknown:
		t.Log(result.Reason)
		return false
	case (result.Verdict == clprove.Proved) != (want == none):
		t.Errorf("it is %s, and the manual's shortest run against it has %d steps", result.Verdict, want)
	case want != none && result.Breach.Run.Steps() != want:
		t.Errorf("it is refuted in %d steps, and the manual gives %d", result.Breach.Run.Steps(), want)
	}
	return true
}

func TestRefines(t *testing.T) {
	forSeeds(t, func(t *testing.T, g generator, family scope) bool {
		family.eventually = false
		first := g.contract(family)
		second := slices.Clone(first)
		second[g.IntN(len(second))].formula = g.formula(family, g.IntN(3))
		if g.IntN(2) == 0 {
			second = second[:len(second)-1]
		}
		results := check(t, g.String()+contractText("k", first)+contractText("l", second)+"theorem t: k refines l")
		return compare(t, results[0], newMachine(g.vocabulary, first).breach(newMachine(g.vocabulary, second)))
	})
}

// The model is one run that ends in a loop.
func TestComplies(t *testing.T) {
	forSeeds(t, func(t *testing.T, g generator, family scope) bool {
		family.eventually, family.days = family.eventually && !family.or, false
		clauses := g.contract(family)
		k, moves := newMachine(g.vocabulary, clauses), make([]move, 1+g.IntN(4))
		model, s := "model m {\n  state s0\n", k.first(false)
		for i := range moves {
			next := g.walk(k, s, false)
			moves[i], s = next.move, next.to
			model += fmt.Sprintf("  state s%d { %s }\n", i+1, map[bool]string{true: "p"}[s.p])
		}
		want, loop := none, g.IntN(len(moves))
		for i, m := range moves {
			model += fmt.Sprintf("  s%d -> s%d: {%s}\n", i, i+1, strings.Join(g.actions(m), ", "))
		}
		model += fmt.Sprintf("  s%d -> s%d: {%s}\n}\n", len(moves), loop+1, strings.Join(g.actions(moves[loop]), ", "))
		endures := k.endures(moves[:loop], moves[loop:])
		for s, step := k.first(false), 0; step < 100 && want == none; step++ {
			if step >= len(moves) {
				moves = append(moves, moves[loop])
				loop++
			}
			next := k.take(s, transition{move: moves[step]})
			if s = next.to; next.violated != nil {
				want = step + 1
			}
		}
		result := check(t, g.String()+contractText("k", clauses)+model+"theorem t: m complies k")[0]
		if want == none && !endures {
			if result.Verdict != clprove.Refuted || result.Breach.Open == nil {
				t.Errorf("a duty stays open for ever, and it is %s: %s", result.Verdict, result.Reason)
			}
			return true
		}
		return compare(t, result, want)
	})
}

// A contract implies that the first violation of a run is one. If it has no conflict, it implies that of no compliant step.
func TestFormula(t *testing.T) {
	forSeeds(t, func(t *testing.T, g generator, family scope) bool {
		family.eventually, family.days = false, false
		clauses := g.contract(family)
		k := newMachine(g.vocabulary, clauses)
		s, fact := k.first(g.IntN(2) == 0), map[bool]string{true: "p", false: "!p"}
		claim, violated := "k and "+fact[s.p]+" => ", false
		steps := 0
		for ; steps < 4 && !violated; steps++ {
			next := g.walk(k, s, false)
			s, violated = next.to, next.violated != nil
			claim += fmt.Sprintf("[{%s}](ok and %s => ", strings.Join(g.actions(next.move), ", "), fact[s.p])
		}
		text := g.String() + contractText("k", clauses) + "theorem t: " + claim + "false" + strings.Repeat(")", steps)
		if _, err := clprove.LoadText("random.cl", text); err != nil && strings.Contains(err.Error(), "more states than the limit") {
			return false // a stated limit, which counts against the share that must be compared
		}
		result := check(t, text)[0]
		if violated && result.Verdict == clprove.Refuted {
			t.Error("the last step is a violation, and the contract does not imply that")
		}
		// In the logic one alternative of an `or` holds on all runs, and here each run may keep another.
		if !violated && result.Verdict == clprove.Proved && !family.or && k.conflict() == none {
			t.Error("the run is compliant, and the contract implies that it is not")
		}
		return result.Verdict != clprove.Unknown
	})
}
