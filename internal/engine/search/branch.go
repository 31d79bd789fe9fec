package search

import (
	"math"
	"slices"

	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// branch makes a state of the walk, and finds its successors. If one has no
// model, it learns a lemma that rules this state out, and returns nil.
func (s *search) branch() *state {
	st, boxes, diamonds := s.enter()
	boxes, diamonds, room := s.hold(boxes, diamonds)
	s.inTurn(st, diamonds)
	outerLow := s.low
	s.low = math.MaxInt
	var largest original
	for i, d := range diamonds {
		if s.restarts.sharing {
			s.siblings = diamonds[i+1:]
		}
		demand, before := s.demandOf(d, boxes, room), s.made
		next, f := s.successorLike(largest, demand)
		s.siblings = nil
		if f != nil {
			s.cache.retract(st)
			s.learn(s.modalLemma(f, d, boxes), f.tentative)
			break
		}
		if !slices.Contains(st.next, next) {
			st.next = append(st.next, next)
		}
		if next.status != final {
			next.parents = append(next.parents, st)
		} else if size := s.made - before; size > max(largest.size, largeOriginal) {
			largest = original{next, slices.Clone(demand), size}
		}
	}
	if st.status == open {
		s.cache.promote(st)
	}
	if s.low >= st.height { // nothing since st leads back to an older state
		for _, newer := range s.unsettled[st.height:] {
			if newer.status == finished {
				s.cache.promote(newer)
				s.restarts.finals++
			}
		}
		s.unsettled, s.low = s.unsettled[:st.height], math.MaxInt
	}
	s.low = min(s.low, outerLow)
	if st.status == retracted {
		return nil
	}
	return st
}

// hold copies the modalities of the newest state for as long as it is on the path, and leaves room for a demand.
func (s *search) hold(boxes, diamonds []sat.Lit) (heldBoxes, heldDiamonds, room []sat.Lit) {
	for len(s.held) <= s.depth {
		s.held = append(s.held, nil)
	}
	held := slices.Grow(s.held[s.depth][:0], 2*len(boxes)+len(diamonds)+1)
	held = append(append(held, boxes...), diamonds...)
	s.held[s.depth] = held
	return held[:len(boxes)], held[len(boxes):], held[len(held):]
}

// enter puts the state that the walk describes in the cache, and returns its modalities, which are good until the next.
func (s *search) enter() (st *state, boxes, diamonds []sat.Lit) {
	s.countState()
	st = &state{height: len(s.unsettled)}
	boxes, diamonds, atoms := s.describe()
	st.atoms, st.next = slices.Clone(atoms), make([]*state, 0, len(diamonds))
	if s.data != nil {
		s.data.known[st] = s.data.witnessesOf(s.walk.needed)
	}
	s.rows = s.unneededRows(s.rows)
	s.cache.insert(st, s.rows)
	s.unsettled = append(s.unsettled, st)

	// Any successor will do for <any>true.
	if len(diamonds) > 1 && !slices.ContainsFunc(diamonds, func(d sat.Lit) bool { return s.nodes[d].label() != nil }) {
		diamonds = slices.DeleteFunc(diamonds, func(d sat.Lit) bool { return s.nodes[d].children[0] == s.truth })
	}
	return st, boxes, diamonds
}

// describe sorts what the walk needs, and leaves its rows of the cache in s.rows. All are good until the next.
func (s *search) describe() (boxes, diamonds, atoms []sat.Lit) {
	s.rows, boxes, diamonds, atoms = s.rows[:0], s.scratch[0][:0], s.scratch[1][:0], s.scratch[2][:0]
	for _, l := range s.walk.needed {
		if s.walk.outranked(l) {
			continue
		}
		n := &s.nodes[l]
		if n.posting != 0 {
			s.rows = append(s.rows, n.posting)
			if n.focused {
				s.rows = append(s.rows, s.nodes[n.counterpart].posting)
			}
		}
		switch {
		case n.kind == box:
			boxes = append(boxes, l)
		case n.kind == diamond:
			diamonds = append(diamonds, l)
		case n.kind == atom && (!n.negated || s.data != nil || n.expr.Op() == logic.OpExactly):
			atoms = append(atoms, l)
		}
	}
	s.scratch = [3][]sat.Lit{boxes, diamonds, atoms}
	return boxes, diamonds, atoms
}

// demandOf writes, into an empty slice, the demand on the successor that a diamond asks for.
func (s *search) demandOf(d sat.Lit, boxes, demand []sat.Lit) []sat.Lit {
	if body := s.nodes[d].children[0]; body != s.truth {
		demand = append(demand, body)
	}
	label := s.nodes[d].label()
	for _, b := range boxes {
		if n := &s.nodes[b]; n.label() == label && n.children[0] != s.nodes[d].children[0] {
			demand = append(demand, n.children[0])
		}
	}
	if !s.anyFocused(demand) {
		return demand
	}
	s.marked.only(demand)
	return slices.DeleteFunc(demand, func(l sat.Lit) bool {
		n := &s.nodes[l]
		return !n.focused && n.counterpart != sat.None && s.marked.has(n.counterpart)
	})
}

// modalLemma derives that the diamond cannot hold with those boxes that its successor failed on.
func (s *search) modalLemma(f *failure, d sat.Lit, boxes []sat.Lit) sat.ID {
	premise := f.clause
	if !f.tentative {
		premise = s.erase(premise)
	}
	s.marked.only(nil)
	for _, l := range s.solver.Log.Lits(premise) {
		s.marked.add(l.Not())
	}
	lemma := s.clause[:0]
	blame := func(modality sat.Lit) bool {
		for _, l := range [2]sat.Lit{modality, s.plain(modality)} {
			if body := s.nodes[l].children[0]; s.marked.has(body) {
				s.marked.stamps[body], lemma = 0, append(lemma, l.Not())
				return true
			}
		}
		return false
	}
	if !blame(d) {
		lemma = append(lemma, s.plain(d).Not())
	}
	for _, b := range boxes {
		if s.nodes[b].label() == s.nodes[d].label() {
			blame(b)
		}
	}
	s.clause = lemma
	return s.record(sequent.Modal, lemma, premise)
}
