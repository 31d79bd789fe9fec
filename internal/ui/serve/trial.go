package serve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/format/logs"
	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/monitor"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/trace"
	"github.com/clprove/clprove/logic"
)

// A trial is a run that someone is trying out. It lives in the address of its page, so the
// browser's history goes back in it, and it is followed anew whenever the file changes.
type trial struct {
	AfterLog bool
	Start    string   // a time
	Facts    []string // at the start, as for --set
	Moves    []string // each is a step or a wait as for --after, with a line for each fact that it sets

	Contracts []string // to follow, or nil for those that the server was started with
}

// otherAction is the line of a move that says that it also holds an undeclared action.
const otherAction = "…"

func readTrial(query url.Values) trial {
	t := trial{query.Has("log"), query.Get("start"), lines(strings.Join(query["set"], "\n")), nil, query["contract"]}
	for _, move := range query["do"] {
		if parts := lines(move); parts != nil {
			t.Moves = append(t.Moves, strings.Join(parts, "\n"))
		}
	}
	return t
}

func lines(text string) (all []string) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			all = append(all, line)
		}
	}
	return all
}

func (t trial) query() url.Values {
	query := url.Values{"set": t.Facts, "do": t.Moves, "contract": t.Contracts}
	if t.AfterLog {
		query.Set("log", "")
	} else {
		query.Set("start", t.Start)
	}
	return query
}

func (t trial) address(page string) string { return page + "?" + t.query().Encode() }

func (t trial) upTo(moves int) trial {
	t.Moves = t.Moves[:moves]
	return t
}

func (t trial) then(move string) trial {
	t.Moves = append(slices.Clone(t.Moves), move)
	return t
}

// trialOf returns the trial of a run that an analysis has found.
func trialOf(run *trace.Run) (t trial) {
	given := run.Module.Facts()
	facts := func(values []logic.Assignment) (texts []string) {
		for _, a := range values {
			if s := a.Target.Symbol(); slices.Contains(given, s) || s.Kind == logic.Constant && s.Value == nil {
				texts = append(texts, notation.String(a.Target)+"="+notation.Show(a.Value, s.As, run.Module.Calendar))
			}
		}
		return texts
	}
	when := func(s trace.State) string {
		return string(monitor.Number(s.Time().Number()).AppendTime(nil, calendar.Of(run.Module.Calendar)))
	}
	if t.Facts = facts(slices.Concat(run.Constants, run.Start.Values)); run.Start.Time() != nil {
		t.Start = when(run.Start)
	}
	now, before := run.Start.Time(), run.Start.Values
	for i, s := range run.Transitions {
		if s.Time() != nil && s.Time() != now {
			t.Moves, now = append(t.Moves, when(s)), s.Time()
		}
		if s.Closed && i == len(run.Transitions)-1 {
			t.Moves = append(t.Moves, "1 second")
		} else if !s.Tick {
			// A state leaves out what has its default value, where a move leaves out what stays.
			values := slices.Clone(s.Values)
			for _, a := range before {
				if s.Value(a.Target) == nil {
					values = append(values, logic.Assignment{Target: a.Target, Value: model.Default(a.Target.Sort())})
				}
			}
			move := append([]string{cmp.Or(strings.Join(notation.Strings(s.Done), " & "), "{}")}, facts(values)...)
			if s.Other {
				move = append(move, otherAction)
			}
			t.Moves, before = append(t.Moves, strings.Join(move, "\n")), s.Values
		}
	}
	return t
}

// An event is the start of a trial, or one of its moves, with what came of it.
type event struct {
	Time     monitor.Value
	Timed    bool
	Steps    []monitor.Step
	Waits    []int // for each wait, how many of the steps came before it
	Found    []*monitor.Violation
	Settled  []*monitor.Violation
	Void     []monitor.VoidAct
	Warnings []string
}

// A moveError is a mistake in one move. The trial up to it is good.
type moveError struct {
	index int
	error
}

// follow runs a trial. There is an event for the start, and one for each move.
func (t trial) follow(ctx context.Context, config *Config, module *clprove.Module) (run *clprove.Run, events []*event, err error) {
	w, done, err := config.Watch(module, t.AfterLog)
	if err != nil {
		return nil, nil, err
	}
	defer done()
	if t.Contracts != nil {
		w.Contracts = slices.DeleteFunc(slices.Clone(module.Contracts), func(c *spec.Contract) bool { return !slices.Contains(t.Contracts, c.Name) })
		if len(w.Contracts) == 0 {
			return nil, nil, fmt.Errorf("the file has no contract `%s`", t.Contracts[0])
		}
	}
	events = []*event{{}}
	last := func() *event { return events[len(events)-1] }
	w.Found = func(v *monitor.Violation) { last().Found = append(last().Found, v) }
	w.Settled = func(v *monitor.Violation) { last().Settled = append(last().Settled, v) }
	w.Void = func(v monitor.VoidAct) { last().Void = append(last().Void, v) }
	w.Warn = func(message string) { last().Warnings = append(last().Warnings, message) }
	w.Doubt = w.Warn
	if !t.AfterLog {
		start, err := typed(module).ParseTime(t.Start)
		if err != nil {
			return nil, nil, fmt.Errorf("the start: %w", err)
		}
		w.Start, w.Until = &start, nil
	}
	facts, err := typed(module).ParseFacts(module, t.Facts)
	if err != nil {
		return nil, nil, err
	}
	w.Facts = append(w.Facts, facts...)
	last().Steps = []monitor.Step{{Facts: w.Facts}}
	if run, err = clprove.Monitor(ctx, w); err != nil {
		return nil, nil, err
	}
	last().Time, last().Timed = run.Now()
	for i, text := range t.Moves {
		events = append(events, &event{})
		if err := last().take(run, module, text); err != nil {
			return nil, nil, moveError{i, err}
		}
	}
	return run, events, nil
}

func (e *event) take(run *clprove.Run, module *clprove.Module, text string) error {
	parts := lines(text)
	moves, err := typed(module).ParseRun(module, parts[0])
	if err != nil {
		return err
	}
	facts, err := typed(module).ParseFacts(module, slices.DeleteFunc(slices.Clone(parts[1:]), func(line string) bool { return line == otherAction }))
	if err != nil {
		return err
	}
	for _, move := range moves {
		now, timed := run.Now()
		switch {
		case move.Until == nil:
			if move.Facts, move.Time, move.Timed = facts, now, timed; slices.Contains(parts, otherAction) {
				move.Other++
			}
			e.Steps, err = append(e.Steps, move.Step), run.Step(&move.Step)
		case !timed:
			err = errors.New("time cannot pass after a log without times")
		case len(facts) > 0:
			err = errors.New("values change in a step, and not while time passes")
		default:
			e.Waits, err = append(e.Waits, len(e.Steps)), run.Wait(move.Until(now), false)
		}
		if err != nil {
			return err
		}
	}
	e.Time, e.Timed = run.Now()
	return nil
}

// typed returns the format of what is typed on the page, whatever that of the log may be.
func typed(module *clprove.Module) logs.Format {
	return logs.Format{Zone: calendar.Of(module.Calendar).Zone()}
}
