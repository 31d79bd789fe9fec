package search

import (
	"cmp"
	"container/heap"
	"math"
	"slices"

	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/logic"
)

// Lemmas over the goal's own subformulas cannot count: that five requests pass
// along a chain needs one for each placing of the five. So a search that takes
// long shares its time with speculation. That guesses that what the goal says of
// one atom holds of a neighbouring one too, proves the guess from the few facts
// about the two, and goes on from there. Only when guesses end in a
// contradiction does the search hear of it, as a clause over its own literals.
const (
	// The search does this much work, and more for each literal, before the first guess.
	headStart, headStartPerLiteral = 200_000, 200
	// It then does searchShare times the work of speculation.
	searchShare = 12
	// A proved guess that keeps no atom of its seed is charged one part in provedDiscount: there are few, and they are what chains need.
	provedDiscount = 8

	firstBudget = 100_000         // of an attempt in tier 0
	typicalWork = firstBudget / 4 // that a queue waits, times its weight, for its first turn
	lastTier    = 6

	maxSeedAtoms = 3    // of a fact that guesses start from, and of a formula that they put for an atom
	maxSeeds     = 1000 // the rest would never have a turn
)

// tierWeight is how many times the budget of tier 0 an attempt has, and how much less of the time its tier.
func tierWeight(tier int) int { return 1 << (2 * tier) }

type speculation struct {
	*facts
	cuts    map[*logic.Expr][]*fact // the proved guesses, by atom
	waiting agenda
	now     int // the turn of the queue that ran last
	learnt  bool
}

// A seed is a given fact with a part that guesses replace: an atom, or a condition whose atoms occur nowhere else.
type seed struct {
	*fact
	part   *logic.Expr
	others int // atoms outside it
	queues [lastTier + 1]queue
}

// A queue holds jobs, of which the newest is done first. Queues get time in inverse proportion to their weights.
type queue struct {
	jobs   []func()
	weight int
	turn   int
	listed bool
}

// An agenda is a heap of queues, by whose turn it is.
type agenda []*queue

func (a agenda) Len() int           { return len(a) }
func (a agenda) Less(i, j int) bool { return a[i].turn < a[j].turn }
func (a agenda) Swap(i, j int)      { a[i], a[j] = a[j], a[i] }
func (a *agenda) Push(q any)        { *a = append(*a, q.(*queue)) }
func (a *agenda) Pop() any {
	last := (*a)[len(*a)-1]
	*a = (*a)[:len(*a)-1]
	return last
}

func (s *search) headStart() int { return headStart + headStartPerLiteral*len(s.nodes) }

// speculateLater has the search share its time with speculation, if it turns out to take long.
func (s *search) speculateLater(root sat.Lit) {
	if len(s.laws) == 0 && !slices.ContainsFunc(s.nodes, func(n node) bool { return n.kind == conjunction && n.expr.Op() == logic.OpNu }) {
		return // there is no link
	}
	var sp *speculation
	s.timer = timer{s.headStart(), func() {
		if !s.restarts.allowed() { // it is serving another stage, and cannot start again
			return
		}
		if sp == nil {
			sp = newSpeculation(gather(s, root))
		}
		sp.run()
	}}
}

func newSpeculation(fs *facts) *speculation {
	sp := &speculation{facts: fs, cuts: map[*logic.Expr][]*fact{}}
	if !slices.ContainsFunc(fs.given, (*fact).links) {
		return sp
	}
	var seeds []*seed
	shapes, alike := map[*fact]*logic.Expr{}, map[*logic.Expr]int{}
	for _, f := range fs.given {
		if len(f.atoms) <= maxSeedAtoms && f.modal() {
			shape, _ := fs.abstract(these(f.formula), nil)
			shapes[f] = shape[0]
			alike[shape[0]]++
			seeds = append(seeds, sp.seedsIn(f)...)
		}
	}
	// A fact that is deep, unlike the others and about few atoms is likely to be what the others pass on.
	score := func(s *seed) float64 {
		_, depth := s.formula.Extent()
		return float64(depth) / float64((s.others+1)*(s.others+1)*alike[shapes[s.fact]])
	}
	slices.SortStableFunc(seeds, func(a, b *seed) int { return cmp.Compare(score(b), score(a)) })
	for rank, s := range seeds[:min(len(seeds), maxSeeds)] {
		for tier := range s.queues {
			weight := (rank + 1) * (rank + 1) * tierWeight(tier)
			s.queues[tier] = queue{weight: weight, turn: weight * typicalWork}
		}
		sp.later(s, 0, func() { sp.goOn(cut{s.fact, s, s.formula, s.part}) })
	}
	return sp
}

func (sp *speculation) seedsIn(f *fact) (seeds []*seed) {
	for _, part := range slices.Concat(f.atoms, sp.compounds(f.formula)) {
		others := len(f.atoms) - len(sp.atoms(part))
		if isAtom(part) || len(sp.atoms(sp.substitute(f.formula, part, logic.True))) == others {
			seeds = append(seeds, &seed{fact: f, part: part, others: others})
		}
	}
	return seeds
}

func (sp *speculation) later(s *seed, tier int, job func()) {
	q := &s.queues[tier]
	q.jobs = append(q.jobs, job)
	sp.work += nodeWork
	if !q.listed {
		q.listed, q.turn = true, max(q.turn, sp.now)
		heap.Push(&sp.waiting, q)
	}
}

// run does jobs until speculation has had its share, and restarts the search if they taught it something.
func (sp *speculation) run() {
	for len(sp.waiting) > 0 && sp.work*searchShare < sp.search.work() && !sp.learnt {
		sp.checkpoint()
		q, before := heap.Pop(&sp.waiting).(*queue), sp.work
		job := q.jobs[len(q.jobs)-1]
		q.jobs, sp.now = q.jobs[:len(q.jobs)-1], q.turn
		job()
		q.turn += q.weight * max(sp.work-before, 1)
		if q.listed = len(q.jobs) > 0; q.listed {
			heap.Push(&sp.waiting, q)
		}
	}
	sp.timer.at = sp.work * searchShare
	if len(sp.waiting) == 0 {
		sp.timer.at = math.MaxInt
	}
	if sp.learnt {
		sp.learnt = false
		panic(newLemma)
	}
}
