package search

import (
	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/logic"
)

// A state often makes more formulas true than it needs, and the more of them the
// cache knows, the sooner the model closes. Finding them reads the whole closure.
// That is left until a model is large, and to states that need a good part of it.
const (
	largeModel        = 64
	literalsPerNeeded = 24
)

// An incidental finds the formulas that are true in the walk's state without being needed.
type incidental struct {
	known, holds litSet
}

// unneededRows appends the rows of the formulas that happen to be true in the walk's state.
func (s *search) unneededRows(rows []int32) []int32 {
	if s.data != nil || len(s.unsettled) < largeModel || len(s.nodes) > literalsPerNeeded*len(s.walk.needed) {
		return rows
	}
	s.known.only(nil)
	s.holds.only(nil)
	for _, l := range s.posted {
		if !s.walk.isNeeded[l] && !s.walk.outranked(l) && s.happens(l) {
			rows = append(rows, s.nodes[l].posting)
		}
	}
	return rows
}

// happens reports whether l follows from the needed atoms and modalities, with all other atoms false.
func (s *search) happens(l sat.Lit) bool {
	if s.walk.isNeeded[l] || s.walk.outranked(l) {
		return true
	}
	if s.known.has(l) {
		return s.holds.has(l)
	}
	s.known.add(l) // so a cycle within the state counts as false
	n := &s.nodes[l]
	holds := n.kind == conjunction
	switch n.kind {
	case atom:
		holds = n.negated && !s.walk.isNeeded[l.Not()] && n.expr != logic.True && !(n.ofStep && s.countsActions)
	case conjunction, disjunction:
		for _, child := range n.children {
			if s.happens(child) != holds {
				holds = !holds
				break
			}
		}
	}
	if holds {
		s.holds.add(l)
	}
	return holds
}

// preferred returns the bodies of the diamonds that wait beside the one being served.
func (s *search) preferred() (bodies []sat.Lit) {
	for _, d := range s.siblings {
		if n := &s.nodes[d]; n.label() == nil {
			bodies = append(bodies, n.children[0])
		}
	}
	s.siblings = nil
	return bodies
}
