package render

import (
	"fmt"
	"io"

	"github.com/clprove/clprove/calculus"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/syntax"
)

// maxTreeOperators bounds the formulas of a whole tree. Each step repeats its goal, so they can grow with the square of the claim.
const maxTreeOperators = 2_000_000

// OutlineOfTree outlines a proof by hand. An open goal has no Rule.
func OutlineOfTree(in notation.Printer, root *calculus.Node) Outline {
	var outline Outline
	left := maxTreeOperators
	var add func(n *calculus.Node) int
	add = func(n *calculus.Node) int {
		step := OutlineStep{Rule: n.Step}
		if left < 0 {
			step.Right = []string{"… (the tree is too long to print its further goals)"}
		} else {
			items := n.Goal().Items
			step.Left, step.Right = sidesText(in, items)
			for _, it := range items {
				size, _ := it.Formula.Extent()
				left -= min(size, calculus.MaxPrinted)
			}
		}
		for _, child := range n.Children {
			step.From = append(step.From, add(child))
		}
		outline.Steps = append(outline.Steps, step)
		return len(outline.Steps)
	}
	add(root)
	return outline
}

// shared numbers, from 1, the steps that more than one other rests on. The rest get 0.
func (o Outline) shared() []int {
	uses := make([]int, len(o.Steps))
	for _, step := range o.Steps {
		for _, from := range step.From {
			uses[from-1]++
		}
	}
	numbers, count := make([]int, len(o.Steps)), 0
	for i := len(uses) - 1; i >= 0; i-- {
		if uses[i] > 1 {
			count++
			numbers[i] = count
		}
	}
	return numbers
}

// Tree writes a proof from its goal down. A step with one premise stands in line with it.
func (s Style) Tree(w io.Writer, outline Outline) {
	for _, a := range outline.Abbreviations {
		fmt.Fprintf(w, "let %s := %s\n", a.Name, syntax.Printable(a.Formula))
	}
	numbers, written := outline.shared(), make([]bool, len(outline.Steps))
	var write func(i int, first, rest string)
	write = func(i int, first, rest string) {
		step, mark := outline.Steps[i], ""
		if numbers[i] > 0 {
			mark = fmt.Sprintf("(%d) ", numbers[i])
		}
		reason := s.Faint("by " + syntax.Printable(step.Rule))
		switch {
		case written[i]:
			mark, reason, step.From = "", s.Faint(fmt.Sprintf("as at (%d)", numbers[i])), nil
		case step.Rule == "":
			reason = s.Doubt("open")
		}
		written[i] = true
		fmt.Fprintf(w, "%s%s%s   %s\n", first, mark, syntax.Printable(step.Sequent()), reason)
		for k, from := range step.From {
			switch {
			case len(step.From) == 1:
				write(from-1, rest, rest)
			case k < len(step.From)-1:
				write(from-1, rest+"├─ ", rest+"│  ")
			default:
				write(from-1, rest+"└─ ", rest+"   ")
			}
		}
	}
	write(len(outline.Steps)-1, "", "")
}
