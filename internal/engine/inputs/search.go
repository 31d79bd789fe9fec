// Package inputs looks for what breaks a claim when it is executed: a call of a procedure, or the events of a system.
// It tries random calls on the interpreter, and asks Z3 for inputs with few objects, short arrays, few rounds of each loop and few steps.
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

var small, larger, deep = bound{2, 2, 3, 2}, bound{3, 4, 5, 4}, bound{3, 3, 12, 6}

// queryWork is what each way of asking a question about a call gets.
const queryWork smt.Work = 500

// A Result is a run that breaks the claim, or else how far the search came.
type Result struct {
	Run     *concrete.Run
	Reached string // a phrase that follows "no run", or ""
	Cut     bool   // more work would take it further
	// Annotation is a call that keeps the contract, but in which a loop's invariant or frame, or a measure, is false; or nil.
	Annotation *concrete.Story
	Weakness   *Weakness // or nil
}

type search struct {
	Result
	ctx         context.Context
	module      *spec.Module
	claim       *spec.Claim
	solver      *smt.Session
	allowsShort map[*spec.Procedure]bool // a random call with short arrays has met its precondition
}

// Search looks for a call that breaks a claim about procedures, until it reaches its bounds or the context ends.
func Search(ctx context.Context, module *spec.Module, claim *spec.Claim, solver *smt.Session) Result {
	s := &search{ctx: ctx, module: module, claim: claim, solver: solver, allowsShort: map[*spec.Procedure]bool{}}
	each := func(try func(*spec.Procedure)) {
		for _, p := range claim.System.Procedures {
			if s.Run == nil && ctx.Err() == nil {
				try(p)
			}
		}
	}
	// within tries a bound on all the procedures, and reports whether Z3 could answer.
	within := func(b bound) bool {
		worst, recurses := none, false
		each(func(p *spec.Procedure) {
			w, outcome := s.solve(p, b, mode{})
			worst, recurses = max(worst, outcome), recurses || w.recurses
		})
		if worst == none && ctx.Err() == nil && b != deep {
			s.Reached = fmt.Sprintf("with up to %d entries in an array and %d rounds of a loop", b.entries, b.rounds)
			if recurses {
				s.Reached += fmt.Sprintf(", and calls up to %d deep,", b.depth)
			}
		}
		return worst != tooHard
	}
	heap, ghosts := false, false
	each(func(p *spec.Procedure) {
		if p.Heap != nil { // Z3 gives the plainest numbers, but objects are far cheaper to try than to solve for
			heap, ghosts = true, ghosts || hasGhosts(p)
			s.test(p, 0)
		}
	})
	solvable := !ghosts && within(small)
	each(func(p *spec.Procedure) { s.test(p, 1) })
	if !solvable {
		each(s.shapes)
	}
	overflows := slices.ContainsFunc(claim.System.Checks, func(c spec.Check) bool { return c.Kind == spec.NoOverflow })
	each(func(p *spec.Procedure) {
		if solvable && heap && (overflows || !s.allowsShort[p]) {
			s.solve(p, small, mode{long: true})
		}
	})
	each(func(p *spec.Procedure) {
		if lengths := askedLengths(p); solvable && lengths != nil && !s.allowsShort[p] {
			s.solve(p, bound{2, lengths[len(lengths)-1], small.rounds, small.depth}, mode{})
		}
	})
	each(func(p *spec.Procedure) { s.weaken(p, small) })
	solvable = solvable && within(larger)
	each(func(p *spec.Procedure) {
		if solvable {
			s.weaken(p, larger)
		}
	})
	if solvable && (!heap || s.Annotation != nil || s.Weakness != nil) { // else a proof is the likelier
		each(func(p *spec.Procedure) {
			if s.Annotation == nil && annotated(p) {
				s.solve(p, small, mode{audits: true})
			}
		})
		within(deep)
	}
	return s.Result
}

// Try returns a run that breaks the claim, if the values of a model of a failed check are one, or else nil. The procedures have no heap.
func Try(ctx context.Context, module *spec.Module, claim *spec.Claim, values []logic.Assignment, solver *smt.Session) *concrete.Run {
	var entries []concrete.Entry
	for _, a := range values {
		if s := a.Target.Symbol(); s != nil && a.Value.Sort().Key == nil {
			e := concrete.Entry{Name: s.Name, Value: concrete.Text(a.Value)}
			for _, arg := range a.Target.Args() {
				e.Args = append(e.Args, concrete.Text(arg))
			}
			entries = append(entries, e)
		}
	}
	s := &search{ctx: ctx, module: module, claim: claim, solver: solver}
	for _, p := range claim.System.Procedures {
		if s.try(p, &concrete.Run{Procedure: p.Name, Inputs: entries}, concrete.Trial{}, solver) == nil {
			break
		}
	}
	return s.Run
}

// hasGhosts reports whether an object that a procedure is given may hold a sequence or a set. No random value suits those.
func hasGhosts(p *spec.Procedure) bool {
	classes := map[*spec.Type]int{}
	for _, v := range roots(p) {
		needs(v.Type, 1, classes)
	}
	for class := range classes {
		if slices.ContainsFunc(class.Fields, func(v *spec.Var) bool { return v.Value.Sort.Key != nil }) {
			return true
		}
	}
	return false
}

func annotated(p *spec.Procedure) bool {
	for s := range spec.Statements(p.Body) {
		if s.Invariants != nil || s.Decreases != nil {
			return true
		}
	}
	return false
}

// An outcome is what Z3 has said of the calls within a bound.
type outcome uint8

const (
	none outcome = iota
	some         // of which the interpreter may not have agreed
	tooHard
)

// solve asks Z3 for a call within a bound, and tries it.
func (s *search) solve(p *spec.Procedure, b bound, m mode) (w *world, _ outcome) {
	for _, m.hasty = range []bool{true, false} {
		var run *concrete.Run
		err := concrete.Try(func() {
			w = newWorld(s.ctx, s.module, s.claim, p, b, m)
			c := w.compiler()
			statements := symbolic.Asserting(c.Verify(p))
			if values := w.solve(smt.Allowing(s.ctx, queryWork), s.solver, c.faults(logic.Execute(c.unmade(logic.Store{}), statements), logic.True)); values != nil {
				run = values.run(s.module)
			}
		})
		switch {
		case err != nil:
			return new(world), tooHard
		case run == nil:
			return w, none
		case s.try(p, run, concrete.Trial{Audits: true}, s.solver) == nil || !w.guessed || m != mode{hasty: true}:
			return w, some
		}
	}
	return w, some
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
	s.Run = s.shrunk(p, story, trial, solver).Run
	return nil
}
