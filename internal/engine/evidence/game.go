package evidence

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/clprove/clprove/internal/trusted/model"
)

// errTooLarge says that the evidence has more states than were asked for, or
// that finding it would take as long as if it had.
var errTooLarge = errors.New("the evidence is too large")

const (
	// firstAttempt is how many positions are explored before the game is first
	// solved, and growth by what factor between attempts. Most evidence is near the start.
	firstAttempt = 256
	growth       = 4
	// positionsPerState is how many positions may be explored for each state that the evidence may have.
	positionsPerState = 128
	// maxShortcut bounds the forced moves that are made at once, since they may go round in a circle.
	maxShortcut = 32
)

// A game is the argument that a formula is true. The prover picks a side of
// each Or and a successor for each Diamond, and the doubter does so for And and
// Box. Only true positions are in it. The prover wins a play that ends, and an
// endless one whose outermost recurring fixpoint is a greatest one. The
// evidence is where the plays can go when the prover follows a winning strategy.
type game struct {
	ctx     context.Context
	checker *model.Checker
	root    *model.Node

	positions []position
	numbers   map[pageKey]*page
	moves     []int32
}

// A position is a node at a transition. One with a modality is shared by all the transitions into a state.
type position struct {
	node        *model.Node
	transition  int32
	rank        rank
	first, last int32 // its moves
	explored    bool
	forced      bool // every strategy lets a play come here
}

// A page holds the numbers of the positions of one node and rank at neighbouring
// states or transitions, or 0 for none. A map of single positions is several times slower.
type page [pageSize]int32

const pageSize = 64

type pageKey struct {
	node, page int32
	rank       rank
}

// A rank is the outermost fixpoint passed on the way into a position. The least
// is the outermost, and it is even for a greatest fixpoint.
type rank int32

const noRank rank = math.MaxInt32 - 1

// won is the position that stands for every atom.
const won = 0

func isModal(n *model.Node) bool { return n.Kind() == model.Box || n.Kind() == model.Diamond }

func (g *game) proverMoves(p int32) bool {
	n := g.positions[p].node
	return p != won && n.Kind() != model.And && n.Kind() != model.Box
}

func (g *game) movesFrom(p int32) []int32 { return g.moves[g.positions[p].first:g.positions[p].last] }

// options calls visit for each true operand of n at a transition.
func (g *game) options(n *model.Node, transition int32, visit func(operand *model.Node, transition int32)) {
	if isModal(n) {
		for _, next := range g.checker.Leaving(g.checker.Transition(transition).To) {
			if n.Operands()[0].HoldsAt(next) {
				visit(n.Operands()[0], next)
			}
		}
		return
	}
	for _, operand := range n.Operands() {
		if operand.HoldsAt(transition) {
			visit(operand, transition)
		}
	}
}

// shortcut returns the one operand of n that is worth going on with, or nil if there is a choice.
func shortcut(n *model.Node, transition int32) *model.Node {
	switch operands := n.Operands(); n.Kind() {
	case model.Greatest, model.Least:
		return operands[0]
	case model.And, model.Or:
		for i, operand := range operands {
			switch isAtom := operand.Kind() == model.Atom; {
			case !operand.HoldsAt(transition) || isAtom && n.Kind() == model.And:
				return operands[1-i]
			case isAtom:
				return operand
			}
		}
	}
	return nil
}

// skipForced takes shortcuts from n. It tells passed, unless nil, of each node on the way, the last included.
func skipForced(n *model.Node, transition int32, passed func(*model.Node)) (*model.Node, rank) {
	outermost := noRank
	for hops := 0; ; hops++ {
		if passed != nil {
			passed(n)
		}
		if kind := n.Kind(); kind == model.Greatest || kind == model.Least {
			outermost = min(outermost, rank(2*n.Number()+int(kind-model.Greatest)))
		}
		next := shortcut(n, transition)
		if next == nil || hops == maxShortcut {
			return n, outermost
		}
		n = next
	}
}

// position returns the number of the position that n at a transition leads to, and whether it is new.
func (g *game) position(n *model.Node, transition int32) (number int32, isNew bool) {
	n, rank := skipForced(n, transition, nil)
	if n.Kind() == model.Atom {
		return won, false
	}
	where := transition
	if isModal(n) {
		where = g.checker.Transition(transition).To
	}
	key := pageKey{int32(n.Number()), where / pageSize, rank}
	numbers := g.numbers[key]
	if numbers == nil {
		numbers = new(page)
		g.numbers[key] = numbers
	}
	isNew = numbers[where%pageSize] == 0
	if isNew {
		numbers[where%pageSize] = int32(len(g.positions))
		if len(g.positions) == cap(g.positions) {
			g.positions = slices.Grow(g.positions, len(g.positions))
		}
		g.positions = append(g.positions, position{node: n, transition: transition, rank: rank})
	}
	return numbers[where%pageSize], isNew
}

func newGame(ctx context.Context, checker *model.Checker, root *model.Node) (g *game, start int32) {
	g = &game{ctx: ctx, checker: checker, root: root, positions: []position{won: {explored: true}}, numbers: map[pageKey]*page{}}
	start, _ = g.position(root, checker.Start())
	return g, start
}

// play explores the game of root step by step until the prover can win within
// what is explored. It returns the game, and the move to make from each position.
func play(ctx context.Context, checker *model.Checker, root *model.Node, maxStates int) (g *game, strategy []int32, err error) {
	g, start := newGame(ctx, checker, root)
	if start == won {
		return g, nil, nil
	}
	g.positions[start].forced = true
	size := measure{limit: maxStates, states: make([]stateMark, checker.Graph().States)}
	for level, attempt, dived := []int32{start}, firstAttempt, false; ; {
		if level, err = g.exploreLevel(level, &size); err != nil {
			return nil, nil, err
		}
		tooFar := size.distance > maxStates
		if len(level) > 0 && len(g.positions) < attempt && !tooFar {
			continue
		}
		attempt = growth * len(g.positions)
		switch strategy, wins := g.solve(start); {
		case ctx.Err() != nil:
			return nil, nil, ctx.Err()
		case wins:
			return g, strategy, nil
		case tooFar:
			return nil, nil, errTooLarge
		case len(level) == 0:
			return nil, nil, errors.New("no evidence bears out the verdict")
		}
		if !dived && len(g.positions) > greedyAfter {
			if narrow, strategy := g.playGreedily(maxStates); narrow != nil {
				return narrow, strategy, nil
			}
			dived = true
		}
	}
}

// A measure tells early that evidence will be too large.
type measure struct {
	limit    int
	states   []stateMark
	forced   int // states that all evidence has
	distance int // levels that came to a new state
}

type stateMark struct{ seen, forced bool }

// exploreLevel explores the positions at one number of steps from the start, and returns those at the next.
func (g *game) exploreLevel(level []int32, size *measure) (next []int32, err error) {
	distance := size.distance
	for i := 0; i < len(level); i++ {
		p := g.positions[level[i]]
		if isModal(p.node) {
			next = g.explore(level[i], next)
		} else {
			level = g.explore(level[i], level)
		}
		mark := &size.states[g.checker.Transition(p.transition).To]
		if !mark.seen {
			mark.seen, size.distance = true, distance+1
		}
		if p.forced && !mark.forced {
			mark.forced = true
			size.forced++
		}
		if size.forced > size.limit || len(g.positions)/positionsPerState > max(size.limit, DefaultLimit) {
			return nil, errTooLarge
		}
		if err := g.ctx.Err(); err != nil {
			return nil, err
		}
	}
	return next, nil
}

// explore finds the moves from a position, and appends the new positions to a queue.
func (g *game) explore(p int32, queue []int32) []int32 {
	first := int32(len(g.moves))
	g.options(g.positions[p].node, g.positions[p].transition, func(operand *model.Node, transition int32) {
		next, isNew := g.position(operand, transition)
		g.moves = append(g.moves, next)
		if isNew {
			queue = append(queue, next)
		}
	})
	here := &g.positions[p]
	here.first, here.last, here.explored = first, int32(len(g.moves)), true
	if here.forced && (!g.proverMoves(p) || here.last == first+1) {
		for _, next := range g.movesFrom(p) {
			g.positions[next].forced = true
		}
	}
	return queue
}
