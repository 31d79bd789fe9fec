package analysis

import (
	"slices"

	"github.com/clprove/clprove/contract"
	"github.com/clprove/clprove/contract/internal/reach"
	"github.com/clprove/clprove/contract/internal/symbolic"
	"github.com/clprove/clprove/logic"
)

// A feature is something that norms give besides being violated, and which other norms give it too.
type feature struct {
	aspect Aspect
	of     func(*contract.Node) []*logic.Expr
	alsoBy func(*contract.Node) []*logic.Expr
	exact  bool // they must give the same step, and not just one that matches it
}

func offers(n *contract.Node) []*logic.Expr { return slices.Concat(n.Offers...) }

// optional returns the steps that a node offers but does not demand.
func optional(n *contract.Node) []*logic.Expr {
	return slices.DeleteFunc(offers(n), func(offer *logic.Expr) bool { return logic.Not(offer) == n.Violation })
}

func permitted(n *contract.Node) []*logic.Expr {
	if n.Kind != contract.Permission {
		return nil
	}
	return offers(n)
}

// goals returns the step that a duty asks for sooner or later, if it is a single one.
func goals(n *contract.Node) []*logic.Expr {
	switch {
	case n.Met != nil:
		return []*logic.Expr{n.Met}
	case n.StepsLeft > 0:
		goal, _ := logic.Translate(logic.New(logic.OpDone, n.Norm.Arg(0)))
		return []*logic.Expr{goal}
	case n.Kind == contract.Obligation:
		return []*logic.Expr{logic.Not(n.Breach())}
	}
	return nil
}

// openGoals returns the goal of a duty that no violation enforces.
func openGoals(n *contract.Node) []*logic.Expr {
	if n.Met == nil || n.Deadlines != nil {
		return nil
	}
	return goals(n)
}

var (
	permissions = feature{Offer, permitted, offers, true}
	choices     = feature{Offer, optional, offers, true}
	duties      = feature{Duty, openGoals, goals, false}
)

// covers reports whether one step that is given stands for another.
func (d *duel) covers(given, wanted *logic.Expr, exact bool) bool {
	if given == wanted {
		return true
	}
	if names := actionsIn(wanted); len(names) > 0 &&
		!slices.ContainsFunc(actionsIn(given), func(s *logic.Symbol) bool { return slices.Contains(names, s) }) {
		return false
	}
	implies, _ := d.Entails(d.ctx, given, wanted)
	if implies && exact {
		implies, _ = d.Entails(d.ctx, wanted, given)
	}
	return implies
}

// lacking says that an instance is in force, and that none of the others gives what it does.
func (d *duel) lacking(i *symbolic.Instance, others []*symbolic.Instance, f feature) reach.Lit {
	some := reach.False
	for _, wanted := range f.of(i.Node) {
		missing := i.InForce
		for _, other := range others {
			if slices.ContainsFunc(f.alsoBy(other.Node), func(given *logic.Expr) bool { return d.covers(other.Apply(given), i.Apply(wanted), f.exact) }) {
				missing = d.And(missing, other.InForce.Not())
			}
		}
		some = d.Or(some, missing)
	}
	return some
}

func instancesOf(c *symbolic.Contract, clauses []*contract.Clause) (all []*symbolic.Instance) {
	for _, clause := range clauses {
		all = append(all, c.Of(clause)...)
	}
	return all
}

// unmatched looks for a state in which the first contract has a feature and the second lacks it.
func (d *duel) unmatched(changed, all sides, f feature) (*Difference, error) {
	others := instancesOf(d.second, all.second)
	lacking := reach.False
	for _, i := range instancesOf(d.first, changed.first) {
		lacking = d.Or(lacking, d.lacking(i, others, f))
	}
	return d.inStep(changed, all, func(_ sides, apart reach.Lit) reach.Lit { return d.And(lacking, apart.Not()) }, func(first, second *replay) *Difference {
		theirs := slices.DeleteFunc(second.inForce(), func(n symbolic.Held) bool {
			return len(among([]*contract.Clause{n.Clause}, all.second)) == 0
		})
		for _, n := range first.inForce() {
			if slices.Contains(changed.first, n.Clause) && slices.ContainsFunc(f.of(n.Node), func(wanted *logic.Expr) bool {
				return !slices.ContainsFunc(theirs, func(other symbolic.Held) bool {
					return slices.ContainsFunc(f.alsoBy(other.Node), func(given *logic.Expr) bool {
						return d.covers(other.Apply(given), n.Apply(wanted), f.exact)
					})
				})
			}) {
				return &Difference{f.aspect, n.Clause.Clause, describe(n), first.tell([]*contract.Clause{n.Clause})}
			}
		}
		return nil
	})
}

func actionsIn(formulas ...*logic.Expr) []*logic.Symbol {
	return slices.DeleteFunc(logic.Symbols(formulas...), func(s *logic.Symbol) bool { return s.Kind != logic.ActionName })
}
