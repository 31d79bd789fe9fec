package model

import (
	"math/bits"
	"slices"

	"github.com/clprove/clprove/internal/scc"
)

// A block is a strongly connected set of nodes, in order of making.
type block struct {
	nodes   []*Node
	readers [][]int32 // for each node, the places of those in the block that have it as an operand
	outer   *Node     // the outermost fixpoint; nil if the block is one node on no cycle
	inner   []*block  // if fixpoints of both kinds are in it, the blocks that it falls into without outer
}

// A change is a node of a block that has changed its truth at a transition.
type change struct{ node, transition int32 }

// A region is a set of states, with the transitions into them.
type region struct{ states, transitions []int32 }

// blocks splits nodes into blocks, each after those that it reads.
func blocks(nodes []*Node) (found []*block) {
	finder := scc.Finder[int]{
		Successors: func(i int) (operands []int) {
			for _, operand := range nodes[i].operands {
				if j, inside := placeOf(operand, nodes); inside {
					operands = append(operands, j)
				}
			}
			return operands
		},
		Found: func(part []int) {
			members := make([]*Node, len(part))
			for i, place := range part {
				members[i] = nodes[place]
			}
			slices.SortFunc(members, byNumber)
			found = append(found, newBlock(members))
		},
	}
	for i := range nodes {
		finder.Walk(i)
	}
	return found
}

func byNumber(a, b *Node) int { return int(a.number - b.number) }

func placeOf(n *Node, nodes []*Node) (int, bool) {
	if int(n.number) < len(nodes) && nodes[n.number] == n {
		return int(n.number), true
	}
	return slices.BinarySearchFunc(nodes, n, byNumber)
}

func newBlock(nodes []*Node) *block {
	b := &block{nodes: nodes}
	if len(nodes) == 1 && !slices.Contains(nodes[0].operands, nodes[0]) {
		return b
	}
	// All the others depend on the outermost fixpoint, so it was made first.
	b.outer, b.readers = nodes[0], make([][]int32, len(nodes))
	for i, n := range nodes {
		for _, operand := range n.operands {
			if j, inside := placeOf(operand, nodes); inside {
				b.readers[j] = append(b.readers[j], int32(i))
			}
		}
	}
	if slices.ContainsFunc(nodes, func(n *Node) bool { return n.kind == b.outer.kind^1 }) {
		b.inner = blocks(nodes[1:])
	}
	return b
}

// solveAll evaluates every node, and keeps the truth of root.
func (v *evaluation) solveAll(root *Node) {
	root.readers++
	for _, n := range v.nodes {
		for _, operand := range n.operands {
			operand.readers++
		}
	}
	for _, b := range blocks(v.nodes) {
		for _, n := range b.nodes {
			if n.kind != Atom && !v.stopped() {
				v.allocate(n)
			}
		}
		if v.stopped() {
			return
		}
		if b.outer == nil {
			v.applyEverywhere(b.nodes[0])
		} else {
			v.solveEverywhere(b)
		}
		for _, n := range b.nodes {
			n.waiting = nil
			for _, operand := range n.operands {
				if operand.readers--; operand.readers == 0 && !v.keep {
					operand.truth = nil
					v.sets--
				}
			}
		}
	}
}

// applyEverywhere evaluates a node whose operands are known, a word at a time.
func (v *evaluation) applyEverywhere(n *Node) {
	if n.kind == Atom {
		return
	}
	first, last := n.operands[0].truth, n.operands[len(n.operands)-1].truth
	switch n.kind {
	case Box, Diamond:
		// One successor is enough to make a Diamond true, or a Box false.
		flip := -bit(n.kind == Box)
		clear(v.byState)
		for i, word := range first {
			for word ^= flip; word != 0; word &= word - 1 {
				if t := i*64 + bits.TrailingZeros64(word); t < len(v.transitions) {
					v.byState.put(v.transitions[t].From, true)
				}
			}
		}
		if n.kind == Box {
			v.byState.complement()
		}
		v.spread(n, v.byState)
	case Or:
		for i := range n.truth {
			n.truth[i] = first[i] | last[i]
		}
	default:
		for i := range n.truth {
			n.truth[i] = first[i] & last[i]
		}
	}
}

// solveEverywhere evaluates a cyclic block. One that alternates takes several
// rounds, so it is solved for one strongly connected part of the graph at a time.
func (v *evaluation) solveEverywhere(b *block) {
	v.link()
	for _, n := range b.nodes {
		if n.kind == Box || n.kind == Diamond {
			n.waiting = make([]int32, v.states)
		}
	}
	if b.inner == nil {
		v.solve(b, v.whole())
		return
	}
	targets := adjacency{v.out.first, make([]int32, len(v.transitions))}
	for i, t := range v.out.members {
		targets.members[i] = v.transitions[t].To
	}
	into := make([]int32, 0, len(v.transitions))
	finder := scc.Finder[int32]{Successors: targets.at, Found: func(states []int32) {
		if v.stopped() {
			return
		}
		slices.Sort(states) // memory is read faster in order
		into = into[:0]
		for _, state := range states {
			into = append(into, v.in.at(state)...)
		}
		v.solve(b, region{states, into})
	}}
	for state := range int32(v.states) {
		finder.Walk(state)
	}
}

// solve evaluates a block in a region, given all that it reads outside either.
//
// A greatest fixpoint starts true everywhere, and becomes false where it must.
// If the block alternates, that leaves an upper bound. The inner blocks are then
// solved exactly under that bound, which may lower it again. A least fixpoint is the dual.
func (v *evaluation) solve(b *block, r region) {
	start := b.outer != nil && b.outer.kind == Greatest
	for _, n := range b.nodes {
		for _, t := range r.transitions {
			n.truth.put(t, start)
		}
	}
	v.propagate(b, r, !start)
	for again := b.inner != nil; again && !v.stopped(); again = v.propagate(b, r, !start) {
		for _, inner := range b.inner {
			v.solve(inner, r)
		}
	}
}

// propagate gives the value goal to each node of the block, wherever in the
// region its operands call for it, until no more do. Each node changes at most
// once at each transition. It reports whether the outermost fixpoint changed.
func (v *evaluation) propagate(b *block, r region, goal bool) (outerChanged bool) {
	for _, n := range b.nodes {
		if n.waiting != nil {
			v.countSuccessors(n, r, goal)
		}
	}
	set := func(i, t int32) {
		if n := b.nodes[i]; n.truth.has(t) != goal {
			n.truth.put(t, goal)
			outerChanged = outerChanged || n == b.outer
			if b.outer != nil {
				v.changed = append(v.changed, change{i, t})
			}
		}
	}
	setInto := func(i, state int32) {
		for _, t := range v.in.at(state) {
			set(i, t)
		}
	}
	for i, n := range b.nodes {
		if n.waiting == nil {
			for _, t := range r.transitions {
				if n.combine(t) == goal {
					set(int32(i), t)
				}
			}
		} else {
			for _, state := range r.states {
				if n.waiting[state] == 0 {
					setInto(int32(i), state)
				}
			}
		}
		for len(v.changed) > 0 && !v.stopped() {
			c := v.changed[len(v.changed)-1]
			v.changed = v.changed[:len(v.changed)-1]
			for _, j := range b.readers[c.node] {
				reader := b.nodes[j]
				if reader.waiting == nil {
					if reader.combine(c.transition) == goal {
						set(j, c.transition)
					}
					continue
				}
				// A state outside the region has not been counted yet, and so waits for nothing.
				if from := v.transitions[c.transition].From; reader.waiting[from] > 0 {
					if reader.waiting[from]--; reader.waiting[from] == 0 {
						setInto(j, from)
					}
				}
			}
		}
	}
	return outerChanged
}

// countSuccessors finds how many more successors must take the value goal before a Box or a Diamond does.
func (v *evaluation) countSuccessors(n *Node, r region, goal bool) {
	oneIsEnough, operand := (n.kind == Diamond) == goal, n.operands[0].truth
	for _, state := range r.states {
		out, have := v.out.at(state), 0
		for _, t := range out {
			have += int(bit(operand.has(t) == goal))
		}
		if oneIsEnough {
			n.waiting[state] = int32(bit(have == 0))
		} else {
			n.waiting[state] = int32(len(out) - have)
		}
	}
}

// combine applies an And, an Or or a fixpoint to the truth of its operands at a transition.
func (n *Node) combine(t int32) bool {
	first, last := n.operands[0].truth.has(t), n.operands[len(n.operands)-1].truth.has(t)
	if n.kind == Or {
		return first || last
	}
	return first && last
}
