package reach

import (
	"context"

	"github.com/clprove/clprove/internal/base/sat"
)

// clauses is a SAT solver for circuits. It decides only the free variables,
// since the gates follow from those, and tries false first, so that runs come out plain.
type clauses struct {
	sat.Solver
	unbound    []sat.Lit
	urgent     []sat.Lit        // decided before the others
	findUrgent func() []sat.Lit // if not nil, gives those once a decision is needed
	cursor     int              // in the two lists together: all before it are assigned
	cursors    []int            // what it was at each decision
	core       sat.ID           // of the last failure
}

func (c *clauses) variable() sat.Lit {
	c.unbound = append(c.unbound, c.NewVar())
	return c.unbound[len(c.unbound)-1]
}

func (c *clauses) clause(lits ...sat.Lit) { c.Add(c.Log.Record(lits)) }

func (c *clauses) satisfiable(ctx context.Context, assumed ...sat.Lit) (solved bool, err error) {
	if err = ctx.Err(); err == nil {
		c.cursor, c.cursors = 0, c.cursors[:0]
		solved, c.core, err = c.Solve(ctx, assumed, c)
	}
	return solved, err
}

// Next picks the newest free variable without a value: those lie nearest to the target.
func (c *clauses) Next(level int) sat.Lit {
	if c.findUrgent != nil {
		c.urgent, c.findUrgent = c.findUrgent(), nil
	}
	for len(c.cursors) <= level {
		c.cursors = append(c.cursors, c.cursor)
	}
	for ; c.cursor < len(c.urgent)+len(c.unbound); c.cursor++ {
		var l sat.Lit
		if c.cursor < len(c.urgent) {
			l = c.urgent[c.cursor]
		} else {
			l = c.unbound[len(c.urgent)+len(c.unbound)-1-c.cursor]
		}
		if !c.True(l) && !c.False(l) {
			return l.Not()
		}
	}
	return sat.None
}

// Undo goes back to where the decisions stood at a level.
func (c *clauses) Undo(level int) {
	if level < len(c.cursors) {
		c.cursor, c.cursors = c.cursors[level], c.cursors[:level]
	}
}
