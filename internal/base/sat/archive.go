package sat

import "slices"

// recentLemmas is how many lemmas are watched at least, once there are twice as many.
const recentLemmas = 256

// An archive holds the older lemmas of a search that learns very many and needs each only for a short while.
// Watched, they would slow every propagation. Here they are only tested against each solution.
type archive struct {
	recent   []clauseRef // the lemmas that are still watched, oldest first
	recalled int         // how often one was needed again
	trie     []trieNode  // by sorted literals; the root is first
}

type trieNode struct {
	lit            Lit
	child, sibling int32 // or 0
	clause         ID    // that ends here, or 0
}

// AddLemma is [Solver.Add] for one of many clauses of which few will be needed at a time.
func (s *Solver) AddLemma(id ID) {
	c := clauseRef(len(s.arena))
	if s.Add(id); int(c) < len(s.arena) && len(s.lits(c)) > 3 {
		s.recent = append(s.recent, c)
	}
	// The more that have been recalled, the more stay. The number of variables pays for the pass over all watches.
	kept := recentLemmas + s.recalled + len(s.vars)/8
	if len(s.recent) < 2*kept {
		return
	}
	for _, old := range s.recent[:len(s.recent)-kept] {
		s.arena[old+2] = dropped
		s.clause = append(s.clause[:0], s.lits(old)...)
		s.insert(s.clause, s.id(old))
	}
	s.recent = slices.Delete(s.recent, 0, len(s.recent)-kept)
	s.unwatchDropped()
}

func (a *archive) insert(lits []Lit, id ID) {
	if a.trie == nil {
		a.trie = make([]trieNode, 1)
	}
	slices.Sort(lits)
	at := int32(0)
	for _, l := range lits {
		next := a.trie[at].child
		for next != 0 && a.trie[next].lit != l {
			next = a.trie[next].sibling
		}
		if next == 0 {
			next = int32(len(a.trie))
			a.trie = append(roomFor(a.trie, 1), trieNode{lit: l, sibling: a.trie[at].child})
			a.trie[at].child = next
		}
		at = next
	}
	a.trie[at].clause = id
}

// recall watches again a lemma of the archive that the assignment makes false, and reports whether there is one.
func (s *Solver) recall() bool {
	if s.trie == nil {
		return false
	}
	id := s.falsifiedBelow(0)
	if id != 0 {
		s.recalled++
		s.AddLemma(id)
	}
	return id != 0
}

func (s *Solver) falsifiedBelow(at int32) ID {
	id := s.trie[at].clause
	for next := s.trie[at].child; next != 0 && id == 0; next = s.trie[next].sibling {
		if s.work++; s.False(s.trie[next].lit) {
			id = s.falsifiedBelow(next)
		}
	}
	return id
}
