// Package inputs looks for a call that breaks the contract of a procedure, among those with few
// objects, short arrays and few rounds of each loop. It is not trusted: what it finds counts
// only once package concrete has replayed it.
package inputs

import (
	"context"
	"fmt"

	"github.com/clprove/clprove/internal/trusted/concrete"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

// A bound is how far one round of the search goes.
type bound struct {
	instances int // of each sort
	entries   int // of an array, and of a map or a set of numbers
	rounds    int // of each loop
	depth     int // of the calls of one procedure
}

// The rounds, in the order in which they have found most faults soonest.
var forProcedures = []bound{{2, 2, 3, 2}, {3, 4, 5, 4}, {3, 3, 12, 6}}

// A Result is a run that breaks the claim, or else how far the search came.
type Result struct {
	Run     *concrete.Run
	Story   *concrete.Story
	Reached string // a phrase that follows "no run", or ""
}

// Search goes on until it finds a run, reaches its bounds, or the context ends.
func Search(ctx context.Context, module *spec.Module, claim *spec.Claim, solver *smt.Session) Result {
	s := &search{ctx: ctx, module: module, claim: claim, solver: solver}
	if s.procedures(true) {
		s.procedures(false)
	}
	return s.Result
}

type search struct {
	Result
	ctx     context.Context
	module  *spec.Module
	claim   *spec.Claim
	solver  *smt.Session
	best    bound
	tooHard bool // the last query had no answer
}

// find looks for values that make the condition true, and replays the run that
// they give. It reports whether there certainly are none.
func (s *search) find(w *world, condition *logic.Expr, fill func(solution, *concrete.Run)) (none bool) {
	condition = w.ground(condition)
	if condition == logic.Never {
		return true
	}
	problem := logic.And(logic.And(w.facts...), condition)
	found, err := s.solver.SolveRoughly(s.ctx, []smt.State{{Formulas: []*logic.Expr{problem}}})
	s.tooHard = err != nil
	if found.Unsat || s.tooHard {
		return found.Unsat
	}
	for _, wish := range []*logic.Expr{w.empty, logic.True} {
		if nicer, err := s.solver.Solve(s.ctx, []smt.State{{Formulas: []*logic.Expr{problem, wish}}}); err == nil && !nicer.Unsat {
			found = nicer
			break
		}
	}
	values := solution{w, map[*logic.Expr]*logic.Expr{}}
	for _, a := range found.Constants {
		values.values[a.Target] = a.Value
	}
	run := &concrete.Run{Population: map[string][]string{}}
	for _, sort := range s.module.Sorts {
		if sort.Kind == logic.Opaque {
			run.Population[sort.Name] = values.texts(w.population[sort])
		}
	}
	if party := s.module.Party; w.inUse(party) {
		run.Population[party.Name] = values.texts(w.population[party])
	}
	for _, t := range w.order {
		run.Inputs = append(run.Inputs, values.entriesOf(t)...)
	}
	for _, a := range w.answers {
		if values.value(a.made) == logic.True {
			run.Answers = append(run.Answers, values.answer(a))
		}
	}
	fill(values, run)
	if story, err := concrete.Replay(s.ctx, s.module, s.claim, run, s.solver); err == nil {
		s.Run, s.Story = run, story
	}
	return false
}

// inUse reports whether some unknown has a sort without structure.
func (w *world) inUse(sort *logic.Sort) bool {
	for s := range w.unknowns {
		if s.Sort == sort && sort.Kind == logic.Opaque {
			return true
		}
	}
	return false
}

func (s solution) answer(a answer) concrete.Answer {
	told := concrete.Answer{Procedure: a.procedure.Name}
	if a.instance != nil {
		told.Instance = concrete.Text(a.instance[0])
	}
	for _, t := range a.tables {
		for _, e := range s.entriesOf(t) {
			if a.instance == nil || e.Args[0] == told.Instance {
				e.Args = e.Args[len(e.Args)-len(t.symbol.Params):]
				told.Entries = append(told.Entries, e)
			}
		}
	}
	return told
}

// procedures goes through all the bounds. It reports whether haste may have made it miss a run.
func (s *search) procedures(hasty bool) (guessed bool) {
	for _, b := range forProcedures {
		complete, recurses := true, false
		for _, p := range s.claim.System.Procedures {
			w := newWorld(s.ctx, s.module, s.claim, b)
			w.hasty = hasty
			complete = s.procedure(w, p) && !w.guessed && complete
			recurses, guessed = recurses || w.recurses, guessed || w.guessed
			if s.Run != nil {
				return false
			}
		}
		if complete && b.entries >= s.best.entries {
			s.best, s.Reached = b, fmt.Sprintf("with up to %d entries in an array and %d rounds of a loop", b.entries, b.rounds)
			if recurses {
				s.Reached += fmt.Sprintf(", and calls up to %d deep,", b.depth)
			}
		}
	}
	return guessed
}

func (s *search) procedure(w *world, p *spec.Procedure) (none bool) {
	c := w.compiler()
	statements := symbolic.Asserting(c.Verify(p))
	return s.ctx.Err() == nil && s.find(w, c.faults(logic.Execute(c.unmade(nil), statements), logic.True), func(_ solution, run *concrete.Run) { run.Procedure = p.Name })
}
