package evidence

import (
	"context"
	"slices"

	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/model"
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

// A claim is a node that is true at a transition.
type claim struct {
	node       *model.Node
	transition int32
}

func argue(ctx context.Context, checker *model.Checker, formula *logic.Expr, verdict model.Verdict, limit int) (*argument, error) {
	g := &game{ctx: ctx, checker: checker, root: verdict.Reason}
	strategy, err := g.play(limit)
	if err != nil {
		return nil, err
	}
	a := &argument{
		game: g, strategy: strategy, findings: map[int32][]Finding{},
		written: writtenParts(formula), told: map[*logic.Expr]bool{}, followed: map[int32]bool{},
	}
	a.branch(a.followRun())
	return a, nil
}

// writtenParts finds the parts of a formula that are worth a finding: all but
// the connectives, and the facts and steps that a model shows by itself.
func writtenParts(formula *logic.Expr) map[*logic.Expr][]Finding {
	parts := map[*logic.Expr][]Finding{}
	for e := range logic.Subexprs(formula) {
		switch e.Op() {
		case logic.OpNot, logic.OpAnd, logic.OpOr, logic.OpImplies, logic.OpIff, logic.OpRef, logic.OpTrue, logic.OpFalse,
			logic.OpOk, logic.OpDone, logic.OpContains, logic.OpExactly, logic.OpMarkO, logic.OpMarkF:
			continue
		}
		if e.Sort() != logic.Bool || !e.Closed() {
			continue
		}
		if core, err := logic.Translate(e); err == nil {
			positive := core.Op() != logic.OpNot
			if !positive {
				core = core.Arg(0)
			}
			if core != logic.True {
				parts[core] = append(parts[core], Finding{e, positive})
			}
		}
	}
	return parts
}

// followRun follows the argument for as long as it needs one step at a time, and
// returns the claims that then remain.
func (a *argument) followRun() []claim {
	claims := []claim{{a.root, a.checker.Start()}}
	stepsBefore := map[int32]int{} // by position
	for {
		var next []claim
		repeated := -1
		for _, c := range claims {
			a.follow(c, &next, func(p int32, again bool) {
				if before, onRun := stepsBefore[p]; again && onRun && before < len(a.run) && len(claims) == 1 {
					repeated = before
				} else if !again {
					stepsBefore[p] = len(a.run)
				}
			})
		}
		if len(next) == 0 && repeated >= 0 {
			a.loop = len(a.run) - repeated
		}
		if len(next) == 0 || slices.ContainsFunc(next, func(c claim) bool { return c.transition != next[0].transition }) {
			return next
		}
		a.run, claims = append(a.run, next[0].transition), next
	}
}

// branch follows the rest of the argument, nearest steps first.
func (a *argument) branch(claims []claim) {
	taken := map[int32]bool{}
	for i := 0; i < len(claims); i++ {
		c := claims[i]
		if !taken[c.transition] {
			taken[c.transition], a.branches = true, append(a.branches, c.transition)
		}
		a.follow(c, &claims, func(int32, bool) {})
	}
}

// follow notes what a claim rests on in its own state, and appends what it needs
// of successors. It tells reached of each position with a modality.
func (a *argument) follow(c claim, next *[]claim, reached func(position int32, again bool)) {
	n, _ := hurry(c.node, c.transition, func(n *model.Node) { a.note(n, c.transition) })
	p, _ := a.position(c.node, c.transition)
	if p == won {
		return
	}
	again := a.followed[p]
	if a.followed[p] = true; isModal(n) {
		reached(p, again)
	}
	if again {
		return
	}
	moves, chosen := a.movesFrom(p), false
	a.options(n, c.transition, func(operand *model.Node, transition int32) {
		move := moves[0]
		if moves = moves[1:]; a.proverMoves(p) && (chosen || move != a.strategy[p]) {
			return
		}
		switch chosen = true; {
		case !isModal(n):
			a.follow(claim{operand, transition}, next, reached)
		case n.Kind() == model.Diamond || !byActionsAlone(operand, transition, maxShortcut):
			*next = append(*next, claim{operand, transition})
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
		if finding := (Finding{part.Formula, part.Holds != negated}); !slices.Contains(a.findings[transition], finding) {
			a.findings[transition] = append(a.findings[transition], finding)
		}
	}
}
