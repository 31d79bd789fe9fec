package conduct

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/logic"
)

// A Condition is one part of the claim that a contract has no conflict.
type Condition struct {
	Formula *logic.Expr
	Kind    Kind
	Node    *network.Node   // whose offer or duty it is about; nil for NoStep
	Heeds   []*network.Node // whose demands it takes into account
}

// Kind says which conflict a [Condition] rules out.
type Kind uint8

// The kinds of conflict.
const (
	NoStep  Kind = iota // every step is a violation
	Offer               // something that is offered cannot be done without one
	Pending             // no compliant steps meet a duty; or no alternative of an `or` that has a duty can be followed
)

// Followable returns the conditions for each instance of a node to have an option that can be followed.
func (d *Demands) Followable(n *network.Node, preparations int) (conditions []Condition) {
	either := Condition{Formula: logic.Never, Kind: Offer}
	for _, o := range n.Options {
		conditions = nil
		for _, offer := range o.Offers {
			formula, heeds := d.Possible(offer)
			conditions = append(conditions, Condition{Formula: formula, Kind: Offer, Heeds: heeds})
		}
		for _, duty := range o.Duties {
			conditions = append(conditions, d.meetable(n, duty, preparations))
		}
		all := logic.True
		for _, c := range conditions {
			all, either.Kind, either.Heeds = logic.And(all, c.Formula), max(either.Kind, c.Kind), append(either.Heeds, c.Heeds...)
		}
		either.Formula = logic.Or(either.Formula, all)
	}
	if len(n.Options) > 1 {
		conditions = []Condition{either}
	}
	for i, c := range conditions {
		unmet := network.Exists(n.Vars, logic.And(n.Active(), logic.Not(n.Due()), logic.Not(c.Formula)))
		conditions[i].Formula, conditions[i].Node = logic.Not(unmet), n
	}
	return slices.DeleteFunc(conditions, func(c Condition) bool { return c.Formula == logic.True })
}

// meetable says that a duty can be met, or that it is too soon to ask.
//
// Waiting is a run like any other, and the claim is about every run. So no plan need wait: it is enough
// that a duty can be met at once in its last second, or, if it has none, when the periods that bear on it are over.
func (d *Demands) meetable(n *network.Node, duty network.Duty, preparations int) Condition {
	can, heeds := d.Possible(duty.Met)
	for range preparations {
		prepared, more := d.Possible(d.m.after(logic.And(n.Active(), can, stable(d.m.around(logic.And(n.InForce(), can))))))
		can, heeds = logic.Or(can, prepared), append(heeds, more...)
	}
	now := logic.Ref(logic.Now)
	if t := duty.Timer; t != nil {
		last := t.End
		if t.Early {
			last = logic.New(logic.OpSub, last, logic.Integer(1))
		}
		return Condition{Formula: logic.Or(logic.New(logic.OpLess, now, last), can), Kind: Pending, Heeds: heeds}
	}
	if can == logic.True || slices.ContainsFunc(slices.Collect(d.m.nodes), func(n *network.Node) bool { return n.Clause.Recurs }) && can.Mentions(logic.Now) {
		return Condition{Formula: can, Kind: Pending, Heeds: heeds}
	}
	running := logic.Never
	for _, other := range d.m.around(can) {
		if other.Timers != nil && !other.Clause.Recurs {
			running = logic.Or(running, network.Exists(other.Vars, other.InForce()))
		}
	}
	if later := (&logic.Symbol{Name: "later", Kind: logic.Witness, Sort: logic.Real}); can.Mentions(logic.Now) {
		then := logic.And(logic.Not(logic.New(logic.OpLess, logic.Ref(later), now)), network.Replace(can, now, logic.Ref(later)))
		can = logic.Or(can, network.Exists([]*logic.Symbol{later}, then))
	}
	return Condition{Formula: logic.Or(running, can), Kind: Pending, Heeds: heeds}
}

// around returns the nodes of the clauses whose relations a condition reads.
func (m *Machine) around(condition *logic.Expr) []*network.Node {
	read, clauses := logic.Symbols(condition), map[*network.Clause]bool{}
	for n := range m.nodes {
		clauses[n.Clause] = clauses[n.Clause] || slices.Contains(read, n.Relation)
	}
	return slices.DeleteFunc(slices.Collect(m.nodes), func(n *network.Node) bool { return !clauses[n.Clause] })
}

// after returns what a compliant step must do for a condition to hold in the state that it reaches.
func (m *Machine) after(condition *logic.Expr) *logic.Expr {
	return network.Rewrite(condition, func(e *logic.Expr) *logic.Expr {
		switch d, defined := m.afterStep[e.Symbol()]; {
		case defined:
			transitions := logic.Ref(network.Transitions)
			then := network.Replace(d.Then, transitions, logic.New(logic.OpAdd, old(transitions), logic.Integer(1)))
			return network.Exists(d.Params, logic.And(logic.AllEqual(logic.Refs(d.Params), e.Args()), then))
		case e == logic.Ref(network.Closed):
			return logic.Never
		}
		return nil
	})
}
