// Package inputs looks for a call that breaks the contract of a procedure. It tries random inputs on the
// interpreter, and asks Z3 for one with few objects, short arrays and few rounds of each loop.
// It is not trusted: what it finds counts only once package concrete has replayed it.
package inputs

import (
	"context"
	"fmt"
	"slices"

	"github.com/clprove/clprove/internal/trusted/concrete"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/symbolic"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

// A bound is how far one question to Z3 goes.
type bound struct {
	instances int // of each sort; the heap has two fewer spare objects
	entries   int // of an array, and of a map or a set of numbers
	rounds    int // of each loop
	depth     int // of the calls of one procedure
}

// bounds are in the order in which they have found most faults soonest.
var bounds = []bound{{2, 2, 3, 2}, {3, 4, 5, 4}, {3, 3, 12, 6}}

// queryWork is what each way of asking a question gets.
const queryWork smt.Work = 500

// A Result is a run that breaks the claim, or else how far the search came.
type Result struct {
	Run     *concrete.Run
	Story   *concrete.Story
	Reached string // a phrase that follows "no run", or ""
	// Annotation is a call that keeps the contract, but in which a loop's invariant or frame, or a measure, is false; or nil.
	Annotation *concrete.Story
}

type search struct {
	Result
	ctx    context.Context
	module *spec.Module
	claim  *spec.Claim
	solver *smt.Session
}

// Search goes on until it finds a run, reaches its bounds, or the context ends.
func Search(ctx context.Context, module *spec.Module, claim *spec.Claim, solver *smt.Session) Result {
	s := &search{ctx: ctx, module: module, claim: claim, solver: solver}
	all := func(try func(*spec.Procedure) bool) bool {
		return !slices.ContainsFunc(claim.System.Procedures, func(p *spec.Procedure) bool { return s.Run != nil || ctx.Err() != nil || !try(p) })
	}
	// Z3 gives the plainest numbers, but objects are far cheaper to try than to solve for.
	all(func(p *spec.Procedure) bool { return p.Heap == nil || s.test(p, 0) })
	solvable := true
	for i, b := range bounds {
		recurses := false
		solvable = solvable && all(func(p *spec.Procedure) bool {
			w, settled := s.solve(p, b, mode{})
			recurses = recurses || w.recurses
			return settled
		})
		if solvable && i < len(bounds)-1 {
			s.Reached = fmt.Sprintf("with up to %d entries in an array and %d rounds of a loop", b.entries, b.rounds)
			if recurses {
				s.Reached += fmt.Sprintf(", and calls up to %d deep,", b.depth)
			}
		}
		if i > 0 {
			continue
		}
		all(func(p *spec.Procedure) bool {
			if s.test(p, 1) && s.Annotation == nil && annotated(p) {
				s.solve(p, b, mode{audits: true})
			}
			if s.Run == nil && p.Heap != nil && slices.ContainsFunc(claim.System.Checks, func(c spec.Check) bool { return c.Kind == spec.NoOverflow }) {
				s.solve(p, b, mode{long: true})
			}
			return true
		})
	}
	return s.Result
}

func annotated(p *spec.Procedure) bool {
	for s := range spec.Statements(p.Body) {
		if s.Invariants != nil || s.Decreases != nil {
			return true
		}
	}
	return false
}

// solve asks Z3 for a call within a bound. It reports whether there certainly is none.
func (s *search) solve(p *spec.Procedure, b bound, m mode) (w *world, none bool) {
	for _, m.hasty = range []bool{true, false} {
		w = newWorld(s.ctx, s.module, s.claim, p, b, m)
		var values *solution
		err := concrete.Try(func() {
			c := w.compiler()
			statements := symbolic.Asserting(c.Verify(p))
			values = w.solve(s.solver, c.faults(logic.Execute(c.unmade(), statements)))
		})
		if err != nil || values == nil {
			return w, err == nil
		}
		var run *concrete.Run
		if concrete.Try(func() { run = values.run(s.module) }) != nil || s.try(p, run, concrete.Trial{Audits: true}, s.solver) != nil && !w.guessed || s.Run != nil || m != (mode{hasty: true}) {
			break
		}
	}
	return w, false
}

// try replays a run, and keeps it if it breaks the contract or an annotation. The error says why it does neither.
func (s *search) try(p *spec.Procedure, run *concrete.Run, trial concrete.Trial, solver *smt.Session) error {
	trial.Audits = trial.Audits && s.Annotation == nil
	story, err := trial.Replay(s.ctx, s.module, s.claim, run, solver)
	switch {
	case err != nil:
		return err
	case story.Fault.Annotation:
		s.Annotation, trial.Audits = s.shrunk(p, story, trial, solver), false
		return s.try(p, run, trial, solver)
	}
	trial.Audits = false
	s.Story = s.shrunk(p, story, trial, solver)
	s.Run = s.Story.Run
	return nil
}
