package monitor

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/logic"
)

// domain compiles a search through values for x, among which is one for each way in which the conjuncts can come out.
func (c *compiler) domain(x *logic.Symbol, later []*logic.Symbol, conjuncts []*logic.Expr, next search) search {
	var fixed []Value
	values := func() []Value { return fixed }
	switch {
	case x.Sort.Finite():
		fixed = valuesOf(x.Sort.Values())
	case x.Sort.Kind == logic.Opaque:
		values = c.narrowed(x, conjuncts, c.named(x, later, conjuncts))
	default:
		bailout.Errorf("a log cannot tell whether something holds for every %s; let a step match the variable, as in done(pay(?x) where (x > 0))", x.Sort.Name)
	}
	slot := c.slot(x)
	return func() bool {
		first := len(c.reads)
		for _, *slot = range values() {
			if own := len(c.reads); !next() {
				c.discard(first, own)
				return false
			}
		}
		return true
	}
}

// named compiles a list of the values of an opaque sort that the conjuncts can tell from others, and one of those others.
func (c *compiler) named(x *logic.Symbol, later []*logic.Symbol, conjuncts []*logic.Expr) func() []Value {
	var values []Value
	add := func(sort *logic.Sort, value Value) {
		if sort == x.Sort {
			values = append(values, value)
		}
	}
	addArgs := func(name *logic.Symbol, args []Value) {
		for i, arg := range args {
			add(name.Params[i].Sort, arg)
		}
	}
	var sources []func()
	names := logic.Symbols(conjuncts...)
	for _, name := range names {
		if s := c.scanOf(name); s != nil {
			for _, part := range s.parts {
				names = append(names, part.counts)
			}
		}
	}
	for _, name := range names {
		switch n := c.relations[name]; {
		case name == x || slices.Contains(later, name) || name.Kind == logic.Member || name.Calendar != nil:
		case name.Kind == logic.ActionName:
			a := c.action(name)
			key := a.on(&c.index, nil).key
			sources = append(sources, func() {
				c.usually(len(a.occurrences) == 0, key)
				for _, args := range a.occurrences {
					addArgs(name, args)
				}
			})
		case name.Kind == logic.Witness:
			slot := c.slot(name)
			sources = append(sources, func() { add(name.Sort, *slot) })
		case n != nil:
			key := n.projections.on(&c.index, nil).key
			sources = append(sources, func() {
				c.read(key)
				for l := c.waiting.get(listed(key)); l != nil; l = l.next {
					addArgs(name, l.reader.owner.(*cell).values)
				}
			})
		default:
			v := c.variable(name)
			v.scanned = true
			sources = append(sources, func() {
				c.read(v.key)
				add(name.Sort, v.value)
				add(name.Sort, v.before)
				for e := range v.table.all {
					add(name.Sort, e.value)
					add(name.Sort, e.before)
					addArgs(name, e.args)
				}
			})
		}
	}
	written := []Value{c.unnamedValue()}
	for part := range logic.Subexprs(conjuncts...) {
		if part.Op() == logic.OpText && part.Sort() == x.Sort {
			written = append(written, valueOf(part))
		}
	}
	return func() []Value {
		values = append(values[:0], written...)
		for _, collect := range sources {
			collect()
		}
		return values
	}
}
