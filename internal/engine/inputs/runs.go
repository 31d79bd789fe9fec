package inputs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/clprove/clprove/internal/trusted/concrete"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

// runBounds are in the order in which they have found most faults soonest.
var runBounds = []struct {
	bound
	steps int
}{{small, 10}, {bound{3, 3, 4, 3}, 7}, {bound{1, 2, 3, 2}, 24}}

// theoremSteps bounds the runs that no `refute` asks for, since each further step takes several times as long.
const theoremSteps = 10

// A Plan narrows the search among the runs of a system. The zero Plan does not.
type Plan struct {
	Short     bool          // only the runs that take no time to try
	Events    []*spec.Event // the runs start with these, and the bound is on the steps that follow
	Instances int           // of each sort, that these events need
}

// ShortSteps is the bound of a short plan, and of the steps after a plan's events.
const ShortSteps = 5

// Runs looks for a run that breaks a claim about a system, until it reaches its bounds or the context ends.
func Runs(ctx context.Context, module *spec.Module, claim *spec.Claim, solver *smt.Session, plan Plan) Result {
	s, told := &search{ctx: ctx, module: module, claim: claim, solver: solver}, 0
	for _, b := range runBounds {
		if claim.Kind != spec.Refute {
			b.steps = min(b.steps, theoremSteps)
		}
		narrow := plan.Short || plan.Events != nil
		if narrow {
			b.steps, b.instances = len(plan.Events)+ShortSteps, max(b.instances, plan.Instances)
		}
		err := concrete.Try(func() {
			s.unroll(newWorld(ctx, module, claim, nil, b.bound, mode{}), plan.Events, b.steps, func(steps int) {
				if told = cmp.Or(told, b.instances); told == b.instances {
					s.Reached = fmt.Sprintf("of up to %d steps", steps)
					if slices.ContainsFunc(claim.System.System.Machines, func(m *spec.Machine) bool { return m.This != nil }) {
						s.Reached += fmt.Sprintf(" with %d instances of each sort", b.instances)
					}
				}
			})
		})
		if s.Cut = s.Cut || errors.Is(err, smt.ErrWork); s.Run != nil || ctx.Err() != nil || narrow {
			break
		}
	}
	return s.Result
}

// A step is one of a run whose events are not known yet.
type step struct {
	symbolic.View
	time *logic.Expr // nil if it does not matter
}

// firstState returns the state in which a run starts.
func (w *world) firstState(claim *spec.Claim) step {
	c := claim.System
	first := symbolic.View{Step: symbolic.Alone(spec.Idle)}
	for _, v := range c.System.Vars() {
		if v.Initial != nil {
			first.Now = first.Now.With(logic.Term(v.Value, symbolic.Core(v.Initial)))
		}
		if v.Shape == spec.Set {
			first.Now = first.Now.With(logic.Term(v.Size, logic.Integer(0)))
		}
	}
	if w.start = logic.Integer(0); dated(claim) {
		w.start = w.unknown(logic.Time)
	}
	first.Now = first.Now.With(logic.Term(logic.Now, w.start))
	for _, v := range c.System.Vars() {
		if start := first; v.Sum != nil {
			first.Now = first.Now.With(logic.NewValue(v.Value, func(key []*logic.Expr) *logic.Expr {
				return start.Read(v.Sum.Over(w.members(v.Sum.Each.Sort), key...))
			}))
		}
	}
	first.Before = first.Now
	first.Now = symbolic.Remember(c, first, true)
	w.assume(first.Read(symbolic.Initial(c.System)))
	return step{View: first}
}

// unroll asks Z3 for ever longer runs that start with some events, and replays what it gives. It reports each length of which there is none.
func (s *search) unroll(w *world, events []*spec.Event, mostSteps int, none func(steps int)) {
	c := s.claim.System
	steps, witnesses, numbers := []step{w.firstState(s.claim)}, map[*logic.Expr]*logic.Expr{}, []*logic.Expr(nil)
	possible, faulty, same := logic.True, logic.Never, map[[2]int]*logic.Expr{}
	for depth := 0; s.ctx.Err() == nil; depth++ {
		path := concrete.Path{System: c.System, Steps: depth, All: w.members, Births: concrete.Births(c)}
		path.At = func(i int, condition *logic.Expr) *logic.Expr { return steps[i].Read(condition) }
		path.Some = func(forall *logic.Expr) []*logic.Expr {
			if sort := forall.Head().Sort; witnesses[forall] == nil {
				witnesses[forall] = w.unknown(sort)
				if sort.Numeric() {
					numbers = append(numbers, witnesses[forall])
				}
			}
			return []*logic.Expr{witnesses[forall]}
		}
		from := logic.Integer(int64(depth))
		if concrete.Live(c) {
			from = w.unknown(logic.Int)
			path.Returns = w.returns(c, steps, from, same)
		}
		broken, only := logic.Never, (*spec.Event)(nil)
		if depth < len(events) {
			only = events[depth]
		} else {
			broken = logic.Or(logic.And(possible, path.Fails(symbolic.Core(c.Property), 0)), faulty)
		}
		if values := w.solve(s.ctx, s.solver, broken); values == nil {
			none(depth)
		} else {
			run := values.run(s.module)
			if run.Numbers = values.texts(numbers); dated(s.claim) {
				run.Start = concrete.Text(values.value(w.start))
			}
			if first, ok := values.value(from).SmallInt(0, depth-1); ok && values.value(same[[2]int{first, depth}]) == logic.True {
				run.Repeats = depth - first
			}
			for _, taken := range steps[1:] {
				run.Steps = append(run.Steps, values.event(taken))
			}
			if _, err := concrete.Replay(s.ctx, s.module, s.claim, run, s.solver); err == nil {
				s.Run = run
			}
		}
		if s.Run != nil || depth == mostSteps || len(c.System.Events) == 0 {
			return
		}
		w.assume(possible)
		var next step
		next, possible, faulty = w.step(c, steps[depth].Now, only)
		steps = append(steps, next)
	}
}

// dated reports whether it matters to a claim when a run starts. To a timer it does not.
func dated(claim *spec.Claim) bool {
	formulas := append([]*logic.Expr{claim.System.Property}, claim.System.Programs...)
	if claim.Target != nil {
		formulas[0] = claim.Target.Formula()
	}
	formulas[0] = symbolic.Core(formulas[0])
	return slices.Contains(logic.Symbols(formulas...), logic.Now)
}

// returns lets the steps so far lead back to the position from, if that is one. It notes in same, for each earlier position, when that has the last one's state.
func (w *world) returns(c *spec.SystemClaim, steps []step, from *logic.Expr, same map[[2]int]*logic.Expr) *concrete.Returns {
	last, determined := len(steps)-1, map[*spec.Event]bool{}
	for i := range steps {
		all := logic.True
		for _, s := range concrete.Remembered(c) {
			all = logic.And(all, symbolic.Everywhere(s, func(args []*logic.Expr) *logic.Expr {
				return logic.Equal(steps[i].Now.At(s, args...), steps[last].Now.At(s, args...))
			}))
		}
		same[[2]int{i, last}] = w.named(all, logic.Bool)
	}
	for _, event := range c.System.Events {
		determined[event] = concrete.Determined(c, event)
	}
	return &concrete.Returns{
		Fair: concrete.Fair(c),
		Back: func(i int) *logic.Expr {
			return logic.And(logic.Equal(from, logic.Integer(int64(i))), same[[2]int{i, last}])
		},
		Same: func(i, j int) *logic.Expr { return same[[2]int{min(i, j), max(i, j)}] },
		Took: func(i int, event *spec.Event) *logic.Expr {
			return logic.And(logic.Truth(determined[event]), steps[i+1].Read(symbolic.Exactly(event)))
		},
	}
}

// step adds one step, of any event if only is nil. It returns when that is possible, and when trying it ends in a fault.
func (w *world) step(c *spec.SystemClaim, before logic.Store, only *spec.Event) (s step, possible, faulty *logic.Expr) {
	s.Before, s.Now, possible, faulty = before, before, logic.Never, logic.Never
	choice, time := w.unknown(logic.Int), before.At(logic.Now)
	w.choices, w.room = append(w.choices, choice), len(w.grounded)+mostTerms
	if symbolic.Timed(c) {
		s.time = w.unknown(cmp.Or(logic.As(w.start, nil), logic.Real))
		w.assume(symbolic.AtMost(time, s.time))
		time, w.instant = s.time, logic.Equal(s.time, w.start)
	}
	for i, event := range c.System.Events {
		if only != nil && event != only {
			continue
		}
		o, given := symbolic.Occurrence{When: logic.Equal(choice, logic.Integer(int64(i))), Action: event.Action}, before
		if only != nil {
			o.When = logic.True
		}
		for k, arg := range event.Args {
			o.Args = append(o.Args, w.unknown(event.Action.Params[k].Written()))
			given = given.With(logic.Term(arg, o.Args[len(o.Args)-1]))
		}
		k := w.compiler()
		statements := k.Event(c.System, event)
		effect := symbolic.Step(statements, k.unmade(given), time)
		possible = logic.Or(possible, logic.And(o.When, effect.Known))
		faulty = logic.Or(faulty, k.faults(effect, o.When))
		var changed []*logic.Value
		for _, symbol := range symbolic.StateSymbols(c.System) {
			if rest := s.Now; effect.After[symbol] != before[symbol] {
				changed = append(changed, logic.NewValue(symbol, func(args []*logic.Expr) *logic.Expr {
					return logic.Ite(o.When, effect.After.At(symbol, args...), rest.At(symbol, args...))
				}))
			}
		}
		s.Step, s.Now = append(s.Step, o), s.Now.With(changed...)
	}
	s.Now = w.tabulate(s.Now.With(logic.Term(logic.Now, time)), symbolic.StateSymbols(c.System))
	s.Now = symbolic.Remember(c, s.View, false)
	for _, h := range c.History {
		s.Now = w.tabulate(s.Now, []*logic.Symbol{h.Symbol})
	}
	if c.Obeys != nil {
		possible = logic.And(possible, s.Read(c.Obeys))
	}
	return s, possible, faulty
}

// tabulate names each entry of those symbols that have finitely many, so that terms do not grow from step to step.
func (w *world) tabulate(store logic.Store, symbols []*logic.Symbol) logic.Store {
	var values []*logic.Value
	for _, s := range symbols {
		if !slices.ContainsFunc(s.Params, func(p logic.Param) bool { return p.Sort.Numeric() }) {
			t := &table{keys: concrete.Tuples(s.Params, w.members)}
			for _, key := range t.keys {
				t.values = append(t.values, w.named(store.At(s, key...), s.Sort))
			}
			values = append(values, logic.NewValue(s, t.at))
		}
	}
	return store.With(values...)
}

func (s *solution) event(taken step) (event concrete.Event) {
	for _, o := range taken.Step {
		if o.Action != nil && s.value(o.When) == logic.True {
			event.Name, event.Args = o.Action.Name, s.texts(o.Args)
		}
	}
	if taken.time != nil {
		event.Time = concrete.Text(s.value(taken.time))
	}
	return event
}
