package logs

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
)

// maxTitleRows is how many rows may stand above the header.
const maxTitleRows = 50

// rows are those of CSV or of a worksheet.
type rows interface {
	// next returns the cells of a row, or [io.EOF], and gives the reader its line.
	next() ([]field, error)
	written() string
	String() string
}

// A table reads a header, and then one step from each row.
type table struct {
	*reader
	rows    rows
	columns []*key
	header  int // its line
	known   int // how many of its names mean something
	begun   bool
}

func (t *table) written() string { return t.rows.written() }

func (t *table) String() string {
	return fmt.Sprintf("%s, with its header in line %d", t.rows, t.header)
}

// findHeader passes over titles to the first row that names the column of the action, or those of values.
func (t *table) findHeader() error {
	var widest error = io.EOF
	for tried, width := 0, 0; tried < maxTitleRows; tried++ {
		row, err := t.rows.next()
		if err == io.EOF {
			break
		} else if err != nil {
			return err
		}
		if t.tryHeader(row) {
			return nil
		}
		if slices.ContainsFunc(row, func(f field) bool { return t.actions.find(string(f.text)) != nil }) && width > 0 {
			break // the data has begun
		}
		if n := filled(row); n > width {
			wanted := "`action`, `event` or `done`"
			if t.format.Action != "" {
				wanted = "`" + t.format.Action + "`"
			}
			width, widest = n, t.placed(mistakef(nil, "the header has no column %s; say with --action which column holds the action", wanted))
		}
	}
	return widest
}

func filled(row []field) (n int) {
	for _, f := range row {
		if len(f.text) > 0 {
			n++
		}
	}
	return n
}

// tryHeader takes a row for the header if it can be one, and is a better one than there is.
func (t *table) tryHeader(row []field) bool {
	columns := make([]*key, len(row))
	known, facts, acts, timed := 0, 0, false, false
	for i, f := range row {
		k := *t.key(f.text)
		k.fits = slices.Clone(k.fits)
		if columns[i] = &k; k.isKnown() {
			known++
		}
		if k.fact != nil {
			facts++
		}
		acts, timed = acts || k.action > 0, timed || k.time > 0
	}
	ofValues := t.format.Action == "" && facts > 0 && (timed || known == filled(row))
	if known <= t.known || !acts && !ofValues {
		return false
	}
	t.columns, t.header, t.known, t.tabular = columns, t.entry.Line, known, true
	return true
}

// begin settles the header, when the first row of data has come.
func (t *table) begin() error {
	t.begun = true
	line := t.entry.Line
	t.entry.Line = t.header
	named := slices.Concat(strings.Split(t.format.Time, ","), t.format.Args, slices.Sorted(maps.Keys(t.format.Only)))
	for _, name := range named {
		name = name[strings.IndexByte(name, '=')+1:]
		if name != "" && !slices.ContainsFunc(t.columns, func(k *key) bool { return fit(name, t.mapped(k.name)) > 0 }) {
			t.source = nil // the row at hand is not the header
			return mistakef(nil, "the header has no column `%s`", name)
		}
	}
	for slot := actionSlot; slot < len(t.slots); slot++ {
		t.keepBest(slot)
	}
	for _, k := range t.columns {
		if k.fact == nil {
			t.noteKey(k)
		}
	}
	t.entry.Line = line
	return nil
}

// keepBest keeps an empty cell from leaving a slot to a lesser column, unless that is the trace's.
func (t *table) keepBest(slot int) {
	best := uint8(math.MaxUint8)
	for _, k := range t.columns {
		if n := *k.rank(slot); n > 0 {
			best = min(best, n)
		}
	}
	for _, k := range t.columns {
		if n := k.rank(slot); *n > best && (slot < 0 || *n != ofContext) {
			*n = 0
		}
	}
}

func (t *table) next() error {
	for {
		row, err := t.rows.next()
		if err != nil {
			return err
		}
		if t.isNoData(row) || !t.begun && (t.tryHeader(row) || t.isUnits(row)) {
			continue
		}
		if !t.begun {
			if err := t.begin(); err != nil {
				return err
			}
		}
		for i, f := range row {
			switch {
			case len(f.text) == 0:
			case i < len(t.columns):
				t.addCell(t.columns[i], f)
			default:
				if text, is := t.rows.(*csvRows); is {
					return mistakef(nil, "the header has %d cells, but this row has %d; put a cell that holds `%c` in quotes", len(t.columns), len(row), text.separator)
				}
			}
		}
		return nil
	}
}

// addCell also takes apart the lists of objects in OCEL's CSV: ['a', 'b'].
func (t *table) addCell(k *key, f field) {
	if f.text[0] != '[' || !strings.HasPrefix(k.name, "ocel:type:") {
		t.add(k, f, false)
		return
	}
	for i, id := range bytes.Split(bytes.Trim(f.text, "[]"), []byte(",")) {
		if id = bytes.Trim(id, ` '"`); len(id) > 0 {
			t.add(k, field{id, loose}, i > 0)
		}
	}
}

// isUnits reports whether a row has only words such as kg, and those where no row of data could have just that.
func (t *table) isUnits(row []field) bool {
	for i, f := range row {
		if len(f.text) == 0 {
			continue
		} else if i >= len(t.columns) || bytes.ContainsAny(f.text, "0123456789") || t.actions.find(string(f.text)) != nil {
			return false
		} else if k := t.columns[i]; k.action > 0 || k.fact != nil && !k.fact.Sort.Numeric() {
			return false
		}
	}
	t.warnings.tell(" units", "%s has no action and no number, so it is taken for units and passed over", t.here())
	return true
}

// isNoData reports whether a row is empty, a remark, a row of totals, or the header once more.
func (t *table) isNoData(row []field) bool {
	first := slices.IndexFunc(row, func(f field) bool { return len(f.text) > 0 })
	if first < 0 {
		return true
	}
	text := row[first].text
	switch c := text[0] | 0x20; {
	case first < len(t.columns) && t.columns[first].name == string(text) && len(row) == len(t.columns):
		return slices.EqualFunc(row, t.columns, func(f field, k *key) bool { return string(f.text) == k.name })
	case (c < '0' || c == '`') && isRemark(text):
		return filled(row) == 1 || !t.begun && bytes.HasPrefix(text, []byte("# "))
	case c != 't' && c != 's' && c != 'g' || len(text) > len("grand total:"):
		return false
	}
	for i, k := range t.columns[:min(len(row), len(t.columns))] {
		if i != first && len(row[i].text) > 0 && (k.time > 0 || k.action > 0 || k.date) {
			return false
		}
	}
	return slices.Contains([]string{"total", "totals", "sum", "subtotal", "grandtotal"}, fold(string(text))) && t.actions.find(t.mapped(string(text))) == nil
}
