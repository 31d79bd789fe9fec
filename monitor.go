package clprove

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/clprove/clprove/contract"
	"github.com/clprove/clprove/contract/logs"
	"github.com/clprove/clprove/contract/monitor"
	"github.com/clprove/clprove/logic"
)

// A Watch says which run to follow through which contracts. Its parts come in
// the order of these fields, and any but the first two may be left out.
type Watch struct {
	Module    *logic.Module
	Contracts []*logic.Contract

	Start *monitor.Value // when the contracts start; by default the first time in the log
	Facts []monitor.Fact // at the start, in place of any that the log gives there

	Log     io.Reader // JSON Lines or CSV, read as it arrives
	LogName string    // for messages
	Format  logs.Format

	Steps []monitor.Step // taken after those of the log
	Until *monitor.Value // deadlines that pass before this time are judged too

	monitor.Observer
}

// Monitor follows a run, and tells the observer of each violation when it
// happens. It returns the monitor at the end of the run, which knows what is
// then in force. If ctx ends it returns the monitor so far, with that error.
func Monitor(ctx context.Context, w Watch) (*monitor.Monitor, error) {
	var networks []*contract.Network
	for _, source := range w.Contracts {
		network, err := contract.CompileWithBindings(w.Module, source)
		if err != nil {
			return nil, err
		}
		networks = append(networks, network)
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
	if err := w.finish(m, networks); err != nil {
		return nil, err
	}
	return m, nil
}

// entriesPerLook is how many entries are read between looks at the context.
const entriesPerLook = 16

func (w Watch) followLog(ctx context.Context, m *monitor.Monitor) error {
	if w.Log == nil {
		return w.start(m, monitor.Step{})
	}
	log := logs.NewReader(w.LogName, w.Log, w.Module, w.Format, w.Warn)
	for count := 0; ; count++ {
		if count%entriesPerLook == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		entry, err := log.Next()
		switch {
		case err != nil && ctx.Err() != nil:
			return ctx.Err() // a line that was cut short is no mistake
		case err == io.EOF && count == 0:
			w.warn(w.LogName + " has no entries")
			return w.start(m, monitor.Step{})
		case err == io.EOF:
			return nil
		case err != nil:
			return err
		case count == 0 && !entry.Acts:
			err = w.start(m, entry.Step)
		case count == 0:
			// The contracts start just before the first step. Its constants hold there too.
			first := monitor.Step{Time: entry.Time, Timed: entry.Timed}
			first.Facts = slices.DeleteFunc(slices.Clone(entry.Facts), func(f monitor.Fact) bool { return f.Name.Kind != logic.Constant })
			if err = w.start(m, first); err == nil {
				err = m.Step(&entry.Step)
			}
		default:
			err = m.Step(&entry.Step)
		}
		if err != nil {
			return log.Blame(err)
		}
	}
}

func (w Watch) start(m *monitor.Monitor, first monitor.Step) error {
	first.Facts = append(slices.DeleteFunc(first.Facts, func(logged monitor.Fact) bool {
		return slices.ContainsFunc(w.Facts, func(f monitor.Fact) bool { return f.Name == logged.Name && slices.Equal(f.Args, logged.Args) })
	}), w.Facts...)
	if w.Start != nil {
		first.Time, first.Timed = *w.Start, true
	}
	return m.Start(&first)
}

func (w Watch) finish(m *monitor.Monitor, networks []*contract.Network) error {
	last, timed := m.Now()
	hasDeadlines := slices.ContainsFunc(networks, func(network *contract.Network) bool {
		return slices.ContainsFunc(network.Nodes, func(n *contract.Node) bool { return n.Deadlines != nil })
	})
	if !timed && hasDeadlines && w.Log != nil && m.Steps() > 0 {
		w.warn(w.LogName + " gives no time, so no deadline has passed in it; say with --time which key or column holds it")
	}
	if w.Until == nil {
		return nil
	}
	if !timed && hasDeadlines {
		return errors.New("--at needs to know when the run happened; give the log times, or give --start")
	}
	err := m.Wait(*w.Until)
	if errors.Is(err, monitor.ErrBackwards) {
		return fmt.Errorf("--at %s is before the last event, at %s", w.Until.AppendTime(nil), last.AppendTime(nil))
	}
	return err
}

func (w Watch) warn(message string) {
	if w.Warn != nil {
		w.Warn(message)
	}
}
