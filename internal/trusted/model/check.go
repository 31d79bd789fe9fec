package model

import (
	"context"
	"errors"
	"fmt"

	"github.com/clprove/clprove/internal/trusted/evolution"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

// A Countermodel is a structure that obeys some laws, and in whose state 0 a
// goal is false. Only [Refutes] makes one. The zero Countermodel refutes nothing.
type Countermodel struct {
	structure *Structure
	goal      *logic.Expr
	laws      []logic.Law
}

// Structure returns the structure. The caller must not change it.
func (c *Countermodel) Structure() *Structure { return c.structure }

// Goal returns the formula that is false, as it was given to [Refutes].
func (c *Countermodel) Goal() *logic.Expr { return c.goal }

// Laws returns the laws that the structure obeys. The caller must not change them.
func (c *Countermodel) Laws() []logic.Law { return c.laws }

// ErrGoalHolds says that a structure is no countermodel, because the goal is true in it.
var ErrGoalHolds = errors.New("the goal holds in this model")

// A BrokenLaw is the error for a model that does not obey a law.
type BrokenLaw struct {
	Law        logic.Law
	State      string
	Transition int // one into that state at which the law is false; negative for the start
}

func (b *BrokenLaw) Error() string {
	if b.Law.Kind == logic.Assumption {
		return fmt.Sprintf("state %s breaks the assumption %v", b.State, notation.String(b.Law.Formula))
	}
	if b.Law.Complete != nil {
		return fmt.Sprintf("the step into state %s does not leave %s as its `on` updates do; write that value in the state", b.State, b.Law.Name)
	}
	return fmt.Sprintf("the step into state %s breaks the law %v", b.State, notation.String(b.Law.Formula))
}

// Refutes returns s as a Countermodel if it is well-formed, obeys the laws, and
// makes goal false in state 0. Otherwise the error is [ErrGoalHolds], a
// [*BrokenLaw], an [*Undefined], the context's, or says what is malformed.
// The solver may be nil.
func Refutes(ctx context.Context, s *Structure, goal *logic.Expr, laws []logic.Law, solver *smt.Session) (*Countermodel, error) {
	s = s.Clone()
	g, err := s.Graph()
	if err != nil {
		return nil, err
	}
	c, err := NewChecker(ctx, g, laws, solver, goal)
	if err != nil {
		return nil, err
	}
	for _, law := range laws {
		if law.Complete == nil {
			continue
		}
		err := c.obeys(ctx, logic.Law{Formula: law.Complete})
		if _, broken := errors.AsType[*BrokenLaw](err); broken {
			step := fmt.Sprintf("more than %d updates of", evolution.MaxKnownMatches)
			if law.Formula.MentionsFunc(func(s *logic.Symbol) bool {
				return s.Name == law.Name && s.History != nil && s.History.Window == logic.InLast
			}) {
				step = "an occurrence that may leave the window, or " + step
			}
			return nil, &Undefined{fmt.Sprintf("the goal turns on a step with %s %s, whose value is not known there", step, law.Name)}
		} else if err != nil {
			return nil, err
		}
	}
	root, v, err := c.evaluate(ctx, logic.Not(goal), false)
	switch {
	case err != nil:
		return nil, err
	case root.HoldsAt(c.Start()):
		return &Countermodel{s, goal, laws}, nil
	case v.undefined != nil:
		return nil, v.undefined
	}
	return nil, ErrGoalHolds
}

// A Checker evaluates formulas on a graph that is well-formed and obeys its laws.
// It is not safe for concurrent use, and the graph must not change.
type Checker struct {
	index  *index
	reader Reader
}

// NewChecker checks g against the laws, with the errors of [Refutes]. The texts
// in the formulas join their sorts, as those in the laws do. The solver may be nil.
func NewChecker(ctx context.Context, g *Graph, laws []logic.Law, solver *smt.Session, formulas ...*logic.Expr) (*Checker, error) {
	var quoting []*logic.Expr // a translation may drop a text, or find one in the value of a constant
	for _, law := range laws {
		formulas = append(formulas[:len(formulas):len(formulas)], law.Formula)
	}
	for _, formula := range formulas {
		core, err := closedCore(formula)
		if err != nil {
			return nil, err
		}
		quoting = append(quoting, formula, core)
	}
	x, err := newIndex(g, quoting)
	if err != nil {
		return nil, err
	}
	c := &Checker{x, Reader{World: &place{index: x}, Solver: solver}}
	for _, law := range laws {
		if err := c.obeys(ctx, law); err != nil {
			return nil, err
		}
	}
	return c, nil
}

func (c *Checker) obeys(ctx context.Context, law logic.Law) error {
	root, _, err := c.evaluate(ctx, law.Formula, false)
	if err != nil {
		return err
	}
	for i, t := range c.index.transitions {
		if root.HoldsAt(int32(i)) {
			continue
		}
		if _, err := c.At(int32(i)).Holds(ctx, law.Formula); err != nil {
			if c.index.graph.OpenConstants && ctx.Err() == nil {
				continue
			}
			return err
		}
		if int32(i) == c.Start() {
			i = -1
		}
		return &BrokenLaw{law, c.index.graph.Name(t.To), i}
	}
	return nil
}

// SolverQueries returns how many quantifiers have been left to the solver.
func (c *Checker) SolverQueries() int { return c.reader.asked }

// Graph returns the graph.
func (c *Checker) Graph() *Graph { return c.index.graph }

// Start returns the number of the transition that leads to the initial state
// from outside. It follows those of the graph.
func (c *Checker) Start() int32 { return int32(len(c.index.transitions) - 1) }

// Transition returns a transition of the graph, or the start.
func (c *Checker) Transition(number int32) Transition { return c.index.transitions[number] }

// Leaving returns the numbers of the transitions from a state. The caller must not change them.
func (c *Checker) Leaving(state int32) []int32 {
	c.index.link()
	return c.index.out.at(state)
}

// At returns a reader for the state that a transition reaches. It is good until the checker is next used.
func (c *Checker) At(transition int32) *Reader {
	c.reader.World.(*place).Transition = c.Transition(transition)
	return &c.reader
}

// A Verdict says whether a formula holds at the start of a graph.
type Verdict struct {
	Holds bool
	// Reason is the formula if it holds, and else its negation. It is true at the start.
	Reason *Node
}

// Check judges a formula at the start. The error is an [*Undefined] if it has no definite value there.
func (c *Checker) Check(ctx context.Context, formula *logic.Expr) (Verdict, error) {
	root, v, err := c.evaluate(ctx, formula, true)
	switch {
	case err != nil:
		return Verdict{}, err
	case root.HoldsAt(c.Start()):
		return Verdict{true, root}, nil
	case v.undefined == nil:
		for _, n := range v.nodes {
			n.negate()
		}
		return Verdict{false, root}, nil
	}
	if root, _, err = c.evaluate(ctx, logic.Not(formula), true); err != nil {
		return Verdict{}, err
	}
	if !root.HoldsAt(c.Start()) {
		return Verdict{}, v.undefined
	}
	return Verdict{false, root}, nil
}

func (c *Checker) evaluate(ctx context.Context, formula *logic.Expr, keep bool) (*Node, *evaluation, error) {
	core, err := closedCore(formula)
	if err != nil {
		return nil, nil, err
	}
	c.reader.ctx = ctx
	v := &evaluation{
		index: c.index, ctx: ctx, reader: &c.reader, keep: keep, made: map[signed]*Node{},
		byState: newBitset(c.index.states),
	}
	root := v.node(signed{formula: core})
	if !v.stopped() {
		v.solveAll(root)
	}
	if v.stopped() {
		return nil, nil, v.err
	}
	return root, v, nil
}
