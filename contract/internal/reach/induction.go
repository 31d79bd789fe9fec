package reach

import (
	"context"
	"slices"

	"github.com/clprove/clprove/internal/base/sat"
)

// A cube is a set of states: those in which all its state wires hold.
type cube []Lit

// induction is IC3. Level k holds cubes that no run of 1 to k steps ends in.
// The start is not subject to them, so no cube has to be tested against it.
type induction struct {
	*solver
	query   Query
	initial Lit // an input, for the choice of starting here
	levels  []level

	goal      cube // the target states last worked on
	fromStart bool // the last step into a cube came from the start
}

type level struct {
	on       sat.Lit // switches on its cubes and those of the levels above
	excluded []cube
}

type outcome uint8

const (
	open    outcome = iota
	closed          // the cubes of a level are an invariant
	reached         // the abstraction has a run to the target
)

func newInduction(ctx context.Context, c *cone, q Query, start []Lit) *induction {
	n := &induction{solver: c.solver(ctx), query: q, initial: c.Input()}
	n.wide = true
	for _, l := range c.state {
		if c.hasData(l) {
			n.encode(timed{l, 0}) // so that it has a value, though no gate may read it
		}
	}
	n.require(0, c.stateLaws...)
	n.require(0, c.Implies(n.initial, c.And(start...)))
	n.levels = []level{{on: n.encode(timed{n.initial, 0})}}
	return n
}

// step returns the goals for a step into the cube.
func (n *induction) step(into cube) []timed {
	return slices.Concat(at(1, into...), at(0, n.stepLaws...), at(0, n.query.Keep), at(1, n.stateLaws...))
}

// found returns the states of the last solution.
func (n *induction) found() (states cube) {
	for _, t := range n.needed {
		if kind := n.Kind(t.lit); kind == Latch || kind == Before {
			states = append(states, t.lit)
		}
	}
	return states
}

// advance opens a level, rids it of the target, and moves cubes up. The bounded search has seen to the start itself.
func (n *induction) advance() ([]cube, outcome, error) {
	top := len(n.levels)
	n.levels = append(n.levels, level{on: n.sat.variable()})
	if top > 1 {
		n.sat.clause(n.levels[top-1].on.Not(), n.levels[top].on)
	}
	for k := 1; k < top; k++ {
		cubes := n.levels[k].excluded
		n.levels[k].excluded = nil
		for _, c := range cubes {
			if stays, err := n.solve(n.step(c), n.levels[k].on); err != nil {
				return nil, open, err
			} else if stays {
				n.levels[k].excluded = append(n.levels[k].excluded, c)
			} else {
				n.exclude(c, k+1)
			}
		}
		if len(n.levels[k].excluded) == 0 {
			var invariant []cube
			for _, above := range n.levels[k+1:] {
				invariant = append(invariant, above.excluded...)
			}
			return invariant, closed, nil
		}
	}
	for {
		bad, err := n.solve(at(0, n.query.Target, n.initial.Not()), n.levels[top].on)
		if !bad {
			return nil, open, err
		}
		n.goal = n.found()
		if blocked, err := n.block(n.goal, top); !blocked {
			return nil, reached, err
		}
	}
}

// block excludes a cube from a level, after its predecessors from the level below.
func (n *induction) block(c cube, k int) (bool, error) {
	for {
		core, entered, err := n.enter(c, k)
		if err != nil {
			return false, err
		}
		if !entered {
			return true, n.generalise(core, k)
		}
		if n.fromStart {
			return false, nil
		}
		if blocked, err := n.block(n.found(), k-1); !blocked {
			return false, err
		}
	}
}

// enter looks for a step into the cube from outside it at level k-1. If there
// is none, it returns the part of the cube that this depends on.
func (n *induction) enter(c cube, k int) (core cube, entered bool, err error) {
	outside := n.sat.variable()
	n.forbid(c, outside)
	defer n.sat.clause(outside.Not())
	if entered, err = n.solve(n.step(c), n.levels[k-1].on, outside); entered || err != nil {
		n.fromStart, _ = n.value(timed{n.initial, 0})
		return nil, entered, err
	}
	for _, t := range n.blamed(at(1, c...)) {
		core = append(core, t.lit)
	}
	return core, false, nil
}

// generalise drops what it can from a cube that level k cannot enter, and excludes it there.
func (n *induction) generalise(c cube, k int) error {
	for _, l := range slices.Clone(c) {
		i := slices.Index(c, l)
		if i < 0 || len(c) == 1 {
			continue
		}
		core, entered, err := n.enter(slices.Delete(slices.Clone(c), i, i+1), k)
		if err != nil {
			return err
		}
		if !entered {
			c = core
		}
	}
	for below := 1; below <= k; below++ {
		n.levels[below].excluded = slices.DeleteFunc(n.levels[below].excluded, func(other cube) bool {
			return !slices.ContainsFunc(c, func(l Lit) bool { return !slices.Contains(other, l) })
		})
	}
	n.exclude(c, k)
	return nil
}

func (n *induction) exclude(c cube, k int) {
	n.levels[k].excluded = append(n.levels[k].excluded, c)
	n.forbid(c, n.levels[k].on)
}

// forbid keeps state 0 out of the cube while a switch is on, unless it is the start.
func (n *induction) forbid(c cube, on sat.Lit) {
	clause := []sat.Lit{on.Not(), n.levels[0].on}
	for _, l := range c {
		clause = append(clause, n.encode(timed{l.Not(), 0}))
	}
	n.sat.clause(clause...)
}
