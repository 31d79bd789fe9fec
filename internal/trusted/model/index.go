package model

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/values"
	"github.com/clprove/clprove/logic"
)

// MaxSize bounds the states and the transitions of a graph, which are numbered in 32 bits.
const MaxSize = math.MaxInt32 - 64

// maxSamples bounds the numbers of a graph that are tried for a quantifier with no guard.
const maxSamples = 64

// An index is a graph that has been found well-formed, arranged for evaluation.
// It has one more state, which holds the values Before, and one more transition,
// from there to the initial state. Both come last.
type index struct {
	graph       *Graph
	states      int
	transitions []Transition
	in, out     adjacency // built on first need
	counting    []int32   // likewise: 0, 1, 2, …

	constants map[*logic.Expr]*logic.Expr
	columns   map[*logic.Expr]*column
	targets   map[*logic.Symbol][]*logic.Expr // of the symbols that take arguments
	named     map[*logic.Sort][]*logic.Expr   // texts and numbers, without repeats
	isNamed   map[*logic.Expr]bool
}

// A column holds the values of one variable in the states that give it one, in ascending order.
type column struct {
	states []int32
	values []*logic.Expr
}

func (c *column) at(state int32) *logic.Expr {
	if c != nil {
		if i, found := slices.BinarySearch(c.states, state); found {
			return c.values[i]
		}
	}
	return nil
}

// newIndex checks and arranges g. The texts in the formulas join their sorts.
func newIndex(g *Graph, formulas []*logic.Expr) (*index, error) {
	if err := checkShape(g); err != nil {
		return nil, err
	}
	x := &index{
		graph:       g,
		states:      g.States + 1,
		transitions: slices.Concat(g.Transitions, []Transition{{From: int32(g.States), To: g.Initial}}),
		constants:   map[*logic.Expr]*logic.Expr{},
		columns:     map[*logic.Expr]*column{},
		targets:     map[*logic.Symbol][]*logic.Expr{},
		named:       map[*logic.Sort][]*logic.Expr{},
		isNamed:     map[*logic.Expr]bool{},
	}
	if err := x.addValues(g); err != nil {
		return nil, err
	}
	formulas = slices.DeleteFunc(slices.Clone(formulas), func(f *logic.Expr) bool { return !f.Has(logic.Data) })
	for e := range logic.Subexprs(values.WithDefinitions(formulas...)...) {
		if e.Op() == logic.OpText {
			x.name(e)
		}
	}
	return x, nil
}

func checkShape(g *Graph) error {
	within := func(i int32, size int) bool { return i >= 0 && int(i) < size }
	switch {
	case g.States > MaxSize || len(g.Transitions) > MaxSize:
		return fmt.Errorf("a model can have at most %d states and as many transitions", MaxSize)
	case !within(g.Initial, g.States) || len(g.Steps) == 0:
		return errors.New("the model has no state to start from")
	case g.Values != nil && len(g.Values) != g.States || g.Names != nil && len(g.Names) != g.States:
		return errors.New("the model's names and values do not match its states")
	}
	for i, t := range g.Transitions {
		if !within(t.From, g.States) || !within(t.To, g.States) || !within(t.Step, len(g.Steps)) {
			return fmt.Errorf("transition %d names a state or a step that does not exist", i)
		}
	}
	return nil
}

func (x *index) addValues(g *Graph) error {
	if !x.nameAll(g.Domain) {
		return errors.New("the domain holds something that is not a value")
	}
	for _, a := range g.Constants {
		if !x.isTarget(a.Target, logic.Constant, logic.Witness) || a.Target.Symbol().Calendar != nil || a.Target.Symbol().Definition != nil || !x.isValueFor(a) || x.constants[a.Target] != nil {
			return fmt.Errorf("the constants cannot hold %v = %v", notation.String(a.Target), notation.String(a.Value))
		}
		x.constants[a.Target] = a.Value
	}
	for state, values := range g.Values {
		if err := x.addState(int32(state), values); err != nil {
			return fmt.Errorf("state %s %w", g.Name(int32(state)), err)
		}
	}
	if err := x.addState(int32(g.States), g.Before); err != nil {
		return fmt.Errorf("the state before the start %w", err)
	}
	for _, step := range g.Steps {
		for _, action := range step.Done {
			if !x.isApplied(action, logic.ActionName) {
				return fmt.Errorf("a step cannot hold %v, which is not an action with values for arguments", notation.String(action))
			}
		}
	}
	return nil
}

func (x *index) addState(state int32, values Valuation) error {
	for _, a := range values {
		c := x.columns[a.Target]
		if c == nil && (x.isTarget(a.Target, logic.Variable) || a.Target == logic.Ok || x.isMark(a.Target)) {
			c = new(column)
			x.columns[a.Target] = c
		}
		switch {
		case c == nil || !x.isValueFor(a):
			return fmt.Errorf("cannot hold %v = %v", notation.String(a.Target), notation.String(a.Value))
		case len(c.states) > 0 && c.states[len(c.states)-1] == state:
			return fmt.Errorf("gives %v a value twice", notation.String(a.Target))
		}
		if n := len(c.states); n == cap(c.states) { // append grows a long slice by only a quarter
			c.states, c.values = slices.Grow(c.states, n), slices.Grow(c.values, n)
		}
		c.states = append(c.states, state)
		c.values = append(c.values, a.Value)
	}
	for _, a := range values {
		if a.Target.Op() == logic.OpMarkO && a.Value == logic.True {
			if forbidden := logic.New(logic.OpMarkF, a.Target.Arg(0)); x.columns[forbidden].at(state) == logic.True {
				return fmt.Errorf("has both %v and %v", notation.String(a.Target), notation.String(forbidden))
			}
		}
	}
	return nil
}

// isApplied reports whether e is a symbol of one of the kinds, applied to values.
func (x *index) isApplied(e *logic.Expr, kinds ...logic.SymbolKind) bool {
	return e != nil && e.Op() == logic.OpRef && slices.Contains(kinds, e.Symbol().Kind) && x.nameAll(e.Args())
}

// isTarget is isApplied, and notes the target.
func (x *index) isTarget(e *logic.Expr, kinds ...logic.SymbolKind) bool {
	valid := x.isApplied(e, kinds...)
	if valid && len(e.Args()) > 0 {
		x.targets[e.Symbol()] = append(x.targets[e.Symbol()], e)
	}
	return valid
}

func (x *index) isMark(e *logic.Expr) bool {
	return e != nil && (e.Op() == logic.OpMarkO || e.Op() == logic.OpMarkF) && x.isApplied(e.Arg(0), logic.ActionName)
}

func (x *index) isValueFor(a logic.Assignment) bool {
	return x.name(a.Value) && a.Target.Sort().Accepts(a.Value.Sort())
}

func (x *index) nameAll(values []*logic.Expr) bool {
	return !slices.ContainsFunc(values, func(v *logic.Expr) bool { return !x.name(v) })
}

// name notes that the graph names v, and reports whether v is a value.
func (x *index) name(v *logic.Expr) bool {
	if v == nil || !IsValue(v) {
		return false
	}
	if v.Op() != logic.OpText && v.Op() != logic.OpNumber && v.Sort().Key == nil || x.isNamed[v] {
		return true
	}
	x.isNamed[v] = true
	for part := range logic.Subexprs(v) {
		if part.Op() == logic.OpText {
			x.name(part)
		}
	}
	for _, sort := range slices.Compact([]*logic.Sort{v.Sort(), logic.Real}) {
		if sort.Accepts(v.Sort()) && (!sort.Numeric() || len(x.named[sort]) < maxSamples) {
			x.named[sort] = append(x.named[sort], v)
		}
	}
	return true
}

// link builds the lists of transitions into and out of each state.
func (x *index) link() {
	if x.in.first == nil {
		x.in = groupBy(x.transitions, x.states, func(t Transition) int32 { return t.To })
		x.out = groupBy(x.transitions, x.states, func(t Transition) int32 { return t.From })
	}
}

// whole returns the region of all states.
func (x *index) whole() region {
	if x.counting == nil {
		x.counting = make([]int32, max(x.states, len(x.transitions)))
		for i := range x.counting {
			x.counting[i] = int32(i)
		}
	}
	return region{x.counting[:x.states], x.counting[:len(x.transitions)]}
}

// A place is the [World] of one transition of a graph.
type place struct {
	*index
	Transition
}

func (p *place) Value(target *logic.Expr, before bool) *logic.Expr {
	state := p.To
	if before {
		state = p.From
	}
	if v := p.columns[target].at(state); v != nil {
		return v
	}
	if s := target.Symbol(); s != nil && s.Kind != logic.Variable {
		if v := p.constants[target]; v != nil || p.graph.OpenConstants {
			return v
		}
	}
	if target.Sort().Kind == logic.Opaque && !p.graph.AllTexts {
		values, _ := p.Domain(target.Sort())
		return values[0]
	}
	return Default(target.Sort())
}

func (p *place) Targets(s *logic.Symbol) []*logic.Expr { return p.targets[s] }

func (p *place) LastStep() Step { return p.graph.Steps[p.Step] }

func (p *place) Domain(sort *logic.Sort) (values []*logic.Expr, complete bool) {
	values = p.named[sort]
	if values == nil {
		values = []*logic.Expr{Default(sort)}
	}
	return values, sort.Kind == logic.Opaque && !p.graph.AllTexts
}
