package monitor

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/network"
)

// A transition is the work on one step or tick. Every instance reacts to the
// configuration as it was, and only then is anything changed.
type transition struct {
	*configuration
	*ledger
	kind kind

	cell   *cell  // the one that is reacting
	source member // the instance in it that is

	reacted  []*cell   // the list that was last awake, for its room
	outcomes []outcome // one for each cell that reacts
	breaches []breach
	met      []*clause
	next     []member // the new members of those cells, one after another
	first    int      // where those of the reacting cell begin
	spawns   []spawn
	scratch  []Value // what the spawns and the breaches point into
}

// A kind of transition picks a node's reaction.
type kind uint8

const (
	onStep kind = iota
	onTick
)

// An outcome says where the parts that belong to one cell end in the lists of a transition.
type outcome struct {
	reads, breaches, next int
	eventful              bool // something was violated or met
	rests                 bool // it has gone to sleep, and keeps its members
}

// A breach is one violation of one instance.
type breach struct {
	node  *node
	match []Value
	debt  *debt
}

// A spawn is an instance that an edge puts in a cell other than its own.
type spawn struct {
	member
	values []Value
}

func (t *transition) begin(k kind) {
	t.leave()
	t.kind, t.outcomes, t.breaches, t.met = k, t.outcomes[:0], t.breaches[:0], t.met[:0]
	t.next, t.spawns, t.scratch = t.next[:0], t.spawns[:0], t.scratch[:0]
}

// reaction makes a member the instance that is reacting. It returns nil if the transition passes it by.
func (t *transition) reaction(c *cell, m *member) *reaction {
	if t.kind == onTick {
		if !m.due {
			return nil
		}
		// What follows at once from the end of a day belongs to that day.
		t.endsDay = m.node.endsWithDay || t.origins[1] != nil && m.node.Timers == nil
	}
	t.cell, t.source = c, *m
	load(m.node.slots, c.values)
	return &m.node.on[t.kind]
}

// judge finds what the cells violate and meet, and so settles ok.
func (t *transition) judge(cells *[]*cell) {
	t.reads = t.reads[:0]
	for i := 0; i < len(*cells); i++ {
		c, events := (*cells)[i], len(t.breaches)+len(t.met)
		for j := range c.members {
			m := &c.members[j]
			if !m.node.judged {
				continue
			}
			r := t.reaction(c, m)
			if r != nil && r.violations != nil {
				r.violations()
			}
			if r != nil && r.fulfilled != nil && r.fulfilled() {
				t.met = append(t.met, c.clause)
			}
		}
		t.outcomes = append(t.outcomes, outcome{reads: len(t.reads), breaches: len(t.breaches), eventful: len(t.breaches)+len(t.met) > events})
	}
	if t.ok = len(t.breaches) == 0; !t.ok {
		t.signal(t.violation)
		t.version++
	}
}

// violated records a violation of the instance that is reacting.
func (t *transition) violated() bool {
	start := len(t.scratch)
	for _, slot := range t.source.node.on[t.kind].match {
		t.scratch = append(t.scratch, *slot)
	}
	first := len(t.reads)
	t.breaches = append(t.breaches, breach{t.source.node, t.scratch[start:], t.record(t.source, t.kind)})
	t.reads = t.reads[:first]
	t.source.debt.spoil(t.ledger)
	return true
}

// follow works out what each cell leaves in force. In a step, a cell goes to sleep if it stays as
// it is for reasons that outlast the step: every step will leave it so until one of them changes.
func (t *transition) follow(cells *[]*cell) {
	previous := &outcome{}
	for i := 0; i < len(*cells); i++ {
		if i == len(t.outcomes) { // it was woken by what the others did
			t.outcomes = append(t.outcomes, outcome{reads: previous.reads, breaches: previous.breaches, eventful: true})
		}
		c, o, spawned, first := (*cells)[i], &t.outcomes[i], len(t.spawns), len(t.reads)
		t.first = len(t.next)
		for j := range c.members {
			m := &c.members[j]
			if m.node.carries == nil || t.kind != onStep || m.debt != nil || t.shard.Count > 0 {
				t.react(c, m, t.breaches[previous.breaches:o.breaches])
				continue
			}
			for _, to := range m.node.carries {
				t.next = merge(t.next, t.first, member{node: to, origin: m.origin})
			}
		}
		o.next = len(t.next)
		if t.kind == onStep && c.current && slices.Equal(c.members, t.next[t.first:]) {
			c.awake, o.rests = false, true // what it waited for before this step still stands
		} else if t.kind == onStep && !o.eventful && len(t.spawns) == spawned {
			if t.reads = append(t.reads, t.reads[previous.reads:o.reads]...); !slices.Contains(t.reads[first:], transient) {
				o.rests = t.rest(c, t.next[t.first:], first)
			}
		}
		t.reads, previous = t.reads[:first], o
	}
}

// rest puts a cell to sleep under the reads above a height, if the step leaves it as it is or only counts it down.
func (t *transition) rest(c *cell, next []member, reads int) bool {
	if !sameMembers(c.members, next) {
		steps := countsFor(c.members, next)
		if steps < 2 {
			return false
		}
		c.countsFrom = t.taken + 1
		t.countdowns.await(&t.index, Integer(int64(t.taken+steps)))
	}
	t.sleep(&c.reader, reads)
	return true
}

func (t *transition) react(c *cell, m *member, breaches []breach) {
	r := t.reaction(c, m)
	if r == nil {
		t.next = merge(t.next, t.first, *m)
		return
	}
	for _, take := range r.edges {
		take()
	}
	if m.debt != nil && r.cancelled != nil && r.cancelled() {
		m.debt.spoil(t.ledger)
	}
	for _, b := range breaches {
		if b.node == m.node {
			load(r.match, b.match)
			t.source.debt = b.debt
			for _, take := range r.repairs {
				take()
			}
		}
	}
}

// enter puts in force the instance that an edge leads to. It may be known to have the values of the reacting cell.
func (t *transition) enter(to *node, cause network.Cause, values []Value, within bool) {
	if t.shard.Count > 0 && !to.replicated && !t.shard.hasInstance(to, values) {
		return
	}
	made := member{node: to, origin: t.source.origin}
	within = within || t.cell != nil && slices.Equal(values, t.cell.values)
	if to.binding {
		made.debt = t.source.debt
	}
	if cause != network.Inherited {
		made.origin = nil
		for i := 0; within && cause == network.ByCondition && i < len(t.cell.members); i++ {
			if t.cell.members[i].node == to {
				made.origin = t.cell.members[i].origin
			}
		}
		if made.origin == nil {
			made.origin = t.origin()
		}
	}
	if within {
		t.next = merge(t.next, t.first, made)
		return
	}
	start := len(t.scratch)
	t.scratch = append(t.scratch, values...)
	made.debt.hold()
	t.spawns = append(t.spawns, spawn{made, t.scratch[start:]})
}

// merge adds an instance to the members from first on. Two of one node are one, with the earlier trigger.
func merge(members []member, first int, added member) []member {
	i := added.node.place
	if i < first || i >= len(members) || members[i].node != added.node {
		added.node.place = len(members)
		added.debt.hold()
		return append(members, added)
	}
	if added.origin.compare(members[i].origin) < 0 {
		members[i].origin = added.origin
	}
	members[i].debt = members[i].debt.with(added.debt)
	return members
}

// commitStep is commit for the cells that are awake, of which it leaves so those that the step has not put to sleep or emptied.
func (t *transition) commitStep() {
	reacted, first := t.awake, 0
	t.awake, t.reacted = t.reacted[:0], reacted
	for i, c := range reacted {
		if c.awake = c.awake && t.outcomes[i].next > first; c.awake {
			t.awake = append(t.awake, c)
		}
		first = t.outcomes[i].next
	}
	t.commit(reacted)
}

// commit makes the changes.
func (t *transition) commit(cells []*cell) {
	first := 0
	for i, o := range t.outcomes {
		c, next := cells[i], t.next[first:o.next]
		for _, old := range c.members {
			old.debt.release(t.ledger)
		}
		if !o.rests && !sameMembers(c.members, next) {
			t.replace(c, next)
			if len(next) == 0 {
				t.remove(c)
			}
		}
		first = o.next
	}
	for _, s := range t.spawns {
		t.add(s.member, s.values)
	}
}

// sameMembers reports whether two lists hold the same instances. It is quick when they are in the same order.
func sameMembers(old, next []member) bool {
	const maxSearched = 64
	if len(old) != len(next) {
		return false
	}
	for i, m := range next {
		if old[i] != m && (len(old) > maxSearched || !slices.Contains(old, m)) {
			return false
		}
	}
	return true
}
