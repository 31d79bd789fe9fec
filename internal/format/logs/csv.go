package logs

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// separators are what may stand between cells.
const separators = ",;\t|"

// csvRows reads rows of text. Only one with a quote in it needs the CSV parser.
type csvRows struct {
	*reader
	lines     *lineReader
	separator byte
	guesses   int // how many more lines may show another separator
	best      int // the most known names that a line has shown

	parser *csv.Reader
	text   []byte // the lines of the row
	given  int    // how much of them the parser has had
	row    []field
	buffer []byte
}

func newCSV(r *reader, text io.Reader) *csvRows {
	c := &csvRows{reader: r, lines: newLineReader(text, r.entry.Line), guesses: maxTitleRows}
	c.parser = csv.NewReader(c)
	c.parser.ReuseRecord, c.parser.FieldsPerRecord = true, -1
	c.separate(',')
	return c
}

func (c *csvRows) written() string { return string(bytes.TrimSuffix(c.text, []byte("\n"))) }

func (c *csvRows) String() string {
	return fmt.Sprintf("a table with %q between its cells", c.separator)
}

func (c *csvRows) separate(separator byte) {
	c.separator, c.semicolons, c.commas = separator, separator == ';', separator == ','
	c.parser.Comma, c.parser.TrimLeadingSpace = rune(separator), separator != '\t'
}

// guess takes the separator under which a line has more known names than any line before.
func (c *csvRows) guess(line []byte) {
	most := 0
	for _, separator := range []byte(separators) {
		known, cells := 0, bytes.SplitN(line, []byte{separator}, maxKeys)
		for _, name := range cells {
			if c.key(bytes.Trim(name, "\" ")).isKnown() {
				known++
			}
		}
		if known > c.best || known == 0 && c.best == 0 && len(cells) > most {
			c.best, most = known, len(cells)
			c.separate(separator)
		} else if known == c.best && most > 0 && len(cells) > most && bytes.IndexByte(line, '"') < 0 {
			most = len(cells)
			c.separate(separator)
		}
	}
}

func (c *csvRows) next() ([]field, error) {
	line, err := c.lines.next()
	c.entry.Line, c.text, c.row = c.lines.number, line, c.row[:0]
	if err != nil {
		return nil, err
	} else if c.skim == nil {
		if err := checkEncoding(line); err != nil {
			return nil, err
		}
	}
	if c.guesses > 0 && c.reader.rows == 0 && len(c.times.text) == 0 {
		c.guesses--
		if declared, is := bytes.CutPrefix(bytes.Trim(line, `" `), []byte("sep=")); is && len(declared) == 1 && strings.IndexByte(separators, declared[0]) >= 0 { // as Excel writes it
			c.separate(declared[0])
			c.guesses = 0
			return nil, nil
		}
		c.guess(line)
	}
	if !c.format.NoQuotes && bytes.IndexByte(line, '"') >= 0 {
		if line = c.skimmed(line); bytes.IndexByte(line, '"') >= 0 {
			return c.quoted(line)
		}
	}
	for {
		end := bytes.IndexByte(line, c.separator)
		if end < 0 {
			c.row = append(c.row, field{text: trim(line)})
			return c.row, nil
		}
		c.row, line = append(c.row, field{text: trim(line[:end])}), line[end+1:]
	}
}

// skimmed returns the cells of a line before its first quote if they hold the time, only that is wanted, and its quotes are closed.
func (c *csvRows) skimmed(line []byte) []byte {
	if c.skim == nil || bytes.Count(line, []byte(`"`))%2 != 0 {
		return line
	}
	head := line[:bytes.IndexByte(line, '"')]
	if bytes.Count(head, []byte{c.separator}) <= slices.Index(c.source.(*table).columns, c.skim) {
		return line
	}
	return head
}

// Read gives the parser the row, and another line of it each time that it finds a quote still open.
func (c *csvRows) Read(buffer []byte) (int, error) {
	if c.given == len(c.text) {
		line, err := c.lines.next()
		if err != nil {
			return 0, err
		}
		if c.text = append(append(c.text, line...), '\n'); len(c.text) > MaxLine {
			return 0, errTooLong
		} else if err := checkEncoding(line); err != nil {
			return 0, err
		} else if c.looksLikeRow(line) {
			return 0, mistakef([]byte(`"`), "a quote here takes in line %d, which looks like a row of its own; close it, or give --no-quotes", c.lines.number)
		}
	}
	n := copy(buffer, c.text[c.given:])
	c.given += n
	return n, nil
}

// looksLikeRow reports whether a line has a declared action, or a time, where the rows of the table have theirs.
func (c *csvRows) looksLikeRow(line []byte) bool {
	t, _ := c.source.(*table)
	cells := bytes.Split(line, []byte{c.separator})
	for i, k := range t.columns[:min(len(cells), len(t.columns))] {
		text := bytes.Trim(cells[i], `" `)
		name, _, _ := bytes.Cut(text, []byte("("))
		if k.action > 0 && c.actions.find(c.mapped(string(name))) != nil {
			return true
		} else if k.time > 0 && len(cells) >= len(t.columns) && len(text) > 0 && text[0]-'0' <= 9 {
			return true
		}
	}
	return false
}

func (c *csvRows) quoted(line []byte) ([]field, error) {
	c.buffer = append(append(c.buffer[:0], line...), '\n')
	c.text, c.given, c.parser.LazyQuotes = c.buffer, 0, false
	record, err := c.parser.Read()
	if errors.Is(err, csv.ErrBareQuote) && len(c.text) == len(line)+1 { // a quote inside a cell is just that
		c.given, c.parser.LazyQuotes = 0, true
		record, err = c.parser.Read()
	}
	if wrong, is := errors.AsType[*csv.ParseError](err); is {
		return nil, mistakef([]byte(`"`), `this row is not valid CSV: %v; write "" for a quote between quotes, or give --no-quotes`, wrong.Err)
	} else if err != nil {
		return nil, err
	}
	c.buffer = c.text
	for _, text := range record {
		start := len(c.buffer)
		c.buffer = append(c.buffer, strings.TrimSpace(text)...)
		c.row = append(c.row, field{text: c.buffer[start:]})
	}
	return c.row, nil
}
