// Package conduct states the runs of contracts as a [safety.Problem], and with them the
// claims about those runs, so that the kernel can check each. It is trusted.
//
// Each node of a network is a relation, true of the values for which an instance is in
// force. So a claim covers any number of instances.
package conduct

import (
	"errors"
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/evolution"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/safety"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// Tick is true in a state that a tick leads to. Whatever actions that transition seems to hold mean nothing.
var Tick = &logic.Symbol{Name: "tick'", Kind: logic.Variable, Sort: logic.Bool}

// A Machine is some networks of one module that follow the same run.
type Machine struct {
	Module   *spec.Module
	Networks []*network.Network
	// Timed says that time matters to them. Otherwise there are no ticks.
	Timed bool

	tick        *logic.Expr
	violated    map[*network.Network]*logic.Symbol
	relations   map[*logic.Symbol]bool
	afterStep   map[*logic.Symbol]safety.Definition // each relation after a compliant step
	arrives     map[*network.Node]func(params []*logic.Symbol, from source) *logic.Expr
	complying   map[*network.Node]func(params []*logic.Symbol, from source) *logic.Expr // the same, by a compliant step
	hurried     []*network.Node
	definitions []safety.Definition
	start, step []*logic.Expr
	counted     []*logic.Symbol // the outcomes that the step holds
	unsupported error
}

// New returns the machine for networks that have no node in common. A network may be a part of a
// compiled one, if it holds every node that its own read or lead to.
func New(module *spec.Module, networks ...*network.Network) *Machine {
	m := &Machine{
		Module: module, Networks: networks, tick: logic.Never,
		violated: map[*network.Network]*logic.Symbol{}, afterStep: map[*logic.Symbol]safety.Definition{}, relations: map[*logic.Symbol]bool{},
		complying: map[*network.Node]func([]*logic.Symbol, source) *logic.Expr{},
		arrives:   map[*network.Node]func([]*logic.Symbol, source) *logic.Expr{},
	}
	symbols := logic.Symbols(m.formulas()...)
	m.Timed = slices.ContainsFunc(symbols, changesWithTime)
	for n := range m.nodes {
		m.relations[n.Relation], m.Timed = true, m.Timed || n.Urgent != logic.Never
	}
	if m.Timed {
		m.tick = logic.Ref(Tick)
		m.letTimePass(slices.Contains(symbols, network.Closed))
	}
	if slices.Contains(symbols, network.Transitions) {
		count := logic.New(logic.OpAdd, old(logic.Ref(network.Transitions)), logic.Integer(1))
		m.definitions = append(m.definitions, safety.Definition{Symbol: network.Transitions, First: logic.Integer(0), Then: count})
	}
	for _, k := range module.Kept {
		m.start = append(m.start, core(k.Start()))
	}
	outcomes := map[*logic.Symbol][]*logic.Expr{}
	for _, net := range networks {
		m.follow(net, outcomes)
	}
	if len(outcomes) > 0 {
		m.countOutcomes(outcomes)
	}
	return m
}

func changesWithTime(s *logic.Symbol) bool {
	return s == logic.Now || s.History != nil && logic.Drift(logic.Ref(s, logic.Refs(s.History.Params)...)) != logic.Steady
}

func (m *Machine) nodes(yield func(*network.Node) bool) {
	for _, net := range m.Networks {
		for _, n := range net.Nodes {
			if !yield(n) {
				return
			}
		}
	}
}

// formulas lists all that the networks and the updates of kept variables read.
func (m *Machine) formulas() (all []*logic.Expr) {
	add := func(edges []network.Edge) {
		for _, e := range edges {
			all = append(append(all, e.Guard), e.Args...)
		}
	}
	for _, net := range m.Networks {
		for _, clause := range net.Clauses {
			add(clause.Start)
		}
	}
	for n := range m.nodes {
		all = append(all, n.OnStep.Violation, n.Due())
		add(n.OnStep.Edges)
		add(n.OnTick.Edges)
		for _, o := range n.Options {
			all = append(all, o.Offers...)
		}
	}
	for _, k := range m.Module.Kept {
		for _, e := range k.Effects() {
			all = append(all, e.Guard, e.Value)
		}
	}
	return all
}

// follow defines the relations of one network, and the variable that says that it is violated.
func (m *Machine) follow(net *network.Network, outcomes map[*logic.Symbol][]*logic.Expr) {
	violated := &logic.Symbol{Name: "violated" + strings.Repeat("'", 1+len(m.violated)), Kind: logic.Variable, Sort: logic.Bool}
	m.violated[net] = violated
	var breaches []*logic.Expr
	happens := map[*logic.Symbol]*logic.Expr{}
	note := func(outcome *logic.Symbol, how *logic.Expr) {
		if happens[outcome] == nil {
			happens[outcome] = logic.Never
		}
		happens[outcome] = logic.Or(happens[outcome], how)
	}
	for _, n := range net.Nodes {
		breaches = append(breaches, m.Breach(n))
		note(n.Clause.Violated, logic.And(logic.Truth(n.Primary), m.Breach(n)))
		if n.OnStep.Fulfilled != nil && n.Primary {
			note(n.Clause.Met, logic.And(logic.Not(m.tick), network.Exists(n.Vars, logic.And(old(n.InForce()), n.OnStep.Fulfilled))))
		} else {
			note(n.Clause.Met, logic.Never)
		}
	}
	for outcome, how := range happens {
		outcomes[outcome] = append(outcomes[outcome], how)
	}
	m.definitions = append(m.definitions, safety.Definition{Symbol: violated, First: logic.Never, Then: some(append(breaches, m.Void(net)))})

	// settled puts in what only this network can say of the transition.
	settled := func(e, ok *logic.Expr) *logic.Expr {
		return network.Rewrite(e, func(e *logic.Expr) *logic.Expr {
			switch {
			case !e.Has(logic.ReadsStep):
				return e
			case e == logic.Ok:
				return ok
			case e.Op() == logic.OpContains:
				return happens[e.Arg(0).Symbol()]
			}
			return nil
		})
	}
	first, byStep, byTick := arrivals{}, arrivals{}, arrivals{}
	for _, clause := range net.Clauses {
		first.add(&network.Node{}, logic.True, clause.Start)
	}
	for _, n := range net.Nodes {
		byStep.add(n, logic.True, n.OnStep.Edges)
		due := m.before(n.Due())
		byTick.add(n, due, n.OnTick.Edges)
		byTick.add(n, logic.Not(due), []network.Edge{{Guard: logic.True, To: n, Args: logic.Refs(n.Vars), Role: network.Continues}})
	}
	for _, n := range net.Nodes {
		m.arrives[n] = func(params []*logic.Symbol, from source) *logic.Expr {
			then := logic.Or(logic.And(logic.Not(m.tick), byStep.of(n, params, from)), logic.And(m.tick, byTick.of(n, params, from)))
			return settled(then, logic.Not(logic.Ref(violated)))
		}
		params := paramsOf(n)
		atStart := first.of(n, params, func(*network.Node, network.Edge) *logic.Expr { return logic.True })
		m.definitions = append(m.definitions, safety.Definition{
			Symbol: n.Relation, Params: params, First: logic.Present(settled(logic.Idle(atStart), logic.True)), Then: m.arrives[n](params, wasInForce),
		})
		m.complying[n] = func(params []*logic.Symbol, from source) *logic.Expr {
			then := network.Replace(settled(byStep.of(n, params, from), logic.True), logic.Ref(Tick), logic.Never)
			transitions := logic.Ref(network.Transitions)
			return network.Replace(then, transitions, logic.New(logic.OpAdd, old(transitions), logic.Integer(1)))
		}
		m.afterStep[n.Relation] = safety.Definition{Params: params, Then: m.complying[n](params, wasInForce)}
	}
}

// paramsOf returns a new variable for each of the node's own.
func paramsOf(n *network.Node) []*logic.Symbol {
	params := make([]*logic.Symbol, len(n.Vars))
	for i, x := range n.Vars {
		params[i] = &logic.Symbol{Name: x.Name, Kind: logic.Witness, Sort: x.Sort, As: x.As}
	}
	return params
}

// A source says which instances of a node take an edge, if its guard holds.
type source func(*network.Node, network.Edge) *logic.Expr

func wasInForce(n *network.Node, _ network.Edge) *logic.Expr { return old(n.InForce()) }

// arrivals lists, for each node, the edges into it.
type arrivals map[*network.Node][]arrival

// An arrival is an edge that the instances of a node take when a condition holds.
type arrival struct {
	network.Edge
	from *network.Node
	when *logic.Expr
}

func (a arrivals) add(from *network.Node, when *logic.Expr, edges []network.Edge) {
	for _, e := range edges {
		a[e.To] = append(a[e.To], arrival{e, from, when})
	}
}

// of says that some edge puts n in force for the values of params.
func (a arrivals) of(n *network.Node, params []*logic.Symbol, takes source) *logic.Expr {
	var ways []*logic.Expr
	for _, e := range a[n] {
		taken := logic.And(logic.AllEqual(logic.Refs(params), e.Args), takes(e.from, e.Edge), e.when, e.Guard)
		ways = append(ways, network.Exists(slices.Concat(e.from.Vars, e.Match), taken))
	}
	return some(ways)
}

// before reads the relations in a condition as they were before the transition.
func (m *Machine) before(condition *logic.Expr) *logic.Expr {
	return logic.Replace(condition, func(e *logic.Expr, args []*logic.Expr) *logic.Expr {
		if e.Op() == logic.OpRef && m.relations[e.Symbol()] {
			return bailout.Must(logic.Make(logic.Head{Op: logic.OpOld, Symbol: e.Symbol()}, args...))
		}
		return logic.Rebuild(e, args)
	})
}

// Breach says that the transition violates an instance of n.
func (m *Machine) Breach(n *network.Node) *logic.Expr { return m.breach(n, n.InForce()) }

// breach is [Machine.Breach] for the instances of which a condition held before the transition.
func (m *Machine) breach(n *network.Node, among *logic.Expr) *logic.Expr {
	by := func(r network.Reaction) *logic.Expr {
		return network.Exists(slices.Concat(n.Vars, r.Match), logic.And(old(among), r.Violation))
	}
	return logic.Or(logic.And(logic.Not(m.tick), by(n.OnStep)), logic.And(m.tick, by(n.OnTick)))
}

// Void says that the step holds a power to which the network gives no effect.
func (m *Machine) Void(net *network.Network) *logic.Expr {
	void := logic.Never
	for _, p := range net.Powers {
		void = logic.Or(void, voidAct(p))
	}
	return logic.And(logic.Not(m.tick), void)
}

func voidAct(p network.Power) *logic.Expr {
	return network.Exists(p.Params, logic.And(logic.New(logic.OpContains, logic.Ref(p.Action, logic.Refs(p.Params)...)), logic.Not(p.Effective)))
}

// Violated is true in a state if the transition into it violates the network, or holds an act that is void under it.
func (m *Machine) Violated(net *network.Network) *logic.Expr { return logic.Ref(m.violated[net]) }

// Stable says that no instance is due, so that a step can be taken.
func (m *Machine) Stable() *logic.Expr { return stable(slices.Collect(m.nodes)) }

func stable(nodes []*network.Node) *logic.Expr {
	var due []*logic.Expr
	for _, n := range nodes {
		due = append(due, network.Exists(n.Vars, logic.And(n.InForce(), n.Due())))
	}
	return logic.Not(some(due))
}

// Problem returns the claim that the conditions hold in every state of every run.
// A void act does nothing, so the runs leave out each act that is void under all the networks.
func (m *Machine) Problem(safe ...*logic.Expr) *safety.Problem {
	p := &safety.Problem{Definitions: slices.Clip(m.definitions), Start: slices.Clip(m.start), Step: slices.Clone(m.step), Safe: slices.Clip(safe)}
	for _, declared := range m.Module.Symbols {
		if declared.Power {
			p.Step = append(p.Step, logic.Or(m.tick, logic.Not(voidAct(m.anyPower(declared.Symbol)))))
		}
	}
	if m.unsupported != nil {
		p.Safe = append(p.Safe, logic.Never)
	}
	return p
}

// anyPower says when an act has effect under some network. If none says, it always has.
func (m *Machine) anyPower(action *logic.Symbol) network.Power {
	joint := network.Power{Action: action, Params: arguments(action), Effective: logic.True}
	var ways []*logic.Expr
	for _, net := range m.Networks {
		for _, p := range net.Powers {
			if p.Action == action {
				ways = append(ways, logic.Put(p.Effective, p.Params, logic.Refs(joint.Params)))
				joint.Effective = some(ways)
			}
		}
	}
	return joint
}

// Unsupported says why no formula states the runs of the machine, or is nil. No problem of such a machine is valid.
func (m *Machine) Unsupported() error { return m.unsupported }

// countOutcomes puts `violated(c)` and `met(c)` in the step, where a history term that matters counts them.
func (m *Machine) countOutcomes(outcomes map[*logic.Symbol][]*logic.Expr) {
	var clauses, laws []*logic.Expr
	for _, net := range m.Networks {
		for _, c := range net.Clauses {
			clauses = append(clauses, c.Formulas()...)
		}
	}
	for _, law := range m.Module.Laws {
		if law.Kind != logic.Evolution {
			laws = append(laws, core(law.Formula))
		}
	}
	for unread := slices.Clone(m.Module.Kept); ; {
		read, before := logic.Symbols(slices.Concat(clauses, laws)...), len(laws)
		unread = slices.DeleteFunc(unread, func(k *logic.Kept) bool {
			if slices.Contains(read, k.Variable) {
				laws = append(laws, evolution.Law(k).Formula)
			}
			return slices.Contains(read, k.Variable)
		})
		if len(laws) == before {
			break
		}
	}
	for _, outcome := range logic.Symbols(laws...) {
		if ways := outcomes[outcome]; ways != nil {
			done := logic.New(logic.OpContains, logic.Ref(outcome))
			m.step, m.counted = append(m.step, logic.Implies(logic.And(ways...), done), logic.Implies(done, logic.Or(ways...))), append(m.counted, outcome)
		}
	}
	if m.counted != nil && slices.ContainsFunc(slices.Collect(logic.Subexprs(slices.Concat(clauses, laws, m.formulas())...)), func(e *logic.Expr) bool { return e.Op() == logic.OpExactly }) {
		m.unsupported = errors.New("a total over `violated` or `met` cannot be analysed beside a step that is matched exactly, such as {a}")
	}
}

// some is the disjunction of the formulas, in a balanced tree.
func some(formulas []*logic.Expr) *logic.Expr {
	denied := make([]*logic.Expr, len(formulas))
	for i, e := range formulas {
		denied[i] = logic.Not(e)
	}
	return logic.Not(safety.All(denied))
}

func core(e *logic.Expr) *logic.Expr { return bailout.Must(logic.Translate(e)) }
func old(e *logic.Expr) *logic.Expr  { return bailout.Must(logic.Old(e)) }
