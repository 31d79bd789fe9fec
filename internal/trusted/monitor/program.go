package monitor

import (
	"cmp"
	"crypto/sha256"
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// A clause is a [network.Clause] that is being monitored.
type clause struct {
	*network.Clause
	contract string
	order    int // among all that are monitored
	key      uint64
	in       *configuration
	nodes    []*node

	violated, met *action // the hidden actions for what happens to it, if anything waits for them
}

// A node is a [network.Node], compiled.
type node struct {
	*network.Node
	clause *clause
	kind   network.Kind // as it is told
	slots  []*Value

	on          [onTick + 1]reaction
	due         test // nil if it never is
	suspended   test // likewise
	projections      // by which formulas read its relation

	judged      bool // a transition can violate it, or meet it where that matters
	binding     bool // something can be owed from here on
	endsWithDay bool
	chain       []*node // of one that counts steps: those that it passes while they react alike, from the last to itself
	carries     []*node // of one such as `always`, whose whole reaction to any step is to put these in force with its own values
	cohort      *cohort // of which it is the home
	splitting

	descriptions [inForce + 1]*description // made when the node is first reported
	place        int                       // where it was last put in a list of members
}

// A reaction is a [network.Reaction], compiled.
type reaction struct {
	violations     search // reports to transition.violated
	match          []*Value
	fulfilled      test
	cancelled      test // an `ends on` takes a duty away before it is met
	edges, repairs []search
}

// A program is the networks, compiled.
type program struct {
	clauses []*clause
	starts  []search
	powers  map[*logic.Symbol]*power

	compiled  int // how many variables it needs
	digested  *[sha256.Size]byte
	readsTime bool
}

// A power says which acts of an action have effect: those that any of the contracts gives it.
type power struct {
	slots     [][]*Value
	effective []test
}

// A linker compiles networks.
type linker struct {
	program
	*transition
	steps, plain *compiler
	nodes        map[*network.Node]*node
}

func (l *linker) link(networks []*network.Network) {
	for _, net := range networks {
		for _, source := range net.Clauses {
			c := &clause{Clause: source, contract: net.Contract.Name, order: len(l.clauses), key: l.newKey(), in: l.configuration}
			for _, n := range source.Nodes {
				compiled := &node{Node: n, clause: c, kind: kindOf(n), slots: l.plain.slotsOf(n.Vars)}
				c.nodes, l.nodes[n], l.plain.relations[n.Relation] = append(c.nodes, compiled), compiled, compiled
			}
			l.clauses = append(l.clauses, c)
		}
	}
	for _, c := range l.clauses {
		c.blame(func() {
			for _, e := range c.Start {
				l.starts = append(l.starts, l.edge(l.plain, nil, e, 0))
			}
			for _, n := range c.nodes {
				l.node(n)
			}
		})
	}
	for _, net := range networks {
		for _, source := range net.Powers {
			p := cmp.Or(l.powers[source.Action], new(power))
			p.slots, p.effective = append(p.slots, l.plain.slotsOf(source.Params)), append(p.effective, l.plain.condition(source.Effective))
			l.powers[source.Action] = p
		}
	}
	for _, c := range l.clauses {
		markBinding(c, l.nodes)
		linkCountdowns(c, l.nodes)
		for _, n := range c.nodes {
			l.linkCohort(n)
		}
	}
}

// linkOutcomes has the transitions say what happens to those clauses of which some formula asks.
func (l *linker) linkOutcomes() {
	for _, c := range l.clauses {
		c.violated, c.met = l.actions[c.Violated], l.actions[c.Met]
		for _, n := range c.nodes {
			for k, source := range [...]*network.Reaction{onStep: &n.OnStep, onTick: &n.OnTick} {
				if c.met != nil && source.Fulfilled != nil && n.Primary {
					n.on[k].fulfilled, n.judged = l.steps.condition(source.Fulfilled), true
				}
			}
		}
	}
}

// blame gives the failures of work the place of the clause.
func (c *clause) blame(work func()) {
	if err := attempt(work); err != nil {
		bailout.With(syntax.Errorf(c.Span, "in clause `%s`, %v", c.Name, err))
	}
}

func (l *linker) node(n *node) {
	n.on = [...]reaction{onStep: l.reaction(l.steps, n, &n.OnStep), onTick: l.reaction(l.plain, n, &n.OnTick)}
	n.judged = n.on[onStep].violations != nil || n.on[onTick].violations != nil
	if !slices.ContainsFunc(n.OnStep.Edges, func(e network.Edge) bool {
		return e.Guard != logic.True || e.Match != nil || e.Cause != network.Inherited || e.Role == network.Repairs || !slices.Equal(e.Args, logic.Refs(n.Vars))
	}) {
		for _, e := range n.OnStep.Edges {
			n.carries = append(n.carries, l.nodes[e.To])
		}
	}
	if n.Ended != logic.Never && n.Kind == network.Obligation {
		met := n.OnStep.Fulfilled
		if met == nil {
			met = logic.Not(n.OnStep.Violation)
		}
		n.on[onStep].cancelled = l.steps.condition(logic.And(n.Ended, logic.Not(met)))
	}
	if n.Suspended != logic.Never {
		n.suspended = l.plain.condition(n.Suspended)
	}
	for _, told := range []*logic.Expr{n.Norm, n.Else} {
		if told != nil && told.Has(logic.ReadsState) {
			for _, x := range logic.Symbols(told) {
				l.plain.uses(x) // a term of history must be kept from the start, even if only a report will read it
			}
		}
	}
	var causes []test
	for _, timer := range n.Timers {
		causes = append(causes, l.timer(timer))
		n.endsWithDay = n.endsWithDay || timer.LastDay != nil
	}
	if n.Urgent != logic.Never {
		causes = append(causes, l.steps.condition(n.Urgent))
	}
	if causes != nil {
		n.due = func() bool { return slices.ContainsFunc(causes, func(holds test) bool { return holds() }) }
	}
}

// timer compiles [network.Timer.Expired], so that time stops where it comes true.
func (l *linker) timer(timer network.Timer) test {
	end, s, instants := l.plain.term(timer.End), l.state, &l.late
	if l.plain.uses(logic.Now); timer.Early {
		instants = &l.early
	}
	return func() bool {
		at := end()
		if order := at.Compare(s.now.value); order < 0 || order == 0 && (timer.Early || s.closed.value.num != 0) {
			return true
		}
		instants.await(&s.index, at)
		return false
	}
}

func (l *linker) reaction(c *compiler, n *node, source *network.Reaction) (r reaction) {
	if source.Violation != logic.Never && source.Violation != nil {
		r.match, r.violations = c.slotsOf(source.Match), c.search(source.Match, source.Violation, l.violated)
	}
	for _, e := range source.Edges {
		if e.Role == network.Repairs {
			r.repairs = append(r.repairs, l.edge(c, n, e, len(source.Match)))
		} else {
			r.edges = append(r.edges, l.edge(c, n, e, 0))
		}
	}
	return r
}

// edge compiles an edge, of whose Match the first few already have values when it is taken.
func (l *linker) edge(c *compiler, from *node, e network.Edge, given int) search {
	t, to, cause := l.transition, l.nodes[e.To], e.Cause
	enter := func() bool {
		t.enter(to, cause, t.cell.values, true)
		return true
	}
	if from == nil || !slices.Equal(e.Args, logic.Refs(from.Vars)) {
		args := l.plain.terms(e.Args)
		enter = func() bool {
			t.enter(to, cause, args(), false)
			return true
		}
	}
	return c.search(e.Match[given:], e.Guard, enter)
}

func edgesOf(n *node) []network.Edge { return slices.Concat(n.OnStep.Edges, n.OnTick.Edges) }

// markBinding finds the nodes from which a duty or a prohibition can be reached.
func markBinding(c *clause, nodes map[*network.Node]*node) {
	for n := range leadingTo(c, nodes, func(n *node) bool { return n.judged || n.kind == network.Obligation }) {
		n.binding = true
	}
}

// leadingTo returns the nodes of a clause that are wanted, or from which one that is can be reached.
func leadingTo(c *clause, nodes map[*network.Node]*node, wanted func(*node) bool) map[*node]bool {
	sources, found := map[*node][]*node{}, map[*node]bool{}
	var queue []*node
	for _, n := range c.nodes {
		for _, e := range edgesOf(n) {
			sources[nodes[e.To]] = append(sources[nodes[e.To]], n)
		}
		if wanted(n) {
			queue = append(queue, n)
		}
	}
	for i := 0; i < len(queue); i++ {
		if n := queue[i]; !found[n] {
			found[n], queue = true, append(queue, sources[n]...)
		}
	}
	return found
}
