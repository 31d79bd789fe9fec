package follow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/clprove/clprove/internal/format/logs"
	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/monitor"
)

func watchOf(t *testing.T, clauses string) Watch {
	t.Helper()
	module, err := elaborate.LoadText("t.cl", declarations+"contract k {\n"+clauses+"\n}")
	if err != nil {
		t.Fatal(err)
	}
	return Watch{Module: module, Contracts: module.Contracts}
}

const hourToAct = "clause c: always [open(?i)]O(a(i)) within 1 hour"

// Each line of a script is how long to sleep, the age of an entry in seconds and its action. The clock is that of synctest.
func TestDeadlinesPassByTheWallClock(t *testing.T) {
	for _, c := range []struct {
		name         string
		clock        Clock
		script, want string
	}{
		{"with no further event", AutoClock, `0s 0 open("A")`, "violation after 1h0m1s"},
		{"the last instant is in time", AutoClock, `0s 0 open("A"); 1h500ms 0 a("A")`, ""},
		{"a stream that always runs late", AutoClock, `0s 20 open("A"); 1h 20 a("A")`, ""},
		{"one that runs very late", AutoClock, `0s 300 noise; 5s 300 open("A"); 1h 300 a("A")`, ""},
		{"an old entry whose deadline is ahead", AutoClock, `0s 3000 open("A")`, "violation after 10m1s"},
		{"the replay of an old log", AutoClock, `0s 9000 open("A")`, ""},
		{"unless the clock is named", WallClock, `0s 9000 open("A")`, "violation after 1s"},
		{"only the log", LogClock, `0s 0 open("A")`, ""},
		{"an entry that the clock has overtaken", AutoClock, `0s 0 open("A"); 2h 7000 a("A")`, "violation after 1h0m1s doubt"},
	} {
		w := watchOf(t, hourToAct)
		synctest.Test(t, func(t *testing.T) {
			input, output := io.Pipe()
			began, got := time.Now(), []string{}
			w.Clock, w.Log.Inputs = c.clock, []logs.Input{{Reader: input}}
			w.Found = func(*monitor.Violation) { got = append(got, fmt.Sprint("violation after ", time.Since(began))) }
			w.Doubt = func(string) { got = append(got, "doubt") }
			go func() {
				for line := range strings.SplitSeq(c.script, "; ") {
					words := strings.Fields(line)
					pause, _ := time.ParseDuration(words[0])
					age, _ := strconv.ParseInt(words[1], 10, 64)
					time.Sleep(pause)
					fmt.Fprintf(output, "{\"time\": %d, \"done\": [%q]}\n", time.Now().Unix()-age, words[2])
				}
				time.Sleep(5 * time.Hour)
				output.Close()
			}()
			if _, err := Follow(t.Context(), w); err != nil || strings.Join(got, " ") != c.want {
				t.Errorf("%s: got %q, %v, want %q", c.name, got, err, c.want)
			}
		})
	}
}

func TestAResumedMonitorWaitsForWhatItMissed(t *testing.T) {
	for rest, want := range map[string]int{`a("A")`: 0, "": 1} {
		w, violations := watchOf(t, hourToAct), 0
		w.State, w.Clock, w.Found = filepath.Join(t.TempDir(), "state"), AutoClock, func(*monitor.Violation) { violations++ }
		synctest.Test(t, func(t *testing.T) {
			began := time.Now().Unix()
			for _, action := range []string{`open("A")`, rest} {
				input, output := io.Pipe()
				w.Log.Inputs = []logs.Input{{Reader: input}}
				go func() {
					if time.Sleep(10 * time.Second); action != "" {
						fmt.Fprintf(output, "{\"time\": %d, \"done\": [%q]}\n", began, action)
					}
					time.Sleep(2 * time.Minute)
					output.Close()
				}()
				run, err := Follow(t.Context(), w)
				if err != nil || run.Close() != nil {
					t.Fatal(err)
				}
				time.Sleep(3 * time.Hour)
			}
		})
		if violations != want {
			t.Errorf("%d violations after %q", violations, rest)
		}
	}
}

// A kill may come at any moment, so whatever a checkpoint covers must have been written before it is.
func TestFindingsAreWrittenBeforeTheyAreSaved(t *testing.T) {
	w := watchOf(t, "clause c: always F(a(_)) else O(b(_)) within 9 days")
	w.State, w.Log = filepath.Join(t.TempDir(), "state"), logOf([]row{{0, `a("A")`}})
	full := errors.New("the disk is full")
	w.Output.Flush = func(all bool) error {
		if all {
			return full
		}
		return nil
	}
	if _, err := Follow(t.Context(), w); !errors.Is(err, full) {
		t.Errorf("got %v", err)
	}
	if _, err := os.Stat(w.State); err == nil {
		t.Error("the state covers a violation that was never written")
	}
}

func TestAStateThatDoesNotFitIsRefused(t *testing.T) {
	w := watchOf(t, hourToAct)
	w.State, w.Log = filepath.Join(t.TempDir(), "state"), logOf([]row{{0, `open("A")`}})
	if err := new(story).follow(t, w, false); err != nil {
		t.Fatal(err)
	}
	saved, err := os.ReadFile(w.State)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		clauses, state string
		shard          monitor.Shard
		want           string
	}{
		{clauses: strings.Replace(hourToAct, "c:", `c "Reworded":`, 1), want: "<nil>"},
		{clauses: strings.Replace(hourToAct, "1 hour", "2 hours", 1), want: "saved for other contracts"},
		{shard: monitor.Shard{Count: 2}, want: "another shard"},
		{state: string(saved[:len(saved)-1]), want: "damaged"},
		{state: strings.Replace(string(saved), "state 1", "state 2", 1), want: `has format "2"`},
		{state: "time,action\n", want: "not a state"},
	} {
		other := watchOf(t, cmp.Or(c.clauses, hourToAct))
		other.State, other.Shard = w.State, c.shard
		if err := os.WriteFile(w.State, []byte(cmp.Or(c.state, string(saved))), 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := Follow(t.Context(), other); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestAClauseThatCannotBeSplitIsNamed(t *testing.T) {
	for clauses, want := range map[string]string{
		"clause whole: always [open(_)]O(noise) within 1 day":                         "clause `whole` cannot be split",
		"clause whole: always F(a(_))":                                                "no ?x",
		"clause whole: always [open(?i)]always (!ok => F(a(i)))":                      "reads `ok`",
		hourToAct + "\nclause d: always F(b(?i) where (old(count(violated(c))) > 0))": "clause `c` cannot be split",
	} {
		w := watchOf(t, clauses)
		w.Shard = monitor.Shard{Count: 2}
		if _, err := Follow(t.Context(), w); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", clauses, err, want)
		}
	}
}

func TestALongWaitCanBeStopped(t *testing.T) {
	w, violations := watchOf(t, "clause c initially: [every day from 2027-03-08]O(noise) within 1 day"), 0
	ctx, cancel := context.WithCancel(t.Context())
	w.Start, w.Until = new(monitor.Instant(start)), new(monitor.Instant(start.AddDate(5000, 0, 0)))
	w.Found = func(*monitor.Violation) {
		violations++
		cancel()
	}
	if run, err := Follow(ctx, w); run == nil || !errors.Is(err, context.Canceled) || violations != 1 {
		t.Errorf("got %v after %d violations", err, violations)
	}
}

func TestTimePassesInATypedRun(t *testing.T) {
	for run, want := range map[string]string{
		`open("A") . 60 minutes . a("A")`:     "0 at 2027-03-08T01:00",
		`open("A") . wait 61 minutes`:         "1 at 2027-03-08T01:01",
		`open("A") . 2027-03-31 . 1 month`:    "1 at 2027-04-30T00:00",
		`2027-03-12T10:00 . 1 business day`:   "0 at 2027-03-15T10:00",
		`2027-03-12T10:00 . 2027-03-12T09:00`: "step 2 of the run: the time goes backwards",
		`open("A") . 30`:                      "no time to wait for",
		`open("A") . 3 fortnights`:            "no unit of time",
	} {
		w, violations := watchOf(t, hourToAct), 0
		w.Start, w.Found = new(monitor.Instant(start)), func(*monitor.Violation) { violations++ }
		var r *Run
		var err error
		if w.Moves, err = w.Log.ParseRun(w.Module, run); err == nil {
			r, err = Follow(t.Context(), w)
		}
		got := fmt.Sprint(err)
		if err == nil {
			now, _ := r.Now()
			got = fmt.Sprint(violations, " at ", r.show(now))
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", run, got, want)
		}
	}
}
