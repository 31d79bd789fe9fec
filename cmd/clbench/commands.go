package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

func commandBenchmarks() []benchmark {
	return []benchmark{
		{"start", startUp}, {"many-theorems", manyTheorems}, {"cores", cores}, {"replay", replaySpeed}, {"replay-files", replayGoals},
	}
}

func startUp(b *bench) {
	b.clprove(job{label: "version", args: []string{"version"}})
	b.clprove(job{label: "proof", args: []string{"prove", "P(a) <=> !F(a)"}})
	b.clprove(job{label: "refutation", args: []string{"prove", "O(mail) => O(mail + burn)"}, exit: 1})
}

func manyTheorems(b *bench) {
	for _, n := range []int{1000, 10000} {
		path := b.file(fmt.Sprint(n, ".cl"), func(w io.Writer) {
			fmt.Fprintln(w, "action pay")
			for i := range n {
				fmt.Fprintf(w, "action a%d\ntheorem t%[1]d: always [pay] O(a%[1]d) => [pay . pay] P(a%[1]d)\n", i)
			}
		})
		timeCores(b, fmt.Sprint(n), path)
	}
}

// chains writes theorems that each pass a duty along a chain of facts, a step at a time.
func chains(theorems, length int) func(io.Writer) {
	return func(w io.Writer) {
		for t := range theorems {
			fact := func(i int) string { return fmt.Sprintf("p%d_%d", t, i) }
			links := []string{fact(0)}
			fmt.Fprintln(w, "fact", fact(0))
			for i := range length {
				fmt.Fprintln(w, "fact", fact(i+1))
				links = append(links, fmt.Sprintf("always (%s => next %s)", fact(i), fact(i+1)))
			}
			fmt.Fprintf(w, "theorem t%d: always <any>true and %s => eventually %s\n", t, strings.Join(links, " and "), fact(length))
		}
	}
}

func cores(b *bench) {
	timeCores(b, "easy", b.file("easy.cl", chains(60, 100)))
	timeCores(b, "hard", b.file("hard.cl", func(w io.Writer) {
		const theorems, holes = 40, 9
		_, formula := pigeonhole(holes)
		writeGoal(w, "theorem", formula)
		for t := 1; t < theorems; t++ {
			fmt.Fprintf(w, "theorem t%d: %s\n", t, strings.ReplaceAll(formula, "<any>", strings.Repeat("<any>", t+1)))
		}
	}))
}

func timeCores(b *bench, name, path string) {
	args := []string{"check", path}
	one := b.clprove(job{label: name + " 1", args: args, env: []string{"GOMAXPROCS=1"}})
	two := b.clprove(job{label: name + " 2", args: args, env: []string{"GOMAXPROCS=2"}})
	b.notef("two cores are %.2f× as fast as one", one.wall.Seconds()/two.wall.Seconds())
}

// deadline writes a theorem whose proof has a few short steps for each step of a deadline.
func deadline(steps int) func(io.Writer) {
	return func(w io.Writer) {
		fmt.Fprintf(w, "action a, b\ntheorem t: O(a) within %d steps else O(b) => O(a) within %[1]d steps else P(b)\n", steps)
	}
}

func replaySpeed(b *bench) {
	for _, length := range []int{3000, 30000} {
		timeReplay(b, fmt.Sprint("short-steps-", length), deadline(length))
	}
	for _, length := range []int{300, 900} {
		timeReplay(b, fmt.Sprint("long-steps-", length), chains(1, length))
	}
}

// replayGoals replays the proofs and models of the goals that --goals names.
func replayGoals(b *bench) {
	for _, path := range b.goalPaths() {
		text, err := os.ReadFile(path)
		b.err = cmp.Or(b.err, err)
		timeReplay(b, strings.TrimSuffix(filepath.Base(path), ".cl"), func(w io.Writer) { w.Write(text) })
	}
}

func timeReplay(b *bench, name string, theorem func(io.Writer)) {
	path := b.file(name+".cl", theorem)
	if b.err == nil {
		_, b.err = b.once(b.Clprove, job{args: []string{"check", path, "--save", "--fresh"}}, true)
	}
	saved, _ := os.ReadFile(path + "proof")
	steps, size := float64(bytes.Count(saved, []byte("|-"))), float64(len(saved))
	seconds := b.clprove(job{label: name, args: []string{"replay", path}}).wall.Seconds()
	if steps == 0 {
		b.notef("a model of %.2f MB; each second %.0f MB", size/1e6, size/seconds/1e6)
		return
	}
	b.notef("%.0f steps in %.2f MB; each second %.2f million steps and %.0f MB", steps, size/1e6, steps/seconds/1e6, size/seconds/1e6)
}
