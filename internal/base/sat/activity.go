package sat

import "math/bits"

// The guide knows which formulas matter but not which are hard. So a solver that
// meets many conflicts takes turns, each pair twice as long as the last, between
// the guide's decisions and deciding on the variables of recent conflicts.
const (
	firstTurn = 1000
	// Even in a turn by activity, a solve starts with the guide, so that an easy one stays cheap.
	easyConflicts = 2
)

// activity scores variables by how recently and often they were in a conflict.
type activity struct {
	byActivity   bool // the present turn is
	turns        int
	turnGlue     int // of all that it has learnt
	lastMeanGlue float64
	turnStart    int // in conflicts, as are the next three
	turnEnd      int
	solveStart   int
	restartAt    int
	restarts     int

	scores    []score // by variable
	scored    []int32
	increment float64
	active    bool    // this solve decides by activity
	heap      []int32 // while it does: the scored variables without a value, the best on top
}

type score struct {
	value float64
	place int32 // in the heap, from 1
	last  Lit   // the value it had last
}

func (s *Solver) beginSolve() {
	s.solveStart = s.conflicts
	s.deactivate()
}

func (s *Solver) deactivate() {
	for _, v := range s.heap {
		s.scores[v].place = 0
	}
	s.active, s.heap = false, s.heap[:0]
}

// restartDue is asked after each conflict.
func (s *Solver) restartDue() bool {
	const decay, restartUnit = 0.95, 100
	if s.byActivity {
		s.increment /= decay
	}
	switch {
	case s.conflicts >= max(s.turnEnd, firstTurn):
		s.deactivate()
		s.nextTurn()
	case s.byActivity && !s.active && s.conflicts > s.solveStart+easyConflicts:
		s.active, s.restarts, s.restartAt = true, 0, s.conflicts+restartUnit
		for _, v := range s.scored {
			s.enqueue(v)
		}
	case s.active && s.conflicts >= s.restartAt:
		s.restarts++
		s.restartAt = s.conflicts + restartUnit*luby(s.restarts)
	default:
		return false
	}
	return true
}

// nextTurn gives the other kind of decision its turn: a short one, if the clauses that it learnt last time spanned more levels.
func (s *Solver) nextTurn() {
	const handicap = 6
	meanGlue, length := float64(s.turnGlue)/float64(s.conflicts-s.turnStart), firstTurn<<((s.turns+1)/2)
	if s.lastMeanGlue > meanGlue {
		length /= handicap
	}
	s.byActivity, s.turns, s.increment = !s.byActivity, s.turns+1, max(s.increment, 1)
	s.turnStart, s.turnEnd, s.turnGlue, s.lastMeanGlue = s.conflicts, s.conflicts+length, 0, meanGlue
}

// luby returns term n of 1, 1, 2, 1, 1, 2, 4, …
func luby(n int) int {
	half := 1 << (bits.Len(uint(n)) - 1)
	if n == 2*half-1 {
		return half
	}
	return luby(n - half + 1)
}

func (s *Solver) bump(falsified Lit) {
	const ceiling = 1e100
	if !s.byActivity {
		return
	}
	v := falsified.variable()
	if int(v) >= len(s.scores) {
		s.scores = append(s.scores, make([]score, len(s.vars)-len(s.scores))...)
	}
	if s.scores[v].value == 0 {
		s.scored, s.scores[v].last = append(s.scored, v), falsified.Not()
	}
	s.scores[v].value += s.increment
	if s.scores[v].value > ceiling {
		for _, u := range s.scored {
			s.scores[u].value = max(s.scores[u].value/ceiling, 1/ceiling)
		}
		s.increment /= ceiling
	}
	if place := s.scores[v].place; place > 0 {
		s.siftUp(v, place)
	}
}

// requeue puts scored variables back in the heap as they lose their values.
func (s *Solver) requeue(undone []Lit) {
	if !s.active {
		return
	}
	for _, l := range undone {
		if v := l.variable(); int(v) < len(s.scores) && s.scores[v].value > 0 {
			s.scores[v].last = l
			s.enqueue(v)
		}
	}
}

func (a *activity) enqueue(v int32) {
	if a.scores[v].place == 0 {
		a.heap = append(a.heap, v)
		a.siftUp(v, int32(len(a.heap)))
	}
}

// mostActive returns the next decision in a turn by activity, or None.
func (s *Solver) mostActive() Lit {
	for len(s.heap) > 0 {
		top, last := s.heap[0], s.heap[len(s.heap)-1]
		s.heap = s.heap[:len(s.heap)-1]
		if top != last {
			s.siftDown(last)
		}
		s.scores[top].place = 0
		if l := s.scores[top].last; s.values[l] == 0 {
			return l
		}
	}
	return None
}

func (a *activity) put(v, place int32) { a.heap[place-1], a.scores[v].place = v, place }

func (a *activity) valueAt(place int32) float64 { return a.scores[a.heap[place-1]].value }

func (a *activity) siftUp(v, place int32) {
	for ; place > 1 && a.valueAt(place/2) < a.scores[v].value; place /= 2 {
		a.put(a.heap[place/2-1], place)
	}
	a.put(v, place)
}

// siftDown puts v in the place of the top.
func (a *activity) siftDown(v int32) {
	place, size := int32(1), int32(len(a.heap))
	for child := 2 * place; child <= size; place, child = child, 2*child {
		if child < size && a.valueAt(child+1) > a.valueAt(child) {
			child++
		}
		if a.valueAt(child) <= a.scores[v].value {
			break
		}
		a.put(a.heap[child-1], place)
	}
	a.put(v, place)
}
