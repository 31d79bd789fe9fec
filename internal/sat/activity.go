package sat

import "math/bits"

// The guide knows which formulas matter but not which are hard. So a solve that
// meets many conflicts takes turns, each twice as long as the last, between the
// guide's decisions and deciding on the variables of recent conflicts.
const firstTurn = 1000

// activity keeps the variables of this solve's conflicts in a heap, the most recent and frequent on top.
type activity struct {
	byActivity bool
	turn       int // its length in conflicts
	turnEnd    int
	restarts   int
	restartAt  int

	scores    []score // by variable
	scored    []int32
	heap      []int32
	increment float64
}

type score struct {
	value float64
	place int32 // in the heap, from 1
	last  Lit   // the value it had last
}

func (s *Solver) beginSolve() {
	for _, v := range s.scored {
		s.scores[v] = score{}
	}
	s.activity = activity{turn: firstTurn, turnEnd: s.conflicts + firstTurn, scores: s.scores, scored: s.scored[:0], heap: s.heap[:0], increment: 1}
}

// restartDue is asked after each conflict.
func (s *Solver) restartDue() bool {
	const decay, restartUnit = 0.95, 100
	if s.byActivity {
		s.increment /= decay
	}
	if s.conflicts >= s.turnEnd {
		if s.byActivity = !s.byActivity; s.byActivity {
			s.scores = append(s.scores, make([]score, len(s.vars)-len(s.scores))...)
		} else {
			s.turn *= 2
		}
		s.turnEnd = s.conflicts + s.turn
		return true
	}
	if !s.byActivity || s.conflicts < s.restartAt {
		return false
	}
	s.restarts++
	s.restartAt = s.conflicts + restartUnit*luby(s.restarts)
	return true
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
	if s.scores[v].value == 0 {
		s.scored = append(s.scored, v)
	}
	if s.scores[v].value += s.increment; s.scores[v].value > ceiling {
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
	if len(s.scored) == 0 {
		return
	}
	for _, l := range undone {
		if v := l.variable(); int(v) < len(s.scores) && s.scores[v].value > 0 {
			if s.scores[v].last = l; s.scores[v].place == 0 {
				s.heap = append(s.heap, v)
				s.siftUp(v, int32(len(s.heap)))
			}
		}
	}
}

// mostActive returns the next decision in a turn by activity, or None.
func (s *Solver) mostActive() Lit {
	for s.byActivity && len(s.heap) > 0 {
		top, last := s.heap[0], s.heap[len(s.heap)-1]
		if s.heap = s.heap[:len(s.heap)-1]; top != last {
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
