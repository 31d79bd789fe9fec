package monitor

import (
	"math/big"
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/logic"
)

// Wait lets time pass with no step, up to where the steps at an instant could be taken.
// With closed it goes on past them, so that no step can be taken at that instant.
func (m *Monitor) Wait(until Value, closed bool) (err error) {
	defer bailout.Catch(&err)
	m.advance(until, closed, nil)
	m.checkLaws(true)
	return nil
}

// Deadline returns the next instant at which something may happen with no step, if there is one.
// It has happened once [Monitor.Wait] has been given a later time.
func (m *Monitor) Deadline() (Value, bool) {
	at, _, found := m.nextStop(Integer(LastSecond), true)
	return at, found
}

// nextStop returns where the first timer expires or a followed window moves, if that is no later than a given end of the wait.
func (m *Monitor) nextStop(until Value, closed bool) (at Value, late, found bool) {
	first, isEarly := m.early.lowest(&m.index, until)
	at, late = m.late.lowest(&m.index, until)
	for _, h := range m.followed {
		switch moves, early, does := h.nextMove(); {
		case !does || moves.Compare(until) > 0:
		case early && (!isEarly || moves.Compare(first) < 0):
			first, isEarly = moves, true
		case !early && (!late || moves.Compare(at) < 0):
			at, late = moves, true
		}
	}
	if late && (closed || at != until) && (!isEarly || at.Compare(first) < 0) {
		return at, true, true
	}
	return first, false, isEarly
}

// advance takes the ticks up to an instant. They lead up to a step, unless that is nil.
func (m *Monitor) advance(until Value, closed bool, step *Step) {
	if !m.timed && m.early.size()+m.late.size() > 0 {
		m.once(m.Doubt, "deadlines began before the log gave a time, so they are counted from 1970-01-01; give the first line a time")
	} else if m.timed && until.Compare(m.now.value) < 0 {
		bailout.With(ErrBackwards)
	}
	if m.timed = true; !m.keeper.readsTime && !closed && m.closed.value.num == 0 {
		m.now.value, m.now.before = until, until // which is all that a tick would do
	}
	for until != m.now.value || closed && m.closed.value.num == 0 {
		at, late, found := m.nextStop(until, closed)
		if !found {
			at, late = until, closed
		} else if m.Stop != nil {
			if err := m.Stop(); err != nil {
				bailout.With(err)
			}
		}
		// An instant is reached by one tick, and closed by the next.
		late = late && at == m.now.value
		m.proceed(onTick)
		m.open(step, true)
		m.setTime(at, late)
		m.tick()
		m.settle()
	}
}

// maxUrgent bounds the ticks at one instant, which only norms that take no time and renew each other can exceed.
const maxUrgent = 1 << 20

// settle lets due instances react until there are none.
func (m *Monitor) settle() {
	m.checkAlarms()
	for ticks := 0; len(m.due)+len(m.cohorts) > 0; ticks++ {
		if ticks == maxUrgent {
			bailout.Errorf("norms keep following each other while no time passes; give each period a length")
		}
		m.proceed(onTick)
		m.resetAlarms()
		m.tick()
		m.checkAlarms()
	}
}

// proceed begins the next transition.
func (m *Monitor) proceed(k kind) {
	if m.begin(k); m.count != nil {
		m.set(m.count, nil, m.count.value.plus(Integer(1)))
	}
}

func (m *Monitor) setTime(at Value, closed bool) {
	m.set(m.now, nil, at)
	m.set(m.closed, nil, Truth(closed))
	for _, h := range m.keeper.histories {
		h.expire()
	}
	m.early.pass(&m.index, at, true)
	m.late.pass(&m.index, at, closed)
}

// tick lets the instances react that are due.
func (m *Monitor) tick() {
	if m.checkAlarms(); len(m.cohorts) > 0 {
		for _, h := range slices.Clone(m.cohorts) {
			h.advance()
		}
		m.checkAlarms()
	}
	if len(m.due) == 0 {
		return
	}
	m.judge(&m.due)
	m.conclude()
	m.checkAlarms()
	m.follow(&m.due)
	m.commit(m.due)
	m.resetAlarms()
	m.announce()
}

// dated computes a function of the calendar, without big numbers if it can.
func dated(dates *calendar.Calendar, f logic.CalendarFunction, args []Value) Value {
	x, y := args[0], args[len(args)-1]
	switch {
	case f == logic.DayOf && x.den != 1:
		x = x.floor()
		y = x
	case f == logic.Opening && x.den > 1:
		whole := x.floor()
		before, after := dated(dates, f, []Value{whole}), dated(dates, f, []Value{whole.plus(Integer(1))})
		if before == after {
			return before
		}
		return before.plus(x.plus(whole.negated()))
	}
	if x.den == 1 && y.den == 1 {
		return Integer(bailout.Must(dates.Whole(f, x.num, y.num)))
	}
	return Number(bailout.Must(dates.Compute(f, []*big.Rat{x.Rat(), y.Rat()}[:len(args)]...)))
}
