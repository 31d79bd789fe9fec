package analysis

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/clprove/clprove/contract"
	"github.com/clprove/clprove/contract/internal/reach"
	"github.com/clprove/clprove/contract/internal/symbolic"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
	"github.com/clprove/clprove/syntax"
)

// A Check is one of the things that lint looks for.
type Check string

// The checks.
const (
	Implied      Check = "implied"
	NeverInForce Check = "never-in-force"
	NeverRepairs Check = "idle-reparation"
	OnlyAtStart  Check = "only-at-start"
	Unused       Check = "unused-action"
	UsedOnce     Check = "single-use"
	NeverAsked   Check = "stray-prohibition"
)

// Advisory reports whether sound contracts often have findings of this check.
func (c Check) Advisory() bool { return c == UsedOnce }

// A Remark is a finding of lint.
type Remark struct {
	Check   Check
	Span    syntax.Span
	Clause  *spec.Clause   // or nil
	By      []*spec.Clause // of Implied: a least set of clauses that imply it
	Message string
}

// Lint finds the clauses of a contract that do nothing. The error says why there may be more.
func Lint(ctx context.Context, network *contract.Network, z3 *smt.Session) ([]Remark, error) {
	remarks := StartsOnly(network.Contract)
	c, err := unfold(network, symbolic.Tracking{Copies: 1, Aligned: true}, z3)
	if err != nil {
		return remarks, err
	}
	l := &linter{
		duel: &duel{Machine: c.Machine, first: c, second: c, ctx: ctx}, remarks: remarks,
		superfluous: map[*contract.Clause]bool{},
	}
	for _, clause := range network.Clauses {
		l.idle(clause)
	}
	l.index()
	// Of two clauses that say the same, the later is the one to go.
	for _, clause := range slices.Backward(network.Clauses) {
		if !l.superfluous[clause] {
			l.implied(clause)
		}
	}
	l.strays()
	return l.remarks, reason(ctx, l.undecided)
}

type linter struct {
	*duel
	remarks     []Remark
	undecided   error
	superfluous map[*contract.Clause]bool
	ruling      map[*logic.Symbol][]*contract.Clause // the clauses with a norm on each action, or on one that it excludes
}

func (l *linter) remark(check Check, clause *spec.Clause, format string, args ...any) {
	l.remarks = append(l.remarks, Remark{Check: check, Span: clause.Span, Clause: clause, Message: fmt.Sprintf(format, args...)})
}

// never reports whether it is known that no run leads to the target.
func (l *linter) never(q reach.Query) bool {
	q.Patience = 4 * firstPatience
	trace, err := l.Search(l.ctx, q)
	l.undecided = cmp.Or(l.undecided, err)
	return trace == nil && err == nil
}

// idle finds the norms of a clause that no run puts in force, and the reparations that none calls for.
func (l *linter) idle(clause *contract.Clause) {
	var norms []*contract.Node
	inForce, violated := map[*logic.Expr]reach.Lit{}, map[*logic.Expr]reach.Lit{}
	for _, n := range clause.Nodes {
		if _, known := inForce[n.Norm]; n.Norm != nil && !known {
			norms = append(norms, n)
			inForce[n.Norm] = reach.False
			violated[n.Norm] = reach.False
		}
	}
	for _, i := range l.first.Of(clause) {
		if i.Norm != nil {
			inForce[i.Norm], violated[i.Norm] = l.Or(inForce[i.Norm], i.InForce), l.Or(violated[i.Norm], i.Violated)
		}
	}
	idle := slices.DeleteFunc(slices.Clone(norms), func(n *contract.Node) bool {
		return !l.never(reach.Query{Target: inForce[n.Norm]})
	})
	if len(idle) == len(norms) {
		l.superfluous[clause] = true
		l.remark(NeverInForce, clause.Clause, "clause %s never puts a norm in force", clause.Name)
		return
	}
	excused := map[*logic.Expr]bool{}
	excuse := func(reparation *logic.Expr) {
		for e := range logic.Subexprs(reparation) {
			excused[e] = true
		}
	}
	// A duty of several steps has one node for each, with the same reparation.
	owed := map[*logic.Expr]reach.Lit{}
	for _, n := range norms {
		if _, known := owed[n.Else]; !known {
			owed[n.Else] = reach.False
		}
		owed[n.Else] = l.Or(owed[n.Else], violated[n.Norm])
	}
	for _, n := range norms {
		if n.Else != nil && !excused[n.Else] && !slices.Contains(idle, n) && n.Kind != contract.Permission &&
			!continues(n) && l.never(reach.Query{Target: after(l.Machine, owed[n.Else])}) {
			l.remark(NeverRepairs, clause.Clause, "in clause %s, %s cannot be violated, so its reparation %s never comes into force",
				clause.Name, notation.String(n.Norm), notation.String(n.Else))
			excuse(n.Else)
		}
	}
	for _, n := range idle {
		if !excused[n.Norm] {
			l.remark(NeverInForce, clause.Clause, "in clause %s, %s never comes into force", clause.Name, notation.String(n.Norm))
		}
		if n.Else != nil {
			excuse(n.Else)
		}
	}
}

// continues reports whether a node is an early part of a norm, which a later part may violate.
func continues(n *contract.Node) bool {
	return n.Violation == logic.Never && n.StepsLeft == 0 &&
		slices.ContainsFunc(n.Edges, func(e contract.Edge) bool { return e.Role == contract.Continues && e.To != n })
}

func (l *linter) index() {
	excludes := map[*logic.Symbol][]*logic.Symbol{}
	for _, law := range l.Module.Laws {
		for _, name := range actionsIn(law.Formula) {
			excludes[name] = append(excludes[name], actionsIn(law.Formula)...)
		}
	}
	l.ruling = map[*logic.Symbol][]*contract.Clause{}
	for _, clause := range l.first.Network.Clauses {
		var norms []*logic.Expr
		for _, n := range clause.Nodes {
			if n.Norm != nil {
				norms = append(norms, n.Norm)
			}
		}
		for _, name := range actionsIn(norms...) {
			for _, ruled := range append([]*logic.Symbol{name}, excludes[name]...) {
				l.ruling[ruled] = append(l.ruling[ruled], clause)
			}
		}
	}
}

// implied asks whether the clauses with a norm on some action of this one already do all that it does.
func (l *linter) implied(clause *contract.Clause) {
	if len(clause.Overrides) > 0 { // it also does something to other clauses
		return
	}
	var others []*contract.Clause
	for _, name := range actionsIn(clause.Formula) {
		others = append(others, l.ruling[name]...)
	}
	others = slices.DeleteFunc(inOrder(others), func(c *contract.Clause) bool { return c == clause || l.superfluous[c] })
	// A norm that begins after a violation, as a penalty does, must be matched like any other.
	// One that was in force when the others were violated has been: 15 days imply 30.
	enough := func(others []*contract.Clause) bool {
		breaks := l.first.Violation(others...)
		unexcused, instances := l.first.Unexcused(clause, breaks), instancesOf(l.first, others)
		violated, lacking := reach.False, reach.False
		for _, i := range l.first.Of(clause) {
			violated = l.Or(violated, l.And(unexcused[i], i.Violated))
			lacking = l.Or(lacking, l.And(unexcused[i], l.Or(l.lacking(i, instances, feature{of: optional, alsoBy: offers}), l.lacking(i, instances, duties))))
		}
		return l.never(reach.Query{Target: l.Or(lacking, after(l.Machine, l.And(violated, breaks.Not())))})
	}
	if !enough(others) {
		return
	}
	by := sources(inOrder(least(others, enough)))
	names := make([]string, len(by))
	for i, c := range by {
		names[i] = c.Name
	}
	l.superfluous[clause] = true
	if len(by) == 0 {
		l.remark(Implied, clause.Clause, "clause %s demands nothing: no run violates it", clause.Name)
	} else {
		l.remark(Implied, clause.Clause, "clause %s is implied by %s", clause.Name, strings.Join(names, " and "))
	}
	l.remarks[len(l.remarks)-1].By = by
}

// strays finds prohibitions of an act that the contract asks for only with other parties, or other enum values.
func (l *linter) strays() {
	asked := map[*logic.Symbol][]*logic.Expr{}
	for _, i := range l.first.Instances {
		for _, contains := range l.first.Asks(i) {
			if act := contains.Arg(0); !slices.Contains(asked[act.Symbol()], act) {
				asked[act.Symbol()] = append(asked[act.Symbol()], act)
			}
		}
	}
	named := func(act *logic.Expr) bool {
		return len(act.Args()) > 1 && !slices.ContainsFunc(act.Args(), func(arg *logic.Expr) bool {
			return !reach.IsValue(arg) || arg.Sort().Kind != logic.Enumerated
		})
	}
	for _, i := range l.first.Instances {
		if i.Kind != contract.Prohibition || i.Breach.Op() != logic.OpContains {
			continue
		}
		act := i.Breach.Arg(0)
		if others := asked[act.Symbol()]; named(act) && len(others) > 0 &&
			!slices.ContainsFunc(others, func(a *logic.Expr) bool { return a == act || !named(a) }) {
			l.remark(NeverAsked, i.Clause.Clause, "clause %s forbids %s, which the contract never asks for or permits; it has %s",
				i.Clause.Name, notation.String(act), listed(others))
		}
	}
}

func listed(exprs []*logic.Expr) string {
	texts := make([]string, len(exprs))
	for i, e := range exprs {
		texts[i] = notation.String(e)
	}
	return strings.Join(texts, " and ")
}
