package analysis

import (
	"slices"

	"github.com/clprove/clprove/internal/engine/reach"
	"github.com/clprove/clprove/internal/trusted/conduct"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/logic"
)

// A selective states the conditions with a selector for each clause: a constant without which the clause asks for nothing.
type selective struct {
	selectors []*logic.Symbol
	demands   *conduct.Demands
}

func (c *conflictSearch) selection() *selective {
	if c.selective == nil {
		s := &selective{}
		for _, clause := range c.freedom.Network.Clauses {
			s.selectors = append(s.selectors, &logic.Symbol{Name: "heeds'" + clause.Name, Kind: logic.Constant, Sort: logic.Bool})
		}
		s.demands = c.freedom.Demands(c.freedom.Network, func(n *network.Node) *logic.Expr { return s.heeds(n.Clause) })
		c.selective = s
	}
	return c.selective
}

func (s *selective) heeds(clauses ...*network.Clause) *logic.Expr {
	all := logic.True
	for _, c := range clauses {
		all = logic.And(all, logic.Ref(s.selectors[c.Index]))
	}
	return all
}

// condition returns what a suspect claims of the selected clauses.
func (s *selective) condition(of *suspect, plans conduct.Plans) *logic.Expr {
	if of.node == nil {
		return s.demands.Group(of.first)
	}
	all := logic.True
	for _, condition := range s.demands.Followable(of.node, plans[of.node.ID]) {
		all = logic.And(all, condition.Formula)
	}
	return logic.Implies(s.heeds(of.node.Clause), all)
}

// unexplained returns what a suspect claims of each set of clauses that does not hold all those of a finding.
func (s *selective) unexplained(of *suspect, plans conduct.Plans, known []*finding) *logic.Expr {
	safe := s.condition(of, plans)
	for _, f := range known {
		safe = logic.Or(safe, s.heeds(f.clauses...))
	}
	return safe
}

// only returns what a suspect claims of just these clauses.
func (s *selective) only(of *suspect, plans conduct.Plans, clauses []*network.Clause) *logic.Expr {
	var selectors []*logic.Symbol
	var values []*logic.Expr
	for _, c := range of.clauses() {
		selectors, values = append(selectors, s.selectors[c.Index]), append(values, logic.Truth(slices.Contains(clauses, c)))
	}
	return logic.Put(s.condition(of, plans), selectors, values)
}

// selected returns those of the clauses that a run has selected.
func (s *selective) selected(clauses []*network.Clause, run *reach.Run) []*network.Clause {
	return slices.DeleteFunc(clauses, func(c *network.Clause) bool {
		return !slices.Contains(run.Constants, logic.Assignment{Target: s.heeds(c), Value: logic.True})
	})
}
