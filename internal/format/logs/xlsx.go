package logs

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/orisano/gosax"
)

// maxWorkbook bounds a workbook that is no file, and each part of one that must be held in memory.
const maxWorkbook = 1 << 30

// A workbook is what the sheets of an .xlsx file share (ECMA-376).
type workbook struct {
	archive *zip.Reader
	strings [][]byte
	dated   []bool // by style

	Settings struct {
		Date1904 bool `xml:"date1904,attr"`
	} `xml:"workbookPr"`
	Sheets []struct {
		Name string `xml:"name,attr"`
		ID   string `xml:"id,attr"`
	} `xml:"sheets>sheet"`
	Parts []struct {
		ID     string `xml:"Id,attr"`
		Type   string `xml:"Type,attr"`
		Target string `xml:"Target,attr"`
	} `xml:"Relationship"`
	Formats []struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	} `xml:"numFmts>numFmt"`
	Styles []struct {
		Format int `xml:"numFmtId,attr"`
	} `xml:"cellXfs>xf"`
}

// openWorkbook reads the first sheet that has a header, or the one that the format names.
func (r *reader) openWorkbook(file *io.SectionReader, input io.Reader) error {
	if file == nil {
		data, err := io.ReadAll(io.LimitReader(input, maxWorkbook))
		if err != nil {
			return err
		}
		file = asFile(bytes.NewReader(data))
	}
	w, err := readWorkbook(file)
	if errors.Is(err, fs.ErrNotExist) {
		return mistakef(nil, "this archive is no .xlsx workbook; unpack it, or save it as .xlsx or CSV")
	} else if err != nil {
		return err
	}
	var chosen *table
	var refusal error
	var all []string
	for _, s := range w.Sheets {
		if all = append(all, s.Name); r.format.Sheet != "" && !strings.EqualFold(s.Name, r.format.Sheet) {
			continue
		}
		text, err := w.part(s.ID)
		if err != nil {
			return mistakef(nil, "the sheet `%s` cannot be read: %v", s.Name, err)
		}
		t := &table{reader: r, rows: &sheet{reader: r, workbook: w, title: s.Name, xml: newXMLReader(text)}}
		r.source = t
		if err := t.findHeader(); err != nil && err != io.EOF {
			refusal = cmp.Or(refusal, r.placed(err))
		} else if err == nil && chosen == nil {
			chosen = t
		} else if err == nil {
			r.doubts.tell(" sheet", "only %s is read, but `%s` looks like a log too; choose one with --sheet", chosen.rows, s.Name)
		}
	}
	if r.source == nil {
		return mistakef(nil, "there is no sheet `%s`; the sheets are %s", r.format.Sheet, strings.Join(all, ", "))
	} else if chosen == nil {
		return cmp.Or(refusal, io.EOF)
	}
	r.source, r.unordered = chosen, true
	return nil
}

func readWorkbook(file *io.SectionReader) (w *workbook, err error) {
	w = new(workbook)
	if w.archive, err = zip.NewReader(file, file.Size()); err != nil {
		return nil, err
	}
	decode := func(text io.Reader, err error) error {
		if err == nil {
			if err = xml.NewDecoder(io.LimitReader(text, maxWorkbook)).Decode(w); err != nil {
				err = invalidXML(err)
			}
		}
		return err
	}
	if err := cmp.Or(decode(w.archive.Open("xl/workbook.xml")), decode(w.archive.Open("xl/_rels/workbook.xml.rels"))); err != nil {
		return nil, err
	}
	for _, part := range w.Parts {
		switch path.Base(part.Type) {
		case "styles":
			err = cmp.Or(err, decode(w.part(part.ID)))
		case "sharedStrings":
			err = cmp.Or(err, w.readStrings(part.ID))
		}
	}
	literal, dated := regexp.MustCompile(`\[.*?\]|[\\_*].|".*?"`), map[int]bool{}
	for _, format := range w.Formats {
		dated[format.ID] = strings.ContainsAny(literal.ReplaceAllString(format.Code, ""), "dmyhsDMYHS")
	}
	for _, style := range w.Styles {
		id := style.Format
		isDate, custom := dated[id]
		w.dated = append(w.dated, isDate || !custom && (14 <= id && id <= 22 || 27 <= id && id <= 36 || 45 <= id && id <= 47 || 50 <= id && id <= 58))
	}
	return w, err
}

// part opens the part that a relationship leads to.
func (w *workbook) part(id string) (io.Reader, error) {
	for _, part := range w.Parts {
		if name, absolute := strings.CutPrefix(part.Target, "/"); part.ID == id && absolute {
			return w.archive.Open(name)
		} else if part.ID == id {
			return w.archive.Open(path.Join("xl", name))
		}
	}
	return nil, fs.ErrNotExist
}

func (w *workbook) readStrings(id string) error {
	text, err := w.part(id)
	if err != nil {
		return err
	}
	for x := newXMLReader(io.LimitReader(text, maxWorkbook)); err == nil; {
		if err = x.next(); err == nil && x.starts("si") {
			var content []byte
			content, _, err = readContent(x, nil)
			w.strings = append(w.strings, bytes.TrimSpace(content))
		}
	}
	if err == io.EOF {
		return nil
	}
	return err
}

// readContent appends the value or the text in the element that has just begun, without its phonetic guides.
func readContent(x *xmlReader, buffer []byte) (_ []byte, formula bool, err error) {
	start := len(buffer)
	for depth, wanted, phonetic := x.depth, false, false; err == nil && (x.kind != gosax.EventEnd || x.depth > depth); {
		switch err = x.next(); {
		case err != nil:
		case len(buffer)-start > MaxLine:
			err = errTooLong
		case x.kind == gosax.EventStart || x.kind == gosax.EventEnd:
			phonetic = (phonetic || x.starts("rPh")) && !x.ends("rPh")
			wanted, formula = !phonetic && (x.starts("t") || x.starts("v")), formula || x.starts("f")
		case wanted:
			buffer, err = x.appendText(buffer)
		}
	}
	return buffer, formula, err
}

// maxColumns is how many columns a sheet can have.
const maxColumns = 1 << 14

// A sheet reads the rows of one worksheet. Its line is the number of the row.
type sheet struct {
	*reader
	*workbook
	title  string
	xml    *xmlReader
	number int
	row    []field
	buffer []byte
}

func (s *sheet) String() string { return fmt.Sprintf("the sheet `%s`", s.title) }

func (s *sheet) written() string {
	texts := make([]string, len(s.row))
	for i, f := range s.row {
		texts[i] = string(f.text)
	}
	return strings.Join(texts, " | ")
}

func (s *sheet) next() (_ []field, err error) {
	s.row, s.buffer = s.row[:0], s.buffer[:0]
	for err == nil {
		switch err = s.xml.next(); {
		case err != nil:
		case s.xml.starts("row"):
			var number []byte
			s.buffer, number, _, err = s.xml.attributes(s.buffer, "r", "")
			given, _ := strconv.Atoi(string(number))
			s.number = max(given, s.number+1)
			s.entry.Line = s.number
		case s.xml.starts("c"):
			err = s.readCell()
		case s.xml.ends("row"):
			return s.row, nil
		}
	}
	return nil, err
}

func (s *sheet) readCell() (err error) {
	var place, kind, style []byte
	s.buffer, place, kind, _ = s.xml.attributes(s.buffer, "r", "t")
	if s.buffer, style, _, err = s.xml.attributes(s.buffer, "s", ""); err != nil {
		return err
	}
	column := 0
	for _, letter := range bytes.TrimRight(place, "0123456789") {
		column = min(26*column+int(letter-'A')+1, maxColumns)
	}
	for len(s.row) < column-1 {
		s.row = append(s.row, field{})
	}
	start, formula := len(s.buffer), false
	if s.buffer, formula, err = readContent(s.xml, s.buffer); err != nil {
		return err
	}
	f := field{text: bytes.TrimSpace(s.buffer[start:])}
	switch string(kind) {
	case "s":
		if i, err := strconv.Atoi(string(f.text)); err == nil && 0 <= i && i < len(s.strings) {
			f.text = s.strings[i]
		} else if len(f.text) > 0 {
			return mistakef(nil, "the workbook is damaged: the cell %s has no text", place)
		}
	case "e":
		f.form = noValue
	case "b":
		f.text = strconv.AppendBool(nil, string(f.text) == "1")
	case "", "n":
		i, _ := strconv.Atoi(string(style))
		if value, err := strconv.ParseFloat(string(f.text), 64); err == nil {
			f = s.numeric(value, 0 <= i && i < len(s.dated) && s.dated[i])
		} else if formula {
			f = field{[]byte("a formula that was never computed"), noValue}
		}
	}
	s.row = append(s.row, f)
	return nil
}

// numeric returns a number as the spreadsheet means it: to 15 digits, or as a date or a time of day.
func (s *sheet) numeric(value float64, dated bool) field {
	const (
		digits   = 15
		days1904 = 1462
		clock    = "15:04:05.999"
	)
	start := len(s.buffer)
	if !dated || !(0 <= value && value <= lastSerial) {
		if value != float64(int64(value)) {
			value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'e', digits-1, 64), 64)
		}
		s.buffer = strconv.AppendFloat(s.buffer, value, 'f', -1, 64)
		return field{s.buffer[start:], number}
	}
	pattern := clock
	if value >= 1 {
		if pattern = time.DateOnly + " " + clock; s.Settings.Date1904 {
			value += days1904
		}
	}
	m := serialMoment(value)
	if value >= 1 && m.kind == wholeDay {
		pattern = time.DateOnly
	}
	s.buffer = m.AppendFormat(s.buffer, pattern)
	return field{text: s.buffer[start:]}
}
