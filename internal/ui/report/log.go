package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/mattn/go-runewidth"

	"github.com/clprove/clprove/internal/trusted/monitor"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/ui/english"
	"github.com/clprove/clprove/internal/ui/render"
	"github.com/clprove/clprove/logic"
)

const (
	// maxListed bounds the violations, and the pending duties, that a page shows. All are counted.
	maxListed = 200
	// maxRows is how many rows a clause has on the timeline, so that violations close in time stay apart.
	maxRows = 6
)

// A Log gathers what a monitor finds. Its memory is bounded, however long the log.
type Log struct {
	Stopped error // why it was not read to its end
	Voids   int   // how many void acts it holds
	Doubts  []string

	name     string
	settings []string // the flags with which it is judged
	warnings []string
	void     []monitor.VoidAct
	first    []*monitor.Violation
	byClause map[*spec.Clause]int
	statuses [monitor.Unrepaired + 1]int
	monitor  *monitor.Monitor
}

func (l *Log) observe(o *monitor.Observer) {
	o.Found, o.Settled, o.Doubt = l.found, l.settled, func(message string) { l.Doubts = append(l.Doubts, message) }
	warn := o.Warn
	o.Warn = func(message string) {
		if len(l.warnings) < maxListed {
			l.warnings = append(l.warnings, message)
		}
		if warn != nil {
			warn(message)
		}
	}
	o.Void = func(act monitor.VoidAct) {
		if l.Voids++; l.Voids <= maxListed {
			l.void = append(l.void, act)
		}
	}
}

func (l *Log) found(v *monitor.Violation) {
	if len(l.first) < maxListed {
		l.first = append(l.first, v)
	}
	if l.byClause == nil {
		l.byClause = map[*spec.Clause]int{}
	}
	l.byClause[v.Clause.Clause]++
	l.statuses[v.Status]++
}

func (l *Log) settled(v *monitor.Violation) {
	l.statuses[monitor.Open]--
	l.statuses[v.Status]++
}

// Violations returns how many have been found.
func (l *Log) Violations() int {
	return l.statuses[monitor.Open] + l.statuses[monitor.Repaired] + l.statuses[monitor.Unrepaired]
}

type logView struct {
	Name, Summary, Stopped     string
	Violations, Voids, Pending int
	Doubts, Warnings, Settings []string
	Zone, Until                string
	Timeline                   *timeline
	Rows, Void, Duties         []normRow
}

type normRow struct {
	render.NormWords
	Number                     int
	Clause, Anchor, Norm, Else string
	Status, Settled, Reads     string
	Tone                       render.Tone
}

func toneOfRepair(s monitor.Status) render.Tone {
	return [...]render.Tone{monitor.Open: render.Doubt, monitor.Repaired: render.Good, monitor.Unrepaired: render.Bad}[s]
}

func (l *Log) view(anchors map[*spec.Clause]string, reader *english.Reader) *logView {
	view := &logView{Name: l.name, Violations: l.Violations(), Voids: l.Voids, Doubts: l.Doubts, Summary: render.Count(l.monitor.Steps(), "step")}
	if l.Stopped != nil {
		view.Stopped = l.Stopped.Error()
	}
	for _, s := range []monitor.Status{monitor.Repaired, monitor.Open, monitor.Unrepaired} {
		if l.statuses[s] > 0 {
			view.Summary += fmt.Sprint(" · ", l.statuses[s], " ", s)
		}
	}
	dates := l.monitor.Calendar()
	view.Warnings, view.Settings, view.Zone = l.warnings, l.settings, dates.Zone().String()
	if now, timed := l.monitor.Now(); timed {
		view.Until = now.Shown(logic.Time, dates)
	}
	for _, act := range l.void {
		view.Void = append(view.Void, normRow{NormWords: render.NormWords{}.At(act.At, dates), Norm: act.Action})
	}
	row := func(n *monitor.Norm, words render.NormWords) normRow {
		return normRow{NormWords: words, Clause: n.Clause.Name, Anchor: anchors[n.Clause.Clause], Norm: n.Text, Else: n.Else, Reads: reader.InForce(n.Text, words.Limit)}
	}
	for i, v := range l.first {
		r := row(&v.Norm, render.WordsOfNorm(&v.Norm, dates, v.At.Timed, 0).At(v.At, dates))
		r.Number, r.Status, r.Tone = i+1, v.Status.String(), toneOfRepair(v.Status)
		if v.Settled != nil {
			at := render.NormWords{}.At(v.Settled, dates)
			r.Settled = strings.TrimPrefix(at.Step+", "+at.Time, ", ")
		}
		view.Rows = append(view.Rows, r)
	}
	_, timed := l.monitor.Now()
	for n := range l.monitor.InForce(network.Obligation) {
		view.Pending++
		if view.Pending <= maxListed {
			view.Duties = append(view.Duties, row(&n, render.WordsOfNorm(&n, dates, timed, l.monitor.Steps())))
		}
	}
	if l.first != nil {
		view.Timeline = l.timeline(view.Rows)
	}
	return view
}

// The timeline's measures, in the units of its SVG.
const (
	laneNames   = 150 // the room for the names of clauses
	axisLength  = 790
	rowHeight   = 20
	lanePadding = 8
	axisHeight  = 28
)

// A timeline has a lane for each clause. A mark runs from the trigger of a norm, by its violation, to the end of its reparation.
type timeline struct {
	Height int
	Lanes  []lane
	Ticks  []tick
}

type lane struct {
	Name, Full        string
	Top, Height, Text int
	Marks             []mark
}

type mark struct {
	normRow
	From, At, To, Y int
}

type tick struct {
	X     int
	Label string
}

func (l *Log) timeline(rows []normRow) *timeline {
	now, timed := l.monitor.Now()
	timed = timed && !slices.ContainsFunc(l.first, func(v *monitor.Violation) bool { return !v.At.Timed })
	moment := func(at *monitor.Origin) float64 {
		if !timed {
			return float64(at.Step)
		}
		seconds, _ := at.Time.Rat().Float64()
		return seconds
	}
	trigger := func(v *monitor.Violation) *monitor.Origin {
		if timed && !v.Trigger.Timed {
			return v.At
		}
		return v.Trigger
	}
	start, end := math.Inf(1), moment(&monitor.Origin{Step: l.monitor.Steps(), Time: now})
	if len(l.first) < l.Violations() {
		end = moment(l.first[len(l.first)-1].At) // or the rest would look free of violations
	}
	for _, v := range l.first {
		start = min(start, moment(trigger(v)))
	}
	span := max(end-start, 1)
	x := func(at float64) int { return laneNames + round(axisLength*min((at-start)/span, 1)) }

	t, byClause := &timeline{Height: axisHeight}, map[*network.Clause][]mark{}
	var clauses []*network.Clause
	for i, v := range l.first {
		m := mark{normRow: rows[i], From: x(moment(trigger(v))), At: x(moment(v.At))}
		m.To = m.At
		if v.Settled != nil {
			m.To = x(moment(v.Settled))
		} else if v.Status == monitor.Open {
			m.To = x(end)
		}
		if byClause[v.Clause] == nil {
			clauses = append(clauses, v.Clause)
		}
		byClause[v.Clause] = append(byClause[v.Clause], m)
	}
	slices.SortStableFunc(clauses, func(a, b *network.Clause) int { return cmp.Compare(a.Index, b.Index) })
	for _, clause := range clauses {
		t.addLane(clause.Name, byClause[clause])
	}
	unit, label := scale(span, timed)
	// The ticks stand at round readings of the calendar's clocks.
	dates, instant, from := l.monitor.Calendar(), func(reading float64) float64 { return reading }, start
	if timed && max(-start, end) < monitor.LastSecond {
		from += float64(dates.Offset(int64(start)))
		instant = func(reading float64) float64 { return float64(dates.Instant(0, int64(reading))) }
	}
	for i, first := 0.0, math.Ceil(from/unit); i <= maxTicks && instant((first+i)*unit) <= start+span; i++ {
		t.Ticks = append(t.Ticks, tick{x(instant((first + i) * unit)), label((first + i) * unit)})
	}
	return t
}

// addLane puts each mark in the first row that is free by then, or else in each row in turn.
func (t *timeline) addLane(name string, marks []mark) {
	const clearance, letters = 14, 18
	var busyUntil []int
	for i := range marks {
		m := &marks[i]
		row := slices.IndexFunc(busyUntil, func(x int) bool { return x+clearance < m.From })
		if row < 0 && len(busyUntil) < maxRows {
			row = len(busyUntil)
			busyUntil = append(busyUntil, 0)
		} else if row < 0 {
			row = i % maxRows
		}
		m.Y, busyUntil[row] = t.Height+lanePadding+row*rowHeight+rowHeight/2, max(busyUntil[row], m.To)
	}
	height := len(busyUntil)*rowHeight + 2*lanePadding
	t.Lanes = append(t.Lanes, lane{runewidth.Truncate(name, letters, "…"), name, t.Height, height, t.Height + height/2 + 4, marks})
	t.Height += height
}

const maxTicks = 7

// scale returns a round distance between ticks, and how to write one.
func scale(span float64, timed bool) (unit float64, label func(float64) string) {
	const day = 24 * 60 * 60
	base, layout := 1.0, time.DateOnly
	label = func(step float64) string { return fmt.Sprintf("step %.0f", step) }
	if timed {
		base, label = day, func(seconds float64) string { return time.Unix(int64(seconds), 0).UTC().Format(layout) }
		for _, unit := range []float64{1, 5, 15, 60, 5 * 60, 15 * 60, 3600, 3 * 3600, 6 * 3600, 12 * 3600} {
			if span/unit < maxTicks {
				layout = "Jan 2 15:04"
				if unit < 60 {
					layout = time.TimeOnly
				}
				return unit, label
			}
		}
	}
	for ; !math.IsInf(base, 1); base *= 10 {
		for _, unit := range []float64{base, 2 * base, 5 * base} {
			if span/unit < maxTicks {
				return unit, label
			}
		}
	}
	return span, label
}
