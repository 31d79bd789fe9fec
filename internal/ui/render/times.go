package render

import (
	"fmt"
	"strings"

	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/internal/trusted/monitor"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// instantText writes a time for people, in the calendar's zone.
func instantText(t monitor.Value, dates *calendar.Calendar) string {
	if seconds, nanoseconds, is := t.Unix(); is {
		return string(dates.AppendInstant(nil, seconds, nanoseconds))
	}
	return t.Plain(logic.Real) + " seconds"
}

// Moment writes a time, with only the date for the start of a day, which is how a log gives a step there.
func Moment(t monitor.Value, dates *calendar.Calendar) string {
	if seconds, nanoseconds, is := t.Unix(); is && nanoseconds == 0 && dates.Midnight(dates.DayOf(seconds)) == seconds {
		return calendar.FormatDay(dates.DayOf(seconds))
	}
	return instantText(t, dates)
}

// dayBefore writes the day that ends at a midnight, or returns "" for any other time.
func dayBefore(t monitor.Value, dates *calendar.Calendar) string {
	if seconds, nanoseconds, is := t.Unix(); is && nanoseconds == 0 && dates.DayOf(seconds-1) != dates.DayOf(seconds) {
		return calendar.FormatDay(dates.DayOf(seconds - 1))
	}
	return ""
}

// place says where in a run a transition is: a step by its number, and a tick by its time.
func place(at *monitor.Origin, dates *calendar.Calendar) string {
	if day := dayBefore(at.Time, dates); at.EndsDay && day != "" {
		return "end of " + day
	} else if at.Tick {
		return instantText(at.Time, dates)
	}
	text := fmt.Sprint("step ", at.Step)
	if at.Step == 0 {
		text = "at the start"
	} else if at.File != "" {
		text += fmt.Sprintf(" (line %d of %s)", at.Line, syntax.Printable(at.File))
	} else if at.Line > 0 && at.Line != at.Step {
		text += fmt.Sprintf(" (line %d)", at.Line)
	}
	if at.Timed {
		text += ", " + Moment(at.Time, dates)
	}
	return text
}

// briefly is place for the middle of a sentence.
func briefly(at *monitor.Origin, dates *calendar.Calendar) string {
	if at.Step == 0 {
		return "the start"
	} else if !at.Tick {
		return fmt.Sprint("step ", at.Step)
	}
	return strings.Replace(place(at, dates), "end of", "the end of", 1)
}

func trigger(at *monitor.Origin, dates *calendar.Calendar) string {
	switch {
	case at.Step == 0:
		return "the start"
	case at.Tick && !at.EndsDay:
		return Moment(at.Time, dates)
	case at.Tick:
		return briefly(at, dates)
	case at.Done == "":
		return place(at, dates)
	}
	return place(at, dates) + ": " + at.Done
}

// limit says until when a norm lasts, after so many steps. In a run without times, no time has passed since the start.
func limit(n *monitor.Norm, dates *calendar.Calendar, timed bool, steps int) string {
	word := ", until "
	if n.Kind == network.Obligation {
		word = ", due "
	} else if n.EndsDay {
		word = ", through "
	}
	switch {
	case n.Suspended:
		return ", overridden for now"
	case n.Paused:
		return ", paused"
	case n.HasDue && !timed && isRelative(n):
		return word + sinceStart(n, dates) + " after the start"
	case n.HasDue && n.Due.Compare(monitor.Integer(monitor.LastSecond)) > 0:
		return word + "after the year 9999"
	case n.HasDue && n.EndsDay:
		return word + dayBefore(n.Due, dates)
	case n.HasDue:
		return word + instantText(n.Due, dates)
	case n.DueStep == steps+1:
		return ", due in the next step"
	case n.DueStep > 0:
		return ", due within " + Count(n.DueStep-steps, "step")
	}
	return ""
}

// isRelative reports whether a norm of a run without times ends some time after it began, and not at a date.
// Such a run stands at the start of 1970.
func isRelative(n *monitor.Norm) bool {
	const thirtyYears = 30 * 365 * calendar.Day
	return n.Due.Compare(monitor.Integer(thirtyYears)) < 0
}

// sinceStart writes how long a norm lasts in a run without times, in the largest unit that divides that.
func sinceStart(n *monitor.Norm, dates *calendar.Calendar) string {
	seconds, nanoseconds, _ := n.Due.Unix()
	if n.EndsDay {
		return Count(int(dates.DayOf(seconds-1)-dates.DayOf(0)), "day")
	}
	for _, unit := range []string{"hour", "minute", "second"} {
		if size := int64(syntax.UnitSeconds(unit)); nanoseconds == 0 && seconds%size == 0 {
			return Count(int(seconds/size), unit)
		}
	}
	return n.Due.Plain(logic.Real) + " seconds"
}

// NormWords are the parts of what is said of a norm in force, or of its violation.
type NormWords struct {
	Parties, Limit, Trigger string
	Step, Time              string // of a violation
}

// WordsOfNorm describes a norm that is in force after so many steps.
func WordsOfNorm(n *monitor.Norm, dates *calendar.Calendar, timed bool, steps int) NormWords {
	return NormWords{
		Parties: strings.Join(n.Parties, ", "), Limit: strings.TrimPrefix(limit(n, dates, timed, steps), ", "),
		Trigger: trigger(n.Trigger, dates),
	}
}

// At returns the words with the step, if it is one, and the time of a transition.
func (w NormWords) At(at *monitor.Origin, dates *calendar.Calendar) NormWords {
	if w.Time = place(at, dates); !at.Tick {
		w.Step, w.Time, _ = strings.Cut(w.Time, ", ")
	}
	return w
}
