package evidence

import "slices"

// A solver finds who wins the explored part of a game, by Zielonka's algorithm.
// The doubter wins at what is not explored.
type solver struct {
	*game
	first, from []int32 // the positions that lead to each, in one array
	removed     []bool  // it is outside the subgame in hand
	waiting     []int32 // during an attraction, how many of its moves have yet to be attracted
	strategy    []int32
}

// solve reports whether the prover wins from start, and how. Where a play can
// be made to end, the strategy ends it in the fewest steps.
func solve(g *game, start int32) (strategy []int32, wins bool) {
	size := len(g.positions)
	s := solver{game: g, removed: make([]bool, size), waiting: make([]int32, size), strategy: make([]int32, size)}
	s.reverse()
	var ends, unexplored, rest []int32
	for p := range int32(size) {
		switch {
		case !g.positions[p].explored:
			unexplored = append(unexplored, p)
		case len(g.movesFrom(p)) == 0:
			ends = append(ends, p)
		}
	}
	if s.attract(true, ends); s.removed[start] {
		return s.strategy, true
	}
	if s.attract(false, unexplored); s.removed[start] {
		return nil, false
	}
	for p := range int32(size) {
		if !s.removed[p] {
			rest = append(rest, p)
		}
	}
	proverWins, _ := s.divide(rest)
	return s.strategy, slices.Contains(proverWins, start)
}

func (s *solver) reverse() {
	s.first, s.from = make([]int32, len(s.positions)+2), make([]int32, len(s.moves))
	for _, next := range s.moves {
		s.first[next+2]++
	}
	for i := 2; i < len(s.first); i++ {
		s.first[i] += s.first[i-1]
	}
	for p := range int32(len(s.positions)) {
		for _, next := range s.movesFrom(p) {
			s.from[s.first[next+1]] = p
			s.first[next+1]++
		}
	}
}

// attract removes and returns the positions from which a player can force the play into a target.
func (s *solver) attract(prover bool, target []int32) (attracted []int32) {
	const taken = -1
	var touched []int32
	for _, p := range target {
		s.waiting[p] = taken
	}
	for level := slices.Clone(target); len(level) > 0; {
		var nextLevel []int32
		for i := 0; i < len(level); i++ {
			for _, p := range s.from[s.first[level[i]]:s.first[level[i]+1]] {
				if s.removed[p] || s.waiting[p] == taken {
					continue
				}
				if s.waiting[p] == 0 {
					s.waiting[p], touched = s.needed(p, prover), append(touched, p)
				}
				if s.waiting[p]--; s.waiting[p] > 0 {
					continue
				}
				s.waiting[p], s.strategy[p] = taken, level[i]
				if isModal(s.positions[p].node) {
					nextLevel = append(nextLevel, p)
				} else {
					level = append(level, p)
				}
			}
		}
		attracted, level = append(attracted, level...), nextLevel
	}
	for _, p := range touched {
		s.waiting[p] = 0
	}
	for _, p := range attracted {
		s.waiting[p], s.removed[p] = 0, true
	}
	return attracted
}

// needed returns how many moves of p must be attracted before it is.
func (s *solver) needed(p int32, prover bool) (moves int32) {
	if s.proverMoves(p) == prover {
		return 1
	}
	for _, next := range s.movesFrom(p) {
		if !s.removed[next] {
			moves++
		}
	}
	return moves
}

// divide returns where each player wins a subgame in which every position has a move.
func (s *solver) divide(subgame []int32) (proverWins, doubterWins []int32) {
	wins := map[bool][]int32{}
	for rest := subgame; len(rest) > 0 && s.ctx.Err() == nil; rest = s.present(rest) {
		top := s.outermost(rest)
		player := s.positions[top[0]].rank%2 == 0
		for _, p := range top {
			s.strategy[p] = slices.Min(s.present(s.movesFrom(p))) // the earliest found makes the shortest loop
		}
		attracted := s.attract(player, top)
		kept, lost := s.divide(s.present(rest))
		if !player {
			lost = kept
		}
		s.restore(attracted)
		if len(lost) == 0 {
			wins[player] = append(wins[player], rest...)
			break
		}
		wins[!player] = append(wins[!player], s.attract(!player, lost)...)
	}
	s.restore(subgame)
	return wins[true], wins[false]
}

// outermost returns the positions of least rank.
func (s *solver) outermost(positions []int32) (top []int32) {
	least := noRank
	for _, p := range positions {
		if rank := s.positions[p].rank; rank < least {
			least, top = rank, append(top[:0], p)
		} else if rank == least {
			top = append(top, p)
		}
	}
	return top
}

func (s *solver) present(positions []int32) []int32 {
	return slices.DeleteFunc(slices.Clone(positions), func(p int32) bool { return s.removed[p] })
}

func (s *solver) restore(positions []int32) {
	for _, p := range positions {
		s.removed[p] = false
	}
}
