package report

import (
	"fmt"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/ui/render"
)

const (
	// maxOutlined bounds the kernel steps of a proof that is shown at all. Outlining takes longer than proving.
	maxOutlined = 20_000
	// maxShownSteps bounds the steps shown of one proof, which are those nearest to its goal.
	maxShownSteps = 150
	// maxDepth bounds nested branches. Each is indented, and browsers refuse to nest without end.
	maxDepth = 24
	// openDepth is how many levels of branches start unfolded.
	openDepth = 2
	// maxSequent is how many characters of a sequent are shown at first. The rest can be unfolded.
	maxSequent = 600
)

// A proof is read from its goal down.
type proof struct {
	Steps         int
	Abbreviations []render.Abbreviation
	Root          *branch
	Note          string
}

// A branch is a run of steps that each have one premise, and then the premises of the last.
type branch struct {
	Steps    []proofStep
	Branches []*branch
	Open     bool
}

type proofStep struct {
	Number  int
	Sequent string
	Whole   string // if Sequent is cut
	Rule    string
	Same    bool // it is shown elsewhere, under this number
	Assumed bool // the step above cites it before it is proved
	Cut     bool // its premises are left out
}

func newProof(r clprove.Result) *proof {
	var outline render.Outline
	switch {
	case r.Tree != nil:
		outline = render.OutlineOfTree(r.Printer(), r.Tree)
	case len(r.Proof) > maxOutlined:
		return &proof{Steps: r.Steps, Note: "This proof is too long to show. The command clprove tree prints all of it."}
	case r.Proof != nil:
		outline = render.NewOutline(r)
	default:
		return nil
	}
	p := &proof{Steps: len(outline.Steps)}
	for _, a := range outline.Abbreviations[:min(len(outline.Abbreviations), maxShownSteps)] {
		p.Abbreviations = append(p.Abbreviations, render.Abbreviation{Name: a.Name, Formula: shorten(a.Formula, maxQuoted)})
	}
	shown, numbers := nearest(outline), map[int]int{}
	var grow func(parent, i, depth int) *branch
	grow = func(parent, i, depth int) *branch {
		b := &branch{Open: depth <= openDepth}
		for {
			step := outline.Steps[i]
			line := proofStep{
				Sequent: shorten(step.Sequent(), maxSequent), Rule: step.Rule, Same: numbers[i] > 0,
				Assumed: i >= parent,
			}
			if line.Sequent != step.Sequent() && !line.Same {
				line.Whole = shorten(step.Sequent(), maxQuoted)
			}
			if !line.Same {
				numbers[i] = len(numbers) + 1
				line.Cut = len(step.From) > 0 && (!shown[i] || depth == maxDepth)
			}
			line.Number = numbers[i]
			b.Steps = append(b.Steps, line)
			if line.Same || line.Cut {
				return b
			}
			if len(step.From) != 1 {
				for _, from := range step.From {
					b.Branches = append(b.Branches, grow(i, from-1, depth+1))
				}
				return b
			}
			parent, i = i, step.From[0]-1
		}
	}
	p.Root = grow(len(outline.Steps), len(outline.Steps)-1, 0)
	if len(numbers) < len(outline.Steps) {
		p.Note = fmt.Sprintf("The tree is cut: it has %d of %d steps. The command clprove tree prints them all.",
			len(numbers), len(outline.Steps))
	}
	return p
}

// nearest marks the steps whose premises are shown, breadth first from the goal.
func nearest(outline render.Outline) map[int]bool {
	shown, lines := map[int]bool{}, 1
	for queue := []int{len(outline.Steps) - 1}; len(queue) > 0; queue = queue[1:] {
		if from := outline.Steps[queue[0]].From; !shown[queue[0]] && lines+len(from) <= maxShownSteps {
			shown[queue[0]], lines = true, lines+len(from)
			for _, premise := range from {
				queue = append(queue, premise-1)
			}
		}
	}
	return shown
}

func shorten(text string, letters int) string {
	for i := range text {
		letters--
		if letters < 0 {
			return text[:i] + " …"
		}
	}
	return text
}
