package smt

import (
	"slices"
	"strconv"

	"github.com/clprove/clprove/logic"
)

// An occurrence is one action of a multiset.
type occurrence struct {
	counter *function
	args    []string
	count   string // how often the step holds it
}

func (c *encoder) counter(action *logic.Symbol) *function {
	return c.function(subject{count, action, frame(c.state)}, logic.Int)
}

func (c *encoder) occurrences(multiset *logic.Expr) []occurrence {
	all := make([]occurrence, len(multiset.Args()))
	for i, action := range multiset.Args() {
		f, args := c.counter(action.Symbol()), c.arguments(reading{action, c.past})
		all[i] = occurrence{f, args, c.call(f, args, action.Closed())}
	}
	return all
}

// multiplicity is how often the multiset holds the action of f with these arguments.
func multiplicity(multiset []occurrence, f *function, args []string) string {
	certain, terms := 0, []string{""}
	for _, o := range multiset {
		switch {
		case o.counter != f:
		case slices.Equal(o.args, args):
			certain++
		default:
			terms = append(terms, apply("ite", equal(o.args, args), "1", "0"))
		}
	}
	terms[0] = strconv.Itoa(certain)
	return join("+", "0", terms)
}

func (c *encoder) contains(multiset []occurrence) string {
	each := make([]string, len(multiset))
	for i, o := range multiset {
		each[i] = apply("<=", multiplicity(multiset, o.counter, o.args), o.count)
	}
	return and(each...)
}

// exactly fixes the count of every action that the state's formulas name, and denies any other.
func (c *encoder) exactly(multiset []occurrence) string {
	each := []string{c.contains(multiset), apply("not", c.function(subject{otherAction, nil, frame(c.state)}, logic.Bool).name)}
	for _, symbol := range c.actions() {
		f := c.counter(symbol)
		countAt := func(args []string) string { return apply("=", c.call(f, args, false), multiplicity(multiset, f, args)) }
		if len(f.params) == 0 || f.limited {
			for _, key := range f.keys {
				each = append(each, countAt(key))
			}
			continue
		}
		args, binding := c.variables(f.params...)
		c.hard = true
		each = append(each, apply("forall", binding, countAt(args)))
	}
	return and(each...)
}

// actions returns the actions that the formulas of the current state name.
func (c *encoder) actions() []*logic.Symbol {
	if c.stateActions == nil {
		symbols := logic.Symbols(c.states[c.state].Formulas...)
		c.stateActions = slices.DeleteFunc(symbols, func(s *logic.Symbol) bool { return s.Kind != logic.ActionName })
	}
	return c.stateActions
}
