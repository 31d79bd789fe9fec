package sat_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-air/gini"
	"github.com/go-air/gini/z"

	"github.com/clprove/clprove/internal/base/sat"
)

// inOrder decides every variable, first to last.
type inOrder struct {
	solver *sat.Solver
	vars   []sat.Lit
}

func (g inOrder) Undo(int) {}

func (g inOrder) Next(int) sat.Lit {
	if i := slices.IndexFunc(g.vars, func(l sat.Lit) bool { return !g.solver.True(l) && !g.solver.False(l) }); i >= 0 {
		return g.vars[i]
	}
	return sat.None
}

// follows reports whether a logged clause follows from its premises, each of which is unit or false in turn.
func follows(log *sat.Log, id sat.ID) bool {
	isFalse := map[sat.Lit]bool{}
	for _, l := range log.Lits(id) {
		if isFalse[l] = true; isFalse[l.Not()] {
			return true
		}
	}
	for _, premise := range log.Premises(id) {
		open := slices.DeleteFunc(slices.Clone(log.Lits(premise)), func(l sat.Lit) bool { return isFalse[l] })
		if slices.Sort(open); len(open) == 0 {
			return true
		} else if len(slices.Compact(open)) == 1 {
			isFalse[open[0].Not()] = true
		}
	}
	return false
}

// oracle asks a new gini each time, since one that is given clauses after a solve can fail.
func oracle(log *sat.Log, clauses []sat.ID, units []sat.Lit) bool {
	g := gini.New()
	add := func(lits ...sat.Lit) {
		for _, l := range lits {
			g.Add(z.Lit(l + 2))
		}
		g.Add(z.LitNull)
	}
	for _, id := range clauses {
		add(log.Lits(id)...)
	}
	for _, l := range units {
		add(l)
	}
	return g.Solve() == 1
}

func TestAgreesWithAnotherSolverAndLogsWhy(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	answers, longest := map[bool]int{}, 0
	for round := range 200 {
		size := 5 + r.IntN(30)
		if round%100 == 0 {
			size = 140 // enough conflicts for turns by activity, and for forgetting clauses
		}
		ours := &sat.Solver{}
		guide := inOrder{solver: ours}
		for range size {
			guide.vars = append(guide.vars, ours.NewVar())
		}
		random := func(n int) (lits []sat.Lit) {
			for range n {
				lits = append(lits, sat.Lit(r.IntN(2*size)))
			}
			return lits
		}
		var given []sat.ID
		for range 9 {
			for range size / 2 {
				given = append(given, ours.Log.Record(random(3)))
				ours.Add(given[len(given)-1])
			}
			assumed := random(r.IntN(4))
			solved, core, err := ours.Solve(t.Context(), assumed, guide)
			if want := oracle(&ours.Log, given, assumed); err != nil || solved != want {
				t.Fatalf("round %d: solved = %v, %v; want %v", round, solved, err, want)
			}
			answers[solved]++
			broken := func(id sat.ID) bool { return !slices.ContainsFunc(ours.Log.Lits(id), ours.True) }
			if solved && (slices.ContainsFunc(given, broken) || slices.ContainsFunc(assumed, ours.False)) {
				t.Fatalf("round %d: the solution is none", round)
			}
			if !solved && slices.ContainsFunc(ours.Log.Lits(core), func(l sat.Lit) bool { return !slices.Contains(assumed, l.Not()) }) {
				t.Fatalf("round %d: the core holds more than assumptions", round)
			}
		}
		for id := range sat.ID(ours.Log.Len()) {
			if _, isGiven := slices.BinarySearch(given, id); !isGiven && !follows(&ours.Log, id) {
				t.Fatalf("round %d: clause %d does not follow", round, id)
			}
		}
		longest = max(longest, ours.Log.Len())
	}
	if answers[true] < 100 || answers[false] < 100 || longest < 3000 {
		t.Errorf("the problems were too easy: %v, at most %d clauses", answers, longest)
	}
}

// Each solution is ruled out by a lemma, so all come once if no archived lemma is overlooked.
func TestOldLemmasStillHold(t *testing.T) {
	const size = 12
	s := &sat.Solver{}
	guide := inOrder{solver: s}
	for range size {
		guide.vars = append(guide.vars, s.NewVar())
	}
	solutions := 0
	for ; solutions <= 1<<size; solutions++ {
		if solved, _, err := s.Solve(t.Context(), nil, guide); err != nil || !solved {
			break
		}
		lemma := slices.Clone(guide.vars)
		for i, l := range lemma {
			if s.True(l) {
				lemma[i] = l.Not()
			}
		}
		s.AddLemma(s.Log.Record(lemma))
		if solved, _, _ := s.Solve(t.Context(), guide.vars, guide); solved { // the first, and so the oldest
			t.Fatalf("the first lemma is forgotten after %d", solutions)
		}
	}
	if solutions != 1<<size {
		t.Errorf("%d solutions, want %d", solutions, 1<<size)
	}
}
