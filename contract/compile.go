package contract

import (
	"fmt"
	"slices"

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

func compile(module *spec.Module, contract *spec.Contract, keepBindings bool) (*Network, error) {
	network := &Network{Module: module, Contract: contract}
	winners := map[*spec.Clause][]*spec.Clause{}
	for _, clause := range contract.Clauses {
		for _, other := range clause.Overrides {
			winners[other] = append(winners[other], clause)
		}
	}
	var errs syntax.ErrorList
	report := func(clause *spec.Clause, err error) {
		if err != nil && len(errs) < syntax.MaxErrors {
			errs = append(errs, syntax.Errorf(clause.Span, "in clause `%s`, %v", clause.Name, err))
		}
	}
	compilers := map[*spec.Clause]*compiler{}
	for i, source := range contract.Clauses {
		c, err := compileClause(source, options{module.Semantics, keepBindings, winners[source] != nil, map[*logic.Expr]bool{}})
		report(source, err)
		c.clause.Index, compilers[source] = i, c
		network.Clauses = append(network.Clauses, c.clause)
	}
	if errs != nil {
		return nil, errs
	}
	// A clause gains nodes by being overridden, so its own winners come first.
	var resolve func(loser *spec.Clause)
	resolve = func(loser *spec.Clause) {
		var others []*compiler
		for _, winner := range winners[loser] {
			resolve(winner)
			others = append(others, compilers[winner])
		}
		delete(winners, loser)
		if others != nil {
			report(loser, attempt(func() { compilers[loser].yieldTo(others, module.Laws) }))
		}
	}
	for _, clause := range network.Clauses {
		resolve(clause.Clause)
		for _, node := range clause.Nodes {
			node.ID = len(network.Nodes)
			network.Nodes = append(network.Nodes, node)
		}
	}
	if errs != nil {
		return nil, errs
	}
	return network, nil
}

type options struct {
	semantics    *logic.Semantics
	keepBindings bool
	overridden   bool                 // some clause overrides this one
	enumerated   map[*logic.Expr]bool // the quantifiers that start an instance for each value of a finite sort
}

// A compiler builds the nodes of one clause.
type compiler struct {
	options
	variables
	clause   *Clause
	nodes    map[nodeKey]*Node
	unbuilt  map[*Node]func()
	choices  map[nodeKey]*choice
	products map[string]*Node
	clocks   map[*Node]*clock // of the nodes that have a deadline in time or in steps

	repetitions map[*logic.Expr]bool // each [α*]A that has been entered
}

// A nodeKey is what a node stands for, and where.
type nodeKey struct {
	formula *logic.Expr
	scope   scope
}

// compileClause leaves each quantified variable open until a step matches it.
// Where none does and the sort is finite, it begins again and lists the values.
func compileClause(source *spec.Clause, o options) (*compiler, error) {
	for {
		c := &compiler{
			options: o, variables: newVariables(), clause: &Clause{Clause: source},
			nodes: map[nodeKey]*Node{}, unbuilt: map[*Node]func(){}, choices: map[nodeKey]*choice{}, products: map[string]*Node{},
			clocks: map[*Node]*clock{}, repetitions: map[*logic.Expr]bool{},
		}
		err := attempt(func() {
			c.clause.Start = c.enter(source.Formula, scope{ended: logic.Never, given: logic.True})
			c.collect()
		})
		open, is := err.(unmatched)
		if !is || !open.variable.Sort.Finite() || open.binder.Op() != logic.OpForall || o.enumerated[open.binder] {
			return c, err
		}
		o.enumerated[open.binder] = true
	}
}

// collect builds and lists the nodes that the start of the clause leads to.
func (c *compiler) collect() {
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
		visit(c.built(c.clause.Nodes[i]).Edges)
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
	if len(c.nodes)+len(c.products) >= maxClauseNodes {
		refuse("the norms can be in more than the limit of %d different states; split the clause", maxClauseNodes)
	}
	n := &Node{Clause: c.clause, Kind: kind, Vars: vars, Violation: logic.Never, Ended: ended}
	c.unbuilt[n] = func() { build(n) }
	return n
}

func (c *compiler) built(n *Node) *Node {
	if build := c.unbuilt[n]; build != nil {
		delete(c.unbuilt, n)
		build()
	}
	return n
}

// into is the edge that always enters n, and keeps the values of its variables.
func into(n *Node) []Edge {
	args := make([]*logic.Expr, len(n.Vars))
	for i, v := range n.Vars {
		args[i] = logic.Ref(v)
	}
	return []Edge{{Guard: logic.True, To: n, Args: args}}
}

// only returns the edges as they are when they also need a condition.
func only(condition *logic.Expr, cause Cause, edges []Edge) []Edge {
	var kept []Edge
	for _, edge := range edges {
		edge.Guard = logic.And(condition, edge.Guard)
		if edge.Guard != logic.Never {
			if condition != logic.True || cause == ByStep {
				edge.Cause = max(edge.Cause, cause)
			}
			kept = append(kept, edge)
		}
	}
	return kept
}

// on adds the edges that n takes on a step that makes guard true, which also matches the open variables in it.
func (c *compiler) on(n *Node, s scope, guard *logic.Expr, role Role, cause Cause, then func(scope) []Edge) {
	match, guard, after := c.match(s, guard)
	for _, edge := range only(guard, cause, then(after)) {
		edge.Match, edge.Role = slices.Concat(match, edge.Match), role
		n.Edges = append(n.Edges, edge)
	}
}

// A refusal carries what is wrong with a clause up to [attempt].
type refusal struct{ error }

func refuse(format string, args ...any) { panic(refusal{fmt.Errorf(format, args...)}) }

func attempt(work func()) (err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case refusal:
			err = r.error
		default:
			panic(r)
		}
	}()
	work()
	return nil
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(refusal{err})
	}
	return value
}

func core(e *logic.Expr) *logic.Expr { return must(logic.Translate(e)) }
