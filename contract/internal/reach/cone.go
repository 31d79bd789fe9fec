package reach

import (
	"slices"

	"github.com/clprove/clprove/logic"
)

// A cone is the part of a system that can influence some wires. Clauses read
// the same steps but not each other, so a cone stays small as a contract grows.
type cone struct {
	*System
	wires       map[Lit]bool
	state, free []Lit // latches and Befores; inputs and Afters
	symbols     map[*logic.Symbol]bool
	data        map[*logic.Symbol]bool // the symbols of atoms that are not plain

	stateLaws, stepLaws []Lit
}

func (s *System) cone(roots ...Lit) *cone {
	c := &cone{System: s, wires: map[Lit]bool{True: true}, symbols: map[*logic.Symbol]bool{}, data: map[*logic.Symbol]bool{}}
	stack := append(slices.Clone(roots), s.First)
	taken := map[int]bool{}
	missing := func(symbol *logic.Symbol) bool { return !c.symbols[symbol] }
	notice := func(symbol *logic.Symbol) {
		c.symbols[symbol] = true
		for _, i := range s.lawsOf[symbol] {
			law := s.laws[i]
			if taken[i] || law.OnlyWithAll && slices.ContainsFunc(law.About, missing) {
				continue
			}
			taken[i] = true
			stack = append(stack, law.Holds)
			if law.Step {
				c.stepLaws = append(c.stepLaws, law.Holds)
			} else {
				c.stateLaws = append(c.stateLaws, law.Holds)
			}
		}
		for _, hint := range s.hintsOf[symbol] {
			if !slices.ContainsFunc(s.wire(hint).atom.symbols, missing) {
				stack = append(stack, hint)
			}
		}
	}
	notice(nil)
	for len(stack) > 0 {
		l := stack[len(stack)-1].Wire()
		stack = stack[:len(stack)-1]
		if c.wires[l] {
			continue
		}
		c.wires[l] = true
		w := s.wire(l)
		switch w.kind {
		case Gate:
			stack = append(stack, w.a, w.b)
		case Latch, Before:
			c.state = append(c.state, l)
			stack = append(stack, w.a)
		default:
			c.free = append(c.free, l)
		}
		if w.atom != nil {
			for _, symbol := range w.atom.symbols {
				c.data[symbol] = c.data[symbol] || !w.atom.plain
				if missing(symbol) {
					notice(symbol)
				}
			}
		}
	}
	return c
}

// hasData reports whether l is an atom that only Z3 can relate to the others.
func (c *cone) hasData(l Lit) bool {
	a := c.wire(l).atom
	return a != nil && (!a.plain || c.data[a.symbols[0]])
}

// Influences returns the latches and atoms of the present state, and the inputs
// and atoms of the step, that can influence the roots after any number of steps.
func (s *System) Influences(roots ...Lit) (state, free []Lit) {
	c := s.cone(roots...)
	return c.state, c.free
}
