package search

import (
	"cmp"
	"slices"

	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/internal/trusted/scc"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// A kind is the outermost connective of a formula once negations are pushed in.
type kind uint8

const (
	undefined   kind = iota // no clause says yet what the literal means
	atom                    // or its negation; also a first-order formula that Z3 takes whole
	conjunction             // or a greatest fixpoint, whose children are those of its unfolding
	disjunction             // or a least fixpoint, likewise
	box
	diamond
	universal // a quantifier over a modal formula
	existential
)

// A reading is a formula or its negation, with or without focus.
type reading struct {
	expr    *logic.Expr // never a Not
	negated bool
	focused bool
}

// A node is what a literal of the solver stands for.
type node struct {
	reading
	ofStep      bool // it is an atom about the step or a mark
	kind        kind
	cost        int32           // a guess at the work of making it true
	children    []sat.Lit       // cheapest first; of a modality, its body
	counterpart sat.Lit         // the same formula with focus, or without; None outside a least fixpoint's cycle
	part        sat.Lit         // on such a cycle, the same for all on it; else 0
	host        sat.Lit         // of a disjunction that is part of one conjunction alone, unless 0; see imply
	cycle       *unguardedCycle // the cycle without a modality that it lies on, if any
	posting     int32           // its row in the cache, from 1, if a demand can hold it
}

// formula returns the formula that is true when the literal is.
func (n reading) formula() *logic.Expr {
	if n.negated {
		return logic.Not(n.expr)
	}
	return n.expr
}

// label returns the action of a modality that a parameter left standing, and nil for a step.
func (n *node) label() *logic.Expr {
	if n.expr.Op() == logic.OpBox {
		return n.expr.Arg(0)
	}
	return nil
}

// A closure gives a literal to each formula that the search can meet, and tells
// the solver what each literal implies. Nothing implies a literal, so a formula
// is true only where it is needed.
type closure struct {
	solver        sat.Solver
	nodes         []node // by literal
	uses          map[*logic.Expr]use
	origins       map[sat.ID]*origin
	parts, cycles scc.Finder[sat.Lit]
	fresh         []sat.Lit // defined, but not yet placed in a part or told to the solver
	clause        []sat.Lit // scratch
	marked        litSet    // likewise
	posted        []sat.Lit // those that a demand can hold
	ending        sat.Lit   // assumed, it lets no focus pass to a successor
	truth         sat.Lit
	hasLeast      bool // some literal is a least fixpoint
	hasMarks      bool // some literal is an O_a
	countsActions bool // some literal says more of a step than that it holds one action
}

type use struct {
	parents int32
	lit     sat.Lit // 0 until it has one
}

func newClosure() *closure {
	c := &closure{uses: map[*logic.Expr]use{}, origins: map[sat.ID]*origin{}}
	c.parts = scc.Finder[sat.Lit]{Successors: c.focusChildren, Found: c.focusPart}
	c.cycles = scc.Finder[sat.Lit]{Successors: c.childrenInState, Found: c.noteUnguardedCycle}
	return c
}

// begin gives an empty closure the literals that every search has.
func (c *closure) begin() {
	c.ending = c.newVar(nil)
	c.truth = c.add(logic.True)
	c.solver.Add(c.record(sequent.Truth, []sat.Lit{c.truth}))
}

// newVar makes a variable for e, or with a nil e a switch, which proofs leave out.
func (c *closure) newVar(e *logic.Expr) sat.Lit {
	if len(c.nodes)+2 > cap(c.nodes) { // append would grow a long slice by only a quarter
		c.nodes = slices.Grow(c.nodes, len(c.nodes))
	}
	c.nodes = append(c.nodes, node{reading: reading{expr: e}, counterpart: sat.None}, node{reading: reading{expr: e, negated: true}, counterpart: sat.None})
	return c.solver.NewVar()
}

// lit returns the literal of a formula, without saying what it means.
func (c *closure) lit(e *logic.Expr) sat.Lit {
	if e.Op() == logic.OpNot {
		return c.lit(e.Arg(0)).Not()
	}
	u := c.uses[e]
	if u.lit == 0 {
		u.lit = c.newVar(e)
		c.uses[e] = u
	}
	return u.lit
}

// add returns the literal of a formula, with all the clauses that it needs.
func (c *closure) add(e *logic.Expr) sat.Lit {
	variables := c.count(e)
	c.nodes = slices.Grow(c.nodes, 2*variables)
	c.solver.Grow(variables)
	l := c.lit(e)
	c.define(l)
	for _, fresh := range c.fresh {
		c.parts.Walk(fresh)
	}
	for _, fresh := range slices.Backward(c.fresh) {
		c.imply(fresh)
	}
	c.fresh = c.fresh[:0]
	return l
}

// count notes one more parent of e, and estimates how many new variables it needs.
func (c *closure) count(e *logic.Expr) (variables int) {
	if e.Op() == logic.OpNot {
		e = e.Arg(0)
	}
	u := c.uses[e]
	u.parents++
	c.uses[e] = u
	if u.parents > 1 {
		return 0
	}
	for _, part := range parts(e) {
		variables += c.count(part)
	}
	if e.Op() == logic.OpNu {
		variables++ // for the focus
	}
	return variables + 1
}

// parts returns the formulas that e is taken apart into.
func parts(e *logic.Expr) []*logic.Expr {
	switch op := e.Op(); {
	case op == logic.OpAnd && !forZ3(e), op == logic.OpNext:
		return e.Args()
	case op == logic.OpBox:
		return e.Args()[1:]
	case op == logic.OpNu:
		return []*logic.Expr{logic.Unfold(e)}
	}
	return nil
}

// forZ3 reports whether e is about data alone, so that splitting it would only multiply the queries.
func forZ3(e *logic.Expr) bool {
	return e.Has(logic.Data) && !e.Has(logic.Modal|logic.ReadsStep|logic.ReadsMarks)
}

// merged reports whether e is a conjunction that needs no literal, since only
// the conjunction above it uses it.
func (c *closure) merged(e *logic.Expr) bool {
	return e.Op() == logic.OpAnd && !forZ3(e) && c.uses[e].parents == 1
}

func (c *closure) conjuncts(e *logic.Expr, to []sat.Lit) []sat.Lit {
	for _, part := range parts(e) {
		if c.merged(part) {
			to = c.conjuncts(part, to)
		} else {
			to = append(to, c.lit(part))
		}
	}
	return to
}

func kindOf(n *node) kind {
	k := atom
	switch op := n.expr.Op(); {
	case op == logic.OpNext || op == logic.OpBox:
		k = box
	case op == logic.OpForall && n.expr.Has(logic.Modal):
		k = universal
	case op == logic.OpNu || op == logic.OpAnd && !forZ3(n.expr):
		k = conjunction
	}
	if n.negated && k != atom {
		k++ // its dual
	}
	return k
}

func (c *closure) define(l sat.Lit) {
	const unfinishedCost = 64 // going round a fixpoint again
	n := c.nodes[l]
	if n.kind != undefined {
		c.expose(l)
		return
	}
	n.kind = kindOf(&n)
	switch n.kind {
	case box, diamond:
		n.children = []sat.Lit{c.lit(parts(n.expr)[0])}
	case conjunction, disjunction:
		n.children = c.conjuncts(n.expr, make([]sat.Lit, 0, 2))
	}
	for i := range n.children {
		n.children[i] ^= l & 1
	}
	n.ofStep = n.kind == atom && n.expr.Has(logic.ReadsStep|logic.ReadsMarks) && n.expr != logic.Ok
	c.hasMarks, c.countsActions = c.hasMarks || n.expr.Op() == logic.OpMarkO, c.countsActions || countsActions(n.expr)
	n.cost, c.hasLeast = unfinishedCost, c.hasLeast || n.negated && n.expr.Op() == logic.OpNu
	c.nodes[l] = n
	c.fresh = append(c.fresh, l)
	for _, child := range n.children {
		isNew := c.nodes[child].kind == undefined
		c.define(child)
		if isNew && n.kind == conjunction && c.nodes[child].kind == disjunction && c.merged(c.nodes[child].expr) {
			c.nodes[child].host = l
		}
	}
	if n.kind == disjunction {
		slices.SortStableFunc(n.children, func(a, b sat.Lit) int { return cmp.Compare(c.nodes[a].cost, c.nodes[b].cost) })
	}
	c.nodes[l].cost = c.costOf(&n)
}

func countsActions(e *logic.Expr) bool {
	return e.Op() == logic.OpExactly || e.Op() == logic.OpContains && len(e.Args()) > 1
}

func (c *closure) costOf(n *node) int32 {
	const ceiling = 1 << 24
	cost := [...]int32{atom: 1, box: 2, diamond: 8, universal: 32, existential: 32}[n.kind]
	if n.kind == atom && n.negated != (n.expr.Op() == logic.OpForall) {
		return 0 // what is left out of a state is false
	}
	for _, child := range n.children {
		cost = min(cost+c.nodes[child].cost, ceiling)
		if n.kind == disjunction {
			break
		}
	}
	return cost
}

// imply tells the solver what a literal says of its children. A disjunction with
// a host is left out: the host implies its children, as in a clause of the user's.
func (c *closure) imply(l sat.Lit) {
	switch n := &c.nodes[l]; n.kind {
	case conjunction:
		for _, child := range n.children {
			if c.nodes[child].host == 0 {
				c.solver.Add(c.implication(l, child))
			}
		}
	case disjunction:
		clause := c.implication(l, n.children...)
		if n.host != 0 {
			hosted := c.implication(n.host, l)
			clause = c.solver.Log.Record(c.implying(n.host, n.children), hosted, clause)
		}
		c.solver.Add(clause)
	case box, diamond:
		c.post(n.children[0])
	}
}

// implication logs that a literal implies one of some children.
func (c *closure) implication(l sat.Lit, children ...sat.Lit) sat.ID {
	return c.solver.Log.Record(c.implying(l, children))
}

func (c *closure) implying(l sat.Lit, children []sat.Lit) []sat.Lit {
	c.clause = append(append(c.clause[:0], l.Not()), children...)
	return c.clause
}

// expose has the solver assign a disjunction that it had left to its host.
func (c *closure) expose(l sat.Lit) {
	if host := c.nodes[l].host; host != 0 {
		c.nodes[l].host = 0
		c.solver.Add(c.implication(host, l))
		c.imply(l)
	}
}

// post has the cache keep track of a literal that a demand can hold.
func (c *closure) post(l sat.Lit) {
	for _, l := range [2]sat.Lit{l, c.nodes[l].counterpart} {
		if l != sat.None && c.nodes[l].posting == 0 {
			c.posted = append(c.posted, l)
			c.nodes[l].posting = int32(len(c.posted))
		}
	}
}

// plain returns l without focus.
func (c *closure) plain(l sat.Lit) sat.Lit {
	if c.nodes[l].focused {
		return c.nodes[l].counterpart
	}
	return l
}

func (c *closure) isFocused(l sat.Lit) bool { return c.nodes[l].focused }

func (c *closure) anyFocused(lits []sat.Lit) bool {
	return c.hasLeast && slices.ContainsFunc(lits, c.isFocused)
}
