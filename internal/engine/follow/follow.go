// Package follow takes a monitor through a run: a log, which may be live and may be
// resumed from a saved state, and then some steps that are typed.
package follow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/clprove/clprove/internal/format/logs"
	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/internal/trusted/monitor"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// A Watch says which run to follow through which contracts. Its parts come in
// the order of these fields, and any but the first two may be left out.
type Watch struct {
	Module    *spec.Module
	Contracts []*spec.Contract

	Start *monitor.Value // when the contracts start; by default the first time in the log
	Facts []monitor.Fact // at the start, in place of any that the log gives there

	Log logs.Log // none if it has no Inputs; its Module, Warn, Doubt and Idle are the watch's

	Moves []logs.Move    // taken after the log
	Until *monitor.Value // deadlines that pass up to this time are judged too

	Clock Clock
	Shard monitor.Shard
	State string // the file from which the run goes on, if it exists, and in which it is saved

	monitor.Observer
	Output Output
}

// An Output is where the findings go. Any of its functions may be nil.
type Output struct {
	// Flush writes out what is buffered, and with all also the violations that wait for a final status.
	Flush func(all bool) error
	// Untold returns the findings that can be written only at the end. They are saved with the state.
	Untold  func() []byte
	Restore func(untold []byte)
}

// A Run is a watch that is being followed.
type Run struct {
	*monitor.Monitor
	watch   Watch
	started bool
	clock   wallClock
	saver   saver
}

// Follow follows a run, and tells the observer of each violation when it happens. It returns the run at
// its end, which knows what is then in force. If ctx ends it returns the run so far, with that error.
func Follow(ctx context.Context, w Watch) (*Run, error) {
	w.Stop = ctx.Err
	r, err := prepare(w)
	if err == nil {
		err = r.followLog(ctx)
	}
	if err == nil {
		err = r.followMoves()
	}
	if err == nil {
		err = r.finish()
	}
	if err != nil && !errors.Is(err, ctx.Err()) {
		return nil, err
	}
	return r, err
}

func prepare(w Watch) (r *Run, err error) {
	var networks []*network.Network
	for _, source := range w.Contracts {
		compiled, err := network.CompileWithBindings(w.Module, source)
		if err != nil {
			return nil, err
		}
		networks = append(networks, compiled)
	}
	if networks == nil {
		return nil, errors.New("there is no contract to follow")
	}
	r = &Run{watch: w}
	if r.Monitor, err = monitor.New(w.Observer, networks...); err == nil && w.Shard != (monitor.Shard{}) {
		err = r.Split(w.Shard)
	}
	if err == nil && w.State != "" {
		err = r.load()
	}
	return r, err
}

func (r *Run) followLog(ctx context.Context) error {
	log := r.watch.Log
	if log.Inputs == nil {
		return nil
	}
	log.Module, log.Warn, log.Doubt, log.Idle = r.watch.Module, r.Warn, r.Doubt, r.idle
	log.Timed, log.From = r.ReadsTime(), r.saver.position
	for entry, err := range log.Entries(ctx) {
		if err != nil {
			return err
		}
		if err := r.take(entry); err != nil {
			if errors.Is(err, ctx.Err()) {
				return err
			}
			return log.Blame(entry, err)
		}
		if r.watch.State != "" {
			if err := r.passed(entry); err != nil {
				return err
			}
		}
	}
	return nil
}

// take judges an entry. If the first is a step, the contracts start just before it, at its time and with its constants.
func (r *Run) take(entry *logs.Entry) error {
	if !r.started && !entry.Acts {
		return r.start(entry.Step)
	}
	if !r.started {
		constants := slices.DeleteFunc(slices.Clone(entry.Facts), func(f monitor.Fact) bool { return f.Name.Kind != logic.Constant })
		if err := r.start(monitor.Step{Time: entry.Time, Timed: entry.Timed, Facts: constants}); err != nil {
			return err
		}
	}
	return r.Step(r.arrived(entry))
}

func (r *Run) start(first monitor.Step) error {
	w := r.watch
	first.Facts = append(slices.DeleteFunc(slices.Clone(first.Facts), func(logged monitor.Fact) bool {
		return slices.ContainsFunc(w.Facts, func(f monitor.Fact) bool {
			return f.Name == logged.Name && slices.Equal(f.Args, logged.Args)
		})
	}), w.Facts...)
	if r.started = true; w.Start != nil {
		first.Time, first.Timed = *w.Start, true
	}
	err := r.Start(&first)
	for _, clause := range r.Skipping() {
		if w.Start == nil {
			r.warn("clause `%s` has dates before the start, at %s, and they start nothing; if the contract began earlier, give --start", clause.Name, r.show(first.Time))
		}
	}
	return err
}

func (r *Run) followMoves() error {
	if !r.started {
		if err := r.start(r.firstTime()); err != nil {
			return err
		}
	}
	for i, move := range r.watch.Moves {
		now, timed := r.Now()
		var err error
		switch {
		case move.Until == nil:
			err = r.Step(&move.Step)
		case !timed:
			err = errors.New("time cannot pass in a log without times; give --start")
		default:
			err = r.Wait(move.Until(now), false)
		}
		if err != nil {
			return fmt.Errorf("step %d of the run: %w", i+1, err)
		}
	}
	return nil
}

// firstTime returns the start of a run that has no log: where its first move says, or today if time passes in it.
func (r *Run) firstTime() monitor.Step {
	moves := r.watch.Moves
	if r.watch.Start != nil || !slices.ContainsFunc(moves, func(m logs.Move) bool { return m.Until != nil }) {
		return monitor.Step{}
	}
	if moves[0].Timed {
		return monitor.Step{Time: moves[0].Time, Timed: true}
	}
	dates := r.Calendar()
	today := dates.DayOf(time.Now().Unix())
	r.warn("the run starts today, %s; give --start for another time", calendar.FormatDay(today))
	return monitor.Step{Time: monitor.Integer(dates.Midnight(today)), Timed: true}
}

func (r *Run) finish() error {
	last, timed := r.Now()
	until := r.watch.Until
	if until == nil {
		return nil
	}
	if !timed && r.ReadsTime() {
		return errors.New("--at needs to know when the run happened; give the log times, or give --start")
	}
	err := r.Wait(*until, false)
	if errors.Is(err, monitor.ErrBackwards) {
		return fmt.Errorf("--at %s is before the last event, at %s", r.show(*until), r.show(last))
	}
	return err
}

func (r *Run) show(t monitor.Value) string { return t.Shown(logic.Time, r.Calendar()) }

func (r *Run) warn(format string, args ...any) {
	if r.Warn != nil {
		r.Warn(fmt.Sprintf(format, args...))
	}
}

func (r *Run) flush(all bool) error {
	if r.watch.Output.Flush == nil {
		return nil
	}
	return r.watch.Output.Flush(all)
}

// idle is called when the log has no entry ready. It returns when it should be called again, or 0.
func (r *Run) idle(quiet time.Duration) (again time.Duration, err error) {
	again, err = r.followClock(quiet)
	if err == nil && r.saver.unsaved {
		if wait := time.Until(r.saver.next); wait <= 0 {
			err = r.save()
		} else if again == 0 || wait < again {
			again = wait
		}
	}
	return again, cmp.Or(err, r.flush(false))
}
