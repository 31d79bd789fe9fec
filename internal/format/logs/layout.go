package logs

import (
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"
)

// A moment is a date that is spelt out. Unless it is zoned, its Time is in UTC and shows what the log shows.
type moment struct {
	time.Time
	kind momentKind
}

type momentKind uint8

const (
	noMoment momentKind = iota
	wholeDay
	local
	zoned
)

// A layout is one way to spell a moment. If the day or the month may come first, it has a pattern for each.
type layout struct {
	pattern, monthFirst string
	kind                momentKind
}

// layouts returns each date with each clock and each zone. Seconds may always have a fraction.
func layouts(given Dates) (all []layout) {
	var dates []layout
	for _, pattern := range []string{
		"2006-1-2", "2006/1/2", "2006.1.2", "2006年1月2日", compactDate, "2/Jan/2006", "2-Jan-2006", "2-Jan-06", "2Jan2006",
		"2 Jan 2006", "2 Jan 06", "2 January 2006", "2. January 2006", "Jan 2 2006", "January 2 2006",
		"Mon 2 Jan 2006", "Mon Jan 2 2006", "Monday 2 January 2006", "Monday January 2 2006",
	} {
		dates = append(dates, layout{pattern: pattern})
	}
	for _, s := range []string{"/", ".", "-"} {
		dates = append(dates, layout{pattern: "2" + s + "1" + s + "2006", monthFirst: "1" + s + "2" + s + "2006"})
		switch given { // with two digits, the year too could come first
		case DayFirst, MonthFirst:
			dates = append(dates, layout{pattern: "2" + s + "1" + s + "06", monthFirst: "1" + s + "2" + s + "06"})
		case YearFirst:
			dates = append(dates, layout{pattern: "06" + s + "1" + s + "2"})
		}
	}
	with := func(date layout, rest string, kind momentKind) layout {
		if date.monthFirst != "" {
			date.monthFirst += rest
		}
		return layout{date.pattern + rest, date.monthFirst, kind}
	}
	all = append(all, layout{pattern: time.ANSIC, kind: local})
	for _, date := range dates {
		all = append(all, with(date, "", wholeDay))
		for _, clock := range []string{
			"T15:04:05", " 15:04:05", "T15:04", " 15:04", " 3:04:05 PM", " 3:04 PM", " 3:04PM", ":15:04:05",
			"T150405", "T1504", " 150405", " 1504", " 15.04.05", " 15.04",
		} {
			all = append(all, with(date, clock, local))
			for _, zone := range []string{"Z07:00", "Z0700", "Z07", " Z07:00", " Z0700", " UTC", " GMT"} {
				all = append(all, with(date, clock+zone, zoned))
			}
		}
	}
	return all
}

// spelt reads a time that is no number.
func (t *timeReader) spelt(text []byte) (moment, error) {
	if m, is := parseISO(text); is {
		return m, nil
	}
	written := string(text)
	for attempt := 0; attempt < 3 && len(text) <= maxShown; attempt++ {
		candidates := t.layouts
		if attempt == 1 {
			written = strings.Join(strings.Fields(strings.ReplaceAll(strings.ToUpper(norm.NFKC.String(written)), ", ", " ")), " ")
		} else if attempt == 2 {
			candidates = layouts(t.dates)
		}
		for i, l := range candidates {
			if m, err := t.parse(l, written); m.kind != noMoment || err != nil {
				if attempt == 2 {
					t.layouts = slices.Insert(t.layouts, 0, l)
				} else {
					t.layouts[0], t.layouts[i] = l, t.layouts[0]
				}
				return m, err
			}
		}
	}
	return moment{}, t.unreadable(text)
}

// parseISO reads the commonest spellings as RFC 3339, for which package time has a fast path.
func parseISO(text []byte) (m moment, is bool) {
	const day, second = len(time.DateOnly), len(time.DateTime)
	var buffer [maxShown]byte
	switch full := append(buffer[:0], text...); {
	case len(text) == day && text[4] == '-':
		m.kind, text = wholeDay, append(full, "T00:00:00Z"...)
	case len(text) < second || text[4] != '-' || text[day] != ' ' && text[day] != 'T':
		return m, false
	case text[len(text)-1] == 'Z' || text[len(text)-6] == '+' || text[len(text)-6] == '-':
		m.kind, text, full[day] = zoned, full, 'T'
	default:
		full[day] = 'T'
		m.kind, text = local, append(full, 'Z')
	}
	err := m.UnmarshalText(text)
	return m, err == nil
}

// parse reads a text in a layout. If it is in another, the moment is of no kind.
func (t *timeReader) parse(l layout, text string) (moment, error) {
	pattern := l.pattern
	if l.monthFirst != "" && t.order == "" {
		dayFirst, notDayFirst := time.Parse(l.pattern, text)
		monthFirst, notMonthFirst := time.Parse(l.monthFirst, text)
		switch {
		case notDayFirst != nil && notMonthFirst != nil:
		case notMonthFirst != nil:
			t.order = DayFirst
		case notDayFirst != nil:
			t.order = MonthFirst
		case !dayFirst.Equal(monthFirst) && !t.surveying:
			if t.lookAhead(); t.order == "" {
				const spelt = "2 January 2006"
				return moment{}, mistakef([]byte(text), "the date `%s` is ambiguous: it could be %s or %s; write it as %s, or say which with --dates dmy or --dates mdy",
					text, dayFirst.Format(spelt), monthFirst.Format(spelt), dayFirst.Format(time.DateOnly))
			}
		}
	}
	if l.monthFirst != "" && t.order == MonthFirst {
		pattern = l.monthFirst
	}
	if at, err := time.Parse(pattern, text); err == nil {
		return moment{at, l.kind}, nil
	}
	return moment{}, nil
}

func (t *timeReader) unreadable(text []byte) error {
	fits := func(dates Dates) bool {
		other := newTimeReader(Format{Dates: dates})
		return len(text) <= maxShown && slices.ContainsFunc(layouts(dates), func(l layout) bool {
			m, _ := other.parse(l, string(text))
			return m.kind != noMoment
		})
	}
	switch {
	case isClock(text):
		return mistakef(text, "`%s` has no date; name the keys or columns of both, as in --time date,clock", short(text))
	case !fits(DayFirst) && !fits(MonthFirst) && !fits(YearFirst):
		return mistakef(text, "`%s` is not a time that has only one reading; write 2027-01-05T09:00:00Z, 2027-01-05 09:00, 2027-01-05, or Unix seconds", short(text))
	case t.order != "" && (t.order == t.dates || !fits(t.order)):
		return mistakef(text, "`%s` is not in the order %s, as the other dates are; see --dates", text, t.order)
	}
	return mistakef(text, "the date `%s` is ambiguous; say with --dates dmy, --dates mdy or --dates ymd which of its parts comes first", text)
}

// isClock reports whether a text starts as a time of day does.
func isClock(text []byte) bool { return len(text) > 3 && (text[1] == ':' || text[2] == ':') }
