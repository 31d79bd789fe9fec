package main

import (
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
)

func contractBenchmarks() []benchmark {
	return []benchmark{
		{"conflicts-free", func(b *bench) { scaleConflicts(b, false) }},
		{"conflicts-planted", func(b *bench) { scaleConflicts(b, true) }},
		{"conflicts-invoices", invoiceConflicts},
		{"conflicts-rcl", rclConflicts},
		{"lint", func(b *bench) {
			b.clprove(job{
				label: "1000",
				args:  []string{"lint", b.file("lint.cl", func(w io.Writer) { writeContract(w, 1000, false) })},
			})
		}},
		{"diff", func(b *bench) {
			old := b.file("old.cl", func(w io.Writer) { writeContract(w, 1000, false) })
			b.clprove(job{
				label: "1000",
				args:  []string{"diff", old, b.file("new.cl", func(w io.Writer) { writeContract(w, 1000, true) })},
				exit:  1,
			})
		}},
	}
}

func scaleConflicts(b *bench, planted bool) {
	var before measurement
	for _, clauses := range []int{100, 1000, 10_000} {
		j := job{label: fmt.Sprint(clauses)}
		j.args = []string{"conflicts", b.file(j.label+".cl", func(w io.Writer) { writeContract(w, clauses, planted) })}
		if planted {
			j.exit = 1
		}
		m := b.clprove(j)
		if before.cpu > 0 {
			b.notef("ten times the clauses: %.1f× the CPU time", m.cpu.Seconds()/before.cpu.Seconds())
		}
		before = m
	}
}

// plantedDepth is the length of the shortest run to the planted conflict.
const plantedDepth = 20

// writeContract writes clauses that share their actions, about ten to each, and
// have reparations. Each task is obliged by some clauses and forbidden by
// others, but never at the same step: duties arise on an `up` of its group, and
// prohibitions on a `down`, which exclude each other. So no conflict can be
// ruled out without a search.
func writeContract(w io.Writer, clauses int, planted bool) {
	random := rand.New(rand.NewPCG(uint64(clauses), 1))
	groups := max(clauses/10, 2)
	for g := range groups {
		fmt.Fprintf(w, "action up%[1]d, down%[1]d, task%[1]d, event%[1]d, fine%[1]d\nconflict up%[1]d # down%[1]d\n", g)
	}
	fmt.Fprintln(w, "action goal\ncontract generated {")
	event := func() string { return fmt.Sprint("event", random.IntN(groups)) }
	for i := range clauses - 2 {
		g, other := random.IntN(groups), random.IntN(groups)
		fmt.Fprintf(w, "  clause c%d: always ", i)
		switch i % 5 {
		case 0:
			fmt.Fprintf(w, "[%s . up%d] (O(task%[2]d) else O(fine%d))\n", event(), g, other)
		case 1:
			fmt.Fprintf(w, "[down%d & %s] (F(task%[1]d) else O(fine%[3]d) within 3 steps)\n", g, event(), other)
		case 2:
			fmt.Fprintf(w, "[up%d] (O(task%[1]d + fine%d) else (O(%s) else O(fine%[1]d)))\n", g, other, event())
		case 3:
			fmt.Fprintf(w, "[task%d . (!%s)* . down%d] F(task%[3]d)\n", other, event(), g)
		default:
			fmt.Fprintf(w, "[fine%d & up%d] P(task%[2]d . %s)\n", other, g, event())
		}
	}
	path := make([]string, plantedDepth-2)
	for i := range path {
		path[i] = event()
	}
	last := map[bool]string{false: "down0", true: "event0"}[planted]
	fmt.Fprintf(w, "  clause deep: always [%s] (O(fine0) else [up0] O(goal))\n", strings.Join(path, " . "))
	fmt.Fprintf(w, "  clause guard: always [%s] F(goal)\n}\n", last)
}

// invoiceConflicts times clauses with instances, amounts and deadlines, which have no conflict.
func invoiceConflicts(b *bench) {
	const kinds = 50
	b.clprove(job{label: fmt.Sprint(4 * kinds), args: []string{"conflicts", b.file("invoices.cl", func(w io.Writer) {
		fmt.Fprintln(w, "sort Invoice")
		for k := range kinds {
			fmt.Fprintf(w, "action bill%[1]d(i: Invoice, x: Real), pay%[1]d(i: Invoice, x: Real), accept%[1]d(i: Invoice), reject%[1]d(i: Invoice), ship%[1]d(i: Invoice)\n", k)
			fmt.Fprintf(w, "conflict accept%[1]d(?i) # reject%[1]d(?i)\n", k)
		}
		fmt.Fprintln(w, "contract invoices {")
		for k := range kinds {
			fmt.Fprintf(w, "  clause due%[1]d: always [bill%[1]d(?i, ?x) where (x <= 1000)] (O(pay%[1]d(i, x)) within 30 days else O(pay%[1]d(i, x + 40)) within 14 days)\n", k)
			fmt.Fprintf(w, "  clause cap%[1]d: always F(pay%[1]d(_, ?x) where (x > 1040))\n", k)
			fmt.Fprintf(w, "  clause send%[1]d: always [accept%[1]d(?i)] O(ship%[1]d(i))\n  clause keep%[1]d: always [reject%[1]d(?i)] F(ship%[1]d(i))\n", k)
		}
		fmt.Fprintln(w, "}")
	})}})
}

// rclConflicts times independent rules in RECALL's format, beside RECALL if its launcher is given as the peer `recall`.
func rclConflicts(b *bench) {
	for rules := 6; rules <= 8; rules++ {
		label := fmt.Sprint(rules)
		path := b.file(label+".rcl", func(w io.Writer) {
			for i := range rules {
				fmt.Fprintf(w, "[1*]({p,q}[a%[1]d]({q,p}O(b%[1]d)));\n", i)
			}
		})
		b.peer("recall", job{label: label, args: []string{path}}, b.clprove(job{label: label, args: []string{"conflicts", path}}))
	}
}
