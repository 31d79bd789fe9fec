package main

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"
)

func searchBenchmarks() []benchmark {
	family := func(name string, peers []prover, goal func(n int) (claim, formula string), sizes ...int) benchmark {
		return benchmark{name, func(b *bench) {
			for _, n := range sizes {
				claim, formula := goal(n)
				b.compare(fmt.Sprint(n), b.file(fmt.Sprint(n, ".cl"), func(w io.Writer) { writeGoal(w, claim, formula) }), peers)
			}
		}}
	}
	return []benchmark{
		family("counter-proved", ctlPeers, func(n int) (string, string) { return "theorem", counter(n, false) }, 8, 14),
		family("counter-refuted", ctlPeers, func(n int) (string, string) { return "refute", counter(n, true) }, 8, 14),
		family("relay", ctlPeers, relay, 10, 200),
		family("stabilise", ctlPeers, stabilise, 20, 1000),
		family("rounds", ctlPeers, rounds, 10, 40),
		family("pigeonhole", modalPeers, pigeonhole, 8, 10),
		family("tree", modalPeers, tree, 10, 14),
		family("nester", muPeers, nester, 4, 5, 6),
		family("include", muPeers, include, 64, 128),
		family("limitclosure", muPeers, limitClosure, 3, 4, 5),
		{"contract-theorems", func(b *bench) {
			b.clprove(job{label: "400", args: []string{"check", b.file("400.cl", func(w io.Writer) { writeContractTheorems(w, 400) })}})
		}},
		{"goals", func(b *bench) {
			for _, path := range b.goalPaths() {
				b.compare(filepath.Base(path), path, append(ctlPeers, modalPeers...))
			}
		}},
	}
}

// goalPaths returns the files that --goals names.
func (b *bench) goalPaths() (paths []string) {
	for _, pattern := range b.Goals {
		found, _ := filepath.Glob(pattern)
		paths = append(paths, found...)
	}
	return paths
}

// compare times check on a file of one claim, and each peer that can state it.
func (b *bench) compare(label, path string, peers []prover) {
	ours := b.clprove(job{label: label, args: []string{"check", path}})
	for _, p := range peers {
		if b.Peer[p.name] != "" {
			b.ask(p, label, path, ours)
		}
	}
}

// writeGoal declares the facts of a formula, which all start with p and a digit.
func writeGoal(w io.Writer, claim, formula string) {
	declared := map[string]bool{}
	for _, word := range strings.FieldsFunc(formula, func(r rune) bool { return strings.ContainsRune(" ()!<>", r) }) {
		if len(word) > 1 && word[0] == 'p' && !declared[word] {
			declared[word] = true
			fmt.Fprintln(w, "fact", word)
		}
	}
	fmt.Fprintf(w, "%s goal: %s\n", claim, formula)
}

func joined(op string, count int, part func(i int) string) string {
	parts := make([]string, count)
	for i := range parts {
		parts[i] = "(" + part(i) + ")"
	}
	return strings.Join(parts, " "+op+" ")
}

// counter denies that a binary counter can run from zero for ever, and reach its last value or never do so.
func counter(bits int, reaches bool) string {
	ones := func(n int) string { return joined("and", n, func(i int) string { return fmt.Sprint("p", i) }) }
	someZero := func(n int) string { return joined("or", n, func(i int) string { return fmt.Sprint("!p", i) }) }
	rules := joined("and", bits, func(i int) string {
		flips := fmt.Sprintf("(p%d and next !p%[1]d or !p%[1]d and next p%[1]d)", i)
		if i == 0 {
			return "always " + flips
		}
		return fmt.Sprintf("always (%s and %s or (%s) and (p%d and next p%[4]d or !p%[4]d and next !p%[4]d))",
			ones(i), flips, someZero(i), i)
	})
	end := "always (" + someZero(bits) + ")"
	if reaches {
		end = "eventually (" + ones(bits) + ")"
	}
	zero := joined("and", bits, func(i int) string { return fmt.Sprint("!p", i) })
	return fmt.Sprintf("always <any>true and %s and %s and %s => false", zero, rules, end)
}

// relay says that a request that is passed on through n parties arrives.
func relay(n int) (claim, formula string) {
	passes := joined("and", n, func(i int) string { return fmt.Sprintf("always (!p%d or next (!p%[1]d until p%d))", i, i+1) })
	return "theorem", fmt.Sprintf("always <any>true and eventually p0 and %s and (nu Z. !p%d and <any>Z) => false", passes, n)
}

// stabilise says that if each of n facts comes to imply the next for good, the first comes to imply the last.
func stabilise(n int) (claim, formula string) {
	links := joined("and", n, func(i int) string { return fmt.Sprintf("eventually always (!p%d or p%d)", i, i+1) })
	return "theorem", fmt.Sprintf("always <any>true and %s and always eventually (p0 and !p%d) => false", links, n)
}

// rounds says that a guard cannot keep visiting n posts in a row if the first is closed once the last has been visited.
func rounds(n int) (claim, formula string) {
	posts := joined("and", n, func(i int) string {
		return fmt.Sprintf("always eventually p%d and always (!p%[1]d or !p%d and next (p%d or p%[1]d or p%[2]d))", i, i+1, max(i-1, 0))
	})
	return "theorem", fmt.Sprintf("always <any>true and p0 and %s and always (!p%d or next always !p0) => false", posts, n-1)
}

// writeContractTheorems writes a chain of clauses, and a theorem about each that assumes them all.
func writeContractTheorems(w io.Writer, n int) {
	fmt.Fprintln(w, "action fine, s0\ncontract c {")
	for i := range n {
		fmt.Fprintf(w, "  clause c%d: always [s%[1]d](O(s%d) else O(fine))\n", i, i+1)
	}
	fmt.Fprintln(w, "}")
	for i := range n {
		fmt.Fprintf(w, "action s%[2]d\ntheorem t%[1]d: c => [s%[1]d]P(s%[2]d)\n", i, i+1)
	}
}

// pigeonhole says that of n+1 pigeons in n holes, two share one, in some successor.
func pigeonhole(n int) (claim, formula string) {
	placed := joined("and", n+1, func(p int) string {
		return joined("or", n, func(h int) string { return fmt.Sprintf("p%dx%d", p, h) })
	})
	shared := joined("or", n, func(h int) string {
		return joined("or", n, func(p int) string {
			return joined("or", p+1, func(q int) string { return fmt.Sprintf("p%dx%d and p%dx%[2]d", p+1, h, q) })
		})
	})
	return "theorem", fmt.Sprintf("<any>(%s) => <any>(%s)", placed, shared)
}

// tree has only countermodels with 2ⁿ leaves: each level chooses a fact, and keeps those above it.
func tree(n int) (claim, formula string) {
	formula = "true"
	for level := n - 1; level >= 0; level-- {
		kept := joined("and", level+1, func(i int) string {
			if i == level {
				return fmt.Sprintf("<any>p%d and <any>!p%[1]d", i)
			}
			return fmt.Sprintf("(p%d => next p%[1]d) and (!p%[1]d => next !p%[1]d)", i)
		})
		formula = fmt.Sprintf("%s and next (%s)", kept, formula)
	}
	return "refute", "!(" + formula + ")"
}

// The next three are families of Friedmann and Lange, made for MLSolver.

// nester is the excluded middle for n alternating fixpoints.
func nester(n int) (claim, formula string) {
	formula = fmt.Sprintf("p%d or <any>Z%[1]d", n)
	for i := n - 1; i > 0; i-- {
		formula = fmt.Sprintf("p%d or <any>(Z%[1]d and (%s))", i, formula)
	}
	for i := n; i > 0; i-- {
		formula = fmt.Sprintf("%s Z%d. %s", [2]string{"nu", "mu"}[i%2], i, formula)
	}
	return "theorem", fmt.Sprintf("(%s) or !(%[1]s)", formula)
}

// include says that a run with 2n times p0 between its gaps has an even number between them.
func include(n int) (claim, formula string) {
	period := strings.Repeat("p0 and <any>(", 2*n) + "!p0 and <any>X" + strings.Repeat(")", 2*n)
	return "theorem", fmt.Sprintf("(nu X. %s) => nu Z. mu Y. !p0 and <any>Z or p0 and <any>(p0 and <any>Y)", period)
}

// limitClosure says, n times over, that what can always be kept for a step can be kept for ever.
func limitClosure(n int) (claim, formula string) {
	formula = "p0"
	for i := range n {
		formula = fmt.Sprintf("((nu X%d. (%s => <any>%[2]s) and next X%[1]d) => %[2]s => (nu Y%[1]d. %[2]s and <any>Y%[1]d))", i, formula)
	}
	return "theorem", formula
}
