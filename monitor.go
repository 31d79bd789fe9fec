package clprove

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/clprove/clprove/internal/format/logs"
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

	Log logs.Log // none if it has no Inputs; its Module and Warn are the watch's

	Steps []monitor.Step // taken after those of the log
	Until *monitor.Value // deadlines that pass before this time are judged too

	monitor.Observer
}

// Monitor follows a run, and tells the observer of each violation when it
// happens. It returns the monitor at the end of the run, which knows what is
// then in force. If ctx ends it returns the monitor so far, with that error.
func Monitor(ctx context.Context, w Watch) (*monitor.Monitor, error) {
	var networks []*network.Network
	for _, source := range w.Contracts {
		compiled, err := network.CompileWithBindings(w.Module, source)
		if err != nil {
			return nil, err
		}
		networks = append(networks, compiled)
		w.Log.Timed = w.Log.Timed || slices.ContainsFunc(compiled.Nodes, func(n *network.Node) bool { return n.Timers != nil })
	}
	if networks == nil {
		return nil, errors.New("there is no contract to follow")
	}
	m, err := monitor.New(w.Observer, networks...)
	if err != nil {
		return nil, err
	}
	if err := w.followLog(ctx, m); errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return m, err
	} else if err != nil {
		return nil, err
	}
	for i := range w.Steps {
		if err := m.Step(&w.Steps[i]); err != nil {
			return nil, fmt.Errorf("step %d of the run: %w", i+1, err)
		}
	}
	if err := w.finish(m); err != nil {
		return nil, err
	}
	return m, nil
}

func (w Watch) followLog(ctx context.Context, m *monitor.Monitor) error {
	if w.Log.Inputs == nil {
		return w.start(m, monitor.Step{})
	}
	w.Log.Module, w.Log.Warn, w.Log.Doubt = w.Module, w.Warn, w.Doubt
	started := false
	for entry, err := range w.Log.Entries(ctx) {
		switch {
		case err != nil:
			return err
		case started:
			err = m.Step(&entry.Step)
		default:
			started, err = true, w.begin(m, entry)
		}
		if err != nil {
			return w.Log.Blame(entry, err)
		}
	}
	if !started {
		return w.start(m, monitor.Step{})
	}
	return nil
}

// begin takes the first entry of a log. If that is a step, the contracts start
// just before it, at its time and with its constants.
func (w Watch) begin(m *monitor.Monitor, entry *logs.Entry) error {
	if !entry.Acts {
		return w.start(m, entry.Step)
	}
	constants := slices.DeleteFunc(slices.Clone(entry.Facts), func(f monitor.Fact) bool { return f.Name.Kind != logic.Constant })
	if err := w.start(m, monitor.Step{Time: entry.Time, Timed: entry.Timed, Facts: constants}); err != nil {
		return err
	}
	return m.Step(&entry.Step)
}

func (w Watch) start(m *monitor.Monitor, first monitor.Step) error {
	first.Facts = append(slices.DeleteFunc(first.Facts, func(logged monitor.Fact) bool {
		return slices.ContainsFunc(w.Facts, func(f monitor.Fact) bool {
			return f.Name == logged.Name && slices.Equal(f.Args, logged.Args)
		})
	}), w.Facts...)
	if w.Start != nil {
		first.Time, first.Timed = *w.Start, true
	}
	return m.Start(&first)
}

func (w Watch) finish(m *monitor.Monitor) error {
	last, timed := m.Now()
	if w.Until == nil {
		return nil
	}
	if !timed && w.Log.Timed {
		return errors.New("--at needs to know when the run happened; give the log times, or give --start")
	}
	err := m.Wait(*w.Until, false)
	if errors.Is(err, monitor.ErrBackwards) {
		return fmt.Errorf("--at %s is before the last event, at %s", w.Until.Shown(logic.Time, m.Calendar()), last.Shown(logic.Time, m.Calendar()))
	}
	return err
}
