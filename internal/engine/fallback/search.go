// Package fallback looks for a small countermodel where the proof search or Z3
// gave no answer. It tries growing numbers of states and growing ranges of
// values, each size as one SAT problem. It is not trusted: what it finds is
// checked by the evaluator, and finding nothing proves nothing.
package fallback

import (
	"context"
	"fmt"

	"github.com/clprove/clprove/internal/engine/shrink"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

const (
	// maxStates is the last round. Its numbers go up to 2 to that power.
	maxStates = 6
	// maxWork bounds the gates and the arithmetic of one round, at about a second and 200 MiB.
	maxWork = 1_000_000
	// gateWork is what a gate costs, in a solver's units.
	gateWork = 60
)

// A Result is a countermodel, or how far there is none.
type Result struct {
	Countermodel *model.Countermodel // shrunk; nil if none was found
	// Reached is the largest size that has no countermodel, as in "up to 3 states
	// and whole numbers from -8 to 8". It is "" if not even the least was settled.
	Reached string
}

// Search looks for a model that obeys the laws and makes goal false. It ends
// with the context, or when a round takes too much work. The solver may be nil.
func Search(ctx context.Context, goal *logic.Expr, laws []logic.Law, solver *smt.Session) Result {
	return InTurns(ctx, goal, laws, solver, func(int) bool { return true })
}

// InTurns is [Search], which often tells pause how much more work it has done, in
// the units of the SAT solver. It ends when pause returns false.
func InTurns(ctx context.Context, goal *logic.Expr, laws []logic.Law, solver *smt.Session, pause func(work int) bool) Result {
	p, err := newProblem(goal, laws)
	if err != nil {
		return Result{}
	}
	var result Result
	complete := true
	for round := 1; round <= maxStates && (round == 1 || p.grows()); round++ {
		size := p.sizeOf(round)
		e, query := encode(ctx, p, size)
		if e.stopped() || !pause(gateWork*(e.work+e.Len())) {
			break
		}
		found, outcome := e.solve(query, pause, func(s *model.Structure) *model.Countermodel {
			c, _ := model.Refutes(ctx, s, goal, laws, solver)
			return c
		})
		if found != nil {
			return Result{Countermodel: shrink.Countermodel(ctx, found, solver)}
		}
		if outcome == outOfWork {
			break
		}
		complete = complete && outcome == exhausted
		if complete {
			result.Reached = p.describe(size)
		}
	}
	return result
}

// A size bounds the models of one round.
type size struct {
	states int
	radius int // of the whole numbers around zero
	copies int // of one action with arguments in one step, and of the values of an opaque sort
}

func (p *problem) sizeOf(round int) size {
	s := size{states: round, radius: 1 << round, copies: min(round, 3)}
	if !p.modal {
		s.states = 1
	}
	return s
}

func (p *problem) grows() bool { return p.modal || p.numeric || p.counts }

func (p *problem) describe(s size) string {
	text := "1 state"
	if s.states > 1 {
		text = fmt.Sprintf("up to %d states", s.states)
	}
	if p.counts {
		text += fmt.Sprintf(", %d of each sort and of each action with arguments", s.copies)
	}
	if p.numeric {
		text += fmt.Sprintf(" and whole numbers from %d to %d", -s.radius, s.radius)
	}
	return text
}
