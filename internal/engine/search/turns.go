package search

import (
	"context"
	"errors"
	"iter"
	"math"

	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/internal/engine/fallback"
	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/logic"
)

// A sideSearch is another search on the same goal, run a little at a time.
type sideSearch struct {
	run   iter.Seq[int] // it yields how much more work it has done
	next  func() (work int, going bool)
	stop  func()
	work  int
	ended bool
	found Finding
	err   error
}

// errSettled ends the main search once a side search has the answer.
var errSettled = errors.New("the goal is settled")

func newSideSearch(run func(pause func(work int) bool) (Finding, error)) *sideSearch {
	side := &sideSearch{stop: func() {}}
	side.run = func(pause func(int) bool) { side.found, side.err = run(pause) }
	return side
}

// goOn lets the search do so much work in all, and bails out if it then has the answer.
func (side *sideSearch) goOn(work int) {
	if side.next == nil {
		side.next, side.stop = iter.Pull(side.run)
	}
	for !side.ended && side.work < work {
		more, going := side.next()
		side.work, side.ended = side.work+more, !going
	}
	if side.settled() {
		bailout.With(errSettled)
	}
}

func (side *sideSearch) settled() bool {
	return side.found.Proof != nil || side.found.Countermodel != nil || side.err != nil
}

func (t task) smallModels(ctx context.Context) *sideSearch {
	return newSideSearch(func(pause func(int) bool) (Finding, error) {
		return Finding{Countermodel: fallback.InTurns(ctx, t.goal, t.laws, nil, pause).Countermodel}, nil
	})
}

// The lasso search mostly needs little work or very much. So it has a small share
// for as long as speculation is likely to help the main search, and then most of the work.
const (
	turnWork                = 50_000
	earlyWork               = 1 << 24
	earlyDivisor, lateTimes = 8, 3
	branchingCost           = 8 // its work counts so many times once it can no longer find every model
)

// lassos returns the lasso search, and has it take turns with s once that has had a head start.
func (t task) lassos(s *search, laws []*logic.Expr) *sideSearch {
	side := newSideSearch(func(pause func(int) bool) (Finding, error) {
		found, err := t.byLasso(s.ctx, laws, pause)
		if errors.Is(err, ErrNoProof) || errors.Is(err, errSettled) {
			err = nil // it has no answer, but the main search may
		}
		return found, err
	})
	s.turn = timer{s.headStart(), func() {
		side.goOn(headStart + s.work()/earlyDivisor + lateTimes*max(s.work()-earlyWork, 0))
		if s.turn.at = s.work() + turnWork; side.ended {
			s.turn.at = math.MaxInt
		}
	}}
	return side
}

func (t task) byLasso(ctx context.Context, laws []*logic.Expr, pause func(work int) bool) (found Finding, err error) {
	defer bailout.Catch(&err)
	l := &lasso{search: newSearch(ctx), invariant: sat.None, pursuits: map[sat.Lit]*pursuit{}, rivals: map[[2]sat.Lit]bool{}}
	defer l.recycle()
	told := 0
	l.turn = timer{turnWork, func() {
		work := l.work() - told
		if len(l.rivals) > 0 {
			work *= branchingCost
		}
		if !pause(work) {
			bailout.With(errSettled)
		}
		told, l.turn.at = l.work(), l.work()+turnWork
	}}
	always := invariants.in(logic.Not(t.formula))
	root := l.pose(always.formula(), laws)
	if always.joined != nil {
		l.invariant = l.lit(always.joined)
	}
	st, proof := l.run(root)
	switch {
	case proof != nil:
		return Finding{Proof: always.restore(proof)}, nil
	case !t.refute:
		return Finding{}, ErrNoProof
	}
	return t.judge(ctx, l.structure(st))
}
