package conduct

import (
	"maps"
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/logic"
)

// counterparts groups the norms that can be violated: by their actions, by how many violations lead to them, and by their
// clause if its words have stayed. Those that are like none of the other version form one group.
//
// Otherwise the miss of one norm could hide that of another, and a shorter deadline would then seem laxer for being over.
func counterparts(changed [2]Side) (groups [][2][]*network.Node) {
	type role struct {
		clause, actions string
		depth           int
	}
	var roles []role
	members := map[role][2][]*network.Node{}
	for i, side := range changed {
		for _, c := range side.Clauses {
			depths := repairDepths(c)
			for _, n := range those(c.Nodes, violable) {
				actions := mapped(slices.DeleteFunc(logic.Symbols(n.Norm), func(s *logic.Symbol) bool { return s.Kind != logic.ActionName }), func(s *logic.Symbol) string { return s.Name })
				r := role{actions: strings.Join(slices.Sorted(slices.Values(actions)), " "), depth: depths[n]}
				if slices.ContainsFunc(changed[1-i].Clauses, func(d *network.Clause) bool { return c.Name == d.Name && c.Formula == d.Formula }) {
					r.clause = c.Name
				}
				group, known := members[r]
				if group[i] = append(group[i], n); !known {
					roles = append(roles, r)
				}
				members[r] = group
			}
		}
	}
	var rest [2][]*network.Node
	for _, r := range roles {
		if group := members[r]; group[0] != nil && group[1] != nil {
			groups = append(groups, group)
		} else {
			rest = [2][]*network.Node{append(rest[0], group[0]...), append(rest[1], group[1]...)}
		}
	}
	if rest[0] != nil || rest[1] != nil {
		groups = append(groups, rest)
	}
	return groups
}

// rescheduled returns the duties that stand alone in their group, and whose counterpart has another deadline.
// If both are missed at one instant, as when two deadlines roll forward to one Monday, that may be for different instances.
func rescheduled(groups [][2][]*network.Node) (duties []*network.Node) {
	for _, g := range groups {
		ours, theirs := deadlineOf(g[0]), deadlineOf(g[1])
		if ours != nil && theirs != nil && (len(g[0]) != len(g[1]) || !maps.Equal(ours, theirs)) {
			duties = slices.Concat(duties, g[0], g[1])
		}
	}
	return duties
}

// deadlineOf says when a duty is missed, for each way in which it starts, whatever its variables are called.
// It is nil unless the nodes are one duty with a deadline. One that can pause has a second node for its very end.
func deadlineOf(nodes []*network.Node) map[*logic.Expr]bool {
	if len(nodes) == 0 || nodes[0].Kind != network.Obligation || nodes[0].Timers == nil {
		return nil
	}
	n, ways := nodes[0], map[*logic.Expr]bool{}
	pauses := slices.ContainsFunc(n.Clause.Nodes, func(o *network.Node) bool { return o.Waits == network.ByWhile && slices.Equal(o.Vars, n.Vars) })
	if len(nodes) > 1 && !(len(nodes) == 2 && pauses) {
		return nil
	}
	for _, e := range n.Clause.Edges() {
		if e.To == n && e.Role != network.Continues {
			missed := logic.Put(n.Timers[0].Expired(), n.Vars, e.Args)
			ways[logic.Forall(slices.DeleteFunc(logic.Symbols(missed), func(s *logic.Symbol) bool { return s.Kind != logic.Witness }), missed)] = true
		}
	}
	return ways
}

func violable(n *network.Node) bool {
	return n.OnStep.Violation != logic.Never || n.OnTick.Violation != logic.Never
}

// repairDepths returns the fewest violations that lead to each node of a clause.
func repairDepths(c *network.Clause) map[*network.Node]int {
	depths := map[*network.Node]int{}
	var reach func(edges []network.Edge, from int)
	reach = func(edges []network.Edge, from int) {
		for _, e := range edges {
			depth := from
			if e.Role == network.Repairs {
				depth++
			}
			if known, seen := depths[e.To]; !seen || depth < known {
				depths[e.To] = depth
				reach(slices.Concat(e.To.OnStep.Edges, e.To.OnTick.Edges), depth)
			}
		}
	}
	reach(c.Start, 0)
	return depths
}

func counts(n *network.Node) bool { return n.Primary && violable(n) }

func variables(n *network.Node) []*logic.Symbol {
	return slices.Concat(n.Vars, n.OnStep.Match, n.OnTick.Match)
}

// countedAlike reports whether two clauses have norms with like variables. A step violates a clause once for each value of those that have names.
func countedAlike(c, d *network.Clause) bool {
	return slices.EqualFunc(those(c.Nodes, counts), those(d.Nodes, counts), func(n, o *network.Node) bool {
		return slices.EqualFunc(variables(n), variables(o), func(x, y *logic.Symbol) bool { return x.Sort == y.Sort && network.Named(x) == network.Named(y) })
	})
}

// miscounted says that a transition violates other instances of a counted clause in one version than in the other.
func (m *Machine) miscounted(before, after Side) *logic.Expr {
	breach := func(n *network.Node) *logic.Expr {
		return logic.And(old(n.InForce()), logic.Ite(m.tick, n.OnTick.Violation, n.OnStep.Violation))
	}
	var ways []*logic.Expr
	for _, c := range m.Networks[0].Clauses {
		for _, d := range m.Networks[len(m.Networks)-1].Clauses {
			if c.Violated != d.Violated || !slices.Contains(m.counted, c.Violated) || alike(before.Only(c), after.Only(d)) {
				continue
			}
			ours, theirs := those(c.Nodes, counts), those(d.Nodes, counts)
			if !countedAlike(c, d) {
				ways, ours = append(ways, anyOf(slices.Concat(ours, theirs), m.Breach)), nil
			}
			for i, n := range ours {
				other := logic.Put(breach(theirs[i]), variables(theirs[i]), logic.Refs(variables(n)))
				ways = append(ways, network.Exists(variables(n), logic.And(breach(n), logic.Not(other))), network.Exists(variables(n), logic.And(other, logic.Not(breach(n)))))
			}
		}
	}
	return some(ways)
}
