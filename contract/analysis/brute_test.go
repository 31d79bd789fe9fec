package analysis_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/clprove/clprove/contract"
	"github.com/clprove/clprove/contract/analysis"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/logic"
)

const smallDeclarations = "action a, b, c\nfact p\nconflict a # b\n"

// A generator writes random clauses over the small declarations.
type generator struct{ *rand.Rand }

func (g generator) pick(texts ...string) string { return texts[g.IntN(len(texts))] }

func (g generator) step() string {
	return g.pick("a", "b", "c", "a", "b", "c", "!a", "!c", "(a | b)", "(b & c)", "(a & !c)", "any")
}

func (g generator) action() string {
	return g.pick("", "", "", g.step()+" + ", g.step()+" . ", "p? . ") + g.step()
}

func (g generator) clause(depth int) string {
	if depth == 0 {
		return g.pick("O(", "O(", "P(", "F(", "F(") + g.action() + ")"
	}
	inner := func() string { return "(" + g.clause(g.IntN(depth)) + ")" }
	switch g.IntN(12) {
	case 0, 1:
		return "always " + inner()
	case 2, 3:
		return "[" + g.action() + "]" + inner()
	case 4:
		return "[(" + g.step() + ")*]" + inner()
	case 5:
		return g.pick("O(", "F(") + g.action() + ") else " + inner()
	case 6:
		return inner() + g.pick(" and ", " or ") + inner()
	case 7:
		return g.pick("p", "!p", "done(c)", "!ok") + " => " + inner()
	case 8:
		return "O(" + g.step() + ") within 2 steps else " + inner()
	case 9:
		return "[" + g.step() + "]O(" + g.step() + ") eventually"
	case 10:
		return inner() + " ends on " + g.step()
	}
	return "next " + inner()
}

func (g generator) contract() string {
	clauses := make([]string, 2+g.IntN(2))
	for i := range clauses {
		clauses[i] = g.clause(1 + g.IntN(3))
	}
	return strings.Join(clauses, "; ")
}

// A move is a step and the fact after it.
type move struct {
	done string
	p    bool
}

func moves() (all []move) {
	for _, done := range []string{"", "a", "b", "c", "ac", "bc"} {
		all = append(all, move{done, false}, move{done, true})
	}
	return all
}

func (m move) holds(e *logic.Expr, ok bool) bool {
	switch e.Op() {
	case logic.OpTrue:
		return true
	case logic.OpNot:
		return !m.holds(e.Arg(0), ok)
	case logic.OpAnd:
		return m.holds(e.Arg(0), ok) && m.holds(e.Arg(1), ok)
	case logic.OpOk:
		return ok
	case logic.OpRef:
		return m.p
	case logic.OpContains:
		return len(e.Args()) == 1 && strings.Contains(m.done, e.Arg(0).Symbol().Name)
	}
	panic("the generator wrote " + notation.String(e))
}

// A configuration is a sorted set of nodes.
type configuration []*contract.Node

func (c configuration) key() string {
	var key []byte
	for _, n := range c {
		key = fmt.Append(key, n.ID, ",")
	}
	return string(key)
}

func (c configuration) complies(m move) bool {
	return !slices.ContainsFunc(c, func(n *contract.Node) bool { return m.holds(n.Violation, true) })
}

func take(edges []contract.Edge, m move, ok bool) (next configuration) {
	for _, edge := range edges {
		if m.holds(edge.Guard, ok) {
			next = append(next, edge.To)
		}
	}
	slices.SortFunc(next, func(a, b *contract.Node) int { return a.ID - b.ID })
	return slices.Compact(next)
}

func (c configuration) after(m move) configuration {
	var edges []contract.Edge
	for _, n := range c {
		edges = append(edges, n.Edges...)
	}
	return take(edges, m, c.complies(m))
}

func first(network *contract.Network, p bool) configuration {
	var edges []contract.Edge
	for _, clause := range network.Clauses {
		edges = append(edges, clause.Start...)
	}
	return take(edges, move{p: p}, true)
}

func (c configuration) allows(step *logic.Expr) bool {
	return slices.ContainsFunc(moves(), func(m move) bool { return c.complies(m) && m.holds(step, true) })
}

// canMeet searches the compliant continuations for one that meets a duty.
func (c configuration) canMeet(duty *contract.Node, seen map[string]bool) bool {
	if key := fmt.Sprint(duty.ID, ":", c.key()); seen[key] {
		return false
	} else if seen[key] = true; duty.Met == nil || c.allows(duty.Met) {
		return true
	}
	return slices.ContainsFunc(moves(), func(m move) bool {
		return c.complies(m) && slices.ContainsFunc(duty.Edges, func(e contract.Edge) bool {
			return e.Role == contract.Continues && m.holds(e.Guard, true) && c.after(m).canMeet(e.To, seen)
		})
	})
}

func (c configuration) clashes() bool {
	return !c.allows(logic.True) || slices.ContainsFunc(c, func(n *contract.Node) bool {
		return n.Offers != nil && !slices.ContainsFunc(n.Offers, func(list []*logic.Expr) bool {
			return !slices.ContainsFunc(list, func(offer *logic.Expr) bool { return !c.allows(offer) })
		})
	})
}

func (c configuration) dooms() bool {
	return slices.ContainsFunc(c, func(n *contract.Node) bool { return n.Met != nil && !c.canMeet(n, map[string]bool{}) })
}

// shortest returns the length of a shortest run to a wanted configuration, or -1.
func shortest(network *contract.Network, wanted func(configuration) bool) int {
	seen := map[string]bool{}
	for depth, layer := 0, []configuration{first(network, false), first(network, true)}; layer != nil; depth++ {
		var next []configuration
		for _, c := range layer {
			if seen[c.key()] {
				continue
			}
			if seen[c.key()] = true; wanted(c) {
				return depth
			}
			for _, m := range moves() {
				next = append(next, c.after(m))
			}
		}
		layer = next
	}
	return -1
}

func TestConflictsAgreeWithBruteForce(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(6, 1))}
	counts := map[string]int{}
	for range 1500 {
		text := g.contract()
		module := load(t, smallDeclarations, text)
		network, err := contract.Compile(module, module.Contracts[0])
		if err != nil {
			counts["refused"]++
			continue
		}
		report := analysis.Conflicts(t.Context(), network, nil, analysis.Options{})
		got := -1
		if report.Conflicts != nil {
			got = report.Conflicts[0].Run.Steps()
		}
		clash := shortest(network, configuration.clashes)
		either := shortest(network, func(c configuration) bool { return c.clashes() || c.dooms() })
		// A duty that only a later clash keeps from being met is told as that clash.
		if report.Undecided != nil || (got < 0) != (either < 0) || got < either || clash >= 0 && got > clash || clash < 0 && got != either {
			t.Errorf("%s\ngot %s; brute force has a clash after %d steps, and any conflict after %d", text, summary(report), clash, either)
		}
		switch {
		case either < 0:
			counts["free"]++
		case clash < 0:
			counts["pending"]++
		default:
			counts["clash"]++
		}
	}
	if t.Log(counts); counts["free"] < 300 || counts["clash"] < 300 || counts["pending"] < 10 {
		t.Errorf("the contracts are too one-sided: %v", counts)
	}
}

// violatesFirst returns the length of a shortest run that complies with one network and violates the other, or -1.
func violatesFirst(refiner, target *contract.Network) int {
	type pair struct{ ours, theirs configuration }
	seen := map[string]bool{}
	layer := []pair{{first(refiner, false), first(target, false)}, {first(refiner, true), first(target, true)}}
	for depth := 1; layer != nil; depth++ {
		var next []pair
		for _, p := range layer {
			key := p.ours.key() + "|" + p.theirs.key()
			for _, m := range moves() {
				if seen[key] || !p.ours.complies(m) {
					continue
				}
				if !p.theirs.complies(m) {
					return depth
				}
				next = append(next, pair{p.ours.after(m), p.theirs.after(m)})
			}
			seen[key] = true
		}
		layer = next
	}
	return -1
}

func TestRefinesAgreesWithBruteForce(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(6, 2))}
	counts := map[bool]int{}
	for range 600 {
		ours, theirs := g.contract(), g.clause(2)
		module := load(t, smallDeclarations, ours, theirs)
		refiner, err := contract.Compile(module, module.Contracts[0])
		target, otherErr := contract.Compile(module, module.Contracts[1])
		if err != nil || otherErr != nil {
			continue
		}
		breach, err := analysis.Refines(t.Context(), refiner, target, nil)
		got, want := -1, violatesFirst(refiner, target)
		if breach != nil {
			got = breach.Run.Steps()
		}
		if counts[want < 0]++; err != nil || got != want {
			t.Errorf("%s\nrefines %s\ngot %d (%v), want %d", ours, theirs, got, err, want)
		}
	}
	if counts[true] < 100 || counts[false] < 100 {
		t.Errorf("the claims are too one-sided: %v", counts)
	}
}
