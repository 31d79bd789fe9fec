package analysis

import (
	"context"
	"errors"
	"slices"

	"github.com/clprove/clprove/contract"
	"github.com/clprove/clprove/contract/internal/reach"
	"github.com/clprove/clprove/contract/internal/symbolic"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

// A Breach is a run whose last step violates a clause, and shows a claim to be false.
type Breach struct {
	Clause *spec.Clause
	Run    *Run
}

// Refines returns a run that complies with one contract and violates the other, or nil if there is none.
// The networks must be over one module.
func Refines(ctx context.Context, refiner, target *contract.Network, z3 *smt.Session) (*Breach, error) {
	d, err := newDuel(ctx, refiner, target, z3)
	if err != nil {
		return nil, err
	}
	breach, err := d.overlooked(refiner.Clauses, target.Clauses)
	return breach, reason(ctx, err)
}

// A duel compares two contracts: it looks for what the second demands and the first does not.
type duel struct {
	*symbolic.Machine
	first, second *symbolic.Contract
	ctx           context.Context
	paired        bool // only runs on which the changed clauses are violated by the same steps count as alike
}

func newDuel(ctx context.Context, first, second *contract.Network, z3 *smt.Session) (*duel, error) {
	tracking := symbolic.Tracking{Copies: 1, Aligned: true}
	a, err := unfold(first, tracking, z3)
	if err != nil {
		return nil, err
	}
	b, err := a.Add(second, tracking)
	return &duel{Machine: a.Machine, first: a, second: b, ctx: ctx}, err
}

func (d *duel) reversed() *duel { return &duel{d.Machine, d.second, d.first, d.ctx, d.paired} }

// alike reports whether two clauses plainly do the same on every run: they have
// one formula, which does not read ok, and clauses that are alike suspend them.
func alike(a, b *contract.Clause) bool {
	return a.Formula == b.Formula && !slices.Contains(slices.Collect(logic.Subexprs(a.Formula)), logic.Ok) &&
		slices.EqualFunc(overriders(a), overriders(b), alike)
}

func overriders(c *contract.Clause) (all []*contract.Clause) {
	for _, n := range c.Nodes {
		for _, override := range n.Overridden {
			all = append(all, override.By.Clause)
		}
	}
	return inOrder(all)
}

// overlooked returns a shortest run that complies with some clauses of the
// first contract and violates one of some clauses of the second, or nil.
func (d *duel) overlooked(ours, theirs []*contract.Clause) (shortest *Breach, undecided error) {
	same, named := map[*logic.Expr][]*contract.Clause{}, map[string][]*contract.Clause{}
	for _, c := range ours {
		same[c.Formula], named[c.Name] = append(same[c.Formula], c), []*contract.Clause{c}
	}
	for _, c := range theirs {
		if slices.ContainsFunc(same[c.Formula], func(our *contract.Clause) bool { return alike(our, c) }) {
			continue
		}
		breach, err := d.violate(ours, named[c.Name], c)
		if breach != nil && (shortest == nil || breach.Run.Steps() < shortest.Run.Steps()) {
			shortest = breach
		}
		if err != nil && undecided == nil {
			undecided = err
		}
	}
	if shortest != nil {
		return shortest, nil
	}
	return nil, undecided
}

// violate looks for a run that violates one clause and none of ours. It heeds
// just a few of those, and then each that a run it finds turns out to violate.
func (d *duel) violate(ours, heeded []*contract.Clause, clause *contract.Clause) (*Breach, error) {
	target := after(d.Machine, d.second.Violation(clause))
	for faithful := false; ; {
		q := reach.Query{Target: target, Keep: d.first.Violation(heeded...).Not()}
		if faithful {
			q.Keep = d.And(q.Keep, d.first.Faithful(heeded...), d.second.Faithful(clause))
		}
		first, second, err := d.race(q)
		if first == nil {
			return nil, unlessFaithful(faithful, err)
		}
		violated := among(first.violated(), ours)
		if len(violated) == 0 && slices.Contains(second.violatedAt(second.steps()), clause) {
			return &Breach{clause.Clause, second.tell([]*contract.Clause{clause})}, nil
		}
		if more := inOrder(slices.Concat(heeded, violated)); len(more) > len(heeded) {
			heeded, faithful = more, false
		} else if faithful = !faithful; !faithful {
			return nil, errUnconfirmed
		}
	}
}

// unlessFaithful passes on the end of a search, unless that kept to faithful runs and so proves nothing.
func unlessFaithful(faithful bool, err error) error {
	if _, abstract := errors.AsType[*reach.Abstract](err); faithful && (err == nil || abstract) {
		return errUnconfirmed
	}
	return err
}

func among(clauses, allowed []*contract.Clause) []*contract.Clause {
	return slices.DeleteFunc(slices.Clone(clauses), func(c *contract.Clause) bool {
		_, found := slices.BinarySearchFunc(allowed, c, func(a, b *contract.Clause) int { return a.Index - b.Index })
		return !found
	})
}

// race finds a run, and has the monitor of each contract follow it. Both are nil if there is none.
func (d *duel) race(q reach.Query) (first, second *replay, err error) {
	trace, err := d.Search(d.ctx, q)
	if trace == nil {
		return nil, nil, err
	}
	run, err := d.Realise(d.ctx, trace)
	if err == nil {
		first, err = replayOn(d.first.Network, run)
	}
	if err == nil {
		second, err = replayOn(d.second.Network, run)
	}
	if err != nil {
		return nil, nil, err
	}
	return first, second, nil
}

// Complies returns a shortest run of a model that violates the contract, or nil if there is none.
func Complies(ctx context.Context, finite *spec.FiniteModel, network *contract.Network, z3 *smt.Session) (*Breach, error) {
	// The model says which steps there are. One that a declaration rules out must not drop out of the search unseen.
	module, unrestricted := *network.Module, *network
	module.Laws = slices.DeleteFunc(slices.Clone(module.Laws), func(law logic.Law) bool {
		return law.Kind != logic.Evolution && !law.Formula.Rigid()
	})
	unrestricted.Module = &module
	c, err := unfold(&unrestricted, symbolic.Tracking{Copies: 1}, z3)
	if err != nil {
		return nil, err
	}
	keep, transitions, err := c.Follow(finite)
	if err != nil {
		return nil, err
	}
	q := reach.Query{Target: after(c.Machine, c.Violation(network.Clauses...)), Keep: keep}
	for faithful := false; ; faithful = true {
		trace, err := c.Search(ctx, q)
		if trace == nil {
			return nil, reason(ctx, unlessFaithful(faithful, err))
		}
		run, err := c.Realise(ctx, trace)
		if err != nil {
			return nil, err
		}
		replay, err := replayOn(network, run)
		if err != nil {
			return nil, err
		}
		if violated := replay.violatedAt(replay.steps()); len(violated) > 0 {
			told := replay.tell(violated[:1])
			told.Start.Name = finite.States[0].Name
			for i := range told.Transitions {
				taken := slices.IndexFunc(transitions, func(l reach.Lit) bool { return slices.Contains(trace.Inputs[i], l) })
				told.Transitions[i].Name = finite.States[finite.Transitions[taken].To].Name
			}
			return &Breach{violated[0].Clause, told}, nil
		}
		if faithful {
			return nil, errUnconfirmed
		}
		q.Keep = c.And(keep, c.Faithful(network.Clauses...))
	}
}
