package analysis

import (
	"context"
	"slices"

	"github.com/clprove/clprove/contract"
	"github.com/clprove/clprove/contract/internal/reach"
	"github.com/clprove/clprove/contract/internal/symbolic"
	"github.com/clprove/clprove/logic"
)

// maxAside bounds the clauses, and ten times as many state wires, that a question
// about a conflict's cause takes in. Beyond that it costs more than the conflict did.
const maxAside = 200

// A finding is a conflict with what the search knows of it.
type finding struct {
	Conflict
	states  reach.Lit // those in which just its norms clash
	wider   reach.Lit // if not True, more states, which may be the same conflict
	norms   []reach.Lit
	clauses []*contract.Clause
	replay  *replay
}

// establish confirms the run of a suspicion, and reports it.
func (h *hunt) establish(s suspicion) error {
	f := &finding{
		Conflict: Conflict{Kind: s.kind}, states: h.among(s.states, s.norms), norms: s.norms,
		clauses: h.clausesOf(s.norms),
	}
	if err := h.confirm(f, s.trace); err == errUnconfirmed {
		trace, err := h.reach(reach.Query{Target: f.states, Keep: h.Faithful(f.clauses...), Patience: firstPatience})
		if trace == nil || err != nil || h.confirm(f, trace) != nil {
			return errUnconfirmed
		}
	} else if err != nil {
		return err
	}
	h.findings = append(h.findings, f)
	return nil
}

func (h *hunt) clausesOf(norms []reach.Lit) (clauses []*contract.Clause) {
	for _, l := range norms {
		clauses = append(clauses, h.HeededBy(l)[0].Clause)
	}
	return inOrder(clauses)
}

// explain completes a finding. The context bounds the questions about its cause.
func (h *hunt) explain(ctx context.Context, f *finding) Conflict {
	if !h.options.Brief {
		ctx, cancel := context.WithTimeout(ctx, asideTime/2)
		f.NeedsViolation, f.NeedsConcurrency = h.needsViolation(ctx, f), h.needsConcurrency(ctx, f)
		cancel()
	}
	f.Clauses, f.Run = sources(f.clauses), f.replay.tell(f.clauses)
	var formulas []*logic.Expr
	for _, n := range f.Norms {
		formulas = append(formulas, n.Formula)
	}
	named := logic.Symbols(formulas...)
	for _, law := range h.Module.Laws {
		about := slices.DeleteFunc(logic.Symbols(law.Formula), func(s *logic.Symbol) bool { return s.Kind == logic.Member })
		if law.Kind != logic.Evolution &&
			!slices.ContainsFunc(about, func(s *logic.Symbol) bool { return !slices.Contains(named, s) }) {
			f.Laws = append(f.Laws, law)
		}
	}
	return f.Conflict
}

// confirm has the monitor follow a trace, and checks that the norms which it
// then has in force do clash. If so, the trace becomes the run of the finding.
func (h *hunt) confirm(f *finding, trace *reach.Trace) error {
	run, err := h.Realise(h.ctx, trace)
	if err != nil {
		return err
	}
	replay, err := replayOn(h.Network, run)
	if err != nil {
		return err
	}
	held := replay.held[replay.steps()]
	suspects := slices.DeleteFunc(slices.Clone(held), func(n symbolic.Held) bool {
		return !slices.ContainsFunc(f.norms, func(l reach.Lit) bool {
			i := h.HeededBy(l)[0]
			return i.Clause == n.Clause && i.Norm == n.Norm
		})
	})
	barred := func(step *logic.Expr, by []symbolic.Held) bool {
		possible, failure := h.Possible(h.ctx, run, logic.And(step, symbolic.Compliance(by, held)))
		if failure != nil {
			err = failure
		}
		return !possible && failure == nil
	}
	accept := func(first []symbolic.Held, clash func([]symbolic.Held) bool) bool {
		if !clash(suspects) {
			return false
		}
		f.replay, f.Norms = replay, nil
		for _, n := range append(first, least(suspects, clash)...) {
			if told := describe(n); !slices.Contains(f.Norms, told) {
				f.Norms = append(f.Norms, told)
			}
		}
		return true
	}
	if f.Kind == NoStep && accept(nil, func(by []symbolic.Held) bool { return barred(logic.True, by) }) {
		return nil
	}
	for _, n := range suspects {
		lists := n.Offers
		if f.Kind == NeverMeet {
			lists = [][]*logic.Expr{{n.Met}}
		}
		if f.Kind != NoStep && !n.Suspended && len(lists) > 0 && lists[0][0] != nil && accept([]symbolic.Held{n}, func(by []symbolic.Held) bool {
			return !slices.ContainsFunc(lists, func(list []*logic.Expr) bool {
				return !slices.ContainsFunc(list, func(offer *logic.Expr) bool { return barred(n.Apply(offer), by) })
			})
		}) {
			return nil
		}
	}
	if err != nil {
		return err
	}
	return errUnconfirmed
}

// needsViolation looks for a run that violates nothing, first of the conflict's
// own clauses and then of each that such a run turns out to violate. A run that
// is as short and violates less tells the story better, and is kept.
func (h *hunt) needsViolation(ctx context.Context, f *finding) Answer {
	var heeded []*contract.Clause
	for latest := f.replay; ; {
		violated := latest.violated()
		if len(violated) == 0 {
			return No
		}
		more := inOrder(slices.Concat(heeded, f.clauses, violated))
		if len(more) == len(heeded) || len(more) > maxAside || ctx.Err() != nil {
			return Open
		}
		heeded = more
		aside := *h
		aside.ctx = ctx
		trace, err := aside.reach(reach.Query{Target: f.states, Keep: h.Violation(heeded...).Not(), Patience: firstPatience})
		if trace == nil && err == nil {
			return h.nowhere(ctx, f, h.Violation(heeded...).Not())
		}
		other := *f
		if err != nil || aside.confirm(&other, trace) != nil {
			return Open
		}
		latest = other.replay
		if trace.Steps() == f.replay.steps() && len(latest.violated()) < len(f.replay.violated()) {
			*f = other
		}
	}
}

func (h *hunt) needsConcurrency(ctx context.Context, f *finding) Answer {
	if h.options.Interleaved || !slices.ContainsFunc(f.replay.run.States, func(s symbolic.State) bool { return len(s.Done) > 1 }) {
		return No
	}
	if ctx.Err() != nil {
		return Open
	}
	strict, generous, built := h.interleaved().Keep(10*maxAside, f.states)
	if !built {
		return Open
	}
	switch trace, err := h.Search(ctx, reach.Query{Target: f.states, Keep: generous, Patience: firstPatience}); {
	case err != nil || trace != nil && strict != generous:
		return Open
	case trace == nil:
		return h.nowhere(ctx, f, generous)
	}
	return No
}

// nowhere is the answer once no run of some steps reaches the states of a finding.
func (h *hunt) nowhere(ctx context.Context, f *finding, keep reach.Lit) Answer {
	if f.wider != reach.True && !unreachable(ctx, h.Machine, reach.Query{Target: f.wider, Keep: keep, Patience: firstPatience}) {
		return Open
	}
	return Yes
}
