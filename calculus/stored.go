package calculus

import (
	"slices"

	"github.com/clprove/clprove/logic"
)

// runLength is the most items in a run. A step changes a few neighbouring items,
// so it costs about one run, and a pointer for each of the others.
const runLength = 64

// A storedGoal is a goal as a tree keeps it: in runs of items, which it shares
// with the goal before it. A copy for each step would fill the memory.
type storedGoal struct {
	label  string
	locals []*logic.Symbol
	runs   [][]Item
}

func (s storedGoal) goal() *Goal {
	if len(s.runs) == 1 {
		return &Goal{s.label, s.runs[0], s.locals}
	}
	return &Goal{s.label, slices.Concat(s.runs...), s.locals}
}

// next stores g, with the runs at either end of s that it has kept. Short runs are
// not taken over, so that they merge with what has changed and do not pile up.
func (s storedGoal) next(g *Goal) storedGoal {
	if len(g.Items) <= runLength {
		return storedGoal{g.Label, g.Locals, [][]Item{g.Items}}
	}
	changed, first, last := g.Items, 0, len(s.runs)
	for ; first < last && startsWith(changed, s.runs[first]); first++ {
		changed = changed[len(s.runs[first]):]
	}
	for ; first < last && endsWith(changed, s.runs[last-1]); last-- {
		changed = changed[:len(changed)-len(s.runs[last-1])]
	}
	var between [][]Item
	for count := (len(changed) + runLength - 1) / runLength; count > 0; count-- {
		length := len(changed) / count
		between = append(between, slices.Clone(changed[:length]))
		changed = changed[length:]
	}
	return storedGoal{g.Label, g.Locals, slices.Concat(s.runs[:first], between, s.runs[last:])}
}

func startsWith(items, run []Item) bool { return canShare(run, items[:min(len(run), len(items))]) }

func endsWith(items, run []Item) bool { return canShare(run, items[max(0, len(items)-len(run)):]) }

func canShare(run, items []Item) bool { return len(run) >= runLength/2 && slices.Equal(run, items) }
