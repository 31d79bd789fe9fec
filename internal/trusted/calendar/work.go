package calendar

import (
	"fmt"
	"slices"
	"time"
)

// A week says which days are workdays.
type week struct {
	working  []int64 // the workdays among the days 0 to 6, if there were no holidays
	holidays []int64 // in order, and only those that would else be workdays
	counts   []int64 // how many workdays came before each of those
}

func weekOf(workdays []time.Weekday, holidays []int64) (w week) {
	if len(workdays) == 0 {
		workdays = []time.Weekday{time.Monday, time.Tuesday, time.Wednesday, time.Thursday, time.Friday}
	}
	for day := range int64(7) {
		if slices.Contains(workdays, civil(day).Weekday()) {
			w.working = append(w.working, day)
		}
	}
	slices.Sort(holidays)
	for _, day := range slices.Compact(holidays) {
		if w.IsWorkday(day) {
			w.holidays, w.counts = append(w.holidays, day), append(w.counts, w.Workdays(day))
		}
	}
	return w
}

// IsWorkday reports whether a day is a workday.
func (w *week) IsWorkday(day int64) bool {
	_, holiday := slices.BinarySearch(w.holidays, day)
	return !holiday && slices.Contains(w.working, day-7*floor(day, 7))
}

// Workdays returns how many workdays came before a day, from some fixed day.
func (w *week) Workdays(day int64) int64 {
	weeks := floor(day, 7)
	return weeks*int64(len(w.working)) + int64(below(w.working, day-7*weeks)-below(w.holidays, day))
}

// Workday returns the workday that has so many before it.
func (w *week) Workday(count int64) int64 {
	count += int64(below(w.counts, count+1))
	weeks := floor(count, int64(len(w.working)))
	return 7*weeks + w.working[count-weeks*int64(len(w.working))]
}

// hours says when a workday is open. It is odd if the clocks are set in that time.
type hours struct {
	opens, closes int64
	odd           []int64 // the counts of the odd workdays
	ends          []int64 // Opening at the end of each
}

func (c *Calendar) findOddHours(days []int64) {
	for _, day := range days {
		if span := c.Instant(day, c.closes) - c.Instant(day, c.opens); c.IsWorkday(day) && span != c.closes-c.opens {
			count := c.Workdays(day)
			c.odd, c.ends = append(c.odd, count), append(c.ends, c.openBefore(count)+span)
		}
	}
}

// openBefore returns the seconds of business hours before the workday with a count.
func (h *hours) openBefore(count int64) int64 {
	i := below(h.odd, count)
	if i == 0 {
		return count * (h.closes - h.opens)
	}
	return h.ends[i-1] + (count-h.odd[i-1]-1)*(h.closes-h.opens)
}

// Opening returns how many seconds of business hours came before an instant, from some fixed instant.
func (c *Calendar) Opening(instant int64) int64 {
	day := c.DayOf(instant)
	count := c.Workdays(day)
	if !c.IsWorkday(day) {
		return c.openBefore(count)
	}
	return min(c.openBefore(count)+max(0, instant-c.Instant(day, c.opens)), c.openBefore(count+1))
}

// OpenFor returns the first instant at which [Calendar.Opening] reaches a number.
func (c *Calendar) OpenFor(seconds int64) int64 {
	i := below(c.ends, seconds)
	count := floor(seconds-1, c.closes-c.opens)
	if i > 0 {
		count = c.odd[i-1] + 1 + floor(seconds-1-c.ends[i-1], c.closes-c.opens)
	}
	if i < len(c.odd) {
		count = min(count, c.odd[i])
	}
	return c.Instant(c.Workday(count), c.opens) + seconds - c.openBefore(count)
}

// WorkingWeek describes the workdays and the business hours, but not the holidays.
func (c *Calendar) WorkingWeek() string { return fmt.Sprint(c.working, c.opens, c.closes) }
