// Package analysis answers questions about all the runs of a contract: whether
// it has conflicts, which clauses do nothing, how two versions differ, and
// whether a model or another contract complies with it.
//
// Every run that it reports has been through the monitor. Every claim that
// there is no such run rests on an invariant, checked apart from its search.
// Anything else is undecided, with the reason.
package analysis

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/clprove/clprove/contract"
	"github.com/clprove/clprove/contract/internal/reach"
	"github.com/clprove/clprove/contract/internal/symbolic"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/trace"
	"github.com/clprove/clprove/smt"
)

// The types of a run are those of package trace.
type (
	Run  = trace.Run
	Step = trace.State
	Norm = trace.Norm
)

// An Answer is a yes or a no that may be missing.
type Answer uint8

// The answers.
const (
	Open Answer = iota
	Yes
	No
)

var errUnconfirmed = errors.New("a run was found that the monitor does not confirm: the search follows only a few instances of a clause, and a few updates of a kept variable in one step")

const (
	// firstPatience is the rounds that each question gets before any gets more, so that a hard one hides no easy answer.
	firstPatience = 40
	// asideTime is the time for all the questions that only add to the explanation of findings.
	asideTime = 4 * time.Second
)

// unfold returns a network within a machine of its own.
func unfold(network *contract.Network, tracking symbolic.Tracking, z3 *smt.Session) (*symbolic.Contract, error) {
	machine, err := symbolic.New(network.Module, z3)
	if err != nil {
		return nil, err
	}
	return machine.Add(network, tracking)
}

// after returns a latch that holds after each step on which when does.
func after(m *symbolic.Machine, when reach.Lit) reach.Lit {
	if when == reach.False {
		return when
	}
	latch := m.Latch(false)
	m.Feed(latch, when)
	return latch
}

// least returns a subset of the items that is enough, and has none to spare. All of them must be enough.
func least[T any](items []T, enough func([]T) bool) []T {
	var shrink func(fixed, open []T) []T
	shrink = func(fixed, open []T) []T {
		if enough(fixed) {
			return nil
		}
		if len(open) <= 1 {
			return open
		}
		left, right := open[:len(open)/2], open[len(open)/2:]
		right = shrink(slices.Concat(fixed, left), right)
		return slices.Concat(shrink(slices.Concat(fixed, right), left), right)
	}
	return shrink(nil, items)
}

// unreachable reports whether a search is known to have no run.
func unreachable(ctx context.Context, m *symbolic.Machine, q reach.Query) bool {
	trace, err := m.Search(ctx, q)
	return trace == nil && err == nil
}

// inOrder sorts clauses as their contract does, without repeats.
func inOrder(clauses []*contract.Clause) []*contract.Clause {
	clauses = slices.Clone(clauses)
	slices.SortFunc(clauses, func(a, b *contract.Clause) int { return a.Index - b.Index })
	return slices.Compact(clauses)
}

func sources(clauses []*contract.Clause) []*spec.Clause {
	all := make([]*spec.Clause, len(clauses))
	for i, c := range clauses {
		all[i] = c.Clause
	}
	return all
}

// reason returns why a context ended in place of the error that this caused.
func reason(ctx context.Context, err error) error {
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}
