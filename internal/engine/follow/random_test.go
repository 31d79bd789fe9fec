package follow

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/clprove/clprove/internal/format/logs"
	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/monitor"
	"github.com/clprove/clprove/internal/trusted/network"
)

var seeds = flag.Int("seeds", 40, "how many random contracts each test follows")

// The clocks of these zones change in March or April, when the logs lie. Santiago's do at midnight, and Lord Howe's by half an hour.
var zones = []string{"Europe/Oslo", "America/New_York", "America/Santiago", "Australia/Lord_Howe"}

const declarations = `
sort Id
action open(i: Id), cancel(i: Id), a(i: Id), b(i: Id), hold(i: Id), resume(i: Id), pay(i: Id, x: Int), noise
power quit(i: Id)
var held(i: Id): Bool = false on hold(i) := true on resume(i) := false
var seen(i: Id): Time = 2027-03-01T00:00 on a(i) := now
`

// A generator writes contracts in which no norm is about the next step or counts steps, and logs for them.
type generator struct{ *rand.Rand }

func (g generator) pick(options ...string) string { return options[g.IntN(len(options))] }

// expand replaces each $ by a period, each % by a window, and each # by an action about i.
func (g generator) expand(form string) string {
	var text strings.Builder
	for _, r := range form {
		switch r {
		case '$':
			fmt.Fprint(&text, 1+g.IntN(4), g.pick(" days", " days", "0 hours", " business days", " business hours", " weeks"))
		case '%':
			text.WriteString(g.expand(g.pick("in last $", "in last $", "in this week", "in previous week", "in this day", "since b(i)", "since resume(_)")))
		case '#':
			text.WriteString(g.pick("a(i)", "a(i)", "b(i)", "pay(i, _)"))
		default:
			text.WriteRune(r)
		}
	}
	return text.String()
}

func (g generator) norm(depth int) string {
	form := g.pick("O(#) within $", "O(#) within $", "O(#) within $ while (!held(i))", "O(#) within $ separately", "F(#) for $",
		"O(#) by today + 3 days", "O(# where (sum(y for pay(i, ?y) %) > 4)) within $")
	if depth > 0 && g.IntN(2) == 0 {
		form += " else " + g.pick(g.norm(depth-1), g.norm(depth-1), "P(quit(i)) for $")
	}
	return "(" + form + ")"
}

// contract returns a file. Unless every clause must have a key, some are about the whole log.
func (g generator) contract(keyed bool) string {
	text := fmt.Sprintf("calendar {\nzone %q\nhours 09:00 to 17:00\nholidays 2027-03-26\n%s\n}%scontract k {\n", g.pick(zones...), g.pick("", "roll forward"), declarations)
	text += g.expand("clause c: always [open(?i)](" + g.norm(2) + g.pick("", " ends on cancel(i)") + ")\n")
	for n := range 1 + g.IntN(3) {
		forms := []string{
			": always [open(?i)]" + g.norm(1),
			": always [quit(?i)]" + g.norm(0),
			": always [open(?i)][after $]" + g.norm(1),
			": always [open(?i)](O(a(i)) within $ or O(b(i)) within $)",
			": always [open(?i)]always (held(i) => O(resume(i)) within $)",
			": always [open(?i)]always (now > seen(i) + 2 days => F(b(i)))",
			": always [open(?i)][every 2 days from today to today + 9 days]O(#) within $",
			": always F(pay(?i, _) where (" + g.pick("sum", "max", "min") + "(y for pay(i, ?y) %) > 3))",
			": always F(a(?i) where (count(# %) > 1))",
			": always F(pay(?i, ?z) where (count(pay(i, ?y) where (y > z) %) > 0))",
			" overrides c: always [hold(?i)](F(a(i)) for $ ends on resume(i))",
			" overrides c: always [hold(?i)]F(b(_)) for $",
		}
		if !keyed {
			forms = append(forms, " overrides c: always [hold(_)]F(a(_)) for $", " overrides c: always [hold(_)](F(b(_)) for $ ends on resume(_))",
				": always [violated(c)]O(a(_)) within $", ": always (count(violated(c) in last $) > 1 => F(open(_)))",
				": always ((exists j: Id. held(j)) => F(cancel(_)))", ": [every week from 2027-03-15]O(pay(_, _)) within $ else O(b(_)) within $")
		}
		text += g.expand(fmt.Sprint("clause d", n, g.pick(forms...), "\n"))
	}
	return text + "}\n"
}

var start = time.Date(2027, 3, 8, 0, 0, 0, 0, time.UTC)

// A row is an action at so many minutes after the start. Times are round, so that many fall on a deadline.
type row struct {
	minutes int
	action  string
}

const days = 32

func (g generator) rows(n int, action func() string) (rows []row) {
	for range n {
		rows = append(rows, row{g.IntN(days*24) * 60 / []int{1, 1, 2}[g.IntN(3)], action()})
	}
	return inOrder(rows)
}

func inOrder(rows []row) []row {
	slices.SortStableFunc(rows, func(a, b row) int { return a.minutes - b.minutes })
	return rows
}

func (g generator) log() []row {
	return g.rows(60, func() string {
		action := g.pick("open(@)", "open(@)", "a(@)", "a(@)", "b(@)", "hold(@)", "resume(@)", "cancel(@)", "quit(@)", "pay(@, 1)", "pay(@, 3)", "pay(@, 5)")
		return strings.ReplaceAll(action, "@", g.pick(`"A"`, `"B"`, `"C"`, `"D"`))
	})
}

func logOf(rows []row) logs.Log {
	var text strings.Builder
	for _, r := range rows {
		fmt.Fprintf(&text, "{\"time\": %d, \"done\": [%q]}\n", start.Unix()+60*int64(r.minutes), r.action)
	}
	return logs.Log{Inputs: []logs.Input{{Reader: strings.NewReader(text.String())}}}
}

// A story is what monitors have said, without the numbers of steps: each finding with its last status, and what is in force.
type story struct {
	found map[string][]monitor.Status
	lines []string
}

func tellNorm(n *monitor.Norm) string {
	text := fmt.Sprint(n.Clause.Name, " ", n.Text, " since ", n.Trigger.Time, n.Suspended, n.Paused, n.Due)
	for _, b := range n.Bindings {
		text += " " + b.Value.Written(b.Sort)
	}
	return text
}

// follow adds a run to the story. One that is whole goes on to some time after the log.
func (s *story) follow(t *testing.T, w Watch, whole bool) error {
	if s.found == nil {
		s.found = map[string][]monitor.Status{}
	}
	key := func(v *monitor.Violation) string { return fmt.Sprint(v.At.Time, " ", tellNorm(&v.Norm)) }
	w.Found = func(v *monitor.Violation) { s.found[key(v)] = append(s.found[key(v)], v.Status) }
	w.Settled = func(v *monitor.Violation) { s.found[key(v)][slices.Index(s.found[key(v)], monitor.Open)] = v.Status }
	w.Void = func(act monitor.VoidAct) { s.lines = append(s.lines, fmt.Sprint(act.At.Time, " void ", act.Action)) }
	if w.Start = new(monitor.Instant(start)); whole {
		w.Until = new(monitor.Instant(start.AddDate(0, 0, days+2)))
	}
	run, err := Follow(t.Context(), w)
	if err != nil {
		return err
	}
	for n := range run.InForce(network.Obligation, network.Permission, network.Prohibition) {
		if whole {
			s.lines = append(s.lines, tellNorm(&n))
		}
	}
	return run.Close()
}

func (s *story) sorted() []string {
	lines := slices.Clone(s.lines)
	for violation, statuses := range s.found {
		for _, status := range statuses {
			lines = append(lines, fmt.Sprint(violation, " ", status))
		}
	}
	slices.Sort(lines)
	return lines
}

// compare checks, on random contracts and logs, that another way to follow each tells the story of one plain run.
func compare(t *testing.T, keyed bool, other func(g generator, w Watch, rows []row, s *story) error) {
	followed, violations := 0, 0
	for seed := range *seeds {
		g := generator{rand.New(rand.NewPCG(uint64(seed), 1))}
		text, rows := g.contract(keyed), g.log()
		module, err := elaborate.LoadText("random.cl", text)
		if err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
		if _, err := network.Compile(module, module.Contracts[0]); err != nil {
			continue
		}
		var want, got story
		w := Watch{Module: module, Contracts: module.Contracts, Log: logOf(rows)}
		if err := errors.Join(want.follow(t, w, true), other(g, w, rows, &got)); err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, text)
		}
		if a, b := want.sorted(), got.sorted(); !slices.Equal(a, b) {
			only := func(these, those []string) string {
				return strings.Join(slices.DeleteFunc(slices.Clone(these), func(line string) bool { return slices.Contains(those, line) }), "\n")
			}
			t.Fatalf("seed %d:\n%s%v\n%d lines, and only the plain run has\n%s\n%d lines, and only the other has\n%s", seed, text, rows, len(a), only(a, b), len(b), only(b, a))
		}
		followed, violations = followed+1, violations+len(want.found)
	}
	if followed < *seeds*3/4 || violations < 5*followed {
		t.Errorf("only %d contracts were followed, with %d violations", followed, violations)
	}
}

// The plain run is the other with its unrelated steps removed.
func TestUnrelatedStepsChangeNothing(t *testing.T) {
	compare(t, false, func(g generator, w Watch, rows []row, s *story) error {
		noise := g.rows(1+g.IntN(200), func() string { return g.pick("noise", "undeclared") })
		for _, r := range rows {
			if g.IntN(3) == 0 {
				noise = append(noise, row{r.minutes, "noise"})
			}
		}
		w.Log = logOf(inOrder(slices.Concat(noise[:len(noise)/2], rows, noise[len(noise)/2:])))
		return s.follow(t, w, true)
	})
}

// A killed run leaves the checkpoint of some earlier entry. The next run is given the whole log again, or else only its rest.
func TestAResumedRunIsOnePlainRun(t *testing.T) {
	compare(t, false, func(g generator, w Watch, rows []row, s *story) error {
		w.State = filepath.Join(t.TempDir(), "state")
		rotated := g.IntN(2) == 0
		for from, to := 0, 0; to < len(rows); {
			if rotated {
				from = to
			}
			to = min(to+1+g.IntN(30), len(rows))
			w.Log = logOf(rows[from:to])
			if err := s.follow(t, w, to == len(rows)); err != nil {
				return err
			}
		}
		return nil
	})
}

func TestThreeShardsAreOnePlainRun(t *testing.T) {
	compare(t, true, func(_ generator, w Watch, rows []row, s *story) (err error) {
		for i := range 3 {
			w.Shard, w.Log = monitor.Shard{Index: i, Count: 3}, logOf(rows)
			err = errors.Join(err, s.follow(t, w, true))
		}
		return err
	})
}
