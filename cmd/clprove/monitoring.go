package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/format/logs"
	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/internal/trusted/monitor"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/ui/render"
)

// monitorCommands are the commands that follow a run of a contract.
type monitorCommands struct {
	Monitor monitorCmd `cmd:"" group:"Contracts" help:"Check a log against a contract, or the automata of a system."`
	Duties  dutiesCmd  `cmd:"" group:"Contracts" help:"List what each party must, may and must not do after a run."`
}

// runFlags are shared by monitor and duties.
type runFlags struct {
	JSON    bool      `help:"Print the results as one JSON object."`
	Timeout timeLimit `placeholder:"DURATION" help:"Stop after this long, such as 30s (default: never)."`
	watchFlags
}

// watchFlags say which run to follow, and how its log is written.
type watchFlags struct {
	Contract string   `placeholder:"NAME" help:"Follow only this contract of the file."`
	Set      []string `placeholder:"NAME=VALUE" sep:"none" help:"Give a const or a var its value at the start. May be repeated."`
	Start    string   `placeholder:"TIME" help:"When the contract starts (default: the first time in the log)."`
	At       string   `placeholder:"TIME" help:"Also judge the deadlines that pass before this time, which may be 'now'."`

	logFlags
}

// outputSize is the buffer of a report, which can be long.
const outputSize = 64 << 10

// load reads a file, and returns the contracts to follow.
func (f runFlags) load(term *terminal, path string) (*spec.Module, []*spec.Contract, error) {
	return analysisFlags{Contract: f.Contract, judgeFlags: judgeFlags{Timeout: f.Timeout}}.load(term, path)
}

// prepare returns what the flags say to watch in a module, and the report to print.
func (f runFlags) prepare(term *terminal, module *spec.Module, contracts []*spec.Contract) (w clprove.Watch, report *render.LogReport, err error) {
	w, err = f.watch(term, module, contracts)
	return w, &render.LogReport{
		Out: bufio.NewWriterSize(term.stdout, outputSize), Style: term.style, JSON: f.JSON,
		Qualify: len(w.Contracts) > 1, Dates: calendar.Of(module.Calendar),
	}, err
}

// watch returns what the flags say to watch in a module.
func (f watchFlags) watch(term *terminal, module *spec.Module, contracts []*spec.Contract) (w clprove.Watch, err error) {
	w.Module, w.Contracts = module, contracts
	w.Warn = func(message string) { term.warnf("%s", message) }
	if w.Log, err = f.log(term, module); err != nil {
		return w, err
	}
	if w.Facts, err = logs.ParseFacts(w.Module, f.Set); err != nil {
		return w, fmt.Errorf("--set: %w", err)
	}
	if w.Start, err = timeFlag("--start", f.Start, w.Log.Format); err != nil {
		return w, err
	}
	if w.Until, err = timeFlag("--at", f.At, w.Log.Format); err != nil {
		return w, err
	}
	return w, nil
}

func timeFlag(flag, text string, format logs.Format) (*monitor.Value, error) {
	if text == "" {
		return nil, nil
	}
	if text == "now" {
		text = time.Now().UTC().Format(time.RFC3339)
	}
	value, err := format.ParseTime(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", flag, err)
	}
	return &value, nil
}

// follow runs a watch on the logs at some paths, where "-" is standard input.
func (f runFlags) follow(ctx context.Context, term *terminal, w clprove.Watch, paths []string, report *render.LogReport) (*monitor.Monitor, error) {
	ctx, cancel := f.Timeout.bound(ctx)
	defer cancel()
	// A failure to write stays with the buffer, and is reported at the end.
	w.Log.Idle = func() { _ = report.Out.Flush() }
	closeLogs, err := term.openLogs(&w.Log, paths...)
	if err != nil {
		return nil, err
	}
	defer closeLogs()
	return clprove.Monitor(ctx, w)
}

type monitorCmd struct {
	File   string   `arg:"" help:"The .cl file that holds the contract."`
	Log    []string `arg:"" help:"The log, in JSON, CSV, XES, OCEL or .xlsx; - follows standard input. Several are merged by time."`
	Follow bool     `help:"Wait at the end of the file for more, as tail -f does."`
	runFlags
	systemFlags
}

func (monitorCmd) Help() string {
	return "Examples:\n\n\tclprove monitor invoices.cl ledger.csv --at 2027-04-01\n\ttail -n +1 -f events.jsonl | clprove monitor privacy.cl -"
}

func (c *monitorCmd) Run(ctx context.Context, term *terminal) error {
	module, contracts, err := c.load(term, c.File)
	if module != nil && c.applies(module) {
		return c.watchSystem(ctx, term, module)
	}
	if err != nil {
		return err
	}
	w, report, err := c.prepare(term, module, contracts)
	if err != nil {
		return err
	}
	report.Observe(&w.Observer)
	report.Live = c.Follow || slices.Contains(c.Log, "-")
	w.Log.Follow = c.Follow
	m, err := c.follow(ctx, term, w, c.Log, report)
	if failed := report.Finish(m, err); failed != nil {
		return failed
	}
	stopped := errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
	if err != nil && !stopped {
		return err
	}
	return statusOfRun(term, report, err)
}

// statusOfRun returns what ends a command that has followed a run, up to where it was stopped if it was.
func statusOfRun(term *terminal, report *render.LogReport, stopped error) error {
	switch {
	case report.Faults() > 0:
		return exitFalse.and(term.report(stopped))
	case report.Doubts() != nil:
		return exitBadInput.and(term.report(stopped))
	}
	return stopped
}

type dutiesCmd struct {
	File  string   `arg:"" help:"The .cl file that holds the contract."`
	Log   []string `arg:"" optional:"" help:"A log of what has happened; - is standard input."`
	After string   `placeholder:"RUN" help:"Steps that happen after the log, such as 'order . pay(20) & notify'."`
	runFlags
}

func (dutiesCmd) Help() string {
	return "Examples:\n\n\tclprove duties sale.cl --after 'order . pay(20)'\n\tclprove duties invoices.cl ledger.csv --at now"
}

func (c *dutiesCmd) Run(ctx context.Context, term *terminal) error {
	module, contracts, err := c.load(term, c.File)
	if err != nil {
		return err
	}
	w, report, err := c.prepare(term, module, contracts)
	if err != nil {
		return err
	}
	if w.Steps, err = logs.ParseRun(w.Module, c.After); err != nil {
		return err
	}
	report.Count(&w.Observer)
	m, err := c.follow(ctx, term, w, c.Log, report)
	if err != nil {
		return err
	}
	if err := report.Duties(m); err != nil {
		return err
	}
	return statusOfRun(term, report, nil)
}
