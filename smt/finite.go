package smt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clprove/clprove/logic"
)

// A query that speaks of all the arguments of an action or a variable has a
// second form, in which each such function is a finite table. Only a model of
// that form counts, and never its having none.

const (
	maxTable = 64   // bounds the rows that a variable gets for its open applications
	maxCases = 1024 // bounds how often nested quantifiers over a step write out their body
)

// tabulate defines f by a row for each of its keys, with the default value elsewhere.
func (c *encoder) tabulate(f *function) {
	if f.role == value {
		combinations := 1
		for _, sort := range f.params {
			combinations = min(maxTable, combinations*c.cardinality(sort))
		}
		c.addRows(f, max(c.spare*min(f.open, maxTable), combinations))
	}
	args, binding := c.variables(f.params...)
	var rows strings.Builder
	for _, key := range f.keys {
		fmt.Fprintf(&rows, "(ite %s %s ", equal(args, key), c.constant(f.sort))
	}
	rows.WriteString(c.defaultValue(f.sort) + strings.Repeat(")", len(f.keys)))
	c.declarations.WriteString(apply("define-fun", f.name, binding, c.sort(f.sort), rows.String()) + "\n")
}

func (c *encoder) addRows(f *function, n int) {
	for range n {
		f.keys = append(f.keys, c.constants(f.params))
	}
}

// limit gives the step room for what the state's formulas plainly say it holds
// of an action, and for a few more.
func (c *encoder) limit(counter *function) {
	rows := c.spare
	for _, f := range c.states[c.state].Formulas {
		if f.Op() == logic.OpContains || f.Op() == logic.OpExactly {
			rows += len(slices.DeleteFunc(slices.Clone(f.Args()), func(a *logic.Expr) bool { return a.Symbol() != counter.symbol }))
		}
	}
	counter.limited = true
	c.addRows(counter, rows)
}

// cases returns the only values at which the body of a Forall can be false, if
// that takes an action of a limited step with the variable as an argument.
func (c *encoder) cases(all *logic.Expr) (values []string) {
	if c.spare == 0 {
		return nil
	}
	action, position := guard(all, -1, all.Head().Sort)
	if action == nil || !c.counter(action).limited {
		return nil
	}
	for _, key := range c.counter(action).keys {
		values = append(values, key[position])
	}
	return values
}

// guard returns a place that a bound variable must fill in the step for e to be false.
func guard(e *logic.Expr, index int, sort *logic.Sort) (action *logic.Symbol, position int) {
	for ; e.Op() == logic.OpForall; index++ {
		e = e.Arg(0)
	}
	for _, conjunct := range logic.Operands(logic.OpAnd, logic.Not(e)) {
		switch {
		case conjunct.Closed():
		case conjunct.Op() == logic.OpContains:
			for _, a := range conjunct.Args() {
				if i := slices.Index(a.Args(), logic.Bound(index, sort)); i >= 0 && a.Symbol().Params[i].Sort == sort {
					return a.Symbol(), i
				}
			}
		case conjunct.Op() == logic.OpNot && conjunct.Arg(0).Op() == logic.OpForall:
			action, position = guard(conjunct.Arg(0), index, sort)
			if action != nil {
				return action, position
			}
		}
	}
	return nil, 0
}
