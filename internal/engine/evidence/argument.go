package evidence

import (
	"context"
	"slices"

	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// An argument is all that the plays of a game pass when the prover follows a winning strategy.
type argument struct {
	*game
	strategy []int32

	run      []int32 // as in a Story
	loop     int
	branches []int32
	findings map[int32][]Finding

	written  map[*logic.Expr][]Finding // by core formula: what its truth means for the parts as written
	told     map[*logic.Expr]bool      // fixpoints, which are told where they are first needed
	followed map[int32]bool            // positions
}

// A demand is a node that must be shown true at a transition.
type demand struct {
	node       *model.Node
	transition int32
	chosen     bool // the prover chose the transition; else it is one of all that must be looked at
}

func argue(ctx context.Context, checker *model.Checker, claim *spec.Claim, verdict model.Verdict, limit int) (*argument, error) {
	g, strategy, err := play(ctx, checker, verdict.Reason, limit)
	if err != nil {
		return nil, err
	}
	a := &argument{
		game: g, strategy: strategy, findings: map[int32][]Finding{},
		written: writtenParts(claim), told: map[*logic.Expr]bool{}, followed: map[int32]bool{},
	}
	a.branch(a.followRun())
	return a, nil
}

// writtenParts finds the parts of a claim that are worth a finding: its clauses,
// and all else but connectives and the facts and steps that a model shows by itself.
func writtenParts(claim *spec.Claim) map[*logic.Expr][]Finding {
	parts, clauses := map[*logic.Expr][]Finding{}, clauseNames(claim)
	for e := range logic.Subexprs(claim.Formula) {
		if e.Sort() != logic.Bool || !e.Closed() || clauses[e] == "" && speaksForItself(e) {
			continue
		}
		if core, err := logic.Translate(e); err == nil {
			positive := core.Op() != logic.OpNot
			if !positive {
				core = core.Arg(0)
			}
			if core != logic.True {
				parts[core] = append(parts[core], Finding{e, positive, clauses[e]})
			}
		}
	}
	return parts
}

func speaksForItself(e *logic.Expr) bool {
	switch e.Op() {
	case logic.OpNot, logic.OpAnd, logic.OpOr, logic.OpImplies, logic.OpIff, logic.OpRef, logic.OpTrue, logic.OpFalse,
		logic.OpOk, logic.OpDone, logic.OpContains, logic.OpExactly, logic.OpMarkO, logic.OpMarkF:
		return true
	}
	return false
}

func clauseNames(claim *spec.Claim) map[*logic.Expr]string {
	names := map[*logic.Expr]string{}
	for _, contract := range claim.Named {
		for _, clause := range contract.Clauses {
			names[clause.Formula] = clause.Name
		}
	}
	return names
}

// followRun follows the argument for as long as it needs one step at a time, and
// returns the demands that then remain.
func (a *argument) followRun() []demand {
	demands := []demand{{a.root, a.checker.Start(), true}}
	stepsBefore := map[int32]int{} // by position
	lastChosen := 0
	for {
		var next []demand
		repeated := -1
		for _, c := range demands {
			a.follow(c, &next, func(p int32, again bool) {
				if before, onRun := stepsBefore[p]; again && onRun && before < len(a.run) {
					repeated = before
				} else if !again {
					stepsBefore[p] = len(a.run)
				}
			})
		}
		if len(next) == 0 && repeated >= 0 {
			a.loop = len(a.run) - repeated
		}
		if len(next) == 0 || slices.ContainsFunc(next, func(c demand) bool { return c.transition != next[0].transition }) {
			if a.loop == 0 { // steps that were not chosen do not lead to the point, but show it
				a.run, a.branches = a.run[:lastChosen], slices.Clone(a.run[lastChosen:])
			}
			return next
		}
		a.run = append(a.run, next[0].transition)
		demands = next
		if slices.ContainsFunc(next, func(d demand) bool { return d.chosen }) {
			lastChosen = len(a.run)
		}
	}
}

// branch follows the rest of the argument, nearest steps first.
func (a *argument) branch(demands []demand) {
	for i := 0; i < len(demands); i++ {
		a.branches = append(a.branches, demands[i].transition)
		a.follow(demands[i], &demands, func(int32, bool) {})
	}
	taken := map[int32]bool{}
	a.branches = slices.DeleteFunc(a.branches, func(transition int32) bool {
		again := taken[transition]
		taken[transition] = true
		return again
	})
}

// follow notes what a demand rests on in its own state, and appends what it needs
// of successors. It tells reached of each position with a modality.
func (a *argument) follow(c demand, next *[]demand, reached func(position int32, again bool)) {
	n, _ := skipForced(c.node, c.transition, func(n *model.Node) { a.note(n, c.transition) })
	p, _ := a.position(c.node, c.transition)
	if p == won {
		return
	}
	again := a.followed[p]
	a.followed[p] = true
	if isModal(n) {
		reached(p, again)
	}
	if again {
		return
	}
	moves, chosen := a.movesFrom(p), false
	a.options(n, c.transition, func(operand *model.Node, transition int32) {
		move := moves[0]
		moves = moves[1:]
		if a.proverMoves(p) && (chosen || move != a.strategy[p]) {
			return
		}
		chosen = true
		switch {
		case !isModal(n):
			a.follow(demand{operand, transition, c.chosen}, next, reached)
		case n.Kind() == model.Diamond || !byActionsAlone(operand, transition, maxShortcut):
			*next = append(*next, demand{operand, transition, n.Kind() == model.Diamond})
		}
	})
}

// byActionsAlone reports whether the actions of a step make n true, as they do
// the operand of a box that is about other steps. It looks at about so many nodes.
func byActionsAlone(n *model.Node, transition int32, effort int) bool {
	if !n.HoldsAt(transition) || effort == 0 {
		return false
	}
	switch operands := n.Operands(); n.Kind() {
	case model.Atom:
		atom, _ := n.Formula()
		return atom.Op() == logic.OpContains || atom.Op() == logic.OpExactly || atom == logic.True
	case model.Or:
		return byActionsAlone(operands[0], transition, effort-1) || byActionsAlone(operands[1], transition, effort/2)
	case model.And:
		return byActionsAlone(operands[0], transition, effort-1) && byActionsAlone(operands[1], transition, effort/2)
	}
	return false
}

func (a *argument) note(n *model.Node, transition int32) {
	if n.Kind() == model.And {
		for _, operand := range n.Operands() {
			if operand.Kind() == model.Atom { // a shortcut passes it by
				defer a.note(operand, transition)
			}
		}
	}
	core, negated := n.Formula()
	if a.told[core] {
		return
	}
	if core.Op() == logic.OpNu {
		a.told[core] = true
	}
	if transition == a.checker.Start() {
		transition = Start
	}
	for _, part := range a.written[core] {
		if finding := (Finding{part.Formula, part.Holds != negated, part.Clause}); !slices.Contains(a.findings[transition], finding) {
			a.findings[transition] = append(a.findings[transition], finding)
		}
	}
}
