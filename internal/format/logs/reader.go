// Package logs reads the steps of a run from JSON Lines or CSV, as they arrive.
package logs

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/clprove/clprove/internal/base/lines"
	"github.com/clprove/clprove/internal/trusted/monitor"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/syntax"
)

// MaxLine bounds one entry of a log, in bytes, so that a file that is no log cannot fill the memory.
const MaxLine = 16 << 20

// bufferSize makes reading cost little beside parsing.
const bufferSize = 256 << 10

// A Format says where a log keeps what. The zero Format is the defaults.
type Format struct {
	Time   string // the key or column of the time; by default time, timestamp or date
	Action string // that of the action; by default done, action or event
	// Args names the keys or columns that hold the arguments of an action that is
	// written without them. `amount=total` gives a parameter its own, and bare
	// names are taken in order. By default a parameter has the one of its name.
	Args  []string
	Zone  *time.Location // of times that name none; nil is UTC
	Dates DateOrder
}

// An Entry is one line or row of a log.
type Entry struct {
	monitor.Step
	// Acts is false if the entry has no place for an action. The first entry then sets the starting facts.
	Acts bool
}

// A Log is a log about a module, with how to read it.
type Log struct {
	Name   string // for messages; its extension tells CSV from JSON Lines
	Input  io.Reader
	Module *spec.Module
	Format

	Warn func(string) // hears once of each name that the module does not declare; may be nil
	Idle func()       // is called before waiting for more input; may be nil
}

// A reader reads one log.
type reader struct {
	vocabulary
	name   string
	format Format
	times  timeReader
	input  *bufio.Reader
	source entries

	renamed    map[string]string // the key or column of a parameter
	positional []string
	fields     []field
}

// entries is one kind of log.
type entries interface {
	// next reads an entry into the reader, or returns [io.EOF].
	next() error
	// field finds a key or a column of that entry, unless it is missing or empty.
	field(name string, to []field) []field
	// line returns the entry as it is written.
	line() string
}

func newReader(log Log) *reader {
	format := log.Format
	r := &reader{
		vocabulary: newVocabulary(log.Module, log.Warn), name: log.Name, format: format,
		times: newTimeReader(format), renamed: map[string]string{},
	}
	r.input = bufio.NewReaderSize(lines.NewReader(bufio.NewReaderSize(log.Input, bufferSize)), bufferSize)
	for _, arg := range format.Args {
		if param, key, renamed := strings.Cut(arg, "="); renamed {
			r.renamed[param] = key
		} else {
			r.positional = append(r.positional, arg)
		}
	}
	return r
}

// read returns the next entry, which lasts until the next call, or [io.EOF].
func (r *reader) read() (*Entry, error) {
	r.reset()
	if r.source == nil {
		if err := r.open(); err != nil {
			return nil, err
		}
	}
	if err := r.source.next(); err != nil {
		return nil, r.placed(err)
	}
	return &r.entry, nil
}

// open tells the kind of the log by its name, or else by its first character.
func (r *reader) open() error {
	var first byte
	for {
		start, err := r.input.Peek(1)
		if err != nil {
			return err
		}
		first = start[0]
		if !strings.ContainsRune(" \n", rune(first)) {
			break
		}
		_, _ = r.input.Discard(1)
		if first == '\n' { // it has been peeked at, so it is there
			r.entry.Line++
		}
	}
	switch extension := strings.ToLower(filepath.Ext(r.name)); {
	case extension == ".csv" || extension == ".tsv":
	case extension == ".jsonl" || extension == ".ndjson" || extension == ".json" || first == '{' || first == '[':
		r.source = newJSONLines(r)
		return nil
	}
	table := &table{reader: r, skipped: r.entry.Line}
	r.source = table
	return r.placed(table.readHeader())
}

// A mistake is an error in an entry, with the text that it is about.
type mistake struct {
	about   string
	message string
}

func (m *mistake) Error() string { return m.message }

func mistakef(about []byte, format string, args ...any) error {
	return &mistake{string(about), fmt.Sprintf(format, args...)}
}

func (r *reader) placed(err error) error {
	if m, is := errors.AsType[*mistake](err); is {
		return r.errorAt(m.about, m.message)
	}
	return err
}

// Blame gives an error the place of an entry.
func (log Log) Blame(entry *Entry, err error) error {
	source := &syntax.Source{Name: log.Name, LinesBefore: entry.Line - 1}
	return entryError{syntax.Errorf(syntax.Span{Source: source}, "%v", err)}
}

// An entryError has a place, but no excerpt: the text of its entry is gone.
type entryError struct{ placed *syntax.Error }

func (e entryError) Error() string { return e.placed.Span.Location() + ": " + e.placed.Message }
func (e entryError) Unwrap() error { return e.placed }

func (r *reader) errorAt(about, message string) error {
	line := r.source.line()
	start := max(strings.Index(line, about), 0)
	source := &syntax.Source{Name: r.name, Text: strings.ReplaceAll(line, "\n", " "), LinesBefore: r.entry.Line - 1}
	return syntax.Errorf(syntax.Span{Source: source, Start: start, End: start}, "%s", message)
}

func checkEncoding(text []byte) error {
	if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		return mistakef(nil, "this is not UTF-8 text; save the log as UTF-8, or as UTF-16 with a byte-order mark")
	}
	return nil
}

func tooLong() error {
	return mistakef(nil, "this entry is longer than the limit of %d MiB; is a line break or a closing quote missing?", MaxLine>>20)
}

// timeNames and actionNames are where a log is expected to keep these, best first.
func (r *reader) timeNames() []string { return r.usual(r.format.Time, "time", "timestamp", "date") }

func (r *reader) actionNames() []string { return r.usual(r.format.Action, "done", "action", "event") }

func (r *reader) usual(given string, names ...string) []string {
	if given != "" {
		return []string{given}
	}
	free := names[:1]
	for _, name := range names[1:] {
		if r.values[name] == nil {
			free = append(free, name)
		}
	}
	return free
}

func (r *reader) setTime(text []byte) (err error) {
	before, wasTimed := r.times.value, len(r.times.text) > 0
	if r.entry.Time, err = r.times.read(text); err == nil && wasTimed && r.entry.Time.Compare(before) < 0 {
		return mistakef(text, "the time goes backwards, from %s to %s; sort the log by time", short(r.times.previous), short(text))
	}
	r.entry.Timed = true
	return err
}

// event adds one action, and takes its arguments from the rest of the entry if it is written without them.
func (r *reader) event(text []byte) error {
	name, list, err := r.lookup(r.actions, text)
	switch {
	case err != nil:
		return err
	case name == nil:
		r.undeclaredAction(text)
		return nil
	case list != nil || len(name.Params) == 0:
		return r.addAction(name, text, list)
	}
	r.fields = r.fields[:0]
	for _, param := range name.Params {
		key, renamed := r.renamed[param.Name]
		if !renamed {
			key = param.Name
		}
		r.fields = r.source.field(key, r.fields)
	}
	if len(r.fields) != len(name.Params) {
		r.fields = r.fields[:0]
		for _, key := range r.positional {
			r.fields = r.source.field(key, r.fields)
		}
		if r.positional == nil {
			r.fields = r.source.field("args", r.fields)
		}
	}
	if len(r.fields) < len(name.Params) {
		return mistakef(text, "%s lacks an argument; give each in a column or key of its name, or say with --args where they are",
			signature(name))
	}
	args, err := r.arguments(name, r.fields[:len(name.Params)])
	r.entry.Done = append(r.entry.Done, monitor.Action{Name: name, Args: args})
	return err
}
