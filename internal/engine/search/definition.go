package search

import (
	"slices"

	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// A merge is the tree of binary connectives that the solver sees as one literal
// with its children. The kernel takes it apart one connective at a time.
type merge struct {
	tree   []branch        // each after the branch that it is part of
	leaves map[sat.Lit]int // of a conjunction
}

type branch struct {
	reading
	whole      int32   // the branch that it is part of
	first, end int32   // its parts; none for a leaf
	child      sat.Lit // of a leaf
	implied    int32   // from 1, the step that derives it from the root
}

func (c *closure) merge(l sat.Lit, branches *room[branch]) *merge {
	root := &c.nodes[l]
	c.marked.only(root.children)
	m := &merge{tree: append(branches.take(2 * len(root.children))[:0], branch{reading: root.reading, child: sat.None})}
	if root.kind == conjunction {
		m.leaves = make(map[sat.Lit]int, len(root.children))
	}
	for i := 0; i < len(m.tree); i++ {
		if m.tree[i].child != sat.None {
			continue
		}
		m.tree[i].first = int32(len(m.tree))
		for _, part := range parts(m.tree[i].expr) {
			b := branch{reading: reading{part, root.negated, root.focused}, whole: int32(i), child: c.childFor(root, part)}
			if b.child != sat.None {
				b.reading = c.nodes[b.child].reading
				if m.leaves != nil {
					m.leaves[b.child] = len(m.tree)
				}
			}
			m.tree = append(m.tree, b)
		}
		m.tree[i].end = int32(len(m.tree))
	}
	return m
}

// childFor returns the literal of a part of root, if it is among the marked children, and else None.
func (c *closure) childFor(root *node, part *logic.Expr) sat.Lit {
	if part.Op() == logic.OpAnd && c.uses[part].lit == 0 {
		return sat.None
	}
	plain := c.lit(part)
	if root.negated {
		plain = plain.Not()
	}
	for _, l := range [2]sat.Lit{plain, c.nodes[plain].counterpart} {
		if l != sat.None && c.marked.has(l) {
			return l
		}
	}
	return sat.None
}

// leadingTo returns the formulas of the tree that lie above a wanted leaf.
func (m *merge) leadingTo(wanted func(child sat.Lit) bool) []*logic.Expr {
	var above []*logic.Expr
	leads := make([]bool, len(m.tree))
	for i, b := range slices.Backward(m.tree) {
		if leads[i] {
			above = append(above, b.formula())
		}
		if leads[i] || b.child != sat.None && wanted(b.child) {
			leads[b.whole] = true
		}
	}
	return above
}

// definition proves what a literal implies of its children.
func (w *writer) definition(l sat.Lit, children []sat.Lit) int {
	if w.nodes[l].kind == conjunction {
		if w.merges[l] == nil {
			w.merges[l] = w.merge(l, &w.branches)
		}
		return w.project(w.merges[l], w.merges[l].leaves[children[0]])
	}
	m := w.merge(l, &w.branches)
	var steps []int
	for i, b := range slices.Backward(m.tree) {
		if b.child == sat.None {
			steps = append(steps, w.takeApart(&m.tree[i], m.tree[b.first:b.end]))
		}
	}
	if len(steps) == 1 {
		return steps[0]
	}
	return w.Add(sequent.Step{
		Rule: sequent.Propagate, Sequent: w.sequent(w.implying(l, children)),
		Premises: steps,
	})
}

// project proves that a conjunction implies one of its branches.
func (w *writer) project(m *merge, i int) int {
	if b := &m.tree[i]; b.implied == 0 {
		step := w.takeApart(&m.tree[b.whole], m.tree[i:i+1])
		if b.whole != 0 {
			step = w.Add(sequent.Step{
				Rule: sequent.Propagate, Sequent: w.connective(&m.tree[0], m.tree[i:i+1]), Premises: []int{w.project(m, int(b.whole)), step},
			})
		}
		b.implied = int32(step + 1)
	}
	return int(m.tree[i].implied - 1)
}

func (w *writer) takeApart(whole *branch, parts []branch) int {
	return w.Add(sequent.Step{Rule: takingApart(whole.reading), Sequent: w.connective(whole, parts)})
}

// takingApart returns the rule for a connective on the left.
func takingApart(n reading) sequent.Rule {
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

// connective returns whole ⊢ parts, with a negated formula moved to the other side.
func (w *writer) connective(whole *branch, parts []branch) sequent.Sequent {
	formulas := w.formulas.take(1 + len(parts))
	left, right := 0, len(formulas)
	place := func(r reading, onLeft bool) {
		f := sequent.Formula{Expr: r.expr, Focused: r.focused}
		if r.negated && !r.focused {
			onLeft = !onLeft
		} else {
			f.Expr = r.formula()
		}
		if onLeft {
			formulas[left] = f
			left++
		} else {
			right--
			formulas[right] = f
		}
	}
	place(whole.reading, true)
	for _, part := range parts {
		place(part.reading, false)
	}
	slices.Reverse(formulas[right:])
	return sequent.Sequent{Left: formulas[:left:left], Right: formulas[right:]}
}
