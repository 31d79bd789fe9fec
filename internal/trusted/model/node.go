package model

import (
	"cmp"
	"context"
	"fmt"

	"github.com/clprove/clprove/logic"
)

// Kind is the operator of a [Node]. Flipping the last bit of any but an Atom gives its dual.
type Kind uint8

// The kinds of node.
const (
	And Kind = iota
	Or
	Box
	Diamond
	Greatest
	Least
	Atom
)

// A Node is a part of a formula in negation normal form, with the transitions
// at which it is certainly true. A fixpoint's variable is the fixpoint itself,
// so nodes form cycles. A quantifier is written out as its instances.
type Node struct {
	kind     Kind
	operands []*Node
	formula  *logic.Expr
	negated  bool

	number  int32 // in order of making, so a fixpoint comes before those that depend on it
	readers int   // the nodes that have yet to read truth
	truth   bitset
	waiting []int32 // of a Box or a Diamond: by state, how many more successors must change before it does
}

// Kind returns the operator.
func (n *Node) Kind() Kind { return n.kind }

// Operands returns the two operands of an And or an Or, or the one of any other
// but an Atom. The caller must not change them.
func (n *Node) Operands() []*Node { return n.operands }

// Number tells the nodes of a formula apart. Of the fixpoints on a cycle, the outermost has the least.
func (n *Node) Number() int { return int(n.number) }

// Formula returns the core formula that the node stands for, or for whose negation it stands.
func (n *Node) Formula() (formula *logic.Expr, negated bool) { return n.formula, n.negated }

// HoldsAt reports whether the node is true in the state that a transition reaches, when reached by it.
func (n *Node) HoldsAt(transition int32) bool { return n.truth.has(transition) }

// negate turns a node that is nowhere undefined into its dual.
func (n *Node) negate() {
	if n.kind != Atom {
		n.kind ^= 1
	}
	n.negated = !n.negated
	n.truth.complement()
}

const (
	// maxNodes and maxTruth, in bytes, refuse a formula before it exhausts the memory.
	maxNodes = 1 << 22
	maxTruth = 2 << 30
)

// An evaluation finds where one formula is certainly true.
type evaluation struct {
	*index
	ctx    context.Context
	reader *Reader
	keep   bool // the truth of every node is wanted, not only of the root

	nodes     []*Node
	made      map[signed]*Node
	sets      int      // how many nodes hold their truth
	byState   bitset   // scratch
	changed   []change // transitions at which an operand has changed
	ready     []change // states at which the node itself is to change
	undefined error    // why some atom is undefined somewhere, if one is
	stuck     int      // how often that has happened
	err       error
}

// A signed is a formula or its negation.
type signed struct {
	formula *logic.Expr
	scope   *scope
	negated bool
}

// stopped reports whether the evaluation has failed or is no longer wanted.
func (v *evaluation) stopped() bool {
	if v.err == nil {
		v.err = v.ctx.Err()
	}
	return v.err != nil
}

func (v *evaluation) newNode(kind Kind, f signed, operands ...*Node) *Node {
	if kind != Atom && f.negated {
		kind ^= 1
	}
	n := &Node{kind: kind, operands: operands, formula: f.formula, negated: f.negated, number: int32(len(v.nodes))}
	v.nodes = append(v.nodes, n)
	if len(v.nodes) > maxNodes {
		v.err = &Undefined{fmt.Sprintf("with its quantifiers written out, the formula has over %d parts", maxNodes)}
	}
	return n
}

// allocate gives a node an empty truth.
func (v *evaluation) allocate(n *Node) {
	n.truth = newBitset(len(v.transitions))
	v.sets++
	if v.sets*len(n.truth) > maxTruth/8 {
		v.err = &Undefined{fmt.Sprintf("this formula on this model needs over %d GiB of memory", maxTruth>>30)}
	}
}

// node returns the node for f. Its atoms are evaluated, and the rest is not.
func (v *evaluation) node(f signed) *Node {
	if f.formula.Op() == logic.OpNot {
		f.formula, f.negated = f.formula.Arg(0), !f.negated
	}
	if f.formula.Closed() {
		f.scope = nil
	}
	n := v.made[f]
	if n == nil {
		n = v.make(f)
		v.made[f] = n
	}
	return n
}

func (v *evaluation) make(f signed) *Node {
	if v.stopped() {
		return new(Node)
	}
	e := f.formula
	operand := func(i int, s *scope) *Node { return v.node(signed{e.Arg(i), s, f.negated}) }
	switch {
	case e.Op() == logic.OpAnd:
		return v.newNode(And, f, operand(0, f.scope), operand(1, f.scope))
	case beneathNext(e) != nil:
		return v.newNode(Box, f, v.node(signed{beneathNext(e), f.scope, f.negated}))
	case e.Op() == logic.OpRecur:
		return f.scope.at(e.Head().Index).fixpoint
	case e.Op() == logic.OpNu:
		n := v.newNode(Greatest, f)
		n.operands = []*Node{operand(0, &scope{outer: f.scope, fixpoint: n})}
		return n
	case e.Op() == logic.OpForall && e.Has(logic.Modal):
		all, stuck := v.node(signed{logic.True, nil, f.negated}), v.stuck
		for value := range v.reader.instances(e, func() bool { return v.stuck > stuck }) {
			instance := operand(0, &scope{outer: f.scope, value: value})
			all = v.newNode(And, signed{e.Arg(0), nil, f.negated}, all, instance)
		}
		return v.newNode(And, f, all, all)
	}
	n := v.newNode(Atom, f)
	v.allocate(n)
	v.atom(n, f)
	return n
}

// beneathNext returns the A for which e means `next A`, or nil. A quantifier moves
// inside, where each step may have its own few values to try, and not those of all steps.
func beneathNext(e *logic.Expr) *logic.Expr {
	switch e.Op() {
	case logic.OpNext:
		return e.Arg(0)
	case logic.OpForall:
		if body := beneathNext(e.Arg(0)); body != nil {
			return e.With(body)
		}
	}
	return nil
}

// atom evaluates a formula without modalities, once for each thing that it depends on.
func (v *evaluation) atom(n *Node, f signed) {
	e, here := f.formula, v.reader.World.(*place)
	holds := func(t Transition) bool {
		if v.stopped() {
			return false
		}
		here.Transition = t
		got, err := v.reader.afresh(reading{expr: e, scope: f.scope})
		if err != nil {
			v.undefined, v.stuck = cmp.Or(v.undefined, err), v.stuck+1
		}
		return err == nil && got.isTrue() != f.negated
	}
	switch {
	case e.Rigid():
		if holds(Transition{}) {
			n.truth.complement()
		}
	case isFact(e):
		clear(v.byState)
		if c := v.columns[e]; c != nil {
			for i, state := range c.states {
				v.byState.put(state, c.values[i] == logic.True)
			}
		}
		if f.negated {
			v.byState.complement()
		}
		v.spread(n, v.byState)
	case !e.Has(logic.ReadsStep | logic.ReadsPast):
		for state := range int32(v.graph.States) {
			v.byState.put(state, holds(Transition{To: state}))
		}
		v.spread(n, v.byState)
	case !e.Has(logic.ReadsState | logic.ReadsPast | logic.ReadsMarks):
		byStep := newBitset(len(v.graph.Steps))
		for step := range int32(len(v.graph.Steps)) {
			byStep.put(step, holds(Transition{Step: step}))
		}
		for i, t := range v.transitions {
			n.truth[i>>6] |= bit(byStep.has(t.Step)) << (i & 63)
		}
	default:
		for i, t := range v.transitions {
			n.truth.put(int32(i), holds(t))
		}
	}
}

func isFact(e *logic.Expr) bool {
	return e.Op() == logic.OpMarkO || e.Op() == logic.OpMarkF ||
		e.Op() == logic.OpRef && e.Symbol().Kind == logic.Variable && len(e.Args()) == 0
}

// spread makes n true at the transitions into the states, and nowhere else.
func (v *evaluation) spread(n *Node, states bitset) {
	for word := range n.truth {
		var bits uint64
		for i, t := range v.transitions[word*64 : min(word*64+64, len(v.transitions))] {
			bits |= bit(states.has(t.To)) << (i & 63)
		}
		n.truth[word] = bits
	}
}
