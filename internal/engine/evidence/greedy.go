package evidence

import (
	"math"
	"slices"
)

const (
	// greedyAfter is how many positions are explored in breadth before a greedy play is tried.
	greedyAfter = 1 << 15
	// lookAhead is how many moves a greedy play looks past a choice for the next fixpoint.
	lookAhead = 3
	// greedyPerState is how many positions a greedy play may pass for each state that the evidence may have.
	greedyPerState = 8
)

// playGreedily looks for an endless play by making one choice at each of the prover's
// positions. A wide model can have a long lasso that no search in breadth would
// reach. It returns a game of its own, with the strategy, or nil.
func (g *game) playGreedily(maxStates int) (*game, []int32) {
	d, start := newGame(g.ctx, g.checker, g.root)
	passed := map[int32]bool{won: true}
	for open := []int32{start}; len(open) > 0; open = open[1:] {
		p := open[0]
		if passed[p] {
			continue
		}
		passed[p] = true
		if len(passed)/greedyPerState > maxStates || d.ctx.Err() != nil {
			return nil, nil
		}
		if moves := d.exploredMoves(p); d.proverMoves(p) {
			open = append(open, slices.MaxFunc(moves, func(a, b int32) int {
				return d.score(a, lookAhead) - d.score(b, lookAhead)
			}))
		} else {
			open = append(open, moves...)
		}
	}
	if strategy, wins := d.solve(start); wins && d.shortestEnds()[start] == noMove { // a play that ends must be a shortest one
		return d, strategy
	}
	return nil, nil
}

func (g *game) exploredMoves(p int32) []int32 {
	if !g.positions[p].explored {
		g.explore(p, nil)
	}
	return g.movesFrom(p)
}

// score rates a position for the prover by the next fixpoint: an outer greatest one is best, and an outer least one worst.
func (g *game) score(p int32, depth int) int {
	const most = math.MaxInt32 / 2
	switch r := int(g.positions[p].rank); {
	case p == won:
		return most
	case r != int(noRank) && r%2 == 0:
		return most - r
	case r != int(noRank):
		return r - most
	case depth == 0 || len(g.exploredMoves(p)) == 0:
		return 0
	}
	return g.score(g.movesFrom(p)[0], depth-1)
}
