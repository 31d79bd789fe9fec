package system_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/clprove/clprove/internal/trusted/concrete"
)

// summing returns a system with joint steps, and a claim about how they change a sum.
func (g *generator) summing() string {
	lines := []string{"on a(this) { v := " + g.one("v + 1", "v - 1", "1 - v", "0") + " }"}
	lines = append(lines, "on b(this, ?o) "+g.one("", "when o != this ", "when v > 0 ")+"{ v := "+g.one("v - 1", "o.v", "v")+" }")
	lines = append(lines, "on b(?o, this) when o != this { v := "+g.one("v + 1", "o.v")+" }")
	lines = append(lines, g.one("", "on a(this) & b(this, _) { v := v + 2 }", "on a(this) & a(this) { v := v + 3 }"))
	sum := "(sum x: N. " + g.one("x.v", "x.v", "2 * x.v + 1", "if x.v > 0 then 1 else 0") + ")"
	return fmt.Sprintf(`sort N
action a(x: N), b(x, y: N)
system m {
together a & a, a & b
machine n foreach N { var v: Int = %s
%s
}
}
theorem t: m |= always [%s]%s %s old(%[4]s) + %[6]d`, g.one("0", "1"), strings.Join(lines, "\n"),
		g.one("{a(?p)}", "{b(?p, ?q)}", "a(_) & a(_)", "a(_) & b(_, _)", "any"), sum, g.one("<=", "<=", "="), g.IntN(4))
}

// Proofs keep track of a sum step by step, and the interpreter adds it up.
func TestNoProvedSumFails(t *testing.T) {
	t.Parallel()
	events := map[string]int{"a": 1, "b": 2, "a & a": 2, "a & b": 3}
	solver, proved, total := newSolver(t), 0, *seeds/6
	for seed := range total {
		g := &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 4))}
		var runs []*concrete.Run
		for range 60 {
			run := &concrete.Run{Population: map[string][]string{"N": {"p", "q", "r"}}}
			for range 1 + g.IntN(3) {
				step := concrete.Event{Name: g.one("a", "b", "a & a", "a & b")}
				for range events[step.Name] {
					step.Args = append(step.Args, g.one("p", "q", "r"))
				}
				run.Steps = append(run.Steps, step)
			}
			runs = append(runs, run)
		}
		if noRunBreaks(t, solver, g.summing(), runs, "is not enabled") {
			proved++
		}
	}
	if t.Logf("%d of %d proved", proved, total); proved < total/10 || proved > total*9/10 {
		t.Error("that tests too little")
	}
}
