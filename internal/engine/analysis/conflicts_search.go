package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/clprove/clprove/internal/engine/infer"
	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/conduct"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/verdict"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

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
	if err := c.starts(); err != nil {
		return err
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

// starts makes sure that some run starts when the contract does. The gate has seen only that one starts at some time.
func (c *conflictSearch) starts() error {
	if err := c.startsDutiesInTime(); err != nil {
		return err
	}
	first := []*logic.Expr{c.freedom.Begins()}
	for _, law := range c.module.Laws {
		if law.Kind == logic.Assumption {
			first = append(first, infer.Core(law.Formula))
		}
	}
	if len(first) > 1 && first[0] == logic.True { // an assumption says how early the start is, and may leave a fixed deadline behind
		for _, n := range c.freedom.Network.Nodes {
			for _, t := range n.Timers {
				if n.Kind == network.Obligation && !t.End.Mentions(n.Vars...) {
					first[0] = logic.And(first[0], logic.New(logic.OpLess, logic.Ref(logic.Now), t.End))
				}
			}
		}
	}
	if len(first) == 1 || first[0] == logic.True {
		return nil
	}
	for _, kept := range c.module.Kept {
		first = append(first, infer.Core(kept.Start()))
	}
	impossible, err := c.solver.Contradictory(c.ctx, first)
	if impossible {
		return errors.New("the assumptions of the file allow no run that starts at the time given, or else before every date that the contract names; give another --start")
	}
	return err
}

// startsDutiesInTime finds a duty that a date starts after its fixed deadline. No step is then left that could show a conflict.
func (c *conflictSearch) startsDutiesInTime() error {
	end := func(timed *logic.Expr) *logic.Expr { return logic.PeriodOf(timed).End(nil).Instant }
	for _, clause := range c.freedom.Network.Clauses {
		for at := range logic.Subexprs(clause.Formula) {
			if at.Op() != logic.OpAt || !at.Closed() {
				continue
			}
			for _, duty := range logic.Operands(logic.OpAnd, at.Arg(0)) {
				if duty.Op() != logic.OpBy || !at.Arg(1).Rigid() || !duty.Arg(1).Rigid() {
					continue
				}
				late := network.Timer{End: end(duty), Early: logic.PeriodOf(duty).EndsWithDay()}.Expired()
				inTime := []*logic.Expr{logic.Equal(logic.Ref(logic.Now), end(at)), logic.Not(late)}
				if never, _ := c.solver.Contradictory(c.ctx, inTime); never {
					return fmt.Errorf("clause `%s` starts a duty after its deadline, so nobody can meet it; correct one of the two dates", clause.Name)
				}
			}
		}
	}
	return nil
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
			formulas, owners = append(formulas, s.orCleared(c.selection().unexplained(s, c.freedom.Plans(), known))), append(owners, s)
			continue
		}
		for _, condition := range conditions {
			formulas, owners = append(formulas, s.orCleared(condition.Formula)), append(owners, s)
		}
	}
	for i, a := range c.answers(formulas, owners) {
		s := owners[i]
		if a.reason != nil {
			c.doubt(s.undecided(a.reason))
		}
		if a.run != nil && (s.run == nil || a.run.Steps() < s.run.Steps()) {
			if s.run == nil {
				broken = append(broken, s)
			}
			if s.run = a.run; c.within(s.clauses(), 0) != nil {
				s.among = c.selection().selected(s.clauses(), a.found)
			}
		}
	}
	return broken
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
				if c.doubt(s.undecided(err)); (is || err == errSpurious) && c.clear(s) {
					again = append(again, s)
				}
			} else if c.within(found.clauses, 0) == nil {
				c.findings, again = append(c.findings, found), append(again, s)
			} else {
				c.doubt(s.undecided(errSpurious))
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

// tell puts the findings in the report. It leaves out one that only adds clauses to another that is as short.
// A duty that a later clash keeps from being met is told as that clash, unless it has the shortest run of all.
func (c *conflictSearch) tell() {
	findings := c.findings
	if limit := c.options.Limit; limit > 0 && len(findings) > limit {
		findings, c.report.More = findings[:limit], true
	}
	aside, cancel := context.WithTimeout(c.ctx, asideTime)
	defer cancel()
	for _, f := range findings {
		if slices.ContainsFunc(findings, func(other *finding) bool {
			return other != f && includes(f.clauses, other.clauses) && (other.run.Steps() == f.run.Steps() || f.Kind == NeverMet && c.report.Conflicts != nil)
		}) {
			continue
		}
		if c.report.Conflicts == nil {
			c.report.Sealed, c.report.Theorem, c.report.Proof, c.report.Goal = f.sealed, f.theorem, f.proof, f.goal
		}
		c.report.Conflicts = append(c.report.Conflicts, c.explain(aside, f))
	}
}
