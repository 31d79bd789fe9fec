package monitor

import "slices"

// A configuration is the instances in force.
type configuration struct {
	*state
	cells table[cell]
	spare []*cell // instances mostly come as fast as they go

	awake      []*cell // those that react to the next step
	alarms     []*cell // those that may have become due
	due        []*cell
	cohorts    []*cohort // those that may have become due
	allCohorts []*cohort
	merged     []member

	taken      int        // how many steps the cells have reacted to
	countdowns thresholds // the values of taken at which those that count steps must wake
}

// A cell holds the instances of one clause that have the same values. A loop among
// them, such as an `always` and the norm that it renews, is thus seen to change nothing.
type cell struct {
	reader  // wakes it for a step
	alarm   alarm
	listing *reader // never woken: its links list the cell for the searches through its nodes

	clause  *clause
	values  []Value
	members []member // empty once the cell is removed

	place      int // in the cohort of its member, from 1, or 0
	countsFrom int // the first step by which its members have not been moved, or 0; see [cell.catchUp]

	hash uint64
}

// An alarm wakes a cell when an instance in it may have become due.
type alarm struct {
	reader
	due bool
}

// A member is an instance of a node.
type member struct {
	node   *node
	origin *Origin
	debt   *debt // the violations that it is part of the reparation for
	due    bool
}

// alarmed is a cell as the owner of its alarm.
type alarmed cell

func (c *cell) wake() {
	if c.clause.in.awake = append(c.clause.in.awake, c); c.countsFrom > 0 {
		c.catchUp()
	}
}

func (c *alarmed) wake() { c.clause.in.alarms = append(c.clause.in.alarms, (*cell)(c)) }

func (c *cell) holds(n *node) bool { return holds(c.members, n) }

func holds(members []member, n *node) bool {
	return slices.ContainsFunc(members, func(m member) bool { return m.node == n })
}

// listed returns the key under which the instances are listed whose arrival fires another.
func listed(key uint64) uint64 { return ^key }

// leaving returns the key that is fired when a node leaves a cell.
func (n *node) leaving(c *cell) uint64 { return mix(c.hash, uint64(n.ID)) }

// cellFor returns the cell with these values, which it makes if there is none.
func (g *configuration) cellFor(clause *clause, values []Value) *cell {
	hash := g.withAll(clause.key, values)
	slot := g.cells.find(hash, func(c *cell) bool { return c.clause == clause && slices.Equal(c.values, values) })
	if slot.item != nil {
		return slot.item
	}
	var c *cell
	if last := len(g.spare) - 1; last >= 0 {
		c, g.spare = g.spare[last], g.spare[:last]
	} else {
		c = new(cell)
		c.owner, c.alarm.owner = c, (*alarmed)(c)
	}
	c.clause, c.values, c.hash = clause, append(c.values[:0], values...), hash
	g.cells.put(slot, hash, c)
	return c
}

// replace gives a cell other members, and wakes it and whatever reads their relations.
func (g *configuration) replace(c *cell, members []member) {
	if c.place > 0 {
		c.drop()
	}
	relist, timed := false, false
	for _, old := range c.members {
		if old.node.projections != nil && !holds(members, old.node) {
			relist = true
			g.fire(old.node.leaving(c))
		}
	}
	first := len(g.reads)
	for _, m := range members {
		timed = timed || m.node.due != nil
		for _, p := range m.node.projections {
			key := p.of(&g.index, c.values)
			if g.read(listed(key)); !c.holds(m.node) {
				relist = true
				g.fire(key)
			}
		}
	}
	if relist {
		if c.listing == nil {
			c.listing = &reader{owner: c, awake: true}
		}
		g.subscribe(c.listing, g.reads[first:])
	}
	g.reads, c.members = g.reads[:first], append(c.members[:0], members...)
	g.version++
	if timed && (len(members) > 1 || members[0].node.cohort == nil || !members[0].node.cohort.admit(c)) {
		c.alarm.rouse()
	} else if len(c.alarm.links) > 0 {
		g.subscribe(&c.alarm.reader, nil)
	}
	if len(members) > 0 {
		c.rouse()
	}
}

// add puts an instance in force, and takes over its hold on its debt.
func (g *configuration) add(m member, values []Value) {
	c := g.cellFor(m.node.clause, values)
	if c.place > 0 {
		g.release(c)
		c = g.cellFor(m.node.clause, values)
	}
	c.rouse()
	for i, old := range c.members {
		old.node.place = i
	}
	g.merged = merge(append(g.merged[:0], c.members...), 0, m)
	m.debt.letGo()
	g.replace(c, g.merged)
}

// maxSpare is how many removed cells are kept to be used again.
const maxSpare = 1024

// remove takes away a cell that has no members. It may still be in a queue, which passes over it.
func (g *configuration) remove(c *cell) {
	g.cells.remove(c.hash, c)
	c.current = false
	g.subscribe(&c.reader, nil)
	if len(g.spare) < maxSpare {
		g.spare = append(g.spare, c)
	}
}

func (g *configuration) allCells(yield func(*cell) bool) {
	for _, h := range g.allCohorts {
		h.dissolve()
	}
	g.checkAlarms()
	for c := range g.cells.all {
		if c.countsFrom > 0 {
			c.rouse()
		}
		if !yield(c) {
			return
		}
	}
}

// checkAlarms finds the instances that have become due. Those that were due stay so.
func (g *configuration) checkAlarms() {
	if len(g.stale)+len(g.alarms)+len(g.cohorts) > 0 {
		g.findDue()
	}
}

func (g *configuration) findDue() {
	g.propagate()
	g.checkCohorts()
	for i := 0; i < len(g.alarms); i++ {
		c, first, due := g.alarms[i], len(g.reads), false
		for j := range c.members {
			if m := &c.members[j]; m.node.due != nil && c.place == 0 {
				load(m.node.slots, c.values)
				m.due = m.due || m.node.due()
				due = due || m.due
			}
		}
		if !due {
			g.sleep(&c.alarm.reader, first)
			continue
		}
		g.reads, c.alarm.awake = g.reads[:first], false
		if c.rouse(); !c.alarm.due {
			c.alarm.due, g.due = true, append(g.due, c)
		}
	}
	g.alarms = g.alarms[:0]
}

// resetAlarms has the instances that are due checked again, since that was for another state.
func (g *configuration) resetAlarms() {
	for _, c := range g.due {
		c.alarm.due = false
		for j := range c.members {
			c.members[j].due = false
		}
		if len(c.members) > 0 {
			c.alarm.rouse()
		}
	}
	g.due = g.due[:0]
}
