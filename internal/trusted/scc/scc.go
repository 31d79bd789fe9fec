// Package scc finds the strongly connected components of a graph.
package scc

import "slices"

// A Finder runs Tarjan's algorithm on a graph whose nodes are small numbers.
// It visits each node once over all its walks, so the graph may grow between
// them as long as no visited node gains an edge.
type Finder[Node ~int32 | ~int] struct {
	Successors func(Node) []Node
	// Found is told each component after all that it reaches. The slice is reused.
	Found func(component []Node)

	marks []int32 // by node: 0 if new, finished, or else the lowest stack height known to be reachable
	stack []Node
	path  []visit[Node] // in place of recursion, since a model's paths can be millions long
}

// A visit is a node, its height on the stack, and the successors that it has yet to look at.
type visit[Node any] struct {
	node   Node
	height int32
	rest   []Node
}

const finished = 1<<31 - 1

// Reset forgets all walks, but keeps their room.
func (f *Finder[Node]) Reset() { f.marks, f.stack, f.path = f.marks[:0], f.stack[:0], f.path[:0] }

// Walk reports the components that root reaches and no earlier walk did.
func (f *Finder[Node]) Walk(root Node) {
	base := len(f.path)
	for f.enter(root); len(f.path) > base; {
		top := &f.path[len(f.path)-1]
		if len(top.rest) == 0 {
			f.leave()
		} else if next := top.rest[0]; !f.enter(next) {
			f.marks[top.node], top.rest = min(f.marks[top.node], f.marks[next]), top.rest[1:]
		}
	}
}

// enter starts the visit of a node, and reports whether it is new.
func (f *Finder[Node]) enter(node Node) bool {
	if grow := int(node) + 1 - len(f.marks); grow > 0 {
		f.marks = append(f.marks, make([]int32, grow)...)
	}
	if f.marks[node] != 0 {
		return false
	}
	f.stack = append(f.stack, node)
	height := int32(len(f.stack))
	f.marks[node] = height
	successors := f.Successors(node)
	if len(f.path) == cap(f.path) {
		f.path = slices.Grow(f.path, len(f.path)) // append grows a long slice slowly, and leaves much garbage
	}
	f.path = append(f.path, visit[Node]{node, height, successors})
	return true
}

func (f *Finder[Node]) leave() {
	last := f.path[len(f.path)-1]
	f.path = f.path[:len(f.path)-1]
	if f.marks[last.node] == last.height {
		component := f.stack[last.height-1:]
		for _, node := range component {
			f.marks[node] = finished
		}
		f.Found(component)
		f.stack = f.stack[:last.height-1]
	}
}
