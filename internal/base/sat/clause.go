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

// A watch is a clause to visit when a literal becomes false. A clause of two or
// three literals is watched at each, and its watches say all there is to know.
type watch struct {
	blocker Lit // another of its literals; while that is true, there is nothing to do
	third   Lit // of a clause of two, the watched literal itself; None for a long clause
	clause  clauseRef
}

func (s *Solver) store(lits []Lit, id ID, glue int) clauseRef {
	c := clauseRef(len(s.arena))
	s.arena = append(append(roomFor(s.arena, int(headerSize)+len(lits)), Lit(len(lits)), Lit(id), Lit(glue), 2), lits...)
	return c
}

func (s *Solver) lits(c clauseRef) []Lit {
	return s.arena[c+headerSize : c+headerSize+clauseRef(s.arena[c])]
}
func (s *Solver) id(c clauseRef) ID    { return ID(s.arena[c+1]) }
func (s *Solver) glue(c clauseRef) Lit { return s.arena[c+2] }

// attach watches a clause, of which all but the first n literals are false for good.
func (s *Solver) attach(c clauseRef, n int) {
	switch lits := s.lits(c); n {
	case 2:
		s.watch(lits[0], watch{lits[1], lits[0], c})
		s.watch(lits[1], watch{lits[0], lits[1], c})
	case 3:
		s.watch(lits[0], watch{lits[1], lits[2], c})
		s.watch(lits[1], watch{lits[0], lits[2], c})
		s.watch(lits[2], watch{lits[0], lits[1], c})
	default:
		s.watch(lits[0], watch{lits[1], None, c})
		s.watch(lits[1], watch{lits[0], None, c})
	}
}

func (s *Solver) watch(l Lit, w watch) {
	const few = 2 // most literals are in no more clauses, and share one allocation
	if s.watches[l] == nil {
		if len(s.spare) == 0 {
			s.spare = make([]watch, few*(len(s.vars)/2+1))
		}
		s.watches[l], s.spare = s.spare[:0:few], s.spare[few:]
	}
	s.watches[l] = append(s.watches[l], w)
}

// propagate assigns what the clauses force, and returns a clause that is false, if any.
func (s *Solver) propagate() clauseRef {
	values := s.values
	for ; s.head < len(s.trail); s.head++ {
		falsified := s.trail[s.head].Not()
		watches := s.watches[falsified]
		s.work += 1 + len(watches)
		for i := 0; i < len(watches); i++ {
			w := &watches[i]
			forced := w.blocker
			if values[forced] > 0 {
				continue
			}
			if w.third != None {
				if third := values[w.third]; third > 0 || third == 0 && values[forced] == 0 {
					continue
				} else if third == 0 {
					forced = w.third
				}
			} else {
				lits := s.lits(w.clause)
				forced = lits[0] ^ lits[1] ^ falsified
				w.blocker = forced
				if values[forced] > 0 {
					continue
				}
				if k := s.unfalsified(w.clause, lits); k > 0 {
					lits[0], lits[1], lits[k] = forced, lits[k], falsified
					s.watch(lits[1], *w)
					*w, watches = watches[len(watches)-1], watches[:len(watches)-1]
					s.watches[falsified] = s.watches[falsified][:len(watches)]
					i--
					continue
				}
			}
			if values[forced] < 0 {
				return w.clause
			}
			s.assign(forced, w.clause)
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
	s.unwatchDropped()
}

func (s *Solver) unwatchDropped() {
	for l, watches := range s.watches {
		s.watches[l] = slices.DeleteFunc(watches, func(w watch) bool { return w.third == None && s.glue(w.clause) == dropped })
	}
}

// Retire makes a literal true for good, which nothing may deny, and so drops the clauses that hold it.
func (s *Solver) Retire(l Lit) {
	s.Add(s.Log.Record([]Lit{l}))
	s.retired = true
}

// purgeIfDue stops watching the clauses that are true for good, as often as that costs a small part of the work. It runs at level 0.
func (s *Solver) purgeIfDue() {
	const workPerWatch = 50
	if !s.retired || s.work < s.nextPurge {
		return
	}
	holds := func(c clauseRef) bool { return slices.ContainsFunc(s.lits(c), s.True) }
	s.learnts = slices.DeleteFunc(s.learnts, holds)
	left := len(s.watches) / 8
	for l, watches := range s.watches {
		if len(watches) > 0 {
			s.watches[l] = slices.DeleteFunc(watches, func(w watch) bool { return holds(w.clause) })
			left += len(s.watches[l])
		}
	}
	s.retired, s.nextPurge = false, s.work+workPerWatch*left
}
