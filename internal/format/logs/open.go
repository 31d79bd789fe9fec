package logs

import (
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"compress/flate"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/clprove/clprove/internal/base/lines"
)

// bufferSize makes reading cost little beside parsing. A parser has twice as much, so it reads past the buffers before it.
const bufferSize = 32 << 10

// A source splits a log of one format into rows.
type source interface {
	// next gives the reader the cells and the line of a row, or returns [io.EOF].
	next() error
	// written returns that row as the log has it, or as near as may be.
	written() string
	// String names the format.
	String() string
}

// asFile returns all of an input that can be read more than once, or nil.
func asFile(input io.Reader) *io.SectionReader {
	file, is := input.(interface {
		io.ReaderAt
		io.Seeker
	})
	if !is {
		return nil
	}
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil || size == 0 { // a device has no size
		return nil
	}
	return io.NewSectionReader(file, 0, size)
}

// open chooses the source by the first bytes of the input, and by its name.
func (r *reader) open() error {
	input, name := bufio.NewReaderSize(r.input, bufferSize), strings.ToLower(r.name)
	file := r.file
	if startsWith(input, "\x1f\x8b") {
		unzipped, err := gzip.NewReader(input)
		if err != nil {
			return err
		}
		input, name, file = bufio.NewReaderSize(unzipped, bufferSize), strings.TrimSuffix(name, ".gz"), nil
	}
	switch {
	case startsWith(input, "PK\x03\x04") && r.endless:
		return errEndless
	case startsWith(input, "PK\x03\x04"):
		return r.openWorkbook(file, input)
	case startsWith(input, "\xd0\xcf\x11\xe0"):
		return mistakef(nil, "this is an .xls workbook, or one with a password; save it as .xlsx or CSV")
	}
	text, err := decoded(input, r.format.Encoding)
	if err != nil {
		return err
	}
	head, err := r.skipSpace(text)
	if err != nil {
		return err
	}
	extension := filepath.Ext(name)
	perLine := extension == ".jsonl" || extension == ".ndjson"
	switch {
	case extension == ".csv" || extension == ".tsv":
	case r.endless && !perLine && (head[0] == '<' || isOCEL(head)):
		return errEndless
	case head[0] == '<' && !perLine:
		r.source, r.unordered = newXES(r, text), true
		return nil
	case !perLine && r.format.Action == "" && isOCEL(head):
		r.unordered = true
		return r.openOCEL(text)
	case head[0] == '[' || bytes.HasPrefix(head, []byte("{\n")):
		r.source = newJSONDocument(r, text, head[0] == '[')
		return nil
	case head[0] == '{' || perLine || extension == ".json":
		r.source = &jsonLines{jsonObjects: jsonObjects{reader: r}, lines: newLineReader(text, r.entry.Line)}
		return nil
	}
	table := &table{reader: r, rows: newCSV(r, text)}
	r.source = table
	return table.findHeader()
}

var errEndless = errors.New("--follow reads JSON Lines or CSV, in the order in which it is written; see --lateness")

// startsWith waits for no more bytes than match.
func startsWith(input *bufio.Reader, prefix string) bool {
	for i := range len(prefix) {
		if start, err := input.Peek(i + 1); err != nil || start[i] != prefix[i] {
			return false
		}
	}
	return true
}

// decoded returns the input as UTF-8. An XML declaration may name its encoding.
func decoded(input *bufio.Reader, encoding string) (*bufio.Reader, error) {
	if encoding == "" && startsWith(input, "<?xml") {
		head, _ := input.Peek(input.Buffered())
		encoding = declaredEncoding(head)
	}
	var text io.Reader = input
	if encoding != "" && !strings.EqualFold(encoding, "utf-8") { // whose decoder would hide bad bytes
		code, err := htmlindex.Get(encoding)
		if err != nil {
			return nil, mistakef(nil, "`%s` is not a known encoding; give --encoding one such as windows-1252, shift_jis or utf-16le", short(encoding))
		}
		text = code.NewDecoder().Reader(text)
	}
	if first, _ := input.Peek(1); encoding == "" && len(first) > 0 && first[0] < utf8.RuneSelf {
		return bufio.NewReader(lines.WithLineFeeds(text)), nil
	}
	return bufio.NewReader(lines.NewReader(text)), nil
}

// skipSpace returns what has arrived of the text from its first other character on.
func (r *reader) skipSpace(text *bufio.Reader) ([]byte, error) {
	for {
		start, err := text.Peek(1)
		if err != nil {
			return nil, err
		} else if start[0] == '\n' {
			r.entry.Line++
		} else if start[0] != ' ' {
			return text.Peek(text.Buffered())
		}
		_, _ = text.Discard(1) // it has been peeked at, so it is there
	}
}

func checkEncoding(text []byte) error {
	if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		return mistakef(nil, "this is not UTF-8 text; name its encoding, as in --encoding windows-1252")
	}
	return nil
}

var errTooLong = mistakef(nil, "this entry is longer than the limit of %d MiB; is a line break or a closing quote missing?", MaxLine>>20)

// A bounded reader gives a parser MaxLine bytes for each entry, and never nothing without an error.
type bounded struct {
	input io.Reader
	used  int   // set to 0 for each entry
	err   error // the last that it gave
}

func (b *bounded) Read(buffer []byte) (n int, err error) {
	if b.used > MaxLine {
		err = errTooLong
	}
	for n == 0 && err == nil {
		n, err = b.input.Read(buffer)
	}
	b.used, b.err = b.used+n, err
	return n, err
}

// A lineReader reads lines and counts them.
type lineReader struct {
	*bufio.Scanner        // of as many whole lines as have come
	rest           []byte // of those
	number         int
}

func newLineReader(text io.Reader, before int) *lineReader {
	l := &lineReader{Scanner: bufio.NewScanner(text), number: before}
	l.Buffer(make([]byte, 2*bufferSize), MaxLine)
	l.Split(func(data []byte, atEnd bool) (int, []byte, error) {
		end := bytes.LastIndexByte(data, '\n') + 1
		if end == 0 && atEnd && l.Err() == nil { // after an error, the last line is cut off
			end = len(data)
		}
		if end == 0 {
			return 0, nil, nil
		}
		return end, data[:end], nil
	})
	return l
}

func (l *lineReader) next() (line []byte, err error) {
	if l.number++; len(l.rest) == 0 {
		if !l.Scan() {
			if err = cmp.Or(l.Err(), io.EOF); err == bufio.ErrTooLong {
				err = errTooLong
			}
			return nil, err
		}
		l.rest = l.Bytes()
	}
	if end := bytes.IndexByte(l.rest, '\n'); end >= 0 {
		line, l.rest = l.rest[:end], l.rest[end+1:]
	} else {
		line, l.rest = l.rest, nil
	}
	return line, nil
}

// isRemark reports whether a line is a comment, or the fence around pasted text.
func isRemark(line []byte) bool {
	return bytes.HasPrefix(line, []byte("#")) || bytes.HasPrefix(line, []byte("//")) || bytes.HasPrefix(line, []byte("```"))
}

// pollInterval is how often a followed file is looked at while it does not grow.
const pollInterval = 50 * time.Millisecond

// A growing file has no end. It gives nothing, after a pause, where another would give [io.EOF].
type growing struct {
	file *os.File
	read int64
}

func (g *growing) Read(buffer []byte) (int, error) {
	// Looking comes first, so that what was written before the file was replaced is still read.
	own, err := g.file.Stat()
	if err != nil {
		return 0, err
	}
	named, missing := os.Stat(g.file.Name())
	n, err := g.file.Read(buffer)
	if g.read += int64(n); err != io.EOF || !own.Mode().IsRegular() {
		return n, err
	}
	if own.Size() < g.read || missing == nil && !os.SameFile(own, named) {
		return 0, mistakef(nil, "the file was cut short or replaced; run again to follow the new one, with --state to go on from here")
	}
	time.Sleep(pollInterval)
	return 0, nil
}

// isDamage reports whether an error comes from unpacking.
func isDamage(err error) bool {
	_, corrupt := errors.AsType[flate.CorruptInputError](err)
	return corrupt || slices.ContainsFunc([]error{io.ErrUnexpectedEOF, gzip.ErrHeader, gzip.ErrChecksum, zip.ErrFormat, zip.ErrChecksum, zip.ErrAlgorithm},
		func(known error) bool { return errors.Is(err, known) })
}
