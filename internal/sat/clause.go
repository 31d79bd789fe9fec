package sat

import (
	"cmp"
	"slices"
)

// A clauseRef is where a clause starts in the arena: its length, its ID, its
// glue, where the search for a watch stopped last, and then its literals, of
// which the first two are watched.
type clauseRef int32

const (
	noClause   clauseRef = -1
	headerSize clauseRef = 4
)

// dropped stands in place of the glue of a clause that is no longer used.
const dropped Lit = -1

// A watch is a clause to visit when a literal becomes false.
type watch struct {
	blocker Lit       // another of its literals; while that is true, there is nothing to do
	clause  clauseRef // complemented if the blocker is its only other literal
}

func (s *Solver) store(lits []Lit, id ID, glue int) clauseRef {
	c := clauseRef(len(s.arena))
	s.arena = append(append(s.arena, Lit(len(lits)), Lit(id), Lit(glue), 2), lits...)
	return c
}

func (s *Solver) lits(c clauseRef) []Lit {
	return s.arena[c+headerSize : c+headerSize+clauseRef(s.arena[c])]
}
func (s *Solver) id(c clauseRef) ID    { return ID(s.arena[c+1]) }
func (s *Solver) glue(c clauseRef) Lit { return s.arena[c+2] }

func (s *Solver) attach(c clauseRef) {
	lits := s.lits(c)
	if len(lits) == 2 {
		c = ^c
	}
	s.watches[lits[0]] = append(s.watches[lits[0]], watch{lits[1], c})
	s.watches[lits[1]] = append(s.watches[lits[1]], watch{lits[0], c})
}

// propagate assigns what the clauses force, and returns a clause that is false, if any.
func (s *Solver) propagate() clauseRef {
	values := s.values
	for s.head < len(s.trail) {
		falsified := s.trail[s.head].Not()
		s.head++
		watches, kept := s.watches[falsified], 0
		s.work += 1 + len(watches)
		for i, w := range watches {
			watches[kept] = w
			kept++
			if values[w.blocker] > 0 {
				continue
			}
			c, other := w.clause, w.blocker
			if c < 0 {
				c = ^c
			} else {
				lits := s.lits(c)
				other = lits[0] ^ lits[1] ^ falsified
				watches[kept-1].blocker = other
				if values[other] > 0 {
					continue
				}
				if k := s.unfalsified(c, lits); k > 0 {
					lits[0], lits[1], lits[k] = other, lits[k], falsified
					s.watches[lits[1]] = append(s.watches[lits[1]], watch{other, c})
					kept--
					continue
				}
			}
			if values[other] < 0 {
				s.watches[falsified] = append(watches[:kept], watches[i+1:]...)
				return c
			}
			s.assign(other, c)
		}
		if kept < len(watches) {
			s.watches[falsified] = s.watches[falsified][:kept]
		}
	}
	return noClause
}

// unfalsified returns the position of an unwatched literal that is not false,
// or 0. It goes on from where it stopped, so a long clause is read once.
func (s *Solver) unfalsified(c clauseRef, lits []Lit) int {
	k := int(s.arena[c+3])
	for range len(lits) - 2 {
		if s.values[lits[k]] >= 0 {
			s.arena[c+3] = Lit(k)
			return k
		}
		k++
		if k == len(lits) {
			k = 2
		}
	}
	return 0
}

// reduceIfDue stops watching the less useful half of the learnt clauses. They
// stay in the arena, where they may still be reasons.
func (s *Solver) reduceIfDue() {
	const interval, keptGlue = 2000, 3
	if len(s.learnts) < s.nextReduce+interval {
		return
	}
	slices.SortFunc(s.learnts, func(a, b clauseRef) int { return cmp.Or(cmp.Compare(s.glue(a), s.glue(b)), cmp.Compare(b, a)) })
	keep := len(s.learnts) / 2
	for keep < len(s.learnts) && s.glue(s.learnts[keep]) <= keptGlue {
		keep++
	}
	for _, c := range s.learnts[keep:] {
		s.arena[c+2] = dropped
	}
	s.learnts = s.learnts[:keep]
	s.nextReduce = max(s.nextReduce+interval/8, keep)
	for l, watches := range s.watches {
		s.watches[l] = slices.DeleteFunc(watches, func(w watch) bool { return w.clause >= 0 && s.glue(w.clause) == dropped })
	}
}
