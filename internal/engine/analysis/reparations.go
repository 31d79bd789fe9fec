package analysis

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/clprove/clprove/internal/trusted/conduct"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

var (
	errUnaligned = errors.New("a deadline and its reparation have both changed, and the two reparations speak of different values")
	errOutrun    = errors.New("the version with the later deadline has the stricter reparation, but no run was found on which that outweighs the time that it gives")
)

// lagging looks for a reparation that makes a version stricter although its deadline is the later one. The versions are then
// never violated together, so it compares that version with itself, amended by one reparation of the other at a time.
// The error says why there may be a difference although none was found.
func (c *comparer) lagging(later int) (_ *Difference, doubt error) {
	own, other := c.sides[later], c.sides[1-later]
	amendments, doubt := reparations(own, other)
	for _, clauses := range amendments {
		mixed, err := amended(own, clauses)
		if err != nil {
			return nil, err
		}
		inner := &comparer{inquiry: c.inquiry, sides: [2]conduct.Side{own, mixed}, heeded: own.Only(), paired: true, found: [2]*Difference{nil, c.found[1-later]}}
		result := inner.rounds()
		if d := result.Laxer; d != nil {
			v := conduct.Compare(c.sides[0], c.sides[1], nil, true)
			if replays, err := c.replay(d.Run); err == nil {
				if shown := c.shown(v, later, d.Aspect, replays); shown != nil {
					return shown, nil
				}
			}
			result.Undecided = errOutrun
		}
		doubt = cmp.Or(doubt, result.Undecided)
	}
	return nil, doubt
}

// An amendment gives clauses by their names. One that is nil is removed.
type amendment map[string]*spec.Clause

// amended returns a side of its contract as amended.
func amended(s conduct.Side, by amendment) (conduct.Side, error) {
	contract, copies := *s.Network.Contract, map[string]*spec.Clause{}
	contract.Clauses = nil
	add := func(c *spec.Clause) {
		if c != nil && copies[c.Name] == nil {
			copies[c.Name] = new(*c)
			contract.Clauses = append(contract.Clauses, copies[c.Name])
		}
	}
	for _, c := range s.Network.Contract.Clauses {
		if other, changed := by[c.Name]; changed {
			c = other
		}
		add(c)
	}
	for _, name := range slices.Sorted(maps.Keys(by)) {
		add(by[name])
	}
	for _, c := range contract.Clauses {
		losers := c.Overrides
		c.Overrides = nil
		for _, loser := range losers {
			if copies[loser.Name] != nil {
				c.Overrides = append(c.Overrides, copies[loser.Name])
			}
		}
	}
	n, err := network.Compile(s.Network.Module, &contract)
	if err != nil {
		return s, err
	} else if s.Network.Powers == nil {
		n.Powers = nil
	}
	return conduct.Whole(n).Only(slices.DeleteFunc(slices.Clone(n.Clauses), func(c *network.Clause) bool {
		return named(s.Clauses, c.Name) == nil && named(s.Network.Clauses, c.Name) != nil
	})...), nil
}

func named(clauses []*network.Clause, name string) *network.Clause {
	if i := slices.IndexFunc(clauses, func(c *network.Clause) bool { return c.Name == name }); i >= 0 {
		return clauses[i]
	}
	return nil
}

// awaitedAsIn returns the amendment by which the clauses whose violations a clause waits for, itself or through others, read as in another version.
func awaitedAsIn(other, own conduct.Side, clause *network.Clause) amendment {
	by, awaited := amendment{}, []*network.Clause{clause}
	for i := 0; i < len(awaited); i++ {
		for _, c := range own.Awaited(awaited[i]) {
			if !slices.Contains(awaited, c) {
				awaited = append(awaited, c)
				if d := named(other.Network.Clauses, c.Name); d != nil && d.Formula != c.Formula {
					by[c.Name] = d.Clause
				}
			}
		}
	}
	return by
}

// reparations returns, for each reparation in which two sides differ behind some other change, the amendment that gives the first the second's.
// A clause that waits for a violation counts as one.
func reparations(own, other conduct.Side) (all []amendment, doubt error) {
	ours, theirs := own.Empowered().Unmatched(other.Empowered()).Clauses, other.Empowered().Unmatched(own.Empowered()).Clauses
	var rivals []deadline
	for _, d := range theirs {
		if rivals = append(rivals, deadlines(d, d.Formula, nil)...); named(ours, d.Name) == nil && len(awaitedAsIn(own, other, d)) > 0 {
			all = append(all, amendment{d.Name: d.Clause})
		}
	}
	for _, c := range ours {
		d, behind := named(theirs, c.Name), len(awaitedAsIn(other, own, c)) > 0
		if behind && d == nil {
			all = append(all, amendment{c.Name: nil})
		} else if behind && d.Formula != c.Formula {
			all = append(all, amendment{c.Name: d.Clause})
		}
		for _, t := range deadlines(c, c.Formula, nil) {
			for _, rival := range t.counterparts(rivals) {
				args := t.Args()
				if args[2] = rival.Arg(2); args[2] == t.Arg(2) {
					continue
				} else if !args[2].Closed() && !slices.Equal(t.bound, rival.bound) {
					doubt = errUnaligned
					continue
				}
				mixed := *c.Clause
				if mixed.Formula = network.Replace(c.Formula, t.Expr, t.With(args...)); d == nil || mixed.Formula != d.Formula {
					all = append(all, amendment{c.Name: &mixed})
				}
			}
		}
	}
	return all, doubt
}

// A deadline is a duty with a period, as a clause writes it.
type deadline struct {
	*logic.Expr
	clause string
	bound  []*logic.Sort // the variables that are bound around it
}

func deadlines(c *network.Clause, e *logic.Expr, bound []*logic.Sort) (all []deadline) {
	if op := e.Op(); op == logic.OpWithinTime || op == logic.OpBy || op == logic.OpWithinSteps {
		all = append(all, deadline{e, c.Name, bound})
	} else if op.Binds() {
		bound = append(slices.Clip(bound), e.Head().Sort)
	}
	for _, arg := range e.Args() {
		if arg.Sort() == logic.Bool {
			all = append(all, deadlines(c, arg, bound)...)
		}
	}
	return all
}

// counterparts returns those of some deadlines for a like act that resemble this one most.
func (t deadline) counterparts(others []deadline) []deadline {
	others = slices.DeleteFunc(slices.Clone(others), func(o deadline) bool { return !conduct.Related(t.Arg(0), o.Arg(0)) })
	for _, alike := range []func(deadline) bool{
		func(o deadline) bool { return o.clause == t.clause },
		func(o deadline) bool { return o.Expr == t.Expr },
		func(o deadline) bool { return o.Arg(0) == t.Arg(0) },
	} {
		if slices.ContainsFunc(others, alike) {
			others = slices.DeleteFunc(others, func(o deadline) bool { return !alike(o) })
		}
	}
	return others
}
