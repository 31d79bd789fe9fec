package search

import (
	"slices"

	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/sequent"
)

// A segment is the stretch of the search's path since the last breakpoint, a
// demand into which no focus was carried. A least fixpoint cannot be put off for
// ever, so each demand in a segment is assumed unsatisfiable below itself. That
// is an induction hypothesis, and what is learnt from it is tentative.
type segment struct {
	hypotheses []*hypothesis
	owed       int      // how many of them tentative lemmas rely on
	switched   sat.Lit  // assumed, it turns the tentative lemmas on; 0 while there are none
	lemmas     []sat.ID // the tentative lemmas
}

type hypothesis struct {
	demand  []sat.Lit
	missing sat.Lit // the literal that last kept a demand from matching
	clause  sat.ID  // its placeholder in the log, or 0 if nothing relies on it
}

// A failure shows that some literals of a demand cannot all be true.
type failure struct {
	clause    sat.ID // their negations
	tentative bool   // it relies on hypotheses that are not yet proved
}

// core returns the literals of the demand that a clause denies.
func (s *search) core(clause sat.ID) []sat.Lit {
	var core []sat.Lit
	for _, l := range s.solver.Log.Lits(clause) {
		if s.nodes[l].expr != nil {
			core = append(core, l.Not())
		}
	}
	return core
}

func negations(lits []sat.Lit) []sat.Lit {
	negated := make([]sat.Lit, len(lits), len(lits)+1)
	for i, l := range lits {
		negated[i] = l.Not()
	}
	return negated
}

// byHypothesis fails a demand that contains one above it in the segment.
func (s *search) byHypothesis(demand []sat.Lit) *failure {
	s.marked.only(demand)
	for _, h := range s.segment.hypotheses {
		if !s.marked.has(h.missing) {
			continue
		}
		if i := slices.IndexFunc(h.demand, func(l sat.Lit) bool { return !s.marked.has(l) }); i >= 0 {
			h.missing = h.demand[i]
			continue
		}
		if h.clause == 0 {
			h.clause = s.record(sequent.Propagate, negations(h.demand))
			s.segment.owed++
		}
		return &failure{h.clause, true}
	}
	return nil
}

// leave closes the innermost hypothesis, whose demand has failed or, with a nil f, succeeded.
func (s *search) leave(f *failure) {
	seg := &s.segment
	h := seg.hypotheses[len(seg.hypotheses)-1]
	seg.hypotheses = seg.hypotheses[:len(seg.hypotheses)-1]
	if h.clause == 0 {
		return
	}
	if f == nil {
		s.dropTentative()
		return
	}
	s.origins[h.clause].provedBy = s.solver.Log.Record(negations(h.demand), f.clause)
	seg.owed--
	if seg.owed == 0 {
		for _, lemma := range seg.lemmas {
			s.solver.AddLemma(s.erase(lemma))
		}
		s.dropTentative()
		f.tentative = false
	}
}

func (s *search) dropTentative() {
	seg := &s.segment
	if seg.switched != 0 {
		s.solver.Retire(seg.switched.Not())
	}
	for _, h := range seg.hypotheses {
		h.clause = 0
	}
	seg.owed, seg.switched, seg.lemmas = 0, 0, nil
}

// learn adds a lemma, for good or until the hypotheses that it relies on are settled.
func (s *search) learn(lemma sat.ID, tentative bool) {
	if seg := &s.segment; tentative {
		if seg.switched == 0 {
			seg.switched = s.newVar(nil)
		}
		seg.lemmas = append(seg.lemmas, lemma)
		s.solver.Add(s.solver.Log.Record(append(slices.Clone(s.solver.Log.Lits(lemma)), seg.switched.Not()), lemma))
	} else {
		s.solver.AddLemma(lemma)
	}
}

// erase derives a clause without its focus. It must not be tentative.
func (s *search) erase(clause sat.ID) sat.ID {
	if !s.anyFocused(s.solver.Log.Lits(clause)) {
		return clause
	}
	core := s.core(clause)
	for i, l := range core {
		core[i] = s.plain(l)
	}
	return s.record(sequent.Erase, negations(core), clause)
}

// A litSet is a set of literals that is emptied in constant time.
type litSet struct {
	stamps []uint32
	stamp  uint32
}

// only makes the set hold just these literals.
func (s *litSet) only(lits []sat.Lit) {
	s.stamp++
	for _, l := range lits {
		s.add(l)
	}
}

func (s *litSet) add(l sat.Lit) {
	if grow := int(l) + 1 - len(s.stamps); grow > 0 {
		s.stamps = append(s.stamps, make([]uint32, grow)...)
	}
	s.stamps[l] = s.stamp
}

func (s *litSet) has(l sat.Lit) bool { return int(l) < len(s.stamps) && s.stamps[l] == s.stamp }
