package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/clprove/clprove/contract"
	"github.com/clprove/clprove/contract/internal/reach"
	"github.com/clprove/clprove/contract/internal/symbolic"
	"github.com/clprove/clprove/logic"
)

// maxPlan is the longest way round that is sought for a duty that cannot be met
// at once. One that must serve all instances alike is short if it exists.
const maxPlan, maxSharedPlan = 64, 8

// mayWait reports whether an instance is a pending duty that some norms could keep from being met at once.
func (h *hunt) mayWait(i *symbolic.Instance) bool {
	return i.Met != nil && i.Copy <= 0 && len(h.Blocked(i.Apply(i.Met))) > 0
}

// pending looks for a run after which a pending duty can never be met.
func (h *hunt) pending() {
	inTurn := sync.OnceValue(h.deadlinesInTurn)
	for _, i := range h.Instances {
		if h.mayWait(i) && !(hasDeadline(i) && i.Ended == logic.Never && inTurn()) && !h.full() &&
			!h.explained([]reach.Lit{h.Heeded(i)}) {
			h.doubt(h.await(i))
		}
	}
}

// A wait is the question whether one duty can always still be met.
type wait struct {
	*hunt
	duty     *symbolic.Instance
	held     reach.Lit // the duty is pending and cannot be met at once, over the norms that are heeded
	norms    []reach.Lit
	suspects []*contract.Clause

	from    []reach.Lit
	settled reach.Lit
}

// await takes one state after another in which the duty cannot be met at once.
// Either an invariant shows that it never can, or a plan gets round the
// obstacle, and all the states in which that plan works are set aside.
func (h *hunt) await(duty *symbolic.Instance) error {
	blocked := h.blocked(duty, duty.Met)
	w := &wait{hunt: h, duty: duty, held: h.And(duty.InForce, h.Heeded(duty), blocked)}
	w.norms = h.heededIn(w.held)
	w.suspects = h.clausesOf(w.norms)
	w.from, w.settled = h.Fulfilment(duty)
	states := h.among(w.held, w.norms)

	trace, err := w.next(states, reach.True, w.suspects)
	if trace == nil || w.doomed(trace, w.suspects) {
		return w.conclude(trace, w.suspects, err)
	}
	if hasDeadline(duty) {
		// That state may only have had the duty wait its turn.
		if late, _ := w.next(h.And(states, h.Or(h.barredAlone(duty)...)), reach.True, w.suspects); late != nil && w.doomed(late, w.suspects) {
			return w.conclude(late, w.suspects, nil)
		}
	}
	planner, err := h.Planner(h.ctx, duty, h.among(blocked, w.norms))
	if err != nil {
		return err
	}
	freed := reach.False
	for steps := 0; steps < maxPlan && (steps < maxSharedPlan || !planner.Shared); steps++ {
		wins, err := planner.Extend()
		if err != nil {
			return err
		}
		for served := reach.True; ; {
			if trace, err = w.next(h.And(states, freed.Not()), wins, w.suspects); trace == nil {
				return err
			}
			if !planner.Shared {
				served = reach.True
			}
			served = h.And(served, w.given(wins, trace.Last))
			plan, found, err := h.Satisfy(h.ctx, served)
			if err != nil {
				return err
			} else if !found {
				break
			}
			region := h.Rewriter(func(leaf reach.Lit) reach.Lit {
				if planner.Preferred(leaf) {
					return reach.True.Is(slices.Contains(plan, leaf))
				}
				return leaf
			})(wins)
			if planner.Shared {
				freed = reach.False
			}
			freed = h.Or(freed, region)
		}
		if w.doomed(trace, w.suspects) {
			return w.conclude(trace, w.suspects, nil)
		}
		// Other clauses may bar the way round. If some are in conflict anyway, that would only be told again.
		if all := h.Network.Clauses; len(w.suspects) < len(all) && h.findings == nil {
			trace, err = w.next(h.And(states, freed.Not()), wins, all)
			if trace == nil || w.doomed(trace, all) {
				return w.conclude(trace, all, err)
			}
		}
	}
	return fmt.Errorf("%w: no short plan always meets the duty of clause %s, and no invariant rules one out",
		symbolic.ErrBeyond, duty.Clause.Name)
}

// next finds a run to some states, with all of its last state that bears on a plan and on the clauses.
func (w *wait) next(states, wins reach.Lit, clauses []*contract.Clause) (*reach.Trace, error) {
	observed, _ := w.Influences(states, wins, w.settled, w.Violation(clauses...))
	observed = slices.DeleteFunc(observed, func(l reach.Lit) bool {
		return slices.Contains(w.from, l) || slices.Contains(w.from, l.Not())
	})
	trace, err := w.reach(reach.Query{Target: states, Observe: observed})
	if abstract, is := errors.AsType[*reach.Abstract](err); is {
		// Whether or not a run leads there, a plan for those states puts them out of the way.
		trace, _ = w.Search(w.ctx, reach.Query{
			Target: states, From: append(abstract.States, reach.True), Observe: observed, Patience: 1,
		})
		if trace != nil {
			return trace, nil
		}
	}
	return trace, err
}

// given puts the values of a state into a circuit.
func (w *wait) given(circuit reach.Lit, state []reach.Lit) reach.Lit {
	values := map[reach.Lit]reach.Lit{}
	for _, l := range state {
		values[l.Wire()] = reach.True.Is(!l.Negated())
	}
	return w.Rewriter(func(leaf reach.Lit) reach.Lit {
		if value, known := values[leaf]; known {
			return value
		}
		return leaf
	})(circuit)
}

// doomed reports whether, after the trace, no steps that comply with the clauses meet the duty.
func (w *wait) doomed(trace *reach.Trace, clauses []*contract.Clause) bool {
	return unreachable(w.ctx, w.Machine, reach.Query{
		Target: w.settled, Keep: w.Violation(clauses...).Not(), From: slices.Concat(trace.Last, w.from), Patience: firstPatience,
	})
}

// conclude reports a trace after which the clauses doom the duty, if there is one.
func (w *wait) conclude(trace *reach.Trace, clauses []*contract.Clause, err error) error {
	if trace == nil {
		return err
	}
	clauses = inOrder(append(least(clauses, func(some []*contract.Clause) bool { return w.doomed(trace, some) }), w.duty.Clause))
	norms := slices.DeleteFunc(slices.Clone(w.norms), func(l reach.Lit) bool {
		return !slices.Contains(clauses, w.HeededBy(l)[0].Clause)
	})
	needed, _ := w.Influences(w.settled, w.Violation(clauses...))
	last := slices.DeleteFunc(slices.Clone(trace.Last), func(l reach.Lit) bool {
		return w.Kind(l) == reach.Latch && !slices.Contains(needed, l.Wire())
	})
	last = least(last, func(some []reach.Lit) bool { return w.doomed(&reach.Trace{Last: some}, clauses) })
	f := &finding{
		Conflict: Conflict{Kind: NeverMeet}, states: w.And(w.among(w.held, norms), w.And(last...)),
		norms: norms, clauses: clauses,
	}

	// The run must be just what the machine took it for, since the invariant starts from its last state.
	trace, err = w.reach(reach.Query{Target: f.states, Keep: w.Faithful(clauses...), Patience: firstPatience})
	if trace == nil {
		return cmp.Or(err, errUnconfirmed)
	}
	if err = w.confirm(f, trace); err != nil {
		return err
	}
	f.wider = w.among(w.held, norms)
	w.findings = append(w.findings, f)
	w.reported = append(w.reported, []reach.Lit{w.Heeded(w.duty)})
	return nil
}
