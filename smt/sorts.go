package smt

import (
	"math/big"
	"slices"
	"strconv"

	"github.com/clprove/clprove/logic"
)

// A domain is an opaque sort.
type domain struct {
	sort       *logic.Sort
	texts      []*logic.Expr
	names      map[*logic.Expr]string // of the texts
	elements   []string               // constants that cover the sort, in a finite model
	first      string                 // a constant for the default value, if one is needed
	terms      int                    // how many closed terms it has
	quantified bool
}

func enumerated(sort *logic.Sort) bool { return len(sort.Members) > 0 }

// sort returns the SMT-LIB name of a sort, and declares it if it is new.
func (c *encoder) sort(sort *logic.Sort) string {
	switch {
	case sort.Kind == logic.BuiltIn:
		return sort.Name
	case sort.Key != nil:
		return c.compound(sort)["M"]
	case c.sorts[sort] != "":
	case enumerated(sort):
		// Enums of one size share a datatype, so that a name never changes its
		// meaning from one query to the next. No formula compares two enums.
		size := len(sort.Members)
		c.sorts[sort] = "E" + strconv.Itoa(size)
		if !c.enums[size] {
			c.enums[size] = true
			members := ""
			for i := range size {
				members += "(" + member(sort, i) + ")"
			}
			c.declarations.WriteString("(declare-datatypes ((" + c.sorts[sort] + " 0)) ((" + members + ")))\n")
		}
	default:
		c.sorts[sort] = c.fresh("S")
		c.domains = append(c.domains, &domain{sort: sort, names: map[*logic.Expr]string{}})
		c.declarations.WriteString("(declare-sort " + c.sorts[sort] + " 0)\n")
	}
	return c.sorts[sort]
}

func member(sort *logic.Sort, i int) string {
	return "e" + strconv.Itoa(len(sort.Members)) + "_" + strconv.Itoa(i)
}

// domain returns the domain of a sort, or nil if the sort is not opaque.
func (c *encoder) domain(sort *logic.Sort) *domain {
	if sort.Kind == logic.BuiltIn || sort.Key != nil || enumerated(sort) {
		return nil
	}
	c.sort(sort)
	return c.domains[slices.IndexFunc(c.domains, func(d *domain) bool { return d.sort == sort })]
}

func (c *encoder) quoted(text *logic.Expr) string {
	d := c.domain(text.Sort())
	if d.names[text] == "" {
		d.names[text] = c.constant(d.sort)
		d.texts = append(d.texts, text)
	}
	return d.names[text]
}

// populate says that different texts are different values and, if only finite
// models count, lists all the values of a sort that a quantifier ranges over.
func (c *encoder) populate(d *domain) {
	var names []string
	for _, text := range d.texts {
		names = append(names, d.names[text])
	}
	if len(names) > 1 {
		c.facts = append(c.facts, apply("distinct", names...))
	}
	c.unbounded = c.unbounded || d.quantified
	if d.quantified && c.spare > 0 {
		x, binding := c.variables(d.sort)
		var cases []string
		for range c.cardinality(d.sort) {
			d.elements = append(d.elements, c.constant(d.sort))
			cases = append(cases, apply("=", x[0], d.elements[len(d.elements)-1]))
		}
		c.facts = append(c.facts, apply("forall", binding, join("or", "false", cases)))
	}
}

// widens reports whether a formula quotes one of several values of a sort that a
// quantifier ranges over. Z3 is told that they differ, whether or not it uses the formula.
func (q *query) widens(formula *logic.Expr) bool {
	return slices.ContainsFunc(q.domains, func(d *domain) bool {
		return d.quantified && len(d.texts) > 1 &&
			slices.ContainsFunc(slices.Collect(logic.Subexprs(formula)), func(e *logic.Expr) bool { return d.names[e] != "" })
	})
}

// cardinality returns how many values of a sort a finite model may tell apart; 1 for numbers.
func (c *encoder) cardinality(sort *logic.Sort) int {
	switch d := c.domain(sort); {
	case d != nil:
		return d.terms + 2*c.spare
	case sort == logic.Bool:
		return 2
	}
	return max(len(sort.Members), 1)
}

// defaultValue is what a model gives to whatever it leaves out.
func (c *encoder) defaultValue(sort *logic.Sort) string {
	switch {
	case sort == logic.Bool:
		return "false"
	case sort.Numeric():
		return numeral(new(big.Rat), sort)
	case enumerated(sort):
		c.sort(sort)
		return member(sort, 0)
	}
	d := c.domain(sort)
	if d.first == "" {
		d.first = c.constant(sort)
	}
	return d.first
}

// numeral writes n as an Int, which it must then be, or as a Real.
func numeral(n *big.Rat, sort *logic.Sort) string {
	text := new(big.Int).Abs(n.Num()).String()
	if sort == logic.Real {
		text += ".0"
	}
	if !n.IsInt() {
		text = apply("/", text, n.Denom().String()+".0")
	}
	if n.Sign() < 0 {
		return apply("-", text)
	}
	return text
}
