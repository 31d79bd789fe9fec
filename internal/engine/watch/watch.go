// Package watch checks a log against the automata and the triples of a system.
// The log says what the machines did, so their bodies are not run.
package watch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/clprove/clprove/internal/format/logs"
	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/concrete"
	"github.com/clprove/clprove/internal/trusted/monitor"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

// A Violation is a step that breaks a triple, or that brings an instance to a bad state.
type Violation struct {
	Step, Line int
	File       string // if there are several
	Event      string
	Triple     *spec.Triple // or nil
	Automaton  string
	Instance   string // "" if the automaton has only one
	State      string // the bad one
}

// A Watch says what to check.
type Watch struct {
	Module *spec.Module
	System *spec.System
	// Trusted says for some triples where they need no check; see [Trust].
	Trusted []Trusted
	Solver  *smt.Session
	Found   func(Violation)
	Warn    func(string)

	Facts        []monitor.Fact // at the start
	Start, Until *monitor.Value
}

// Vocabulary returns a module whose names are those that a log of the system may use.
func Vocabulary(module *spec.Module, system *spec.System) *spec.Module {
	names := *module
	names.Symbols = slices.Clone(module.Symbols)
	for _, v := range system.Vars() {
		if !v.Owner.Watches {
			names.Symbols = append(names.Symbols, spec.Declared{Symbol: v.Value})
			if v.Shape == spec.Array {
				names.Symbols = append(names.Symbols, spec.Declared{Symbol: v.Size})
			}
		}
	}
	return &names
}

type watcher struct {
	Watch
	world  *concrete.World
	known  map[*logic.Expr]bool
	origin *big.Rat    // the first time that was given, or nil
	time   *logic.Expr // since then; steps before it take none
	steps  int
}

// others stands for all the values of a sort that the log has not named yet. No log can write it.
func others(sort *logic.Sort) *logic.Expr { return logic.Text(sort, "\xff") }

// meaning returns a claim that holds all the system's transitions and triples.
func meaning(system *spec.System) *spec.Claim {
	claim := &spec.SystemClaim{System: system, Property: logic.Never}
	for _, t := range system.Triples {
		claim.Property = logic.Or(claim.Property, symbolic.Triple(t))
	}
	return &spec.Claim{Formula: symbolic.Goal(claim), System: claim}
}

// Run reads a log, whose module is the [Vocabulary], to its end. It returns the number of steps.
func (w Watch) Run(ctx context.Context, log logs.Log) (steps int, err error) {
	r := &watcher{
		Watch: w, world: concrete.NewWorld(ctx, w.System, w.Solver), known: map[*logic.Expr]bool{},
		time: logic.Integer(0),
	}
	written := meaning(w.System)
	for _, sort := range concrete.Sorts(w.Module) {
		r.world.Population[sort] = []*logic.Expr{others(sort)}
		for _, text := range concrete.Quoted(w.Module, written, sort) {
			r.admit(text)
		}
	}
	warned := map[*logic.Symbol]bool{logic.Now: true}
	r.world.Missing = func(s *logic.Symbol) {
		if !warned[s] && (spec.VarOf(s) == nil || spec.VarOf(s).Owner != nil && !spec.VarOf(s).Owner.Watches) {
			warned[s] = true
			w.Warn(fmt.Sprintf("`%s` is read at step %d before the log gives it a value, so it counts as 0, false or the first of its sort",
				s.Name, r.steps))
		}
	}
	if w.Start != nil {
		r.clock(*w.Start)
	}
	if err := concrete.Try(func() { r.set(w.Facts) }); err != nil {
		return 0, err
	}
	first := true
	log.Timed = slices.Contains(w.System.Events, spec.Idle)
	for entry, err := range log.Entries(ctx) {
		if err != nil {
			return r.steps, err
		}
		if err := concrete.Try(func() { r.take(entry, first && !entry.Acts) }); err != nil {
			return r.steps, cmp.Or(ctx.Err(), log.Blame(entry, err))
		}
		first = false
	}
	if r.steps == 0 && !first && log.Doubt != nil {
		log.Doubt("the log has no steps, so nothing was checked")
	}
	steps = r.steps
	if w.Until != nil && r.origin != nil {
		err = concrete.Try(func() { r.take(&logs.Entry{Step: monitor.Step{Time: *w.Until, Timed: true}}, false) })
	}
	return steps, err
}

func (r *watcher) clock(time monitor.Value) {
	now := time.Expr(logic.Real).Number()
	r.origin = cmp.Or(r.origin, now)
	r.time = logic.Number(new(big.Rat).Sub(now, r.origin))
}

// value returns a value of the log, whose instances then exist.
func (r *watcher) value(v monitor.Value, sort *logic.Sort) *logic.Expr {
	e := v.Expr(sort)
	if sort.Kind == logic.Opaque {
		r.admit(e)
	}
	return e
}

func (r *watcher) admit(value *logic.Expr) {
	if !r.known[value] {
		r.known[value] = true
		r.world.Admit(value, others(value.Sort()))
	}
}

func (r *watcher) values(args []monitor.Value, s *logic.Symbol) (values []*logic.Expr) {
	for i, arg := range args {
		values = append(values, r.value(arg, s.Params[i].Sort))
	}
	return values
}

func (r *watcher) assignments(facts []monitor.Fact) (all []logic.Assignment) {
	for _, f := range facts {
		all = append(all, logic.Assignment{
			Target: logic.Ref(f.Name, r.values(f.Args, f.Name)...), Value: r.value(f.Value, f.Name.Sort),
		})
	}
	return all
}

func (r *watcher) set(facts []monitor.Fact) {
	for _, a := range r.assignments(facts) {
		r.world.Set(a.Target, a.Value)
	}
}

// An openTriple is a triple whose pre-condition held of an instance.
type openTriple struct {
	triple   *spec.Triple
	instance *logic.Expr
	args     []*logic.Expr
}

// event returns the event of a line of the log, its arguments, and its actions.
func (r *watcher) event(entry *logs.Entry) (event *spec.Event, args, acts []*logic.Expr) {
	for _, action := range entry.Done {
		if len(entry.Done) > 1 || slices.ContainsFunc(r.System.Events, func(e *spec.Event) bool { return e.Action == action.Name }) {
			acts = append(acts, logic.Ref(action.Name, r.values(action.Args, action.Name)...))
		}
	}
	if event, args = r.System.EventOf(acts); event == nil && len(acts) > 1 {
		bailout.With(errors.New("a step of a system is one event; write each on a line of its own, or declare that they happen `together`"))
	}
	return cmp.Or(event, spec.Idle), args, acts
}

func (r *watcher) take(entry *logs.Entry, onlyFacts bool) {
	if entry.Timed {
		r.clock(entry.Time)
	}
	if onlyFacts {
		r.set(entry.Facts)
		r.set(r.Facts)
		return
	}
	r.steps++
	event, args, step := r.event(entry)
	r.assignments(entry.Facts) // its instances must exist before anything moves
	taken := map[concrete.Move]bool{}
	for {
		openTriples := r.openTriples(step)
		r.world.Begin(event, args, r.time)
		timeouts, _ := r.world.Phase(spec.Timeout, nil, true)
		// A step has one timeout for an instance, so the earlier of several get empty steps.
		if r.overdue(timeouts, taken) {
			r.reportBad(entry, nil, r.world.Finish(spec.Idle, nil, timeouts))
			continue
		}
		r.set(entry.Facts)
		moves := r.world.Finish(event, args, timeouts)
		r.reportBad(entry, nil, timeouts)
		r.reportBad(entry, step, moves[len(timeouts):])
		for _, p := range openTriples {
			r.world.Bind(p.triple.Owner, p.instance, p.triple.Event, p.args)
			if !r.world.Holds(p.triple.Post) {
				r.report(Violation{Triple: p.triple}, entry, step, p.triple.Owner, p.instance)
			}
		}
		return
	}
}

// overdue notes the timeouts as taken, and reports whether one leads to a state in which a new one is due already.
func (r *watcher) overdue(timeouts []concrete.Move, taken map[concrete.Move]bool) bool {
	for _, move := range timeouts {
		taken[move] = true
	}
	return slices.ContainsFunc(timeouts, func(move concrete.Move) bool {
		r.world.Bind(move.Machine, move.Instance, spec.Timeout, nil)
		return slices.ContainsFunc(move.Machine.Transitions, func(t *spec.Transition) bool {
			move.Transition = t
			return t.Event == spec.Timeout && !taken[move] && r.world.Holds(t.Guard)
		})
	})
}

func (r *watcher) reportBad(entry *logs.Entry, action []*logic.Expr, moves []concrete.Move) {
	for i, move := range moves {
		to := move.Transition.To
		repeated := i > 0 && moves[i-1].Instance == move.Instance && moves[i-1].Transition.To == to
		if slices.Contains(move.Machine.Bad, to) && !repeated {
			r.report(Violation{State: to.Name}, entry, action, move.Machine, move.Instance)
		}
	}
}

// report completes a violation. The action is nil if only time passed, and the instance if the automaton has one.
func (r *watcher) report(v Violation, entry *logs.Entry, action []*logic.Expr, m *spec.Machine, instance *logic.Expr) {
	v.Step, v.Line, v.File, v.Automaton, v.Event = r.steps, entry.Line, entry.File, m.Name, "the passing of time"
	if action != nil {
		v.Event = concrete.Together(action)
	}
	if instance != nil && instance == others(instance.Sort()) {
		v.Instance = "every other " + instance.Sort().Name
	} else if instance != nil {
		v.Instance = concrete.Text(instance)
	}
	r.Found(v)
}

// openTriples returns the triples that the actions of a step must now keep.
func (r *watcher) openTriples(acts []*logic.Expr) (all []openTriple) {
	for _, t := range r.System.Triples {
		proved := logic.Never
		if i := slices.IndexFunc(r.Trusted, func(trusted Trusted) bool { return trusted.Triple == t }); i >= 0 {
			proved = r.Trusted[i].where
		}
		if len(acts) > 1 { // a proof is about the action alone
			proved = logic.Never
		}
		for _, act := range acts {
			if t.Event.Action != act.Symbol() || proved == logic.True {
				continue
			}
			for _, instance := range r.world.Concerned(t.Owner, t.Names, act.Args()) {
				r.world.Bind(t.Owner, instance, t.Event, act.Args())
				if r.world.Holds(t.Pre) && !r.world.Holds(proved) {
					all = append(all, openTriple{t, instance, act.Args()})
				}
			}
		}
	}
	return all
}
