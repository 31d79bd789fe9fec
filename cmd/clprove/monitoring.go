package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/base/memory"
	"github.com/clprove/clprove/internal/engine/follow"
	"github.com/clprove/clprove/internal/format/logs"
	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/internal/trusted/monitor"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/ui/english"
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
		Qualify: len(w.Contracts) > 1, Dates: calendar.Of(module.Calendar), English: english.Phrased(module),
	}, err
}

// watch returns what the flags say to watch in a module.
func (f watchFlags) watch(term *terminal, module *spec.Module, contracts []*spec.Contract) (w clprove.Watch, err error) {
	w.Module, w.Contracts = module, contracts
	w.Warn = func(message string) { term.warnf("%s", message) }
	if w.Log, err = f.log(term, module); err != nil {
		return w, err
	}
	if w.Facts, err = f.typed(module).ParseFacts(w.Module, f.Set); err != nil {
		return w, fmt.Errorf("--set: %w", err)
	}
	if w.Start, err = timeFlag("--start", f.Start, f.typed(module)); err != nil {
		return w, err
	}
	if w.Until, err = timeFlag("--at", f.At, f.typed(module)); err != nil {
		return w, err
	}
	return w, nil
}

// settings lists the flags that bear on the verdict, as they were typed.
func (f watchFlags) settings() (flags []string) {
	for _, flag := range []struct {
		name   string
		values []string
	}{
		{"contract", []string{f.Contract}}, {"start", []string{f.Start}}, {"at", []string{f.At}}, {"set", f.Set},
		{"log-zone", []string{f.LogZone}}, {"map", f.Map}, {"ignore", f.Ignore}, {"only", f.Only},
	} {
		for _, value := range flag.values {
			if value != "" {
				flags = append(flags, "--"+flag.name+" "+value)
			}
		}
	}
	return flags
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
func (f runFlags) follow(ctx context.Context, term *terminal, w clprove.Watch, paths []string, report *render.LogReport) (*clprove.Run, error) {
	ctx, cancel := f.Timeout.bound(ctx)
	defer cancel()
	memory.Stream(ctx)
	w.Output = follow.Output{Flush: report.Flush, Untold: report.Untold, Restore: report.Restore}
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
	serviceFlags
	systemFlags
}

// serviceFlags are for a monitor that keeps running.
type serviceFlags struct {
	State string `group:"As a service" placeholder:"FILE" help:"Save the monitor's state here as it goes, and go on from it if it exists."`
	Shard string `group:"As a service" placeholder:"I/N" help:"Follow only the I-th of N shares of the instances, counting from 0."`
	Clock string `group:"As a service" placeholder:"CLOCK" enum:",wall,log" default:"" help:"Let deadlines pass by the wall clock while a stream is quiet, or only by the log (default: by the wall clock if the log's times seem to be its own)."`
}

func (f serviceFlags) apply(w *clprove.Watch, inputs int, live bool) error {
	w.State = f.State
	if f.Shard != "" {
		index, count, _ := strings.Cut(f.Shard, "/")
		i, badIndex := strconv.Atoi(index)
		n, badCount := strconv.Atoi(count)
		if badIndex != nil || badCount != nil || i < 0 || i >= n {
			return fmt.Errorf("--shard %s: write I/N with I from 0 to N-1, such as 0/3, 1/3 and 2/3", f.Shard)
		}
		w.Shard = monitor.Shard{Index: i, Count: n}
	}
	// An entry that waits to be merged may be in time for a deadline that the clock has passed.
	switch direct := live && inputs == 1; {
	case f.Clock == "wall" && !direct:
		return errors.New("--clock wall needs one live log, given as - or with --follow")
	case f.Clock == "wall":
		w.Clock = follow.WallClock
	case f.Clock == "" && direct:
		w.Clock = follow.AutoClock
	}
	return nil
}

func (monitorCmd) Help() string {
	return "Examples:\n\n\tclprove monitor invoices.cl ledger.csv --at 2027-04-01\n\ttail -n +1 -f events.jsonl | clprove monitor privacy.cl -"
}

func (c *monitorCmd) Run(ctx context.Context, term *terminal) error {
	module, contracts, err := c.load(term, c.File)
	if module != nil && c.applies(module) {
		if c.serviceFlags != (serviceFlags{}) {
			return errors.New("--state, --shard and --clock are for contracts, and this log is checked against a system")
		}
		return c.watchSystem(ctx, term, module)
	}
	if err != nil {
		return err
	}
	w, report, err := c.prepare(term, module, contracts)
	if err != nil {
		return err
	}
	for _, trap := range clprove.Traps(module, contracts...) {
		term.warnf("%s: %s", trap.Span.Location(), trap.Message)
	}
	report.Observe(&w.Observer)
	report.Live = c.Follow || slices.Contains(c.Log, "-")
	w.Log.Follow = c.Follow
	if err := c.apply(&w, len(c.Log), report.Live); err != nil {
		return err
	}
	run, err := c.follow(ctx, term, w, c.Log, report)
	if run == nil {
		return cmp.Or(report.Finish(nil, err), err)
	}
	if failed := report.Finish(run.Monitor, err); failed != nil {
		return failed
	}
	if failed := run.Close(); failed != nil {
		return failed
	}
	return statusOfLog(report.Faults(), report.Doubts()).and(term.report(err))
}

// statusOfLog is that of a run with so many faults and doubts.
func statusOfLog(faults, doubts int) exitStatus {
	switch {
	case faults > 0:
		return exitFalse
	case doubts > 0:
		return exitBadInput
	}
	return exitHolds
}

type dutiesCmd struct {
	File  string   `arg:"" help:"The .cl file that holds the contract."`
	Log   []string `arg:"" optional:"" help:"A log of what has happened; - is standard input."`
	After string   `placeholder:"RUN" help:"Steps that happen after the log, such as 'order . 30 days . pay(20) & notify'. A length of time or a date lets time pass."`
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
	if w.Moves, err = c.typed(module).ParseRun(w.Module, c.After); err != nil {
		return err
	}
	report.Count(&w.Observer)
	run, err := c.follow(ctx, term, w, c.Log, report)
	if err != nil {
		return err
	}
	if err := report.Duties(run.Monitor); err != nil {
		return err
	}
	return statusOfLog(report.Faults(), report.Doubts())
}
