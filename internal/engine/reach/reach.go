// Package reach decides a [safety.Problem]: it finds a shortest run that breaks a
// condition, or an invariant and the kernel proof that it gives. It is not trusted.
//
// The search is IC3 with universally quantified lemmas (pdr.go), helped by Houdini
// (candidates.go) and checked by unrolling (unroll.go). All three ask one kind of
// solver (solver.go), which looks only at what bears on a question, and whose
// refutations become the proof (proof.go). README.md gives the reasons.
package reach

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/safety"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

// The reasons for having no answer, besides an [*smt.Undecided].
var (
	ErrTime        = errors.New("time ran out before a run or an invariant was found")
	ErrWork        = errors.New("the search has had its share of the work")
	ErrNoInvariant = errors.New("no run that breaks it was found, and no invariant that rules one out")
)

// Options are what an [Engine] may be told beyond the problem.
type Options struct {
	// Free is true in the states to which a transition leads that does not count in a run's length. It may be nil.
	Free *logic.Expr
	// Candidates are core conditions on one state that may be invariants. Those that are not do no harm.
	Candidates []*logic.Expr
}

// An Answer says one of three things about a condition.
type Answer struct {
	Holds  bool
	Run    *Run // its last state breaks the condition
	Reason error
}

// An Engine answers questions about one transition system, and keeps the invariants that it finds. It is for one goroutine.
type Engine struct {
	analysis
	arithmetic
	problem    *safety.Problem
	session    *smt.Session
	free       *logic.Expr // [logic.Never] if no transition is
	candidates []*logic.Expr
	bounded    map[*logic.Symbol]bool      // the variables whose bounds have been guessed
	lawOf      map[*logic.Expr]*logic.Expr // by conjunct
	start      index
	laws       index    // those that do not read the state before
	complete   index    // what a step must obey for the laws to say all about it
	scopes     []*scope // the first has no constraints of its own

	ofCommands bool // it is part of a [System]

	ctx          context.Context // of the present call
	work, budget int

	// What its solvers share.

	wide      map[*logic.Expr]*index
	steps     map[*logic.Expr]*logic.Expr // see [Engine.exactly]
	named     []*logic.Symbol             // the actions
	witnesses map[label]*logic.Expr
	copies    map[slot]*logic.Symbol
	isCopy    map[*logic.Symbol]bool
	epochs    int
	spare     []*solver
}

// A scope is the system with some more constraints on its steps, and the invariants that it has with them.
type scope struct {
	outer       *scope
	constraints []*logic.Expr
	step        index
	invariants  index
	established map[*logic.Expr]bool
	sifted      bool // the candidates have been
}

// New returns an engine for the system of a problem, in every state of which the laws hold. It starts Z3 only if a question needs it.
func New(problem *safety.Problem, laws []logic.Law, session *smt.Session, options Options) *Engine {
	e := &Engine{
		analysis: analysis{map[*logic.Expr]*pattern{}, map[*logic.Expr]*block{}, map[*logic.Symbol]bool{}, map[*logic.Expr]bool{}, map[*logic.Symbol]*safety.Definition{}},
		problem:  problem, session: session, free: options.Free, candidates: options.Candidates, scopes: []*scope{{step: index{ofSteps: true}}},
		lawOf: map[*logic.Expr]*logic.Expr{},
		wide:  map[*logic.Expr]*index{}, steps: map[*logic.Expr]*logic.Expr{}, witnesses: map[label]*logic.Expr{},
		copies: map[slot]*logic.Symbol{}, isCopy: map[*logic.Symbol]bool{},
		bounded: map[*logic.Symbol]bool{}, arithmetic: newArithmetic(),
	}
	all := e.scopes[0]
	for i, d := range problem.Definitions {
		if d.Symbol.Sort != logic.Bool {
			e.define(&e.start, d.Is(d.First), d.Symbol)
			e.define(&all.step, d.Is(d.Then), d.Symbol)
			continue
		}
		e.definitions[d.Symbol] = &problem.Definitions[i]
		for _, x := range d.Params {
			e.variables[x] = true
		}
	}
	e.state(&e.start, problem.Start...)
	e.state(&all.step, problem.Step...)
	for _, law := range laws {
		e.obey(law)
	}
	if e.free == nil || !slices.ContainsFunc(problem.Step, func(step *logic.Expr) bool { return contains(step, e.free) }) {
		e.free = logic.Never
	}
	return e
}

func (e *Engine) obey(law logic.Law) {
	formula, err := logic.Translate(law.Formula)
	if err != nil {
		return // no kernel has such a law
	}
	for _, conjunct := range logic.Operands(logic.OpAnd, formula) {
		e.lawOf[conjunct] = formula
	}
	switch all := e.scopes[0]; {
	case law.Complete != nil:
		kept := slices.DeleteFunc(logic.Symbols(formula), func(s *logic.Symbol) bool { return s.Kind != logic.Variable || s.Name != law.Name })
		e.define(&all.step, formula, kept...)
		if complete, err := logic.Translate(law.Complete); err == nil {
			e.define(&e.complete, complete, kept...)
		}
	case formula.Has(logic.ReadsPast):
		e.state(&all.step, formula)
	case formula.Present():
		e.state(&all.invariants, formula)
		fallthrough
	default:
		e.state(&e.laws, formula)
	}
}

func (e *Engine) establish(within *scope, invariant *logic.Expr) {
	if within.established == nil {
		within.established = map[*logic.Expr]bool{}
	}
	for _, conjunct := range logic.Operands(logic.OpAnd, invariant) {
		if !within.knows(conjunct) {
			within.established[conjunct] = true
			e.state(&within.invariants, conjunct)
		}
	}
}

// actions lists those that the system names.
func (e *Engine) actions() []*logic.Symbol {
	if e.named == nil {
		start, step := e.problem.Conjuncts()
		for _, f := range e.laws.all {
			step = append(step, f.formula)
		}
		for _, in := range e.scopes {
			for _, f := range in.step.all {
				step = append(step, f.formula)
			}
		}
		e.named = slices.DeleteFunc(logic.Symbols(append(start, step...)...), func(s *logic.Symbol) bool { return s.Kind != logic.ActionName })
	}
	return e.named
}

// spend counts work, of which a unit is about that of a small query, and charges it to the budget of the context.
func (e *Engine) spend(units int) {
	const effortPerUnit, unitsPerWork = 200, 60
	before := e.work
	e.work, e.effort = e.work+units+e.effort/effortPerUnit, e.effort%effortPerUnit
	if due := e.work/unitsPerWork - before/unitsPerWork; due > 0 {
		smt.Spend(e.ctx, smt.Work(due))
	}
	if e.ctx.Err() != nil {
		bailout.With(ErrTime)
	}
	if e.work > e.budget {
		bailout.With(ErrWork)
	}
}

// tally counts a small piece of work. It never breaks off for the budget, since a solver may be halfway through a change.
func (e *Engine) tally() {
	const checkEvery = 1 << 12
	if e.effort++; e.effort%checkEvery == 0 && e.ctx.Err() != nil {
		bailout.With(ErrTime)
	}
}

// attempt does a job with at most so much work.
func (e *Engine) attempt(ctx context.Context, work int, job func()) (err error) {
	defer bailout.Catch(&err)
	e.ctx, e.budget = ctx, e.work+min(work, math.MaxInt-e.work)
	job()
	return nil
}

// briefly does a job, for which no question is charged, with at most so much work. It reports whether that was enough.
func (e *Engine) briefly(work int, job func()) bool {
	left := e.budget - e.work
	err := e.attempt(e.ctx, work, job)
	if e.budget = e.work + left; err == ErrTime {
		bailout.With(err)
	}
	return err == nil
}

// Check decides whether a core condition on one state holds in every run whose steps also obey some constraints.
func (e *Engine) Check(ctx context.Context, safe *logic.Expr, step ...*logic.Expr) Answer {
	return e.checkAll(ctx, []*logic.Expr{safe}, e.scopeOf(step), math.MaxInt)[0]
}

// CheckAll is [Engine.Check] for several conditions. They take turns, each with a growing amount of work.
func (e *Engine) CheckAll(ctx context.Context, safe []*logic.Expr) []Answer {
	return e.checkAll(ctx, safe, e.scopes[0], math.MaxInt)
}

// CheckWithin is [Engine.CheckAll] with about so much work for each condition.
func (e *Engine) CheckWithin(ctx context.Context, safe []*logic.Expr, work int) []Answer {
	return e.checkAll(ctx, safe, e.scopes[0], work)
}

// CheckBriefly is [Engine.Check] with only a first turn, for a caller that has other ways to find a run.
func (e *Engine) CheckBriefly(ctx context.Context, safe *logic.Expr, step ...*logic.Expr) Answer {
	return e.checkAll(ctx, []*logic.Expr{safe}, e.scopeOf(step), firstShare)[0]
}

const firstShare, growth = 2000, 4

func (e *Engine) checkAll(ctx context.Context, safe []*logic.Expr, within *scope, mostWork int) []Answer {
	answers, open := make([]Answer, len(safe)), map[int]*search{}
	for share, first := firstShare, true; first || len(open) > 0; share, first = min(share*growth, math.MaxInt/growth), false {
		for i, condition := range safe {
			if first {
				open[i] = e.newSearch(within, condition)
			}
			if q := open[i]; q != nil {
				if answers[i] = q.resume(ctx, share); answers[i].Reason != ErrWork || share >= mostWork {
					q.release()
					delete(open, i)
				}
			}
		}
	}
	return answers
}

func (e *Engine) scopeOf(constraints []*logic.Expr) *scope {
	i := slices.IndexFunc(e.scopes, func(s *scope) bool { return slices.Equal(s.constraints, constraints) })
	if i < 0 {
		i, e.scopes = len(e.scopes), append(e.scopes, &scope{outer: e.scopes[0], constraints: slices.Clone(constraints), step: index{ofSteps: true}})
		e.state(&e.scopes[i].step, constraints...)
		e.named = nil
		clear(e.steps)
	}
	return e.scopes[i]
}

// resume works on a question until it has an answer, or has had its share.
func (q *search) resume(ctx context.Context, share int) (a Answer) {
	const lastShare = 20_000 // for a run, once no invariant is in sight
	if !q.stuck {
		a.Reason = q.attempt(ctx, share, func() {
			if q.broken(forever) && (!q.prepare(q.scope) || q.broken(forever)) && !q.inductive() {
				a.Run = q.induct()
			}
		})
		a.Holds, q.stuck = a.Reason == nil && a.Run == nil, a.Reason == errStuck
	}
	if !q.stuck && (a.Reason != ErrWork || q.path != nil) {
		return a
	}
	work := share
	if !q.stuck {
		work /= 4
	}
	a.Reason = q.attempt(ctx, work, func() { a.Run = q.deepen() })
	if q.stuck && (a.Reason == ErrTime || a.Reason == ErrWork && share >= lastShare) {
		a.Reason = ErrNoInvariant
	}
	return a
}
