package search

import (
	"maps"
	"slices"

	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/internal/format/weakening"
	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// A lasso is a search for a model that is one path into a loop. The path is made of legs, and each
// leg fulfils one eventuality, the one that has waited longest. If a leg cannot, that is a lemma
// about where it starts, and the leg before it must end elsewhere.
//
// One successor serves all the diamonds of a state. Where two cannot share one, the
// path follows only one of them. It is then no model, but may still lead to a proof.
type lasso struct {
	*search
	invariant sat.Lit // it holds in every state of the path; None if there is no such formula
	legs      []leg
	pursuits  map[sat.Lit]*pursuit // by eventuality
	rivals    map[[2]sat.Lit]bool  // pairs of diamonds that have failed together, both ways round
}

type leg struct {
	start    obligation
	position int     // of its first state on the path
	focus    sat.Lit // its eventuality, or 0 if none is waiting
	waiting  waits
}

// A visit is a state that may come to lie on the path.
type visit struct {
	from            *visit
	atoms           []sat.Lit
	rows            []int32
	boxes, diamonds []sat.Lit
	demand          []sat.Lit // on the one successor, which serves all the diamonds
}

// waits gives, for each eventuality in a demand, the position on the path from which it has been put off.
type waits map[sat.Lit]int

// run returns the first state of a model of the root, or a proof that there is none.
func (l *lasso) run(root sat.Lit) (*state, sequent.Proof) {
	l.linkWaysOut()
	for {
		if st, proof := l.untilRivals(root); st != nil || proof != nil {
			return st, proof
		}
	}
}

// newRivals unwinds a path on which a successor has been asked to serve two diamonds that it cannot.
type newRivals struct{}

func (l *lasso) untilRivals(root sat.Lit) (*state, sequent.Proof) {
	defer bailout.CatchValue(new(newRivals))
	l.legs = nil
	l.cutPath(0)
	l.begin(nil, []sat.Lit{root}, nil)
	for {
		leg := l.legs[len(l.legs)-1]
		if l.pursuits[leg.focus] == nil {
			l.pursuits[leg.focus] = &pursuit{lasso: l}
		}
		end, refuted := l.pursuits[leg.focus].reach(leg.start)
		if end == nil {
			l.pursuits[leg.focus].forget() // lemmas that are stuck in their frames would hold up the next induction
			if l.legs = l.legs[:len(l.legs)-1]; len(l.legs) == 0 {
				return nil, l.proof(l.erase(refuted))
			}
			// To fulfil what one can keeps a model short. But a proof would then have to go through every order of the eventualities.
			if !l.walk.patient {
				l.walk.patient, l.legs = true, l.legs[:1]
			}
			continue
		}
		l.cutPath(leg.position)
		waiting, closed := l.follow(leg, end)
		if closed {
			for i, st := range l.unsettled[1:] {
				l.unsettled[i].next = []*state{st}
			}
			return l.unsettled[0], nil
		}
		l.begin(end, end.demand, waiting)
	}
}

// linkWaysOut learns that `next B` implies `next (A until B)`. A lemma about an eventuality
// then also serves once that is fulfilled, and n of them need no lemma for each subset.
func (l *lasso) linkWaysOut() {
	next := func(lit sat.Lit) *logic.Expr { return logic.Next(l.nodes[lit].formula()) }
	for _, least := range l.posted {
		n := l.nodes[least]
		if n.part == 0 || n.focused || n.expr.Op() != logic.OpNu || l.uses[next(least)].lit == 0 {
			continue
		}
		for _, out := range n.children {
			if l.nodes[out].posting == 0 || l.nodes[out].part == n.part || l.uses[next(out)].lit == 0 {
				continue
			}
			way, unfolding := l.nodes[out].formula(), logic.Unfold(n.expr)
			steps := []sat.ID{l.derive(sequent.UnfoldLeft, these(n.expr), these(unfolding))}
			projections, _ := weakening.Projections(unfolding, these(logic.Not(way)))
			for _, p := range projections {
				steps = append(steps, l.derive(sequent.AndLeft, p[:1], p[1:]))
			}
			implies := l.derive(sequent.Propagate, these(way, n.expr), nil, steps...)
			l.solver.Add(l.derive(sequent.Modal, these(next(out)), these(next(least)), implies))
		}
	}
}

// begin starts a leg, with the focus on the eventuality that has waited longest.
func (l *lasso) begin(from *visit, demand []sat.Lit, waiting waits) {
	oldest := sat.Lit(0)
	for part, since := range waiting {
		if oldest == 0 || since < waiting[oldest] || since == waiting[oldest] && part < oldest {
			oldest = part
		}
	}
	demand = slices.Clone(demand)
	for i, lit := range demand {
		if n := &l.nodes[lit]; oldest != 0 && n.part == oldest {
			demand[i] = n.counterpart
		}
	}
	l.legs = append(l.legs, leg{obligation{from, demand}, len(l.unsettled), oldest, waiting})
}

// follow puts the visits of a leg on the path, and reports whether the path can then end or loop back.
func (l *lasso) follow(leg leg, end *visit) (waiting waits, closed bool) {
	var visits []*visit
	for v := end; v != leg.start.from; v = v.from {
		visits = append(visits, v)
	}
	waiting = maps.Clone(leg.waiting)
	if leg.focus != 0 {
		waiting[leg.focus] = leg.position
	}
	var last *state
	for _, v := range slices.Backward(visits) {
		last = &state{atoms: v.atoms, height: len(l.unsettled)}
		l.cache.insert(last, v.rows)
		l.unsettled = append(l.unsettled, last)
		before := waiting
		waiting = waits{}
		for _, lit := range v.demand {
			if part := l.nodes[lit].part; part != 0 {
				since, pending := before[part]
				if !pending {
					since = last.height
				}
				waiting[part] = since
			}
		}
	}
	if len(end.diamonds) == 0 {
		return nil, true
	}
	back := l.find(end.demand, open) // the earliest, since the path takes the cache's slots in order
	for _, since := range waiting {
		if back != nil && since <= back.height { // it would be put off all the way round the loop
			back = nil
		}
	}
	if back != nil {
		last.next = []*state{back}
	}
	return waiting, back != nil
}

// visit notes the state that the walk describes.
func (l *lasso) visit(from *visit) *visit {
	boxes, diamonds, atoms := l.describe()
	diamonds = l.withoutRivals(diamonds)
	v := &visit{from: from, atoms: slices.Clone(atoms), rows: slices.Clone(l.rows), boxes: slices.Clone(boxes), diamonds: slices.Clone(diamonds)}
	if len(diamonds) > 0 {
		v.demand = l.demandOf(diamonds[0], append(boxes, diamonds[1:]...), nil)
	}
	return v
}

// withoutRivals keeps one of each two diamonds that have failed together. One with focus
// comes first, and another eventuality last, since that can be asked for again later.
func (l *lasso) withoutRivals(diamonds []sat.Lit) (kept []sat.Lit) {
	if len(l.rivals) == 0 {
		return diamonds
	}
	rank := func(d sat.Lit) int {
		if l.isFocused(d) {
			return -1
		}
		return min(int(l.nodes[d].part), 1)
	}
	slices.SortStableFunc(diamonds, func(a, b sat.Lit) int { return rank(a) - rank(b) })
	for _, d := range diamonds {
		if !slices.ContainsFunc(kept, func(other sat.Lit) bool { return l.rivals[[2]sat.Lit{l.plain(d), l.plain(other)}] }) {
			kept = append(kept, d)
		}
	}
	return kept
}

// lemma derives that a visit cannot have those of its modalities that its successor failed on.
func (l *lasso) lemma(v *visit, f *failure) sat.ID {
	l.marked.only(nil)
	for _, lit := range l.solver.Log.Lits(f.clause) {
		l.marked.add(lit.Not())
	}
	// A failure for good loses its focus, so any modality may answer for it. A tentative one needs the modality with the focus.
	blamed := func(modality sat.Lit) (found bool) {
		body := l.nodes[modality].children[0]
		for _, lit := range [2]sat.Lit{body, l.nodes[body].counterpart} {
			if lit != sat.None && l.marked.has(lit) && (!f.tentative || lit == body || !l.isFocused(lit)) {
				l.marked.stamps[lit], found = 0, true
			}
		}
		return found
	}
	for _, b := range v.boxes {
		blamed(b)
	}
	diamond := sat.None
	for _, d := range v.diamonds {
		if blamed(d) {
			if diamond != sat.None {
				a, b := l.plain(diamond), l.plain(d)
				l.rivals[[2]sat.Lit{a, b}], l.rivals[[2]sat.Lit{b, a}] = true, true
				panic(newRivals{})
			}
			diamond = d
		}
	}
	if diamond == sat.None {
		diamond = v.diamonds[max(slices.IndexFunc(v.diamonds, func(d sat.Lit) bool { return l.nodes[d].children[0] == l.truth }), 0)]
	}
	return l.modalLemma(f, diamond, v.boxes)
}
