package search

import (
	"cmp"
	"container/heap"
	"math"
	"slices"

	"github.com/clprove/clprove/internal/sat"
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
	// A proved guess about a lone atom is charged one part in provedDiscount: there are few, and they are what chains need.
	provedDiscount = 8

	firstBudget = 100_000 // of a guess in tier 0
	tierFactor  = 4       // each tier has this many times the budget of the last, and as much less of the time
	lastTier    = 6

	maxSeedAtoms   = 3 // of a fact that guesses start from, and of a formula that they put for an atom
	maxCutsPerAtom = 8 // proved guesses that are kept for others to meet
	crowded        = 8 // an atom in more facts than this is likely to be one of many that exclude each other
)

type speculation struct {
	*facts
	cuts    map[*logic.Expr][]*fact // the proved guesses, by atom
	waiting agenda
	now     int // the turn of the queue that ran last
	learnt  bool
}

// A seed is a given fact with one atom that guesses replace.
type seed struct {
	*fact
	atom   *logic.Expr
	queues [lastTier + 1]queue
}

// A cut is a seed with a formula for its atom, proved.
type cut struct {
	*fact
	seed  *seed
	value *logic.Expr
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

// speculateLater has the search share its time with speculation, if it turns out to take long.
func (s *search) speculateLater(root sat.Lit) {
	if len(s.laws) == 0 && !slices.ContainsFunc(s.nodes, func(n node) bool { return n.kind == conjunction && n.expr.Op() == logic.OpNu }) {
		return // there is no link
	}
	var sp *speculation
	s.alarm = alarm{headStart + headStartPerLiteral*len(s.nodes), func() {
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
			for _, a := range f.atoms {
				seeds = append(seeds, &seed{fact: f, atom: a})
			}
		}
	}
	// A fact that is deep, unlike the others and about few atoms is likely to be what the others pass on.
	promise := func(s *seed) float64 {
		_, depth := s.formula.Extent()
		return float64(depth) / float64(len(s.atoms)*len(s.atoms)*alike[shapes[s.fact]])
	}
	slices.SortStableFunc(seeds, func(a, b *seed) int { return cmp.Compare(promise(b), promise(a)) })
	const mostSeeds = 1000 // the rest would never have a turn
	for rank, s := range seeds[:min(len(seeds), mostSeeds)] {
		weight := (rank + 1) * (rank + 1)
		for tier := range s.queues {
			s.queues[tier] = queue{weight: weight, turn: weight * firstBudget / tierFactor}
			weight *= tierFactor
		}
		sp.later(s, 0, func() { sp.goOn(cut{s.fact, s, s.atom}) })
	}
	return sp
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
	sp.alarm.at = sp.work * searchShare
	if len(sp.waiting) == 0 {
		sp.alarm.at = math.MaxInt
	}
	if sp.learnt {
		sp.learnt = false
		panic(newLemma)
	}
}

// goOn plans the guesses that start from a cut, the bolder in later tiers, and its meetings with other facts.
func (sp *speculation) goOn(c cut) {
	sp.later(c.seed, 3, func() { sp.guessFar(c) })
	sp.later(c.seed, 2, func() { sp.guessAlongLinks(c, 2, 1, sp.atoms) })
	sp.later(c.seed, 1, func() { sp.guessAlongLinks(c, 1, 0, sp.conditions) })
	sp.guessAlongLinks(c, 0, 0, sp.atoms)
	sp.later(c.seed, 2, func() { sp.meet(c, c.fact, 2, 1) })
	for _, a := range sp.atoms(c.value) {
		for _, other := range slices.Concat(sp.byAtom[a], sp.cuts[a]) {
			if other != c.fact && (!other.links() || other.scope != c.scope) {
				sp.later(c.seed, 0, func() { sp.meet(c, other, 0, 0) })
			}
		}
	}
	if len(c.atoms) < len(c.seed.atoms) {
		sp.later(c.seed, 0, func() { sp.meet(c, c.fact, 0, 0) })
	}
}

// conditions lists the parts of e that have no modality and few atoms, and their negations.
func (sp *speculation) conditions(e *logic.Expr) (found []*logic.Expr) {
	for _, a := range sp.atoms(e) {
		found = append(found, logic.Not(a))
	}
	for part := range logic.Subexprs(e) {
		sp.work += nodeWork
		if atoms := sp.atomsIn[part]; part.Op() == logic.OpAnd && !part.Has(logic.Modal) && len(atoms) > 1 && len(atoms) <= maxSeedAtoms {
			found = append(found, part, logic.Not(part))
		}
	}
	return found
}

// guessAlongLinks plans to put what each link offers for the cut's value, or for one atom of it.
func (sp *speculation) guessAlongLinks(c cut, tier, radius int, offers func(link *logic.Expr) []*logic.Expr) {
	moving := sp.atoms(c.value)
	for _, a := range moving {
		for _, link := range sp.byAtom[a] {
			if !link.links() || !c.scope.within(link.scope) {
				continue
			}
			tier := tier
			if len(sp.byAtom[a]) > crowded && !link.modal() {
				tier += 2
			}
			atoms := union(c.atoms, link.atoms)
			for _, value := range offers(link.formula) {
				if len(union(moving, sp.atoms(value))) < len(moving)+len(sp.atoms(value)) && len(moving) == 1 {
					continue
				}
				if len(moving) > 1 && isAtom(value) && !slices.Contains(moving, value) {
					sp.later(c.seed, tier, func() { sp.guess(c, sp.substitute(c.value, a, value), atoms, tier, radius) })
				}
				sp.later(c.seed, tier, func() { sp.guess(c, value, atoms, tier, radius) })
			}
		}
	}
}

// guessFar plans to skip an atom of which the seed does not hold.
func (sp *speculation) guessFar(c cut) {
	atoms := sp.nearby(sp.nearby(c.atoms, c.scope), c.scope)
	for _, value := range atoms {
		sp.later(c.seed, 3, func() { sp.guess(c, value, atoms, 3, 0) })
	}
}

// guess tries to prove the seed of another value, from the cut and the facts within a radius of the atoms.
func (sp *speculation) guess(c cut, value *logic.Expr, atoms []*logic.Expr, tier, radius int) {
	before := sp.work
	formula := sp.substitute(c.seed.formula, c.seed.atom, value)
	if sp.known[placed{formula, c.scope}] {
		return
	}
	from, derive, ended := sp.entail([]*fact{c.fact}, c.scope, formula, atoms, tier, radius)
	if !ended && tier < lastTier {
		sp.later(c.seed, tier+1, func() { sp.guess(c, value, atoms, tier+1, radius) })
	}
	if derive == nil {
		return
	}
	if len(c.seed.atoms) == 1 && len(sp.atoms(value)) == 1 {
		sp.work = before + (sp.work-before)/provedDiscount
	}
	proved := &fact{formula: formula, atoms: sp.atoms(formula), scope: c.scope, from: from, derive: derive}
	sp.isNew(formula, c.scope)
	sp.goOn(cut{proved, c.seed, value})
	for _, a := range sp.atoms(value) {
		if len(sp.cuts[a]) < maxCutsPerAtom && len(proved.atoms) == 1 {
			sp.cuts[a] = append(sp.cuts[a], proved)
		}
	}
}

// meet tries to refute a cut together with another fact, and those within a radius of their atoms.
func (sp *speculation) meet(c cut, other *fact, tier, radius int) {
	in := c.scope
	if other.scope.within(in) {
		in = other.scope
	} else if !in.within(other.scope) {
		return
	}
	both := slices.Compact([]*fact{c.fact, other})
	if _, _, ended := sp.entail(both, in, logic.Never, union(c.atoms, other.atoms), tier, radius); !ended && tier < lastTier {
		sp.later(c.seed, tier+1, func() { sp.meet(c, other, tier+1, radius) })
	}
}

// entail tries to prove a conclusion from some facts and the given ones around.
// If they contradict each other it tells the search. ended is false if a greater budget could help.
func (sp *speculation) entail(premises []*fact, in *scope, conclusion *logic.Expr, atoms []*logic.Expr, tier, radius int) (from []*fact, derive func() sat.ID, ended bool) {
	if !in.open() {
		return nil, nil, true
	}
	for range radius {
		atoms = sp.nearby(atoms, in)
	}
	premises = sp.over(atoms, in, premises)
	var formulas []*logic.Expr
	for _, f := range premises {
		formulas = append(formulas, f.formula)
	}
	formulas = append(formulas, logic.Not(conclusion))
	budget := firstBudget
	for range tier {
		budget *= tierFactor
	}
	lemma := sp.refute(formulas, clashing(atoms), budget)
	if lemma.proof == nil {
		return nil, nil, lemma.budget == math.MaxInt
	}
	var denied []*logic.Expr
	for _, i := range lemma.core {
		denied = append(denied, formulas[i])
		if i < len(premises) {
			from = append(from, premises[i])
		}
	}
	derive = func() sat.ID { return sp.instantiate(lemma, denied...) }
	if len(from) < len(denied) && conclusion != logic.Never {
		return from, derive, true
	}
	sp.solver.Add(sp.refutation(from, derive()))
	in.refuted, sp.learnt = true, true
	return nil, nil, true
}
