package monitor

import "github.com/clprove/clprove/logic"

// A state is what formulas read: the variables, and the transition that has led to them.
type state struct {
	index
	actions   map[*logic.Symbol]*action
	variables map[*logic.Symbol]*variable
	now       *variable
	closed    *variable

	early, late thresholds // the instants at which timers expire, before their steps and after

	done    []*action
	changed []*variable
	size    int // how many actions the step holds
	ok      bool
	version uint64 // rises whenever any of this, or the configuration, changes

	emptyStep, violation uint64 // the keys of those two events
	stale                []interface{ propagate() }
}

// An action holds the occurrences of one action name in the present step.
type action struct {
	projections
	occurrences [][]Value
	grouped     map[uint64][][]Value // a long list of occurrences by their keys, made on demand
}

// maxScanned is the most occurrences that are searched one by one. A batch may hold thousands, each of which is asked for.
const maxScanned = 32

// under returns a list that holds each occurrence with this key.
func (a *action) under(x *index, key uint64) [][]Value {
	if len(a.occurrences) <= maxScanned {
		return a.occurrences
	}
	if a.grouped == nil {
		a.grouped = map[uint64][][]Value{}
		for _, args := range a.occurrences {
			for _, p := range a.projections {
				key := p.of(x, args)
				a.grouped[key] = append(a.grouped[key], args)
			}
		}
	}
	return a.grouped[key]
}

func (s *state) action(name *logic.Symbol) *action {
	if s.actions[name] == nil {
		s.actions[name] = &action{}
	}
	return s.actions[name]
}

// occur adds an action to the present transition, and wakes whatever waits for it.
func (s *state) occur(a *action, args []Value) {
	if len(a.occurrences) == 0 {
		s.done = append(s.done, a)
	}
	a.occurrences, a.grouped = append(a.occurrences, args), nil
	for _, p := range a.projections {
		s.signal(p.of(&s.index, args))
	}
	s.version++
}

// undo takes all actions out of the present transition.
func (s *state) undo() {
	for _, a := range s.done {
		a.occurrences, a.grouped = a.occurrences[:0], nil
	}
	s.done, s.size = s.done[:0], 0
	s.version++
}

// leave makes the present state the one that the next transition leaves.
func (s *state) leave() {
	for _, v := range s.changed {
		v.settle(&s.index)
	}
	s.undo()
	s.changed, s.reads, s.ok = s.changed[:0], s.reads[:0], true
	s.fire(transient)
}

// propagate brings up to date the values that are derived from the state, and wakes the readers of those that change.
func (s *state) propagate() {
	for i := 0; i < len(s.stale); i++ {
		s.stale[i].propagate()
	}
	s.stale = s.stale[:0]
}
