package logs

import (
	"fmt"
	"strconv"
	"time"

	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/internal/trusted/monitor"
	"github.com/clprove/clprove/syntax"
)

// A Move is a part of a typed run: a step, or else a wait.
type Move struct {
	monitor.Step // of a wait, Time is its end if that is fixed
	// Until returns when a wait ends, given when it begins. It is nil for a step.
	Until func(now monitor.Value) monitor.Value
}

var (
	waitPattern   = lazily(`^(?:(?:wait|after|at|until)\s+)?(\d.*)$`)
	lengthPattern = lazily(`^(\d{1,6})\s*((?:business )?[a-z]+)$`)
)

// parseWait reads a length of time, or a time. After days, weeks, months and years the clocks show what they did.
func parseWait(text string, dates *calendar.Calendar) (Move, error) {
	length := lengthPattern().FindStringSubmatch(text)
	if length == nil {
		end, err := Format{Zone: dates.Zone()}.ParseTime(text)
		if err != nil || isNumeral([]byte(text)) {
			return Move{}, fmt.Errorf("`%s` is no time to wait for; write it as 30 days, 90 minutes, 2027-03-31 or 2027-03-31T14:00", short([]byte(text)))
		}
		return Move{monitor.Step{Time: end, Timed: true}, func(monitor.Value) monitor.Value { return end }}, nil
	}
	n, _ := strconv.ParseInt(length[1], 10, 64)
	unit := syntax.UnitNamed(length[2])
	if unit.Seconds+unit.Days+unit.Months == 0 {
		return Move{}, fmt.Errorf("`%s` is no unit of time; write seconds, minutes, hours, days, weeks, months, years, business days or business hours", length[2])
	}
	return Move{Until: func(now monitor.Value) monitor.Value {
		end, nanoseconds, _ := now.Unix()
		day := dates.DayOf(end)
		clock := end + dates.Offset(end) - day*calendar.Day
		switch {
		case n == 0:
		case unit.Seconds > 0 && unit.Business:
			end = dates.OpenFor(dates.Opening(end) + n*unit.Seconds)
		case unit.Seconds > 0:
			end += n * unit.Seconds
		case unit.Business:
			end = dates.Instant(dates.Workday(dates.Workdays(day+1)+n-1), clock)
		default:
			end = dates.Instant(calendar.AddMonths(day, n*unit.Months)+n*unit.Days, clock)
		}
		return monitor.Instant(time.Unix(end, nanoseconds))
	}}, nil
}
