package monitor_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/clprove/clprove/internal/trusted/monitor"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/notation"
)

var rounds = flag.Int("rounds", 1, "multiplies the number of random contracts")

func newGenerator(seed int) *generator {
	return &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 7)), data: seed%2 == 0, overrides: seed%3 == 0, amounts: seed%5 < 2}
}

// follow runs a monitor, and calls each before every step.
func follow(t *testing.T, compiled *network.Network, run []moment, observer monitor.Observer, each func(*monitor.Monitor)) *monitor.Monitor {
	m, err := monitor.New(observer, compiled)
	if err == nil {
		err = m.Start(monitor.StepOf(nil, false, run[0].values))
	}
	for _, at := range run[1:] {
		if err == nil {
			each(m)
			err = m.Step(monitor.StepOf(at.done, false, at.values))
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestIndexesChangeNothing(t *testing.T) {
	overridden := 0
	for seed := range 300 * *rounds {
		g := newGenerator(seed)
		g.overrides, g.periodic = seed%3 < 2, seed%7 < 2
		text, module := g.contract(t)
		compiled, err := network.CompileWithBindings(module, module.Contracts[0])
		if err != nil {
			continue
		}
		run := g.run(module, 40)
		var stories [2][]string
		for i := range stories {
			tell := func(v *monitor.Violation) {
				stories[i] = append(stories[i], fmt.Sprintln(v.At.Step, v.Clause.Name, v.Bindings, v.Trigger.Step, v.Status))
			}
			if i == 0 && seed%4 == 0 {
				monitor.Inline(t, 3)
			}
			follow(t, compiled, run, monitor.Observer{Found: tell, Settled: tell}, func(m *monitor.Monitor) {
				if i == 0 && m.Steps()%13 < 12 { // listing the instances moves those that count steps, and dissolves the cohorts
					return
				}
				var lines []string
				for _, instance := range m.Instances() {
					if instance.Suspended {
						overridden++
					}
					lines = append(lines, fmt.Sprintln("after", m.Steps(), instance.Node.ID, notation.Strings(instance.Args), instance.Suspended))
				}
				slices.Sort(lines)
				if m.Steps()%13 == 12 {
					stories[i] = append(stories[i], lines...)
				}
				if i == 1 {
					m.WakeAll()
				}
			})
			monitor.Inline(t, 256)
		}
		if !slices.Equal(stories[0], stories[1]) {
			t.Fatalf("seed %d:\n%s\n%v\nwith indexes:\n%v\nwithout:\n%v", seed, text, run, stories[0], stories[1])
		}
	}
	if overridden < 100 {
		t.Errorf("only %d instances were overridden", overridden)
	}
}
