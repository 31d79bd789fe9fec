package reach

import (
	"context"
	"errors"
	"slices"

	"github.com/clprove/clprove/logic"
)

// A Query asks for a shortest run to some states.
type Query struct {
	Target Lit   // over the state and its inputs
	Keep   Lit   // holds on each step of the run
	From   []Lit // if not nil, the run starts in any state with these latches and Befores, and not in the first

	Least   []Lit // inputs of the last state, of which as few as possible are to be true
	Observe []Lit // state wires whose values in the last state the trace is to give

	// Patience, if positive, is the number of rounds after which the search ends with [ErrDeep].
	Patience int
}

// A Trace is a run. What it does not mention does not matter, and may be false.
type Trace struct {
	// States holds the atoms, and negated atoms, that must hold in each state.
	States [][]*logic.Expr
	Data   bool    // some of them need Z3
	Inputs [][]Lit // the true inputs of each state
	Last   []Lit   // the observed wires, each with its sign
}

// Steps returns the length of the run.
func (t *Trace) Steps() int { return len(t.States) - 1 }

// The reasons for which a search has no answer, besides its context and Z3.
var (
	ErrDeep    = errors.New("the search was cut short")
	errUnsound = errors.New("internal error: an invariant failed its check; please report this")
)

// Abstract is the error for states that no run was found to reach, although the truth of atoms alone does not rule one out.
type Abstract struct{ States []Lit }

func (*Abstract) Error() string {
	return "the search found no run, but no invariant over the contract's own conditions rules one out"
}

// afterAbstractRun is how much further than a run of the abstraction, which
// knows only the truth of atoms, a real one is sought.
const afterAbstractRun = 12

// Search returns a shortest run to the target, or nil if a checked invariant excludes one.
func (s *System) Search(ctx context.Context, q Query) (*Trace, error) {
	if q.Target == False {
		return nil, nil
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	// What is known of the data at the start may matter, though no gate reads it.
	known := slices.DeleteFunc(slices.Clone(q.From), func(l Lit) bool { return s.Kind(l) != Before })
	c := s.cone(append(known, q.Target, q.Keep)...)
	start := c.start(q.From)
	if proved, err := c.proveBlindly(ctx, q, start); proved || err != nil {
		return nil, err
	}
	bounded := newBounded(ctx, c, q)
	induction := newInduction(ctx, c, q, start)
	limit := -1
	for round := 0; ; round++ {
		// Going one step deeper costs the bounded search far less than induction, so it runs ahead.
		for bounded.depth <= max(round, round*round/4) {
			if trace, err := bounded.deepen(); trace != nil || err != nil {
				return trace, err
			}
			if limit >= 0 && bounded.depth > limit {
				return nil, &Abstract{induction.goal}
			}
		}
		if q.Patience > 0 && round == q.Patience {
			return nil, ErrDeep
		}
		if limit >= 0 {
			continue
		}
		switch invariant, outcome, err := induction.advance(); {
		case err != nil:
			return nil, err
		case outcome == closed:
			return nil, c.certify(ctx, q, start, invariant)
		case outcome == reached:
			limit = round + 1 + afterAbstractRun
		}
	}
}

// blindRounds is how long induction is tried without Z3. Data that does not matter seldom hides a long argument.
const blindRounds = 4

// proveBlindly looks for an invariant that holds whatever Z3 would say of the atoms.
func (c *cone) proveBlindly(ctx context.Context, q Query, start []Lit) (bool, error) {
	if !slices.ContainsFunc(slices.Concat(c.state, c.free), c.hasData) {
		return false, nil
	}
	blind := newInduction(ctx, c, q, start)
	blind.blind = true
	if atStart, err := blind.solve(at(0, q.Target, blind.initial)); atStart || err != nil {
		return false, err
	}
	for range blindRounds {
		switch invariant, outcome, err := blind.advance(); {
		case err != nil || outcome == reached:
			return false, err
		case outcome == closed:
			return true, c.certify(ctx, q, start, invariant)
		}
	}
	return false, nil
}

// start returns the values that state wires have where a run starts.
func (c *cone) start(from []Lit) []Lit {
	if from != nil {
		return slices.DeleteFunc(slices.Clone(from), func(l Lit) bool { return l == True || !c.wires[l.Wire()] })
	}
	var start []Lit
	for _, l := range c.state {
		if w := c.wire(l); w.kind == Latch {
			start = append(start, l.Is(w.initial))
		}
	}
	return start
}

// bounded looks for runs of one length after another.
type bounded struct {
	*solver
	query Query
	depth int
}

func newBounded(ctx context.Context, c *cone, q Query) *bounded {
	if len(q.Observe) > 0 {
		c = c.System.cone(append([]Lit{q.Target, q.Keep}, q.Observe...)...)
	}
	b := &bounded{solver: c.solver(ctx), query: q}
	b.fixed = map[Lit]bool{}
	for _, l := range c.start(q.From) {
		b.fixed[l.Wire()] = !l.Negated()
		if c.Kind(l) == Before {
			b.require(0, l)
		}
	}
	return b
}

func (b *bounded) deepen() (*Trace, error) {
	depth := b.depth
	b.depth++
	if depth > 0 {
		b.require(depth-1, b.stepLaws...)
		b.require(depth-1, b.query.Keep)
	}
	b.require(depth, b.stateLaws...)
	goals := at(depth, b.query.Target)
	if found, err := b.solve(goals); !found {
		return nil, err
	}
	least := map[timed]bool{}
	for _, t := range at(depth, b.query.Least...) {
		least[t] = true
	}
	goals, err := b.avoid(goals, func(t timed) bool { return least[t] })
	if err == nil {
		goals, err = b.avoid(goals, b.happens)
	}
	var last []Lit
	if err == nil {
		last, err = b.observe(goals, depth)
	}
	if err != nil {
		return nil, err
	}
	return b.trace(depth, last), nil
}

// happens reports whether t says that an input, an action or a fact is there, which a plain story would do without.
func (b *bounded) happens(t timed) bool {
	w := b.wire(t.lit)
	if t.lit.Negated() {
		return w.atom != nil && w.atom.formula.Op() == logic.OpForall && w.atom.formula.Has(logic.ReadsStep) // some action is a match
	}
	return w.kind == Input || w.atom != nil && (w.atom.plain || w.atom.formula.Op() == logic.OpContains)
}

// avoid makes as many of the unwanted leaves false as it can, and leaves the solver at a solution.
func (b *bounded) avoid(goals []timed, unwanted func(timed) bool) ([]timed, error) {
	tried := map[timed]bool{}
	for {
		var open []timed
		needed := map[timed]bool{}
		for _, t := range b.needed {
			needed[t] = true
			if unwanted(t) && !tried[t] {
				open = append(open, t)
			}
		}
		// What the solution does not need stays false, so that no leaf is traded for several.
		for state := range int32(b.depth) {
			for _, l := range b.free {
				t := timed{l, state}
				if _, known := b.value(t); known && !needed[t] && !tried[t] && unwanted(t) && !b.hasData(l) {
					tried[t], goals = true, append(goals, timed{l.Not(), state})
				}
			}
		}
		if len(open) == 0 {
			return goals, nil
		}
		found := false
		for _, t := range open {
			tried[t] = true
			var err error
			if found, err = b.solve(append(goals, timed{t.lit.Not(), t.at})); err != nil {
				return nil, err
			} else if found {
				goals = append(goals, timed{t.lit.Not(), t.at})
				break
			}
		}
		if !found {
			_, err := b.solve(goals)
			return goals, err
		}
	}
}

// observe settles the observed wires, each false if it can be.
func (b *bounded) observe(goals []timed, depth int) (last []Lit, err error) {
	for _, l := range b.query.Observe {
		absent, err := b.solve(append(goals, timed{l.Not(), int32(depth)}))
		if err != nil {
			return nil, err
		}
		last, goals = append(last, l.Is(!absent)), append(goals, timed{l.Is(!absent), int32(depth)})
	}
	if len(last) > 0 {
		_, err = b.solve(goals)
	}
	return last, err
}

func (b *bounded) trace(depth int, last []Lit) *Trace {
	trace := &Trace{States: make([][]*logic.Expr, depth+1), Inputs: make([][]Lit, depth+1), Last: last}
	for _, t := range b.needed {
		switch b.Kind(t.lit) {
		case Input:
			if !t.lit.Negated() {
				trace.Inputs[t.at] = append(trace.Inputs[t.at], t.lit)
			}
		case Before, After:
			state := max(b.place(t).state, 0)
			trace.States[state] = append(trace.States[state], b.literal(t.lit))
			trace.Data = trace.Data || b.hasData(t.lit)
		}
	}
	return trace
}
