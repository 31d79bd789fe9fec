package concrete

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/logic"
)

// thisKey is where work notes the running instance, whatever its machine.
var thisKey = logic.Any

// Bind starts a body or a condition afresh, with an instance for `this` and the event's arguments.
func (w *World) Bind(m *spec.Machine, instance *logic.Expr, event *spec.Event, args []*logic.Expr) {
	w.forgetWork()
	if w.stating = m != nil && m.Hidden; instance != nil {
		w.work[logic.Ref(m.This)], w.work[thisKey] = instance, instance
	}
	for i, symbol := range event.Args {
		w.work[logic.Ref(symbol)] = args[i]
	}
}

// Concerned returns the instances of a machine that stand at these places among
// the arguments, or all if there is no such place. A single machine's is nil.
func (w *World) Concerned(m *spec.Machine, places []int, args []*logic.Expr) (instances []*logic.Expr) {
	if m.This == nil {
		return []*logic.Expr{nil}
	}
	if len(places) == 0 {
		return w.Members(m.This.Sort)
	}
	for _, i := range places {
		if !slices.Contains(instances, args[i]) {
			instances = append(instances, args[i])
		}
	}
	return instances
}

// Begin starts a step in which an event, or else nothing that the system knows, happens.
func (w *World) Begin(event *spec.Event, args []*logic.Expr, time *logic.Expr) {
	clear(w.undo)
	clear(w.first)
	w.forgetWork()
	w.step, w.statements = model.Step{Done: spec.Acts(event.Action, args)}, 0
	now := logic.Ref(logic.Now)
	if time.Number().Cmp(w.stored(now, false).Number()) < 0 {
		stopf("the time goes backwards")
	}
	w.Set(now, time)
}

// mayTimeOut reports whether an instance of a machine has a timeout in a control state.
func mayTimeOut(m *spec.Machine, state *logic.Expr) bool {
	in := symbolic.View{Now: logic.Store{}.With(logic.Term(m.Control.Value, state))}
	return slices.ContainsFunc(m.Transitions, func(t *spec.Transition) bool {
		return t.Event == spec.Timeout && in.Read(t.Guard) != logic.Never
	})
}

// tried returns the instances that may have a transition on an event, so that a step need not look at all.
func (w *World) tried(m *spec.Machine, transitions []*spec.Transition, args []*logic.Expr) []*logic.Expr {
	var places []int
	for _, t := range transitions {
		places = append(places, t.Names...)
		if t.Names == nil {
			places = nil
			break
		}
	}
	if transitions[0].Event != spec.Timeout || m.This == nil || m.Control == nil || w.timesOut(m, m.Control.Initial) {
		return w.Concerned(m, places, args)
	}
	w.waiting[m] = slices.DeleteFunc(w.waiting[m], func(instance *logic.Expr) bool {
		return !w.timesOut(m, w.Value(logic.Ref(m.Control.Value, instance), false))
	})
	return w.waiting[m]
}

func (w *World) timesOut(m *spec.Machine, state *logic.Expr) bool {
	may, known := w.timeouts[state]
	if !known {
		may = mayTimeOut(m, state)
		w.timeouts[state] = may
	}
	return may
}

// A Move is a transition that an instance took.
type Move struct {
	Machine    *spec.Machine
	Instance   *logic.Expr
	Transition *spec.Transition
}

// Phase lets each instance of the machines, or of the automata, take its transition
// on an event. If a machine that the event concerns has none, it changes nothing and returns false.
func (w *World) Phase(event *spec.Event, args []*logic.Expr, automata bool) (moves []Move, enabled bool) {
	for _, m := range w.System.Machines {
		var transitions []*spec.Transition
		var places []int
		for _, t := range m.Transitions {
			if t.Event == event && m.Watches == automata {
				transitions = append(transitions, t)
				places = append(places, t.Names...)
			}
		}
		if transitions == nil {
			continue
		}
		for _, instance := range w.tried(m, transitions, args) {
			w.Bind(m, instance, event, args)
			var taken []*spec.Transition
			for _, t := range transitions {
				if w.compute(t.Guard, t.Span) == logic.True {
					taken = append(taken, t)
				}
			}
			for _, t := range taken {
				moves = append(moves, Move{m, instance, t})
			}
			named := instance == nil || slices.ContainsFunc(places, func(i int) bool { return args[i] == instance })
			if taken == nil && named && !automata {
				return nil, false
			}
		}
	}
	var writes []logic.Assignment
	for i, move := range moves {
		w.Bind(move.Machine, move.Instance, event, args)
		if i > 0 && moves[i-1].Machine == move.Machine && moves[i-1].Instance == move.Instance {
			must(w.Holds(move.Machine.Agree(move.Transition, moves[i-1].Transition)), spec.OneTransition, move.Transition.Span)
			continue
		}
		w.run(newFrame(nil), move.Transition.Body)
		if m, to := move.Machine, move.Transition.To; to != nil && w.timesOut(m, logic.Ref(to)) &&
			!slices.Contains(w.waiting[m], move.Instance) {
			w.waiting[m] = append(w.waiting[m], move.Instance)
		}
		for _, target := range sorted(w.work) {
			if v := w.varOf(target.Symbol()); v != nil && v.Owner != nil {
				writes = append(writes, logic.Assignment{Target: target, Value: w.work[target]})
			}
		}
	}
	w.forgetWork()
	for _, a := range writes {
		w.Set(a.Target, a.Value)
	}
	return moves, true
}

// Finish lets the automata see an event, and delivers the signals of that and of the moves so far.
func (w *World) Finish(event *spec.Event, args []*logic.Expr, moves []Move) []Move {
	more, _ := w.Phase(event, args, true)
	moves = append(moves, more...)
	for _, signal := range w.System.Signals {
		if slices.ContainsFunc(moves, func(m Move) bool { return slices.Contains(m.Transition.Sends, signal) }) {
			more, _ = w.Phase(signal, nil, true)
			moves = append(moves, more...)
		}
	}
	return moves
}

// Step takes one whole step of the system, and reports whether the event was enabled. If not, the World is spoilt.
func (w *World) Step(event *spec.Event, args []*logic.Expr, time *logic.Expr) bool {
	w.Begin(event, args, time)
	// Machines do not read automata, but these must time out on the state before the event.
	var moves []Move
	timeoutErr := Try(func() { moves, _ = w.Phase(spec.Timeout, nil, true) })
	if _, enabled := w.Phase(event, args, false); !enabled {
		return false
	}
	if timeoutErr != nil {
		bailout.With(timeoutErr)
	}
	w.Finish(event, args, moves)
	return true
}
