package monitor_test

import (
	"context"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/clprove/clprove/contract"
	"github.com/clprove/clprove/contract/analysis"
	"github.com/clprove/clprove/internal/trusted/monitor"
	"github.com/clprove/clprove/smt"
)

var editable = regexp.MustCompile(`\b[1-9]\b|\b[abc]\b|"[xy]"|\b(i0|seen|flag|unless|until|and|or)\b| overrides c\d`)

// edited returns the clauses with one small change.
func (g *generator) edited(clauses string) string {
	places := editable.FindAllStringIndex(clauses, -1)
	if places == nil {
		return clauses
	}
	at := places[g.IntN(len(places))]
	old := clauses[at[0]:at[1]]
	next, listed := map[string]string{`"x"`: `"y"`, `"y"`: `"x"`, "seen": "flag", "flag": "flag", "unless": "until", "until": "unless", "and": "or", "or": "and"}[old]
	switch {
	case listed, old[0] == ' ':
	case old == "i0" && clauses[at[0]-1] == '?':
		next = old
	case old == "i0":
		next = `"x"`
	case old[0] <= '9':
		next = g.pick("2", "3", "5")
	default:
		next = g.pick("a", "b", "c")
	}
	return clauses[:at[0]] + next + clauses[at[1]:]
}

// A run that the monitor finds to comply with one version and not with the other
// refutes `refines`, and the run that `refines` shows is no longer.
func TestMonitorAgreesWithRefines(t *testing.T) {
	z3 := smt.New(smt.Config{})
	defer z3.Close()
	proved, met := 0, 0
	for seed := range 30 * *rounds {
		g := newGenerator(seed)
		g.amounts = seed%4 < 2
		clauses := g.clauses()
		text, module := g.load(t, clauses, g.edited(clauses))
		refiner, err := contract.Compile(module, module.Contracts[0])
		target, other := contract.Compile(module, module.Contracts[1])
		if err != nil || other != nil {
			continue
		}
		ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
		breach, err := analysis.Refines(ctx, refiner, target, z3)
		if cancel(); err != nil {
			t.Logf("seed %d is undecided: %v", seed, err)
			continue
		}
		if breach == nil {
			proved++
		}
		for range 150 {
			run := g.run(module, 6)
			first := func(network *contract.Network) int {
				_, violates := follow(t, network, run, monitor.Observer{}, func(*monitor.Monitor) {})
				return slices.Index(append(violates, true), true)
			}
			if step := first(target); step < first(refiner) {
				if met++; breach == nil || step < breach.Run.Steps() {
					t.Errorf("seed %d: step %d violates only the second version\n%s\n%v", seed, step, text, run)
					break
				}
			}
		}
	}
	if t.Log(proved, "versions refine, and", met, "runs tell two apart"); proved < 8 || met < 20 {
		t.Error("too little was compared")
	}
}
