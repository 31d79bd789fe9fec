package reach

import (
	"slices"

	"github.com/clprove/clprove/internal/base/sat"
)

// An agenda lists the literals that a solution needs.
type agenda struct {
	needed      []sat.Lit
	head        int     // the first whose own needs have not been listed
	marks       []uint8 // by literal
	checkpoints [][2]int
	undecided   []sat.Lit // to be tried before the next survey
	narrowing   bool

	pass       int
	epoch      int // changes whenever the matches of a pattern may
	touched    []*cell
	consulting bool // a cell that is matched counts as read
}

const (
	isNeeded uint8 = 1 << iota
	wasNeeded
)

func (s *solver) need(l sat.Lit) {
	if l != sat.None && s.marks[l]&isNeeded == 0 && (!s.narrowing || s.marks[l]&wasNeeded != 0) {
		s.marks[l] |= isNeeded
		s.needed = append(s.needed, l)
	}
}

// later puts off a change to the clauses, which would take back the assignment.
func (s *solver) later(generation uint8, encode func()) {
	if !s.narrowing {
		s.pending = append(s.pending, func() {
			s.generation = generation
			encode()
		})
	}
}

func (s *solver) truncate(length, head int) {
	for _, l := range s.needed[length:] {
		s.marks[l] &^= isNeeded
	}
	s.needed, s.head, s.undecided = s.needed[:length], head, nil
}

// Undo is for [sat.Guide].
func (s *solver) Undo(level int) {
	if level < len(s.checkpoints) {
		s.truncate(s.checkpoints[level][0], s.checkpoints[level][1])
		s.checkpoints = s.checkpoints[:level]
	}
}

// Next is for [sat.Guide].
func (s *solver) Next(level int) sat.Lit {
	for len(s.checkpoints) < level {
		s.checkpoints = append(s.checkpoints, [2]int{len(s.needed), s.head})
	}
	decision := s.saturate()
	if decision != sat.None {
		s.checkpoints = append(s.checkpoints, [2]int{len(s.needed), s.head})
	}
	return decision
}

// saturate lists what the needed literals need in turn, up to the next decision.
func (s *solver) saturate() sat.Lit {
	for {
		for ; len(s.undecided) > 0; s.undecided = s.undecided[1:] {
			if l := s.undecided[0]; !s.sat.False(l) && !s.sat.True(l) {
				return l
			}
		}
		for ; s.head < len(s.needed); s.head++ {
			if decision := s.justify(s.needed[s.head]); decision != sat.None {
				return decision
			}
		}
		if s.choosing {
			return sat.None
		}
		if s.survey(); len(s.pending) > 0 || s.head == len(s.needed) && len(s.undecided) == 0 {
			return sat.None
		}
	}
}

func (s *solver) cheaper(a, b sat.Lit) sat.Lit {
	if s.cost(b) < s.cost(a) {
		return b
	}
	return a
}

// justify lists what one literal needs, or returns a decision on which that depends.
func (s *solver) justify(l sat.Lit) sat.Lit {
	switch n, denied := s.node(l), l&1 == 1; {
	case n.kind == alias:
		s.need(n.a ^ l&1)
	case n.kind == flag && !denied && n.a != sat.None:
		s.need(n.a)
	case n.kind == conjunction && !denied:
		s.need(n.a)
		s.need(n.b)
	case !denied || n.kind == flag || n.kind == comparison || n.kind == leaf:
	case n.kind == quantifier && s.reuses(n): // see [solver.exemplify]
	case n.a == sat.None && n.kind == wide:
		s.later(n.generation, func() {
			if s.node(l).a == sat.None {
				s.gate(l.Not())
			}
		})
	case n.a == sat.None:
		s.later(n.generation, func() { s.skolemize(l.Not(), nil) })
	case n.kind == quantifier:
		s.need(n.a.Not())
	default:
		return s.either(n.a.Not(), n.b.Not())
	}
	return sat.None
}

func (s *solver) either(a, b sat.Lit) sat.Lit {
	holdsA, holdsB := s.sat.True(a), s.sat.True(b)
	if s.narrowing {
		holdsA, holdsB = s.marks[a] != 0, s.marks[b] != 0
	}
	switch best := s.cheaper(a, b); {
	case (s.marks[a]|s.marks[b])&isNeeded != 0:
	case holdsA && holdsB:
		s.need(best)
	case !s.narrowing && !s.sat.True(best) && !s.sat.False(best) && (!holdsA && !holdsB || s.cost(a) != s.cost(b)):
		return best
	case holdsA:
		s.need(a)
	default:
		s.need(b)
	}
	return sat.None
}

// narrow cuts the needs of the last solution down to those of some literals and of the step.
func (s *solver) narrow(goals ...sat.Lit) {
	before := slices.Clone(s.needed)
	for _, l := range before {
		s.marks[l] |= wasNeeded
	}
	defer func() {
		for _, l := range before {
			s.marks[l] &^= wasNeeded
		}
		s.narrowing = false
	}()
	s.truncate(0, 0)
	s.narrowing = true
	for _, l := range goals {
		s.need(l)
	}
	s.saturate()
}
