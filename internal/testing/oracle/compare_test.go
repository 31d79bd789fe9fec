package oracle

import (
	"slices"
	"testing"
	"time"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/engine/analysis"
)

// parts returns the length of a shortest run whose end violates only the other contract, after a start that violated both alike.
func (k *machine) parts(other *machine) int {
	type pair [2]*state
	at := func(s, t *state) visit[pair] { return visit[pair]{place: pair{s, t}, key: s.key + "|" + t.key} }
	return shortest([]visit[pair]{at(k.first(false), other.first(false)), at(k.first(true), other.first(true))}, func(s pair) (all []visit[pair]) {
		for i, t := range k.transitions(s[0]) {
			if u := other.transitions(s[1])[i]; t.violated == nil || u.violated != nil {
				v := at(t.to, u.to)
				v.free, v.goal = t.midnight, t.violated == nil && u.violated != nil
				all = append(all, v)
			}
		}
		return all
	})
}

func TestDiff(t *testing.T) {
	forSeeds(t, func(t *testing.T, g generator, family scope) bool {
		before := g.contract(family)
		after := slices.Clone(before)
		if g.IntN(3) == 0 {
			after = after[:len(after)-1]
		} else {
			after[g.IntN(len(after))].formula = g.formula(family, g.IntN(2))
		}
		version := func(clauses []clause) clprove.Version {
			module := load(t, g.String()+contractText("k", clauses)).Module
			return clprove.Version{Module: module, Contracts: module.Contracts}
		}
		changes, err := clprove.Diff(t.Context(), version(before), version(after), clprove.Options{Timeout: 10 * time.Second})
		if err != nil {
			t.Fatal(err)
		}
		c, old, next := changes[0], newMachine(g.vocabulary, before), newMachine(g.vocabulary, after)
		if c.Relation() == analysis.Undecided {
			t.Log(c.Undecided)
			return false
		}
		for difference, machines := range map[**analysis.Difference][2]*machine{&c.Stricter: {old, next}, &c.Laxer: {next, old}} {
			switch breach := machines[0].breach(machines[1]); {
			case *difference == nil && breach >= 0:
				t.Errorf("it is %s, and a run of %d steps complies with only one version the other way", c.Relation(), breach)
			case *difference != nil && (*difference).Aspect == analysis.Compliance && breach == none:
				t.Errorf("it is %s by a compliant run, and the manual has none", c.Relation())
			case c.Relation() == analysis.Same && machines[0].parts(machines[1]) >= 0:
				t.Error("it is the same, and a run violates only one version")
			}
		}
		return true
	})
}

// Without the clauses that lint calls superfluous, a contract still rules out the same runs.
func TestLint(t *testing.T) {
	dropped := 0
	forSeeds(t, func(t *testing.T, g generator, family scope) bool {
		clauses := g.contract(family)
		module := load(t, g.String()+contractText("k", clauses)).Module
		found, err := clprove.Lint(t.Context(), module, module.Contracts, clprove.Options{Timeout: 10 * time.Second})
		if err != nil {
			t.Fatal(err)
		}
		rest := slices.Clone(clauses)
		for _, r := range found.Remarks {
			if r.Check == analysis.Implied {
				rest[slices.Index(module.Contracts[0].Clauses, r.Clause)].formula = &formula{op: box}
				dropped++
			}
		}
		if steps := newMachine(g.vocabulary, rest).breach(newMachine(g.vocabulary, clauses)); steps >= 0 {
			t.Errorf("a run of %d steps violates only a clause that is called implied: %v", steps, found.Remarks)
		}
		return found.Undecided == nil
	})
	if t.Logf("%d clauses were implied", dropped); dropped < *seeds/10 {
		t.Error("that tests too little")
	}
}

// endures reports whether a run that repeats some steps for ever violates nothing, and leaves no duty open for ever.
func (k *machine) endures(lead, loop []move) bool {
	s := k.first(false)
	var open []norm
	for round := range 20 {
		for _, m := range slices.Concat(lead, loop) {
			next := k.take(s, transition{move: m})
			if s = next.to; next.violated != nil {
				return false
			}
			open = slices.DeleteFunc(open, func(n norm) bool { return n.afterMove(m).gone() })
		}
		if lead = nil; round == 10 {
			open = slices.DeleteFunc(slices.Concat(s.norms...), func(n norm) bool { return n.op != eventually })
		}
	}
	return len(open) == 0
}

func TestRefinementOfPendingDuties(t *testing.T) {
	proved, family := 0, scope{eventually: true}
	for seed := range *seeds * 3 {
		g := newGenerator(uint64(seed))
		first := g.contract(family)
		second := []clause{{formula: g.formula(family, 0)}}
		for second[0].formula.op != eventually {
			second[0].formula = g.formula(family, 0)
		}
		k, l := newMachine(g.vocabulary, first), newMachine(g.vocabulary, second)
		text := g.String() + contractText("k", first) + contractText("l", second) + "theorem t: k refines l"
		if check(t, text)[0].Verdict != clprove.Proved {
			continue
		}
		proved++
		for range 200 {
			moves, s := make([]move, 1+g.IntN(4)), k.first(false)
			for i := range moves {
				next := g.walk(k, s, false)
				moves[i], s = next.move, next.to
			}
			if from := g.IntN(len(moves)); k.endures(moves[:from], moves[from:]) && !l.endures(moves[:from], moves[from:]) {
				t.Fatalf("it is proved, and %v then %v for ever does not comply:\n%s", moves[:from], moves[from:], text)
			}
		}
	}
	if t.Logf("%d proved", proved); proved < *seeds/10 {
		t.Error("that tests too little")
	}
}
