package elaborate

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// readCalendar makes the one calendar that a file and its imports share.
func (s *session) readCalendar() {
	var found *syntax.CalendarDecl
	for _, u := range s.order {
		for _, decl := range u.file.Decls {
			switch d, is := decl.(*syntax.CalendarDecl); {
			case is && found != nil:
				u.errorf(d.Span, "there is already a calendar, at %s; a file and its imports share one", found.Location())
			case is:
				found = d
				if err := syntax.Catch(func() { s.calendar = newCalendar(d, s.Zone) }); err != nil {
					u.errors = append(u.errors, err)
				}
			}
		}
	}
	if s.calendar == nil {
		s.calendar = newCalendar(&syntax.CalendarDecl{}, s.Zone)
	}
}

func newCalendar(d *syntax.CalendarDecl, zone *time.Location) *logic.Calendar {
	if d.Source == nil && zone == nil {
		return logic.NewCalendar(calendar.UTC, false)
	}
	var err error
	spec := calendar.Spec{Zone: zone}
	if d.Zone.Span.Source != nil {
		spec.Zone, err = calendar.LoadZone(d.Zone.Text)
		check(d.Zone.Span, err)
	}
	for _, days := range d.Workdays {
		day, last := weekday(days[0]), weekday(days[1])
		for spec.Workdays = append(spec.Workdays, day); day != last; spec.Workdays = append(spec.Workdays, day) {
			day = (day + 1) % 7
		}
	}
	if d.Opens.Text != "" {
		spec.Opens, spec.Closes = timeOfDay(d.Opens), timeOfDay(d.Closes)
		if spec.Opens >= spec.Closes {
			fail(d.Closes.Span, "business hours end after they begin, and on the same day; write 24:00 for its end")
		}
	}
	for _, holiday := range d.Holidays {
		spec.Holidays = append(spec.Holidays, dayNamed(holiday))
	}
	at := d.Span
	for _, country := range d.Countries {
		spec.Countries, at = append(spec.Countries, country.Text), country.Span
	}
	dates, err := calendar.New(spec)
	check(at, err)
	return logic.NewCalendar(dates, d.Rolls)
}

func weekday(name syntax.Ident) time.Weekday {
	names := strings.Fields("sunday monday tuesday wednesday thursday friday saturday")
	i := slices.Index(names, strings.ToLower(name.Text))
	if i < 0 {
		fail(name.Span, "`%s` is no day of the week; %s", name.Text, Suggest(name.Text, names, "write one such as monday"))
	}
	return time.Weekday(i)
}

// timeOfDay returns the seconds of the clock at 09:30.
func timeOfDay(clock syntax.Ident) int64 {
	h, m, _ := strings.Cut(clock.Text, ":")
	hours, _ := strconv.ParseInt(h, 10, 64)
	minutes, _ := strconv.ParseInt(m, 10, 64)
	if minutes > 59 || hours*60+minutes > 24*60 {
		fail(clock.Span, "there is no time of day %s; write one from 00:00 to 24:00", clock.Text)
	}
	return (hours*60 + minutes) * 60
}

func dayNamed(date syntax.Ident) int64 {
	day, err := time.Parse(time.DateOnly, date.Text)
	if err != nil {
		fail(date.Span, "there is no day %s; a date is year-month-day, and a subtraction needs spaces", date.Text)
	}
	return calendar.Date(day.Date())
}
