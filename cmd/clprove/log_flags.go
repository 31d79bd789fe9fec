package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/clprove/clprove/internal/format/logs"
	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/ui/render"
)

// logFlags say how a log is written.
type logFlags struct {
	Explain bool     `group:"Reading the log" help:"Show on standard error how the first rows were read."`
	Time    string   `group:"Reading the log" placeholder:"KEY" help:"The key or column of the time, or DATE,CLOCK for two (default: time, timestamp or date)."`
	Action  string   `group:"Reading the log" placeholder:"KEY" help:"The key or column of the action (default: done, action, event or activity)."`
	Args    []string `group:"Reading the log" placeholder:"KEY" help:"The keys or columns of the arguments, in order or as PARAMETER=KEY (default: the parameters' names)."`
	Map     []string `group:"Reading the log" placeholder:"THEIRS=OURS" sep:"none" help:"Read an action, a key or a value of the log as one of the contract. May be repeated."`
	Ignore  []string `group:"Reading the log" placeholder:"NAME" sep:"none" help:"Let a name of the log mean nothing; * stands for any text. May be repeated."`
	Only    []string `group:"Reading the log" placeholder:"KEY=VALUE" sep:"none" help:"Leave out the rows that have another value under this key. May be repeated."`

	Dates   logs.Dates   `group:"Reading the log" placeholder:"READING" enum:",dmy,mdy,ymd,unix,ms,excel" default:"" help:"Read dates with the day, the month or the year first (dmy, mdy, ymd), or numbers as seconds, milliseconds or days (unix, ms, excel)."`
	LogZone string       `group:"Reading the log" placeholder:"ZONE" help:"The zone of times that name none, if it is not the contract's."`
	DST     logs.DST     `group:"Reading the log" name:"dst" placeholder:"CHOICE" enum:",earlier,later" default:"" help:"Read an hour that the clocks skip or show twice as the earlier or the later instant."`
	Untimed bool         `group:"Reading the log" help:"Let a row without a time take none, though the contract reads time."`
	Decimal logs.Decimal `group:"Reading the log" placeholder:"MARK" enum:",point,comma" default:"" help:"The mark before decimals: point or comma."`

	Order    logs.Order    `group:"Reading the log" placeholder:"ORDER" enum:",time,newest-first,file" default:"" help:"Sort a file by time (time), with the lower of two rows of one time first (newest-first), or not at all (file)."`
	Lateness time.Duration `group:"Reading the log" placeholder:"DURATION" help:"Take a stream that is out of order by up to this much, such as 30s."`
	Encoding string        `group:"Reading the log" placeholder:"NAME" help:"The encoding, such as windows-1252 (default: UTF-8, or UTF-16 with its mark)."`
	Sheet    string        `group:"Reading the log" placeholder:"NAME" help:"The sheet of a workbook (default: the first that has a header)."`
	NoQuotes bool          `group:"Reading the log" help:"Take a quote in a table for a character like any other."`
}

// log returns a log about a module, as yet without inputs.
func (f logFlags) log(term *terminal, module *spec.Module) (log logs.Log, err error) {
	log = logs.Log{Module: module, Lateness: f.Lateness, Format: logs.Format{
		Time: f.Time, Action: f.Action, Args: f.Args, Ignore: f.Ignore, Zone: calendar.Of(module.Calendar).Zone(),
		Untimed: f.Untimed, Dates: f.Dates, DST: f.DST, Decimal: f.Decimal, Order: f.Order, Encoding: f.Encoding, Sheet: f.Sheet, NoQuotes: f.NoQuotes,
	}}
	if f.Explain {
		log.Explain = func(text string) { render.Lines(term.stderr, text) }
	}
	if f.Lateness < 0 {
		return log, errors.New("--lateness cannot be negative")
	}
	if f.LogZone != "" {
		if log.Zone, err = calendar.LoadZone(f.LogZone); err != nil {
			return log, fmt.Errorf("--log-zone: %w", err)
		}
	} else if term.zone != nil && term.zone.String() != log.Zone.String() {
		term.warnf("the calendar names the zone %s, so --zone has no effect; give --log-zone if the log is in another", log.Zone)
	}
	if log.Map, err = pairs("--map", f.Map); err != nil {
		return log, err
	}
	log.Only, err = pairs("--only", f.Only)
	return log, err
}

// typed returns the format of the values in other flags, which are in the contract's zone whatever the log's.
func (f logFlags) typed(module *spec.Module) logs.Format {
	return logs.Format{Zone: calendar.Of(module.Calendar).Zone(), Dates: f.Dates, DST: f.DST}
}

// pairs reads the values of a flag that are written a=b.
func pairs(flag string, values []string) (all map[string]string, err error) {
	for _, value := range values {
		key, meaning, _ := strings.Cut(value, "=")
		if _, twice := all[key]; key == "" || meaning == "" || twice {
			return nil, fmt.Errorf("%s %s: write two names with = between them, and give each first name once", flag, value)
		} else if all == nil {
			all = map[string]string{}
		}
		all[key] = meaning
	}
	return all, nil
}

// openLogs gives a log the inputs at these paths, where - is standard input. The caller closes them.
func (t *terminal) openLogs(log *logs.Log, paths ...string) (closeAll func(), err error) {
	var files []io.Closer
	closeAll = func() {
		for _, file := range files {
			file.Close()
		}
	}
	var seen []os.FileInfo
	for i, path := range paths {
		info, _ := os.Stat(path)
		if slices.Contains(paths[:i], path) || slices.ContainsFunc(seen, func(other os.FileInfo) bool { return os.SameFile(info, other) }) {
			closeAll()
			return nil, fmt.Errorf("%s is given twice, so each of its rows would count twice", path)
		}
		name, file, err := t.open(path)
		if err != nil {
			closeAll()
			return nil, err
		}
		files, seen, log.Inputs = append(files, file), append(seen, info), append(log.Inputs, logs.Input{Name: name, Reader: file})
	}
	return closeAll, nil
}
