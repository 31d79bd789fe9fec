package main

import (
	"fmt"
	"io"
	"time"
)

func assistantBenchmarks() []benchmark {
	return []benchmark{{"repl", replSteps}, {"simp", simpWithTaclets}}
}

// marginal times a session of the REPL with and without some lines, and returns what one round of them costs.
func (b *bench) marginal(label, file, lines string, rounds int) time.Duration {
	session := func(label string, rounds int) measurement {
		input := b.file("input", func(w io.Writer) {
			// The first round reads the shipped rules and builds the index.
			for range 1 + rounds {
				io.WriteString(w, lines)
			}
		})
		return b.clprove(job{label: label, args: []string{"repl", file, "t"}, stdin: input, exit: 3})
	}
	before := session(label+", 1 round", 0)
	return (session(fmt.Sprintf("%s, %d rounds", label, 1+rounds), rounds).cpu - before.cpu) / time.Duration(rounds)
}

func replSteps(b *bench) {
	const formulas, rounds = 1000, 20
	file := b.file("wide.cl", func(w io.Writer) {
		for i := range formulas {
			fmt.Fprintf(w, "action a%d fact p%[1]d\n", i)
		}
		io.WriteString(w, "action a\ntheorem t: P(a + a0)")
		for i := range formulas {
			fmt.Fprintf(w, ",\n  [a](p%d and p0 => O(a%[1]d))", i)
		}
		io.WriteString(w, " |- [a]F(a0)\nproof\n  intro\n  repeat apply and_left\nqed\n")
	})
	for _, step := range []string{"split P(_)", "modal", "rewrite and_commutes", "simp permitted_choice"} {
		each := b.marginal(step, file, step+"\nundo\n", rounds)
		b.notef("`%s` and its `undo` on %d formulas, each with its goal printed: %.1f ms of CPU",
			step, formulas, each.Seconds()*1000)
	}
}

func simpWithTaclets(b *bench) {
	const used, formulas, rounds = 20, 200, 50
	cost := func(taclets int) time.Duration {
		file := b.file("taclets.cl", func(w io.Writer) {
			for i := range taclets {
				fmt.Fprintf(w, "action a%d\ntaclet r%[1]d(A: Formula) { find [a%[1]d](A or !A) replacewith true sets simp }\n", i)
			}
			for i := range formulas {
				fmt.Fprintf(w, "fact p%d\n", i)
			}
			io.WriteString(w, "theorem t: p0")
			for i := range formulas {
				fmt.Fprintf(w, " and\n  [a%d]([a%d](p%d or !p%[3]d) and O(a%[1]d))", i%used, (i+1)%used, i)
			}
			io.WriteString(w, " => p1\n")
		})
		return b.marginal(fmt.Sprint(taclets, " taclets"), file, "simp\nundo\n", rounds)
	}
	few, many := cost(used), cost(2000)
	b.notef("one `simp`: %.1f ms of CPU with %d taclets, %.1f ms with 2000: %.2f×",
		few.Seconds()*1000, used, many.Seconds()*1000, many.Seconds()/few.Seconds())
}
