package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/clprove/clprove/contract"
	"github.com/clprove/clprove/contract/internal/reach"
	"github.com/clprove/clprove/contract/internal/symbolic"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

// Options say which conflicts to look for.
type Options struct {
	// Interleaved keeps to runs whose steps hold at most one action beyond those obliged.
	Interleaved bool
	// Limit, if positive, is how many conflicts to report at most.
	Limit int
	// Brief leaves NeedsViolation and NeedsConcurrency open.
	Brief bool
}

// A Report lists the conflicts of a contract, shortest run first.
type Report struct {
	Contract  *spec.Contract
	Conflicts []Conflict
	More      bool  // there are more than the limit
	Undecided error // if not nil, why there may be others
	searched  bool
}

// Free reports whether the contract is known to have no conflict.
func (r Report) Free() bool { return r.searched && r.Conflicts == nil && r.Undecided == nil }

// ConflictKind says what goes wrong at the end of a conflict's run.
type ConflictKind uint8

// The kinds of conflict.
const (
	NoStep    ConflictKind = iota // every step is a violation
	NoOffer                       // so is every step that takes up an offer
	NeverMeet                     // no compliant steps ever meet a pending duty
)

// A Conflict is a run after which some norms cannot all be followed.
type Conflict struct {
	Kind    ConflictKind
	Clauses []*spec.Clause // none can be spared
	Norms   []Norm         // of those, in force after the run; the one that offers or is pending comes first
	Laws    []logic.Law    // the `conflict` and `assume` declarations about the actions of the norms
	Run     *Run

	NeedsViolation   Answer // every run to it violates some clause on the way
	NeedsConcurrency Answer // every run to it has a step with two actions that are not obliged
}

// maxCopies is the most instances of one clause that the search follows at once.
const maxCopies = 4

// maxSuspicions ends a search that can no longer show a contract to be free, where it would take minutes.
const maxSuspicions = 5000

var errTooWide = fmt.Errorf("%w: a clash may take more than %d instances of one clause", symbolic.ErrBeyond, maxCopies)

// A hunt is the search for the conflicts of one contract.
type hunt struct {
	*symbolic.Clashes
	ctx     context.Context
	z3      *smt.Session
	options Options
	report  Report

	interleaving *symbolic.Interleaving
	findings     []*finding
	reported     [][]reach.Lit // the norms of each conflict so far, as their inputs
}

// A suspicion is a set of states that are conflicts, if a run leads to them.
type suspicion struct {
	kind     ConflictKind
	states   reach.Lit
	earliest int // no shorter run does
	trace    *reach.Trace
	norms    []reach.Lit // the heeded ones at its end
}

// Conflicts finds the conflicts of a contract. No two are between the same
// norms, and none only adds norms to one that comes before it.
func Conflicts(ctx context.Context, network *contract.Network, z3 *smt.Session, options Options) Report {
	h := &hunt{ctx: ctx, z3: z3, options: options, report: Report{Contract: network.Contract, searched: true}}
	switch err := h.prepare(network); {
	case errors.Is(err, errTooWide):
		h.doubt(err)
		h.widening(network)
	case err != nil:
		h.doubt(err)
	default:
		h.doubt(h.Doubt)
		h.pursue(h.suspicions())
		h.pending()
	}
	slices.SortStableFunc(h.findings, func(a, b *finding) int { return a.replay.steps() - b.replay.steps() })
	if h.full() {
		h.findings, h.report.More = h.findings[:options.Limit], true
	}
	aside, cancel := context.WithTimeout(ctx, asideTime)
	defer cancel()
	for _, f := range h.findings {
		h.report.Conflicts = append(h.report.Conflicts, h.explain(aside, f))
	}
	if h.report.Free() {
		h.doubt(h.Certify(ctx))
	}
	if h.report.Free() {
		h.doubt(h.consistent())
	}
	return h.report
}

func (h *hunt) doubt(err error) { h.report.Undecided = cmp.Or(h.report.Undecided, reason(h.ctx, err)) }

// consistent makes sure that conflicts are not absent only because no state obeys the assumptions.
func (h *hunt) consistent() error {
	if !slices.ContainsFunc(h.Module.Laws, func(law logic.Law) bool { return law.Kind == logic.Assumption }) {
		return nil
	}
	trace, err := h.Search(h.ctx, reach.Query{Target: after(h.Machine, reach.True)})
	if trace != nil {
		_, err = h.Realise(h.ctx, trace)
	} else if err == nil {
		err = errors.New("the assumptions of the file contradict each other, so there is no run")
	}
	return err
}

// prepare works out the clashes, with as many instances of each clause as any clash needs.
// That number is known once one more instance adds nothing.
func (h *hunt) prepare(network *contract.Network) error {
	for copies := 2; ; copies++ {
		if err := h.clashes(network, copies); err != nil {
			return err
		}
		switch needed := h.Width; {
		case !slices.ContainsFunc(h.Instances, func(i *symbolic.Instance) bool { return i.Copy != symbolic.NoCopy }):
			return nil
		case h.Enough():
			doubt := h.Doubt
			if slices.ContainsFunc(h.Instances, func(i *symbolic.Instance) bool { return i.Copy == 0 && h.mayWait(i) }) {
				needed = max(needed, 2) // a plan must be tried against a second instance
			}
			if needed < copies {
				if err := h.clashes(network, max(needed, 1)); err != nil {
					return err
				}
			}
			h.Doubt = cmp.Or(doubt, h.Doubt)
			return nil
		case copies == maxCopies:
			return errTooWide
		}
	}
}

// widening looks for conflicts among more and more instances, until it has some.
// No number is known to be enough, and each further one costs far more.
func (h *hunt) widening(network *contract.Network) {
	for copies := 2; copies <= maxCopies && h.findings == nil && h.clashes(network, copies) == nil; copies++ {
		all := h.suspicions()
		if len(all) > maxSuspicions {
			return
		}
		h.interleaving, h.reported = nil, nil
		h.pursue(all)
		h.pending()
	}
}

func (h *hunt) clashes(network *contract.Network, copies int) error {
	c, err := unfold(network, symbolic.Tracking{Copies: copies}, h.z3)
	if err != nil {
		return err
	}
	var offers []*logic.Expr
	for _, i := range c.Instances {
		offers = append(offers, offersOf(i)...)
	}
	if h.Clashes, err = c.Clashes(h.ctx, offers); err != nil {
		return err
	}
	for _, i := range c.Instances {
		for _, offer := range offersOf(i) {
			for _, way := range h.Blocked(offer) {
				h.Widen(way, i)
			}
		}
	}
	return nil
}

// offersOf lists the steps that must be open for the sake of an instance. The
// copies of a clause are alike, so those of the first stand for all.
func offersOf(i *symbolic.Instance) (offers []*logic.Expr) {
	if i.Copy > 0 {
		return nil
	}
	for _, offer := range slices.Concat(i.Offers...) {
		if logic.Not(offer) != i.Violation { // otherwise every compliant step matches it
			offers = append(offers, i.Apply(offer))
		}
	}
	if i.Met != nil {
		offers = append(offers, i.Apply(i.Met))
	}
	return offers
}

func (h *hunt) blocked(i *symbolic.Instance, offer *logic.Expr) reach.Lit {
	var each []reach.Lit
	for _, way := range h.Blocked(i.Apply(offer)) {
		each = append(each, way.Holds)
	}
	return h.Or(each...)
}

// suspicions lists the states with no compliant step, or none for some offer.
func (h *hunt) suspicions() (all []suspicion) {
	for _, way := range h.Stuck() {
		all = append(all, suspicion{kind: NoStep, states: way.Holds})
	}
	var offers []*logic.Expr
	offering := map[*logic.Expr][]reach.Lit{}
	for _, i := range h.Instances {
		if i.Copy > 0 || i.Offers == nil {
			continue
		}
		inForce := h.And(i.InForce, h.Heeded(i))
		if len(i.Offers) > 1 {
			for _, list := range i.Offers {
				some := reach.False
				for _, offer := range list {
					some = h.Or(some, h.blocked(i, offer))
				}
				inForce = h.And(inForce, some)
			}
			all = append(all, suspicion{kind: NoOffer, states: inForce})
			continue
		}
		for _, offer := range i.Offers[0] {
			if logic.Not(offer) == i.Violation {
				continue
			}
			offer = i.Apply(offer)
			if offering[offer] == nil {
				offers = append(offers, offer)
			}
			offering[offer] = append(offering[offer], inForce)
		}
	}
	for _, offer := range offers {
		for _, way := range h.Blocked(offer) {
			all = append(all, suspicion{kind: NoOffer, states: h.And(h.Or(offering[offer]...), way.Holds)})
		}
	}
	return all
}

// pursue reports the shortest run to any suspicion, and searches that suspicion
// again for other norms, until none is left. A suspicion is searched only once
// it could be the shortest, so that a contract full of conflicts soon has enough.
func (h *hunt) pursue(all []suspicion) {
	var found, deep []suspicion
	try := func(s suspicion, patience int) {
		switch err := h.search(&s, patience); {
		case errors.Is(err, reach.ErrDeep):
			deep = append(deep, s)
		case err != nil:
			h.doubt(err)
		case s.trace != nil:
			i, _ := slices.BinarySearchFunc(found, s, func(a, b suspicion) int {
				return cmp.Or(a.trace.Steps()-b.trace.Steps(), len(a.norms)-len(b.norms), int(a.kind)-int(b.kind), -1)
			})
			found = slices.Insert(found, i, s)
		}
	}
	states := make([]reach.Lit, len(all))
	for i, s := range all {
		states[i] = s.states
	}
	for i, steps := range h.Earliest(states) {
		all[i].earliest = steps
	}
	slices.SortStableFunc(all, func(a, b suspicion) int { return a.earliest - b.earliest })
	for !h.full() && len(all)+len(found)+len(deep) > 0 {
		// Runs of one length are gathered before any is told, so that the fewest norms come first.
		switch plenty := h.options.Limit > 0 && len(found) > h.options.Limit; {
		case len(all) > 0 && !(plenty && found[0].trace.Steps() <= all[0].earliest):
			try(all[0], firstPatience)
			all = all[1:]
		case len(found) == 0:
			s := deep[0]
			deep = deep[1:]
			try(s, 0)
		default:
			s := found[0]
			found = found[1:]
			if !h.explained(s.norms) {
				h.doubt(h.establish(s))
				h.reported = append(h.reported, s.norms)
			}
			try(s, firstPatience)
		}
	}
}

func (h *hunt) full() bool { return h.options.Limit > 0 && len(h.findings) > h.options.Limit }

// explained reports whether some of the norms have been reported as a conflict.
func (h *hunt) explained(norms []reach.Lit) bool {
	return slices.ContainsFunc(h.reported, func(earlier []reach.Lit) bool {
		return !slices.ContainsFunc(earlier, func(l reach.Lit) bool { return !slices.Contains(norms, l) })
	})
}

// heededIn lists the inputs of the norms that some states depend on.
func (h *hunt) heededIn(states reach.Lit) []reach.Lit {
	return slices.DeleteFunc(slices.Collect(h.Leaves(states)), func(l reach.Lit) bool { return h.HeededBy(l) == nil })
}

// among returns some states as they are if just the given norms are heeded.
func (h *hunt) among(states reach.Lit, norms []reach.Lit) reach.Lit {
	norms = slices.Sorted(slices.Values(norms))
	return h.Rewriter(func(leaf reach.Lit) reach.Lit {
		if h.HeededBy(leaf) == nil {
			return leaf
		}
		_, heeded := slices.BinarySearch(norms, leaf)
		return reach.True.Is(heeded)
	})(states)
}

// search looks for a run to states of the suspicion that no conflict so far explains.
func (h *hunt) search(s *suspicion, patience int) (err error) {
	if err := h.ctx.Err(); err != nil {
		return err
	}
	heeded := h.heededIn(s.states)
	q := reach.Query{Target: s.states, Least: heeded, Patience: patience}
	for _, norms := range h.reported {
		if !slices.ContainsFunc(norms, func(l reach.Lit) bool { return !slices.Contains(heeded, l) }) {
			q.Target = h.And(q.Target, h.And(norms...).Not())
		}
	}
	if s.trace, err = h.reach(q); s.trace != nil {
		s.norms = slices.DeleteFunc(slices.Clone(s.trace.Inputs[s.trace.Steps()]), func(l reach.Lit) bool { return h.HeededBy(l) == nil })
	}
	return err
}

// reach searches among the runs that the options allow.
func (h *hunt) reach(q reach.Query) (*reach.Trace, error) {
	trace, err := h.Search(h.ctx, q)
	if trace == nil || !h.options.Interleaved {
		return trace, err
	}
	strict, generous, _ := h.interleaved().Keep(0, q.Target, q.Keep)
	keep := q.Keep
	q.Keep = h.And(keep, strict)
	if trace, err = h.Search(h.ctx, q); trace != nil || err != nil || strict == generous {
		return trace, err
	}
	q.Keep = h.And(keep, generous)
	if trace, err = h.Search(h.ctx, q); trace != nil {
		err = fmt.Errorf("%w: whether some steps are interleaved depends on more instances than the search follows",
			symbolic.ErrBeyond)
	}
	return nil, err
}

func (h *hunt) interleaved() *symbolic.Interleaving {
	if h.interleaving == nil {
		h.interleaving = h.Interleaving()
	}
	return h.interleaving
}
