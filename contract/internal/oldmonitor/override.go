package oldmonitor

import (
	"slices"

	"github.com/clprove/clprove/contract"
	"github.com/clprove/clprove/logic"
)

// A moment is the state in which an override is read.
type moment int

const (
	leaving moment = iota // the one that the present step leaves
	reached               // the one that it reaches
	during                // the one that it leaves, without the norms for which it comes too late
)

// An override is a [contract.Override], compiled. The instances of both nodes
// are listed under the values that When needs to be equal, so that each side
// finds the other without a search.
type override struct {
	winner          *node
	when            [3]test // by moment
	partial         bool
	winners, losers source
	winnerKey       func() []Value
	loserKey        func() []Value
}

func (m *Monitor) compileOverrides(n *node, nodes []*node) {
	for _, source := range n.Overridden {
		o := &override{
			winner: nodes[source.By.ID], partial: n.IsPartial(source.When), winners: m.newSource(),
			losers: m.newSource(),
		}
		before := must(logic.Old(source.When))
		o.when = [3]test{m.condition(before), m.condition(source.When), m.condition(logic.And(before, logic.Not(source.By.Late())))}
		var ours, theirs []*logic.Expr
		for _, part := range logic.Operands(logic.OpAnd, source.When) {
			for i := 0; part.Op() == logic.OpEqual && i < 2; i++ {
				if slices.Contains(slices.Concat(n.Vars, n.Match), part.Arg(i).Symbol()) &&
					slices.Contains(source.By.Vars, part.Arg(1-i).Symbol()) {
					ours, theirs = append(ours, part.Arg(i)), append(theirs, part.Arg(1-i))
				}
			}
		}
		o.loserKey, o.winnerKey = m.terms(ours), m.terms(theirs)
		m.watch(o.winner, watch{source: &o.winners, args: theirs})
		if !o.partial { // else it matters only on a step that matches the node, and so wakes it
			m.watch(n, watch{source: &o.losers, args: ours})
			m.watchAll(n, source.When)
			o.winner.wins = append(o.winner.wins, o)
		}
		n.overrides = append(n.overrides, o)
	}
}

// suspended reports whether the instance of n whose values are loaded is
// overridden, as a whole or else for the match that is loaded. It sets [contract.Held].
func (m *Monitor) suspended(n *node, at moment, whole bool) bool {
	var held Value
	found := false
	if at == during && n.paused != nil {
		at = leaving
	}
	for _, o := range n.overrides {
		if whole && o.partial {
			continue
		}
		for l := m.waiting[m.key(&o.winners, 0, o.loserKey())]; l != nil; l = l.next {
			if l.cell.class != o.winner.class || !l.cell.holds(o.winner) {
				continue
			}
			load(o.winner.class.slots, l.cell.values)
			if !o.when[at]() || m.suspended(o.winner, at, true) {
				continue
			}
			end := m.now.value
			if o.winner.Deadlines != nil {
				if own := l.cell.values[o.winner.class.deadlines[0]]; own.Compare(end) < 0 {
					end = own
				}
			}
			if !found || held.Compare(end) < 0 {
				held, found = end, true
			}
			if end == m.now.value {
				break
			}
		}
	}
	if found {
		*m.slot(contract.Held) = held
	}
	return found
}

func (c *cell) holds(n *node) bool {
	return slices.ContainsFunc(c.members, func(member member) bool { return member.node == n })
}

// wakeOverridden touches what the members of a cell override, if this step may end that.
func (m *Monitor) wakeOverridden(c *cell) {
	for _, member := range c.members {
		if n := member.node; n.wins != nil {
			load(c.class.slots, c.values)
			if m.readsOk || n.overrides != nil || !renews(c, n) {
				m.touchLosers(n)
			}
		}
	}
}

// renews reports whether the present step keeps n in its cell.
func renews(c *cell, n *node) bool {
	return slices.ContainsFunc(c.members, func(from member) bool {
		return slices.ContainsFunc(from.node.edges, func(e *edge) bool { return e.to == n && e.within && e.guard() })
	})
}

func (m *Monitor) touchLosers(winner *node) {
	for _, o := range winner.wins {
		for l := m.waiting[m.key(&o.losers, 0, o.winnerKey())]; l != nil; l = l.next {
			m.touch(l.cell)
		}
	}
}

// A debut is an overriding node that a step has put in a cell.
type debut struct {
	cell *cell
	node *node
}

// noteDebut is called before n joins the members of c.
func (m *Monitor) noteDebut(c *cell, n *node) {
	if n.wins != nil && !c.holds(n) {
		m.debuts = append(m.debuts, debut{c, n})
	}
}

// touchNewlyOverridden has the next step judge what this one has begun to override.
func (m *Monitor) touchNewlyOverridden() {
	for _, d := range m.debuts {
		load(d.cell.class.slots, d.cell.values)
		m.touchLosers(d.node)
	}
	m.debuts = m.debuts[:0]
}
