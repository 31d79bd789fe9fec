package calendar

import (
	"slices"

	"github.com/clprove/clprove/logic"
)

// Difference names a part of two calendars that differs, and on which a function depends. It returns "" if there is none.
func (c *Calendar) Difference(other *Calendar, f logic.CalendarFunction) string {
	open := f == logic.Opening || f == logic.OpenFor
	ofDays, ofInstants := open || f == logic.Workdays || f == logic.Workday, open || f == logic.DayOf || f == logic.Midnight
	switch {
	case ofInstants && !(slices.Equal(c.changes, other.changes) && slices.Equal(c.offsets, other.offsets)):
		return "zone"
	case ofDays && !slices.Equal(c.working, other.working):
		return "workdays"
	case ofDays && !slices.Equal(c.holidays, other.holidays):
		return "holidays"
	case open && (c.opens != other.opens || c.closes != other.closes):
		return "hours"
	}
	return ""
}
