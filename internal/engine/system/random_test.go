package system_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/engine/system"
	"github.com/clprove/clprove/internal/trusted/concrete"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/smt"
)

var seeds = flag.Int("seeds", 150, "how many random programs, and a third as many systems")

type generator struct {
	*rand.Rand
	loops     int
	recursive bool
}

func (g *generator) one(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) term() string {
	atom := func() string { return g.one("x", "x", "y", "y", "n", "0", "1", "2", "a[0]", "a[n]") }
	if g.IntN(2) == 0 {
		return atom()
	}
	return atom() + g.one(" + ", " + ", " - ") + atom()
}

func (g *generator) condition() string {
	return g.term() + g.one(" < ", " <= ", " = ", " != ") + g.term()
}

func (g *generator) statements(depth int, inLoop bool) string {
	var lines []string
	for range 1 + g.IntN(2) {
		switch kind := g.IntN(12); {
		case kind < 2 && depth > 0:
			lines = append(lines, fmt.Sprintf("if %s {\n%s\n} else {\n%s\n}", g.condition(), g.statements(depth-1, inLoop), g.statements(depth-1, inLoop)))
		case kind < 5 && depth > 0:
			g.loops++
			i := "i" + strconv.Itoa(g.loops)
			lines = append(lines, fmt.Sprintf("var %s := 0\nwhile %[1]s < %s invariant 0 <= %[1]s invariant %[3]s decreases %[4]s - %[1]s {\n%[5]s\n%[1]s := %[1]s + %[6]s\n}",
				i, g.one("a.length", "2", "n", "x"), g.fact("x"), g.one("a.length", "a.length + 2"),
				strings.ReplaceAll(g.statements(depth-1, true), "a[0]", g.one("a[0]", "a["+i+"]")), g.one("1", "1", "1", "1", "0")))
		case kind == 5 && inLoop:
			lines = append(lines, "if "+g.condition()+" { break }")
		case kind == 6:
			lines = append(lines, "if "+g.condition()+" { return "+g.term()+" }")
		case kind == 7:
			lines = append(lines, "a["+g.one("0", "n", "n", "x")+"] := "+g.term())
		case kind == 9 && g.recursive:
			lines = append(lines, "if n > 0 { "+g.one("x", "y")+" := p(a, "+g.one("n - 1", "n - 1", "0", "x")+") }")
		case kind == 8:
			lines = append(lines, g.one("x", "y")+" := "+g.one("bump", "peek")+"(a, "+g.one("0", "n", "n", "y")+")")
		default:
			lines = append(lines, g.one("x", "y")+" := "+g.one(g.term(), "x + 1", "y + n", "x div (n + 1)", "2 div n"))
		}
	}
	return strings.Join(lines, "\n")
}

func (g *generator) fact(x string) string {
	return g.one("true", x+" >= 0", x+" >= 0", x+" <= 2", x+" != 1", "a[0] = old(a[0])", "a[n] >= old(a[n])", "a[0] >= 0",
		"forall k: Int. 0 <= k and k < a.length and k != n => a[k] = old(a[k])", "a.count(1) = old(a.count(1))", "a.count(0) <= old(a.count(0))")
}

func (g *generator) program() string {
	return fmt.Sprintf(`procedure bump(b: array of Int, k: Int): Int
  requires 0 <= k and k < b.length
  ensures b[k] > old(b[k]) and result >= %s
  assignable b[k]
{ b[k] := b[k] + 1; return k }
procedure peek(b: array of Int, k: Int): Int { if k < 0 { return 0 } return b[k] }
procedure p(a: array of Int, n: Int): Int
  requires 0 <= n and n < a.length
  ensures %s
  assignable %s
  decreases n
{
var x := 0
var y := n
%s
return x
}
theorem t: correct(p)`, g.one("0", "0", "0", "1"), g.fact("result"), g.one("a", "a", "a[n]", "nothing"), g.statements(2, false))
}

// calls lists every call with an array of 1 or 2 small entries.
func calls() (runs []*concrete.Run) {
	for _, array := range [][]int{{0}, {1}, {-1}, {0, 0}, {0, 1}, {1, 0}, {1, 1}, {2, -1}, {-1, 2}, {1, 0, 2}} {
		for n := range array {
			run := &concrete.Run{Procedure: "p", Inputs: []concrete.Entry{{Name: "n", Value: strconv.Itoa(n)}, {Name: "a.length", Value: strconv.Itoa(len(array))}}}
			for i, value := range array {
				run.Inputs = append(run.Inputs, concrete.Entry{Name: "a", Args: []string{strconv.Itoa(i)}, Value: strconv.Itoa(value)})
			}
			runs = append(runs, run)
		}
	}
	return runs
}

// noRunBreaks checks a claim that the kernel has proved against the interpreter. It reports whether there was a proof.
func noRunBreaks(t *testing.T, solver *smt.Session, text string, runs []*concrete.Run, excused string) (proved bool) {
	module := load(t, text)
	decider, _ := decide.New(nil, solver)
	claim := module.Claims[0]
	ctx, cancel := context.WithTimeout(t.Context(), time.Second) // a false claim may keep Z3 for long
	defer cancel()
	if system.Prove(ctx, decider, claim).Verdict() != decide.Proved {
		return false
	}
	for _, run := range runs {
		story, err := concrete.Replay(t.Context(), module, claim, run, solver)
		if !errors.Is(err, concrete.ErrHolds) && (err == nil || !strings.Contains(err.Error(), excused)) {
			t.Fatalf("this is proved:\n%s\nbut %+v gives %+v, %v", text, run, story, err)
		}
	}
	return true
}

func TestNoProvedProgramFails(t *testing.T) {
	t.Parallel()
	solver, runs, proved, loops := newSolver(t), calls(), 0, 0
	for seed := range *seeds {
		g := &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 1)), recursive: seed%2 == 1}
		if noRunBreaks(t, solver, g.program(), runs, "nothing is excused") {
			proved, loops = proved+1, loops+g.loops
		}
	}
	if t.Logf("%d of %d proved, with %d loops", proved, *seeds, loops); proved < *seeds/10 || proved > *seeds*9/10 || loops == 0 {
		t.Error("that tests too little")
	}
}

func (g *generator) system() string {
	var lines []string
	for _, event := range []string{"a(this)", "a(this)", "b(this, ?o)", "b(?o, this)", "c"} {
		guard, value := g.one("true", "true", "v < 2", "v > 0"), g.one("v + 1", "0", "1", "v", "1 - v")
		if strings.Contains(event, "?o") {
			guard, value = "o != this and "+g.one(guard, "o.v = v", "o@s"), g.one(value, "o.v")
		}
		lines = append(lines, fmt.Sprintf("%s -> %s: %s when %s { v := %s }", g.one("s", "t", "s, t"), g.one("s", "t"), event, guard, value))
	}
	if g.IntN(4) > 0 {
		lines = lines[1:]
	}
	fact := func() string {
		return g.one("x.v >= 0", "x.v <= 2", "x.v <= 1", "x@s", "x@t", "(x@t => x.v > 0)", "x.v = y.v", "w.seen <= 1", "w@low")
	}
	step := func() string { return g.one("a(x)", "b(x, y)", "b(y, x)", "c", "any") }
	claim := g.one(fact(), fact()+" => ["+step()+"]"+fact(), "["+step()+"]["+step()+"]"+fact(), fact()+" => <"+step()+">true", "["+step()+"]always "+fact())
	return fmt.Sprintf(`sort N
action a(x: N), b(x, y: N), c
system m {
lifecycle N { var v: Int = 0
state s, t
%s
}
signal up
automaton e foreach N { on a(this) when this.v > old(this.v) sends up }
automaton w { var seen: Int = 0
state low, high
low -> high: up when %s { seen := seen + 1 }
%s
}
}
theorem t: m |= always forall x, y: N. %s`, strings.Join(lines, "\n"), g.one("true", "seen > 0"), g.one("", "high -> low: c"), claim)
}

func TestNoProvedSystemFails(t *testing.T) {
	t.Parallel()
	events := []concrete.Event{{Name: "a", Args: []string{"p"}}, {Name: "a", Args: []string{"q"}}, {Name: "b", Args: []string{"p", "q"}}, {Name: "b", Args: []string{"q", "p"}}, {Name: "c"}}
	solver, proved := newSolver(t), 0
	for seed := range *seeds / 3 {
		g := &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 2))}
		var runs []*concrete.Run
		for range 60 {
			run := &concrete.Run{Population: map[string][]string{"N": {"p", "q"}}}
			for range 1 + g.IntN(4) {
				run.Steps = append(run.Steps, events[g.IntN(len(events))])
			}
			runs = append(runs, run)
		}
		if noRunBreaks(t, solver, g.system(), runs, "is not enabled") {
			proved++
		}
	}
	if t.Logf("%d of %d proved", proved, *seeds/3); proved < *seeds/30 || proved > *seeds*3/10 {
		t.Error("that tests too little")
	}
}

// A fault that the interpreter finds among the small inputs is within the bounds of the search too.
func TestSearchFindsWhatSmallInputsBreak(t *testing.T) {
	t.Parallel()
	solver, runs, broken := newSolver(t), calls(), 0
	for seed := range *seeds / 5 {
		text := (&generator{Rand: rand.New(rand.NewPCG(uint64(seed), 3)), recursive: seed%2 == 1}).program()
		if strings.Contains(text, " + 0\n}") {
			continue // it may not end
		}
		module := load(t, text)
		claim := module.Claims[0]
		claim.Kind = spec.Refute
		for _, run := range runs[:3] {
			if story, _ := concrete.Replay(t.Context(), module, claim, run, solver); story != nil {
				if broken++; settle(t, solver, module, claim).Verdict() != decide.Refuted {
					t.Errorf("%+v breaks this, and the search finds nothing:\n%s", story, text)
				}
				break
			}
		}
	}
	if broken == 0 {
		t.Error("no program was faulty")
	}
}
