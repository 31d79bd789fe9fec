package logs

import (
	"bufio"
	"encoding/csv"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/clprove/clprove/syntax"
)

// separators are what may stand between cells. The one that the header has most of does.
const separators = ",;\t|"

// A table reads CSV: a header, and then one event on each row.
type table struct {
	*reader
	rows    *csv.Reader
	limit   io.LimitedReader // what is left for the present row
	skipped int              // the lines before the header
	record  []string
	cells   [][]byte
	buffer  []byte
	taken   []int // the columns that gave this row an argument, and so give no fact

	header       []string
	columns      map[string]int // by any name that has been asked for; -1 if there is none
	time, action int
	facts        []factColumn
}

type factColumn struct {
	position int
	target   []byte
}

func (t *table) line() string {
	if t.rows == nil {
		return strings.Join(t.record, "")
	}
	return strings.Join(t.record, string(t.rows.Comma))
}

func (t *table) readHeader() error {
	t.limit = io.LimitedReader{R: t.input, N: MaxLine}
	rest := bufio.NewReader(&t.limit)
	first, err := rest.ReadString('\n')
	separator := ','
	if declared, is := strings.CutPrefix(strings.TrimSpace(first), "sep="); is && len(declared) == 1 && strings.Contains(separators, declared) { // as Excel writes it
		separator, first, t.skipped = rune(declared[0]), "", t.skipped+1
	}
	t.record, t.entry.Line = []string{first}, t.skipped+1
	if t.limit.N == 0 {
		return tooLong()
	} else if err != nil && err != io.EOF {
		return err
	}
	for _, other := range separators {
		if strings.Count(first, string(other)) > strings.Count(first, string(separator)) {
			separator = other
		}
	}
	t.rows = csv.NewReader(io.MultiReader(strings.NewReader(first), rest))
	t.rows.Comma, t.rows.TrimLeadingSpace, t.rows.ReuseRecord, t.rows.FieldsPerRecord = separator, separator != '\t', true, -1
	if err := t.readRow(); err != nil {
		return err
	}
	t.columns = map[string]int{}
	for _, name := range t.cells {
		t.header = append(t.header, syntax.Plain(string(name)))
	}
	return t.findColumns()
}

func (t *table) findColumns() error {
	seen := map[string]bool{}
	for _, name := range t.header {
		if seen[name] {
			return mistakef([]byte(name), "two columns are named `%s`", short([]byte(name)))
		}
		seen[name] = name != ""
	}
	t.time, t.action = t.firstColumn(t.timeNames()), t.firstColumn(t.actionNames())
	if t.action < 0 {
		return mistakef(nil, "the header has no column `%s`; say with --action which column holds the action",
			strings.Join(t.actionNames(), "` or `"))
	}
	for _, name := range slices.Concat([]string{t.format.Time}, t.positional, slices.Sorted(maps.Values(t.renamed))) {
		if name != "" && t.column(name) < 0 {
			return mistakef(nil, "the header has no column `%s`", name)
		}
	}
	for i, name := range t.header {
		if symbol, _, _ := t.lookup(t.values, []byte(name)); symbol != nil && i != t.time && i != t.action {
			t.facts = append(t.facts, factColumn{i, []byte(name)})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(t.values)) {
		if i := t.column(name); i >= 0 && t.values[t.header[i]] == nil && i != t.time && i != t.action {
			t.facts = append(t.facts, factColumn{i, []byte(name)})
		}
	}
	return nil
}

func (t *table) firstColumn(names []string) int {
	for _, name := range names {
		if i := t.column(name); i >= 0 {
			return i
		}
	}
	return -1
}

// column finds a column by its name, in any case if none has just that name.
func (t *table) column(name string) int {
	i, known := t.columns[name]
	if !known {
		i = slices.Index(t.header, name)
		if i < 0 {
			i = slices.IndexFunc(t.header, func(h string) bool { return strings.EqualFold(h, name) })
		}
		t.columns[name] = i
	}
	return i
}

// readRow reads the next row that is not blank into cells.
func (t *table) readRow() (err error) {
	for t.buffer = t.buffer[:0]; len(t.buffer) == 0; {
		t.limit.N = MaxLine
		t.record, err = t.rows.Read()
		if wrong, is := errors.AsType[*csv.ParseError](err); is {
			t.entry.Line, err = t.skipped+wrong.StartLine, mistakef(nil, `this row is not valid CSV: %v; put a cell that holds a quote in quotes, and write "" for the quote`, wrong.Err)
		} else if err == nil {
			line, _ := t.rows.FieldPos(0)
			t.entry.Line = t.skipped + line
		}
		if t.limit.N == 0 {
			return tooLong()
		} else if err != nil {
			return err
		}
		t.cells = t.cells[:0]
		for _, text := range t.record {
			start := len(t.buffer)
			t.buffer = append(t.buffer, strings.TrimSpace(text)...)
			t.cells = append(t.cells, t.buffer[start:])
		}
	}
	return checkEncoding(t.buffer)
}

func (t *table) next() error {
	if err := t.readRow(); err != nil {
		return err
	}
	if len(t.cells) != len(t.header) {
		return mistakef(nil, "the header has %d cells, but this row has %d; put a cell that holds `%c` in quotes",
			len(t.header), len(t.cells), t.rows.Comma)
	}
	if t.time >= 0 && len(t.cells[t.time]) > 0 {
		first := len(t.times.text) == 0
		if err := t.setTime(t.cells[t.time]); err != nil {
			return err
		}
		if first && t.times.mayBeDayNumber() {
			return mistakef(t.times.text, "`%s` is ambiguous: it could be a spreadsheet's number for a day, or Unix seconds; format the column as year-month-day, or give --dates unix", t.times.text)
		}
	}
	t.taken = t.taken[:0]
	for rest, more := t.cells[t.action], true; more; {
		var event []byte
		event, rest, more = cut(rest, "&")
		if len(event) > 0 {
			t.entry.Acts = true
			if err := t.event(event); err != nil {
				return err
			}
		}
	}
	for _, column := range t.facts {
		if text := t.cells[column.position]; len(text) > 0 && !slices.Contains(t.taken, column.position) {
			if _, err := t.addFact(column.target, t.cell(column.position)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *table) cell(column int) field {
	if t.rows.Comma == ';' {
		return field{t.cells[column], localCell}
	}
	return field{t.cells[column], cell}
}

func (t *table) field(name string, to []field) []field {
	if i := t.column(name); i >= 0 && len(t.cells[i]) > 0 {
		t.taken = append(t.taken, i)
		return append(to, t.cell(i))
	}
	return to
}
