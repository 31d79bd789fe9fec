package sat

import "slices"

// analysis is the scratch space for explaining a conflict.
type analysis struct {
	seen     []uint8 // by variable
	touched  []int32 // the variables that are not unseen
	clause   []Lit
	resolved []int32 // trail positions whose reasons are premises
	premises []ID
	atLevel  []int // by level: the conflict that last met it
}

const (
	unseen uint8 = iota
	seen
	needed // cannot be removed from the clause
)

// visit marks the variable of a false literal. It reports whether that is new
// and was not fixed at level 0, where its unit clause becomes a premise.
func (s *Solver) visit(l Lit) bool {
	v := l.variable()
	if s.seen[v] != unseen {
		return false
	}
	s.seen[v] = seen
	s.touched = append(s.touched, v)
	if s.vars[v].level == 0 {
		s.premises = append(s.premises, s.vars[v].unit)
	}
	return s.vars[v].level > 0
}

// record logs the clause that the analysis has reached, and clears the marks.
func (s *Solver) record(last ...ID) ID {
	slices.Sort(s.resolved)
	for _, position := range s.resolved {
		s.premises = append(s.premises, s.id(s.vars[s.trail[position].variable()].reason))
	}
	s.premises = append(s.premises, last...)
	id := s.Log.Record(s.clause, s.premises...)
	for _, v := range s.touched {
		s.seen[v] = unseen
	}
	s.touched, s.resolved, s.premises = s.touched[:0], s.resolved[:0], s.premises[:0]
	return id
}

// explain derives a clause of negated assumptions that make the literals false,
// together with extra, if that is not None.
func (s *Solver) explain(falsified []Lit, extra Lit, last ...ID) ID {
	s.clause = s.clause[:0]
	if extra != None {
		s.clause = append(s.clause, extra)
	}
	for _, l := range falsified {
		s.visit(l)
	}
	for i := 0; i < len(s.touched); i++ {
		switch v := s.vars[s.touched[i]]; {
		case v.level == 0:
		case v.reason == noClause:
			s.clause = append(s.clause, s.trail[v.position].Not())
		default:
			s.resolved = append(s.resolved, v.position)
			for _, l := range s.lits(v.reason) {
				s.visit(l)
			}
		}
	}
	return s.record(last...)
}

// learn derives the clause of the first unique implication point, jumps back,
// and assigns what the clause forces.
func (s *Solver) learn(conflict clauseRef) {
	s.conflicts++
	level := int32(len(s.levels))
	s.clause = append(s.clause[:0], None)
	position, open := len(s.trail), 0
	for c := conflict; ; {
		for _, l := range s.lits(c) {
			if !s.visit(l) {
				continue
			}
			s.bump(l)
			if s.vars[l.variable()].level == level {
				open++
			} else {
				s.clause = append(s.clause, l)
			}
		}
		for position--; s.seen[s.trail[position].variable()] == unseen; position-- {
		}
		open--
		if open == 0 {
			break
		}
		c = s.vars[s.trail[position].variable()].reason
		s.resolved = append(s.resolved, int32(position))
	}
	s.clause[0] = s.trail[position].Not()

	s.factor()
	glue := s.markLevels()
	s.turnGlue += glue
	s.clause = s.clause[:1+len(slices.DeleteFunc(s.clause[1:], func(l Lit) bool { return s.implied(l, 0) }))]
	back := int32(0)
	for i := 1; i < len(s.clause); i++ {
		if at := s.vars[s.clause[i].variable()].level; at > back {
			back, s.clause[1], s.clause[i] = at, s.clause[i], s.clause[1]
		}
	}
	c := s.store(s.clause, s.record(s.id(conflict)), glue)
	s.cancel(int(back))
	if len(s.clause) > 1 {
		s.attach(c, len(s.clause))
	}
	if len(s.clause) > 3 {
		s.learnts = append(s.learnts, c)
	}
	s.assign(s.clause[0], c)
}

// factor replaces the clause's literals of level 1 by the assumptions that imply
// them, if those must be far fewer. A large conjunction would else put each
// conjunct that took part into every clause.
func (s *Solver) factor() {
	implied := 0
	for _, l := range s.clause {
		if s.vars[l.variable()].level == 1 {
			implied++
		}
	}
	if implied <= 2*s.assumed+4 {
		return
	}
	kept := 1
	for i := 1; i < len(s.clause); i++ {
		v := s.vars[s.clause[i].variable()]
		if v.level > 1 || v.reason == noClause {
			s.clause[kept] = s.clause[i]
			kept++
			continue
		}
		s.resolved = append(s.resolved, v.position)
		for _, l := range s.lits(v.reason) {
			if s.visit(l) {
				s.clause = append(s.clause, l)
			}
		}
	}
	s.clause = s.clause[:kept]
}

// markLevels notes the levels in the clause, and returns how many there are.
func (s *Solver) markLevels() (glue int) {
	for len(s.atLevel) <= len(s.levels) {
		s.atLevel = append(s.atLevel, 0)
	}
	for _, l := range s.clause {
		if at := s.vars[l.variable()].level; s.atLevel[at] != s.conflicts {
			s.atLevel[at] = s.conflicts
			glue++
		}
	}
	return glue
}

// implied reports whether the rest of the clause makes l false, and if so adds the reasons to the premises.
func (s *Solver) implied(l Lit, depth int) bool {
	const maxDepth = 64
	v := s.vars[l.variable()]
	if v.reason == noClause || depth > maxDepth || s.atLevel[v.level] != s.conflicts {
		return false
	}
	for _, other := range s.lits(v.reason) {
		if other == l.Not() {
			continue
		}
		if s.visit(other) && !s.implied(other, depth+1) {
			s.seen[other.variable()] = needed
		}
		if s.seen[other.variable()] == needed {
			return false
		}
	}
	s.resolved = append(s.resolved, v.position)
	return true
}
