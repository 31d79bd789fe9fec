package analysis

import (
	"cmp"
	"errors"
	"slices"

	"github.com/clprove/clprove/internal/trusted/conduct"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/trace"
	"github.com/clprove/clprove/logic"
)

// Aspect says what tells two versions apart at the end of a run.
type Aspect uint8

// The aspects.
const (
	Compliance Aspect = iota // the run complies with the laxer version, and its end violates the stricter
	Reparation               // both were violated alike, and then its end violates only the stricter
	Offer                    // only the laxer version offers a step
	Duty                     // only the stricter version has a pending duty
)

func (a Aspect) String() string { return [...]string{"compliance", "reparation", "offer", "duty"}[a] }

// holder returns the version that has the norm by which one is the stricter.
func (a Aspect) holder(stricter int) int {
	if a == Offer {
		return 1 - stricter
	}
	return stricter
}

// A Difference is a run that shows one version to be stricter than the other in some respect.
type Difference struct {
	Aspect Aspect
	Clause *spec.Clause // that is violated, offers or has the duty
	Norm   trace.Norm   // of an Offer or a Duty
	Run    *trace.Run
}

var (
	errUnconfirmed = errors.New("the versions could not be shown to agree, and the monitor finds no difference on the run that was in doubt")
	errMiscounted  = errors.New("a total counts the violations of a clause that has changed, and the versions could not be shown to count alike")
)

// A comparer looks for the differences of two versions. It heeds only the clauses
// that have changed, and then each other one that has a part in a run that it finds.
type comparer struct {
	*inquiry
	sides  [2]conduct.Side
	heeded conduct.Side
	paired bool
	found  [2]*Difference // where each version is the stricter

	simulated [2][Duty + 1]bool
}

// compare first keeps to runs on which the changed clauses have been violated together, since what
// follows once they have parted is no second difference: a shorter deadline is not laxer for being over.
func (q *inquiry) compare(before, after conduct.Side) Comparison {
	c := &comparer{inquiry: q, sides: [2]conduct.Side{before, after}, heeded: before.Only(), paired: true}
	result := c.rounds()
	var doubt error
	if result.Stricter == nil && result.Laxer != nil {
		result.Stricter, doubt = c.lagging(1)
	} else if result.Laxer == nil && result.Stricter != nil {
		result.Laxer, doubt = c.lagging(0)
	}
	if doubt != nil {
		result.Theorem, result.Undecided = nil, cmp.Or(result.Undecided, doubt)
	}
	return result
}

func (c *comparer) rounds() Comparison {
	result, again := c.round()
	for again {
		result, again = c.round()
	}
	return result
}

// round asks about each way in which the versions may differ, unless it turns out that the problem must change.
func (c *comparer) round() (result Comparison, again bool) {
	v := conduct.Compare(c.sides[0], c.sides[1], c.heeded.Clauses, c.paired)
	s := c.searchPart(v.Problem, pairings(v.Comparison))
	var doubts [2]error
	type question struct {
		stricter  int
		aspect    Aspect
		condition *logic.Expr
	}
	settle := func(q question, a answer) {
		if a.run != nil && c.found[q.stricter] == nil && !again {
			c.found[q.stricter], again, a.reason = c.confirm(v, q.stricter, q.aspect, a.run, &c.heeded)
			c.found[q.stricter] = c.compliant(s, v, q.stricter, c.found[q.stricter])
		}
		doubts[q.stricter] = cmp.Or(doubts[q.stricter], a.reason)
	}
	// Each question has a brief turn first, since any one of them may make the others about its version needless.
	ask := func(questions ...question) {
		var open []question
		for _, q := range questions {
			if c.found[q.stricter] != nil || again {
				continue
			} else if a := c.attempt(s, q.condition, func() *trace.Run { return c.simulate(v, q.stricter, q.aspect) }); a.reason == nil {
				settle(q, a)
			} else {
				open = append(open, q)
			}
		}
		open = slices.DeleteFunc(open, func(q question) bool { return c.found[q.stricter] != nil || again })
		var conditions []*logic.Expr
		for _, q := range open {
			conditions = append(conditions, q.condition)
		}
		for i, a := range s.CheckAll(c.ctx, conditions) {
			settle(open[i], c.answerOf(a))
		}
	}
	old, next := v.Bounds[0], v.Bounds[1]
	ask(question{0, Reparation, old.Violations}, question{1, Reparation, next.Violations},
		question{0, Offer, old.Permissions}, question{1, Offer, next.Permissions}, question{0, Duty, old.Duties}, question{1, Duty, next.Duties})
	if c.found == [2]*Difference{} {
		ask(question{0, Offer, old.Choices}, question{1, Offer, next.Choices})
	}
	for i, doubt := range doubts {
		if c.found[i] == nil {
			result.Undecided = cmp.Or(result.Undecided, doubt)
		}
	}
	if !again && c.found == [2]*Difference{} && c.paired && (len(c.heeded.Clauses) > 0 || v.Split || v.Rescheduled != nil) {
		c.paired, again = false, true
	}
	result.Laxer, result.Stricter = c.found[0], c.found[1]
	if again || result.Undecided != nil {
		return result, again
	}
	switch {
	case !slices.Contains(c.found[:], nil):
	case !s.Check(c.ctx, v.Counted).Holds:
		result.Undecided = errMiscounted
	case c.found == [2]*Difference{}:
		s.Check(c.ctx, v.Agreed) // no question above was about void acts
		result.Theorem, _, result.Undecided = c.prove(s, v.Comparison, v.Same())
	default:
		result.Theorem, _, result.Undecided = c.prove(s, v.Comparison, v.NoStricter(slices.Index(c.found[:], nil)))
	}
	return result, false
}

func (c *comparer) replay(run *trace.Run) (replays [2]*trace.Replayed, err error) {
	for i := 0; i < len(replays) && err == nil; i++ {
		replays[i], err = trace.Replay(c.sides[i].Part(), run)
	}
	return replays, err
}

// shown returns the difference at the end of a run, or nil. One in an offer or a duty must be of the aspect.
func (c *comparer) shown(v *conduct.Versions, stricter int, aspect Aspect, replays [2]*trace.Replayed) *Difference {
	tell := func(version int, d Difference, clause *network.Clause) *Difference {
		d.Clause, d.Run = clause.Clause, replays[version].Tell([]*network.Clause{clause})
		return &d
	}
	ours, theirs, holder := violatedLast(replays[stricter], c.sides[stricter]), violatedLast(replays[1-stricter], c.sides[1-stricter]), aspect.holder(stricter)
	switch {
	case ours != nil && theirs == nil && slices.Contains(c.violations(replays, 1-stricter), true):
		return tell(stricter, Difference{Aspect: Reparation}, ours[0])
	case ours != nil && theirs == nil:
		return tell(stricter, Difference{Aspect: Compliance}, ours[0])
	case aspect > Reparation && (ours == nil) == (theirs == nil):
		if instance, found := c.unmatched(aspect, holder, changed(v, holder), c.sides[1-holder], replays); found {
			return tell(holder, Difference{Aspect: aspect, Norm: replays[holder].Describe(instance)}, instance.Node.Clause)
		}
	}
	return nil
}

func changed(v *conduct.Versions, version int) conduct.Side {
	return [2]conduct.Side{v.Ours, v.Theirs}[version]
}

// violations says of each transition of a run but the last whether it violates a version.
func (c *comparer) violations(replays [2]*trace.Replayed, version int) (violated []bool) {
	for at := 1; at < len(replays[version].Run().Transitions); at++ {
		violated = append(violated, among(replays[version].Violated(at), c.sides[version]) != nil)
	}
	return violated
}

// confirm has the monitor of each version follow a run. If that shows no difference, it heeds the clauses that stand in the way, or says why it cannot.
func (c *comparer) confirm(v *conduct.Versions, stricter int, aspect Aspect, run *trace.Run, heeded *conduct.Side) (_ *Difference, grew bool, _ error) {
	replays, err := c.replay(run)
	if err != nil {
		return nil, false, err
	} else if d := c.shown(v, stricter, aspect, replays); d != nil && slices.Equal(c.violations(replays, 0), c.violations(replays, 1)) {
		return d, false, nil
	}
	before := len(heeded.Clauses)
	unchanged := c.sides[0].Only(slices.DeleteFunc(slices.Clone(c.sides[0].Clauses), func(c *network.Clause) bool { return slices.Contains(v.Ours.Clauses, c) })...)
	if *heeded = heed(*heeded, unchanged, replays[0], run, changed(v, aspect.holder(stricter)).Nodes()); len(heeded.Clauses) > before {
		return nil, true, nil
	}
	return nil, false, errUnconfirmed
}

// heed adds those of the candidates that a run violates or, if it violates no further one, that end with a norm on an action of the nodes.
func heed(heeded, candidates conduct.Side, replayed *trace.Replayed, run *trace.Run, nodes []*network.Node) conduct.Side {
	clauses := slices.Clone(heeded.Clauses)
	for at := range run.States() {
		clauses = append(clauses, among(replayed.Violated(at), candidates)...)
	}
	if more := heeded.Only(clauses...); len(more.Clauses) > len(heeded.Clauses) {
		return more
	}
	for _, instance := range instancesOf(replayed, candidates) {
		if slices.ContainsFunc(nodes, func(n *network.Node) bool {
			return (conduct.Optional(n) || n.Pending()) && conduct.Related(n.Norm, instance.Node.Norm)
		}) {
			clauses = append(clauses, instance.Node.Clause)
		}
	}
	return heeded.Only(clauses...)
}

func among(clauses []*network.Clause, side conduct.Side) (found []*network.Clause) {
	for _, c := range clauses {
		if slices.Contains(side.Clauses, c) {
			found = append(found, c)
		}
	}
	return found
}

// instancesOf returns the norms of some clauses that bind at the end of a run.
func instancesOf(replayed *trace.Replayed, side conduct.Side) []trace.Instance {
	return slices.DeleteFunc(replayed.Instances(), func(i trace.Instance) bool {
		return i.Suspended || i.Node.Kind == network.Watcher || !slices.Contains(side.Clauses, i.Node.Clause)
	})
}
