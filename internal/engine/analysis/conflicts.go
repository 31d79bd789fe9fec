package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/base/await"
	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/engine/reach"
	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/conduct"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/trace"
	"github.com/clprove/clprove/internal/trusted/verdict"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
	"github.com/clprove/clprove/smt"
)

// Options say which conflicts to look for.
type Options struct {
	conduct.Runs
	Limit    int  // how many to report at most, if it is positive
	Brief    bool // leave their causes open, and whether there are more than the limit
	Unproved bool // if none is found, do not go on to prove that there is none
}

// A Report lists the conflicts of a contract, shortest run first. None names all the clauses of an earlier one.
type Report struct {
	Contract  *spec.Contract
	Network   *network.Network // nil if time ran out before it was compiled
	Conflicts []Conflict
	More      bool  // there are more than the limit
	Undecided error // if not nil, why there may be others

	// Sealed is the verdict on the claim that there is no conflict. The Theorem and its Proof are
	// of the problem with the Plans, or else of the Witness of the first conflict.
	Sealed  verdict.Sealed
	Theorem *sequent.Theorem
	Proof   *reach.Proof
	Plans   conduct.Plans
	Goal    *logic.Expr
}

// Free reports whether the contract is proved to have no conflict.
func (r Report) Free() bool { return r.Sealed.Verdict() == verdict.Proved }

// ConflictKind says what goes wrong at the end of a conflict's run.
type ConflictKind uint8

// The kinds of conflict.
const (
	NoStep   ConflictKind = iota // every step is a violation
	NoOffer                      // so is every step that takes up an offer
	NeverMet                     // no compliant steps meet a pending duty
)

// A Conflict is a run after which some norms cannot all be followed.
type Conflict struct {
	Kind    ConflictKind
	Clauses []*spec.Clause // none can be spared
	Norms   []trace.Norm   // of those, in force after the run; the one that offers or is pending comes first
	Laws    []logic.Law    // the `conflict` and `assume` declarations about the actions of the norms
	Run     *trace.Run
	Witness Witness

	NeedsViolation   Answer // every run to it violates some clause on the way
	NeedsConcurrency Answer // every run to it has a step with two actions that are not obliged
}

// A Witness is what states a conflict to the kernel. It can be written as JSON.
type Witness struct {
	Run   trace.Saved   `json:"run"`
	Clash conduct.Clash `json:"clash"`
}

// Recall replays the run of a witness against a claim conflict_free(c). It returns what must be proved, and the conflict that this would be.
func (w Witness) Recall(claim *spec.Claim) (_ *conduct.Conflict, told *Conflict, err error) {
	defer bailout.Catch(&err)
	net := claim.Problem.(*conduct.Freedom).Network
	end := bailout.Must(trace.Replay(net, bailout.Must(trace.Load(net.Module, w.Run))))
	stated, told := bailout.Must(w.Clash.Conflict(end, conduct.Whole(net))), &Conflict{Witness: w}
	var clauses []*network.Clause
	for _, i := range w.Clash.Clauses {
		clauses, told.Clauses = append(clauses, net.Clauses[i]), append(told.Clauses, net.Clauses[i].Clause)
	}
	for i, instance := range end.Instances() {
		if w.Clash.Wishes != nil && i == w.Clash.Instance {
			told.Kind, told.Norms = kindOf(conduct.Wishes(instance), w.Clash.Wishes), slices.Insert(told.Norms, 0, end.Describe(instance))
		} else if demands(instance, clauses) {
			told.Norms = append(told.Norms, end.Describe(instance))
		}
	}
	told.Run = end.Tell(clauses)
	return stated, told, nil
}

// kindOf returns the kind of a conflict in which one wish of each option is denied.
func kindOf(options [][]conduct.Wish, denied []int) ConflictKind {
	for i, at := range denied {
		if options[i][at].Duty {
			return NeverMet
		}
	}
	return NoOffer
}

// demands reports whether an instance is of one of the clauses, and asks something of the next step.
func demands(i trace.Instance, clauses []*network.Clause) bool {
	return !i.Suspended && i.Node.OnStep.Violation != logic.Never && slices.Contains(clauses, i.Node.Clause)
}

// Conflicts finds the conflicts of a contract. The error is for one that does not say which norms are in force.
func Conflicts(ctx context.Context, module *spec.Module, contract *spec.Contract, solver *smt.Session, options Options) (Report, error) {
	f, err := await.Result(ctx, func() (*conduct.Freedom, error) { return conduct.ConflictFree(module, contract, options.Runs) })
	if err != nil && err == context.Cause(ctx) {
		return Report{Contract: contract, Undecided: whyStopped(ctx)}, nil
	} else if err != nil {
		return Report{}, err
	}
	return ConflictsOf(ctx, &spec.Claim{Name: contract.Name, Kind: spec.Theorem, ConflictFree: contract, Problem: f}, solver, options), nil
}

// ConflictsOf is [Conflicts] for a claim conflict_free(c) that has been stated. It does not read the options' Runs.
func ConflictsOf(ctx context.Context, claim *spec.Claim, solver *smt.Session, options Options) Report {
	f := claim.Problem.(*conduct.Freedom)
	c := &conflictSearch{claim: claim, freedom: f, options: options, report: Report{Contract: claim.ConflictFree, Network: f.Network}}
	c.doubt(c.run(ctx, solver))
	if c.report.Undecided != nil && ctx.Err() != nil {
		c.report.Undecided = whyStopped(ctx)
	}
	return c.report
}

func whyStopped(ctx context.Context) error {
	switch cause := context.Cause(ctx); cause {
	case context.DeadlineExceeded:
		return decide.ErrOutOfTime
	case context.Canceled:
		return errors.New("interrupted")
	default:
		return cause
	}
}

// A conflictSearch is the search for the conflicts of one contract.
type conflictSearch struct {
	*inquiry
	claim    *spec.Claim
	freedom  *conduct.Freedom
	options  Options
	engine   search
	findings []*finding
	report   Report

	whole     *conduct.Side
	selective *selective
}

// A suspect is a part of the claim that may be false: that some linked demands can be met, or that a node can be followed.
type suspect struct {
	node  *network.Node // whose offers and duties it is about, or nil
	first *network.Node // without a node: the first of the demands
	heeds []*network.Node

	run     *trace.Run        // that breaks it
	among   []*network.Clause // that are enough for that, in their order
	leftOut int               // how many findings the search for the run has left out
}

func (c *conflictSearch) doubt(err error) { c.report.Undecided = cmp.Or(c.report.Undecided, err) }

func (c *conflictSearch) run(ctx context.Context, solver *smt.Session) (err error) {
	defer bailout.Catch(&err)
	f := c.freedom
	if c.inquiry, err = newInquiry(ctx, f.Module, solver); err != nil || f.Unsupported() != nil {
		return cmp.Or(err, f.Unsupported())
	}
	c.engine = c.search(f.Problem(), nil)
	var suspects []*suspect
	for _, group := range f.Groups() {
		suspects = append(suspects, &suspect{first: firstOf(group.Heeds), heeds: group.Heeds})
	}
	for _, n := range f.Network.Nodes {
		if f.Of(n) != nil {
			suspects = append(suspects, &suspect{node: n})
		}
	}
	c.pursue(c.examine(suspects))
	c.tell()
	if c.findings != nil || c.report.Undecided != nil || c.options.Unproved {
		return nil
	}
	// The gate has seen that some run starts, but not that one starts at this time.
	if f.Timed && f.Begins() != logic.True && c.engine.Check(ctx, logic.Never).Holds {
		return errors.New("the assumptions of the file allow no run that starts at that time, or before every date that the contract names; give --start")
	}
	problem := c.freedom.Problem()
	theorem, proof, err := c.prove(c.engine, f, problem)
	if err == nil {
		c.report.Sealed, err = verdict.ByFreedom(f.Module, c.claim, c.freedom, theorem)
	}
	if err == nil {
		c.report.Theorem, c.report.Proof, c.report.Plans, c.report.Goal = theorem, proof, c.freedom.Plans(), problem.Formula()
	}
	return err
}

func firstOf(nodes []*network.Node) *network.Node {
	if len(nodes) == 0 {
		return nil
	}
	return nodes[0]
}

// examine looks for a run to each suspect that no finding explains, and returns those that have one.
func (c *conflictSearch) examine(suspects []*suspect) (broken []*suspect) {
	var formulas []*logic.Expr
	var owners []*suspect
	groups := map[*network.Node][]conduct.Condition{}
	for _, group := range c.freedom.Groups() {
		groups[firstOf(group.Heeds)] = append(groups[firstOf(group.Heeds)], group)
	}
	for _, s := range suspects {
		conditions := groups[s.first]
		if s.node != nil {
			conditions, s.heeds = c.freedom.Of(s.node), nil
			for _, condition := range conditions {
				s.heeds = append(s.heeds, condition.Heeds...)
			}
		}
		s.run, s.among, s.leftOut = nil, s.clauses(), len(c.findings)
		if known := c.within(s.among, 0); known != nil {
			formulas, owners = append(formulas, c.selection().unexplained(s, c.freedom.Plans(), known)), append(owners, s)
			continue
		}
		for _, condition := range conditions {
			formulas, owners = append(formulas, condition.Formula), append(owners, s)
		}
	}
	for i, answer := range c.engine.CheckAll(c.ctx, formulas) {
		s := owners[i]
		if answer.Reason != nil {
			c.doubt(s.undecided(answer.Reason))
		}
		if answer.Run == nil {
			continue
		}
		if run := runOf(c.module, answer.Run); s.run == nil || run.Steps() < s.run.Steps() {
			if s.run == nil {
				broken = append(broken, s)
			}
			if s.run = run; c.within(s.clauses(), 0) != nil {
				s.among = c.selection().selected(s.clauses(), answer.Run)
			}
		}
	}
	return broken
}

// clauses returns those that bear on the suspect, in their order.
func (s *suspect) clauses() (clauses []*network.Clause) {
	for _, n := range append(slices.Clip(s.heeds), s.node) {
		if n != nil {
			clauses = append(clauses, n.Clause)
		}
	}
	return inOrder(clauses)
}

func inOrder(clauses []*network.Clause) []*network.Clause {
	return slices.Compact(slices.SortedFunc(slices.Values(clauses), func(a, b *network.Clause) int { return a.Index - b.Index }))
}

func includes(clauses, some []*network.Clause) bool {
	return !slices.ContainsFunc(some, func(c *network.Clause) bool { return !slices.Contains(clauses, c) })
}

// within returns the findings, from some position on, that name only some of these clauses.
func (c *conflictSearch) within(clauses []*network.Clause, from int) (found []*finding) {
	for _, f := range c.findings[from:] {
		if includes(clauses, f.clauses) {
			found = append(found, f)
		}
	}
	return found
}

// subject says what the suspect is about, for a message.
func (s *suspect) subject() string {
	const most = 4
	var names []string
	for _, clause := range s.clauses() {
		names = append(names, clause.Name)
	}
	if len(names) > most {
		names = append(names[:most], "…")
	}
	if s.node != nil && len(names) > 1 {
		return fmt.Sprintf("clause %s can always be followed (among %s)", s.node.Clause.Name, strings.Join(names, ", "))
	}
	return fmt.Sprintf("%s can always be followed", cmp.Or(strings.Join(names, ", "), "the declarations"))
}

func (s *suspect) undecided(reason error) error {
	if errors.Is(reason, reach.ErrNoInvariant) {
		return fmt.Errorf("it is open whether %s: %w", s.subject(), reason)
	}
	return reason
}

// pursue confirms the shortest run to any suspect, and examines that suspect again for other clauses, until none is left.
func (c *conflictSearch) pursue(broken []*suspect) {
	for len(broken) > 0 && c.ctx.Err() == nil && !c.enough() {
		slices.SortStableFunc(broken, func(a, b *suspect) int { return a.run.Steps() - b.run.Steps() })
		var again []*suspect
		plans := conduct.Plans{}
		for steps := broken[0].run.Steps(); len(broken) > 0 && broken[0].run.Steps() == steps && !c.enough(); broken = broken[1:] {
			s := broken[0]
			if c.within(s.among, s.leftOut) != nil {
				again = append(again, s)
				continue
			}
			found, err := c.confirm(c.ctx, s)
			if longer, is := errors.AsType[needsPlan](err); is && int(longer) > c.freedom.Plans()[s.node.ID] && longer <= conduct.MaxPlan {
				plans[s.node.ID], again = int(longer), append(again, s)
			} else if err != nil {
				c.doubt(err)
			} else if c.within(found.clauses, 0) == nil {
				c.findings, again = append(c.findings, found), append(again, s)
			} else {
				c.doubt(s.unconfirmed())
			}
		}
		if !c.enough() {
			c.freedom = c.freedom.With(plans)
			broken = append(broken, c.examine(again)...)
		}
	}
	if len(broken) > 0 && !c.enough() {
		c.doubt(c.ctx.Err())
	}
}

func (c *conflictSearch) enough() bool {
	limit := c.options.Limit
	return limit > 0 && (len(c.findings) > limit || len(c.findings) == limit && c.options.Brief)
}

// tell puts the findings in the report. A duty that a later clash keeps from being met is told as that clash.
func (c *conflictSearch) tell() {
	findings := slices.Clone(c.findings)
	if limit := c.options.Limit; limit > 0 && len(findings) > limit {
		findings, c.report.More = findings[:limit], true
	}
	aside, cancel := context.WithTimeout(c.ctx, asideTime)
	defer cancel()
	for i, f := range findings {
		if i == 0 {
			c.report.Sealed, c.report.Theorem, c.report.Proof, c.report.Goal = f.sealed, f.theorem, f.proof, f.goal
		} else if f.Kind == NeverMet && len(c.within(f.clauses, 0)) > 1 && !c.report.More {
			continue
		}
		c.report.Conflicts = append(c.report.Conflicts, c.explain(aside, f))
	}
}
