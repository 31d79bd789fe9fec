package search

import (
	"errors"
	"maps"
	"slices"

	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/sequent"
)

var errBranching = errors.New("a state may need more than one successor")

// A lasso is a search for a model that is one path into a loop. The path is made of legs, and each
// leg fulfils one eventuality, the one that has waited longest. If a leg cannot, that is a lemma
// about where it starts, and the leg before it must end elsewhere.
type lasso struct {
	*search
	invariant sat.Lit // it holds in every state of the path; None if there is no such formula
	legs      []leg
	pursuits  map[sat.Lit]*pursuit // by eventuality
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
		for len(l.unsettled) > leg.position {
			l.cache.retract(l.unsettled[len(l.unsettled)-1])
			l.unsettled = l.unsettled[:len(l.unsettled)-1]
		}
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
	v := &visit{from: from, atoms: slices.Clone(atoms), rows: slices.Clone(l.rows), boxes: slices.Clone(boxes), diamonds: slices.Clone(diamonds)}
	if len(diamonds) > 0 {
		v.demand = l.demandOf(diamonds[0], append(boxes, diamonds[1:]...), nil)
	}
	return v
}

// lemma derives that a visit cannot have those of its modalities that its successor failed on.
func (l *lasso) lemma(v *visit, f *failure) sat.ID {
	l.marked.only(nil)
	for _, lit := range l.solver.Log.Lits(f.clause) {
		l.marked.add(lit.Not())
	}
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
				bailout.With(errBranching)
			}
			diamond = d
		}
	}
	if diamond == sat.None {
		diamond = v.diamonds[max(slices.IndexFunc(v.diamonds, func(d sat.Lit) bool { return l.nodes[d].children[0] == l.truth }), 0)]
	}
	return l.modalLemma(f, diamond, v.boxes)
}
