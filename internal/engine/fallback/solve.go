package fallback

import (
	"context"

	"github.com/go-air/gini/z"

	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/internal/trusted/model"
)

const (
	// maxConflicts bounds the SAT solver's work on one round, at some seconds.
	maxConflicts = 50_000
	// turnConflicts come between two pauses.
	turnConflicts = 500
	// maxRejected bounds the candidates of one round that the evaluator may turn
	// down. They come from quantifiers, which are encoded for small values only.
	maxRejected = 32
)

// An outcome is how a round ends that finds nothing.
type outcome uint8

const (
	exhausted outcome = iota
	tooManyRejected
	outOfWork
)

// A circuitSolver takes the clauses of a circuit, whose literals are numbered as
// the solver's are. It makes each input false if it can, which gives the plainest model.
type circuitSolver struct {
	sat.Solver
	inputs []z.Lit
	clause []sat.Lit
}

// Add adds a literal to the clause in hand, which the null literal ends.
func (s *circuitSolver) Add(literal z.Lit) {
	if literal != z.LitNull {
		s.clause = append(s.clause, sat.Lit(literal))
		return
	}
	s.Solver.Add(s.Log.Record(s.clause))
	s.clause = s.clause[:0]
}

func (s *circuitSolver) holds(literal z.Lit) bool { return s.True(sat.Lit(literal)) }

func (s *circuitSolver) Next(int) sat.Lit {
	for _, input := range s.inputs {
		if !s.holds(input) && !s.holds(input.Not()) {
			return sat.Lit(input.Not())
		}
	}
	return sat.None // the gates follow from the inputs
}

func (s *circuitSolver) Undo(int) {}

func (s *circuitSolver) solveInTurns(ctx context.Context, assumptions []sat.Lit, pause func(work int) bool) (solved bool, err error) {
	for {
		before := s.Work()
		solved, _, err = s.Solve(ctx, assumptions, s)
		if err != sat.ErrLimit || s.Limit >= maxConflicts || !pause(s.Work()-before) {
			return solved, err
		}
		s.Limit += turnConflicts
	}
}

// solve offers the models of the query to check until it accepts one.
func (e *encoder) solve(query z.Lit, pause func(work int) bool, check func(*model.Structure) *model.Countermodel) (*model.Countermodel, outcome) {
	s := &circuitSolver{inputs: e.inputs}
	s.Limit = turnConflicts
	for range e.Len() {
		s.NewVar()
	}
	e.ToCnf(s)
	for range maxRejected {
		solved, err := s.solveInTurns(e.ctx, []sat.Lit{sat.Lit(e.T), sat.Lit(query)}, pause)
		if err != nil {
			return nil, outOfWork
		}
		if !solved {
			return nil, exhausted
		}
		if found := check(e.decode(s.holds)); found != nil {
			return found, exhausted
		}
		for _, input := range e.inputs { // the next must differ in one
			if s.holds(input) {
				input = input.Not()
			}
			s.Add(input)
		}
		s.Add(z.LitNull)
	}
	return nil, tooManyRejected
}
