package analysis

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/logic"
)

// matched says that where one holds of an instance of n, other holds of an instance of m: with the same values, or with
// a period that ends no sooner or no later, or with amounts that are no less or no more where the two compute them differently.
func matched(n, m *network.Node, one, other *logic.Expr) (guesses []*logic.Expr) {
	partners := partnersOf(n, m)
	// The variables of m that are not loose have the values of their partners.
	guess := func(loose func(*logic.Symbol) bool, body *logic.Expr) {
		var own []*logic.Symbol
		for _, v := range m.Vars {
			if w := partners[v]; w == nil || loose(v) {
				own = append(own, v)
			} else {
				body = logic.Put(body, []*logic.Symbol{v}, []*logic.Expr{logic.Ref(w)})
			}
		}
		if e := logic.Forall(n.Vars, logic.Implies(one, logic.Exists(own, body))); !slices.Contains(guesses, e) {
			guesses = append(guesses, e)
		}
	}
	none := func(*logic.Symbol) bool { return false }
	guess(none, other)
	differs := func(v *logic.Symbol) bool {
		return partners[v] != nil && v.Sort.Numeric() && !slices.EqualFunc(origins(m, v), origins(n, partners[v]), sameShape)
	}
	for _, v := range m.Vars {
		if differs(v) {
			guess(differs, logic.And(other, atMost(logic.Ref(v), logic.Ref(partners[v]))))
			guess(differs, logic.And(other, atMost(logic.Ref(partners[v]), logic.Ref(v))))
		}
	}
	if len(n.Timers) == 0 || len(m.Timers) == 0 {
		return guesses
	}
	ours, theirs := n.Timers[0].End, m.Timers[0].End
	timed := func(v *logic.Symbol) bool { return theirs.Mentions(v) || ours.Mentions(partners[v]) }
	if n.Kind == network.Watcher {
		guess(none, logic.Or(other, fired(m)))
		guess(timed, logic.Or(logic.And(other, atMost(theirs, ours)), fired(m)))
	}
	if n.Kind == network.Obligation {
		ours, theirs = theirs, ours
	}
	guess(timed, logic.And(other, atMost(ours, theirs)))
	if n.Timers[0].Early != m.Timers[0].Early {
		guess(timed, logic.And(other, logic.New(logic.OpLess, ours, theirs)))
	}
	return guesses
}

func atMost(a, b *logic.Expr) *logic.Expr { return logic.Not(logic.New(logic.OpLess, b, a)) }

// partnersOf gives each variable of m the next one of n that has its sort. The age of a duty is paired only with another age.
func partnersOf(n, m *network.Node) map[*logic.Symbol]*logic.Symbol {
	isAge := func(n *network.Node, v *logic.Symbol) bool {
		return slices.Contains(origins(n, v), logic.Ref(network.Transitions))
	}
	partners, left := map[*logic.Symbol]*logic.Symbol{}, slices.Clone(n.Vars)
	for _, v := range m.Vars {
		if i := slices.IndexFunc(left, func(w *logic.Symbol) bool { return w.Sort == v.Sort && isAge(n, w) == isAge(m, v) }); i >= 0 {
			partners[v] = left[i]
			left = slices.Delete(left, i, i+1)
		}
	}
	return partners
}

// origins lists the terms that give a variable of a node its value, there or in the nodes that hand it on.
func origins(n *network.Node, v *logic.Symbol) (terms []*logic.Expr) {
	edges := slices.Clone(n.Clause.Start)
	for _, from := range n.Clause.Nodes {
		edges = append(append(edges, from.OnStep.Edges...), from.OnTick.Edges...)
	}
	for sources, i := []*logic.Symbol{v}, 0; i < len(sources); i++ {
		for _, e := range edges {
			at := slices.Index(e.To.Vars, sources[i])
			switch {
			case at < 0:
			case e.Args[at].Op() != logic.OpRef || e.Args[at].Symbol().Kind != logic.Witness:
				if !slices.ContainsFunc(terms, func(t *logic.Expr) bool { return sameShape(t, e.Args[at]) }) {
					terms = append(terms, e.Args[at])
				}
			case !slices.Contains(sources, e.Args[at].Symbol()):
				sources = append(sources, e.Args[at].Symbol())
			}
		}
	}
	return terms
}

// sameShape reports whether two terms differ only in the variables of their clauses.
func sameShape(a, b *logic.Expr) bool {
	bound := func(e *logic.Expr) bool { return e.Op() == logic.OpRef && e.Symbol().Kind == logic.Witness }
	return a == b || bound(a) && bound(b) || a.Head() == b.Head() && slices.EqualFunc(a.Args(), b.Args(), sameShape)
}

// fired says that what a watcher starts at its time, and what then lasts without a period, is in force.
func fired(watcher *network.Node) *logic.Expr {
	var all []*logic.Expr
	for _, e := range watcher.OnTick.Edges {
		if e.Guard == logic.True && e.Match == nil && e.To.Timers == nil && !slices.ContainsFunc(e.Args, func(arg *logic.Expr) bool { return !arg.Rigid() }) {
			all = append(all, logic.Ref(e.To.Relation, e.Args...))
		}
	}
	return logic.And(logic.Truth(all != nil), logic.And(all...))
}
