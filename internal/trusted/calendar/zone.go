package calendar

import (
	"fmt"
	"slices"
	"time"
	_ "time/tzdata" // for machines that have no zones of their own
)

// LoadZone returns the zone with a name of the IANA database.
func LoadZone(name string) (*time.Location, error) {
	zone, err := time.LoadLocation(name)
	if err != nil || name == "" {
		return nil, fmt.Errorf("there is no time zone %q: write one like Europe/Oslo, America/New_York or UTC", name)
	}
	return zone, nil
}

// clocks says what a zone's clocks show. A reading is seconds since they showed 1970-01-01 00:00.
type clocks struct {
	changes  []int64 // the instants at which they are set
	readings []int64 // the highest that they have come up to, by each of those
	offsets  []int64 // from UTC: before each change, and after the last
}

func clocksOf(zone *time.Location) clocks {
	at := time.Unix(Date(FirstYear, 1, 1)*Day, 0).In(zone)
	_, offset := at.Zone()
	c := clocks{offsets: []int64{int64(offset)}}
	for reading := int64(-Limit); ; {
		_, end := at.ZoneBounds()
		if end.IsZero() || end.Year() > LastYear {
			return c
		}
		if !end.After(at) { // ZoneBounds takes a leap year for a day shorter than it is
			end = at.Add(time.Hour)
		}
		at = end
		if _, next := at.Zone(); next != offset {
			reading = max(reading, at.Unix()+int64(offset))
			c.changes, c.readings = append(c.changes, at.Unix()), append(c.readings, reading)
			c.offsets, offset = append(c.offsets, int64(next)), next
		}
	}
}

// Offset returns how many seconds the clocks are ahead of UTC at an instant.
func (c *clocks) Offset(instant int64) int64 { return c.offsets[below(c.changes, instant+1)] }

// Instant returns the first instant at which the clocks have reached a time of a day.
func (c *clocks) Instant(day, seconds int64) int64 {
	reading := day*Day + seconds
	i := below(c.readings, reading+1)
	if i == 0 {
		return reading - c.offsets[0]
	}
	return max(reading-c.offsets[i], c.changes[i-1])
}

// Midnight returns the first instant of a day, even if the clocks then skip 00:00.
func (c *clocks) Midnight(day int64) int64 { return c.Instant(day, 0) }

// DayOf returns the day of an instant. A day that has begun goes on, even if the clocks are set back out of it.
func (c *clocks) DayOf(instant int64) int64 {
	i := below(c.changes, instant+1)
	reading := instant + c.offsets[i]
	if i > 0 {
		reading = max(reading, c.readings[i-1]-1)
	}
	return floor(reading, Day)
}

// daysOfChange returns in order all days in or beside which the clocks are set.
func (c *clocks) daysOfChange() (days []int64) {
	for _, change := range c.changes {
		for day := c.DayOf(change - 1); day <= c.DayOf(change); day++ {
			days = append(days, day)
		}
	}
	slices.Sort(days)
	return slices.Compact(days)
}
