package main

import (
	"fmt"
	"io"
)

func dataBenchmarks() []benchmark {
	check := func(name string, write func(io.Writer)) benchmark {
		return benchmark{name, func(b *bench) { b.clprove(job{args: []string{"check", b.file(name+".cl", write)}}) }}
	}
	return []benchmark{
		check("guards-1000", func(w io.Writer) { writeGuards(w, 1000) }),
		check("tariff-term-200", func(w io.Writer) { writeTariffTerm(w, 200) }),
		check("tariff-clauses-200", func(w io.Writer) { writeTariffClauses(w, 200) }),
	}
}

// writeGuards writes theorems that each need Z3, and no two of which have the same side goal.
func writeGuards(w io.Writer, count int) {
	fmt.Fprintln(w, "var traffic: Int\naction lower")
	for i := range count {
		fmt.Fprintf(w, "theorem guard%d: (traffic > %d => O(lower)) and traffic >= %d => O(lower)\n", i, i, i+50)
	}
}

// tierWidth is the number of units in a tier.
const tierWidth = 10

// tiers calls f for each tier of a graduated tariff, with its bounds and its price for a number of units.
func tiers(count int, f func(from, to int, price string)) {
	base := 0
	for i := range count {
		rate := 1 + count - i
		f(i*tierWidth, (i+1)*tierWidth, fmt.Sprintf("%d + %d * (units - %d)", base, rate, i*tierWidth))
		base += rate * tierWidth
	}
}

// writeTariffTerm claims that a tariff, written as one term, never charges less for more.
func writeTariffTerm(w io.Writer, count int) {
	fmt.Fprint(w, "const few: Real\nconst many: Real\ndefine tariff(units: Real) :=\n")
	tiers(count, func(_, to int, price string) {
		if to < count*tierWidth {
			price = fmt.Sprintf("if units < %d then %s else", to, price)
		}
		fmt.Fprintln(w, " ", price)
	})
	fmt.Fprintln(w, "theorem monotone: few <= many => tariff(few) <= tariff(many)")
}

// writeTariffClauses claims of a contract with a clause for each tier that no later tier charges less than the first in full.
func writeTariffClauses(w io.Writer, count int) {
	fmt.Fprintln(w, "var units: Int\naction pay(amount: Real)\ncontract tariff {")
	tiers(count, func(from, to int, price string) {
		fmt.Fprintf(w, "  clause tier%d: always (%d <= units and units < %d => O(pay(%s)))\n", from, from, to, price)
	})
	fmt.Fprintf(w, "}\ntheorem floor: tariff => always (%d <= units and units < %d => O(pay(?x) where (x >= %d)))\n",
		tierWidth, count*tierWidth, (count+1)*tierWidth)
}
