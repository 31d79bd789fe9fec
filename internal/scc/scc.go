// Package scc finds the strongly connected components of a graph.
package scc

// A Finder runs Tarjan's algorithm on a graph whose nodes are small numbers.
// It visits each node once over all its walks, so the graph may grow between
// them as long as no visited node gains an edge.
type Finder[Node ~int32 | ~int] struct {
	Successors func(Node) []Node
	// Found is told each component after all that it reaches. The slice is reused.
	Found func(component []Node)

	marks []int32 // by node: 0 if new, finished, or else the lowest stack height known to be reachable
	stack []Node
}

const finished = 1<<31 - 1

// Walk reports the components that root reaches and no earlier walk did.
func (f *Finder[Node]) Walk(root Node) {
	if grow := int(root) + 1 - len(f.marks); grow > 0 {
		f.marks = append(f.marks, make([]int32, grow)...)
	}
	if f.marks[root] != 0 {
		return
	}
	f.stack = append(f.stack, root)
	height := int32(len(f.stack))
	f.marks[root] = height
	for _, next := range f.Successors(root) {
		f.Walk(next)
		f.marks[root] = min(f.marks[root], f.marks[next])
	}
	if f.marks[root] == height {
		component := f.stack[height-1:]
		for _, node := range component {
			f.marks[node] = finished
		}
		f.Found(component)
		f.stack = f.stack[:height-1]
	}
}
