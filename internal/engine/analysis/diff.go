package analysis

import (
	"cmp"
	"context"

	"github.com/clprove/clprove/internal/trusted/conduct"
	"github.com/clprove/clprove/internal/trusted/merge"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
	"github.com/clprove/clprove/smt"
)

// A Relation says how a new version stands to the old.
type Relation uint8

// The relations.
const (
	Undecided Relation = iota
	Same
	Stricter
	Laxer
	Neither
)

func (r Relation) String() string {
	return [...]string{"unknown", "same", "stricter", "laxer", "neither"}[r]
}

// A Comparison is of two versions of a clause or of a contract.
type Comparison struct {
	Stricter, Laxer *Difference      // where the new version is so, or nil
	Theorem         *sequent.Theorem // that there is no difference of the kind that is missing
	Undecided       error            // why there is no such theorem
	Redeclared      bool             // of a contract: the two files do not allow the same steps and states, or do not hold the same parties to them
}

// Relation sums a comparison up.
func (c Comparison) Relation() Relation {
	switch {
	case c.Stricter != nil && c.Laxer != nil || c.Redeclared:
		return Neither
	case c.Theorem == nil:
		return Undecided
	case c.Stricter != nil:
		return Stricter
	case c.Laxer != nil:
		return Laxer
	}
	return Same
}

// A ClauseChange compares two versions of a clause. One is nil if it was added or removed.
type ClauseChange struct {
	Old, New *spec.Clause
	Comparison
}

// A Change compares two versions of a contract.
type Change struct {
	Old, New *spec.Contract
	Comparison
	Clauses []ClauseChange
	merge.Declarations
}

// Diff compares two versions of a contract. An error is a mistake in one of them.
func Diff(ctx context.Context, before, after merge.Version, solver *smt.Session) (Change, error) {
	networks, declarations, err := merge.Compile(before, after)
	if err != nil {
		return Change{}, err
	}
	q, err := newInquiry(ctx, networks[0].Module, solver)
	if err != nil {
		return Change{}, err
	}
	change := Change{Old: before.Contract, New: after.Contract, Declarations: declarations}
	old, next := conduct.Whole(networks[0]), conduct.Whole(networks[1])
	whole, cancel := q.share(2.0 / 3)
	defer cancel()
	change.Comparison = whole.compare(old, next)
	change.Redeclared = declarations.Differ()
	// Who may use a power is a matter for the whole. A clause on its own takes that as given, and the clauses whose violations it waits for as they were.
	old, next = old.Empowered(), next.Empowered()
	// The comparison of two clauses that are alike has no part of either in it, so one serves for all.
	alike := q.compare(old.Only(), next.Only())
	for _, pair := range pairs(old.Clauses, next.Clauses) {
		c, ours, theirs := ClauseChange{Comparison: alike}, old.Only(), next.Only()
		if pair[0] != nil {
			c.Old, ours = pair[0].Clause, old.Only(pair[0])
		}
		if pair[1] != nil {
			c.New, theirs = pair[1].Clause, next.Only(pair[1])
			if by := awaitedAsIn(old, next, pair[1]); len(by) > 0 && pair[0] != nil {
				if mixed, err := amended(theirs, by); err == nil {
					theirs = mixed
				}
			}
		}
		if len(ours.Unmatched(theirs).Clauses)+len(theirs.Unmatched(ours).Clauses) > 0 {
			own, cancel := q.share(1.0 / 2)
			c.Comparison = own.compare(ours, theirs)
			cancel()
		}
		change.Clauses = append(change.Clauses, c)
	}
	return change, nil
}

// pairs matches clauses by their names. One that only has a new name is matched by its formula.
func pairs(old, next []*network.Clause) (all [][2]*network.Clause) {
	byName, byFormula := map[string]*network.Clause{}, map[*logic.Expr]*network.Clause{}
	stays := map[string]bool{}
	for _, c := range next {
		stays[c.Name] = true
	}
	for _, c := range old {
		byName[c.Name] = c
		if !stays[c.Name] {
			byFormula[c.Formula] = c
		}
	}
	taken := map[*network.Clause]bool{}
	for _, c := range next {
		former := cmp.Or(byName[c.Name], byFormula[c.Formula])
		if taken[former] {
			former = nil
		}
		all, taken[former] = append(all, [2]*network.Clause{former, c}), true
	}
	for _, c := range old {
		if !taken[c] {
			all = append(all, [2]*network.Clause{c, nil})
		}
	}
	return all
}
