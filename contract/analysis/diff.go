package analysis

import (
	"cmp"
	"context"
	"slices"

	"github.com/clprove/clprove/contract"
	"github.com/clprove/clprove/contract/internal/reach"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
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

// Aspect says what tells two versions apart at the end of a run.
type Aspect uint8

// The aspects.
const (
	Compliance Aspect = iota // the run complies with the laxer version, and its last step violates the stricter
	Reparation               // both were violated alike, and then the last step violates only the stricter
	Offer                    // only the laxer version offers a step
	Duty                     // only the stricter version has a pending duty
)

// A Difference is a run that shows one version to be stricter than the other in some respect.
type Difference struct {
	Aspect Aspect
	Clause *spec.Clause // that is violated, offers or has the duty
	Norm   Norm         // of an Offer or a Duty
	Run    *Run
}

// keepTo leaves out of the run what it does to other clauses.
func (d *Difference) keepTo(clauses ...*spec.Clause) {
	for i := 0; d != nil && i < d.Run.Steps(); i++ {
		step := &d.Run.Transitions[i]
		step.Violated = slices.DeleteFunc(step.Violated, func(c *spec.Clause) bool { return !slices.Contains(clauses, c) })
	}
}

// A Comparison is of two versions of a clause or of a contract.
type Comparison struct {
	Stricter, Laxer *Difference // where the new version is so, or nil
	Undecided       error       // why one of those may be missing
	Redeclared      bool        // of a contract: the two files do not allow the same steps and states, or do not hold the same parties to them
}

// Relation sums a comparison up.
func (c Comparison) Relation() Relation {
	switch {
	case c.Stricter != nil && c.Laxer != nil || c.Redeclared:
		return Neither
	case c.Undecided != nil:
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
	Clauses                []ClauseChange
	DroppedLaws, AddedLaws []logic.Law
	Redeclarations         []string // the other declarations that make a clause mean something else
}

// A Version is a contract with its module.
type Version struct {
	Module   *spec.Module
	Contract *spec.Contract
}

// Diff compares two versions of a contract. The error is that of [contract.Compile].
func Diff(ctx context.Context, before, after Version, z3 *smt.Session) (Change, error) {
	m, dropped, added := merge(before.Module, after.Module)
	change := Change{Old: before.Contract, New: after.Contract, DroppedLaws: dropped, AddedLaws: added}
	change.Redeclarations = redeclarations(before, after)
	change.Redeclared = len(dropped)+len(added)+len(change.Redeclarations) > 0
	old, err := contract.Compile(m.module, m.contract(before.Contract))
	if err != nil {
		return change, err
	}
	next, err := contract.Compile(m.module, m.contract(after.Contract))
	if err != nil {
		return change, err
	}
	d, err := newDuel(ctx, old, next, z3)
	if err != nil {
		change.Undecided = err
		return change, nil
	}
	var changed sides
	for _, pair := range pairs(old.Clauses, next.Clauses) {
		var c ClauseChange
		if pair.first != nil {
			c.Old = pair.first[0].Clause
		}
		if pair.second != nil {
			c.New = pair.second[0].Clause
		}
		if c.Old == nil || c.New == nil || !alike(pair.first[0], pair.second[0]) {
			c.Comparison = d.compare(pair, pair)
			c.Stricter.keepTo(c.Old, c.New)
			c.Laxer.keepTo(c.Old, c.New)
		}
		change.Clauses = append(change.Clauses, c)
		if c.Relation() != Same {
			changed = changed.with(pair)
		}
	}
	if len(changed.first)+len(changed.second) > 0 {
		all := sides{old.Clauses, next.Clauses}
		whole := d.compare(changed, all)
		if whole.Relation() == Neither && (whole.Stricter.Aspect != Compliance || whole.Laxer.Aspect != Compliance) {
			// A violation of some other clause can hide that the versions have already parted.
			// What follows from that is no second difference: a shorter deadline is not laxer for being over.
			d.paired = true
			if paired := d.compare(changed, all); paired.Relation() == Stricter || paired.Relation() == Laxer {
				whole = paired
			}
		}
		change.Stricter, change.Laxer, change.Undecided = whole.Stricter, whole.Laxer, whole.Undecided
	}
	return change, nil
}

// sides holds some clauses of each contract of a duel, in order.
type sides struct{ first, second []*contract.Clause }

func (s sides) reversed() sides { return sides{s.second, s.first} }

func (s sides) with(t sides) sides {
	return sides{inOrder(slices.Concat(s.first, t.first)), inOrder(slices.Concat(s.second, t.second))}
}

// pairs matches clauses by their names. One that only has a new name is matched by its formula.
func pairs(old, next []*contract.Clause) (all []sides) {
	byName, byFormula := map[string]*contract.Clause{}, map[*logic.Expr]*contract.Clause{}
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
	taken := map[*contract.Clause]bool{}
	for _, c := range next {
		pair := sides{second: []*contract.Clause{c}}
		if former := cmp.Or(byName[c.Name], byFormula[c.Formula]); former != nil && !taken[former] {
			pair.first, taken[former] = []*contract.Clause{former}, true
		}
		all = append(all, pair)
	}
	for _, c := range old {
		if !taken[c] {
			all = append(all, sides{first: []*contract.Clause{c}})
		}
	}
	return all
}

// compare looks for differences between some clauses that the changed ones among them cause.
func (d *duel) compare(changed, all sides) (c Comparison) {
	settle := func(difference **Difference, find func() (*Difference, error)) {
		if *difference == nil {
			var err error
			*difference, err = find()
			c.Undecided = cmp.Or(c.Undecided, reason(d.ctx, err))
		}
	}
	both := func(find func(d *duel, changed, all sides) (*Difference, error)) {
		settle(&c.Stricter, func() (*Difference, error) { return find(d, changed, all) })
		settle(&c.Laxer, func() (*Difference, error) { return find(d.reversed(), changed.reversed(), all.reversed()) })
	}
	both(func(d *duel, changed, all sides) (*Difference, error) {
		breach, err := d.overlooked(all.first, changed.second)
		if breach == nil {
			return nil, err
		}
		return &Difference{Aspect: Compliance, Clause: breach.Clause, Run: breach.Run}, nil
	})
	both((*duel).repairs)
	both(func(d *duel, changed, all sides) (*Difference, error) { return d.unmatched(changed, all, permissions) })
	both(func(d *duel, changed, all sides) (*Difference, error) {
		return d.reversed().unmatched(changed.reversed(), all.reversed(), duties)
	})
	// A new obligation offers what it demands, which does not make it lax. So its choices count only if nothing else differs.
	if c.Stricter == nil && c.Laxer == nil {
		both(func(d *duel, changed, all sides) (*Difference, error) { return d.unmatched(changed, all, choices) })
	}
	return c
}

// inStep searches the runs on which some clauses of the two contracts have been
// violated by the same steps, but perhaps for the last. It heeds the changed
// ones, and then each that spoils a run that it finds.
func (d *duel) inStep(changed, all sides, target func(heeded sides, apart reach.Lit) reach.Lit, accept func(first, second *replay) *Difference) (*Difference, error) {
	for heeded, faithful := changed, false; ; {
		apart := after(d.Machine, d.Iff(d.first.Violation(heeded.first...), d.second.Violation(heeded.second...)).Not())
		if d.paired {
			apart = d.Or(apart, after(d.Machine, d.Iff(d.first.Violation(changed.first...), d.second.Violation(changed.second...)).Not()))
		}
		q := reach.Query{Target: target(heeded, apart), Keep: apart.Not()}
		if faithful {
			q.Keep = d.And(q.Keep, d.first.Faithful(heeded.first...), d.second.Faithful(heeded.second...))
		}
		first, second, err := d.race(q)
		if first == nil {
			return nil, unlessFaithful(faithful, err)
		}
		difference := accept(first, second)
		for step := 1; step < first.steps(); step++ {
			if (len(among(first.violatedAt(step), all.first)) > 0) != (len(among(second.violatedAt(step), all.second)) > 0) {
				difference = nil
			}
		}
		if difference != nil {
			return difference, nil
		}
		more := heeded.with(sides{among(first.violated(), all.first), among(second.violated(), all.second)})
		if len(more.first)+len(more.second) > len(heeded.first)+len(heeded.second) {
			heeded, faithful = more, false
		} else if faithful = !faithful; !faithful {
			return nil, errUnconfirmed
		}
	}
}

// repairs looks for a step that violates only the second contract, after steps that violated both alike.
func (d *duel) repairs(changed, all sides) (*Difference, error) {
	return d.inStep(changed, all, func(heeded sides, _ reach.Lit) reach.Lit {
		return after(d.Machine, d.And(d.second.Violation(changed.second...), d.first.Violation(heeded.first...).Not()))
	}, func(first, second *replay) *Difference {
		violated := among(second.violatedAt(second.steps()), changed.second)
		if len(violated) == 0 || len(among(first.violatedAt(first.steps()), all.first)) > 0 {
			return nil
		}
		return &Difference{Aspect: Reparation, Clause: violated[0].Clause, Run: second.tell(violated[:1])}
	})
}
