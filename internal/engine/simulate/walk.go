package simulate

import (
	"math/big"
	"slices"

	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/internal/trusted/trace"
	"github.com/clprove/clprove/logic"
)

// A walk is a script that the monitors have followed.
type walk struct {
	*search
	script
	followers []*trace.Follower
	ends      []*trace.Replayed
	now       *big.Rat
	closed    bool
	facts     []logic.Assignment
	progress  Progress
}

// earlyEnough returns the start that is given, or nine o'clock on the first Monday of 2027, or on one before it at which the networks may begin.
func (s *search) earlyEnough() *big.Rat {
	if b := s.Begins; b.Op() == logic.OpEqual && b.Arg(0) == logic.Ref(logic.Now) && b.Arg(1).Op() == logic.OpNumber {
		return b.Arg(1).Number()
	}
	usual := calendar.Date(2027, 1, 4)*calendar.Day + 9*3600
	usual -= calendar.Of(s.Networks[0].Module.Calendar).Offset(usual)
	for weeks := int64(0); weeks < 10_000; weeks = 2*weeks + 1 {
		s.start = big.NewRat(usual-weeks*7*calendar.Day, 1)
		if f, err := trace.Follow(s.Networks[0], nil, (&walk{now: s.start}).state()); err == nil && f.End().Starts(s.Begins) {
			return s.start
		}
	}
	return big.NewRat(usual, 1)
}

// play follows a script for as long as it is open.
func (s *search) play(from script) *walk {
	const setUp = 10 // what a new monitor costs, in transitions
	w := &walk{search: s, script: script{constants: from.constants}, now: s.start}
	for _, n := range s.Networks {
		s.work += setUp*s.size + 2*len(n.Module.Laws) // `exclusive` gives one for each pair of actions
		f, err := trace.Follow(n, from.constants, w.state())
		if err != nil || !f.End().Starts(s.Begins) {
			w.progress = Lost
			return w
		}
		w.followers = append(w.followers, f)
	}
	w.judge()
	for _, m := range from.moves {
		w.make(m)
	}
	return w
}

func (w *walk) state() trace.State {
	if w.now == nil {
		return trace.State{Values: w.facts}
	}
	return trace.State{Values: append(slices.Clip(w.facts), logic.Assignment{Target: logic.Ref(logic.Now), Value: logic.Number(w.now)})}
}

// make takes a step, or waits with a tick at each deadline on the way.
func (w *walk) make(m move) {
	if w.progress != Open {
		return
	}
	if w.moves = append(w.moves, m); m.until == nil {
		w.facts = m.facts
		step := w.state()
		step.Done = m.done
		w.take(step)
	}
	for m.until != nil && w.now.Cmp(m.until) < 0 && w.progress == Open {
		stop := m.until
		for _, f := range w.followers {
			if at := f.Deadline(); at != nil && at.Number().Cmp(stop) < 0 && (!w.closed || at.Number().Cmp(w.now) > 0) {
				stop = at.Number()
			}
		}
		w.now, w.closed = stop, stop.Cmp(w.now) == 0
		tick := w.state()
		tick.Tick, tick.Closed = true, w.closed
		w.take(tick)
	}
}

func (w *walk) take(transition trace.State) {
	for _, f := range w.followers {
		if w.work += w.size; f.Take(transition) != nil || w.work > 2*mostWork || w.ctx.Err() != nil {
			w.progress = Lost
			return
		}
	}
	w.judge()
}

// judge asks the goal, and keeps the script if it has led to something new.
func (w *walk) judge() {
	w.ends = nil
	for _, f := range w.followers {
		end := f.End()
		if w.ends = append(w.ends, end); end.Void(len(end.Run().Transitions)) {
			w.progress = Lost
			return
		}
	}
	w.progress = w.Goal(w.ends)
	if w.progress == Open && w.isNew() && len(w.moves) > 0 {
		moves := slices.Clone(w.moves)
		if last := &moves[len(moves)-1]; last.until != nil && !w.closed {
			last.until = w.now
		}
		w.known = append(w.known, script{w.script.constants, moves})
	}
}
