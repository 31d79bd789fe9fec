package monitor

import (
	"slices"

	"github.com/clprove/clprove/logic"
)

// A search gives variables each of their values in turn. It returns false if it was told to stop.
type search func() bool

func stop() bool { return false }

// A continuation compiles the rest of a search, with these variables still open, and these conjuncts in the place of one.
type continuation func(open []*logic.Symbol, instead ...*logic.Expr) search

// search compiles a search that calls found for each value of the variables
// that makes guard true, perhaps more than once, until found returns false.
func (c *compiler) search(variables []*logic.Symbol, guard *logic.Expr, found search) search {
	return c.join(variables, logic.Operands(logic.OpAnd, guard), found)
}

// join takes the values of the variables from the conjunct that gives the fewest, and tests the others.
func (c *compiler) join(variables []*logic.Symbol, conjuncts []*logic.Expr, found search) search {
	if len(variables) == 0 {
		if len(conjuncts) == 0 || len(conjuncts) == 1 && conjuncts[0] == logic.True {
			return found
		}
		holds := c.all(conjuncts)
		return func() bool { return !holds() || found() }
	}
	for _, from := range []func([]*logic.Symbol, *logic.Expr, continuation) search{
		c.fromConstant, c.fromStep, c.fromBinder, c.fromEquation, c.fromRelation, c.fromCases,
	} {
		for i, e := range conjuncts {
			then := func(open []*logic.Symbol, instead ...*logic.Expr) search {
				return c.join(open, slices.Concat(conjuncts[:i], instead, conjuncts[i+1:]), found)
			}
			if s := from(variables, e, then); s != nil {
				return s
			}
		}
	}
	i := max(0, slices.IndexFunc(variables, func(x *logic.Symbol) bool { return x.Sort.Finite() }))
	rest := slices.Concat(variables[:i], variables[i+1:])
	return c.domain(variables[i], rest, conjuncts, c.join(rest, conjuncts, found))
}

func without(variables []*logic.Symbol, terms ...*logic.Expr) []*logic.Symbol {
	return slices.DeleteFunc(slices.Clone(variables), func(x *logic.Symbol) bool { return slices.Contains(terms, logic.Ref(x)) })
}

// fromConstant is fromEquation for a term that can neither change nor fail.
func (c *compiler) fromConstant(variables []*logic.Symbol, e *logic.Expr, then continuation) search {
	if !e.Rigid() || e.Has(logic.Divides) {
		return nil
	}
	return c.fromEquation(variables, e, then)
}

func (c *compiler) fromEquation(variables []*logic.Symbol, e *logic.Expr, then continuation) search {
	for side := 0; e.Op() == logic.OpEqual && side < 2; side++ {
		x, term := e.Arg(side).Symbol(), e.Arg(1-side)
		if !slices.Contains(variables, x) || term.Mentions(variables...) {
			continue
		}
		slot, value, next := c.slot(x), c.term(term), then(without(variables, e.Arg(side)))
		return func() bool {
			*slot = value()
			return x.Sort == logic.Int && !slot.IsWhole() || next()
		}
	}
	return nil
}

func (c *compiler) fromStep(variables []*logic.Symbol, e *logic.Expr, then continuation) search {
	for i := 0; (e.Op() == logic.OpContains || e.Op() == logic.OpExactly) && i < len(e.Args()); i++ {
		if rest := without(variables, e.Arg(i).Args()...); len(rest) < len(variables) {
			var next search
			each, exact := c.occurrences(e.Arg(i), variables, func() bool { return next() })
			if exact && e.Op() == logic.OpContains && len(e.Args()) == 1 {
				next = then(rest)
			} else {
				next = then(rest, e)
			}
			return each
		}
	}
	return nil
}

func (c *compiler) fromRelation(variables []*logic.Symbol, e *logic.Expr, then continuation) search {
	n, rest := c.relations[e.Symbol()], without(variables, e.Args()...)
	if n == nil || len(rest) == len(variables) {
		return nil
	}
	var next search
	each, exact := c.instances(n, e.Args(), variables, func() bool { return next() })
	if exact {
		next = then(rest)
	} else {
		next = then(rest, e)
	}
	return each
}

// fromBinder joins the variable of an `exists` to the others, if its body gives one of them values.
func (c *compiler) fromBinder(variables []*logic.Symbol, e *logic.Expr, then continuation) search {
	binder := e.Negated(logic.OpForall)
	if binder == nil || !c.bindsAny(e, variables) {
		return nil
	}
	x := binder.Variable()
	return then(append(slices.Clip(variables), x), logic.Operands(logic.OpAnd, logic.Not(logic.Open(binder, logic.Ref(x))))...)
}

// fromCases searches each side of an `or` in turn, if each gives one and the same variable values.
func (c *compiler) fromCases(variables []*logic.Symbol, e *logic.Expr, then continuation) search {
	neither := e.Negated(logic.OpAnd)
	if neither == nil || !c.bindsAny(e, variables) {
		return nil
	}
	var cases []search
	for _, not := range logic.Operands(logic.OpAnd, neither) {
		cases = append(cases, then(variables, logic.Operands(logic.OpAnd, logic.Not(not))...))
	}
	return func() bool { return !slices.ContainsFunc(cases, func(s search) bool { return !s() }) }
}

func (c *compiler) bindsAny(e *logic.Expr, variables []*logic.Symbol) bool {
	return slices.ContainsFunc(variables, func(x *logic.Symbol) bool { return c.binds(e, x) })
}

// binds reports whether a condition can hold only where x is an argument of an action
// in the step or of an instance, or equals something that is.
func (c *compiler) binds(condition *logic.Expr, x *logic.Symbol) bool {
	known, variable := map[*logic.Expr]bool{}, logic.Ref(x)
	var binds func(e *logic.Expr) bool
	binds = func(e *logic.Expr) bool {
		result, seen := known[e]
		switch {
		case seen:
			return result
		case e.Op() == logic.OpAnd:
			result = binds(e.Arg(0)) || binds(e.Arg(1))
		case e.Negated(logic.OpAnd) != nil:
			result = binds(logic.Not(e.Arg(0).Arg(0))) && binds(logic.Not(e.Arg(0).Arg(1)))
		case e.Negated(logic.OpForall) != nil:
			result = binds(logic.Not(e.Arg(0).Arg(0)))
		case e.Op() == logic.OpContains || e.Op() == logic.OpExactly:
			result = slices.ContainsFunc(e.Args(), func(a *logic.Expr) bool { return slices.Contains(a.Args(), variable) })
		case e.Op() == logic.OpEqual:
			result = slices.Contains(e.Args(), variable) && !(e.Arg(0).Mentions(x) && e.Arg(1).Mentions(x))
		case c.relations[e.Symbol()] != nil:
			result = slices.Contains(e.Args(), variable)
		}
		known[e] = result
		return result
	}
	return binds(condition)
}

// A pattern matches tuples against the arguments of an action or a relation.
type pattern struct {
	projection                // the arguments that have values beforehand
	wanted     func() []Value // those values
	binds      []binding
	exact      bool // there are no other arguments
}

// A binding gives an open variable the value at a position.
type binding struct {
	position int
	slot     *Value
	whole    bool
}

func (c *compiler) pattern(of *projections, args []*logic.Expr, open []*logic.Symbol, known func(*logic.Expr) bool) *pattern {
	p := &pattern{exact: true}
	var positions []int
	var wanted []*logic.Expr
	for i, arg := range args {
		switch x := arg.Symbol(); {
		case slices.Contains(open, x) && slices.Index(args, arg) == i:
			p.binds = append(p.binds, binding{i, c.slot(x), x.Sort == logic.Int})
		case known(arg) && !arg.Mentions(open...):
			positions, wanted = append(positions, i), append(wanted, arg)
		default:
			p.exact = false
		}
	}
	p.projection, p.wanted = of.on(&c.index, positions), c.terms(wanted)
	return p
}

func (p *pattern) match(tuple, wanted []Value) bool {
	if !p.selects(tuple, wanted) {
		return false
	}
	for _, b := range p.binds {
		if *b.slot = tuple[b.position]; b.whole && !b.slot.IsWhole() {
			return false
		}
	}
	return true
}

// occurrences compiles a search through the step for an action, whose arguments give values to the
// open variables among them. It compares only arguments that cannot fail, and is exact if all others are such.
func (c *compiler) occurrences(a *logic.Expr, open []*logic.Symbol, next search) (each search, exact bool) {
	name, x := c.action(a.Symbol()), &c.index
	p := c.pattern(&name.projections, a.Args(), open, func(arg *logic.Expr) bool {
		return arg.IsLiteral() || arg.Op() == logic.OpRef && arg.Symbol().Kind == logic.Witness
	})
	return func() bool {
		wanted := p.wanted()
		key := x.withAll(p.key, wanted)
		x.read(key)
		for _, args := range name.under(x, key) {
			if p.match(args, wanted) {
				if x.read(transient); !next() {
					return false
				}
			}
		}
		return true
	}, p.exact
}

// instances compiles a search through the instances of a node, as occurrences does through a step.
// If it is stopped, it depends only on the instance at which it was.
func (c *compiler) instances(n *node, args []*logic.Expr, open []*logic.Symbol, next search) (each search, exact bool) {
	p, x := c.pattern(&n.projections, args, open, func(*logic.Expr) bool { return true }), &c.index
	return func() bool {
		wanted := p.wanted()
		key, first := x.withAll(p.key, wanted), len(x.reads)
		x.read(key)
		for l := x.waiting.get(listed(key)); l != nil; l = l.next {
			cell, _ := l.reader.owner.(*cell)
			if own := len(x.reads); cell != nil && cell.holds(n) && p.match(cell.values, wanted) && !next() {
				x.discard(first, own)
				x.read(n.leaving(cell))
				return false
			}
		}
		return true
	}, p.exact
}
