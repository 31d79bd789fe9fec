package analysis

import (
	"cmp"
	"slices"

	"github.com/clprove/clprove/internal/trusted/conduct"
	"github.com/clprove/clprove/internal/trusted/evolution"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// maxPairs bounds the nodes of the other side with which one node is paired.
const maxPairs = 8

// pairings guesses at invariants of a comparison: that an instance on one side has its like on the other.
func pairings(c *conduct.Comparison) (candidates []*logic.Expr) {
	add := func(e *logic.Expr) { candidates = append(candidates, logic.Implies(c.Agreed, e)) }
	subsets := append([]conduct.Subset{{}}, c.Subsets...)
	pair := func(n, m *network.Node) {
		for _, ours := range subsets {
			for _, theirs := range subsets {
				if holdsNode(ours, n) && holdsNode(theirs, m) {
					for _, e := range append(matched(n, m, ours.Has(n), theirs.Has(m)), shifted(n, m, ours.Has(n), theirs.Has(m))...) {
						add(e)
					}
				}
			}
		}
	}
	ours, theirs := c.Ours.Part().Nodes, c.Theirs.Part().Nodes
	byActions := map[*logic.Symbol][]*network.Node{}
	for _, n := range ours {
		for _, action := range subjects(n) {
			byActions[action] = append(byActions[action], n)
		}
	}
	for _, m := range theirs {
		var similar []*network.Node
		for _, action := range subjects(m) {
			similar = append(similar, byActions[action]...)
		}
		slices.SortStableFunc(similar, func(a, b *network.Node) int {
			if d := likeness(m, b) - likeness(m, a); d != 0 {
				return d
			}
			return a.ID - b.ID
		})
		similar = slices.DeleteFunc(slices.Compact(similar), func(n *network.Node) bool { return n == m || (n.Norm == nil) != (m.Norm == nil) })
		if twins := slices.DeleteFunc(slices.Clone(similar), func(n *network.Node) bool { return !twin(n, m) }); len(twins) > 0 {
			similar = twins
		}
		for _, n := range similar[:min(len(similar), maxPairs)] {
			pair(n, m)
			pair(m, n)
		}
	}
	for _, s := range c.Subsets {
		for _, n := range s.Nodes {
			candidates = append(candidates, logic.Forall(n.Vars, logic.Implies(s.Has(n), n.InForce())))
		}
	}
	for _, n := range slices.Concat(ours, theirs) {
		if candidates = append(candidates, running(c, n)...); n.Norm == nil && n.Vars == nil {
			candidates = append(candidates, n.InForce())
		}
		if n.Vars != nil || n.Urgent == logic.True {
			add(logic.Forall(n.Vars, logic.Not(n.InForce())))
		}
		if met := n.OnStep.Fulfilled; met != nil && met.Mentions(n.Relation) { // its instances take turns, unless there is only one
			others := logic.Placeholders(n.Relation.Params)
			both := logic.And(n.InForce(), logic.Ref(n.Relation, logic.Refs(others)...))
			add(logic.Forall(slices.Concat(n.Vars, others), logic.Implies(both, logic.AllEqual(logic.Refs(n.Vars), logic.Refs(others)))))
		}
	}
	for _, e := range sameValues(c) {
		add(e)
	}
	return append(candidates, c.Related...)
}

// running says that a period in force has begun, and is not over.
func running(c *conduct.Comparison, n *network.Node) (guesses []*logic.Expr) {
	now := logic.Ref(logic.Now)
	bound := func(a, b *logic.Expr) {
		guesses = append(guesses, logic.Forall(n.Vars, logic.Implies(n.InForce(), atMost(a, b))))
	}
	if left, length := remainder(n); left != nil {
		bound(logic.Ref(left), length)
		guesses = append(guesses, logic.Forall(n.Vars, logic.Implies(n.InForce(), logic.New(logic.OpLess, logic.Integer(0), logic.Ref(left)))))
		for _, t := range n.Timers {
			bound(t.End, now)
		}
	}
	for _, t := range n.Timers {
		bound(now, t.End)
		if t.Early {
			guesses = append(guesses, logic.Forall(n.Vars, logic.Implies(n.InForce(), logic.Not(t.Expired()))))
		}
		for _, v := range n.Vars {
			if t.End.Mentions(v) && v.Sort == logic.Int {
				bound(logic.Ref(v), c.Ours.Network.Module.Calendar.At(now).Day)
			} else if t.End.Mentions(v) && v.Sort == logic.Real {
				bound(logic.Ref(v), now)
			}
		}
	}
	return guesses
}

// maxTimedStates bounds the models whose pairs of states are guessed about.
const maxTimedStates = 20

// timetable guesses, of each state of a model that gives the time, how late it can be there, and which periods run from the time of another.
func timetable(c *conduct.Compliance, finite *spec.FiniteModel) (guesses []*logic.Expr) {
	if !finite.GivesTime() || len(finite.States) > maxTimedStates {
		return nil
	}
	for i := range finite.States {
		for _, other := range finite.States {
			time, _ := logic.Translate(other.Time())
			facts := []*logic.Expr{logic.Not(network.Timer{End: time}.Expired()), network.Timer{End: time, Early: true}.Expired()}
			for _, n := range c.Theirs.Nodes() {
				if len(n.Timers) == 1 && len(n.Vars) == 1 && n.Vars[0].Sort.Numeric() {
					start := map[*logic.Sort]*logic.Expr{logic.Real: time, logic.Int: c.Theirs.Network.Module.Calendar.At(time).Day}[n.Vars[0].Sort]
					facts = append(facts, logic.Ref(n.Relation, start), logic.Forall(n.Vars, logic.Implies(n.InForce(), logic.Equal(logic.Ref(n.Vars[0]), start))))
				}
			}
			for _, fact := range facts {
				guesses = append(guesses, logic.Implies(c.At(i), fact))
			}
		}
	}
	return guesses
}

func holdsNode(s conduct.Subset, n *network.Node) bool {
	return s.Relations == nil || s.Relations[n] != nil
}

// subjects returns the actions that a norm is about, or those of a watcher's clause, or else nil alone.
func subjects(n *network.Node) []*logic.Symbol {
	if actions := actionsIn(cmp.Or(n.Norm, n.Clause.Formula)); len(actions) > 0 {
		return actions
	}
	return []*logic.Symbol{nil}
}

// twin reports whether two nodes have the same place in clauses of one name that differ only in their numbers.
func twin(n, m *network.Node) bool {
	var alike func(a, b *logic.Expr) bool
	alike = func(a, b *logic.Expr) bool {
		return a == b || a.Op() == logic.OpNumber && b.Op() == logic.OpNumber || a.Head() == b.Head() && slices.EqualFunc(a.Args(), b.Args(), alike)
	}
	c, d := n.Clause, m.Clause
	return c.Name == d.Name && len(c.Nodes) == len(d.Nodes) && slices.Index(c.Nodes, n) == slices.Index(d.Nodes, m) && alike(c.Formula, d.Formula)
}

func likeness(n, m *network.Node) (score int) {
	for _, alike := range []bool{
		n.Kind == m.Kind, n.Clause.Name == m.Clause.Name, len(n.Vars) == len(m.Vars), n.Waits == m.Waits,
		slices.Index(n.Clause.Nodes, n) == slices.Index(m.Clause.Nodes, m), slices.Equal(subjects(n), subjects(m)),
	} {
		if alike {
			score++
		}
	}
	return score
}

// remainder returns the variable for how much is left of a period that can pause, and its length at first, if that is always the same.
func remainder(n *network.Node) (left *logic.Symbol, length *logic.Expr) {
	if !slices.ContainsFunc(n.Clause.Nodes, func(m *network.Node) bool { return m.Waits == network.ByWhile && slices.Equal(m.Vars, n.Vars) }) {
		return nil, nil
	}
	last := len(n.Vars) - 1
	for _, e := range n.Clause.Edges() {
		if slices.Equal(e.To.Vars, n.Vars) && !e.Args[last].Has(logic.Witnessed) && e.Args[last].Rigid() {
			return n.Vars[last], e.Args[last]
		}
	}
	return nil, nil
}

// shifted is [matched] for periods that can pause: what is left of them differs as their lengths do, unless the other is at its very end.
func shifted(n, m *network.Node, one, other *logic.Expr) []*logic.Expr {
	left, ours := remainder(n)
	_, theirs := remainder(m)
	if ours == nil || theirs == nil || ours == theirs || n.Waits != m.Waits || (n.Urgent == logic.Never) != (m.Urgent == logic.Never) ||
		!slices.EqualFunc(n.Vars, m.Vars, func(x, y *logic.Symbol) bool { return x.Sort == y.Sort }) {
		return nil
	}
	args, named := logic.Refs(n.Vars), len(n.Vars)-2
	own := m.Vars[named+1:]
	differs := logic.Equal(logic.New(logic.OpAdd, logic.Ref(own[0]), ours), logic.New(logic.OpAdd, logic.Ref(left), theirs))
	like, ending := logic.Put(logic.Exists(own, logic.And(other, differs)), m.Vars[:named+1], args[:named+1]), logic.Never
	for _, phase := range m.Clause.Nodes {
		if slices.Equal(phase.Vars, m.Vars) && phase.Timers != nil && phase.Urgent == logic.Never {
			ending = logic.Put(logic.Exists(m.Vars[named:], phase.InForce()), m.Vars[:named], args[:named])
		}
	}
	return []*logic.Expr{logic.Forall(n.Vars, logic.Implies(one, like)), logic.Forall(n.Vars, logic.Implies(one, logic.Or(like, ending)))}
}

// sameValues compares each variable that is kept for one side alone with those that are for the other.
func sameValues(c *conduct.Comparison) (guesses []*logic.Expr) {
	kept := func(side conduct.Side) []*logic.Kept {
		var formulas []*logic.Expr
		for _, clause := range side.Part().Clauses {
			formulas = append(formulas, clause.Formulas()...)
		}
		read := evolution.Reads(side.Network.Module.Kept, formulas...)
		return slices.DeleteFunc(slices.Clone(side.Network.Module.Kept), func(k *logic.Kept) bool { return !slices.Contains(read, k.Variable) })
	}
	ours, theirs := kept(c.Ours), kept(c.Theirs)
	for _, k := range ours {
		for _, other := range theirs {
			related := func(e *logic.Expr) bool { return e.Mentions(k.Variable) && e.Mentions(other.Variable) }
			if slices.ContainsFunc(c.Related, related) || slices.Contains(theirs, k) || slices.Contains(ours, other) || k.Variable.Sort != other.Variable.Sort ||
				!slices.EqualFunc(k.Params, other.Params, func(x, y *logic.Symbol) bool { return x.Sort == y.Sort }) {
				continue
			}
			x, y := k.Target(), logic.Ref(other.Variable, logic.Refs(k.Params)...)
			guesses = append(guesses, logic.Forall(k.Params, logic.Equal(x, y)))
			if zero := logic.Integer(0); x.Sort().Numeric() {
				for _, pair := range [][2]*logic.Expr{{x, y}, {y, x}, {x, zero}, {y, zero}} {
					guesses = append(guesses, logic.Forall(k.Params, logic.Not(logic.New(logic.OpLess, pair[0], pair[1]))))
				}
			}
		}
	}
	return guesses
}

func actionsIn(formulas ...*logic.Expr) []*logic.Symbol {
	return slices.DeleteFunc(logic.Symbols(formulas...), func(s *logic.Symbol) bool { return s.Kind != logic.ActionName })
}
