package search

import (
	"slices"

	"github.com/clprove/clprove/internal/base/sat"
)

// A walk guides the solver through one state. It goes down from the roots and
// collects the formulas that they need, and asks for a decision only where a
// needed disjunction has no true child.
type walk struct {
	*closure
	roots     [2][]sat.Lit
	owed      []sat.Lit // scratch
	extras    *extras
	preferred []sat.Lit // each is needed unless it is false
	patient   bool      // it puts off each eventuality that has no focus
	needed    []sat.Lit
	isNeeded  []bool    // by literal
	choices   []sat.Lit // the needed disjunctions, after the complement of each wish
	chosen    int       // how many of them have their child
	marks     []mark
	loop      sat.ID // a clause that the assignment breaks, if it is not 0
}

// A mark is how far the walk had come when the solver reached a level.
type mark struct{ level, needed, choices, chosen int }

// extras is what data adds to the needs of one state.
type extras struct {
	implied map[sat.Lit][]sat.Lit // further children, such as the instances of a quantifier
	cases   []sat.Lit             // each of these, or else its negation, is needed
	skipped []sat.Lit             // existential formulas for which no witness is left
}

func (w *walk) begin(demand, laws []sat.Lit, extra *extras) {
	w.Undo(0)
	w.roots, w.extras, w.loop = [2][]sat.Lit{demand, laws}, extra, 0
	w.isNeeded = append(w.isNeeded, make([]bool, len(w.nodes)-len(w.isNeeded))...)
}

func (w *walk) Undo(level int) {
	kept := len(w.marks)
	for kept > 0 && w.marks[kept-1].level > level {
		kept--
	}
	if kept == len(w.marks) {
		return
	}
	m := w.marks[kept]
	for _, l := range w.needed[m.needed:] {
		w.isNeeded[l] = false
	}
	w.marks, w.needed, w.choices, w.chosen = w.marks[:kept], w.needed[:m.needed], w.choices[:m.choices], m.chosen
}

func (w *walk) Next(level int) sat.Lit {
	first := len(w.marks) == 0
	if first || w.marks[len(w.marks)-1].level < level {
		w.marks = append(w.marks, mark{level, len(w.needed), len(w.choices), w.chosen})
	}
	if first {
		w.start()
	}
	for ; w.chosen < len(w.choices); w.chosen++ {
		l := w.choices[w.chosen]
		var child sat.Lit
		switch {
		case l < 0 && !w.solver.False(^l):
			child = ^l
		case l >= 0 && !w.outranked(l):
			child = w.choose(l)
		default:
			continue
		}
		if child == sat.None || !w.solver.True(child) {
			return child
		}
		w.need(child)
	}
	for _, l := range w.extras.cases {
		if w.solver.False(l) {
			l = l.Not()
		} else if !w.solver.True(l) {
			return l
		}
		w.need(l)
	}
	if w.chosen < len(w.choices) {
		return w.Next(level)
	}
	return sat.None
}

// start needs the roots. Those with focus have the first choice, always in one
// order, so that a way out that is open to each is not tried in every subset.
// The other eventualities are next, or an idle choice might shut their way out.
func (w *walk) start() {
	if w.hasLeast {
		w.owed = slices.DeleteFunc(append(w.owed[:0], w.roots[0]...), func(l sat.Lit) bool { return !w.isFocused(l) })
		slices.Sort(w.owed)
		for _, l := range w.owed {
			w.need(l)
		}
		for _, l := range w.roots[0] {
			if w.nodes[l].part != 0 && !w.patient {
				w.need(l)
			}
		}
	}
	for _, l := range w.preferred {
		w.choices = append(w.choices, ^l)
	}
	for _, roots := range w.roots {
		for _, l := range roots {
			w.need(l)
		}
	}
}

func (w *walk) needs(l sat.Lit) bool { return int(l) < len(w.isNeeded) && w.isNeeded[l] }

// outranked reports whether l's focused counterpart is needed, and so stands for both.
func (w *walk) outranked(l sat.Lit) bool {
	if !w.hasLeast {
		return false
	}
	n := &w.nodes[l]
	return n.counterpart != sat.None && !n.focused && w.isNeeded[n.counterpart]
}

// choose returns a true child of the disjunction l, or else a literal to decide.
func (w *walk) choose(l sat.Lit) sat.Lit {
	n := &w.nodes[l]
	if n.cycle != nil {
		return w.chooseInCycle(l)
	}
	best := sat.None
	for _, child := range n.children {
		switch {
		case w.isNeeded[child] && !(n.focused && w.isFocused(child)):
			return child
		case w.solver.False(child):
		case w.patient && !n.focused && n.part != 0 && w.nodes[child].part == n.part:
			best = child
		case best == sat.None || w.solver.True(child) && !w.solver.True(best) && !n.focused:
			best = child
		}
	}
	return best
}

func (w *walk) chooseInCycle(l sat.Lit) sat.Lit {
	k := w.nodes[l].cycle
	if open := w.undecided(k); open != sat.None {
		return open.Not()
	}
	support := w.support(k)
	if child, supported := support[l]; supported {
		return child
	}
	w.loop = w.unfounded(l, support)
	return sat.None
}

func (w *walk) need(l sat.Lit) {
	if w.isNeeded[l] {
		return
	}
	w.isNeeded[l] = true
	w.needed = append(w.needed, l)
	switch n := &w.nodes[l]; n.kind {
	case conjunction:
		for _, child := range n.children {
			if w.nodes[child].host != 0 {
				w.choices = append(w.choices, child)
			} else {
				w.need(child)
			}
		}
	case disjunction:
		w.choices = append(w.choices, l)
	}
	if w.extras.implied != nil {
		for _, child := range w.extras.implied[l] {
			w.need(child)
		}
	}
}
