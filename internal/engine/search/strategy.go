package search

import (
	"maps"
	"slices"

	"github.com/clprove/clprove/internal/base/parity"
	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/internal/trusted/scc"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// A strategyWriter turns the prover's strategy into a proof. A position is
// proved by its tableau, an option by the modal rule, and an arrival by reranking.
type strategyWriter struct {
	*game
	out      *writer
	strategy parity.Solution

	writers  map[int32]func() int // by node: writes its step, once those of its premises are written
	premises map[int32][]int32
	steps    map[int32]int
	reranks  []*arrival
	axioms   map[axiom]int
	lawSteps []int
}

// An axiom is whole ⊢ first, second; an unused part is zero.
type axiom struct{ whole, first, second item }

// proof proves the goal. toGuarded takes its negation to the formula of the start.
func (g *game) proof(start *position, strategy parity.Solution, toGuarded sat.ID, goal *logic.Expr) sequent.Proof {
	var laws []sat.ID
	for _, law := range g.laws {
		laws = append(laws, g.record(sequent.Law, []sat.Lit{law}))
	}
	w := &strategyWriter{game: g, out: g.newWriter(new(Draft)), strategy: strategy,
		writers: map[int32]func() int{}, premises: map[int32][]int32{}, steps: map[int32]int{}, axioms: map[axiom]int{}}
	for _, law := range laws {
		w.lawSteps = append(w.lawSteps, w.out.step(law))
	}
	w.plan(start)
	w.write(slices.Sorted(maps.Keys(w.writers)))
	for _, a := range w.reranks {
		w.out.Proof[w.steps[a.node]].Premises[0] = w.steps[a.position.node]
	}
	w.out.By(sequent.Propagate, nil, these(goal), w.out.step(toGuarded), w.steps[start.node])
	return w.out.Proof
}

// plan visits what the strategy reaches. It writes the lemmas of the plain
// search at once, since they erase focus and so must stand outside every cycle.
func (w *strategyWriter) plan(p *position) {
	if w.writers[p.node] != nil {
		return
	}
	w.writers[p.node] = func() int { return w.propagate(p.items, w.hints(p.tableau, slices.Clone(w.lawSteps))) }
	var visit func(t *tableau)
	visit = func(t *tableau) {
		if t.lemma != 0 {
			w.out.step(t.lemma)
		}
		if o := t.option; o != nil {
			w.premises[p.node] = append(w.premises[p.node], o.node)
			w.planOption(o)
		}
		for _, branch := range t.branches {
			visit(branch)
		}
	}
	visit(p.tableau)
}

func (w *strategyWriter) planOption(o *option) {
	i := slices.IndexFunc(o.arrivals, func(a *arrival) bool { return a.node == w.strategy.Move[o.node] })
	a := o.arrivals[i]
	w.premises[o.node], w.premises[a.node] = []int32{a.node}, []int32{a.position.node}
	w.writers[o.node] = func() int {
		return w.out.Add(sequent.Step{
			Rule: sequent.Modal, Sequent: w.denial(w.crossing(o.diamonds[i], o.modalities)),
			Premises: []int{w.steps[a.node]},
		})
	}
	w.writers[a.node] = func() int {
		w.reranks = append(w.reranks, a)
		return w.out.Add(sequent.Step{Rule: sequent.Rerank, Sequent: w.denial(a.items), Premises: []int{0}, Sources: a.sources})
	}
	w.plan(a.position)
}

// write writes the nodes, premises first. A cycle starts with the steps that
// lower its oldest rank, which may assume their premises.
func (w *strategyWriter) write(nodes []int32) {
	finder := scc.Finder[int]{
		Successors: func(i int) (next []int) {
			for _, premise := range w.premises[nodes[i]] {
				if j, inside := slices.BinarySearch(nodes, premise); inside {
					next = append(next, j)
				}
			}
			return next
		},
		Found: func(cycle []int) {
			least := neutral
			for _, i := range cycle {
				least = min(least, w.graph[nodes[i]].Priority)
			}
			var rest []int32
			for _, i := range slices.Sorted(slices.Values(cycle)) {
				if node := nodes[i]; w.graph[node].Priority == least {
					w.steps[node] = w.writers[node]()
				} else {
					rest = append(rest, node)
				}
			}
			w.write(rest)
		},
	}
	for i := range nodes {
		finder.Walk(i)
	}
}

// hints appends the steps that lead from a tableau's core to a contradiction by propagation.
func (w *strategyWriter) hints(t *tableau, hints []int) []int {
	switch {
	case t.option != nil:
		return append(hints, w.steps[t.option.node])
	case len(t.branches) == 2:
		first := w.propagate(t.branches[0].core, w.hints(t.branches[0], nil))
		return w.hints(t.branches[1], append(hints, first, w.axiom(axiom{t.whole, t.parts[0], t.parts[1]})))
	case len(t.branches) == 1:
		for _, part := range t.parts {
			if slices.Contains(t.branches[0].core, part) {
				hints = append(hints, w.axiom(axiom{whole: t.whole, first: part}))
			}
		}
		return w.hints(t.branches[0], hints)
	}
	for _, it := range t.core {
		if w.formula(it).Ranks != nil {
			hints = append(hints, w.axiom(axiom{whole: it, first: item{it.lit, w.histories.empty}}))
		}
	}
	if t.lemma != 0 {
		hints = append(hints, w.out.step(t.lemma))
	}
	return hints
}

func (w *strategyWriter) propagate(items []item, hints []int) int {
	return w.out.Add(sequent.Step{Rule: sequent.Propagate, Sequent: w.denial(items), Premises: hints})
}

func (w *strategyWriter) axiom(a axiom) int {
	if _, written := w.axioms[a]; !written {
		step := sequent.Step{Rule: takingApart(w.nodes[a.whole.lit].reading), Sequent: w.denial([]item{a.whole})}
		if a.first.lit == a.whole.lit {
			step.Rule = sequent.Unfocus
		}
		for _, part := range [2]item{a.first, a.second} {
			if part.history != nil {
				step.Right = append(step.Right, w.formula(part))
			}
		}
		w.axioms[a] = w.out.Add(step)
	}
	return w.axioms[a]
}

// denial returns the sequent that the items cannot all hold.
func (w *strategyWriter) denial(items []item) (s sequent.Sequent) {
	for _, it := range items {
		s.Left = append(s.Left, w.formula(it))
	}
	return s
}

func (w *strategyWriter) formula(it item) sequent.Formula {
	h := it.history
	if h.ranks == nil && len(h.names) > 0 && h.names[0].level != unnamed {
		h.ranks = new(sequent.Ranks)
		for i, n := range h.names {
			if n.level != unnamed {
				fixpoint := w.nodes[w.shapes.fixpoints[n.priority-1]].expr
				*h.ranks = append(*h.ranks, sequent.Rank{Level: n.level, Fixpoint: fixpoint, Below: advanced(h.names, i)})
			}
		}
	}
	return sequent.Formula{Expr: w.nodes[it.lit].formula(), Ranks: h.ranks}
}
