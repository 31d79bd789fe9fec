package spec

import (
	"cmp"
	"iter"
	"slices"

	"github.com/clprove/clprove/internal/trusted/scc"
)

// Statements visits the statements of a body, and those inside them.
func Statements(body []*Statement) iter.Seq[*Statement] {
	return func(yield func(*Statement) bool) { visit(body, yield) }
}

func visit(body []*Statement, yield func(*Statement) bool) bool {
	for _, s := range body {
		if !yield(s) || !visit(s.Body, yield) || !visit(s.Else, yield) {
			return false
		}
	}
	return true
}

// Written returns the variables that the statements may change.
func Written(body []*Statement) (written []*Var) {
	seen := map[*Var]bool{nil: true}
	add := func(v *Var) {
		if !seen[v] {
			seen[v], written = true, append(written, v)
		}
	}
	for s := range Statements(body) {
		add(s.Target.Var)
		switch s.Kind {
		case New:
			add(s.Heap.Allocated)
		case Call:
			for _, v := range s.Callee.Changes() {
				add(s.Actual(v))
			}
		}
	}
	return written
}

// Changes returns the variables that a call may change, each once. Of the heap,
// those are the ones that the body can write, which may be fewer than its frame allows.
func (p *Procedure) Changes() (vars []*Var) {
	for _, l := range p.Assignable {
		if (p.Abstract || l.Var.Heap == nil) && !slices.Contains(vars, l.Var) {
			vars = append(vars, l.Var)
		}
	}
	if p.Abstract && p.Heap != nil && slices.Contains(vars, p.Heap.Allocated) { // its new objects may have any fields
		for _, v := range p.Heap.Vars {
			if v.Keyed() && !slices.Contains(vars, v) {
				vars = append(vars, v)
			}
		}
	}
	return append(vars, p.writes...)
}

// Link finds out which of the procedures, and of those that they call, are recursive, and
// what each writes on the heap. It must be called once their bodies are complete.
func Link(procedures ...*Procedure) {
	var all []*Procedure
	numbers := map[*Procedure]int{}
	number := func(p *Procedure) int {
		if _, known := numbers[p]; !known {
			numbers[p], all = len(all), append(all, p)
		}
		return numbers[p]
	}
	finder := scc.Finder[int]{
		Successors: func(i int) (callees []int) {
			for s := range Statements(all[i].Body) {
				if s.Kind == Call && s.Callee.cycle == nil {
					callees = append(callees, number(s.Callee))
				}
			}
			return callees
		},
		Found: func(component []int) {
			var cycle []*Procedure
			for _, i := range component {
				cycle = append(cycle, all[i])
			}
			link(cycle)
		},
	}
	for _, p := range procedures {
		if p.cycle == nil {
			finder.Walk(number(p))
		}
	}
}

// link completes procedures that all call each other, or one that may not call itself.
func link(cycle []*Procedure) {
	var bodies []*Statement
	var heap *Heap
	for _, p := range cycle {
		p.cycle, bodies, heap = cycle[0], append(bodies, p.Body...), cmp.Or(heap, p.Heap)
	}
	writes := slices.DeleteFunc(Written(bodies), func(v *Var) bool { return v.Heap == nil })
	for _, p := range cycle {
		p.writes, p.Heap = slices.Clone(writes), heap
		if heap != nil && p.Decl != nil && p.Decl.Signals == nil { // it is a fault if an exception leaves it
			p.writes = slices.DeleteFunc(p.writes, func(v *Var) bool { return v == heap.Thrown })
		}
	}
	for s := range Statements(bodies) {
		if s.Kind == Call && s.Callee.cycle == cycle[0] {
			s.Callee.Inline = false
		}
	}
}

// Recurs reports whether a call of the callee from p may lead back to p.
func (p *Procedure) Recurs(callee *Procedure) bool {
	return p != nil && (p == callee || p.cycle != nil && p.cycle == callee.cycle)
}
