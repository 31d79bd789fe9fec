package search

import (
	"slices"

	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/logic"
)

// A choice that must be remembered doubles a model, and the two halves often differ only in the atoms that
// record it. To copy one half and evaluate the copy is many times faster than to search for the other.
const (
	// Copying puts off the restarts, so it waits for an original of so many states, by when there have been several.
	largeOriginal = 4096
	// The search goes first, with one part in so many of the original's states, since it may find that the halves can share most of theirs.
	trialShare = 64
)

// An original is a final state. The zero original is none.
type original struct {
	*state
	demand []sat.Lit // which it meets
	size   int       // how many states were made for it
}

// copying counts states.
type copying struct {
	made     int // by the search or by copying
	wasted   int // in copies that were no models
	trialEnd int // what made may reach in the present trial; 0 if there is none
}

// trialOver unwinds a search that has made all the states that it was allowed.
type trialOver struct{}

func (c *copying) countState() {
	if c.made++; c.made == c.trialEnd {
		panic(trialOver{})
	}
}

// successorLike is [search.successor] for a demand that may be much like the one that its sibling has met.
func (s *search) successorLike(sibling original, demand []sat.Lit) (*state, *failure) {
	if sibling.state == nil || s.data != nil || s.trialEnd != 0 || s.wasted > s.made {
		return s.successor(demand)
	}
	if st, f := s.trial(demand, sibling.size/trialShare); st != nil || f != nil {
		return st, f
	}
	if st := s.copyFor(demand, sibling); st != nil {
		return st, nil
	}
	return s.successor(demand)
}

// trial returns neither a state nor a failure if the demand needs more new states than so many. It keeps those that are final.
func (s *search) trial(demand []sat.Lit, states int) (st *state, f *failure) {
	height, depth, low, segment, restarts := len(s.unsettled), s.depth, s.low, s.segment, s.restarts
	s.trialEnd, s.restarts = s.made+states, noRestarts
	defer func() {
		s.trialEnd, s.restarts = 0, restarts
		if st == nil && f == nil {
			s.cutPath(height)
			s.depth, s.low, s.segment = depth, low, segment
			s.dropTentative()
		}
	}()
	defer bailout.CatchValue(new(trialOver))
	return s.successor(demand)
}

// copyFor returns a model of the demand, or nil. It changes the atoms of the original as its first state must
// change to meet the demand, in every state that agrees with the first on them.
func (s *search) copyFor(demand []sat.Lit, o original) *state {
	states, next := reachable(o.state)
	s.walk.preferred = nil
	if len(states) > 2*o.size || s.solve(demand, &s.noExtras, false) != nil {
		s.wasted += len(states)
		return nil
	}
	_, _, atoms := s.describe()
	dropped, added := without(o.atoms, atoms), without(atoms, o.atoms)
	changed := slices.Concat(dropped, added)
	copies := make([]state, len(states))
	for i, st := range states {
		copies[i] = state{atoms: st.atoms, next: make([]*state, len(st.next)), status: final}
		if len(without(dropped, st.atoms)) == 0 {
			copies[i].atoms = append(without(st.atoms, changed), added...)
		}
		for j, place := range next[i] {
			copies[i].next[j] = &copies[place]
		}
	}
	if !s.holdsIn(&copies[0], s.inDoubt(demand, o, changed)) {
		s.wasted += len(states)
		return nil
	}
	s.made += len(states)
	return &copies[0]
}

func without(lits, unwanted []sat.Lit) []sat.Lit {
	return slices.DeleteFunc(slices.Clone(lits), func(l sat.Lit) bool { return slices.Contains(unwanted, l) })
}

// inDoubt returns what a copy must make true, less what the original does whatever the changed atoms are.
func (s *search) inDoubt(demand []sat.Lit, o original, changed []sat.Lit) (formulas []*logic.Expr) {
	for _, l := range slices.Concat(demand, s.laws) {
		e, isLaw := s.nodes[l].formula(), slices.Contains(s.laws, l)
		affects := func(atom sat.Lit) bool {
			n := &s.nodes[atom]
			return n.expr.Op() != logic.OpRef || e.Mentions(n.expr.Symbol())
		}
		switch {
		case (isLaw || slices.Contains(o.demand, l)) && !slices.ContainsFunc(changed, affects):
		case isLaw:
			formulas = append(formulas, logic.Always(e))
		default:
			formulas = append(formulas, e)
		}
	}
	return formulas
}

func (s *search) holdsIn(st *state, formulas []*logic.Expr) bool {
	checker, err := model.NewChecker(s.ctx, bailout.Must(s.structure(st).Graph()), nil, nil)
	if err != nil {
		return false
	}
	verdict, _ := checker.Check(s.ctx, logic.Chain(logic.OpAnd, append(formulas, logic.True)))
	s.checkpoint()
	return verdict.Holds
}
