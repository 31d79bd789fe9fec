package main

import (
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
)

func modelBenchmarks() []benchmark {
	return []benchmark{
		{"mc-torus", func(b *bench) { modelChecking(b, torus(500), true); modelChecking(b, torus(1000), true) }},
		{"mc-random", func(b *bench) { modelChecking(b, randomGraph(1_000_000), true) }},
		{"mc-chain", func(b *bench) { modelChecking(b, chainOfStates(1_000_000), false) }},
		{"mc-block", modelBlock},
	}
}

// A transitionSystem is a generated model whose steps are a and b.
type transitionSystem struct {
	states, transitions int
	each                func(transition func(from int, label string, to int))
}

func torus(side int) transitionSystem {
	return transitionSystem{side * side, 2 * side * side, func(transition func(int, string, int)) {
		for s := range side * side {
			transition(s, "a", (s+side)%(side*side))
			transition(s, "b", s/side*side+(s+1)%side)
		}
	}}
}

func randomGraph(states int) transitionSystem {
	return transitionSystem{states, 2 * states, func(transition func(int, string, int)) {
		random := rand.New(rand.NewPCG(1, 2))
		for s := range states {
			transition(s, "a", random.IntN(states))
			transition(s, "b", random.IntN(states))
		}
	}}
}

// chainOfStates ends in a deadlock, and may idle anywhere before it. Plain iteration takes a round for each state.
func chainOfStates(states int) transitionSystem {
	return transitionSystem{states, 2 * (states - 1), func(transition func(int, string, int)) {
		for s := range states - 1 {
			transition(s, "a", s+1)
			transition(s, "b", s)
		}
	}}
}

// modelChecking times mc on an .aut file. Its peer "mcrl2" is a program that takes
// that file and one with a formula, and runs lts2pbes and pbessolve on them.
func modelChecking(b *bench, system transitionSystem, holds bool) {
	path := b.file(fmt.Sprint(system.states, ".aut"), func(w io.Writer) {
		fmt.Fprintf(w, "des (0,%d,%d)\n", system.transitions, system.states)
		system.each(func(from int, label string, to int) { fmt.Fprintf(w, "(%d,%q,%d)\n", from, label, to) })
	})
	for _, property := range []struct{ name, ours, theirs string }{
		{"deadlock", "always <any>true", "[true*]<true>true"},
		{"nu-mu", "nu X. mu Y. <a>X or <b>Y", "nu X. mu Y. (<a>X || <b>Y)"},
	} {
		j := job{label: fmt.Sprint(system.states, " ", property.name), args: []string{"mc", path, property.ours}}
		if !holds {
			j.exit = 1
		}
		ours := b.clprove(j)
		j.args = []string{path, b.file(property.name+".mcf", func(w io.Writer) { fmt.Fprintln(w, property.theirs) })}
		b.peer("mcrl2", j, ours)
	}
}

// modelBlock checks a contract with data on a model that is written in the language itself.
func modelBlock(b *bench) {
	const states = 20_000
	var text strings.Builder
	text.WriteString("var debt: Int\naction borrow, pay(amount: Int)\nassume solvent: debt >= 0\nmodel account {\n")
	for s := range states {
		fmt.Fprintf(&text, "  state s%d { debt = %[1]d }\n  s%[1]d -> s%d: borrow\n", s, min(s+1, states-1))
		fmt.Fprintf(&text, "  s%d -> s0: pay(%[1]d)\n", s)
	}
	text.WriteString("}\ntheorem books: account |= always [pay(?x)] (debt = old(debt) - x)\n")
	b.clprove(job{
		label: fmt.Sprint(states),
		args:  []string{"check", b.file("account.cl", func(w io.Writer) { io.WriteString(w, text.String()) })},
	})
}
