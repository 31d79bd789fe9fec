package model

import (
	"math/bits"
	"slices"

	"github.com/clprove/clprove/internal/trusted/scc"
)

// A block is a strongly connected set of nodes, in order of making.
type block struct {
	nodes   []*Node
	readers [][]int32 // for each node, the places of those in the block that have it as an operand
	outer   *Node     // the outermost fixpoint; nil if the block is one node on no cycle
	inner   []*block  // if fixpoints of both kinds are in it, the blocks that it falls into without outer
}

// A change is a Box or a Diamond of a block, and a transition or a state at which it has work to do.
type change struct{ node, where int32 }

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
		} else if !v.trueEverywhere(b) {
			v.solveEverywhere(b)
		}
		for _, n := range b.nodes {
			n.waiting = nil
			for _, operand := range n.operands {
				operand.readers--
				if operand.readers == 0 && !v.keep {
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

// trueEverywhere makes a cyclic block true everywhere, and reports whether that is plainly its value, as
// for an invariant that no state breaks: it has no least fixpoint and no Diamond, and reads nothing false.
func (v *evaluation) trueEverywhere(b *block) bool {
	for _, n := range b.nodes {
		n.truth.complement() // it was empty
	}
	return !slices.ContainsFunc(b.nodes, func(n *Node) bool {
		return n.kind == Least || n.kind == Diamond ||
			slices.ContainsFunc(n.operands, func(operand *Node) bool { return !operand.truth.hasAll(len(v.transitions)) })
	})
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

// A propagation gives the value goal to each node of a block, wherever its
// operands call for it. Each node changes at most once at each transition.
type propagation struct {
	*evaluation
	*block
	goal         bool
	outerChanged bool
}

// propagate runs a propagation in a region, and reports whether the outermost fixpoint changed.
func (v *evaluation) propagate(b *block, r region, goal bool) bool {
	p := propagation{evaluation: v, block: b, goal: goal}
	for _, n := range b.nodes {
		if n.waiting != nil {
			v.countSuccessors(n, r, goal)
		}
	}
	for i, n := range b.nodes {
		if n.waiting == nil {
			for _, t := range r.transitions {
				if n.combine(t) == goal {
					p.set(int32(i), t)
				}
			}
			continue
		}
		for _, state := range r.states {
			if n.waiting[state] == 0 {
				v.ready = append(v.ready, change{int32(i), state})
			}
		}
	}
	// Each loop does one kind of work, so that its reads of a large graph overlap.
	for len(v.ready)+len(v.changed) > 0 && !v.stopped() {
		for _, c := range v.ready {
			for _, t := range v.in.at(c.where) {
				p.set(c.node, t)
			}
		}
		v.ready = v.ready[:0]
		p.countDown()
	}
	return p.outerChanged
}

// set gives a node the value goal at a transition, and so all that then take it at the same transition.
func (p *propagation) set(i, t int32) {
	n := p.block.nodes[i]
	if n.truth.has(t) == p.goal {
		return
	}
	n.truth.put(t, p.goal)
	if p.outer == nil {
		return
	}
	p.outerChanged = p.outerChanged || n == p.outer
	for _, j := range p.readers[i] {
		if reader := p.block.nodes[j]; reader.waiting != nil {
			p.changed = append(p.changed, change{j, t})
		} else if reader.combine(t) == p.goal {
			p.set(j, t)
		}
	}
}

// countDown tells each Box and Diamond of its successors that have changed.
func (p *propagation) countDown() {
	for _, c := range p.changed {
		// A state outside the region has not been counted yet, and so waits for nothing.
		from := p.transitions[c.where].From
		if waiting := &p.block.nodes[c.node].waiting[from]; *waiting > 0 {
			*waiting--
			if *waiting == 0 {
				p.ready = append(p.ready, change{c.node, from})
			}
		}
	}
	p.changed = p.changed[:0]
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
