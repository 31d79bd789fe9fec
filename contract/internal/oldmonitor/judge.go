package oldmonitor

import (
	"slices"

	"github.com/clprove/clprove/contract"
)

// A judgement is the work on one step. Every awake cell is judged against the
// configuration as it was, and only then is anything changed.
type judgement struct {
	step        *Step
	here        *Origin // made when the step first triggers something
	waitingOnly bool    // time passes, and there is no step

	cell     *cell  // the one being judged
	source   member // the instance being judged
	acting   *node  // its node, or that node's pause
	breaches []breach
	found    []*Violation
	settled  []*Violation
	same     map[string]*debt // the violations found, by clause and bindings

	next    []member // the new members of each awake cell, one after another
	ends    []int    // where those of each end
	first   int      // where those of the cell being judged begin
	spawns  []spawn
	debuts  []debut
	scratch []Value // what the spawns and the breaches point into
	wanted  []bool
	text    []byte
}

// A breach is one violation of one instance.
type breach struct {
	cell  *cell
	node  *node
	match []Value
	debt  *debt
}

// A spawn is an instance that an edge puts in a cell other than its own.
type spawn struct {
	member
	values []Value
}

func (m *Monitor) begin(step *Step) {
	m.step, m.here, m.same = step, nil, nil
	m.breaches, m.found, m.settled = m.breaches[:0], m.found[:0], m.settled[:0]
	m.next, m.ends, m.spawns, m.scratch = m.next[:0], m.ends[:0], m.spawns[:0], m.scratch[:0]
}

func (m *Monitor) judge() {
	for i := 0; i < len(m.awake); i++ {
		m.wakeOverridden(m.awake[i])
		m.findViolations(m.awake[i])
	}
	// No violation depends on ok, so the cells that wake now have none.
	m.ok = len(m.breaches) == 0
	if !m.ok {
		m.fire(&m.breach, nil)
	}
	breaches := m.breaches
	for _, c := range m.awake {
		own := 0
		for own < len(breaches) && breaches[own].cell == c {
			own++
		}
		m.follow(c, breaches[:own])
		breaches = breaches[own:]
	}
	m.commit()
	m.announce()
}

// act makes a member the one being judged, and reports whether the step bears on it.
func (m *Monitor) act(member member) bool {
	m.source, m.acting = member, member.node
	if m.waitingOnly && (member.node.Deadlines == nil || member.node.Kind == contract.Alternatives && member.node.Met == nil) {
		return false
	}
	if member.node.paused != nil && m.suspended(member.node, leaving, true) {
		m.acting = member.node.paused
	}
	return true
}

func (m *Monitor) findViolations(c *cell) {
	m.cell = c
	load(c.class.slots, c.values)
	for _, member := range c.members {
		if member.node.violations != nil && m.act(member) && m.acting.violations != nil {
			m.acting.violations()
		}
	}
}

// violated records a violation of the instance being judged, unless an override lifts it.
func (m *Monitor) violated() bool {
	n := m.source.node
	if n.paused == nil && m.suspended(n, during, false) {
		return true
	}
	start := len(m.scratch)
	for _, slot := range n.match {
		m.scratch = append(m.scratch, *slot)
	}
	m.breaches = append(m.breaches, breach{m.cell, n, m.scratch[start:], m.record()})
	m.source.debt.spoil(m)
	return true
}

// follow works out what the members of a cell leave in force.
func (m *Monitor) follow(c *cell, breaches []breach) {
	m.cell, m.first = c, len(m.next)
	spawned := len(m.spawns)
	load(c.class.slots, c.values)
	for _, member := range c.members {
		if !m.act(member) || m.resting() {
			m.next = m.merge(m.next, m.first, member)
			continue
		}
		m.take(m.acting.edges)
		if member.debt != nil && member.node.cancelled != nil && member.node.cancelled() {
			member.debt.spoil(m)
		}
		for _, b := range breaches {
			if b.node == member.node {
				load(b.node.match, b.match)
				m.source.debt = b.debt
				m.take(m.acting.repairs)
			}
		}
	}
	m.ends = append(m.ends, len(m.next))
	c.touched = c.touched || len(breaches) > 0 || len(m.spawns) > spawned
}

// resting reports whether the instance being judged is a paused duty that the
// step would only give a later deadline. That deadline is not read while the
// pause lasts, and the step that ends the pause touches the cell.
func (m *Monitor) resting() bool {
	n := m.source.node
	return m.acting != n && !m.cell.touched && n.Deadlines != nil &&
		slices.ContainsFunc(m.acting.edges, func(e *edge) bool { return e.to == n && e.guard() })
}

func (m *Monitor) take(edges []*edge) {
	for _, e := range edges {
		if !e.within {
			e.take()
		} else if e.guard() {
			m.next = m.merge(m.next, m.first, m.target(e, m.cell))
		}
	}
}

// target returns the instance that an edge makes, in a cell if that is known.
func (m *Monitor) target(e *edge, in *cell) member {
	made := member{node: e.to, origin: m.source.origin}
	if e.to.binding {
		made.debt = m.source.debt
	}
	if e.cause == contract.Inherited {
		return made
	}
	if e.cause == contract.ByCondition && in != nil {
		if i := slices.IndexFunc(in.members, func(old member) bool { return old.node == e.to }); i >= 0 {
			made.origin = in.members[i].origin
			return made
		}
	}
	made.origin = m.origin()
	return made
}

func (m *Monitor) spawn(e *edge, values []Value) {
	start := len(m.scratch)
	m.scratch = append(m.scratch, values...)
	made := m.target(e, nil)
	made.debt.hold()
	m.spawns = append(m.spawns, spawn{member: made, values: m.scratch[start:]})
}

// merge adds an instance to the members from first on. Two of one node are one, with the earlier trigger.
func (m *Monitor) merge(members []member, first int, added member) []member {
	i := added.node.place
	if i < first || i >= len(members) || members[i].node != added.node {
		added.node.place = len(members)
		added.debt.hold()
		return append(members, added)
	}
	if added.origin.Step < members[i].origin.Step {
		members[i].origin = added.origin
	}
	members[i].debt = members[i].debt.with(added.debt)
	return members
}

// commit makes the changes, and leaves awake the cells that the step touched or changed.
func (m *Monitor) commit() {
	first := 0
	for i, end := range m.ends {
		c, next := m.awake[i], m.next[first:end]
		if !sameMembers(c.members, next) {
			c.touched, c.changed = true, true
			for _, member := range next {
				m.noteDebut(c, member.node)
			}
		}
		for _, old := range c.members {
			old.debt.release(m)
		}
		c.members = append(c.members[:0], next...)
		first = end
	}
	for _, s := range m.spawns {
		c := m.cellFor(s.node.class, s.values)
		for i, old := range c.members {
			old.node.place = i
		}
		m.noteDebut(c, s.node)
		c.members = m.merge(c.members, 0, s.member)
		s.debt.release(m)
		c.changed = true
		m.touch(c)
	}
	m.awake = slices.DeleteFunc(m.awake, func(c *cell) bool {
		c.awake, c.touched = c.touched, false
		if c.changed {
			m.resubscribe(c)
		}
		if len(c.members) == 0 {
			m.remove(c)
		}
		return !c.awake
	})
	m.touchNewlyOverridden()
}

// sameMembers reports whether two lists hold the same instances. It is quick when they are in the same order.
func sameMembers(old, next []member) bool {
	if len(old) != len(next) {
		return false
	}
	for i, member := range next {
		if old[i] != member && (len(old) > largeStep*largeStep || !slices.Contains(old, member)) {
			return false
		}
	}
	return true
}
