package reach_test

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/clprove/clprove/internal/engine/reach"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/safety"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

var seeds = flag.Int("seeds", 60, "how many random systems of each kind to try")

// A system is a random problem that is small enough for all its states to be listed.
type system struct {
	*rand.Rand
	safety.Problem
	laws            []logic.Law
	sort            *logic.Sort // of the arguments, or nil
	free, fact      *logic.Expr
	counter         *logic.Expr // or nil
	actions, states []*logic.Symbol
}

func symbol(name string, kind logic.SymbolKind, sort *logic.Sort, params ...*logic.Sort) *logic.Symbol {
	s := &logic.Symbol{Name: name, Kind: kind, Sort: sort}
	for _, p := range params {
		s.Params = append(s.Params, logic.Param{Name: "x", Sort: p})
	}
	return s
}

func old(e *logic.Expr) *logic.Expr {
	e, _ = logic.Old(e)
	return e
}

func newSystem(seed int, data bool) *system {
	s := &system{Rand: rand.New(rand.NewPCG(uint64(seed), 7))}
	s.free, s.fact = logic.Ref(symbol("free", logic.Variable, logic.Bool)), logic.Ref(symbol("p", logic.Variable, logic.Bool))
	params := make([][]*logic.Sort, 6)
	if data {
		s.sort = &logic.Sort{Name: "E", Kind: logic.Enumerated}
		s.sort.Members = []*logic.Symbol{symbol("e0", logic.Member, s.sort), symbol("e1", logic.Member, s.sort)}
		params = [][]*logic.Sort{{s.sort}, nil, {s.sort}, {s.sort}}
		s.counter = logic.Ref(symbol("n", logic.Variable, logic.Int))
	}
	for i, p := range params {
		s.states = append(s.states, symbol(fmt.Sprint("r", i), logic.Variable, logic.Bool, p...))
		if i < len(params)/2 {
			s.actions = append(s.actions, symbol(fmt.Sprint("a", i), logic.ActionName, logic.Action, p...))
		}
	}
	if data {
		more := logic.New(logic.OpAdd, old(s.counter), logic.Integer(1))
		rises := logic.And(s.done(nil), logic.New(logic.OpLess, old(s.counter), logic.Integer(3)))
		s.Definitions = append(s.Definitions, safety.Definition{Symbol: s.counter.Symbol(), First: logic.Integer(0), Then: logic.Ite(rises, more, old(s.counter))})
	}
	for i, r := range s.states {
		d := safety.Definition{Symbol: r, First: logic.Truth(i == 0 && s.IntN(2) == 0)}
		if r.Params != nil {
			d.Params = []*logic.Symbol{symbol("v", logic.Witness, s.sort)}
		}
		starts := logic.And(logic.Or(s.formula(1, d.Params, true), s.formula(0, d.Params, true)), s.done(d.Params))
		if i > 0 { // so that runs have some length
			starts = logic.And(starts, old(s.atom(s.states[i-1], d.Params)))
		}
		d.Then = logic.Or(starts, logic.And(old(logic.Ref(r, logic.Refs(d.Params)...)), s.formula(1, d.Params, true)))
		s.Definitions = append(s.Definitions, d)
	}
	s.Start = []*logic.Expr{logic.Not(s.free)}
	s.Step = []*logic.Expr{logic.Implies(s.free, logic.Not(s.done(nil))), logic.Or(logic.Not(s.free), s.done(nil), old(s.fact))}[:s.IntN(3)]
	if s.IntN(2) == 0 {
		s.Step = append(s.Step, logic.Or(s.formula(1, nil, true), s.formula(1, nil, true)))
	}
	if s.IntN(2) == 0 {
		s.laws = []logic.Law{{Kind: logic.Conflict, Formula: logic.Not(logic.And(s.done(nil), s.done(nil)))}}
	}
	for range 2 {
		s.Safe = append(s.Safe, logic.Not(logic.And(s.atom(s.states[1+s.IntN(len(s.states)-1)], nil), s.formula(2, nil, false))))
	}
	return s
}

func (s *system) term(scope []*logic.Symbol) *logic.Expr {
	if len(scope) > 0 && s.IntN(5) > 0 {
		return logic.Ref(scope[s.IntN(len(scope))])
	}
	return s.sort.Values()[s.IntN(2)]
}

func (s *system) atom(name *logic.Symbol, scope []*logic.Symbol) *logic.Expr {
	if name.Params == nil {
		return logic.Ref(name)
	}
	return logic.Ref(name, s.term(scope))
}

func (s *system) done(scope []*logic.Symbol) *logic.Expr {
	return logic.New(logic.OpContains, s.atom(s.actions[s.IntN(len(s.actions))], scope))
}

// formula returns one about a step and the state before it, or else about the present.
func (s *system) formula(depth int, scope []*logic.Symbol, step bool) (e *logic.Expr) {
	switch n := s.IntN(9); {
	case depth > 0 && n < 2 && s.sort != nil:
		x := symbol("x", logic.Witness, s.sort)
		e = logic.Forall([]*logic.Symbol{x}, s.formula(depth, append(slices.Clip(scope), x), step))
	case depth > 0 && n < 6:
		e = logic.And(s.formula(depth-1, scope, step), s.formula(depth-1, scope, step))
	case n == 0:
		e = s.fact
	case n == 1 && s.counter != nil:
		e = logic.New(logic.OpLess, s.counter, logic.Integer(int64(1+s.IntN(3))))
	case n == 2 && len(scope) > 0:
		e = logic.Equal(s.term(scope), s.term(scope))
	case n < 5 && step:
		e = s.done(scope)
	case step:
		e = old(s.atom(s.states[s.IntN(len(s.states))], scope))
	default:
		e = s.atom(s.states[s.IntN(len(s.states))], scope)
	}
	if s.IntN(2) == 0 {
		return logic.Not(e)
	}
	return e
}

// A state gives a number to each variable and action, at each argument.
type state map[cell]int

type cell struct {
	symbol *logic.Symbol
	arg    int
}

type world struct {
	before, now state
	bound       []int // the innermost last
}

func number(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

func (w world) cell(e *logic.Expr) cell {
	if len(e.Args()) == 0 {
		return cell{symbol: e.Symbol()}
	}
	return cell{e.Symbol(), w.value(e.Arg(0))}
}

func (w world) value(e *logic.Expr) int {
	switch e.Op() {
	case logic.OpTrue, logic.OpFalse:
		return number(e == logic.True)
	case logic.OpNot:
		return 1 - w.value(e.Arg(0))
	case logic.OpAnd:
		return number(w.value(e.Arg(0)) == 1 && w.value(e.Arg(1)) == 1)
	case logic.OpForall:
		return world{w.before, w.now, append(w.bound, 0)}.value(e.Arg(0)) & world{w.before, w.now, append(w.bound, 1)}.value(e.Arg(0))
	case logic.OpBound:
		return w.bound[len(w.bound)-1-e.Head().Index]
	case logic.OpEqual:
		return number(w.value(e.Arg(0)) == w.value(e.Arg(1)))
	case logic.OpLess:
		return number(w.value(e.Arg(0)) < w.value(e.Arg(1)))
	case logic.OpAdd:
		return w.value(e.Arg(0)) + w.value(e.Arg(1))
	case logic.OpIte:
		return w.value(e.Arg(2 - w.value(e.Arg(0))))
	case logic.OpNumber:
		return int(e.Number().Num().Int64())
	case logic.OpContains:
		return w.now[w.cell(e.Arg(0))]
	case logic.OpOld:
		return w.before[w.cell(e)]
	}
	if e.Symbol().Kind == logic.Member {
		return slices.Index(e.Sort().Members, e.Symbol())
	}
	return w.now[w.cell(e)]
}

func cells(symbols ...*logic.Symbol) (all []cell) {
	for _, s := range symbols {
		for arg := range 1 + len(s.Params) {
			all = append(all, cell{s, arg})
		}
	}
	return all
}

// after completes a state from its free parts, or returns nil if the system has no such transition. The first has nothing before it.
func (s *system) after(before, chosen state) state {
	w, constraints := world{before: before, now: maps.Clone(chosen)}, s.Step
	if before == nil {
		constraints = s.Start
	}
	for _, d := range s.Definitions {
		for _, c := range cells(d.Symbol) {
			w.now[cell{symbol: append(d.Params, nil)[0]}] = c.arg
			if w.now[c] = w.value(d.Then); before == nil {
				w.now[c] = w.value(d.First)
			}
		}
	}
	if slices.ContainsFunc(constraints, func(e *logic.Expr) bool { return w.value(e) == 0 }) || s.laws != nil && w.value(s.laws[0].Formula) == 0 {
		return nil
	}
	return w.now
}

// counts reports whether a transition counts in the length of a run. Only a system that constrains free transitions has any.
func (s *system) counts(to state) bool {
	return to[cell{symbol: s.free.Symbol()}] == 0 || !slices.ContainsFunc(s.Step, func(e *logic.Expr) bool { return e.Mentions(s.free.Symbol()) })
}

// distances lists all states, and returns for each condition the fewest steps that break it, or -1.
func (s *system) distances() []int {
	inputs, kept := cells(append([]*logic.Symbol{s.free.Symbol(), s.fact.Symbol()}, s.actions...)...), cells(append(s.states, s.fact.Symbol())...)
	if s.counter != nil {
		kept = append(kept, cell{symbol: s.counter.Symbol()})
	}
	shortest, seen := slices.Repeat([]int{-1}, len(s.Safe)), map[int]bool{}
	var layer, next []state
	expand := func(before state, choices int) {
		for bits := range choices {
			chosen := state{}
			for i, c := range inputs {
				chosen[c] = bits >> i & 1
			}
			if to := s.after(before, chosen); to != nil && before != nil && s.counts(to) {
				next = append(next, to)
			} else if to != nil {
				layer = append(layer, to)
			}
		}
	}
	expand(nil, 4)
	for steps := 0; len(layer) > 0; steps, layer, next = steps+1, next, nil {
		for i := 0; i < len(layer); i++ {
			key := 0
			for _, c := range kept {
				key = 4*key + layer[i][c]
			}
			if seen[key] {
				continue
			}
			seen[key] = true
			for k, safe := range s.Safe {
				if shortest[k] < 0 && (world{now: layer[i]}).value(safe) == 0 {
					shortest[k] = steps
				}
			}
			expand(layer[i], 1<<len(inputs))
		}
	}
	return shortest
}

// follow returns the steps of a run that breaks a condition, or -1 if it is no such run.
func (s *system) follow(run *reach.Run, safe *logic.Expr) (steps int) {
	var now state
	for i, values := range run.States {
		chosen := state{}
		for _, e := range []*logic.Expr{s.free, s.fact} {
			chosen[cell{symbol: e.Symbol()}] = number(run.Value(i, e) == logic.True)
		}
		for _, action := range values.Done {
			chosen[world{}.cell(action)] = 1
		}
		if now = s.after(now, chosen); now == nil {
			return -1
		}
		steps += number(i > 0 && s.counts(now))
	}
	if (world{now: now}).value(safe) == 1 {
		return -1
	}
	return steps
}

// compare checks the answers and the proof for a system, and counts the lengths of its shortest runs.
func (s *system) compare(t *testing.T, session *smt.Session, lengths map[int]int) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	e := reach.New(&s.Problem, s.laws, session, reach.Options{Free: s.free, Candidates: []*logic.Expr{s.formula(1, nil, false)}})
	want, valid := s.distances(), s.Problem
	valid.Safe = nil
	for i, a := range e.CheckAll(ctx, s.Safe) {
		lengths[min(want[i], 3)]++
		switch {
		case a.Reason != nil || a.Holds != (want[i] < 0):
			t.Errorf("%+v for %s, whose shortest run has %d steps", a, notation.String(s.Safe[i]), want[i])
		case a.Holds:
			valid.Safe = append(valid.Safe, s.Safe[i])
		case s.follow(a.Run, s.Safe[i]) != want[i]:
			t.Errorf("the run has %d steps, and the shortest %d", s.follow(a.Run, s.Safe[i]), want[i])
		}
	}
	if _, err := prove(t, e, &valid, s.laws, session); err != nil {
		t.Error(err)
	}
	if t.Failed() {
		_, step := s.Conjuncts()
		t.Log(strings.Join(notation.Strings(step), "\n"))
	}
}

func TestAgreesWithListingAllStates(t *testing.T) {
	z3 := smt.New(smt.Config{})
	defer z3.Close()
	for name, session := range map[string]*smt.Session{"without data or Z3": nil, "with data": z3} {
		t.Run(name, func(t *testing.T) {
			lengths := map[int]int{}
			for seed := range *seeds {
				t.Run(fmt.Sprint(seed), func(t *testing.T) { newSystem(seed, session != nil).compare(t, session, lengths) })
			}
			if t.Log(lengths); lengths[-1] < *seeds/5 || lengths[3] < *seeds/10 {
				t.Error("too few of the conditions hold, or have a long run")
			}
		})
	}
}
