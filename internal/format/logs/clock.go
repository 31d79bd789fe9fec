package logs

import (
	"bytes"
	"strings"

	"github.com/clprove/clprove/internal/trusted/monitor"
)

// A timeColumn is what the rows so far have said of their times.
type timeColumn struct {
	text, previous []byte // the last two times that differ, as written
	joined         []byte
	ordered        bool // a time that goes backwards is a mistake
}

// readTime gives the entry the time of its row, which may be in two cells.
func (r *reader) readTime() (err error) {
	if r.fields, err = r.take(r.fields[:0], forTime, timeSlot); err != nil {
		return err
	}
	var text []byte
	if len(r.fields) > 0 {
		text = r.fields[0].text
	}
	for i := range r.cells {
		if c := &r.cells[i]; c.key.date && c.use == unused {
			if text, err = r.withDate(c, text); err != nil {
				return err
			}
		}
	}
	if len(text) == 0 {
		if r.format.Time != "" && !r.tabular && r.rows > 0 && len(r.times.text) == 0 {
			return mistakef(nil, "this entry has no `%s`, which --time names", r.format.Time)
		}
		return nil
	}
	r.entry.Timed = true
	if bytes.Equal(text, r.times.text) {
		return nil
	}
	before := r.entry.Time
	if r.entry.Time, err = r.instant(text); err != nil {
		return err
	}
	r.times.previous, r.times.text = r.times.text, append(r.times.previous[:0], text...)
	if r.times.ordered && compareTimes(r.entry.Time, before) < 0 {
		return mistakef(text, "the time goes backwards, from %s to %s; give --order time to read all and sort it, or say with --lateness how far it may be out of order",
			short(r.times.previous), short(text))
	}
	return nil
}

// withDate returns the time of a row that has a cell for its date, and this text for its time.
func (r *reader) withDate(date *cell, text []byte) ([]byte, error) {
	switch {
	case len(text) == 0:
		if r.timed && !r.format.Untimed {
			r.doubts.tell(" clock", "%s has a date but no time of day, so it stands at the start of the day; give --untimed if that is right", r.here())
		}
		date.use = forTime
		return date.text, nil
	case isClock(text) || strings.Contains(r.format.Time, ","):
		day := bytes.TrimSuffix(bytes.TrimSuffix(date.text, []byte(" 00:00:00")), []byte("T00:00:00"))
		date.use, r.times.joined = forTime, append(append(append(r.times.joined[:0], day...), ' '), text...)
		return r.times.joined, nil
	case isNumeral(text) && text[0]-'0' <= 9 && wholeDigits(text) < unixDigits && bytes.Count(text, []byte(" ")) == 0:
		clock := r.keyOf(forTime)
		return nil, mistakef(text, "`%s` is ambiguous beside a date; give --time %s if it is a time of day, or --time %s if it counts seconds",
			short(text), shellWord(date.key.name+","+clock), shellWord(clock))
	}
	return text, nil
}

// compareTimes orders times, with that of the entries before the first time least.
func compareTimes(a, b monitor.Value) int {
	switch none := (monitor.Value{}); {
	case a == b:
		return 0
	case a == none:
		return -1
	case b == none:
		return 1
	}
	return a.Compare(b)
}
