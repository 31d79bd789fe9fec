package follow

import (
	"fmt"
	"time"

	"github.com/clprove/clprove/internal/format/logs"
	"github.com/clprove/clprove/internal/trusted/monitor"
)

// A Clock says what makes time pass while a log has no entry ready.
type Clock uint8

// The clocks.
const (
	LogClock  Clock = iota // nothing does
	AutoClock              // the wall clock, if the log's times seem to be its own
	WallClock
)

const (
	// grace is how long after a deadline an entry that is in time may still arrive. Logs often round their times down to a second.
	grace = time.Second
	// recent is how old an entry can be for its time to be taken for the wall clock's.
	recent = time.Minute
)

// A wallClock is what is known of how a live log's times relate to the machine's.
type wallClock struct {
	entries, seen int           // how many have come, and how many had when the log was last idle
	quiet         time.Time     // since when none has
	resumed       time.Time     // when a saved state was loaded
	lag           time.Duration // how long the last took to arrive, if it was waited for
	live          bool
	ahead         bool // the clock has taken the monitor past the last entry
	doubted       bool
}

// arrived returns the step of an entry. One that the clock has overtaken is judged at the time that the monitor has reached.
func (r *Run) arrived(entry *logs.Entry) *monitor.Step {
	c := &r.clock
	if c.entries++; !c.ahead || !entry.Timed {
		return &entry.Step
	}
	now, _ := r.Now()
	if c.ahead = entry.Time.Compare(now) < 0; !c.ahead {
		return &entry.Step
	}
	if !c.doubted && r.Doubt != nil {
		r.Doubt(fmt.Sprintf("line %d is dated %s, but came after the deadlines up to %s had been judged by the wall clock; for a stream that runs late, give --clock log",
			entry.Line, r.show(entry.Time), r.show(now)))
	}
	late := entry.Step
	late.Time, c.doubted = now, true
	return &late
}

func timeOf(v monitor.Value) time.Time {
	seconds, nanoseconds, _ := v.Unix()
	return time.Unix(seconds, nanoseconds)
}

// followClock judges the deadlines that have passed by the wall clock, and returns how long it is to the next, or 0.
func (r *Run) followClock(quiet time.Duration) (again time.Duration, err error) {
	c, wall := &r.clock, time.Now()
	if r.watch.Clock == LogClock {
		return 0, nil
	}
	if c.entries != c.seen || c.quiet.IsZero() {
		r.compareClocks(wall)
	}
	if quiet < grace {
		return grace - quiet, nil // the log may only be slow to read
	}
	if start := r.watch.Start; !r.started && start != nil && (r.watch.Clock == WallClock || c.quiet.Sub(timeOf(*start)) < recent) {
		c.live, err = true, r.start(monitor.Step{})
	}
	for _, timed := r.Now(); err == nil && timed && c.live; {
		at, found := r.Deadline()
		if !found {
			break
		}
		passed := timeOf(at).Add(c.lag + grace)
		if c.entries == 0 && passed.Before(c.resumed) && !r.watch.Log.Follow {
			passed = c.resumed.Add(recent) // what came while the monitor was down may still be on its way
		}
		if wait := passed.Sub(wall); wait > 0 {
			return min(wait, recent), nil // a timer does not run while the machine sleeps
		}
		// A step at the deadline's own instant is in time, so that instant must be left behind.
		c.ahead, r.saver.unsaved = true, r.watch.State != ""
		if err = r.Wait(monitor.Instant(timeOf(at).Add(time.Millisecond)), false); err == nil {
			err = r.flush(true)
		}
	}
	return 0, err
}

// compareClocks decides, as a log falls quiet, whether its times are the wall clock's: they
// are if the last one is recent. And a deadline that lies ahead can be left to the wall clock in any case.
func (r *Run) compareClocks(wall time.Time) {
	c := &r.clock
	now, timed := r.Now()
	held := 2 * r.watch.Log.Lateness // an entry may come so late, and then wait as long to be put in order
	age := wall.Sub(timeOf(now)) - held
	deadline, found := r.Deadline()
	waited := c.seen > 0 && wall.Sub(c.quiet) > grace && r.watch.Clock != WallClock // so the entry is no part of a backlog
	if c.lag = held; c.entries > c.seen && (age < recent || waited) {
		c.lag += max(age, 0)
	}
	c.live = r.watch.Clock == WallClock || c.live && c.entries == c.seen || timed && (age < recent || found && timeOf(deadline).After(wall))
	c.seen, c.quiet = c.entries, wall
}
