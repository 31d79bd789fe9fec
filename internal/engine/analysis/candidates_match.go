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
	differs := func(v *logic.Symbol) bool {
		return partners[v] != nil && v.Sort.Numeric() && !slices.EqualFunc(origins(m, v), origins(n, partners[v]), sameShape)
	}
	guess(func(*logic.Symbol) bool { return false }, other)
	for _, v := range m.Vars {
		if differs(v) {
			guess(differs, logic.And(other, atMost(logic.Ref(v), logic.Ref(partners[v]))))
			guess(differs, logic.And(other, atMost(logic.Ref(partners[v]), logic.Ref(v))))
		}
	}
	ours, theirs := timerOf(n), timerOf(m)
	if ours == nil || theirs == nil {
		return guesses
	}
	if n.Kind == network.Watcher {
		guess(differs, logic.Or(other, fired(m)))
	}
	if startAlike(n, m) { // the same values will do, and to refute a guess about two dates is slow
		return guesses
	}
	timed := func(v *logic.Symbol) bool {
		return differs(v) || theirs.End.Mentions(v) || ours.End.Mentions(partners[v])
	}
	sooner, later := ours.End, theirs.End
	if n.Kind == network.Watcher {
		guess(timed, logic.Or(logic.And(other, atMost(later, sooner)), fired(m)))
	} else if n.Kind == network.Obligation {
		sooner, later = later, sooner
	}
	guess(timed, logic.And(other, atMost(sooner, later)))
	if ours.Early != theirs.Early {
		guess(timed, logic.And(other, logic.New(logic.OpLess, sooner, later)))
	}
	return guesses
}

// timerOf returns the first timer of a node, or the one that it would have if its period went on now, or nil.
func timerOf(n *network.Node) *network.Timer {
	if n.Timers != nil {
		return &n.Timers[0]
	}
	for _, e := range slices.Backward(n.OnTick.Edges) {
		if n.Waits != network.Running && e.Role == network.Continues && e.To.Timers != nil {
			return &network.Timer{End: logic.Put(e.To.Timers[0].End, e.To.Vars, e.Args), Early: e.To.Timers[0].Early}
		}
	}
	return nil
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
	edges := n.Clause.Edges()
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

// startAlike reports whether two nodes have the same place in clauses that the same steps move on in the same way.
func startAlike(n, m *network.Node) bool {
	c, d := n.Clause, m.Clause
	alike := func(a, b network.Edge) bool {
		return sameShape(a.Guard, b.Guard) && slices.EqualFunc(a.Args, b.Args, sameShape)
	}
	return slices.Index(c.Nodes, n) == slices.Index(d.Nodes, m) && slices.EqualFunc(c.Start, d.Start, alike) &&
		slices.EqualFunc(c.Nodes, d.Nodes, func(x, y *network.Node) bool {
			return slices.EqualFunc(x.OnStep.Edges, y.OnStep.Edges, alike) && !slices.ContainsFunc(x.OnTick.Edges, func(e network.Edge) bool { return e.To == n })
		})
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
