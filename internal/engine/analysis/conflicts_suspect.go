package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/engine/reach"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/trace"
	"github.com/clprove/clprove/logic"
)

// A suspect is a part of the claim that may be false: that some linked demands can be met, or that a node can be followed.
type suspect struct {
	node  *network.Node // whose offers and duties it is about, or nil
	first *network.Node // without a node: the first of the demands
	heeds []*network.Node

	run     *trace.Run        // that breaks it
	among   []*network.Clause // that are enough for that, in their order
	cleared []*logic.Expr     // states like those to which a run has led in vain
	leftOut int               // how many findings the search for the run has left out
}

// clauses returns those that bear on the suspect, in their order.
func (s *suspect) clauses() (clauses []*network.Clause) {
	for _, n := range append(slices.Clip(s.heeds), s.node) {
		if n != nil {
			clauses = append(clauses, n.Clause)
		}
	}
	return inOrder(clauses)
}

// subject says what the suspect is about, for a message.
func (s *suspect) subject() string {
	const most = 4
	var names []string
	for _, clause := range s.clauses() {
		names = append(names, clause.Name)
	}
	if len(names) > most {
		names = append(names[:most], "…")
	}
	if s.node != nil && len(names) > 1 {
		return fmt.Sprintf("clause %s can always be followed (among %s)", s.node.Clause.Name, strings.Join(names, ", "))
	}
	return fmt.Sprintf("%s can always be followed", cmp.Or(strings.Join(names, ", "), "the declarations"))
}

func (s *suspect) undecided(reason error) error {
	if _, planless := errors.AsType[needsPlan](reason); planless || reason == errSpurious || errors.Is(reason, reach.ErrNoInvariant) {
		return fmt.Errorf("it is open whether %s: %w", s.subject(), reason)
	}
	return reason
}

// maxCleared bounds the runs to a suspect that are followed in vain, and the instances of a node that are counted.
const maxCleared = 4

// clear sets aside the states that have the norms of the one that a run reaches, with no more instances of any. That
// state has no conflict although it breaks the condition, so the contract cannot be proved free, but a conflict may yet be found.
func (c *conflictSearch) clear(s *suspect) bool {
	end, err := trace.Replay(c.freedom.Network, s.run)
	if err != nil || len(s.cleared) == maxCleared {
		return false
	}
	counts, like := map[*network.Node]int{}, logic.True
	for _, i := range end.Instances() {
		counts[i.Node]++
	}
	for _, clause := range s.clauses() {
		for _, n := range clause.Nodes {
			like = logic.And(like, logic.Not(atLeast(min(counts[n], maxCleared)+1, n)), atLeast(min(counts[n], 1), n))
		}
	}
	s.cleared = append(s.cleared, like)
	return true
}

// atLeast says that so many instances of a node are in force.
func atLeast(count int, n *network.Node) *logic.Expr {
	var variables []*logic.Symbol
	var earlier [][]*logic.Expr
	all := logic.True
	for range count {
		var args []*logic.Expr
		for _, x := range n.Vars {
			variables = append(variables, &logic.Symbol{Name: x.Name, Kind: logic.Witness, Sort: x.Sort})
			args = append(args, logic.Ref(variables[len(variables)-1]))
		}
		for _, other := range earlier {
			all = logic.And(all, logic.Not(logic.AllEqual(args, other)))
		}
		all, earlier = logic.And(all, logic.Ref(n.Relation, args...)), append(earlier, args)
	}
	return logic.Exists(variables, all)
}

func (s *suspect) orCleared(condition *logic.Expr) *logic.Expr {
	return logic.Or(condition, logic.Or(s.cleared...))
}
