package clprove_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/format/logs"
	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/monitor"
)

// TestMonitorCases runs logs whose violations were found by another procedure.
func TestMonitorCases(t *testing.T) {
	for line := range strings.Lines(read(t, "testdata/monitor.jsonl")) {
		var c struct {
			Actions    []string
			Clauses    map[string]string
			Log        []json.RawMessage
			Violations [][2]json.RawMessage
		}
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		text, log := "action "+strings.Join(c.Actions, ", ")+"\ncontract sample {\n", ""
		for _, name := range slices.Sorted(maps.Keys(c.Clauses)) {
			text += fmt.Sprintf("clause %s: %s\n", name, c.Clauses[name])
		}
		for _, step := range c.Log {
			log += fmt.Sprintf("{\"done\": %s}\n", step)
		}
		module, err := elaborate.LoadText("case.cl", text+"}")
		if err != nil {
			t.Fatal(err)
		}
		var found []string
		watch := clprove.Watch{Module: module, Contracts: module.Contracts, Log: logs.Log{Inputs: []logs.Input{{Reader: strings.NewReader(log)}}}}
		watch.Found = func(v *monitor.Violation) { found = append(found, fmt.Sprintf("[%d %q]", v.At.Step, v.Clause.Name)) }
		if _, err := clprove.Monitor(t.Context(), watch); err != nil || fmt.Sprint(found) != fmt.Sprintf("%s", c.Violations) {
			t.Errorf("got %v, %v for %s", found, err, line)
		}
	}
}

func TestTheProverKnowsKeptVariablesAndOverrides(t *testing.T) {
	allHold(t, check(t, write(t, "t.cl", read(t, "testdata/kept.cl")), clprove.Options{}))
}

// The law of a kept variable leaves its value open after many matches in one
// step. A model that takes advantage of that is no countermodel.
func TestNoCountermodelBreaksAKeptVariable(t *testing.T) {
	results := check(t, write(t, "t.cl", `
		action tick
		var n: Int = 0 on tick := 2 * n
		theorem doubles: n = 1 => [{tick, tick, tick, tick}] n = 16`), clprove.Options{Timeout: 2 * time.Second})
	if results[0].Verdict == clprove.Refuted {
		t.Error("a true claim is refuted")
	}
}
