package reach

import (
	"maps"
	"slices"

	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/internal/trusted/safety"
	"github.com/clprove/clprove/logic"
)

// A run is sought by unrolling the whole system, with room in each step for only so many of each action.
// All instances that can come into force are then known beforehand, as terms, and each guarded quantifier is written out.

// A room says how many of each action a transition may hold.
type room map[*logic.Symbol]int

// A place is where a step may hold one action.
type place struct {
	used *logic.Expr
	args []*logic.Expr
}

// An unrolling is the shape of the runs that a solver looks among.
type unrolling struct {
	rooms  []room // by frame
	isFree []bool
	places map[slot][]place
	slots  []slot // of those, in order
}

// realise looks for a run that follows a path. If there is none, it guesses at invariants of
// the relations that stand in the way, tries with more free transitions and actions, or tracks those relations.
func (q *search) realise(path *obligation) (run *Run) {
	const attempts, briefly = 3, 1000
	more, relations := room{}, []*logic.Symbol{}
	for attempt := 0; attempt < attempts && (attempt < 2 || len(relations) == 0); attempt++ {
		var blamed []*logic.Symbol
		search := func() { run, blamed = q.unroll(path, attempt*(2*attempt+1), more) }
		if len(relations) == 0 {
			search()
		} else {
			q.briefly(briefly, search)
		}
		for _, symbol := range blamed {
			if symbol.Kind == logic.ActionName {
				more[symbol] = 1
			} else if (attempt == 0 || len(relations) == 0) && !slices.Contains(q.step.tracked, symbol) {
				relations = with(relations, symbol)
			}
		}
		if run != nil || attempt > 0 && q.conjecture(relations) {
			return run
		}
	}
	switch {
	case len(relations) > 0:
		q.step.tracked = append(q.step.tracked, relations...)
	case q.step.thorough:
		bailout.With(errStuck)
	default:
		q.step.thorough, q.start.thorough = true, true
	}
	return nil
}

// beside returns the constraints that only pace relations on which neither the condition nor another constraint depends.
// More free transitions would satisfy them, which is not so for one that a free transition can break.
func (q *search) beside() map[*fact]bool {
	pacing, reached := map[*fact]bool{}, map[*logic.Expr]bool{}
	if q.free == logic.Never {
		return pacing
	}
	cone := map[*logic.Symbol]bool{}
	var reach func(e *logic.Expr)
	reach = func(e *logic.Expr) {
		if !reached[e] {
			reached[e] = true
			if d := q.definitions[e.Symbol()]; d != nil && !cone[d.Symbol] {
				cone[d.Symbol] = true
				reach(d.Then)
			}
			for _, arg := range e.Args() {
				reach(arg)
			}
		}
	}
	reach(q.safe)
	for in := q.scope; in != nil; in = in.outer {
		for _, f := range in.step.all {
			if f.paces == nil && f.guarded && !f.formula.Has(logic.ReadsStep) && contains(f.formula, q.free) && occursOnly(q.free, f.formula, true) {
				f.paces = slices.DeleteFunc(logic.Symbols(f.formula), func(s *logic.Symbol) bool { return q.definitions[s] == nil })
			}
			if pacing[f] = len(f.paces) > 0; !pacing[f] {
				reach(f.formula)
			}
		}
	}
	maps.DeleteFunc(pacing, func(f *fact, paces bool) bool {
		return !paces || slices.ContainsFunc(f.paces, func(s *logic.Symbol) bool { return cone[s] })
	})
	return pacing
}

// deepen tries longer and longer runs of the actions that have come up.
func (q *search) deepen() *Run {
	const padding = 3
	actions := room{}
	for at := range q.step.cells {
		if at.symbol.Kind == logic.ActionName {
			actions[at.symbol] = 1
		}
	}
	for q.length = max(q.length, q.top); ; q.length++ {
		for _, path := range []*obligation{{}, {next: new(obligation), free: true}} {
			if path.free && q.free == logic.Never {
				continue
			}
			for range q.length {
				path = &obligation{next: path}
			}
			if run, _ := q.unroll(path, padding, actions); run != nil {
				return run
			}
		}
	}
}

// unroll looks for a run along a path, with more free transitions between its steps, and more room in its
// steps. If there is none, it returns the relations and the actions on which that rests.
func (q *search) unroll(path *obligation, padding int, more room) (_ *Run, blamed []*logic.Symbol) {
	s := q.firstState()
	defer s.release()
	s.shape = &unrolling{rooms: []room{nil}, isFree: []bool{false}, places: map[slot][]place{}}
	var goals []placed
	last := 0
	advance := func(free bool, own room) {
		last++
		s.addStep(q.scope, last)
		s.layers = append(s.layers, &layer{index: &q.complete, frame: last})
		all, kind := room{}, q.free
		if !free {
			maps.Copy(all, more)
			kind = logic.Not(kind)
		}
		for action, n := range own {
			all[action] += n
		}
		s.shape.rooms, s.shape.isFree, goals = append(s.shape.rooms, all), append(s.shape.isFree, free), append(goals, placed{kind, last})
	}
	for o, afterStep := path, true; o != nil; o, afterStep = o.next, !o.free {
		if afterStep || padding == 0 {
			goals = append(goals, placed{logic.Not(o.denial()), last})
		}
		for i := 0; i < padding && afterStep && o.next != nil && q.free != logic.Never; i++ {
			advance(true, nil)
		}
		if o.next != nil {
			advance(o.free, o.actions)
		}
	}
	goals = append(goals, placed{logic.Not(q.safe), last})
	if now := logic.Ref(logic.Now); len(q.scopes[0].step.byUse[key{symbol: logic.Now}]) > 0 { // a later run cannot be written down
		goals = append(goals, placed{atMost(now, logic.Integer(calendar.Date(9000, 1, 1)*calendar.Day)), last})
	}
	beside := q.beside()
	for _, in := range s.layers {
		for _, f := range in.all {
			if !f.defines && !beside[f] && s.possible(f.breach, in.frame, nil) {
				goals = append(goals, placed{f.formula, in.frame})
			}
		}
	}
	lits := s.each(goals)
	s.spend(len(goals))
	for ; s.solve(lits...); s.deepest++ {
		if s.incomplete != s.pass {
			s.preferUsualValues()
			return s.run(last), nil
		}
		if s.deepest > usualDepth {
			bailout.With(ErrNoInvariant) // it may take infinitely many instances
		}
	}
	var atoms []*logic.Expr
	s.derivation(s.core, map[sat.ID]bool{}, func(id sat.ID) {
		for _, l := range s.sat.Log.Lits(id) {
			if e := s.node(l).expr; e.Op() != logic.OpAnd || s.node(l).kind == alias && s.node(s.node(l).a).expr == logic.True {
				atoms = append(atoms, e)
			}
		}
	})
	return nil, slices.DeleteFunc(logic.Symbols(atoms...), func(symbol *logic.Symbol) bool {
		return symbol.Kind != logic.ActionName && (symbol.Kind != logic.Variable || symbol.Sort != logic.Bool || symbol == q.free.Symbol())
	})
}

// derivation visits the clauses from which one comes, each after its own premises.
func (s *solver) derivation(id sat.ID, seen map[sat.ID]bool, visit func(sat.ID)) {
	if !seen[id] {
		seen[id] = true
		for _, premise := range s.sat.Log.Premises(id) {
			s.derivation(premise, seen, visit)
		}
		visit(id)
	}
}

// defineAction defines the cell of an action by the places that its step has for it.
func (s *solver) defineAction(c *cell) {
	at, count := slot{symbol: c.symbol, frame: c.frame}, 0
	if c.frame > 0 {
		count = s.shape.rooms[c.frame][c.symbol]
	}
	for range count - len(s.shape.places[at]) {
		p := place{used: s.fresh(logic.Bool, 0)}
		for _, param := range c.symbol.Params {
			p.args = append(p.args, s.fresh(param.Sort, 0))
		}
		s.shape.places[at], s.shape.slots = append(s.shape.places[at], p), with(s.shape.slots, at)
	}
	params := witnesses(c.symbol.Params)
	for _, x := range params {
		s.variables[x] = true
	}
	var atLeast func(n int, places []place) *logic.Expr
	atLeast = func(n int, places []place) *logic.Expr {
		if n == 0 || n > len(places) {
			return logic.Truth(n == 0)
		}
		here := logic.And(places[0].used, logic.AllEqual(logic.Refs(params), places[0].args))
		return logic.Or(logic.And(here, atLeast(n-1, places[1:])), atLeast(n, places[1:]))
	}
	c.definition, c.value = &safety.Definition{Params: params}, atLeast(c.times, s.shape.places[at])
}

// writeOut makes a wide conjunction, or a quantifier whose variables are guarded, stand for those of its parts that can be false.
func (s *solver) writeOut(l sat.Lit) {
	var parts []*logic.Expr
	e, frame := s.node(l).expr, s.node(l).frame
	if e.Op() == logic.OpAnd {
		for _, f := range s.wide[e].all {
			if s.possible(f.breach, frame, nil) {
				parts = append(parts, f.formula)
			}
		}
		if len(parts) < len(s.wide[e].all) {
			s.equate(l, byInstance, safety.All(parts), frame)
		} else {
			s.node(l).kind = conjunction
			s.gate(l)
		}
		return
	}
	b, seen := s.block(e), map[int32]bool{}
	guarded := s.match(b.breach, frame, nil, func(env bindings) bool {
		terms := env.terms(b.variables)
		if slices.Contains(terms, nil) {
			return false
		}
		if path := s.path(0, terms...); !seen[path] {
			seen[path], parts = true, append(parts, instance(e, terms))
		}
		return true
	})
	if guarded {
		s.equate(l, byInstance, safety.All(parts), frame)
	}
}
