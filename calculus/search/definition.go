package search

import (
	"slices"

	"github.com/clprove/clprove/internal/sat"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// A merge is the tree of binary connectives that the solver sees as one literal
// with its children. The kernel takes it apart one connective at a time.
type merge struct {
	tree   []branch // each after the branch that it is part of
	leaves map[sat.Lit]int
}

type branch struct {
	node
	whole   int     // the branch that it is part of
	parts   []int   // none for a leaf
	child   sat.Lit // of a leaf
	implied int     // from 1, the step that derives it from the root
}

func (c *closure) merge(l sat.Lit) *merge {
	root := c.nodes[l]
	children := make(map[sat.Lit]sat.Lit, len(root.children))
	for _, child := range root.children {
		children[c.plain(child)] = child
	}
	m := &merge{tree: []branch{{node: root}}, leaves: make(map[sat.Lit]int, len(children))}
	for i := 0; i < len(m.tree); i++ {
		if i > 0 && m.tree[i].child != sat.None {
			continue
		}
		for _, part := range parts(m.tree[i].expr) {
			b := branch{node: node{expr: part, negated: root.negated, focused: root.focused}, whole: i, child: sat.None}
			if part.Op() != logic.OpAnd || c.uses[part].lit != 0 {
				plain := c.lit(part)
				if root.negated {
					plain = plain.Not()
				}
				if child, isLeaf := children[plain]; isLeaf {
					b.node, b.child, m.leaves[child] = c.nodes[child], child, len(m.tree)
				}
			}
			m.tree[i].parts = append(m.tree[i].parts, len(m.tree))
			m.tree = append(m.tree, b)
		}
	}
	return m
}

// leadingTo returns the formulas of the tree that lie above a wanted leaf.
func (m *merge) leadingTo(wanted func(child sat.Lit) bool) []*logic.Expr {
	var above []*logic.Expr
	leads := make([]bool, len(m.tree))
	for i, b := range slices.Backward(m.tree) {
		if leads[i] {
			above = append(above, b.formula())
		}
		if leads[i] || b.parts == nil && wanted(b.child) {
			leads[b.whole] = true
		}
	}
	return above
}

// definition proves what a literal implies of its children.
func (w *writer) definition(l sat.Lit, children []sat.Lit) int {
	m := w.merges[l]
	if m == nil {
		m = w.merge(l)
		w.merges[l] = m
	}
	if w.nodes[l].kind == conjunction {
		return w.project(m, m.leaves[children[0]])
	}
	var steps []int
	for i, b := range slices.Backward(m.tree) {
		if b.parts != nil {
			steps = append(steps, w.takeApart(m, i, b.parts...))
		}
	}
	if len(steps) == 1 {
		return steps[0]
	}
	return w.Add(sequent.Step{
		Rule: sequent.Propagate, Sequent: w.sequent(append([]sat.Lit{l.Not()}, children...)),
		Premises: steps,
	})
}

// project proves that a conjunction implies one of its branches.
func (w *writer) project(m *merge, i int) int {
	if b := &m.tree[i]; b.implied == 0 {
		step := w.takeApart(m, b.whole, i)
		if b.whole != 0 {
			step = w.Add(sequent.Step{
				Rule: sequent.Propagate, Sequent: m.implication(0, i), Premises: []int{w.project(m, b.whole), step},
			})
		}
		b.implied = step + 1
	}
	return m.tree[i].implied - 1
}

func (w *writer) takeApart(m *merge, whole int, parts ...int) int {
	return w.Add(sequent.Step{Rule: takingApart(&m.tree[whole].node), Sequent: m.implication(whole, parts...)})
}

// takingApart returns the rule for a connective on the left.
func takingApart(n *node) sequent.Rule {
	switch {
	case n.expr.Op() == logic.OpNu && n.negated:
		return sequent.UnfoldRight
	case n.expr.Op() == logic.OpNu:
		return sequent.UnfoldLeft
	case n.negated:
		return sequent.AndRight
	}
	return sequent.AndLeft
}

// implication returns whole ⊢ parts, with a negated formula moved to the other side.
func (m *merge) implication(whole int, parts ...int) (s sequent.Sequent) {
	place := func(n *node, side, otherSide *[]sequent.Formula) {
		if n.negated && !n.focused {
			*otherSide = append(*otherSide, sequent.Formula{Expr: n.expr})
		} else {
			*side = append(*side, sequent.Formula{Expr: n.formula(), Focused: n.focused})
		}
	}
	place(&m.tree[whole].node, &s.Left, &s.Right)
	for _, part := range parts {
		place(&m.tree[part].node, &s.Right, &s.Left)
	}
	return s
}
