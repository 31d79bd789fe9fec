package calculus

import (
	"fmt"
	"maps"
	"slices"

	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// A matcher finds values for the variables of patterns.
type matcher struct {
	variables []*logic.Symbol
	values    logic.Substitution
	wild      bool    // the variables are wildcards, which take anything of their sort
	nearMiss  *string // hears why a variable could not take the part at its place
}

// fork returns a matcher that can go on without changing this one.
func (m matcher) fork() matcher {
	m.values = maps.Clone(m.values)
	if m.values == nil {
		m.values = logic.Substitution{}
	}
	return m
}

func (m matcher) isVariable(e *logic.Expr) bool {
	return e.Op() == logic.OpRef && e.Symbol().Kind == logic.Parameter && slices.Contains(m.variables, e.Symbol())
}

func (m matcher) match(pattern, target *logic.Expr) bool {
	switch {
	case !pattern.Has(logic.Schematic):
		return pattern == target
	case m.isVariable(pattern):
		return m.bind(pattern.Symbol(), target)
	case pattern.Op() == logic.OpExact && m.isVariable(pattern.Arg(0)):
		// The variable may stand for a longer action, inside which Exact has been pushed down.
		if known := m.values[pattern.Arg(0).Symbol()]; known != nil {
			return pattern.With(known) == target
		}
		return pattern.With(target) == target && m.bind(pattern.Arg(0).Symbol(), logic.Inexact(target))
	}
	return pattern.Head() == target.Head() && slices.EqualFunc(pattern.Args(), target.Args(), m.match)
}

func (m matcher) bind(variable *logic.Symbol, value *logic.Expr) bool {
	known := m.values[variable]
	switch {
	case m.wild:
		return true
	case known != nil:
		return known == value
	case !variable.Sort.Accepts(value.Sort()):
		return false
	case !value.Closed():
		return m.miss("%s would capture a bound variable", variable.Name)
	case variable.Sort == logic.Action && !variable.Range.Includes(value):
		return m.miss("%s stands for %s, and %s is not one", variable.Name, describeRange(variable.Range), notation.String(value))
	}
	m.values[variable] = value
	return true
}

func (m matcher) miss(format string, args ...any) bool {
	if m.nearMiss != nil && *m.nearMiss == "" {
		*m.nearMiss = fmt.Sprintf(format, args...)
	}
	return false
}

func describeRange(r logic.Range) string {
	return [...]string{
		logic.Actions:     "an action",
		logic.StarFree:    "an action without *",
		logic.NormActions: "an action that can stand under a norm",
		logic.Sequences:   "a sequence of steps",
		logic.Steps:       "a single step",
	}[r]
}

// withoutWildcards returns a pattern with a new parameter for each _. The sort is that of its place.
func withoutWildcards(e *syntax.Expr, sort *logic.Sort, wildcards *[]*logic.Symbol) *syntax.Expr {
	if e.Op == syntax.Wildcard {
		// No user can write this name, and a step may stand wherever an action may.
		s := &logic.Symbol{Name: fmt.Sprint("_ ", len(*wildcards)), Kind: logic.Parameter, Sort: sort}
		if sort == logic.Action {
			s.Range = logic.Steps
		}
		*wildcards = append(*wildcards, s)
		return &syntax.Expr{Op: syntax.Name, Text: s.Name, Span: e.Span}
	}
	if e.Op == syntax.Name && sort == logic.Action {
		return e // pay(_) means what it means anywhere
	}
	copied := *e
	copied.Args = make([]*syntax.Expr, len(e.Args))
	for i, arg := range e.Args {
		copied.Args[i] = withoutWildcards(arg, operandSort(e, i), wildcards)
	}
	return &copied
}

// operandSort tells from the notation alone what operand i of e is.
func operandSort(e *syntax.Expr, i int) *logic.Sort {
	switch op := e.Op; {
	case op == syntax.Test, op == syntax.Where && i == 1, op == syntax.If && i == 0:
	case op.IsAction(), op == syntax.Norm, op == syntax.Done, op == syntax.TwoWays && i == 1, op == syntax.EndsOn && i == 1:
		return logic.Action
	case i == 0 && (op == syntax.Box || op == syntax.Diamond || op == syntax.Name && len(e.Args) == 2):
		return logic.Action // the last is an operator such as offer
	case op == syntax.Name && len(e.Args) != 2, syntax.Neg <= op && op <= syntax.Ge:
		return logic.Int
	}
	return logic.Bool
}
