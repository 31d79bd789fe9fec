package contract

import (
	"fmt"
	"runtime"
	"slices"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// maxUnrolled bounds the states that [Formula] writes out. A formula has no
// names for its loops, so it repeats a state on each path that leads to it.
const maxUnrolled = 20_000

// Formula returns what a contract's name stands for. That is the conjunction of
// its clauses, except that a clause whose norms can be overridden is written out
// from its nodes, paired with what the overriding clauses have in force.
func Formula(module *spec.Module, contract *spec.Contract) (formula *logic.Expr, err error) {
	involved := &spec.Contract{Name: contract.Name}
	for _, clause := range contract.Clauses {
		if len(clause.Overrides) > 0 {
			involved.Clauses = union(involved.Clauses, append([]*spec.Clause{clause}, clause.Overrides...))
		}
	}
	if involved.Clauses == nil {
		return contract.Formula(), nil
	}
	network, err := Compile(module, involved)
	if err != nil {
		return nil, err
	}
	read := &spec.Contract{Clauses: slices.Clone(contract.Clauses)}
	for _, clause := range network.Clauses {
		if !slices.ContainsFunc(clause.Nodes, func(n *Node) bool { return n.Overridden != nil }) {
			continue
		}
		u := newUnroller(network, clause)
		if err := attempt(func() { formula = core(u.follow(u.starts, nil, clause.Start, nil)) }); err != nil {
			return nil, fmt.Errorf("clause `%s` has no formula that says when it is overridden, because %w", clause.Name, err)
		}
		read.Clauses[slices.Index(read.Clauses, clause.Clause)] = &spec.Clause{Formula: formula}
	}
	return read.Formula(), nil
}

// An unroller writes out the nodes of one overridden clause.
type unroller struct {
	matters map[*Node]bool // it can override the clause, or lead to what can
	starts  []Edge
	loops   map[string]*logic.Symbol // the states that are being written out
	written int
}

func newUnroller(network *Network, clause *Clause) *unroller {
	u := &unroller{matters: map[*Node]bool{}, loops: map[string]*logic.Symbol{}}
	sources := map[*Node][]*Node{}
	for _, n := range network.Nodes {
		for _, edge := range n.Edges {
			sources[edge.To] = append(sources[edge.To], n)
		}
	}
	var mark func(n *Node)
	markWinners := func(n *Node) {
		for _, override := range n.Overridden {
			mark(override.By)
		}
	}
	mark = func(n *Node) {
		if !u.matters[n] {
			u.matters[n] = true
			markWinners(n)
			for _, source := range sources[n] {
				mark(source)
			}
		}
	}
	for _, n := range clause.Nodes {
		markWinners(n)
	}
	for _, other := range network.Clauses {
		u.starts = append(u.starts, u.onward(other.Start)...)
	}
	return u
}

func (u *unroller) onward(edges []Edge) []Edge {
	return slices.DeleteFunc(slices.Clone(edges), func(e Edge) bool { return !u.matters[e.To] })
}

// follow says that each of the clause's edges leads to what is in force, when
// the overriding clauses take theirs. What they then have in force is told by
// the edges that led to it. An edge to a node that lasts is decided here, by
// cases, and its guard becomes true; any other is left to be read where it matters.
func (u *unroller) follow(rivals []Edge, match []*logic.Symbol, edges []Edge, σ logic.Substitution) *logic.Expr {
	if len(edges) == 0 {
		return logic.True
	}
	var lasting, fleeting []Edge
	for _, edge := range rivals {
		if len(u.onward(edge.To.Edges)) == 0 && edge.To.Deadlines == nil {
			fleeting = append(fleeting, edge)
		} else {
			lasting = append(lasting, edge)
		}
	}
	all := logic.True
	for _, outcome := range cases(logic.True, guardsOf(lasting)) {
		inForce, freeze := u.settle(lasting, outcome.holds)
		inForce = append(inForce, fleeting...)
		slices.SortStableFunc(inForce, func(a, b Edge) int { return a.To.ID - b.To.ID })
		each := logic.True
		for _, edge := range edges {
			edge = edge.with(σ)
			each = logic.And(each, forall(edge.Match[len(match):], logic.Implies(edge.Guard, u.instance(edge.To, edge.Args, inForce))))
		}
		all = logic.And(all, logic.Implies(outcome.guard, freeze.around(each)))
	}
	return all
}

// settle returns the edges that are taken, with their arguments frozen.
func (u *unroller) settle(edges []Edge, taken []bool) (inForce []Edge, freeze frozen) {
	for i, edge := range edges {
		if !taken[i] {
			continue
		}
		edge = Edge{Match: edge.Match, Guard: logic.True, To: edge.To, Args: freeze.all(edge.Args)}
		same := slices.IndexFunc(inForce, func(e Edge) bool { return e.To == edge.To })
		if len(edge.Match) > 0 || same >= 0 && !slices.Equal(inForce[same].Args, edge.Args) {
			refuse("clause `%s` can have any number of lasting instances", edge.To.Clause.Name)
		}
		if same < 0 {
			inForce = append(inForce, edge)
		}
	}
	return inForce, freeze
}

// frozen holds terms that are read in one state, and named for the states after it.
type frozen struct {
	names []*logic.Symbol
	terms []*logic.Expr
}

func (f *frozen) all(terms []*logic.Expr) []*logic.Expr {
	terms = slices.Clone(terms)
	for i, term := range terms {
		if !term.Rigid() {
			name := &logic.Symbol{Name: "deadline", Kind: logic.Witness, Sort: logic.Real}
			f.names, f.terms, terms[i] = append(f.names, name), append(f.terms, term), logic.Ref(name)
		}
	}
	return terms
}

func (f frozen) around(body *logic.Expr) *logic.Expr {
	for i, name := range f.names {
		body = logic.Bind(logic.OpForall, name, logic.Implies(logic.New(logic.OpEqual, logic.Ref(name), f.terms[i]), body))
	}
	return body
}

func forall(variables []*logic.Symbol, body *logic.Expr) *logic.Expr {
	return logic.Not(exists(variables, logic.Not(body)))
}

func values(variables []*logic.Symbol, args []*logic.Expr) logic.Substitution {
	σ := logic.Substitution{}
	for i, x := range variables {
		σ[x] = args[i]
	}
	return σ
}

func (e Edge) with(σ logic.Substitution) Edge {
	e.Guard, e.Args = must(σ.Apply(e.Guard)), slices.Clone(e.Args)
	for i, arg := range e.Args {
		e.Args[i] = must(σ.Apply(arg))
	}
	return e
}

// overriding returns, for each rival, the condition for it to override an instance of n.
func (u *unroller) overriding(n *Node, args []*logic.Expr, rivals []Edge) []*logic.Expr {
	conditions := make([]*logic.Expr, len(rivals))
	for i, rival := range rivals {
		conditions[i] = logic.Never
		for _, override := range n.Overridden {
			if override.By == rival.To {
				when := must(values(slices.Concat(n.Vars, rival.To.Vars), slices.Concat(args, rival.Args)).Apply(override.When))
				free := logic.Not(u.whollySuspended(rival.To, rival.Args, rivals))
				conditions[i] = exists(rival.Match, logic.And(rival.Guard, when, free))
			}
		}
	}
	return conditions
}

func (u *unroller) whollySuspended(n *Node, args []*logic.Expr, rivals []Edge) *logic.Expr {
	return logic.Or(slices.DeleteFunc(u.overriding(n, args, rivals), n.IsPartial)...)
}

// instance returns what an instance of n means from here on.
func (u *unroller) instance(n *Node, args []*logic.Expr, rivals []Edge) *logic.Expr {
	var freeze frozen
	if n.Paused == nil {
		args = freeze.all(args)
		return freeze.around(u.loop(n, args, rivals, nil, func() *logic.Expr { return u.unpaused(n, args, rivals) }))
	}
	// The deadline of a paused duty is not read, and must not tell its states apart.
	timeless := len(args) - len(n.Deadlines)
	args = slices.Concat(freeze.all(args[:timeless]), args[timeless:])
	all := logic.True
	for _, outcome := range cases(logic.True, u.overriding(n, args, rivals)) {
		var body *logic.Expr
		if slices.Contains(outcome.holds, true) {
			body = u.loop(n, args[:timeless], rivals, outcome.holds, func() *logic.Expr {
				σ := values(n.Vars[:timeless], args)
				σ[Held] = held(rivals, outcome.holds)
				return u.step(n.Paused, σ, rivals, neverLifted)
			})
		} else {
			var deadline frozen
			args := deadline.all(args)
			body = deadline.around(u.loop(n, args, rivals, nil, func() *logic.Expr {
				σ := values(n.Vars, args)
				return logic.And(must(σ.Apply(offered(n))), u.step(n, σ, rivals, neverLifted))
			}))
		}
		all = logic.And(all, logic.Implies(outcome.guard, body))
	}
	return freeze.around(all)
}

func (u *unroller) unpaused(n *Node, args []*logic.Expr, rivals []Edge) *logic.Expr {
	σ, late := values(n.Vars, args), make([]*logic.Expr, len(rivals))
	for i, rival := range rivals {
		if late[i] = logic.Never; n.Lapses() {
			late[i] = must(values(rival.To.Vars, rival.Args).Apply(rival.To.Late()))
		}
	}
	var lifts []lift
	for _, outcome := range cases(logic.True, late) {
		var running []Edge
		for i, rival := range rivals {
			if !outcome.holds[i] {
				running = append(running, rival)
			}
		}
		lifts = append(lifts, lift{outcome.guard, logic.Or(u.overriding(n, args, running)...)})
	}
	return logic.And(logic.Or(u.whollySuspended(n, args, rivals), must(σ.Apply(offered(n)))), u.step(n, σ, rivals, lifts))
}

// A lift says in which states a norm is overridden for some of the steps.
type lift struct{ steps, states *logic.Expr }

var neverLifted = []lift{{logic.True, logic.Never}}

// held is the value of [Held] under the rivals that override.
func held(rivals []Edge, overrides []bool) *logic.Expr {
	now := logic.Ref(logic.Now)
	var latest *logic.Expr
	for i, rival := range rivals {
		if !overrides[i] {
			continue
		}
		if rival.To.Deadlines == nil {
			return now
		}
		end := rival.Args[len(rival.Args)-1]
		if latest != nil {
			end = logic.New(logic.OpIte, logic.New(logic.OpLess, end, latest), latest, end)
		}
		latest = end
	}
	return logic.New(logic.OpIte, logic.New(logic.OpLess, latest, now), latest, now)
}

// loop returns the greatest fixpoint for a state, or its variable if the state is being written out.
func (u *unroller) loop(n *Node, args []*logic.Expr, rivals []Edge, overrides []bool, body func() *logic.Expr) *logic.Expr {
	key := fmt.Append(nil, n.ID, overrides)
	for _, edge := range append([]Edge{{To: n, Args: args}}, rivals...) {
		key = fmt.Appendf(key, ";%d %p", edge.To.ID, edge.Guard)
		for _, arg := range edge.Args {
			key = fmt.Appendf(key, " %p", arg)
		}
	}
	if z := u.loops[string(key)]; z != nil {
		return logic.Ref(z)
	}
	u.written++
	if u.written > maxUnrolled {
		refuse("it would spell out more than the limit of %d states", maxUnrolled)
	}
	z := &logic.Symbol{Name: "Z", Kind: logic.Parameter, Sort: logic.Bool}
	u.loops[string(key)] = z
	formula := body()
	// The key holds addresses, which mean nothing once these are collected.
	runtime.KeepAlive(args)
	runtime.KeepAlive(rivals)
	delete(u.loops, string(key))
	if formula.Mentions(z) {
		return logic.Bind(logic.OpNu, z, formula)
	}
	return formula
}

// offered says that what n offers is open, and that its deadline can be met.
func offered(n *Node) *logic.Expr {
	open := logic.Truth(n.Offers == nil)
	for _, steps := range n.Offers {
		each := logic.True
		for _, step := range steps {
			each = logic.And(each, logic.Possibly(logic.And(step, logic.Ok)))
		}
		open = logic.Or(open, each)
	}
	if n.Met == nil {
		return open
	}
	if n.Kind != Obligation || n.Deadlines == nil {
		refuse("it has `until`, `eventually`, or an `or` between deadlines")
	}
	return logic.CanMeet(n.Met, Passed(n.Deadlines[0]))
}

// step says what n asks of every successor. Each step is among those of one lift.
func (u *unroller) step(n *Node, σ logic.Substitution, inForce []Edge, lifts []lift) *logic.Expr {
	var rivals, repairs, others []Edge
	for _, rival := range inForce {
		for _, edge := range u.onward(rival.To.Edges) {
			if rival.To.Overridden != nil && (rival.To.Paused != nil || edge.Role == Repairs) {
				refuse("clause `%s` has a deadline or a reparation that is overridden in its turn", rival.To.Clause.Name)
			}
			rivals = append(rivals, edge.with(values(rival.To.Vars, rival.Args)))
		}
	}
	for _, edge := range n.Edges {
		if edge.Role == Repairs {
			repairs = append(repairs, edge)
		} else {
			others = append(others, edge)
		}
	}
	marked := logic.Implies(must(σ.Apply(n.Violation)), logic.Not(logic.Ok))
	demanded, all := logic.And(marked, u.follow(rivals, n.Match, repairs, σ)), logic.True
	for _, l := range lifts {
		all = logic.And(all, logic.Or(l.states, logic.Next(logic.Implies(l.steps, demanded))))
	}
	return logic.And(forall(n.Match, all), logic.Next(u.follow(rivals, nil, others, σ)))
}
