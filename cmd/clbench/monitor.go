package main

import (
	"fmt"
	"io"
	"time"
)

func monitorBenchmarks() []benchmark {
	return []benchmark{
		{"monitor-plain", monitorPlain}, {"monitor-instances", monitorInstances},
		{"monitor-consent", monitorConsent},
	}
}

const (
	million = 1_000_000
	// logStart is the first time in the generated logs, in Unix seconds.
	logStart = 1_798_761_600
)

func logTime(second int) string {
	return time.Unix(int64(logStart+second), 0).UTC().Format(time.RFC3339)
}

func (b *bench) monitor(label string, events int, j job) {
	j.label = label
	j.args = append([]string{"monitor"}, j.args...)
	m := b.clprove(j)
	b.notef("%.0f events a second, and %.0f a second of CPU time",
		float64(events)/m.wall.Seconds(), float64(events)/m.cpu.Seconds())
}

// monitorPlain follows a sale that goes round and round.
func monitorPlain(b *bench) {
	const events = 3 * million
	terms := b.file("sale.cl", func(w io.Writer) {
		fmt.Fprint(w, `action order, confirm, pay, ship, refund, cancel
			contract sale {
			  clause confirmation: always [order] O(confirm)
			  clause payment: always [confirm] (O(pay) within 3 steps else O(cancel))
			  clause delivery: always [pay] (O(ship + refund) else P(cancel))
			  clause no_both: always F(ship & refund)
			  clause no_early: always [order] [(!pay)*] F(ship)
			}`)
	})
	round := []string{"order", "confirm", "pay", "ship"}
	lines := b.file("sale.jsonl", func(w io.Writer) {
		for i := range events {
			fmt.Fprintf(w, "{\"done\": [%q]}\n", round[i%len(round)])
		}
	})
	timed := b.file("timed.jsonl", func(w io.Writer) {
		for i := range events {
			fmt.Fprintf(w, "{\"time\": %q, \"done\": [%q]}\n", logTime(i), round[i%len(round)])
		}
	})
	rows := b.file("sale.csv", func(w io.Writer) {
		fmt.Fprintln(w, "time,action")
		for i := range events {
			fmt.Fprintf(w, "%s,%s\n", logTime(i), round[i%len(round)])
		}
	})
	b.monitor("JSON Lines", events, job{args: []string{terms, lines}})
	b.monitor("with times", events, job{args: []string{terms, timed}})
	b.monitor("CSV", events, job{args: []string{terms, rows}})
	b.monitor("standard input", events, job{args: []string{terms, "-"}, stdin: lines})
}

// monitorInstances sends two million invoices, and keeps a given number of them unpaid until the end.
func monitorInstances(b *bench) {
	const invoices = 2 * million
	terms := b.file("invoices.cl", func(w io.Writer) {
		fmt.Fprint(w, `sort Invoice
			action invoice(id: Invoice, amount: Real), pay(id: Invoice, amount: Real), pay_fee(id: Invoice)
			contract terms {
			  clause payment: always [invoice(?i, ?x)] (O(pay(i, x)) within 30 days else O(pay_fee(i)) within 14 days)
			}`)
	})
	event := func(w io.Writer, second int, action string, number int) {
		fmt.Fprintf(w, "{\"time\": %q, \"done\": [\"%s(\\\"INV-%d\\\", %d.50)\"]}\n", logTime(second), action, number, number%1000)
	}
	for _, open := range []int{10, million} {
		log := b.file("invoices.jsonl", func(w io.Writer) {
			for i := range invoices + open {
				if i < invoices {
					event(w, i, "invoice", i)
				}
				if i >= open {
					event(w, i, "pay", i-open)
				}
			}
		})
		b.monitor(fmt.Sprint(open, " open"), 2*invoices, job{args: []string{terms, log}})
	}
	unpaid := b.file("unpaid.jsonl", func(w io.Writer) {
		for i := range million {
			event(w, i, "invoice", i)
		}
	})
	b.monitor("listing 1000000 pending", million, job{args: []string{terms, unpaid, "--json"}})
}

// monitorConsent has a standing prohibition and an overridden deadline for each of many people.
func monitorConsent(b *bench) {
	const people = million / 4
	terms := b.file("consent.cl", func(w io.Writer) {
		fmt.Fprint(w, `sort Person
			action withdraw(p: Person), grant(p: Person), process(p: Person), hold(p: Person), release(p: Person), request(p: Person), erase(p: Person)
			contract privacy {
			  clause lawful: always [withdraw(?p)] [(!grant(p))*] F(process(p))
			  clause erasure: always [request(?p)] O(erase(p)) within 30 days
			  clause held overrides erasure: always [hold(?p)] (always F(erase(p)) ends on release(p))
			}`)
	})
	actions := []string{"withdraw", "hold", "request", "release", "erase", "grant", "process"}
	log := b.file("consent.csv", func(w io.Writer) {
		fmt.Fprintln(w, "time,action,p")
		for i := range len(actions) * people {
			fmt.Fprintf(w, "%d,%s,P%d\n", logStart+i, actions[i/people], i%people)
		}
	})
	b.monitor(fmt.Sprint(people, " people"), len(actions)*people, job{args: []string{terms, log}})
}
