// Package simulate looks for a run of some contracts by letting their monitors follow random ones. It is not trusted.
//
// It finds the long runs that cost package reach most, such as one through two monthly claims
// to a termination, since it computes dates and totals where reach must solve for them.
// It can never show that there is no run. Its choices have a fixed seed, so a question always gets the same answer.
package simulate

import (
	"context"
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/trace"
	"github.com/clprove/clprove/logic"
)

// Progress says what a run is good for.
type Progress uint8

// The kinds of progress.
const (
	Open    Progress = iota // it may yet lead to the goal
	Reached                 // it ends at the goal
	Lost                    // it is not to go on
)

// A Goal judges a run after each of its transitions, by what the monitor of each network has seen.
type Goal func(ends []*trace.Replayed) Progress

// A Question asks for a run on which no act is void.
type Question struct {
	Networks []*network.Network // of one module
	Begins   *logic.Expr        // when they may start
	Goal     Goal
	Focus    []*network.Clause // whose actions are tried before all others
	Brief    bool              // it is worth only a few milliseconds
}

// The work of a search, in transitions of one node, and the moves that one walk adds to a known run.
const (
	mostWork  = 3_000_000
	briefWork = 100_000
	mostMoves = 12
)

// A move is a step, or else a wait.
type move struct {
	until *big.Rat
	done  []*logic.Expr
	facts []logic.Assignment
}

// A script is a run without the ticks at which deadlines pass, so that it stays one if some moves are left out.
type script struct {
	constants []logic.Assignment
	moves     []move
}

type search struct {
	ctx context.Context
	Question
	random *rand.Rand
	vocabulary

	start  *big.Rat // nil if time does not matter
	work   int
	seen   map[sight]bool
	totals []*logic.Symbol // that the focus reads, and that a window can lower
	known  []script        // each ends with a new sight
}

// Search returns a run that reaches the goal and has no move to spare, or nil.
func Search(ctx context.Context, q Question) *trace.Run {
	s := &search{ctx: ctx, Question: q, random: rand.New(rand.NewPCG(1, 1)), vocabulary: vocabularyOf(q.Networks)}
	if s.timed {
		s.start = s.earlyEnough()
	}
	work := mostWork
	if q.Brief {
		work = briefWork
	}
	all, near := s.actions, read(q.Networks[0].Module, q.Focus)
	s.totals = slices.DeleteFunc(slices.Clone(near), func(x *logic.Symbol) bool {
		return x.History == nil || x.History.Variable != x || x.History.Window == logic.Ever
	})
	if run := s.walk(slices.DeleteFunc(slices.Clone(all), func(a *logic.Symbol) bool { return !slices.Contains(near, a) }), work/2); run != nil {
		return run
	}
	return s.walk(all, work)
}

// walk tries runs of some actions, and of those that the norms ask for, until it has done so much work in all.
func (s *search) walk(actions []*logic.Symbol, work int) *trace.Run {
	for s.actions, s.seen, s.known = actions, map[sight]bool{}, nil; s.work < work && s.ctx.Err() == nil; {
		from := script{constants: s.assign(s.constants)}
		if n := len(s.known); n > 0 && s.random.IntN(4) > 0 {
			from = s.known[max(s.random.IntN(n), s.random.IntN(n))]
		}
		w := s.play(from)
		for p, end := s.newPolicy(), len(from.moves)+mostMoves; w.progress == Open && len(w.moves) < end; {
			p.advance(w)
		}
		if w.progress == Reached {
			return s.shrink(w).ends[0].Run()
		}
	}
	return nil
}

// shrink leaves out each move that a walk can do without.
func (s *search) shrink(w *walk) *walk {
	for before := -1; before != len(w.moves); {
		before = len(w.moves)
		for i := len(w.moves) - 1; i >= 0; i = min(i, len(w.moves)) - 1 {
			if fewer := s.play(script{w.script.constants, slices.Delete(slices.Clone(w.moves), i, i+1)}); fewer.progress == Reached {
				w = fewer
			}
		}
	}
	for i := 0; i < len(w.moves); i++ { // the start of a day reads better than its last second
		if until := w.moves[i].until; until != nil && until.IsInt() && until.Num().Int64()%60 == 59 {
			moves := slices.Clone(w.moves)
			moves[i].until = new(big.Rat).Sub(until, big.NewRat(calendar.Day-1, 1))
			if rounder := s.play(script{w.script.constants, moves}); rounder.progress == Reached {
				w = rounder
			}
		}
	}
	return w
}
