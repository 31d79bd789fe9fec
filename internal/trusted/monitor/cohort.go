package monitor

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/logic"
)

// A cohort lets time move any number of instances at the cost of one, where it does the same to them all, as
// when one condition suspends and restarts every open duty. They stay in their cells as instances of the
// home node, and the cohort knows which node they have really come to. Steps treat all those nodes alike.
type cohort struct {
	reader
	in    *configuration
	home  *node
	moves map[*node]*moves

	cells  []*cell
	at     *node
	values []Value // of at's variables; those that home has too mean nothing
}

// moves are what a tick does to a node of a cohort.
type moves struct {
	violated test
	edges    []move
}

type move struct {
	guard test
	to    *node
	args  func() []Value
}

// linkCohort gives a node a cohort if no tick from there on reads or changes the values of its variables, and nothing reads those instances.
func (l *linker) linkCohort(home *node) {
	if home.Urgent == logic.Never || home.Timers != nil || len(home.Vars) == 0 || home.OnStep.Violation != logic.Never {
		return
	}
	h, own := &cohort{in: l.configuration, home: home, moves: map[*node]*moves{}}, logic.Refs(home.Vars)
	stays := func(n *node) (guards []*logic.Expr) {
		for _, e := range n.OnStep.Edges {
			if e.To != n.Node || e.Match != nil || e.Cause != network.Inherited || !slices.Equal(e.Args, logic.Refs(n.Vars)) {
				return nil
			}
			guards = append(guards, e.Guard)
		}
		return guards
	}
	for queue := []*node{home}; len(queue) > 0; queue = queue[1:] {
		n := queue[0]
		if h.moves[n] != nil {
			continue
		}
		if n.projections != nil || n.binding != home.binding || stays(n) == nil || !slices.Equal(stays(n), stays(home)) ||
			n.OnStep.Violation != logic.Never || n.OnStep.Fulfilled != home.OnStep.Fulfilled || n.Ended != home.Ended ||
			n.due == nil || n.OnTick.Fulfilled != nil || n.OnTick.Match != nil || !slices.Equal(n.Vars[:min(len(own), len(n.Vars))], home.Vars) {
			return
		}
		m, read := &moves{violated: l.plain.condition(n.OnTick.Violation)}, []*logic.Expr{n.Due(), n.OnTick.Violation}
		for _, e := range n.OnTick.Edges {
			if e.Role == network.Repairs {
				continue
			}
			if e.Match != nil || e.Cause != network.Inherited || !slices.Equal(e.Args[:min(len(own), len(e.Args))], own) {
				return
			}
			m.edges = append(m.edges, move{l.plain.condition(e.Guard), l.nodes[e.To], l.plain.terms(e.Args)})
			read, queue = append(append(read, e.Guard), e.Args[len(own):]...), append(queue, l.nodes[e.To])
		}
		if slices.ContainsFunc(read, func(e *logic.Expr) bool { return e.Has(logic.ReadsStep) || e.Mentions(home.Vars...) }) {
			return
		}
		h.moves[n] = m
	}
	h.owner, home.cohort, l.allCohorts = h, h, append(l.allCohorts, h)
}

func (h *cohort) wake() { h.in.cohorts = append(h.in.cohorts, h) }

// admit takes a cell whose one member is at home, unless the cohort is elsewhere.
func (h *cohort) admit(c *cell) bool {
	if len(h.cells) == 0 {
		h.at, h.values = h.home, append(h.values[:0], c.values...)
		h.rouse()
	} else if h.at != h.home {
		return false
	}
	h.cells = append(h.cells, c)
	c.place = len(h.cells)
	return true
}

// drop takes a cell out of its cohort.
func (c *cell) drop() *cohort {
	h := c.members[0].node.cohort
	last := h.cells[len(h.cells)-1]
	h.cells[c.place-1], last.place = last, c.place
	h.cells, c.place = h.cells[:len(h.cells)-1], 0
	return h
}

// release takes a cell out of its cohort, and makes its member the instance that it stands for.
func (g *configuration) release(c *cell) {
	h, m := c.drop(), c.members[0]
	if h.at == h.home {
		c.alarm.rouse()
		return
	}
	m.node = h.at
	values := slices.Concat(c.values, h.values[len(c.values):])
	g.replace(c, nil)
	g.remove(c)
	g.add(m, values)
}

func (h *cohort) dissolve() {
	for len(h.cells) > 0 {
		h.in.release(h.cells[len(h.cells)-1])
	}
}

// checkCohorts leaves awake only the cohorts that are due.
func (g *configuration) checkCohorts() {
	g.cohorts = slices.DeleteFunc(g.cohorts, func(h *cohort) bool {
		first := len(g.reads)
		if load(h.at.slots, h.values); len(h.cells) > 0 && h.at.due() {
			g.reads = g.reads[:first]
			return false
		}
		g.sleep(&h.reader, first)
		return true
	})
}

// advance takes a due cohort through a tick. If that does anything but move it, its members go through it one by one.
func (h *cohort) advance() {
	load(h.at.slots, h.values)
	m := h.moves[h.at]
	taken := slices.DeleteFunc(slices.Clone(m.edges), func(e move) bool { return !e.guard() })
	if len(taken) != 1 || m.violated() {
		h.dissolve()
		return
	}
	h.at, h.values = taken[0].to, append(h.values[:0], taken[0].args()...)
}
