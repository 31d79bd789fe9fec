package analysis

import (
	"slices"

	"github.com/clprove/clprove/contract"
	"github.com/clprove/clprove/contract/internal/reach"
	"github.com/clprove/clprove/contract/internal/symbolic"
	"github.com/clprove/clprove/logic"
)

func hasDeadline(i *symbolic.Instance) bool {
	return i.Kind == contract.Obligation && i.Met != nil && len(i.Deadlines) == 1
}

// deadlinesInTurn reports whether, in every state that a run reaches, each duty
// with a deadline could be met at once if the other deadlines did not count.
//
// Then any number of them can be met in turn, each just as its deadline comes.
// A later step is barred by nothing but a deadline, and the duties that come
// about on the way have a fixed positive time, so only finitely many fall due
// before a given one.
func (h *hunt) deadlinesInTurn() bool {
	for _, i := range h.Instances {
		if i.Kind == contract.Alternatives && i.Deadlines != nil || readsClock(i.Node) || i.Lapses() ||
			hasDeadline(i) && !fixedTime(i.Apply(logic.Ref(i.Deadlines[0]))) {
			return false
		}
	}
	if slices.ContainsFunc(h.Module.Laws, func(law logic.Law) bool {
		return law.Kind != logic.Evolution && law.Formula.Mentions(logic.Now)
	}) {
		return false
	}
	for _, i := range h.Instances {
		if i.Copy > 0 || !hasDeadline(i) {
			continue
		}
		for _, states := range h.barredAlone(i) {
			if !unreachable(h.ctx, h.Machine, reach.Query{Target: states, Patience: firstPatience}) {
				return false
			}
		}
	}
	return true
}

// readsClock reports whether a norm speaks of the time other than by its deadline.
func readsClock(n *contract.Node) bool {
	return n.Norm != nil && n.Norm.Mentions(logic.Now) || n.Ended.Mentions(logic.Now)
}

// fixedTime reports whether a deadline is some positive number of seconds after a start.
func fixedTime(deadline *logic.Expr) bool {
	return deadline.Op() == logic.OpAdd && deadline.Arg(0).Op() == logic.OpRef && deadline.Arg(0).Symbol().Kind == logic.Witness &&
		deadline.Arg(1).Op() == logic.OpNumber && deadline.Arg(1).Number().Sign() > 0
}

// barredAlone lists the states in which a duty cannot be met at once, even if no other deadline counts.
func (h *hunt) barredAlone(duty *symbolic.Instance) (all []reach.Lit) {
	for _, way := range h.Blocked(duty.Apply(duty.Met)) {
		heeded := slices.DeleteFunc(h.heededIn(way.Holds), func(l reach.Lit) bool { return hasDeadline(h.HeededBy(l)[0]) })
		all = append(all, h.And(duty.InForce, h.among(way.Holds, heeded)))
	}
	return all
}
