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
	"github.com/clprove/clprove/internal/trusted/calendar"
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

// TestTimedCases runs logs whose violations and void acts were found by a reference that walks day by day.
func TestTimedCases(t *testing.T) {
	for line := range strings.Lines(read(t, "testdata/deadlines.jsonl") + read(t, "testdata/history.jsonl")) {
		var c struct {
			Source     string
			Start, At  time.Time
			Log        [][2]string
			Violations [][3]string
			Void       []string
		}
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		module, err := elaborate.LoadText("case.cl", c.Source)
		if err != nil {
			t.Fatal(err)
		}
		var log strings.Builder
		for _, row := range c.Log {
			fmt.Fprintf(&log, "{\"time\": %q, \"done\": [%q]}\n", row[0], row[1])
		}
		watch := clprove.Watch{
			Module: module, Contracts: module.Contracts, Start: new(monitor.Instant(c.Start)), Until: new(monitor.Instant(c.At)),
			Log: logs.Log{Inputs: []logs.Input{{Reader: strings.NewReader(log.String())}}},
		}
		var found []*monitor.Violation
		var void []string
		utc := func(at *monitor.Origin) string { return string(at.Time.AppendTime(nil, calendar.UTC)) }
		watch.Found = func(v *monitor.Violation) { found = append(found, v) }
		watch.Void = func(act monitor.VoidAct) { void = append(void, utc(act.At)) }
		if _, err := clprove.Monitor(t.Context(), watch); err != nil {
			t.Fatal(err)
		}
		var got [][3]string
		for _, v := range found {
			got = append(got, [3]string{v.Clause.Name, utc(v.At), v.Status.String()})
		}
		slices.SortFunc(got, func(a, b [3]string) int { return slices.Compare(a[:], b[:]) })
		if !slices.Equal(got, c.Violations) || !slices.Equal(void, c.Void) {
			t.Errorf("got %v and the void acts %v for %s", got, void, line)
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
