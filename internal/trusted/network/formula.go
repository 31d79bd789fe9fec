package network

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// maxUnrolled bounds the states that [Formula] writes out. A formula has no
// names for its loops, so it repeats a state on each path that leads to it.
const maxUnrolled = 20_000

// Formula returns what a contract's name stands for in the logic. That is the conjunction of its clauses, except
// that a clause which can be overridden is written out from its nodes, along with the nodes that those read.
// If no formula can say when that is, it returns the error, and beside it a formula that [LeavesOut] those clauses.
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
	net, err := Compile(module, involved)
	if err != nil {
		return nil, err
	}
	read := &spec.Contract{Clauses: slices.Clone(contract.Clauses)}
	for _, clause := range net.Clauses {
		u := newUnroller(net, clause)
		if !slices.ContainsFunc(u.starts, func(e Edge) bool { return e.To.Clause != clause }) {
			continue
		}
		if err := attempt(func() { formula = core(u.follow(clause.Start, u.starts, present)) }); err != nil {
			if formula = nil; u.written <= maxUnrolled && len(u.path) <= maxUnrolled/100 {
				formula = withoutOverridden(contract)
			}
			return formula, fmt.Errorf("clause `%s` has no formula that says when it is overridden, because %w", clause.Name, err)
		}
		read.Clauses[slices.Index(read.Clauses, clause.Clause)] = &spec.Clause{Formula: formula}
	}
	return read.Formula(), nil
}

const leftOut = " without its overridden clauses"

func withoutOverridden(contract *spec.Contract) *logic.Expr {
	rest := &spec.Contract{Clauses: slices.DeleteFunc(slices.Clone(contract.Clauses), func(clause *spec.Clause) bool {
		return slices.ContainsFunc(contract.Clauses, func(other *spec.Clause) bool { return slices.Contains(other.Overrides, clause) })
	})}
	return logic.Noted(0, contract.Name+leftOut, rest.Formula())
}

// LeavesOut reports whether a formula stands for a contract, and says less than that does.
func LeavesOut(e *logic.Expr) bool {
	return e.Op() == logic.OpNote && strings.HasSuffix(e.Head().Text, leftOut)
}

// An unroller writes out one clause, an instance at a time. An instance is told by the edge that led to it.
// The context of an instance is the instances of all nodes that it reads, or that lead to those.
type unroller struct {
	context   map[*Node]bool
	relations map[*logic.Symbol]*Node
	starts    []Edge // of the context
	path      []state
	written   int
}

// A state is an instance and its context, as it is being written out.
type state struct {
	instances []Edge
	at        instant
	variable  *logic.Symbol // of its fixpoint
}

// An instant is when the ticks so far have led to. A model has a state only for the start of them.
type instant struct {
	now, closed *logic.Expr
	reached     *logic.Expr // the step into a successor comes after those ticks
}

var present = instant{logic.Ref(logic.Now), logic.Never, logic.True}

func newUnroller(net *Network, clause *Clause) *unroller {
	u := &unroller{context: map[*Node]bool{}, relations: map[*logic.Symbol]*Node{}}
	sources := map[*Node][]*Node{}
	for _, n := range net.Nodes {
		u.relations[n.Relation] = n
		for _, edge := range slices.Concat(n.OnStep.Edges, n.OnTick.Edges) {
			sources[edge.To] = append(sources[edge.To], n)
		}
	}
	for pending := slices.Clone(clause.Nodes); len(pending) > 0; pending = pending[1:] {
		n := pending[0]
		var needed []*Node
		if u.context[n] {
			needed = slices.Clone(sources[n])
		}
		for _, s := range logic.Symbols(slices.Concat(guardsOf(n.OnStep.Edges), guardsOf(n.OnTick.Edges), []*logic.Expr{n.OnStep.Violation, n.Suspended, n.Urgent})...) {
			needed = append(needed, u.relations[s])
		}
		for _, other := range needed {
			if other != nil && !u.context[other] {
				u.context[other], pending = true, append(pending, other)
			}
		}
	}
	for _, other := range net.Clauses {
		u.starts = append(u.starts, u.within(other.Start)...)
	}
	return u
}

func (u *unroller) within(edges []Edge) []Edge {
	return slices.DeleteFunc(slices.Clone(edges), func(e Edge) bool { return !u.context[e.To] })
}

// fleeting reports whether all that matters of a node ends with the next step. Its edge is then read where it is needed.
func (u *unroller) fleeting(n *Node) bool {
	return len(u.within(n.OnStep.Edges)) == 0 && n.Due() == logic.Never
}

// follow says that each of the clause's edges leads to what is in force, when the context takes its own.
func (u *unroller) follow(own, context []Edge, at instant) *logic.Expr {
	if len(own) == 0 {
		return logic.True
	}
	lasting := slices.DeleteFunc(slices.Clone(context), func(e Edge) bool { return u.fleeting(e.To) })
	all := logic.True
	for _, outcome := range cases(logic.True, guardsOf(lasting)) {
		inForce := slices.DeleteFunc(slices.Clone(context), func(e Edge) bool { return !u.fleeting(e.To) })
		for i, edge := range lasting {
			same := slices.IndexFunc(inForce, func(e Edge) bool { return e.To == edge.To })
			switch {
			case !outcome.holds[i]:
			case len(edge.Match) > 0 || same >= 0 && !slices.Equal(inForce[same].Args, edge.Args):
				refuse("clause `%s` can have any number of lasting instances", edge.To.Clause.Name)
			case same < 0:
				inForce = append(inForce, Edge{Guard: logic.True, To: edge.To, Args: edge.Args})
			}
		}
		slices.SortStableFunc(inForce, func(a, b Edge) int { return a.To.ID - b.To.ID })
		inForce = slices.CompactFunc(inForce, sameEdge)
		each := logic.True
		for _, edge := range own {
			if consistent(logic.And(outcome.guard, edge.Guard)) {
				instances := append([]Edge{{Guard: logic.True, To: edge.To, Args: edge.Args}}, inForce...)
				each = logic.And(each, logic.Forall(edge.Match, logic.Implies(edge.Guard, u.loop(instances, at))))
			}
		}
		all = logic.And(all, logic.Implies(outcome.guard, each))
	}
	return all
}

func sameEdge(a, b Edge) bool {
	return a.To == b.To && a.Guard == b.Guard && slices.Equal(a.Args, b.Args) && slices.Equal(a.Match, b.Match)
}

// loop returns the greatest fixpoint for a state, or its variable if the state is being written out.
// Values that may change are named first, for the states to come.
func (u *unroller) loop(instances []Edge, at instant) *logic.Expr {
	if i := slices.IndexFunc(u.path, func(s state) bool { return s.at == at && slices.EqualFunc(s.instances, instances, sameEdge) }); i >= 0 {
		return logic.Ref(u.path[i].variable)
	}
	if u.written++; u.written > maxUnrolled || len(u.path) > maxUnrolled/100 {
		refuse("it would spell out more states than the limit of %d, or %d in a row", maxUnrolled, maxUnrolled/100)
	}
	z := &logic.Symbol{Name: "Z", Kind: logic.Parameter, Sort: logic.Bool}
	u.path = append(u.path, state{instances, at, z})
	var names []*logic.Symbol
	named, fixed := logic.True, slices.Clone(instances)
	for i, instance := range instances {
		fixed[i].Args = slices.Clone(instance.Args)
		for j, arg := range instance.Args {
			if arg.Mentions(Transitions) {
				refuse("its duties each need a step of their own")
			} else if !arg.Rigid() && (i == 0 || !u.fleeting(instance.To)) {
				names = append(names, &logic.Symbol{Name: "start", Kind: logic.Witness, Sort: arg.Sort()})
				fixed[i].Args[j] = logic.Ref(names[len(names)-1])
				named = logic.And(named, logic.Equal(fixed[i].Args[j], arg))
			}
		}
	}
	var body *logic.Expr
	if names != nil {
		body = logic.Forall(names, logic.Implies(named, u.loop(fixed, at)))
	} else {
		body = u.meaning(instances, at)
	}
	if u.path = u.path[:len(u.path)-1]; body.Mentions(z) {
		return logic.Bind(logic.OpNu, z, body)
	}
	return body
}

// read puts the values of an instance, the instant, and the context in place of what a formula of its node says of them.
func (u *unroller) read(e *logic.Expr, instance Edge, context []Edge, at instant) *logic.Expr {
	return Rewrite(values(instance, e), func(e *logic.Expr) *logic.Expr {
		switch n := u.relations[e.Symbol()]; {
		case e.Symbol() == logic.Now:
			return at.now
		case e.Symbol() == Closed:
			return at.closed
		case n != nil:
			some := logic.Never
			for _, other := range context {
				if other.To == n {
					some = logic.Or(some, Exists(other.Match, logic.And(other.Guard, logic.AllEqual(e.Args(), other.Args))))
				}
			}
			return some
		}
		return nil
	})
}

// meaning returns what the first of the instances says from an instant on.
func (u *unroller) meaning(instances []Edge, at instant) *logic.Expr {
	if i := slices.IndexFunc(instances, func(e Edge) bool { return logic.ReadsWindow(e.To.Clause.Formula) }); i >= 0 {
		refuse("clause `%s` reads a window of history, which moves between steps", instances[i].To.Clause.Name)
	}
	own, context, due := instances[0], instances[1:], logic.Never
	var timers []Timer
	for _, instance := range instances {
		due = logic.Or(due, u.read(instance.To.Due(), instance, context, at))
		for _, t := range instance.To.Timers {
			timers = append(timers, Timer{End: u.read(t.End, instance, nil, at), Early: t.Early})
		}
	}
	all, judged := logic.True, at.reached
	if due = simplest(due); due == logic.True {
		return u.tick(instances, at)
	}
	for _, t := range timers {
		then := instant{t.End, logic.Truth(!t.Early), logic.And(at.reached, Replace(t.Expired(), logic.Ref(Closed), logic.Never))}
		first := logic.True
		for _, other := range timers {
			first = logic.And(first, logic.Not(fold(logic.New(logic.OpLess, other.End, t.End))))
			if other.Early && !t.Early {
				first = logic.And(first, logic.Not(logic.Equal(other.End, t.End)))
			}
		}
		all, judged = logic.And(all, logic.Implies(first, u.tick(instances, then))), logic.And(judged, logic.Not(then.reached))
	}
	if at == present {
		all = logic.And(all, logic.Or(u.read(own.To.Suspended, own, context, at), u.offers(own, context)))
	}
	if all = logic.And(all, u.step(instances, judged)); due == logic.Never {
		return all
	}
	return logic.Ite(due, u.tick(instances, at), all)
}

// tick returns what the first of the instances says from a tick on, of the steps that come after it.
func (u *unroller) tick(instances []Edge, at instant) *logic.Expr {
	var own, context []Edge
	missed := logic.True
	for i, instance := range instances {
		read := func(e *logic.Expr) *logic.Expr { return u.read(logic.Present(e), instance, instances[1:], at) }
		due := read(instance.To.Due())
		edges := append(only(due, Inherited, rewritten(instance.To.OnTick.Edges, read)), only(logic.Not(due), Inherited, []Edge{instance})...)
		if slices.ContainsFunc(instance.To.OnTick.Edges, func(e Edge) bool { return e.Guard.Has(logic.ReadsStep) }) {
			refuse("it asks for `ok` at an instant between steps")
		} else if i > 0 {
			context = append(context, u.within(edges)...)
		} else if own = edges; instance.To.OnTick.Violation != logic.Never {
			missed = logic.Implies(read(instance.To.OnTick.Violation), logic.Next(logic.Implies(at.reached, logic.Not(logic.Ok))))
		}
	}
	return logic.And(missed, u.follow(own, context, at))
}

// offers says that the instance can be followed.
func (u *unroller) offers(own Edge, context []Edge) *logic.Expr {
	read := func(e *logic.Expr) *logic.Expr { return u.read(e, own, context, present) }
	some := logic.Truth(own.To.Options == nil)
	for _, o := range own.To.Options {
		each := logic.True
		for _, step := range o.Offers {
			each = logic.And(each, logic.Possibly(logic.And(read(step), logic.Ok, logic.Or(logic.Truth(own.To.Timers == nil), logic.Instantly()))))
		}
		for _, duty := range o.Duties {
			if duty.Timer == nil {
				refuse("it has `until` or `eventually`")
			}
			each = logic.And(each, logic.CanMeet(read(duty.Met), read(duty.Timer.Expired())))
		}
		some = logic.Or(some, each)
	}
	return some
}

// step returns what the first of the instances asks of each successor that makes judged true.
// What the guards read of the context is known only before the step, and is decided there by cases.
func (u *unroller) step(instances []Edge, judged *logic.Expr) *logic.Expr {
	own, all := instances[0], logic.True
	r := own.To.OnStep
	match, σ := renamed(r.Match)
	violation := substitute(values(own, r.Violation), σ)
	var edges, context []Edge
	for _, edge := range rewritten(r.Edges, func(e *logic.Expr) *logic.Expr { return values(own, e) }) {
		if edge.Role == Repairs {
			edge.Match = edge.Match[len(r.Match):]
			edges = append(edges, giving(σ, []Edge{edge})...)
		} else {
			edges = append(edges, edge)
		}
	}
	for _, instance := range instances[1:] {
		context = append(context, rewritten(u.within(instance.To.OnStep.Edges), func(e *logic.Expr) *logic.Expr { return values(instance, e) })...)
	}
	var asked, answers []*logic.Expr
	for _, e := range slices.Concat([]*logic.Expr{violation}, guardsOf(edges), guardsOf(context)) {
		asked = union(asked, u.questions(e))
	}
	for _, question := range asked {
		if slices.ContainsFunc(slices.Concat(edges, context), func(e Edge) bool { return question.Mentions(e.Match...) }) {
			refuse("an override in it depends on the `?x` of another clause")
		}
		answers = append(answers, u.read(logic.Present(question), Edge{To: &Node{}}, instances[1:], present))
	}
	for _, outcome := range cases(logic.True, answers) {
		decided := func(e *logic.Expr) *logic.Expr {
			return Rewrite(e, func(e *logic.Expr) *logic.Expr {
				if i := slices.Index(asked, e); i >= 0 {
					return logic.Truth(outcome.holds[i])
				} else if e.Symbol() == logic.Now {
					return logic.Ref(logic.Now) // a step takes no time
				}
				return nil
			})
		}
		after := u.follow(rewritten(edges, decided), rewritten(context, decided), present)
		all = logic.And(all, logic.Implies(outcome.guard, logic.Next(logic.Implies(judged, logic.And(logic.Implies(decided(violation), logic.Not(logic.Ok)), after)))))
	}
	return logic.Forall(match, all)
}

// questions returns the largest parts of a guard that read the context, and nothing of the step.
func (u *unroller) questions(guard *logic.Expr) (parts []*logic.Expr) {
	Rewrite(guard, func(e *logic.Expr) *logic.Expr {
		switch {
		case !e.MentionsFunc(func(s *logic.Symbol) bool { return u.relations[s] != nil }):
		case e.Has(logic.ReadsStep | logic.ReadsState):
			return nil
		case !e.Closed():
			refuse("an override in it depends on a quantifier")
		default:
			parts = append(parts, e)
		}
		return e
	})
	return parts
}

// values puts the values of an instance in a formula of its node.
func values(instance Edge, e *logic.Expr) *logic.Expr {
	σ := logic.Substitution{}
	for i, x := range instance.To.Vars {
		σ[x] = instance.Args[i]
	}
	return substitute(e, σ)
}
