// Package fallback looks for a small countermodel where the proof search or Z3
// gave no answer. It tries growing numbers of states and growing ranges of
// values, each size as one SAT problem. It is not trusted: what it finds is
// checked by the evaluator, and finding nothing proves nothing.
package fallback

import (
	"context"
	"fmt"
	"time"

	"github.com/go-air/gini"
	"github.com/go-air/gini/z"

	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/model"
	"github.com/clprove/clprove/model/shrink"
	"github.com/clprove/clprove/smt"
)

const (
	// maxStates is the last round. Its numbers go up to 2 to that power.
	maxStates = 6
	// maxWork bounds the gates and the arithmetic of one round, at about a second and 200 MiB.
	maxWork = 1_000_000
	// patience is how long the SAT solver has for one round, and slice how long it runs without looking up.
	patience = 3 * time.Second
	slice    = 50 * time.Millisecond
	// maxRejected bounds the candidates of one round that the evaluator may turn
	// down. They come from quantifiers, which are encoded for small values only.
	maxRejected = 32
)

// A Result is a countermodel, or how far there is none.
type Result struct {
	Countermodel *model.Countermodel // shrunk; nil if none was found
	// Reached is the largest size that has no countermodel, as in "up to 3 states
	// and whole numbers from -8 to 8". It is "" if not even the least was settled.
	Reached string
}

// Search looks for a model that obeys the laws and makes goal false. It ends
// with the context, and within seconds by itself. The solver may be nil.
func Search(ctx context.Context, goal *logic.Expr, laws []logic.Law, solver *smt.Session) Result {
	p, err := newProblem(goal, laws)
	if err != nil {
		return Result{}
	}
	var result Result
	complete := true
	for round := 1; round <= maxStates && (round == 1 || p.grows()); round++ {
		size := p.sizeOf(round)
		e, query := encode(ctx, p, size)
		if e.stopped() {
			break
		}
		found, outcome := e.solve(query, func(s *model.Structure) *model.Countermodel {
			c, _ := model.Refutes(ctx, s, goal, laws, solver)
			return c
		})
		if found != nil {
			return Result{Countermodel: shrink.Countermodel(ctx, found, solver)}
		}
		if outcome == outOfTime {
			break
		}
		if complete = complete && outcome == exhausted; complete {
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

// An outcome is how a round ends that finds nothing.
type outcome uint8

const (
	exhausted outcome = iota
	tooManyRejected
	outOfTime
)

// solve offers the models of the query to check until it accepts one.
func (e *encoder) solve(query z.Lit, check func(*model.Structure) *model.Countermodel) (*model.Countermodel, outcome) {
	const satisfiable, unsatisfiable = 1, -1
	sat := gini.NewV(e.Len())
	e.ToCnf(sat)
	clause := func(literals ...z.Lit) {
		for _, literal := range append(literals, z.LitNull) {
			sat.Add(literal)
		}
	}
	clause(e.T)
	clause(query)
	holds := func(literal z.Lit) bool {
		if literal.Var() > sat.MaxVar() { // it is in no clause
			return !literal.IsPos()
		}
		return sat.Value(literal)
	}
	deadline := time.Now().Add(patience)
	for rejected := 0; e.ctx.Err() == nil && time.Now().Before(deadline); {
		switch sat.Try(slice) {
		case unsatisfiable:
			return nil, exhausted
		case satisfiable:
			if found := check(e.decode(holds)); found != nil {
				return found, exhausted
			}
			if rejected++; rejected == maxRejected {
				return nil, tooManyRejected
			}
			var differs []z.Lit
			for _, input := range e.inputs {
				if holds(input) {
					input = input.Not()
				}
				differs = append(differs, input)
			}
			clause(append(differs, e.F)...)
		}
	}
	return nil, outOfTime
}
