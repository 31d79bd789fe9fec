package logs

import (
	"bytes"
	"slices"
	"strings"
	"time"

	"github.com/clprove/clprove/internal/trusted/monitor"
)

// A DateOrder says how to read a date such as 01/02/2027.
type DateOrder string

// The orders. Without one, a date that can be read in two ways is refused.
const (
	DayFirst   DateOrder = "dmy"
	MonthFirst DateOrder = "mdy"
	Unix       DateOrder = "unix" // a number is Unix seconds, even if it looks like a date
)

// A timeReader reads the times of one log, which mostly have one layout.
type timeReader struct {
	zone   *time.Location
	order  DateOrder
	layout layout

	text, previous []byte // the last two times, as written
	value          monitor.Value
}

type layout struct {
	pattern string
	zoned   bool
}

func newTimeReader(format Format) timeReader {
	return timeReader{zone: format.Zone, order: format.Dates, layout: layout{time.RFC3339, true}}
}

// ParseTime reads one time as a log in this format would have it.
func (f Format) ParseTime(text string) (monitor.Value, error) {
	times := newTimeReader(f)
	return times.read([]byte(strings.TrimSpace(text)))
}

func (t *timeReader) read(text []byte) (value monitor.Value, err error) {
	if len(text) == 0 || !bytes.Equal(text, t.text) {
		if value, err = t.parse(text); err != nil {
			return value, err
		}
		t.previous, t.text, t.value = t.text, append(t.previous[:0], text...), value
	}
	return t.value, nil
}

func (t *timeReader) parse(text []byte) (monitor.Value, error) {
	if len(text) > 0 && !bytes.ContainsAny(text[1:], "-/:") {
		if seconds, is := parseNumber(text); is {
			return seconds, t.checkSeconds(text, seconds)
		}
	}
	moment, err := time.Parse(t.layout.pattern, string(text))
	if err != nil {
		var found bool
		moment, t.layout, found = parseAny(text, t.order)
		if !found {
			return monitor.Value{}, unreadable(text)
		}
	}
	if !t.layout.zoned && t.zone != nil {
		return inZone(text, moment, t.zone)
	}
	return monitor.Instant(moment), nil
}

// A spreadsheet that has lost the format of a date writes a number of days. These are the years 1990 to 2099.
const firstDayNumber, lastDayNumber = 32_874, 73_050

// mayBeDayNumber reports whether the last time could be one of those.
func (t *timeReader) mayBeDayNumber() bool {
	_, numeric := parseNumber(t.text)
	return numeric && t.order != Unix && t.value.Compare(monitor.Integer(firstDayNumber)) >= 0 &&
		t.value.Compare(monitor.Integer(lastDayNumber)) <= 0
}

func (t *timeReader) checkSeconds(text []byte, seconds monitor.Value) error {
	if seconds.Compare(monitor.Integer(monitor.LastSecond)) > 0 || seconds.Compare(monitor.Integer(monitor.FirstSecond)) < 0 {
		return mistakef(text, "as Unix seconds, `%s` lies past the year 9999; if it is in milliseconds, divide it by 1000", short(text))
	}
	const compactDate = "20060102"
	if t.order != Unix && len(text) == len(compactDate) && (text[0] == '1' && text[1] == '9' || text[0] == '2' && text[1] == '0') {
		if date, err := time.Parse(compactDate, string(text)); err == nil {
			return mistakef(text, "`%s` is ambiguous: it could be a date or Unix seconds; write %s, or give --dates unix",
				text, date.Format(time.DateOnly))
		}
	}
	return nil
}

// parseAny tries each date with each time of day and each zone. Seconds may always have a fraction.
func parseAny(text []byte, order DateOrder) (time.Time, layout, bool) {
	dates := []string{"2006-01-02", "2006/01/02", "2 Jan 2006", "2 January 2006", "2-Jan-2006", "Jan 2, 2006", "January 2, 2006"}
	for _, separator := range []string{"/", ".", "-"} {
		switch order {
		case DayFirst:
			dates = append(dates, "2"+separator+"1"+separator+"2006")
		case MonthFirst:
			dates = append(dates, "1"+separator+"2"+separator+"2006")
		}
	}
	patterns := []string{"20060102T150405"}
	for _, date := range dates {
		for _, clock := range []string{"T15:04:05", " 15:04:05", "T15:04", " 15:04", " 3:04:05 PM", " 3:04 PM", ""} {
			patterns = append(patterns, date+clock)
		}
	}
	tidy := strings.Join(strings.Fields(strings.ToUpper(string(text))), " ")
	for _, pattern := range patterns {
		for _, zone := range []string{"", "Z07:00", "Z0700", "Z07", " Z07:00", " Z0700", " UTC"} {
			if moment, err := time.Parse(pattern+zone, tidy); err == nil {
				return moment, layout{pattern + zone, zone != ""}, true
			}
		}
	}
	return time.Time{}, layout{}, false
}

func unreadable(text []byte) error {
	const spelt = "2 January 2006"
	dayFirst, _, isDayFirst := parseAny(text, DayFirst)
	monthFirst, _, isMonthFirst := parseAny(text, MonthFirst)
	switch {
	case isDayFirst && isMonthFirst && !dayFirst.Equal(monthFirst):
		return mistakef(text, "the date `%s` is ambiguous: it could be %s or %s; write it as %s, or say which with --dates dmy or --dates mdy",
			short(text), dayFirst.Format(spelt), monthFirst.Format(spelt), dayFirst.Format(time.DateOnly))
	case isDayFirst || isMonthFirst:
		return mistakef(text, "dates like `%s` are ambiguous, since the day or the month may come first; write year-month-day, or say which with --dates dmy or --dates mdy", short(text))
	}
	return mistakef(text, "`%s` is not a time that has only one reading; write 2027-01-05T09:00:00Z, 2027-01-05 09:00, 2027-01-05, or Unix seconds", short(text))
}

// inZone finds the moment at which the clocks of a zone show what those of UTC show at wall.
func inZone(text []byte, wall time.Time, zone *time.Location) (monitor.Value, error) {
	const day = 24 * time.Hour
	offset := func(t time.Time) time.Duration {
		_, seconds := t.In(zone).Zone()
		return time.Duration(seconds) * time.Second
	}
	offsets := slices.Compact([]time.Duration{offset(wall.Add(-day)), offset(wall.Add(day))})
	offsets = slices.DeleteFunc(offsets, func(o time.Duration) bool { return offset(wall.Add(-o)) != o })
	switch len(offsets) {
	case 0:
		return monitor.Value{}, mistakef(text, "the clocks of %s skip `%s`; write the time with its offset from UTC", zone, text)
	case 2:
		return monitor.Value{}, mistakef(text, "`%s` is ambiguous: the clocks of %s show it twice; write the time with its offset from UTC", text, zone)
	}
	return monitor.Instant(wall.Add(-offsets[0])), nil
}
