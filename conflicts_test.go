package clprove_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/format/logs"
	"github.com/clprove/clprove/internal/trusted/monitor"
	"github.com/clprove/clprove/internal/ui/render"
)

var (
	drafts    = flag.Int("drafts", 40, "how many random contracts with data, deadlines and overrides to search for conflicts")
	draftTime = flag.Duration("draft-time", 20*time.Second, "the time for each")
)

// draft writes a contract with instances, amounts, a kept variable, periods and overrides.
func draft(r *rand.Rand) string {
	pick := func(texts ...string) string { return texts[r.IntN(len(texts))] }
	period := func() string { return pick("2 days", "5 days", "30 days", "8 hours", "3 business days", "1 month") }
	var norm func(bound bool, depth int) string
	norm = func(bound bool, depth int) string {
		act := pick("notify", "close", "ship(_)", "pay(_, 50)", "(pay(_, ?y) where (y > 100))", "(notify | close)")
		if bound && r.IntN(4) > 0 {
			act = pick("ship(i)", "ship(i)", "pay(i, x)", "pay(i, _)", "(pay(i, ?y) where (y >= x))", "(ship(i) | refund(i))", "refund(i)")
		}
		text := strings.NewReplacer("α", act, "#", period()).Replace(pick(
			"O(α) within #", "O(α) within #", "O(α) within #", "O(α)", "O(α) eventually", "F(α) for #", "F(α) for #", "F(α)", "P(α) for #", "P(α)"))
		if depth > 0 && text[0] != 'P' && !strings.HasSuffix(text, "eventually") && r.IntN(3) == 0 {
			text += " else (" + norm(bound, depth-1) + ")"
		}
		return text
	}
	text := fmt.Sprintf(`calendar { zone %q }
sort Order
fact busy
var load: Int
var debt: Real = 0 on order(_, ?x) := debt + x on pay(_, ?x) := debt - x
action order(i: Order, x: Real), claim(i: Order, x: Real), pay(i: Order, x: Real), ship(i: Order), refund(i: Order), notify, close, alarm
conflict ship(?i) # refund(?i)
contract k {
`, pick("UTC", "UTC", "Europe/Oslo"))
	for i := range 2 + r.IntN(3) {
		overrides, clause := "", ""
		if i > 0 && r.IntN(3) == 0 {
			overrides = fmt.Sprint(" overrides c", r.IntN(i))
		}
		switch r.IntN(6) {
		case 0:
			clause = "[" + pick("alarm", "notify", "close") + "](" + norm(false, 1) + ")"
		case 1:
			clause = "(" + pick("busy", "load > 10", "debt > 1000", "true") + " => " + pick("F(close)", "F(ship(_))", "P(close)", "F(pay(_, ?y) where (y <= 0))") + ")"
		default:
			clause = "[" + pick("order(?i, ?x)", "claim(?i, ?x)", "order(?i, ?x) where (x > 0)") + "](" + norm(true, 1) + pick("", "", "", " ends on close", " ends on refund(i)") + ")"
		}
		text += fmt.Sprintf("  clause c%d%s: always %s\n", i, overrides, clause)
	}
	return text + "}\n"
}

// A printedRun is the run of a conflict as JSON has it.
type printedRun struct {
	Start     map[string]any
	StartTime string `json:"start_time"`
	Until     string
	Missed    []string
	Run       []struct {
		Done, Missed, Violates []string
		Facts                  map[string]any
		Time                   string
	}
}

// log returns the run as a log, and the clauses that it says each step violates. Time that passes counts with the next step.
func (p printedRun) log() (text string, violations []string) {
	row := func(time string, done []string, given map[string]any) {
		line := map[string]any{"facts": map[string]any{"busy": given["busy"] == true, "load": json.Number("0")}}
		if load, is := given["load"].(string); is {
			line["facts"].(map[string]any)["load"] = json.Number(load)
		}
		if time != "" {
			line["time"] = time
		}
		if done != nil {
			line["done"] = done
		}
		encoded, _ := json.Marshal(line)
		text += string(encoded) + "\n"
	}
	row(p.StartTime, nil, p.Start)
	for i, step := range p.Run {
		row(step.Time, step.Done, step.Facts)
		for _, clause := range slices.Concat(step.Missed, step.Violates) {
			violations = append(violations, fmt.Sprint(i+1, clause))
		}
	}
	for _, clause := range p.Missed {
		violations = append(violations, fmt.Sprint(len(p.Run)+1, clause))
	}
	return text, violations
}

func TestTheMonitorAgreesWithEachPrintedRun(t *testing.T) {
	unknown, runs := 0, 0
	for seed := range *drafts {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			text := draft(rand.New(rand.NewPCG(uint64(seed), 18)))
			file, err := clprove.LoadText("draft.cl", text)
			if err != nil {
				t.Fatal(err, text)
			}
			module, options := file.Module, clprove.ConflictOptions{Options: clprove.Options{Timeout: *draftTime}, Limit: 1}
			report, err := clprove.Conflicts(t.Context(), module, module.Contracts[0], options)
			if err != nil {
				t.Fatal(err, text)
			} else if !report.Free() && report.Conflicts == nil {
				unknown++
				t.Log(report.Undecided, "\n", text)
			}
			var output bytes.Buffer
			var printed struct {
				Results []struct{ Conflicts []printedRun }
			}
			if render.ConflictsJSON(&output, []clprove.ConflictReport{report}, false); json.Unmarshal(output.Bytes(), &printed) != nil {
				t.Fatal(output.String())
			}
			for _, run := range printed.Results[0].Conflicts {
				runs++
				log, want := run.log()
				var got []string
				watch := clprove.Watch{Module: module, Contracts: module.Contracts, Log: logs.Log{Inputs: []logs.Input{{Name: "run.jsonl", Reader: strings.NewReader(log)}}}}
				if until, err := time.Parse(time.RFC3339, run.Until); err == nil {
					watch.Until = new(monitor.Instant(until))
				}
				watch.Found = func(v *monitor.Violation) { got = append(got, fmt.Sprint(v.At.Step, v.Clause.Name)) }
				_, err := clprove.Monitor(t.Context(), watch)
				slices.Sort(got)
				if slices.Sort(want); err != nil || !slices.Equal(slices.Compact(got), slices.Compact(want)) {
					t.Errorf("the monitor finds %v (%v), and the run says %v:\n%s%s", got, err, want, log, text)
				}
			}
		})
	}
	if t.Logf("%d of %d unknown, %d runs", unknown, *drafts, runs); 10*unknown > *drafts || 10*runs < *drafts {
		t.Error("too few contracts were decided, or had a conflict")
	}
}
