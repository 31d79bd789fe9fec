package network

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// Owed reports whether an instance is a duty that may be met at any later step, whichever of its options is followed.
func (n *Node) Owed() bool { return n.owes(func(Duty) bool { return true }) }

// Pending reports whether the node is [Node.Owed] with no deadline, so that no violation enforces it.
func (n *Node) Pending() bool { return n.owes(func(d Duty) bool { return d.Timer == nil }) }

func (n *Node) owes(counts func(Duty) bool) bool {
	return len(n.Options) > 0 && !slices.ContainsFunc(n.Options, func(o Option) bool { return !slices.ContainsFunc(o.Duties, counts) })
}

// Stays says that a step leaves the instance in force as it is, and neither meets nor ends it.
func (n *Node) Stays() *logic.Expr {
	stays := logic.Never
	for _, e := range n.OnStep.Edges {
		if e.To == n && e.Role == Continues && slices.Equal(e.Args, logic.Refs(n.Vars)) {
			stays = logic.Or(stays, Exists(e.Match, e.Guard))
		}
	}
	return stays
}

// Open is the condition on the present state for the instance to be a duty that some step must still meet:
// it is pending or counts steps, or steps in which nothing is done would violate it.
func (n *Node) Open() *logic.Expr { return n.open(map[*Node]*logic.Expr{}) }

func (n *Node) open(known map[*Node]*logic.Expr) *logic.Expr {
	switch {
	case known[n] != nil:
		return known[n]
	case n.Pending() || n.StepsLeft > 0:
		return logic.Not(n.Suspended)
	case n.Kind != Obligation && n.Kind != Alternatives:
		return logic.Never
	}
	idle := func(e *logic.Expr) *logic.Expr { return logic.Present(Replace(logic.Idle(e), logic.Ok, logic.True)) }
	open := idle(n.OnStep.Breach())
	known[n] = open
	for _, e := range n.OnStep.Edges {
		if guard := idle(e.Guard); e.Role == Continues && e.To != n && guard != logic.Never {
			open = logic.Or(open, Exists(e.Match, logic.And(guard, idle(logic.Put(e.To.open(known), e.To.Vars, e.Args)))))
		}
	}
	known[n] = open
	return open
}

// Timeless reports whether the time makes no difference to an instance, though it may to those that it starts.
func (n *Node) Timeless() bool {
	conditions := []*logic.Expr{n.Urgent, n.Suspended, n.OnStep.Violation}
	for _, e := range n.OnStep.Edges {
		conditions = append(conditions, e.Guard)
	}
	return n.Timers == nil && !slices.ContainsFunc(logic.Symbols(conditions...), func(s *logic.Symbol) bool {
		return s == logic.Now || s.History != nil && s.History.Window != logic.Ever && s.History.Window != logic.Since
	})
}

// Edges lists those of the clause.
func (c *Clause) Edges() []Edge {
	edges := slices.Clone(c.Start)
	for _, n := range c.Nodes {
		edges = append(append(edges, n.OnStep.Edges...), n.OnTick.Edges...)
	}
	return edges
}

// Formulas lists all that says what the clause does.
func (c *Clause) Formulas() (all []*logic.Expr) {
	for _, n := range c.Nodes {
		all = append(all, n.Due(), n.Suspended, n.OnStep.Violation, n.OnTick.Violation)
		for _, o := range n.Options {
			all = append(all, o.Offers...)
		}
	}
	for _, e := range c.Edges() {
		all = append(append(all, e.Guard), e.Args...)
	}
	return all
}

// CompileOperand is [Compile] for what stands beside `refines` or `complies`. A formula, or some
// clauses of a contract, takes a power that it does not give to be given elsewhere.
func CompileOperand(module *spec.Module, contract *spec.Contract) (*Network, error) {
	n, err := Compile(module, contract)
	for i := 0; err == nil && i < len(n.Powers) && !slices.Contains(module.Contracts, contract); i++ {
		if n.Powers[i].Effective == logic.Never {
			n.Powers[i].Effective = logic.True
		}
	}
	return n, err
}
