package analysis

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/engine/reach"
	"github.com/clprove/clprove/internal/trusted/conduct"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/notation"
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
	StrayProhibition Check = "stray-prohibition"
	Unused           Check = "unused-action"
	UsedOnce         Check = "single-use"
)

// Advisory reports whether sound contracts often have findings of this check.
func (c Check) Advisory() bool { return c == UsedOnce || c == IdlePermission || c == OverlappingDuty }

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
	l := &linter{inquiry: q, whole: conduct.Whole(n), remarks: remarks, superfluous: map[*network.Clause]bool{}, ruling: ruling(n)}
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

// groups sorts the nodes for which a key is not nil by that key, in the order in which the keys first occur.
func groups(nodes []*network.Node, key func(*network.Node) *logic.Expr) (all [][]*network.Node) {
	for _, n := range nodes {
		if i := slices.IndexFunc(all, func(group []*network.Node) bool { return key(group[0]) == key(n) }); i >= 0 {
			all[i] = append(all[i], n)
		} else if key(n) != nil {
			all = append(all, []*network.Node{n})
		}
	}
	return all
}

// idle finds the norms of a clause that no run puts in force, and the reparations that none calls for.
func (l *linter) idle(clause *network.Clause) {
	c := conduct.Alone(l.whole, clause)
	// A norm has several nodes if it counts steps or can pause, and a sequence has one reparation for all its parts.
	norms := groups(clause.Nodes, func(n *network.Node) *logic.Expr { return n.Norm })
	repaired := groups(clause.Nodes, func(n *network.Node) *logic.Expr { return n.Else })
	var absent, kept []*logic.Expr
	for _, nodes := range norms {
		absent = append(absent, c.Absent(nodes))
	}
	for _, nodes := range repaired {
		kept = append(kept, c.Kept(nodes))
	}
	s := l.search(c.With(slices.Concat(absent, kept)...), nil)
	never := func(conditions ...*logic.Expr) *sequent.Theorem {
		for _, condition := range conditions {
			if answer := s.Check(l.ctx, condition); !answer.Holds {
				l.note(clause, answer.Reason)
				return nil
			}
		}
		theorem, _, err := l.prove(s, c.Comparison, c.With(conditions...))
		l.note(clause, err)
		return theorem
	}
	if theorem := never(absent...); theorem != nil {
		l.superfluous[clause] = true
		l.found(remark(NeverInForce, clause, "clause %s never puts a norm in force", clause.Name), theorem)
		return
	}
	explained := map[*network.Node]bool{} // by a finding about what leads to it
	for i, nodes := range norms {
		n := nodes[0]
		j := slices.IndexFunc(repaired, func(group []*network.Node) bool { return group[0] == n })
		if theorem := never(absent[i]); theorem != nil {
			if !explained[n] {
				l.found(remark(NeverInForce, clause, "in clause %s, %s never comes into force", clause.Name, notation.String(n.Norm)), theorem)
			}
		} else if j < 0 {
			continue
		} else if theorem = never(kept[j]); theorem == nil {
			continue
		} else {
			l.found(remark(IdleReparation, clause, "in clause %s, %s cannot be violated, so its reparation %s never comes into force",
				clause.Name, notation.String(n.Norm), notation.String(n.Else)), theorem)
		}
		markFrom(explained, nodes...)
	}
}

// markFrom marks the nodes, and all to which they lead.
func markFrom(marked map[*network.Node]bool, nodes ...*network.Node) {
	for _, n := range nodes {
		if !marked[n] {
			marked[n] = true
			for _, e := range slices.Concat(n.OnStep.Edges, n.OnTick.Edges) {
				markFrom(marked, e.To)
			}
		}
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
	for theorem == nil {
		var run *trace.Run
		if theorem, run = l.implies(heeded.Clauses, clause); theorem == nil && run == nil {
			return
		} else if run != nil {
			replayed, err := trace.Replay(candidates.Part(), run)
			if l.note(clause, err); err != nil {
				return
			}
			before := len(heeded.Clauses)
			if heeded = heed(heeded, candidates, replayed, run, clause.Nodes); len(heeded.Clauses) == before {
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
	s := l.search(c.Problem, pairings(c))
	var open reach.Answer
	for _, safe := range c.Safe {
		if answer := s.Check(l.ctx, safe); answer.Run != nil {
			return nil, runOf(l.module, answer.Run)
		} else if !answer.Holds {
			open = answer
		}
	}
	if l.note(clause, open.Reason); open.Reason != nil {
		return nil, nil
	}
	theorem, _, err := l.prove(s, c, c.Problem)
	l.note(clause, err)
	return theorem, nil
}
