package conduct

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/safety"
	"github.com/clprove/clprove/logic"
)

// Versions has the runs on which two versions have so far been violated by the same transitions.
// Its sides are the clauses that have no like in the other version.
type Versions struct {
	*Comparison
	Bounds [2]Bounds // of the old version, and of the new
	// Split says that the changed clauses have several norms, which if paired must each be violated alike.
	Split bool
	// Rescheduled are duties whose deadlines have changed. If paired, a run ends where one is missed.
	Rescheduled []*network.Node
	// Counted fails where a run goes on although the versions may count the violations of a clause differently, for they share such totals.
	Counted *logic.Expr
	// Compliant is a condition on a transition that keeps a run to those that have violated neither version before.
	Compliant *logic.Expr
}

// Bounds are the conditions on a state for a version to be no stricter than the other.
type Bounds struct {
	Violations  *logic.Expr // it is not violated alone
	Duties      *logic.Expr // no pending duty of it outlasts the other's duties
	Permissions *logic.Expr // it offers each step that the other permits
	Choices     *logic.Expr // and the choices that the other's duties leave
}

// Compare returns the runs of two versions. Of the clauses that both have, only the heeded ones of the old version
// count, for both. That is enough for [Versions.Same]: what the others violate and offer, they do in both versions.
// If paired, the changed clauses on their own must have been violated by the same transitions.
func Compare(before, after Side, heeded []*network.Clause, paired bool) *Versions {
	// A run ends at an act that is void in one version, so up to there it makes no difference which clauses give a power.
	ours, theirs := before.Empowered(), after.Empowered()
	changed := [2]Side{before.Only(ours.Unmatched(theirs).Clauses...), after.Only(theirs.Unmatched(ours).Clauses...)}
	shared := before.Only(slices.DeleteFunc(slices.Clone(before.Clauses), func(c *network.Clause) bool {
		return !slices.Contains(heeded, c) || slices.Contains(changed[0].Clauses, c)
	})...)
	c := compare(before.Only(slices.Concat(changed[0].Clauses, shared.Clauses)...), changed[1])
	both, own := c.violated("both", shared), [2]*logic.Expr{c.violated("old", changed[0]), c.violated("new", changed[1])}
	c.Ours, c.Agreed = changed[0], logic.Or(both, logic.Iff(own[0], own[1]))
	groups, moved := counterparts(changed), []*network.Node(nil)
	if paired && len(groups) <= 1 {
		c.Agreed = logic.Iff(own[0], own[1])
	} else if paired {
		c.Agreed = logic.Not(c.define("parted'", anyOf(groups, func(g [2][]*network.Node) *logic.Expr {
			return logic.Not(logic.Iff(anyOf(g[0], c.m.Breach), anyOf(g[1], c.m.Breach)))
		})))
	}
	if paired {
		moved = rescheduled(groups)
		c.Agreed = logic.And(c.Agreed, logic.Not(c.define("missed'", anyOf(moved, c.m.Breach))))
	}
	c.relateTotals()
	void := c.void()
	c.Agreed = logic.And(c.Agreed, logic.Not(void))
	c.Step = append(c.Step, old(c.Agreed))
	v := &Versions{Comparison: c, Split: len(groups) > 1, Rescheduled: moved, Compliant: old(logic.Not(logic.Or(both, own[0], own[1])))}
	v.Counted = logic.Not(logic.And(c.Agreed, c.define("miscounted'", c.m.miscounted(ours, theirs))))
	for i, name := range []string{"old", "new"} {
		nodes, others := changed[i].Nodes(), changed[1-i].Nodes()
		offered := func(exact bool, wanted func(*network.Node) bool) *logic.Expr {
			return logic.Implies(c.Agreed, c.offered(Subset{Nodes: those(others, wanted)}, slices.Concat(nodes, shared.Nodes()), exact))
		}
		v.Bounds[i] = Bounds{
			Violations:  logic.Implies(own[i], logic.Or(both, own[1-i], void)),
			Duties:      logic.Implies(c.Agreed, logic.Not(c.outlasts(name, Subset{Nodes: nodes}, slices.Concat(others, shared.Nodes())))),
			Permissions: offered(false, func(n *network.Node) bool { return n.Kind == network.Permission }),
			Choices:     offered(true, func(n *network.Node) bool { return n.Kind != network.Permission && Optional(n) }),
		}
	}
	return v
}

// NoStricter states that a version is nowhere stricter than the other. Choices do not count, as a new duty offers what it demands.
func (v *Versions) NoStricter(version int) *safety.Problem {
	b := v.Bounds[version]
	return v.With(v.Counted, b.Violations, b.Duties, b.Permissions)
}

// Same states that the versions differ in nothing.
func (v *Versions) Same() *safety.Problem {
	safe := []*logic.Expr{v.Agreed, v.Counted}
	for _, b := range v.Bounds {
		safe = append(safe, b.Duties, b.Permissions, b.Choices)
	}
	return v.With(safe...)
}
