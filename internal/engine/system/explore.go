package system

import (
	"context"
	"errors"
	"slices"

	"github.com/clprove/clprove/internal/engine/inputs"
	"github.com/clprove/clprove/internal/engine/reach"
	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/concrete"
	"github.com/clprove/clprove/internal/trusted/safety"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/logic"
)

// commands restates the system of a claim for package reach, with a move for each event.
func commands(c *spec.SystemClaim) reach.Commands {
	all := reach.Commands{Start: formulas{symbolic.Initial(c.System)}}
	before, past, earlier := logic.Store{}, logic.Store{}, formulas{}
	remember := func(store logic.Store, s *logic.Symbol) {
		store[s] = logic.NewValue(s, func(args []*logic.Expr) *logic.Expr { return old(logic.Ref(s, args...)) })
	}
	for _, s := range append(symbolic.StateSymbols(c.System), logic.Now) {
		d := safety.Definition{Symbol: s}
		for _, p := range s.Params {
			d.Params = append(d.Params, p.Symbol(logic.Witness))
		}
		if v := spec.VarOf(s); v != nil && s == v.Value && v.Initial != nil {
			d.First = symbolic.Core(v.Initial)
		}
		all.Variables = append(all.Variables, d)
		remember(before, s)
	}
	own := len(all.Variables)
	for _, h := range c.History {
		first := symbolic.View{Step: symbolic.Alone(spec.Idle)}.Read(h.First)
		all.Variables, earlier = append(all.Variables, safety.Definition{Symbol: h.Symbol, Params: h.Params, First: first}), append(earlier, h.Then)
	}
	obeys := logic.True
	if c.Obeys != nil {
		obeys = c.Obeys
	}
	for _, s := range logic.Symbols(append(earlier, obeys)...) {
		if s.Kind == logic.Variable {
			remember(past, s)
		}
	}
	later := logic.Ref(&logic.Symbol{Name: "later", Kind: logic.Variable, Sort: logic.Real})
	for i, event := range c.System.Events {
		var args formulas
		for _, arg := range event.Args {
			args = append(args, logic.Ref(&logic.Symbol{Name: arg.Name, Kind: logic.Variable, Sort: arg.Sort, As: arg.As}))
		}
		x, view := symbolic.Step(c.Programs[i], before, later), symbolic.View{Before: past, Step: symbolic.Alone(event)}
		guard := logic.And(x.Known, view.Read(obeys))
		if symbolic.Timed(c) {
			guard = logic.And(guard, symbolic.AtMost(before.At(logic.Now), later))
		}
		move := reach.Move{Guard: logic.Put(guard, event.Args, args), Updates: map[int]*logic.Expr{}}
		for v, d := range all.Variables {
			var value *logic.Expr
			if v >= own {
				value = view.Read(c.History[v-own].Then)
			} else if x.After[d.Symbol] != before[d.Symbol] {
				value = x.After.At(d.Symbol, logic.Refs(d.Params)...)
			}
			if value != nil && value != old(logic.Ref(d.Symbol, logic.Refs(d.Params)...)) {
				move.Updates[v] = logic.Put(value, event.Args, args)
			}
		}
		all.Moves = append(all.Moves, move)
	}
	return all
}

// controls returns the control states of the single machines.
func controls(system *spec.System) (symbols []*logic.Symbol) {
	for _, m := range system.Machines {
		if m.Control != nil && m.This == nil {
			symbols = append(symbols, m.Control.Value)
		}
	}
	return symbols
}

// shared returns the other plain variables of the single machines that have a first value.
func shared(system *spec.System) (symbols []*logic.Symbol) {
	for _, v := range system.Vars() {
		if v.Owner.This == nil && v.Shape == spec.Scalar && v != v.Owner.Control && v.Initial != nil {
			symbols = append(symbols, v.Value)
		}
	}
	return symbols
}

// reachWork is how much of its own work package reach does for a unit of Z3's.
const reachWork = 6

// explore has package reach decide what the proof needs of every state. An
// invariant that it finds goes into the proof, and a run guides the search for one.
func (q *inquiry) explore(ctx context.Context) {
	wanted, _ := q.wanted(ctx)
	var held formulas
	for i, answer := range q.engine.CheckWithin(ctx, wanted, reachWork*int(q.work)) {
		if answer.Holds {
			held = append(held, wanted[i])
		} else if answer.Run != nil && !q.settled() {
			instances, most := map[*logic.Sort]int{}, 0
			for _, element := range answer.Run.Elements {
				instances[element.Sort()]++
				most = max(most, instances[element.Sort()])
			}
			q.follow(ctx, q.engine.Moves(answer.Run), most)
		}
		q.cut = q.cut || errors.Is(answer.Reason, reach.ErrWork)
	}
	if held != nil && !q.settled() {
		known := q.invariants
		_ = q.sift(ctx, held, nil) // a proof meets the same error
		q.improve(ctx, known)
	}
}

// improve looks for a proof if the invariants are no longer those that were known.
func (q *inquiry) improve(ctx context.Context, known formulas) {
	if (!slices.Equal(q.invariants, known) || q.proved.Reason == nil) && (concrete.Live(q.claim.System) || q.claimed() == logic.True) {
		q.sparingly(ctx)
	}
}

// sparingly looks for a proof, first by just the invariants that the candidates need.
func (q *inquiry) sparingly(ctx context.Context) {
	var needed formulas
	for _, c := range q.candidates {
		if slices.Contains(q.invariants, c.formula) {
			needed = append(needed, c.formula)
		}
	}
	if q.engine != nil && !concrete.Live(q.claim.System) {
		if all, few := q.engine.Invariants(), q.engine.Support(ctx, needed); len(few) < len(all) {
			q.use(few)
			if q.anew(ctx); q.settled() {
				return
			}
			q.use(all)
		}
	}
	q.anew(ctx)
}

// wanted returns conditions on one state that would help a proof if they held in all.
func (q *inquiry) wanted(ctx context.Context) (all formulas, err error) {
	defer bailout.Catch(&err)
	for _, c := range q.unproved() {
		all = append(all, c.formula)
	}
	l := newLookahead(ctx, q.claim.System, q.invariants, lookingAhead, q.ranker(byData))
	for _, part := range l.outermost {
		if part.Op() != logic.OpNu || part.Arg(0).Op() != logic.OpAnd || part.Arg(0).Arg(1) != logic.Next(logic.Recur(0)) {
			continue
		}
		for _, needed := range logic.Operands(logic.OpAnd, l.needs(symbolic.Core(logic.Open(part, logic.True)))) {
			if !needed.Present() {
				needed = l.needs(logic.Next(needed))
			}
			if needed != logic.True && needed.Present() {
				all = including(all, needed)
			}
		}
	}
	return all, nil
}

// walk looks for a long run to a listed state in which the claim is false.
func (q *inquiry) walk(ctx context.Context) {
	const statesPerWork, mostStates = 10, 200_000
	keys, claimed := slices.Concat(controls(q.claim.System.System), shared(q.claim.System.System)), q.claimed()
	if claimed.Mentions(keys...) {
		moves, limited := q.engine.Walk(ctx, keys, claimed, min(statesPerWork*int(q.work), mostStates))
		if q.cut = limited && statesPerWork*q.work < mostStates; len(moves) > inputs.ShortSteps {
			q.follow(ctx, moves, 0)
		}
	}
}

// follow looks for a run against the claim that starts with some events, and has so many instances.
func (q *inquiry) follow(ctx context.Context, moves []int, instances int) {
	plan := inputs.Plan{Events: []*spec.Event{}, Instances: instances}
	for _, move := range moves {
		plan.Events = append(plan.Events, q.claim.System.System.Events[move])
	}
	q.runs(plan)(ctx)
}
