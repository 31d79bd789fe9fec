package logs

import (
	"bytes"
	"math/big"
	"slices"
	"strings"
	"time"

	"github.com/clprove/clprove/internal/trusted/monitor"
)

// Dates says how to read a time that has several readings, such as 01/02/2027 or 20270102.
type Dates string

// The readings. Without one, such a time is read as the others of its log show, or else refused.
const (
	DayFirst     Dates = "dmy"
	MonthFirst   Dates = "mdy"
	YearFirst    Dates = "ymd"   // also 20270102 and 27/01/02
	Unix         Dates = "unix"  // a number is Unix seconds, whatever it looks like
	Milliseconds Dates = "ms"    // a number is Unix milliseconds
	Excel        Dates = "excel" // a number is a spreadsheet's count of days
)

// DST says how to read an hour that the clocks skip or show twice. By default it is refused.
type DST string

// The choices, each of the two instants that such a time can mean.
const (
	Earlier DST = "earlier"
	Later   DST = "later"
)

const secondsPerDay = 24 * 60 * 60

// A timeReader reads the times of one log.
type timeReader struct {
	zone         *time.Location
	dst          DST
	dates, order Dates    // as given, and as given or seen
	layouts      []layout // that the log has used
	counting     bool     // the log has had a time in plain seconds

	// sample is the last ISO time at a fixed offset, and midnight is when its day began. Most times differ from it only in the clock.
	sample   []byte
	midnight int64

	// lookAhead learns the conventions from all of the log, if that is a file. A survey is what does so.
	lookAhead func()
	surveying bool
}

func newTimeReader(format Format) timeReader {
	t := timeReader{zone: format.Zone, dst: format.DST, dates: format.Dates, lookAhead: func() {}}
	if t.dates == DayFirst || t.dates == MonthFirst {
		t.order = t.dates
	}
	return t
}

// ParseTime reads one time as a log in this format would have it.
func (f Format) ParseTime(text string) (monitor.Value, error) {
	times := newTimeReader(f)
	return times.instant([]byte(strings.TrimSpace(text)))
}

// instant reads a time, as Unix seconds.
func (t *timeReader) instant(text []byte) (monitor.Value, error) {
	if clock, is := isoClock(text); is {
		if len(text) == len(t.sample) && bytes.Equal(text[:clockFrom], t.sample[:clockFrom]) && bytes.Equal(text[clockTo:], t.sample[clockTo:]) {
			return monitor.Integer(t.midnight + clock), nil
		} else if m, is := parseISO(text); is && m.Nanosecond() == 0 && (m.kind == zoned || t.zone == nil || t.zone == time.UTC) {
			t.sample, t.midnight = append(t.sample[:0], text...), m.Unix()-clock
			return monitor.Integer(m.Unix()), nil
		}
	}
	m, seconds, err := t.read(text)
	if m.kind == noMoment || err != nil {
		return seconds, err
	}
	if m.kind == zoned || t.zone == nil || t.zone == time.UTC {
		return monitor.Instant(m.Time), nil
	}
	at, err := t.inZone(text, m)
	return monitor.Instant(at), err
}

// An ISO time has its clock between these positions.
const clockFrom, clockTo = len("2006-01-02T"), len(time.DateTime)

// isoClock returns the seconds since midnight of a text that has a valid clock where an ISO time does, and no fraction.
func isoClock(text []byte) (seconds int64, is bool) {
	if len(text) < clockTo || text[clockFrom+2] != ':' || text[clockFrom+5] != ':' || len(text) > clockTo && text[clockTo] == '.' {
		return 0, false
	}
	for i, limit := range [...]int64{24, 60, 60} {
		tens, ones := int64(text[clockFrom+3*i]-'0'), int64(text[clockFrom+3*i+1]-'0')
		if ones > 9 || 10*tens+ones >= limit {
			return 0, false
		}
		seconds = 60*seconds + 10*tens + ones
	}
	return seconds, true
}

// day reads a date, as the days since 1970 began. Of an instant it takes the day in the zone, but midnight anywhere is that date.
func (t *timeReader) day(text []byte) (monitor.Value, error) {
	if date, err := time.Parse(compactDate, string(text)); err == nil {
		return monitor.Integer(date.Unix() / secondsPerDay), nil
	}
	m, seconds, err := t.read(text)
	if err != nil {
		return seconds, err
	}
	if m.kind == noMoment {
		if wholeDigits(text) < unixDigits && t.dates != Unix {
			return seconds, mistakef(text, "`%s` is not a date; write 2027-01-05", short(text))
		}
		r := seconds.Rat()
		m = moment{time.Unix(new(big.Int).Div(r.Num(), r.Denom()).Int64(), 0).UTC(), zoned}
	}
	if hour, minute, second := m.Clock(); m.kind == zoned && hour+minute+second > 0 && t.zone != nil {
		m.Time = m.In(t.zone)
	}
	year, month, day := m.Date()
	return monitor.Integer(time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix() / secondsPerDay), nil
}

// read returns the moment that a text spells, or else the seconds that it counts.
func (t *timeReader) read(text []byte) (moment, monitor.Value, error) {
	if isNumeral(text) {
		if count, is := parseNumber(text); is {
			return t.counted(text, count)
		}
	}
	m, err := t.spelt(text)
	return m, monitor.Value{}, err
}

// isNumeral tells quickly most times that are no numbers from those that are.
func isNumeral(text []byte) bool {
	for i := 1; i < len(text); i++ {
		if c := text[i]; c == '-' || c == '/' || c == ':' {
			return false
		}
	}
	return len(text) > 0
}

// wholeDigits counts the digits before any point.
func wholeDigits(text []byte) int {
	if point := bytes.IndexByte(text, '.'); point >= 0 {
		return point
	}
	return len(text)
}

const (
	compactDate = "20060102"
	compactTime = "20060102150405"
	unixDigits  = 9 // Unix seconds have had at least so many since 1973

	// A spreadsheet that has lost the format of a date writes a number of days. These are the years 1990 to 2099.
	firstDayNumber, lastDayNumber = 32_874, 73_050
	// lastPlainSecond is in the year 5138. A greater number is in a smaller unit, or spells a date.
	lastPlainSecond = 99_999_999_999
)

// counted reads a time that is a number.
func (t *timeReader) counted(text []byte, count monitor.Value) (m moment, seconds monitor.Value, err error) {
	large := count.Compare(monitor.Integer(lastPlainSecond)) > 0
	if t.counting && !large && count.Compare(monitor.Integer(0)) >= 0 {
		return m, count, nil
	}
	spelt, notSpelt := time.Parse(compactTime[:min(len(text), len(compactTime))], string(text))
	compact := notSpelt == nil && len(text) >= len(compactDate) && spelt.Year()/100 >= 19 && spelt.Year()/100 <= 20
	parts := int64(1)
	switch digits := len(new(big.Int).Quo(count.Rat().Num(), count.Rat().Denom()).String()); {
	case t.dates == Unix:
	case t.dates == Milliseconds, digits == 13:
		parts = 1e3
	case t.dates == Excel:
		days, _ := count.Rat().Float64()
		if days < 0 || days > lastSerial {
			return m, count, mistakef(text, "`%s` is not a spreadsheet's number for a day", short(text))
		}
		return serialMoment(days), count, nil
	case compact && len(text) == len(compactDate) && t.dates != YearFirst:
		return m, count, mistakef(text, "`%s` is ambiguous: it could be a date or Unix seconds; give --dates ymd or --dates unix", text)
	case compact && (len(text) == len(compactDate) || large):
		if m = (moment{spelt, local}); !large {
			m.kind = wholeDay
		}
		return m, count, nil
	case digits == 16:
		parts = 1e6
	case digits == 19:
		parts = 1e9
	case large:
		return m, count, mistakef(text, "`%s` is not a time that has only one reading; give --dates unix for seconds, or --dates ms", short(text))
	case count.Compare(monitor.Integer(firstDayNumber)) >= 0 && count.Compare(monitor.Integer(lastDayNumber)) <= 0:
		return m, count, mistakef(text, "`%s` is ambiguous: it could be a spreadsheet's number for a day, or Unix seconds; give --dates excel or --dates unix", text)
	}
	t.counting = parts == 1
	seconds = monitor.Number(new(big.Rat).Quo(count.Rat(), big.NewRat(parts, 1)))
	if seconds.Compare(monitor.Integer(monitor.LastSecond)) > 0 || seconds.Compare(monitor.Integer(monitor.FirstSecond)) < 0 {
		err = mistakef(text, "`%s` lies outside the years 1 to 9999; if it is in milliseconds, give --dates ms", short(text))
	}
	return m, seconds, err
}

// lastSerial is a spreadsheet's number for the last day of 9999.
const lastSerial = 2_958_465

// serialMoment reads a spreadsheet's count of days, which is exact to the millisecond.
func serialMoment(days float64) moment {
	const daysBefore1970 = 25_569
	m := moment{time.UnixMilli(int64(days*secondsPerDay*1000+0.5) - daysBefore1970*secondsPerDay*1000).UTC(), local}
	if m.UnixMilli()%(secondsPerDay*1000) == 0 {
		m.kind = wholeDay
	}
	return m
}

// inZone finds the instant at which the clocks of the zone show a moment. A whole day starts at its first instant.
func (t *timeReader) inZone(text []byte, m moment) (time.Time, error) {
	const day = 24 * time.Hour
	offset := func(at time.Time) time.Duration {
		_, seconds := at.In(t.zone).Zone()
		return time.Duration(seconds) * time.Second
	}
	before, after := offset(m.Add(-day)), offset(m.Add(day))
	earlier, later := m.Add(-max(before, after)), m.Add(-min(before, after))
	shown := slices.DeleteFunc([]time.Time{earlier, later}, func(at time.Time) bool { return !at.Add(offset(at)).Equal(m.Time) })
	switch {
	case len(shown) == 1 || len(shown) == 2 && (before == after || m.kind == wholeDay):
		return shown[0], nil
	case m.kind == wholeDay:
		start, _ := later.In(t.zone).ZoneBounds()
		return start, nil
	case t.dst == Earlier:
		return earlier, nil
	case t.dst == Later:
		return later, nil
	case len(shown) == 0:
		return earlier, mistakef(text, "the clocks of %s skip `%s`; give --dst later or --dst earlier", t.zone, text)
	}
	return earlier, mistakef(text, "`%s` is ambiguous: the clocks of %s show it twice; give --dst earlier or --dst later", text, t.zone)
}
