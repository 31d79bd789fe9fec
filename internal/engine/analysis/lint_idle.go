package analysis

import (
	"slices"

	"github.com/clprove/clprove/internal/engine/simulate"
	"github.com/clprove/clprove/internal/trusted/conduct"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/trace"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// groups sorts the nodes for which a key is not nil by that key, in the order in which the keys first occur.
func groups(nodes []*network.Node, key func(*network.Node) *logic.Expr) (all [][]*network.Node) {
	for _, n := range nodes {
		if i := slices.IndexFunc(all, func(group []*network.Node) bool { return key(group[0]) == key(n) }); i >= 0 {
			all[i] = append(all[i], n)
		} else if key(n) != nil {
			all = append(all, []*network.Node{n})
		}
	}
	return all
}

// idle finds the norms of a clause that no run puts in force, and the reparations that none calls for.
func (l *linter) idle(clause *network.Clause) {
	c := conduct.Alone(l.whole, clause)
	// A norm has several nodes if it counts steps or can pause, and a sequence has one reparation for all its parts.
	norms := groups(clause.Nodes, func(n *network.Node) *logic.Expr { return n.Norm })
	repaired := groups(clause.Nodes, func(n *network.Node) *logic.Expr { return n.Else })
	var absent, kept []*logic.Expr
	breaks := map[*logic.Expr]func(*trace.Replayed) bool{} // whether the end of a run does, for each condition
	keeps := func(nodes []*network.Node) *logic.Expr {
		condition := c.Kept(nodes)
		breaks[condition] = func(end *trace.Replayed) bool {
			others := slices.DeleteFunc(slices.Clone(clause.Nodes), func(n *network.Node) bool {
				return slices.Contains(nodes, n) || n.OnStep.Violation == logic.Never && n.OnTick.Violation == logic.Never
			})
			return violatedLast(end, c.Theirs) != nil && !inForce(end.Before(), others)
		}
		return condition
	}
	for _, nodes := range norms {
		absent = append(absent, c.Absent(nodes))
		breaks[c.Absent(nodes)] = func(end *trace.Replayed) bool { return inForce(end, nodes) }
	}
	for _, nodes := range repaired {
		kept = append(kept, keeps(nodes))
	}
	// One run to the last norm nearly always answers every question, and shows that the clause does something.
	bites := logic.True
	if len(norms) > 0 {
		last := norms[len(norms)-1]
		if bites = absent[len(norms)-1]; last[0].Suspended != logic.Never || !conduct.Optional(last[0]) && !last[0].Pending() {
			bites = keeps(last)
		}
	}
	s, refuted := l.searchPart(c.With(), nil), map[*logic.Expr]bool{}
	check := func(condition *logic.Expr) answer {
		a := l.check(s, c.Comparison, []*logic.Expr{condition}, func(ends []*trace.Replayed) simulate.Progress {
			for _, e := range absent {
				refuted[e] = refuted[e] || breaks[e](ends[0])
			}
			if breaks[condition](ends[0]) {
				return simulate.Reached
			}
			return simulate.Open
		}, c.Theirs)
		for i := 0; a.found != nil && i < len(a.found.States); i++ {
			for _, v := range a.found.States[i].Values {
				for j, nodes := range norms {
					refuted[absent[j]] = refuted[absent[j]] || v.Value == logic.True && slices.ContainsFunc(nodes, func(n *network.Node) bool { return n.Relation == v.Target.Symbol() })
				}
			}
		}
		return a
	}
	if bites != logic.True {
		l.witnesses[clause] = check(bites).run
	}
	for j, nodes := range repaired {
		refuted[kept[j]] = slices.ContainsFunc(norms, func(repair []*network.Node) bool {
			return refuted[c.Absent(repair)] && onlyRepairs(clause, nodes, repair)
		})
	}
	never := func(conditions ...*logic.Expr) *sequent.Theorem {
		for _, condition := range conditions {
			if refuted[condition] {
				return nil
			} else if a := check(condition); a != (answer{}) {
				l.note(clause, a.reason)
				return nil
			}
		}
		theorem, _, err := l.prove(s, c.Comparison, c.With(conditions...))
		l.note(clause, err)
		return theorem
	}
	if theorem := never(absent...); theorem != nil {
		l.superfluous[clause] = true
		l.found(remark(NeverInForce, clause, "clause %s never puts a norm in force", clause.Name), theorem)
		return
	}
	explained := map[*network.Node]bool{} // by a finding about what leads to it
	for i, nodes := range norms {
		n := nodes[0]
		j := slices.IndexFunc(repaired, func(group []*network.Node) bool { return group[0] == n })
		if theorem := never(absent[i]); theorem != nil {
			if !explained[n] {
				l.found(remark(NeverInForce, clause, "in clause %s, %s never comes into force", clause.Name, notation.String(n.Norm)), theorem)
			}
		} else if j < 0 {
			continue
		} else if theorem = never(kept[j]); theorem == nil {
			continue
		} else {
			l.found(remark(IdleReparation, clause, "in clause %s, %s cannot be violated, so its reparation %s never comes into force",
				clause.Name, notation.String(n.Norm), notation.String(n.Else)), theorem)
		}
		markFrom(explained, nodes...)
	}
}

// inForce reports whether one of the nodes is at the end of a run.
func inForce(end *trace.Replayed, nodes []*network.Node) bool {
	return slices.ContainsFunc(end.Instances(), func(i trace.Instance) bool { return slices.Contains(nodes, i.Node) })
}

// onlyRepairs reports whether nothing but a violation of some nodes of a clause puts others in force.
func onlyRepairs(clause *network.Clause, violated, repairs []*network.Node) bool {
	leads := func(edges []network.Edge, from *network.Node) bool {
		return slices.ContainsFunc(edges, func(e network.Edge) bool {
			return slices.Contains(repairs, e.To) && !slices.Contains(repairs, from) && !(e.Role == network.Repairs && slices.Contains(violated, from))
		})
	}
	return !leads(clause.Start, nil) && !slices.ContainsFunc(clause.Nodes, func(n *network.Node) bool { return leads(n.OnStep.Edges, n) || leads(n.OnTick.Edges, n) })
}

// markFrom marks the nodes, and all to which they lead.
func markFrom(marked map[*network.Node]bool, nodes ...*network.Node) {
	for _, n := range nodes {
		if !marked[n] {
			marked[n] = true
			for _, e := range slices.Concat(n.OnStep.Edges, n.OnTick.Edges) {
				markFrom(marked, e.To)
			}
		}
	}
}
