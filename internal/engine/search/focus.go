package search

import (
	"cmp"
	"slices"

	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// focusChildren returns the children to which focus can pass. It stops at a greatest fixpoint.
func (c *closure) focusChildren(l sat.Lit) []sat.Lit {
	if n := &c.nodes[l]; n.expr.Op() != logic.OpNu || n.negated {
		return n.children
	}
	return nil
}

// cyclic reports whether a strongly connected component holds a cycle.
func cyclic(component []sat.Lit, successors func(sat.Lit) []sat.Lit) bool {
	return len(component) > 1 || slices.Contains(successors(component[0]), component[0])
}

// focusPart gives each formula on a cycle of least fixpoints a focused counterpart.
// Focus passes to the children in the same part, and is lost on leaving it.
func (c *closure) focusPart(part []sat.Lit) {
	if !cyclic(part, c.focusChildren) {
		return
	}
	first := sat.Lit(len(c.nodes))
	counterparts := make([]sat.Lit, len(part))
	for i, l := range part {
		counterparts[i] = c.newVar(c.nodes[l].expr)
		c.nodes[l].counterpart, c.nodes[l].part, c.nodes[l].host = counterparts[i], first, 0
		for _, child := range c.nodes[l].children {
			c.nodes[child].host = 0
		}
	}
	for i, l := range part {
		n := c.nodes[l]
		n.focused, n.counterpart, n.posting, n.children = true, l, 0, slices.Clone(n.children)
		for j, child := range n.children {
			if counterpart := c.nodes[child].counterpart; counterpart >= first {
				n.children[j] = counterpart
			}
		}
		if n.kind == disjunction { // the ways out come first
			slices.SortStableFunc(n.children, func(a, b sat.Lit) int { return cmp.Compare(min(a/first, 1), min(b/first, 1)) })
		}
		c.nodes[counterparts[i]] = n
		c.nodes[counterparts[i].Not()].focused = true
	}
	for i, counterpart := range counterparts {
		c.imply(counterpart)
		c.solver.Add(c.record(sequent.Unfocus, []sat.Lit{counterpart.Not(), part[i]}))
		if kind := c.nodes[counterpart].kind; kind == box || kind == diamond {
			c.solver.Add(c.solver.Log.Record([]sat.Lit{c.ending.Not(), counterpart.Not()}))
		}
	}
	for i := range part {
		c.cycles.Walk(part[i])
		c.cycles.Walk(counterparts[i])
	}
}

// An unguardedCycle is a cycle of a least fixpoint that passes no modality, as an
// unguarded variable makes. Its formulas must not be true only because of each other.
type unguardedCycle struct{ members []sat.Lit }

// childrenInState returns the children of a formula on a cycle of least fixpoints, unless it is a modality.
func (c *closure) childrenInState(l sat.Lit) []sat.Lit {
	if n := &c.nodes[l]; n.part != 0 && n.kind != box && n.kind != diamond {
		return n.children
	}
	return nil
}

func (c *closure) noteUnguardedCycle(component []sat.Lit) {
	if cyclic(component, c.childrenInState) {
		k := &unguardedCycle{slices.Clone(component)}
		for _, l := range component {
			c.nodes[l].cycle = k
		}
	}
}

// undecided returns a child in the cycle that has no value yet, or None. The costly come first.
func (c *closure) undecided(k *unguardedCycle) sat.Lit {
	for _, member := range k.members {
		for _, child := range slices.Backward(c.nodes[member].children) {
			if !c.solver.True(child) && !c.solver.False(child) {
				return child
			}
		}
	}
	return sat.None
}

// support maps each member of a fully assigned cycle that is true for a
// well-founded reason to a child that makes it so.
func (c *closure) support(k *unguardedCycle) map[sat.Lit]sat.Lit {
	support := map[sat.Lit]sat.Lit{}
	founded := func(l sat.Lit) bool {
		_, supported := support[l]
		return c.solver.True(l) && (supported || c.nodes[l].cycle != k)
	}
	for before := -1; before < len(support); {
		before = len(support)
		for _, l := range k.members {
			n := &c.nodes[l]
			i := slices.IndexFunc(n.children, founded)
			if n.kind == conjunction && slices.ContainsFunc(n.children, func(child sat.Lit) bool { return !founded(child) }) {
				continue
			}
			if i >= 0 && c.solver.True(l) && !founded(l) {
				support[l] = n.children[i]
			}
		}
	}
	return support
}

// unfounded derives that l, which is true without support, needs a way out of
// the members that are like it.
func (c *closure) unfounded(l sat.Lit, support map[sat.Lit]sat.Lit) sat.ID {
	var members []sat.Lit
	inLoop := map[sat.Lit]bool{}
	for _, member := range c.nodes[l].cycle.members {
		if _, supported := support[member]; !supported && c.solver.True(member) {
			members, inLoop[c.plain(member)] = append(members, member), true
		}
	}
	var loop []*logic.Expr
	clause := []sat.Lit{l.Not()}
	for _, member := range members {
		n := c.nodes[member]
		loop = append(loop, c.merge(member, new(room[branch])).leadingTo(func(child sat.Lit) bool { return n.negated || inLoop[c.plain(child)] })...)
		for _, child := range n.children {
			if n.kind == disjunction && !inLoop[c.plain(child)] {
				clause = append(clause, child)
			}
		}
	}
	id := c.record(sequent.Unfounded, clause)
	c.origins[id].args = loop
	return id
}
