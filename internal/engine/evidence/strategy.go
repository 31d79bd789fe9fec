package evidence

import (
	"slices"

	"github.com/clprove/clprove/internal/base/parity"
)

// noMove stands in a strategy for a position from which the play cannot be made to end.
const noMove = -1

// solve reports whether the prover wins from start without leaving what is
// explored, and by which moves. It ends a play where it can, in the fewest steps.
func (g *game) solve(start int32) (strategy []int32, wins bool) {
	strategy = g.shortestEnds()
	if strategy[start] != noMove {
		return strategy, true
	}
	if !slices.ContainsFunc(g.positions[won+1:], func(p position) bool { return p.rank != noRank && p.rank%2 == 0 }) {
		return nil, false // without a greatest fixpoint, no endless play is won
	}
	// The prover is Even. A position that is settled either way leads only to itself.
	nodes := make([]parity.Node, len(g.positions))
	for p := range int32(len(nodes)) {
		switch moves := g.movesFrom(p); {
		case strategy[p] != noMove:
			nodes[p] = parity.Node{Priority: int(parity.Even), Moves: []int32{p}}
		case !g.positions[p].explored:
			nodes[p] = parity.Node{Priority: int(parity.Odd), Moves: []int32{p}}
		case g.proverMoves(p): // the earliest found makes the shortest loop
			nodes[p] = parity.Node{
				Owner: parity.Even, Priority: int(g.positions[p].rank), Moves: slices.Sorted(slices.Values(moves)),
			}
		default:
			nodes[p] = parity.Node{Owner: parity.Odd, Priority: int(g.positions[p].rank), Moves: moves}
		}
	}
	solution, err := parity.Solve(g.ctx, nodes)
	for p, move := range strategy {
		if move == noMove {
			strategy[p] = solution.Move[p]
		}
	}
	return strategy, err == nil && solution.Winner[start] == parity.Even
}

// shortestEnds works backwards from the positions where a play ends, one step of the model at a time.
func (g *game) shortestEnds() (strategy []int32) {
	sources := g.sources()
	strategy = slices.Repeat([]int32{noMove}, len(g.positions))
	waiting := make([]int32, len(g.positions)) // how many more of its moves must be known to end
	var level []int32
	for p := range int32(len(g.positions)) {
		waiting[p] = int32(len(g.movesFrom(p)))
		if g.proverMoves(p) {
			waiting[p] = 1
		} else if waiting[p] == 0 && g.positions[p].explored {
			strategy[p] = won
			level = append(level, p)
		}
	}
	for len(level) > 0 {
		var next []int32
		for i := 0; i < len(level); i++ {
			for _, p := range sources(level[i]) {
				waiting[p]--
				if waiting[p] != 0 {
					continue
				}
				strategy[p] = level[i]
				if isModal(g.positions[p].node) {
					next = append(next, p)
				} else {
					level = append(level, p)
				}
			}
		}
		level = next
	}
	return strategy
}

// sources returns a function that lists the positions with a move to p.
func (g *game) sources() func(p int32) []int32 {
	first, from := make([]int32, len(g.positions)+2), make([]int32, len(g.moves))
	for _, next := range g.moves {
		first[next+2]++
	}
	for i := 2; i < len(first); i++ {
		first[i] += first[i-1]
	}
	for p := range int32(len(g.positions)) {
		for _, next := range g.movesFrom(p) {
			from[first[next+1]] = p
			first[next+1]++
		}
	}
	return func(p int32) []int32 { return from[first[p]:first[p+1]] }
}
