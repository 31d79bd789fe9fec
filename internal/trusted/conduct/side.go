package conduct

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/evolution"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/logic"
)

// A Side is the clauses of a network that count in a comparison, in their order.
// The others still do to these what they do in the whole.
type Side struct {
	Network *network.Network
	Clauses []*network.Clause

	reads map[*network.Clause][]reading
	early *logic.Expr // the first state comes before the dates that the network names
}

// A reading is of the norms or the outcomes of another clause.
type reading struct {
	*network.Clause
	violations bool // it is of when that clause is violated
}

// Whole returns the side on which every clause counts.
func Whole(n *network.Network) Side { return Side{n, n.Clauses, dependencies(n), StartsEarly(n)} }

// Begins says when the runs of the network start.
func (s Side) Begins() *logic.Expr { return s.early }

// Only returns the side on which just these clauses of the network count.
func (s Side) Only(clauses ...*network.Clause) Side {
	s.Clauses = slices.Compact(slices.SortedFunc(slices.Values(clauses), func(a, b *network.Clause) int { return a.Index - b.Index }))
	return s
}

// Nodes returns the nodes of the clauses.
func (s Side) Nodes() (nodes []*network.Node) {
	for _, c := range s.Clauses {
		nodes = append(nodes, c.Nodes...)
	}
	return nodes
}

// Part returns a network of the clauses and of all that they depend on. Each run of the whole is a run of it.
func (s Side) Part() *network.Network {
	all, seen := slices.Clone(s.Clauses), map[*network.Clause]bool{}
	for i := 0; i < len(all); i++ {
		if !seen[all[i]] {
			seen[all[i]], all = true, append(all, s.read(all[i], func(reading) bool { return true })...)
		}
	}
	part, closed := *s.Network, s.Only(all...)
	part.Clauses, part.Nodes = closed.Clauses, closed.Nodes()
	// If other clauses give a power, then no clause of the part speaks of it.
	part.Powers = slices.DeleteFunc(slices.Clone(part.Powers), func(p network.Power) bool {
		read := logic.Symbols(p.Effective)
		return slices.ContainsFunc(s.Network.Nodes, func(n *network.Node) bool { return !seen[n.Clause] && slices.Contains(read, n.Relation) })
	})
	return &part
}

func (s Side) read(c *network.Clause, counts func(reading) bool) (clauses []*network.Clause) {
	for _, r := range s.reads[c] {
		if counts(r) {
			clauses = append(clauses, r.Clause)
		}
	}
	return clauses
}

// Awaited returns the other clauses whose violations a clause reads, in the order in which it names them.
func (s Side) Awaited(c *network.Clause) []*network.Clause {
	return s.read(c, func(r reading) bool { return r.violations })
}

// Empowered returns the side as it is if every use of a power has effect.
func (s Side) Empowered() Side {
	if n := *s.Network; len(n.Powers) > 0 {
		n.Powers = nil
		s.Network, s.reads = &n, dependencies(&n)
	}
	return s
}

// Unmatched returns the clauses of s that have no like on the other side. Both must be over one module.
func (s Side) Unmatched(other Side) Side {
	byFormula := map[*logic.Expr][]*network.Clause{}
	for _, c := range other.Clauses {
		byFormula[c.Formula] = append(byFormula[c.Formula], c)
	}
	return s.Only(slices.DeleteFunc(slices.Clone(s.Clauses), func(c *network.Clause) bool {
		return slices.ContainsFunc(byFormula[c.Formula], func(d *network.Clause) bool { return alike(s.Only(c), other.Only(d)) })
	})...)
}

// alike reports whether two clauses plainly do the same on every run: they, and all that they depend on, are written alike.
func alike(a, b Side) bool {
	ours, theirs := a.Part().Clauses, b.Part().Clauses
	return slices.Index(ours, a.Clauses[0]) == slices.Index(theirs, b.Clauses[0]) &&
		slices.EqualFunc(ours, theirs, func(c, d *network.Clause) bool {
			return c.Formula == d.Formula && countedAlike(c, d) && slices.Equal(overridden(c, ours), overridden(d, theirs)) &&
				slices.EqualFunc(a.Awaited(c), b.Awaited(d), func(x, y *network.Clause) bool {
					return slices.Index(ours, x) == slices.Index(theirs, y)
				})
		})
}

// overridden returns the positions of the clauses that c overrides.
func overridden(c *network.Clause, among []*network.Clause) (positions []int) {
	for i, other := range among {
		if slices.Contains(c.Overrides, other.Clause) {
			positions = append(positions, i)
		}
	}
	return positions
}

// dependencies returns, for each clause, those whose norms or outcomes it reads, itself or through kept variables and powers.
func dependencies(n *network.Network) map[*network.Clause][]reading {
	owners, defining := map[*logic.Symbol]*network.Clause{}, map[*logic.Symbol][]*logic.Expr{}
	for _, c := range n.Clauses {
		owners[c.Violated], owners[c.Met] = c, c
		for _, node := range c.Nodes {
			owners[node.Relation] = c
		}
	}
	delete(owners, nil)
	for _, k := range n.Module.Kept {
		defining[k.Variable] = []*logic.Expr{evolution.Law(k).Formula}
	}
	for _, p := range n.Powers {
		defining[p.Action] = []*logic.Expr{p.Effective}
	}
	reads := map[*network.Clause][]reading{}
	for _, c := range n.Clauses {
		seen := map[*logic.Symbol]bool{}
		for formulas := c.Formulas(); len(formulas) > 0; {
			var more []*logic.Expr
			for e := range logic.Subexprs(formulas...) {
				if s := e.Symbol(); e == logic.Ok {
					reads[c] = append(reads[c], mapped(n.Clauses, func(d *network.Clause) reading { return reading{d, false} })...)
				} else if !seen[s] {
					if seen[s], more = true, append(more, defining[s]...); owners[s] != nil && owners[s] != c {
						reads[c] = append(reads[c], reading{owners[s], s == owners[s].Violated})
					}
				}
			}
			formulas = more
		}
	}
	return reads
}

// Read returns the clauses on which some other clause of the network depends.
func (s Side) Read() map[*network.Clause]bool {
	read := map[*network.Clause]bool{}
	for reader, clauses := range s.reads {
		for _, r := range clauses {
			read[r.Clause] = read[r.Clause] || r.Clause != reader
		}
	}
	return read
}
