package conduct

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/safety"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/logic"
)

// watch makes a claim about a system say that it complies with a contract. The relations of the network
// become variables of its runs, and the claim is that, in every state,
//
//   - no clause has just been violated;
//   - no duty is open if the system can take no further step;
//   - the pending duties that are marked will all be gone, however many ticks come between the steps.
//
// All pending duties are marked at the start, and again whenever no marked one is left.
func watch(claim *spec.SystemClaim, n *network.Network) error {
	c := follow(n)
	marked := newSubset("marked", those(n.Nodes, (*network.Node).Pending))
	c.Definitions = append(c.Definitions, c.m.mark(marked, old(logic.Not(marked.Any())), (*network.Node).InForce)...)
	own, now := func(e *logic.Expr) *logic.Expr { return e }, logic.Ref(logic.Now)
	if c.m.Timed {
		own = addTicks(claim)
	}
	stuck := symbolic.Stuck(claim.System)
	claim.Property = logic.And(
		logic.Always(logic.Not(c.m.Violated(c.m.Networks[0]))),
		always(logic.Not(logic.And(stuck, own(logic.And(c.m.Stable(), anyOpen(n.Nodes)))))))
	if len(marked.Nodes) > 0 {
		gone, again := logic.Not(marked.Any()), logic.Recur(0)
		body := logic.Or(gone, logic.Next(again))
		if tick := own(c.Ticks()); c.m.Timed {
			body = logic.Or(gone, logic.New(logic.OpNu, logic.Next(logic.And(logic.Implies(tick, again), logic.Or(tick, logic.Recur(1))))))
		}
		claim.Property = logic.And(claim.Property, logic.Always(core(logic.New(logic.OpMu, body))))
	}
	norms := map[*logic.Symbol]string{}
	for _, node := range those(n.Nodes, isNorm) {
		norms[node.Relation] = notation.String(node.Norm) + ", of clause " + node.Clause.Name
	}
	for _, d := range c.Definitions {
		claim.History = append(claim.History, spec.History{Symbol: d.Symbol, Params: d.Params, Norm: norms[d.Symbol], First: own(d.First), Then: own(d.Then)})
	}
	claim.Obeys = own(safety.All(c.Step))
	if c.m.Timed {
		claim.Obeys = logic.And(claim.Obeys, logic.Or(own(c.Ticks()), logic.Equal(own(now), now)))
	}
	return c.Unsupported()
}

func always(condition *logic.Expr) *logic.Expr {
	if condition == logic.True {
		return condition
	}
	return logic.Always(condition)
}

// addTicks gives the claim's system the event [spec.Tick], and an automaton that keeps the time of the network.
// A step of a system may take time, and one of a network takes none. So ticks advance a clock while the system
// stands still, and each step ends at the clock's time. The function restates a formula of the network for that automaton.
func addTicks(claim *spec.SystemClaim) func(*logic.Expr) *logic.Expr {
	keeper, system := &spec.Machine{Watches: true}, *claim.System
	onTick := &spec.Transition{Event: spec.Tick, Guard: logic.True}
	renamed := map[*logic.Symbol]*logic.Symbol{}
	keep := func(s *logic.Symbol, name string, first, afterTick *logic.Expr) *spec.Var {
		v := &spec.Var{Name: name, Owner: keeper, Initial: first}
		v.Value = &logic.Symbol{Name: name, Kind: logic.Variable, Sort: s.Sort, As: s.As, Origin: v}
		keeper.Vars, renamed[s] = append(keeper.Vars, v), v.Value
		onTick.Body = append(onTick.Body, &spec.Statement{Kind: spec.Assign, Target: spec.Location{Var: v}, Value: afterTick})
		return v
	}
	keep(logic.Now, "clock'", logic.Ref(logic.Now), logic.Ref(spec.Tick.Args[0]))
	keep(network.Closed, "closed'", logic.False, logic.Ref(spec.Tick.Args[1]))
	lower := &spec.Statement{Kind: spec.Assign, Target: spec.Location{Var: keep(Tick, "tick'", logic.False, logic.True)}, Value: logic.False}
	keeper.Transitions = []*spec.Transition{onTick}
	for _, event := range system.Events {
		keeper.Transitions = append(keeper.Transitions, &spec.Transition{Event: event, Guard: logic.True, Body: []*spec.Statement{lower}})
	}
	system.Machines, system.Events = append(slices.Clip(system.Machines), keeper), append(slices.Clip(system.Events), spec.Tick)
	claim.Written, claim.System = claim.System, &system

	return func(e *logic.Expr) *logic.Expr {
		return network.Rewrite(e, func(e *logic.Expr) *logic.Expr {
			if s := renamed[e.Symbol()]; s != nil {
				return bailout.Must(logic.Make(logic.Head{Op: e.Op(), Symbol: s}))
			}
			return nil
		})
	}
}
