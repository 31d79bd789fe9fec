package monitor_test

import (
	"fmt"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/clprove/clprove/internal/format/logs"
	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/monitor"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

const declarations = `
party ann, bob
sort Id
fact p
const limit: Int
action a, b, c, d
action open(i: Id), close(i: Id), hold(i: Id), free(i: Id), pay(x: Real)
action bill(i: Id, y: Int), ask(i: Id, z: Int)
action greet(who: Party) by who
var debt: Real = 100 on pay(?x) := debt - x
var tally: Int = 0 on a | c := 2 * tally + 1 on open(_) := 2 * tally + 1
var isOpen(i: Id): Bool = false on open(i) := true on close(i) := false on d := false
`

// A trial is a monitor, with the violations that it has found.
type trial struct {
	*monitor.Monitor
	module *spec.Module
	found  []*monitor.Violation
}

func start(t testing.TB, clauses string) *trial {
	t.Helper()
	module, err := elaborate.LoadText("t.cl", declarations+"contract k {\n"+clauses+"\n}")
	if err != nil {
		t.Fatal(err)
	}
	compiled, err := network.CompileWithBindings(module, module.Contracts[0])
	if err != nil {
		t.Fatal(err)
	}
	r := &trial{module: module}
	if r.Monitor, err = monitor.New(monitor.Observer{Found: func(v *monitor.Violation) { r.found = append(r.found, v) }}, compiled); err == nil {
		err = r.Start(&monitor.Step{Time: monitor.Integer(0), Timed: true})
	}
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// play takes steps written as `time: actions / fact`, or lets time pass for `time:`.
func (r *trial) play(steps ...string) error {
	for _, text := range steps {
		when, rest, _ := strings.Cut(text, ":")
		actions, fact, sets := strings.Cut(rest, "/")
		seconds, _ := new(big.Rat).SetString(when)
		time := monitor.Number(seconds)
		run, err := logs.Format{}.ParseRun(r.module, actions)
		if err != nil {
			return err
		}
		if run == nil {
			return r.Wait(time, false)
		}
		if run[0].Time, run[0].Timed = time, true; sets {
			if run[0].Facts, err = (logs.Format{}).ParseFacts(r.module, []string{fact}); err != nil {
				return err
			}
		}
		if err := r.Step(&run[0].Step); err != nil {
			return err
		}
	}
	return nil
}

// story gives each violation as step, clause, bindings, <trigger and status, and then what is owed.
func (r *trial) story() string {
	var parts []string
	for _, v := range r.found {
		text := fmt.Sprint(v.At.Step, " ", v.Clause.Name)
		for _, b := range v.Bindings {
			text += " " + b.Name + "=" + b.Value.Plain(b.Sort)
		}
		parts = append(parts, fmt.Sprintf("%s <%d %v", strings.Join(append([]string{text}, v.Parties...), " @"), v.Trigger.Step, v.Status))
	}
	for n := range r.InForce(network.Obligation) {
		switch {
		case n.Suspended:
			n.Text += " suspended"
		case n.HasDue:
			n.Text += " by " + n.Due.Plain(logic.Real)
		}
		parts = append(parts, n.Text)
	}
	return strings.Join(parts, "; ")
}

func TestStories(t *testing.T) {
	const (
		fine      = "clause x: always [open(?i)] (O(close(i)) within 10 seconds else O(pay(5)) within 5 seconds)"
		erasure   = "clause x: always [open(?i)] O(close(i)) within 10 seconds\n"
		retention = erasure + "clause y overrides x: always [hold(?i)] (F(close(i)) for 100 seconds ends on free(i))"
		visit     = "clause x: always F(a)\nclause y overrides x: always [b] P(a) for 5 seconds"
		legalHold = erasure + "clause y overrides x: always (p => F(close(_)))"
	)
	for _, c := range []struct{ name, clauses, run, want string }{
		{"on the deadline is in time", fine, `0: open("A"); 10: close("A")`, ""},
		{"late is violated once", fine, `0: open("A"); 10.000000001: close("A"); 11: {}`, "2 x i=A <1 open; O(pay(5)) by 15"},
		{"a deadline within a microsecond", fine, `0.0000005: open("A"); 10.0000002: {}; 10.0000005: {}; 10.0000006: {}`, "4 x i=A <1 open; O(pay(5)) by 15.0000005"},
		{"repaired", fine, `0: open("A"); 11: {}; 12: pay(5)`, "2 x i=A <1 repaired"},
		{"unrepaired", fine, `0: open("A"); 11: {}; 20: pay(5)`, "2 x i=A <1 unrepaired; 3 x i=A <2 unrepaired"},
		{"each match", fine, `0: open("B") & open("A") & open("C"); 1: close("C"); 11: {}; 12: pay(5)`, "3 x i=A <1 repaired; 3 x i=B <1 repaired"},
		{"each miss is a violation", fine, `0: open("A"); 1: open("A"); 15:`, "3 x i=A <1 open; 3 x i=A <2 open; O(pay(5)) by 15; O(pay(5)) by 16"},
		{"a duty is not listed before its time", "clause x: always (now > 5 => O(a))", "1: b; 4:", ""},
		{"but from then on", "clause x: always (now > 5 => O(a))", "1: b; 6:", "now > 5 => O(a)"},
		{"waiting is no step", "clause x: always O(a)\nclause y: O(b) by 5", "1: a; 9:", "2 y <0 unrepaired; O(a)"},
		{"merged reparations", "clause x: always (F(a) else O(b) eventually)", "1: a; 2: a; 3: b; 4: a", "1 x <0 repaired; 2 x <0 repaired; 4 x <0 open; O(b) eventually"},
		{"a permission repairs nothing", "clause x: O(a) else P(b)", "1: {}; 2: b", "1 x <0 unrepaired"},
		{"a cancelled reparation", "clause x: (O(a) else O(b) eventually) ends on c", "1: {}; 2: c", "1 x <0 unrepaired"},
		{"for", "clause x: F(a) for 5 seconds", "5: a; 6: a", "1 x <0 unrepaired"},
		{"ends on cancels a deadline", "clause x: O(a) within 5 seconds ends on c", "5: c; 9: {}", ""},
		{"ends on comes too late", "clause x: (O(a) within 5 seconds else O(b)) ends on c", "6: c", "1 x <0 unrepaired"},
		{"or", "clause x: always F(a) or always F(b)", "1: a; 2: a; 3: b; 4: b", "3 x <0 unrepaired"},
		{"or of deadlines", "clause x: O(a) within 2 seconds or O(b) within 5 seconds", "3: a; 4: {}", "O(b) by 5"},
		{"until", "clause x: F(a) until p", "1: a; 2: {}", "1 x <0 unrepaired; F(a) until p"},
		{"unless", "clause x: F(a) unless p", "1: {} / p; 2: a", ""},
		{"a condition is the trigger", "clause x: always (p => F(a))", "1: {}; 2: {} / p; 3: {}; 4: a", "4 x <2 unrepaired"},
		{"ok", "clause x: always F(a)\nclause y: always (!ok => O(b))", "1: {}; 2: {}; 3: a", "3 x <0 unrepaired; O(b)"},
		{"a party by parameter", "clause x: always F(greet(?w))", "1: greet(bob)", "1 x w=bob @bob <0 unrepaired"},
		{"each party that is at fault", "clause x: always F(greet(_))", "1: greet(bob) & greet(ann)", "1 x @ann @bob <0 unrepaired"},
		{"each clause has its own names", "clause x: always F(pay(?sum))\nclause y: always F(pay(_))\nclause z: always F(pay(?fee))", "1: pay(1) & pay(2)",
			"1 x sum=1 <0 unrepaired; 1 x sum=2 <0 unrepaired; 1 y <0 unrepaired; 1 z fee=1 <0 unrepaired; 1 z fee=2 <0 unrepaired"},
		{"and so has each trigger", "clause x: [open(?i)] O(close(i))\nclause y: [open(?j)] O(close(j))", `1: open("A"); 2: {}`, "2 x i=A <1 unrepaired; 2 y j=A <1 unrepaired"},
		{"forall over a finite sort", "clause x: forall w: Party. O(greet(w))", "1: greet(bob)", "1 x w=ann @ann <0 unrepaired"},
		{"forall with a condition first", "clause x: forall i: Id. always (!isOpen(i) => F(close(i)))", `1: open("A"); 2: close("A") & close("B")`, "2 x i=B <0 unrepaired"},
		{"a ?x across steps", "clause x: always F(open(?i) . close(i))", `1: open("A"); 2: close("B") & open("C"); 3: close("C")`, "3 x i=C <0 unrepaired"},
		{"a quantified condition", "clause x: always ((exists i: Id. isOpen(i)) => F(a))", `1: a & open("A"); 2: a & d; 3: a`, "2 x <1 unrepaired"},
		{"matches apply in turn", "clause x: [b] O(pay(debt + tally))", `1: pay(10) & pay(10) & pay(0.5) & a & a & open("A") & b`, "O(pay(86.5))"},
		{"an argument is read before the step", "clause x: always O(pay(debt))", "1: pay(100); 2: pay(0)", "O(pay(0))"},
		{"overridden", retention, `0: hold("A"); 1: open("A") & open("B"); 50: {}`, `3 x i=B <2 unrepaired; O(close("A")) suspended`},
		{"afresh when the time is over", retention, `0: hold("A"); 1: open("A"); 2: {}; 3: {}; 105: {}`, `O(close("A")) by 110`},
		{"afresh and missed between steps", retention, `0: hold("A"); 1: open("A"); 111: close("A")`, "3 x i=A <2 unrepaired"},
		{"afresh when the override is ended", retention, `1: open("A"); 2: hold("A"); 3: {}; 4: {}; 5: {}; 40: free("A")`, `O(close("A")) by 50`},
		{"time enough afterwards", retention, `0: hold("A"); 95: open("A")`, `O(close("A")) by 105`},
		{"afresh after a standing ban", legalHold, `0: open("A"); 5: {} / p; 6: {}; 7: {}; 30: {}; 40: {} / p=false`, `O(close("A")) by 50`},
		{"a period excuses up to its end", visit, "0: b; 5: a", ""},
		{"and not the first step after it", visit, "0: b; 6: a", "2 x <0 unrepaired"},
		{"unless another still runs", visit, "0: b; 3: b; 6: a", ""},
		{"nor does it hold back another override", "clause x: always F(a)\nclause y overrides x: always P(a)\nclause z overrides y: F(a) for 5 seconds", "6: a", ""},
		{"a duty is back after the period", "clause x: always O(a)\nclause y overrides x: F(a) for 5 seconds", "1: {}; 2: {}; 3: {}; 6: {}", "4 x <0 unrepaired; O(a)"},
		{"only the matches that clash", "clause x: always F(close(?i))\nclause y overrides x: always [free(?i)] P(close(i))", `1: free("A"); 2: close("A") & close("B")`, "2 x i=B <0 unrepaired"},
		{"an instant trigger", "clause x: [after 5 seconds]F(a) for 2 seconds", "4: a; 5: a; 7: a; 8: a", "2 x <2 unrepaired; 3 x <2 unrepaired"},
		{"a deadline is not missed by reaching it", fine, `0: open("A"); 10:`, `O(close("A")) by 10`},
		{"unless it ends with a day", "clause x: O(a) within 1 day", "172800:", "1 x <0 unrepaired"},
		{"a deadline that is past when it is set", "clause x: always [a]O(b) by 3", "5: a", "1 x <1 unrepaired"},
		{"steps are counted in sleep", "clause x: always [open(?i)]O(close(i)) within 5 steps", `1: open("A"); 1: open("B"); 1: a; 1: a; 1: a; 1: a; 1: close("B")`, "6 x i=A <1 unrepaired"},
		{"a miss is counted", "clause x: always [a]O(b) within 1 second\nclause y: always (count(violated(x)) > 1 => F(c))", "0: a; 2: a; 3: c; 4: c", "2 x <1 unrepaired; 4 x <2 unrepaired; 4 y <0 unrepaired"},
		{"a duty that is met", "clause x: always [a]O(b) within 9 seconds\nclause y: always [met(x)]O(c)", "0: b; 1: a; 2: b", "O(c)"},
		{"either action gives the value", "clause x: always [open(?i) | hold(?i)]O(close(i))", `1: hold("A") & open("B")`, `O(close("A")); O(close("B"))`},
		{"a value that only a table names", "clause x: always ((exists i: Id. isOpen(i) != (i = \"A\")) => F(a))", `1: open("A"); 2: a & open("B"); 3: a`, "3 x <2 unrepaired"},
		{"an overridden clause overrides nothing", "clause x: always F(a)\nclause y overrides x: always P(a)\nclause z overrides y: always (p => F(a))", "1: a / p; 2: a", "2 x <0 unrepaired; 2 z <1 unrepaired"},
	} {
		r := start(t, c.clauses)
		if err := r.play(strings.Split(c.run, "; ")...); err != nil {
			t.Errorf("%s: %v", c.name, err)
		} else if got := r.story(); got != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestOneViolationTellsAllItsNorms(t *testing.T) {
	r := start(t, "clause x: (O(greet(bob)) else O(b)) and (O(greet(ann)) else O(a))")
	if err := r.play("1: {}"); err != nil || len(r.found) != 1 {
		t.Fatal(err, r.story())
	}
	if v := r.found[0]; v.Text != "(O(greet(ann))) and (O(greet(bob)))" || v.Else != "(O(a)) and (O(b))" || strings.Join(v.Parties, " ") != "ann bob" {
		t.Errorf("got %s else %s, by %v", v.Text, v.Else, v.Parties)
	}
}

func TestWhatHasNoValueIsAnError(t *testing.T) {
	for clause, want := range map[string]string{
		"always F(pay(?x) where (x > limit))": "needs the value of `limit`",
		"always F(pay(?x) where (1 / x > 1))": "a divisor is zero",
	} {
		if err := start(t, "clause x: "+clause).play("1: pay(0)"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", clause, err, want)
		}
	}
}

// An event costs the same however much is open, and what is closed leaves nothing behind.
func TestOpenInstancesSleep(t *testing.T) {
	const open = 200
	r := start(t, `
		clause x: always [open(?i)] O(close(i) & a) within 1 day
		clause y overrides x: always [hold(?i)] [(!free(i))*] F(close(i))
		clause z: always [open(?i)] (F(hold(i) & b) unless !isOpen(i))`)
	mostIndexed := 0
	for range 4 {
		for _, action := range []string{"open(#) & a", "hold(#)", "free(#)", "close(#) & a"} {
			for i := range open {
				if err := r.play(fmt.Sprint(r.Steps(), ":", strings.ReplaceAll(action, "#", fmt.Sprintf(`"%d"`, i)))); err != nil {
					t.Fatal(err)
				}
				awake, indexed := r.Load()
				if mostIndexed = max(mostIndexed, indexed); awake > 10 {
					t.Fatalf("%d cells are awake after step %d", awake, r.Steps())
				}
			}
		}
	}
	if got := r.story(); got != "" || mostIndexed > 16*open {
		t.Errorf("the indexes held %d entries, and the story is %q", mostIndexed, got)
	}
}

func TestALargeStepIsCountedLikeASmallOne(t *testing.T) {
	batch := func(from int, twice string) string {
		text := twice
		for i := range 100 {
			text += fmt.Sprintf(" & pay(%d)", from+i)
		}
		return text
	}
	r := start(t, "clause k: always F(pay(7) & pay(7)) clause m: always O(pay(50))")
	if err := r.play("1:"+batch(0, "pay(8)"), "2:"+batch(0, "pay(7)"), "3:"+batch(100, "pay(7)")); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, v := range r.found {
		got = append(got, fmt.Sprint(v.At.Step, v.Clause.Name))
	}
	if want := "2k 3m"; strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

// Each of these clauses has an instance for every open Id, which reads something that every payment changes.
func TestAStepWakesFewOfManyInstances(t *testing.T) {
	for _, clauses := range []string{
		"clause x: always [open(?i)]always (debt > 1000 => F(close(i)))",
		"clause x: always [open(?i)]always (count(open(i)) > debt + 1000 => O(close(i)) within 2 days)",
		"clause x: always [open(?i)]always (now > count(open(i)) + 90 days => F(close(i)))",
		"clause x: always [open(?i)]always ((exists j: Id. j != i and !isOpen(j) and count(hold(j)) > 0) => F(close(i)))",
		"clause x: always [open(?i)]O(close(i)) within 2000 steps",
		"clause x: always [open(?i)]O(close(i)) within 3 days\nclause y overrides x: always [pay(_)]F(close(_)) for 100 hours",
		"clause x: always [open(?i)]O(close(i)) within 3 days\nclause y overrides x: always (debt > 100 => F(close(_)))",
	} {
		r := start(t, clauses)
		for i := range 400 {
			step := fmt.Sprintf(`open("%d")`, i)
			if i >= 200 {
				step = fmt.Sprintf("pay(%d)", 20*(i%2)-10)
			}
			if err := r.play(fmt.Sprint(i, ":", step)); err != nil {
				t.Fatal(err)
			}
			if busy := r.Busy(); i > 210 && busy > 10 {
				t.Fatalf("%s: step %d concerns %d cells", clauses, i, busy)
			}
		}
	}
}

// Written out, the guard of the first clause would have 2^60 parts.
func TestALongChainOfOverrides(t *testing.T) {
	const length = 61
	clauses := "clause c0: always [open(?i)]always F(close(i))\n"
	for n := 1; n < length; n++ {
		over := fmt.Sprint("c", n-1)
		if n > 2 {
			over += fmt.Sprint(", c", n-3)
		}
		clauses += fmt.Sprintf("clause c%d overrides %s: always [bill(?i, ?y) where (y >= %[1]d)]always %[3]c(close(i))\n", n, over, "FP"[n%2])
	}
	r := start(t, clauses)
	if err := r.play(`1: open("A") & open("B") & bill("A", 59) & bill("B", 60)`, `2: close("A") & close("B")`); err != nil {
		t.Fatal(err)
	}
	if len(r.found) == 0 || slices.ContainsFunc(r.found, func(v *monitor.Violation) bool { return v.Bindings[0].Value != monitor.Text("B") }) {
		t.Errorf("got %s", r.story())
	}
}
