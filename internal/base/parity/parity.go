// Package parity solves parity games, by Zielonka's algorithm. It is not trusted.
package parity

import (
	"context"
	"slices"
)

// A Player is Even or Odd.
type Player uint8

// An endless play is won by the parity of the least priority that it meets again and again.
const (
	Even Player = iota
	Odd
)

// A Node is a position of a game. It must have a move.
type Node struct {
	Owner    Player
	Priority int
	Moves    []int32
}

// A Solution says who wins from each node and, where that is its owner, by which move.
type Solution struct {
	Winner []Player
	Move   []int32
}

type solver struct {
	Solution
	ctx     context.Context
	nodes   []Node
	sources [][]int32
	outside []bool  // of the subgame being solved
	escapes []int32 // in attract: the opponent's moves that are left, plus 1
}

// Solve solves a game. It fails only if the context ends.
func Solve(ctx context.Context, nodes []Node) (Solution, error) {
	n := len(nodes)
	s := &solver{Solution{make([]Player, n), make([]int32, n)}, ctx, nodes, make([][]int32, n), make([]bool, n), make([]int32, n)}
	all := make([]int32, n)
	for v, node := range nodes {
		all[v] = int32(v)
		for _, to := range node.Moves {
			s.sources[to] = append(s.sources[to], int32(v))
		}
	}
	s.solve(all)
	return s.Solution, ctx.Err()
}

// solve solves the subgame that is not outside, which game lists.
func (s *solver) solve(game []int32) {
	var settled []int32
	for len(game) > 0 && s.ctx.Err() == nil {
		least := s.nodes[slices.MinFunc(game, func(a, b int32) int { return s.nodes[a].Priority - s.nodes[b].Priority })].Priority
		player := Player(least % 2)
		top := filter(game, func(v int32) bool { return s.nodes[v].Priority == least })
		for _, v := range top {
			s.Move[v] = s.nodes[v].Moves[slices.IndexFunc(s.nodes[v].Moves, s.inside)]
		}
		attracted := s.attract(player, top)
		rest := filter(game, s.inside)
		s.solve(rest)
		s.restore(attracted)
		lost := filter(rest, func(v int32) bool { return s.Winner[v] != player })
		if len(lost) == 0 {
			break
		}
		settled = append(settled, s.attract(1-player, lost)...)
		game = filter(game, s.inside)
	}
	s.restore(settled)
}

func (s *solver) inside(v int32) bool { return !s.outside[v] }

func (s *solver) restore(nodes []int32) {
	for _, v := range nodes {
		s.outside[v] = false
	}
}

// attract gives the player the nodes from which it can force the play into the
// region, and puts them outside.
func (s *solver) attract(player Player, region []int32) []int32 {
	const attracted = -1
	touched := slices.Clone(region)
	for _, v := range region {
		s.escapes[v] = attracted
	}
	for i := 0; i < len(region); i++ {
		for _, from := range s.sources[region[i]] {
			if s.outside[from] || s.escapes[from] == attracted {
				continue
			}
			if s.escapes[from] == 0 {
				touched = append(touched, from)
				s.escapes[from] = 1
				for _, to := range s.nodes[from].Moves {
					if s.inside(to) {
						s.escapes[from]++
					}
				}
			}
			s.escapes[from]--
			if s.escapes[from] == 1 || s.nodes[from].Owner == player {
				s.escapes[from] = attracted
				s.Move[from] = region[i]
				region = append(region, from)
			}
		}
	}
	for _, v := range touched {
		s.escapes[v] = 0
	}
	for _, v := range region {
		s.outside[v], s.Winner[v] = true, player
	}
	return region
}

func filter(nodes []int32, keep func(int32) bool) []int32 {
	return slices.DeleteFunc(slices.Clone(nodes), func(v int32) bool { return !keep(v) })
}
