// Package logs reads the steps of a run from JSON, CSV, XES, OCEL or a workbook, in order of time.
//
// Each format only splits its input into rows of cells with keys. One reader
// turns a row into an entry, so names and values mean the same in all of them.
package logs

import (
	"cmp"
	"io"
	"time"

	"github.com/clprove/clprove/internal/trusted/monitor"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/syntax"
)

// MaxLine bounds one entry of a log, in bytes, so that a file that is no log cannot fill the memory.
const MaxLine = 16 << 20

// A Log is what happened to a module, with how to read it.
type Log struct {
	Inputs []Input // several are merged by time
	Module *spec.Module
	Format

	Timed    bool          // the verdict depends on when things happened
	Follow   bool          // wait at the end of the input, which is one file, for more
	Lateness time.Duration // how far a stream may be out of order
	From     Position      // how far an earlier run has come

	// Each of these may be nil.
	Warn    func(string) // hears once of each name that the module does not declare
	Doubt   func(string) // hears of each reason why the log may have been misunderstood
	Explain func(string) // hears how the first rows were read
	// Idle is called before waiting for more input, with how long none has come, and again after the time that it returns, unless that is 0.
	Idle func(quiet time.Duration) (time.Duration, error)
}

// An Input is a file or a stream. One that has ReadAt and Seek is a file, whose rows may come in any order.
type Input struct {
	Name   string // for messages; its extension tells the format
	Reader io.Reader
}

// A Format says where a log keeps what, and how it writes it. The zero Format is the defaults.
type Format struct {
	Time   string // the key or column of the time, or those of the date and the clock with a comma between
	Action string // that of the action
	// Args names the keys or columns that hold the arguments of an action that is
	// written without them. `amount=total` gives a parameter its own, and bare
	// names are taken in order. By default a parameter has the one of its name.
	Args   []string
	Map    map[string]string // the module's name for an action, a key or a value of the log
	Ignore []string          // names that mean nothing; a pattern with * spares those that are declared
	Only   map[string]string // a row is left out if it has another value under one of these keys

	Zone    *time.Location // of times that name none; by default the calendar's
	Dates   Dates
	DST     DST
	Decimal Decimal
	Order   Order
	Untimed bool // it is meant that a row may have no time

	Encoding string // as the WHATWG standard names it; by default UTF-8
	Sheet    string // of a workbook; by default the first that has a header
	NoQuotes bool   // a quote in a table is a character like any other
}

// An Entry is one line, row or event of a log.
type Entry struct {
	monitor.Step
	// Acts is false if the entry has no place for an action. The first entry then sets the starting facts.
	Acts bool

	count int64  // its number in the log, from 1
	first uint64 // the digest of the first entry
}

// Blame gives an error the place of an entry.
func (log Log) Blame(entry *Entry, err error) error {
	source := &syntax.Source{Name: cmp.Or(entry.File, log.Inputs[0].Name), LinesBefore: entry.Line - 1}
	return entryError{syntax.Errorf(syntax.Span{Source: source}, "%v", err)}
}

// An entryError has a place, but no excerpt: the text of its entry is gone.
type entryError struct{ placed *syntax.Error }

func (e entryError) Error() string { return e.placed.Span.Location() + ": " + e.placed.Message }
func (e entryError) Unwrap() error { return e.placed }
