package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/clprove/clprove/internal/base/parity"
	"github.com/clprove/clprove/internal/base/sat"
	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// A game decides a goal in which a greatest fixpoint depends on a least one
// around it, so that no single focus can follow what is put off. A builder picks
// an option for each position, and a prover picks one of its diamonds. The
// prover wins an endless play if some name in it stays and is reset again and
// again. The prover's strategy is a proof, and the builder's a model.
type game struct {
	*search
	shapes    shapes
	order     []sat.Lit
	histories histories
	present   []*history // by literal, while a position is expanded

	positions map[string]*position
	arrivals  map[string]*arrival
	graph     []parity.Node
}

const (
	prover  = parity.Even
	builder = parity.Odd
)

// The first nodes of the graph end a play.
const (
	proverWins int32 = iota
	builderWins
	unexplored
)

// A position is a demand on a state.
type position struct {
	items   []item
	options []*option
	tableau *tableau // nil while it may have more options
	node    int32
}

// An arrival is a demand as a step leaves it, before its names are put in order.
type arrival struct {
	items    []item
	sources  []sequent.Source
	priority int
	position *position
	node     int32
}

// play decides whether root has a model.
func (s *search) play(root sat.Lit) (*state, sequent.Proof) {
	given := s.nodes[root].formula()
	if clause, ok := (&comparison{s, maxComparisons}).refute(given); ok {
		return nil, s.proof(clause)
	}
	guarded := guarder{s, map[*logic.Expr]*logic.Expr{}}.guard(given)
	toGuarded := s.lemma(given, logic.Not(guarded))
	root = s.add(guarded)

	g := &game{search: s, shapes: s.shapesOf(append(slices.Clip(s.laws), root)...), histories: histories{empty: &history{}},
		positions: map[string]*position{}, arrivals: map[string]*arrival{}}
	g.order, g.present = g.shapes.inOrder(), make([]*history, len(s.nodes))
	for end := range unexplored + 1 {
		g.graph = append(g.graph, parity.Node{Priority: int(end), Moves: []int32{end}})
	}
	start := g.position([]item{{root, g.histories.empty}})
	var proved, built parity.Solution
	for budget := 64; ; budget *= 2 {
		g.grow(start, budget, func(node int32) bool {
			return int(node) < len(proved.Winner) && (proved.Winner[node] == prover || built.Winner[node] == builder)
		})
		built = g.solve(prover)
		if built.Winner[start.node] == builder {
			return g.model(start, built, map[*position]*state{}), nil
		}
		proved = g.solve(builder)
		if proved.Winner[start.node] == prover {
			return nil, g.proof(start, proved, toGuarded, logic.Not(given))
		}
	}
}

// solve solves the game so far, with all that is unexplored given to one player.
func (g *game) solve(favoured parity.Player) parity.Solution {
	g.graph[unexplored].Priority = int(favoured)
	solution, err := parity.Solve(g.ctx, g.graph)
	if err != nil {
		bailout.With(err)
	}
	return solution
}

// grow expands up to budget positions, nearest first, leaving out what is decided.
func (g *game) grow(start *position, budget int, decided func(node int32) bool) {
	queue, seen := []*position{start}, map[*position]bool{start: true}
	for i := 0; i < len(queue) && budget > 0; i++ {
		p := queue[i]
		if p.tableau == nil {
			g.expand(p)
			g.connect(p)
			budget--
		}
		for _, o := range p.options {
			for _, a := range o.arrivals {
				if !decided(o.node) && !decided(a.node) && !seen[a.position] {
					queue = append(queue, a.position)
					seen[a.position] = true
				}
			}
		}
	}
}

func (g *game) addNode(owner parity.Player, priority int, moves ...int32) int32 {
	g.graph = append(g.graph, parity.Node{Owner: owner, Priority: priority, Moves: moves})
	return int32(len(g.graph) - 1)
}

// neutral is the priority of a node that changes no name.
const neutral = math.MaxInt32

// connect enters a position's options into the graph.
func (g *game) connect(p *position) {
	moves := []int32{proverWins}
	if p.tableau == nil {
		moves[0] = unexplored
	}
	for _, o := range p.options {
		if o.node == 0 {
			steps := []int32{builderWins}
			for _, a := range o.arrivals {
				steps = append(steps, a.node)
			}
			o.node = g.addNode(prover, neutral, steps...)
		}
		moves = append(moves, o.node)
	}
	g.graph[p.node].Moves = moves
}

func (g *game) position(items []item) *position {
	key := identify(items)
	if g.positions[key] == nil {
		g.positions[key] = &position{items: items, node: g.addNode(builder, neutral, unexplored)}
	}
	return g.positions[key]
}

// arrive takes a step, with the bodies of the modalities.
func (g *game) arrive(modalities []item) *arrival {
	var items []item
	for _, it := range modalities {
		items = append(items, g.partsOf(it)[0])
	}
	slices.SortFunc(items, func(a, b item) int {
		if a.lit == b.lit && a.history.beats(b.history) {
			return -1
		} else if a.lit == b.lit && b.history.beats(a.history) {
			return 1
		}
		return cmp.Compare(a.lit, b.lit)
	})
	items = slices.CompactFunc(items, func(a, b item) bool { return a.lit == b.lit })
	key := identify(items)
	if g.arrivals[key] == nil {
		renamed, sources, priority := g.histories.renumber(items)
		p := g.position(renamed)
		g.arrivals[key] = &arrival{items, sources, priority, p, g.addNode(prover, priority, p.node)}
	}
	return g.arrivals[key]
}

// model follows the builder's strategy.
func (g *game) model(p *position, strategy parity.Solution, states map[*position]*state) *state {
	if states[p] == nil {
		o := p.options[slices.IndexFunc(p.options, func(o *option) bool { return o.node == strategy.Move[p.node] })]
		st := &state{atoms: o.atoms}
		states[p] = st
		successors := slices.Clone(o.settled)
		for _, a := range o.arrivals {
			successors = append(successors, g.model(a.position, strategy, states))
		}
		for _, next := range successors {
			if !slices.Contains(st.next, next) {
				st.next = append(st.next, next)
			}
		}
	}
	return states[p]
}
