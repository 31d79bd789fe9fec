package analysis

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/clprove/clprove/internal/engine/simulate"
	"github.com/clprove/clprove/internal/trusted/conduct"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/trace"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
	"github.com/clprove/clprove/smt"
	"github.com/clprove/clprove/syntax"
)

// A Check is one of the things that lint looks for.
type Check string

// The checks. The first three rest on a theorem.
const (
	Implied          Check = "implied"
	NeverInForce     Check = "never-in-force"
	IdleReparation   Check = "idle-reparation"
	OnlyAtStart      Check = "only-at-start"
	NextStep         Check = "next-step"
	IdlePermission   Check = "idle-permission"
	OverlappingDuty  Check = "overlapping-duties"
	RepeatingDuty    Check = "repeating-duty"
	StrayProhibition Check = "stray-prohibition"
	Unused           Check = "unused-action"
	UsedOnce         Check = "single-use"
)

// Advisory reports whether sound contracts often have findings of this check.
func (c Check) Advisory() bool {
	return c == UsedOnce || c == IdlePermission || c == OverlappingDuty || c == RepeatingDuty
}

// A Remark is a finding of lint.
type Remark struct {
	Check   Check
	Span    syntax.Span
	Clause  *spec.Clause   // or nil
	By      []*spec.Clause // of Implied: a least set of clauses that imply it
	Message string
	Theorem *sequent.Theorem // if the check rests on one
}

func remark(check Check, clause *network.Clause, format string, args ...any) Remark {
	return Remark{Check: check, Span: clause.Span, Clause: clause.Clause, Message: fmt.Sprintf(format, args...)}
}

// Lint finds the parts of a contract that do nothing, and likely slips. The error says why there may be more.
func Lint(ctx context.Context, n *network.Network, solver *smt.Session) ([]Remark, error) {
	remarks := slices.Concat(Traps(n), strays(n))
	q, err := newInquiry(ctx, n.Module, solver)
	if err != nil {
		return remarks, err
	}
	l := &linter{inquiry: q, whole: conduct.Whole(n), remarks: remarks, superfluous: map[*network.Clause]bool{}, ruling: ruling(n), witnesses: map[*network.Clause]*trace.Run{}}
	ask := func(check func(*network.Clause), clause *network.Clause) {
		var cancel func()
		l.inquiry, cancel = q.share(1.0 / 3)
		defer cancel()
		check(clause)
	}
	for _, clause := range n.Clauses {
		ask(l.idle, clause)
	}
	// Of two clauses that say the same, the later is the one to go.
	read := l.whole.Read()
	for _, clause := range slices.Backward(n.Clauses) {
		if !l.superfluous[clause] && !read[clause] {
			ask(l.implied, clause)
		}
	}
	return l.remarks, l.undecided
}

type linter struct {
	*inquiry
	whole       conduct.Side
	remarks     []Remark
	undecided   error
	superfluous map[*network.Clause]bool
	ruling      map[*logic.Symbol][]*network.Clause
	witnesses   map[*network.Clause]*trace.Run // at whose end the clause is violated, offers a step or has a pending duty
}

func (l *linter) found(r Remark, theorem *sequent.Theorem) {
	r.Theorem = theorem
	l.remarks = append(l.remarks, r)
}

// note keeps the first reason why a question about a clause has no answer.
func (l *linter) note(clause *network.Clause, err error) {
	if err != nil && l.undecided == nil {
		l.undecided = fmt.Errorf("clause %s: %w", clause.Name, err)
	}
}

// ruling returns the clauses with a norm on each action, or on one that a law ties to it.
func ruling(n *network.Network) map[*logic.Symbol][]*network.Clause {
	tied := map[*logic.Symbol][]*logic.Symbol{}
	for _, law := range n.Module.Laws {
		if actions := actionsIn(law.Formula); law.Kind != logic.Evolution {
			for _, action := range actions {
				tied[action] = append(tied[action], actions...)
			}
		}
	}
	clauses := map[*logic.Symbol][]*network.Clause{}
	for _, node := range n.Nodes {
		if node.Norm == nil {
			continue
		}
		for _, action := range actionsIn(node.Norm) {
			for _, ruled := range append([]*logic.Symbol{action}, tied[action]...) {
				clauses[ruled] = append(clauses[ruled], node.Clause)
			}
		}
	}
	return clauses
}

// implied asks whether the clauses with a norm on some action of this one already do all that it does.
// It starts with none of them, and adds those that have a part in each run which says no.
func (l *linter) implied(clause *network.Clause) {
	var others []*network.Clause
	for _, action := range actionsIn(clause.Formula) {
		others = append(others, l.ruling[action]...)
	}
	candidates := l.whole.Only(slices.DeleteFunc(others, func(c *network.Clause) bool { return c == clause || l.superfluous[c] })...)
	heeded, theorem := l.whole.Only(), (*sequent.Theorem)(nil)
	for run := l.witnesses[clause]; theorem == nil; run = nil {
		if run == nil {
			theorem, run = l.implies(heeded.Clauses, clause)
		}
		if theorem == nil && run == nil {
			return
		} else if theorem == nil {
			stirred := candidates.Only(slices.DeleteFunc(slices.Clone(candidates.Clauses), func(c *network.Clause) bool {
				return slices.Contains(heeded.Clauses, c) || !stirs(run, c.Start, map[*network.Node]bool{})
			})...)
			if len(stirred.Clauses) == 0 {
				return
			}
			replayed, err := trace.Replay(l.narrowed(stirred.Part())[0], run)
			if l.note(clause, err); err != nil {
				return
			}
			before := len(heeded.Clauses)
			if heeded = heed(heeded, stirred, replayed, run, clause.Nodes); len(heeded.Clauses) == before {
				return
			}
		}
	}
	by := l.whole.Only(least(heeded.Clauses, func(fewer []*network.Clause) bool {
		theorem, _ := l.implies(fewer, clause)
		return theorem != nil
	})...).Clauses
	if len(by) < len(heeded.Clauses) {
		if theorem, _ = l.implies(by, clause); theorem == nil {
			return
		}
	}
	r, names := remark(Implied, clause, "clause %s demands nothing: no run violates it", clause.Name), []string(nil)
	for _, c := range by {
		r.By, names = append(r.By, c.Clause), append(names, c.Name)
		r.Message = fmt.Sprintf("clause %s is implied by %s", clause.Name, strings.Join(names, " and "))
	}
	l.superfluous[clause] = true
	l.found(r, theorem)
}

// implies returns the theorem that some clauses imply another, or a run against that, or neither.
func (l *linter) implies(others []*network.Clause, clause *network.Clause) (*sequent.Theorem, *trace.Run) {
	c := conduct.Implies(l.whole.Only(others...), clause)
	var candidates []*logic.Expr
	if slices.ContainsFunc(clause.Nodes, func(n *network.Node) bool { return len(n.Vars) > 0 }) { // without, the search needs no help
		candidates = pairings(c)
	}
	s := l.searchPart(c.Problem, candidates)
	if a := l.check(s, c, c.Safe, l.exceeds(c.Theirs, c.Ours), c.Theirs, c.Ours); a != (answer{}) {
		l.note(clause, a.reason)
		return nil, a.run
	}
	theorem, _, err := l.prove(s, c, c.Problem)
	l.note(clause, err)
	return theorem, nil
}

// check returns a run that breaks one of some conditions, or why there may be one. A goal says the same of the runs of some sides.
// Any run will do, and where time matters a simulation finds one soonest.
func (l *linter) check(s search, c *conduct.Comparison, conditions []*logic.Expr, goal simulate.Goal, sides ...conduct.Side) (a answer) {
	simulated := func(brief bool) *trace.Run {
		q := seeking(goal, c.Theirs, sides...)
		q.Brief, q.Networks = brief, l.narrowed(q.Networks...)
		return simulate.Search(l.ctx, q)
	}
	if c.Ticks() != logic.Never {
		a.run = simulated(true)
	}
	fully := sync.OnceValue(func() *trace.Run { return simulated(false) })
	for i := 0; i < len(conditions) && a.run == nil; i++ {
		next := l.attempt(s, conditions[i], fully)
		if next.reason != nil {
			next = l.answerOf(s.Check(l.ctx, conditions[i]))
		}
		if next != (answer{}) {
			a = next
		}
	}
	return a
}

// exceeds is the goal that a clause is violated alone, or has an offer or a duty that some others
// lack. None of its norms may be older than their last violation, which would excuse it.
func (l *linter) exceeds(clause, others conduct.Side) simulate.Goal {
	return func(ends []*trace.Replayed) simulate.Progress {
		if violatedLast(ends[1], others) != nil && len(instancesOf(ends[0].Before(), clause)) > 0 {
			return simulate.Lost
		}
		_, offers := l.unmatched(Offer, 0, clause, others, [2]*trace.Replayed(ends))
		_, owes := l.unmatched(Duty, 0, clause, others, [2]*trace.Replayed(ends))
		if offers || owes || violatedLast(ends[0], clause) != nil {
			return simulate.Reached
		}
		return simulate.Open
	}
}

// narrowed gives some networks a module with only the laws that bear on them, since a monitor takes long to set each up.
func (l *linter) narrowed(networks ...*network.Network) []*network.Network {
	var formulas []*logic.Expr
	module := *l.module
	for _, n := range networks {
		for _, c := range n.Clauses {
			formulas = append(formulas, c.Formulas()...)
		}
		n.Module = &module
	}
	module.Laws = l.lawsFor(formulas)
	return networks
}

// stirs reports whether a run may lead along some edges to a norm. It cannot take one that needs an action which it lacks.
func stirs(run *trace.Run, edges []network.Edge, seen map[*network.Node]bool) bool {
	lacks := func(needed *logic.Expr) bool {
		return needed.Op() == logic.OpContains && !needed.Arg(0).Symbol().Outcome && !slices.ContainsFunc(run.Transitions, func(s trace.State) bool {
			return slices.ContainsFunc(s.Done, func(done *logic.Expr) bool { return done.Symbol() == needed.Arg(0).Symbol() })
		})
	}
	return slices.ContainsFunc(edges, func(e network.Edge) bool {
		if seen[e.To] || slices.ContainsFunc(logic.Operands(logic.OpAnd, e.Guard), lacks) {
			return false
		}
		seen[e.To] = true
		return e.To.Norm != nil || stirs(run, e.To.OnStep.Edges, seen) || stirs(run, e.To.OnTick.Edges, seen)
	})
}
