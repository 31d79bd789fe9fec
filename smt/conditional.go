package smt

import (
	"strings"

	"github.com/clprove/clprove/logic"
)

// conditional writes `if … then … else …`. The two shapes that tariffs take get forms that Z3 is quick with.
func (c *encoder) conditional(r reading) string {
	e := r.expr
	numeric := e.Closed() && e.Sort().Numeric()
	if numeric && isTable(e) {
		return c.table(r)
	}
	if relation := extreme(e); numeric && relation != "" {
		name := c.table(r)
		yes, no := c.as(e.Sort(), r, e.Arg(1)), c.as(e.Sort(), r, e.Arg(2))
		c.facts = append(c.facts, apply(relation, name, yes), apply(relation, name, no))
		return name
	}
	return apply("ite", c.as(logic.Bool, r, e.Arg(0)), c.as(e.Sort(), r, e.Arg(1)), c.as(e.Sort(), r, e.Arg(2)))
}

// extreme returns ">=" if e is the greater of its branches, "<=" if it is the
// lesser, and else "". Untold, Z3 tries every case of a sum of such terms.
func extreme(e *logic.Expr) string {
	test, then, otherwise := e.Arg(0), e.Arg(1), e.Arg(2)
	if test.Op() == logic.OpNot {
		test, then, otherwise = test.Arg(0), otherwise, then
	}
	switch {
	case test.Op() != logic.OpLess:
	case test.Arg(1) == then && test.Arg(0) == otherwise:
		return ">="
	case test.Arg(0) == then && test.Arg(1) == otherwise:
		return "<="
	}
	return ""
}

// minTable is the number of branches from which a chain of if … else if is written as a table.
const minTable = 8

func isTable(e *logic.Expr) bool {
	for range minTable - 1 {
		if e.Op() != logic.OpIte {
			return false
		}
		// A branch that may hold the rest of the chain would give each part of that a table of its own.
		_, branch := e.Arg(1).Extent()
		if _, rest := e.Arg(2).Extent(); branch > max(rest, minTable) {
			return false
		}
		e = e.Arg(2)
	}
	return true
}

// table names the value of a chain of if … else if, and defines it by a
// formula. For nested terms Z3 needs an unknown each, and is five times slower.
func (c *encoder) table(r reading) string {
	sort, e := r.expr.Sort(), r.expr
	name, open := c.constant(sort), 0
	is := func(branch *logic.Expr) string {
		value := c.as(sort, r, branch)
		return and(apply("<=", name, value), apply(">=", name, value))
	}
	var definition strings.Builder
	for ; e.Op() == logic.OpIte; e, open = e.Arg(2), open+1 {
		definition.WriteString("(ite " + c.as(logic.Bool, r, e.Arg(0)) + " " + is(e.Arg(1)) + "\n")
	}
	definition.WriteString(is(e) + strings.Repeat(")", open))
	c.facts = append(c.facts, definition.String())
	c.size += definition.Len()
	return name
}
