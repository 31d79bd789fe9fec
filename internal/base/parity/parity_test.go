package parity_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/clprove/clprove/internal/base/parity"
)

// A solution is right if no play that follows the winner's moves leaves the
// winner's region, or goes round a cycle whose least priority is the loser's.
func TestStrategiesWin(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for range 2000 {
		nodes := make([]parity.Node, 1+r.IntN(12))
		for v := range nodes {
			nodes[v] = parity.Node{Owner: parity.Player(r.IntN(2)), Priority: r.IntN(6)}
			for range 1 + r.IntN(3) {
				nodes[v].Moves = append(nodes[v].Moves, r.Int32N(int32(len(nodes))))
			}
		}
		s, err := parity.Solve(t.Context(), nodes)
		if err != nil {
			t.Fatal(err)
		}
		moves := func(v int32) []int32 {
			if nodes[v].Owner != s.Winner[v] {
				return nodes[v].Moves
			}
			if !slices.Contains(nodes[v].Moves, s.Move[v]) {
				t.Fatalf("%v: node %d has no move to %d", nodes, v, s.Move[v])
			}
			return s.Move[v : v+1]
		}
		for v := range int32(len(nodes)) {
			reached := slices.Clone(moves(v))
			for i := 0; i < len(reached); i++ {
				u := reached[i]
				if s.Winner[u] != s.Winner[v] || u == v && parity.Player(nodes[v].Priority%2) != s.Winner[v] {
					t.Fatalf("%v: %v does not win from %d", nodes, s, v)
				}
				if nodes[u].Priority >= nodes[v].Priority && !slices.Contains(reached[:i], u) {
					reached = append(reached, moves(u)...)
				}
			}
		}
	}
}
