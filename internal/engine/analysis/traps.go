package analysis

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/evolution"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// Traps finds the clauses that are unlikely to say what their author means. It needs no search.
func Traps(n *network.Network) []Remark {
	remarks := StartsOnly(n.Contract)
	timed := slices.ContainsFunc(n.Nodes, func(node *network.Node) bool { return len(node.Timers) > 0 })
	restricted, payments := restrictedActions(n), map[*logic.Symbol][]*network.Node{}
	for _, clause := range n.Clauses {
		// Each trap is named once for a clause.
		first := func(wanted func(*network.Node) bool, tell func(node *network.Node, norm string) Remark) {
			if i := slices.IndexFunc(clause.Nodes, wanted); i >= 0 {
				remarks = append(remarks, tell(clause.Nodes[i], strings.ReplaceAll(notation.String(clause.Nodes[i].Norm), `"_"`, "…")))
			}
		}
		first(func(node *network.Node) bool { return timed && forNextStep(node) }, func(_ *network.Node, norm string) Remark {
			return remark(NextStep, clause, "in clause %s, %s is due in the very next step, so any other event violates it; "+
				"give it a period, as in `%[2]s within 3 days`, or write `within 1 step` if that is meant", clause.Name, norm)
		})
		first(func(node *network.Node) bool {
			return node.Kind == network.Permission && len(clause.Overrides) == 0 && !lasting(clause.Formula, node.Norm) &&
				len(actionsIn(node.Norm)) > 0 && !slices.ContainsFunc(actionsIn(node.Norm), func(a *logic.Symbol) bool { return a.Power || restricted[a] })
		}, func(node *network.Node, norm string) Remark {
			return remark(IdlePermission, clause, "in clause %s, %s restricts nothing, since what no clause forbids is allowed anyway; "+
				"to allow it only here, declare `power %s`, or forbid it in a clause that this one `overrides`", clause.Name, norm, actionsIn(node.Norm)[0].Name)
		})
		first(func(node *network.Node) bool { return repeats(n.Module, node) }, func(_ *network.Node, norm string) Remark {
			return remark(RepeatingDuty, clause, "in clause %s, %s is owed again each time that it is met, since that leaves its condition true; "+
				"if it is owed once, add count(…) = 0 for its action to the condition", clause.Name, norm)
		})
		var earlier *network.Node
		first(func(node *network.Node) bool {
			payment := sharedPayment(node)
			if payment == nil {
				return false
			}
			defer func() { payments[payment.Symbol()] = append(payments[payment.Symbol()], node) }()
			i := slices.IndexFunc(payments[payment.Symbol()], func(other *network.Node) bool {
				return other.Clause != clause && sharedPayment(other) == payment
			})
			if i >= 0 {
				earlier = payments[payment.Symbol()][i]
			}
			return i >= 0 || lasts(clause.Formula) && triggered(node)
		}, func(_ *network.Node, norm string) Remark {
			which := "can be owed twice at once"
			if earlier != nil {
				which = "can be owed along with the same duty of clause " + earlier.Clause.Name
			}
			return remark(OverlappingDuty, clause, "in clause %s, %s %s, and one payment then meets both; "+
				"put `separately` after its period, or give the action an argument that says what it is for", clause.Name, norm, which)
		})
	}
	return remarks
}

// forNextStep reports whether the node is a duty that was written with no period and no count of steps, and is not the rest of a sequence.
func forNextStep(node *network.Node) bool {
	if node.Kind != network.Obligation || node.StepsLeft > 0 || len(node.Options) != 1 || len(node.Options[0].Duties) > 0 || node.Waits != network.Running {
		return false
	}
	return len(actionsIn(node.Norm)) > 0 && node.Norm.Op() == logic.OpObliged && node.Norm.Arg(0).Op() != logic.OpLeave
}

// repeats reports whether the node is the duty of `always (B => O(g) within D)`, where the contract keeps all that B reads and g changes none of it.
func repeats(module *spec.Module, node *network.Node) bool {
	if node.Kind != network.Obligation || node.Timers == nil {
		return false
	}
	actions := actionsIn(node.Norm)
	for e := range logic.Subexprs(node.Clause.Formula) {
		if e.Op() != logic.OpAlways || e.Arg(0).Op() != logic.OpImplies {
			continue
		}
		condition, duty := e.Arg(0).Arg(0), e.Arg(0).Arg(1)
		if op := duty.Op(); op != logic.OpWithinTime && op != logic.OpBy || !slices.Equal(actionsIn(duty.Arg(0)), actions) || condition.Rigid() || condition.Has(logic.ReadsStep) {
			continue
		}
		return !slices.ContainsFunc(evolution.Reads(module.Kept, condition), func(s *logic.Symbol) bool {
			return slices.Contains(actions, s) || s == node.Clause.Met || s != logic.Now && slices.Contains(module.Facts(), s)
		})
	}
	return false
}

// restrictedActions returns the actions that some clause forbids or demands, or that a declaration rules out along with others.
func restrictedActions(n *network.Network) map[*logic.Symbol]bool {
	restricted := map[*logic.Symbol]bool{}
	for _, node := range n.Nodes {
		if node.Kind != network.Permission && node.Norm != nil {
			for _, action := range actionsIn(node.Norm) {
				restricted[action] = true
			}
		}
	}
	return restricted
}

// lasting reports whether a formula puts a norm in force at all times, which no one takes for a restriction.
func lasting(formula, norm *logic.Expr) bool {
	if op := formula.Op(); op == logic.OpAlways || op == logic.OpAnd || op == logic.OpForall {
		return slices.ContainsFunc(formula.Args(), func(part *logic.Expr) bool { return lasting(part, norm) })
	}
	return formula.Op() == logic.OpPermitted && slices.Equal(actionsIn(formula), actionsIn(norm))
}

// sharedPayment returns the action of a duty with a period, if it has an amount and
// does not name all that tells one such duty from another, and one step may meet several.
func sharedPayment(node *network.Node) *logic.Expr {
	if node.Kind != network.Obligation || len(node.Timers) == 0 || node.Norm.Op() != logic.OpObliged || separately(node) {
		return nil
	}
	action := node.Norm.Arg(0)
	if action.Op() != logic.OpRef || !slices.ContainsFunc(action.Symbol().Params, func(p logic.Param) bool { return p.Written() == logic.Real }) {
		return nil
	}
	for i, param := range action.Symbol().Params {
		if param.Written() != logic.Real && param.Sort.Kind != logic.Enumerated && action.Arg(i).Has(logic.Witnessed) {
			return nil
		}
	}
	return action
}

func separately(node *network.Node) bool {
	for e := range logic.Subexprs(node.Clause.Formula) {
		if e.Op() == logic.OpEvery || (e.Op() == logic.OpWithinTime || e.Op() == logic.OpBy) && logic.Separately(e) {
			return true
		}
	}
	return false
}

// triggered reports whether a step or a violation starts the node. A condition starts one duty at a time.
func triggered(node *network.Node) bool {
	return slices.ContainsFunc(node.Clause.Nodes, func(from *network.Node) bool {
		return slices.ContainsFunc(slices.Concat(from.OnStep.Edges, from.OnTick.Edges), func(e network.Edge) bool {
			return e.To == node && e.Role != network.Continues && e.Cause == network.ByStep && !e.Guard.Mentions(node.Relation)
		})
	})
}

// StartsOnly finds the clauses that are in force only at the start, and do not say so.
func StartsOnly(c *spec.Contract) (remarks []Remark) {
	for _, clause := range c.Clauses {
		if !clause.Initially && !lasts(clause.Formula) {
			remarks = append(remarks, Remark{Check: OnlyAtStart, Span: clause.Span, Clause: clause, Message: fmt.Sprintf(
				"clause %s applies only at the start; put `always` before its formula, or `initially` after its name", clause.Name)})
		}
	}
	return remarks
}

func lasts(formula *logic.Expr) bool {
	for e := range logic.Subexprs(formula) {
		switch e.Op() {
		case logic.OpAlways, logic.OpStar, logic.OpUnless, logic.OpUntil, logic.OpNu, logic.OpEvery, logic.OpAt, logic.OpAfter:
			return true
		}
	}
	return false
}

// strays finds prohibitions of an act that the contract asks for only with other parties, or other enum values.
func strays(n *network.Network) (remarks []Remark) {
	asked := map[*logic.Symbol][]*logic.Expr{}
	for _, node := range n.Nodes {
		if node.Norm == nil || node.Kind == network.Prohibition {
			continue
		}
		for e := range logic.Subexprs(node.Norm) {
			if e.Op() == logic.OpRef && e.Sort() == logic.Action && !slices.Contains(asked[e.Symbol()], e) {
				asked[e.Symbol()] = append(asked[e.Symbol()], e)
			}
		}
	}
	named := func(act *logic.Expr) bool {
		return len(act.Args()) > 1 && !slices.ContainsFunc(act.Args(), func(arg *logic.Expr) bool {
			return !arg.IsLiteral() || arg.Sort().Kind != logic.Enumerated
		})
	}
	for _, node := range n.Nodes {
		if node.Kind != network.Prohibition || node.Norm.Op() != logic.OpForbidden || node.Norm.Arg(0).Op() != logic.OpRef {
			continue
		}
		act := node.Norm.Arg(0)
		if others := asked[act.Symbol()]; named(act) && len(others) > 0 &&
			!slices.ContainsFunc(others, func(a *logic.Expr) bool { return a == act || !named(a) }) {
			remarks = append(remarks, remark(StrayProhibition, node.Clause, "clause %s forbids %s, which the contract never asks for or permits; it has %s",
				node.Clause.Name, notation.String(act), strings.Join(notation.Strings(others), " and ")))
		}
	}
	return slices.CompactFunc(remarks, func(a, b Remark) bool { return a.Message == b.Message })
}
