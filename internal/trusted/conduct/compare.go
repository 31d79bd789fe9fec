package conduct

import (
	"fmt"
	"slices"

	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/safety"
	"github.com/clprove/clprove/logic"
)

// A Comparison is a problem about the runs of two sides together.
type Comparison struct {
	*safety.Problem
	Ours, Theirs Side
	Subsets      []Subset    // that the problem defines
	Agreed       *logic.Expr // where this fails, a run has ended and nothing is said of what is in force
	// Duties is the one of Safe that fails where theirs has a pending duty that ours does not account for.
	Duties *logic.Expr
	// Related are conditions on pairs of kept variables that are likely to be invariants.
	Related []*logic.Expr

	m *Machine
}

// compare starts a comparison, on a machine that runs no more of the networks than the sides need.
func compare(ours, theirs Side) *Comparison {
	parts := []*network.Network{ours.Part(), theirs.Part()}
	if ours.Network == theirs.Network {
		parts = []*network.Network{ours.Only(slices.Concat(ours.Clauses, theirs.Clauses)...).Part()}
	}
	m := New(ours.Network.Module, parts...)
	c := &Comparison{Problem: m.Problem(), Ours: ours, Theirs: theirs, Agreed: logic.True, m: m}
	c.Start = append(c.Start, ours.early, theirs.early)
	return c
}

// define returns a new variable that says whether the transition into a state made a condition true.
func (c *Comparison) define(name string, condition *logic.Expr) *logic.Expr {
	if condition == logic.Never {
		return condition
	}
	variable := &logic.Symbol{Name: name, Kind: logic.Variable, Sort: logic.Bool}
	c.Definitions = append(c.Definitions, safety.Definition{Symbol: variable, First: logic.Never, Then: condition})
	return logic.Ref(variable)
}

func (c *Comparison) violated(name string, s Side) *logic.Expr {
	return c.define("violated'"+name, anyOf(s.Nodes(), c.m.Breach))
}

// void says that the step into a state held an act that is void on one side or the other.
func (c *Comparison) void() *logic.Expr { return c.define("void'", anyOf(c.m.Networks, c.m.Void)) }

// Ticks says that the transition into a state was a tick.
func (c *Comparison) Ticks() *logic.Expr { return c.m.tick }

// Unsupported says why no problem of the comparison is valid, or is nil.
func (c *Comparison) Unsupported() error { return c.m.Unsupported() }

// With returns the problem with other conditions.
func (c *Comparison) With(safe ...*logic.Expr) *safety.Problem {
	p := *c.Problem
	p.Safe = append(c.m.Problem().Safe, safe...)
	return &p
}

// ready says that a step can be taken now.
func (c *Comparison) ready() *logic.Expr {
	if slices.ContainsFunc(c.Start, func(e *logic.Expr) bool { return e.Mentions(network.Closed) }) {
		return logic.And(c.m.Stable(), logic.Not(logic.Ref(network.Closed)))
	}
	return c.m.Stable()
}

// outlasts says that a pending duty among the instances of some nodes has outlasted the duties of others.
//
// All open duties are marked at the start, and again whenever the others have no marked one left. On a run that complies
// with those, that happens again and again, or the run stops with no duty open. So if this never holds, no pending duty stays open.
func (c *Comparison) outlasts(name string, nodes Subset, others []*network.Node) *logic.Expr {
	pending, ending := newSubset("pending'"+name, those(nodes.Nodes, (*network.Node).Pending)), newSubset("ending'"+name, those(others, ends))
	if len(pending.Nodes) == 0 {
		return logic.Never
	}
	afresh := old(logic.Not(ending.Any()))
	if stable := c.m.Stable(); stable != logic.True { // the marks are judged only in a stable state, so only that may drop them
		again := fact("afresh'" + name)
		c.Definitions = append(c.Definitions, safety.Definition{Symbol: again.Symbol(), First: logic.True, Then: logic.Or(logic.And(old(stable), afresh), old(logic.And(logic.Not(stable), again)))})
		afresh = again
	}
	c.Definitions = slices.Concat(c.Definitions, c.m.mark(pending, afresh, nodes.Has), c.m.mark(ending, afresh, (*network.Node).InForce))
	c.Subsets = append(c.Subsets, pending, ending)
	open, owed := Subset{pending.Nodes, nodes.Relations}, Subset{Nodes: ending.Nodes}
	return logic.And(c.m.Stable(), logic.Or(logic.And(pending.Any(), logic.Not(ending.Any())), logic.And(open.Any(), logic.Not(owed.Any()))))
}

// offered says that other nodes offer all that the instances of some nodes do. Unless it is exact, a wider offer will do.
func (c *Comparison) offered(nodes Subset, others []*network.Node, exact bool) *logic.Expr {
	offering := Offering{others, func(n *network.Node, condition *logic.Expr) *logic.Expr {
		return network.Exists(n.Vars, logic.And(n.Active(), condition))
	}, func(condition *logic.Expr) *logic.Expr { return condition }, sameStep, !exact}
	if !exact {
		offering.Serves = Includes
	}
	return logic.Implies(c.ready(), allOf(nodes.Nodes, func(n *network.Node) *logic.Expr {
		return logic.Forall(n.Vars, logic.Implies(logic.And(nodes.Has(n), logic.Not(n.Suspended)), offering.Covers(n.Options)))
	}))
}

// Refines states that no run violates b unless it has violated a, and that none that complies with a leaves a duty of b open.
func Refines(a, b *network.Network) *Comparison {
	premise := Whole(a)
	c := compare(premise, Whole(b).Unmatched(premise))
	c.relateTotals()
	c.Step = append(c.Step, logic.Not(c.m.Violated(c.m.Networks[0])))
	c.Safe = append(c.Safe, logic.Not(c.void()))
	for _, clause := range c.Theirs.Clauses {
		c.Safe = append(c.Safe, logic.Not(c.violated(fmt.Sprint(clause.Index+1), c.Theirs.Only(clause))))
	}
	c.Duties = logic.Not(c.outlasts("conclusion", Subset{Nodes: c.Theirs.Nodes()}, c.Ours.Nodes()))
	c.Safe = append(c.Safe, c.Duties)
	return c
}

// Implies states that some clauses match each norm of another, from when it comes into force until they are violated:
// it is violated only with them, they offer what it does, and its pending duties do not outlast theirs.
func Implies(others Side, clause *network.Clause) *Comparison {
	c := compare(others, others.Only(clause))
	excused, fresh := c.violated("others", others), newSubset("fresh", those(clause.Nodes, isNorm))
	for _, n := range fresh.Nodes {
		params := paramsOf(n)
		c.Definitions = append(c.Definitions, safety.Definition{
			Symbol: fresh.Relations[n], Params: params, First: logic.Ref(n.Relation, logic.Refs(params)...),
			Then: c.m.arrives[n](params, func(from *network.Node, e network.Edge) *logic.Expr {
				if e.Role == network.Continues && isNorm(from) {
					return logic.And(old(fresh.Has(from)), logic.Not(excused))
				}
				return old(from.InForce())
			}),
		})
	}
	c.Subsets = append(c.Subsets, fresh)
	violated := c.define("violated'clause", anyOf(clause.Nodes, func(n *network.Node) *logic.Expr { return c.m.breach(n, fresh.Has(n)) }))
	c.Duties = logic.Not(c.outlasts("clause", fresh, others.Nodes()))
	c.Safe = append(c.Safe, logic.Implies(violated, excused), c.offered(Subset{those(fresh.Nodes, Optional), fresh.Relations}, others.Nodes(), true), c.Duties)
	return c
}

func isNorm(n *network.Node) bool { return n.Kind != network.Watcher }

// Idle has the runs of one clause, and the conditions that say what it never does.
type Idle struct{ *Comparison }

// Alone returns the runs of a clause.
func Alone(s Side, clause *network.Clause) Idle { return Idle{compare(s.Only(), s.Only(clause))} }

// Absent says that none of the nodes is in force.
func (c Idle) Absent(nodes []*network.Node) *logic.Expr { return logic.Not(Subset{Nodes: nodes}.Any()) }

// Kept says that the transition into the state violated none of the nodes.
func (c Idle) Kept(nodes []*network.Node) *logic.Expr {
	return logic.Not(c.define("violated", anyOf(nodes, c.m.Breach)))
}
