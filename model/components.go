package model

import (
	"iter"
	"math"
)

// components yields the strongly connected parts of a graph on the numbers below
// size, each after all that it leads to. successor(v, i) is the i-th successor
// of v, or negative past the last. A part is valid until the next is asked for.
// This is Tarjan's algorithm, without recursion since a path may be very long.
func components(size int, successor func(v, i int32) int32) iter.Seq[[]int32] {
	return func(yield func([]int32) bool) {
		const finished = math.MaxInt32
		type frame struct{ vertex, next, height int32 }
		var path []frame
		var open []int32
		low := make([]int32, size) // the lowest place in open, from 1, that a vertex is known to reach
		enter := func(v int32) {
			open = append(open, v)
			low[v] = int32(len(open))
			path = append(path, frame{v, 0, low[v]})
		}
		for root := range int32(size) {
			if low[root] == 0 {
				enter(root)
			}
			for len(path) > 0 {
				top := &path[len(path)-1]
				switch w := successor(top.vertex, top.next); {
				case w >= 0 && low[w] == 0:
					enter(w)
				case w >= 0:
					low[top.vertex] = min(low[top.vertex], low[w])
					top.next++
				default:
					path = path[:len(path)-1]
					if low[top.vertex] < top.height {
						continue
					}
					part := open[top.height-1:]
					open = open[:top.height-1]
					for _, v := range part {
						low[v] = finished
					}
					if !yield(part) {
						return
					}
				}
			}
		}
	}
}
