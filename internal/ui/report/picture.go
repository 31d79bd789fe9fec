package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/clprove/clprove/internal/ui/render"
)

// Pictures are set in a font of fixed width, at 12 units, so that text can be measured without the font.
const (
	letterWidth = 7.3
	lineHeight  = 17.0
	boxPadding  = 9.0
	loopReach   = 26.0
	startLength = 24.0 // of the arrow into the first box
	margin      = 4.0
	maxLetters  = 46 // on a line; the whole of a longer one shows when it is pointed at
)

// A Picture is a drawing that has been laid out, ready to be written as SVG.
type Picture struct {
	Label         string
	Width, Height int
	Boxes         []rectangle
	Arrows        []arrow
	Labels        []rectangle
	Notes         []string
}

type rectangle struct {
	X, Y, Width, Height int
	Class               string
	Texts               []text
}

type text struct {
	X, Y        int
	Class       string
	Shown, Full string
}

type arrow struct{ Line, Head, Class string }

func cut(line string) string { return runewidth.Truncate(line, maxLetters, "…") }

func slotFor(lines []render.Line, padding float64) *slot {
	s := &slot{height: float64(len(lines))*lineHeight + padding}
	for _, line := range lines {
		s.width = max(s.width, float64(runewidth.StringWidth(cut(line.Text)))*letterWidth+2*padding)
	}
	return s
}

func round(x float64) int { return int(math.Round(x)) }

func (s *slot) filled(class string, lines []render.Line, padding float64) rectangle {
	r := rectangle{round(s.x - s.width/2), round(s.y), round(s.width), round(s.height), class, nil}
	for i, line := range lines {
		const baseline = 12.5
		y := s.y + padding/2 + float64(i)*lineHeight + baseline
		r.Texts = append(r.Texts, text{r.X + round(padding), round(y), string(line.Tone), cut(line.Text), line.Text})
	}
	return r
}

func labelLines(arrows ...render.Arrow) (lines []render.Line) {
	for _, a := range arrows {
		for _, label := range a.Labels {
			lines = append(lines, render.Line{Text: label, Tone: render.Tone(arrowClass(a))})
		}
	}
	return lines
}

func arrowClass(a render.Arrow) (class string) {
	if a.Violation {
		class = "bad"
	}
	if a.OnRun {
		class += " run"
	}
	return class
}

const labelPadding = 3.0

// NewPicture lays out a drawing. The label is for those who cannot see it.
func NewPicture(label string, d render.Drawing) *Picture {
	boxes, lines, loops := make([]*slot, len(d.Boxes)), make([][]render.Line, len(d.Boxes)), map[int][]render.Arrow{}
	for i, box := range d.Boxes {
		lines[i] = append([]render.Line{{Text: box.Title, Tone: "title"}}, box.Lines...)
		boxes[i] = slotFor(lines[i], boxPadding)
	}
	var edges []*edge
	var drawn []render.Arrow
	for _, a := range d.Arrows {
		if a.From == a.To {
			loops[a.From] = append(loops[a.From], a)
		} else {
			edges = append(edges, &edge{from: a.From, to: a.To, label: slotFor(labelLines(a), labelPadding)})
			drawn = append(drawn, a)
		}
	}
	for i, around := range loops {
		s := slotFor(labelLines(around...), labelPadding)
		boxes[i].extra, boxes[i].height = loopReach+s.width, max(boxes[i].height, s.height)
	}
	width, height := arrange(boxes, edges)
	p := &Picture{Label: label, Width: round(width + 2*margin), Height: round(height + startLength + 2*margin), Notes: d.Notes}
	p.Arrows = []arrow{{fmt.Sprintf("M%.0f %.0fV-2", boxes[0].x, -startLength), head(boxes[0].x, 0, 0, 1), ""}}
	for i, box := range boxes {
		class := ""
		if d.Boxes[i].Bad {
			class = "bad"
		}
		if d.Boxes[i].Present {
			class += " present"
		}
		p.Boxes = append(p.Boxes, box.filled(class, lines[i], boxPadding))
		if around := loops[i]; around != nil {
			p.loop(box, around)
		}
	}
	for i, e := range edges {
		p.Arrows = append(p.Arrows, e.curve(arrowClass(drawn[i])))
		p.Labels = append(p.Labels, e.label.filled("", labelLines(drawn[i]), labelPadding))
	}
	return p
}

// ViewBox leaves room for the margin and for the arrow into the start.
func (p *Picture) ViewBox() string {
	return fmt.Sprint(-margin, -margin-startLength, p.Width, p.Height)
}

// loop draws the steps from a box to itself as one arrow on its right.
func (p *Picture) loop(box *slot, arrows []render.Arrow) {
	const half = 7
	x, y, whole := box.x+box.width/2, box.y+box.height/2, render.Arrow{Violation: true}
	for _, a := range arrows {
		whole.Violation, whole.OnRun = whole.Violation && a.Violation, whole.OnRun || a.OnRun
	}
	line := fmt.Sprintf("M%.0f %.0fc%.0f -8 %.0f %d 6 %d", x, y-half, loopReach+4, loopReach+4, 2*half+4, 2*half)
	p.Arrows = append(p.Arrows, arrow{line, head(x, y+half, -1, 0), arrowClass(whole)})
	s := slotFor(labelLines(arrows...), labelPadding)
	s.x, s.y = x+loopReach+s.width/2, y-s.height/2
	p.Labels = append(p.Labels, s.filled("", labelLines(arrows...), labelPadding))
}

// port spreads the edges on one side of a box along it, in the order in which they go off.
func (s *slot) port(side []*slot, towards *slot) float64 {
	order := slices.SortedStableFunc(slices.Values(side), func(a, b *slot) int { return cmp.Compare(a.x, b.x) })
	return s.x + s.width*((float64(slices.Index(order, towards))+1)/float64(len(order)+1)-0.5)
}

func (e *edge) curve(class string) arrow {
	var line strings.Builder
	upper, lower := e.route[0], e.route[len(e.route)-1]
	x, y := upper.port(upper.below, e.route[1]), upper.y+upper.height
	tip := head(x, y, 0, -1)
	fmt.Fprintf(&line, "M%.0f %.0f", x, y)
	for _, s := range e.route[1:] {
		next := s.x
		if s == lower {
			next = lower.port(lower.above, e.route[len(e.route)-2])
		}
		// It runs straight for the length of a head at each end of the bend.
		fmt.Fprintf(&line, "v3C%.0f %.0f %.0f %.0f %.0f %.0fV%.0f", x, (y+s.y)/2, next, (y+s.y)/2-3, next, s.y-5, s.y)
		x, y = next, s.y
		if s != lower {
			y += s.height
			fmt.Fprintf(&line, "V%.0f", y)
		}
	}
	if !e.upwards {
		tip = head(x, y, 0, 1)
	}
	return arrow{line.String(), tip, class}
}

// head is a triangle whose tip is at x, y and points along dx, dy.
func head(x, y, dx, dy float64) string {
	const length, half = 7, 4
	return fmt.Sprintf("M%.0f %.0fl%g %gl%g %gz", x, y, -length*dx+half*dy, -length*dy+half*dx, -2*half*dy, -2*half*dx)
}
