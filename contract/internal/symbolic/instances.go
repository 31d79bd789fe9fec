package symbolic

import (
	"fmt"
	"slices"

	"github.com/clprove/clprove/contract"
	"github.com/clprove/clprove/contract/internal/reach"
	"github.com/clprove/clprove/logic"
)

// maxInstances bounds a contract once finite sorts are written out. Each takes about a kilobyte.
const maxInstances = 1 << 20

// A Contract is a network within a machine.
type Contract struct {
	*Machine
	Network   *contract.Network
	Instances []*Instance // in the order of their clauses

	tracking Tracking
	clauses  []*clause
	ofNode   map[*contract.Node][]*Instance
	byKey    map[instanceKey]*Instance
	ok       *logic.Expr
	withData map[reach.Lit]bool // the latches of instances with witnesses
	unseen   []reach.Lit        // inputs that stand for what instances do that the machine does not follow
}

// Tracking says which instances of a node with data a machine follows.
type Tracking struct {
	Copies int // this many of each clause, each with witnesses of its own
	// Aligned gives all clauses the same witnesses, so that like instances of two clauses can be compared.
	Aligned bool
}

// NoCopy is the copy of an instance that has no witness.
const NoCopy = -1

// An Instance is a node with terms for its variables.
type Instance struct {
	*contract.Node
	Args []*logic.Expr // values, or terms over witnesses
	Copy int

	Active   reach.Lit // it is in the configuration
	InForce  reach.Lit // and no other suspends it
	Violated reach.Lit // by the step

	Breach *logic.Expr // the steps that violate it while it is judged

	values logic.Substitution
	latch  reach.Lit
	starts *logic.Expr // when it is in the first configuration
	links  []link
	wired  bool

	suspensions []suspension
	judged      reach.Lit   // InForce, or Active if a step can come too late for what suspends it
	wholly      *logic.Expr // the steps for which it is overridden even so
	partly      *logic.Expr // the same for single values of Match

	// A ghost has forgotten the variables that get new values time and again,
	// which one witness cannot follow. It demands nothing, and only leads to the
	// instances that do.
	ghost bool
}

type instanceKey struct {
	node *contract.Node
	args string
}

// A link is an edge between instances.
type link struct {
	to      *Instance
	guard   *logic.Expr
	role    contract.Role
	paused  bool               // it is an edge of the node's Paused
	match   []*logic.Symbol    // free in guard
	matched logic.Substitution // the values of the rest of the edge's Match
	taken   reach.Lit
}

type clause struct {
	*contract.Clause
	instances []*Instance
	ordinal   map[*logic.Symbol]witnessKey
	rebound   map[*logic.Symbol]*logic.Expr // the ghost of each variable that has one
	rebinds   map[*contract.Node]bool       // an edge that gives such a variable a new value lies ahead
	escapes   []escape
}

// An escape is a way for an edge to start an instance that the machine does not follow.
type escape struct {
	from  *Instance // nil at the start
	match []*logic.Symbol
	guard *logic.Expr
}

// A witnessKey names a witness by the place of its variable among those of a clause.
type witnessKey struct {
	clause     *contract.Clause // nil if aligned
	sort       *logic.Sort
	time       bool
	rank, copy int
}

// Add unfolds a network over the machine's module.
func (m *Machine) Add(network *contract.Network, tracking Tracking) (c *Contract, err error) {
	defer catch(&err)
	c = &Contract{
		Machine: m, Network: network, tracking: tracking, withData: map[reach.Lit]bool{},
		ofNode: map[*contract.Node][]*Instance{}, byKey: map[instanceKey]*Instance{},
	}
	for _, source := range network.Clauses {
		cl := &clause{Clause: source, ordinal: map[*logic.Symbol]witnessKey{}}
		cl.findRebinding()
		c.clauses = append(c.clauses, cl)
		for _, edge := range source.Start {
			for _, l := range c.follow(cl, nil, edge) {
				l.to.starts = logic.Or(l.to.starts, exists(l.match, l.guard))
			}
		}
		for i := 0; i < len(cl.instances); i++ {
			c.expand(cl, cl.instances[i])
		}
	}
	c.wire()
	return c, nil
}

func (c *Contract) expand(cl *clause, from *Instance) {
	for _, edge := range from.Edges {
		from.links = append(from.links, c.follow(cl, from, edge)...)
	}
	for _, edge := range edgesWhilePaused(from.Node) {
		for _, l := range c.follow(cl, from, edge) {
			l.paused = true
			from.links = append(from.links, l)
		}
	}
}

func edgesWhilePaused(n *contract.Node) []contract.Edge {
	if n.Paused == nil {
		return nil
	}
	return n.Paused.Edges
}

// follow returns the links that an edge gives an instance, or the start if that is nil.
func (c *Contract) follow(cl *clause, from *Instance, edge contract.Edge) (links []link) {
	var values logic.Substitution
	copies := []int{NoCopy}
	if from != nil {
		values, copies[0] = from.values, from.Copy
	}
	if copies[0] == NoCopy {
		copies = copies[:0]
		for i := range c.tracking.Copies {
			copies = append(copies, i)
		}
	}
	forgets := slices.ContainsFunc(edge.To.Vars, func(v *logic.Symbol) bool { return cl.rebound[v] != nil })
	fromGhost := from != nil && from.ghost
	cases, open := assignments(values, edge.Match)
	for _, σ := range cases {
		missed := logic.True
		for _, which := range copies {
			if forgets && cl.rebinds[edge.To] {
				links = c.link(links, cl, edge, σ, open, which, true)
			}
			if fromGhost && (forgets && !cl.rebindsAny(from.Node, edge) || !forgets && !cl.rebinds[edge.To]) {
				missed = logic.Never
				continue
			}
			args, _ := c.target(cl, edge, σ, open, which, false)
			links = c.link(links, cl, edge, σ, open, which, false)
			followed := logic.True
			for i, arg := range args {
				followed = logic.And(followed, logic.Equal(arg, c.Simplify(substitute(σ, edge.Args[i]))))
			}
			missed = logic.And(missed, logic.Not(followed))
			if !forgets && c.copyIn(args) == NoCopy {
				break
			}
		}
		if missed != logic.Never && !fromGhost && !missed.Mentions(contract.Held) {
			cl.escapes = append(cl.escapes, escape{from, open, logic.And(substitute(σ, edge.Guard), missed)})
		}
	}
	return links
}

func (c *Contract) link(links []link, cl *clause, edge contract.Edge, σ logic.Substitution, open []*logic.Symbol, which int, ghost bool) []link {
	args, l := c.target(cl, edge, σ, open, which, ghost)
	if l.guard == logic.Never {
		return links
	}
	l.to = c.instance(cl, edge.To, args, ghost)
	return append(links, l)
}

// target returns the terms of the instance that an edge leads to in one copy, and the link to it.
func (c *Contract) target(cl *clause, edge contract.Edge, σ logic.Substitution, open []*logic.Symbol, which int, ghost bool) ([]*logic.Expr, link) {
	left := slices.Clone(open)
	isOpen := func(s *logic.Symbol) bool { return slices.Contains(left, s) || s == contract.Held }
	args, guard := make([]*logic.Expr, len(edge.Args)), edge.Guard
	for i, v := range edge.To.Vars {
		if x := edge.Args[i]; x.Op() == logic.OpRef && slices.Contains(left, x.Symbol()) && !(ghost && cl.rebound[v] != nil) {
			σ = with(σ, x.Symbol(), c.witness(cl, v, false, which))
			left = slices.DeleteFunc(left, func(s *logic.Symbol) bool { return s == x.Symbol() })
		}
	}
	for i, v := range edge.To.Vars {
		term := c.Simplify(substitute(σ, edge.Args[i]))
		fixed := func(e *logic.Expr) bool { return e.Rigid() && !e.MentionsFunc(isOpen) }
		switch {
		case ghost && cl.rebound[v] != nil:
			args[i] = cl.rebound[v]
			c.ghosts[args[i].Symbol()] = true
		case fixed(term) && (cl.rebound[v] == nil || edge.Args[i] == logic.Ref(v)):
			args[i] = term
		case term.Op() == logic.OpAdd &&
			(term.Arg(0) == logic.Ref(logic.Now) || term.Arg(0) == logic.Ref(contract.Held)) && fixed(term.Arg(1)):
			// The witness is the time at which it starts, so that deadlines of different lengths can share one.
			if term.Arg(0).Symbol() == contract.Held {
				v = cl.rebound[v].Symbol() // a fresh start has a witness of its own
			}
			start := c.witness(cl, v, isTime(v), which)
			args[i], guard = term.With(start, term.Arg(1)), logic.And(guard, logic.Equal(start, term.Arg(0)))
			c.Hint(c.Before(logic.New(logic.OpLess, logic.Ref(logic.Now), start)))
		default:
			args[i] = c.witness(cl, v, isTime(v), which)
			guard = logic.And(guard, logic.Equal(args[i], term))
		}
	}
	return args, link{guard: c.Simplify(substitute(σ, guard)), role: edge.Role, match: left, matched: σ}
}

func (c *Contract) witness(cl *clause, v *logic.Symbol, time bool, which int) *logic.Expr {
	key, known := cl.ordinal[v]
	if !known {
		key = witnessKey{sort: v.Sort, time: time}
		if !c.tracking.Aligned {
			key.clause = cl.Clause
		}
		for _, other := range cl.ordinal {
			if other.sort == key.sort && other.time == key.time {
				key.rank++
			}
		}
		cl.ordinal[v] = key
	}
	key.copy = which
	if c.witnesses[key] == nil {
		w := &logic.Symbol{Name: v.Name, Kind: logic.Witness, Sort: v.Sort}
		c.witnesses[key], c.copyOf[w] = w, which
		c.made = append(c.made, w)
	}
	return logic.Ref(c.witnesses[key])
}

// copyIn returns the copy whose witnesses the terms hold.
func (m *Machine) copyIn(terms []*logic.Expr) int {
	for _, symbol := range logic.Symbols(terms...) {
		if which, is := m.copyOf[symbol]; is {
			return which
		}
	}
	return NoCopy
}

func (c *Contract) instance(cl *clause, node *contract.Node, args []*logic.Expr, ghost bool) *Instance {
	key := instanceKey{node: node}
	for _, arg := range args {
		key.args += fmt.Sprintf("%p", arg)
	}
	if known := c.byKey[key]; known != nil {
		return known
	}
	if len(c.byKey) == maxInstances {
		giveUp("with their finite sorts written out, the clauses have more than %d norms", maxInstances)
	}
	i := &Instance{Node: node, Args: args, Copy: NoCopy, starts: logic.Never, ghost: ghost}
	if len(args) > 0 {
		i.Copy, i.values = c.copyIn(args), logic.Substitution{}
		for j, v := range node.Vars {
			i.values[v] = args[j]
		}
	}
	c.byKey[key] = i
	cl.instances = append(cl.instances, i)
	if !ghost {
		c.Instances = append(c.Instances, i)
		c.ofNode[node] = append(c.ofNode[node], i)
	}
	return i
}

// Apply puts the terms of the instance in place of its node's variables.
func (i *Instance) Apply(e *logic.Expr) *logic.Expr { return substitute(i.values, e) }

// Of returns the instances of a clause.
func (c *Contract) Of(source *contract.Clause) []*Instance {
	return slices.DeleteFunc(slices.Clone(c.clauses[source.Index].instances), func(i *Instance) bool { return i.ghost })
}
