package network

import (
	"errors"
	"fmt"
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/evolution"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// maxClauseNodes bounds the nodes of one clause. It leaves room for the longest
// `within n steps`; only `or` and overlapping alternatives grow beyond that.
const maxClauseNodes = 3 * logic.MaxStepsWithin

// Compile returns the network of a contract. A node has only the variables that
// matter to what it does. The error, a [syntax.ErrorList], names each clause
// that does not say which norms are in force, and what to write instead.
func Compile(module *spec.Module, contract *spec.Contract) (*Network, error) {
	return compile(module, contract, false)
}

// CompileWithBindings is [Compile] for reports on single instances: a node also
// keeps each named ?x that was matched on the way to it.
func CompileWithBindings(module *spec.Module, contract *spec.Contract) (*Network, error) {
	return compile(module, contract, true)
}

// A builder holds what the clauses of one contract share.
type builder struct {
	*Network
	reports   bool            // every clause keeps its bindings
	counted   []*logic.Symbol // all that kept variables read
	compilers []*compiler
	of        map[*spec.Clause]*compiler
	possibles map[*logic.Expr]*logic.Expr // see [trial.possible]
	winners   map[*spec.Clause][]*spec.Clause
	details   map[*Node]*detail
	misses    map[*logic.Symbol]signals // by the hidden action for `violated`
	read      map[*logic.Symbol]bool    // by a clause or a kept variable
	errs      syntax.ErrorList
}

// A detail is what the later passes need to know of a node.
type detail struct {
	build     func()        // nil once it has run
	violation *logic.Expr   // by a step, if no `ends on` cancels it and nothing overrides it
	lifted    *logic.Expr   // the matches of a prohibition that are overridden, or nil
	goal      *logic.Expr   // the step that meets a duty with a deadline, in time or in steps
	grants    []*logic.Expr // the steps that it gives the power to take
	timing    *timing
	turn      *turn
}

func compile(module *spec.Module, contract *spec.Contract, reports bool) (*Network, error) {
	b := &builder{
		Network: &Network{Module: module, Contract: contract}, reports: reports,
		of: map[*spec.Clause]*compiler{}, winners: map[*spec.Clause][]*spec.Clause{}, possibles: map[*logic.Expr]*logic.Expr{},
		details: map[*Node]*detail{},
		misses:  map[*logic.Symbol]signals{}, read: map[*logic.Symbol]bool{},
	}
	var formulas []*logic.Expr
	for _, k := range module.Kept {
		formulas = append(formulas, evolution.Law(k).Formula)
	}
	b.counted = logic.Symbols(formulas...)
	for _, clause := range contract.Clauses {
		formulas = append(formulas, clause.Formula)
		for _, loser := range clause.Overrides {
			b.winners[loser] = append(b.winners[loser], clause)
		}
	}
	for _, s := range logic.Symbols(formulas...) {
		b.read[s] = true
	}
	for i, source := range contract.Clauses {
		if b.aboutValues(source) {
			b.report(source, errors.New("a contract, its kept variables and their assumptions cannot use a function, a sequence, a set or a map; write a `define`"))
			return nil, b.errs
		}
		c, err := b.compileClause(source)
		b.report(source, err)
		c.clause.Index, b.of[source] = i, c
		b.compilers, b.Clauses = append(b.compilers, c), append(b.Clauses, c.clause)
	}
	for _, pass := range []func(*compiler){(*compiler).yield, (*compiler).markPrimary, (*compiler).signalMisses, (*compiler).takeTurns, (*compiler).grant} {
		if b.errs != nil {
			return nil, b.errs
		}
		for _, c := range b.compilers {
			b.report(c.clause.Clause, attempt(func() { pass(c) }))
		}
	}
	if b.errs != nil {
		return nil, b.errs
	}
	for _, clause := range b.Clauses {
		for i, n := range clause.Nodes {
			n.ID, n.Relation.Name = len(b.Nodes), fmt.Sprintf("%s'%d", clause.Name, i+1)
			b.Nodes = append(b.Nodes, n)
		}
	}
	for _, declared := range module.Symbols {
		if declared.Power {
			b.power(declared.Symbol)
		}
	}
	return b.Network, nil
}

func (b *builder) report(clause *spec.Clause, err error) {
	if err != nil && len(b.errs) < syntax.MaxErrors {
		b.errs = append(b.errs, syntax.Errorf(clause.Span, "in clause `%s`, %v", clause.Name, err))
	}
}

// A compiler builds the nodes of one clause.
type compiler struct {
	prevails []stance // its norms, once they have yielded to others
	*builder
	variables
	clause     *Clause
	enumerated map[*logic.Expr]bool // the quantifiers that start an instance for each value of a finite sort
	// overridden stands for "the node is suspended" in the guards of steps, until [compiler.yield] knows when that is.
	overridden *logic.Expr
	// keepBindings has a node keep each named ?x that was matched on the way to it. A total of violations counts each value of those.
	keepBindings bool
	renewsOk     bool  // a condition that is renewed reads ok
	lapse        *Node // the signal that one of its prohibitions has ended with a day

	count       int
	nodes       map[nodeKey]*Node
	timings     map[nodeKey]*timing
	choices     map[nodeKey]*choice
	repetitions map[*logic.Expr]bool // each [α*]A that has been entered
}

// A nodeKey is what a node stands for, and where.
type nodeKey struct {
	formula *logic.Expr
	scope   scope
}

// compileClause leaves each quantified variable open until a step matches it.
// Where none does and the sort is finite, it begins again and lists the values.
func (b *builder) compileClause(source *spec.Clause) (*compiler, error) {
	enumerated := map[*logic.Expr]bool{}
	for {
		c := &compiler{
			builder: b, variables: newVariables(), clause: &Clause{Clause: source}, enumerated: enumerated, overridden: logic.Never,
			nodes: map[nodeKey]*Node{}, timings: map[nodeKey]*timing{}, choices: map[nodeKey]*choice{}, repetitions: map[*logic.Expr]bool{},
		}
		c.keepBindings = b.reports || slices.Contains(b.counted, source.Violated) || slices.Contains(b.counted, source.Met)
		if b.winners[source] != nil {
			c.overridden = logic.Ref(witness(logic.Bool))
		}
		err := attempt(func() {
			c.clause.Start = c.enter(source.Formula, scope{ended: logic.Never, given: logic.True})
			c.clause.Start = rewritten(c.clause.Start, c.atStart)
			c.collect()
		})
		open, is := err.(unmatched)
		if !is || !open.variable.Sort.Finite() || open.binder.Op() != logic.OpForall || enumerated[c.closed(open.binder)] {
			return c, err
		}
		enumerated[c.closed(open.binder)] = true
	}
}

// atStart returns what a formula says in the first state, before which nothing was in force.
func (c *compiler) atStart(e *logic.Expr) *logic.Expr {
	return Rewrite(e, func(e *logic.Expr) *logic.Expr {
		if !e.Has(logic.ReadsPast) {
			return e
		}
		for _, t := range c.timings {
			if slices.ContainsFunc(t.phases(), func(n *Node) bool { return n.Relation == e.Symbol() }) {
				return logic.Never
			}
		}
		return nil
	})
}

// collect builds and lists the nodes that the start of the clause leads to.
func (c *compiler) collect() {
	c.clause.Nodes = nil
	seen := map[*Node]bool{}
	visit := func(edges []Edge) {
		for _, edge := range edges {
			if !seen[edge.To] {
				seen[edge.To] = true
				c.clause.Nodes = append(c.clause.Nodes, edge.To)
			}
		}
	}
	visit(c.clause.Start)
	for i := 0; i < len(c.clause.Nodes); i++ {
		n := c.built(c.clause.Nodes[i])
		visit(n.OnStep.Edges)
		visit(n.OnTick.Edges)
	}
}

// node returns the one node for a formula in a scope. Its behaviour is filled in
// later, so that nodes can lead back to themselves.
func (c *compiler) node(kind Kind, formula *logic.Expr, s scope, build func(n *Node, s scope)) *Node {
	s, vars := c.narrow(s, formula)
	key := nodeKey{formula, s}
	if c.nodes[key] == nil {
		c.nodes[key] = c.newNode(kind, vars, s.ended, func(n *Node) { build(n, s) })
	}
	return c.nodes[key]
}

func (c *compiler) newNode(kind Kind, vars []*logic.Symbol, ended *logic.Expr, build func(n *Node)) *Node {
	if c.count++; c.count > maxClauseNodes {
		refuse("the norms can be in more than the limit of %d different states; split the clause", maxClauseNodes)
	}
	n := &Node{
		Clause: c.clause, Kind: kind, Vars: vars, Relation: &logic.Symbol{Kind: logic.Variable, Sort: logic.Bool},
		OnStep: Reaction{Violation: logic.Never}, OnTick: Reaction{Violation: logic.Never},
		Urgent: logic.Never, Suspended: logic.Never, Ended: ended,
	}
	for _, x := range vars {
		n.Relation.Params = append(n.Relation.Params, logic.Param{Name: x.Name, Sort: x.Sort, As: x.As})
	}
	c.details[n] = &detail{build: func() { build(n) }, violation: logic.Never}
	return n
}

func (c *compiler) built(n *Node) *Node {
	if d := c.details[n]; d.build != nil {
		build := d.build
		d.build = nil
		build()
	}
	return n
}

func witness(sort *logic.Sort) *logic.Symbol {
	return &logic.Symbol{Name: anonymous, Kind: logic.Witness, Sort: sort}
}

func refuse(format string, args ...any) { bailout.Errorf(format, args...) }

func attempt(work func()) (err error) {
	defer bailout.Catch(&err)
	work()
	return nil
}

func core(e *logic.Expr) *logic.Expr { return bailout.Must(logic.Translate(e)) }
func old(e *logic.Expr) *logic.Expr  { return bailout.Must(logic.Old(e)) }

func union[T comparable](set, more []T) []T {
	for _, item := range more {
		if !slices.Contains(set, item) {
			set = append(slices.Clip(set), item)
		}
	}
	return set
}

// aboutValues reports whether a clause, or a law that bears on it, holds what only the prover and the evaluator know.
func (b *builder) aboutValues(clause *spec.Clause) bool {
	has := func(e *logic.Expr) bool {
		core, err := logic.Translate(e)
		return err == nil && core.Has(logic.Compound)
	}
	return has(clause.Formula) || slices.ContainsFunc(b.Module.Laws, func(law logic.Law) bool {
		return has(law.Formula) && (!law.Formula.Rigid() || law.Formula.MentionsFunc(func(s *logic.Symbol) bool { return b.read[s] }))
	})
}
